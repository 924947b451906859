//! Which records were written before one of the record's fields existed.
//!
//! Such a record says nothing about that component, so its entity keeps the one that it is placed
//! with. A level may not be visited for many saves, so an attachment lists its records meanwhile.

use std::collections::BTreeMap;

use savewright::{Attachments, Error, Loaded, Save, Slot, Version};

use crate::Records;
use crate::mapping::{Config, Game, Record};

const ATTACHMENT: &str = "savewright-bevy/ages";

/// The version at which a save's records were written, and the IDs of older ones by their version.
type Listing = (u32, BTreeMap<u32, Vec<u64>>);

/// A listing has a hotfix's minor number in the bits above these.
const MAJOR_BITS: u32 = 20;

fn packed(version: Version) -> u32 {
    version.major | version.minor << MAJOR_BITS
}

fn unpacked(version: u32) -> Version {
    Version::new(version % (1 << MAJOR_BITS), version >> MAJOR_BITS)
}

#[derive(Default)]
pub(crate) struct OldRecords {
    /// The version of each record that lacks a field. `None` if the playthrough never had one.
    versions: Option<BTreeMap<u64, u32>>,
    /// The attachment, until `versions` changes. A snapshot may need it in every frame.
    encoded: Option<Vec<u8>>,
}

impl OldRecords {
    /// Adds to a save's attachment every record that is from before the last new field.
    pub(crate) fn list<G: Game, R: Record>(
        config: &Config<G, R>,
        loaded: &mut Loaded<G>,
        slot: &mut Slot<G>,
    ) -> Result<(), Error> {
        let listing = loaded.attachments.get(ATTACHMENT).and_then(|bytes| decode(bytes));
        // With no listing, any record may be as old as the playthrough.
        let (version, mut versions) =
            listing.unwrap_or((packed(loaded.header.first_version()), [].into()));
        if !config.fields.as_ref().is_some_and(|fields| fields.is_old(unpacked(version))) {
            return Ok(());
        }
        let mut add = |(placed, spawned): Records<R>| {
            let placed = placed.iter().filter(|(_, record)| record.is_some()).map(|(id, _)| id);
            placed.chain(spawned.keys()).for_each(|id| _ = versions.entry(*id).or_insert(version));
        };
        config.root.iter().for_each(|root| add(root.records(&mut loaded.value)));
        for levels in &config.levels {
            levels.visit_records(&mut loaded.value, slot, &mut add)?;
        }
        Self { versions: Some(versions), encoded: None }.attach::<G>(&mut loaded.attachments);
        Ok(())
    }

    /// Takes the list out of a loaded save's attachments.
    pub(crate) fn take(attachments: &mut Attachments) -> Self {
        let listing = attachments.remove(ATTACHMENT).and_then(|bytes| decode(&bytes));
        Self { versions: listing.map(|(_, versions)| versions), encoded: None }
    }

    /// Adds the list to the attachments of a save that is about to be written.
    pub(crate) fn attach<G: Game>(&mut self, attachments: &mut Attachments) {
        if let (Some(versions), None) = (&self.versions, &self.encoded) {
            let mut older = BTreeMap::<_, Vec<_>>::new();
            versions.iter().for_each(|(id, version)| older.entry(*version).or_default().push(*id));
            self.encoded = (packed(G::VERSION_ID), older).encode().ok();
        }
        attachments.extend(self.encoded.clone().map(|bytes| (ATTACHMENT.into(), bytes)));
    }

    /// Returns the version of a record that lacks a field.
    pub(crate) fn version_of(&self, id: u64) -> Option<Version> {
        self.versions.as_ref()?.get(&id).copied().map(unpacked)
    }

    /// Takes a record off the list, once its entity has all its components.
    pub(crate) fn remove(&mut self, id: u64) {
        if self.versions.as_mut().is_some_and(|versions| versions.remove(&id).is_some()) {
            self.encoded = None;
        }
    }
}

/// Reads a [`Listing`], and gives the older records' versions by their IDs.
fn decode(bytes: &[u8]) -> Option<(u32, BTreeMap<u64, u32>)> {
    let (version, older) = Listing::decode(bytes).ok()?;
    let each = |(version, ids): (u32, Vec<u64>)| ids.into_iter().map(move |id| (id, version));
    Some((version, older.into_iter().flat_map(each).collect()))
}
