//! Finds the hooks of another line whose work a step's file lacks, though it has a hook for the place.

use savewright_model::{Link, Place, StepId};

use super::copy::Copy;
use super::{Part, Reuse};
use crate::diagnostic::{Code, Diagnostic, show_path};
use crate::emit::stub;
use crate::evolution::RootStatus;
use crate::evolution::hook_code::{HookCode, MARK, Role};
use crate::project::Project;

/// Reports each such hook. The rules cannot show it, since one rule stands for all of a type's hooks.
pub(crate) fn uncopied_hooks(project: &Project, status: &RootStatus) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    let steps = [status.main_step()].into_iter().chain(status.joins());
    for step in steps.filter(|step| !status.lines(*step).is_empty()) {
        errors.extend(unmarked(project, status, step).into_iter().flatten());
        let Some((link, own)) = status.link(step).zip(HookCode::of(project, status, step)) else {
            continue;
        };
        let path = show_path(&status.step_files[&step]);
        for (name, part, _) in Reuse::of(project, status, step).uncopied(link, &own) {
            let (from, rules, other) = (step.from, &part.original_rules, part.step);
            let message = format!("saves of version {from} would miss a hook for `{rules}`");
            let note =
                format!("the step {other} has it, and `fn {name}` in {path} has no copy of it");
            let help = "run `savewright scaffold`, which puts a copy beside that hook";
            errors.push(status.error(Code::NoPath, message).note(note).help(help));
        }
    }
    errors
}

/// Does the same for hooks that are not Rust. A person copies those, and leaves a mark.
fn unmarked(project: &Project, status: &RootStatus, step: StepId) -> Option<Vec<Diagnostic>> {
    let (language, link) = project.step_layout.0.as_deref().zip(status.link(step))?;
    let path = status.step_files.get(&step)?;
    let text = project.sources[*project.step_files.get(path)?].text();
    let (found, hooks) = (language.methods(text), language.hooks(link));
    let error = |Duty { place, mark, text: duty }| {
        let name = &hooks.iter().find(|hook| hook.place == place)?.name;
        let message = format!("saves of version {} would miss a hook of another branch", step.from);
        let help = format!(
            "see to that in `{name}` in {}, and put this line above it: `{mark}`",
            show_path(path)
        );
        (found.contains_key(name) && !text.contains(&mark))
            .then(|| status.error(Code::NoPath, message).note(duty).help(help))
    };
    Some(Reuse::of(project, status, step).duties(link).into_iter().filter_map(error).collect())
}

/// Work of another line that a hook must take over, where no code can be copied for it.
pub(crate) struct Duty {
    /// What that hook is for.
    pub(crate) place: Place,
    /// The comment that says that it has.
    pub(crate) mark: String,
    pub(crate) text: String,
}

impl Reuse {
    /// Lists all that the hooks of this step must take over.
    pub(crate) fn duties(&self, link: Link<'_>) -> Vec<Duty> {
        let hooks = link.step.hooks(&link.old.types, &link.new.types);
        let mark = |step, what: &str| format!("{MARK}{step}: {what}.");
        let parts = self.parts.iter().map(|Part { step, original_rules, place, owner, doubts, .. }| {
            let own = place.as_ref().filter(|place| hooks.iter().any(|hook| hook.place == **place));
            let duty = format!("the step {step} has a hook for `{original_rules}`: do its work here, unless these saves have had it");
            let text = Vec::from_iter([&duty].into_iter().chain(doubts).map(String::as_str)).join("; ");
            Duty { place: own.unwrap_or(owner).clone(), mark: mark(*step, &original_rules.replace('`', "")), text }
        });
        let losses = self.losses_of(link.step).map(|loss| Duty {
            place: loss.owner.clone(),
            mark: mark(loss.step, &loss.owner.type_name),
            text: loss.reason.clone(),
        });
        parts.chain(losses).collect()
    }

    /// Lists them, each with the name of the hook that must do its work.
    pub(super) fn uncopied(
        &self,
        link: Link<'_>,
        own: &HookCode<'_>,
    ) -> Vec<(String, &Part, &Copy)> {
        let stubs = stub::hooks(link);
        let words = |text: &str| text.split_whitespace().collect::<String>();
        let each = self.parts.iter().filter_map(|part| {
            let stub_for = |place: &Place| stubs.iter().find(|stub| stub.place == *place);
            let stub = part.place.as_ref().and_then(stub_for).or_else(|| stub_for(&part.owner))?;
            let (hook, copy) = (own.find(Role::Hook, &stub.name)?, part.copy.as_ref()?);
            let is_there = words(&copy.body) == words(&own.text[hook.marks[1]..hook.range.end])
                || own.has_copy_of(&stub.name, part.step, &copy.sources);
            (!is_there && !copy.is_stub).then(|| (stub.name.clone(), part, copy))
        });
        each.collect()
    }
}
