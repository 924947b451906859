//! What a migration step means, as a tree of operations.
//!
//! [`Program::lower`] makes the tree from two schemas and a [`Step`]. A back end prints it as code,
//! and the runtime's interpreter runs it on a payload. Neither decides anything: the parts of the
//! tree run in the order in which they are listed.

mod check;
mod conversions;
mod functions;
mod hooks;
mod lower;
mod route;

use std::borrow::Cow;
use std::collections::BTreeMap;

pub use check::Check;
pub use hooks::{Hook, HookId, HookSignature};
pub use route::Stretch;

use crate::{Field, Literal, Place, Quantize, Range, Schema, Step, Type, TypeDef, Variant};

/// One migration step, lowered to operations.
#[derive(Debug)]
pub struct Program<'a> {
    /// The version that it starts from.
    pub old: &'a Schema,
    /// The version that it leads to.
    pub new: &'a Schema,
    /// The rules that it was lowered from.
    pub step: &'a Step,
    /// A function for each type that the step touches, by the type's old name. A value of any other
    /// type stays as it is. The program starts with the root's function.
    pub functions: BTreeMap<&'a str, Function<'a>>,
    /// The hooks that it calls.
    pub hooks: Vec<Hook<'a>>,
}

impl Program<'_> {
    /// Gives the word for what a conversion takes, in the warning that it has vanished.
    pub fn noun(&self, conversion: &Conversion<'_>) -> &'static str {
        let types = &self.old.types;
        match types.resolve(conversion.old) {
            Type::Named(name) if matches!(types.get(name), Some(TypeDef::Enum(_))) => "variant",
            _ => "content",
        }
    }
}

/// Turns a value of one named type into a value of the type that follows it.
#[derive(Debug)]
pub struct Function<'a> {
    /// The type's name in the new version.
    pub new_name: &'a str,
    /// What its caller must be ready for.
    pub effects: Effects,
    /// What it does.
    pub body: FunctionBody<'a>,
}

/// What an operation can do besides returning a value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effects {
    /// It can reach a hook or give a warning, so it needs the path and may fail.
    pub is_hooked: bool,
    /// The hook of a variant or of `prune` can return `None`, and then there is no new value.
    pub may_vanish: bool,
}

/// What a [`Function`] does.
#[derive(Debug)]
pub enum FunctionBody<'a> {
    /// A hook makes the whole new value, or for `prune` none. A newtype's clamp may follow.
    Convert(HookId, Option<Clamp<'a>>),
    /// Makes the new struct.
    Struct(RecordOps<'a>),
    /// Runs the arm of the old value's variant, and then the hook that adjusts the result.
    Enum(Vec<Arm<'a>>, Option<HookId>),
    /// Makes the new flags.
    Flags {
        /// The bits that carry over.
        kept: u64,
        /// What each of these old flags does next, if it is set.
        removed: Vec<(u32, FlagRule)>,
        /// The hook that adjusts the result.
        adjust: Option<HookId>,
    },
    /// Converts what the newtype wraps.
    Newtype(Conversion<'a>),
}

/// What a removed flag does to the new flags.
#[derive(Clone, Copy, Debug)]
pub enum FlagRule {
    /// It sets the flag with this ID.
    Replace(u32),
    /// A hook adjusts them.
    Hook(HookId),
}

/// Makes the fields of a struct or of a variant.
#[derive(Debug)]
pub struct RecordOps<'a> {
    /// The old version's fields.
    pub old: &'a [Field],
    /// Each field of the new version in ID order, and where its value comes from.
    pub fields: Vec<(&'a Field, FieldSource<'a>)>,
    /// The values that then overwrite new fields.
    pub moves: Vec<MoveOp<'a>>,
    /// The hook that last receives the removed fields, and adjusts the result.
    pub adjust: Option<HookId>,
}

/// Where the value of a new version's field comes from.
#[derive(Debug)]
pub enum FieldSource<'a> {
    /// It is converted from this old field.
    Old(&'a Field, Conversion<'a>),
    /// The field is new, and takes its default.
    Default,
    /// The field is new, and takes this value. For a field `T?` it is a literal of `T`.
    Fill(&'a Literal),
}

/// Takes a value from the old record to another place in the new one.
#[derive(Debug)]
pub struct MoveOp<'a> {
    /// The fields that lead to the value. There is at least one.
    pub from: Vec<(&'a Place, &'a Field)>,
    /// The fields that lead to its new home. An empty option on the way gets its type's default.
    pub to: Vec<(&'a Place, &'a Field)>,
    /// What happens to the value on the way.
    pub conversion: Conversion<'a>,
}

/// What becomes of one variant of an enum.
#[derive(Debug)]
pub struct Arm<'a> {
    /// The old variant, or `None` for the `@other` variant.
    pub old: Option<&'a Variant>,
    /// What it becomes.
    pub becomes: Becomes<'a>,
}

/// The result of an [`Arm`].
#[derive(Debug)]
pub enum Becomes<'a> {
    /// The same variant of the new version.
    Kept {
        /// That variant.
        new: &'a Variant,
        /// Makes its fields.
        record: RecordOps<'a>,
        /// Whether its name is on the path meanwhile.
        is_on_path: bool,
    },
    /// The new `@other` variant, with the same ID and data.
    Other,
    /// Whatever the new version reads the unknown variant as. If the data does not fit, there is a
    /// warning, and the variant's defaults or else the enum's default take its place.
    Reread,
    /// The unit variant with this ID.
    Replaced(i32),
    /// What a hook returns for the variant's fields, which may be nothing.
    Hook(HookId),
    /// No rule covers the removal of the variant. The compiler refuses such a step.
    Uncovered,
}

/// Turns a value of one type expression into a value of another.
#[derive(Debug)]
pub struct Conversion<'a> {
    /// The type that it takes.
    pub old: &'a Type,
    /// The type that it gives.
    pub new: &'a Type,
    /// What its caller must be ready for.
    pub effects: Effects,
    /// What it does.
    pub op: Op<'a>,
}

/// What a [`Conversion`] does.
///
/// Where a part of an option, list, set or map [vanishes](Effects::may_vanish), there is a warning,
/// and the element or the entry is left out. Elements are converted in their old order, with their
/// index or old key on the path.
#[derive(Debug)]
pub enum Op<'a> {
    /// Keeps the value as it is.
    Keep,
    /// Gives the same number in a wider type.
    Widen,
    /// Gives the nearest number of a narrower type that lies in this range, and warns if that is
    /// another number. A quantised float has these steps.
    Narrow(Option<Range>, Option<Quantize>),
    /// Calls the [`Function`] of the type with this old name.
    Carry(&'a str),
    /// Calls a hook with the old value.
    Hook(HookId),
    /// Converts the value, and puts it in an option.
    Wrap(Box<Conversion<'a>>),
    /// Converts what the option holds.
    Option(Box<Conversion<'a>>),
    /// Converts what the option holds. None becomes this default, or else the new type's own.
    Unwrap(Box<Conversion<'a>>, Option<&'a Literal>),
    /// Converts the value, and makes it the only element of a list.
    Single(Box<Conversion<'a>>),
    /// Converts each element of an array or a set, for a list.
    ToList(Box<Conversion<'a>>),
    /// Converts each element of a list, for a set. One that the set has already gives a warning.
    ToSet(Box<Conversion<'a>>),
    /// Converts each element of an array. The new array has the rest from this default, or else from
    /// its type's own.
    Lengthen(Box<Conversion<'a>>, Option<&'a Literal>),
    /// Converts each element of a list.
    List(Box<Conversion<'a>>),
    /// Converts each element of a set. Elements that become equal merge.
    Set(Box<Conversion<'a>>),
    /// Converts each element of an array.
    Array(Box<Conversion<'a>>),
    /// Converts each key and then its value. The step fails if hooks make two keys equal.
    Map(Box<[Conversion<'a>; 2]>),
    /// Converts each part of a tuple.
    Tuple(Vec<Conversion<'a>>),
    /// Converts the key that a ref holds.
    Ref(Box<Conversion<'a>>),
    /// If the value vanishes, warns and gives this default, or else the type's own.
    OrDefault(Box<Conversion<'a>>, Option<&'a Literal>),
    /// Converts the value, and then forces it into bounds.
    Clamp(Box<Conversion<'a>>, Clamp<'a>),
    /// Converts the value with this name on the path.
    Within(Box<Conversion<'a>>, Cow<'a, str>),
    /// No rule covers the change of type. The compiler refuses such a step.
    Uncovered,
}

/// Forces a value into bounds, by one operation after the other.
#[derive(Debug)]
pub struct Clamp<'a> {
    /// The value's type.
    pub ty: &'a Type,
    /// Each number at the type's leaf becomes the nearest one in this range. If the numbers are
    /// quantised, it is the nearest of these steps.
    pub range: Option<(Range, Option<Quantize>)>,
    /// The outermost string or collection keeps only this many bytes or elements.
    pub max_len: Option<u64>,
}
