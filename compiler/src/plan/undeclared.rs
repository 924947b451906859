//! A change that no rule declares, as plain data.

use savewright_model::{Member, Place};

use crate::diff::RetiredId;

/// A difference between two versions that is not automatic, and that no rule declares.
#[derive(Clone, Debug)]
pub(crate) struct UndeclaredChange {
    pub(crate) kind: ChangeKind,
    /// What was released.
    pub(crate) old: Place,
    /// What stands in the draft. For a removed member, what held it.
    pub(crate) new: Place,
}

#[derive(Clone, Debug)]
pub(crate) enum ChangeKind {
    NameChanged,
    TypeRenamed,
    IdChanged,
    /// A field, a variant or a flag is gone.
    Removed {
        is_in_key: bool,
    },
    /// A field is gone, and the moves out of it leave these paths behind. Never empty.
    PartlyMoved(Vec<String>),
    /// A value is stored in another way, or a struct became an enum or the like.
    Retyped,
    /// A value has another type, which the rule with this keyword gives it with no hook.
    Reshaped(&'static str),
    GainedOther,
    LostOther,
    /// A ref's target, named here as it was, has another key.
    Rekeyed(String),
    /// A new field is a `@key`, or its default holds the named struct, which has one.
    NewKey(Option<String>),
    /// A `@range` or a `@max_len` refuses values that were allowed.
    Narrowed {
        may_clamp: bool,
    },
    IdReused(RetiredId),
    /// An ID has another name and another type, but could be the same member after all.
    RenamedOrReused(RetiredId),
}

impl UndeclaredChange {
    /// Says whether a new member has an ID that was taken.
    pub(crate) fn is_reuse(&self) -> bool {
        matches!(self.kind, ChangeKind::IdReused(_) | ChangeKind::RenamedOrReused(_))
    }

    /// Says whether it is about a field of this struct or variant of the draft.
    pub(crate) fn is_about_field_of(&self, owner: &Place) -> bool {
        matches!(self.old.member, Member::Field(_) | Member::VariantField(..))
            && self.new.type_name == owner.type_name
            && self.old.owner().member == owner.member
    }
}
