//! Every save under `schemas/golden/`, step by step.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use savewright_model::{GOLDEN_DIR, StepId, Version, golden_name};

use super::{lacks_serde_value, panics, unchecked};

use crate::file::load::Unpacked;
use crate::payload::codec::Value;
use crate::payload::migrate::{Chain, Run, Step, no_version};
use crate::payload::{cache, convert, for_files, migrate};
use crate::{Error, ErrorKind, Options, Root, Warning, WarningKind};

/// Any other file is taken for a save, so that a damaged one cannot go unnoticed. An `aside` is
/// what `savewright convert` has replaced.
const NOT_SAVES: [&str; 3] = ["md", "txt", "aside"];

/// Does the work of `assert_golden_saves!`. It goes on after a failure, so that one run reports all
/// of them and proposes every new snapshot.
#[track_caller]
pub fn check<T: Root>(crate_dir: &str, options: &Options, compare: &dyn Fn(&str, &str)) {
    let dir = Path::new(crate_dir).join(GOLDEN_DIR);
    let mut files = Vec::new();
    if let Err(error) = collect(&dir, Path::new(""), &mut files) {
        panic!("cannot read {}: {error}; `savewright release` writes golden saves", dir.display());
    }
    files.sort();
    // Golden saves are not signed, and belong to no playthrough.
    let options =
        Options { limits: options.limits, context: options.context.clone(), ..Options::new() };
    let mut settings = insta::Settings::clone_current();
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    let _bound = settings.bind_to_scope();

    let (mut versions, mut failures, mut unmatched) = (BTreeSet::new(), Vec::new(), Vec::new());
    let mut real = BTreeSet::new();
    for file in files {
        let name = file.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        let (mut stages, is_made_up) =
            (Vec::new(), !name.contains('/') && golden_name(&name).is_some());
        match panics::catch(|| load_in_stages::<T>(&dir.join(file), &options, &mut stages)) {
            Ok(Ok(())) => {
                real.extend(stages.first().filter(|_| !is_made_up).map(|(version, _)| *version))
            }
            Ok(Err(error))
                if is_made_up
                    && stages
                        .first()
                        .is_some_and(|(own, _)| lacks_serde_value::<T>(&error, *own)) => {}
            Ok(Err(error)) if matches!(error.kind(), ErrorKind::WrongRoot | ErrorKind::TooOld) => {}
            Ok(Err(error)) => failures.push(format!("{name:?} does not load: {error}")),
            Err(panic) => failures.push(format!("{name:?} does not load: {panic}")),
        }
        versions.extend(stages.first().map(|(version, _)| *version));
        let differing = stages.iter().filter(|(version, text)| {
            panics::catch(|| compare(&format!("{name}.v{version}"), text)).is_err()
        });
        let differing: Vec<_> = differing.map(|(version, _)| version.to_string()).collect();
        if !differing.is_empty() {
            unmatched.push(format!("  {name:?} at version {}", differing.join(", ")));
        }
    }

    // The newest version may be a draft, which has none yet.
    let all = migrate::timeline_of::<T>().releases().iter().map(|release| release.schema.version);
    let released = all.filter(|version| *version != T::VERSION_ID || *version == Version::FIRST);
    let lacking = released.filter(|version| !versions.contains(version));
    failures.extend(lacking.map(|version| {
        format!("version {version} has no golden save; `savewright release` writes those that are missing")
    }));
    let newest = versions.last().map_or(Vec::new(), |own| unchecked::<T>(*own));
    let is_shown = real.iter().any(|own| unchecked::<T>(*own).len() >= newest.len());
    if !newest.is_empty() && failures.is_empty() && !is_shown {
        failures.push(format!(
            "only a real save can show that serde still reads `{}`; put one that the game wrote into {GOLDEN_DIR}",
            newest.join("`, `")
        ));
    }
    if !unmatched.is_empty() {
        failures.push(format!(
            "these have no snapshot, or differ from it:\n{}\nA released step must keep its result. \
             Accept new snapshots with `cargo insta review`, or run once with INSTA_UPDATE=unseen.",
            unmatched.join("\n")
        ));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// Pushes the save as text at its own version and after each step, as far as it gets.
fn load_in_stages<T: Root>(
    path: &Path,
    options: &Options,
    stages: &mut Vec<(Version, String)>,
) -> Result<(), Error> {
    let bytes = fs::read(path).map_err(|error| Error::new(ErrorKind::Io, error.to_string()))?;
    let timeline = migrate::timeline_of::<T>();
    let unpacked = options.unpack(&bytes, timeline, None)?;
    let from = unpacked.release.schema.version;
    let ahead = timeline.steps_from(from).filter_map(|link| timeline.get(link.new.version));
    for release in [unpacked.release].into_iter().chain(ahead) {
        let (to, mut warnings) = (release.schema.version, Vec::new());
        let result = load_root_until::<T>(&unpacked, to, options, &mut warnings)?;
        let json = cache::transcoder_of(release).to_json(&result, &options.limits)?;
        let warnings = warnings.iter().filter(|warning| warning.kind == WarningKind::Migration);
        let warnings: String = warnings.map(|warning| format!("// warning: {warning}\n")).collect();
        stages.push((to, warnings + &json));
    }
    options.decode::<T>(unpacked).map(drop)
}

/// Returns the canonical payload that a save has once it has reached version `to`.
fn load_root_until<T: Root>(
    Unpacked { header, body, release, .. }: &Unpacked,
    to: Version,
    options: &Options,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<u8>, Error> {
    struct Until<'a> {
        run: Run<'a>,
        to: Version,
        warnings: &'a mut Vec<Warning>,
        result: Option<Result<Vec<u8>, Error>>,
    }

    impl Chain for Until<'_> {
        fn step<Old: Value, New: Value>(&mut self, id: StepId, step: Step<Old, New>) {
            let Self { run, to, warnings, result: result @ None } = self else { return };
            run.read::<Old>(id.from);
            run.step(id, step);
            if id.to == *to && run.at == *to {
                let (mut out, new) = (Vec::new(), run.take(warnings));
                let encode = |new: New| convert::encode(&new, &mut out, &run.context.limits, None);
                *result = Some(new.and_then(encode).map(|()| out));
            }
        }
    }

    let (payload, from) = (&body.payload, release.schema.version);
    if from == to {
        return for_files::transcoder_of::<T>(from)?.canonical(payload, &options.limits, None);
    }
    let run = options.start_run::<T>(payload.into(), from, header.first_version());
    let mut until = Until { run, to, warnings, result: None };
    T::steps(&mut until);
    until.result.unwrap_or_else(|| Err(no_version(to)))
}

fn collect(top: &Path, folder: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(top.join(folder))? {
        let entry = entry?;
        let path = folder.join(entry.file_name());
        let is_note = path
            .extension()
            .is_some_and(|own| NOT_SAVES.iter().any(|not| own.eq_ignore_ascii_case(not)));
        match entry.file_type()?.is_dir() {
            _ if is_note || entry.file_name().as_encoded_bytes().starts_with(b".") => {}
            true => collect(top, &path, files)?,
            false => files.push(path),
        }
    }
    Ok(())
}
