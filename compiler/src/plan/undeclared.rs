//! A change that no rule declares, as plain data.

use savewright_model::{Member, Place, Schema};

use super::subject::spell_target;
use crate::diff::{RetiredId, members};

/// One mistake.
#[derive(Clone, Debug)]
pub(crate) struct UndeclaredChange {
    pub(super) kind: ChangeKind,
    /// What was released.
    pub(super) old: Place,
    /// What stands in the draft. For a removed member, what held it.
    pub(super) new: Place,
}

#[derive(Clone, Debug)]
pub(super) enum ChangeKind {
    NameChanged,
    TypeRenamed,
    IdChanged,
    Removed,
    /// A field is gone, and the moves out of it leave these paths behind. Never empty.
    PartlyMoved(Vec<String>),
    /// A field or newtype is stored in another way.
    Retyped,
    /// A struct became an enum, or the like.
    Redeclared,
    /// An enum gained or lost its `@other`.
    OpennessChanged,
    /// A ref's target, named here as it was, has another key.
    Rekeyed(String),
    NewKey,
    /// A new field's default holds the named struct, which has a `@key`.
    RepeatedKey(String),
    Narrowed {
        may_clamp: bool,
    },
    IdReused {
        last_use: RetiredId,
        next_free: Option<i64>,
        /// Whether the new member could be the old one after all.
        may_be_renamed: bool,
    },
}

impl UndeclaredChange {
    pub(super) fn new(kind: ChangeKind, old: Place, new: Place) -> Self {
        Self { kind, old, new }
    }

    /// The rule that declares the change and throws nothing away, if a rule can.
    pub(crate) fn safe_rule(&self, old: &Schema, new: &Schema) -> Option<String> {
        let path = members::path(&old.types, &self.old);
        let is_field = matches!(self.old.member, Member::Field(_) | Member::VariantField(..));
        Some(match self.kind {
            ChangeKind::IdChanged | ChangeKind::IdReused { .. } => return None,
            ChangeKind::NameChanged | ChangeKind::TypeRenamed => self.rename(old, new),
            ChangeKind::Removed | ChangeKind::PartlyMoved(_) if is_field => {
                format!("custom {path}")
            }
            ChangeKind::NewKey | ChangeKind::RepeatedKey(_) => format!("custom {path}"),
            _ => format!("convert {path}"),
        })
    }

    /// Whether its rule changes how other things pair up, and so comes first.
    pub(crate) fn is_rename(&self) -> bool {
        matches!(self.kind, ChangeKind::NameChanged | ChangeKind::TypeRenamed)
    }

    /// Whether it is about a whole type, whose rule may cover its members too.
    pub(crate) fn is_about_type(&self) -> bool {
        self.old.member == Member::Whole
    }

    /// Whether a new member has an ID that was taken.
    pub(crate) fn is_reuse(&self) -> bool {
        matches!(self.kind, ChangeKind::IdReused { .. })
    }

    /// Whether it is about a field of this struct or variant of the draft.
    pub(crate) fn is_about_field_of(&self, owner: &Place) -> bool {
        matches!(self.old.member, Member::Field(_) | Member::VariantField(..))
            && self.new.type_name == owner.type_name
            && members::owner(&self.old).member == owner.member
    }

    /// The `rename` from its old place to its new one.
    pub(super) fn rename(&self, old: &Schema, new: &Schema) -> String {
        let target = match members::entry(&new.types, &self.new) {
            Some(entry) => spell_target(new, &self.new, entry.name),
            None => self.new.type_name.clone(),
        };
        format!("rename {} -> {target}", members::path(&old.types, &self.old))
    }
}
