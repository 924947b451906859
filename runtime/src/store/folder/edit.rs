//! Every change to a store's files, in an order that survives a crash at any point.
//!
//! A slot's current file is only ever replaced by a rename, so it never goes missing, and readers
//! need no lock. Whatever must outlive that rename is synced before it.

use std::io::{self, BufWriter, Write};

use super::Folder;
use super::name::Prefix;
use crate::file::format::{LayerId, Sink, Source};
use crate::store::storage::{Lock, is_unsupported};
use crate::{Error, Kept, KeptKind, Uuid};

const TEMPORARY: &str = ".savewright-tmp";
/// Small blocks are gathered into writes of this size.
const WRITE_LEN: usize = 64 << 10;

/// Changes the files of a folder, and holds the store's lock until it is dropped.
pub(crate) struct FolderEdit<'a> {
    folder: &'a Folder,
    /// The files as they were when the lock was taken.
    files: Vec<String>,
    /// The highest number given to a kept file since.
    last_number: u64,
    _lock: Lock<'a>,
}

/// A whole, synced file that has no name of its own yet. Dropping it removes it.
pub(crate) struct Staged<'a> {
    folder: &'a Folder,
    file: Option<String>,
}

impl<'a> FolderEdit<'a> {
    pub(crate) fn begin(folder: &'a Folder) -> Result<Self, Error> {
        let lock = folder.lock()?;
        let files = folder.list()?;
        // Whoever writes a temporary file holds the lock, so these have no writer any more.
        for stale in files.iter().filter(|file| file.ends_with(TEMPORARY)) {
            let _ = folder.remove(stale);
        }
        Ok(Self { folder, files, last_number: 0, _lock: lock })
    }

    pub(crate) fn has(&self, file: &str) -> bool {
        self.files.iter().any(|each| each == file)
    }

    /// Gives kept files higher numbers than any that these slots have, so that a ring's are in order.
    pub(crate) fn number_after(&mut self, prefixes: &[Prefix]) {
        let newest = prefixes.iter().filter_map(|prefix| Some(self.kept(prefix).first()?.number));
        self.last_number = newest.fold(self.last_number, u64::max);
    }

    /// Returns the slot's kept files as they were when the lock was taken, newest first.
    pub(crate) fn kept(&self, prefix: &Prefix) -> Vec<Kept> {
        Kept::among(&self.files, prefix)
    }

    /// Lists the slot's kept files that may stand in for its current one, newest first.
    pub(crate) fn fallbacks(&self, prefix: &Prefix) -> Vec<Kept> {
        self.kept(prefix).into_iter().filter(|kept| kept.kind.is_fallback()).collect()
    }

    /// Lists the slot's files in the order in which a load would try them.
    pub(crate) fn saves(&self, prefix: &Prefix) -> Vec<String> {
        let current = Some(prefix.current_file()).filter(|file| self.has(file));
        let earlier = self.fallbacks(prefix).into_iter().map(|kept| kept.file);
        current.into_iter().chain(earlier).collect()
    }

    /// Returns the slot's layers as they were when the lock was taken.
    pub(crate) fn layers(&self, prefix: &Prefix) -> Vec<LayerId> {
        let own = self.files.iter().filter(|file| prefix.owns(file));
        own.filter_map(|file| LayerId::of_file(file)).collect()
    }

    /// Writes what `fill` gives. Errors name `purpose`, the file that it is meant to become.
    pub(crate) fn stage_with(
        &self,
        purpose: &str,
        fill: impl FnOnce(Sink<'_>) -> Result<(), Error>,
    ) -> Result<Staged<'a>, Error> {
        let (folder, name) = (self.folder, format!(".{}{TEMPORARY}", Uuid::random()));
        let staged = Staged { folder, file: Some(name.clone()) };
        let file = folder.shared.storage.create(&name).map_err(folder.failed("write", purpose))?;
        let mut file = BufWriter::with_capacity(WRITE_LEN, file);
        fill(&mut |bytes| file.write_all(bytes).map_err(folder.failed("write", purpose)))?;
        let written = file.into_inner().map_err(|error| error.into_error());
        written
            .and_then(|mut file| if_supported(file.sync()))
            .map_err(folder.failed("write", purpose))?;
        Ok(staged)
    }

    pub(crate) fn stage(&self, purpose: &str, bytes: &[u8]) -> Result<Staged<'a>, Error> {
        self.stage_with(purpose, |write| write(bytes))
    }

    /// Gives the slot's current file a second name, which lasts when the first is replaced.
    pub(crate) fn keep(&mut self, prefix: &Prefix, kind: KeptKind) -> Result<(), Error> {
        let current = prefix.current_file();
        // A save that failed at its rename has left one, and repeats would push real backups out.
        let newest = self.kept(prefix).into_iter().next().filter(|kept| kept.kind == kind);
        if newest.is_some_and(|kept| self.are_equal(&current, &kept.file).unwrap_or(false)) {
            return self.sync_names();
        }
        let kept = self.next_kept(prefix, kind);
        self.link(&current, &kept)
    }

    /// Compares two files. Different saves differ in their headers, so it seldom reads far.
    fn are_equal(&self, a: &str, b: &str) -> Result<bool, Error> {
        const PIECE_LEN: u64 = 4096;
        let (a, b) = (self.folder.open_listed(a)?, self.folder.open_listed(b)?);
        let mut starts = (0..a.size()).step_by(PIECE_LEN as usize);
        starts.try_fold(a.size() == b.size(), |is_equal, start| {
            let len = PIECE_LEN.min(a.size() - start);
            Ok(is_equal && a.part(start, len)? == b.part(start, len)?)
        })
    }

    /// Makes these bytes the slot's newest kept file of that kind.
    pub(crate) fn keep_bytes(
        &mut self,
        prefix: &Prefix,
        kind: KeptKind,
        bytes: &[u8],
    ) -> Result<(), Error> {
        let kept = self.next_kept(prefix, kind);
        self.commit(self.stage(&prefix.current_file(), bytes)?, &kept)
    }

    /// Adds or replaces a file in one step, which survives a crash.
    pub(crate) fn write(&self, file: &str, bytes: &[u8]) -> Result<(), Error> {
        self.commit(self.stage(file, bytes)?, file)
    }

    /// Gives a file a second name, or else a copy, that survives a crash.
    pub(crate) fn link(&self, from: &str, to: &str) -> Result<(), Error> {
        self.link_unsynced(from, to).and_then(|()| self.sync_names())
    }

    /// Makes a slot's current file one of its layers, unless it is one. The name is not synced yet.
    pub(crate) fn link_layer(&self, prefix: &Prefix, id: LayerId) -> Result<(), Error> {
        let to = prefix.layer_file(id);
        if self.has(&to) { Ok(()) } else { self.link_unsynced(&prefix.current_file(), &to) }
    }

    fn link_unsynced(&self, from: &str, to: &str) -> Result<(), Error> {
        self.folder.link(from, to).or_else(|_| {
            let source = self.folder.open_listed(from)?;
            self.stage_with(to, move |sink| source.copy_to(sink))?.name(to)
        })
    }

    /// Records a name that is too long for its prefix, before the slot gets its first file.
    pub(crate) fn record_name(&self, prefix: &Prefix, name: &str) -> Result<(), Error> {
        let Some(file) = prefix.name_file().filter(|file| !self.has(file)) else { return Ok(()) };
        self.write(&file, name.as_bytes())
    }

    /// Gives a staged file its name, and syncs the folder. This is the step at which a change
    /// happens.
    pub(crate) fn commit(&self, staged: Staged<'_>, file: &str) -> Result<(), Error> {
        staged.name(file)?;
        self.sync_names()
    }

    /// Makes a file the newest kept one of that slot and kind.
    pub(crate) fn refile(
        &mut self,
        file: &str,
        prefix: &Prefix,
        kind: KeptKind,
    ) -> Result<(), Error> {
        let to = self.next_kept(prefix, kind);
        self.rename(file, &to)
    }

    /// Gives a kept file another slot or kind, and leaves it its place among the others.
    pub(crate) fn reclassify(
        &self,
        old: &Kept,
        prefix: &Prefix,
        kind: KeptKind,
    ) -> Result<Kept, Error> {
        let new = Kept::new(prefix, old.number, kind);
        self.rename(&old.file, &new.file).map(|()| new)
    }

    pub(crate) fn rename(&self, from: &str, to: &str) -> Result<(), Error> {
        self.folder.rename(from, to).map_err(self.folder.failed("rename", from))
    }

    pub(crate) fn remove(&self, file: &str) -> Result<(), Error> {
        self.folder.remove(file).map_err(self.folder.failed("remove", file))
    }

    pub(crate) fn remove_if_present(&self, file: &str) -> Result<(), Error> {
        if self.has(file) { self.remove(file) } else { Ok(()) }
    }

    pub(crate) fn sync_names(&self) -> Result<(), Error> {
        if_supported(self.folder.shared.storage.sync_names())
            .map_err(self.folder.failed("sync", ""))
    }

    /// Names a kept file that is newer than all of the slot's others.
    pub(crate) fn next_kept(&mut self, prefix: &Prefix, kind: KeptKind) -> String {
        let newest = self.kept(prefix).first().map_or(0, |kept| kept.number);
        self.last_number = self.last_number.max(newest) + 1;
        Kept::new(prefix, self.last_number, kind).file
    }
}

/// Lets an unsupported sync pass. A storage that cannot sync offers nothing better, and a save that
/// may not survive a power cut is better than none.
fn if_supported(synced: io::Result<()>) -> io::Result<()> {
    synced.or_else(|cause| if is_unsupported(&cause) { Ok(()) } else { Err(cause) })
}

impl Staged<'_> {
    fn name(mut self, file: &str) -> Result<(), Error> {
        let temporary = self.file.as_deref().unwrap_or_default();
        self.folder.rename(temporary, file).map_err(self.folder.failed("replace", file))?;
        self.file = None;
        Ok(())
    }
}

impl Drop for Staged<'_> {
    fn drop(&mut self) {
        if let Some(file) = &self.file {
            // If this fails too, the next edit removes it.
            let _ = self.folder.remove(file);
        }
    }
}
