use std::collections::BTreeMap;

use savewright::storage::Storage;
use savewright::{
    Compression, Format, KeptKind, Options, Playthrough, WarningKind, from_bytes, to_bytes,
};
use savewright_tests::faults::image_of;
use savewright_tests::realm_v3::{Creature, Players, Realm, Region};
use savewright_tests::{Scratch, realm_v1, realm_v2, realm_v4};

use super::*;

pub(super) fn creature(id: u64) -> Creature {
    Creature {
        id,
        name: format!("creature {:x}", id.wrapping_mul(0x9e37_79b9_7f4a_7c15)),
        friend: None,
    }
}

pub(super) fn region(key: i64, size: u64) -> Region {
    let first = (key + 100) as u64 * 1000;
    Region { creatures: (first..first + size).map(creature).collect(), ..Region::default() }
}

pub(super) fn realm(regions: i64, size: u64) -> Realm {
    let regions = (-2..regions - 2).map(|key| (key, region(key, size))).collect();
    Realm { day: 1, regions, hero: creature(1), ..Realm::default() }
}

/// Holds the realm as one whole file, with no compression, so that a test can find a name in it.
pub(super) fn holding(realm: &Realm) -> (MemoryStorage, Store) {
    let (storage, store) = saved([]);
    let store = store.with_options(Options::new().compression(Compression::None));
    store.slot(NAME).unwrap().save(realm).unwrap();
    (storage, store)
}

pub(super) fn whole(store: &Store, name: &str) -> Result<Realm, ErrorKind> {
    let loaded = store.slot(name).and_then(|mut slot| slot.load());
    loaded.map(|loaded| loaded.value).map_err(|error| error.kind())
}

fn on_demand(store: &Store) -> (Slot<Realm>, Realm) {
    let mut slot = store.slot::<Realm>(NAME).unwrap().on_demand();
    let value = slot.load().unwrap().value;
    (slot, value)
}

pub(super) fn layers(storage: &MemoryStorage) -> Vec<String> {
    storage.list().unwrap().into_iter().filter(|name| name.ends_with(".layer")).collect()
}

fn spoil(storage: &MemoryStorage, file: &str, id: u64) {
    let (mut bytes, name) = (storage.get(file).unwrap(), creature(id).name);
    let at = bytes.windows(name.len()).position(|window| window == name.as_bytes()).unwrap();
    bytes[at] ^= 1;
    storage.insert(file, bytes);
}

#[test]
fn entries_are_fetched_by_keys_of_every_kind() {
    let players = Players([("".into(), 1), ("Zoë".into(), 2)].into());
    let full = Realm { players, chunks: [((0, 0), 0), ((-1, 300), 7)].into(), ..realm(4, 3) };
    let (mut slot, value) = on_demand(&holding(&full).1);
    assert_eq!(value, Realm { day: 1, hero: creature(1), ..Realm::default() });
    assert_eq!(slot.keys(Realm::REGIONS).unwrap(), [-2, -1, 0, 1]);
    assert_eq!(slot.keys(Realm::PLAYERS).unwrap(), ["", "Zoë"]);
    assert_eq!(slot.keys(Realm::CHUNKS).unwrap(), [(0, 0), (-1, 300)]);
    (-3..3).for_each(|key| {
        assert_eq!(slot.fetch(Realm::REGIONS, &key).unwrap().as_ref(), full.regions.get(&key))
    });
    assert_eq!(slot.fetch(Realm::PLAYERS, &String::new()).unwrap(), Some(1));
    assert_eq!(slot.fetch(Realm::CHUNKS, &(-1, 300)).unwrap(), Some(7));
    assert_eq!(slot.fetch(Realm::CHUNKS, &(0, 0)).unwrap(), Some(0));
}

#[test]
fn entry_whose_key_equals_a_default_one_is_fetched() {
    let mut full = realm(2, 3);
    full.regions.get_mut(&-1).unwrap().creatures.push(creature(0));
    assert_eq!(
        on_demand(&holding(&full).1).0.fetch(Realm::REGIONS, &-1).unwrap().as_ref(),
        full.regions.get(&-1)
    );
}

#[test]
fn save_keeps_what_is_not_loaded_and_writes_only_what_changed() {
    let mut full = realm(40, 100);
    let (storage, store) = holding(&full);
    let size = storage.get(FILE).unwrap().len();
    let (mut slot, mut value) = on_demand(&store);
    value
        .regions
        .extend([3, 4].map(|key| (key, slot.fetch(Realm::REGIONS, &key).unwrap().unwrap())));
    slot.remove(Realm::REGIONS, &5).unwrap();
    assert_eq!(slot.fetch(Realm::REGIONS, &5).unwrap(), None);
    for realm in [&mut value, &mut full] {
        realm.day = 2;
        realm.regions.remove(&5);
        realm.regions.get_mut(&3).unwrap().creatures.remove(50);
        realm.regions.insert(99, region(99, 1));
    }
    slot.save(&value).unwrap();
    assert!(storage.get(FILE).unwrap().len() < size / 80, "less than half a region");
    assert_eq!(whole(&store, NAME).as_ref(), Ok(&full));
    assert_eq!(store.list::<Realm>().unwrap()[0].summary, Some(2));

    // Unloading is no deletion, and a new handle needs no load first.
    value.regions.clear();
    store.slot(NAME).unwrap().on_demand().save(&value).unwrap();
    assert_eq!(whole(&store, NAME), Ok(full));
}

#[test]
fn ref_into_an_entry_that_is_not_loaded_stays() {
    let mut full = realm(4, 50);
    full.hero.friend = Some(savewright::Ref::new(100_001));
    full.regions.get_mut(&1).unwrap().creatures[0].friend = Some(savewright::Ref::new(100_002));
    let (_, store) = holding(&full);
    let (mut slot, mut value) = on_demand(&store);
    value.regions.insert(1, slot.fetch(Realm::REGIONS, &1).unwrap().unwrap());
    assert_eq!(slot.save(&value).unwrap().warnings, []);
    assert_eq!(whole(&store, NAME), Ok(full));
}

#[test]
fn keys_and_lengths_are_checked_against_entries_that_are_not_loaded() {
    let players = Players(["a", "b", "c"].map(|name| (name.into(), 1)).into());
    let (_, store) = holding(&Realm { players, ..realm(4, 50) });
    let (mut slot, mut value) = on_demand(&store.clone().strict());
    value.herd.push(creature(7));
    slot.save(&value).unwrap();
    value.herd.push(creature(100_001));
    let error = slot.save(&value).unwrap_err();
    assert!(error.kind() == ErrorKind::Invalid && error.message().contains("100001"), "{error}");
    let mut left = slot.fetch(Realm::REGIONS, &0).unwrap().unwrap();
    left.creatures.remove(1);
    left.creatures.push(creature(8));
    value.regions.insert(0, left);
    slot.save(&value).unwrap();
    value.regions.clear();
    assert_eq!(kind(slot.save(&Realm { hero: creature(8), ..value.clone() })), ErrorKind::Invalid);

    value.players.0.insert("d".into(), 1);
    assert_eq!(slot.save(&value).unwrap_err().path().to_string(), "players");
    slot.remove(Realm::PLAYERS, &"a".into()).unwrap();
    slot.save(&value).unwrap();
    assert_eq!(whole(&store, NAME).unwrap().herd.len(), 2);
}

#[test]
fn keys_are_checked_on_each_branch_of_a_playthrough() {
    let store = holding(&realm(4, 50)).1.strict();
    let (mut slot, value) = on_demand(&store);
    let mut branch = store.slot::<Realm>("branch").unwrap().on_demand();
    branch.follow(slot.playthrough().unwrap().clone());
    branch.remove(Realm::REGIONS, &0).unwrap();
    branch.save(&value).unwrap();
    branch.save(&Realm { herd: vec![creature(7)], ..value.clone() }).unwrap();
    let clash = Realm { herd: vec![creature(100_001)], ..value };
    assert_eq!(kind(slot.save(&clash)), ErrorKind::Invalid);
}

#[test]
fn another_slot_gets_the_whole_world_or_refuses() {
    let full = realm(10, 50);
    let (_, store) = holding(&full);
    let (first, value) = on_demand(&store);
    let mut second = store.slot("second").unwrap();
    second.follow(first.playthrough().unwrap().clone());
    assert_eq!(kind(second.save(&value)), ErrorKind::Invalid);
    let mut second = second.on_demand();
    second.save(&value).unwrap();
    store.delete(NAME).unwrap();
    assert_eq!(whole(&store, "second").as_ref(), Ok(&full));

    second.follow(first.playthrough().unwrap().clone());
    second.save(&value).unwrap();
    assert_eq!(whole(&store, "second"), Ok(full));
    second.follow(Playthrough::new());
    second.save(&value).unwrap();
    assert_eq!(whole(&store, "second"), Ok(value));
}

#[test]
fn old_entries_migrate_one_by_one_when_no_step_has_hooks() {
    let (storage, store) = saved([]);
    let old_region = |weather: u8| {
        let Creature { id, name, .. } = creature(weather.into());
        realm_v2::Region { weather, creatures: vec![realm_v2::Creature { id, name, friend: None }] }
    };
    let new_region = |climate: u16| Region {
        climate,
        is_known: true,
        creatures: vec![creature(climate.into())],
    };
    let regions = [(-1, old_region(1)), (5, old_region(2))].into();
    let bytes = to_bytes(&realm_v2::Realm { regions, ..Default::default() }).unwrap();
    storage.insert(FILE, &bytes[..]);
    // Damage to one region shows that the other is read without it.
    spoil(&storage, FILE, 2);
    assert_eq!(on_demand(&store).0.fetch(Realm::REGIONS, &-1).unwrap(), Some(new_region(1)));

    storage.insert(FILE, bytes);
    let (mut slot, value) = on_demand(&store);
    assert_eq!(slot.save(&value).unwrap().header.version, 3);
    assert_eq!(
        whole(&store, NAME).unwrap().regions,
        [(-1, new_region(1)), (5, new_region(2))].into()
    );
}

#[test]
fn old_sections_that_are_not_split_are_read_once_when_a_save_checks_its_keys() {
    let old_creature = |id| realm_v2::Creature { id, name: creature(id).name, friend: None };
    // 0 is also the default hero's key, so the herd is read beside the save's own sections.
    let (hero, herd) = (old_creature(1), vec![old_creature(0)]);
    let regions = [(5, realm_v2::Region { creatures: vec![old_creature(2)], weather: 0 })].into();
    let (storage, store) = saved([]);
    let old = realm_v2::Realm { hero, herd, regions, ..Default::default() };
    storage.insert(FILE, to_bytes(&old).unwrap());

    let (mut slot, mut value) = on_demand(&store.clone().strict());
    value.herd.push(creature(2));
    assert!(slot.save(&value).unwrap_err().message().contains("that is not in the value"));
    value.herd[1] = creature(3);
    slot.save(&value).unwrap();
    let saved = whole(&store, NAME).unwrap();
    assert_eq!((saved.herd, &saved.regions[&5].creatures), (value.herd, &vec![creature(2)]));
}

#[test]
fn old_deltas_migrate_with_their_tombstones_and_refs() {
    let old_region = |key: i32| {
        let creatures = region(key.into(), 50).creatures.into_iter();
        let friend = Some(savewright::Ref::new(100_001));
        let old = |Creature { id, name, .. }| realm_v2::Creature { id, name, friend };
        (key, realm_v2::Region { creatures: creatures.map(old).collect(), weather: 1 })
    };
    let (storage, store) = saved([]);
    let mut old =
        realm_v2::Realm { regions: (0..9).map(old_region).collect(), ..Default::default() };
    let mut slot = store.clone().with_deltas().slot(NAME).unwrap();
    for key in 1..5 {
        slot.save(&old).unwrap();
        old.regions.get_mut(&key).unwrap().weather = 9;
        old.regions.remove(&(key + 4));
    }
    slot.save(&old).unwrap();
    assert_eq!(layers(&storage).len(), 4);
    let expected = from_bytes::<Realm>(&to_bytes(&old).unwrap()).unwrap().value;
    assert!(expected.regions[&4].creatures[0].friend.is_some());

    let (mut slot, value) = on_demand(&store);
    assert_eq!(slot.keys(Realm::REGIONS).unwrap(), [0, 1, 2, 3, 4]);
    assert_eq!(slot.fetch(Realm::REGIONS, &4).unwrap().as_ref(), expected.regions.get(&4));
    (0..5).for_each(|_| drop(slot.save(&value).unwrap()));
    assert_eq!(whole(&store, NAME), Ok(expected));
    let original = slot.kept().unwrap().into_iter().find(|kept| kept.kind() == KeptKind::Original);
    let loaded = store.slot::<realm_v2::Realm>(NAME).unwrap().load_kept(&original.unwrap());
    assert_eq!(loaded.unwrap().value, old);
}

#[test]
fn step_with_hooks_sees_the_whole_save() {
    let region = |toll| realm_v1::Region { toll, ..Default::default() };
    let old =
        realm_v1::Realm { regions: [(1, region(3)), (2, region(4))].into(), ..Default::default() };
    for format in [Format::Binary, Format::Json] {
        let (storage, store) = saved([]);
        storage.insert(FILE, Options::new().format(format).to_bytes(&old).unwrap());
        let (mut slot, value) = on_demand(&store);
        assert_eq!((value.tolls, &value.regions), (7, &BTreeMap::new()));
        assert!(slot.fetch(Realm::REGIONS, &2).unwrap().unwrap().is_known);
        slot.save(&value).unwrap();
        assert_eq!(whole(&store, NAME).unwrap().regions.len(), 2);
    }
}

#[test]
fn newer_builds_data_survives_in_entries_loaded_or_not() {
    let (_, store) = saved([]);
    let region = |ore| realm_v4::Region { ore, ..Default::default() };
    let newer =
        realm_v4::Realm { regions: [(1, region(3)), (2, region(4))].into(), ..Default::default() };
    store.slot(NAME).unwrap().save(&newer).unwrap();
    let (mut slot, mut value) = on_demand(&store);
    value
        .regions
        .insert(1, Region { climate: 9, ..slot.fetch(Realm::REGIONS, &1).unwrap().unwrap() });
    slot.save(&value).unwrap();
    value.regions.clear();
    slot.save(&value).unwrap();
    let regions = store.slot::<realm_v4::Realm>(NAME).unwrap().load().unwrap().value.regions;
    assert_eq!(regions, [(1, realm_v4::Region { climate: 9, ..region(3) }), (2, region(4))].into());
}

#[test]
fn damaged_entry_fails_alone_and_stops_no_save() {
    let mut full = realm(20, 100);
    let (storage, store) = holding(&full);
    spoil(&storage, FILE, 103_005);
    let (mut slot, mut value) = on_demand(&store);
    let mut other = store.slot::<Realm>("other").unwrap().on_demand();
    other.follow(slot.playthrough().unwrap().clone());
    for error in [slot.fetch(Realm::REGIONS, &3).unwrap_err(), other.save(&value).unwrap_err()] {
        assert_eq!((error.kind(), &*error.path().to_string()), (ErrorKind::Corrupt, "regions[3]"));
    }
    for day in 2..80 {
        (value.day, full.day) = (day, day);
        slot.save(&value).unwrap();
    }
    assert_eq!(kind(slot.compact()), ErrorKind::Corrupt);
    let salvaged = store.slot::<Realm>(NAME).unwrap().salvage().unwrap();
    let losses: Vec<_> =
        salvaged.warnings.iter().map(|loss| (loss.kind, loss.path.to_string())).collect();
    full.regions.remove(&3);
    assert_eq!((losses, &salvaged.value), (vec![(WarningKind::Lost, "regions[3]".into())], &full));

    slot.remove(Realm::REGIONS, &3).unwrap();
    slot.save(&value).unwrap();
    slot.compact().unwrap();
    assert_eq!(whole(&store, NAME), Ok(full));
}

#[test]
fn damaged_delta_falls_back_and_a_damaged_base_has_a_backup_of_its_own() {
    let mut full = realm(20, 100);
    let (storage, store) = holding(&full);
    let store = store.with_deltas();
    let mut slot = store.slot(NAME).unwrap();
    for day in 2..10 {
        full.day = day;
        full.herd.push(creature(day.into()));
        slot.save(&full).unwrap();
        if day == 3 {
            slot.compact().unwrap();
        }
    }
    spoil(&storage, FILE, 9);
    assert_eq!(whole(&store, NAME).unwrap().day, 8);
    let is_new_base = |name: &String| {
        from_bytes::<Realm>(&storage.get(name).unwrap()).is_ok_and(|base| base.value.day == 3)
    };
    spoil(&storage, &layers(&storage).into_iter().find(is_new_base).unwrap(), 103_005);
    assert_eq!(whole(&store, NAME).unwrap().day, 2);
}

#[test]
fn delta_that_cannot_name_its_layers_does_not_take_them_with_it() {
    for (backups, days_set_aside) in [(0, vec![3]), (2, vec![])] {
        let (storage, store) = holding(&realm(20, 100));
        let store = store.with_backups(backups).with_deltas();
        let mut slot = store.slot(NAME).unwrap();
        (2..5).for_each(|day| drop(slot.save(&Realm { day, ..realm(20, 100) }).unwrap()));
        storage.insert(FILE, &storage.get(FILE).unwrap()[..40]);
        slot.save(&realm(1, 1)).unwrap();
        let kept =
            slot.kept().unwrap().into_iter().filter(|kept| kept.kind() == KeptKind::SetAside);
        let sound = Vec::from_iter(kept.filter_map(|kept| Some(slot.load_kept(&kept).ok()?.value)));
        let expected = days_set_aside.into_iter().map(|day| Realm { day, ..realm(20, 100) });
        assert_eq!(sound, Vec::from_iter(expected));
    }
}

#[test]
fn playthrough_finds_its_entries_after_its_slot_is_renamed() {
    let full = realm(20, 100);
    let (_, store) = holding(&full);
    let (mut slot, value) = on_demand(&store);
    slot.save(&value).unwrap();
    store.rename(NAME, "renamed").unwrap();
    assert_eq!(slot.fetch(Realm::REGIONS, &3).unwrap().as_ref(), full.regions.get(&3));
    slot.save(&value).unwrap();
    assert_eq!(whole(&store, NAME), Ok(full));
}

#[test]
fn delta_travels_by_copy_rename_export_and_the_command() {
    let (desk, mut full) = (Scratch::empty(), realm(20, 100));
    let store = Store::open(desk.path(""))
        .unwrap()
        .with_deltas()
        .with_options(Options::new().key("secret"));
    let mut slot = store.slot(NAME).unwrap();
    slot.attach("mod", [7; 99]);
    slot.save(&full).unwrap();
    full.day = 777;
    let header = slot.save(&full).unwrap().header;
    let alone = from_bytes::<Realm>(&std::fs::read(desk.path(FILE)).unwrap()).unwrap_err();
    assert!(alone.message().contains("a delta that was copied without its layers"), "{alone}");

    let shown = desk.savewright("show quick.sav").exited(0).stdout;
    for loaded in
        [from_bytes::<Realm>(shown.as_bytes()), store.options().from_bytes(&slot.export().unwrap())]
    {
        let loaded = loaded.unwrap();
        assert_eq!(
            (&loaded.value, &loaded.header, loaded.attachments["mod"].len()),
            (&full, &header, 99)
        );
    }
    store.copy(NAME, "copy").unwrap();
    store.rename(NAME, "renamed").unwrap();
    for name in ["renamed", "copy"] {
        assert_eq!(whole(&store, name).as_ref(), Ok(&full));
        store.delete(name).unwrap();
    }
    assert_eq!(std::fs::read_dir(desk.path("")).unwrap().count(), 1, "only the lock is left");
}

#[test]
fn long_play_keeps_a_bounded_number_of_files() {
    let (storage, store) = holding(&realm(60, 100));
    let (mut slot, mut value) = on_demand(&store);
    for day in 0..100 {
        value.day = day;
        slot.save(&value).unwrap();
        assert!(image_of(&storage).len() < 40 && storage.get(FILE).unwrap().len() < 2000);
    }
}
