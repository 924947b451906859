//! Finds what the path in a rule names.

use savewright_model::{Member, Place, Schema, Type, TypeDef, Types, is_position};

use super::invalid;
use crate::ast::{Name, Path};
use crate::diagnostic::Verdict;
use crate::diff::members::{self, Entry};

/// Returns what a path names in one version, and the segments that go on past a field.
pub(super) fn resolve_start<'p>(
    schema: &Schema,
    type_name: &str,
    path: &'p Path,
) -> Verdict<(Place, &'p [Name])> {
    let types = &schema.types;
    let Some(def) = types.get(type_name) else {
        let message = format!("version {} has no type `{type_name}`", schema.version);
        let error = invalid(path.segments[0].span, message);
        return Err(error.did_you_mean(type_name, types.iter().map(|(name, _)| name)).into());
    };
    let mut place = Place::new(type_name, Member::Whole);
    let mut choices = members::members(def);
    choices.extend(members::find(def, Member::Other));
    let mut rest = &path.segments[1..];
    while let [name, later @ ..] = rest {
        let entry = choose(schema, &place, &choices, name)?;
        (place.member, choices, rest) = (entry.member, entry.children(), later);
        if entry.field.is_some() {
            break;
        }
    }
    Ok((place, rest))
}

/// Returns the type or member that a whole path names.
pub(super) fn resolve(schema: &Schema, path: &Path) -> Verdict<Place> {
    let (place, rest) = resolve_start(schema, &path.segments[0].value, path)?;
    let Some(next) = rest.first() else { return Ok(place) };
    let field = schema.types.path(&place);
    let error = invalid(next.span, format!("only `move` can reach through the field `{field}`"));
    Err(match members::field(&schema.types, &place).map(|field| field.ty.leaf()) {
        Some(Type::Named(held)) => {
            error.help(format!("start from the type that declares it: `{held}.{next}`")).into()
        }
        _ => error.into(),
    })
}

/// Returns the field at `first` and those that `rest` leads to, each in the struct that the last one
/// holds.
pub(super) fn resolve_chain(
    schema: &Schema,
    first: Place,
    rest: &[Name],
    through_options: bool,
) -> Verdict<Vec<Place>> {
    let mut chain = vec![first];
    for name in rest {
        let last = &chain[chain.len() - 1];
        let ty = members::field(&schema.types, last).map(|field| match &field.ty {
            Type::Option(item) if through_options => item,
            ty => ty,
        });
        let Some((held, def)) = ty.and_then(|ty| as_struct(&schema.types, ty)) else {
            let path = schema.types.path(last);
            let error = invalid(name.span, format!("`move` cannot reach through `{path}`"))
                .note("each field on the way must hold exactly one struct")
                .help("take the value across in a `custom` hook");
            return Err(error.into());
        };
        let entry = choose(schema, &Place::new(held, Member::Whole), &members::members(def), name)?;
        chain.push(Place::new(held, entry.member));
    }
    Ok(chain)
}

fn as_struct<'a>(types: &'a Types, ty: &'a Type) -> Option<(&'a str, &'a TypeDef)> {
    let Type::Named(name) = ty else { return None };
    Some((name, types.get(name).filter(|def| matches!(def, TypeDef::Struct(_)))?))
}

/// Returns the member of `owner` with that name.
pub(super) fn choose<'a>(
    schema: &Schema,
    owner: &Place,
    choices: &[Entry<'a>],
    name: &Name,
) -> Verdict<Entry<'a>> {
    choices.iter().copied().find(|entry| entry.name == name.value).ok_or_else(|| {
        let path = schema.types.path(owner);
        let noun = choices.first().map_or("member", |entry| members::noun(entry.member));
        let message = format!("`{path}` has no {noun} `{name}` in version {}", schema.version);
        let known = choices.iter().map(|entry| entry.name);
        invalid(name.span, message)
            .in_type(&owner.type_name)
            .did_you_mean(&name.value, known)
            .into()
    })
}

/// Lists the members beside a place, itself included.
pub(super) fn siblings<'a>(types: &'a Types, place: &Place) -> Vec<Entry<'a>> {
    match (place.member, types.get(&place.type_name)) {
        (Member::VariantField(..), _) => {
            members::entry(types, &place.owner()).map(Entry::children).unwrap_or_default()
        }
        (Member::Other, Some(def)) => Vec::from_iter(members::find(def, Member::Other)),
        (_, def) => def.map(members::members).unwrap_or_default(),
    }
}

/// Spells a path as the right side of a `rename`: its last name, unless that is a tuple's field,
/// which cannot start a path.
pub(crate) fn spell_target(path: &str) -> &str {
    let name = path.rsplit('.').next().unwrap_or_default();
    if is_position(name) { path } else { name }
}
