//! Writes the stubs that step files lack, and leaves all their code as it is.

use savewright_model::{StepId, Version};

use super::{Write, apply};
use crate::checked::Root;
use crate::diagnostic::{Edit, FileId, Sources, show_path};
use crate::emit::stub::{self, HookStub};
use crate::evolution::Lineage;
use crate::evolution::hook_files::{self, StepFile};
use crate::evolution::step_source::StepSource;
use crate::project::Project;

pub(super) fn missing(
    project: &Project,
    lineages: &[Lineage],
    log: &mut Vec<String>,
) -> Vec<Write> {
    let mut writes = Vec::new();
    for StepFile { lineage, step, path } in hook_files::all(project, lineages) {
        let Some(root) = &lineages[lineage].root else { continue };
        let (mut hooks, name) = (stub::hooks(root, step), show_path(&path));
        let file = project.step_files.get(&path).copied();
        match file.filter(|file| !project.sources[*file].text().trim().is_empty()) {
            None => writes.push(Write { path, bytes: stub::file(root, step).into() }),
            Some(file) => {
                let own = &project.sources[file];
                let found =
                    StepSource::read(own.text()).filter(|_| own.first_undecodable().is_none());
                let Some(found) = found else { continue };
                hooks.retain(|hook| !found.methods.contains_key(&hook.name));
                if !hooks.is_empty() {
                    let edits = additions(&project.sources, file, &found, &hooks, (root, step));
                    writes.extend(apply(project, edits));
                }
            }
        }
        let line = |hook: &HookStub| format!("Wrote a stub to fill in: `{}` in {name}", hook.name);
        log.extend(hooks.iter().map(line));
    }
    writes
}

fn additions(
    sources: &Sources,
    file: FileId,
    found: &StepSource,
    hooks: &[HookStub],
    (root, step): (&Root, StepId),
) -> Vec<Edit> {
    let Some(brace) = found.impl_end else {
        // Inner doc comments may stand only at the top of a file.
        let whole = stub::file(root, step);
        let lines = whole.split_inclusive('\n').filter(|line| !line.starts_with("//!"));
        return vec![Edit::append(sources, file, &lines.collect::<String>())];
    };
    let text = sources[file].text();
    let insert = |at, text| Edit::insert(file, at, text);
    let stubs: String = hooks.iter().flat_map(|hook| ["\n", &hook.stub]).collect();
    let versions = [step.from, step.to].map(Version::module);
    let is_used = |name: &&String| stubs.contains(&format!("{name}::"));
    let lacking = versions.iter().filter(is_used).filter(|name| !found.imported.contains(name));
    let uses: String = lacking.map(|name| format!("\nuse super::{name};")).collect();
    let mut edits = vec![insert(text[..brace].trim_end_matches([' ', '\t']).len(), stubs)];
    edits.extend(found.uses_end.map(|end| insert(end, uses)));
    edits
}
