//! A remote in Steam Cloud. Steam keeps a folder on each device, and copies it before and after a game
//! runs, so no call here waits for the network.

#[cfg(feature = "steam")]
mod calls;
#[cfg(test)]
mod tests;

use std::io::{self, ErrorKind};
use std::sync::{Mutex, PoisonError};

use savewright::sync::{Object, Put, Remote, Tag};

/// Keeps our files apart from the game's others.
const FOLDER: &str = "savewright/";
/// `k_unMaxCloudFileChunkSize`
const MAX_LEN: usize = 100 << 20;

/// The functions of `ISteamRemoteStorage` that sync needs.
trait Api {
    /// `IsCloudEnabledForAccount` and `IsCloudEnabledForApp`
    fn is_enabled(&self) -> bool;
    /// `GetFileNameAndSize`, for every file.
    fn names(&self) -> Vec<String>;
    /// The size of one of those.
    fn size(&self, name: &str) -> Option<usize>;
    /// `FileRead`. False unless it filled the buffer.
    fn read(&self, name: &str, buffer: &mut [u8]) -> bool;
    /// `FileWrite`
    fn write(&self, name: &str, bytes: &[u8]) -> bool;
    /// The bytes that `GetQuota` says are left.
    fn room(&self) -> Option<u64>;
    /// `BeginFileWriteBatch`. False if a batch is under way.
    fn begin_batch(&self) -> bool;
    /// `EndFileWriteBatch`
    fn end_batch(&self);
}

/// The saves of the player who is signed in to Steam.
/// docs/reference/steam.md shows how to set it up.
///
/// | Valve's documents say | `SteamRemote` |
/// | --- | --- |
/// | names become lower case | keeps a slot's capitals in a form that survives that. Its files are in the folder `savewright/` |
/// | a write fails past the quota of bytes | fails before it writes, and says how many are left |
/// | a write fails past the quota of files | fails, and names that as a likely cause |
/// | one write takes at most 100 MiB | refuses a larger save, and says so |
/// | a player can turn the cloud off, for the account or for the game | fails each call, and writes nothing |
/// | writes that belong together should be one batch | makes each write a batch, unless `batch` has begun a longer one |
///
/// Each failure is `ErrorKind::Remote`. Its source is an `io::Error`, of the kind `QuotaExceeded` for
/// either quota, `FileTooLarge` past 100 MiB, and `Unsupported` for a cloud that is turned off.
pub struct SteamRemote(Box<dyn Api + Send + Sync>);

impl SteamRemote {
    /// Uses this client's Steam Cloud.
    #[cfg(feature = "steam")]
    pub fn new(client: &steamworks::Client) -> Self {
        Self(Box::new(client.clone()))
    }

    /// Tells Steam that all that `work` writes is one change, of which it should not upload a part.
    pub fn batch<T>(&self, work: impl FnOnce() -> T) -> T {
        struct Batch<'a>(&'a dyn Api);

        impl Drop for Batch<'_> {
            fn drop(&mut self) {
                self.0.end_batch();
            }
        }

        let _batch = self.0.begin_batch().then(|| Batch(&*self.0));
        work()
    }

    /// Steam would still take files, and copy none, so a sync would claim what is not so.
    fn check_enabled(&self) -> io::Result<()> {
        let message = "Steam Cloud is turned off, for this account or for this game";
        self.0
            .is_enabled()
            .then_some(())
            .ok_or_else(|| io::Error::new(ErrorKind::Unsupported, message))
    }

    fn path(&self, name: &str) -> io::Result<String> {
        self.check_enabled()?;
        if name.contains(['/', '\\', '\0']) {
            let message = format!("{name:?} is not the name of a remote file");
            return Err(io::Error::new(ErrorKind::InvalidInput, message));
        }
        Ok(format!("{FOLDER}{}", name.to_ascii_lowercase()))
    }

    /// Refuses beforehand what Steam would, which does not say what a failed write leaves behind.
    fn check_room(&self, path: &str, len: usize) -> io::Result<()> {
        if len > MAX_LEN {
            let message =
                format!("the save has {len} bytes, and Steam Cloud takes at most {MAX_LEN}");
            return Err(io::Error::new(ErrorKind::FileTooLarge, message));
        }
        let more = len.saturating_sub(self.0.size(path).unwrap_or(0)) as u64;
        let Some(room) = self.0.room().filter(|room| *room < more) else { return Ok(()) };
        let message = format!(
            "the save needs {more} more bytes of Steam Cloud, and {room} are left; delete a save, \
             or raise the game's quota in Steamworks"
        );
        Err(io::Error::new(ErrorKind::QuotaExceeded, message))
    }
}

impl Remote for SteamRemote {
    fn list(&self) -> io::Result<Vec<(String, Tag)>> {
        self.check_enabled()?;
        let paths = self.0.names();
        let files = paths.iter().filter_map(|path| path.strip_prefix(FOLDER)).filter_map(|name| {
            // Its own slot's sync reports the cause, and the others go on.
            Some((
                name.to_owned(),
                self.tag(name).unwrap_or_else(|_| Some(Tag("unreadable".into())))?,
            ))
        });
        Ok(files.collect())
    }

    fn get(&self, name: &str, _limit: usize) -> io::Result<Option<Object>> {
        let path = self.path(name)?;
        let Some(mut bytes) = self.0.size(&path).map(|size| vec![0; size]) else { return Ok(None) };
        if !self.0.read(&path, &mut bytes) {
            return Err(io::Error::other(format!("Steam could not read {path}")));
        }
        Ok(Some(Object { tag: Tag::of(&bytes), bytes }))
    }

    /// Steam has no conditional write, but only this process changes its folder while the game runs.
    fn put(&self, name: &str, bytes: &[u8], expected: Option<&Tag>) -> io::Result<Put> {
        static TURN: Mutex<()> = Mutex::new(());
        let (path, _turn) = (self.path(name)?, TURN.lock().unwrap_or_else(PoisonError::into_inner));
        self.batch(|| {
            if self.tag(name)?.as_ref() != expected {
                return Ok(Put::Refused);
            }
            self.check_room(&path, bytes.len())?;
            if self.0.write(&path, bytes) {
                return Ok(Put::Stored(Tag::of(bytes)));
            }
            let message = format!(
                "Steam could not write {path}; the game may have as many files as its quota \
                 allows, or the disk may be full"
            );
            Err(io::Error::new(ErrorKind::QuotaExceeded, message))
        })
    }

    fn is_per_account(&self) -> bool {
        true
    }

    fn tag(&self, name: &str) -> io::Result<Option<Tag>> {
        Ok(self.get(name, usize::MAX)?.map(|object| object.tag))
    }
}

impl std::fmt::Debug for SteamRemote {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("SteamRemote").finish_non_exhaustive()
    }
}
