//! The second layer: a whole save file, with its header, checksums and attachments. It does no I/O.

mod adapt;
pub(crate) mod admit;
pub(crate) mod draft;
pub(crate) mod format;
pub(crate) mod header;
pub(crate) mod load;
pub(crate) mod mend;
pub(crate) mod newer;
pub(crate) mod options;
pub(crate) mod preview;
pub(crate) mod record_fields;
pub(crate) mod salvage;
pub(crate) mod split;
pub(crate) mod write;
