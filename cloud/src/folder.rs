//! A remote that needs no server.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::Path;
use std::sync::Once;

use savewright::storage::{DiskStorage, ReadFile, Storage};
use savewright::sync::{Object, Put, Remote, Tag};
use savewright::{Error, ErrorKind};

/// Ends the name of an upload that is being written.
const TEMPORARY: &str = ".savewright-tmp";
/// How much of a file is hashed at a time.
const PIECE_LEN: usize = 1 << 20;

/// A folder that all devices reach: a network share, a stick, a second disk. It must not be a
/// store's own folder. Writers take turns through a file lock.
///
/// A folder that another program mirrors will not do, since its locks do not reach the other devices.
/// For such a folder use `Store::with_platform_sync`.
#[derive(Debug)]
pub struct FolderRemote {
    storage: DiskStorage,
    tidied: Once,
}

impl FolderRemote {
    /// Opens the remote in this folder. The first upload makes the folder, but not its parent: while
    /// that is missing, as on a share that is not mounted, every call fails. A mount point is there
    /// even then, so go two folders below it: `/mnt/share/Title/saves`.
    pub fn open(dir: impl AsRef<Path>) -> Result<Self, Error> {
        let storage = DiskStorage::new(dir.as_ref()).map_err(|cause| {
            let message = format!("cannot sync with {}: {cause}", dir.as_ref().display());
            Error::new(ErrorKind::Remote, message).with_source(cause)
        })?;
        Ok(Self { storage, tidied: Once::new() })
    }

    fn check_mounted(&self) -> io::Result<()> {
        match self.storage.dir().parent().filter(|parent| !parent.is_dir()) {
            None => Ok(()),
            Some(parent) => {
                let message = format!("there is no folder {}; is it mounted?", parent.display());
                Err(io::Error::new(io::ErrorKind::NotFound, message))
            }
        }
    }

    fn open_file(&self, name: &str) -> io::Result<Option<Box<dyn ReadFile>>> {
        if name.starts_with('.') || name.contains(['/', '\\', ':']) {
            let message = format!("{name:?} is not the name of a remote file");
            return Err(io::Error::new(io::ErrorKind::InvalidInput, message));
        }
        match self.storage.open(name) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
                self.check_mounted().map(|()| None)
            }
            opened => opened.map(Some).map_err(self.with_path(name)),
        }
    }

    /// Makes a function for `map_err` that adds a file's path. An empty `name` is the folder.
    fn with_path(&self, name: &str) -> impl FnOnce(io::Error) -> io::Error {
        let path = self.storage.dir().join(name);
        move |cause| io::Error::new(cause.kind(), format!("{}: {cause}", path.display()))
    }

    fn write(&self, temporary: &str, name: &str, bytes: &[u8]) -> io::Result<()> {
        let mut file = self.storage.create(temporary)?;
        file.write_all(bytes)?;
        file.sync()?;
        drop(file);
        self.storage.rename(temporary, name)?;
        self.storage.sync_names()
    }

    /// Removes what writers that died have left. Where locks do not work, a live writer may lose its
    /// file: its upload then fails, and is repeated at the next sync.
    fn tidy(&self) {
        for stale in self.storage.list().iter().flatten().filter(|name| name.ends_with(TEMPORARY)) {
            let _ = self.storage.remove(stale);
        }
    }
}

impl Remote for FolderRemote {
    fn list(&self) -> io::Result<Vec<(String, Tag)>> {
        self.check_mounted()?;
        let is_ours = |name: &String| {
            let extension = name.rsplit('.').next().unwrap_or_default().to_ascii_lowercase();
            ["sav", "name", "damaged"].contains(&&*extension)
        };
        let mut files = Vec::new();
        for name in self.storage.list().map_err(self.with_path(""))?.into_iter().filter(is_ours) {
            match self.tag(&name) {
                Err(cause) if cause.kind() == io::ErrorKind::InvalidInput => {}
                // Its own slot's sync reports the cause, and the others go on.
                Err(_) => files.push((name, Tag("unreadable".into()))),
                Ok(tag) => files.extend(tag.map(|tag| (name, tag))),
            }
        }
        Ok(files)
    }

    fn get(&self, name: &str, limit: usize) -> io::Result<Option<Object>> {
        let Some(file) = self.open_file(name)? else { return Ok(None) };
        let size = usize::try_from(file.size()).unwrap_or(usize::MAX);
        let mut bytes = vec![0; size.min(limit.saturating_add(1))];
        file.read_at(0, &mut bytes)?;
        let tag = if bytes.len() == size { tag_of_bytes(&bytes) } else { tag_of(&*file)? };
        Ok(Some(Object { bytes, tag }))
    }

    fn put(&self, name: &str, bytes: &[u8], expected: Option<&Tag>) -> io::Result<Put> {
        self.check_mounted()?;
        let _lock = self.storage.lock().map_err(self.with_path(""))?;
        if self.tag(name)?.as_ref() != expected {
            return Ok(Put::Refused);
        }
        self.tidied.call_once(|| self.tidy());
        // A name of its own, so that two uploads cannot swap their contents where locks do not work.
        let unique = RandomState::new().hash_one((std::process::id(), name));
        let temporary = format!(".{unique:016x}{TEMPORARY}");
        self.write(&temporary, name, bytes).map_err(self.with_path(name)).inspect_err(|_| {
            // On a full disk, half an upload would take the last of the room.
            let _ = self.storage.remove(&temporary);
        })?;
        Ok(Put::Stored(tag_of_bytes(bytes)))
    }

    fn tag(&self, name: &str) -> io::Result<Option<Tag>> {
        self.open_file(name)?.map(|file| tag_of(&*file)).transpose()
    }
}

/// Hashes every byte, since a file's time is too coarse on some file systems, and damage does not
/// change it.
fn tag_of(file: &dyn ReadFile) -> io::Result<Tag> {
    let mut buffer = vec![0; file.size().min(PIECE_LEN as u64) as usize];
    let pieces = (0..file.size()).step_by(PIECE_LEN).map(|offset| {
        let piece = &mut buffer[..(file.size() - offset).min(PIECE_LEN as u64) as usize];
        file.read_at(offset, piece).map(|()| Tag::of(piece).0)
    });
    Ok(Tag::of(pieces.collect::<io::Result<String>>()?.as_bytes()))
}

fn tag_of_bytes(bytes: &[u8]) -> Tag {
    Tag::of(bytes.chunks(PIECE_LEN).map(|piece| Tag::of(piece).0).collect::<String>().as_bytes())
}
