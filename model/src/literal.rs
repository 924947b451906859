//! The values that a default or a `fill` rule can spell.

use std::cmp::Ordering;

/// A constant. Newtypes and refs take the literal of what they wrap.
#[derive(Clone, Debug)]
pub enum Literal {
    /// For `bool`.
    Bool(bool),
    /// For an integer type.
    Int(i128),
    /// For `f32` and `f64`. An `f32` holds the nearest `f32`, widened.
    Float(f64),
    /// For `string`.
    String(String),
    /// For `bytes`, and for `uuid` with a length of 16.
    Bytes(Vec<u8>),
    /// For `duration`, and for `timestamp` as the time since 1970.
    Time {
        /// Whole seconds.
        seconds: i64,
        /// Nanoseconds after them, below one billion.
        nanos: u32,
    },
    /// A unit variant, by ID, so that renaming it changes nothing.
    Variant(i32),
    /// A set of flags, as its bits.
    Flags(u64),
    /// One literal for each element of an array, a list or a [set](Self::set).
    Array(Vec<Literal>),
    /// The keys and values of a [map](Self::map).
    Map(Vec<(Literal, Literal)>),
}

impl Literal {
    /// Makes the literal of a set. It is sorted, since the order that was written means nothing.
    pub fn set(mut items: Vec<Self>) -> Self {
        items.sort_by(Self::order);
        items.dedup();
        Self::Array(items)
    }

    /// Makes the literal of a map, sorted by key. Of two entries with one key, the first stays.
    pub fn map(mut entries: Vec<(Self, Self)>) -> Self {
        entries.sort_by(|a, b| a.0.order(&b.0));
        entries.dedup_by(|a, b| a.0 == b.0);
        Self::Map(entries)
    }

    /// Lists the literals directly inside this one.
    pub fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Array(items) => items.iter().collect(),
            Self::Map(entries) => entries.iter().flat_map(|(key, value)| [key, value]).collect(),
            _ => Vec::new(),
        }
    }

    /// Orders two literals of one type. Fingerprints cover this order.
    fn order(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Bool(a), Self::Bool(b)) => a.cmp(b),
            (Self::Int(a), Self::Int(b)) => a.cmp(b),
            (Self::Float(a), Self::Float(b)) => a.total_cmp(b),
            (Self::String(a), Self::String(b)) => a.cmp(b),
            (Self::Bytes(a), Self::Bytes(b)) => a.cmp(b),
            (Self::Time { seconds: a, nanos: x }, Self::Time { seconds: b, nanos: y }) => {
                (a, x).cmp(&(b, y))
            }
            (Self::Variant(a), Self::Variant(b)) => a.cmp(b),
            (Self::Flags(a), Self::Flags(b)) => a.cmp(b),
            _ => {
                let (a, b) = (self.parts(), other.parts());
                let mut orders = a.iter().zip(&b).map(|(a, b)| a.order(b));
                orders.find(|order| order.is_ne()).unwrap_or(a.len().cmp(&b.len()))
            }
        }
    }
}

/// Floats compare by their bits, as they are stored.
impl PartialEq for Literal {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::Float(a), Self::Float(b)) => a.to_bits() == b.to_bits(),
            (Self::String(a), Self::String(b)) => a == b,
            (Self::Bytes(a), Self::Bytes(b)) => a == b,
            (Self::Time { seconds: a, nanos: x }, Self::Time { seconds: b, nanos: y }) => {
                (a, x) == (b, y)
            }
            (Self::Variant(a), Self::Variant(b)) => a == b,
            (Self::Flags(a), Self::Flags(b)) => a == b,
            (Self::Array(a), Self::Array(b)) => a == b,
            (Self::Map(a), Self::Map(b)) => a == b,
            _ => false,
        }
    }
}

impl Eq for Literal {}
