//! Records the deletion of a slot that has synced, so that the next sync does not bring it back.

use super::folder::{FolderEdit, Prefix};
use super::revision::Revision;
use crate::{Error, Header, Store};

impl Store {
    /// Reads a slot's tombstone. A damaged one counts as none, so the remote's save comes back.
    pub(crate) fn tombstone(&self, prefix: &Prefix) -> Result<Option<Revision>, Error> {
        let bytes = self.folder.read_small(&prefix.tombstone_file())?;
        Ok(bytes.and_then(|bytes| Revision::read_tombstone(bytes).ok()))
    }

    /// Returns the header of the slot's tombstone, which a new save in the slot follows.
    pub(super) fn deleted_header(
        &self,
        edit: &FolderEdit<'_>,
        prefix: &Prefix,
    ) -> Result<Option<Header>, Error> {
        let tombstone =
            if edit.has(&prefix.tombstone_file()) { self.tombstone(prefix)? } else { None };
        Ok(tombstone.map(|tombstone| tombstone.header))
    }

    /// Runs before a slot's files go. It forgets this device's last save there, and if the slot has
    /// ever synced, records what is being deleted. Of a ring, only the newest autosave counts.
    pub(super) fn record_deletion(&self, edit: &FolderEdit<'_>, name: &str) -> Result<(), Error> {
        let (prefix, ring) = (Prefix::of(name), self.ring_of(name)?);
        let home =
            ring.as_ref().map_or_else(|| prefix.clone(), |ring| Prefix::of(&ring.slot_name(1)));
        let deleted = self.newest_header(edit, &prefix)?;
        if let Some((ring, deleted)) = ring.as_ref().zip(deleted.as_ref()) {
            let rank = Some((deleted.generation, deleted.saved_at));
            if ring.members(self, &deleted.root)?.iter().any(|other| other.rank > rank) {
                return Ok(());
            }
        }
        edit.remove_if_present(&home.own_file())?;
        let Some(deleted) = deleted.filter(|_| edit.has(&home.sync_record_file())) else {
            return Ok(());
        };
        let tombstone = Revision::tombstone(&deleted, ring.map_or(0, |ring| ring.mark()))?;
        let tombstone = match self.deleted_header(edit, &home)? {
            Some(earlier) if !deleted.includes(&earlier) => {
                Revision::joined_tombstones(&tombstone.header, &earlier)?
            }
            _ => tombstone,
        };
        edit.write(&home.tombstone_file(), &tombstone.bytes)
    }

    fn newest_header(
        &self,
        edit: &FolderEdit<'_>,
        prefix: &Prefix,
    ) -> Result<Option<Header>, Error> {
        for file in edit.saves(prefix) {
            if let Some(header) = self.header_in(&file)? {
                return self.identified(&file, header).map(Some);
            }
        }
        Ok(None)
    }
}
