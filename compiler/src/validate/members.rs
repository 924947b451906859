//! IDs and names: each must be valid, and stand once.

use std::borrow::Cow;
use std::collections::BTreeMap;

use savewright_model::{MAX_FIELD_ID, MAX_FLAG_ID, RESERVED_FIELD_IDS, is_valid_field_id};

use super::{DeclarationChecker, attributes};
use crate::ast::{Body, Declaration, MemberDecl, Name};
use crate::diagnostic::{Code, Diagnostic, Help, Suggestion};

/// What an ID stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum MemberKind {
    Field,
    Variant,
    /// A variant under `@wire(int)`.
    IntVariant,
    Flag,
}

impl MemberKind {
    /// Gives the kind of the members that lie directly in a declaration.
    pub(crate) fn of(owner: &Declaration) -> Self {
        match owner.body {
            Body::Enum(_) if attributes::find(&owner.attributes, "wire").is_some() => {
                Self::IntVariant
            }
            Body::Enum(_) => Self::Variant,
            Body::Flags(_) => Self::Flag,
            Body::Struct(_) | Body::Newtype(_) => Self::Field,
        }
    }

    pub(crate) fn highest(self) -> i128 {
        match self {
            Self::Field | Self::Variant => MAX_FIELD_ID.into(),
            Self::IntVariant => i32::MAX.into(),
            Self::Flag => MAX_FLAG_ID.into(),
        }
    }

    fn noun(self) -> &'static str {
        match self {
            Self::Field => "field",
            Self::Variant | Self::IntVariant => "variant",
            Self::Flag => "flag",
        }
    }

    pub(crate) fn allows(self, id: i128) -> bool {
        let is_tag = |tag: i128| u32::try_from(tag).is_ok_and(is_valid_field_id);
        match self {
            Self::Field => is_tag(id),
            Self::Variant => is_tag(id.saturating_add(1)),
            Self::IntVariant => i32::try_from(id).is_ok(),
            Self::Flag => (0..=MAX_FLAG_ID.into()).contains(&id),
        }
    }

    fn rule(self) -> String {
        let tags = |shift: u32| {
            let (noun, lowest, highest) = (self.noun(), 1 - shift, MAX_FIELD_ID - shift);
            let (from, to) = (RESERVED_FIELD_IDS.start() - shift, RESERVED_FIELD_IDS.end() - shift);
            format!(
                "{noun} IDs run from {lowest} to {highest}, without {from} to {to}, which protobuf reserves"
            )
        };
        match self {
            Self::Field => tags(0),
            Self::Variant => tags(1) + "; under `@wire(int)` they are any `i32`",
            Self::IntVariant => "under `@wire(int)` a variant's ID is an `i32`".into(),
            Self::Flag => format!("flags are the bits 0 to {MAX_FLAG_ID} of one number"),
        }
    }
}

/// The IDs and names that the members of one struct, variant, enum or flags have taken.
pub(super) struct Members<'a> {
    kind: MemberKind,
    ids: BTreeMap<i128, &'a MemberDecl>,
    names: BTreeMap<Cow<'a, str>, &'a Name>,
}

impl<'a> Members<'a> {
    pub(super) fn new(kind: MemberKind) -> Self {
        Self { kind, ids: BTreeMap::new(), names: BTreeMap::new() }
    }

    /// Checks a member's ID and name, and returns the ID if both are good.
    pub(super) fn admit(
        &mut self,
        to: &mut DeclarationChecker<'_, '_>,
        own: &'a MemberDecl,
    ) -> Option<i64> {
        let (name, noun) = (&own.name, self.kind.noun());
        let first = own.id.as_ref().and_then(|id| self.ids.get(&id.value)).copied();
        // A line that was pasted twice is one mistake.
        let is_copy = first.is_some_and(|first| first.name.value == name.value);
        let is_named = is_copy || self.admit_name(to, name);
        let mut fault = match (&own.id, first) {
            (None, _) => {
                Diagnostic::error(Code::IdInvalid, name.span, format!("{noun} `{name}` has no ID"))
                    .note("a save stores IDs, so that names and order are free to change")
            }
            (Some(id), Some(first)) => {
                let message = format!("two {noun}s of `{}` have the ID {id}", to.owner.name);
                Diagnostic::error(Code::IdDuplicate, id.span, message)
                    .label("used again here")
                    .related(first.id_span(), format!("`{}` has it already", first.name))
                    .note("a save stores only the ID, so it could not tell the two apart")
            }
            // The payload is protobuf, whose tags have limits.
            (Some(id), None) if !self.kind.allows(id.value) => {
                let message = format!("this number cannot be the ID of a {noun}");
                Diagnostic::error(Code::IdInvalid, id.span, message).note(self.kind.rule())
            }
            (Some(id), None) => {
                self.ids.insert(id.value, own);
                return is_named.then_some(id.value as i64);
            }
        };
        fault.id = own.id.as_ref().and_then(|id| id.value.try_into().ok());
        let help = if is_copy {
            Help::fix("remove one of the two", Suggestion::RemoveMember(own.span))
        } else {
            let take = Suggestion::TakeFreeId { at: own.id_span(), shown: None };
            Help::fix(format!("give `{name}` a free ID"), take)
        };
        to.report(fault.help(help).helps(to.owner.syntax.id_advice.filter(|_| own.id.is_none())));
        None
    }

    /// Checks that the name is new, since JSON and Rust both tell members apart by name.
    pub(super) fn admit_name(
        &mut self,
        to: &mut DeclarationChecker<'_, '_>,
        name: &'a Name,
    ) -> bool {
        let first = *self.names.entry(rust_spelling(&name.value)).or_insert(name);
        if std::ptr::eq(first, name) {
            return true;
        }
        to.report(name_is_taken(to.owner, self.kind.noun(), first, name));
        false
    }
}

/// Spells a name in Rust. The few that Rust cannot escape gain a trailing `_`, and may then meet
/// another name.
pub(crate) fn rust_spelling(name: &str) -> Cow<'_, str> {
    let is_reserved = matches!(name, "self" | "Self" | "super" | "crate" | "_");
    if is_reserved { format!("{name}_").into() } else { name.into() }
}

pub(super) fn name_is_taken(
    owner: &Declaration,
    noun: &str,
    first: &Name,
    second: &Name,
) -> Diagnostic {
    let message = if first.value == second.value {
        format!("two {noun}s are named `{second}`")
    } else {
        format!("`{first}` and `{second}` are both `{}` in Rust", rust_spelling(&first.value))
    };
    Diagnostic::error(Code::NameDuplicate, second.span, message)
        .label("used again here")
        .related(first.span, "first used here")
        .help(owner.syntax.rename_advice)
}
