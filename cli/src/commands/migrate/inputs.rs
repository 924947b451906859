//! Finds the files that a call names, and gives each its place in the output folder.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};

/// A file to migrate.
pub(super) struct Input {
    /// As the call spells it.
    pub(super) path: PathBuf,
    /// Its path from the deepest folder that holds all that the call names. No two have the same.
    pub(super) place: PathBuf,
    /// False if it was found in a folder, which may hold other files too.
    pub(super) is_named: bool,
}

/// Lists the files once each, in the order of their places.
pub(super) fn list(paths: &[PathBuf], out: Option<&Path>) -> Result<Vec<Input>> {
    let real_out = out.map(real_path).transpose()?;
    let (mut files, mut base) = (BTreeMap::new(), None::<PathBuf>);
    for path in paths {
        let is_folder = fs::metadata(path).map_err(Error::at(path))?.is_dir();
        let folder = real_path(if is_folder { path } else { path.parent().unwrap_or(path) })?;
        if let Some(out) = &real_out
            && (folder.starts_with(out) || is_folder && out.starts_with(&folder))
        {
            let path = path.display();
            return Err(Error::WrongCall(format!(
                "--out must be a folder apart from {path}, since saves are never migrated in place"
            )));
        }
        if is_folder {
            walk(path, &folder, &mut BTreeSet::new(), &mut files)?;
        } else {
            files.insert(folder.join(path.file_name().unwrap_or_default()), (path.clone(), true));
        }
        let shared = folder.ancestors().find(|dir| base.iter().all(|base| base.starts_with(dir)));
        let why = "the saves are on several drives; migrate those of one at a time";
        base = Some(shared.ok_or(Error::WrongCall(why.into()))?.to_owned());
    }
    let base = base.unwrap_or_default();
    let input = |(real, (path, is_named)): (PathBuf, _)| {
        Ok(Input { path, place: real.strip_prefix(&base)?.to_owned(), is_named })
    };
    files.into_iter().map(input).collect()
}

/// Adds the files under a folder, by their paths from `real`. Hidden ones are left out, since
/// archivers and version control put their own there.
fn walk(
    folder: &Path,
    real: &Path,
    above: &mut BTreeSet<PathBuf>,
    files: &mut BTreeMap<PathBuf, (PathBuf, bool)>,
) -> Result {
    // A link can lead back to a folder above it.
    let own = real_path(folder)?;
    if !above.insert(own.clone()) {
        return Ok(());
    }
    for entry in fs::read_dir(folder).map_err(Error::at(folder))? {
        let entry = entry.map_err(Error::at(folder))?;
        let (name, path) = (entry.file_name(), entry.path());
        if name.as_encoded_bytes().starts_with(b".") {
            continue;
        }
        if !entry.file_type().is_ok_and(|kind| kind.is_file()) && path.is_dir() {
            walk(&path, &real.join(name), above, files)?;
        } else {
            files.entry(real.join(name)).or_insert((path, false));
        }
    }
    above.remove(&own);
    Ok(())
}

/// Resolves the links and the `..` in a path, whose end need not exist.
fn real_path(path: &Path) -> Result<PathBuf> {
    let absolute = std::path::absolute(Path::new(".").join(path)).map_err(Error::at(path))?;
    let mut real = PathBuf::new();
    for part in absolute.components() {
        match part {
            std::path::Component::ParentDir => _ = real.pop(),
            part => real.push(part),
        }
        // A drive with no root after it would stand for its current folder.
        if real.has_root() {
            real = real.canonicalize().unwrap_or(real);
        }
    }
    Ok(real)
}
