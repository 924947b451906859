//! The game that an autosave follows, as the game's own thread sees it.

use std::mem;

use super::AutosaveOptions;
use super::job::Job;
use super::next_save::NextSave;
use super::snapshot::{Pending, Spares};
use crate::store::ring::Ring;
use crate::store::session::{Access, AccessKind, Changes, next_seq};
use crate::store::slot::{Origin, Parent, Payload, SaveMode};
use crate::{Error, ErrorKind, Kept, Loaded, ModChanges, Playthrough, Root, Saved, Slot, Store};

#[derive(Clone)]
pub(crate) struct RunningGame {
    pub(super) store: Store,
    pub(crate) ring: Ring,
    /// As the game last set it, or as the write of a later snapshot left it.
    next: NextSave,
    /// When its origin was last set, or 0.
    origin_set_at: u64,
    /// Whether that origin has yet to go to the writer, with the next snapshot.
    is_origin_new: bool,
    /// What the game has said since its last snapshot.
    pub(crate) changes: Changes,
    /// Other handles' loads and new games before this sequence number have been accounted for.
    loads_since: u64,
    /// The same holds for their saves.
    saves_since: u64,
    ignores_other_loads: bool,
}

impl RunningGame {
    pub(super) fn new(store: &Store, options: &AutosaveOptions) -> Self {
        Self {
            store: store.clone(),
            ring: Ring { name: options.name.clone() },
            next: NextSave::default(),
            origin_set_at: 0,
            is_origin_new: false,
            changes: Changes::default(),
            loads_since: 0,
            saves_since: 0,
            ignores_other_loads: options.ignores_other_loads,
        }
    }

    /// Makes later snapshots go on from this parent.
    pub(crate) fn follow<T: Root>(&mut self, parent: impl Into<Parent>) {
        let parent = parent.into();
        let (old, new) = (self.id(), parent.playthrough.game);
        self.store.session.take_game::<T>(old, new);
        // What was attached to the game before is not for this one.
        if self.origin_set_at != 0 && old != new {
            self.changes.attachments.clear();
            self.changes.mods = ModChanges::default();
        }
        self.changes.removals.clear();
        self.set_origin(Origin::Known(parent));
    }

    /// Goes on from a load, which gives the mods their values too.
    fn follow_load<T: Root>(&mut self, parent: impl Into<Parent>) {
        self.changes.mods = ModChanges::default();
        self.follow::<T>(parent);
    }

    /// Takes over the game of a handle.
    pub(crate) fn take_over<T: Root>(&mut self, slot: Slot<T>) {
        slot.playthrough.into_iter().for_each(|playthrough| self.follow::<T>(playthrough));
        self.changes = slot.changes;
    }

    /// Gives the number that names the game in this process, or 0 if that is not known yet.
    pub(super) fn id(&self) -> u64 {
        self.playthrough().map_or(0, |own| own.game)
    }

    pub(crate) fn playthrough(&self) -> Option<&Playthrough> {
        self.next.playthrough()
    }

    /// Packs a snapshot with all that the game has said since the last one.
    pub(super) fn job<T: Root>(&mut self, snapshot: Pending<T>, spares: Spares) -> Job<T> {
        self.look_at_other_handles::<T>();
        let origin = mem::take(&mut self.is_origin_new).then(|| self.next.origin.clone());
        let changes = mem::take(&mut self.changes);
        let encoded = Ok(Payload::default());
        Job { snapshot: Some(snapshot), encoded, spares, origin, changes, seq: next_seq() }
    }

    /// Goes on from the write of the snapshot that was handed over at `seq`, unless the game has
    /// moved on since. Returns what is needless now, which may hold files and be slow to drop.
    pub(super) fn after_write(&mut self, seq: u64, next: NextSave) -> NextSave {
        if seq > self.origin_set_at { mem::replace(&mut self.next, next) } else { next }
    }

    /// Takes note of other handles. A load or a new game through another handle means that the
    /// next snapshot may be of another game, and a save through one may be of this game.
    fn look_at_other_handles<T: Root>(&mut self) {
        let session = &self.store.session;
        let is_member = |slot: &str| self.ring.number_of(slot).is_some();
        if self.origin_set_at == 0 {
            return self.set_origin(Origin::Unknown(session.candidates::<T>(true, is_member)));
        }
        let (now, own) = (next_seq(), self.next.playthrough());
        let load = session.load_since::<T>(self.loads_since, self.id()).filter(|load| {
            // A load of its own last save changes nothing, unless a slot has saved since.
            let is_saved = |other: &Access| other.kind == AccessKind::Save;
            let is_own = |own: &Playthrough| {
                own.game >= load.game
                    || own.header().is_some_and(|own| own.point() == load.point)
                        && session.save_since::<T>(load.logged_at, is_saved).is_none()
            };
            !self.ignores_other_loads && !own.is_some_and(is_own)
        });
        // A game may tell both its autosave and a slot of one new game.
        let is_told = self.is_origin_new && own.is_some_and(|own| own.header().is_none());
        let new_game = (session.new_game_since::<T>(self.loads_since, self.id()))
            .filter(|game| !self.ignores_other_loads && !is_told && *game > self.id());
        let other = load.as_ref().map(|load| load.game).max(new_game);
        self.loads_since = if other.is_none() { now } else { self.loads_since };
        self.changes.other_game = other.map(|game| {
            let mut candidates = session.candidates::<T>(true, is_member);
            // With no load, the value is of the new game or of this one.
            candidates.sources.retain(|source| load.is_some() || source.game == self.id());
            (game, candidates)
        });

        let is_wanted =
            |other: &Access| own.is_some_and(|own| own.is_continued_by(other, true, is_member));
        let saved = session.save_since::<T>(mem::replace(&mut self.saves_since, now), is_wanted);
        self.changes.other_save = saved.or(self.changes.other_save.take());
    }

    fn set_origin(&mut self, origin: Origin) {
        let now = next_seq();
        (self.origin_set_at, self.loads_since, self.saves_since) = (now, now, now);
        (self.next, self.is_origin_new) = (NextSave::new(origin), true);
        (self.changes.other_save, self.changes.other_game) = (None, None);
    }
}

/// These read or write, so they run on a copy, while no snapshot is under way.
impl RunningGame {
    /// Decides whether a call may go on after a flush. A failed flush is among the outcomes, and
    /// the earlier autosaves still load. It stops a call only while a snapshot is under way, or
    /// holds entries that the call would miss.
    pub(crate) fn check_flushed<T: Root>(
        &self,
        flushed: Result<(), Error>,
        needs_entries: bool,
    ) -> Result<(), Error> {
        let would_miss = needs_entries && self.store.leaves_parts::<T>();
        flushed.or_else(|error| match error.kind() {
            ErrorKind::TimedOut => Err(error),
            ErrorKind::Io if would_miss => Err(error),
            _ => Ok(()),
        })
    }

    pub(crate) fn load<T: Root>(&mut self) -> Result<Loaded<T>, Error> {
        let (loaded, playthrough) = self.store.load_ring(&self.ring)?;
        self.follow_load::<T>(Parent::replacing(playthrough, Some(loaded.header.point())));
        Ok(loaded)
    }

    pub(crate) fn load_slot<T: Root>(&mut self, name: &str) -> Result<Loaded<T>, Error> {
        let mut slot = self.store.slot(name)?;
        slot.load().inspect(|_| self.follow_load::<T>(slot.playthrough.unwrap_or_default()))
    }

    pub(crate) fn load_latest<T: Root>(&mut self) -> Result<Loaded<T>, Error> {
        let (slot, loaded) = self.store.load_latest()?;
        let replaces = self.ring.number_of(&slot.name).map(|_| loaded.header.point());
        self.follow_load::<T>(Parent::replacing(slot.playthrough.unwrap_or_default(), replaces));
        Ok(loaded)
    }

    pub(crate) fn load_kept<T: Root>(&mut self, kept: &Kept) -> Result<Loaded<T>, Error> {
        let mut slot = self.store.slot(self.store.slot_of(kept))?;
        slot.load_kept(kept)
            .inspect(|_| self.follow_load::<T>(slot.playthrough.unwrap_or_default()))
    }

    pub(crate) fn save_as<T: Root>(&mut self, name: &str, value: &T) -> Result<Saved, Error> {
        let mut payload = self.store.encode(value)?;
        let mut slot = self.store.slot::<T>(name)?;
        let playthrough;
        (playthrough, slot.changes) = self.lend::<T>(&payload)?;
        let saved = slot.save_payload(&mut payload, playthrough.into(), SaveMode::SaveAs)?;
        self.follow::<T>(slot.playthrough.unwrap_or_default());
        self.changes = Changes::default();
        Ok(saved)
    }

    /// Gives a handle that fetches the running game's entries.
    pub(super) fn reader<T: Root>(&mut self) -> Result<Slot<T>, Error> {
        let (playthrough, changes) = self.lend::<T>(&Payload::default())?;
        let mut slot = Slot::unopened(self.store.clone(), &self.ring.slot_name(1));
        slot.follow(playthrough);
        slot.changes = changes;
        Ok(slot)
    }

    /// Takes over what a copy has been told, and keeps what writes have done meanwhile.
    pub(crate) fn merge(&mut self, copy: Self) {
        let before = mem::replace(self, copy);
        if before.origin_set_at == self.origin_set_at {
            self.next = before.next;
        }
    }

    /// Gives what a slot needs to go on with the game: its playthrough, and all unsaved changes.
    fn lend<T: Root>(&mut self, payload: &Payload) -> Result<(Playthrough, Changes), Error> {
        self.look_at_other_handles::<T>();
        let mut next = self.next.clone();
        next.changes.add(self.changes.clone());
        Ok((next.parent::<T>(&self.store, payload)?.playthrough, next.changes))
    }
}
