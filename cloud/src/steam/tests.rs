//! The remote against a model of what Valve's documents say. Steam itself cannot run in a test.

use std::collections::BTreeMap;
use std::sync::{Arc, MutexGuard};

use savewright::Store;
use savewright::sync::{Side, Synced};
use savewright_tests::profile::Profile;

use super::*;

/// Steam's folder on one device.
#[derive(Default)]
struct Folder {
    files: BTreeMap<String, Vec<u8>>,
    is_off: bool,
    max_bytes: usize,
    max_files: usize,
    is_in_batch: bool,
    batches: usize,
}

#[derive(Clone)]
struct Steam(Arc<Mutex<Folder>>);

impl Steam {
    fn folder(&self) -> MutexGuard<'_, Folder> {
        self.0.lock().unwrap()
    }
}

impl Api for Steam {
    fn is_enabled(&self) -> bool {
        !self.folder().is_off
    }

    fn names(&self) -> Vec<String> {
        self.folder().files.keys().cloned().collect()
    }

    fn size(&self, name: &str) -> Option<usize> {
        self.folder().files.get(name).map(Vec::len)
    }

    fn read(&self, name: &str, buffer: &mut [u8]) -> bool {
        self.folder()
            .files
            .get(&name.to_lowercase())
            .map(|own| buffer.copy_from_slice(own))
            .is_some()
    }

    fn write(&self, name: &str, bytes: &[u8]) -> bool {
        let mut folder = self.folder();
        assert!(folder.is_in_batch && !name.contains(['<', '>', ':', '"', '|', '?', '*']));
        let mut files = folder.files.clone();
        files.insert(name.to_lowercase(), bytes.into());
        let fits = files.values().map(Vec::len).sum::<usize>() <= folder.max_bytes;
        (fits && files.len() <= folder.max_files).then(|| folder.files = files).is_some()
    }

    fn room(&self) -> Option<u64> {
        let folder = self.folder();
        Some((folder.max_bytes - folder.files.values().map(Vec::len).sum::<usize>()) as u64)
    }

    fn begin_batch(&self) -> bool {
        !std::mem::replace(&mut self.folder().is_in_batch, true)
    }

    fn end_batch(&self) {
        let mut folder = self.folder();
        assert!(std::mem::take(&mut folder.is_in_batch));
        folder.batches += 1;
    }
}

const NAME: &str = "Chapter 1: Ünï?";

struct Device {
    steam: Steam,
    remote: SteamRemote,
    store: Store,
}

impl Device {
    fn new() -> Self {
        let folder = Folder { max_bytes: 1 << 20, max_files: 9, ..Folder::default() };
        let steam = Steam(Arc::new(folder.into()));
        Self { remote: SteamRemote(Box::new(steam.clone())), steam, store: Store::in_memory() }
    }

    fn play(&self, name: &str, chapter: u32) {
        let mut slot = self.store.slot::<Profile>(name).unwrap();
        let old = slot.load().map(|loaded| loaded.value).unwrap_or_default();
        slot.save(&Profile { chapter, ..old }).unwrap();
    }

    fn sync(&self, name: &str) -> Result<Synced<Profile>, savewright::Error> {
        self.store.slot(name)?.sync(&self.remote)
    }

    fn chapter(&self) -> u32 {
        self.store.slot::<Profile>(NAME).unwrap().load().unwrap().value.chapter
    }

    /// What Steam does between two runs of the game, and after its own question about a conflict.
    fn copy_to(&self, other: &Self) {
        other.steam.folder().files = self.steam.folder().files.clone();
    }
}

#[test]
fn a_slot_travels_with_its_name_in_one_batch_and_leaves_other_files_alone() {
    let (desktop, deck) = (Device::new(), Device::new());
    desktop.steam.folder().files.insert("old.sav".into(), b"the game's own".into());
    desktop.play(NAME, 1);
    desktop.play(&"Long".repeat(60), 2);
    let results = desktop.remote.batch(|| desktop.store.sync::<Profile>(&desktop.remote)).unwrap();
    assert!(matches!(&results[..], [a, b] if a.result.is_ok() && b.result.is_ok()));
    assert_eq!(desktop.steam.folder().batches, 1);
    desktop.copy_to(&deck);
    let mut names = Vec::from_iter(
        deck.store.sync::<Profile>(&deck.remote).unwrap().into_iter().map(|own| own.name),
    );
    names.sort();
    assert_eq!((names, deck.chapter()), (vec![NAME.into(), "Long".repeat(60)], 1));
}

#[test]
fn whichever_side_steam_keeps_the_other_is_not_lost() {
    let (desktop, deck) = (Device::new(), Device::new());
    desktop.play(NAME, 1);
    desktop.sync(NAME).unwrap();
    desktop.copy_to(&deck);
    deck.sync(NAME).unwrap();
    for (device, chapter) in [(&desktop, 2), (&deck, 3)] {
        device.play(NAME, chapter);
        assert!(matches!(device.sync(NAME), Ok(Synced::Uploaded)));
    }
    desktop.copy_to(&deck);
    let Ok(Synced::Conflict(conflict)) = deck.sync(NAME) else { panic!("no conflict") };
    conflict.choose(Side::Local).unwrap();
    deck.sync(NAME).unwrap();
    deck.copy_to(&desktop);
    assert!(matches!(desktop.sync(NAME), Ok(Synced::Downloaded)));
    assert_eq!(desktop.chapter(), 3);
}

#[test]
fn a_refusal_names_its_cause_and_the_next_sync_makes_up_for_it() {
    type Set = fn(&mut Folder, bool);
    let causes: [(Set, &str); 3] = [
        (|folder, is_on| folder.is_off = is_on, "turned off"),
        (|folder, is_on| folder.max_bytes = if is_on { 9 } else { 9999 }, "9 are left"),
        (|folder, is_on| folder.max_files = usize::from(!is_on), "as many files"),
    ];
    for (set, words) in causes {
        let device = Device::new();
        device.play(NAME, 1);
        set(&mut device.steam.folder(), true);
        let error = device.sync(NAME).unwrap_err();
        assert!(
            error.kind() == savewright::ErrorKind::Remote && error.message().contains(words),
            "{error}"
        );
        assert!(device.steam.names().is_empty());
        set(&mut device.steam.folder(), false);
        assert!(matches!(device.sync(NAME), Ok(Synced::Uploaded)));
    }
}

#[test]
fn a_write_is_conditional_and_may_take_the_room_of_the_file_that_it_replaces() {
    let Device { remote, steam, .. } = Device::new();
    steam.folder().max_bytes = 3;
    let first = Tag::of(b"one");
    assert_eq!(remote.put("A.sav", b"one", None).unwrap(), Put::Stored(first.clone()));
    assert_eq!(remote.put("a.sav", b"two", None).unwrap(), Put::Refused);
    assert_eq!(remote.put("A.sav", b"two", Some(&first)).unwrap(), Put::Stored(Tag::of(b"two")));
    assert_eq!(remote.put("A.sav", b"six", Some(&first)).unwrap(), Put::Refused);
    assert_eq!(remote.list().unwrap(), [("a.sav".into(), Tag::of(b"two"))]);
    let error = remote.put("b.sav", &vec![0; MAX_LEN + 1], None).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::FileTooLarge);
}
