//! Looks inside saves through their own schemas.

pub mod diff;
pub mod mods;
pub mod size;

use std::path::Path;

use savewright::__tools::{Document, Field, RawValue, Transcoder};
use savewright::Limits;

use crate::error::{Error, Result};

/// A save's data, checked and ready to walk.
pub struct Data {
    transcoder: Transcoder,
    payload: Vec<u8>,
}

impl Data {
    pub fn of(document: &Document, path: &Path, limits: &Limits) -> Result<Self> {
        let transcoder = Transcoder::of_root(&document.schema);
        let payload = transcoder.canonical(document.payload(), limits, None);
        Ok(Self { payload: payload.map_err(Error::at(path))?, transcoder })
    }

    pub fn root(&self) -> RawValue<'_> {
        self.transcoder.value(&self.payload)
    }
}

/// One step of the path from the root to a value. It becomes text only if it is shown.
#[derive(Clone, Copy)]
pub enum Segment<'a> {
    Name(&'a str),
    Index(usize),
    /// An entry of a map, by its key.
    Entry(RawValue<'a>),
    /// A record, by its `@key`.
    Record(Field<'a>),
}

impl<'a> Segment<'a> {
    fn to_element(element: RawValue<'a>, index: usize) -> Self {
        element.key().map_or(Self::Index(index), Self::Record)
    }
}

/// Writes a path, as in `entities[id=7].loot["gold"]`.
fn path(steps: &[Segment<'_>]) -> String {
    let parts = steps.iter().enumerate().map(|(position, step)| match step {
        Segment::Name(name) if position == 0 => (*name).to_owned(),
        Segment::Name(name) => format!(".{name}"),
        Segment::Index(index) => format!("[{index}]"),
        Segment::Entry(key) => format!("[{}]", key.brief()),
        Segment::Record(key) => format!("[{}={}]", key.name, key.value.brief()),
    });
    parts.collect()
}
