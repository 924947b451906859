//! Which playthrough a value belongs to, when its handle has not loaded, saved or been told.

use std::any::TypeId;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use twox_hash::XxHash64;

use super::payload::Payload;
use super::playthrough::{Changes, WeakPlaythrough};
use super::ring::Ring;
use super::{Playthrough, Slot, Store, quoted};
use crate::file::format::Name;
use crate::file::header::lineage::Point;
use crate::{Error, ErrorKind, Header, Root, THUMBNAIL, Uuid};

/// One load or save. It is small and holds no file, since it lasts as long as the process.
#[derive(Clone)]
pub(crate) struct Note {
    pub(crate) root: TypeId,
    pub(crate) slot: String,
    /// When the game got the value, or handed it over.
    pub(crate) tick: u64,
    /// When it was noted, which for an autosave is later.
    pub(crate) noted_at: u64,
    pub(crate) game: u64,
    pub(crate) is_load: bool,
    /// Whether its playthrough was started because nothing said which game the value was.
    pub(crate) is_guess: bool,
    /// Whether the slot is a ring's.
    pub(crate) is_autosave: bool,
    /// Whether an autosave saved it, in its ring or not.
    pub(crate) via_autosave: bool,
    /// False if the game got only single entries.
    pub(crate) is_whole: bool,
    /// Whether the value lacked some of the save's parts.
    pub(crate) has_unloaded_parts: bool,
    pub(crate) has_mends: bool,
    /// Whether it was made on demand.
    pub(crate) is_partial: bool,
    /// It outlasts the file, for as long as the handle goes on from this save.
    pub(crate) held: WeakPlaythrough,
    pub(crate) playthrough: Uuid,
    pub(crate) point: Point,
    /// What the slot or the ring held then, which is another save after a fallback.
    pub(crate) current: Point,
    /// A hash of each but the thumbnail.
    pub(crate) attachments: BTreeMap<String, u64>,
    /// Hashes of the names of the save's parts, if the game may have let go of some.
    pub(crate) parts: Vec<u64>,
}

impl Note {
    /// For a whole load of the playthrough's last save.
    pub(crate) fn new<T: Root>(slot: &str, tick: u64, last: &Header, of: &Playthrough) -> Self {
        let world = of.origin.as_ref().and_then(|origin| origin.partial_world());
        let names = world.iter().flat_map(|world| world.stack.names());
        Self {
            root: TypeId::of::<T>(),
            slot: slot.into(),
            tick,
            noted_at: super::session::tick(),
            game: of.game,
            is_load: true,
            is_guess: false,
            is_autosave: false,
            via_autosave: false,
            is_whole: true,
            has_unloaded_parts: false,
            has_mends: !of.mends.is_empty(),
            is_partial: of.is_partial(),
            held: of.downgrade(),
            playthrough: last.playthrough,
            point: last.point(),
            current: last.point(),
            attachments: of.attachment_hashes(),
            parts: names.filter(|name| name.is_part()).map(hash_of_part).collect(),
        }
    }

    fn playthrough<T: Root>(&self, store: &Store) -> Result<Option<Playthrough>, Error> {
        if let Some(held) = self.held.upgrade() {
            return Ok(Some(held));
        }
        let store = store.any_generation();
        let store = if self.is_partial { store.on_demand() } else { store };
        Slot::<T>::unopened(store, &self.slot).find(self)
    }

    /// What a value from this save would lose, if it started a new playthrough.
    fn at_stake<T: Root>(
        &self,
        store: &Store,
        payload: &Payload,
        changes: &Changes,
    ) -> Result<Option<String>, Error> {
        let is_lost = |name: &&String| {
            !changes.attachments.contains_key(*name)
                && !store.options.attachments.contains_key(*name)
        };
        if let Some(name) = self.attachments.keys().find(is_lost) {
            return Ok(Some(format!("the attachment {}", quoted(name))));
        }
        if self.parts.is_empty() {
            return Ok(None);
        }
        let held = payload.parts::<T>()?;
        let held: BTreeSet<_> = held.iter().chain(&changes.removals).map(hash_of_part).collect();
        let lacks_some = self.parts.iter().any(|part| !held.contains(part));
        Ok(lacks_some.then(|| "the entries that are not loaded".into()))
    }
}

impl Playthrough {
    /// Whether another handle's save is of this very game, and not of one that began as a copy of
    /// it. `is_own` says which slots are those of the handle that asks.
    pub(crate) fn is_continued_by(
        &self,
        other: &Note,
        is_autosave: bool,
        is_own: impl Fn(&str) -> bool,
    ) -> bool {
        let (Some(last), Some(origin)) = (&self.last, &self.origin) else { return false };
        let ring = Ring::named_like(&other.slot).filter(|_| other.is_autosave);
        let shares_a_slot = is_own(&origin.name)
            || origin.name == other.slot
            || ring.is_some_and(|ring| ring.number_of(&origin.name).is_some());
        let is_itself = other.is_autosave == is_autosave && is_own(&other.slot);
        !other.is_load
            && !is_itself
            && other.playthrough == last.playthrough
            && (origin.is_partial && other.game == self.game && (is_autosave || other.via_autosave)
                || shares_a_slot && other.is_autosave != is_autosave)
    }

    /// A game with several handles saves through any, so each goes on from the `other`'s save.
    pub(crate) fn caught_up<T: Root>(
        self,
        store: &Store,
        other: Option<&Note>,
    ) -> Result<Self, Error> {
        let (Some(other), Some(last)) = (other, &self.last) else { return Ok(self) };
        if !self.is_partial() && !other.has_mends && other.attachments == self.attachment_hashes() {
            return Ok(self);
        }
        let later = other.playthrough::<T>(store)?;
        let follows = |later: &Self| later.last.as_ref().is_some_and(|own| own.descends_from(last));
        Ok(Self { game: self.game, ..later.filter(follows).unwrap_or_else(|| self.clone()) })
    }

    /// Whether it is the game of this load, or one that began later.
    pub(crate) fn is_newer_than(&self, load: &Note) -> bool {
        self.game >= load.game
    }

    pub(crate) fn is_partial(&self) -> bool {
        self.origin.as_ref().is_some_and(|origin| origin.is_partial)
    }

    fn attachment_hashes(&self) -> BTreeMap<String, u64> {
        let attachments = self.attachments.iter().filter(|(name, _)| *name != THUMBNAIL);
        attachments.map(|(name, bytes)| (name.clone(), XxHash64::oneshot(0, bytes))).collect()
    }
}

fn hash_of_part(name: &Name) -> u64 {
    XxHash64::oneshot(name.id.into(), &name.name)
}

/// What the process had loaded and saved when a value was handed over.
#[derive(Clone, Default)]
pub(crate) struct Clues {
    pub(crate) tick: u64,
    /// The last save into that slot or ring since any load, if it was a guess.
    pub(crate) guess: Option<Arc<Note>>,
    /// Its latest load or save, if that was of the very slot or ring that the value goes to.
    pub(crate) same: Option<Arc<Note>>,
    /// Every save that the value may have come from.
    pub(crate) sources: Vec<Arc<Note>>,
}

/// What a save goes on from.
#[derive(Clone)]
pub(crate) struct Start {
    pub(crate) playthrough: Playthrough,
    /// In sync, the save takes the place of this one and of its own ancestors, and of no other.
    /// `None` takes the place of whatever is there.
    pub(crate) replaces: Option<Point>,
    pub(crate) is_guess: bool,
    /// A new playthrough takes this save's ID and counts its play on, though it does not descend
    /// from it. Otherwise a game that is never sure would push every other out of the superseded.
    pub(crate) counts_with: Option<Arc<Note>>,
}

impl Start {
    pub(crate) fn replacing(playthrough: Playthrough, replaces: Option<Point>) -> Self {
        Self { playthrough, replaces, is_guess: false, counts_with: None }
    }
}

impl From<Playthrough> for Start {
    fn from(playthrough: Playthrough) -> Self {
        Self::replacing(playthrough, None)
    }
}

impl Clues {
    /// Goes on where the origin is certain, and otherwise starts a playthrough if that loses nothing.
    pub(crate) fn start<T: Root>(
        &self,
        store: &Store,
        payload: &Payload,
        changes: &Changes,
    ) -> Result<Start, Error> {
        if let Some(start) = self.certain::<T>(store)? {
            return Ok(start);
        }
        for source in &self.sources {
            if let Some(stake) = source.at_stake::<T>(store, payload, changes)? {
                let message = format!(
                    "nothing says which game this value belongs to, and if it came from the slot \
                     {}, this save would lose {stake}; to go on with that game, save through the \
                     handle that loaded it (`save_as`, `autosave`) or `follow` its playthrough; \
                     for another game, call `new_game` first; if a load was only a look, give \
                     the autosave `ignore_other_loads`",
                    quoted(&source.slot)
                );
                return Err(Error::new(ErrorKind::Invalid, message));
            }
        }
        let playthrough = Playthrough { game: self.tick, ..Playthrough::new() };
        Ok(Start { playthrough, replaces: None, is_guess: true, counts_with: self.guess.clone() })
    }

    pub(crate) fn certain<T: Root>(&self, store: &Store) -> Result<Option<Start>, Error> {
        let Some(note) = &self.same else { return Ok(None) };
        Ok(note.playthrough::<T>(store)?.map(|playthrough| Start {
            is_guess: note.is_guess,
            ..Start::replacing(Playthrough { game: note.game, ..playthrough }, Some(note.current))
        }))
    }
}

impl<T: Root> Slot<T> {
    /// The playthrough of the noted save, which another process or a sync may have replaced since.
    fn find(&self, note: &Note) -> Result<Option<Playthrough>, Error> {
        let earlier = self.kept()?.into_iter().map(|kept| kept.file);
        for name in [self.stem.current_file()].into_iter().chain(earlier) {
            let Some(file) = self.store.folder.open(&name)? else { continue };
            if self.store.header_of(&file)?.is_some_and(|header| header.point() == note.point)
                && let Some((_, playthrough)) = super::unless_unreadable(self.read(&file))?
            {
                return Ok(Some(playthrough));
            }
        }
        // Where that save has been damaged since, the one before it has most of what it had.
        let earlier = super::unless_unreadable(self.read_or_fall_back(self.current()?.as_ref()))?;
        let stands_in = |loaded: &crate::Loaded<T>| {
            loaded.fallback.is_some() && loaded.header.playthrough == note.playthrough
        };
        Ok(earlier.filter(|(loaded, _)| stands_in(loaded)).map(|(_, playthrough)| playthrough))
    }
}
