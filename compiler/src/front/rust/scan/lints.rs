//! Finds Rust that compiles, and under which a load could give a wrong value.

use std::collections::BTreeSet;

use quote::ToTokens;

use super::evaluator::is_collection;
use super::modules::{Meaning, Site};
use super::names::segments;
use super::{Scan, locator};
use crate::ast::{self, Items, Name, TypeKind};
use crate::diagnostic::{Code, Diagnostic, Help, Suggestion};
use crate::front::rust::item::{Access, Body, Field, Item};
use crate::front::rust::members::Skipped;
use crate::front::rust::{span_of, types};
use crate::front::scanned::initial::{Initial, InitialKind, Part};

/// Runs the lints on one type. `default` is what its hand-written `Default` gives.
pub(super) fn find(
    scan: &mut Scan<'_>,
    site: Site,
    item: &Item,
    default: Option<&Initial>,
) -> Vec<Diagnostic> {
    let mut found = Vec::from_iter(hidden_by_mirror(scan, site, item));
    for field in item.fields() {
        found.extend(hidden_enum(scan, site, field));
        found.extend(skipped_by_serde_only(field));
    }
    if let ([(None, fields)], Some(default)) = (&item.records()[..], default) {
        found.extend(fields.skipped.iter().filter_map(|field| reset(scan, site, field, default)));
    }
    found
}

/// Finds an enum behind a `converted` mirror that has no variants of its own.
fn hidden_by_mirror(scan: &mut Scan<'_>, site: Site, item: &Item) -> Option<Diagnostic> {
    let remote = item.remote.as_ref().filter(|own| own.access == Access::Converted)?;
    let has_enum = matches!(item.body, Body::Enum(_))
        || item.fields().any(|field| held_enum(scan, site, field.stored_type()).is_some());
    let Name { value: name, span } = held_enum(scan, site, &remote.ty).filter(|_| !has_enum)?;
    let message = format!("this mirror hides the variants of `{name}` from the history");
    let error = Diagnostic::error(Code::InvalidType, item.name.span, message)
        .related(span, "declared here")
        .note(UNSEEN)
        .help(format!("derive `Save` on `{name}`, or let the mirror list its variants"));
    Some(error)
}

const UNSEEN: &str = "if a variant were removed or put in, old saves would load as another one, and no check would see it";

/// Finds an enum behind `as = u8`, where the history sees a number whatever becomes of the variants.
fn hidden_enum(scan: &mut Scan<'_>, site: Site, field: &Field) -> Option<Diagnostic> {
    let stored_as = field.stored_as.as_ref().filter(|_| !field.is_serde)?;
    if held_enum(scan, site, stored_as).is_some() {
        return None;
    }
    let Name { value: name, span: declaration } = held_enum(scan, site, &field.ty)?;
    let span = span_of(&locator(site.span), stored_as);
    let error = Diagnostic::error(
        Code::InvalidType,
        span,
        format!("`as` hides the variants of `{name}` from the history"),
    )
    .related(declaration, "declared here")
    .note(UNSEEN)
    .help(format!(
        "remove `as`; if `{name}` has no `#[derive(Save)]`, write one and run `savewright scaffold`"
    ))
    .help(format!(
        "if `{name}` cannot derive it, give it a mirror with `#[save(remote = {name})]`"
    ));
    Some(error)
}

/// Generic types of std that hold values of their arguments, beside the collections.
const WRAPPERS: [&str; 7] = ["Option", "Box", "Rc", "Arc", "Cell", "RefCell", "Mutex"];

/// Returns the declaration of an enum in the game's Rust or in its schema files, which the type is
/// or holds.
fn held_enum(scan: &mut Scan<'_>, site: Site, ty: &syn::Type) -> Option<Name> {
    // With each type comes whether a value of it is held: `Id<Mob>` holds none of a mob's fields.
    let (mut waiting, mut seen) = (vec![(site.module, ty.clone(), true)], BTreeSet::new());
    while let Some((module, ty, is_held)) = waiting.pop() {
        let path = match ty {
            syn::Type::Path(ty) => ty.path,
            syn::Type::Tuple(tuple) => {
                waiting.extend(tuple.elems.into_iter().map(|each| (module, each, is_held)));
                continue;
            }
            syn::Type::Array(syn::TypeArray { elem, .. })
            | syn::Type::Slice(syn::TypeSlice { elem, .. })
            | syn::Type::Paren(syn::TypeParen { elem, .. })
            | syn::Type::Reference(syn::TypeReference { elem, .. }) => {
                waiting.push((module, *elem, is_held));
                continue;
            }
            _ => continue,
        };
        for meaning in scan.modules.resolve(module, &segments(&path)) {
            let holds_arguments = match &meaning {
                Meaning::Foreign(name, _) if name == "PhantomData" => continue,
                Meaning::Foreign(name, _) => WRAPPERS.contains(&&**name) || is_collection(name),
                _ => matches!(meaning, Meaning::Alias(_)),
            };
            let arguments = types::arguments(&path).into_iter();
            waiting
                .extend(arguments.map(|each| (module, each.clone(), is_held && holds_arguments)));
            match meaning {
                Meaning::Plain(site) | Meaning::Derived(site) | Meaning::Alias(site)
                    if seen.insert((site.span, is_held)) =>
                {
                    match scan.modules.parse(site.span) {
                        Ok(syn::Item::Enum(own)) => {
                            let span = scan.modules.head(site.span);
                            return Some(Name { value: own.ident.to_string(), span });
                        }
                        Ok(syn::Item::Type(own)) => waiting.push((site.module, *own.ty, is_held)),
                        Ok(syn::Item::Struct(own)) if is_held => {
                            let types = own.fields.into_iter().map(|each| each.ty);
                            waiting.extend(types.map(|ty| (site.module, ty, true)));
                        }
                        _ => {}
                    }
                }
                Meaning::Generated(name) => {
                    if let Some(found) = schema_enum(scan.schema, name, is_held) {
                        return Some(found);
                    }
                }
                _ => {}
            }
        }
    }
    None
}

/// Does the same as [`held_enum`] for a type of the schema files.
fn schema_enum(schema: &Items, name: String, is_held: bool) -> Option<Name> {
    let (mut waiting, mut seen) = (vec![name], BTreeSet::new());
    while let Some(name) = waiting.pop() {
        let Some(own) = schema.declarations.iter().find(|each| each.name.value == name) else {
            continue;
        };
        if matches!(own.body, ast::Body::Enum(_)) {
            return Some(own.name.clone());
        }
        if is_held && seen.insert(name) {
            let mut inside = own.body.held_types();
            while let Some(ty) = inside.pop() {
                match &ty.value {
                    TypeKind::Named(name) => waiting.push(name.clone()),
                    TypeKind::Generic(name, _) if name.value == "ref" => {}
                    _ => inside.extend(ty.children()),
                }
            }
        }
    }
    None
}

/// Finds a tuple's field that only serde skips. A named field has no ID until someone has chosen,
/// but a tuple's needs none.
fn skipped_by_serde_only(field: &Field) -> Option<Diagnostic> {
    let span = field.serde.skip.filter(|_| field.written.is_positional)?;
    let message = "serde skips this field, and a save holds it";
    let skip = Suggestion::AddAttribute { member: field.written.span, attribute: "skip".into() };
    let error = Diagnostic::error(Code::InvalidAttribute, span, message)
        .help(Help::fix("to leave it out, write `#[save(skip)]`", skip))
        .help("to store it, give each field of the tuple its position as ID: `#[save(id = 1)]`");
    Some(error)
}

/// Finds a skipped field that a load would reset: it gets the default of its type, and not that of
/// its struct.
fn reset(scan: &Scan<'_>, site: Site, field: &Skipped, default: &Initial) -> Option<Diagnostic> {
    let initial = default.part(&Part::of(None, &field.member)).filter(|_| field.value.is_none())?;
    let add = |attribute| Suggestion::AddAttribute { member: field.span, attribute };
    let write = |value: &str| format!("write it on the field: `#[save(skip, default = {value})]`");
    let text = scan.modules.text(initial.span.file);
    let written = match (&initial.value, text.get(initial.span.range())) {
        (InitialKind::OfType, _) => return None,
        _ if initial.is_zero() => return None,
        (InitialKind::Literal(_), Some(value)) => {
            Help::fix(write(value), add(format!("default = {value}")))
        }
        _ => write("…").into(),
    };
    let of_type = "if the default of its type is right, write `#[save(skip, default)]`";
    let name = field.member.to_token_stream();
    let message =
        format!("a load would not give the skipped field `{name}` what `Default` gives it");
    let error =
        Diagnostic::error(Code::InvalidDefault, span_of(&locator(site.span), &field.ty), message)
            .related(initial.span, "Rust gives this")
            .helps([written, Help::fix(of_type, add("default".into()))]);
    Some(error)
}
