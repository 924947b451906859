//! What must hold after each step. It looks through stores of its own, which tell the game nothing.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use crate::realm::Creature;
use savewright::storage::Storage;
use savewright::{KeptKind, Loaded, Save};

use super::*;

/// Each save on a disk: its slot, whether it is superseded, and its day.
pub(super) type Held = BTreeSet<(String, bool, u32)>;

/// A ring counts as its first slot.
fn unit(slot: &str) -> &str {
    if slot.starts_with("Autosave ") { "Autosave 1" } else { slot }
}

impl World {
    /// A save holds its own game's value, entries, attachments and originals, and nothing else.
    fn checked_day(&self, loaded: Loaded<Realm>) -> u32 {
        let repeats =
            loaded.mends.iter().map(|mend| Creature::from_json(&mend.original).unwrap().id);
        let (day, repeats) = (loaded.value.day, repeats.collect());
        let contents = Contents { realm: loaded.value, attachments: loaded.attachments, repeats };
        assert!(loaded.fallback.is_none());
        assert!(contents == self.saves[day as usize].contents, "day {day} after {:?}", self.log);
        day
    }

    pub(super) fn day_in(&self, disk: &MemoryStorage, slot: &str) -> u32 {
        self.checked_day(Store::new(disk.clone()).slot(slot).unwrap().load().unwrap())
    }

    pub(super) fn held(&mut self, device: usize) -> Held {
        let (disk, mut held) = (self.disks[device].clone(), Held::new());
        let store = Store::new(disk.clone());
        let files = disk.list().unwrap();
        let copies = files.iter().filter_map(|file| file.strip_suffix(".SAV").map(String::from));
        let synced = (0..self.log.len()).map(|step| format!("My copy #{step}"));
        let is_there =
            |name: &String| files.iter().any(|file| file.contains(&format!("%23{}.", &name[9..])));
        let names = ["a", "B", "Autosave 1", "Autosave 2", "Autosave 3"].map(String::from);
        for name in names.into_iter().chain(copies).chain(synced.filter(is_there)) {
            let mut slot = store.slot::<Realm>(&name).unwrap();
            for kept in slot.kept().unwrap().into_iter().map(Some).chain([None]) {
                let file = kept.as_ref().map_or(slot.file_name(), |kept| kept.file_name().into());
                let Some(bytes) = disk.get(&file) else { continue };
                let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(bytes);
                let kind = kept.as_ref().map(|kept| kept.kind());
                if !self.days.contains_key(&hash) {
                    let loaded = kept
                        .as_ref()
                        .map_or_else(|| store.slot(&name)?.load(), |kept| slot.load_kept(kept));
                    // Only what the remote has damaged is ever set aside.
                    assert_eq!(loaded.is_err(), kind == Some(KeptKind::SetAside), "{file}");
                    let day = loaded.ok().map(|loaded| self.checked_day(loaded));
                    self.days.insert(hash, day);
                }
                held.extend(
                    self.days[&hash]
                        .map(|day| (name.clone(), kind == Some(KeptKind::Superseded), day)),
                );
            }
        }
        held
    }

    /// Only a descendant may displace a save, within the bound that the manual states.
    pub(super) fn check_displacement(&self, before: &Held, after: &Held, deleted: Option<&str>) {
        for (slot, _, day) in before.difference(after).filter(|save| Some(&*save.0) != deleted) {
            let (gone, beside) =
                (&self.saves[*day as usize], after.iter().filter(|own| unit(&own.0) == unit(slot)));
            let line =
                |day: u32| std::iter::successors(Some(day), |day| self.saves[*day as usize].parent);
            if beside.clone().any(|own| line(own.2).any(|ancestor| ancestor == *day)) {
                continue;
            }
            let superseded = beside.filter(|own| own.1).map(|own| &self.saves[own.2 as usize]);
            let (same, others): (Vec<_>, Vec<_>) =
                superseded.partition(|own| own.playthrough == gone.playthrough);
            let is_outnumbered = same.len() >= 3 && same.iter().any(|own| own.depth >= gone.depth);
            let is_outlived =
                BTreeSet::from_iter(others.iter().map(|own| own.playthrough)).len() >= 8;
            assert!(
                is_outnumbered || is_outlived,
                "day {day} has left {slot} after {:?}",
                self.log
            );
        }
    }

    /// After a sync, a new device continues from the same saves, and they are the chosen ones.
    pub(super) fn check_sync(
        &self,
        device: usize,
        chosen: &BTreeMap<String, u32>,
        damaged: &BTreeSet<String>,
    ) {
        let new = MemoryStorage::new();
        let results = Store::new(new.clone()).sync::<Realm>(&self.server).unwrap();
        let failed = results.into_iter().filter(|each| each.result.is_err()).map(|each| each.name);
        assert_eq!(&BTreeSet::from_iter(failed), damaged);
        let [ours, theirs] = [&self.disks[device], &new].map(|disk| {
            let store = Store::new(disk.clone());
            let names =
                store.list::<Realm>().unwrap().into_iter().map(|info| unit(&info.name).to_owned());
            let continued = |name: String| {
                let day = match &*name {
                    "Autosave 1" => {
                        self.checked_day(store.autosave(self.options()).load().unwrap())
                    }
                    _ => self.day_in(disk, &name),
                };
                (name, day)
            };
            BTreeMap::from_iter((&BTreeSet::from_iter(names) - damaged).into_iter().map(continued))
        });
        assert_eq!(ours, theirs, "after {:?}", self.log);
        assert!(chosen.iter().all(|(name, day)| ours.get(name) == Some(day)));
    }
}
