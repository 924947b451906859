//! The sample saves of each released version.

use std::fs;
use std::path::{Path, PathBuf};

use savewright::__tools::{Document, Sampler};
use savewright::{Header, Options};
use savewright_compiler::checked::Root;
use savewright_compiler::edit::Write;
use savewright_compiler::{history, project};
use savewright_model::{GOLDEN_DIR, Release, Timeline, Version};

use crate::error::{Error, Result};
use crate::{files, output};

/// Writes the golden saves of each released version that has none of its own. Those that are there
/// stay as they are, since they show what that version's build wrote.
pub fn complete(dir: &Path, root: &Root) -> Result {
    let (releases, stem) = (root.timeline.releases(), history::file_stem(root.timeline.identity()));
    for release in &releases[..releases.len() - usize::from(root.is_draft)] {
        let (name, version) = (&release.schema.root, release.schema.version);
        let present = written(dir, &stem, version);
        if present.iter().any(|path| is_foreign(path, release)) {
            output::status(format_args!(
                "warning: replacing the golden saves of another version {version} of `{name}`; if players have that one, restore the history from version control"
            ));
            present.iter().try_for_each(|path| fs::remove_file(path).map_err(Error::at(path)))?;
        } else if !present.is_empty() {
            continue;
        }
        write(dir, &root.timeline, release, &format!("{stem}-v{version}-"))?;
    }
    Ok(())
}

/// Names the fields that no check sees into, and that only a real save can test.
pub fn list_unchecked(root: &Root) {
    let schema = &root.timeline.current().schema;
    if let fields @ [_, ..] = &schema.unchecked()[..] {
        output::status(format_args!(
            "note: `{}` holds JSON that nothing checks, in `{}`; keep a real save of each release in {GOLDEN_DIR}",
            schema.root,
            fields.join("`, `")
        ));
    }
}

/// Returns the files that `release` wrote for that version.
pub fn written(dir: &Path, stem: &str, version: Version) -> Vec<PathBuf> {
    let entries = fs::read_dir(dir.join(GOLDEN_DIR)).into_iter().flatten().flatten();
    let is_own = |entry: &fs::DirEntry| {
        let golden = project::golden_of(&Path::new(GOLDEN_DIR).join(entry.file_name()));
        golden == Some((stem.to_owned(), version))
    };
    entries.filter(is_own).map(|entry| entry.path()).collect()
}

/// Says whether an earlier `release` wrote the file for what another branch gave this number. A
/// player's save, which belongs to a playthrough, never counts.
fn is_foreign(path: &Path, release: &Release) -> bool {
    header(path)
        .is_some_and(|own| own.generation == 0 && own.fingerprint != Some(release.fingerprint.0))
}

/// Says whether a game wrote the file, and not `release`.
pub fn is_played(path: &Path) -> bool {
    header(path).is_some_and(|header| header.generation > 0)
}

fn header(path: &Path) -> Option<Header> {
    Options::new().header(&fs::read(path).ok()?).ok()
}

fn write(dir: &Path, timeline: &Timeline, release: &Release, prefix: &str) -> Result {
    let (root, version) = (&release.schema.root, release.schema.version);
    let goldens = match Sampler::new(&release.schema).goldens() {
        Ok(goldens) => goldens,
        Err(error) => {
            output::status(format_args!(
                "warning: version {version} of `{root}` gets no golden save: {error}; put one of the game's own into {GOLDEN_DIR}"
            ));
            return Ok(());
        }
    };
    let writes = (1..).zip(goldens.payloads).map(|(number, payload)| {
        let bytes = Document::golden(timeline, release, payload).into_bytes(&Options::new())?;
        Ok(Write { path: Path::new(GOLDEN_DIR).join(format!("{prefix}{number}.sav")), bytes })
    });
    let writes = writes.collect::<Result<Vec<_>>>()?;
    files::write_all(dir, &writes)?;
    output::status(format_args!("Wrote {GOLDEN_DIR}/{prefix}*.sav"));
    if !goldens.missed.is_empty() {
        let missed = goldens.missed.join(", ");
        output::status(format_args!(
            "note: these golden saves do not show every kind of value of {missed}"
        ));
    }
    Ok(())
}
