//! A storage's files under the names that the store uses, with errors that name them.

mod by_hand;
mod edit;
mod kept;
mod name;
mod open_file;

use std::collections::BTreeSet;
use std::io;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

pub(crate) use edit::{FolderEdit, Staged};
pub(crate) use name::{Prefix, is_device};
pub(crate) use open_file::OpenFile;

use super::storage::{Lock, Storage, is_unsupported};
use crate::file::format::{LayerId, Source, missing_layer};
use crate::payload::host;
use crate::{Error, ErrorKind, Kept};
use by_hand::ByHand;

#[derive(Clone)]
pub(crate) struct Folder {
    shared: Arc<Shared>,
    /// If set, the only files that [`list`](Self::list) gives.
    view: Option<Arc<Mutex<BTreeSet<String>>>>,
}

struct Shared {
    storage: Box<dyn Storage>,
    dir: Option<PathBuf>,
    /// The files that were named by hand, as of the last listing.
    by_hand: Mutex<ByHand>,
    /// Stands in for the lock of a storage that has none.
    turn: Mutex<()>,
    /// Whether the storage has refused to change a file until it was closed.
    needs_closed_files: AtomicBool,
}

impl Folder {
    pub(crate) fn new(storage: impl Storage, dir: Option<PathBuf>) -> Self {
        let (by_hand, turn, needs_closed_files) = Default::default();
        let shared = Shared { storage: Box::new(storage), dir, by_hand, turn, needs_closed_files };
        Self { shared: Arc::new(shared), view: None }
    }

    /// Returns its path, if it is on a disk.
    pub(super) fn dir(&self) -> Option<&std::path::Path> {
        self.shared.dir.as_deref()
    }

    /// Returns a view that lists only these files and its own changes, for one slot among thousands.
    pub(crate) fn narrowed(&self, files: impl IntoIterator<Item = String>) -> Self {
        Self { view: Some(Arc::new(Mutex::new(files.into_iter().collect()))), ..self.clone() }
    }

    /// Undoes [`narrowed`](Self::narrowed).
    pub(crate) fn whole(&self) -> Self {
        Self { view: None, ..self.clone() }
    }

    pub(crate) fn list(&self) -> Result<Vec<String>, Error> {
        if let Some(view) = &self.view {
            return Ok(host::lock(view).iter().cloned().collect());
        }
        let mut files = self.shared.storage.list().map_err(self.failed("list", ""))?;
        *host::lock(&self.shared.by_hand) = by_hand::rename(&mut files);
        Ok(files)
    }

    /// Returns the name that a file has in the storage.
    pub(super) fn real_name(&self, file: &str) -> String {
        host::lock(&self.shared.by_hand).get(file).map_or(file, |found| &found.file).into()
    }

    /// Returns the slot's name, if its file was named by hand.
    pub(crate) fn name_by_hand(&self, prefix: &Prefix) -> Option<String> {
        host::lock(&self.shared.by_hand).get(&prefix.current_file()).map(|found| found.slot.clone())
    }

    /// Says whether a disk that ignores case would take this name for that of a file named by hand.
    pub(super) fn is_like_one_by_hand(&self, file: &str) -> bool {
        host::lock(&self.shared.by_hand).values().any(|found| found.file.eq_ignore_ascii_case(file))
    }

    pub(crate) fn open(&self, file: &str) -> Result<Option<OpenFile>, Error> {
        let open = |name: &str| match self.shared.storage.open(name) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
            opened => opened.map(Some).map_err(self.failed("open", file)),
        };
        let name = self.real_name(file);
        let mut opened = open(&name)?;
        // The player may have added or removed a file since the last listing.
        if opened.is_none() && file.ends_with(".sav") {
            self.list()?;
            let now = self.real_name(file);
            if now != name {
                opened = open(&now)?;
            }
        }
        Ok(opened.map(|opened| OpenFile::new(opened, file, self.clone())))
    }

    /// Opens a file that was just listed.
    pub(crate) fn open_listed(&self, file: &str) -> Result<OpenFile, Error> {
        let gone = || Error::new(ErrorKind::NotFound, format!("{} is gone", self.describe(file)));
        self.open(file)?.ok_or_else(gone)
    }

    /// Reads one of the small files that sync keeps. A longer one is cut short.
    pub(crate) fn read_small(&self, file: &str) -> Result<Option<Vec<u8>>, Error> {
        const MAX_LEN: u64 = 1 << 17;
        let Some(file) = self.open(file)? else { return Ok(None) };
        Ok(Some(file.part(0, file.size().min(MAX_LEN))?.into_owned()))
    }

    /// Looks for a layer among those of every slot, since a delta may have been copied or renamed
    /// by hand.
    pub(crate) fn find_layer(&self, id: LayerId) -> Result<OpenFile, Error> {
        let name = self.whole().list()?.into_iter().find(|name| LayerId::of_file(name) == Some(id));
        name.map(|name| self.open(&name)).transpose()?.flatten().ok_or_else(|| missing_layer(id))
    }

    pub(super) fn is_link(&self, file: &str) -> bool {
        self.shared.storage.is_link(&self.real_name(file))
    }

    fn lock(&self) -> Result<Lock<'_>, Error> {
        match self.shared.storage.lock() {
            // Each write still has its own temporary file, and one rename wins.
            Err(cause) if is_unsupported(&cause) => Ok(Lock::new(host::lock(&self.shared.turn))),
            lock => lock.map_err(self.failed("lock", "")),
        }
    }

    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        self.check_free(to)?;
        let [old, new] = [from, to].map(|file| self.real_name(file));
        self.change(&[from, to], || self.shared.storage.rename(&old, &new))?;
        self.track(Some(from), Some(to));
        Ok(())
    }

    fn link(&self, from: &str, to: &str) -> io::Result<()> {
        self.shared.storage.link(&self.real_name(from), to).map(|()| self.track(None, Some(to)))
    }

    fn remove(&self, file: &str) -> io::Result<()> {
        let name = self.real_name(file);
        self.change(&[file], || self.shared.storage.remove(&name))?;
        self.track(Some(file), None);
        Ok(())
    }

    /// Fails if the name is taken. A view may not know of a kept file that another thread has
    /// added, and must not replace it.
    fn check_free(&self, file: &str) -> io::Result<()> {
        let may_be_taken = self.view.is_some() && Kept::parse(file).is_some();
        let is_taken = may_be_taken && self.shared.storage.open(file).is_ok();
        if is_taken { Err(io::ErrorKind::AlreadyExists.into()) } else { Ok(()) }
    }

    /// Changes files that a running game may hold open.
    fn change(&self, files: &[&str], change: impl Fn() -> io::Result<()>) -> io::Result<()> {
        let let_go = || {
            files.iter().try_fold(false, |any, file| open_file::let_go(file).map(|one| any | one))
        };
        if self.shared.needs_closed_files.load(Ordering::Relaxed) {
            let_go()?;
        }
        match change() {
            Err(cause) if is_refusal(&cause) && let_go()? => {
                self.shared.needs_closed_files.store(true, Ordering::Relaxed);
                change()
            }
            result => result,
        }
    }

    fn track(&self, removed: Option<&str>, added: Option<&str>) {
        removed.map(|file| host::lock(&self.shared.by_hand).remove(file));
        if let Some(mut view) = self.view.as_deref().map(host::lock) {
            removed.map(|file| view.remove(file));
            view.extend(added.map(String::from));
        }
    }

    /// Returns a function for `map_err` that names the file in the error. An empty `file` is the
    /// folder itself.
    fn failed(&self, verb: &str, file: &str) -> impl FnOnce(io::Error) -> Error {
        move |cause| {
            let advice = match cause.kind() {
                io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
                    "; free some space and save again"
                }
                _ if cfg!(windows) && is_refusal(&cause) => {
                    "; another program may have it open, or it may be read-only"
                }
                _ => "",
            };
            let message = format!("cannot {verb} {}: {cause}{advice}", self.describe(file));
            Error::new(ErrorKind::Io, message).with_source(cause)
        }
    }

    fn describe(&self, file: &str) -> String {
        match (self.dir(), self.real_name(file)) {
            (Some(dir), file) => dir.join(file).display().to_string(),
            (None, file) if file.is_empty() => "the store".into(),
            (None, file) => file,
        }
    }
}

/// Says whether the error means that a file is in use. 32 is Windows's ERROR_SHARING_VIOLATION.
fn is_refusal(cause: &io::Error) -> bool {
    matches!(cause.kind(), io::ErrorKind::PermissionDenied | io::ErrorKind::ResourceBusy)
        || cfg!(windows) && cause.raw_os_error() == Some(32)
}
