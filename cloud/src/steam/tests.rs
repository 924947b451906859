//! The remote against a model of what Valve's documents say. Steam itself cannot run in a test.

use std::collections::BTreeMap;
use std::error::Error as _;
use std::sync::{Arc, MutexGuard};
use std::time::Duration;

use savewright::sync::{Side, Synced};
use savewright::{AutosaveOptions, Store};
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

    fn sync_all(&self) -> Vec<String> {
        let slots = self.store.sync::<Profile>(&self.remote).unwrap().into_iter();
        slots
            .map(|own| format!("{} {:?}", own.name, own.result.map_err(|own| own.kind())))
            .collect()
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
    let _ = desktop.sync(NAME).unwrap();
    desktop.copy_to(&deck);
    let _ = deck.sync(NAME).unwrap();
    for (device, chapter) in [(&desktop, 2), (&deck, 3)] {
        device.play(NAME, chapter);
        assert!(matches!(device.sync(NAME), Ok(Synced::Uploaded)));
    }
    desktop.copy_to(&deck);
    let Ok(Synced::Conflict(conflict)) = deck.sync(NAME) else { panic!("no conflict") };
    conflict.choose(Side::Local).unwrap();
    let _ = deck.sync(NAME).unwrap();
    deck.copy_to(&desktop);
    assert!(matches!(desktop.sync(NAME), Ok(Synced::Downloaded)));
    assert_eq!(desktop.chapter(), 3);
}

#[test]
fn a_refusal_names_its_cause_and_the_next_sync_makes_up_for_it() {
    use ErrorKind::{QuotaExceeded, Unsupported};
    type Set = fn(&mut Folder, bool);
    let causes: [(Set, &str, ErrorKind); 3] = [
        (|folder, is_on| folder.is_off = is_on, "turned off", Unsupported),
        (
            |folder, is_on| folder.max_bytes = if is_on { 9 } else { 9999 },
            "9 are left",
            QuotaExceeded,
        ),
        (|folder, is_on| folder.max_files = usize::from(!is_on), "as many files", QuotaExceeded),
    ];
    for (set, words, kind) in causes {
        let device = Device::new();
        device.play(NAME, 1);
        set(&mut device.steam.folder(), true);
        let error = device.sync(NAME).unwrap_err();
        assert!(
            error.kind() == savewright::ErrorKind::Remote && error.message().contains(words),
            "{error}"
        );
        assert_eq!(error.source().unwrap().downcast_ref::<io::Error>().unwrap().kind(), kind);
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

#[test]
fn a_deletion_fits_a_full_quota_and_travels_but_frees_no_file() {
    let (desktop, deck) = (Device::new(), Device::new());
    desktop.play("Old", 1);
    desktop.sync_all();
    desktop.copy_to(&deck);
    deck.sync_all();
    let used = desktop.steam.folder().files.values().map(Vec::len).sum();
    desktop.steam.folder().max_bytes = used;
    desktop.store.delete("Old").unwrap();
    assert_eq!(desktop.sync_all(), ["Old Ok(Uploaded)"]);
    assert_eq!(desktop.steam.names().len(), 1);
    desktop.copy_to(&deck);
    assert_eq!(deck.sync_all(), ["Old Ok(Deleted)"]);
}

#[test]
fn a_ring_takes_one_file() {
    let (desktop, deck) = (Device::new(), Device::new());
    let options = || AutosaveOptions::new().use_thread(false).min_interval(Duration::ZERO);
    let mut ring = desktop.store.autosave::<Profile>(options());
    for chapter in 1..=5 {
        ring.save(Profile { chapter, ..Profile::default() });
        ring.flush(Duration::from_secs(60)).unwrap();
        desktop.sync_all();
    }
    assert_eq!(desktop.steam.names().len(), 1);
    desktop.copy_to(&deck);
    deck.sync_all();
    assert_eq!(deck.store.autosave::<Profile>(options()).load().unwrap().value.chapter, 5);
}

#[test]
fn a_sum_counts_each_upload_that_steam_dropped_or_asks() {
    let earn = |device: &Device, coins| {
        let mut slot = device.store.slot::<Profile>(NAME).unwrap();
        let old = slot.load().map(|loaded| loaded.value).unwrap_or_default();
        slot.save(&Profile { coins: old.coins + coins, ..old }).unwrap();
        let _ = device.sync(NAME).unwrap();
    };
    for (saves, merged) in [(1, Some(111)), (9, None)] {
        let (desktop, deck) = (Device::new(), Device::new());
        earn(&desktop, 100);
        desktop.copy_to(&deck);
        deck.sync_all();
        earn(&desktop, 10);
        (0..saves).for_each(|_| earn(&deck, 1));
        desktop.copy_to(&deck);
        let coins = || deck.store.slot::<Profile>(NAME).unwrap().load().unwrap().value.coins;
        match deck.sync(NAME).unwrap() {
            Synced::Conflict(_) => assert_eq!((None, coins()), (merged, 100 + saves)),
            _ => assert_eq!(Some(coins()), merged),
        }
    }
}

#[test]
fn slots_that_differ_in_case_stay_apart() {
    let (desktop, deck) = (Device::new(), Device::new());
    let slots = [("SAVE", 1), ("Save", 2), ("save", 3), ("É", 4), ("é", 5)];
    slots.iter().for_each(|(name, chapter)| desktop.play(name, *chapter));
    desktop.sync_all();
    desktop.copy_to(&deck);
    deck.sync_all();
    for (name, chapter) in slots {
        assert_eq!(
            deck.store.slot::<Profile>(name).unwrap().load().unwrap().value.chapter,
            chapter
        );
    }
}

#[test]
fn a_full_quota_stops_no_download_and_no_deletion() {
    let (desktop, deck) = (Device::new(), Device::new());
    desktop.play("y", 1);
    desktop.play("z", 1);
    desktop.sync_all();
    desktop.copy_to(&deck);
    let _ = deck.sync("z").unwrap();
    deck.store.delete("z").unwrap();
    deck.steam.folder().max_files = 2;
    deck.play("a", 1);
    deck.play("b", 1);
    let results = ["a Err(Remote)", "b Err(Remote)", "y Ok(Downloaded)", "z Ok(Uploaded)"];
    assert_eq!(deck.sync_all(), results);
}

#[test]
fn a_folder_that_accounts_share_does_not_sync() {
    let store = Store::for_game("Savewright tests", "Never saved").unwrap();
    let device = Device { store, ..Device::new() };
    let whole = device.store.sync::<Profile>(&device.remote).map(drop);
    for error in [whole.unwrap_err(), device.sync(NAME).unwrap_err()] {
        assert!(error.message().contains("for_player"), "{error}");
    }
    let own = device.store.for_player(42).unwrap();
    assert!(own.sync::<Profile>(&device.remote).unwrap().is_empty());
}
