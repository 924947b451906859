//! Which game an autosave's next snapshot belongs to, as the game's own thread sees it.

use std::mem;

use super::AutosaveOptions;
use super::job::{Content, Job, Snapshot};
use crate::store::clues::{Clues, Note, Start};
use crate::store::payload::Payload;
use crate::store::playthrough::Changes;
use crate::store::ring::Ring;
use crate::store::save::Mode;
use crate::store::session::{Session, tick};
use crate::{Error, ErrorKind, Kept, Loaded, Playthrough, Root, Saved, Slot, Store};

/// What a snapshot goes on from.
#[derive(Clone)]
pub(crate) enum Basis {
    Known(Start),
    Unknown(Clues),
}

/// What a write goes on from, with all that has been said and is not on disk yet.
#[derive(Clone)]
pub(crate) struct Pending {
    pub(crate) basis: Basis,
    pub(crate) changes: Changes,
}

#[derive(Clone)]
pub(crate) struct Course {
    pub(crate) store: Store,
    pub(crate) ring: Ring,
    /// What the game has said since its last snapshot, which holds from the next one on.
    basis: Option<Basis>,
    pub(crate) changes: Changes,
    /// The last basis that was set, with its tick.
    told: Option<(u64, Option<Playthrough>)>,
    /// As the last write left it, with the tick of that write's snapshot.
    written: (u64, Pending),
    /// Other handles' loads before this tick have been accounted for.
    loads_since: u64,
    /// The same for their saves.
    saves_since: u64,
    ignores_other_loads: bool,
    /// Tells the session which game it has taken, and which it had.
    take_game: fn(&Session, u64, u64),
}

impl Course {
    pub(crate) fn new<T: Root>(store: &Store, options: &AutosaveOptions) -> Self {
        Self {
            store: store.clone(),
            ring: Ring { name: options.name.clone() },
            basis: None,
            changes: Changes::default(),
            told: None,
            written: (0, Pending::new()),
            loads_since: 0,
            saves_since: 0,
            ignores_other_loads: options.ignores_other_loads,
            take_game: Session::take_game::<T>,
        }
    }

    pub(crate) fn follow(&mut self, playthrough: Playthrough) {
        self.go_on(playthrough.into());
    }

    /// Takes over the game of a handle.
    pub(crate) fn take_over<T>(&mut self, slot: Slot<T>) {
        slot.playthrough.into_iter().for_each(|playthrough| self.go_on(playthrough.into()));
        self.changes = slot.changes;
    }

    pub(crate) fn go_on(&mut self, start: Start) {
        let (old, new) = (self.game(), start.playthrough.game);
        (self.take_game)(&self.store.session, old, new);
        // What was attached to the game before is not for this one.
        if self.told.is_some() && old != new {
            self.changes.attachments.clear();
        }
        self.changes.removals.clear();
        self.set_basis(Basis::Known(start));
    }

    /// 0 if it does not know yet.
    pub(crate) fn game(&self) -> u64 {
        self.playthrough().map_or(0, |own| own.game)
    }

    pub(crate) fn playthrough(&self) -> Option<Playthrough> {
        match &self.told {
            Some((tick, told)) if *tick > self.written.0 => told.clone(),
            _ => self.written.1.basis.playthrough(),
        }
    }

    pub(crate) fn job<T: Root>(&mut self, snapshot: Snapshot<T>) -> Job<T> {
        self.look_at_other_handles::<T>();
        let (basis, changes) = (self.basis.take(), mem::take(&mut self.changes));
        Job { content: Content::Snapshot(snapshot), basis, changes, tick: tick() }
    }

    pub(crate) fn note_write(&mut self, tick: u64, pending: Pending) {
        self.written = (tick, pending);
    }

    /// A load through another handle means that the next snapshot may be of another game, and a
    /// save through one may be of this game.
    fn look_at_other_handles<T: Root>(&mut self) {
        let (session, ring) = (self.store.session.clone(), self.ring.clone());
        let is_member = |slot: &str| ring.number_of(slot).is_some();
        if self.told.is_none() {
            return self.set_basis(Basis::Unknown(session.clues::<T>(true, is_member)));
        }
        let (now, own) = (tick(), self.playthrough());
        let load = session.load_since::<T>(self.loads_since, self.game());
        let load = load.filter(|load| {
            // A load of its own last save changes nothing, unless a slot has saved since.
            let is_saved = |note: &Note| !note.is_load && !note.via_autosave;
            let is_own = |own: &Playthrough| {
                own.is_newer_than(load)
                    || own.header().is_some_and(|own| own.point() == load.point)
                        && session.save_since::<T>(load.noted_at, is_saved).is_none()
            };
            !self.ignores_other_loads && !own.as_ref().is_some_and(is_own)
        });
        self.loads_since = if load.is_none() { now } else { self.loads_since };
        self.changes.other_load = load.map(|load| (load, session.clues::<T>(true, is_member)));

        let is_wanted =
            |note: &Note| own.iter().any(|own| own.is_continued_by(note, true, is_member));
        let saved = session.save_since::<T>(mem::replace(&mut self.saves_since, now), is_wanted);
        self.changes.other_save = saved.or(self.changes.other_save.take());
    }

    fn set_basis(&mut self, basis: Basis) {
        let now = tick();
        (self.loads_since, self.saves_since) = (now, now);
        self.told = Some((now, basis.playthrough()));
        (self.basis, self.changes.other_save, self.changes.other_load) = (Some(basis), None, None);
    }
}

/// These read or write, so they run on a copy, while no snapshot is under way.
impl Course {
    /// A failed flush is among the outcomes, and the earlier autosaves still load. It stops a call
    /// only while a snapshot is under way, or holds entries that the call would miss.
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
        self.go_on(Start::replacing(playthrough, Some(loaded.header.point())));
        Ok(loaded)
    }

    pub(crate) fn load_slot<T: Root>(&mut self, name: &str) -> Result<Loaded<T>, Error> {
        let mut slot = self.store.slot(name)?;
        slot.load().inspect(|_| self.go_on(slot.playthrough.unwrap_or_default().into()))
    }

    pub(crate) fn load_latest<T: Root>(&mut self) -> Result<Loaded<T>, Error> {
        let (slot, loaded) = self.store.load_latest()?;
        let is_ours = self.ring.number_of(&slot.name).is_some();
        let replaces = is_ours.then(|| loaded.header.point());
        self.go_on(Start::replacing(slot.playthrough.unwrap_or_default(), replaces));
        Ok(loaded)
    }

    pub(crate) fn load_kept<T: Root>(&mut self, kept: &Kept) -> Result<Loaded<T>, Error> {
        let mut slot = self.store.slot(self.store.slot_of(kept))?;
        slot.load_kept(kept).inspect(|_| self.go_on(slot.playthrough.unwrap_or_default().into()))
    }

    pub(crate) fn save_as<T: Root>(&mut self, name: &str, value: &T) -> Result<Saved, Error> {
        let mut payload = self.store.encode(value)?;
        let mut slot = self.store.slot::<T>(name)?;
        let pending = self.pending::<T>();
        let start = pending.start::<T>(&self.store, &payload)?.playthrough.into();
        slot.changes = pending.changes;
        let saved = slot.save_payload(&mut payload, start, Mode::SaveAs)?;
        self.go_on(slot.playthrough.unwrap_or_default().into());
        self.changes = Changes::default();
        Ok(saved)
    }

    /// A handle that fetches the running game's entries.
    pub(crate) fn reader<T: Root>(&mut self) -> Result<Slot<T>, Error> {
        let pending = self.pending::<T>();
        let mut slot = Slot::unopened(self.store.clone(), &self.ring.slot_name(1));
        slot.follow(pending.start::<T>(&self.store, &Payload::default())?.playthrough);
        slot.changes = pending.changes;
        Ok(slot)
    }

    /// Takes over what a copy has been told, and keeps what writes have done meanwhile.
    pub(crate) fn merge(&mut self, copy: Self) {
        *self = Self { written: self.written.clone(), ..copy };
    }

    fn pending<T: Root>(&mut self) -> Pending {
        self.look_at_other_handles::<T>();
        let mut pending = self.written.1.clone();
        // A basis that went with a snapshot which is still waiting has not reached the writer.
        let waiting =
            self.told.clone().filter(|told| told.0 > self.written.0).and_then(|told| told.1);
        let basis = self.basis.clone().or(waiting.map(|told| Basis::Known(told.into())));
        pending.add(basis, self.changes.clone());
        pending
    }
}

impl Basis {
    fn playthrough(&self) -> Option<Playthrough> {
        match self {
            Self::Known(start) => Some(start.playthrough.clone()),
            Self::Unknown(_) => None,
        }
    }
}

impl Pending {
    pub(crate) fn new() -> Self {
        Self { basis: Basis::Unknown(Clues::default()), changes: Changes::default() }
    }

    pub(crate) fn start<T: Root>(&self, store: &Store, payload: &Payload) -> Result<Start, Error> {
        let doubt = self.changes.other_load.as_ref().filter(|(load, _)| {
            !self.basis.playthrough().is_some_and(|own| own.is_newer_than(load))
        });
        let mut start = match (doubt, &self.basis) {
            (Some((_, clues)), _) | (None, Basis::Unknown(clues)) => {
                return clues.start::<T>(store, payload, &self.changes);
            }
            (None, Basis::Known(start)) => start.clone(),
        };
        let other = self.changes.other_save.as_deref();
        start.playthrough = start.playthrough.caught_up::<T>(store, other)?;
        Ok(start)
    }

    pub(crate) fn add(&mut self, basis: Option<Basis>, changes: Changes) {
        if let Some(mut basis) = basis {
            // The same game, going on from a manual save, has seen no more of the ring than before.
            if let (Basis::Known(new), Basis::Known(old)) = (&mut basis, &self.basis) {
                let last = new.playthrough.last.as_ref();
                let seen = old.replaces.filter(|seen| last.is_some_and(|last| last.reaches(*seen)));
                new.replaces = new.replaces.or(seen);
            }
            *self = Self { basis, changes: Changes::default() };
        }
        self.changes.add(changes);
    }
}
