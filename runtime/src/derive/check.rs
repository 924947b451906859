//! Proves, while the game compiles, that rustc saw the types that the build script read.
//!
//! The generated file cannot name the game's types, which may be private. So the check starts at
//! the root, and each type looks itself up in the scan and passes the question on to its fields.
//! A [`Depth`] counts down on the way, which ends it for recursive types.

use std::marker::PhantomData;

use super::Stored;

/// How many more levels of declarations to compare. The generated file declares the last level.
pub trait Depth {
    /// The digest of each declaration that the build script read under the root, in ascending order.
    const SHAPES: &'static [u64];
    /// The check of a field's type.
    type Of<M, T: Stored<M>>: CheckResult;
}

/// A level with `D` below it.
#[derive(Debug)]
pub struct Below<D>(PhantomData<D>);

impl<D: Depth> Depth for Below<D> {
    const SHAPES: &'static [u64] = D::SHAPES;
    type Of<M, T: Stored<M>> = T::Check<D>;
}

/// The result of a check.
pub trait CheckResult {
    /// The message about the first type that differs.
    const MISMATCH: Option<&'static str>;
}

/// The verdict on a type that declares nothing.
#[derive(Debug)]
pub struct NoMismatch;

impl CheckResult for NoMismatch {
    const MISMATCH: Option<&'static str> = None;
}

impl<A: CheckResult, B: CheckResult> CheckResult for (A, B) {
    const MISMATCH: Option<&'static str> =
        if A::MISMATCH.is_some() { A::MISMATCH } else { B::MISMATCH };
}

/// Checks the type of a field.
pub const fn mismatch_in<D: Depth, M, T: Stored<M>>() -> Option<&'static str> {
    <D::Of<M, T>>::MISMATCH
}

/// Returns `fault` if the scan has no declaration of this shape, and else the first of its fields'
/// faults.
pub const fn first_mismatch(
    mut shapes: &[u64],
    shape: u64,
    fault: &'static str,
    mut fields: &[Option<&'static str>],
) -> Option<&'static str> {
    while shapes.len() > 1 {
        let (lower, upper) = shapes.split_at(shapes.len() / 2);
        shapes = if shape < upper[0] { lower } else { upper };
    }
    if !matches!(shapes, [found] if *found == shape) {
        return Some(fault);
    }
    while let [None, rest @ ..] = fields {
        fields = rest;
    }
    if let [first, ..] = fields { *first } else { None }
}
