//! A schema from .proto files: the same bytes, the same names, and a word about all that is lost.

mod losses;
mod messages;
mod origin;
mod pool;
mod reserved;
mod target;
mod translator;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use losses::Loss;
use messages::translate;
use protox::prost_reflect::{DescriptorPool, MessageDescriptor};
use savewright_compiler::history;
use savewright_compiler::print::Printer;
use savewright_compiler::project::{self, Project};
use savewright_model::{Schema, Timeline, Types, Version};
use translator::{Translator, flat_name};

use crate::error::{Error, Result, did_you_mean};
use crate::output;

/// Writes the schema of `roots` into the project in `dir`. After an error nothing is written.
pub fn import(dir: &Path, paths: &[PathBuf], includes: &[PathBuf], roots: &[String]) -> Result {
    let pool = pool::read(paths, includes)?;
    let roots = roots.iter().map(|name| find_root(&pool, name)).collect::<Result<Vec<_>>>()?;
    let project = match project::exists(dir)? {
        true => crate::workspace::read_project(dir)?,
        false => Project { dir: dir.to_owned(), ..Project::default() },
    };
    let past = released(&project)?;
    let mut translator = translate(&pool, &roots, &past);
    report(&mut translator, &pool)?;
    let Translator { types, notes, .. } = &translator;

    let names = roots.iter().map(|root| flat_name(root.full_name(), root.package_name()));
    let names: BTreeSet<_> = names.collect();
    let schemas: Vec<_> = names.iter().map(|name| next_schema(name, types, &past)).collect();
    let text = Printer::new(types).with_notes(notes).file(&schemas);
    let path = target::write(&project, &names, types, &text)?;
    for schema in &schemas {
        let is_released = past.iter().any(|timeline| timeline.current().schema == *schema);
        let state = if is_released { "is unchanged at" } else { "is a draft of" };
        let (path, Schema { root, version, .. }) = (path.display(), schema);
        output::status(format_args!("wrote {path}: `{root}` {state} version {version}"));
    }
    Ok(())
}

/// Finds a message by its full name, or by an end of one that only one message has.
fn find_root(pool: &DescriptorPool, name: &str) -> Result<MessageDescriptor> {
    let messages: Vec<_> = pool.all_messages().filter(|each| !each.is_map_entry()).collect();
    let (name, ending) = (name.trim_start_matches('.'), format!(".{name}"));
    let with = |test: &dyn Fn(&MessageDescriptor) -> bool| {
        Some(messages.iter().filter(|each| test(each)).collect::<Vec<_>>())
            .filter(|found| !found.is_empty())
    };
    let found = with(&|each| each.full_name() == name)
        .or_else(|| with(&|each| flat_name(each.full_name(), each.package_name()) == name))
        .or_else(|| with(&|each| each.full_name().ends_with(&ending)));
    Err(Error::WrongCall(match found.as_deref() {
        Some([only]) => return Ok((*only).clone()),
        Some(several) => {
            let names: Vec<_> = several.iter().map(|each| each.full_name()).collect();
            format!("`{name}` could be any of {}; pass the full name", names.join(", "))
        }
        None => {
            let known = messages.iter().flat_map(|each| [each.name(), each.full_name()]);
            format!("there is no message `{name}` in these files{}", did_you_mean(name, known))
        }
    }))
}

fn released(project: &Project) -> Result<Vec<Timeline>> {
    let timelines = history::read_all(project).map(|history| {
        history.map(|history| history.timeline).map_err(|error| {
            output::diagnostics(&[*error], &project.sources);
            Error::Findings
        })
    });
    timelines.collect()
}

/// Returns the released version if the meaning is the same, else the one after it.
fn next_schema(root: &str, types: &Types, past: &[Timeline]) -> Schema {
    let types = types.reachable_from(root);
    let last = past.iter().map(|each| &each.current().schema).find(|last| last.root == root);
    let version = match last {
        Some(last) if last.types == types => last.version,
        _ => last.map_or(Version::FIRST, |last| last.version.next()),
    };
    Schema { root: root.into(), version, types }
}

fn report(translator: &mut Translator<'_>, pool: &DescriptorPool) -> Result {
    if translator.errors.is_empty() {
        for name in left_out(translator, pool) {
            translator.warn(&format!("`{name}`"), Loss::Unreached);
        }
    }
    for (loss, places) in &translator.losses {
        output::status(format_args!("warning: {}", loss.warning(places)));
    }
    for error in &translator.errors {
        output::status(format_args!("error: {error}"));
    }
    if translator.errors.is_empty() { Ok(()) } else { Err(Error::Findings) }
}

fn left_out(translator: &Translator<'_>, pool: &DescriptorPool) -> Vec<String> {
    let kept: BTreeSet<_> = translator.full_names.values().map(String::as_str).collect();
    let messages = pool.all_messages().filter(|each| !each.is_map_entry());
    let messages = messages.map(|each| each.full_name().to_owned());
    let all = messages.chain(pool.all_enums().map(|each| each.full_name().to_owned()));
    let is_lost =
        |name: &String| !kept.contains(name.as_str()) && !name.starts_with("google.protobuf.");
    all.filter(is_lost).collect()
}
