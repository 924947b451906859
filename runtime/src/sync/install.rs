//! How sync replaces or deletes what a slot or a ring holds.

use super::local::LocalSide;
use crate::store::folder::{FolderEdit, Prefix};
use crate::store::revision::Revision;
use crate::store::ring::RingSlot;
use crate::{Error, Header, KeptKind, Root, Slot, Stamp};

impl<T: Root> Slot<T> {
    /// Gives the local save a new revision where sync would otherwise undo what the player did.
    /// Returns whether that was so.
    pub(super) fn restamp_if_needed(&self, local: &LocalSide) -> Result<bool, Error> {
        let (Some(save), options) = (local.save(), &self.store.options) else { return Ok(false) };
        let bytes = match &local.state.deleted {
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
    pub(super) fn install(
        &self,
        local: &LocalSide,
        new: &Revision,
        shared: Option<&Revision>,
        loser: Option<&Revision>,
    ) -> Result<bool, Error> {
        // A world that is read on demand may not fit in memory. Its checksums have been checked.
        if !new.is_tombstone() && !self.store.is_on_demand {
            self.store
                .options
                .load_from::<T>(&&new.bytes[..], None)
                .map_err(|cause| self.left_alone(cause))?;
        }
        let mut edit = FolderEdit::begin(&self.store.folder)?;
        let (members, tombstone) = (self.own_members()?, self.store.tombstone(&self.home())?);
        let (holder, _, state) = self.local_state(&members, tombstone.as_ref())?;
        if state != local.state {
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
        if local.damage.is_some() && state.current.is_some() {
            edit.keep(&holder.prefix, KeptKind::SetAside)?;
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
        edit: &mut FolderEdit<'_>,
        local: &LocalSide,
        new: &Revision,
        family: &[Prefix],
    ) -> Result<(), Error> {
        let file = self.prefix.current_file();
        let staged = edit.stage(&file, &new.bytes)?;
        edit.record_name(&self.prefix, &self.name)?;
        if let Some(Some(old)) = local.state.current.as_ref().filter(|_| local.damage.is_none()) {
            let kind = match old.has_version_of(&new.header) {
                false => KeptKind::Original,
                // The player saved it by hand, under a name like an autosave's.
                true if old.is_manual() && !new.header.is_manual() && self.ring.is_some() => {
                    KeptKind::Superseded
                }
                true => KeptKind::Backup,
            };
            edit.keep(&self.prefix, kind)?;
        }
        edit.commit(staged, &file)?;
        edit.remove_if_present(&self.home().tombstone_file())?;
        self.store.session.raise_order(new.header.order());
        let _ = self.clear_ring(edit, &new.header);
        self.tidy_after(edit, family, &new.header, None)
    }

    /// Keeps the ring's autosaves of any other game than `newest`'s as superseded. In the ring, one
    /// would take its place on every device if it were deleted.
    fn clear_ring(&self, edit: &mut FolderEdit<'_>, newest: &Header) -> Result<(), Error> {
        for RingSlot { name, header, .. } in self.own_members()?.into_iter().rev() {
            let is_other = |old: &Header| old.ring_mark() != 0 && !newest.descends_from(old);
            if name != self.name && header.as_ref().is_some_and(is_other) {
                let other = self.sibling(&name);
                for kept in other.fallbacks()?.iter().rev() {
                    edit.refile(&kept.file, &self.prefix, kept.kind)?;
                }
                edit.refile(&other.prefix.current_file(), &self.prefix, KeptKind::Superseded)?;
            }
        }
        Ok(())
    }

    /// Deletes the slot or the ring. The tombstone comes last, since a save beside one counts as
    /// put back on purpose. The other device knew nothing of superseded saves, or of a ring's other
    /// games, so they all stay.
    fn bury(
        &self,
        edit: &mut FolderEdit<'_>,
        local: &LocalSide,
        tombstone: &Revision,
        family: &[Prefix],
    ) -> Result<(), Error> {
        for prefix in family.iter().rev() {
            match local.save() {
                _ if *prefix != self.prefix => edit.keep(prefix, KeptKind::Deleted)?,
                Some(save) => edit.keep_bytes(prefix, KeptKind::Deleted, &save.bytes)?,
                None => {}
            }
            edit.remove_if_present(&prefix.own_file())?;
            self.store.remove_slot(edit, prefix, Some((prefix.clone(), KeptKind::Deleted)))?;
        }
        edit.write(&self.home().tombstone_file(), &tombstone.bytes)
    }
}
