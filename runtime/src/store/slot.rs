//! A handle on one slot, and loading through it.

use std::fmt;
use std::marker::PhantomData;
use std::path::PathBuf;
use std::sync::Arc;

use super::clues::Note;
use super::name::Stem;
use super::open_file::OpenFile;
use super::playthrough::Changes;
use super::ring::Ring;
use super::session::tick;
use super::{Playthrough, Store, is_passed_over, missing, not_found};
use crate::file::kept::Kept;
use crate::file::split::SplitSave;
use crate::{
    Error, ErrorKind, Fallback, Header, Loaded, Options, Path, Root, Warning, WarningKind,
};

/// A handle on one slot of a [`Store`].
///
/// It remembers which save it last saw there, and [`save`](Self::save) refuses to replace another.
pub struct Slot<T> {
    pub(crate) store: Store,
    pub(crate) name: String,
    pub(crate) stem: Stem,
    /// Set where it is known to be in a ring.
    pub(crate) ring: Option<Ring>,
    /// The header of the current file when this handle last looked.
    pub(crate) seen: Option<Header>,
    /// The header of a save that failed so late that it may be on disk.
    pub(crate) attempted: Option<Header>,
    /// `None` until it has loaded, saved or been told.
    pub(crate) playthrough: Option<Playthrough>,
    /// The tick at which it got that.
    pub(crate) since: u64,
    /// What fetches read from while it has none.
    pub(crate) browsed: Option<Playthrough>,
    pub(crate) changes: Changes,
    root: PhantomData<fn(T) -> T>,
}

impl<T: Root> Slot<T> {
    /// A handle that has not looked at the slot.
    pub(crate) fn unopened(store: Store, name: &str) -> Self {
        Self {
            store,
            name: name.into(),
            stem: Stem::of(name),
            ring: None,
            seen: None,
            attempted: None,
            playthrough: None,
            since: 0,
            browsed: None,
            changes: Changes::default(),
            root: PhantomData,
        }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Where its current file is or will be, if the store was opened on a folder.
    pub fn path(&self) -> Option<PathBuf> {
        Some(self.store.dir()?.join(self.file_name()))
    }

    /// The name of its current file in the store's folder.
    pub fn file_name(&self) -> String {
        self.store.folder.real_name(&self.stem.current_file())
    }

    /// Whether it holds a save, in whatever state.
    pub fn exists(&self) -> Result<bool, Error> {
        Ok(self.current()?.is_some() || !self.fallbacks()?.is_empty())
    }

    /// Uses these options in place of the store's.
    #[must_use]
    pub fn with_options(mut self, options: Options) -> Self {
        self.store.options = options;
        self
    }

    /// Loads the current save. If its file is damaged or gone, and only then, it loads the newest
    /// sound earlier one, with a warning and [`Loaded::fallback`]. It writes nothing.
    pub fn load(&mut self) -> Result<Loaded<T>, Error> {
        let (mut loaded, playthrough) = self.read_current()?;
        loaded.warnings.extend(self.warning_if_replaced(&loaded.header)?);
        self.take_loaded(playthrough);
        Ok(loaded)
    }

    /// The earlier files that the slot keeps, newest first.
    pub fn kept(&self) -> Result<Vec<Kept>, Error> {
        self.store.folder.kept(&self.stem)
    }

    /// Loads a file that [`kept`](Self::kept) or [`Store::list_superseded`] lists. The next save
    /// goes on from it.
    pub fn load_kept(&mut self, kept: &Kept) -> Result<Loaded<T>, Error> {
        let (loaded, playthrough) = self.read(&self.store.folder.open_listed(&kept.file)?)?;
        self.take_loaded(playthrough);
        Ok(loaded)
    }

    /// Loads what can be read of the current file, as [`Options::salvage`] does. It writes nothing;
    /// [`replace`](Self::replace) saves the result, and sets the damaged file aside.
    pub fn salvage(&mut self) -> Result<Loaded<T>, Error> {
        let file = self.current()?.ok_or_else(|| not_found(&self.name))?;
        let mut newer = None;
        let mut loaded = self.store.options.salvage_from::<T>(&file, Some(&mut newer))?;
        let world = self
            .store
            .is_on_demand
            .then(|| SplitSave::detach(&mut loaded.value, &self.store.options));
        let origin = world.transpose()?.map(|world| self.origin(&loaded.header, Some(world)));
        self.seen = self.store.header_of(&file)?;
        let last = Some(loaded.header.in_part());
        self.take_loaded(Playthrough { last, ..Playthrough::of(&loaded, newer, origin) });
        Ok(loaded)
    }

    /// Accepts whatever the slot holds now as the save to replace, after
    /// [`Stale`](ErrorKind::Stale).
    pub fn refresh(&mut self) -> Result<(), Error> {
        self.seen = self.store.header_in(&self.stem.current_file())?;
        Ok(())
    }

    /// Makes the next save the first of a new game, which takes nothing over from any other. The
    /// game that the slot holds is [kept](crate::KeptKind::Superseded).
    pub fn new_game(&mut self) {
        self.change_game(Playthrough::new());
    }

    /// What the last load or save hands to the next save.
    pub fn playthrough(&self) -> Option<&Playthrough> {
        self.playthrough.as_ref()
    }

    /// Makes the next save go on from another handle's [`playthrough`](Self::playthrough).
    pub fn follow(&mut self, playthrough: Playthrough) {
        (self.playthrough, self.since, self.browsed) = (Some(playthrough), tick(), None);
        self.changes.removals.clear();
    }

    /// Adds or replaces an attachment, from the next save on.
    pub fn attach(&mut self, name: impl Into<String>, bytes: impl Into<Vec<u8>>) {
        self.changes.attachments.insert(name.into(), Some(bytes.into()));
    }

    /// Removes an attachment, from the next save on.
    pub fn detach(&mut self, name: impl Into<String>) {
        self.changes.attachments.insert(name.into(), None);
    }

    pub(crate) fn current(&self) -> Result<Option<OpenFile>, Error> {
        self.store.folder.open(&self.stem.current_file())
    }

    /// The kept files that may stand in for the current one, newest first.
    pub(crate) fn fallbacks(&self) -> Result<Vec<Kept>, Error> {
        Ok(self.kept()?.into_iter().filter(|kept| kept.kind.is_fallback()).collect())
    }

    /// Goes on from a save whose value the game has been given.
    pub(crate) fn take_loaded(&mut self, playthrough: Playthrough) {
        let current = self.seen.as_ref().map(Header::point);
        self.note(&playthrough, tick(), |note| note.current = current.unwrap_or(note.point));
        self.change_game(playthrough.reported());
    }

    /// What was attached to the game before is not for this one.
    fn change_game(&mut self, playthrough: Playthrough) {
        if self.playthrough.is_some() {
            self.changes.attachments.clear();
        }
        self.follow(playthrough);
    }

    /// Tells the session of the playthrough's last save: as a whole load, unless `adjust` differs.
    pub(crate) fn note(&self, of: &Playthrough, tick: u64, adjust: impl FnOnce(&mut Note)) {
        let Some(last) = &of.last else { return };
        let mut note = Note::new::<T>(&self.name, tick, last, of);
        adjust(&mut note);
        self.store.session.raise_order(last.order());
        self.store.session.add(Arc::new(note));
    }

    /// A load that the game has not been given yet.
    pub(crate) fn read_current(&mut self) -> Result<(Loaded<T>, Playthrough), Error> {
        let file = self.current()?;
        let read = self.read_or_fall_back(file.as_ref());
        match &read {
            Ok((loaded, _)) if loaded.fallback.is_none() => self.seen = Some(loaded.header.clone()),
            Err(error) if error.kind() != ErrorKind::Corrupt => {}
            _ => self.seen = file.map(|file| self.store.header_of(&file)).transpose()?.flatten(),
        }
        read
    }

    pub(crate) fn read_or_fall_back(
        &self,
        file: Option<&OpenFile>,
    ) -> Result<(Loaded<T>, Playthrough), Error> {
        let cause = match file.map(|file| self.read(file).map_err(|error| self.blame(error))) {
            None => None,
            Some(Err(error)) if error.kind() == ErrorKind::Corrupt => Some(error),
            Some(other) => return other,
        };
        let earlier = self.fallbacks()?;
        let cause = cause.or_else(|| (!earlier.is_empty()).then(missing));
        let cause = cause.ok_or_else(|| not_found(&self.name))?;
        for kept in earlier {
            let Some(file) = self.store.folder.open(&kept.file)? else { continue };
            let (mut loaded, playthrough) = match self.read(&file) {
                Ok(read) => read,
                Err(error) if is_passed_over(&error) => continue,
                Err(error) => {
                    let message = format!(
                        "{cause}; the earlier file {} does not load either: {}",
                        kept.file,
                        error.message()
                    );
                    let kind = error.kind();
                    return Err(error.reworded(kind, message));
                }
            };
            fell_back(&mut loaded, kept, &cause.to_string(), cause);
            return Ok((loaded, playthrough));
        }
        Err(cause)
    }

    /// For an error of the current file.
    pub(crate) fn blame(&self, error: Error) -> Error {
        self.store.blame::<T>(error, &self.name, || self.fallbacks())
    }
}

/// Marks a load as that of an earlier `file`.
pub(crate) fn fell_back<T>(loaded: &mut Loaded<T>, file: Kept, why: &str, cause: Error) {
    let message = format!("{why}; the save of {} was loaded", loaded.header.saved_at);
    let warning = Warning { kind: WarningKind::Fallback, path: Path::default(), message };
    loaded.warnings.insert(0, warning);
    loaded.fallback = Some(Fallback { file, cause });
}

/// The copy is a handle of its own: once either has saved, the other is stale.
impl<T> Clone for Slot<T> {
    fn clone(&self) -> Self {
        Self {
            store: self.store.clone(),
            name: self.name.clone(),
            stem: self.stem.clone(),
            ring: self.ring.clone(),
            seen: self.seen.clone(),
            attempted: self.attempted.clone(),
            playthrough: self.playthrough.clone(),
            browsed: self.browsed.clone(),
            changes: self.changes.clone(),
            ..*self
        }
    }
}

impl<T> fmt::Debug for Slot<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Slot")
            .field("name", &self.name)
            .field("store", &self.store)
            .field("playthrough", &self.playthrough)
            .finish_non_exhaustive()
    }
}
