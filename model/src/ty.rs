//! Type expressions, such as `map<string, list<Item>>`.

use std::fmt;

use crate::Textual;

/// How deep one type expression may nest.
pub const MAX_TYPE_DEPTH: usize = 32;
/// The longest fixed array. Arrays live on the stack, so longer runs belong in a list.
pub const MAX_ARRAY_LEN: u32 = 65_536;
/// The longest tuple, which is the longest that Rust's standard traits cover.
pub const MAX_TUPLE_LEN: usize = 12;

/// An integer type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Int {
    /// `u8`
    U8,
    /// `u16`
    U16,
    /// `u32`
    U32,
    /// `u64`
    U64,
    /// `i8`
    I8,
    /// `i16`
    I16,
    /// `i32`
    I32,
    /// `i64`
    I64,
}

impl Int {
    /// Every integer type, unsigned first, narrow to wide.
    pub const ALL: [Self; 8] =
        [Self::U8, Self::U16, Self::U32, Self::U64, Self::I8, Self::I16, Self::I32, Self::I64];

    /// Returns the name, which the schema language and Rust share.
    pub const fn name(self) -> &'static str {
        ["u8", "u16", "u32", "u64", "i8", "i16", "i32", "i64"][self as usize]
    }

    /// Returns the width in bits.
    pub const fn bits(self) -> u32 {
        8 << (self as u32 % 4)
    }

    /// Says whether it holds negative numbers.
    pub const fn is_signed(self) -> bool {
        self as u32 >= 4
    }

    /// Returns the lowest value.
    pub const fn lowest(self) -> i128 {
        if self.is_signed() { -(1 << (self.bits() - 1)) } else { 0 }
    }

    /// Returns the highest value.
    pub const fn highest(self) -> i128 {
        (1 << (self.bits() - self.is_signed() as u32)) - 1
    }
}

/// A type expression. `vec2`, `vec3`, `vec4` and `quat` are spellings of arrays of `f32`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Type {
    /// `bool`
    Bool,
    /// `u8` to `i64`
    Int(Int),
    /// `f32`
    F32,
    /// `f64`
    F64,
    /// `string`
    String,
    /// `bytes`
    Bytes,
    /// `uuid`
    Uuid,
    /// `timestamp`
    Timestamp,
    /// `duration`
    Duration,
    /// `char`, `u128`, `i128` or `json`
    Textual(Textual),
    /// `T?`
    Option(Box<Type>),
    /// `list<T>`
    List(Box<Type>),
    /// `set<T>`
    Set(Box<Type>),
    /// `map<K, V>`
    Map(Box<Type>, Box<Type>),
    /// `[T; N]`
    Array(Box<Type>, u32),
    /// `(A, B)`: a struct without a name, whose fields have the IDs 1 to n.
    Tuple(Vec<Type>),
    /// `ref<T>`: the `@key` of the named struct.
    Ref(String),
    /// A struct, enum, flags or newtype.
    Named(String),
}

impl Type {
    /// Returns the type that a built-in name such as `u8` or `vec3` stands for.
    pub fn builtin(name: &str) -> Option<Self> {
        let floats = |len| Self::Array(Box::new(Self::F32), len);
        Some(match name {
            "bool" => Self::Bool,
            "f32" => Self::F32,
            "f64" => Self::F64,
            "string" => Self::String,
            "bytes" => Self::Bytes,
            "uuid" => Self::Uuid,
            "timestamp" => Self::Timestamp,
            "duration" => Self::Duration,
            "vec2" => floats(2),
            "vec3" => floats(3),
            "vec4" | "quat" => floats(4),
            _ => Self::Int(Int::ALL.into_iter().find(|int| int.name() == name)?),
        })
    }

    /// Returns the type expressions directly inside this one.
    pub fn children(&self) -> impl DoubleEndedIterator<Item = &Type> {
        let (first, rest): (Option<&Type>, &[Type]) = match self {
            Self::Option(item) | Self::List(item) | Self::Set(item) | Self::Array(item, _) => {
                (Some(item), &[])
            }
            Self::Map(key, value) => (Some(key), std::slice::from_ref(value)),
            Self::Tuple(items) => (None, items),
            _ => (None, &[]),
        };
        first.into_iter().chain(rest)
    }

    /// Lists this expression and each one inside it, as they are written. Names are not followed.
    pub fn walk(&self) -> impl Iterator<Item = &Type> {
        let mut later = Vec::new();
        std::iter::successors(Some(self), move |ty| {
            ty.children().rev().for_each(|child| later.push(child));
            later.pop()
        })
    }

    /// Says whether this is a `ref<T>` or has one among its parts. It does not look behind names.
    pub fn has_ref(&self) -> bool {
        self.walk().any(|ty| matches!(ty, Self::Ref(_)))
    }

    /// Says whether a value of it owns memory, whatever its parts do.
    pub fn is_on_heap(&self) -> bool {
        matches!(self, Self::String | Self::Bytes | Self::Textual(Textual::Json))
            || matches!(self, Self::List(_) | Self::Set(_) | Self::Map(..))
    }

    /// Lists each type name that this expression mentions, `ref<T>` included.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.walk().filter_map(|ty| match ty {
            Self::Named(name) | Self::Ref(name) => Some(name.as_str()),
            _ => None,
        })
    }

    /// Returns the same expression with every type name passed through `rename`.
    #[must_use]
    pub fn renamed(&self, rename: &impl Fn(&str) -> String) -> Self {
        self.map_plain(&|ty| match ty {
            Self::Ref(name) => Self::Ref(rename(name)),
            Self::Named(name) => Self::Named(rename(name)),
            plain => plain.clone(),
        })
    }

    /// Returns the same expression with each part that has no children passed through `map`.
    #[must_use]
    pub fn map_plain(&self, map: &impl Fn(&Self) -> Self) -> Self {
        let inner = |ty: &Type| Box::new(ty.map_plain(map));
        match self {
            Self::Option(item) => Self::Option(inner(item)),
            Self::List(item) => Self::List(inner(item)),
            Self::Set(item) => Self::Set(inner(item)),
            Self::Map(key, value) => Self::Map(inner(key), inner(value)),
            Self::Array(item, len) => Self::Array(inner(item), *len),
            Self::Tuple(items) => Self::Tuple(items.iter().map(|ty| ty.map_plain(map)).collect()),
            plain => map(plain),
        }
    }

    /// Returns what options, lists, sets, arrays and map values finally hold. `@range` and
    /// `@quantize` apply to it.
    pub fn leaf(&self) -> &Type {
        match self {
            Self::Option(item)
            | Self::List(item)
            | Self::Set(item)
            | Self::Array(item, _)
            | Self::Map(_, item) => item.leaf(),
            leaf => leaf,
        }
    }
}

/// Prints the expression in the schema language.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool => f.write_str("bool"),
            Self::Int(int) => f.write_str(int.name()),
            Self::F32 => f.write_str("f32"),
            Self::F64 => f.write_str("f64"),
            Self::String => f.write_str("string"),
            Self::Bytes => f.write_str("bytes"),
            Self::Uuid => f.write_str("uuid"),
            Self::Timestamp => f.write_str("timestamp"),
            Self::Duration => f.write_str("duration"),
            Self::Textual(kind) => f.write_str(kind.name()),
            Self::Option(item) => write!(f, "{item}?"),
            Self::List(item) => write!(f, "list<{item}>"),
            Self::Set(item) => write!(f, "set<{item}>"),
            Self::Map(key, value) => write!(f, "map<{key}, {value}>"),
            Self::Array(item, len @ 2..=4) if **item == Self::F32 => write!(f, "vec{len}"),
            Self::Array(item, len) => write!(f, "[{item}; {len}]"),
            Self::Tuple(items) => {
                let items: Vec<_> = items.iter().map(Self::to_string).collect();
                write!(f, "({})", items.join(", "))
            }
            Self::Ref(name) => write!(f, "ref<{name}>"),
            Self::Named(name) => f.write_str(name),
        }
    }
}
