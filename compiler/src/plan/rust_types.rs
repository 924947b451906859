//! Some of Rust's types mean more than [their declarations](savewright_model::name_of_use) say.

use savewright_model::{Textual, Type, Types};

use super::reshapes::{Reshaped, reshapes};
use crate::diff::{Versions, reach};

/// Says whether only a hook can take one of these types to the other, whatever their declarations
/// allow: a `NonZero` would get a 0, an `IndexMap` one key twice, or a range another end.
pub(super) fn need_hook(versions: Versions<'_>, old_name: &str, new_name: &str) -> bool {
    let (old, new) = (&versions.old.types, &versions.new.types);
    let may_merge = |old: &Type, new: &Type| {
        reshapes(&versions.renamed(old), new).iter().flatten().any(Reshaped::may_merge)
    };
    let names = |heads: [&str; 2]| old_name.starts_with(heads[0]) && new_name.starts_with(heads[1]);
    let parts = [Types::nonzero_number, Types::ordered_map_key, Types::ordered_set_item];
    parts.iter().any(|part| {
        part(new, new_name)
            .is_some_and(|new| part(old, old_name).is_none_or(|old| may_merge(old, new)))
    }) || names(["Range_", "RangeInclusive_"])
        || names(["RangeInclusive_", "Range_"])
}

/// Says whether the default of a type may hold a `NonZero` of 0, or nothing for serde to read.
pub(super) fn lacks_default(types: &Types, ty: &Type) -> bool {
    reach::in_default(types, ty).into_iter().any(|part| match part {
        Type::Named(name) => types.is_nonzero(name),
        part => *part == Type::Textual(Textual::Json),
    })
}
