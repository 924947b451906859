//! Reads one file of a slot, and judges whether it is intact.

use std::any::TypeId;
use std::hash::{Hash, Hasher};

use twox_hash::XxHash64;

use crate::file::format;
use crate::file::format::{Reader, Source, corrupt};
use crate::file::split::SplitSave;
use crate::payload::migrate::timeline_of;
use crate::store::errors::unless_unreadable;
use crate::store::folder::{OpenFile, Prefix};
use crate::store::ring::Ring;
use crate::store::session::{Carried, PartSource};
use crate::{Error, ErrorKind, Header, Kept, Loaded, Playthrough, Root, Slot, Store};

impl<T: Root> Slot<T> {
    /// Loads a file as the store's mode says, with the playthrough that goes on from it.
    pub(crate) fn read(&self, file: &OpenFile) -> Result<(Loaded<T>, Playthrough), Error> {
        let (options, mut newer) = (&self.store.options, None);
        let (loaded, split) = if !self.store.is_on_demand {
            (options.load_from(file, Some(&mut newer))?, None)
        } else if let Some(split) = SplitSave::open::<T>(file.clone().held(), options)? {
            (split.without_parts()?, Some(split.into()))
        } else {
            let mut loaded = options.load_from::<T>(file, Some(&mut newer))?;
            let split = SplitSave::detach(&mut loaded.value, options)?;
            (loaded, Some(split))
        };
        self.mark_verified(file)?;
        let source = PartSource::new(&self.store, &self.name, &loaded.header, split);
        let playthrough = Playthrough::of(Carried::of(&loaded, newer, Some(source)));
        Ok((loaded, playthrough))
    }

    /// Checks that a file loads, and returns its header. Checksums suffice only for one that this
    /// process loaded or wrote.
    pub(crate) fn verify(&self, file: &OpenFile) -> Result<Header, Error> {
        let header = match self.identity(file)? {
            None => return Ok(self.read(file)?.0.header),
            Some((id, header)) if self.store.session.is_verified(id) => header,
            Some(_) => self.read(file)?.0.header,
        };
        self.store.options.check_loads::<T>(file, Some(&header))
    }

    pub(super) fn mark_verified(&self, file: &OpenFile) -> Result<(), Error> {
        self.identity(file)?.into_iter().for_each(|(id, _)| self.store.session.mark_verified(id));
        Ok(())
    }

    /// Hashes a binary save together with how it is read, and returns that with its header.
    fn identity(&self, file: &OpenFile) -> Result<Option<(u64, Header)>, Error> {
        if !format::is_binary(file)? {
            return Ok(None);
        }
        let (limits, mut hasher) = (&self.store.options.limits, XxHash64::with_seed(0));
        let reader = Reader::open(file as &dyn Source, format::Policy::keyless(limits))?;
        (reader.id(), TypeId::of::<T>(), limits, self.store.is_on_demand).hash(&mut hasher);
        Ok(Some((hasher.finish(), reader.header().clone())))
    }
}

impl Store {
    /// Reads a file's header, or gives `None` if it has none that can be read.
    pub(crate) fn header_of(&self, file: &OpenFile) -> Result<Option<Header>, Error> {
        unless_unreadable(self.options.header_from(file))
    }

    /// Reads the header of the file with this name, or gives `None` if there is no such file either.
    pub(crate) fn header_in(&self, file: &str) -> Result<Option<Header>, Error> {
        self.folder.open(file)?.map_or(Ok(None), |file| self.header_of(&file))
    }

    /// Turns `NotASave` into `Corrupt` where it means damage. A current file has been damaged if
    /// its slot has synced, or if its earlier files or the rest of its ring are ours.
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
            if let Some(ring) = Ring::named_like(slot)
                && ring.saves::<T>(self)?.iter().any(|own| ring.is_shown_by(own.header.as_ref()))
            {
                return Ok(true);
            }
            Ok(self.folder.open(&Prefix::of(slot).sync_record_file())?.is_some())
        };
        match (error.kind() == ErrorKind::NotASave).then(has_ours) {
            Some(Ok(true)) => corrupt("its file holds something other than a save"),
            Some(Err(failure)) => failure,
            _ => error,
        }
    }
}
