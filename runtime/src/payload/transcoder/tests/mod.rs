//! Tests of the walks, and what they share with those of JSON and retention.

pub(crate) mod hostile;
mod lenient;
mod manual;
pub(crate) mod properties;
mod refusals;
mod salvage;
mod writing;

use savewright_compiler::project::Project;
use savewright_compiler::{front, validate};
use savewright_model::{Schema, Types};

use super::Transcoder;
use crate::payload::wire::{WireType, put_delimited, put_tag, put_varint};
use crate::{Error, Limits};

/// The schema in this text, whose root is `struct R`.
pub(crate) fn schema(source: &str) -> Schema {
    let (mut project, mut diagnostics) = (Project::default(), Vec::new());
    let file = project.add("test.saveschema", source);
    let items = front::parse(&project.sources, project.sources.whole(file), &mut diagnostics);
    let types = validate::validate(&items, &mut diagnostics).types;
    assert!(diagnostics.iter().all(|each| !each.is_error()), "{diagnostics:#?}");
    root_of(types)
}

fn root_of(types: Types) -> Schema {
    Schema { root: "R".into(), version: 1.into(), types }
}

/// A transcoder with the default limits.
pub(crate) struct Codec(pub(crate) Transcoder);

impl Codec {
    pub(crate) fn new(source: &str) -> Self {
        Self(Transcoder::of_root(&schema(source)))
    }

    pub(crate) fn canonical(&self, payload: &[u8]) -> Result<Vec<u8>, Error> {
        self.0.canonical(payload, &Limits::default(), None)
    }

    pub(crate) fn read(&self, json: &str) -> Result<Vec<u8>, Error> {
        self.0.from_json(json, &Limits::default())
    }

    #[track_caller]
    pub(crate) fn bytes(&self, json: &str) -> Vec<u8> {
        self.read(json).unwrap()
    }

    /// The payload as JSON on one line.
    #[track_caller]
    pub(crate) fn show(&self, payload: &[u8]) -> String {
        self.0.value(&self.canonical(payload).unwrap()).preview(10_000)
    }

    /// The kind and the text of the payload's error.
    #[track_caller]
    fn refusal(&self, payload: &[u8]) -> String {
        format!("{:?}", self.canonical(payload).unwrap_err())
    }
}

fn varint(id: u32, value: u64) -> Vec<u8> {
    let mut record = Vec::new();
    put_tag(&mut record, id, WireType::Varint);
    put_varint(&mut record, value);
    record
}

fn bytes(id: u32, value: &[u8]) -> Vec<u8> {
    let mut record = Vec::new();
    put_delimited(&mut record, id, value);
    record
}

fn message<const N: usize>(id: u32, records: [Vec<u8>; N]) -> Vec<u8> {
    bytes(id, &records.concat())
}
