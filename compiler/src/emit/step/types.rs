//! The function of each type.

use proc_macro2::TokenStream;
use quote::quote;
use savewright_model::{Enum, Flag, Member, Newtype, Place, Type, TypeDef, Variant};

use super::Walk;
use super::hooks::Kind;
use super::value::{Carried, function_name, impossible};
use crate::emit::names;
use crate::step::Action;

impl Walk<'_> {
    pub fn functions(&self) -> TokenStream {
        self.touched.iter().map(|name| self.function(name)).collect()
    }

    fn function(&self, name: &str) -> TokenStream {
        let (function, old, result) =
            (function_name(name), self.old.named(name), self.result_type(name));
        let body = self.body(name);
        if self.hooked.contains(name) {
            quote! {
                #[inline]
                fn #function(old: #old, hooks: &mut Hooks, context: &mut Context) -> sw::carry::Result<#result> {
                    Ok(#body)
                }
            }
        } else {
            quote!(#[inline] fn #function(old: #old) -> #result { #body })
        }
    }

    pub fn result_type(&self, name: &str) -> TokenStream {
        let new = self.new.named(self.step.new_name(name));
        if self.may_vanish(name) { quote!(Option<#new>) } else { new }
    }

    /// Whether a variant's hook may leave no value.
    pub fn may_vanish(&self, name: &str) -> bool {
        let new = self.new.types.get(self.step.new_name(name));
        match (self.old.def(name), new) {
            _ if self.converter(name).is_some() => false,
            (TypeDef::Enum(_), _) => self.hooks.iter().any(|(place, hook)| {
                place.type_name == name && matches!(hook.kind, Kind::Variant(_))
            }),
            (
                TypeDef::Newtype(Newtype { ty: Type::Named(inner), .. }),
                Some(TypeDef::Newtype(new)),
            ) => matches!(new.ty, Type::Named(_)) && self.may_vanish(inner),
            _ => false,
        }
    }

    /// Whether an `@other` value may be a variant that the new version knows.
    pub fn rereads(&self, name: &str) -> bool {
        match (self.old.def(name), self.new.types.get(self.step.new_name(name))) {
            (TypeDef::Enum(old @ Enum { other: Some(_), .. }), Some(TypeDef::Enum(new))) => {
                old.as_int != new.as_int
                    || new.variants.iter().any(|each| old.variant(each.id).is_none())
            }
            _ => false,
        }
    }

    fn body(&self, name: &str) -> TokenStream {
        if let Some(hook) = self.converter(name) {
            return self.clamped_newtype(name, hook.call(quote!(old,)));
        }
        let new_name = self.step.new_name(name);
        let (old_type, new_type) = (self.old.named(name), self.new.named(new_name));
        match (self.old.def(name), self.new.def(new_name)) {
            (TypeDef::Struct(_), TypeDef::Struct(_)) => {
                let (pattern, new) = (self.pattern(name, None), self.record(name, None, new_type));
                quote!({ let #old_type #pattern = old; #new })
            }
            (TypeDef::Enum(old), TypeDef::Enum(new)) => {
                self.adjusted(name, self.variants(name, old, new))
            }
            (TypeDef::Flags(old), TypeDef::Flags(new)) => {
                self.adjusted(name, self.flags(name, old, new))
            }
            (TypeDef::Newtype(old), TypeDef::Newtype(new)) => {
                let inner = self.value(quote!(old.0), &old.ty, &new.ty);
                let inner =
                    self.clamped(inner, name, Member::Whole, &old.ty, &new.ty, &new.attributes);
                let code = inner.code;
                if inner.may_vanish {
                    quote!(#code.map(#new_type))
                } else {
                    quote!(#new_type(#code))
                }
            }
            _ => impossible(format_args!("the new kind of `{name}`")),
        }
    }

    /// A newtype's `custom` hook makes the whole new value, so a `clamp` beside it comes second.
    fn clamped_newtype(&self, name: &str, new: TokenStream) -> TokenStream {
        let new_name = self.step.new_name(name);
        match self.new.def(new_name) {
            TypeDef::Newtype(Newtype { ty, attributes })
                if self.has(Action::Clamp, name, Member::Whole) =>
            {
                let inner = Carried::hooked(quote!(#new.0));
                let inner = self.clamped(inner, name, Member::Whole, ty, ty, attributes).code;
                let new_type = self.new.named(new_name);
                quote!(#new_type(#inner))
            }
            _ => new,
        }
    }

    /// Runs the `custom` hook of an enum or of flags.
    fn adjusted(&self, name: &str, new: TokenStream) -> TokenStream {
        let Some(hook) = self.hook(name, Member::Whole) else { return new };
        if self.may_vanish(name) {
            let call = hook.call(quote!(new,));
            return quote!({ let mut new = #new; if let Some(new) = &mut new { #call; } new });
        }
        let call = hook.call(quote!(&mut new,));
        quote!({ let mut new = #new; #call; new })
    }

    /// The member that a `replace` rule puts in the place of this one.
    fn replacement(&self, name: &str, member: Member) -> Option<Member> {
        self.step.actions.iter().find_map(|action| match action {
            Action::Replace { from, to } if *from == Place::new(name, member) => Some(to.member),
            _ => None,
        })
    }

    fn variants(&self, name: &str, old: &Enum, new: &Enum) -> TokenStream {
        let old_type = self.old.named(name);
        let arms = old.variants.iter().map(|variant| {
            let (ident, pattern) =
                (names::ident(&variant.name), self.pattern(name, Some(variant.id)));
            let arguments = self.arguments(name, Some(variant.id), variant.fields.iter());
            let kept = new.variant(variant.id).map(|new| self.kept_variant(name, variant, new));
            let value = self.variant(name, Member::Variant(variant.id), arguments, kept);
            quote!(#old_type::#ident #pattern => #value)
        });
        let other = old.other.iter().map(|other| {
            let kept = new.other.as_deref().map(|other| {
                let (ty, other) = (self.new.named(self.step.new_name(name)), names::ident(other));
                if self.rereads(name) {
                    quote!(sw::carry::reread(context, unknown, #ty::#other))
                } else {
                    quote!(#ty::#other(unknown))
                }
            });
            let arguments = quote!(unknown.id(), unknown.data().to_vec(),);
            let (other, value) =
                (names::ident(other), self.variant(name, Member::Other, arguments, kept));
            quote!(#old_type::#other(unknown) => #value)
        });
        quote!(match old { #(#arms,)* #(#other,)* })
    }

    fn kept_variant(&self, name: &str, old: &Variant, new: &Variant) -> TokenStream {
        let (ty, ident) = (self.new.named(self.step.new_name(name)), names::ident(&new.name));
        let code = self.record(name, Some(old.id), quote!(#ty::#ident));
        let is_hooked =
            self.hooked.contains(name) && !(old.fields.is_empty() && new.fields.is_empty());
        Carried { is_hooked, ..Carried::plain(code) }.named(&new.name).code
    }

    /// What one variant becomes: by its hook, by a `replace` rule, or else `kept`.
    fn variant(
        &self,
        name: &str,
        member: Member,
        arguments: TokenStream,
        kept: Option<TokenStream>,
    ) -> TokenStream {
        let hook = self.hook(name, member).filter(|hook| matches!(hook.kind, Kind::Variant(_)));
        let value = match (hook, self.replacement(name, member), kept) {
            (Some(hook), ..) => return hook.call(arguments),
            (_, Some(Member::Variant(id)), _) => self.new.variant(self.step.new_name(name), id),
            (.., Some(kept)) => kept,
            _ => impossible(format_args!("a removed variant of `{name}`")),
        };
        if self.may_vanish(name) { quote!(Some(#value)) } else { value }
    }

    fn flags(&self, name: &str, old: &[Flag], new: &[Flag]) -> TokenStream {
        let (mut kept, mut rules) = (0u64, Vec::new());
        for flag in old {
            let (member, bit) = (Member::Flag(flag.id), 1u64 << flag.id);
            let rule = match (self.hook(name, member), self.replacement(name, member)) {
                (Some(hook), _) => hook.call(quote!(&mut new,)),
                (_, Some(Member::Flag(id))) => {
                    let bit = 1u64 << id;
                    quote!(new |= from_bits(#bit))
                }
                _ => {
                    let stays = new.iter().any(|new| new.id == flag.id)
                        && !self.has(Action::Drop, name, member);
                    kept |= if stays { bit } else { 0 };
                    continue;
                }
            };
            rules.push(quote!(if old.bits() & #bit != 0 { #rule; }));
        }
        let new_type = self.new.named(self.step.new_name(name));
        quote!({
            let from_bits = |bits| #new_type::from_bits(bits).unwrap_or_default();
            let mut new = from_bits(old.bits() & #kept);
            #(#rules)*
            new
        })
    }
}
