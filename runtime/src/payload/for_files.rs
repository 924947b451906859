//! What only the layers above ask of this layer's types. A game with no `file` does not compile it.

use std::any::{Any, TypeId};
use std::sync::Arc;

use super::cache;
use super::codec::Audit;
use super::migrate::{Extent, GameData, no_version, timeline_of};
use super::path::{Path, Segment};
use super::transcoder::{FieldSpec, Message, Mode, NodeKind, RawValue, Transcoder, Variant};
use super::wire::Records;
use crate::{Error, ErrorKind, Limits, Root, Version, Warning};

impl Error {
    /// Makes a copy for a second listener.
    pub(crate) fn duplicate(&self) -> Self {
        Self(self.0.clone())
    }

    /// Makes the same place and source, in other words.
    pub(crate) fn reworded(mut self, kind: ErrorKind, message: String) -> Self {
        (self.0.kind, self.0.message) = (kind, message);
        self
    }
}

impl Path {
    /// Returns the path that prints as this text.
    pub(crate) fn printed(text: &str) -> Self {
        Self(Vec::from_iter((!text.is_empty()).then(|| Segment::Name(text.to_owned().into()))))
    }

    /// Splits off the first segment, if it is a map's key.
    pub(crate) fn take_first_key(&mut self) -> Self {
        let len = usize::from(matches!(self.0.first(), Some(Segment::Key(_))));
        Self(self.0.drain(..len).collect())
    }
}

impl Audit {
    /// Starts the audit of a payload that is older than its reader, and so lacks the fields added
    /// since.
    pub(crate) fn of_older_version(limits: &Limits) -> Self {
        let mut this = Self::new(limits);
        this.is_of_older_version = true;
        this
    }
}

impl Transcoder {
    /// Takes all that protobuf's encoding rules allow, checks constraints, keys and limits, and
    /// gives the bytes that generated code would write for the same value.
    ///
    /// With `dangling` the payload is a whole save: each ref to nothing adds a warning, and such a
    /// `ref<T>?` becomes none.
    pub fn canonical(
        &self,
        payload: &[u8],
        limits: &Limits,
        dangling: Option<&mut Vec<Warning>>,
    ) -> Result<Vec<u8>, Error> {
        self.rewrite(&[payload], limits, Mode::Binary, dangling).map_err(|failure| failure.error)
    }

    /// Looks into the canonical records of one of the root's fields.
    pub(crate) fn section<'a>(&'a self, id: u32, records: &'a [u8]) -> Option<RawValue<'a>> {
        let NodeKind::Message(root) = &self.table[self.table.root].kind else { return None };
        Some(RawValue::of_records(&self.table, root.field(id)?.node, records))
    }
}

impl<'a> RawValue<'a> {
    /// Returns its part of the payload. Within one schema, equal values have equal bytes.
    pub fn bytes(self) -> &'a [u8] {
        self.bytes
    }

    /// Returns an enum's variant and the message of its fields, if the schema lists that variant.
    pub(crate) fn known_variant(self) -> Option<(&'a Variant, Self)> {
        let (variants, id, bytes) = self.variant()?;
        variants.get(id).map(|variant| (variant, self.child(variant.body, bytes)))
    }

    /// Returns what the field with this ID holds, if this is a message that has one.
    pub(crate) fn field(self, id: u32) -> Option<Self> {
        self.fields().find(|field| field.id == id).map(|field| field.value)
    }
}

impl Message {
    pub(crate) fn key(&self) -> Option<&FieldSpec> {
        self.fields.iter().find(|spec| spec.key_of.is_some())
    }
}

/// Joins a message's records of one field, tags included.
pub(crate) fn records_with_id(message: &[u8], id: u32) -> Vec<u8> {
    let records = Records::new(message).flatten().filter(|record| record.id == id);
    records.map(|record| record.raw).collect::<Vec<_>>().concat()
}

/// Returns the transcoder of one version of a root.
pub(crate) fn transcoder_of<T: Root>(version: Version) -> Result<&'static Transcoder, Error> {
    timeline_of::<T>().get(version).map(cache::transcoder_of).ok_or_else(|| no_version(version))
}

impl GameData {
    pub(crate) fn insert<T: Any + Send + Sync>(&mut self, value: T) {
        self.0.insert(TypeId::of::<T>(), Arc::new(value));
    }
}

impl Extent {
    /// Makes the extent of a value that was just read.
    pub(crate) fn new(memory: usize, most_size: usize) -> Self {
        let (memory, most_size) = (memory as u64, most_size as u64);
        Self { least_memory: memory, most_memory: memory, most_size, may_be_deeper: false }
    }
}

impl std::fmt::Debug for Transcoder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Transcoder").field("types", &self.table.names).finish_non_exhaustive()
    }
}
