//! `savewright verify`

use std::path::{Path, PathBuf};

use indicatif::ProgressBar;
use savewright::__tools::{Document, json_string};
use savewright::Format;
use savewright_compiler::diagnostic::printable;

use crate::error::{Error, Result};
use crate::output;
use crate::saves::Saves;

#[derive(clap::Args)]
pub struct Args {
    /// Binary or JSON saves
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
}

pub fn run(args: &Args, saves: &Saves<'_>) -> Result {
    // It draws on stderr, and only on a terminal.
    let progress = ProgressBar::new(args.files.len() as u64);
    let mut failed = 0;
    for path in &args.files {
        let lines = verify(path, saves).unwrap_or_else(|error| {
            failed += 1;
            vec![format!("error: {}", error.message())]
        });
        let lines = lines.iter().map(|line| printable(line).replace('\n', " ") + "\n");
        progress.suspend(|| output::data(lines.collect::<String>()))?;
        progress.inc(1);
    }
    progress.finish_and_clear();
    if args.files.len() > 1 {
        output::status(format_args!("{} sound, {failed} not", args.files.len() - failed));
    }
    if failed == 0 { Ok(()) } else { Err(Error::Findings) }
}

/// Verifies one file. Returns its warnings, and then a line with what was and was not checked.
fn verify(path: &Path, saves: &Saves<'_>) -> Result<Vec<String>> {
    let (file, options) = (saves.file(path)?, saves.options(Format::Binary));
    let header = file.header(&options).map_err(Error::at(path))?;
    let (mut checked, mut unchecked) = (Vec::new(), Vec::new());
    checked.extend(file.is_binary().then_some("checksums"));
    checked.push("constraints");
    match (file.is_signed(), saves.has_key()) {
        (false, _) => {}
        (true, true) => checked.push("signature"),
        (true, false) => unchecked.push("signature (pass --key-file)".to_owned()),
    }
    let (root, mut warnings) = if saves.has_game()? {
        let timeline = saves.timeline_or(&header, "cannot judge it as the game would");
        let timeline = timeline.map_err(Error::in_file(path))?;
        let warnings = file.check_loads(timeline, &options).map_err(Error::at(path))?;
        let (own, current) =
            (timeline.find(header.schema_version(), header.fingerprint), timeline.current());
        checked.push("fit with the game's history");
        if own.map_or(header.schema_version(), |own| own.schema.version) < current.schema.version {
            let version = current.schema.version;
            unchecked.push(format!(
                "migration to version {version} (`savewright migrate --check` runs it)"
            ));
        }
        (own.unwrap_or(current).schema.root.clone(), warnings)
    } else {
        let document = Document::read(&file, &options, |header| saves.timeline(header));
        let document = document.map_err(Error::in_file(path))?;
        let mut warnings = document.verify(&options).map_err(Error::at(path))?;
        warnings.extend(document.mend_warnings());
        unchecked.push("fit with the game's history (name its folder with -C)".into());
        (document.schema.root, warnings)
    };
    let mods = file
        .verify_mods(&options)
        .map_err(|error| Error::at(path)(format!("{error}; the game's own data is sound")))?;
    warnings.extend(mods.warnings);
    let mods = mods.versions.iter();
    let mods =
        mods.map(|(name, version)| format!("the mod {} at version {version}", json_string(name)));
    let mods: Vec<_> = mods.collect();
    checked.extend(mods.iter().map(String::as_str));
    unchecked.extend((!mods.is_empty()).then(|| "fit with each mod's history".into()));
    let (path, version, checked) = (path.display(), header.schema_version(), checked.join(", "));
    let mut verdict = format!("ok: {path}: {root} version {version}; checked: {checked}");
    if !unchecked.is_empty() {
        verdict = format!("{verdict}; not checked: {}", unchecked.join(", "));
    }
    let warnings = warnings.iter().map(|warning| format!("warning: {path}: {warning}"));
    Ok(warnings.chain([verdict]).collect())
}
