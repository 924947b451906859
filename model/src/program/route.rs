//! The way that a load takes through a root's versions.
//!
//! Where a step only adds, the old payload is already one of the new version. So a stretch of such
//! steps needs one reader, its last version's, and a game compiles none of the others.

use crate::{Attributes, Enum, Field, Schema, Step, Timeline, Type, TypeDef, Types};

/// Neighbouring steps that only add, or one step of any other kind.
#[derive(Clone, Copy, Debug)]
pub struct Stretch<'a> {
    /// The version at which it starts.
    pub from: &'a Schema,
    /// The version at which it ends.
    pub to: &'a Schema,
    /// Whether its steps only add. Then they have no rules, and the reader of `to` takes the payloads
    /// of all its versions.
    pub is_additive: bool,
}

impl Timeline {
    /// Cuts the main line into stretches. A save that joins it from a branch is a value by then, so a
    /// stretch starts there.
    pub fn route(&self) -> Vec<Stretch<'_>> {
        let first = self.line(self.current().schema.version).last().unwrap_or(self.current());
        let mut stretches: Vec<Stretch<'_>> = Vec::new();
        for link in self.steps_from(first.schema.version) {
            let (from, to) = (link.old, link.new);
            let is_additive = only_adds(from, to, link.step);
            let is_joined = self.get(from.version).is_some_and(|own| !own.joins.is_empty());
            match stretches.last_mut() {
                Some(last) if last.is_additive && is_additive && !is_joined => last.to = to,
                _ => stretches.push(Stretch { from, to, is_additive }),
            }
        }
        stretches
    }
}

/// Says whether the new version's reader makes of an old payload what the step would.
fn only_adds(old: &Schema, new: &Schema, step: &Step) -> bool {
    let extends = |(name, def): (&str, &TypeDef)| match (old.types.get(name), def) {
        (None, _) => true,
        (Some(TypeDef::Struct(old)), TypeDef::Struct(fields)) => {
            adds_fields(old, fields, &new.types)
        }
        (Some(TypeDef::Enum(old)), TypeDef::Enum(def)) => adds_variants(old, def, &new.types),
        (Some(TypeDef::Flags(old)), TypeDef::Flags(flags)) => {
            old.iter().all(|old| flags.iter().any(|flag| flag.id == old.id))
        }
        _ => false,
    };
    *step == Step::default()
        && old.root == new.root
        && new.types.changed_since(&old.types).all(extends)
}

fn adds_variants(old: &Enum, new: &Enum, types: &Types) -> bool {
    let default = |def: &Enum| def.default_variant().map(|variant| variant.id);
    let keeps_variants = old.variants.iter().all(|old| {
        new.variant(old.id).is_some_and(|new| adds_fields(&old.fields, &new.fields, types))
    });
    keeps_variants
        && (old.as_int, &old.other, default(old)) == (new.as_int, &new.other, default(new))
        // An `@other` value that gains a meaning may not fit it.
        && (old.other.is_none() || old.variants.len() == new.variants.len())
}

fn adds_fields(old: &[Field], new: &[Field], types: &Types) -> bool {
    let find = |fields: &[Field], id| fields.binary_search_by_key(&id, |field| field.id).ok();
    let is_kept = |old: &Field| {
        find(new, old.id).is_some_and(|index| {
            let new = &new[index];
            (&old.ty, &old.default, &old.attributes) == (&new.ty, &new.default, &new.attributes)
        })
    };
    let mut added = new.iter().filter(|field| find(old, field.id).is_none());
    old.iter().all(is_kept) && added.all(|field| may_be_absent(field, types))
}

/// Says whether a generated reader gives the field its default, with no help from the transcoder.
fn may_be_absent(Field { ty, default, attributes, .. }: &Field, types: &Types) -> bool {
    let is_plain = matches!(ty, Type::Bool | Type::Int(_) | Type::F32 | Type::F64 | Type::String);
    !attributes.key
        && match default {
            Some(_) => is_plain && attributes.quantize.is_none(),
            None => defaults_to_zero(ty, attributes, types),
        }
}

fn defaults_to_zero(ty: &Type, attributes: &Attributes, types: &Types) -> bool {
    match ty {
        Type::Bool | Type::Int(_) | Type::String | Type::Bytes | Type::Textual(_) => true,
        Type::Option(_) | Type::List(_) | Type::Set(_) | Type::Map(..) => true,
        Type::F32 | Type::F64 => attributes.quantize.is_none(),
        Type::Named(name) => match types.get(name) {
            Some(TypeDef::Flags(_)) => true,
            Some(TypeDef::Enum(def)) => def.as_int && def.variant(0).is_some(),
            Some(TypeDef::Newtype(inner)) => defaults_to_zero(&inner.ty, &inner.attributes, types),
            _ => false,
        },
        _ => false,
    }
}
