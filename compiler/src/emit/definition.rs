//! A declaration as a Rust `struct` or `enum`.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use savewright_model::{Enum, Field, Flag, Member, Type, TypeDef, is_tuple};

use super::constant::{has_long_array, number};
use super::names;
use super::namespace::Namespace;
use super::traits::Traits;
use crate::diagnostic::printable;
use crate::notes::Derive;
use crate::print::in_source_order;

pub fn of(namespace: &Namespace<'_>, name: &str, traits: &Traits) -> TokenStream {
    let has_serde = traits.contains(&Derive::Serialize) || traits.contains(&Derive::Deserialize);
    let is_a_type = |field: &Field| namespace.types.get(&field.name).is_some();
    if !has_serde
        || !namespace.def(name).fields().any(is_a_type)
        || !matches!(namespace.def(name), TypeDef::Enum(_))
    {
        return item(namespace, name, traits, has_serde);
    }
    // serde binds a variant's fields by their names, which no tuple struct in scope may have.
    let (module, ident) = (format_ident!("__enum_{name}"), names::type_name(name));
    let item = item(&namespace.at(quote!(super)), name, traits, has_serde);
    quote!(mod #module { #item } pub use self::#module::#ident;)
}

fn item(namespace: &Namespace<'_>, name: &str, traits: &Traits, has_serde: bool) -> TokenStream {
    let this = Definition { namespace, name, has_serde };
    let (docs, ident, def) =
        (this.docs(Member::Whole), names::type_name(name), namespace.def(name));
    // A flag set prints its flags' names, and so has a `Debug` of its own.
    let debug = (!matches!(def, TypeDef::Flags(_))).then(|| quote!(Debug,));
    let more = traits.iter().map(|each| {
        let name = format_ident!("{}", format!("{each:?}"));
        match each {
            Derive::Serialize | Derive::Deserialize => {
                quote!(::savewright::__private::serde::#name)
            }
            _ => quote!(#name),
        }
    });
    let serde = this.serde(quote!(crate = "::savewright::__private::serde"));
    let item = match def {
        TypeDef::Struct(fields) => {
            let (body, end) = (this.fields(None, fields), is_tuple(fields).then(|| quote!(;)));
            let default = this.serde(quote!(default)).filter(|_| !is_tuple(fields));
            quote!(#default pub struct #ident #body #end)
        }
        TypeDef::Enum(def) => {
            let variants = this.variants(def);
            quote!(pub enum #ident { #variants })
        }
        TypeDef::Flags(flags) => {
            let (flags, transparent) = (this.flags(flags), this.serde(quote!(transparent)));
            quote!(#transparent pub struct #ident { bits: u64 } impl #ident { #flags })
        }
        TypeDef::Newtype(newtype) => {
            let (ty, arrays) =
                (namespace.ty(&newtype.ty), this.long_arrays(Member::Whole, &newtype.ty));
            quote!(pub struct #ident(#arrays pub #ty);)
        }
    };
    quote!(#docs #[derive(Clone, #debug PartialEq #(, #more)*)] #serde #item)
}

struct Definition<'a> {
    namespace: &'a Namespace<'a>,
    name: &'a str,
    has_serde: bool,
}

impl Definition<'_> {
    fn docs(&self, member: Member) -> TokenStream {
        let lines = self.namespace.note(self.name, member).map_or(&[][..], |note| &note.docs);
        // rustdoc would compile and run a code block.
        let may_be_code =
            |line: &String| ["```", "~~~", "    ", "\t"].iter().any(|mark| line.contains(mark));
        let texts = lines.iter().map(|line| format!(" {}", printable(line)));
        if lines.iter().any(may_be_code) {
            quote!(#(#[cfg_attr(not(doctest), doc = #texts)])*)
        } else {
            quote!(#(#[doc = #texts])*)
        }
    }

    fn serde(&self, argument: TokenStream) -> Option<TokenStream> {
        self.has_serde.then(|| quote!(#[serde(#argument)]))
    }

    fn fields(&self, variant: Option<i32>, fields: &[Field]) -> TokenStream {
        let public = variant.is_none().then(|| quote!(pub));
        let each = in_source_order(fields).into_iter().map(|field| {
            let member = Member::field(variant, field.id);
            let (docs, arrays) = (self.docs(member), self.long_arrays(member, &field.ty));
            let ty = self.namespace.field_type(self.name, member, &field.ty);
            let name = (!is_tuple(fields)).then(|| names::member(field)).into_iter();
            quote!(#docs #arrays #public #(#name:)* #ty)
        });
        if is_tuple(fields) { quote!((#(#each),*)) } else { quote!({ #(#each),* }) }
    }

    fn variants(&self, def: &Enum) -> TokenStream {
        let known = def.variants.iter().map(|variant| {
            let (docs, name) =
                (self.docs(Member::Variant(variant.id)), names::ident(&variant.name));
            let fields = (!variant.fields.is_empty())
                .then(|| self.fields(Some(variant.id), &variant.fields));
            quote!(#docs #name #fields)
        });
        let other = def.other.iter().map(|name| {
            let (docs, name) = (self.docs(Member::Other), names::ident(name));
            quote!(#docs #name(::savewright::Unknown))
        });
        quote!(#(#known,)* #(#other,)*)
    }

    fn flags(&self, flags: &[Flag]) -> TokenStream {
        let each = flags.iter().map(|flag| {
            let (docs, name) = (self.docs(Member::Flag(flag.id)), names::flag(&flag.name));
            let bit = number(flag.id);
            quote!(#docs pub const #name: Self = Self { bits: 1 << #bit };)
        });
        quote!(#(#each)*)
    }

    /// serde has no impls for long arrays, so serde_with walks down to them.
    fn long_arrays(&self, member: Member, ty: &Type) -> Option<TokenStream> {
        if !self.has_serde || !has_long_array(ty) {
            return None;
        }
        let module = quote!(::savewright::__private::serde_with);
        let is_boxed = member != Member::Whole && self.namespace.is_boxed(self.name, member, ty);
        let shape = ty.map_plain(&|_| Type::Named("Same".into()));
        let adapter = self.namespace.at(&module).with_box(&shape, is_boxed);
        let with = quote!(#module::As::<#adapter>).to_string();
        self.serde(quote!(with = #with))
    }
}
