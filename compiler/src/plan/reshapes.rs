//! Decides whether `adapt` or `clamp` can make a change of type, with no value lost in silence.

use savewright_model::{
    Attributes, Change, Member, Place, Reshape, Stored, Type, TypeDef, Types, compare, widens,
};

use super::{Planner, rust_types};
use crate::diff::{members, reach};
use crate::validate;

/// One change inside a type expression.
pub(super) struct Reshaped<'a> {
    kind: Reshape,
    old: &'a Type,
    new: &'a Type,
    within: Within,
}

/// Where in a type expression a change lies.
#[derive(Clone, Copy, Default)]
struct Within {
    option: bool,
    /// A collection, an array or a tuple.
    container: bool,
    /// The innermost container is a list.
    list: bool,
    set: bool,
    map_key: bool,
}

impl Reshaped<'_> {
    /// Says whether it puts a default where the old save had nothing.
    fn makes_default(&self) -> bool {
        takes_default(self.old, self.new)
    }

    /// Says whether two old values can become one.
    pub(super) fn may_merge(&self) -> bool {
        match self.kind {
            Reshape::Unwrap => self.makes_default(),
            kind => matches!(kind, Reshape::ToSet | Reshape::Narrow),
        }
    }
}

/// Lists the changes from `old` to `new`, outermost first. `None` if more changes than widening and
/// these can do. Both have the names of one version.
pub(super) fn reshapes<'a>(old: &'a Type, new: &'a Type) -> Option<Vec<Reshaped<'a>>> {
    let mut found = Vec::new();
    find(old, new, Within::default(), &mut found).then_some(found)
}

/// Says whether `adapt` gives old saves the default of `new`, or a part of it.
pub(crate) fn takes_default(old: &Type, new: &Type) -> bool {
    match Reshape::between(old, new) {
        Some((Reshape::Unwrap, item, _)) => !Reshape::is_single(item, new),
        change => matches!(change, Some((Reshape::Lengthen, ..))),
    }
}

fn find<'a>(old: &'a Type, new: &'a Type, within: Within, found: &mut Vec<Reshaped<'a>>) -> bool {
    let (list, set) = (matches!(new, Type::List(_)), within.set || matches!(new, Type::Set(_)));
    let inside = Within { container: true, list, set, ..within };
    if let Some((kind, from, to)) = Reshape::between(old, new) {
        found.push(Reshaped { kind, old, new, within });
        return match kind {
            Reshape::Unwrap => find(from, to, within, found),
            // `set<u8>` to `list<list<u8>>` could give one inner list, or one for each number.
            Reshape::Single => !within.list && widens(from, to),
            _ => find(from, to, inside, found),
        };
    }
    match (old, new) {
        (_, Type::Option(new)) => {
            let old = if let Type::Option(old) = old { old } else { old };
            find(old, new, Within { option: true, ..within }, found)
        }
        (Type::List(old), Type::List(new)) | (Type::Set(old), Type::Set(new)) => {
            find(old, new, inside, found)
        }
        (Type::Array(old, old_len), Type::Array(new, len)) => {
            old_len == len && find(old, new, inside, found)
        }
        (Type::Map(old_key, old), Type::Map(key, new)) => {
            find(old_key, key, Within { map_key: true, ..inside }, found)
                && find(old, new, inside, found)
        }
        (Type::Tuple(old), Type::Tuple(new)) => {
            old.len() == new.len()
                && old.iter().zip(new).all(|(old, new)| find(old, new, inside, found))
        }
        _ => widens(old, new),
    }
}

impl Planner<'_> {
    /// Names the rule that takes a retyped field or newtype to its new type, or says why only a hook
    /// can.
    pub(super) fn reshaping_rule(
        &self,
        place: &Place,
        old: Stored<'_>,
        new: Stored<'_>,
    ) -> Result<&'static str, String> {
        let (at, before) = (self.at(), self.versions.renamed(old.ty));
        let (was, is) = (old.attributes, new.attributes);
        if (was.quantize, was.key) != (is.quantize, is.key) {
            return Err(format!("its `{at}quantize` or its `{at}key` changes"));
        }
        let changes = reshapes(&before, new.ty).filter(|_| self.rekeyed_target(old.ty).is_none());
        let changes = changes.ok_or("no rule knows what its old values should become")?;
        let narrowed = changes.iter().filter(|each| each.kind == Reshape::Narrow).count();
        if narrowed > 0 && narrowed < changes.len() {
            return Err(
                "it changes its shape and narrows a number, and a rule does one of the two".into(),
            );
        }
        let is_key = was.key || self.is_in_key(place);
        if changes.iter().any(|each| each.may_merge() && (is_key || each.within.map_key)) {
            return Err("two keys of a player's save could become one".into());
        }
        if narrowed > 0 {
            return Ok("clamp");
        }
        let is_in_set =
            new.types.used_as_keys().contains(self.versions.step.new_name(&place.type_name));
        if changes.iter().any(|each| each.may_merge() && (is_in_set || each.within.set)) {
            return Err("two elements of a set could become one".into());
        }
        if !fits_bounds(old, new, &changes) {
            return Err(format!("some old values break its new `{at}range` or `{at}max_len`"));
        }
        let mut defaulted = changes.iter().filter(|each| each.makes_default());
        defaulted.try_for_each(|change| self.require_default(place, new, change))?;
        Ok("adapt")
    }

    /// Refuses a default that a save could not hold, or that would point somewhere.
    fn require_default(
        &self,
        place: &Place,
        new: Stored<'_>,
        change: &Reshaped<'_>,
    ) -> Result<(), String> {
        let (types, at) = (new.types, self.at());
        let held = reach::in_default(types, change.new);
        if held.iter().any(|ty| matches!(ty, Type::Ref(_))) {
            return Err("its default would be a ref that nobody chose".into());
        }
        if held.iter().any(|ty| matches!(ty, Type::Named(name) if types.key_of(name).is_some())) {
            return Err(format!("its default has a `{at}key`, which a save could then hold twice"));
        }
        let place = self.versions.new_place(place);
        let is_own = !change.within.option && !change.within.container;
        // The default of a field is checked where it is declared.
        if is_own && members::field(types, &place).is_some() {
            return Ok(());
        }
        if rust_types::lacks_default(types, change.new) {
            return Err("it would get a default that its Rust type may not have".into());
        }
        let mut bounds = vec![new.attributes];
        if place.member == Member::Whole {
            bounds.extend(bounds_around(types, &place.type_name));
        }
        match bounds.iter().all(|own| validate::is_default_valid(types, change.new, own)) {
            true => Ok(()),
            false => {
                Err(format!("it would get zeros, which break a `{at}range` or a `{at}quantize`"))
            }
        }
    }
}

/// Says whether every adapted value meets the new `@range` and `@max_len`.
fn fits_bounds(old: Stored<'_>, new: Stored<'_>, changes: &[Reshaped<'_>]) -> bool {
    let outermost = changes.iter().filter(|each| !each.within.container);
    let len = outermost.filter_map(|each| match (each.kind, each.old) {
        (Reshape::Single, _) => Some(1),
        (Reshape::ToList, Type::Array(_, len)) => Some(u64::from(*len)),
        _ => None,
    });
    let (len, max_len) = (len.max(), new.attributes.max_len);
    let rest = Attributes { max_len: max_len.filter(|_| len.is_none()), ..new.attributes.clone() };
    len.zip(max_len).is_none_or(|(len, max_len)| len <= max_len)
        && compare(old, Stored { attributes: &rest, ..old }) == Change::Automatic
}

/// Lists the attributes of the fields and newtypes whose `@range` reaches into this newtype.
fn bounds_around<'a>(types: &'a Types, newtype: &str) -> Vec<&'a Attributes> {
    let reaches = |ty: &'a Type| {
        let inward = |ty: &&'a Type| types.wrapped(ty).map(|(inner, _)| inner.leaf());
        let mut leaves =
            std::iter::successors(Some(ty.leaf()), inward).take(types.iter().len() + 1);
        leaves.any(|leaf| matches!(leaf, Type::Named(name) if name == newtype))
    };
    let stored = types.iter().flat_map(|(_, def)| {
        let own =
            if let TypeDef::Newtype(own) = def { Some((&own.ty, &own.attributes)) } else { None };
        def.fields().map(|field| (&field.ty, &field.attributes)).chain(own)
    });
    stored.filter(|(ty, own)| own.range.is_some() && reaches(ty)).map(|(_, own)| own).collect()
}
