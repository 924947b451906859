//! Flag sets, which a derive lists as names with their bits.

use savewright_model::{Flag, TypeDef, mix_digests, shape_digest};

/// Returns every bit that has a name.
pub const fn known_bits(mut flags: &[(&str, i32)]) -> u64 {
    let mut bits = 0;
    while let [(_, id), rest @ ..] = flags {
        bits |= 1 << *id;
        flags = rest;
    }
    bits
}

/// Adds them to the digest of a shape.
pub const fn mix_flags(mut shape: u64, mut flags: &[(&str, i32)]) -> u64 {
    while let [(name, id), rest @ ..] = flags {
        shape = mix_digests(shape, shape_digest(name, &[*id as u64]));
        flags = rest;
    }
    shape
}

/// Returns the declaration of these flags.
pub fn flag_list(flags: &[(&str, i32)]) -> TypeDef {
    let flag = |&(name, id): &(&str, i32)| Flag { id: id as u32, name: name.into() };
    let mut flags: Vec<_> = flags.iter().map(flag).collect();
    flags.sort_by_key(|flag| flag.id);
    TypeDef::Flags(flags)
}

/// The names and IDs of the flags of a `bitflags!` type: each constant that is the first to name
/// exactly one bit.
#[cfg(feature = "bitflags")]
#[doc(hidden)]
#[macro_export]
macro_rules! __needs_bitflags {
    ($ty:ty) => {{
        const FOUND: ([(&str, i32); 64], usize) = {
            let mut all = <$ty as $crate::__private::derive::bitflags::Flags>::FLAGS;
            let (mut found, mut count, mut seen) = ([("", 0); 64], 0, 0);
            while let [flag, rest @ ..] = all {
                let bits = flag.value().bits();
                if bits.count_ones() == 1 && bits & seen == 0 && !flag.name().is_empty() {
                    assert!(bits.trailing_zeros() < 64, "flags are the bits 0 to 63 of one number");
                    found[count] = (flag.name(), bits.trailing_zeros() as i32);
                    count += 1;
                    seen |= bits;
                }
                all = rest;
            }
            (found, count)
        };
        FOUND.0.split_at(FOUND.1).0
    }};
}

/// Names the missing feature.
#[cfg(not(feature = "bitflags"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __needs_bitflags {
    ($ty:ty) => {
        ::core::compile_error!("a `bitflags!` type needs the feature `bitflags` of `savewright`")
    };
}
