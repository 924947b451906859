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
use savewright_compiler::diagnostic::{Diagnostic, nearest};
use savewright_compiler::print::Printer;
use savewright_compiler::project::{self, Project};
use savewright_compiler::{front, history, validate};
use savewright_model::{Schema, Timeline, TypeDef, Version};
use target::Target;
use translator::{Reserved, Translation, flat_name};

use crate::error::{Error, Result};
use crate::output;

/// Writes the schema of `roots` into the project in `dir`. After an error nothing is written.
pub fn import(dir: &Path, paths: &[PathBuf], includes: &[PathBuf], roots: &[String]) -> Result {
    let pool = pool::read(paths, includes)?;
    let roots = roots.iter().map(|name| find_root(&pool, name)).collect::<Result<Vec<_>>>()?;
    let mut translation = translate(&pool, &roots);
    let project = match project::exists(dir)? {
        true => Project::read(dir)?,
        false => Project { dir: dir.to_owned(), ..Project::default() },
    };
    let past = released(&project)?;
    report(&mut translation, &pool, &past)?;

    let names = roots.iter().map(|root| flat_name(root.full_name(), root.package_name()));
    let names: BTreeSet<_> = names.collect();
    let schemas: Vec<_> = names.iter().map(|name| next_schema(name, &translation, &past)).collect();
    let text = schema_text(&translation, &schemas);
    let target = Target::find(&project, &names, &translation.types)?;
    check(&target.path, &text)?;
    target.write(&text)?;
    for schema in &schemas {
        let is_released = past.iter().any(|timeline| timeline.current().schema == *schema);
        let state = if is_released { "is unchanged at" } else { "is a draft of" };
        let (path, Schema { root, version, .. }) = (target.path.display(), schema);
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
            let hint = nearest(name, known).map(|near| format!("; did you mean `{near}`?"));
            format!("there is no message `{name}` in these files{}", hint.unwrap_or_default())
        }
    }))
}

fn released(project: &Project) -> Result<Vec<Timeline>> {
    let histories = project.histories.iter().map(|file| history::read(&project.sources, *file));
    let histories =
        histories.collect::<std::result::Result<Vec<_>, _>>().map_err(|diagnostic| {
            output::diagnostics(&[*diagnostic], &project.sources);
            Error::Findings
        })?;
    Ok(histories.iter().filter_map(|history| Some(history.to_root()?.timeline)).collect())
}

/// The released version if the meaning is the same, else the one after it.
fn next_schema(root: &str, translation: &Translation, past: &[Timeline]) -> Schema {
    let types = translation.types.reachable_from(root);
    let last = past.iter().map(|each| &each.current().schema).find(|last| last.root == root);
    let version = match last {
        Some(last) if last.types == types => last.version,
        _ => last.map_or(Version::FIRST, |last| last.version.next()),
    };
    Schema { root: root.into(), version, types }
}

fn schema_text(translation: &Translation, roots: &[Schema]) -> String {
    let printer = Printer::new(&translation.types).with_notes(&translation.notes);
    let others =
        translation.types.iter().filter(|(name, _)| roots.iter().all(|each| each.root != *name));
    let others = others.map(|(name, def)| printer.declaration(name, def));
    roots.iter().map(|root| printer.root(root)).chain(others).collect::<Vec<_>>().join("\n")
}

/// Validates the schema, since a descriptor set can hold what neither protoc nor a schema allows.
fn check(path: &Path, text: &str) -> Result {
    let (mut project, mut diagnostics) = (Project::default(), Vec::new());
    let file = project.add(path, text);
    let items = front::parse(&project.sources, project.sources.whole(file), &mut diagnostics);
    validate::validate(&items, &mut diagnostics);
    diagnostics.retain(Diagnostic::is_error);
    output::diagnostics(&diagnostics, &project.sources);
    match diagnostics.is_empty() {
        true => Ok(()),
        false => {
            Err(Error::Failed("these messages give no valid schema; nothing was written".into()))
        }
    }
}

fn report(translation: &mut Translation, pool: &DescriptorPool, past: &[Timeline]) -> Result {
    for place in translation.reserved.iter().filter_map(|each| unguarded(each, past)) {
        translation.losses.add(Loss::Reserved, place);
    }
    if translation.errors.is_empty() {
        for name in left_out(translation, pool) {
            translation.losses.add(Loss::Unreached, name);
        }
    }
    for warning in translation.losses.warnings() {
        output::status(format_args!("warning: {warning}"));
    }
    for error in &translation.errors {
        output::status(format_args!("error: {error}"));
    }
    if translation.errors.is_empty() { Ok(()) } else { Err(Error::Findings) }
}

/// Lists the reserved IDs that the history has not seen, and so cannot keep from being used.
fn unguarded(reserved: &Reserved, past: &[Timeline]) -> Option<String> {
    let mut seen = BTreeSet::new();
    for release in past.iter().flat_map(Timeline::releases) {
        match release.schema.types.get(&reserved.type_name) {
            Some(TypeDef::Enum(def)) => seen.extend(def.variants.iter().map(|v| i64::from(v.id))),
            def => seen.extend(def.into_iter().flat_map(TypeDef::fields).map(|f| i64::from(f.id))),
        }
    }
    let unseen = reserved.ids.iter().filter(|ids| !(*ids).clone().all(|id| seen.contains(&id)));
    let spelled = unseen.map(|ids| match ids.start() == ids.end() {
        true => ids.start().to_string(),
        false => format!("{} to {}", ids.start(), ids.end()),
    });
    let spelled = spelled.collect::<Vec<_>>().join(", ");
    (!spelled.is_empty()).then(|| format!("{} reserves {spelled}", reserved.place))
}

fn left_out(translation: &Translation, pool: &DescriptorPool) -> Vec<String> {
    let kept: BTreeSet<_> = translation.full_names.values().map(String::as_str).collect();
    let messages = pool.all_messages().filter(|each| !each.is_map_entry());
    let messages = messages.map(|each| each.full_name().to_owned());
    let all = messages.chain(pool.all_enums().map(|each| each.full_name().to_owned()));
    let is_lost =
        |name: &String| !kept.contains(name.as_str()) && !name.starts_with("google.protobuf.");
    all.filter(is_lost).map(|name| format!("`{name}`")).collect()
}
