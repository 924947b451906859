//! A value is saved with its own playthrough, or not at all.

use savewright::{THUMBNAIL, to_bytes};
use savewright_tests::faults::image_of;
use savewright_tests::realm_v3::Realm;

use super::big_worlds::{holding, realm, region, whole};
use super::*;

/// A new process on a folder whose slot has an attachment.
fn modded() -> (MemoryStorage, Store) {
    let (storage, store) = saved([]);
    let mut slot = slot(&store);
    slot.attach("mod", [1]);
    slot.attach(THUMBNAIL, [2]);
    slot.save(&game(500)).unwrap();
    (storage.clone(), Store::new(storage))
}

fn attachments(storage: &MemoryStorage, name: &str) -> Vec<String> {
    let loaded = Store::new(storage.clone()).slot::<Game>(name).unwrap().load().unwrap();
    loaded.attachments.into_keys().collect()
}

#[track_caller]
fn assert_refused<T>(result: Result<T, Error>, stake: &str) {
    let error = result.err().expect("it should be refused");
    assert_eq!(error.kind(), ErrorKind::Invalid);
    for word in [stake, "`follow`", "`save_as`", "`new_game`"] {
        assert!(error.message().contains(word), "{error}");
    }
}

#[test]
fn launch_that_loads_nothing_inherits_nothing() {
    let (storage, store) = modded();
    slot(&store).save(&game(1)).unwrap();
    assert_eq!(attachments(&storage, NAME), [""; 0]);

    let (storage, observer) = holding(&realm(4, 3));
    let new = Realm { regions: [(9, region(9, 1))].into(), ..Realm::default() };
    Store::new(storage).on_demand().slot(NAME).unwrap().save(&new).unwrap();
    assert_eq!(whole(&observer, NAME), Ok(new));
}

#[test]
fn new_handle_on_a_new_store_goes_on_from_the_latest_load_of_its_slot() {
    let dir = tempfile::tempdir().unwrap();
    std::fs::write(dir.path().join(FILE), modded().0.get(FILE).unwrap()).unwrap();
    let first = slot(&Store::open(dir.path()).unwrap()).load().unwrap().header;
    let store = Store::open(dir.path().join(".")).unwrap();
    assert_eq!(slot(&store).save(&game(501)).unwrap().header.parent, Some(first.revision));
    store.rename(NAME, "renamed").unwrap();
    store.slot("renamed").unwrap().save(&game(502)).unwrap();
    assert_eq!(store.slot::<Game>("renamed").unwrap().load().unwrap().attachments.len(), 2);
}

#[test]
fn save_into_another_slot_is_refused_until_it_says_which_game_it_is() {
    let (storage, store) = modded();
    let mut playing = slot(&store);
    playing.load().unwrap();
    let (before, mut other) = (image_of(&storage), store.slot("other").unwrap());
    assert_refused(other.save(&game(501)), "\"mod\"");
    assert_refused(other.replace(&game(501)), "\"mod\"");
    assert_eq!(image_of(&storage), before);

    playing.save_as("copy", &game(501)).unwrap();
    other.new_game();
    other.save(&game(1)).unwrap();
    assert_eq!([attachments(&storage, "copy").len(), attachments(&storage, "other").len()], [2, 0]);
}

#[test]
fn thumbnail_or_an_attachment_that_is_given_anew_is_not_at_stake() {
    let (storage, store) = modded();
    slot(&store).load().unwrap();
    let mut other = store.slot("other").unwrap();
    other.attach("mod", [3]);
    other.save(&game(501)).unwrap();
    assert_eq!(attachments(&storage, "other"), ["mod"]);
}

#[test]
fn unloaded_entries_go_with_save_as_and_stop_any_other_save() {
    let full = realm(4, 3);
    let (storage, observer) = holding(&full);
    let store = Store::new(storage).on_demand();
    let mut playing = store.slot::<Realm>(NAME).unwrap();
    let value = playing.load().unwrap().value;
    assert_refused(store.slot("other").unwrap().save(&value), "not loaded");
    playing.save_as("other", &value).unwrap();
    store.slot("all in memory").unwrap().save(&full).unwrap();
    assert_eq!(whole(&observer, "other"), Ok(full));
}

#[test]
fn new_game_that_fetches_from_a_used_slot_is_refused() {
    let store = Store::new(holding(&realm(4, 3)).0).on_demand();
    let mut slot = store.slot::<Realm>(NAME).unwrap();
    assert!(slot.fetch(Realm::REGIONS, &0).unwrap().is_some());
    assert_refused(slot.save(&Realm::default()), "not loaded");
    slot.new_game();
    assert_eq!(slot.fetch(Realm::REGIONS, &0).unwrap(), None);
    slot.save(&Realm::default()).unwrap();
}

#[test]
fn where_only_newer_data_is_at_stake_a_new_playthrough_keeps_its_source() {
    let (storage, store) = saved([]);
    let source = to_bytes(&v4::Game { gems: 99, ..Default::default() }).unwrap();
    storage.insert(FILE, &source[..]);
    let first = slot(&store).load().unwrap().header;
    for gold in 0..30 {
        let saved = store.slot(["other", NAME][gold as usize % 2]).unwrap().save(&game(gold));
        assert_ne!(saved.unwrap().header.playthrough, first.playthrough);
    }
    assert!(image_of(&storage).into_values().any(|bytes| bytes == source));
}

#[test]
fn server_never_gives_one_player_what_another_has() {
    let (storage, store) = modded();
    let (mut veteran, mut newcomer) = (slot(&store), store.slot::<Game>("newcomer").unwrap());
    veteran.load().unwrap();
    assert_eq!(kind(newcomer.load()), ErrorKind::NotFound);
    newcomer.new_game();
    for gold in 1..5 {
        newcomer.save(&game(gold)).unwrap();
        veteran.save(&game(500 + gold)).unwrap();
    }
    assert_eq!(
        [attachments(&storage, NAME).len(), attachments(&storage, "newcomer").len()],
        [2, 0]
    );
}

#[test]
fn running_game_saves_after_its_slot_is_deleted() {
    let (full, dir) = (realm(20, 50), tempfile::tempdir().unwrap());
    let store = Store::open(dir.path()).unwrap();
    store.slot(NAME).unwrap().save(&full).unwrap();
    let mut playing = store.slot::<Realm>(NAME).unwrap().on_demand();
    let value = playing.load().unwrap().value;
    for _ in 0..3 {
        playing.save(&value).unwrap();
        playing.save(&value).unwrap();
        store.delete(NAME).unwrap();
        assert_eq!(playing.fetch(Realm::REGIONS, &3).unwrap().as_ref(), full.regions.get(&3));
    }
    playing.save(&value).unwrap();
    assert_eq!(whole(&store, NAME), Ok(full));
}

#[test]
fn game_that_saves_through_new_handles_does_not_push_an_older_one_out() {
    let (storage, _) = saved([]);
    for golds in [100..130, 200..230] {
        let store = Store::new(storage.clone());
        for (gold, name) in golds.flat_map(|gold| [(gold, NAME), (gold, "other")]) {
            store.slot(name).unwrap().save(&game(gold)).unwrap();
        }
    }
    let store = Store::new(storage);
    let kept = store.list_superseded::<Game>().unwrap().into_iter();
    let golds = kept.map(|(kept, _)| slot(&store).load_kept(&kept).unwrap().value.gold);
    let golds = Vec::from_iter(golds);
    assert_eq!(golds.iter().filter(|gold| **gold == 129).count(), 2, "{golds:?}");
}

#[test]
fn handle_is_not_stale_for_what_its_own_process_moved_into_the_slot() {
    let (_, store) = saved([1]);
    let mut playing = slot(&store);
    playing.load().unwrap();
    store.copy(NAME, "other").unwrap();
    let moves: [fn(&Store) -> _; 3] = [
        |store| store.copy("other", NAME),
        |store| store.import::<Game>(NAME, &to_bytes(&game(7))?),
        |store| store.rename("other", NAME),
    ];
    for (gold, move_in) in (2..).zip(moves) {
        store.delete(NAME).unwrap();
        move_in(&store).unwrap();
        playing.save(&game(gold)).unwrap();
    }
    assert_eq!(slot(&store).load().unwrap().value.gold, 4);
}

#[test]
fn folder_named_like_a_save_does_not_stop_continue() {
    let dir = tempfile::tempdir().unwrap();
    let store = Store::open(dir.path()).unwrap();
    slot(&store).save(&game(1)).unwrap();
    std::fs::create_dir(dir.path().join("Old saves.sav")).unwrap();
    let loaded = store.load_latest::<Game>().unwrap().1;
    assert_eq!((loaded.value.gold, loaded.warnings.len()), (1, 0));
}

#[test]
fn value_that_was_loaded_on_demand_is_refused_by_a_new_handle_that_is_not() {
    let store = Store::new(holding(&realm(4, 3)).0);
    let value = store.clone().on_demand().slot::<Realm>(NAME).unwrap().load().unwrap().value;
    assert_eq!(kind(store.slot(NAME).unwrap().save(&value)), ErrorKind::Invalid);
}
