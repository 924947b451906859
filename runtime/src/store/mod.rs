//! The third layer: slots that survive crashes, full disks and other builds.
//!
//! Each folder imports only those above it in this table.
//!
//! | folder | job |
//! | --- | --- |
//! | `storage` | does all I/O, behind one trait |
//! | `folder` | names a slot's files, and changes them in an order that survives a crash |
//! | `session` | remembers what this process has loaded and saved |
//! | `slot` | loads and saves one slot |
//! | `autosave` | saves in the background |

pub(crate) mod autosave;
#[cfg(all(feature = "web", target_family = "wasm", target_os = "unknown"))]
mod browser;
mod data_dir;
mod deletion;
pub(crate) mod errors;
pub(crate) mod folder;
mod latest;
mod list;
mod manage;
pub(crate) mod revision;
pub(crate) mod ring;
pub(crate) mod session;
mod slot;
pub mod storage;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

#[cfg(all(feature = "web", target_family = "wasm", target_os = "unknown"))]
pub(crate) use browser::BrowserStorage;
pub use list::{SlotInfo, SlotState};
pub use session::Playthrough;
pub use slot::Slot;

use crate::{Error, ErrorKind, Options, Root, Timestamp};
use folder::{Folder, Prefix};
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
    has_deltas: bool,
    pub(crate) is_on_demand: bool,
    is_strict: bool,
    has_platform_sync: bool,
    /// Whether every account of a platform, under this user of the system, has this folder.
    is_shared_by_accounts: bool,
    clock: Option<Arc<dyn Fn() -> Timestamp + Send + Sync>>,
    /// Its files, if they are in a browser's database.
    #[cfg(all(feature = "web", target_family = "wasm", target_os = "unknown"))]
    pub(crate) browser: Option<BrowserStorage>,
}

impl Store {
    /// Opens the store in this folder, which is made at the first save.
    pub fn open(dir: impl AsRef<Path>) -> Result<Self, Error> {
        let dir = dir.as_ref();
        let storage = DiskStorage::new(dir).map_err(|cause| {
            let message = format!("cannot keep saves in {}: {cause}", dir.display());
            Error::new(ErrorKind::Io, message).with_source(cause)
        })?;
        let dir = storage.dir().to_owned();
        Ok(Self { session: Session::of(&dir), ..Self::of(Folder::new(storage, Some(dir))) })
    }

    /// Opens the store in `studio/title/saves`, under the platform's folder for a user's data:
    /// `%APPDATA%`, `~/Library/Application Support` or `$XDG_DATA_HOME`. In a browser, with the
    /// feature `web`, it is the database `studio/title`, which `web::Store::of` opens. On Android and
    /// tvOS it fails, and says what to pass instead.
    pub fn for_game(studio: &str, title: &str) -> Result<Self, Error> {
        #[cfg(all(feature = "web", target_family = "wasm", target_os = "unknown"))]
        if data_dir::game_dir(studio, title).is_err() {
            return Ok(Self::in_browser(&format!("{studio}/{title}")));
        }
        Ok(Self { is_shared_by_accounts: true, ..Self::open(data_dir::game_dir(studio, title)?)? })
    }

    /// Opens the store of one player, in a folder of its own inside this one, with the same
    /// settings. The ID may be any text or number that names an account, such as a Steam ID.
    pub fn for_player(self, id: impl fmt::Display) -> Result<Self, Error> {
        #[cfg(all(feature = "web", target_family = "wasm", target_os = "unknown"))]
        if let Some(shared) = &self.browser {
            let Self { folder, session, browser, .. } =
                Self::in_browser(&format!("{}/players/{id}", shared.name()));
            return Ok(Self { folder, session, browser, ..self });
        }
        let message = "only a store on a folder has players; give each player a `Storage`";
        let dir = self.dir().ok_or_else(|| Error::new(ErrorKind::Invalid, message))?;
        let Self { folder, session, .. } =
            Self::open(dir.join("players").join(Prefix::of(&id.to_string()).as_str()))?;
        Ok(Self { folder, session, is_shared_by_accounts: false, ..self })
    }

    /// Makes an empty store that writes nothing to disk.
    pub fn in_memory() -> Self {
        Self::new(MemoryStorage::new())
    }

    /// Makes a store on any storage. Make it once, and clone it: clones share what has been loaded
    /// and saved.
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
            browser: None,
        }
    }

    /// Sets the options of every slot that is opened from now on, and of listings.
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

    /// Sets how many earlier saves each slot keeps. The default is 2.
    #[must_use]
    pub fn with_backups(self, backups: usize) -> Self {
        Self { backups, ..self }
    }

    /// Makes saves write only the entries and records that changed, as a delta on the slot's last
    /// save, where that is much less. Any store loads such a slot.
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

    /// Makes a value that breaks the schema fail its save with
    /// [`Invalid`](ErrorKind::Invalid), and not be [mended](crate::Mend). Use it in a game's tests.
    #[must_use]
    pub fn strict(self) -> Self {
        Self { is_strict: true, ..self }
    }

    /// Returns a copy that ignores `min_generation`, for files that are older by design.
    pub(crate) fn any_generation(&self) -> Self {
        self.clone().with_options(self.options.clone().min_generation(0))
    }

    /// Says whether this is a store that [`on_demand`](Self::on_demand) gave.
    pub fn is_on_demand(&self) -> bool {
        self.is_on_demand
    }

    /// Returns what [`with_options`](Self::with_options) set.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Returns the folder, if the store was opened on one.
    pub fn dir(&self) -> Option<&Path> {
        self.folder.dir()
    }

    /// Opens a handle on the slot with this name, which may be any text, and may not exist yet.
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
