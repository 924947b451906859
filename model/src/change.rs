//! The one test of whether a change is automatic. The compiler asks it of each field between two
//! versions, and the runtime of a file whose fingerprint it does not know.

use std::fmt;

use crate::{Attributes, Enum, Field, Newtype, Range, Schema, Type, TypeDef, Types};

/// What a change to one field or newtype does to the values that old saves hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// Every old value carries over. No change at all is automatic too.
    Automatic,
    /// Old values are stored another way, and need a conversion.
    Retyped,
    /// Some old values break the new `@range` or `@max_len`.
    Narrowed,
}

/// A field or newtype, with the declarations that its names refer to.
#[derive(Clone, Copy, Debug)]
pub struct Stored<'a> {
    /// The declarations of its version.
    pub types: &'a Types,
    /// Its type.
    pub ty: &'a Type,
    /// Its attributes.
    pub attributes: &'a Attributes,
}

impl<'a> Stored<'a> {
    /// Describes a field of one of `types`.
    pub fn field(types: &'a Types, field: &'a Field) -> Self {
        Self { types, ty: &field.ty, attributes: &field.attributes }
    }

    /// Describes a newtype among `types`.
    pub fn newtype(types: &'a Types, newtype: &'a Newtype) -> Self {
        Self { types, ty: &newtype.ty, attributes: &newtype.attributes }
    }

    /// Returns its own attributes, then those of each newtype that `inward` leads to.
    fn layers(self, inward: fn(&Type) -> &Type) -> impl Iterator<Item = &'a Attributes> {
        let next = move |(ty, _): &(&'a Type, _)| self.types.wrapped(inward(ty));
        std::iter::successors(Some((self.ty, self.attributes)), next)
            .take(crate::MAX_TYPE_DEPTH)
            .map(|(_, attributes)| attributes)
    }

    /// Returns the longest value that it can hold.
    fn longest(self) -> u64 {
        let layers = self.layers(|ty| if let Type::Option(item) = ty { item } else { ty });
        layers.filter_map(|attributes| attributes.max_len).min().unwrap_or(u64::MAX)
    }

    /// Says whether every number that it can hold lies in `range`.
    fn lies_in(self, range: Range) -> bool {
        let ranges = self.layers(Type::leaf).filter_map(|attributes| attributes.range);
        if let Type::Int(int) = self.types.range_target(self.ty) {
            let (min, max) = ranges.fold((int.lowest(), int.highest()), |ends, own| match own {
                Range::Int { min, max } => (ends.0.max(min), ends.1.min(max)),
                Range::Float { .. } => ends,
            });
            return range.holds_int(min) && range.holds_int(max);
        }
        let steps = self.layers(Type::leaf).filter_map(|attributes| attributes.quantize);
        let steps = steps.map(|q| Range::Float { min: q.min, max: q.max, inclusive: q.inclusive });
        // With no bounds at all it can hold NaN, which no range does.
        ranges
            .chain(steps)
            .map(Range::f64_ends)
            .reduce(|a, b| (a.0.max(b.0), a.1.min(b.1)))
            .is_some_and(|(min, max)| range.holds_f64(min) && range.holds_f64(max))
    }
}

/// Says whether every value of `old` is a value of `new`. Named types count as equal by name; their
/// own changes are judged where they are declared.
pub fn widens(old: &Type, new: &Type) -> bool {
    match (old, new) {
        (Type::Int(old), Type::Int(new)) => {
            new.lowest() <= old.lowest() && old.highest() <= new.highest()
        }
        (Type::F32, Type::F64) => true,
        (Type::Option(old), Type::Option(new))
        | (Type::List(old), Type::List(new))
        | (Type::Set(old), Type::Set(new)) => widens(old, new),
        (old, Type::Option(new)) => widens(old, new),
        (Type::Map(old_key, old), Type::Map(new_key, new)) => {
            widens(old_key, new_key) && widens(old, new)
        }
        (Type::Array(old, old_len), Type::Array(new, new_len)) => {
            old_len == new_len && widens(old, new)
        }
        (Type::Tuple(old), Type::Tuple(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(old, new)| widens(old, new))
        }
        _ => old == new,
    }
}

/// Judges the change from `old` to `new`. Type renames must be applied to `old` first.
pub fn compare(old: Stored<'_>, new: Stored<'_>) -> Change {
    let (before, after) = (old.attributes, new.attributes);
    if !widens(old.ty, new.ty) || before.quantize != after.quantize || before.key != after.key {
        Change::Retyped
    } else if after.range.is_some_and(|range| before.range != Some(range) && !old.lies_in(range))
        || after.max_len.is_some_and(|max_len| old.longest() > max_len)
    {
        Change::Narrowed
    } else {
        Change::Automatic
    }
}

/// A difference between two schemas that needs a person's decision.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mismatch {
    /// The type, field or variant, as in `Weapon.Sword.sharpness`.
    pub place: String,
    /// What happened to it, as in `was removed`.
    pub difference: String,
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` {}", self.place, self.difference)
    }
}

/// Returns the first change from `old` to `new` that is not automatic, if there is one.
pub fn first_manual_change(old: &Schema, new: &Schema) -> Option<Mismatch> {
    if old.root != new.root {
        return Some(mismatch(&old.root, format!("is now named `{}`", new.root)));
    }
    let comparison = Comparison { old: &old.types, new: &new.types };
    // A type that is gone was held by a field that changed, and that field is the one to name.
    old.types.iter().find_map(|(name, def)| comparison.declaration(name, def, new.types.get(name)?))
}

fn mismatch(place: &str, difference: impl Into<String>) -> Mismatch {
    Mismatch { place: place.into(), difference: difference.into() }
}

struct Comparison<'a> {
    old: &'a Types,
    new: &'a Types,
}

impl Comparison<'_> {
    fn declaration(&self, name: &str, old: &TypeDef, new: &TypeDef) -> Option<Mismatch> {
        match (old, new) {
            (TypeDef::Struct(old), TypeDef::Struct(new)) => self.fields(name, old, new),
            (TypeDef::Enum(old), TypeDef::Enum(new)) => self.variants(name, old, new),
            (TypeDef::Flags(old), TypeDef::Flags(new)) => old.iter().find_map(|flag| {
                let kept = new.iter().find(|new| new.id == flag.id);
                member(&format!("{name}.{}", flag.name), &flag.name, kept.map(|kept| &kept.name))
            }),
            (TypeDef::Newtype(old), TypeDef::Newtype(new)) => {
                stored(name, Stored::newtype(self.old, old), Stored::newtype(self.new, new))
            }
            _ => {
                Some(mismatch(name, format!("changed from {} to {}", old.keyword(), new.keyword())))
            }
        }
    }

    fn variants(&self, name: &str, old: &Enum, new: &Enum) -> Option<Mismatch> {
        if old.other != new.other {
            return Some(mismatch(name, "changed its `@other` variant"));
        }
        old.variants.iter().find_map(|variant| {
            let (place, kept) = (format!("{name}.{}", variant.name), new.variant(variant.id));
            member(&place, &variant.name, kept.map(|kept| &kept.name))
                .or_else(|| self.fields(&place, &variant.fields, &kept?.fields))
        })
    }

    fn fields(&self, owner: &str, old: &[Field], new: &[Field]) -> Option<Mismatch> {
        let find =
            |fields: &'_ [Field], id| fields.binary_search_by_key(&id, |field| field.id).ok();
        let changed = old.iter().find_map(|field| {
            let place = format!("{owner}.{}", field.name);
            let kept = find(new, field.id).map(|index| &new[index]);
            member(&place, &field.name, kept.map(|kept| &kept.name)).or_else(|| {
                stored(&place, Stored::field(self.old, field), Stored::field(self.new, kept?))
            })
        });
        changed.or_else(|| {
            let key =
                new.iter().find(|field| field.attributes.key && find(old, field.id).is_none())?;
            Some(mismatch(&format!("{owner}.{}", key.name), "is a new `@key`"))
        })
    }
}

fn member(place: &str, old_name: &str, new_name: Option<&String>) -> Option<Mismatch> {
    match new_name {
        None => Some(mismatch(place, "was removed")),
        Some(name) if name != old_name => Some(mismatch(place, format!("is now named `{name}`"))),
        Some(_) => None,
    }
}

fn stored(place: &str, old: Stored<'_>, new: Stored<'_>) -> Option<Mismatch> {
    let difference = match compare(old, new) {
        Change::Automatic => return None,
        Change::Narrowed => "has a tighter `@range` or `@max_len`".into(),
        Change::Retyped if old.ty == new.ty => "changed its `@quantize` or `@key`".into(),
        Change::Retyped => format!("changed from `{}` to `{}`", old.ty, new.ty),
    };
    Some(mismatch(place, difference))
}
