//! What a front end read, before any check. Every part knows where it stands.
//!
//! The tree is wider than the language: an ID may be missing or too large, and an attribute may
//! have any name. So each front end gets the same errors from the checks.

use std::fmt;
use std::hash::{Hash, Hasher};

use savewright_model::{StepId, Version};

use crate::diagnostic::{Span, Syntax};

/// A value and where it was written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spanned<T> {
    pub value: T,
    pub span: Span,
}

impl<T: fmt::Display> fmt::Display for Spanned<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}

/// Leaves the place out, so that the same text has the same hash wherever it stands.
impl<T: Hash> Hash for Spanned<T> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.value.hash(hasher);
    }
}

/// A word.
pub type Name = Spanned<String>;
/// An ID or a length. A number that is too large for an `i128` becomes the nearest one.
pub type Number = Spanned<i128>;
/// A version as it is written, such as `4` or `4.1`. It may be none.
pub type VersionText = Spanned<String>;

/// The declarations and migration blocks of one or more sources, in source order.
#[derive(Clone, Debug, Default)]
pub struct Items {
    pub declarations: Vec<Declaration>,
    pub migrations: Vec<Migration>,
    /// The names of declarations that a syntax error made unreadable.
    pub unreadable_types: Vec<Name>,
    /// Whether a syntax error hid something with no known name, which could be any declaration.
    pub has_unreadable_text: bool,
    /// Whether a syntax error made a `save` or a migration block unreadable.
    pub has_unreadable_versions: bool,
}

impl Items {
    /// Adds the contents of another source.
    pub fn append(&mut self, other: Self) {
        self.declarations.extend(other.declarations);
        self.migrations.extend(other.migrations);
        self.unreadable_types.extend(other.unreadable_types);
        self.has_unreadable_text |= other.has_unreadable_text;
        self.has_unreadable_versions |= other.has_unreadable_versions;
    }
}

/// A `save`, `struct`, `enum`, `flags` or `newtype`.
#[derive(Clone, Debug)]
pub struct Declaration {
    /// The lines of its `///` comment.
    pub docs: Vec<String>,
    pub name: Name,
    /// The number after `version`, which only a `save` has.
    pub version: Option<VersionText>,
    /// The attributes of the type itself, whether they stand before or after its name.
    pub attributes: Vec<Attribute>,
    pub body: Body,
    /// The words of the front end that read it.
    pub syntax: &'static Syntax,
    pub span: Span,
}

/// The members of a declaration, in source order.
#[derive(Clone, Debug)]
pub enum Body {
    /// A `struct` or a `save`.
    Struct(Vec<MemberDecl>),
    Enum(Vec<MemberDecl>),
    /// A `flags`. A valid flag has neither fields nor attributes.
    Flags(Vec<MemberDecl>),
    Newtype(TypeExpr),
}

impl Body {
    /// Lists the fields, the variants or the flags.
    pub fn members(&self) -> &[MemberDecl] {
        match self {
            Self::Struct(all) | Self::Enum(all) | Self::Flags(all) => all,
            Self::Newtype(_) => &[],
        }
    }

    /// Lists the members, each variant followed by its fields.
    pub fn all_members(&self) -> impl Iterator<Item = &MemberDecl> {
        self.members().iter().flat_map(|own| std::iter::once(own).chain(&own.fields))
    }

    /// Lists the type of each member, or the type that a newtype wraps.
    pub fn held_types(&self) -> Vec<&TypeExpr> {
        match self {
            Self::Newtype(ty) => vec![ty],
            _ => self.all_members().map(|member| &member.ty).collect(),
        }
    }
}

/// A field, a variant or a flag.
#[derive(Clone, Debug)]
pub struct MemberDecl {
    /// The lines of its `///` comment.
    pub docs: Vec<String>,
    /// The `@other` variant has no ID.
    pub id: Option<Number>,
    /// Whether the ID is the field's position, in a tuple where no field has an ID written.
    pub is_positional: bool,
    /// In a tuple, a field's name is its position.
    pub name: Name,
    /// The type of a field. Any other member has the empty tuple, at the place of its name.
    pub ty: TypeExpr,
    /// What follows a field's `=`.
    pub default: Option<Value>,
    /// The fields of a variant.
    pub fields: Vec<MemberDecl>,
    pub attributes: Vec<Attribute>,
    /// From its first token to its last, without a separator.
    pub span: Span,
}

impl MemberDecl {
    /// Makes a member that holds nothing.
    pub(crate) fn new(id: Option<Number>, name: Name, span: Span) -> Self {
        let ty = Spanned { value: TypeKind::Tuple(Vec::new()), span: name.span };
        let (docs, is_positional, default, fields, attributes) = Default::default();
        Self { docs, id, is_positional, name, ty, default, fields, attributes, span }
    }

    /// Gives the span of its ID, or its own if it has none.
    pub(crate) fn id_span(&self) -> Span {
        self.id.as_ref().map_or(self.span, |id| id.span)
    }

    /// Says whether it has the attribute of this name.
    pub(crate) fn has(&self, attribute: &str) -> bool {
        self.attributes.iter().any(|each| each.name.value == attribute)
    }

    /// Says whether it has no ID and needs one, as all but the `@other` variant do.
    pub(crate) fn lacks_id(&self) -> bool {
        self.id.is_none() && !self.has("other")
    }
}

/// Gives a tuple's fields their positions as IDs, unless one of them has an ID written.
pub(crate) fn number_by_position(fields: Vec<&mut MemberDecl>) {
    if fields.iter().any(|field| field.id.is_some()) {
        return;
    }
    for (field, value) in fields.into_iter().zip(1..) {
        field.id = Some(Spanned { value, span: field.name.span });
        field.is_positional = true;
    }
}

pub type TypeExpr = Spanned<TypeKind>;

/// The shapes of a type expression.
#[derive(Clone, Debug)]
pub enum TypeKind {
    /// A built-in or declared name.
    Named(String),
    /// `list<T>`, `set<T>`, `map<K, V>`, `ref<T>`, or a mistake of that form.
    Generic(Name, Vec<TypeExpr>),
    /// `T?`
    Option(Box<TypeExpr>),
    /// `[T; N]`
    Array(Box<TypeExpr>, Number),
    /// `(A, B)`
    Tuple(Vec<TypeExpr>),
}

impl TypeExpr {
    /// Lists the expressions directly inside this one.
    pub fn children(&self) -> &[Self] {
        match &self.value {
            TypeKind::Named(_) => &[],
            TypeKind::Option(item) | TypeKind::Array(item, _) => std::slice::from_ref(item),
            TypeKind::Generic(_, items) | TypeKind::Tuple(items) => items,
        }
    }
}

/// `@name` or `@name(arguments)`.
#[derive(Clone, Debug)]
pub struct Attribute {
    /// The name, without the `@`.
    pub name: Name,
    /// What stands between the parentheses.
    pub arguments: Vec<Value>,
    pub span: Span,
    /// What its front end writes before the name of an attribute.
    pub at: &'static str,
}

impl fmt::Display for Attribute {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.at, self.name)
    }
}

/// A default, the value of a `fill`, or an attribute's argument.
pub type Value = Spanned<ValueKind>;

/// The shapes of a value. What it means depends on the type that it is for.
#[derive(Clone, Debug, Hash)]
pub enum ValueKind {
    /// A number as written, with its sign and without `_`: `-3`, `0xff`, `1.5e3`, `-inf`.
    Number(String),
    /// A string with its escapes resolved. `\xNN` can make it something other than UTF-8.
    Text(Vec<u8>),
    /// `true`, `inf`, `nan`, a variant, a flag, or a word such as the `fixed` of `@wire(fixed)`.
    Word(String),
    /// `[a, b, c]`
    List(Vec<Value>),
    /// `{a: 1, b: 2}`
    Map(Vec<(Value, Value)>),
    /// `a..b` or `a..=b`.
    Range {
        start: Option<Box<Value>>,
        end: Option<Box<Value>>,
        /// Whether it is written `..=`.
        inclusive: bool,
    },
}

impl Value {
    /// Gives the value if it is an integer.
    pub(crate) fn integer(&self) -> Option<Number> {
        let ValueKind::Number(text) = &self.value else { return None };
        Some(Spanned { value: integer(text)?, span: self.span })
    }

    /// Gives the value if it is a word.
    pub(crate) fn word(&self) -> Option<&str> {
        if let ValueKind::Word(word) = &self.value { Some(word) } else { None }
    }
}

/// A block of rules: `migration [Root] 3 -> 4 { … }`.
#[derive(Clone, Debug)]
pub struct Migration {
    /// The root, where the block names one.
    pub root: Option<Name>,
    /// The version that it starts from.
    pub from: VersionText,
    /// The version that it leads to.
    pub to: VersionText,
    pub rules: Vec<Rule>,
    /// From `migration` to the second number.
    pub head: Span,
    /// From `migration` to the closing brace.
    pub span: Span,
}

/// One rule of a migration block.
#[derive(Clone, Debug)]
pub struct Rule {
    pub kind: RuleKind,
    /// The path after the keyword.
    pub subject: Path,
    /// From the keyword to its last token, without a separator.
    pub span: Span,
}

impl Rule {
    /// Gives the old name and the new one, if the rule renames a whole type.
    pub(crate) fn renamed_type(&self) -> Option<(&str, String)> {
        match (&self.kind, &self.subject.segments[..]) {
            (RuleKind::Rename(new), [old]) => Some((&old.value, new.to_string())),
            _ => None,
        }
    }
}

/// A rule's keyword, with its right side.
#[derive(Clone, Debug)]
pub enum RuleKind {
    /// `rename Player.hp -> health`
    Rename(Path),
    /// `drop Player.mana`
    Drop,
    /// `move Player.gold -> Player.wallet.gold`
    Move(Path),
    /// `custom Player.name`
    Custom,
    /// `convert Player.health`
    Convert,
    /// `replace Weapon.Sling -> Fists`
    Replace(Path),
    /// `prune ItemId`
    Prune,
    /// `adapt Player.title`
    Adapt,
    /// `clamp Player.level`
    Clamp,
    /// `fill Player.tutorial_done = true`
    Fill(Value),
}

/// Names joined by dots, such as `Weapon.Bow.1`.
#[derive(Clone, Debug)]
pub struct Path {
    /// There is always at least one.
    pub segments: Vec<Name>,
    pub span: Span,
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.segments.iter().map(|name| name.value.as_str()).collect();
        f.write_str(&names.join("."))
    }
}

/// Reads the text of a [`ValueKind::Number`] as an integer, and saturates at the limits of `i128`.
pub fn integer(number: &str) -> Option<i128> {
    let (sign, unsigned) = number.strip_prefix('-').map_or((1, number), |rest| (-1, rest));
    let (radix, digits) = match unsigned.split_at_checked(2) {
        Some(("0x", digits)) => (16, digits),
        Some(("0b", digits)) => (2, digits),
        _ => (10, unsigned),
    };
    let is_integer = !digits.is_empty() && digits.chars().all(|digit| digit.is_digit(radix));
    is_integer.then(|| sign * i128::from_str_radix(digits, radix).unwrap_or(i128::MAX))
}

/// Reads a [`VersionText`].
pub(crate) fn version(text: &str) -> Option<Version> {
    let text = text.replace('_', "");
    let whole = integer(&text).and_then(|number| u32::try_from(number).ok()).map(Version::from);
    whole.or(text.parse().ok()).filter(|version| version.major > 0)
}

impl Migration {
    /// Names the step that this block is for.
    pub(crate) fn step(&self) -> Option<StepId> {
        Some(StepId { from: version(&self.from.value)?, to: version(&self.to.value)? })
    }

    /// Says whether this is the block of that step.
    pub(crate) fn is_for(&self, step: StepId) -> bool {
        self.step() == Some(step)
    }
}
