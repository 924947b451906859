//! Changes the user's files.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use savewright_compiler::edit;

use crate::error::{Error, Result};

/// Gives an existing file new contents, all at once: a full disk or a crash leaves the old ones.
/// Links to it and its permissions stay.
pub fn replace(path: &Path, bytes: &[u8]) -> Result {
    let write = || -> io::Result<()> {
        let real = path.canonicalize()?;
        let permissions = writable(&real)?;
        let mut new = tempfile::NamedTempFile::new_in(real.parent().unwrap_or(&real))?;
        new.write_all(bytes)?;
        new.as_file().set_permissions(permissions)?;
        new.as_file().sync_all()?;
        new.persist(&real)?;
        Ok(())
    };
    write().map_err(Error::at(path))
}

/// Returns a file's permissions, unless it is read-only.
fn writable(path: &Path) -> io::Result<fs::Permissions> {
    let permissions = Some(fs::metadata(path)?.permissions()).filter(|own| !own.readonly());
    permissions.ok_or_else(|| io::Error::other("the file is read-only"))
}

/// Writes the files in order, each whole or not at all. Paths start from `dir`.
pub fn write_all(dir: &Path, writes: &[edit::Write]) -> Result {
    // Stopping halfway is worse than not starting, and some version control locks files this way.
    for path in writes.iter().map(|write| dir.join(&write.path)) {
        if fs::metadata(&path).is_ok_and(|metadata| metadata.permissions().readonly()) {
            return Err(Error::at(&path)("the file is read-only, so nothing was written"));
        }
    }
    writes.iter().try_for_each(|each| write(&dir.join(&each.path), &each.bytes))
}

/// Does what [`write_all`] does, and then deletes the `removals` that are there.
pub fn change(dir: &Path, writes: &[edit::Write], removals: &[PathBuf]) -> Result {
    write_all(dir, writes)?;
    let mut paths = removals.iter().map(|path| dir.join(path)).filter(|path| path.exists());
    paths.try_for_each(|path| fs::remove_file(&path).map_err(Error::at(&path)))
}

/// Writes one file, whole or not at all.
pub fn write(path: &Path, bytes: &[u8]) -> Result {
    if path.exists() { replace(path, bytes) } else { create(path, bytes) }
}

/// Works like [`replace`], and first keeps the `old` contents as a store keeps a save that is
/// replaced by force: `quick.sav` as `quick.7.aside`. So a slot lists the file, and keeps its
/// layers.
pub fn replace_keeping(path: &Path, old: &[u8], bytes: &[u8]) -> Result<PathBuf> {
    // Windows would not let us take a second name of a read-only file back.
    writable(path).map_err(Error::at(path))?;
    let folder = path.parent().filter(|dir| !dir.as_os_str().is_empty()).unwrap_or(".".as_ref());
    let stem = format!("{}.", path.file_stem().unwrap_or_default().display());
    let numbers = fs::read_dir(folder).map_err(Error::at(folder))?.flatten().filter_map(|entry| {
        entry.file_name().to_string_lossy().strip_prefix(&stem)?.split_once('.')?.0.parse().ok()
    });
    let kept =
        path.with_extension(format!("{}.aside", u64::from(numbers.max().unwrap_or(0u32)) + 1));
    let linked = path.canonicalize().and_then(|real| fs::hard_link(real, &kept));
    linked.or_else(|_| create(&kept, old))?;
    // The new name must outlast the replacement. Not every system can sync a folder.
    let _ = fs::File::open(folder).and_then(|folder| folder.sync_all());
    replace(path, bytes).inspect_err(|_| {
        // The first error is the one to report.
        let _ = fs::remove_file(&kept);
    })?;
    Ok(kept)
}

fn create(path: &Path, bytes: &[u8]) -> Result {
    // The empty file takes the permissions of any new file, which a temporary one does not.
    let folder = fs::create_dir_all(path.parent().unwrap_or(path));
    folder.and_then(|()| fs::File::create_new(path)).map_err(Error::at(path))?;
    replace(path, bytes).inspect_err(|_| {
        // The first error is the one to report.
        let _ = fs::remove_file(path);
    })
}
