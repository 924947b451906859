//! A storage in memory that counts the work which a store asks of it.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use savewright::storage::{Lock, MemoryStorage, ReadFile, Storage, WriteFile};

/// A storage or one of its files, with the meter that counts its use.
pub struct Metered<T>(pub T, pub Arc<Meter>);

/// The counts so far.
#[derive(Debug, Default)]
pub struct Meter {
    /// Each name that was listed, and each file that was opened.
    pub names: AtomicUsize,
    /// The bytes that were read.
    pub bytes: AtomicUsize,
}

impl Storage for Metered<MemoryStorage> {
    fn list(&self) -> io::Result<Vec<String>> {
        self.0.list().inspect(|names| _ = self.1.names.fetch_add(names.len(), Ordering::Relaxed))
    }
    fn open(&self, name: &str) -> io::Result<Box<dyn ReadFile>> {
        self.1.names.fetch_add(1, Ordering::Relaxed);
        Ok(Box::new(Metered(self.0.open(name)?, self.1.clone())))
    }
    fn create(&self, name: &str) -> io::Result<Box<dyn WriteFile>> {
        self.0.create(name)
    }
    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        self.0.rename(from, to)
    }
    fn remove(&self, name: &str) -> io::Result<()> {
        self.0.remove(name)
    }
    fn sync_names(&self) -> io::Result<()> {
        self.0.sync_names()
    }
    fn lock(&self) -> io::Result<Lock<'_>> {
        self.0.lock()
    }
}

impl ReadFile for Metered<Box<dyn ReadFile>> {
    fn size(&self) -> u64 {
        self.0.size()
    }
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        self.1.bytes.fetch_add(buffer.len(), Ordering::Relaxed);
        self.0.read_at(offset, buffer)
    }
}
