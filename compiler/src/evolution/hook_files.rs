//! Finds the Rust file of each step that has hooks.

use std::path::{Path, PathBuf};

use savewright_model::StepId;

use super::Lineage;
use super::step_source::{self, StepSource};
use crate::diagnostic::{Code, Diagnostic, Span, show_path};
use crate::emit::stub::{self, HookStub};
use crate::history;
use crate::project::{MIGRATIONS, Project};

/// A step with hooks, and its file.
pub(crate) struct StepFile {
    /// The index of its root among the lineages.
    pub(crate) lineage: usize,
    pub(crate) step: StepId,
    /// Where the file is, or else where it belongs; from the project's folder.
    pub(crate) path: PathBuf,
}

/// Returns the name of the Rust file of a step.
pub fn step_file_name(step: StepId) -> String {
    format!("{}.rs", step.module())
}

/// Lists every step that needs a file.
pub(crate) fn all(project: &Project, lineages: &[Lineage]) -> Vec<StepFile> {
    let mut files = Vec::new();
    for (index, lineage) in lineages.iter().enumerate() {
        let steps = lineage.root.iter().flat_map(|root| root.timeline.steps());
        for (old, new) in steps.filter(|(_, new)| new.step.has_hooks()) {
            let step = StepId::between(&old.schema, &new.schema);
            let path = locate(project, lineages, lineage, step);
            files.push(StepFile { lineage: index, step, path });
        }
    }
    files
}

/// Finds a step's file, which stays where it is when its root is renamed or a second root arrives.
fn locate(project: &Project, all: &[Lineage], lineage: &Lineage, step: StepId) -> PathBuf {
    let shared = Path::new(MIGRATIONS).join(step_file_name(step));
    let needs_shared = |other: &&Lineage| {
        let released = other.history.as_ref().and_then(|h| h.get(step.to));
        released.is_some_and(|version| version.release.step.has_hooks())
            && in_own_folder(project, all, other, step).is_none()
    };
    let is_only_claimant = || {
        let mut claimants = all.iter().filter(needs_shared);
        claimants.next().is_some_and(|only| std::ptr::eq(only, lineage))
            && claimants.next().is_none()
    };
    match in_own_folder(project, all, lineage, step) {
        Some(path) => path,
        None if all.len() == 1 => shared,
        None if project.step_files.contains_key(&shared) && is_only_claimant() => shared,
        None => in_folder(&lineage.declared.name, step),
    }
}

fn in_own_folder(
    project: &Project,
    all: &[Lineage],
    root: &Lineage,
    step: StepId,
) -> Option<PathBuf> {
    let versions = root.history.iter().flat_map(|history| history.versions());
    let earlier = versions.rev().map(|version| &version.release.schema.root);
    let earlier = earlier.filter(|name| all.iter().all(|other| other.declared.name != **name));
    let mut paths =
        [&root.declared.name].into_iter().chain(earlier).map(|name| in_folder(name, step));
    paths.find(|path| project.step_files.contains_key(path))
}

pub(super) fn in_folder(root: &str, step: StepId) -> PathBuf {
    Path::new(MIGRATIONS).join(history::file_stem(root)).join(step_file_name(step))
}

/// Fills in each root's `hook_files`, and reports every file or method that is absent.
pub(super) fn find(project: &Project, lineages: &mut [Lineage], diagnostics: &mut Vec<Diagnostic>) {
    for StepFile { lineage, step, path } in all(project, lineages) {
        let lineage = &mut lineages[lineage];
        let Some(root) = &lineage.root else { continue };
        let mend = match step.to <= lineage.released() {
            true => "this step is released: restore its file from version control",
            false => "run `savewright scaffold`, and fill in what it writes",
        };
        let found = project.step_files.get(&path).map(|file| project.sources[*file].text());
        let faults = match found.map(StepSource::read) {
            None => vec![(format!("there is no {}", show_path(&path)), mend.to_owned())],
            Some(None) => Vec::new(),
            Some(Some(found)) => {
                let hooks = stub::hooks(root, step);
                hooks
                    .iter()
                    .filter_map(|hook| fault(hook, &found, &show_path(&path), mend))
                    .collect()
            }
        };
        let errors = faults.iter().map(|(fault, help)| missing(lineage, step, fault).help(help));
        diagnostics.extend(errors);
        if let Some(root) = &mut lineage.root {
            root.hook_files.insert(step, project.dir.join(path));
        }
    }
    // Other errors leave a draft's signatures open, but not that it needs a file.
    for lineage in lineages.iter().filter(|each| each.root.is_none() && each.draft_has_hooks) {
        let path = locate(project, lineages, lineage, StepId::after(lineage.released()));
        if !project.step_files.contains_key(&path) {
            let fault = format!("there is no {}", show_path(&path));
            let help = "`savewright scaffold` writes it once no other error is left";
            diagnostics
                .push(missing(lineage, StepId::after(lineage.released()), &fault).help(help));
        }
    }
}

fn missing(lineage: &Lineage, step: StepId, fault: &str) -> Diagnostic {
    let message = format!("the step {step} needs Rust, and {fault}");
    Diagnostic::error(Code::HookMissing, span_of_step(lineage, step), message)
        .note(format!("without it, no save from before version {} would load", step.to))
        .in_type(&lineage.declared.name)
        .in_version(step.to)
}

/// Says what is wrong with a hook's method, and how to mend it.
fn fault(hook: &HookStub, found: &StepSource, path: &str, mend: &str) -> Option<(String, String)> {
    let HookStub { name, rule, stub } = hook;
    let Some(count) = found.methods.get(name) else {
        return Some((format!("{path} has no `fn {name}` for `{rule}`"), mend.into()));
    };
    // A second `custom` on a type adds a parameter to a method that is already written.
    step_source::parameter_count(stub).filter(|expected| expected != count)?;
    let signature =
        stub.find("    fn ").zip(stub.rfind(" {")).and_then(|(at, end)| stub.get(at..end));
    let help = format!("give it this signature:\n{}", signature.unwrap_or(stub));
    Some((format!("`fn {name}` in {path} does not fit `{rule}`"), help))
}

fn span_of_step(lineage: &Lineage, step: StepId) -> Span {
    let released = lineage.history.as_ref().and_then(|h| h.get(step.to));
    let draft = lineage.blocks.first().map_or(lineage.declared.version_span, |block| block.head);
    released.map_or(draft, |version| version.head)
}
