//! Files that live as long as the process.

use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, Write};
use std::sync::{Arc, Mutex, MutexGuard};

use super::{Lock, ReadFile, Storage, WriteFile};
use crate::payload::host;

pub(crate) type Files = BTreeMap<String, Arc<Vec<u8>>>;

/// A [`Storage`] in memory, for tests and for sessions that must leave no trace. Clones share
/// their files.
#[derive(Clone, Default)]
pub struct MemoryStorage {
    files: Arc<Mutex<Files>>,
    lock: Arc<Mutex<()>>,
}

impl MemoryStorage {
    /// Makes a storage with no files.
    pub fn new() -> Self {
        Self::default()
    }

    /// Returns a file's bytes.
    pub fn get(&self, name: &str) -> Option<Vec<u8>> {
        self.files().get(name).map(|bytes| bytes.to_vec())
    }

    /// Adds or replaces a file.
    pub fn insert(&self, name: impl Into<String>, bytes: impl Into<Vec<u8>>) {
        self.files().insert(name.into(), Arc::new(bytes.into()));
    }

    #[cfg(all(feature = "web", target_family = "wasm", target_os = "unknown"))]
    pub(crate) fn swap(&self, files: Files) -> Files {
        std::mem::replace(&mut self.files(), files)
    }

    fn files(&self) -> MutexGuard<'_, Files> {
        host::lock(&self.files)
    }
}

impl Storage for MemoryStorage {
    fn list(&self) -> io::Result<Vec<String>> {
        Ok(self.files().keys().cloned().collect())
    }

    fn open(&self, name: &str) -> io::Result<Box<dyn ReadFile>> {
        Ok(Box::new(MemoryFile(self.files().get(name).ok_or(io::ErrorKind::NotFound)?.clone())))
    }

    fn create(&self, name: &str) -> io::Result<Box<dyn WriteFile>> {
        self.insert(name, []);
        Ok(Box::new(NewFile { storage: self.clone(), name: name.into() }))
    }

    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        let mut files = self.files();
        let bytes = files.remove(from).ok_or(io::ErrorKind::NotFound)?;
        files.insert(to.into(), bytes);
        Ok(())
    }

    fn link(&self, from: &str, to: &str) -> io::Result<()> {
        let mut files = self.files();
        let bytes = files.get(from).ok_or(io::ErrorKind::NotFound)?.clone();
        files.insert(to.into(), bytes);
        Ok(())
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        self.files().remove(name).map(drop).ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn sync_names(&self) -> io::Result<()> {
        Ok(())
    }

    fn lock(&self) -> io::Result<Lock<'_>> {
        Ok(Lock::new(host::lock(&self.lock)))
    }
}

impl fmt::Debug for MemoryStorage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("MemoryStorage").field(&self.files().keys()).finish()
    }
}

pub(crate) struct MemoryFile(pub(crate) Arc<Vec<u8>>);

impl ReadFile for MemoryFile {
    fn size(&self) -> u64 {
        self.0.len() as u64
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let rest = usize::try_from(offset).ok().and_then(|offset| self.0.get(offset..));
        io::Read::read_exact(&mut rest.unwrap_or_default(), buffer)
    }
}

struct NewFile {
    storage: MemoryStorage,
    name: String,
}

impl Write for NewFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut files = self.storage.files();
        Arc::make_mut(files.get_mut(&self.name).ok_or(io::ErrorKind::NotFound)?).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl WriteFile for NewFile {
    fn sync(&mut self) -> io::Result<()> {
        Ok(())
    }
}
