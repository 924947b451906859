//! Finds what each name in the sources stands for.

use savewright_compiler::ast::{Name, Path, Rule, RuleKind, TypeExpr, TypeKind, Value, ValueKind};
use savewright_compiler::diagnostic::Span;
use savewright_compiler::diff::members;
use savewright_model::{Member, Place, Type, Types, is_position};

use super::analysis::Analysis;
use super::steps::{self, DraftStep};

/// A name of a type or a member.
#[derive(Clone, Debug)]
pub struct Mention {
    pub span: Span,
    /// What it names, in today's sources. For [`Role::Gone`], in the release.
    pub place: Place,
    pub role: Role,
}

/// What a name does where it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Declaration,
    /// It must be the declaration's name of today.
    Use,
    /// It is in a rule, and must be the name that was released.
    OldName,
    /// The same, for what today's sources no longer have. The span is its name in the history.
    Gone(Span),
}

impl Mention {
    /// Returns what it names in today's sources.
    pub fn today(&self) -> Option<&Place> {
        (!matches!(self.role, Role::Gone(_))).then_some(&self.place)
    }
}

/// Lists the mentions in the order of their spans.
pub fn all(analysis: &Analysis) -> Vec<Mention> {
    let mut finder = Finder { analysis, types: analysis.types(), found: Vec::new() };
    finder.declarations();
    for step in steps::all(analysis) {
        for block in step.blocks() {
            if let Some(name) = &block.root {
                let root = Place::new(&name.value, Member::Whole);
                match step.status.is_some_and(|status| status.declared.name == name.value) {
                    true => finder.add(name.span, root, Role::Use),
                    false => finder.released(step, std::slice::from_ref(name), &[root]),
                }
            }
            block.rules.iter().for_each(|rule| finder.rule(step, rule));
        }
    }
    finder.found.sort_by_key(|mention| mention.span);
    finder.found
}

struct Finder<'a> {
    analysis: &'a Analysis,
    types: &'a Types,
    found: Vec<Mention>,
}

impl Finder<'_> {
    fn add(&mut self, span: Span, place: Place, role: Role) {
        self.found.push(Mention { span, place, role });
    }

    fn declarations(&mut self) {
        let outcome = &self.analysis.outcome;
        for (place, spans) in &outcome.validated.spans {
            // A tuple's field has no name that is written.
            if !steps::name_at(self.types, place).is_some_and(is_position) {
                self.add(spans.name, place.clone(), Role::Declaration);
            }
        }
        for name in &outcome.items.unreadable_types {
            if self.types.get(&name.value).is_none() {
                self.add(name.span, Place::new(&name.value, Member::Whole), Role::Declaration);
            }
        }
        for declaration in &outcome.items.declarations {
            declaration.body.held_types().into_iter().for_each(|ty| self.ty(ty));
            for member in declaration.body.all_members() {
                let Some(value) = &member.default else { continue };
                let first = Place::new(&declaration.name.value, Member::Whole);
                let own = outcome.validated.spans.range(first..);
                let mut own =
                    own.take_while(|(place, _)| place.type_name == declaration.name.value);
                if let Some((place, _)) = own.find(|(_, spans)| spans.whole == member.span) {
                    self.field_value(place, value);
                }
            }
        }
    }

    fn ty(&mut self, ty: &TypeExpr) {
        let unreadable = &self.analysis.outcome.items.unreadable_types;
        if let TypeKind::Named(name) = &ty.value
            && (self.types.get(name).is_some() || unreadable.iter().any(|own| own.value == *name))
            // Rust may reach the type by a path, or by another name.
            && self.analysis.project.sources[ty.span].rsplit("::").next() == Some(name)
        {
            let span = Span { start: ty.span.end - name.len(), ..ty.span };
            self.add(span, Place::new(name, Member::Whole), Role::Use);
        }
        ty.children().iter().for_each(|part| self.ty(part));
    }

    fn field_value(&mut self, field: &Place, value: &Value) {
        members::field(self.types, field).into_iter().for_each(|own| self.value(&own.ty, value));
    }

    /// Finds the variants and flags in a value.
    fn value(&mut self, ty: &Type, value: &Value) {
        match (self.types.without_option(ty), &value.value) {
            (Type::Named(name), ValueKind::Word(word)) => {
                let place = steps::child(self.types, &Place::new(name, Member::Whole), word);
                if let Some(place) =
                    place.filter(|_| self.analysis.project.sources[value.span].ends_with(word))
                {
                    self.add(
                        Span { start: value.span.end - word.len(), ..value.span },
                        place,
                        Role::Use,
                    );
                }
            }
            (Type::List(ty) | Type::Set(ty) | Type::Array(ty, _), ValueKind::List(items)) => {
                items.iter().for_each(|item| self.value(ty, item));
            }
            (flags, ValueKind::List(items)) => {
                items.iter().for_each(|item| self.value(flags, item))
            }
            (Type::Map(keys, items), ValueKind::Map(entries)) => {
                for (key, item) in entries {
                    self.value(keys, key);
                    self.value(items, item);
                }
            }
            _ => {}
        }
    }

    fn rule(&mut self, step: DraftStep<'_>, Rule { kind, subject, .. }: &Rule) {
        let names = &subject.segments;
        if let RuleKind::Fill(value) = kind {
            let places = steps::walk(self.types, &names[0].value, &names[1..]);
            self.current(names, &places);
            return places.last().into_iter().for_each(|field| self.field_value(field, value));
        }
        let old = steps::walk(step.old, &names[0].value, &names[1..]);
        self.released(step, names, &old);
        let Some(last) = old.get(names.len() - 1) else { return };
        match kind {
            RuleKind::Rename(Path { segments, .. }) if last.member == Member::Whole => {
                self.current(segments, &steps::walk(self.types, &segments[0].value, &[]));
            }
            RuleKind::Rename(Path { segments, .. }) | RuleKind::Replace(Path { segments, .. }) => {
                let (owner, (lead, name)) =
                    (step.forward(last).owner(), segments.split_at(segments.len() - 1));
                // The owner may stand before the name, as either version spells it.
                match Vec::from_iter(lead.iter().map(|own| &*own.value)).join(".")
                    == self.types.path(&owner)
                {
                    true => self.current(
                        lead,
                        &[Place::new(&owner.type_name, Member::Whole), owner.clone()],
                    ),
                    false => self.released(step, lead, &old),
                }
                self.current(name, steps::child(self.types, &owner, &name[0].value).as_slice());
            }
            RuleKind::Move(Path { segments, .. }) => {
                let start = step.forward(&old[0]).type_name;
                let new = steps::walk(self.types, &start, &segments[1..]);
                match segments[0].value == start {
                    true => self.current(&segments[..1], &new),
                    false => self.released(step, &segments[..1], &old),
                }
                self.current(&segments[1..], new.get(1..).unwrap_or_default());
            }
            _ => {}
        }
    }

    fn current(&mut self, names: &[Name], places: &[Place]) {
        names
            .iter()
            .zip(places)
            .for_each(|(name, place)| self.add(name.span, place.clone(), Role::Use));
    }

    fn released(&mut self, step: DraftStep<'_>, names: &[Name], places: &[Place]) {
        for (name, old) in names.iter().zip(places) {
            let new = step.forward(old);
            if steps::name_at(self.types, &new).is_some() {
                self.add(name.span, new, Role::OldName);
            } else if let Some(spans) = step.history.spans(step.id.from, old) {
                self.add(name.span, old.clone(), Role::Gone(spans.name));
            }
        }
    }
}
