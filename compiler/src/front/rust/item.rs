//! One derived type, with the types of its fields still as Rust wrote them.

use proc_macro2::{Ident, Literal, TokenStream};
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Data, DeriveInput, Meta, Token};

use super::arguments::Arguments;
pub(crate) use super::members::{Field, Fields, Variant};
use super::parameters::MAX_STORED;
use super::serde::Serde;
use super::{Reader, conditional, fixes};
use crate::ast::{self, Attribute, Declaration, MemberDecl, Name, Spanned, TypeExpr};
use crate::diagnostic::{Code, Help, Span, Suggestion};

/// A struct or an enum with `#[derive(Save)]`.
pub(crate) struct Item {
    pub ident: Ident,
    pub visibility: syn::Visibility,
    pub generics: syn::Generics,
    /// The parameters in its `skip(…)`.
    pub(super) skipped_parameters: Vec<Ident>,
    /// The type that it is a mirror of.
    pub remote: Option<Remote>,
    /// Its name in the schema.
    pub name: Name,
    /// Its version, if it is a root.
    pub version: Option<ast::VersionText>,
    /// Its attributes. Those of a newtype are on its field.
    pub attributes: Vec<Attribute>,
    pub body: Body,
    /// Its migration blocks, each with the place of its rules, which are still unread.
    pub blocks: Vec<(ast::Migration, Span)>,
    /// The condition of the `cfg_attr` around its derive. Only the scan sees one.
    pub condition: Option<Span>,
    /// Whether a derive gives it its `Default`. Only the scan sees that too.
    pub derives_default: bool,
}

/// A type that cannot derive `Save`, and is stored as its mirror says.
pub(crate) struct Remote {
    pub ty: syn::Type,
    pub access: Access,
}

/// How derived code gets at a remote value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    /// It has the mirror's fields or variants.
    Members,
    /// It converts to and from the mirror.
    Converted,
    /// It goes through its serde impl, as the one field of a newtype.
    Serde,
}

pub(crate) enum Body {
    Struct(Fields),
    /// Exactly one field is stored.
    Newtype(Fields),
    Enum(Vec<Variant>),
    /// Flags, with a `bool` for each.
    Bools(Fields),
    /// Flags, which `bitflags!` lists. Only the scan can fill them in.
    Bitflags(Vec<MemberDecl>),
}

impl Item {
    pub fn read(input: &DeriveInput, reader: &mut Reader<'_>) -> Self {
        let mut arguments = Arguments::read(&input.attrs, reader);
        let name = arguments.name(&input.ident, reader);
        let skipped_parameters = arguments.skipped_parameters();
        let (remote, through_serde) = remote(&name, &mut arguments, reader).unzip();
        let mut body =
            through_serde.flatten().unwrap_or_else(|| body(input, &mut arguments, reader));
        let is_named = matches!(&input.data, Data::Struct(data) if !is_tuple(&data.fields));
        let version = (is_named && matches!(body, Body::Struct(_)))
            .then(|| version(&mut arguments, reader))
            .flatten();
        let mut attributes = arguments.finish(reader);
        if let Body::Newtype(fields) = &mut body {
            fields.stored[0].written.attributes.append(&mut attributes);
        }
        let condition = conditional::of_derive(&input.attrs);
        let blocks = input.attrs.iter().filter_map(|each| {
            let meta = migration(each, condition.as_ref(), reader)?;
            block(&meta, reader.span(each), &name, version.is_some(), reader)
        });
        let blocks = blocks.collect();
        let condition = condition.map(|tokens| reader.span(tokens));
        let (ident, visibility) = (input.ident.clone(), input.vis.clone());
        let generics = input.generics.clone();
        let this = Self {
            ident,
            visibility,
            generics,
            skipped_parameters,
            remote,
            name,
            version,
            attributes,
            body,
            blocks,
            condition,
            derives_default: conditional::unconditional(&input.attrs).iter().any(derives_default),
        };
        this.check_kind(reader);
        this
    }

    /// Says whether it has parameters, of any kind.
    pub fn is_generic(&self) -> bool {
        !self.generics.params.is_empty()
    }

    /// Refuses what only a plain type of the game's own can be or have.
    fn check_kind(&self, reader: &mut Reader<'_>) {
        let kind = match &self.remote {
            Some(_) => Some("a mirror"),
            None => self.is_generic().then_some("a generic type"),
        };
        if let Some((version, kind)) = self.version.as_ref().zip(kind) {
            let (message, help) = (
                format!("{kind} cannot be a root"),
                "declare a struct that holds it, and make that the root",
            );
            reader.refuse(Code::InvalidType, version.span, message, help);
        }
        for field in self.fields() {
            let key = field.written.attributes.iter().find(|each| each.name.value == "key");
            let (message, help) = match kind {
                Some(kind) => {
                    (format!("{kind} cannot have a `key`"), "put the key in a struct that holds it")
                }
                None if field.stored_as.is_none() => continue,
                None => (
                    format!(
                        "a `key` cannot have `{}`",
                        if field.is_serde { "serde" } else { "as" }
                    ),
                    "give its type a mirror, or write this on a newtype and make that the key",
                ),
            };
            key.into_iter()
                .for_each(|key| reader.refuse(Code::InvalidAttribute, key.span, &*message, help));
        }
        if self.stored_parameters().len() > MAX_STORED {
            let message = format!("a generic type stores at most {MAX_STORED} parameters");
            reader.refuse(
                Code::Limit,
                reader.span(&self.generics),
                message,
                "gather some in a tuple",
            );
        }
    }

    /// Lists the fields of the struct, or those of each variant with that variant.
    pub fn records(&self) -> Vec<(Option<&Variant>, &Fields)> {
        match &self.body {
            Body::Struct(own) | Body::Newtype(own) | Body::Bools(own) => vec![(None, own)],
            Body::Enum(all) => all.iter().map(|each| (Some(each), &each.fields)).collect(),
            Body::Bitflags(_) => Vec::new(),
        }
    }

    /// Lists the fields whose types the schema sees, in source order.
    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        let typed = self.records().into_iter().filter(|_| !matches!(self.body, Body::Bools(_)));
        typed.flat_map(|(_, fields)| &fields.stored)
    }

    /// Makes the declaration that the schema language would have. `ty` is called for each of
    /// [`Self::fields`], in order.
    pub fn declaration(&self, ty: &mut dyn FnMut(&Field) -> TypeExpr) -> Declaration {
        let mut attributes = self.attributes.clone();
        let body = match &self.body {
            Body::Struct(fields) => ast::Body::Struct(fields.with_types(ty)),
            Body::Newtype(fields) => {
                attributes.clone_from(&fields.stored[0].written.attributes);
                ast::Body::Newtype(ty(&fields.stored[0]))
            }
            Body::Enum(variants) => {
                let variant = |each: &Variant| MemberDecl {
                    fields: each.fields.with_types(ty),
                    ..each.written.clone()
                };
                ast::Body::Enum(variants.iter().map(variant).collect())
            }
            Body::Bools(fields) => {
                ast::Body::Flags(fields.stored.iter().map(|each| each.written.clone()).collect())
            }
            Body::Bitflags(flags) => ast::Body::Flags(flags.clone()),
        };
        let (name, version, syntax) = (self.name.clone(), self.version.clone(), &fixes::SYNTAX);
        Declaration { docs: Vec::new(), span: name.span, name, version, attributes, body, syntax }
    }
}

fn is_tuple(fields: &syn::Fields) -> bool {
    matches!(fields, syn::Fields::Unnamed(_))
}

pub(crate) fn last_name(ty: &syn::Type) -> Option<&Ident> {
    match ty {
        syn::Type::Path(path) => path.path.segments.last().map(|segment| &segment.ident),
        syn::Type::Group(inner) => last_name(&inner.elem),
        _ => None,
    }
}

/// Looks for the one field that `bitflags!` gives its struct: `<Name as PublicFlags>::Internal`.
fn is_made_by_bitflags(fields: &syn::Fields) -> bool {
    fields.iter().any(|field| {
        matches!(&field.ty, syn::Type::Path(path) if path.qself.is_some())
            && last_name(&field.ty).is_some_and(|name| name == "Internal")
    })
}

/// Reads `remote`. With `serde` beside it, the mirror's own members mean nothing, and this gives its
/// body.
fn remote(
    name: &Name,
    arguments: &mut Arguments,
    reader: &mut Reader<'_>,
) -> Option<(Remote, Option<Body>)> {
    let ty = arguments.remote(reader)?;
    let Some(json) = arguments.serde(reader) else {
        let is_converted = arguments.flag("converted", reader).is_some();
        let access = if is_converted { Access::Converted } else { Access::Members };
        return Some((Remote { ty, access }, None));
    };
    let span = name.span;
    let written = MemberDecl::new(
        Some(Spanned { value: 1, span }),
        Spanned { value: "1".into(), span },
        span,
    );
    let field = Field::through_serde(&ty, json, arguments.computed_default(reader), written);
    let body = Body::Newtype(Fields { stored: vec![field], ..Fields::default() });
    Some((Remote { ty, access: Access::Serde }, Some(body)))
}

fn body(input: &DeriveInput, arguments: &mut Arguments, reader: &mut Reader<'_>) -> Body {
    let written = match &input.data {
        Data::Struct(data) => &data.fields,
        Data::Enum(data) => {
            let variants = data.variants.iter().map(|each| Variant::read(each, reader));
            return Body::Enum(variants.collect());
        }
        Data::Union(data) => {
            let (span, message) = (reader.span(data.union_token), "a union cannot be stored");
            reader.refuse(Code::InvalidType, span, message, "use an enum");
            return Body::Struct(Fields::default());
        }
    };
    let is_flags = arguments.flag("flags", reader).is_some() || is_made_by_bitflags(written);
    if is_flags && is_tuple(written) {
        return Body::Bitflags(Vec::new());
    }
    let mut fields = Fields::read(written, Serde::read(&input.attrs, reader), reader);
    if is_flags {
        fields.stored.iter().for_each(|field| expect_plain_bool(field, reader));
        return Body::Bools(fields);
    }
    let is_single = fields.stored.len() == 1;
    if is_single && arguments.flag("transparent", reader).is_some() {
        ast::number_by_position(vec![&mut fields.stored[0].written]);
    } else if !is_tuple(written) || arguments.flag("tuple", reader).is_some() || !is_single {
        return Body::Struct(fields);
    }
    if let Some(default) = &fields.stored[0].written.default {
        let help =
            "write it on each field of this type, or make this a struct with `#[save(tuple)]`";
        reader.refuse(Code::InvalidDefault, default.span, "a newtype takes no default", help);
    }
    if let Some(id) = fields.stored[0].written.id.as_ref().filter(|id| id.value != 1) {
        let help = "remove it, or make this a struct with `#[save(tuple)]`";
        reader.refuse(Code::IdInvalid, id.span, "a newtype's field takes no ID", help);
    }
    Body::Newtype(fields)
}

fn expect_plain_bool(field: &Field, reader: &mut Reader<'_>) {
    let is_plain = field.stored_as.is_none() && field.lists.is_none();
    if !is_plain || last_name(&field.ty).is_none_or(|name| name != "bool") {
        let help = "for choices with data, use a list of an enum";
        reader.refuse(Code::InvalidType, reader.span(&field.ty), "a flag is a plain `bool`", help);
    } else if let Some(default) = &field.written.default {
        let help = "give the field that holds the flags a default, like `default = [wet, lit]`";
        reader.refuse(Code::InvalidDefault, default.span, "a flag starts unset", help);
    }
}

fn version(arguments: &mut Arguments, reader: &mut Reader<'_>) -> Option<ast::VersionText> {
    let span = arguments.flag("root", reader)?;
    if !arguments.has("version") {
        let first = Suggestion::Replace(span, "root, version = 1".into());
        let help = Help::fix("write `#[save(root, version = 1)]`", first);
        reader.refuse(Code::InvalidAttribute, span, "a root needs its version", help);
    }
    arguments.version(reader)
}

/// Returns the `migration(…)` that an attribute holds. Only the scan reads the rules, so no shape
/// would show that a build left them out: the one condition that they may have is the derive's own.
fn migration(
    attribute: &syn::Attribute,
    derived_if: Option<&TokenStream>,
    reader: &mut Reader<'_>,
) -> Option<Meta> {
    let is_block = |meta: &&Meta| meta.path().is_ident("migration");
    let Some((condition, inner)) = conditional::split(attribute) else {
        return Some(&attribute.meta).filter(is_block).cloned();
    };
    let block = inner.iter().find(is_block)?;
    let (message, form) = match derived_if {
        Some(own) if own.to_string() == condition.to_string() && inner.len() == 1 => {
            return Some(block.clone());
        }
        Some(_) => (
            "a migration needs a `cfg_attr` to itself, with the condition of the derive",
            "cfg_attr(…, migration(…))",
        ),
        None => ("a migration cannot be under `cfg_attr`", "migration(…)"),
    };
    let help = format!("write it as `#[{form}]`; `savewright release` takes it away again");
    reader.refuse(Code::MigrationInvalid, reader.span(block), message, help);
    None
}

/// Reads `migration(3 -> 4 { … })` from the attribute at `span`.
fn block(
    meta: &Meta,
    span: Span,
    owner: &Name,
    is_root: bool,
    reader: &mut Reader<'_>,
) -> Option<(ast::Migration, Span)> {
    if !is_root {
        let help = "move this to the struct with `#[save(root)]`";
        reader.refuse(Code::MigrationInvalid, span, "only a root has migrations", help);
        return None;
    }
    let parser = |input: ParseStream<'_>| {
        let root = input.peek(Ident::peek_any).then(|| Ident::parse_any(input)).transpose()?;
        let (from, _, to): (Literal, Token![->], Literal) =
            (input.parse()?, input.parse()?, input.parse()?);
        let rules;
        let braces = syn::braced!(rules in input).span;
        rules.parse::<TokenStream>()?;
        let [from, to] = [from, to].map(|own| reader.spanned(own.to_string(), own));
        let head = span.to(to.span);
        let root = root.map(|root| reader.spanned(root.unraw().to_string(), root));
        let root = root.or(Some(Spanned { value: owner.value.clone(), span: head }));
        let (open, close) = ((reader.locate)(braces.open()), (reader.locate)(braces.close()));
        let block = ast::Migration { root, from, to, rules: Vec::new(), head, span };
        Ok((block, Span { start: open.end, end: close.start, ..open }))
    };
    let parsed = meta.require_list().and_then(|list| list.parse_args_with(parser));
    let help = "write it like `#[migration(3 -> 4 { drop Player.mana })]`";
    parsed.map_err(|error| reader.refuse(Code::Syntax, span, error.to_string(), help)).ok()
}

fn derives_default(meta: &Meta) -> bool {
    let is_derive = |word| conditional::lists_word(meta, "derive", word);
    ["Default", "SmartDefault", "DefaultFromSerde"].into_iter().any(is_derive)
        || ["derivative", "educe"].iter().any(|name| conditional::lists_word(meta, name, "Default"))
}
