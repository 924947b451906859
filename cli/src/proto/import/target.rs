//! The file that an import writes, and what becomes of the one that was there.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use savewright_compiler::ast::Items;
use savewright_compiler::diagnostic::{Diagnostic, FileId, Span};
use savewright_compiler::project::{Project, SCHEMA_EXTENSION, SCHEMAS};
use savewright_compiler::{front, history, validate};
use savewright_model::Types;

use crate::error::{Error, Result};
use crate::{files, output};

const MARK: &str =
    "// Written by `savewright import proto`; the next import replaces it. Checksum: ";

/// Writes the declarations to the file that declares one of the roots, or else to one named after
/// the first, and gives its path from the project's folder. The file keeps its migration blocks. If
/// a person wrote anything else in it, a copy is set aside.
pub fn write(
    project: &Project,
    roots: &BTreeSet<String>,
    types: &Types,
    declarations: &str,
) -> Result<PathBuf> {
    let name = history::file_stem(roots.first().map_or("save", String::as_str));
    let usual = Path::new(SCHEMAS).join(format!("{name}.{SCHEMA_EXTENSION}"));
    let path_of = |file: FileId| project.sources[file].path();
    let parsed = project.schemas.iter().map(|file| (*file, parse(project, *file, &mut Vec::new())));
    let mut files = Vec::from_iter(parsed);
    let has_root =
        |items: &Items| items.declarations.iter().any(|each| roots.contains(&each.name.value));
    let index = files.iter().position(|(_, items)| has_root(items));
    let index = index.or_else(|| files.iter().position(|(file, _)| path_of(*file) == usual));
    let earlier = index.map(|index| files.remove(index));

    for (file, items) in &files {
        let mut names = items.declarations.iter().map(|each| &each.name.value);
        if let Some(taken) = names.find(|name| types.get(name).is_some()) {
            return Err(Error::at(path_of(*file))(format!(
                "it already declares `{taken}`; remove that, or import all roots in one call with a --root for each"
            )));
        }
    }
    let path = earlier.as_ref().map_or(usual, |(file, _)| path_of(*file).to_owned());
    let declared = earlier.iter().flat_map(|(_, items)| &items.declarations);
    let mut saves = declared.filter(|each| each.version.is_some());
    if let Some(other) = saves.find(|save| !roots.contains(&save.name.value)) {
        return Err(Error::at(&path)(format!(
            "it also declares the root `{0}`; move that to another file, or add `--root {0}`",
            other.name
        )));
    }

    let mut text = marked(&path, declarations)?;
    if let Some((file, items)) = &earlier {
        let blocks = items.migrations.iter().map(|block| &project.sources[block.span]);
        text.extend(blocks.map(|block| format!("\n{block}\n")));
        if project.sources[*file].text().lines().next() != Some(&mark(project, *file, items)) {
            set_aside(&project.dir, &path)?;
        }
    }
    files::write(&project.dir.join(&path), text.as_bytes())?;
    Ok(path)
}

/// Puts the first line before the declarations, if they are valid.
fn marked(path: &Path, declarations: &str) -> Result<String> {
    let (mut scratch, mut errors) = (Project::default(), Vec::new());
    let file = scratch.add(path, declarations);
    let items = parse(&scratch, file, &mut errors);
    // A descriptor set can hold what neither protoc nor a schema allows.
    validate::validate(&items, &mut errors);
    errors.retain(Diagnostic::is_error);
    if !errors.is_empty() {
        output::diagnostics(&errors, &scratch.sources);
        let why = "these messages give no valid schema; nothing was written";
        return Err(Error::Failed(why.into()));
    }
    Ok(format!("{}\n\n{declarations}", mark(&scratch, file, &items)))
}

fn set_aside(dir: &Path, path: &Path) -> Result {
    let full = &dir.join(path);
    let (mut extension, mut number) = (format!("{SCHEMA_EXTENSION}.old"), 1);
    while full.with_extension(&extension).exists() {
        number += 1;
        extension = format!("{SCHEMA_EXTENSION}.old{number}");
    }
    fs::copy(full, full.with_extension(&extension)).map_err(Error::at(full))?;
    let (path, copy) = (path.display(), path.with_extension(extension));
    output::status(format_args!(
        "warning: {path} had text that no import wrote; it is kept as {}",
        copy.display()
    ));
    Ok(())
}

fn parse(project: &Project, file: FileId, errors: &mut Vec<Diagnostic>) -> Items {
    front::parse(&project.sources, project.sources.whole(file), errors)
}

/// Returns the first line of an imported file. Its checksum leaves out what `scaffold`, `release`
/// and `fmt` change: versions, migration blocks and spaces.
fn mark(project: &Project, file: FileId, items: &Items) -> String {
    let text = project.sources[file].text();
    let versions = items.declarations.iter().filter_map(|each| Some(each.version.as_ref()?.span));
    let skipped: Vec<Span> =
        versions.chain(items.migrations.iter().map(|block| block.span)).collect();
    let start = if text.starts_with(MARK) { text.find('\n').unwrap_or(text.len()) } else { 0 };
    let counted = text.bytes().enumerate().skip(start).filter(|(at, byte)| {
        !byte.is_ascii_whitespace() && !skipped.iter().any(|span| span.range().contains(at))
    });
    format!("{MARK}{:08x}", crc32fast::hash(&counted.map(|(_, byte)| byte).collect::<Vec<_>>()))
}
