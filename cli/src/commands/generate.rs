//! `savewright generate`

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use savewright_compiler::driver;
use savewright_compiler::edit::Write;
use savewright_compiler::project::{Project, StepLayout};
use savewright_csharp::{HEADER, Settings};

use crate::error::{Error, Result};
use crate::report::{Format, Report};
use crate::workspace::Context;
use crate::{files, output};

/// Lists the files that the last run wrote, so that the next one removes no other.
const LIST: &str = "savewright-files.txt";

#[derive(clap::Subcommand)]
pub enum Language {
    /// Write C# types, migration steps and the runtime's sources into one folder
    Csharp(Args),
}

#[derive(clap::Args)]
pub struct Args {
    /// The folder to write [default: `out` in savewright.toml, or else Generated]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The namespace of the types [default: `namespace` in savewright.toml, or else Saves]
    #[arg(long, value_name = "NAME", value_parser = Settings::namespace)]
    namespace: Option<String>,
    /// The folder of step files [default: `migrations` in savewright.toml, or else Migrations]
    #[arg(long, value_name = "DIR")]
    migrations: Option<PathBuf>,
    /// Write nothing, and fail if the folder is out of date
    #[arg(long)]
    check: bool,
    /// Fail if a version is still a draft, unless SAVEWRIGHT_ALLOW_DRAFT is 1
    #[arg(long)]
    release: bool,
    /// How to print the errors and warnings
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(Language::Csharp(args): &Language, context: &Context) -> Result {
    let dir = context.top();
    let mut settings = Settings::read(&dir).map_err(Error::Failed)?.unwrap_or_default();
    settings.namespace = args.namespace.clone().unwrap_or(settings.namespace);
    if let Some(folder) = args.migrations.as_ref().map(std::path::absolute).transpose()? {
        settings.migrations = folder.strip_prefix(&dir).unwrap_or(&folder).into();
    }
    let project = Project::read_with(&dir, StepLayout(Some(Arc::new(settings.clone()))))?;
    let allows_draft = std::env::var_os("SAVEWRIGHT_ALLOW_DRAFT").is_some_and(|value| value == "1");
    let outcome =
        driver::check(&project, &driver::Options { released: args.release && !allows_draft });
    let mut report = Report::new(args.format, context);
    report.add(&project, &outcome.diagnostics)?;
    report.stop_on_error()?;
    let checked = outcome.checked.ok_or(Error::Findings)?;

    let out = args.out.clone().unwrap_or_else(|| dir.join(&settings.out));
    let (writes, removals) =
        changes(&out, savewright_csharp::generate(&checked, &settings.namespace))?;
    let changed = writes.iter().map(|write| &write.path).chain(&removals);
    match (changed.clone().next(), changed.count(), out.display()) {
        (None, _, out) => output::status(format_args!("{out} is up to date")),
        (Some(first), _, out) if args.check => {
            let first = first.display();
            return Err(Error::Failed(format!(
                "{out} is out of date, from {first} on; run `savewright generate csharp`"
            )));
        }
        (_, count, shown) => {
            files::change(&out, &[], &removals)?;
            files::write_all(&out, &writes)?;
            output::status(format_args!("Updated {count} files in {shown}"));
        }
    }
    Ok(())
}

/// Works out the files to write and to remove. Line ends do not count, since git may change them.
fn changes(out: &Path, mut wanted: BTreeMap<String, String>) -> Result<(Vec<Write>, Vec<PathBuf>)> {
    let read = |path: &str| {
        let bytes = fs::read(out.join(path)).ok()?;
        Some(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').replace('\r', ""))
    };
    let is_inside =
        |path: &str| Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
    let is_stale = |path: &&str| {
        !wanted.contains_key(*path)
            && is_inside(path)
            && read(path).is_some_and(|old| old.starts_with(HEADER))
    };
    let removals =
        read(LIST).unwrap_or_default().lines().filter(is_stale).map(PathBuf::from).collect();
    let list = wanted.keys().fold(HEADER.to_owned(), |list, path| list + path + "\n");
    wanted.insert(LIST.into(), list);
    let mut writes = Vec::new();
    for (path, text) in wanted {
        match read(&path) {
            Some(old) if old == text => {}
            // A merge may have put its marks in front, and an interrupted run leaves an empty file.
            Some(old) if !old.is_empty() && !old.contains(HEADER) => {
                let why = "this file is not generated, so nothing was written; move it, or choose another folder with --out";
                return Err(Error::at(&out.join(path))(why));
            }
            _ => writes.push(Write { path: path.into(), bytes: text.into() }),
        }
    }
    Ok((writes, removals))
}
