//! Which traits a generated type derives beyond `Clone`, `Debug` and `PartialEq`.

use std::collections::{BTreeMap, BTreeSet};

use savewright_model::{Type, TypeDef, Types};

use crate::notes::Derive;

pub type Traits = BTreeSet<Derive>;

/// What a set's element or a map's key needs, and `Hash`, which goes with them.
pub const KEY: [Derive; 4] = [Derive::Eq, Derive::PartialOrd, Derive::Ord, Derive::Hash];

/// Returns what a type gets unasked. Newtypes, flags and enums of unit variants stand in for
/// numbers and strings, so they get all that they can.
pub fn unasked(types: &Types, name: &str) -> Traits {
    let all = || KEY.into_iter().chain([Derive::Copy]).collect();
    match types.get(name) {
        Some(TypeDef::Flags(_)) => all(),
        Some(TypeDef::Enum(def)) if def.is_unit_only() && def.other.is_none() => all(),
        Some(TypeDef::Enum(def)) if def.is_unit_only() => KEY.into(),
        Some(TypeDef::Newtype(newtype)) => {
            let mut traits: Traits = all();
            keep_those_of(types, &newtype.ty, &mut traits);
            traits
        }
        _ => Traits::new(),
    }
}

fn keep_those_of(types: &Types, ty: &Type, traits: &mut Traits) {
    ty.walk().for_each(|ty| match ty {
        Type::F32 | Type::F64 => {
            traits.retain(|each| matches!(each, Derive::Copy | Derive::PartialOrd))
        }
        ty if ty.is_on_heap() => {
            traits.remove(&Derive::Copy);
        }
        Type::Named(name) => *traits = &*traits & &unasked(types, name),
        Type::Ref(name) => {
            types.key_of(name).iter().for_each(|key| keep_those_of(types, &key.ty, traits))
        }
        _ => {}
    });
}

/// Returns what `@derive` asks of each type, directly or through one that holds it.
pub fn asked<'a>(
    types: &'a Types,
    requests: impl Iterator<Item = (&'a str, &'a [Derive])>,
) -> BTreeMap<&'a str, Traits> {
    let mut asked = BTreeMap::<_, Traits>::new();
    for (name, derives) in requests.filter(|(_, derives)| !derives.is_empty()) {
        let mut traits: Traits = derives.iter().copied().collect();
        if traits.contains(&Derive::Ord) {
            traits.extend([Derive::Eq, Derive::PartialOrd]);
        }
        let inside = types.get(name).into_iter().flat_map(TypeDef::held_types).collect();
        for name in types.stored_in(inside).into_iter().chain([name]) {
            asked.entry(name).or_default().extend(&traits);
        }
    }
    asked
}
