//! The one door through which a store does I/O.

mod disk;
mod memory;

use std::io::{self, Write};

pub use disk::DiskStorage;
#[cfg(all(feature = "web", target_family = "wasm", target_os = "unknown"))]
pub(crate) use memory::Files;
pub(crate) use memory::MemoryFile;
pub use memory::MemoryStorage;

/// A flat folder of files. Implement it to put a [`Store`](crate::Store) on a console's or a
/// browser's storage.
///
/// The names that a store makes are at most 160 bytes of printable ASCII, and never differ only by
/// case. A store assumes that a crash may lose or reorder whatever was not synced, but that a rename
/// is all or nothing. Where a sync or the lock is [unsupported](io::ErrorKind::Unsupported), it goes
/// on without.
pub trait Storage: Send + Sync + 'static {
    /// Returns the names of all files, in any order.
    fn list(&self) -> io::Result<Vec<String>>;

    /// Opens a file. What is opened stays the same when the name is later replaced or removed.
    /// A missing file is [`io::ErrorKind::NotFound`].
    fn open(&self, name: &str) -> io::Result<Box<dyn ReadFile>>;

    /// Starts a file under a name that is free.
    fn create(&self, name: &str) -> io::Result<Box<dyn WriteFile>>;

    /// Gives a file another name in one step, replacing any file of that name.
    fn rename(&self, from: &str, to: &str) -> io::Result<()>;

    /// Gives a file a second name that is free, without copying it. Where this fails, the store
    /// copies.
    fn link(&self, _from: &str, _to: &str) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// Says whether a name stands for a file elsewhere, which a [`rename`](Self::rename) onto it
    /// replaces.
    fn is_link(&self, _name: &str) -> bool {
        false
    }

    /// Removes a name.
    fn remove(&self, name: &str) -> io::Result<()>;

    /// Makes every earlier change of names survive a power cut.
    fn sync_names(&self) -> io::Result<()>;

    /// Waits until no other thread or process holds the lock, and holds it until the result is
    /// dropped. A store changes nothing without it, and reads without it.
    fn lock(&self) -> io::Result<Lock<'_>>;
}

/// Says whether a file system says that it cannot do this at all, as SMB and NFS may of a sync or a
/// lock.
pub(super) fn is_unsupported(error: &io::Error) -> bool {
    // ENOTSUP and ENOLCK, for which std has no kind on all of these.
    let codes: &[i32] = if cfg!(any(target_os = "linux", target_os = "android")) {
        &[95, 37]
    } else if cfg!(any(target_vendor = "apple", target_os = "freebsd")) {
        &[45, 77]
    } else {
        &[]
    };
    error.kind() == io::ErrorKind::Unsupported
        || error.raw_os_error().is_some_and(|code| codes.contains(&code))
}

/// An open file of a [`Storage`].
pub trait ReadFile: Send + Sync {
    /// Returns its length in bytes.
    fn size(&self) -> u64;

    /// Fills `buffer` with the bytes from `offset` on.
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()>;
}

/// A file of a [`Storage`] that is being written.
pub trait WriteFile: Write {
    /// Makes what was written survive a power cut. The store calls it once, after the last write.
    fn sync(&mut self) -> io::Result<()>;
}

/// Holds a [`Storage`]'s lock until it is dropped.
#[must_use]
pub struct Lock<'a>(#[expect(dead_code, reason = "it is only dropped")] Box<dyn FnOnce() + 'a>);

impl<'a> Lock<'a> {
    /// Wraps whatever releases the lock when it is dropped.
    pub fn new(guard: impl Sized + 'a) -> Self {
        Self(Box::new(|| drop(guard)))
    }
}

impl std::fmt::Debug for Lock<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Lock(..)")
    }
}
