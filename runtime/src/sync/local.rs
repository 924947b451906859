//! What a slot or a ring holds as sync sees it.

use crate::store::errors::{is_passed_over, missing};
use crate::store::folder::{OpenFile, Prefix};
use crate::store::revision::Revision;
use crate::store::ring::RingSlot;
use crate::{Error, ErrorKind, Header, Root, Slot};

pub(super) struct LocalSide {
    /// The save that a load would give, or else the tombstone.
    pub(super) revision: Option<Revision>,
    /// What is wrong with the current file.
    pub(super) damage: Option<Error>,
    pub(super) state: LocalState,
}

/// The headers that change whenever someone saves or deletes the slot.
#[derive(PartialEq)]
pub(super) struct LocalState {
    /// The slot whose file is the current one: in a ring, the newest.
    pub(super) holder: String,
    /// `Some(None)` is a file with no readable header.
    pub(super) current: Option<Option<Header>>,
    pub(super) deleted: Option<Header>,
}

impl LocalSide {
    /// Says whether it is an intact save or a tombstone, and not both.
    pub(super) fn is_plain(&self) -> bool {
        self.damage.is_none() && (self.state.current.is_none() || self.state.deleted.is_none())
    }

    pub(super) fn has_files(&self) -> bool {
        self.state.current.is_some() || self.damage.is_some()
    }

    pub(super) fn save(&self) -> Option<&Revision> {
        self.revision.as_ref().filter(|revision| !revision.is_tombstone())
    }
}

impl<T: Root> Slot<T> {
    pub(super) fn local(&self) -> Result<LocalSide, Error> {
        let (members, tombstone) = (self.own_members()?, self.store.tombstone(&self.home())?);
        let (holder, file, state) = self.local_state(&members, tombstone.as_ref())?;
        let damage =
            match file.map(|file| self.revision_of(&file).map_err(|error| holder.blame(error))) {
                Some(Err(error)) if error.kind() == ErrorKind::Corrupt => Some(error),
                Some(revision) => {
                    return Ok(LocalSide { revision: Some(revision?), damage: None, state });
                }
                None => (!holder.fallbacks()?.is_empty()).then(missing),
            };
        if damage.is_none() {
            let revision = tombstone.map(|own| self.check(own.bytes)).transpose()?;
            return Ok(LocalSide { revision, damage, state });
        }
        let others = members.iter().skip(1).map(|member| Prefix::of(&member.name).current_file());
        let earlier = [holder.newest_earlier()?, self.first_intact(others)?].into_iter().flatten();
        Ok(LocalSide { revision: earlier.max_by_key(|own| own.header.generation), damage, state })
    }

    /// Reads the slot's state, and returns it with the slot that holds the newest save and that file.
    pub(super) fn local_state(
        &self,
        members: &[RingSlot],
        tombstone: Option<&Revision>,
    ) -> Result<(Self, Option<OpenFile>, LocalState), Error> {
        let name = members.first().map_or_else(|| self.home_name(), |newest| newest.name.clone());
        let holder = self.sibling(&name);
        let file = holder.current()?;
        let current = file.as_ref().map(|file| self.store.header_of(file)).transpose()?;
        let deleted = tombstone.map(|own| own.header.clone());
        Ok((holder, file, LocalState { holder: name, current, deleted }))
    }

    pub(super) fn newest_earlier(&self) -> Result<Option<Revision>, Error> {
        self.first_intact(self.fallbacks()?.into_iter().map(|kept| kept.file))
    }

    /// Returns the first of these files that loads.
    pub(super) fn first_intact(
        &self,
        files: impl IntoIterator<Item = String>,
    ) -> Result<Option<Revision>, Error> {
        let lenient = Self::unopened(self.store.any_generation(), &self.name);
        for name in files {
            let Some(file) = self.store.folder.open(&name)? else { continue };
            match lenient.verify(&file).and_then(|_| self.revision_of(&file)) {
                Err(error) if is_passed_over(&error) => {}
                revision => return revision.map(Some),
            }
        }
        Ok(None)
    }

    fn revision_of(&self, file: &OpenFile) -> Result<Revision, Error> {
        // The header goes first, since it refuses a file that is too large to read.
        self.store.options.header_from(file)?;
        self.check(self.store.export(file)?)
    }
}
