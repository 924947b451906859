//! The value that a `Default` impl, or a serde default, gives, as far as the scan can tell.

use std::collections::BTreeMap;

use quote::ToTokens;
use syn::ext::IdentExt;

use crate::ast::{Spanned, Value, ValueKind};
use crate::diagnostic::Span;

/// A value, and where Rust gives it.
pub(crate) type Initial = Spanned<InitialKind>;

#[derive(Clone, Debug)]
pub(crate) enum InitialKind {
    /// `Default::default()`
    OfType,
    /// `None`, an empty string or collection, another crate's `ZERO`, or an array of zeros.
    Zero,
    /// A literal. A path that names no known constant counts as its last word.
    Literal(Value),
    Record(Record),
    Code,
}

/// A struct, a variant, a tuple or an array, written out.
#[derive(Clone, Debug, Default)]
pub(crate) struct Record {
    /// The last word of its path. A tuple or an array has none.
    pub name: Option<String>,
    /// Its fields, by their names or indices.
    pub fields: BTreeMap<String, Initial>,
    /// Whether it ends in `..Default::default()`.
    pub has_default_rest: bool,
}

/// How Rust names a part of a value.
#[derive(Clone, Debug)]
pub(crate) enum Part {
    /// A field, by its name or index.
    Field(String),
    VariantField {
        variant: String,
        field: String,
    },
    /// A flag of `bitflags!`, with the names of all flags of its type.
    Bit {
        name: String,
        all: Vec<String>,
    },
}

impl Part {
    pub fn of(variant: Option<&syn::Ident>, member: &syn::Member) -> Self {
        let field = member.to_token_stream().to_string();
        match variant {
            Some(variant) => Self::VariantField { variant: variant.unraw().to_string(), field },
            None => Self::Field(field),
        }
    }
}

impl Initial {
    pub fn of_literal(value: ValueKind, span: Span) -> Self {
        Self { value: InitialKind::Literal(Spanned { value, span }), span }
    }

    /// Says whether it leaves the value to the `Default` of its type.
    pub fn is_of_type(&self) -> bool {
        matches!(self.value, InitialKind::OfType)
    }

    /// Gives its value, if that is a literal.
    pub fn literal(&self) -> Option<&Value> {
        if let InitialKind::Literal(value) = &self.value { Some(value) } else { None }
    }

    /// Returns what lies inside `Volume(…)`, which may be a newtype.
    pub fn unwrapped(&self) -> &Self {
        match &self.value {
            InitialKind::Record(Record { name: Some(_), fields, .. }) if fields.len() == 1 => {
                fields.get("0").map_or(self, Self::unwrapped)
            }
            _ => self,
        }
    }

    /// Returns what this value gives one part, or `None` if it leaves that to the type's `Default`
    /// or is another variant.
    pub fn part(&self, part: &Part) -> Option<Self> {
        let span = self.span;
        let code = Self { value: InitialKind::Code, span };
        match (&self.value, part) {
            (InitialKind::OfType, _) | (InitialKind::Literal(_), Part::VariantField { .. }) => None,
            (InitialKind::Record(own), Part::VariantField { variant, .. })
                if own.name.as_ref() != Some(variant) =>
            {
                None
            }
            (InitialKind::Record(own), Part::Field(field) | Part::VariantField { field, .. }) => {
                own.fields.get(field).cloned().or((!own.has_default_rest).then_some(code))
            }
            (InitialKind::Literal(value), Part::Bit { name, all }) => {
                let word =
                    |is_set: bool| Self::of_literal(ValueKind::Word(is_set.to_string()), span);
                Some(has_bit(value, name, all).map_or(code, word))
            }
            _ => Some(code),
        }
    }

    /// Lists the items of an array. One that is not written out stands for each of them.
    pub fn items(&self) -> Vec<&Self> {
        match &self.value {
            InitialKind::Record(Record { name: None, fields, .. }) => fields.values().collect(),
            _ => vec![self],
        }
    }

    /// Says whether it is zero, empty or none, whatever its type's `Default` may be.
    pub fn is_zero(&self) -> bool {
        fn is_zero(value: &Value) -> bool {
            match &value.value {
                ValueKind::Number(text) => text.parse().map(f64::to_bits) == Ok(0),
                ValueKind::Text(text) => text.is_empty(),
                ValueKind::Word(word) => word == "false",
                ValueKind::List(items) => items.iter().all(is_zero),
                ValueKind::Map(_) | ValueKind::Range { .. } => false,
            }
        }
        match &self.value {
            InitialKind::Zero => true,
            InitialKind::Literal(value) => is_zero(value),
            InitialKind::Record(Record { name: None, fields, .. }) => {
                fields.values().all(Self::is_zero)
            }
            _ => false,
        }
    }
}

/// Says whether the value has this flag, or `None` if it names anything but single flags.
fn has_bit(value: &Value, name: &str, all: &[String]) -> Option<bool> {
    match &value.value {
        ValueKind::Word(word) => all.contains(word).then(|| word == name),
        ValueKind::List(items) => {
            items.iter().try_fold(false, |has, each| Some(has | has_bit(each, name, all)?))
        }
        _ => None,
    }
}
