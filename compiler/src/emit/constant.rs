//! Expressions for what a schema fixes: defaults, ranges and forms. They are for modules where the
//! prelude is intact and `sw` is `savewright::__private`.

use proc_macro2::{Literal as Token, TokenStream};
use quote::{ToTokens, quote};
use savewright_model::{
    Attributes, Field, Int, Literal, Member, Quantize, Range, Timeline, Type, TypeDef, Version,
    Wire,
};

use super::names;
use super::namespace::Namespace;

/// The longest array that has `Default` and serde's traits.
const LONGEST_STD_ARRAY: u32 = 32;

pub fn number(value: impl Into<i128>) -> Token {
    Token::i128_unsuffixed(value.into())
}

fn float(value: f64) -> TokenStream {
    match value {
        f64::INFINITY => quote!(f64::INFINITY),
        f64::NEG_INFINITY => quote!(f64::NEG_INFINITY),
        _ => Token::f64_unsuffixed(value).into_token_stream(),
    }
}

pub fn history(timeline: &Timeline) -> TokenStream {
    let bytes = Token::byte_string(&timeline.to_bytes());
    quote!(::savewright::__private::History::new(#bytes))
}

pub fn range(range: Range) -> TokenStream {
    match range {
        Range::Int { min, max } => {
            let (min, max) = (number(min), number(max));
            quote!(sw::Range::Int { min: #min, max: #max })
        }
        Range::Float { min, max, inclusive } => {
            let (min, max) = (float(min), float(max));
            quote!(sw::Range::Float { min: #min, max: #max, inclusive: #inclusive })
        }
    }
}

pub fn quantize(quantize: Option<Quantize>) -> TokenStream {
    let Some(Quantize { min, max, inclusive, bits }) = quantize else { return quote!(None) };
    let (min, max, bits) = (float(min), float(max), number(bits));
    quote!(Some(&sw::Quantize { min: #min, max: #max, inclusive: #inclusive, bits: #bits }))
}

/// Prints the `Form` of a field or a newtype.
pub fn form(ty: &Type, attributes: &Attributes) -> TokenStream {
    let (mut u8_lists, mut position) = (Some(0u32), 0);
    ty.walk().for_each(|ty| match ty {
        Type::Bytes => position += 1,
        Type::List(item) if **item == Type::Int(Int::U8) => {
            u8_lists = u8_lists.zip(1u32.checked_shl(position)).map(|(bits, bit)| bits | bit);
            position += 1;
        }
        _ => {}
    });
    let wire = match attributes.wire {
        Wire::Plain if attributes.quantize.is_none() && u8_lists == Some(0) => {
            return quote!(PLAIN);
        }
        Wire::Plain => quote!(Plain),
        Wire::Int => quote!(Int),
        Wire::Fixed => quote!(Fixed),
    };
    let Some(u8_lists) = u8_lists.map(number) else {
        return quote!(compile_error!(
            "one field's type has more than 32 `bytes` and `list<u8>`; move some into a struct"
        ));
    };
    let quantize = quantize(attributes.quantize);
    quote!(sw::Form { wire: sw::Wire::#wire, quantize: #quantize, u8_lists: #u8_lists })
}

impl Namespace<'_> {
    /// Prints a field's default, with its box.
    pub fn field_default(&self, owner: &str, variant: Option<i32>, field: &Field) -> TokenStream {
        let member = Member::field(variant, field.id);
        match (&field.default, &field.ty) {
            (None, Type::Option(_)) => quote!(None),
            _ => self.boxed(owner, member, &field.ty, self.default(&field.ty, &field.default)),
        }
    }

    /// Prints `member: default` for each field.
    pub fn defaults(&self, owner: &str, variant: Option<i32>, fields: &[Field]) -> TokenStream {
        let members = fields.iter().map(names::member);
        let values = fields.iter().map(|field| self.field_default(owner, variant, field));
        quote!(#(#members: #values),*)
    }

    /// Prints the declared default, or else the type's own.
    pub fn default(&self, ty: &Type, declared: &Option<Literal>) -> TokenStream {
        match (declared, ty) {
            (Some(literal), _) => self.literal(ty, literal),
            (None, Type::Array(item, _)) if has_long_array(ty) => {
                let item = self.default(item, &None);
                quote!(::std::array::from_fn(|_| #item))
            }
            (None, Type::Tuple(items)) if has_long_array(ty) => {
                let items = items.iter().map(|item| self.default(item, &None));
                quote!((#(#items),*))
            }
            (None, Type::Ref(_)) => {
                let key =
                    self.default(self.types.wrapped(ty).map_or(&Type::Bool, |key| key.0), &None);
                quote!(::savewright::Ref::new(#key))
            }
            (None, _) => quote!(Default::default()),
        }
    }

    /// Prints a value of `ty`.
    pub fn literal(&self, ty: &Type, literal: &Literal) -> TokenStream {
        let inner = match ty {
            Type::Option(item) => Some(&**item),
            _ => self.types.wrapped(ty).map(|(inner, _)| inner),
        };
        match (ty, inner.map(|inner| self.literal(inner, literal))) {
            (Type::Option(_), Some(inner)) => quote!(Some(#inner)),
            (Type::Ref(_), Some(inner)) => quote!(::savewright::Ref::new(#inner)),
            (_, Some(inner)) => {
                let newtype = self.ty(ty);
                quote!(#newtype(#inner))
            }
            (_, None) => self.bare_literal(ty, literal),
        }
    }

    fn bare_literal(&self, ty: &Type, literal: &Literal) -> TokenStream {
        let rust_type = self.ty(ty);
        let part = |index, own| self.literal(ty.children().nth(index).unwrap_or(ty), own);
        match (literal, ty) {
            (Literal::Bool(value), _) => quote!(#value),
            (Literal::Int(value), _) => number(*value).into_token_stream(),
            (Literal::Float(value), Type::F32) => {
                Token::f32_suffixed(*value as f32).into_token_stream()
            }
            (Literal::Float(value), _) => float(*value),
            (Literal::String(text), Type::Textual(_)) => {
                quote!(#text.parse::<#rust_type>().unwrap_or_default())
            }
            (Literal::String(text), _) => quote!(String::from(#text)),
            (Literal::Bytes(bytes), _) => {
                let bytes = Token::byte_string(bytes);
                match ty {
                    Type::Uuid => quote!(#rust_type::from_bytes(*#bytes)),
                    _ => quote!(#bytes.to_vec()),
                }
            }
            (Literal::Time { seconds, nanos }, _) => {
                let (seconds, nanos) = (number(*seconds), number(*nanos));
                let unwrap = (*ty == Type::Timestamp).then(|| quote!(.unwrap_or_default()));
                quote!(#rust_type::new(#seconds, #nanos) #unwrap)
            }
            (Literal::Flags(bits), _) => quote!(#rust_type::from_bits(#bits).unwrap_or_default()),
            (Literal::Variant(id), _) => self.variant(&ty.to_string(), *id),
            (Literal::Array(items), _) => {
                let items = items.iter().map(|each| part(0, each));
                match ty {
                    Type::List(_) => quote!(Vec::from([#(#items),*])),
                    Type::Set(_) => quote!(::std::collections::BTreeSet::from([#(#items),*])),
                    _ => quote!([#(#items),*]),
                }
            }
            (Literal::Map(entries), _) => {
                let keys = entries.iter().map(|(key, _)| part(0, key));
                let items = entries.iter().map(|(_, item)| part(1, item));
                quote!(::std::collections::BTreeMap::from([#((#keys, #items)),*]))
            }
        }
    }

    /// Prints the variant with this ID, and its fields' defaults.
    pub fn variant(&self, name: &str, id: i32) -> TokenStream {
        let variant = match self.def(name) {
            TypeDef::Enum(def) => def.variant(id),
            _ => None,
        };
        let variant = variant.expect("every variant that a checked schema names exists");
        let (ty, ident) = (self.named(name), names::ident(&variant.name));
        let fields = self.defaults(name, Some(id), &variant.fields);
        if fields.is_empty() { quote!(#ty::#ident) } else { quote!(#ty::#ident { #fields }) }
    }
}

pub fn has_long_array(ty: &Type) -> bool {
    matches!(ty, Type::Array(_, len) if *len > LONGEST_STD_ARRAY)
        || ty.children().any(has_long_array)
}

pub fn version(Version { major, minor, twin }: Version) -> TokenStream {
    let (major, minor) = (number(major), number(minor));
    let (plain, letter) = (quote!(::savewright::Version::new(#major, #minor)), number(twin));
    if twin == 0 { plain } else { quote!(::savewright::Version { twin: #letter, ..#plain }) }
}
