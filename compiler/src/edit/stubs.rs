//! Writes the stubs that step files lack, and leaves all their code as it is.

use savewright_model::{StepId, Version};

use super::{Write, apply, relative};
use crate::checked::Root;
use crate::diagnostic::{Edit, FileId, Sources, show_path};
use crate::emit::stub::{self, HookStub};
use crate::evolution::step_source::StepSource;
use crate::project::Project;

pub(super) fn missing(project: &Project, root: &Root, log: &mut Vec<String>) -> Vec<Write> {
    let mut writes = Vec::new();
    for (&step, path) in &root.hook_files {
        let path = relative(project, path).to_owned();
        let (mut hooks, name) = (stub::hooks(root, step), show_path(&path));
        let own = project.step_files.get(&path).map(|file| (*file, &project.sources[*file]));
        if let Some((file, own)) = own.filter(|(_, own)| !own.text().trim().is_empty()) {
            let found = StepSource::read(own.text()).filter(|_| own.first_undecodable().is_none());
            let Some(found) = found else { continue };
            hooks.retain(|hook| !found.methods.contains_key(&hook.name));
            if !hooks.is_empty() {
                let edits = additions(&project.sources, file, &found, &hooks, (root, step));
                writes.extend(apply(project, edits));
            }
        } else {
            writes.push(Write { path, bytes: stub::file(root, step).into() });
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
