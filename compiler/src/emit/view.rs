//! The views of a root and of all that it holds, for the build scripts that ask for them.
//!
//! Their module has no name of the schema in scope but theirs, which end in `View` or `Variant`.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use savewright_model::{
    Attributes, Enum, Field, Newtype, Schema, Textual, Type, TypeDef, is_tuple,
};

use super::constant::{self, number};
use super::namespace::Namespace;
use super::{allow_lints, codec, frozen, names, pretty};
use crate::checked::Checked;
use crate::print::in_source_order;

/// The longest array of numbers that is read whole.
const SHORT_ARRAY: u32 = 16;

/// Prints the views of these roots, for the file that `include_schema!()` includes.
pub(crate) fn of_schema_files(checked: &Checked, wanted: &BTreeSet<String>) -> String {
    let namespace = Namespace::today(checked).at(quote!(super::__types));
    let schemas = checked.roots.iter().map(|root| &root.timeline.current().schema);
    let roots = schemas.filter(|schema| wanted.contains(&schema.root));
    let roots = roots.map(|own| (own.root.as_str(), (namespace.named(&own.root), quote!(pub))));
    module(&namespace, roots.collect())
}

/// Prints the views of a derived root, for its history's module. Only the root's can name a type of the
/// game, so the others stand for the frozen types of `schema`.
pub(crate) fn of_derived_root(schema: &Schema, visibility: TokenStream) -> String {
    let root = (schema.root.as_str(), (quote!(super::__Current), visibility));
    module(&frozen::namespace(schema), [root].into())
}

/// The roots that get views, each with the game's type for it and that type's visibility.
type Roots<'a> = BTreeMap<&'a str, (TokenStream, TokenStream)>;

fn module(namespace: &Namespace<'_>, roots: Roots<'_>) -> String {
    if roots.is_empty() {
        return String::new();
    }
    let reached = Vec::from_iter(roots.keys().map(|root| namespace.types.reachable_from(root)));
    let names =
        BTreeSet::from_iter(reached.iter().flat_map(|all| all.iter().map(|(name, _)| name)));
    let views = Views { namespace, roots, keys: namespace.types.used_as_keys() };
    let items = names.into_iter().map(|name| views.item(name));
    let (allow, imports) = (allow_lints(), codec::imports());
    pretty(quote! {
        #allow
        pub use self::__views::*;

        #allow
        #[allow(private_interfaces)]
        mod __views {
            #imports
            use ::savewright::view::{self, __private as vw};
            use ::savewright::Error;

            #(#items)*
        }
    })
}

struct Views<'a> {
    namespace: &'a Namespace<'a>,
    roots: Roots<'a>,
    /// The types that lie in a set or in a map's key.
    keys: BTreeSet<&'a str>,
}

impl Views<'_> {
    fn item(&self, name: &str) -> TokenStream {
        let owned = self.namespace.named(name);
        match self.namespace.def(name) {
            TypeDef::Newtype(newtype) => self.newtype(name, newtype),
            TypeDef::Struct(fields) => self.structure(name, fields),
            TypeDef::Enum(def) if !is_plain_enum(def) => self.enumeration(name, def),
            TypeDef::Enum(_) | TypeDef::Flags(_) => quote!(vw::plain_view!(#owned);),
        }
    }

    /// Names a view. It gains a `_` for as long as a type of the schema has the name.
    fn ident(&self, name: &str, suffix: &str) -> Ident {
        let mut name = format!("{name}{suffix}");
        while self.namespace.types.get(&name).is_some() {
            name.push('_');
        }
        format_ident!("{name}")
    }

    /// Says whether a value is its own view.
    fn is_plain(&self, ty: &Type) -> bool {
        match ty {
            Type::String | Type::Bytes | Type::Textual(Textual::Json) | Type::Ref(_) => false,
            Type::List(_) | Type::Set(_) | Type::Map(..) => false,
            Type::Array(item, len) => codec::is_number(item) && *len <= SHORT_ARRAY,
            Type::Named(name) => match self.namespace.def(name) {
                TypeDef::Struct(_) => false,
                TypeDef::Enum(def) => is_plain_enum(def),
                TypeDef::Flags(_) => true,
                TypeDef::Newtype(newtype) => self.is_plain(&newtype.ty),
            },
            _ => ty.children().all(|child| self.is_plain(child)),
        }
    }

    /// Says whether a type's view has a lifetime.
    fn borrows(&self, ty: &Type) -> bool {
        match (self.namespace.types.wrapped(ty), ty) {
            (Some((inner, _)), _) => self.borrows(inner),
            (_, Type::Option(_) | Type::Tuple(_)) => ty.children().any(|own| self.borrows(own)),
            _ => !self.is_plain(ty),
        }
    }

    /// Prints a type's view.
    fn ty(&self, ty: &Type) -> TokenStream {
        let inner: Vec<_> = ty.children().map(|child| self.ty(child)).collect();
        match ty {
            _ if self.is_plain(ty) => self.namespace.ty(ty),
            Type::String => quote!(&'a str),
            Type::Bytes => quote!(&'a [u8]),
            Type::Textual(_) => quote!(view::Json<'a>),
            Type::Option(_) => quote!(Option<#(#inner)*>),
            Type::List(_) => quote!(view::List<'a, #(#inner)*>),
            Type::Set(_) => quote!(view::Set<'a, #(#inner)*>),
            Type::Map(..) => quote!(view::Map<'a, #(#inner),*>),
            Type::Array(_, len) => {
                let len = number(*len);
                quote!(view::Array<'a, #(#inner)*, #len>)
            }
            Type::Ref(name) => {
                let key = self.namespace.types.key_of(name).map(|key| self.ty(&key.ty));
                let target = self.namespace.named(name);
                quote!(view::Ref<#target, #key>)
            }
            Type::Named(name) => {
                let (view, lifetime) = (self.ident(name, "View"), self.lifetime([ty]));
                quote!(#view #lifetime)
            }
            _ => quote!((#(#inner),*)),
        }
    }

    fn lifetime<'t>(&self, held: impl IntoIterator<Item = &'t Type>) -> Option<TokenStream> {
        held.into_iter().any(|ty| self.borrows(ty)).then(|| quote!(<'a>))
    }

    /// Prints the constant that describes a field.
    fn spec(&self, owner: Owner<'_>, field: &Field) -> TokenStream {
        let id = number(field.id);
        let (name, form) = (
            format!("{}.{}", owner.path, field.name),
            constant::form(&field.ty, &field.attributes),
        );
        let bounds = bounds(&field.attributes).into_iter();
        let group = &field.attributes.oneof;
        let rivals =
            owner.fields.iter().filter(|own| own.id != field.id && own.attributes.oneof == *group);
        let rivals = group.is_some().then(|| {
            let ids = rivals.map(|own| number(own.id));
            quote!(rivals: &[#(#ids),*],)
        });
        let (owned, variant) =
            (self.namespace.named(owner.name), number(owner.variant.unwrap_or(-1)));
        quote! {
            const {
                &vw::Field {
                    id: #id, name: #name, form: #form, #(bounds: #bounds,)* #rivals
                    defaults: vw::defaults_of::<#owned, { #variant }>, ..vw::Field::NONE
                }
            }
        }
    }

    /// Prints the call that reads a field from a `Message`. `method` is its name for a field with no
    /// default.
    fn call(&self, method: &str, owner: Owner<'_>, field: &Field) -> TokenStream {
        let (ty, spec) = (self.ty(&field.ty), self.spec(owner, field));
        if field.default.is_none() || self.namespace.types.is_collection(&field.ty) {
            let method = format_ident!("{method}");
            return quote!(#method::<#ty>(#spec));
        }
        let (method, default) =
            (format_ident!("{method}_or"), self.namespace.default(&field.ty, &field.default));
        quote!(#method::<#ty>(#spec, || #default))
    }

    /// Prints the expression that says whether all the `fields` of a key are canonical.
    fn are_canonical(&self, owner: Owner<'_>) -> TokenStream {
        let checks = owner.fields.iter().map(|field| {
            let (ty, spec) = (self.ty(&field.ty), self.spec(owner, field));
            match &field.default {
                Some(own) if !self.namespace.types.is_own_default(&field.ty, own) => {
                    quote!(fields.required::<#ty>(#spec))
                }
                _ => quote!(fields.field::<#ty>(#spec)),
            }
        });
        quote!(#(#checks &&)* true)
    }

    /// Prints the view of a struct or an enum, with these methods.
    fn message(
        &self,
        name: &str,
        methods: TokenStream,
        canonical: impl FnOnce() -> TokenStream,
    ) -> TokenStream {
        let (view, owned) = (self.ident(name, "View"), self.namespace.named(name));
        let (games, visibility) =
            self.roots.get(name).cloned().unwrap_or_else(|| (owned.clone(), quote!(pub)));
        let viewed = self.roots.contains_key(name).then(|| {
            quote! {
                impl view::Viewed for #games {
                    type View<'a> = #view<'a>;

                    fn view(message: vw::Message<'_>) -> #view<'_> { #view(message) }
                }
            }
        });
        let is_struct = matches!(self.namespace.def(name), TypeDef::Struct(_));
        let canonical = if self.keys.contains(name) { canonical() } else { quote!(false) };
        let docs = format!(" Reads a `{name}` where it lies.");
        quote! {
            #[doc = #docs]
            #[derive(Clone, Copy, Debug)]
            #visibility struct #view<'a>(vw::Message<'a>);

            impl<'a> #view<'a> {
                #methods

                /// Decodes all of it.
                pub fn to_owned(&self) -> Result<#games, Error> { self.0.own(&mut 0) }
            }

            vw::message_view! { #view, #owned, is_struct: #is_struct, canonical: |fields| #canonical }
            #viewed
        }
    }

    fn structure(&self, name: &str, fields: &[Field]) -> TokenStream {
        let owner = Owner { name, path: name, variant: None, fields };
        let method = if self.roots.contains_key(name) { "section" } else { "field" };
        let methods = fields.iter().map(|field| {
            let (accessor, ty, call) =
                (names::accessor(field), self.ty(&field.ty), self.call(method, owner, field));
            let docs = format!(" Reads `{name}.{}`.", field.name);
            quote! {
                #[doc = #docs]
                #[inline]
                pub fn #accessor(&self) -> Result<#ty, Error> { self.0.#call }
            }
        });
        self.message(name, methods.collect(), || self.are_canonical(owner))
    }

    fn enumeration(&self, name: &str, def: &Enum) -> TokenStream {
        let variants = self.ident(name, "Variant");
        let (mut declared, mut reads, mut checks) = (quote!(), quote!(), quote!());
        for variant in &def.variants {
            let (id, ident, fields) =
                (number(variant.id), names::ident(&variant.name), &variant.fields);
            let path = &format!("{name}.{}", variant.name);
            let owner = Owner { name, path, variant: Some(variant.id), fields };
            let ordered = in_source_order(fields);
            let members = Vec::from_iter(ordered.iter().map(|field| names::member(field)));
            let types = ordered.iter().map(|field| self.ty(&field.ty));
            declared.extend(match fields.is_empty() {
                true => quote!(#ident,),
                false if is_tuple(fields) => quote!(#ident(#(#types),*),),
                false => quote!(#ident { #(#members: #types),* },),
            });
            let calls = ordered.iter().map(|field| self.call("field", owner, field));
            reads.extend(quote!(#id => #variants::#ident { #(#members: fields.#calls?),* },));
            let check = self.are_canonical(owner);
            checks.extend(quote!(#id => #check,));
        }
        let other = def.other.as_deref().map(names::ident);
        let (lifetime, read_other, check_other) = match &other {
            Some(other) => (
                Some(quote!(<'a>)),
                quote!(#variants::#other(fields.unknown(id))),
                quote!(fields.unknown()),
            ),
            None => (
                self.lifetime(self.namespace.def(name).held_types()),
                quote!(return Err(vw::Message::no_variant(#name, id))),
                quote!(false),
            ),
        };
        let methods = quote! {
            /// Reads which variant it is, and that variant's fields.
            #[inline]
            pub fn variant(&self) -> Result<#variants #lifetime, Error> {
                let (id, fields) = self.0.variant(#name)?;
                Ok(match id { #reads _ => #read_other })
            }
        };
        let canonical =
            || quote!(fields.variant(|id, fields| match id { #checks _ => #check_other }));
        let (view, other) = (self.message(name, methods, canonical), other.iter());
        let docs = format!(" A `{name}` whose fields are views.");
        quote! {
            #view

            #[doc = #docs]
            #[derive(Clone, Debug)]
            pub enum #variants #lifetime { #declared #(#other(view::Unknown<'a>))* }
        }
    }

    fn newtype(&self, name: &str, Newtype { ty: held, attributes }: &Newtype) -> TokenStream {
        let (view, inner) = (self.ty(&Type::Named(name.into())), self.ty(held));
        let (owned, form) = (self.namespace.named(name), constant::form(held, attributes));
        let bounds = bounds(attributes).unwrap_or_else(|| quote!(vw::Bounds::NONE));
        let declaration = (!self.is_plain(held)).then(|| {
            let docs = format!(" Reads a `{name}` where it lies.");
            quote! {
                #[doc = #docs]
                #[derive(Clone, Debug)]
                pub struct #view(pub #inner);

                impl<'a> #view {
                    /// Decodes all of it.
                    pub fn to_owned(&self) -> Result<#owned, Error> { view::View::own(self, &mut 0) }
                }
            }
        });
        quote! {
            #declaration

            impl<'a> view::View<'a> for #view {
                vw::wrapper_view! {
                    0: #inner => #owned, form: #form, bounds: const { #bounds }, wrap: Self, own: #owned
                }
            }
        }
    }
}

/// The struct or the variant that has a field.
#[derive(Clone, Copy)]
struct Owner<'a> {
    /// The type's name.
    name: &'a str,
    /// What errors call it.
    path: &'a str,
    variant: Option<i32>,
    fields: &'a [Field],
}

/// Says whether no value of an enum needs the heap.
fn is_plain_enum(def: &Enum) -> bool {
    def.as_int || def.other.is_none() && def.variants.iter().all(|own| own.fields.is_empty())
}

/// Prints the `Bounds`, if there are any.
fn bounds(attributes: &Attributes) -> Option<TokenStream> {
    let Attributes { range, max_len, .. } = attributes;
    let (ranges, max_lens) =
        (range.map(constant::range).into_iter(), max_len.map(number).into_iter());
    (range.is_some() || max_len.is_some()).then(|| {
        quote!(vw::Bounds { #(range: Some(&#ranges),)* #(max_len: #max_lens,)* ..vw::Bounds::NONE })
    })
}
