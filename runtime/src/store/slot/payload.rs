//! A value on its way into a store: encoded, and mended where it had to be.

use std::collections::{BTreeSet, HashSet};
use std::hash::Hasher;

use twox_hash::XxHash64;

use crate::file::format::{Name, Sections};
use crate::file::mend;
use crate::file::split::{KeyIndex, SplitSave};
use crate::file::write::shared_writer;
use crate::payload::codec::Audit;
use crate::payload::convert;
use crate::payload::migrate::{current_transcoder, timeline_of};
use crate::{Compression, Error, Mend, Root, Store, Warning};

/// A key that stands in for a repeated one may itself be in an entry that is not loaded.
const MAX_ROUNDS: usize = 64;

#[derive(Clone, Default)]
pub(crate) struct Payload {
    pub(crate) bytes: Vec<u8>,
    /// The warnings about refs to nothing.
    pub(crate) warnings: Vec<Warning>,
    pub(crate) mends: Vec<Mend>,
}

/// What the fast writer made of a value. The value is not needed to make a [`Payload`] of it.
pub(crate) struct Draft {
    pub(crate) bytes: Vec<u8>,
    doubts: Option<Audit>,
}

impl Draft {
    /// Says whether it is a payload as it is.
    pub(crate) fn is_sound(&self) -> bool {
        self.doubts.is_none()
    }
}

impl Store {
    pub(crate) fn encode<T: Root>(&self, value: &T) -> Result<Payload, Error> {
        self.settle::<T>(self.draft(value, Vec::new()))
    }

    /// Writes a value into an empty buffer.
    pub(crate) fn draft<T: Root>(&self, value: &T, mut bytes: Vec<u8>) -> Draft {
        // Only in a whole save can a ref be seen to lead nowhere.
        let judges_refs = !self.leaves_parts::<T>();
        let doubts = convert::write(value, &mut bytes, &self.options.limits, judges_refs);
        Draft { bytes, doubts }
    }

    /// Mends or refuses what the writer had doubts about.
    pub(crate) fn settle<T: Root>(&self, Draft { bytes, doubts }: Draft) -> Result<Payload, Error> {
        let Some(audit) = doubts else { return Ok(Payload { bytes, ..Payload::default() }) };
        let (mut payload, limits) = (Payload::default(), &self.options.limits);
        let dangling = (!self.leaves_parts::<T>()).then_some(&mut payload.warnings);
        let mends = (!self.is_strict).then_some(&mut payload.mends);
        payload.bytes = mend::canonical::<T>(&bytes, &audit, limits, dangling, mends)?;
        Ok(payload)
    }

    /// Says whether the game's value may lack parts of its save.
    pub(crate) fn leaves_parts<T: Root>(&self) -> bool {
        let sections = timeline_of::<T>().current().schema.sections();
        self.is_on_demand && sections.iter().any(|field| field.attributes.split)
    }
}

impl Payload {
    /// Returns the names of the `@split` entries that it holds.
    pub(crate) fn parts<T: Root>(&self) -> Result<BTreeSet<Name>, Error> {
        let writer = shared_writer(timeline_of::<T>().current(), Compression::default())?;
        let names = writer.sections.cut(&self.bytes)?.into_iter().map(|(name, _)| name);
        Ok(names.filter(Name::is_part).collect())
    }

    /// Returns a hash that is equal for equal values.
    pub(crate) fn hash(&self) -> u64 {
        let mut hasher = XxHash64::with_seed(0);
        hasher.write(&self.bytes);
        self.mends.iter().for_each(|mend| hasher.write(mend.original.as_bytes()));
        hasher.finish()
    }

    /// Makes it valid beside the parts of `split` that are `kept`. Those came first, so they stay.
    pub(super) fn mend_beside<T: Root>(
        &mut self,
        store: &Store,
        (split, kept): (&SplitSave, &[&Name]),
        keys: &KeyIndex,
        sections: &Sections,
    ) -> Result<(), Error> {
        let (root, limits) = (current_transcoder::<T>(), &store.options.limits);
        let (mut taken, mut mended) = (HashSet::new(), None::<(Vec<u8>, Vec<Mend>)>);
        for round in 0.. {
            let bytes = mended.as_ref().map_or(&self.bytes, |mended| &mended.0);
            let Some((clashing, error)) =
                keys.clashes::<T>(bytes, split, kept, sections, limits)?
            else {
                break;
            };
            if store.is_strict || round == MAX_ROUNDS {
                return Err(error);
            }
            taken.extend(clashing);
            let (bytes, mends) = root.mend(&self.bytes, taken.clone());
            mended = Some((root.canonical(&bytes, limits, None)?, mends));
        }
        if let Some((bytes, mends)) = mended {
            self.bytes = bytes;
            self.mends.extend(mends);
        }
        loop {
            let mut own = sections.cut(&self.bytes)?;
            let may_go = |name: &Name| !store.is_strict && !split.stack.has(name);
            let Some(mend) = sections.cut_excess(&mut own, kept, may_go)? else { return Ok(()) };
            self.mends.push(mend);
            self.bytes = own.into_iter().map(|(_, bytes)| bytes).collect::<Vec<_>>().concat();
        }
    }
}
