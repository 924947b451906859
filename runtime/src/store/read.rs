//! Reads one file of a slot, and judges whether it is sound.

use std::any::TypeId;
use std::hash::{Hash, Hasher};

use twox_hash::XxHash64;

use super::open_file::OpenFile;
use super::ring::Ring;
use super::{Playthrough, Slot, Store, unless_unreadable};
use crate::file::format;
use crate::file::format::{Reader, Source, corrupt};
use crate::file::kept::Kept;
use crate::file::split::SplitSave;
use crate::payload::migrate::timeline_of;
use crate::{Error, ErrorKind, Header, Loaded, Root};

impl<T: Root> Slot<T> {
    /// Loads a file as the store's mode says, with the playthrough that goes on from it.
    pub(crate) fn read(&self, file: &OpenFile) -> Result<(Loaded<T>, Playthrough), Error> {
        let (options, mut newer) = (&self.store.options, None);
        let (loaded, world) = if !self.store.is_on_demand {
            (options.load_from(file, Some(&mut newer))?, None)
        } else if let Some(world) = SplitSave::open::<T>(file.clone().held(), options)? {
            (world.without_parts()?, Some(world.into()))
        } else {
            let mut loaded = options.load_from::<T>(file, Some(&mut newer))?;
            let world = SplitSave::detach(&mut loaded.value, options)?;
            (loaded, Some(world))
        };
        self.add_sound(file)?;
        let playthrough = Playthrough::of(&loaded, newer, Some(self.origin(&loaded.header, world)));
        Ok((loaded, playthrough))
    }

    /// Shows that a file loads. Checksums suffice only for one that this process loaded or wrote.
    pub(crate) fn sound_header(&self, file: &OpenFile) -> Result<Header, Error> {
        let header = match self.identity(file)? {
            None => return Ok(self.read(file)?.0.header),
            Some((id, header)) if self.store.session.is_sound(id) => header,
            Some(_) => self.read(file)?.0.header,
        };
        self.store.options.check_loads::<T>(file, Some(&header))
    }

    pub(crate) fn add_sound(&self, file: &OpenFile) -> Result<(), Error> {
        self.identity(file)?.into_iter().for_each(|(id, _)| self.store.session.add_sound(id));
        Ok(())
    }

    /// A hash of a binary save and of how it is read, with its header.
    fn identity(&self, file: &OpenFile) -> Result<Option<(u64, Header)>, Error> {
        if !format::is_binary(file)? {
            return Ok(None);
        }
        let (limits, mut hasher) = (&self.store.options.limits, XxHash64::with_seed(0));
        let reader = Reader::open(file as &dyn Source, limits, None)?;
        (reader.id(), TypeId::of::<T>(), limits, self.store.is_on_demand).hash(&mut hasher);
        Ok(Some((hasher.finish(), reader.header().clone())))
    }
}

impl Store {
    /// `None` if the file has none that can be read.
    pub(crate) fn header_of(&self, file: &OpenFile) -> Result<Option<Header>, Error> {
        unless_unreadable(self.options.header_from(file))
    }

    /// `None` too if there is no such file.
    pub(crate) fn header_in(&self, file: &str) -> Result<Option<Header>, Error> {
        self.folder.open(file)?.map_or(Ok(None), |file| self.header_of(&file))
    }

    /// A current file that is no save has been damaged, if its slot has synced, or if its earlier
    /// files or the rest of its ring are ours.
    pub(crate) fn blame<T: Root>(
        &self,
        error: Error,
        slot: &str,
        earlier: impl FnOnce() -> Result<Vec<Kept>, Error>,
    ) -> Error {
        let has_ours = || {
            let root = timeline_of::<T>().identity();
            for kept in earlier()? {
                if self.header_in(&kept.file)?.is_some_and(|header| header.root == root) {
                    return Ok(true);
                }
            }
            let mut is_in_ring = false;
            if let Some(ring) = Ring::named_like(slot) {
                let mut ours = ring.members(self, root)?;
                ours.retain(|member| member.rank(root).is_some());
                is_in_ring = ours.iter().any(|member| ring.is_shown_by(member.header.as_ref()));
            }
            Ok(is_in_ring || self.has_synced(slot)?)
        };
        match (error.kind() == ErrorKind::NotASave).then(has_ours) {
            Some(Ok(true)) => corrupt("its file holds something else than a save"),
            Some(Err(failure)) => failure,
            _ => error,
        }
    }
}
