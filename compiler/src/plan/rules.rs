//! Sorts out what each rule is about, before any of them is judged.

use savewright_model::{Action, Change, Member, Place};

use super::{Planner, Refusal, invalid, needless, refuse, subject};
use crate::ast::{Rule, RuleKind};
use crate::diagnostic::Verdict;
use crate::diff::members;

/// An action and the canonical spelling of its rule.
pub(super) type Resolved = Verdict<(Action, String)>;

impl<'a> Planner<'a> {
    pub(super) fn resolve_rules(&mut self, rules: &[&'a Rule]) {
        let written_type =
            |rule: &Rule| Some(Place::new(&rule.subject.segments[0].value, Member::Whole));
        let (mut named, mut moves, mut fills) = (Vec::new(), Vec::new(), Vec::new());
        for &rule in rules.iter().filter(|rule| rule.renamed_type().is_none()) {
            match &rule.kind {
                RuleKind::Move(target) => moves.push((rule, target)),
                RuleKind::Fill(value) => fills.push((rule, value)),
                _ => match self.subject(rule) {
                    Ok(place) => named.push((rule, place)),
                    Err(refusal) => self.reject(written_type(rule), refusal),
                },
            }
        }
        named.retain(|(rule, place)| self.declare(rule, place));
        let mut sourced = Vec::new();
        for (rule, target) in moves {
            match self.source(rule) {
                Ok(from) => sourced.push((rule, target, from)),
                Err(refusal) => self.reject(written_type(rule), refusal),
            }
        }
        self.find_rekeyed();
        for (rule, place) in named {
            self.record(Some(place.clone()), self.resolve(rule, &place));
        }
        self.resolve_moves(sourced);
        for (rule, value) in fills {
            self.filled.extend(subject::resolve(self.versions.new, &rule.subject));
            self.record(None, self.fill(rule, value));
        }
    }

    pub(super) fn record(&mut self, subject: Option<Place>, resolved: Resolved) {
        match resolved {
            Ok((action, spelled)) => {
                self.actions.push(action);
                self.spelled.push(spelled);
            }
            Err(refusal) => self.reject(subject, refusal),
        }
    }

    fn reject(&mut self, subject: Option<Place>, mut refusal: Refusal) {
        if let Some(place) = &subject {
            refusal.type_name.get_or_insert_with(|| place.type_name.clone());
            refusal.id = members::id(place.member);
        }
        self.refusals.push((subject, refusal));
    }

    /// Returns what the left side names, in a type that is still there.
    fn subject(&self, rule: &Rule) -> Verdict<Place> {
        let place = subject::resolve(self.versions.old, &rule.subject)
            .map_err(|refusal| self.with_old_names_note(rule, refusal))?;
        self.require_kept_owner(rule, &place)?;
        Ok(place)
    }

    pub(super) fn with_old_names_note(&self, rule: &Rule, refusal: Refusal) -> Refusal {
        if subject::resolve(self.versions.new, &rule.subject).is_err() {
            return refusal;
        }
        let version = self.versions.old.version;
        refusal.note(format!("the left side of a rule uses the names of version {version}")).into()
    }

    pub(super) fn require_kept_owner(&self, rule: &Rule, place: &Place) -> Verdict {
        let name = &place.type_name;
        if self.versions.new_def(name).is_none() {
            let help = "remove this rule: only the fields that held it need one";
            return needless(rule, format!("the draft no longer holds a `{name}`"), help);
        }
        let owner = place.owner();
        if owner.member != Member::Whole && self.successor(&owner).is_none() {
            let path = self.old_path(&owner);
            let help = format!("`convert {path}` hands its fields to a hook");
            return refuse(rule.span, format!("the whole variant `{path}` is gone"), help);
        }
        Ok(())
    }

    /// Notes what the rule is about, and says whether it remains to be resolved.
    fn declare(&mut self, rule: &'a Rule, place: &Place) -> bool {
        let outcome = match &rule.kind {
            RuleKind::Rename(target) => self.rename_member(rule, place, target).map(|()| false),
            // It adds a hook to whatever else happens, and so excuses nothing.
            RuleKind::Custom if place.member == Member::Whole => return true,
            _ => self.claim(rule, place).map(|()| true),
        };
        outcome.unwrap_or_else(|refusal| {
            self.excused.insert(place.clone());
            self.reject(Some(place.clone()), refusal);
            false
        })
    }

    /// Makes this the one rule that decides what becomes of a value, or refuses it as the second.
    pub(super) fn claim(&mut self, rule: &'a Rule, place: &Place) -> Verdict {
        self.excused.insert(place.clone());
        if let Some(first) = self.declared.get(place) {
            return Err(self.conflict(rule, first, &self.old_path(place)));
        }
        self.declared.insert(place.clone(), rule);
        Ok(())
    }

    /// Refuses the second of two rules. It offers no edit, since either may be the one that keeps
    /// the data.
    pub(super) fn conflict(&self, rule: &Rule, first: &Rule, path: &str) -> Refusal {
        invalid(rule.span, format!("two rules say what becomes of `{path}`"))
            .related(first.span, "the other one")
            .help("keep one of them")
            .into()
    }

    /// Returns the `convert` or the `prune` that covers a type and all its members.
    pub(super) fn whole_conversion(&self, type_name: &str) -> Option<&'a Rule> {
        let rule = self.declared.get(&Place::new(type_name, Member::Whole))?;
        matches!(rule.kind, RuleKind::Convert | RuleKind::Prune).then_some(rule)
    }

    /// Says whether a rule takes the member away, which retires its ID unless ID and name both
    /// remain.
    pub(super) fn is_taken_away(&self, place: &Place) -> bool {
        let takes = self.declared.get(place).is_some_and(|rule| match rule.kind {
            RuleKind::Convert => matches!(place.member, Member::Variant(_) | Member::Flag(_)),
            RuleKind::Adapt | RuleKind::Clamp | RuleKind::Prune => false,
            _ => true,
        });
        takes && !self.remains(place)
    }

    /// Says whether the member is there with its ID, and with its name or the one that a rule gives
    /// it.
    pub(super) fn remains(&self, place: &Place) -> bool {
        let (old, new) = (members::entry(&self.versions.old.types, place), self.successor(place));
        let expected = self.renamed.get(place).copied().or(old.map(|entry| entry.name));
        let is_in_tuple = |entry: Option<members::Entry<'_>>| {
            entry.and_then(|entry| entry.field?.position()).is_some()
        };
        // A position is no name: a tuple's field is the same wherever its ID stands.
        new.is_some_and(|new| Some(new.name) == expected) || is_in_tuple(old) && is_in_tuple(new)
    }

    /// Finds the structs whose refs cannot follow. A ref holds a key's value, so it follows only a
    /// key that is carried over or converted.
    fn find_rekeyed(&mut self) {
        let (before, after) = (&self.versions.old.types, &self.versions.new.types);
        for ((name, _), (new_name, _)) in self.versions.changed() {
            if let (Some(old), Some(new)) = (before.key_of(name), after.key_of(new_name))
                && (old.id != new.id
                    || self.whole_conversion(name).is_some()
                        && self.judge_field(old, new) != Change::Automatic)
            {
                self.rekeyed.insert(name);
            }
        }
    }
}
