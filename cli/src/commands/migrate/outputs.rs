//! Writes the migrated saves. They are on the disk when the command ends, since a script may delete
//! the originals next.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use crate::error::{Error, Result};

/// Writes a file with the permissions of `source`, whole or not at all, and replaces none. One that
/// has these bytes already is from an earlier run.
pub(super) fn write_new(path: &Path, bytes: &[u8], source: &Path) -> Result {
    let write = || -> io::Result<()> {
        let folder = path.parent().unwrap_or(path);
        let create = || tempfile::NamedTempFile::new_in(folder);
        let mut new = create().or_else(|_| fs::create_dir_all(folder).and_then(|()| create()))?;
        new.write_all(bytes)?;
        new.as_file().set_permissions(fs::metadata(source)?.permissions())?;
        if !cfg!(target_os = "linux") {
            new.as_file().sync_all()?;
        }
        Ok(new.persist_noclobber(path).map(drop)?)
    };
    match write() {
        Ok(()) => Ok(()),
        Err(_) if fs::read(path).is_ok_and(|old| old == bytes) => Ok(()),
        Err(_) if path.exists() => Err(Error::Failed(
            "--out has another file of this name, which stays; use an empty folder".into(),
        )),
        Err(error) => Err(Error::Failed(format!("cannot write it to --out: {}", error.kind()))),
    }
}

/// Waits until all that was written to the folder is on the disk. One call for the whole file system
/// is many times faster than one for each file.
#[cfg(target_os = "linux")]
pub(super) fn flush(out: &Path) -> Result {
    File::open(out).and_then(|folder| Ok(rustix::fs::syncfs(folder)?)).map_err(|error| {
        Error::at(out)(format!(
            "the new files may not be on the disk, so keep the old ones: {error}"
        ))
    })
}

/// Each file was flushed as it was written, which leaves their names.
#[cfg(not(target_os = "linux"))]
pub(super) fn flush(out: &Path) -> Result {
    for entry in fs::read_dir(out).map_err(Error::at(out))?.flatten() {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            flush(&entry.path())?;
        }
    }
    // Not every system can sync a folder.
    let _ = File::open(out).and_then(|folder| folder.sync_all());
    Ok(())
}
