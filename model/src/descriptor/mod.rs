//! A schema's stable byte form, which every binary save embeds. docs/descriptor.md specifies it.

mod read;
mod series;
mod write;

use std::fmt;

pub(crate) use read::Input;
pub use series::Descriptors;
pub(crate) use write::Output;

use crate::{Schema, Types, well_formed};

/// The first number of a descriptor.
const FORMAT: u32 = 1;

/// Why bytes are not a usable descriptor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DescriptorError(String);

impl DescriptorError {
    pub(crate) fn new(reason: impl Into<String>) -> Self {
        Self(reason.into())
    }
}

impl fmt::Display for DescriptorError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the schema descriptor cannot be used: {}", self.0)
    }
}

impl std::error::Error for DescriptorError {}

impl Schema {
    /// Returns the descriptor. Equal schemas give equal bytes.
    pub fn to_descriptor(&self) -> Vec<u8> {
        let mut out = self.descriptor_head();
        out.list(self.types.iter(), Output::declaration);
        out.0
    }

    fn descriptor_head(&self) -> Output {
        let mut out = Output::default();
        out.number(FORMAT);
        out.text(&self.root);
        out.number(self.version.major);
        out
    }

    /// Reads a descriptor from a source that is not trusted.
    ///
    /// In the result every name resolves, IDs are valid and ascending, defaults fit their types,
    /// and no newtype or key wraps itself. A default may still be infinitely deep, so whatever
    /// expands defaults needs a depth limit.
    pub fn from_descriptor(bytes: &[u8]) -> Result<Self, DescriptorError> {
        let mut input = Input::new(bytes);
        let format: u32 = input.number()?;
        if format != FORMAT {
            return Err(DescriptorError(format!("its format is {format}, not {FORMAT}")));
        }
        let root = input.text()?;
        let version = crate::Version::new(input.number()?, 0);
        let declarations = input.list(Input::declaration)?;
        input.finish()?;
        if !declarations.is_sorted_by(|a, b| a.0 < b.0) {
            return Err(DescriptorError::new("its types are not in the order of their names"));
        }
        let schema = Self { root, version, types: Types::from_iter(declarations) };
        well_formed::check(&schema).map_err(DescriptorError)?;
        Ok(schema)
    }
}
