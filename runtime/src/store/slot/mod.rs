//! A handle on one slot, and loading through it.

mod compose;
mod decide;
mod delta;
mod family;
mod mods;
mod on_demand;
mod origin;
mod own_copy;
mod payload;
mod read;
mod rotate;
mod save;

use std::fmt;
use std::marker::PhantomData;
use std::path::PathBuf;
use std::sync::Arc;

pub(super) use decide::SaveMode;
pub(super) use on_demand::part_name;
pub(super) use origin::{Origin, Parent};
pub(crate) use payload::Draft;
pub(super) use payload::Payload;

use super::errors::{explained, is_passed_over, missing, not_found};
use super::folder::{OpenFile, Prefix};
use super::ring::Ring;
use super::session::{Access, AccessKind, Carried, Changes, PartSource, next_seq};
use super::{Playthrough, Store};
use crate::file::split::SplitSave;
use crate::{
    Error, ErrorKind, Fallback, Header, Kept, Loaded, ModChanges, Options, Path, Root, Warning,
    WarningKind,
};

/// A handle on one slot of a [`Store`].
///
/// It remembers which save it last saw there, and [`save`](Self::save) refuses to replace another.
pub struct Slot<T> {
    pub(crate) store: Store,
    pub(crate) name: String,
    pub(crate) prefix: Prefix,
    /// Its ring, if it is known to be in one.
    pub(crate) ring: Option<Ring>,
    /// The header of the current file when this handle last looked.
    pub(crate) seen: Option<Header>,
    /// The header of a save that failed so late that it may be on disk.
    attempted: Option<Header>,
    /// It is `None` until the handle has loaded, saved or been told.
    pub(crate) playthrough: Option<Playthrough>,
    /// When it got its playthrough. Other handles' saves before then have been accounted for.
    since: u64,
    /// What fetches read from while it has no playthrough.
    browsed: Option<Playthrough>,
    pub(crate) changes: Changes,
    root: PhantomData<fn(T) -> T>,
}

impl<T: Root> Slot<T> {
    /// Makes a handle that has not looked at the slot.
    pub(crate) fn unopened(store: Store, name: &str) -> Self {
        Self {
            store,
            name: name.into(),
            prefix: Prefix::of(name),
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

    /// Returns the slot's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns where its current file is or will be, if the store was opened on a folder.
    pub fn path(&self) -> Option<PathBuf> {
        Some(self.store.dir()?.join(self.file_name()))
    }

    /// Returns the name of its current file in the store's folder.
    pub fn file_name(&self) -> String {
        self.store.folder.real_name(&self.prefix.current_file())
    }

    /// Says whether it holds a save, in whatever state.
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
    /// intact earlier one, with a warning and [`Loaded::fallback`]. With no such file, damage to
    /// [mods](crate::Mods) alone costs only them. It writes nothing.
    pub fn load(&mut self) -> Result<Loaded<T>, Error> {
        let (mut loaded, playthrough) =
            self.read_current().or_else(|cause| self.read_without_damaged_mods(cause))?;
        loaded.warnings.extend(self.warning_if_replaced(&loaded.header)?);
        self.take_loaded(playthrough);
        Ok(loaded)
    }

    /// Returns the earlier files that the slot keeps, newest first.
    pub fn kept(&self) -> Result<Vec<Kept>, Error> {
        Ok(Kept::among(&self.store.folder.list()?, &self.prefix))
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
        let (loaded, playthrough) = self.read_salvaged()?;
        self.take_loaded(playthrough);
        Ok(loaded)
    }

    fn read_salvaged(&mut self) -> Result<(Loaded<T>, Playthrough), Error> {
        let file = self.current()?.ok_or_else(|| not_found(&self.name))?;
        let mut newer = None;
        let mut loaded = self.store.options.salvage_from::<T>(&file, Some(&mut newer))?;
        let mut source = None;
        if self.store.is_on_demand {
            let split = SplitSave::detach(&mut loaded.value, &self.store.options)?;
            source = Some(PartSource::new(&self.store, &self.name, &loaded.header, Some(split)));
        }
        self.seen = self.store.header_of(&file)?;
        let last = Some(loaded.header.in_part());
        let playthrough = Playthrough::of(Carried { last, ..Carried::of(&loaded, newer, source) });
        Ok((loaded, playthrough))
    }

    /// Accepts whatever the slot holds now as the save to replace, after
    /// [`Stale`](ErrorKind::Stale).
    pub fn refresh(&mut self) -> Result<(), Error> {
        self.seen = self.store.header_in(&self.prefix.current_file())?;
        Ok(())
    }

    /// Makes the next save the first of a new game, which takes nothing over from any other. The
    /// game that the slot holds is [kept](crate::KeptKind::Superseded).
    pub fn new_game(&mut self) {
        let playthrough = Playthrough::new();
        self.store.session.add_new_game::<T>(playthrough.game);
        self.change_game(playthrough);
    }

    /// Returns what the last load or save hands to the next save.
    pub fn playthrough(&self) -> Option<&Playthrough> {
        self.playthrough.as_ref()
    }

    /// Makes the next save go on from another handle's [`playthrough`](Self::playthrough).
    pub fn follow(&mut self, playthrough: Playthrough) {
        if self.playthrough.as_ref().is_some_and(|own| own.game != playthrough.game) {
            self.changes.mods = ModChanges::default();
        }
        (self.playthrough, self.since, self.browsed) = (Some(playthrough), next_seq(), None);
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
        self.store.folder.open(&self.prefix.current_file())
    }

    /// Returns the kept files that may stand in for the current one, newest first.
    pub(crate) fn fallbacks(&self) -> Result<Vec<Kept>, Error> {
        Ok(self.kept()?.into_iter().filter(|kept| kept.kind.is_fallback()).collect())
    }

    /// Goes on from a save whose value the game has been given.
    pub(super) fn take_loaded(&mut self, playthrough: Playthrough) {
        let current = self.seen.as_ref().map(Header::point);
        self.record(AccessKind::Load, &playthrough, |access| {
            access.current = current.unwrap_or(access.point)
        });
        self.changes.mods = ModChanges::default();
        self.change_game(playthrough.reported());
    }

    /// What was attached to the game before is not for this one.
    fn change_game(&mut self, playthrough: Playthrough) {
        if self.playthrough.is_some() {
            self.changes.attachments.clear();
        }
        self.follow(playthrough);
    }

    /// Tells the session that the playthrough's last save was loaded or written. `adjust` sets what
    /// only the caller knows.
    pub(crate) fn record(
        &self,
        kind: AccessKind,
        of: &Playthrough,
        adjust: impl FnOnce(&mut Access),
    ) {
        let Some(last) = of.header() else { return };
        let mut access = Access::new::<T>(&self.name, kind, last, of);
        adjust(&mut access);
        self.store.session.raise_order(last.order());
        self.store.session.add(Arc::new(access));
    }

    /// Loads the slot, but does not go on from the load: the game has not been given it yet.
    pub(super) fn read_current(&mut self) -> Result<(Loaded<T>, Playthrough), Error> {
        let file = self.current()?;
        let read = self.read_or_fall_back(file.as_ref());
        match &read {
            Ok((loaded, _)) if loaded.fallback.is_none() => self.seen = Some(loaded.header.clone()),
            Err(error) if error.kind() != ErrorKind::Corrupt => {}
            _ => self.seen = file.map(|file| self.store.header_of(&file)).transpose()?.flatten(),
        }
        read
    }

    fn read_or_fall_back(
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
                    let what =
                        format!("{cause}; the earlier file {} does not load either", kept.file);
                    return Err(explained(&what, error));
                }
            };
            fell_back(&mut loaded, kept, &cause.to_string(), cause);
            return Ok((loaded, playthrough));
        }
        Err(cause)
    }

    /// Turns an error of the current file into `Corrupt`, if that file is no save but was one.
    pub(crate) fn blame(&self, error: Error) -> Error {
        self.store.blame::<T>(error, &self.name, || self.fallbacks())
    }
}

/// Marks a load as that of an earlier `file`.
pub(super) fn fell_back<T>(loaded: &mut Loaded<T>, file: Kept, why: &str, cause: Error) {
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
            prefix: self.prefix.clone(),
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
