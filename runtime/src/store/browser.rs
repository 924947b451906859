//! The files of a store in a browser. They are in memory, and `web` commits them to a database.

use std::collections::BTreeMap;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use super::Store;
use super::storage::{Files, Lock, MemoryStorage, ReadFile, Storage, WriteFile};
use crate::payload::host;

/// It can be written only inside [`run`](Self::run), and otherwise shows the last commit. So no
/// handle can report a save that nothing will commit.
#[derive(Clone)]
pub(crate) struct BrowserStorage(Arc<Contents>);

#[derive(Default)]
struct Contents {
    name: String,
    files: MemoryStorage,
    is_readable: AtomicBool,
    is_writable: AtomicBool,
}

impl Store {
    /// Gives the store on the database of this name. All such stores share their files.
    pub(crate) fn in_browser(name: &str) -> Self {
        static ALL: Mutex<BTreeMap<String, Store>> = Mutex::new(BTreeMap::new());
        let new = || {
            let contents = Contents { name: name.into(), ..Contents::default() };
            let storage = BrowserStorage(Arc::new(contents));
            Self { browser: Some(storage.clone()), ..Self::new(storage) }
        };
        host::lock(&ALL).entry(name.into()).or_insert_with(new).clone()
    }
}

impl BrowserStorage {
    pub(crate) fn name(&self) -> &str {
        &self.0.name
    }

    /// Shows the files of a commit to whoever reads from now on.
    pub(crate) fn show(&self, files: &Files) {
        self.0.files.swap(files.clone());
        self.0.is_readable.store(true, Ordering::Relaxed);
    }

    /// Lets `action` change a copy of these files, and returns the copy with the result.
    pub(crate) fn run<R>(&self, files: &Files, action: impl FnOnce() -> R) -> (R, Files) {
        self.show(files);
        self.0.is_writable.store(true, Ordering::Relaxed);
        let result = action();
        self.0.is_writable.store(false, Ordering::Relaxed);
        (result, self.0.files.swap(files.clone()))
    }

    fn readable(&self) -> io::Result<&MemoryStorage> {
        let unread = || io::Error::other("the browser has not opened the store yet");
        self.0.is_readable.load(Ordering::Relaxed).then_some(&self.0.files).ok_or_else(unread)
    }

    fn writable(&self) -> io::Result<&MemoryStorage> {
        let closed =
            || io::Error::other("a browser's store is written only through `savewright::web`");
        self.0.is_writable.load(Ordering::Relaxed).then_some(&self.0.files).ok_or_else(closed)
    }
}

impl Storage for BrowserStorage {
    fn list(&self) -> io::Result<Vec<String>> {
        self.readable()?.list()
    }

    fn open(&self, name: &str) -> io::Result<Box<dyn ReadFile>> {
        self.readable()?.open(name)
    }

    fn create(&self, name: &str) -> io::Result<Box<dyn WriteFile>> {
        self.writable()?.create(name)
    }

    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        self.writable()?.rename(from, to)
    }

    fn link(&self, from: &str, to: &str) -> io::Result<()> {
        self.writable()?.link(from, to)
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        self.writable()?.remove(name)
    }

    fn sync_names(&self) -> io::Result<()> {
        self.writable()?.sync_names()
    }

    fn lock(&self) -> io::Result<Lock<'_>> {
        self.writable()?.lock()
    }
}
