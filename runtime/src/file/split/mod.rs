//! `@split` sections: maps that a file holds as one *part* for each key.

mod keys;
mod naming;
mod split_save;

pub(crate) use keys::KeyIndex;
pub(crate) use naming::{in_entry, key_of, name_of, path_of};
pub(crate) use split_save::SplitSave;
