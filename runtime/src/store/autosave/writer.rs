//! Writes one snapshot into the ring.

use std::collections::BTreeMap;
use std::mem;

use super::job::Job;
use super::next_save::NextSave;
use super::{AutosaveOptions, AutosaveOutcome, Autosaved};
use crate::payload::migrate::timeline_of;
use crate::store::errors::quoted;
use crate::store::ring::{Ring, RingSlot};
use crate::store::slot::{Origin, Parent, Payload, SaveMode};
use crate::{
    Error, ErrorKind, Header, Mend, ModChanges, Path, Playthrough, Root, Saved, Slot, Store,
    THUMBNAIL, Warning, WarningKind, Warnings,
};

/// How often another process may take the chosen slot first.
const MAX_RACES: usize = 8;

#[derive(Clone)]
pub(crate) struct RingWriter {
    store: Store,
    ring: Ring,
    slots: usize,
    min_generation: u64,
    pub(super) next: NextSave,
    /// The hash of the payload of the playthrough's last save, where that is known.
    last_hash: Option<u64>,
    /// The slots that must not be replaced, while they have this header.
    protected: BTreeMap<usize, Option<Header>>,
}

impl RingWriter {
    pub(crate) fn new(store: &Store, options: &AutosaveOptions) -> Self {
        // The slot whose turn has come is always older than the least generation.
        let mut lenient = store.any_generation();
        if options.slots > 1 {
            // The other slots are the backups.
            lenient.backups = 0;
        }
        Self {
            store: lenient,
            ring: Ring { name: options.name.clone() },
            slots: options.slots,
            min_generation: store.options.min_generation,
            next: NextSave::default(),
            last_hash: None,
            protected: BTreeMap::new(),
        }
    }

    /// Takes in what the game said with a job. That holds even if the job then fails.
    pub(crate) fn accept<T>(&mut self, job: &mut Job<T>) {
        if let Some(origin) = job.origin.take() {
            self.last_hash = None;
            self.next.restart(origin);
        }
        self.next.changes.add(mem::take(&mut job.changes));
    }

    pub(crate) fn write<T: Root>(&mut self, job: &mut Job<T>) -> Result<AutosaveOutcome, Error> {
        let seq = job.seq;
        let payload = job.payload(&self.store)?;
        self.store.check_accounts()?;
        let parent = self.next.parent::<T>(&self.store, payload)?;
        self.next.origin = Origin::Known(parent.clone());
        if self.store.session.is_given_up(&self.ring.name, seq) {
            let mut slot = self.slot::<T>(1, None);
            let saved = slot.keep_as_loser(payload, parent.playthrough)?;
            return Ok(self.went_on(slot, saved));
        }
        for _ in 0..MAX_RACES {
            match self.try_write::<T>(payload, &parent, seq) {
                Err(error) if error.kind() == ErrorKind::Stale => {}
                Err(error)
                    if error.kind() == ErrorKind::Corrupt
                        && self.leave_out_damage::<T>(payload, &parent.playthrough) => {}
                result => return result,
            }
        }
        self.try_write::<T>(payload, &parent, seq)
    }

    /// Leaves out the damaged entries that are not loaded, which cannot be copied and must not stop
    /// every autosave. The file that has them stays, since no damaged file is removed. Returns
    /// whether there was any.
    fn leave_out_damage<T: Root>(&mut self, payload: &mut Payload, of: &Playthrough) -> bool {
        let source =
            of.source().into_iter().filter(|source| source.is_partial && !self.store.is_strict);
        let (held, before) = (payload.parts::<T>().unwrap_or_default(), payload.mends.len());
        for (name, error) in source.flat_map(|own| own.damaged_parts::<T>(&self.store.options)) {
            if !held.contains(&name) && self.next.changes.removals.insert(name) {
                let message = format!("{}; the entry was left out", error.message());
                payload.mends.push(Mend::new(error.path(), "null".into(), message));
            }
        }
        payload.mends.len() > before
    }

    fn try_write<T: Root>(
        &mut self,
        payload: &mut Payload,
        parent: &Parent,
        seq: u64,
    ) -> Result<AutosaveOutcome, Error> {
        let (hash, members) =
            (payload.hash(), self.ring.members(&self.store, timeline_of::<T>().identity())?);
        if members.first().is_some_and(|newest| self.holds::<T>(newest, &parent.playthrough, hash))
        {
            // Another handle may save later values, which these must not undo.
            self.next.changes.mods = ModChanges::default();
            return Ok(AutosaveOutcome::Unchanged);
        }
        let (mut protected, mut warnings) = (self.protected.clone(), Vec::new());
        let mut slot = self.next_slot::<T>(members, &mut protected, &mut warnings)?;
        let mode = SaveMode::Autosave { seq, floor: self.min_generation };
        let mut saved = slot.save_payload(payload, parent.clone(), mode)?;
        saved.warnings.add(warnings);
        (self.protected, self.last_hash) = (protected, Some(hash));
        Ok(self.went_on(slot, saved))
    }

    fn went_on<T>(&mut self, slot: Slot<T>, Saved { header, warnings }: Saved) -> AutosaveOutcome {
        let playthrough = slot.playthrough.unwrap_or_default();
        let origin = Origin::Known(Parent::replacing(playthrough, Some(header.point())));
        self.next = NextSave::new(origin);
        AutosaveOutcome::Saved(Autosaved { slot: slot.name, header, warnings })
    }

    /// Returns a handle on a slot of the ring, which was `seen` to hold this save.
    fn slot<T: Root>(&self, number: usize, seen: Option<Header>) -> Slot<T> {
        let mut slot = Slot::unopened(self.store.clone(), &self.ring.slot_name(number));
        (slot.ring, slot.seen) = (Some(self.ring.clone()), seen);
        slot.changes.clone_from(&self.next.changes);
        slot
    }

    /// Says whether the member holds the playthrough's last save, intact, with this payload.
    fn holds<T: Root>(&self, member: &RingSlot, playthrough: &Playthrough, hash: u64) -> bool {
        let (changes, always) = (&self.next.changes, &self.store.options.attachments);
        let is_attached = |name: &String, bytes: Option<&Vec<u8>>| {
            // A picture of a paused game may differ each time.
            name == THUMBNAIL || playthrough.attachments().get(name) == bytes
        };
        let is_last = member.header.as_ref().is_some_and(|header| {
            Some(header) == playthrough.header()
                && header.schema_version() >= T::VERSION_ID
                && header.generation >= self.min_generation
        });
        let has_payload = || {
            let slot = self.slot::<T>(member.number, None);
            let file = slot.current().ok()??;
            match self.last_hash {
                Some(last) => (last == hash).then(|| slot.verify(&file).is_ok()),
                None => {
                    Some(self.store.encode(&slot.read(&file).ok()?.0.value).ok()?.hash() == hash)
                }
            }
        };
        let has_mods = || {
            let own = &playthrough.carried.attachments;
            let (changed, warnings) = changes.mods.apply(own, &self.store.options);
            let is_same = changed == *own;
            if is_same {
                // No save will report a mod's failure, so it is logged.
                drop(Warnings::from(warnings));
            }
            is_same
        };
        is_last
            && changes.removals.is_empty()
            && changes.attachments.iter().all(|(name, bytes)| is_attached(name, bytes.as_ref()))
            && always.iter().all(|(name, bytes)| is_attached(name, Some(bytes)))
            && has_payload() == Some(true)
            && has_mods()
    }

    /// Picks the oldest of the first slots that may be replaced.
    fn next_slot<T: Root>(
        &self,
        members: Vec<RingSlot>,
        protected: &mut BTreeMap<usize, Option<Header>>,
        warnings: &mut Vec<Warning>,
    ) -> Result<Slot<T>, Error> {
        let mut members: BTreeMap<_, _> =
            members.into_iter().map(|member| (member.number, member)).collect();
        protected
            .retain(|number, header| members.get(number).is_some_and(|own| own.header == *header));
        loop {
            let turn = (1..).filter(|number| !protected.contains_key(number));
            let turn = turn.take(self.slots.min(members.len() + 1));
            let number = turn.min_by_key(|number| members.get(number).and_then(|own| own.rank));
            let number = number.unwrap_or(1);
            let slot = self.slot::<T>(number, members.remove(&number).and_then(|own| own.header));
            let judged = slot.current()?.map(|file| slot.verify(&file));
            match judged.transpose().map_err(|error| slot.blame(error)) {
                Err(error) if error.kind() == ErrorKind::Io => return Err(error),
                Err(error) if error.kind() != ErrorKind::Corrupt => {
                    let message =
                        format!("the slot {} was left as it is: {error}", quoted(&slot.name));
                    let (kind, path) = (WarningKind::SlotProtected, Path::default());
                    warnings.push(Warning { kind, path, message });
                    protected.insert(number, slot.seen);
                }
                _ => return Ok(slot),
            }
        }
    }
}
