//! The methods of a `Value` impl. They name no type but `Self`, and leave every choice that depends
//! on a field's type to its own impl.

use std::collections::BTreeMap;

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use savewright_model::{Attributes, Type};

use super::constant::{self, number};

/// Prints the imports that the methods expect in scope.
pub fn imports() -> TokenStream {
    quote! {
        use ::savewright::__private::{self as sw, PLAIN};
    }
}

/// A field, as its codec sees it.
pub struct CodecField<'a> {
    pub id: u32,
    pub member: TokenStream,
    pub form: TokenStream,
    /// `None` for the type's own.
    pub default: Option<TokenStream>,
    pub attributes: &'a Attributes,
    pub bulk: Bulk,
    /// A derived field's default and range depend on a type that only rustc knows.
    pub derived: Option<&'a dyn DerivedField>,
}

/// Prints the parts of a codec for a field of a derived type.
pub trait DerivedField {
    /// Prints a constant that says whether the field is stored as a plain number.
    fn is_number(&self) -> TokenStream;
    /// Prints the guess of the value's length.
    fn len_guess(&self, value: &TokenStream) -> TokenStream;
    /// Prints the statement that writes the value.
    fn write(&self, value: &TokenStream) -> TokenStream;
    /// Prints `member: value`, with a value that is read from the input.
    fn read(&self) -> TokenStream;
    /// Prints the statements that check the value's constraints, if it has any.
    fn audit(&self, value: &TokenStream) -> TokenStream;
}

/// What a field's type says of its size. It changes the speed, and never the bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bulk {
    Number,
    Other,
    /// It is stored as another type.
    Unknown,
}

impl Bulk {
    pub fn of(ty: &Type) -> Self {
        match ty {
            Type::Bool | Type::Int(_) | Type::F32 | Type::F64 => Self::Number,
            _ => Self::Other,
        }
    }
}

/// A variant, as its codec sees it.
pub struct Case<'a> {
    pub id: i32,
    pub name: Ident,
    pub fields: Vec<CodecField<'a>>,
    /// `member: value,` for each field that is not stored.
    pub skipped: TokenStream,
}

impl CodecField<'_> {
    fn write(&self, value: &TokenStream) -> TokenStream {
        if let Some(derived) = self.derived {
            return derived.write(value);
        }
        let (id, form) = (number(self.id), &self.form);
        match &self.default {
            None => quote!(sw::field::write(#id, #value, #form, out);),
            Some(default) => quote!(sw::field::write_or(#id, #value, #form, out, || #default);),
        }
    }

    fn read(&self) -> TokenStream {
        if let Some(derived) = self.derived {
            return derived.read();
        }
        let (id, member, form) = (number(self.id), &self.member, &self.form);
        match &self.default {
            None => quote!(#member: sw::field::read(#id, #form, input, audit)?),
            Some(default) => {
                quote!(#member: sw::field::read_or(#id, #form, input, audit, || #default)?)
            }
        }
    }

    fn audit(&self, value: &TokenStream) -> TokenStream {
        if let Some(derived) = self.derived {
            return derived.audit(value);
        }
        let form = &self.form;
        let range = self.attributes.range.map(constant::range).into_iter();
        let max_len = self.attributes.max_len.map(number).into_iter();
        let key = self.attributes.key.then(|| quote!(audit.key::<Self>(#value, #form);));
        quote!(#(audit.range(#value, #range, #form);)* #(audit.max_len(#value, #max_len);)* #key)
    }

    fn len_guess(&self) -> TokenStream {
        let value = self.of_self();
        match self.derived {
            Some(derived) => derived.len_guess(&value),
            None => quote!(sw::Value::len_guess(#value, effort)),
        }
    }

    fn of_self(&self) -> TokenStream {
        let member = &self.member;
        quote!(&self.#member)
    }

    fn binding(&self) -> TokenStream {
        let name = format_ident!("field_{}", self.id);
        quote!(#name)
    }
}

impl Case<'_> {
    fn pattern(&self) -> TokenStream {
        let (name, members) = (&self.name, self.fields.iter().map(|field| &field.member));
        let bindings = self.fields.iter().map(CodecField::binding);
        quote!(Self::#name { #(#members: #bindings,)* .. })
    }
}

/// Prints the method that checks a message's fields, if they have any checks.
pub fn audit_method(checks: TokenStream) -> Option<TokenStream> {
    (!checks.is_empty())
        .then(|| quote!(#[inline] fn audit(&self, audit: &mut sw::Audit) { #checks }))
}

/// Calling the reader of a few numbers costs as much as reading them.
fn reader_inlining(is_tiny: bool) -> TokenStream {
    match is_tiny {
        true => quote!(#[cfg_attr(not(debug_assertions), inline(always))]),
        false => quote!(#[inline]),
    }
}

fn is_tiny(fields: &[CodecField<'_>]) -> bool {
    fields.len() <= 4 && fields.iter().all(|field| field.bulk == Bulk::Number)
}

fn body_methods(write: TokenStream, read: TokenStream, is_tiny: bool) -> TokenStream {
    let inline = reader_inlining(is_tiny);
    quote! {
        #[inline]
        fn write_body(&self, out: &mut impl sw::Sink, _: sw::Form) { #write }

        #inline
        fn read_body(input: &mut &[u8], audit: &mut sw::Audit, _: sw::Form) -> Option<Self> { #read }
    }
}

/// Prints the methods for a struct. `fields` are in ID order.
pub fn struct_methods(fields: &[CodecField<'_>], skipped: &TokenStream) -> TokenStream {
    let write = fields.iter().map(|field| field.write(&field.of_self()));
    let read = fields.iter().map(CodecField::read);
    let body = body_methods(
        quote!(#(#write)*),
        quote!(Some(Self { #(#read,)* #skipped })),
        is_tiny(fields),
    );
    let (size, audit) =
        (flat_item(fields).unwrap_or_else(|| guess_method(fields)), struct_audit(fields));
    quote!(const IS_STRUCT: bool = true; #body #size #audit)
}

/// Prints the methods for a struct of a past version. A game hardly ever writes one, so it does not
/// guess its length.
pub fn frozen_struct_methods(fields: &[CodecField<'_>]) -> TokenStream {
    let rows = fields.iter().map(|CodecField { id, member, form, default, .. }| {
        let (id, default) = (number(*id), default.iter());
        quote!(#id #member: #form #(=> #default)*;)
    });
    let (inline, flat, audit) =
        (reader_inlining(is_tiny(fields)), flat_item(fields), struct_audit(fields));
    quote!(const IS_STRUCT: bool = true; sw::frozen_methods! { #inline #(#rows)* } #flat #audit)
}

fn struct_audit(fields: &[CodecField<'_>]) -> Option<TokenStream> {
    let mut oneofs = BTreeMap::<_, Vec<_>>::new();
    for (group, field) in
        fields.iter().filter_map(|field| Some((field.attributes.oneof.as_ref()?, field)))
    {
        oneofs.entry(group).or_default().push(&field.member);
    }
    let oneofs = oneofs
        .values()
        .map(|members| quote!(audit.expect(#(usize::from(self.#members.is_some()))+* < 2);));
    audit_method(fields.iter().map(|field| field.audit(&field.of_self())).chain(oneofs).collect())
}

/// The runtime gives a flat struct one byte for its length, and a field takes up to 15.
const MAX_FLAT_FIELDS: usize = 127 / 15;

fn flat_item(fields: &[CodecField<'_>]) -> Option<TokenStream> {
    // Only rustc knows whether a derived field's `u32` is the number.
    let proofs = fields.iter().filter_map(|field| field.derived.map(DerivedField::is_number));
    (fields.len() <= MAX_FLAT_FIELDS && fields.iter().all(|field| field.bulk == Bulk::Number))
        .then(|| quote!(const IS_FLAT: bool = #(#proofs &&)* true;))
}

fn guess_method(fields: &[CodecField<'_>]) -> TokenStream {
    let of = |bulk| fields.iter().filter(move |field| field.bulk == bulk);
    let (numbers, others) =
        (number(of(Bulk::Number).count() as u64), of(Bulk::Other).map(CodecField::len_guess));
    quote! {
        #[inline]
        fn len_guess(&self, effort: sw::Effort) -> usize {
            sw::guess::of_fields(#numbers, [#(#others),*])
        }
    }
}

/// Prints the items of a `Keyed` impl.
pub fn keyed_items(key: &CodecField<'_>, ty: &TokenStream) -> TokenStream {
    let (form, value) = (&key.form, key.of_self());
    quote! {
        type Key = #ty;
        const KEY_FORM: sw::Form = #form;

        #[inline]
        fn key(&self) -> &Self::Key { #value }
    }
}

/// Prints the methods for an enum, and the impl for `ty` that they may rely on.
pub fn enum_methods(
    ty: &TokenStream,
    cases: &[Case<'_>],
    other: Option<&Ident>,
    as_int: bool,
) -> (TokenStream, TokenStream) {
    if as_int {
        let items = int_enum_items(cases, other);
        (quote!(sw::varint_methods!();), quote!(impl sw::Varint for #ty { #items }))
    } else if other.is_none() && cases.iter().all(|case| case.fields.is_empty()) {
        let items = unit_enum_items(cases);
        (quote!(sw::unit_methods!();), quote!(impl sw::Unit for #ty { #items }))
    } else {
        (message_enum_methods(cases, other), quote!())
    }
}

fn unit_enum_items(cases: &[Case<'_>]) -> TokenStream {
    let ids: Vec<_> = cases.iter().map(|case| number(case.id)).collect();
    let names: Vec<_> = cases.iter().map(|case| &case.name).collect();
    let skipped = cases.iter().map(|case| &case.skipped);
    quote! {
        #[inline]
        fn id(&self) -> i32 { match self { #(Self::#names { .. } => #ids,)* } }

        #[inline]
        fn from_id(id: i32) -> Option<Self> {
            Some(match id { #(#ids => Self::#names { #skipped },)* _ => return None })
        }
    }
}

fn message_enum_methods(cases: &[Case<'_>], other: Option<&Ident>) -> TokenStream {
    let ids: Vec<_> = cases.iter().map(|case| number(case.id)).collect();
    let patterns: Vec<_> = cases.iter().map(Case::pattern).collect();
    let each = |code: fn(&CodecField<'_>, &TokenStream) -> TokenStream| -> Vec<TokenStream> {
        let of = |case: &Case<'_>| {
            case.fields.iter().map(|field| code(field, &field.binding())).collect()
        };
        cases.iter().map(of).collect()
    };
    let (writes, checks) =
        (each(|field, value| field.write(value)), each(|field, value| field.audit(value)));
    let reads = cases.iter().map(|Case { name, fields, skipped, .. }| {
        let reads = fields.iter().map(CodecField::read);
        quote!(Self::#name { #(#reads,)* #skipped })
    });
    let (write_other, read_other) = match other {
        Some(other) => (
            quote!(Self::#other(unknown) => sw::variant::write_unknown(unknown, &[#(#ids),*], out),),
            quote!(Self::#other(sw::variant::read_unknown(id, input, audit)?)),
        ),
        None => (quote!(), quote!(return None)),
    };
    let write = quote! {
        match self {
            #(#patterns => sw::variant::write(#ids, out, |out| { #writes }),)*
            #write_other
        }
    };
    let body = body_methods(
        write,
        quote! {
            sw::variant::read(input, audit, |id, input, audit| {
                Some(match id { #(#ids => #reads,)* _ => #read_other })
            })
        },
        false,
    );
    let has_checks = checks.iter().any(|check| !check.is_empty());
    let audit = has_checks
        .then(|| audit_method(quote!(match self { #(#patterns => { #checks })* _ => {} })));
    quote!(#body #audit)
}

fn int_enum_items(cases: &[Case<'_>], other: Option<&Ident>) -> TokenStream {
    let ids: Vec<_> = cases.iter().map(|case| number(case.id)).collect();
    let names: Vec<_> = cases.iter().map(|case| &case.name).collect();
    let skipped = cases.iter().map(|case| &case.skipped);
    let has_zero = cases.iter().any(|case| case.id == 0);
    let (write_other, read_other) = match other {
        Some(other) => (
            quote!(Self::#other(unknown) => unknown.id(),),
            quote!(id => Self::#other(::savewright::Unknown::new(id, &[]))),
        ),
        None => (quote!(), quote!(_ => return None)),
    };
    quote! {
        const SIGNED: bool = true;
        const DEFAULT_IS_ZERO: bool = #has_zero;

        #[inline]
        fn to_varint(&self) -> u64 {
            let id: i32 = match self { #(Self::#names { .. } => #ids,)* #write_other };
            id as u64
        }

        #[inline]
        fn from_varint(number: u64) -> Option<Self> {
            Some(match i32::try_from(number as i64).ok()? { #(#ids => Self::#names { #skipped },)* #read_other })
        }
    }
}

/// Prints the methods for a newtype of `inner`.
pub fn newtype_methods(
    field: &CodecField<'_>,
    inner: &TokenStream,
    skipped: &TokenStream,
) -> TokenStream {
    let (form, member) = (&field.form, &field.member);
    let audit = audit_method(field.audit(&field.of_self()));
    quote! {
        sw::forward_methods! {
            inner: #inner,
            form: |_| #form,
            get: |this| &this.#member,
            wrap: |inner| Self { #member: inner, #skipped }
        }
        #audit
    }
}
