//! Writes the hooks that step files lack, and leaves all their code as it is.

use savewright_model::{Link, StepId, Version};

use super::Write;
use crate::diagnostic::{Source, show_path};
use crate::emit::stub::{self, HookStub};
use crate::evolution::RootStatus;
use crate::evolution::hook_code::{HookCode, Role};
use crate::evolution::step_source::StepSource;
use crate::project::Project;
use crate::reuse::{self, Reuse};

/// Gives a step's file a stub or a copy for each hook that it lacks.
pub(super) fn missing(
    project: &Project,
    status: &RootStatus,
    link: Link<'_>,
    log: &mut Vec<String>,
) -> Option<Write> {
    let (step, path) = (link.id(), status.step_files.get(&link.id())?.clone());
    let own = project.step_files.get(&path).map(|file| &project.sources[*file]);
    let own = own.filter(|own| !own.text().trim().is_empty());
    if let Some(language) = project.step_layout.0.as_deref() {
        own.and_then(Source::first_undecodable).is_none().then_some(())?;
        let (text, duties) = (own.map(Source::text), Reuse::of(project, status, step).duties(link));
        let (found, mut stubs) = (language.methods(text.unwrap_or_default()), Vec::new());
        for hook in language.hooks(link).into_iter().filter(|hook| !found.contains_key(&hook.name))
        {
            log.push(format!("Wrote a stub to fill in: `{}` in {}", hook.name, show_path(&path)));
            let own = duties.iter().filter(|duty| duty.place == hook.place);
            let notes =
                own.map(|duty| format!("        {}\n{}", duty.mark, language.doubt(&duty.text)));
            stubs.push(String::from_iter(notes) + &hook.stub);
        }
        stubs.first()?;
        let text = language.with_hooks(text, status.identity(), step, &stubs.join("\n"));
        return Some(Write {
            bytes: own.map_or(text.clone().into(), |own| rewritten(own, text)),
            path,
        });
    }
    let mut text =
        without_waiting_hooks(project, status, step).or(own.map(|own| own.text().into()));
    let found = match &text {
        Some(text) => {
            StepSource::read(text).filter(|_| own.and_then(Source::first_undecodable).is_none())?
        }
        None => StepSource::default(),
    };
    let mut hooks = stub::hooks(link);
    hooks.retain(|hook| !found.methods.contains_key(&hook.name));
    hooks.first()?;
    let stubs = hooks.clone();
    let extras = Reuse::of(project, status, step).fill(link, &mut hooks);
    match &mut text {
        Some(text) => add(text, &found, &hooks, step),
        None => text = Some(stub::file(step, &hooks)),
    }
    let mut text = text?;
    extras.add_to(&mut text, step);
    log.extend(hooks.iter().zip(&stubs).map(|(hook, stub)| {
        let what = match hook.stub.contains("compile_error!") {
            _ if hook == stub => "Wrote a stub to fill in",
            true => "Wrote a hook that needs a look",
            false => "Copied a hook",
        };
        format!("{what}: `{}` in {}", hook.name, show_path(&path))
    }));
    Some(Write { bytes: own.map_or(text.clone().into(), |own| rewritten(own, text)), path })
}

/// Completes the file of one step to a draft that has no other error.
pub fn draft_stubs(project: &Project, status: &RootStatus, step: StepId) -> Option<Write> {
    missing(project, status, status.root.as_ref()?.timeline.link(step)?, &mut Vec::new())
}

/// Puts another line's hook beside each one that the step has for the same place.
pub(super) fn beside(
    project: &Project,
    status: &RootStatus,
    step: StepId,
    reuse: &Reuse,
    log: &mut Vec<String>,
) -> Option<Write> {
    let (own, path) = (HookCode::of(project, status, step)?, status.step_files[&step].clone());
    let mut text = own.text.to_owned();
    reuse.beside(status.link(step)?, &own).add_to(&mut text, step);
    (text != own.text).then(|| {
        log.push(format!("Wrote a hook that needs a look, in {}", show_path(&path)));
        Write { bytes: rewritten(&project.sources[project.step_files[&path]], text), path }
    })
}

/// Gives the bytes of a file with a new text. The start and the end that stay keep theirs.
fn rewritten(source: &Source, text: String) -> Vec<u8> {
    let old = source.text();
    let same = |(a, b): (char, char)| (a == b).then_some(a.len_utf8());
    let start: usize = old.chars().zip(text.chars()).map_while(same).sum();
    let end: usize =
        old[start..].chars().rev().zip(text[start..].chars().rev()).map_while(same).sum();
    source.edited(&[(start..old.len() - end, text[start..text.len() - end].into())])
}

/// Gives the text of a join's file without the hooks that waited for the draft's, if those have come.
fn without_waiting_hooks(project: &Project, status: &RootStatus, step: StepId) -> Option<String> {
    let step = status.joins().find(|join| *join == step)?;
    let [own, draft] = [step, status.main_step()].map(|step| HookCode::of(project, status, step));
    let (own, draft) = own.zip(draft)?;
    let mut text = own.text.to_owned();
    for name in Vec::from_iter(own.stale_copies(&draft)).into_iter().rev() {
        let Some(range) = own.find(Role::Hook, name).map(|hook| hook.range.clone()) else {
            continue;
        };
        if reuse::is_waiting(&text[range.clone()]) {
            text.replace_range(text[..range.start].trim_end().len()..range.end, "");
        }
    }
    Some(text)
}

fn add(text: &mut String, found: &StepSource, hooks: &[HookStub], step: StepId) {
    let Some(brace) = found.impl_end else {
        // Inner doc comments may stand only at the top of a file.
        let whole = stub::file(step, hooks);
        text.extend((!text.ends_with('\n')).then_some('\n'));
        return text.extend(whole.split_inclusive('\n').filter(|line| !line.starts_with("//!")));
    };
    let stubs: String = hooks.iter().flat_map(|hook| ["\n", &hook.stub]).collect();
    let versions = [step.from, step.to].map(Version::module);
    let is_used = |name: &&String| stubs.contains(&format!("{name}::"));
    let lacking = versions.iter().filter(is_used).filter(|name| !found.imported.contains(name));
    let uses: String = lacking.map(|name| format!("\nuse super::{name};")).collect();
    let mut edits = vec![(text[..brace].trim_end_matches([' ', '\t']).len(), stubs)];
    edits.extend(found.uses_end.map(|end| (end, uses)));
    edits.sort();
    edits.into_iter().rev().for_each(|(at, new)| text.insert_str(at, &new));
}
