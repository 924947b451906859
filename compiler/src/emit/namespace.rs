//! The Rust types of one version, as seen from some module.

use std::collections::BTreeMap;

use proc_macro2::{Literal, TokenStream};
use quote::quote;
use savewright_model::{Member, Place, Textual, Type, TypeDef, Types};

use super::names;
use crate::checked::Checked;
use crate::notes::Note;

#[derive(Clone)]
pub struct Namespace<'a> {
    pub types: &'a Types,
    /// Only today's types have docs and Rust-only attributes.
    notes: Option<&'a BTreeMap<Place, Note>>,
    /// Empty, or a path that ends in `::`.
    prefix: TokenStream,
}

impl<'a> Namespace<'a> {
    pub fn today(checked: &'a Checked) -> Self {
        Self { notes: Some(&checked.notes), ..Self::frozen(&checked.types) }
    }

    pub fn frozen(types: &'a Types) -> Self {
        Self { types, notes: None, prefix: TokenStream::new() }
    }

    pub fn is_frozen(&self) -> bool {
        self.notes.is_none()
    }

    /// Returns the same types as seen from outside, where `module` is the path to them.
    pub fn at(&self, module: impl quote::ToTokens) -> Self {
        Self { prefix: quote!(#module::), ..self.clone() }
    }

    pub fn def(&self, name: &str) -> &'a TypeDef {
        self.types.get(name).expect("every name in a checked schema resolves")
    }

    pub fn note(&self, name: &str, member: Member) -> Option<&'a Note> {
        self.notes?.get(&Place::new(name, member))
    }

    pub fn named(&self, name: &str) -> TokenStream {
        let (prefix, name) = (&self.prefix, names::type_name(name));
        quote!(#prefix #name)
    }

    pub fn ty(&self, ty: &Type) -> TokenStream {
        let inner: Vec<_> = ty.children().map(|child| self.ty(child)).collect();
        match ty {
            Type::Bool | Type::Int(_) | Type::F32 | Type::F64 => {
                let name = names::ident(&ty.to_string());
                quote!(#name)
            }
            Type::String => quote!(::std::string::String),
            Type::Bytes => quote!(::std::vec::Vec<u8>),
            Type::Textual(Textual::Json) => quote!(::savewright::Json),
            Type::Textual(kind) => {
                let name = names::ident(kind.name());
                quote!(::core::primitive::#name)
            }
            Type::Uuid => quote!(::savewright::Uuid),
            Type::Timestamp => quote!(::savewright::Timestamp),
            Type::Duration => quote!(::std::time::Duration),
            Type::Option(_) => quote!(::std::option::Option<#(#inner)*>),
            Type::List(_) => quote!(::std::vec::Vec<#(#inner)*>),
            Type::Set(_) => quote!(::std::collections::BTreeSet<#(#inner)*>),
            Type::Map(..) => quote!(::std::collections::BTreeMap<#(#inner),*>),
            Type::Array(_, len) => {
                let len = Literal::u32_unsuffixed(*len);
                quote!([#(#inner)*; #len])
            }
            Type::Tuple(_) => quote!((#(#inner),*)),
            Type::Ref(name) => {
                let target = self.named(name);
                quote!(::savewright::Ref<#target>)
            }
            Type::Named(name) => self.named(name),
        }
    }

    /// Prints the type of a field of `owner`, with its box.
    pub fn field_type(&self, owner: &str, member: Member, ty: &Type) -> TokenStream {
        self.with_box(ty, self.is_boxed(owner, member, ty))
    }

    /// Prints a type, and if it `is_boxed`, a box around it or inside its option.
    pub fn with_box(&self, ty: &Type, is_boxed: bool) -> TokenStream {
        match (is_boxed, ty) {
            (false, _) => self.ty(ty),
            (true, Type::Option(item)) => {
                let item = self.ty(item);
                quote!(::std::option::Option<::std::boxed::Box<#item>>)
            }
            (true, _) => {
                let ty = self.ty(ty);
                quote!(::std::boxed::Box<#ty>)
            }
        }
    }

    /// Prints a field's value, from one of its type without the box.
    pub fn boxed(&self, owner: &str, member: Member, ty: &Type, value: TokenStream) -> TokenStream {
        match (self.is_boxed(owner, member, ty), ty) {
            (false, _) => value,
            (true, Type::Option(_)) => quote!(Option::map(#value, Box::new)),
            (true, _) => quote!(Box::new(#value)),
        }
    }

    /// Undoes [`Self::boxed`].
    pub fn unboxed(
        &self,
        owner: &str,
        member: Member,
        ty: &Type,
        value: TokenStream,
    ) -> TokenStream {
        match (self.is_boxed(owner, member, ty), ty) {
            (false, _) => value,
            (true, Type::Option(_)) => quote!(#value.map(|boxed| *boxed)),
            (true, _) => quote!((*#value)),
        }
    }

    /// Says whether it has `@box`, or needs one because it holds its owner.
    pub fn is_boxed(&self, owner: &str, member: Member, ty: &Type) -> bool {
        // A finite cycle always passes an option or a variant, which is the better place for it.
        let is_plain = matches!((member, ty), (Member::Field(_), Type::Named(name))
            if !matches!(self.def(name), TypeDef::Newtype(_)));
        self.note(owner, member).is_some_and(|note| note.boxed)
            || !is_plain && self.types.holds_inline(ty, owner)
    }
}
