//! Loads the latest save of several slots: those of a ring, or all of a store.

use super::errors::{is_no_file, quoted};
use super::ring::Ring;
use super::session::AccessKind;
use super::slot::fell_back;
use crate::payload::migrate::timeline_of;
use crate::{
    Error, ErrorKind, Header, Kept, KeptKind, Loaded, Playthrough, Root, Slot, SlotState, Store,
};

/// A handle, with what it has read.
type Read<T> = (Slot<T>, Loaded<T>, Playthrough);

impl Store {
    /// Loads the latest save, manual or not, for a "Continue" button. If that is damaged, and only
    /// then, it loads the one before, with a warning and [`Loaded::fallback`]. A file that is too
    /// damaged to show its time may have been the latest, and gives that warning too.
    ///
    /// The handle goes on with the game: [`save`](Slot::save) it, [`save_as`](Slot::save_as), or
    /// make it an [`autosave`](Slot::autosave).
    pub fn load_latest<T: Root>(&self) -> Result<(Slot<T>, Loaded<T>), Error> {
        self.check_accounts()?;
        let mut infos = self.list::<T>()?;
        infos.retain(|info| match &info.state {
            SlotState::Unreadable(error) => {
                error.kind() != ErrorKind::NotASave && !is_no_file(error)
            }
            _ => true,
        });
        // The listing gives a damaged slot the place of its backup, but its own save came later.
        let header_of = |info: crate::SlotInfo<T>| match info.state {
            SlotState::FromBackup(_) => Ok((self.slot::<T>(&info.name)?.seen, info.name)),
            _ => Ok((info.header, info.name)),
        };
        let slots = infos.into_iter().map(header_of).collect::<Result<_, Error>>()?;
        let read = self.read_latest::<T, _>(slots, |header| (header.order(), header.generation))?;
        let (mut slot, mut loaded, playthrough) =
            read.ok_or_else(|| Error::new(ErrorKind::NotFound, "the store holds no save"))?;
        loaded.warnings.extend(slot.warning_if_replaced(&loaded.header)?);
        slot.take_loaded(playthrough);
        Ok((slot, loaded))
    }

    /// Returns the name of the slot with a ring's newest autosave, by its header.
    pub(crate) fn newest_in<T: Root>(&self, ring: &Ring) -> Result<Option<String>, Error> {
        Ok(ring.saves::<T>(self)?.into_iter().next().map(|newest| newest.name))
    }

    /// Loads a ring's newest autosave that is not damaged.
    pub(super) fn load_ring<T: Root>(
        &self,
        ring: &Ring,
    ) -> Result<(Loaded<T>, Playthrough), Error> {
        self.check_accounts()?;
        let members = ring.members(self, timeline_of::<T>().identity())?;
        let slots = members.into_iter().map(|member| (member.header, member.name)).collect();
        let read =
            self.read_latest::<T, _>(slots, |header| (header.generation, header.saved_at))?;
        let (mut slot, mut loaded, playthrough) = read.ok_or_else(|| {
            let message = format!("there is no autosave named {}", quoted(&ring.name));
            Error::new(ErrorKind::NotFound, message)
        })?;
        slot.ring = Some(ring.clone());
        loaded.warnings.extend(slot.warning_if_replaced(&loaded.header)?);
        slot.record(AccessKind::RingLoad, &playthrough, |_| {});
        Ok((loaded, playthrough.reported()))
    }

    /// Reads the latest of these slots that loads. Each comes with the header of its current file,
    /// and a higher `rank` is later.
    fn read_latest<T: Root, Rank: Ord>(
        &self,
        mut slots: Vec<(Option<Header>, String)>,
        rank: impl Fn(&Header) -> Rank,
    ) -> Result<Option<Read<T>>, Error> {
        // A slot with no header may have been the latest, so the game must hear of it.
        slots.sort_by_key(|(header, _)| header.as_ref().map(|own| std::cmp::Reverse(rank(own))));
        let (mut best, mut damage) = (None::<Read<T>>, None);
        for (header, name) in slots {
            let mut slot = Slot::unopened(self.clone(), &name);
            let (mut loaded, playthrough) = match slot.read_current() {
                Ok(read) => read,
                Err(error) => match error.kind() {
                    ErrorKind::NotFound | ErrorKind::WrongRoot => continue,
                    ErrorKind::Io => return Err(error),
                    kind if header.is_some() && kind != ErrorKind::Corrupt => return Err(error),
                    _ => {
                        damage.get_or_insert((name, error));
                        continue;
                    }
                },
            };
            let is_current = loaded.fallback.is_none();
            match (&loaded.fallback, &damage) {
                (Some(fallback), None) => damage = Some((name, fallback.cause.duplicate())),
                (None, Some((damaged, cause))) => {
                    let file = Kept { kind: KeptKind::Backup, number: 0, file: slot.file_name() };
                    let why = format!("the slot {} cannot be loaded: {cause}", quoted(damaged));
                    fell_back(&mut loaded, file, &why, cause.duplicate());
                }
                _ => {}
            }
            if best.as_ref().is_none_or(|(_, best, _)| rank(&best.header) < rank(&loaded.header)) {
                best = Some((slot, loaded, playthrough));
            }
            if is_current {
                break;
            }
        }
        match (best, damage) {
            (None, Some((name, cause))) => {
                let mut slot = Slot::unopened(self.clone(), &name);
                let (loaded, playthrough) = slot.read_without_damaged_mods(cause)?;
                Ok(Some((slot, loaded, playthrough)))
            }
            (best, _) => Ok(best),
        }
    }
}
