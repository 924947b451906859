//! Which records were written before one of the record's fields existed.
//!
//! Such a record says nothing about that component, so its entity keeps the one that it is placed
//! with. A level may not be visited for many saves, so an attachment lists its records meanwhile.

use std::collections::{BTreeMap, HashMap};

use savewright::{Attachments, Error, Loaded, Save, Slot};

use crate::plan::{Game, Plan, Record};

const ATTACHMENT: &str = "savewright-bevy/ages";

/// The version at which a save's records were written, and by version those that are older.
type Listing = (u32, BTreeMap<u32, Vec<u64>>);

/// The version of each record that lacks a field. `None` if the playthrough never had one.
#[derive(Default)]
pub(crate) struct Ages(Option<HashMap<u64, u32>>);

impl Ages {
    /// Takes what [`bring_up_to_date`] left.
    pub(crate) fn take(attachments: &mut Attachments) -> Self {
        let listing = attachments.remove(ATTACHMENT).and_then(|own| Listing::decode(&own).ok());
        Self(listing.map(|(_, older)| by_id(older)))
    }

    /// The version of a record that lacks a field. It is forgotten once the record `is_renewed`.
    pub(crate) fn of(&mut self, id: u64, is_renewed: bool) -> Option<u32> {
        let ages = self.0.as_mut()?;
        if is_renewed { ages.remove(&id) } else { ages.get(&id).copied() }
    }

    pub(crate) fn attach<G: Game>(&self, attachments: &mut Attachments) {
        let Some(ages) = &self.0 else { return };
        let mut older = BTreeMap::<_, Vec<_>>::new();
        ages.iter().for_each(|(id, version)| older.entry(*version).or_default().push(*id));
        older.values_mut().for_each(|ids| ids.sort_unstable());
        attachments.extend((G::VERSION, older).encode().map(|bytes| (ATTACHMENT.into(), bytes)));
    }
}

fn by_id(older: BTreeMap<u32, Vec<u64>>) -> HashMap<u64, u32> {
    let each = |(version, ids): (u32, Vec<u64>)| ids.into_iter().map(move |id| (id, version));
    older.into_iter().flat_map(each).collect()
}

/// Lists every record of a save from before the last new field.
pub(crate) fn bring_up_to_date<G: Game, R: Record>(
    plan: &Plan<G, R>,
    loaded: &mut Loaded<G>,
    reader: &mut Slot<G>,
) -> Result<(), Error> {
    let listing = loaded.attachments.get(ATTACHMENT).and_then(|own| Listing::decode(own).ok());
    // With no listing, any record may be as old as the playthrough.
    let (version, older) = listing.unwrap_or((loaded.header.created_with, BTreeMap::new()));
    if plan.fields.as_ref().is_none_or(|fields| fields.last_addition() <= version) {
        return Ok(());
    }
    let mut ages = by_id(older);
    plan.each_record(&mut loaded.value, reader, &mut |id| _ = ages.entry(id).or_insert(version))?;
    Ages(Some(ages)).attach::<G>(&mut loaded.attachments);
    Ok(())
}
