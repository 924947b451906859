//! A default as a derive saw it, before it is known which type it is for.

use savewright_model::{Int, Literal, Textual};

use crate::payload::codec::{Form, Value};

/// What follows `default =`.
#[derive(Clone, Copy, Debug)]
pub enum DefaultValue {
    /// A number, in each of the ways that it can be read.
    Number {
        /// If it is whole.
        int: Option<i128>,
        /// The nearest.
        float: f64,
        /// As seconds and nanoseconds, if it is a duration.
        time: Option<(i64, u32)>,
    },
    /// A string or bytes, in each of the ways that it can be read.
    Text {
        /// As it is written.
        bytes: &'static [u8],
        /// If it is a UUID.
        uuid: Option<u128>,
        /// As seconds and nanoseconds, if it is a timestamp.
        time: Option<(i64, u32)>,
    },
    /// `true`, `false`, a variant or a flag.
    Word(&'static str),
    /// The elements of an array, a list or a set, or flags.
    List(&'static [DefaultValue]),
    /// The keys of a map, and their values.
    Map(&'static [DefaultValue], &'static [DefaultValue]),
}

/// What a default has to be, once newtypes are unwrapped.
#[derive(Clone, Copy, Debug)]
pub enum DefaultKind {
    /// It takes none.
    NoLiteral,
    /// `bool`
    Bool,
    /// An integer.
    Int(Int),
    /// A float.
    Float {
        /// Whether it is `f32`.
        is_single: bool,
        /// The form that a newtype around it has fixed.
        form: Option<Form>,
    },
    /// `string`
    String,
    /// `char`, `u128` or `i128`
    Textual(Textual),
    /// `bytes`
    Bytes,
    /// `uuid`
    Uuid,
    /// `timestamp`
    Timestamp,
    /// `duration`
    Duration,
    /// An enum.
    Enum {
        /// The names and IDs of its unit variants.
        units: &'static [(&'static str, i32)],
        /// The ID of its own default.
        first: i32,
    },
    /// The names and IDs of flags.
    Flags(&'static [(&'static str, i32)]),
    /// An array and its length.
    Array(&'static DefaultKind, usize),
    /// A list.
    List(&'static DefaultKind),
    /// A set.
    Set(&'static DefaultKind),
    /// A map, with its keys and its values.
    Map(&'static DefaultKind, &'static DefaultKind),
}

impl DefaultKind {
    /// Returns the kind of a field or a newtype with this form.
    #[must_use]
    pub const fn inside(self, form: Form) -> Self {
        match self {
            Self::Float { is_single, form: None } => Self::Float { is_single, form: Some(form) },
            Self::Bytes if form.u8_lists != 0 => Self::List(&Self::Int(Int::U8)),
            _ if form.u8_lists != 0 && self.has_bytes() => Self::NoLiteral,
            other => other,
        }
    }

    const fn has_bytes(&self) -> bool {
        match self {
            Self::Array(item, _) | Self::List(item) | Self::Set(item) => item.has_bytes(),
            Self::Map(key, value) => key.has_bytes() || value.has_bytes(),
            kind => matches!(kind, Self::Bytes),
        }
    }

    /// Says whether an empty value has no records, so that no payload takes the default.
    pub(super) const fn is_collection(self, form: Form) -> bool {
        matches!(self.inside(form), Self::List(_) | Self::Set(_) | Self::Map(..))
    }
}

const fn is_same(a: &str, b: &str) -> bool {
    let (mut a, mut b) = (a.as_bytes(), b.as_bytes());
    while let ([x, a_rest @ ..], [y, b_rest @ ..]) = (a, b)
        && *x == *y
    {
        (a, b) = (a_rest, b_rest);
    }
    a.is_empty() && b.is_empty()
}

const fn find(mut members: &[(&str, i32)], word: &str) -> Option<i32> {
    while let [(name, id), rest @ ..] = members {
        if is_same(name, word) {
            return Some(*id);
        }
        members = rest;
    }
    None
}

impl DefaultValue {
    /// Says whether it is a value of that kind.
    pub const fn fits(&self, kind: &DefaultKind) -> bool {
        match (*self, *kind) {
            (Self::Word(word), DefaultKind::Bool) => {
                is_same(word, "true") || is_same(word, "false")
            }
            (Self::Number { int: Some(value), .. }, DefaultKind::Int(int)) => {
                int.lowest() <= value && value <= int.highest()
            }
            (Self::Number { float, .. }, DefaultKind::Float { is_single, .. }) => {
                float.is_finite() && (!is_single || (float as f32).is_finite())
            }
            (Self::Number { time, .. }, DefaultKind::Duration)
            | (Self::Text { time, .. }, DefaultKind::Timestamp) => time.is_some(),
            (Self::Text { bytes, .. }, DefaultKind::String) => str::from_utf8(bytes).is_ok(),
            (Self::Text { bytes, .. }, DefaultKind::Textual(Textual::Char)) => {
                matches!(bytes, [first, ..] if bytes.len() == first.leading_ones() as usize + (*first < 0x80) as usize)
                    && str::from_utf8(bytes).is_ok()
            }
            // A larger number was cut to this one.
            (Self::Number { int: Some(value), .. }, DefaultKind::Textual(kind)) => {
                value.unsigned_abs() < i128::MAX as u128
                    && matches!((kind, value), (Textual::I128, _) | (Textual::U128, 0..))
            }
            (Self::Text { uuid, .. }, DefaultKind::Uuid) => uuid.is_some(),
            (Self::Text { .. }, DefaultKind::Bytes) => true,
            (
                Self::Word(word),
                DefaultKind::Enum { units: members, .. } | DefaultKind::Flags(members),
            ) => find(members, word).is_some(),
            (Self::List(items), DefaultKind::Flags(_)) => Self::all_fit(items, kind),
            (Self::List(items), DefaultKind::Array(item, len)) => {
                items.len() == len && Self::all_fit(items, item)
            }
            (Self::List(items), DefaultKind::List(item) | DefaultKind::Set(item)) => {
                Self::all_fit(items, item)
            }
            (Self::Map(keys, values), DefaultKind::Map(key, value)) => {
                Self::all_fit(keys, key) && Self::all_fit(values, value)
            }
            _ => false,
        }
    }

    const fn all_fit(mut items: &[Self], kind: &DefaultKind) -> bool {
        while let [first, rest @ ..] = items
            && first.fits(kind)
        {
            items = rest;
        }
        items.is_empty()
    }

    /// Says whether the wire leaves a value like it out.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn is_zero(&self, kind: &DefaultKind, field: Form) -> bool {
        match (*self, *kind) {
            (Self::Number { float, .. }, DefaultKind::Float { is_single: true, form }) => {
                (float as f32).is_zero(form.unwrap_or(field))
            }
            (Self::Number { float, .. }, DefaultKind::Float { form, .. }) => {
                float.is_zero(form.unwrap_or(field))
            }
            (Self::Number { int, .. }, DefaultKind::Int(_) | DefaultKind::Textual(_)) => {
                int == Some(0)
            }
            (Self::Text { bytes, .. }, DefaultKind::Textual(_)) => bytes == [0],
            (Self::Word(word), DefaultKind::Bool) => word == "false",
            (Self::Word(word), DefaultKind::Enum { units, .. }) => find(units, word) == Some(0),
            (Self::Text { bytes, .. }, DefaultKind::String | DefaultKind::Bytes) => {
                bytes.is_empty()
            }
            (Self::List(items), DefaultKind::Flags(_)) => items.is_empty(),
            _ => false,
        }
    }

    /// Says whether a field would have it without saying so.
    pub(super) fn is_own_default(&self, kind: &DefaultKind) -> bool {
        match (self, kind, self.literal(kind)) {
            (Self::List(items), DefaultKind::Array(item, _), _) => {
                items.iter().all(|each| each.is_own_default(item))
            }
            (Self::List(items) | Self::Map(items, _), ..) => items.is_empty(),
            (_, DefaultKind::Enum { first, .. }, literal) => {
                literal == Some(Literal::Variant(*first))
            }
            (_, DefaultKind::Uuid, literal) => literal == Some(Literal::Bytes(vec![0; 16])),
            (_, _, Some(Literal::Time { seconds, nanos })) => (seconds, nanos) == (0, 0),
            (_, _, Some(Literal::Float(value))) => value.to_bits() == 0,
            _ => self.is_zero(kind, Form::PLAIN),
        }
    }

    /// Returns the literal that it stands for. The derive has asserted that it [fits](Self::fits).
    pub(super) fn literal(&self, kind: &DefaultKind) -> Option<Literal> {
        let all = |items: &[Self], kind| -> Option<Vec<_>> {
            items.iter().map(|each| each.literal(kind)).collect()
        };
        Some(match (*self, *kind) {
            (Self::Word(word), DefaultKind::Bool) => Literal::Bool(word == "true"),
            (Self::Number { int, .. }, DefaultKind::Int(_)) => Literal::Int(int?),
            (Self::Number { float, .. }, DefaultKind::Float { is_single, .. }) => {
                Literal::Float(if is_single { f64::from(float as f32) } else { float })
            }
            (Self::Number { time, .. }, DefaultKind::Duration)
            | (Self::Text { time, .. }, DefaultKind::Timestamp) => {
                time.map(|(seconds, nanos)| Literal::Time { seconds, nanos })?
            }
            (Self::Text { bytes, .. }, DefaultKind::String) => {
                Literal::String(str::from_utf8(bytes).ok()?.into())
            }
            (Self::Text { bytes, .. }, DefaultKind::Textual(kind)) => {
                Literal::String(kind.stored(str::from_utf8(bytes).ok()?)?)
            }
            (Self::Number { int, .. }, DefaultKind::Textual(kind)) => {
                Literal::String(kind.stored(&int?.to_string())?)
            }
            (Self::Text { bytes, .. }, DefaultKind::Bytes) => Literal::Bytes(bytes.into()),
            (Self::Text { uuid, .. }, DefaultKind::Uuid) => {
                Literal::Bytes(uuid?.to_be_bytes().into())
            }
            (Self::Word(word), DefaultKind::Enum { units, .. }) => {
                Literal::Variant(find(units, word)?)
            }
            (_, DefaultKind::Flags(flags)) => Literal::Flags(self.bits(flags)?),
            (Self::List(items), DefaultKind::Array(item, _) | DefaultKind::List(item)) => {
                Literal::Array(all(items, item)?)
            }
            (Self::List(items), DefaultKind::Set(item)) => Literal::set(all(items, item)?),
            (Self::Map(keys, values), DefaultKind::Map(key, value)) => {
                Literal::map(all(keys, key)?.into_iter().zip(all(values, value)?).collect())
            }
            _ => return None,
        })
    }

    fn bits(&self, flags: &[(&str, i32)]) -> Option<u64> {
        match *self {
            Self::Word(word) => Some(1 << find(flags, word)?),
            Self::List(items) => {
                items.iter().try_fold(0, |all, each| Some(all | each.bits(flags)?))
            }
            _ => None,
        }
    }
}
