//! Rust that compiles, and under which a load could give a wrong value.

use quote::ToTokens;

use super::initial::{Initial, InitialKind};
use super::item::{Body, Field, Item};
use super::members::Skipped;
use super::modules::{Meaning, Site};
use super::names::segments;
use super::scan::{Scan, locator};
use super::{skim, span_of};
use crate::ast::{self, Items, Name, Value, ValueKind};
use crate::diagnostic::{Code, Diagnostic, Span};

/// `default` is what the type's hand-written `Default` gives.
pub(super) fn find(
    scan: &mut Scan<'_>,
    schema: &Items,
    site: Site,
    item: &Item,
    default: Option<&Initial>,
) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for field in item.fields() {
        found.extend(hidden_enum(scan, schema, site, field));
        found.extend(skipped_by_serde_only(field));
    }
    if let (Body::Struct(fields) | Body::Newtype(fields) | Body::Bools(fields), Some(default)) =
        (&item.body, default)
    {
        found.extend(fields.skipped.iter().filter_map(|field| reset(scan, site, field, default)));
    }
    found.into_iter().map(|each| each.in_type(&item.name.value)).collect()
}

/// Behind `as = u8` the history sees a number, whatever becomes of the variants.
fn hidden_enum(
    scan: &mut Scan<'_>,
    schema: &Items,
    site: Site,
    field: &Field,
) -> Option<Diagnostic> {
    let stored_as = field.stored_as.as_ref()?;
    if own_enum(scan, schema, site, stored_as).is_some() {
        return None;
    }
    let Name { value: name, span: declaration } = own_enum(scan, schema, site, &field.ty)?;
    let span = span_of(&locator(site.span), stored_as);
    let error = Diagnostic::error(Code::InvalidType, span, format!("`as` hides the variants of `{name}` from the history"))
        .related(declaration, "declared here")
        .note("if a variant were removed or put in, old saves would load as another one, and no check would see it")
        .help(format!("remove `as`; if `{name}` has no `#[derive(Save)]`, write one and run `savewright scaffold`"))
        .help(format!("if `{name}` cannot derive it, store it `as` an enum that does"));
    Some(error)
}

/// The declaration of the type, if it is an enum in the game's Rust or in its schema files.
fn own_enum(scan: &mut Scan<'_>, schema: &Items, site: Site, ty: &syn::Type) -> Option<Name> {
    let syn::Type::Path(ty) = ty else { return None };
    let meanings = scan.names.resolve_type(site.module, &segments(&ty.path));
    meanings.into_iter().find_map(|meaning| match meaning {
        Meaning::Plain(span) | Meaning::Derived(Site { span, .. }) => {
            let text = scan.names.modules.text(span.file);
            let item =
                skim::items(&text, span.range()).pop().filter(|item| item.word(0) == "enum")?;
            Some(Name { value: item.word(1).into(), span: scan.head(span) })
        }
        Meaning::Generated(name) => {
            let own = schema.declarations.iter().find(|each| each.name.value == name)?;
            matches!(own.body, ast::Body::Enum(_)).then(|| own.name.clone())
        }
        _ => None,
    })
}

/// A named field has no ID until a person or `scaffold` has chosen, but a tuple's needs none.
fn skipped_by_serde_only(field: &Field) -> Option<Diagnostic> {
    let span = field.serde.skip.filter(|_| field.written.is_positional)?;
    let error = Diagnostic::error(
        Code::InvalidAttribute,
        span,
        "serde skips this field, and a save holds it",
    )
    .help("to leave it out, write `#[save(skip)]`")
    .help("to store it, give each field of the tuple its position as ID: `#[save(id = 1)]`");
    Some(error)
}

/// A load gives a skipped field the default of its type, and not that of its struct.
fn reset(scan: &Scan<'_>, site: Site, field: &Skipped, default: &Initial) -> Option<Diagnostic> {
    let initial = default.field(&field.member).filter(|_| field.value.is_none())?;
    let line = match &initial.kind {
        InitialKind::OfType | InitialKind::Empty => return None,
        InitialKind::Literal(value) if is_zero(value) => return None,
        InitialKind::Literal(_) => source(scan, initial.span),
        InitialKind::Record(_) | InitialKind::Code => "…".into(),
    };
    let name = field.member.to_token_stream();
    let message =
        format!("a load would not give the skipped field `{name}` what `Default` gives it");
    let error =
        Diagnostic::error(Code::InvalidDefault, span_of(&locator(site.span), &field.ty), message)
            .related(initial.span, "Rust gives this")
            .help(format!("write it on the field: `#[save(skip, default = {line})]`"))
            .help("if the default of its type is right, write `#[save(skip, default)]`");
    Some(error)
}

fn source(scan: &Scan<'_>, span: Span) -> String {
    scan.names.modules.text(span.file).get(span.range()).unwrap_or("…").into()
}

fn is_zero(value: &Value) -> bool {
    match &value.value {
        ValueKind::Number(text) => text.parse() == Ok(0.0),
        ValueKind::Text(text) => text.is_empty(),
        ValueKind::Word(word) => ["false", "None", "ZERO", "PhantomData"].contains(&word.as_str()),
        ValueKind::List(items) => items.iter().all(is_zero),
        ValueKind::Range { .. } => false,
    }
}
