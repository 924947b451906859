//! The attributes that carry meaning.

use std::fmt;

/// The attributes of a field or a newtype.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Attributes {
    /// `@range`: bounds on the numbers at the type's [leaf](crate::Type::leaf), newtypes followed.
    pub range: Option<Range>,
    /// `@max_len`: a bound on the outermost string (in bytes), bytes, list, set or map, options and
    /// newtypes followed.
    pub max_len: Option<u64>,
    /// `@quantize`: applies to the floats at the type's leaf. It does not reach into a newtype.
    pub quantize: Option<Quantize>,
    /// `@wire`: applies to every integer in the type expression, map keys included. It does not
    /// reach into a named type or a ref.
    pub wire: Wire,
    /// `@key`: the field identifies its struct across a save.
    pub key: bool,
    /// `@summary`: the section that slot listings read.
    pub summary: bool,
    /// `@split`: a map section with one file entry per key.
    pub split: bool,
    /// `@merge`: how two devices' values combine.
    pub merge: Option<Merge>,
    /// `@oneof`: the name of a group of optional fields, of which a protobuf message holds one.
    pub oneof: Option<String>,
}

/// Which of protobuf's encodings an integer uses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Wire {
    /// A varint, zigzag if signed.
    #[default]
    Plain,
    /// `@wire(int)`: a varint in two's complement.
    Int,
    /// `@wire(fixed)`: eight bytes for a 64-bit integer, else four.
    Fixed,
}

/// A `@merge` rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Merge {
    /// Keeps the elements of both.
    Union,
    /// Keeps the greater.
    Max,
    /// Keeps the lesser.
    Min,
    /// Keeps what either has set.
    Or,
    /// Adds up what each gained.
    Sum,
}

impl Merge {
    /// Every rule.
    pub const ALL: [Self; 5] = [Self::Union, Self::Max, Self::Min, Self::Or, Self::Sum];

    /// Returns the word between the parentheses.
    pub const fn name(self) -> &'static str {
        ["union", "max", "min", "or", "sum"][self as usize]
    }
}

/// The bounds of a `@range`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Range {
    /// Both ends included. An end that is left out is `i128::MIN` or `i128::MAX`.
    Int {
        /// The lowest value.
        min: i128,
        /// The highest value.
        max: i128,
    },
    /// Never holds NaN. An end that is left out is an infinity, included.
    Float {
        /// The lowest value.
        min: f64,
        /// The upper end.
        max: f64,
        /// Whether `max` itself is allowed.
        inclusive: bool,
    },
}

impl Range {
    /// Says whether an integer lies inside.
    #[inline]
    pub fn holds_int(self, value: i128) -> bool {
        match self {
            Self::Int { min, max } => min <= value && value <= max,
            Self::Float { .. } => self.holds_f64(value as f64),
        }
    }

    /// Says whether an `f64` lies inside.
    #[inline]
    pub fn holds_f64(self, value: f64) -> bool {
        let (min, max) = self.f64_ends();
        min <= value && value <= max
    }

    /// Says whether an `f32` lies inside.
    #[inline]
    pub fn holds_f32(self, value: f32) -> bool {
        let (min, max) = self.f32_ends();
        min <= value && value <= max
    }

    /// Returns the lowest and the highest `f64` inside.
    #[inline]
    pub fn f64_ends(self) -> (f64, f64) {
        match self {
            Self::Int { min, max } => (min as f64, max as f64),
            Self::Float { min, max, inclusive: true } => (min, max),
            Self::Float { min, max, inclusive: false } => (min, max.next_down()),
        }
    }

    /// Returns the lowest and the highest `f32` inside. The ends are rounded to `f32` first, so that
    /// `0.1` lies inside `0.0..=0.1`.
    #[inline]
    pub fn f32_ends(self) -> (f32, f32) {
        match self {
            Self::Int { min, max } => (min as f32, max as f32),
            Self::Float { min, max, inclusive: true } => (min as f32, max as f32),
            Self::Float { min, max, inclusive: false } => (min as f32, (max as f32).next_down()),
        }
    }
}

/// Prints what stands between the parentheses of `@range`.
impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (min, max, inclusive) = match *self {
            Self::Int { min, max } => (
                (min != i128::MIN).then(|| min.to_string()),
                (max != i128::MAX).then(|| max.to_string()),
                true,
            ),
            Self::Float { min, max, inclusive } => (
                min.is_finite().then(|| format!("{min:?}")),
                max.is_finite().then(|| format!("{max:?}")),
                inclusive,
            ),
        };
        let dots = if inclusive && max.is_some() { "..=" } else { ".." };
        write!(f, "{}{dots}{}", min.unwrap_or_default(), max.unwrap_or_default())
    }
}

/// `@quantize(min..max, bits)`: a float stored as the number of the nearest of 2^bits steps.
///
/// With `..=` the last step is `max`. With `..` it lies one step below `max`, which suits angles:
/// `0.0..360.0` keeps every right angle exact.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quantize {
    /// The value of step 0.
    pub min: f64,
    /// The upper end.
    pub max: f64,
    /// Whether the last step is `max` itself.
    pub inclusive: bool,
    /// From 1 to 32.
    pub bits: u8,
}

impl Quantize {
    /// Returns the number of the last step.
    #[inline]
    pub const fn last_step(self) -> u64 {
        (1 << self.bits) - 1
    }

    /// Says whether the range can be cut into these steps, each with a finite value.
    pub fn is_usable(self) -> bool {
        (1..=32).contains(&self.bits)
            && self.min < self.max
            && self.step_size().is_normal()
            && ((self.max - self.min) * self.intervals()).is_finite()
    }

    /// Returns the distance between two steps.
    #[inline]
    pub fn step_size(self) -> f64 {
        (self.max - self.min) / self.intervals()
    }

    /// Returns the nearest step, or `None` for NaN and for a value more than half a step outside
    /// the range. That margin forgives the rounding errors of a game's arithmetic. The `f32`
    /// nearest to an end counts as that end, however fine the steps are.
    #[inline]
    pub fn step_of(self, value: f64) -> Option<u64> {
        let position = (value - self.min) / self.step_size() + 0.5;
        let inside = position >= 0.0 && position <= self.intervals() + 1.0;
        (inside || self.rounds_to_hold(value)).then(|| (position as u64).min(self.last_step()))
    }

    #[cold]
    fn rounds_to_hold(self, value: f64) -> bool {
        value.is_finite()
            && (f64::from(self.min as f32)..=f64::from(self.max as f32)).contains(&value)
    }

    /// Returns the value of a step, or `None` past the last one.
    #[inline]
    pub fn value_of(self, step: u64) -> Option<f64> {
        if self.inclusive && step == self.last_step() {
            return Some(self.max);
        }
        let offset = step as f64 * (self.max - self.min) / self.intervals();
        (step <= self.last_step()).then_some(self.min + offset)
    }

    #[inline]
    fn intervals(self) -> f64 {
        (self.last_step() + u64::from(!self.inclusive)) as f64
    }
}

/// Prints what stands between the parentheses of `@quantize`.
impl fmt::Display for Quantize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { min, max, inclusive, bits } = *self;
        write!(f, "{}, {bits}", Range::Float { min, max, inclusive })
    }
}
