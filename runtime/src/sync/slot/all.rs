//! Syncs every slot that either side has.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::download::NOTICE;
use super::record::TOMBSTONE;
use super::{Direction, Synced, Tags, remote_error};
use crate::file::kept::Kept;
use crate::store::name::Stem;
use crate::store::ring::Ring;
use crate::store::{Slot, Store};
use crate::sync::{Remote, Tag};
use crate::{Error, ErrorKind, Root};

/// After this many failures in a row the network is gone, and each slot would wait for it anew.
const MAX_FAILURES: usize = 2;
const MAX_NAME_LEN: usize = 1 << 20;

/// One slot's share of [`Store::sync`].
#[non_exhaustive]
pub struct SlotSync<T: Root> {
    /// The name to pass to [`Store::slot`]. A ring goes by the name of its first slot.
    pub name: String,
    /// What [`Slot::sync`](crate::Slot::sync) gave.
    pub result: Result<Synced<T>, Error>,
}

/// What syncs as one: a slot, or a ring.
#[derive(Default)]
struct Unit {
    ring: Option<Ring>,
    /// Those in the store.
    files: Vec<String>,
    /// Whether either side has a save or a deletion, and not only what is left of one.
    is_in_use: bool,
}

impl Store {
    /// [Syncs](crate::Slot::sync) every slot and ring of this root that the store or the remote has.
    /// It fails as a whole only if one of them cannot be listed.
    pub fn sync<T: Root>(&self, remote: &dyn Remote) -> Result<Vec<SlotSync<T>>, Error> {
        self.check_accounts()?;
        let listed = remote.list().map_err(|cause| remote_error("list the remote", cause))?;
        let mut tags: BTreeMap<_, _> =
            listed.into_iter().map(|(file, tag)| (Stem::unfolded(&file), tag)).collect();
        let (mut all, mut failures) = (Vec::new(), 0);
        for (name, Unit { ring, files, .. }) in self.units(remote, &tags)? {
            // Listing the folder anew for each slot would take quadratic time.
            let store = Self { folder: self.folder.narrowed(files), ..self.clone() };
            let (mut slot, stem) = (Slot::<T>::unopened(store, &name), Stem::of(&name));
            slot.ring = ring;
            let tags = Tags {
                save: tags.remove(&stem.current_file()),
                notice: tags.remove(&stem.file(NOTICE)),
            };
            let result = if failures >= MAX_FAILURES {
                Err(Error::new(ErrorKind::Remote, "not tried, since the remote stopped answering"))
            } else {
                slot.exchange(remote, Direction::Both, Some(tags))
            };
            let held =
                || slot.local().map(|local| local.version.is_some()).map_err(|error| error.kind());
            let is_by_hand = self.folder.name_by_hand(&stem).is_some();
            match result.as_ref().map_err(Error::kind) {
                Err(ErrorKind::WrongRoot) if held() != Ok(true) => continue,
                Err(ErrorKind::NotASave) if is_by_hand && held() == Err(ErrorKind::NotASave) => {
                    continue;
                }
                Err(ErrorKind::Remote) => failures += 1,
                _ => failures = 0,
            }
            all.push(SlotSync { name, result });
        }
        Ok(all)
    }

    /// By the name under which each syncs.
    fn units(
        &self,
        remote: &dyn Remote,
        tags: &BTreeMap<String, Tag>,
    ) -> Result<BTreeMap<String, Unit>, Error> {
        let (files, mut by_stem) = (self.folder.list()?, BTreeMap::<_, Unit>::new());
        let here = files.iter().map(|file| (file, true));
        for (file, is_here) in here.chain(tags.keys().map(|file| (file, false))) {
            let Some((stem, name)) = Stem::of_file(file) else { continue };
            let is_save = [stem.current_file(), stem.file(TOMBSTONE)].contains(file)
                || Kept::parse(file).is_some_and(|kept| kept.kind.is_fallback());
            let unit = by_stem.entry((stem, name)).or_default();
            unit.is_in_use |= is_save;
            unit.files.extend(is_here.then(|| file.clone()));
        }
        let (mut slots, mut rings, mut failures) = (Vec::new(), BTreeSet::new(), 0);
        for ((stem, name), unit) in by_stem {
            let fetch_name = || {
                let file =
                    stem.name_file().filter(|_| unit.is_in_use && failures < MAX_FAILURES)?;
                let object =
                    remote.get(&file, MAX_NAME_LEN).inspect_err(|_| failures += 1).ok()??;
                String::from_utf8(object.bytes).ok().filter(|name| Stem::of(name) == stem)
            };
            // Without either, the slot goes by its stem.
            let name = self.full_name(&stem).or_else(fetch_name).unwrap_or(name);
            let is_shown = |ring: &Ring| {
                let file = Some(stem.current_file()).filter(|file| unit.files.contains(file));
                ring.is_shown_by(file.and_then(|file| self.header_in(&file).ok()?).as_ref())
            };
            rings.extend(Ring::named_like(&name).filter(is_shown));
            slots.push((name, unit));
        }
        let mut units = BTreeMap::<_, Unit>::new();
        for (name, mut part) in slots {
            let ring = Ring::named_like(&name).filter(|ring| rings.contains(ring));
            let unit =
                units.entry(ring.as_ref().map_or(name, |ring| ring.slot_name(1))).or_default();
            (unit.ring, unit.is_in_use) = (ring, unit.is_in_use || part.is_in_use);
            unit.files.append(&mut part.files);
        }
        units.retain(|_, unit| unit.is_in_use);
        Ok(units)
    }
}

impl<T: Root> fmt::Debug for SlotSync<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SlotSync").field("name", &self.name).field("result", &self.result).finish()
    }
}
