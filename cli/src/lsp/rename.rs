//! Renames a type or a member, with the rule that keeps released saves loading.
//!
//! The edit is made on a copy. It is offered only if the compiler then finds the same types under
//! the new name, the same plans, and no new error.

use savewright_compiler::ast::{Rule, RuleKind};
use savewright_compiler::diagnostic::{Code, Diagnostic, Edit, Span, Suggestion};
use savewright_compiler::diff::members;
use savewright_compiler::front;
use savewright_model::{Action, Field, Member, Place, Step, TypeDef, Types, is_position};
use serde_json::{Value, json};

use super::analysis::{self, Analysis, File};
use super::hooks;
use super::mentions::{Mention, Role};
use super::protocol::{self, Answer, Refusal};
use super::steps::{self, DraftStep};

/// Says whether the name at a position can be renamed, before the editor asks for a new one.
pub fn prepare(file: &File<'_>, params: &Value) -> Answer {
    let Some(mention) = file.mention(params)? else { return Ok(Value::Null) };
    let name = current_name(file.analysis, mention)?;
    Ok(
        json!({ "range": protocol::range(file.source(), mention.span.range()), "placeholder": name }),
    )
}

/// Gives the whole edit for a new name.
pub fn rename(file: &File<'_>, params: &Value) -> Answer {
    let (before, new) =
        (file.analysis, params["newName"].as_str().ok_or(Refusal::needs("newName"))?);
    let mention = file.mention(params)?.ok_or("there is no type or member here".to_owned())?;
    let (old, new) = (current_name(before, mention)?, new.trim());
    if !front::is_name(new) {
        return Err(format!(
            "`{new}` is not a valid name: use letters, digits and `_`, with no digit first"
        )
        .into());
    }
    if old == new {
        return Ok(Value::Null);
    }
    let renaming = Renaming { place: &mention.place, old, new };
    let after = renaming.carry_out(before)?;
    renaming
        .verify(before, &after)
        .map_err(|why| format!("`{old}` cannot become `{new}`: {why}"))?;
    Ok(file.editor.workspace_edit(&before.project, &after.project).into())
}

/// Returns the name that would change, or says why it cannot now.
fn current_name<'a>(analysis: &'a Analysis, mention: &'a Mention) -> Result<&'a str, String> {
    let Analysis { project, outcome, .. } = analysis;
    // These can hide a use of the name, or what was released.
    let hides = |own: &&Diagnostic| {
        matches!(own.code, Code::Syntax | Code::HistoryEdited | Code::VersionGap | Code::NoPath)
            || own.type_name.iter().any(|name| outcome.validated.broken.contains(name))
    };
    if let Some(error) = analysis.errors().find(hides) {
        return Err(format!("fix this error before you rename: {}", cited(analysis, error)));
    }
    let today = mention.today().and_then(|place| steps::name_at(analysis.types(), place));
    let name = today.ok_or("only the history has this name, and a release never changes")?;
    if is_position(name) {
        return Err("a tuple's field has a position, and no name".into());
    }
    if !project.schemas.contains(&outcome.validated.spans[&mention.place].name.file) {
        return Err(format!("rename `{name}` in its Rust; a quick fix then writes the rule"));
    }
    Ok(name)
}

fn cited(analysis: &Analysis, error: &Diagnostic) -> String {
    let source = &analysis.project.sources[error.span.file];
    format!("{} ({}:{})", error.message, source.name(), source.position(error.span.start).line)
}

/// One place of today's sources, and its two names.
pub struct Renaming<'a> {
    pub place: &'a Place,
    pub old: &'a str,
    pub new: &'a str,
}

impl Renaming<'_> {
    /// First gives each step that needs one a `rename` to the present name. The right side of that
    /// rule is then a use like any other.
    fn carry_out(&self, before: &Analysis) -> Result<Analysis, String> {
        let mut changes = Vec::new();
        for step in steps::all(before) {
            let holds = step.holds(before.types(), &self.place.type_name);
            let Some(status) = step.status.filter(|_| holds) else { continue };
            if !step.is_join() && status.declared.version != step.id.to {
                changes.push(status.set_version(step.id.to));
            }
            // Under any other released name it has a rule, or a change that its author must declare.
            let released = step.backward(self.place);
            let released = released.filter(|own| steps::name_at(step.old, own) == Some(self.old));
            if let Some(path) = released.map(|place| step.old.path(&place)) {
                let rule = format!("rename {path} -> {}", self.old);
                changes.push(Suggestion::AddRules(status.site(step.id), vec![rule]));
            }
        }
        let ruled = before.after(&changes);

        let is_due = |own: &&Mention| {
            own.place == *self.place && matches!(own.role, Role::Declaration | Role::Use)
        };
        let uses = ruled.mentions().iter().filter(is_due);
        let mut edits =
            Vec::from_iter(uses.map(|own| Edit { span: own.span, text: self.new.into() }));
        for step in steps::all(before) {
            edits.extend(hooks::edits(before, step, self)?);
        }
        let renamed = ruled.after_edits(edits);
        Ok(match &self.spent_rules(&renamed)[..] {
            [] => renamed,
            spent => renamed.after(spent),
        })
    }

    /// Removes each rule that now leads back to the released name, and a block that held nothing else.
    fn spent_rules(&self, renamed: &Analysis) -> Vec<Suggestion> {
        let (mut spent, sources) = (Vec::new(), &renamed.project.sources);
        let is_spent = |rule: &&Rule| {
            let RuleKind::Rename(target) = &rule.kind else { return false };
            let ends = [&rule.subject, target].map(|path| path.segments.last());
            ends.into_iter().flatten().all(|name| name.value == self.new)
        };
        let has_comment =
            |span: Span| analysis::tokens(&sources[span]).any(|(_, token)| token.starts_with('/'));
        for step in steps::all(renamed) {
            for block in step.blocks() {
                // A join needs its block even when that is empty.
                let may_go = block.rules.len() == 1 && !step.is_join() && !has_comment(block.span);
                let span = |rule: &Rule| if may_go { block.span } else { rule.span };
                spent.extend(block.rules.iter().filter(is_spent).map(span).map(Suggestion::Remove));
            }
        }
        spent
    }

    /// Proves that nothing but the name has changed.
    fn verify(&self, before: &Analysis, after: &Analysis) -> Result<(), String> {
        let mut known = Vec::from_iter(before.errors().map(|error| error.code));
        // A name that is taken explains the errors that follow from it.
        if let Some(taken) = after.errors().find(|error| error.code == Code::NameDuplicate) {
            return Err(taken.message.clone());
        }
        for error in after.errors() {
            let at = known.iter().position(|code| *code == error.code);
            known.swap_remove(at.ok_or_else(|| error.message.clone())?);
        }
        if self.types(before.types()) != *after.types() {
            return Err("another declaration would change its meaning".into());
        }
        let (old, new) = (steps::all(before), steps::all(after));
        let is_same = |(old, new): (&DraftStep<'_>, &DraftStep<'_>)| {
            let root = |step: &DraftStep<'_>| step.status.map(|own| own.declared.name.clone());
            root(old).map(|name| self.type_name(&name)) == root(new)
                && self.step(before, *old) == *new.step
        };
        if old.len() != new.len() || !old.iter().zip(&new).all(is_same) {
            return Err("old saves would be migrated in another way".into());
        }
        Ok(())
    }

    fn type_name(&self, name: &str) -> String {
        (if self.place.is(name, Member::Whole) { self.new } else { name }).into()
    }

    /// Gives the types as they must be afterwards.
    fn types(&self, before: &Types) -> Types {
        let renamed = |(name, def): (&str, &TypeDef)| {
            let rename = |member, own: &mut String| {
                if self.place.is(name, member) {
                    *own = self.new.into();
                }
            };
            let fields = |variant, fields: &mut [Field]| {
                for field in fields {
                    field.ty = field.ty.renamed(&|name| self.type_name(name));
                    rename(Member::field(variant, field.id), &mut field.name);
                }
            };
            let mut def = def.clone();
            match &mut def {
                TypeDef::Struct(own) => fields(None, own),
                TypeDef::Enum(own) => {
                    own.other.iter_mut().for_each(|name| rename(Member::Other, name));
                    for variant in &mut own.variants {
                        rename(Member::Variant(variant.id), &mut variant.name);
                        fields(Some(variant.id), &mut variant.fields);
                    }
                }
                TypeDef::Flags(all) => {
                    all.iter_mut().for_each(|own| rename(Member::Flag(own.id), &mut own.name));
                }
                TypeDef::Newtype(own) => own.ty = own.ty.renamed(&|name| self.type_name(name)),
            }
            (self.type_name(name), def)
        };
        before.iter().map(renamed).collect()
    }

    /// Gives a step as it must be afterwards.
    fn step(&self, before: &Analysis, own: DraftStep<'_>) -> Step {
        let mut step = own.step.clone();
        let released = own.backward(self.place).filter(|place| place.member == Member::Whole);
        if let Some(released) = released.filter(|_| own.holds(before.types(), self.old)) {
            step.renamed_types.insert(released.type_name, self.new.into());
            step.renamed_types.retain(|old, new| old != new);
        }
        for action in &mut step.actions {
            let places = match action {
                Action::Move { to, .. } => &mut to[..],
                Action::Replace { to: place, .. } | Action::Fill(place, _) => {
                    std::slice::from_mut(place)
                }
                _ => continue,
            };
            places.iter_mut().for_each(|place| place.type_name = self.type_name(&place.type_name));
        }
        step
    }

    /// Returns the word for what is renamed.
    pub fn noun(&self) -> &'static str {
        members::noun(self.place.member)
    }
}
