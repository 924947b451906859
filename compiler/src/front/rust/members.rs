//! The fields and variants of a derived type.

use proc_macro2::Ident;

use super::Reader;
use super::arguments::{self, Arguments};
use super::conditional::{lists_word, unconditional};
use super::item::last_name;
use super::serde::Serde;
use crate::ast::{self, MemberDecl, Spanned, TypeExpr};
use crate::diagnostic::{Code, Diagnostic, Span};

/// The fields of a struct or of a variant, in source order.
#[derive(Default)]
pub(crate) struct Fields {
    pub stored: Vec<Field>,
    pub skipped: Vec<Skipped>,
    /// serde's attributes on the struct itself.
    pub serde: Serde,
}

/// A field that a save holds.
pub(crate) struct Field {
    pub member: syn::Member,
    pub ty: syn::Type,
    /// The `T` of `as = T`, or `Json` under `serde`.
    pub stored_as: Option<syn::Type>,
    /// Whether it is stored through its serde impl.
    pub is_serde: bool,
    /// What such a field is when a save lacks it.
    pub fallback: Option<syn::Expr>,
    /// Where it has `list`, which makes each `Vec<u8>` in it a `list<u8>`.
    pub lists: Option<Span>,
    /// Whether it has `default` with no value: the stored type's own default is meant, whatever else
    /// Rust says.
    pub has_bare_default: bool,
    /// The attribute of a macro that writes the struct's `Default`.
    pub macro_default: Option<Span>,
    pub serde: Serde,
    /// The field in the syntax tree, without its type, which only the scan or the macro can lower.
    pub written: MemberDecl,
}

/// A field under `skip`.
pub(crate) struct Skipped {
    pub member: syn::Member,
    pub ty: syn::Type,
    pub span: Span,
    /// What it is after a load, if not `Default::default()`.
    pub value: Option<syn::Expr>,
}

/// A variant of an enum.
pub(crate) struct Variant {
    pub ident: Ident,
    pub fields: Fields,
    /// Whether it has Rust's `#[default]`, or a macro's attribute for that.
    pub is_default: bool,
    /// The variant in the syntax tree, which still lacks its fields.
    pub written: MemberDecl,
}

impl Field {
    /// Makes the first field of a tuple, with `serde` on it.
    pub(super) fn through_serde(
        ty: &syn::Type,
        json: syn::Type,
        fallback: Option<syn::Expr>,
        written: MemberDecl,
    ) -> Self {
        Self {
            member: 0.into(),
            ty: ty.clone(),
            stored_as: Some(json),
            is_serde: true,
            has_bare_default: fallback.is_some(),
            fallback,
            lists: None,
            macro_default: None,
            serde: Serde::default(),
            written,
        }
    }

    /// Returns the type that the schema sees.
    pub fn stored_type(&self) -> &syn::Type {
        self.stored_as.as_ref().unwrap_or(&self.ty)
    }
}

impl Fields {
    pub(super) fn read(fields: &syn::Fields, serde: Serde, reader: &mut Reader<'_>) -> Self {
        let mut this = Self { serde, ..Self::default() };
        for (field, member) in fields.iter().zip(fields.members()) {
            let mut arguments = Arguments::read(&field.attrs, reader);
            if arguments.flag("skip", reader).is_some() {
                let value = arguments
                    .computed_default(reader)
                    .or_else(|| Serde::read(&field.attrs, reader).fallback(&this.serde, &member));
                arguments.expect_none("a field under `skip`", reader);
                let (ty, span) = (field.ty.clone(), span_of_field(field, reader));
                this.skipped.push(Skipped { member, ty, span, value });
            } else {
                refuse_cfg(&field.attrs, "field", reader);
                let position = this.stored.len() as i128 + 1;
                this.stored.push(stored(field, member, position, &this.serde, arguments, reader));
            }
        }
        if matches!(fields, syn::Fields::Unnamed(_)) {
            ast::number_by_position(this.stored.iter_mut().map(|each| &mut each.written).collect());
        }
        this
    }

    pub(super) fn with_types(&self, ty: &mut dyn FnMut(&Field) -> TypeExpr) -> Vec<MemberDecl> {
        self.stored.iter().map(|each| MemberDecl { ty: ty(each), ..each.written.clone() }).collect()
    }
}

/// Gives the span of a field without its attributes.
fn span_of_field(syn::Field { vis, ident, ty, .. }: &syn::Field, reader: &Reader<'_>) -> Span {
    reader.span(quote::quote!(#vis #ident #ty))
}

fn stored(
    field: &syn::Field,
    member: syn::Member,
    position: i128,
    owner: &Serde,
    mut arguments: Arguments,
    reader: &mut Reader<'_>,
) -> Field {
    let (ident, ty, span) = (&field.ident, &field.ty, span_of_field(field, reader));
    let id = arguments.number("id", reader);
    let name = match ident {
        Some(ident) => arguments.name(ident, reader),
        None => Spanned { value: position.to_string(), span },
    };
    let (serde, json) = (Serde::read(&field.attrs, reader), arguments.serde(reader));
    if let Some(json) = json {
        let is_option = last_name(ty).is_some_and(|name| name == "Option");
        let has_own = is_option || serde.default.is_some();
        let fallback = arguments
            .computed_default(reader)
            .or_else(|| serde.fallback(owner, &member))
            .or_else(|| has_own.then(|| syn::parse_quote!(::core::default::Default::default())));
        let attributes = arguments.finish(reader);
        let written = MemberDecl { attributes, ..MemberDecl::new(id, name, span) };
        return Field { member, serde, ..Field::through_serde(ty, json, fallback, written) };
    }
    let has_bare_default = arguments.bare_default();
    let default = arguments.default(reader).and_then(|expr| {
        let value = arguments::value(&expr, reader.locate);
        value.map_err(|at| arguments::not_a_literal(Code::InvalidDefault, at, reader)).ok()
    });
    let (stored_as, lists) = (arguments.stored_as(reader), arguments.flag("list", reader));
    let attributes = arguments.finish(reader);
    let written = MemberDecl { default, attributes, ..MemberDecl::new(id, name, span) };
    let macro_default = field.attrs.iter().find(|each| sets_default(&each.meta));
    let macro_default = macro_default.map(|each| reader.span(each));
    let (ty, is_serde, fallback) = (ty.clone(), false, None);
    Field {
        member,
        ty,
        stored_as,
        is_serde,
        fallback,
        lists,
        has_bare_default,
        macro_default,
        serde,
        written,
    }
}

/// Recognises the attributes of smart-default, better_default, derivative and educe that set a
/// default.
fn sets_default(meta: &syn::Meta) -> bool {
    meta.path().is_ident("default")
        || ["derivative", "educe"].iter().any(|name| lists_word(meta, name, "Default"))
}

impl Variant {
    pub(super) fn read(variant: &syn::Variant, reader: &mut Reader<'_>) -> Self {
        refuse_cfg(&variant.attrs, "variant", reader);
        let (ident, fields) = (&variant.ident, &variant.fields);
        let span = reader.span(quote::quote!(#ident #fields));
        let mut arguments = Arguments::read(&variant.attrs, reader);
        let (id, name) = (arguments.number("id", reader), arguments.name(ident, reader));
        let is_other = arguments.has("other");
        let holds_one = matches!(fields, syn::Fields::Unnamed(tuple) if tuple.unnamed.len() == 1);
        if is_other && (id.is_some() || !holds_one) {
            let message = "the `other` variant has no ID, and holds a `savewright::Unknown`";
            let help = format!("write `#[save(other)] {ident}(savewright::Unknown)`");
            reader.refuse(Code::InvalidAttribute, span, message, help);
        }
        let (id, fields) = if is_other {
            (None, Fields::default())
        } else {
            (id, Fields::read(fields, Serde::default(), reader))
        };
        let attributes = arguments.finish(reader);
        let written = MemberDecl { attributes, ..MemberDecl::new(id, name, span) };
        let is_default = unconditional(&variant.attrs).iter().any(sets_default);
        Self { ident: ident.clone(), fields, is_default, written }
    }
}

/// Refuses a member under `cfg`. One version would mean two things, and the builds could not read
/// each other's saves.
pub(super) fn refuse_cfg(attributes: &[syn::Attribute], noun: &str, reader: &mut Reader<'_>) {
    let Some(cfg) = attributes.iter().find(|each| each.path().is_ident("cfg")) else { return };
    let message = format!("a stored {noun} cannot be under `cfg`");
    let skip =
        if noun == "field" { ", or leave it out of the save with `#[save(skip)]`" } else { "" };
    let fault = Diagnostic::error(Code::InvalidAttribute, reader.span(cfg), message)
        .note("builds with and without it would write different saves under one version")
        .help(format!("keep the {noun} in every build{skip}"));
    reader.diagnostics.push(fault);
}
