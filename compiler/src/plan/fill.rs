//! `fill`, the one rule that names a place of the new version.

use savewright_model::{Action, Field, Literal, MAX_TYPE_DEPTH, Member, Type, Types};

use super::rules::Resolved;
use super::{Planner, instead, refuse, subject};
use crate::ast::{Rule, Value};
use crate::diagnostic::{Code, Suggestion, Verdict};
use crate::diff::members;
use crate::print::Printer;
use crate::validate;

impl Planner<'_> {
    pub(super) fn fill(&self, rule: &Rule, value: &Value) -> Resolved {
        let types = &self.versions.new.types;
        let place = subject::resolve(self.versions.new, &rule.subject)?;
        let (path, old) = (self.new_path(&place), self.versions.old_place(&place));
        let Some(field) = members::field(types, &place) else {
            return refuse(rule.span, format!("`{path}` is not a field"), "name a new field");
        };
        let (old_types, owner) = (&self.versions.old.types, old.owner());
        let hook = instead(rule, "set it in a hook:", format!("custom {}", old.type_name));
        if old_types.get(&old.type_name).is_none()
            || owner.member != Member::Whole && members::entry(old_types, &owner).is_none()
        {
            let message = format!("no old save holds a `{}`", self.new_path(&place.owner()));
            let help = "give the field a default, or set it in a `custom` hook of what holds it";
            return refuse(rule.span, message, help);
        }
        if self.was_there(&place) {
            let message = format!("`{path}` is not new: `fill` would overwrite what players saved");
            return refuse(rule.span, message, hook);
        }
        if field.attributes.key {
            let message = format!("`fill` would make every `{path}` the same key");
            return refuse(rule.span, message, hook);
        }
        if let Some(whole) = self.whole_conversion(&old.type_name) {
            return Err(self.conflict(rule, whole, &path));
        }
        if self.actions.iter().any(|action| match action {
            Action::Fill(filled, _) => *filled == place,
            Action::Move { to, .. } => to.first() == Some(&place),
            _ => false,
        }) {
            return refuse(rule.span, format!("another rule sets `{path}`"), "keep one of them");
        }
        let literal = literal(types, field, value).map_err(|mut error| {
            error.code = Code::MigrationInvalid;
            for suggestion in error.helps.iter_mut().flat_map(|help| &mut help.suggestions) {
                if let Suggestion::RemoveDefault(_) = suggestion {
                    *suggestion = Suggestion::Remove(rule.span);
                }
            }
            error
        })?;
        let spelled = format!("fill {path} = {}", Printer::new(types).literal(&field.ty, &literal));
        Ok((Action::Fill(place, literal), spelled))
    }
}

/// Reads a value for the field, or for the `T` of a `T?`, within every constraint on the way there.
fn literal(types: &Types, field: &Field, value: &Value) -> Verdict<Literal> {
    let Type::Option(item) = types.resolve(&field.ty) else {
        return validate::literal(types, &field.ty, &field.attributes, value);
    };
    let newtypes = std::iter::successors(types.wrapped(&field.ty), |(ty, _)| types.wrapped(ty));
    for (_, attributes) in newtypes.take(MAX_TYPE_DEPTH) {
        validate::literal(types, item, attributes, value)?;
    }
    validate::literal(types, item, &field.attributes, value)
}
