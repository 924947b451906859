//! Turns a rule about one place into an action, or says why it cannot stand.

use savewright_model::{Action, Change, Member, Place, Stored, Type, TypeDef};

use super::rules::Resolved;
use super::{Planner, instead, invalid, needless, refuse, remove, subject};
use crate::ast::{Path, Rule, RuleKind};
use crate::diagnostic::Verdict;
use crate::diff::{Versions, members, reach};

impl<'a> Planner<'a> {
    pub(super) fn resolve(&self, rule: &Rule, place: &Place) -> Resolved {
        let path = self.old_path(place);
        if let Some(whole) = self.whole_conversion(&place.type_name)
            && !std::ptr::eq(whole, rule)
        {
            return Err(self.conflict(rule, whole, &path));
        }
        let (verdict, action, keyword): (_, fn(Place) -> Action, _) = match &rule.kind {
            RuleKind::Replace(target) => return self.replace(rule, place, target),
            RuleKind::Drop => (self.drop(rule, place), Action::Drop, "drop"),
            RuleKind::Custom => (self.custom(rule, place), Action::Custom, "custom"),
            RuleKind::Prune => (self.prune(rule, place), Action::Prune, "prune"),
            RuleKind::Adapt => (self.adapt(rule, place), Action::Adapt, "adapt"),
            RuleKind::Clamp => (self.clamp(rule, place), Action::Clamp, "clamp"),
            _ => (self.convert(rule, place), Action::Convert, "convert"),
        };
        verdict.map(|()| (action(place.clone()), format!("{keyword} {path}")))
    }

    fn drop(&self, rule: &Rule, place: &Place) -> Verdict {
        if !matches!(place.member, Member::Field(_) | Member::VariantField(..) | Member::Flag(_)) {
            return self.wrong_subject(rule, place, "`drop` is for a removed field or flag");
        }
        self.require_removed(rule, place)?;
        self.require_outside_keys(rule, place, false)
    }

    fn custom(&self, rule: &Rule, place: &Place) -> Verdict {
        match place.member {
            Member::Whole if self.actions.contains(&Action::Custom(place.clone())) => {
                needless(rule, "this rule is written twice", "keep one of them")
            }
            Member::Whole => Ok(()),
            Member::Field(_) | Member::VariantField(..) => self.require_removed(rule, place),
            _ => self.wrong_subject(rule, place, "`custom` is for a removed field or a whole type"),
        }
    }

    fn convert(&self, rule: &Rule, place: &Place) -> Verdict {
        let (name, path) = (&place.type_name, self.old_path(place));
        let is_changed = match place.member {
            Member::Variant(_) | Member::Flag(_) => return self.require_removed(rule, place),
            Member::Other if self.successor(place).is_none() => true,
            Member::Other => {
                let help = "remove this rule; another name for it takes `rename`";
                return needless(rule, format!("`{name}` is still open"), help);
            }
            Member::Whole => self.versions.old.types.get(name).is_some_and(|def| {
                Some(def) != self.versions.new_def(name)
                    || def.held_types().any(|ty| {
                        self.rekeyed_target(ty).is_some()
                            || self.versions.renamed(ty) != *ty
                            || self.holds_pruned(ty)
                    })
            }),
            Member::Field(_) | Member::VariantField(..) => {
                let (old, new) = self.kept_value(rule, place)?;
                self.judge(old, new) != Change::Automatic
                    || (&self.versions.renamed(old.ty), old.attributes) != (new.ty, new.attributes)
                    || self.keys_may_collide(old.ty)
                    || self.holds_pruned(old.ty)
            }
        };
        if is_changed {
            return Ok(());
        }
        let help =
            instead(rule, "for a new meaning in the same shape, write", format!("custom {name}"));
        refuse(rule.span, format!("`{path}` is stored as it was"), help)
    }

    /// Says whether `ty` has a map whose keys pass through a hook. Only a hook on the whole field
    /// can merge the entries whose keys become one.
    fn keys_may_collide(&self, ty: &Type) -> bool {
        let in_keys = self.versions.old.types.held_by(reach::map_keys(ty));
        self.input.rules.iter().any(|rule| {
            matches!(rule.kind, RuleKind::Convert | RuleKind::Custom | RuleKind::Prune)
                && in_keys.contains(rule.subject.segments[0].value.as_str())
        })
    }

    /// Says whether `ty` holds a type whose hook may remove a value.
    fn holds_pruned(&self, ty: &Type) -> bool {
        let held = self.versions.old.types.held_by(vec![ty]);
        self.input.rules.iter().any(|rule| {
            matches!(rule.kind, RuleKind::Prune)
                && held.contains(rule.subject.segments[0].value.as_str())
        })
    }

    fn clamp(&self, rule: &Rule, place: &Place) -> Verdict {
        let (old, new) = self.kept_value(rule, place)?;
        let path = self.old_path(place);
        match self.judge(old, new) {
            Change::Narrowed => self.require_outside_keys(rule, place, old.attributes.key),
            Change::Automatic => {
                let message = format!("every released value of `{path}` still fits");
                needless(rule, message, "remove this rule")
            }
            Change::Retyped => self.require_reshaped(rule, place, "clamp"),
        }
    }

    fn adapt(&self, rule: &Rule, place: &Place) -> Verdict {
        let (old, new) = self.kept_value(rule, place)?;
        let path = self.old_path(place);
        match self.judge(old, new) {
            Change::Automatic => {
                let message = format!("every released value of `{path}` still fits");
                needless(rule, message, "remove this rule")
            }
            Change::Narrowed => {
                let message = format!("`{path}` has tighter bounds, and needs no other shape");
                refuse(rule.span, message, "write `clamp` or `convert`")
            }
            Change::Retyped => self.require_reshaped(rule, place, "adapt"),
        }
    }

    /// Refuses a rule with this keyword, unless it is the one that makes the change of type.
    fn require_reshaped(&self, rule: &Rule, place: &Place, keyword: &str) -> Verdict {
        let (old, new) = self.kept_value(rule, place)?;
        let path = self.old_path(place);
        let message = format!("`{keyword}` cannot take `{path}` from `{}` to `{}`", old.ty, new.ty);
        let (note, other) = match self.reshaping_rule(place, old, new) {
            Ok(due) if due == keyword => return Ok(()),
            Ok(due) => (format!("that is a change for `{due}`"), due),
            Err(reason) => (reason, "convert"),
        };
        let help = instead(rule, "write", format!("{other} {path}"));
        let help = if other == "clamp" { help.lossy() } else { help };
        Err(invalid(rule.span, message).note(note).help(help).into())
    }

    fn replace(&self, rule: &Rule, place: &Place, target: &Path) -> Resolved {
        if !matches!(place.member, Member::Variant(_) | Member::Flag(_)) {
            return self.wrong_subject(rule, place, "`replace` is for a removed variant or flag");
        }
        self.require_removed(rule, place)?;
        let (new, path, at) =
            (self.versions.new, self.old_path(place), self.versions.new_place(place));
        let mut choices = subject::siblings(&new.types, &at);
        choices.retain(|entry| members::are_siblings(entry.member, place.member));
        let name = self.sibling_name(&at, target)?;
        let chosen = subject::choose(new, &at.owner(), &choices, name)?;
        if !chosen.fields.is_empty() {
            let message = format!("`{name}` has fields, and `replace` has no values for them");
            let help = instead(rule, "build it in a hook:", format!("convert {path}"));
            return refuse(target.span, message, help);
        }
        self.require_outside_keys(rule, place, false)?;
        let to = Place::new(at.type_name, chosen.member);
        Ok((Action::Replace { from: place.clone(), to }, format!("replace {path} -> {name}")))
    }

    /// Returns a kept field or newtype, as it was and as it is.
    fn kept_value(&self, rule: &Rule, place: &Place) -> Verdict<(Stored<'a>, Stored<'a>)> {
        let (before, after) = (&self.versions.old.types, &self.versions.new.types);
        let defs = (before.get(&place.type_name), self.versions.new_def(&place.type_name));
        let successor = self.successor(place).and_then(|entry| entry.field);
        match (members::field(before, place), successor, defs) {
            (Some(old), Some(new), _) => {
                Ok((Stored::field(before, old), Stored::field(after, new)))
            }
            (Some(_), None, _) => {
                let path = self.old_path(place);
                let help =
                    instead(rule, "a hook receives a removed field with", format!("custom {path}"));
                refuse(rule.span, format!("`{path}` is gone"), help)
            }
            (.., (Some(TypeDef::Newtype(old)), Some(TypeDef::Newtype(new)))) => {
                Ok((Stored::newtype(before, old), Stored::newtype(after, new)))
            }
            _ => self.wrong_subject(rule, place, "this rule is for a field or a newtype"),
        }
    }

    pub(super) fn require_removed(&self, rule: &Rule, place: &Place) -> Verdict {
        if !self.remains(place) {
            return Ok(());
        }
        let (path, name) = (self.old_path(place), &place.type_name);
        let noun = members::noun(place.member);
        let error = invalid(rule.span, format!("`{path}` is still there"))
            .label(format!("this rule is for a removed {noun}"))
            .help(remove(rule, "remove this rule"))
            .help(format!("or remove the {noun}; `custom {name}` changes values in place"));
        Err(error.into())
    }

    /// Refuses a rule that could make two keys equal, which would lose one of their entries.
    pub(super) fn require_outside_keys(&self, rule: &Rule, place: &Place, is_key: bool) -> Verdict {
        if !is_key && !self.is_in_key(place) {
            return Ok(());
        }
        let path = self.old_path(place);
        let is_field = members::field(&self.versions.old.types, place).is_some();
        let keyword = if is_field && !self.remains(place) { "custom" } else { "convert" };
        Err(invalid(rule.span, format!("`{path}` is part of a map key or a `{}key`", self.at()))
            .note("two keys of a player's save could become one, and the save would not load")
            .help(instead(rule, "keep them apart in a hook:", format!("{keyword} {path}")))
            .into())
    }

    /// Says whether the member's type is part of a key, in both versions.
    pub(super) fn is_in_key(&self, place: &Place) -> bool {
        let Versions { old, new, step } = self.versions;
        reach::in_keys(&old.types).contains(place.type_name.as_str())
            && reach::in_keys(&new.types).contains(step.new_name(&place.type_name))
    }

    fn wrong_subject<T>(&self, rule: &Rule, place: &Place, reason: &str) -> Verdict<T> {
        let path = self.old_path(place);
        let help = match place.member {
            Member::Whole => "name one of its members".into(),
            Member::Other => format!("a removed one takes `convert {path}`"),
            Member::Variant(_) | Member::Flag(_) => {
                format!("a removed one takes `replace {path} -> …` or `convert {path}`")
            }
            _ => format!("a removed field takes `drop`, `move` or `custom {path}`"),
        };
        let message = format!("`{path}` is a {}, and {reason}", members::noun(place.member));
        refuse(rule.span, message, help)
    }
}
