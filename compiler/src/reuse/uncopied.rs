//! Finds the hooks of another line whose work a step's file lacks, though it has a hook for the place.

use savewright_model::{Link, Place};

use super::copy::Copy;
use super::{Part, Reuse};
use crate::diagnostic::{Code, Diagnostic, show_path};
use crate::emit::stub;
use crate::evolution::RootStatus;
use crate::evolution::hook_code::{HookCode, Role};
use crate::project::Project;

/// Reports each such hook. The rules cannot show it, since one rule stands for all of a type's hooks.
pub(crate) fn uncopied_hooks(project: &Project, status: &RootStatus) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    let steps = [status.main_step()].into_iter().chain(status.joins());
    for step in steps.filter(|step| !status.lines(*step).is_empty()) {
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

impl Reuse {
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
