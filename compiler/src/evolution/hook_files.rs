//! Finds the file of each step that has hooks.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use savewright_model::{Link, StepId};

use super::hook_code::HookCode;
use super::step_source::{self, StepSource};
use super::{RootStatus, nesting};
use crate::diagnostic::{Code, Diagnostic, show_path};
use crate::emit::stub::{self, HookStub};
use crate::history;
use crate::project::{Project, StepLayout};

/// Finds a step's file, which stays where it is when its root is renamed or a second root arrives.
pub fn locate(project: &Project, all: &[RootStatus], status: &RootStatus, step: StepId) -> PathBuf {
    let (layout, shared) = (&project.step_layout, project.step_layout.shared(step));
    let in_own_folder = |root: &RootStatus| {
        let releases = root.history.iter().flat_map(|history| history.timeline.releases());
        let earlier = releases.rev().map(|release| &release.schema.root);
        let earlier = earlier.filter(|name| all.iter().all(|other| other.declared.name != **name));
        let names = [&root.declared.name].into_iter().chain(earlier);
        names
            .map(|name| in_folder(layout, name, step))
            .find(|path| project.step_files.contains_key(path))
    };
    let needs_shared = |other: &&RootStatus| {
        let released = other.history.as_ref().and_then(|history| history.timeline.link(step));
        released.is_some_and(|link| link.step.has_hooks()) && in_own_folder(other).is_none()
    };
    let claimants = all.iter().filter(needs_shared).map(|other| &other.declared.name);
    let is_only_claimant = || claimants.clone().eq([&status.declared.name]);
    match in_own_folder(status) {
        Some(path) => path,
        None if all.len() == 1 => shared,
        None if project.step_files.contains_key(&shared) && is_only_claimant() => shared,
        None => in_folder(layout, &status.declared.name, step),
    }
}

/// Gives the path of a step's file in a project with several roots.
pub(super) fn in_folder(layout: &StepLayout, root: &str, step: StepId) -> PathBuf {
    let folder = if layout.0.is_some() { root.into() } else { history::file_stem(root) };
    layout.folder().join(folder).join(layout.file_name(step))
}

/// Says where each step's file belongs, and reports every file or method that a build would lack.
pub(super) fn find(
    project: &Project,
    statuses: &mut [RootStatus],
    diagnostics: &mut Vec<Diagnostic>,
) {
    let hooked = |link: Link<'_>| link.step.has_hooks().then(|| link.id());
    for index in 0..statuses.len() {
        let status = &statuses[index];
        let released = status.history.iter().flat_map(|history| history.timeline.links());
        // Other errors leave a draft's signatures open, but not that it needs a file.
        let drafted = status.plans.iter().filter(|(_, plan)| plan.step.has_hooks());
        let drafted =
            Vec::from_iter(drafted.map(|(step, _)| *step).filter(|_| status.draft.is_some()));
        let all = released.filter_map(hooked).chain(drafted.clone());
        let paths =
            BTreeMap::from_iter(all.map(|step| (step, locate(project, statuses, status, step))));
        let compiled = status.root.as_ref().map(|root| root.timeline.steps().filter_map(hooked));
        let compiled = compiled.map_or(drafted, Vec::from_iter);
        let status = &mut statuses[index];
        status.step_files = paths;
        for step in compiled {
            let path = &status.step_files[&step];
            diagnostics.extend(check(project, status, step, path));
            if let Some(root) = &mut status.root {
                root.hook_files.insert(step, project.dir.join(path));
            }
        }
    }
}

/// Reports each hook of a join that copies a hook of the draft as that no longer is.
fn stale_copies(project: &Project, status: &RootStatus, step: StepId) -> Vec<(String, String)> {
    let read = |step| HookCode::of(project, status, step);
    let main = status.main_step();
    let Some(copies) = status.joins().find(|join| *join == step).and_then(read) else {
        return Vec::new();
    };
    let Some(originals) = read(main) else { return Vec::new() };
    let path = show_path(&status.step_files[&step]);
    let fault = |name| {
        let fault = format!("`fn {name}` in {path} is a copy of a hook of {main} that has changed");
        let help = "run `savewright scaffold` to copy it again, after you delete it if it has code; \
                    or fix it by hand, and delete the `, at …` from its `Copied from` line";
        (fault, help.to_owned())
    };
    copies.stale_copies(&originals).map(fault).collect()
}

fn check(project: &Project, status: &RootStatus, step: StepId, path: &Path) -> Vec<Diagnostic> {
    let help = match step.to <= status.released() {
        true => "this step is released: restore its file from version control",
        false if status.root.is_some() => "run `savewright scaffold`, and fill in what it writes",
        false => "`savewright scaffold` writes it once no other error is left",
    };
    let released = status
        .history
        .as_ref()
        .and_then(|history| history.timeline.get(step.to).map(|_| history.head(step.to)));
    let draft =
        status.blocks_of(step).next().map_or(status.declared.version_span, |block| block.head);
    let language = project.step_layout.0.as_deref();
    let error = |(fault, help): (String, String)| {
        let message = format!("the step {step} needs a hook, and {fault}");
        Diagnostic::error(Code::HookMissing, released.unwrap_or(draft), message)
            .note(format!("without it, no save from before version {} would load", step.to))
            .help(help)
            .in_type(&status.declared.name)
            .in_version(step.to)
    };
    let name = show_path(path);
    let Some(file) = project.step_files.get(path) else {
        return vec![error((format!("there is no {name}"), help.to_owned()))];
    };
    let text = project.sources[*file].text();
    let link = status.root.as_ref().and_then(|root| root.timeline.link(step));
    if let Some((language, link)) = language.zip(link) {
        let found = language.methods(text);
        let fault = |HookStub { name: method, rule, stub, parameters, .. }| match found.get(&method)
        {
            None => Some((format!("{name} has no `{method}` for `{rule}`"), help.into())),
            Some(count) if *count == parameters.len() => None,
            Some(_) => Some((
                format!("`{method}` in {name} does not fit `{rule}`"),
                format!("give it this signature:\n{stub}"),
            )),
        };
        return language.hooks(link).into_iter().filter_map(fault).map(error).collect();
    }
    let found = StepSource::read(text);
    // A released step's file was accepted once, and rustc checks its hooks.
    if found.is_none() && language.is_none() && released.is_none() && nesting::is_too_deep(text) {
        let help = format!("split each expression of more than {} tokens", nesting::LIMIT);
        let fault = error((format!("{name} nests too deeply to be checked"), help));
        return vec![Diagnostic { code: Code::Limit, ..fault }];
    }
    let Some((link, found)) = link.zip(found) else { return Vec::new() };
    let faults = stub::hooks(link).into_iter().filter_map(|hook| fault(&hook, &found, &name, help));
    faults.chain(stale_copies(project, status, step)).map(error).collect()
}

/// Says what is wrong with a hook's method, and how to fix it.
fn fault(hook: &HookStub, found: &StepSource, path: &str, help: &str) -> Option<(String, String)> {
    let HookStub { name, rule, stub, .. } = hook;
    let Some(count) = found.methods.get(name) else {
        return Some((format!("{path} has no `fn {name}` for `{rule}`"), help.into()));
    };
    // A second `custom` on a type adds a parameter to a method that is already written.
    step_source::parameter_count(stub).filter(|expected| expected != count)?;
    let signature =
        stub.find("    fn ").zip(stub.rfind(" {")).and_then(|(at, end)| stub.get(at..end));
    let help = format!("give it this signature:\n{}", signature.unwrap_or(stub));
    Some((format!("`fn {name}` in {path} does not fit `{rule}`"), help))
}
