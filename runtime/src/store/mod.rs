//! Slots that survive crashes, full disks and other builds.

pub(crate) mod autosave;
pub(crate) mod by_hand;
pub(crate) mod clues;
pub(crate) mod compose;
pub(crate) mod delta;
pub(crate) mod edit;
pub(crate) mod folder;
pub(crate) mod kept;
pub(crate) mod latest;
pub(crate) mod list;
pub(crate) mod manage;
pub(crate) mod name;
pub(crate) mod on_demand;
pub(crate) mod open_file;
pub(crate) mod payload;
pub(crate) mod platform;
pub(crate) mod playthrough;
pub(crate) mod read;
pub(crate) mod ring;
pub(crate) mod rotate;
pub(crate) mod save;
pub(crate) mod session;
pub(crate) mod slot;
pub(crate) mod stamp;
pub mod storage;

use std::path::Path;
use std::sync::Arc;
use std::{fmt, io};

pub use crate::sync::slot::{Conflict, Side, SlotSync, Synced};
pub use list::{SlotInfo, SlotState};
pub use playthrough::Playthrough;
pub use slot::Slot;

#[cfg(all(feature = "web", target_family = "wasm", target_os = "unknown"))]
use crate::web;
use crate::{Error, ErrorKind, Options, Root, Timestamp};
use folder::Folder;
use session::Session;
use storage::{DiskStorage, MemoryStorage, Storage};

/// A folder of named slots. Clones are cheap, and any number of threads and processes may use the
/// same folder.
///
/// ```no_run
/// # fn play<Game: savewright::Root>(game: Game) -> Result<(), savewright::Error> {
/// let store = savewright::Store::for_game("Studio", "Title")?;
/// let mut slot = store.slot::<Game>("Chapter 1")?;
/// slot.save(&game)?;
/// let game = slot.load()?.value;
/// # Ok(()) }
/// ```
#[derive(Clone)]
pub struct Store {
    pub(crate) folder: Folder,
    pub(crate) session: Arc<Session>,
    pub(crate) options: Options,
    pub(crate) backups: usize,
    pub(crate) has_deltas: bool,
    pub(crate) is_on_demand: bool,
    pub(crate) is_strict: bool,
    pub(crate) has_platform_sync: bool,
    /// Whether every account of a platform, under this user of the system, has this folder.
    pub(crate) is_shared_by_accounts: bool,
    pub(crate) clock: Option<Arc<dyn Fn() -> Timestamp + Send + Sync>>,
    /// Its files, if they are in a browser's database.
    #[cfg(all(feature = "web", target_family = "wasm", target_os = "unknown"))]
    pub(crate) draft: Option<web::Draft>,
}

impl Store {
    /// The store in this folder, which is made at the first save.
    pub fn open(dir: impl AsRef<Path>) -> Result<Self, Error> {
        let dir = dir.as_ref();
        let storage = DiskStorage::new(dir).map_err(|cause| {
            let message = format!("cannot keep saves in {}: {cause}", dir.display());
            Error::new(ErrorKind::Io, message).with_source(cause)
        })?;
        let dir = storage.dir().to_owned();
        Ok(Self { session: Session::of(&dir), ..Self::of(Folder::new(storage, Some(dir))) })
    }

    /// The store in `studio/title/saves`, under the platform's folder for a user's data:
    /// `%APPDATA%`, `~/Library/Application Support` or `$XDG_DATA_HOME`. In a browser, with the
    /// feature `web`, it is the database `studio/title`, which `web::Store::of` opens.
    pub fn for_game(studio: &str, title: &str) -> Result<Self, Error> {
        #[cfg(all(feature = "web", target_family = "wasm", target_os = "unknown"))]
        if platform::game_dir(studio, title).is_err() {
            return Ok(web::Draft::store(&format!("{studio}/{title}")));
        }
        Ok(Self { is_shared_by_accounts: true, ..Self::open(platform::game_dir(studio, title)?)? })
    }

    /// The store of one player, in a folder of its own inside this one, with the same settings. The
    /// ID may be any text or number that names an account, such as a Steam ID.
    pub fn for_player(self, id: impl fmt::Display) -> Result<Self, Error> {
        #[cfg(all(feature = "web", target_family = "wasm", target_os = "unknown"))]
        if let Some(shared) = &self.draft {
            let Self { folder, session, draft, .. } =
                web::Draft::store(&format!("{}/players/{id}", shared.name()));
            return Ok(Self { folder, session, draft, ..self });
        }
        let message = "only a store on a folder has players; give each player a `Storage`";
        let dir = self.dir().ok_or_else(|| Error::new(ErrorKind::Invalid, message))?;
        let Self { folder, session, .. } =
            Self::open(dir.join("players").join(name::Stem::of(&id.to_string()).as_str()))?;
        Ok(Self { folder, session, is_shared_by_accounts: false, ..self })
    }

    /// An empty store that writes nothing to disk.
    pub fn in_memory() -> Self {
        Self::new(MemoryStorage::new())
    }

    /// A store on any storage. Make it once, and clone it: clones share what has been loaded and saved.
    pub fn new(storage: impl Storage) -> Self {
        Self::of(Folder::new(storage, None))
    }

    pub(crate) fn of(folder: Folder) -> Self {
        Self {
            folder,
            session: Arc::default(),
            options: Options::new(),
            backups: 2,
            has_deltas: false,
            is_on_demand: false,
            is_strict: false,
            has_platform_sync: false,
            is_shared_by_accounts: false,
            clock: None,
            #[cfg(all(feature = "web", target_family = "wasm", target_os = "unknown"))]
            draft: None,
        }
    }

    /// The options of every slot that is opened from now on, and of listings.
    #[must_use]
    pub fn with_options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// Takes the time of each save from this clock, and not from the system's. The time is for
    /// display: no backup, sync or listing goes wrong when it does.
    #[must_use]
    pub fn with_clock(self, clock: impl Fn() -> Timestamp + Send + Sync + 'static) -> Self {
        Self { clock: Some(Arc::new(clock)), ..self }
    }

    /// How many earlier saves each slot keeps. 2 by default.
    #[must_use]
    pub fn with_backups(self, backups: usize) -> Self {
        Self { backups, ..self }
    }

    /// Saves write only the entries and records that changed, as a delta on the slot's last save,
    /// where that is much less. Any store loads such a slot.
    #[must_use]
    pub fn with_deltas(self) -> Self {
        Self { has_deltas: true, ..self }
    }

    /// Leaves `@split` sections on disk. A load gives them empty, and [`Slot::fetch`] reads one
    /// entry. A save writes the entries that the value holds, as a [delta](Self::with_deltas), and
    /// every other entry keeps its data until [`Slot::remove`] deletes it.
    #[must_use]
    pub fn on_demand(self) -> Self {
        Self { has_deltas: true, is_on_demand: true, ..self }
    }

    /// For a game's tests: a value that breaks the schema fails its save with
    /// [`Invalid`](ErrorKind::Invalid), and is not [mended](crate::Mend).
    #[must_use]
    pub fn strict(self) -> Self {
        Self { is_strict: true, ..self }
    }

    /// For files that are older than the least generation by design.
    pub(crate) fn any_generation(&self) -> Self {
        self.clone().with_options(self.options.clone().min_generation(0))
    }

    /// Whether this is a store that [`on_demand`](Self::on_demand) gave.
    pub fn is_on_demand(&self) -> bool {
        self.is_on_demand
    }

    /// What [`with_options`](Self::with_options) set.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// The folder, if the store was opened on one.
    pub fn dir(&self) -> Option<&Path> {
        self.folder.dir()
    }

    /// A handle on the slot with this name, which may be any text, and may not exist yet.
    pub fn slot<T: Root>(&self, name: impl AsRef<str>) -> Result<Slot<T>, Error> {
        self.check_accounts()?;
        let mut slot = Slot::unopened(self.clone(), name.as_ref());
        slot.refresh().map(|()| slot)
    }
}

impl fmt::Debug for Store {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Store")
            .field("dir", &self.dir())
            .field("options", &self.options)
            .field("backups", &self.backups)
            .field("has_deltas", &self.has_deltas)
            .field("is_on_demand", &self.is_on_demand)
            .finish()
    }
}

/// A slot's name as messages print it.
pub(crate) fn quoted(name: &str) -> String {
    format!("{:?}", name.chars().take(80).collect::<String>())
}

pub(crate) fn not_found(name: &str) -> Error {
    Error::new(ErrorKind::NotFound, format!("there is no save in the slot {}", quoted(name)))
}

/// Whether a load goes on to an older backup after this error of a newer one. It stops at a file
/// that an update would load or that a key refuses, and when the storage fails.
pub(crate) fn is_passed_over(error: &Error) -> bool {
    !matches!(error.kind(), ErrorKind::TooNew | ErrorKind::Tampered | ErrorKind::Io)
}

/// Only the storage's own failure is worth another try.
pub(crate) fn unless_unreadable<R>(result: Result<R, Error>) -> Result<Option<R>, Error> {
    match result {
        Err(error) if error.kind() == ErrorKind::Io => Err(error),
        result => Ok(result.ok()),
    }
}

/// Whether the name that failed to open is a folder's, or that of anything else but a file.
pub(crate) fn is_no_file(error: &Error) -> bool {
    io_kind(error) == Some(io::ErrorKind::IsADirectory)
}

/// What the storage answered, if that is the error's cause.
pub(crate) fn io_kind(error: &Error) -> Option<io::ErrorKind> {
    Some(std::error::Error::source(error)?.downcast_ref::<io::Error>()?.kind())
}

/// For a slot that has earlier files and no current one.
pub(crate) fn missing() -> Error {
    crate::file::format::corrupt("its file is missing")
}
