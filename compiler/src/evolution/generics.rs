//! Lets one rule stand for every use of a generic type.
//!
//! A schema has a type for each use, such as `Grid_Tile` and `Grid_u8`. The planner, and so the
//! history, sees one plain rule for each.

use std::collections::{BTreeMap, BTreeSet};

use savewright_model::Schema;

use crate::ast::{Path, Rule, RuleKind};
use crate::diagnostic::{Diagnostic, Suggestion};
use crate::front::scanned::Scanned;

/// The uses of generic types that both versions of a step have.
pub(super) struct Uses<'a> {
    old: &'a Schema,
    written: Vec<&'a Rule>,
    /// The new name of each, by its old one.
    pairs: BTreeMap<&'a str, String>,
}

impl<'a> Uses<'a> {
    pub(super) fn new(
        old: &'a Schema,
        new: &Schema,
        scanned: &Scanned,
        written: Vec<&'a Rule>,
    ) -> Self {
        let renames = BTreeMap::from_iter(written.iter().filter_map(|rule| rule.renamed_type()));
        let pairs =
            old.types.iter().filter(|_| !scanned.uses.is_empty()).filter_map(|(name, _)| {
                let now = renames.get(name).cloned().unwrap_or_else(|| renamed(name, &renames));
                (scanned.uses.contains_key(&now) && new.types.get(&now).is_some())
                    .then_some((name, now))
            });
        Self { old, pairs: pairs.collect(), written }
    }

    /// Lists the old and the new name of each use of what a rule calls `generic`.
    fn of(&self, generic: &str, is_new_name: bool) -> Vec<(&'a str, &str)> {
        let pairs = self.pairs.iter().map(|(old, new)| (*old, new.as_str()));
        let is_use = |(old, new): &(&str, &str)| {
            rest_of(if is_new_name { new } else { old }, generic).is_some()
        };
        pairs
            .filter(|_| is_new_name || self.old.types.get(generic).is_none())
            .filter(is_use)
            .collect()
    }

    /// Returns the rules, with each one about a generic type repeated for its uses.
    pub(super) fn rules(&self) -> Vec<Rule> {
        let (mut rules, mut named) = (Vec::new(), BTreeSet::new());
        named.extend(self.written.iter().filter_map(|rule| Some(rule.renamed_type()?.0)));
        for &rule in &self.written {
            let (generic, is_fill) =
                (&rule.subject.segments[0].value, matches!(rule.kind, RuleKind::Fill(_)));
            let uses = self.of(generic, is_fill);
            if uses.is_empty() {
                rules.push(rule.clone());
            }
            if rule.renamed_type().is_none() {
                rules.extend(
                    uses.iter()
                        .map(|&(old, new)| for_use(rule, if is_fill { new } else { old }, new)),
                );
                continue;
            }
            // The name of a use has those of its arguments in it.
            let is_touched = |old: &str| format!("_{old}_").contains(&format!("_{generic}_"));
            for (old, new) in self.pairs.iter().filter(|(old, new)| is_touched(old) && *old != new)
            {
                let subject = with_first(&rule.subject, old);
                let kind = RuleKind::Rename(with_first(&rule.subject, new));
                rules.extend(named.insert(old).then_some(Rule { kind, subject, span: rule.span }));
            }
        }
        rules
    }

    /// Makes one error of those that all the uses of a generic type have, with fixes that name that
    /// type. The errors before `start` stay as they are.
    pub(super) fn merge_errors(
        &self,
        scanned: &Scanned,
        errors: &mut Vec<Diagnostic>,
        start: usize,
    ) {
        let general = |error: &Diagnostic| {
            let name = error.type_name.as_deref()?;
            let (old, new) = self.pairs.iter().find(|(old, new)| **old == name || *new == name)?;
            let generic = &scanned.uses[new];
            let count = self
                .of(generic, false)
                .iter()
                .filter(|(_, own)| scanned.uses[*own] == *generic)
                .count();
            let respell = |text: &str| {
                text.replace(&format!("{old}."), &format!("{generic}."))
                    .replace(&format!("{new}."), &format!("{generic}."))
            };
            let mut error =
                Diagnostic { message: respell(&error.message), ..error.clone() }.in_type(generic);
            error.notes.iter_mut().for_each(|note| *note = respell(note));
            for help in &mut error.helps {
                help.text = respell(&help.text);
                for suggestion in &mut help.suggestions {
                    let Suggestion::AddRules(_, rules) = suggestion else { continue };
                    rules.iter_mut().for_each(|rule| *rule = respell(rule));
                }
            }
            Some((error, count))
        };
        let found = errors.split_off(start);
        let generals = Vec::from_iter(found.iter().map(general));
        let first_fix =
            |error: &Diagnostic| error.helps.first().map(|help| help.suggestions.clone());
        let is_alike = |a: &Diagnostic, b: &Diagnostic| {
            (a.code, a.span, a.id, first_fix(a)) == (b.code, b.span, b.id, first_fix(b))
        };
        for (index, error) in found.into_iter().enumerate() {
            let alike = |own: &Diagnostic| {
                Vec::from_iter(
                    (0..generals.len())
                        .filter(|at| generals[*at].iter().any(|other| is_alike(own, &other.0))),
                )
            };
            match generals[index].as_ref().map(|(own, count)| (own, *count, alike(own))) {
                Some((own, count, all)) if all.len() == count => {
                    errors.extend((all[0] == index).then(|| own.clone()))
                }
                _ => errors.push(error),
            }
        }
    }
}

/// Returns what follows the name of a generic type in that of a use.
fn rest_of<'a>(name: &'a str, generic: &str) -> Option<&'a str> {
    name.strip_prefix(generic)?.strip_prefix('_')
}

/// Renames each type that the name of a use mentions.
fn renamed(name: &str, renames: &BTreeMap<&str, String>) -> String {
    let (mut words, mut rest) = (Vec::new(), Some(name));
    while let Some(left) = rest {
        let known = renames.iter().rfind(|(old, _)| left == **old || rest_of(left, old).is_some());
        let first = left.split('_').next().unwrap_or(left);
        let (old, new) = known.map_or((first, first), |(old, new)| (old, new));
        words.push(new);
        rest = rest_of(left, old);
    }
    words.join("_")
}

fn with_first(path: &Path, name: &str) -> Path {
    let mut path = path.clone();
    path.segments[0].value = name.into();
    path
}

/// Says a rule about a generic type of one use.
fn for_use(rule: &Rule, subject: &str, new: &str) -> Rule {
    let mut kind = rule.kind.clone();
    if let RuleKind::Rename(target) | RuleKind::Move(target) | RuleKind::Replace(target) = &mut kind
        && let [first, _, ..] = &mut target.segments[..]
    {
        let own = [new, subject].into_iter().find(|name| rest_of(name, &first.value).is_some());
        first.value = own.unwrap_or(&first.value).into();
    }
    Rule { kind, subject: with_first(&rule.subject, subject), span: rule.span }
}

/// Keeps one of the errors that several uses of a generic type have at one place, unless they offer
/// rules, which name a use.
pub(crate) fn drop_repeats(scanned: &Scanned, errors: &mut Vec<Diagnostic>) {
    let mut seen = BTreeSet::new();
    errors.retain(|error| {
        let mut fixes = error.helps.iter().flat_map(|help| &help.suggestions);
        let generic = error.type_name.as_ref().and_then(|name| scanned.uses.get(name));
        generic.is_none()
            || fixes.any(|fix| matches!(fix, Suggestion::AddRules(..)))
            || seen.insert((error.span, error.code.name(), error.id))
    });
}
