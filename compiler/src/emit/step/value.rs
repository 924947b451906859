//! The expression that carries one value over, through any depth of collections.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use savewright_model::{Field, Member, Type};

use super::Walk;

/// An expression of the new type.
pub struct Carried {
    pub code: TokenStream,
    /// Whether it is the old value itself.
    pub is_same: bool,
    /// Whether it uses `hooks`, `context` and `?`.
    pub is_hooked: bool,
    /// Whether it is an `Option` of the new type, which a variant's hook may leave empty.
    pub may_vanish: bool,
}

impl Carried {
    pub fn plain(code: TokenStream) -> Self {
        Self { code, is_same: false, is_hooked: false, may_vanish: false }
    }

    pub fn hooked(code: TokenStream) -> Self {
        Self { is_hooked: true, ..Self::plain(code) }
    }

    fn same(code: TokenStream) -> Self {
        Self { is_same: true, ..Self::plain(code) }
    }

    pub fn map(self, wrap: impl FnOnce(TokenStream) -> TokenStream) -> Self {
        Self { code: wrap(self.code), is_same: false, ..self }
    }

    /// As an `Option`, for a place that can do without the value.
    fn optional(&self) -> TokenStream {
        let code = &self.code;
        if self.may_vanish {
            quote!(sw::carry::or_removed(#code, context))
        } else {
            quote!(Some(#code))
        }
    }

    /// For a place that must have a value.
    pub fn or(self, default: impl FnOnce() -> TokenStream) -> Self {
        if !self.may_vanish {
            return self;
        }
        let (code, default) = (self.code, default());
        Self::hooked(quote!(sw::carry::or_default(#code, context, || #default)))
    }

    /// With `name` on the path, if anything can ask for the path.
    pub fn named(self, name: &str) -> Self {
        if !self.is_hooked {
            return self;
        }
        self.map(|code| quote!(sw::carry::named(context, #name, |context| Ok(#code))?))
    }
}

/// For a change that the checks should have refused.
pub fn impossible(what: impl std::fmt::Display) -> TokenStream {
    let message = format!("no rule of this migration step covers {what}; add a `convert` rule");
    quote!(compile_error!(#message))
}

pub fn function_name(old_name: &str) -> Ident {
    format_ident!("carry_{old_name}")
}

impl Walk<'_> {
    /// `value` is a variable or a place, and is moved from.
    pub fn value(&self, value: TokenStream, old: &Type, new: &Type) -> Carried {
        let item = |old, new| self.value(quote!(item), old, new);
        match (old, new) {
            (Type::Option(old), Type::Option(new)) => {
                around(item(old, new), value, |item, value| {
                    let item = item.optional();
                    quote!(match #value { Some(item) => #item, None => None })
                })
            }
            (_, Type::Option(new)) => {
                let item = self.value(value, old, new);
                Carried { is_hooked: item.is_hooked, ..Carried::plain(item.optional()) }
            }
            (Type::List(old), Type::List(new)) => {
                collection(item(old, new), value, quote!(list), quote!(plain_list))
            }
            (Type::Set(old), Type::Set(new)) => {
                collection(item(old, new), value, quote!(set), quote!(plain_set))
            }
            (Type::Map(old_key, old), Type::Map(new_key, new)) => {
                map(self.value(quote!(key), old_key, new_key), item(old, new), value)
            }
            (Type::Array(old, _), Type::Array(new, _)) => {
                let item = item(old, new).or(|| self.new.default(new, &None));
                around(item, value, |Carried { code, is_hooked, .. }, value| match is_hooked {
                    true => quote!(sw::carry::array(context, #value, |context, item| Ok(#code))?),
                    false => quote!(#value.map(|item| #code)),
                })
            }
            (Type::Tuple(old), Type::Tuple(new)) => self.tuple(value, old, new),
            (Type::Named(old), Type::Named(new)) if self.step.new_name(old) == new => {
                self.named(value, old)
            }
            (Type::Ref(old), Type::Ref(new)) => self.reference(value, old, new),
            _ if old == new => Carried::same(value),
            (Type::Int(_), Type::Int(_)) | (Type::F32, Type::F64) => {
                let new = self.new.ty(new);
                Carried::plain(quote!(#new::from(#value)))
            }
            _ => Carried::plain(impossible(format_args!("the change from `{old}` to `{new}`"))),
        }
    }

    fn named(&self, value: TokenStream, name: &str) -> Carried {
        let function = function_name(name);
        if self.hooked.contains(name) {
            let code = quote!(#function(#value, hooks, context)?);
            Carried { may_vanish: self.may_vanish(name), ..Carried::hooked(code) }
        } else if self.touched.contains(name) {
            Carried::plain(quote!(#function(#value)))
        } else {
            Carried::same(value)
        }
    }

    fn tuple(&self, value: TokenStream, old: &[Type], new: &[Type]) -> Carried {
        let items = old.iter().zip(new).enumerate().map(|(index, (old, new))| {
            let position = syn::Index::from(index);
            let item = self.value(quote!(tuple.#position), old, new);
            item.or(|| self.new.default(new, &None)).named(&(index + 1).to_string())
        });
        let items: Vec<_> = items.collect();
        if items.iter().all(|item| item.is_same) {
            return Carried::same(value);
        }
        let codes = items.iter().map(|item| &item.code);
        let code = quote!({ let tuple = #value; (#(#codes),*) });
        Carried { is_hooked: items.iter().any(|item| item.is_hooked), ..Carried::plain(code) }
    }

    /// A ref's key goes the way of the key that it names.
    fn reference(&self, value: TokenStream, old: &str, new: &str) -> Carried {
        let keys = self.old.types.key_of(old).zip(self.new.types.key_of(new));
        let Some((old_key, new_key)) = keys.filter(|_| self.touched.contains(old)) else {
            return Carried::same(value);
        };
        let key =
            self.field_value(quote!(#value.key), old, Member::Field(old_key.id), old_key, new_key);
        key.map(|key| quote!(::savewright::Ref::new(#key)))
    }

    /// The value of a field that stays, without its boxes.
    pub fn field_value(
        &self,
        value: TokenStream,
        owner: &str,
        member: Member,
        old: &Field,
        new: &Field,
    ) -> Carried {
        let carried = match self.hook(owner, member) {
            Some(hook) => return Carried::hooked(hook.call(quote!(#value,))),
            None => {
                self.value(value, &old.ty, &new.ty).or(|| self.new.default(&new.ty, &new.default))
            }
        };
        self.clamped(carried, owner, member, &old.ty, &new.ty, &new.attributes)
    }
}

/// A container of `item`, which stays as it is if its items do.
fn around(
    item: Carried,
    value: TokenStream,
    code: impl FnOnce(&Carried, TokenStream) -> TokenStream,
) -> Carried {
    if item.is_same {
        return Carried::same(value);
    }
    Carried { is_hooked: item.is_hooked, ..Carried::plain(code(&item, value)) }
}

fn collection(
    item: Carried,
    value: TokenStream,
    function: TokenStream,
    plain: TokenStream,
) -> Carried {
    around(item, value, |item, value| {
        let (code, optional) = (&item.code, item.optional());
        if item.is_hooked {
            quote!(sw::carry::#function(context, #value, |context, item| Ok(#optional))?)
        } else {
            quote!(sw::carry::#plain(#value, |item| #code))
        }
    })
}

fn map(key: Carried, item: Carried, value: TokenStream) -> Carried {
    if key.is_same && item.is_same {
        Carried::same(value)
    } else if key.is_hooked || item.is_hooked {
        let (key, item) = (key.optional(), item.optional());
        Carried::hooked(quote! {
            sw::carry::map(context, #value, |context, key, item| {
                let Some(key) = #key else { return Ok(None) };
                Ok(Option::map(#item, |item| (key, item)))
            })?
        })
    } else {
        let (key, item) = (key.code, item.code);
        Carried::plain(quote! {
            #value.into_iter().map(|(key, item)| (#key, #item)).collect::<::std::collections::BTreeMap<_, _>>()
        })
    }
}
