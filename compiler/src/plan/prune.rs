//! `prune`, whose hook may remove a value. Where the value cannot be left out, its default stands in,
//! and that must not keep a save from loading.

use savewright_model::{Attributes, Member, Place, Type, TypeDef};

use super::{Planner, invalid, refuse};
use crate::ast::{Rule, RuleKind};
use crate::diagnostic::Verdict;
use crate::diff::{members, reach};
use crate::validate;

impl Planner<'_> {
    pub(super) fn prune(&self, rule: &Rule, place: &Place) -> Verdict {
        let (name, path) = (&place.type_name, self.old_path(place));
        if place.member != Member::Whole {
            let help = format!("write `prune {name}`, or name the type that `{path}` holds");
            return refuse(rule.span, "`prune` is for a whole type", help);
        }
        if *name == self.versions.old.root {
            let help = format!("`convert {name}` and `custom {name}` have a hook for it");
            return refuse(rule.span, "a root cannot be pruned", help);
        }
        self.require_stand_ins(rule, name)
    }

    /// Checks each place where a default would stand in for a removed value of this type.
    fn require_stand_ins(&self, rule: &Rule, name: &str) -> Verdict {
        let (old, new, at) = (&self.versions.old.types, &self.versions.new.types, self.at());
        let own = Type::Named(name.into());
        let is_fixed_part = |ty: &Type| {
            let mut fixed = ty.walk().filter(|ty| matches!(ty, Type::Array(..) | Type::Tuple(_)));
            fixed.any(|ty| ty.children().any(|part| *part == own))
        };
        for (holder, ty) in reach::holders(old, name) {
            let (owner, path) = (&holder.type_name, self.old_path(&holder));
            let is_key = members::field(old, &holder).is_some_and(|field| field.attributes.key);
            let whole = self.whole_conversion(owner).map(|rule| &rule.kind);
            let is_hooked = whole.is_some()
                || self
                    .declared
                    .get(&holder)
                    .is_some_and(|own| matches!(own.kind, RuleKind::Convert));
            let bounds = match self.versions.new_def(owner) {
                Some(TypeDef::Newtype(newtype)) => Some(&newtype.attributes),
                _ => self.successor(&holder).and_then(|entry| Some(&entry.field?.attributes)),
            };
            let Some(bounds): Option<&Attributes> = bounds else { continue };
            let (harm, cure) = if is_key && (*ty == own || is_fixed_part(ty)) {
                if matches!(whole, Some(RuleKind::Prune)) || is_hooked && whole.is_none() {
                    continue;
                }
                (
                    format!("is a `{at}key`, which two records would then share"),
                    format!("prune {owner}"),
                )
            } else if is_hooked {
                continue;
            } else if *ty == own && holder.member == Member::Whole {
                self.require_stand_ins(rule, owner)?;
                continue;
            } else if (*ty == own || is_fixed_part(ty)) && self.is_in_key(&holder) {
                ("is part of a key, so two keys could become one".into(), format!("prune {owner}"))
            } else if reach::map_keys(ty).into_iter().any(is_fixed_part) {
                ("has it in its keys, so two could become one".into(), format!("convert {path}"))
            } else if is_fixed_part(ty)
                && !validate::is_default_valid(new, &self.versions.renamed(&own), bounds)
            {
                (format!("would break a `{at}range` with it"), format!("convert {path}"))
            } else if is_fixed_part(ty)
                && super::rust_types::lacks_default(new, &self.versions.renamed(&own))
            {
                (
                    "would get a default that its Rust type may not have".into(),
                    format!("convert {path}"),
                )
            } else {
                continue;
            };
            let message = format!("a removed `{name}` would leave its default in `{path}`");
            return Err(invalid(rule.span, message)
                .note(format!("`{path}` {harm}, and the save would not load"))
                .help(format!("add `{cure}`, whose hook decides what happens there"))
                .into());
        }
        Ok(())
    }
}
