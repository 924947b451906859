//! Syncs every slot that either side has.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error as _;
use std::{fmt, io};

use super::exchange::{Direction, Synced, remote_error};
use super::{Remote, Tag};
use crate::store::folder::Prefix;
use crate::store::ring::Ring;
use crate::{Error, ErrorKind, Kept, Root, Slot, Store};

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
struct SyncGroup {
    ring: Option<Ring>,
    /// Its files in the store.
    files: Vec<String>,
    /// Whether either side has a save or a deletion, and not only what is left of one.
    is_in_use: bool,
}

impl Store {
    /// [Syncs](crate::Slot::sync) every slot and ring of this root that the store or the remote has.
    /// It fails as a whole only if one of them cannot be listed.
    pub fn sync<T: Root>(&self, remote: &dyn Remote) -> Result<Vec<SlotSync<T>>, Error> {
        self.check_accounts()?;
        if remote.is_per_account() {
            self.require_player()?;
        }
        let listed = remote.list().map_err(|cause| remote_error("list the remote", cause))?;
        let tags: BTreeMap<_, _> =
            listed.into_iter().map(|(file, tag)| (Prefix::unfolded(&file), tag)).collect();
        let (mut all, mut failures) = (Vec::new(), 0);
        for (name, SyncGroup { ring, files, .. }) in self.groups(remote, &tags)? {
            // Listing the folder anew for each slot would take quadratic time.
            let mut store = self.clone();
            store.folder = self.folder.narrowed(files);
            let (mut slot, prefix) = (Slot::<T>::unopened(store, &name), Prefix::of(&name));
            slot.ring = ring;
            let result = if failures >= MAX_FAILURES {
                Err(Error::new(ErrorKind::Remote, "not tried, since the remote stopped answering"))
            } else {
                slot.exchange(remote, Direction::Both, Some(&tags))
            };
            let held =
                || slot.local().map(|local| local.revision.is_some()).map_err(|error| error.kind());
            let is_by_hand = self.folder.name_by_hand(&prefix).is_some();
            match result.as_ref().map_err(Error::kind) {
                Err(ErrorKind::WrongRoot) if held() != Ok(true) => continue,
                Err(ErrorKind::NotASave) if is_by_hand && held() == Err(ErrorKind::NotASave) => {
                    continue;
                }
                Err(ErrorKind::Remote) if !result.as_ref().is_err_and(lacks_room) => failures += 1,
                _ => failures = 0,
            }
            all.push(SlotSync { name, result });
        }
        Ok(all)
    }

    /// Finds the slots and rings of both sides, by the name under which each syncs.
    fn groups(
        &self,
        remote: &dyn Remote,
        tags: &BTreeMap<String, Tag>,
    ) -> Result<BTreeMap<String, SyncGroup>, Error> {
        let (files, mut by_prefix) = (self.folder.list()?, BTreeMap::<_, SyncGroup>::new());
        let here = files.iter().map(|file| (file, true));
        for (file, is_here) in here.chain(tags.keys().map(|file| (file, false))) {
            let Some((prefix, name)) = Prefix::of_file(file) else { continue };
            let is_save = [prefix.current_file(), prefix.tombstone_file()].contains(file)
                || Kept::parse(file).is_some_and(|kept| kept.kind.is_fallback());
            let group = by_prefix.entry((prefix, name)).or_default();
            group.is_in_use |= is_save;
            group.files.extend(is_here.then(|| file.clone()));
        }
        let (mut slots, mut rings, mut failures) = (Vec::new(), BTreeSet::new(), 0);
        for ((prefix, name), group) in by_prefix {
            let fetch_name = || {
                let file =
                    prefix.name_file().filter(|_| group.is_in_use && failures < MAX_FAILURES)?;
                let object =
                    remote.get(&file, MAX_NAME_LEN).inspect_err(|_| failures += 1).ok()??;
                String::from_utf8(object.bytes).ok().filter(|name| Prefix::of(name) == prefix)
            };
            // Without either, the slot goes by its prefix.
            let name = self.full_name(&prefix).or_else(fetch_name).unwrap_or(name);
            let is_shown = |ring: &Ring| {
                let file = Some(prefix.current_file()).filter(|file| group.files.contains(file));
                ring.is_shown_by(file.and_then(|file| self.header_in(&file).ok()?).as_ref())
            };
            rings.extend(Ring::named_like(&name).filter(is_shown));
            slots.push((name, group));
        }
        let mut groups = BTreeMap::<_, SyncGroup>::new();
        for (name, mut part) in slots {
            let ring = Ring::named_like(&name).filter(|ring| rings.contains(ring));
            let group =
                groups.entry(ring.as_ref().map_or(name, |ring| ring.slot_name(1))).or_default();
            (group.ring, group.is_in_use) = (ring, group.is_in_use || part.is_in_use);
            group.files.append(&mut part.files);
        }
        groups.retain(|_, group| group.is_in_use);
        Ok(groups)
    }
}

/// A remote that has no room for one save still answers, and a later slot's deletion may make room.
fn lacks_room(error: &Error) -> bool {
    use io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
    let cause = error.source().and_then(|cause| cause.downcast_ref::<io::Error>());
    cause.is_some_and(|cause| matches!(cause.kind(), FileTooLarge | QuotaExceeded | StorageFull))
}

impl<T: Root> fmt::Debug for SlotSync<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SlotSync").field("name", &self.name).field("result", &self.result).finish()
    }
}
