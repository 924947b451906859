//! The errors that more than one walk gives.

pub(crate) use crate::payload::error::invalid;
use crate::payload::wire::WireType;
use crate::{Error, ErrorKind, Limits};

#[cold]
pub(crate) fn corrupt(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Corrupt, format!("the data is damaged: {cause}"))
}

#[cold]
pub(crate) fn wrong_wire(found: WireType, expected: WireType) -> Error {
    let name = |wire| match wire {
        WireType::Varint => "a varint",
        WireType::Fixed64 => "eight bytes",
        WireType::Len => "length-delimited bytes",
        WireType::Group => "a group",
        WireType::Fixed32 => "four bytes",
    };
    corrupt(format_args!("expected {}, found {}", name(expected), name(found)))
}

#[cold]
pub(crate) fn too_deep(limits: &Limits) -> Error {
    past_limit(format_args!("values nest more than {} deep", limits.depth), "depth")
}

#[cold]
pub(crate) fn too_much_memory(limits: &Limits) -> Error {
    past_limit(format_args!("the data needs over {} bytes of memory", limits.memory), "memory")
}

#[cold]
pub(crate) fn too_long(limits: &Limits) -> Error {
    past_limit(format_args!("the data takes over {} bytes", limits.file_size), "file_size")
}

fn past_limit(what: std::fmt::Arguments<'_>, limit: &str) -> Error {
    Error::new(ErrorKind::Limit, format!("{what}; if that is intended, raise `Limits::{limit}`"))
}

#[cold]
pub(crate) fn unusable() -> Error {
    Error::new(ErrorKind::Limit, "the schema is too large, or names a type that it lacks")
}
