//! A folder of the file system. docs/ARCHITECTURE.md says what each platform promises.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::thread;
use std::time::{Duration, Instant};

use super::{Lock, ReadFile, Storage, WriteFile, is_unsupported};
use crate::Uuid;
use crate::payload::host;

/// It is never removed: a process that waited on the removed file would hold a lock of its own.
const LOCK_FILE: &str = ".savewright-lock";
/// Far longer than any save, but a stopped process must not hang the game for ever.
const LOCK_PATIENCE: Duration = Duration::from_secs(30);
/// How long a virus scanner or an indexer may keep a file to itself on Windows.
const SCANNER_PATIENCE: Duration = Duration::from_secs(2);

/// A [`Storage`] in a folder, which is made at the first write.
#[derive(Debug)]
pub struct DiskStorage {
    dir: PathBuf,
    /// Lets this process's threads queue without polling.
    threads: Mutex<()>,
}

impl DiskStorage {
    /// Makes a storage in `dir`. It fails if `dir` exists and is no folder.
    pub fn new(dir: impl AsRef<Path>) -> io::Result<Self> {
        // The game may change its current folder later.
        let dir = std::path::absolute(dir)?;
        match fs::metadata(&dir) {
            Ok(found) if !found.is_dir() => Err(ErrorKind::NotADirectory.into()),
            Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
            _ => Ok(Self { dir, threads: Mutex::new(()) }),
        }
    }

    /// Returns the folder, as an absolute path.
    pub fn dir(&self) -> &Path {
        &self.dir
    }

    fn make_dir(&self) -> io::Result<()> {
        let missing: Vec<_> = self.dir.ancestors().take_while(|dir| !dir.exists()).collect();
        fs::create_dir_all(&self.dir)?;
        missing.iter().filter_map(|dir| dir.parent()).try_for_each(sync_dir)
    }
}

impl Storage for DiskStorage {
    fn list(&self) -> io::Result<Vec<String>> {
        let entries = match fs::read_dir(&self.dir) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries?,
        };
        let names = entries.map(|entry| Ok(entry?.file_name().into_string().ok()));
        names.filter_map(Result::transpose).collect()
    }

    fn open(&self, name: &str) -> io::Result<Box<dyn ReadFile>> {
        let path = self.dir.join(name);
        // Opening a named pipe would wait for ever.
        if !outlast_scanner(|| fs::metadata(&path))?.is_file() {
            return Err(io::Error::new(ErrorKind::IsADirectory, "it is not a regular file"));
        }
        let file = outlast_scanner(|| File::open(&path))?;
        Ok(Box::new(DiskFile { size: file.metadata()?.len(), file: Mutex::new(file) }))
    }

    fn create(&self, name: &str) -> io::Result<Box<dyn WriteFile>> {
        Ok(Box::new(File::create_new(self.dir.join(name))?))
    }

    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        let (from, to) = (self.dir.join(from), self.dir.join(to));
        if to.is_symlink() {
            return move_through_link(&from, to);
        }
        outlast_scanner(|| fs::rename(&from, &to))
    }

    fn is_link(&self, name: &str) -> bool {
        self.dir.join(name).is_symlink()
    }

    fn link(&self, from: &str, to: &str) -> io::Result<()> {
        let from = self.dir.join(from);
        // A second name for a symbolic link would not keep the bytes that it points to.
        if from.is_symlink() {
            return Err(ErrorKind::Unsupported.into());
        }
        fs::hard_link(from, self.dir.join(to))
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        outlast_scanner(|| fs::remove_file(self.dir.join(name)))
    }

    fn sync_names(&self) -> io::Result<()> {
        sync_dir(&self.dir)
    }

    fn lock(&self) -> io::Result<Lock<'_>> {
        let turn = host::lock(&self.threads);
        self.make_dir()?;
        let mut options = OpenOptions::new();
        options.write(true).create(true).truncate(false);
        let path = self.dir.join(LOCK_FILE);
        // Backup tools restore files as read-only, and a lock needs no more than reading.
        let (file, is_read_only) = match fs::metadata(&path) {
            Ok(found) if found.permissions().readonly() => (File::open(&path)?, true),
            _ => match outlast_scanner(|| options.open(&path)) {
                Err(error) if error.kind() == ErrorKind::PermissionDenied => {
                    (File::open(&path).or(Err(error))?, true)
                }
                file => (file?, false),
            },
        };
        let is_held = |error: &TryLockError| matches!(error, TryLockError::WouldBlock);
        match retry(LOCK_PATIENCE, is_held, || file.try_lock()) {
            Err(TryLockError::WouldBlock) => {
                let seconds = LOCK_PATIENCE.as_secs();
                let message = format!("another process has held it for {seconds} seconds");
                Err(io::Error::new(ErrorKind::TimedOut, message))
            }
            // Without locks, each write still has its own temporary file, and one rename wins.
            // NFS locks only a file that is open for writing.
            Err(TryLockError::Error(error)) if !is_unsupported(&error) && !is_read_only => {
                Err(error)
            }
            _ => Ok(Lock::new((Locked(file), turn))),
        }
    }
}

/// Replaces the file that `link` leads to, which may be on another disk, and leaves the link.
fn move_through_link(from: &Path, link: PathBuf) -> io::Result<()> {
    const MAX_LINKS: usize = 40;
    let next = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    let target = std::iter::successors(Some(link), next).take(MAX_LINKS).last().unwrap_or_default();
    let dir = target.parent().filter(|_| !target.is_symlink()).ok_or(ErrorKind::InvalidInput)?;
    let temporary = dir.join(format!(".{}.savewright-tmp", Uuid::random()));
    let write = || {
        let mut copy = File::create_new(&temporary)?;
        io::copy(&mut File::open(from)?, &mut copy)?;
        copy.sync()
    };
    write().and_then(|()| outlast_scanner(|| fs::rename(&temporary, &target))).inspect_err(
        |_| {
            let _ = fs::remove_file(&temporary);
        },
    )?;
    sync_dir(dir).and_then(|()| fs::remove_file(from))
}

struct Locked(File);

impl Drop for Locked {
    fn drop(&mut self) {
        // Closing is not enough while a child process that was just forked shares the file.
        let _ = self.0.unlock();
    }
}

struct DiskFile {
    file: Mutex<File>,
    size: u64,
}

impl ReadFile for DiskFile {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let mut file = host::lock(&self.file);
        file.seek(SeekFrom::Start(offset))?;
        file.read_exact(buffer)
    }
}

impl WriteFile for File {
    fn sync(&mut self) -> io::Result<()> {
        let synced = self.sync_all();
        // That was F_FULLFSYNC, which SMB and others refuse with several errors. They have fsync.
        #[cfg(target_vendor = "apple")]
        let synced = synced.or_else(|error| match error.raw_os_error() {
            // EINVAL, ENOTTY and ENOTSUP.
            Some(22 | 25 | 45) => rustix::fs::fsync(&*self).map_err(io::Error::from),
            _ => Err(error),
        });
        match synced {
            // Some network and FUSE file systems cannot sync, and offer nothing else.
            Err(error) if is_unsupported(&error) || error.kind() == ErrorKind::InvalidInput => {
                Ok(())
            }
            synced => synced,
        }
    }
}

#[cfg(not(windows))]
fn sync_dir(dir: &Path) -> io::Result<()> {
    File::open(dir)?.sync()
}

/// Windows documents no way to sync a folder, so a refusal is no failure.
#[cfg(windows)]
fn sync_dir(dir: &Path) -> io::Result<()> {
    use std::os::windows::fs::OpenOptionsExt;
    const FILE_FLAG_BACKUP_SEMANTICS: u32 = 0x0200_0000;
    let folder = OpenOptions::new().write(true).custom_flags(FILE_FLAG_BACKUP_SEMANTICS).open(dir);
    let _ = folder.and_then(|folder| folder.sync_all());
    Ok(())
}

fn outlast_scanner<T>(attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    // ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION and ERROR_LOCK_VIOLATION.
    let is_held =
        |error: &io::Error| cfg!(windows) && matches!(error.raw_os_error(), Some(5 | 32 | 33));
    retry(SCANNER_PATIENCE, is_held, attempt)
}

fn retry<T, E>(
    patience: Duration,
    will_pass: impl Fn(&E) -> bool,
    mut attempt: impl FnMut() -> Result<T, E>,
) -> Result<T, E> {
    let mut first_failure = None;
    loop {
        match attempt() {
            Err(error)
                if will_pass(&error)
                    && first_failure.get_or_insert_with(Instant::now).elapsed() < patience =>
            {
                thread::sleep(Duration::from_millis(2));
            }
            result => return result,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn passing_failure_is_retried_and_a_lasting_one_is_returned() {
        let mut results = [Err("held"), Err("held"), Ok(7)].into_iter();
        let is_held = |error: &&str| *error == "held";
        assert_eq!(retry(LOCK_PATIENCE, is_held, || results.next().unwrap()), Ok(7));
        assert_eq!(retry(Duration::from_millis(5), is_held, || Err::<(), _>("held")), Err("held"));
        let mut results = [Err("full"), Ok(7)].into_iter();
        assert_eq!(retry(LOCK_PATIENCE, is_held, || results.next().unwrap()), Err("full"));
    }
}
