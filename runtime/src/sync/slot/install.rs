//! How sync replaces or deletes what a slot or a ring holds.

use super::local::Local;
use super::record::{RECORD, TOMBSTONE};
use crate::file::kept::KeptKind;
use crate::store::edit::Edit;
use crate::store::name::Stem;
use crate::store::ring::Member;
use crate::store::{Slot, Store};
use crate::sync::version::Version;
use crate::{Error, Header, Root, Stamp};

impl<T: Root> Slot<T> {
    /// Gives the local save a new revision where sync would otherwise undo what the player did.
    /// Returns whether that was so.
    pub(crate) fn restamp_if_needed(&self, local: &Local) -> Result<bool, Error> {
        let (Some(save), options) = (local.save(), &self.store.options) else { return Ok(false) };
        let bytes = match &local.mark.deleted {
            // It was copied or renamed into a deleted slot, and would be deleted again.
            Some(deleted) if !save.header.includes(deleted) => {
                options.supersede::<T>(&save.bytes, deleted)?
            }
            _ if self.was_edited(save)? => {
                let mut stamp = Stamp::after(&save.header);
                stamp.place(save.header.saved_at, save.header.order());
                options.restamp::<T>(&save.bytes, stamp)?
            }
            _ => return Ok(false),
        };
        self.install(local, &self.check(bytes)?, None, None).map(|_| true)
    }

    /// Replaces what the slot holds, as safely as a save does. `shared` is the remote's save, which
    /// `new` takes in. Returns `false`, and changes nothing, if the slot has changed since `local`.
    pub(crate) fn install(
        &self,
        local: &Local,
        new: &Version,
        shared: Option<&Version>,
        loser: Option<&Version>,
    ) -> Result<bool, Error> {
        // A world that is read on demand may not fit in memory. Its checksums have been checked.
        if !new.is_tombstone() && !self.store.is_on_demand {
            self.store
                .options
                .from_bytes::<T>(&new.bytes)
                .map_err(|cause| self.left_alone(cause))?;
        }
        let mut edit = Edit::begin(&self.store.folder)?;
        let (members, tombstone) = (self.own_members()?, self.store.tombstone(&self.home())?);
        let (holder, _, mark) = self.mark(&members, tombstone.as_ref())?;
        if mark != local.mark {
            return Ok(false);
        }
        let family = holder.family(&members);
        edit.number_after(&family);
        if let Some(shared) = shared {
            self.remember(&edit, shared)?;
        }
        if let Some(loser) = loser {
            edit.keep_bytes(&self.home(), KeptKind::Conflict, &loser.bytes)?;
        }
        if local.damage.is_some() && mark.current.is_some() {
            edit.keep(&holder.stem, KeptKind::SetAside)?;
        }
        if new.is_tombstone() {
            holder.bury(&mut edit, local, new, &family)
        } else {
            holder.put(&mut edit, local, new, &family)
        }?;
        Ok(true)
    }

    fn put(
        &self,
        edit: &mut Edit<'_>,
        local: &Local,
        new: &Version,
        family: &[Stem],
    ) -> Result<(), Error> {
        let file = self.stem.current_file();
        let staged = edit.stage(&file, &new.bytes)?;
        edit.record_name(&self.stem, &self.name)?;
        if let Some(Some(old)) = local.mark.current.as_ref().filter(|_| local.damage.is_none()) {
            let kind = match old.version == new.header.version {
                false => KeptKind::Original,
                // The player saved it by hand, under a name like an autosave's.
                true if old.is_manual() && !new.header.is_manual() && self.ring.is_some() => {
                    KeptKind::Superseded
                }
                true => KeptKind::Backup,
            };
            edit.keep(&self.stem, kind)?;
        }
        edit.commit(staged, &file)?;
        edit.remove_if_present(&self.home().file(TOMBSTONE))?;
        self.store.session.raise_order(new.header.order());
        let _ = self.clear_ring(edit, &new.header);
        self.rotate(edit, family, None);
        self.store.sweep(edit, family);
        self.copy_as_own(edit, &new.header)
    }

    /// Keeps the ring's autosaves of any other game than `newest`'s as superseded. In the ring, one
    /// would take its place on every device if it were deleted.
    fn clear_ring(&self, edit: &mut Edit<'_>, newest: &Header) -> Result<(), Error> {
        for Member { name, header, .. } in self.own_members()?.into_iter().rev() {
            let is_other = |old: &Header| old.ring_mark() != 0 && !newest.descends_from(old);
            if name != self.name && header.as_ref().is_some_and(is_other) {
                let other = self.sibling(&name);
                for kept in other.fallbacks()?.iter().rev() {
                    edit.refile(&kept.file, &self.stem, kept.kind)?;
                }
                edit.refile(&other.stem.current_file(), &self.stem, KeptKind::Superseded)?;
            }
        }
        Ok(())
    }

    /// The tombstone comes last, since a save beside one counts as put back on purpose. The other
    /// device knew nothing of superseded saves, or of a ring's other games, so they all stay.
    fn bury(
        &self,
        edit: &mut Edit<'_>,
        local: &Local,
        tombstone: &Version,
        family: &[Stem],
    ) -> Result<(), Error> {
        for stem in family.iter().rev() {
            match local.save() {
                _ if *stem != self.stem => edit.keep(stem, KeptKind::Deleted)?,
                Some(save) => edit.keep_bytes(stem, KeptKind::Deleted, &save.bytes)?,
                None => {}
            }
            edit.remove_if_present(&stem.own_file())?;
            self.store.remove_slot(edit, stem, Some((stem.clone(), KeptKind::Deleted)))?;
        }
        edit.write(&self.home().file(TOMBSTONE), &tombstone.bytes)
    }
}

impl Store {
    /// What a new save in a deleted slot follows.
    pub(crate) fn deleted_header(
        &self,
        edit: &Edit<'_>,
        stem: &Stem,
    ) -> Result<Option<Header>, Error> {
        let tombstone = if edit.has(&stem.file(TOMBSTONE)) { self.tombstone(stem)? } else { None };
        Ok(tombstone.map(|tombstone| tombstone.header))
    }

    /// Before a slot's files go: forgets this device's last save there, and if the slot has ever
    /// synced, records what is being deleted. Of a ring, only the newest autosave counts.
    pub(crate) fn note_deletion(&self, edit: &Edit<'_>, name: &str) -> Result<(), Error> {
        let (stem, ring) = (Stem::of(name), self.ring_of(name)?);
        let home = ring.as_ref().map_or_else(|| stem.clone(), |ring| Stem::of(&ring.slot_name(1)));
        let deleted = self.newest_header(edit, &stem)?;
        if let Some((ring, deleted)) = ring.as_ref().zip(deleted.as_ref()) {
            let is_newer = |other: &Member| {
                other.rank(&deleted.root) > Some((deleted.generation, deleted.saved_at))
            };
            if ring.members(self, &deleted.root)?.iter().any(is_newer) {
                return Ok(());
            }
        }
        edit.remove_if_present(&home.own_file())?;
        let Some(deleted) = deleted.filter(|_| edit.has(&home.file(RECORD))) else { return Ok(()) };
        let tombstone = Version::tombstone(&deleted, ring.map_or(0, |ring| ring.mark()))?;
        let tombstone = match self.deleted_header(edit, &home)? {
            Some(earlier) if !deleted.includes(&earlier) => {
                Version::joined_tombstones(&tombstone.header, &earlier)?
            }
            _ => tombstone,
        };
        edit.write(&home.file(TOMBSTONE), &tombstone.bytes)
    }

    fn newest_header(&self, edit: &Edit<'_>, stem: &Stem) -> Result<Option<Header>, Error> {
        let earlier = edit.kept(stem).into_iter().filter(|kept| kept.kind.is_fallback());
        for file in std::iter::once(stem.current_file()).chain(earlier.map(|kept| kept.file)) {
            if let Some(header) = self.header_in(&file)? {
                return self.identified(&file, header).map(Some);
            }
        }
        Ok(None)
    }
}
