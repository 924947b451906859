//! The methods of a `Value` impl. They name no type but `Self`, and leave every choice that depends
//! on a field's type to its own impl.

use std::collections::BTreeMap;

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use savewright_model::{Attributes, Type};

use super::constant::number;

/// Prints the imports that the methods expect in scope.
pub fn imports() -> TokenStream {
    quote! {
        use ::savewright::__private::{self as sw, PLAIN};
    }
}

/// A field, as its codec sees it.
pub struct CodecField {
    pub id: u32,
    pub member: TokenStream,
    pub form: TokenStream,
    /// `None` for the type's own. A derived field's is a `DefaultValue`.
    pub default: Option<TokenStream>,
    pub range: Option<TokenStream>,
    pub attributes: Attributes,
    /// Whether its type [is a number](is_number). That changes the speed, and never the bytes.
    pub is_number: bool,
    /// The type that a derived field is stored as. Naming it puts an error about it at the field.
    pub alias: Option<TokenStream>,
    pub conversion: Option<Conversion>,
}

/// How a derived field becomes the type that it is stored as, and back. Each is a function that
/// gives a `Result`, with the arguments that follow the value.
pub struct Conversion {
    pub store: (TokenStream, TokenStream),
    pub restore: (TokenStream, TokenStream),
    /// The method of the audit that takes an error.
    pub refuse: TokenStream,
}

impl Conversion {
    pub fn store(&self, value: &TokenStream) -> TokenStream {
        let (function, arguments) = &self.store;
        quote!(#function(#value, #arguments))
    }

    pub fn restore(&self, stored: &TokenStream) -> TokenStream {
        let (function, arguments) = &self.restore;
        quote!(#function(#stored, #arguments))
    }
}

pub fn is_number(ty: &Type) -> bool {
    matches!(ty, Type::Bool | Type::Int(_) | Type::F32 | Type::F64)
}

/// A variant, as its codec sees it.
pub struct Case<'a> {
    pub id: i32,
    /// Its name in the schema.
    pub name: &'a str,
    pub ident: Ident,
    pub fields: Vec<CodecField>,
    /// `member: value,` for each field that is not stored.
    pub skipped: TokenStream,
}

impl CodecField {
    /// Prints the type that has the functions of its type's `Value`.
    pub fn codec(&self) -> TokenStream {
        match &self.alias {
            Some(ty) => quote!(sw::derive::Codec::<_, #ty>),
            None => quote!(<_ as sw::Value>),
        }
    }

    fn write(&self, value: &TokenStream) -> TokenStream {
        let (id, form, codec) = (number(self.id), &self.form, self.codec());
        self.with_stored(value, quote!(out.audit()), |value| match (&self.default, &self.alias) {
            (None, None) => quote!(sw::field::write::<(), _>(#id, #value, #form, out);),
            (Some(default), None) => {
                quote!(sw::field::write_or::<(), _>(#id, #value, #form, out, || #default);)
            }
            (None, Some(_)) => quote!(#codec::write_unless_zero(#id, #value, #form, out);),
            (Some(default), Some(_)) => {
                quote!(#codec::write_or(#id, #value, #form, out, #default);)
            }
        })
    }

    /// Prints `member: value`, with a value that is read from the input.
    fn read(&self) -> TokenStream {
        let (Self { member, form, .. }, id, codec) = (self, number(self.id), self.codec());
        let read = match (&self.default, &self.alias) {
            (None, None) => quote!(sw::field::read::<(), _>(#id, #form, input, audit)?),
            (Some(default), None) => {
                quote!(sw::field::read_or::<(), _>(#id, #form, input, audit, || #default)?)
            }
            (None, Some(_)) => quote!(#codec::read_field(#id, input, audit, #form)?),
            (Some(default), Some(_)) => {
                quote!(#codec::read_or(#id, #form, input, audit, #default)?)
            }
        };
        let Some(conversion) = &self.conversion else { return quote!(#member: #read) };
        let (restored, refuse) = (conversion.restore(&read), &conversion.refuse);
        quote!(#member: #restored.map_err(|why| audit.#refuse(&why)).ok()?)
    }

    /// Prints the statements that check the value's constraints, if it has any.
    fn audit(&self, value: &TokenStream) -> TokenStream {
        let Self { form, range, attributes: Attributes { max_len, key, .. }, .. } = self;
        if range.is_none() && max_len.is_none() && !key {
            return quote!();
        }
        self.with_stored(value, quote!(audit), |value| {
            let (codec, range, max_len) = (self.codec(), range.iter(), max_len.iter());
            let key = key.then(|| quote!(audit.key::<Self>(&#codec::sort_key(#value, #form));));
            quote! {
                #(audit.expect(#codec::is_within(#value, #range, #form));)*
                #(audit.expect(#codec::length(#value) as u64 <= #max_len);)*
                #key
            }
        })
    }

    /// Prints the statements that `code` makes of the value as it is stored.
    fn with_stored(
        &self,
        value: &TokenStream,
        audit: TokenStream,
        code: impl FnOnce(&TokenStream) -> TokenStream,
    ) -> TokenStream {
        let Some(conversion) = &self.conversion else { return code(value) };
        let (stored, refuse, code) =
            (conversion.store(value), &conversion.refuse, code(&quote!(stored)));
        quote! {
            if let ::core::option::Option::Some(stored) = &#audit.stored(#stored, sw::Audit::#refuse) {
                #code
            }
        }
    }

    fn len_guess(&self) -> TokenStream {
        let (codec, value) = (self.codec(), self.of(quote!(self)));
        quote!(#codec::len_guess(#value, effort))
    }

    /// Prints a reference to the field of `owner`. With no member, it is all of that.
    fn of(&self, owner: TokenStream) -> TokenStream {
        let member = &self.member;
        if member.is_empty() { owner } else { quote!(&#owner.#member) }
    }

    /// Prints the newtype whose field is `inner`.
    pub fn wrapped(&self, skipped: &TokenStream) -> TokenStream {
        let member = &self.member;
        if member.is_empty() { quote!(inner) } else { quote!(Self { #member: inner, #skipped }) }
    }

    fn binding(&self) -> TokenStream {
        let name = format_ident!("field_{}", self.id);
        quote!(#name)
    }
}

impl Case<'_> {
    fn pattern(&self) -> TokenStream {
        let (name, members) = (&self.ident, self.fields.iter().map(|field| &field.member));
        let bindings = self.fields.iter().map(CodecField::binding);
        quote!(Self::#name { #(#members: #bindings,)* .. })
    }
}

/// Prints the method that checks a message's fields, if they have any checks.
fn audit_method(checks: TokenStream) -> Option<TokenStream> {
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

fn is_tiny(fields: &[CodecField]) -> bool {
    fields.len() <= 4 && fields.iter().all(|field| field.is_number)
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
pub fn struct_methods(fields: &[CodecField], skipped: &TokenStream) -> TokenStream {
    let write = fields.iter().map(|field| field.write(&field.of(quote!(self))));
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
pub fn frozen_struct_methods(fields: &[CodecField]) -> TokenStream {
    let rows = fields.iter().map(|CodecField { id, member, form, default, .. }| {
        let (id, default) = (number(*id), default.iter());
        quote!(#id #member: #form #(=> #default)*;)
    });
    let (inline, flat, audit) =
        (reader_inlining(is_tiny(fields)), flat_item(fields), struct_audit(fields));
    quote!(const IS_STRUCT: bool = true; sw::frozen_methods! { #inline #(#rows)* } #flat #audit)
}

fn struct_audit(fields: &[CodecField]) -> Option<TokenStream> {
    let mut oneofs = BTreeMap::<_, Vec<_>>::new();
    for (group, field) in
        fields.iter().filter_map(|field| Some((field.attributes.oneof.as_ref()?, field)))
    {
        oneofs.entry(group).or_default().push(&field.member);
    }
    let oneofs = oneofs
        .values()
        .map(|members| quote!(audit.expect(#(usize::from(self.#members.is_some()))+* < 2);));
    audit_method(
        fields.iter().map(|field| field.audit(&field.of(quote!(self)))).chain(oneofs).collect(),
    )
}

/// The runtime gives a flat struct one byte for its length, and a field takes up to 15.
const MAX_FLAT_FIELDS: usize = 127 / 15;

fn flat_item(fields: &[CodecField]) -> Option<TokenStream> {
    // Only rustc knows whether a derived field's `u32` is the number.
    let derived = fields.iter().filter(|field| field.alias.is_some()).map(CodecField::codec);
    (fields.len() <= MAX_FLAT_FIELDS && fields.iter().all(|field| field.is_number))
        .then(|| quote!(const IS_FLAT: bool = #(#derived::IS_NUMBER &&)* true;))
}

fn guess_method(fields: &[CodecField]) -> TokenStream {
    let numbers = number(fields.iter().filter(|field| field.is_number).count() as u64);
    // Only a conversion would tell the length of a field under `as`.
    let others = fields.iter().filter(|field| !field.is_number && field.conversion.is_none());
    let others = others.map(CodecField::len_guess);
    quote! {
        #[inline]
        fn len_guess(&self, effort: sw::Effort) -> usize {
            sw::guess::of_fields(#numbers, [#(#others),*])
        }
    }
}

/// Prints the `Keyed` impl of `owner`, whose key is a `ty`.
pub fn keyed_impl(owner: &TokenStream, key: &CodecField, ty: impl ToTokens) -> TokenStream {
    let (form, value) = (&key.form, key.of(quote!(self)));
    quote! {
        impl ::savewright::Keyed for #owner {
            type Key = #ty;
            const KEY_FORM: sw::Form = #form;

            #[inline]
            fn key(&self) -> &Self::Key { #value }
        }
    }
}

/// Prints the methods for an enum, and the impl that they may rely on. `head` starts an impl of a
/// trait for the enum.
pub fn enum_methods(
    head: &dyn Fn(TokenStream) -> TokenStream,
    cases: &[Case<'_>],
    other: Option<&Ident>,
    as_int: bool,
) -> (TokenStream, TokenStream) {
    if !as_int && (other.is_some() || cases.iter().any(|case| !case.fields.is_empty())) {
        return (message_enum_methods(cases, other), quote!());
    }
    let (mut to_id, mut from_id) = (quote!(), quote!());
    for Case { id, ident, skipped, .. } in cases {
        let id = number(*id);
        to_id.extend(quote!(Self::#ident { .. } => #id,));
        from_id.extend(quote!(#id => Self::#ident { #skipped },));
    }
    to_id.extend(other.map(|other| quote!(Self::#other(unknown) => unknown.id(),)));
    from_id.extend(match other {
        Some(other) => quote!(id => Self::#other(::savewright::Unknown::new(id, &[]))),
        None => quote!(_ => return None),
    });
    if !as_int {
        let items = quote! {
            #[inline]
            fn id(&self) -> i32 { match self { #to_id } }

            #[inline]
            fn from_id(id: i32) -> Option<Self> { Some(match id { #from_id }) }
        };
        let head = head(quote!(sw::Unit));
        return (quote!(sw::unit_methods!();), quote!(#head { #items }));
    }
    let has_zero = cases.iter().any(|case| case.id == 0);
    let items = quote! {
        const SIGNED: bool = true;
        const DEFAULT_IS_ZERO: bool = #has_zero;

        #[inline]
        fn to_varint(&self) -> u64 {
            let id: i32 = match self { #to_id };
            id as u64
        }

        #[inline]
        fn from_varint(number: u64) -> Option<Self> {
            Some(match i32::try_from(number as i64).ok()? { #from_id })
        }
    };
    let head = head(quote!(sw::Varint));
    (quote!(sw::varint_methods!();), quote!(#head { #items }))
}

fn message_enum_methods(cases: &[Case<'_>], other: Option<&Ident>) -> TokenStream {
    let ids: Vec<_> = cases.iter().map(|case| number(case.id)).collect();
    let patterns: Vec<_> = cases.iter().map(Case::pattern).collect();
    let each = |code: fn(&CodecField, &TokenStream) -> TokenStream| -> Vec<TokenStream> {
        let of = |case: &Case<'_>| {
            case.fields.iter().map(|field| code(field, &field.binding())).collect()
        };
        cases.iter().map(of).collect()
    };
    let (writes, checks) = (each(CodecField::write), each(CodecField::audit));
    let reads = cases.iter().map(|Case { ident, fields, skipped, .. }| {
        let reads = fields.iter().map(CodecField::read);
        quote!(Self::#ident { #(#reads,)* #skipped })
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

/// Prints the methods for a newtype. `inner` says what it wraps, to `forward_methods!`.
pub fn newtype_methods(
    field: &CodecField,
    inner: &TokenStream,
    skipped: &TokenStream,
) -> TokenStream {
    let (form, value, wrapped) = (&field.form, field.of(quote!(this)), field.wrapped(skipped));
    let audit = audit_method(field.audit(&field.of(quote!(self))));
    let Some(conversion) = &field.conversion else {
        let rest = quote!(form: |_| #form, get: |this| #value, wrap: |inner| #wrapped);
        return quote!(sw::forward_methods! { #inner, #rest } #audit);
    };
    let (stored, restored) = (conversion.store(&value), conversion.restore(&quote!(stored)));
    let refuse = &conversion.refuse;
    quote! {
        sw::derive::converted_methods! {
            #inner, form: |_| #form, get: |this| #stored,
            wrap: |stored| #restored.map(|inner| #wrapped), else #refuse
        }
        #audit
    }
}
