//! Which game an autosave's next snapshot belongs to, as the game's own thread sees it.

use std::mem;
use std::sync::Arc;

use super::AutosaveOptions;
use super::job::{Content, Job, Snapshot};
use crate::store::clues::{Clues, Start};
use crate::store::payload::Payload;
use crate::store::playthrough::Changes;
use crate::store::ring::Ring;
use crate::store::save::Mode;
use crate::store::session::tick;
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
    pub(super) basis: Basis,
    pub(super) changes: Changes,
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
    /// Loads before this tick have been accounted for.
    since: u64,
    /// Whether the game tells it of each load.
    is_trusted: bool,
    ignores_other_loads: bool,
    _running: Arc<()>,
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
            since: 0,
            is_trusted: false,
            ignores_other_loads: options.ignores_other_loads,
            _running: store.session.start_autosave::<T>(),
        }
    }

    pub(crate) fn follow(&mut self, playthrough: Playthrough) {
        let is_saved = playthrough.last.is_some();
        self.go_on(playthrough.into());
        self.is_trusted = is_saved;
    }

    /// Takes over the game of a handle.
    pub(crate) fn take_over<T>(&mut self, slot: Slot<T>) {
        slot.playthrough.into_iter().for_each(|playthrough| self.go_on(playthrough.into()));
        self.changes = slot.changes;
    }

    pub(crate) fn go_on(&mut self, start: Start) {
        self.set_basis(Basis::Known(start));
        self.changes.removals.clear();
        self.is_trusted = false;
    }

    pub(crate) fn playthrough(&self) -> Option<Playthrough> {
        match &self.told {
            Some((tick, told)) if *tick > self.written.0 => told.clone(),
            _ => self.written.1.basis.playthrough(),
        }
    }

    pub(super) fn job<T: Root>(&mut self, snapshot: Snapshot<T>) -> Job<T> {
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
        let is_watching = !self.is_trusted && !self.ignores_other_loads;
        let load = self.store.session.load_since::<T>(self.since).filter(|_| is_watching);
        let is_other = load.is_some_and(|load| {
            let own = self.playthrough().and_then(|own| own.last);
            load.is_whole && own.is_none_or(|own| own.point() != load.point)
        });
        if is_other || self.told.is_none() {
            let is_member = |slot: &str| self.ring.number_of(slot).is_some();
            self.set_basis(Basis::Unknown(self.store.session.clues::<T>(true, is_member)));
        } else if let Some(own) = self.playthrough() {
            let saved = self.store.session.save_since::<T>(self.since, false, &own);
            self.changes.manual_save = saved.or(self.changes.manual_save.take());
        }
        self.since = tick();
    }

    fn set_basis(&mut self, basis: Basis) {
        self.since = tick();
        self.told = Some((self.since, basis.playthrough()));
        (self.basis, self.changes.manual_save) = (Some(basis), None);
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
        self.go_on(Start { playthrough, replaces: Some(loaded.header.point()) });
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
        self.go_on(Start { playthrough: slot.playthrough.unwrap_or_default(), replaces });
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
        let start = pending.start::<T>(&self.store, &self.ring, &payload)?.playthrough.into();
        slot.changes = pending.changes;
        let saved = slot.save_payload(&mut payload, start, Mode::Save)?;
        let is_trusted = self.is_trusted;
        self.go_on(slot.playthrough.unwrap_or_default().into());
        (self.changes, self.is_trusted) = (Changes::default(), is_trusted);
        Ok(saved)
    }

    /// A handle that fetches the running game's entries.
    pub(crate) fn reader<T: Root>(&mut self) -> Result<Slot<T>, Error> {
        let pending = self.pending::<T>();
        let mut slot = Slot::unopened(self.store.clone(), &self.ring.slot_name(1));
        slot.follow(pending.start::<T>(&self.store, &self.ring, &Payload::default())?.playthrough);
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
    pub(super) fn new() -> Self {
        Self { basis: Basis::Unknown(Clues::default()), changes: Changes::default() }
    }

    pub(super) fn start<T: Root>(
        &self,
        store: &Store,
        ring: &Ring,
        payload: &Payload,
    ) -> Result<Start, Error> {
        let Start { playthrough, replaces } = match &self.basis {
            Basis::Known(start) => start.clone(),
            Basis::Unknown(clues) => clues.start::<T>(store, payload, &self.changes)?,
        };
        let (manual, is_own) =
            (self.changes.manual_save.as_deref(), |slot: &str| ring.number_of(slot).is_some());
        Ok(Start { playthrough: playthrough.caught_up::<T>(store, manual, is_own)?, replaces })
    }

    pub(super) fn add(&mut self, basis: Option<Basis>, changes: Changes) {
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
