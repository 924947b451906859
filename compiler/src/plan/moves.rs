//! `move`, the one rule that involves several places.

use std::collections::BTreeSet;

use savewright_model::{Action, Change, Field, Member, Place, Type, TypeDef};

use super::rules::Resolved;
use super::{Planner, instead, invalid, refuse, subject};
use crate::ast::{Path, Rule, RuleKind};
use crate::diagnostic::{Help, Verdict};
use crate::diff::{members, reach};
use crate::print::Printer;

/// A `move`, its right side, and the fields that its left side names.
type Move<'a> = (&'a Rule, &'a Path, Vec<Place>);

impl<'a> Planner<'a> {
    /// Returns the fields of the left side, and claims one that is moved as a whole.
    pub(super) fn source(&mut self, rule: &'a Rule) -> Verdict<Vec<Place>> {
        let (old, path) = (self.versions.old, &rule.subject);
        let (first, rest) = subject::resolve_start(old, &path.segments[0].value, path)
            .map_err(|refusal| self.with_old_names_note(rule, refusal))?;
        if members::field(&old.types, &first).is_none() {
            let help = "`move` takes a field, as in `move Player.gold -> Player.wallet.gold`";
            return refuse(path.span, format!("`{path}` is not a field"), help);
        }
        self.require_kept_owner(rule, &first)?;
        if rest.is_empty() {
            self.claim(rule, &first)?;
        }
        subject::resolve_chain(old, first, rest, false)
    }

    pub(super) fn resolve_moves(&mut self, moves: Vec<Move<'a>>) {
        for (rule, target, from) in &moves {
            self.record(from.first().cloned(), self.resolve_move(rule, target, from));
        }
        let sources: Vec<_> = moves.iter().map(|(.., from)| &from[..]).collect();
        let emptied = sources.iter().copied().flatten().filter(|at| self.is_emptied(at, &sources));
        let emptied: Vec<_> = emptied.filter(|at| !self.remains(at)).cloned().collect();
        self.excused.extend(emptied);
    }

    fn resolve_move(&self, rule: &Rule, target: &Path, from: &[Place]) -> Resolved {
        let (old, new) = (&self.versions.old.types, &self.versions.new.types);
        let (way, last) = (&from[..from.len() - 1], &from[from.len() - 1]);
        if from.iter().all(|place| self.remains(place)) {
            self.require_removed(rule, last)?;
        }
        for place in from {
            self.require_no_hook(rule, place)?;
        }
        let is_key = |at: &&Place| members::field(old, at).is_some_and(|own| own.attributes.key);
        if let Some(key) = way.iter().find(is_key) {
            self.require_outside_keys(rule, key, true)?;
        }
        let to = self.destination(rule, &from[0], target)?;
        if let (Some(old), Some(new)) =
            (members::field(old, last), members::field(new, &to[to.len() - 1]))
        {
            self.require_lossless(rule, target, old, new)?;
        }
        self.require_no_default_key(rule, &to)?;
        let stays = |place: &Place| self.remains(place);
        let stayed = |place: &Place| self.was_there(place);
        if self.actions.iter().any(|action| {
            matches!(action, Action::Move { from: a, to: b }
                if overlap(a, from, stays) || overlap(b, &to, stayed))
        }) {
            let message = "two `move` rules share a source or a target";
            return refuse(rule.span, message, "to copy or combine values, use a `custom` hook");
        }
        let spelled = format!("move {} -> {}", members::chain(old, from), members::chain(new, &to));
        Ok((Action::Move { from: from.to_vec(), to }, spelled))
    }

    /// Refuses a move through a field that a hook takes or makes, since the hook would undo it.
    fn require_no_hook(&self, rule: &Rule, place: &Place) -> Verdict {
        let own = self.declared.get(place).copied();
        let own = own.filter(|own| matches!(own.kind, RuleKind::Custom | RuleKind::Convert));
        match own.or(self.whole_conversion(&place.type_name)) {
            Some(hook) => Err(self.conflict(rule, hook, &self.old_path(place))),
            None => Ok(()),
        }
    }

    fn destination(&self, rule: &Rule, first: &Place, target: &Path) -> Verdict<Vec<Place>> {
        let (new, start) = (self.versions.new, self.versions.new_place(first).owner());
        let written = &target.segments[0].value;
        let elsewhere = || {
            let message =
                format!("a `move` from `{}` must lead to a field under it", self.new_path(&start));
            let help = "start both sides from a struct that holds the two fields, \
                        as in `move Game.player.gold -> Game.bank.gold`";
            refuse(target.span, message, help)
        };
        if *written != start.type_name && *written != first.type_name {
            return elsewhere();
        }
        let (head, rest) = subject::resolve_start(new, &start.type_name, target)?;
        if members::field(&new.types, &head).is_none() || head.owner() != start {
            return elsewhere();
        }
        let to = subject::resolve_chain(new, head, rest, true)?;
        for place in &to {
            if !self.was_there(place) {
                return Ok(to);
            }
            self.require_no_hook(rule, &self.versions.old_place(place))?;
        }
        Err(invalid(target.span, format!("`{target}` is not new"))
            .note("the move would overwrite what players saved there")
            .help(self.hook_instead(rule, "combine the two"))
            .into())
    }

    /// Offers `custom` in place of a `move`. A hook takes a whole field, and no part of one.
    fn hook_instead(&self, rule: &Rule, purpose: &str) -> Help {
        let old = self.versions.old;
        let first = subject::resolve_start(old, &rule.subject.segments[0].value, &rule.subject);
        let field = first.map_or(rule.subject.to_string(), |(place, _)| self.old_path(&place));
        instead(rule, &format!("{purpose} in a hook:"), format!("custom {field}"))
    }

    /// Says whether a field of the new version takes over an old one's value.
    pub(super) fn was_there(&self, new_place: &Place) -> bool {
        let old = self.versions.old_place(new_place);
        members::entry(&self.versions.old.types, &old).is_some() && !self.is_taken_away(&old)
    }

    /// Refuses a move that fills an option with its struct's default, if two of those would share a
    /// key.
    fn require_no_default_key(&self, rule: &Rule, to: &[Place]) -> Verdict {
        let types = &self.versions.new.types;
        let Some((last, way)) = to.split_last() else { return Ok(()) };
        let moves_key = members::field(types, last).is_some_and(|field| field.attributes.key)
            && reach::is_only_way(self.versions.new, to);
        for field in way.iter().filter_map(|place| members::field(types, place)) {
            let Type::Option(item) = &field.ty else { continue };
            let made = Field::new(field.id, "", (**item).clone());
            let mut keyed = reach::keyed_in_default(types, &made).into_keys();
            if let Some(name) = keyed.find(|name| !moves_key || *name != last.type_name) {
                let message =
                    format!("this `move` could give two of `{name}` the same `{}key`", self.at());
                let help = self.hook_instead(rule, "give it a key");
                return refuse(rule.span, message, help);
            }
        }
        Ok(())
    }

    fn require_lossless(&self, rule: &Rule, target: &Path, old: &Field, new: &Field) -> Verdict {
        // What was a key fits a field that is none, though not the other way round.
        let mut source = old.clone();
        source.attributes.key &= new.attributes.key;
        if self.judge_field(&source, new) == Change::Automatic {
            return Ok(());
        }
        let before = Printer::new(&self.versions.old.types).field_type(old);
        let after = Printer::new(&self.versions.new.types).field_type(new);
        Err(invalid(target.span, format!("`{target}` cannot hold every `{}`", rule.subject))
            .label(format!("this is `{after}`"))
            .related(rule.subject.span, format!("this was `{before}`"))
            .help(self.hook_instead(rule, "convert the value"))
            .into())
    }

    /// Says whether the moves carry away all that the field held, wherever its struct occurs.
    fn is_emptied(&self, field: &Place, sources: &[&[Place]]) -> bool {
        let mut ways = ways_to(field, sources);
        ways.retain(|way| self.left_under(way, sources).is_empty());
        self.lead_to_every(field, ways)
    }

    /// Lists the paths of the values that a removed field held and no move takes. The list is empty
    /// if no move touches the field.
    pub(super) fn left_behind(&self, field: &Place) -> Vec<String> {
        let sources = self.actions.iter().filter_map(|action| match action {
            Action::Move { from, .. } => Some(&from[..]),
            _ => None,
        });
        let (sources, types) = (Vec::from_iter(sources), &self.versions.old.types);
        let ways = ways_to(field, &sources);
        let mut left: Vec<_> = ways.iter().flat_map(|way| self.left_under(way, &sources)).collect();
        if left.is_empty() && !ways.is_empty() {
            // The moves are whole, so the struct occurs elsewhere too.
            let holders = reach::holders(types, &field.type_name).into_iter();
            let is_on_a_way = |holder: &Place| ways.iter().any(|way| way.contains(holder));
            let others = holders.filter(|(holder, _)| !is_on_a_way(holder));
            left.extend(others.map(|(holder, _)| vec![holder, field.clone()]));
        }
        left.iter().map(|chain| members::chain(types, chain)).collect()
    }

    /// Lists the chains that start with `way` and lead to values that no move takes.
    fn left_under(&self, way: &[Place], sources: &[&[Place]]) -> Vec<Vec<Place>> {
        if sources.contains(&way) {
            return Vec::new();
        }
        let types = &self.versions.old.types;
        let held = way.last().and_then(|last| match &members::field(types, last)?.ty {
            Type::Named(name) => Some((name, types.get(name)?)),
            _ => None,
        });
        match held.filter(|_| sources.iter().any(|source| source.starts_with(way))) {
            Some((name, TypeDef::Struct(fields))) => {
                let under = |field: &Field| {
                    let longer = [way, &[Place::new(name, Member::Field(field.id))]].concat();
                    self.left_under(&longer, sources)
                };
                fields.iter().flat_map(under).collect()
            }
            _ => vec![way.to_vec()],
        }
    }

    /// Says whether every occurrence of `field` in a save lies at the end of one of these chains.
    fn lead_to_every(&self, field: &Place, ways: Vec<&[Place]>) -> bool {
        if ways.iter().any(|way| way.len() == 1) {
            return true;
        }
        let old = self.versions.old;
        !ways.is_empty()
            && field.type_name != old.root
            && reach::holders(&old.types, &field.type_name).iter().all(|(holder, _)| {
                let shorter = ways.iter().map(|way| &way[..way.len() - 1]);
                let own = shorter.filter(|way| way.last() == Some(holder));
                self.lead_to_every(holder, own.collect())
            })
    }
}

/// Lists the starts of these chains that end in the field.
fn ways_to<'p>(field: &Place, sources: &[&'p [Place]]) -> Vec<&'p [Place]> {
    let mut ways = BTreeSet::new();
    for source in sources {
        let ends = (1..=source.len()).filter(|end| source[end - 1] == *field);
        ways.extend(ends.map(|end| &source[..end]));
    }
    ways.into_iter().collect()
}

/// Says whether two chains of fields can end in one value, or one inside the other. A chain applies
/// wherever its first struct is carried over, so it may start at any kept field of the other.
fn overlap(a: &[Place], b: &[Place], is_kept: impl Fn(&Place) -> bool) -> bool {
    [(a, b), (b, a)].into_iter().any(|(outer, inner)| {
        let kept = outer[..outer.len() - 1].iter().take_while(|place| is_kept(place)).count();
        (0..=kept).any(|at| outer[at..].starts_with(inner) || inner.starts_with(&outer[at..]))
    })
}
