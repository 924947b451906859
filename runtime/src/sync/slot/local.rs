//! What a slot or a ring holds as sync sees it.

use super::record::TOMBSTONE;
use crate::payload::migrate::timeline_of;
use crate::store::name::Stem;
use crate::store::open_file::OpenFile;
use crate::store::ring::Member;
use crate::store::{Slot, Store, is_passed_over, missing};
use crate::sync::version::{Version, named_by};
use crate::{Error, ErrorKind, Header, Root, Uuid};

pub(crate) struct Local {
    /// The save that a load would give, or else the tombstone.
    pub(crate) version: Option<Version>,
    /// What is wrong with the current file.
    pub(crate) damage: Option<Error>,
    pub(crate) mark: Mark,
}

/// Changes whenever someone saves or deletes the slot.
#[derive(PartialEq)]
pub(crate) struct Mark {
    /// The slot whose file is the current one: in a ring, the newest.
    pub(crate) holder: String,
    /// `Some(None)` is a file with no readable header.
    pub(crate) current: Option<Option<Header>>,
    pub(crate) deleted: Option<Header>,
}

impl Local {
    /// Whether it is a sound save or a tombstone, and not both.
    pub(crate) fn is_plain(&self) -> bool {
        self.damage.is_none() && (self.mark.current.is_none() || self.mark.deleted.is_none())
    }

    pub(crate) fn has_files(&self) -> bool {
        self.mark.current.is_some() || self.damage.is_some()
    }

    pub(crate) fn save(&self) -> Option<&Version> {
        self.version.as_ref().filter(|version| !version.is_tombstone())
    }
}

impl<T: Root> Slot<T> {
    /// The slot under whose name it syncs: in a ring, the first.
    pub(crate) fn home_name(&self) -> String {
        self.ring.as_ref().map_or_else(|| self.name.clone(), |ring| ring.slot_name(1))
    }

    pub(crate) fn home(&self) -> Stem {
        Stem::of(&self.home_name())
    }

    /// A handle of its own that knows whether it is in a ring.
    pub(crate) fn for_sync(&self) -> Result<Self, Error> {
        let mut slot = self.sibling(&self.name);
        slot.ring = self.store.ring_of(&self.name)?;
        Ok(slot)
    }

    pub(crate) fn sibling(&self, name: &str) -> Self {
        let mut slot = Self::unopened(self.store.clone(), name);
        slot.ring.clone_from(&self.ring);
        slot
    }

    /// The members of its ring that hold a save of this root, newest first.
    pub(crate) fn own_members(&self) -> Result<Vec<Member>, Error> {
        let is_ours = |member: &Member| member.rank(timeline_of::<T>().identity()).is_some();
        Ok(self.members()?.into_iter().filter(is_ours).collect())
    }

    pub(crate) fn local(&self) -> Result<Local, Error> {
        let (members, tombstone) = (self.own_members()?, self.store.tombstone(&self.home())?);
        let (holder, file, mark) = self.mark(&members, tombstone.as_ref())?;
        let damage =
            match file.map(|file| self.version_of(&file).map_err(|error| holder.blame(error))) {
                Some(Err(error)) if error.kind() == ErrorKind::Corrupt => Some(error),
                Some(version) => return Ok(Local { version: Some(version?), damage: None, mark }),
                None => (!holder.fallbacks()?.is_empty()).then(missing),
            };
        if damage.is_none() {
            let version = tombstone.map(|own| self.check(own.bytes)).transpose()?;
            return Ok(Local { version, damage, mark });
        }
        let others = members.iter().skip(1).map(|member| Stem::of(&member.name).current_file());
        let earlier = [holder.newest_earlier()?, self.first_sound(others)?].into_iter().flatten();
        Ok(Local { version: earlier.max_by_key(|own| own.header.generation), damage, mark })
    }

    /// With the holder, and its current file.
    pub(crate) fn mark(
        &self,
        members: &[Member],
        tombstone: Option<&Version>,
    ) -> Result<(Self, Option<OpenFile>, Mark), Error> {
        let name = members.first().map_or_else(|| self.home_name(), |newest| newest.name.clone());
        let holder = self.sibling(&name);
        let file = holder.current()?;
        let current = file.as_ref().map(|file| self.store.header_of(file)).transpose()?;
        let deleted = tombstone.map(|own| own.header.clone());
        Ok((holder, file, Mark { holder: name, current, deleted }))
    }

    pub(crate) fn newest_earlier(&self) -> Result<Option<Version>, Error> {
        self.first_sound(self.fallbacks()?.into_iter().map(|kept| kept.file))
    }

    /// The first of these files that loads.
    pub(crate) fn first_sound(
        &self,
        files: impl IntoIterator<Item = String>,
    ) -> Result<Option<Version>, Error> {
        let lenient = Self::unopened(self.store.any_generation(), &self.name);
        for name in files {
            let Some(file) = self.store.folder.open(&name)? else { continue };
            match lenient.sound_header(&file).and_then(|_| self.version_of(&file)) {
                Err(error) if is_passed_over(&error) => {}
                version => return version.map(Some),
            }
        }
        Ok(None)
    }

    fn version_of(&self, file: &OpenFile) -> Result<Version, Error> {
        // The header goes first, since it refuses a file that is too large to read.
        self.store.options.header_from(file)?;
        self.check(self.store.export(file)?)
    }
}

impl Store {
    /// A damaged one counts as none, so the remote's save comes back.
    pub(crate) fn tombstone(&self, stem: &Stem) -> Result<Option<Version>, Error> {
        let bytes = self.small_file(&stem.file(TOMBSTONE))?;
        Ok(bytes.and_then(|bytes| Version::read_tombstone(bytes).ok()))
    }

    /// A file's header under the revision ID by which sync knows it.
    pub(crate) fn identified(&self, file: &str, header: Header) -> Result<Header, Error> {
        if header.revision != Uuid::NIL {
            return Ok(header);
        }
        Ok(named_by(&self.export(&self.folder.open_listed(file)?)?, header))
    }
}
