//! What a version changed, in words for release notes.

use savewright_model::{Action, Field, Member, Place, Schema, Step, Type, TypeDef};

use super::members::{self, Entry, all_members};
use super::{Difference, Named, Versions, additions};
use crate::print::{self, Printer};

/// Describes each change from `old` to `new`, and what it does to old saves, in a sentence of
/// Markdown.
pub fn describe(old: &Schema, new: &Schema, step: &Step) -> Vec<String> {
    let mut notes = ReleaseNotes { versions: Versions { old, new, step }, lines: Vec::new() };
    for difference in notes.versions.differences() {
        match difference {
            Difference::Added(new) => notes.whole_type("Added", new),
            Difference::Removed(old) => notes.whole_type("Removed", old),
            Difference::Changed(old, new) => notes.declaration(old, new),
        }
    }
    for action in &step.actions {
        notes.lines.extend(match action {
            Action::Custom(Place { type_name, member: Member::Whole }) => {
                Some(format!("A hook adjusts each `{}` of old saves.", step.new_name(type_name)))
            }
            Action::Prune(Place { type_name, .. }) => {
                let name = step.new_name(type_name);
                Some(format!("A hook converts or removes each `{name}` of old saves."))
            }
            Action::Move { from, to } => {
                let (from, to) = (members::chain(&old.types, from), members::chain(&new.types, to));
                Some(format!("Moved `{from}` to `{to}`."))
            }
            _ => None,
        });
    }
    notes.lines
}

/// Formats text as inline code, whatever backticks a string default holds.
fn code(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    let (fence, gap) = ("`".repeat(longest + 1), if longest > 0 { " " } else { "" });
    format!("{fence}{gap}{text}{gap}{fence}")
}

struct ReleaseNotes<'a> {
    versions: Versions<'a>,
    lines: Vec<String>,
}

impl ReleaseNotes<'_> {
    fn whole_type(&mut self, verb: &str, (name, def): Named<'_>) {
        self.lines.push(format!("{verb} {} `{name}`.", def.keyword()));
    }

    fn declaration(&mut self, old: Named<'_>, new: Named<'_>) {
        if old.0 != new.0 {
            self.lines.push(format!("Renamed `{}` to `{}`.", old.0, new.0));
        }
        let whole = Place::new(old.0, Member::Whole);
        let before = head(old.1, |ty| self.versions.renamed(ty));
        let after = head(new.1, Type::clone);
        if before != after {
            self.changed(&whole, &before, &after);
        } else if self.versions.step.actions.contains(&Action::Convert(whole)) {
            self.lines.push(format!("A hook converts each `{}` of old saves.", new.0));
        }
        if old.1.keyword() != new.1.keyword() {
            return;
        }
        for entry in all_members(old.1) {
            let place = Place::new(old.0, entry.member);
            let owner = place.owner().member;
            match members::find(new.1, entry.member) {
                Some(kept) => self.kept(&place, entry, kept),
                None if owner == Member::Whole || members::find(new.1, owner).is_some() => {
                    self.removed(&place);
                }
                None => {}
            }
        }
        additions(old, new).iter().for_each(|(place, entry)| self.added(place, *entry));
    }

    fn kept(&mut self, place: &Place, old: Entry<'_>, new: Entry<'_>) {
        let (before, after) = (&self.versions.old.types, &self.versions.new.types);
        if old.name != new.name {
            let path = before.path(place);
            self.lines.push(format!("Renamed `{path}` to `{}`.", new.name));
        }
        if let (Some(old), Some(new)) = (old.field, new.field) {
            let ty = self.versions.renamed(&old.ty);
            if (Field { ty, name: new.name.clone(), ..old.clone() }) != *new {
                let old = Printer::new(before).field_type(old);
                self.changed(place, &old, &Printer::new(after).field_type(new));
            }
        }
    }

    fn changed(&mut self, place: &Place, before: &str, after: &str) {
        let path = self.versions.new.types.path(&self.versions.new_place(place));
        let (before, after, effect) = (code(before), code(after), self.effect(place));
        self.lines.push(format!("Changed `{path}` from {before} to {after}{effect}."));
    }

    fn removed(&mut self, place: &Place) {
        let is_moved = |action: &Action| matches!(action, Action::Move { from, .. } if from.last() == Some(place));
        let effect = self.effect(place);
        if !effect.is_empty() || !self.versions.step.actions.iter().any(is_moved) {
            let path = self.versions.old.types.path(place);
            self.lines.push(format!("Removed {} `{path}`{effect}.", members::noun(place.member)));
        }
    }

    fn added(&mut self, place: &Place, entry: Entry<'_>) {
        let types = &self.versions.new.types;
        let (printer, path) = (Printer::new(types), types.path(place));
        let Some(field) = entry.field else {
            return self.lines.push(format!("Added {} `{path}`.", members::noun(place.member)));
        };
        let fill = self.versions.step.actions.iter().find_map(|action| match action {
            Action::Fill(filled, value) if filled == place => {
                Some(format!("; old saves get {}", code(&printer.literal(&field.ty, value))))
            }
            _ => None,
        });
        let declared = code(&format!("{path}: {}", printer.field_type(field)));
        self.lines.push(format!("Added field {declared}{}.", fill.unwrap_or_default()));
    }

    /// Describes what the rule on an old place does, as the end of a sentence.
    fn effect(&self, place: &Place) -> String {
        let is_member = place.member != Member::Whole;
        let effect = self.versions.step.actions.iter().find_map(|action| match action {
            Action::Drop(at) if at == place => Some("; old saves lose it".into()),
            Action::Custom(at) if at == place && is_member => {
                Some("; a hook takes its value".into())
            }
            Action::Convert(at) if at == place => Some("; a hook converts old values".into()),
            Action::Adapt(at) if at == place => Some("; old values are adapted".into()),
            Action::Clamp(at) if at == place => Some("; old values are clamped".into()),
            Action::Replace { from, to } if from == place => {
                Some(format!("; it becomes `{}`", self.versions.new.types.path(to)))
            }
            _ => None,
        });
        effect.unwrap_or_default()
    }
}

/// Prints what a declaration says beside its name and its members.
fn head(def: &TypeDef, rename: impl Fn(&Type) -> Type) -> String {
    match def {
        TypeDef::Newtype(own) => print::stored(&rename(&own.ty), &own.attributes),
        TypeDef::Enum(def) => {
            let other = def.other.as_ref().map(|name| format!(" {{ {name} @other }}"));
            let wire = if def.as_int { " @wire(int)" } else { "" };
            format!("enum{wire}{}", other.unwrap_or_default())
        }
        TypeDef::Struct(_) | TypeDef::Flags(_) => def.keyword().into(),
    }
}
