use savewright::{Format, Options, Save, WarningKind, from_bytes, to_bytes};
use savewright_tests::faults::image_of;
use savewright_tests::{fishing_v1, fishing_v2};

use super::*;

fn pet(id: u64, name: &str, tricks: &[&str]) -> v4::Pet {
    v4::Pet { id, name: name.into(), tricks: tricks.iter().map(|trick| (*trick).into()).collect() }
}

fn newer_game() -> v4::Game {
    let pets =
        vec![pet(1, "Rex", &["sit"]), pet(2, "Tom", &["purr"]), pet(3, "Kit", &["nap", "hide"])];
    v4::Game { gold: 10, pets, gems: 99, ..Default::default() }
}

fn store_of_version_4() -> (MemoryStorage, Store) {
    let (storage, store) = saved([]);
    let mut slot = store.slot(NAME).unwrap();
    slot.attach("mod", [4]);
    slot.save(&newer_game()).unwrap();
    (storage, store)
}

fn load_4(store: &Store, name: &str) -> savewright::Loaded<v4::Game> {
    store.slot(name).unwrap().load().unwrap()
}

#[test]
fn version_4_finds_its_fields_intact_after_version_3_has_played() {
    let (_, store) = store_of_version_4();
    let mut old = slot(&store);
    let loaded = old.load().unwrap();
    assert_eq!((loaded.header.version, loaded.warnings[0].kind), (4, WarningKind::NewerVersion));

    // A game that captures its world makes a new value, in another order.
    let mut captured = game(11);
    captured.pets.remove(1);
    captured.pets.reverse();
    captured.pets[0].name = "Kitty".into();
    old.save(&captured).unwrap();
    let again = load_4(&store, NAME);
    assert_eq!((again.value.gold, again.value.gems, again.header.version), (11, 99, 4));
    assert_eq!(again.value.pets, [pet(3, "Kitty", &["nap", "hide"]), pet(1, "Rex", &["sit"])]);
    assert_eq!((&again.attachments["mod"], &again.warnings), (&vec![4], &vec![]));

    captured.pets.push(v3::Pet { id: 2, name: "Another".into() });
    old.save(&captured).unwrap();
    assert_eq!(load_4(&store, NAME).value.pets[2], pet(2, "Another", &[]));
}

#[test]
fn newer_data_survives_a_new_handle_another_slot_and_a_fallback() {
    let (storage, store) = store_of_version_4();
    slot(&store).load().unwrap();
    slot(&store).save(&game(1)).unwrap();
    damage(&storage, FILE);
    let mut first = slot(&store);
    first.save(&game(2)).unwrap();
    let mut second = store.slot("second").unwrap();
    second.follow(first.playthrough().unwrap().clone());
    second.save(&game(2)).unwrap();
    for name in [NAME, "second"] {
        let value = load_4(&store, name).value;
        assert_eq!((value.gold, value.gems, value.pets), (2, 99, newer_game().pets));
    }
}

#[test]
fn after_a_step_that_is_not_additive_the_file_is_too_new_and_unharmed() {
    let (storage, store) = store_of_version_4();
    let mut old = slot(&store);
    old.load().unwrap();
    let mut newest = store.slot::<v5::Game>(NAME).unwrap();
    let value = newest.load().unwrap().value;
    newest.save(&value).unwrap();

    let before = image_of(&storage);
    assert_eq!([kind(old.save(&game(1))), kind(old.load())], [ErrorKind::TooNew; 2]);
    assert_eq!(image_of(&storage), before);
}

#[test]
fn newer_save_keeps_its_data_and_its_form_whatever_form_the_older_build_writes() {
    let forms = [Format::Json, Format::Binary];
    for (theirs, ours) in forms.into_iter().flat_map(|theirs| forms.map(|ours| (theirs, ours))) {
        let (storage, store) = saved([]);
        storage.insert(FILE, Options::new().format(theirs).to_bytes(&newer_game()).unwrap());
        let older = store.clone().with_options(Options::new().format(ours));
        for gold in 1..=4 {
            let mut restarted = slot(&older);
            let mut value = Game { gold, ..restarted.load().unwrap().value };
            value.pets.retain(|pet| pet.id != 2);
            value.pets.sort_by_key(|pet| std::cmp::Reverse(pet.id));
            restarted.save(&value).unwrap();
        }
        let again = load_4(&store, NAME);
        assert_eq!((again.value.gold, again.value.gems, again.warnings), (4, 99, vec![]));
        assert_eq!(again.value.pets, [pet(3, "Kit", &["nap", "hide"]), pet(1, "Rex", &["sit"])]);
        assert_eq!(storage.get(FILE).unwrap()[0] == b'{', theirs == Format::Json);
    }
}

#[test]
fn bytes_of_a_newer_save_load_in_either_form() {
    let json = Options::new().format(Format::Json).to_bytes(&newer_game()).unwrap();
    for bytes in [json, to_bytes(&newer_game()).unwrap()] {
        assert_eq!(from_bytes::<Game>(&bytes).unwrap().value.pets, game(0).pets);
    }
}

#[test]
fn values_pass_both_ways_between_versions_with_other_defaults() {
    let zeros = r#""bait": 0, "casts": 0, "catches": [{"name": "", "is_kept": false}]"#;
    let others = r#""bait": 5, "casts": 7, "catches": [{"name": "carp", "is_kept": true}]"#;
    let old = |data| fishing_v1::Fishing::from_json(&format!("{{{data}}}")).unwrap();
    let new =
        |data| fishing_v2::Fishing::from_json(&format!(r#"{{{data}, "rod": "oak"}}"#)).unwrap();
    for format in [Format::Binary, Format::Json] {
        for (saved_data, played) in
            [(zeros, zeros), (zeros, others), (others, zeros), (others, others)]
        {
            let (storage, store) = saved([]);
            let file = Options::new().format(format).to_bytes(&new(saved_data)).unwrap();
            assert_eq!(from_bytes::<fishing_v1::Fishing>(&file).unwrap().value, old(saved_data));
            storage.insert(FILE, file);
            let mut older = store.slot::<fishing_v1::Fishing>(NAME).unwrap();
            assert_eq!(older.load().unwrap().value, old(saved_data));
            older.save(&old(played)).unwrap();
            assert_eq!(older.load().unwrap().value, old(played));
            let mut newer = store.slot::<fishing_v2::Fishing>(NAME).unwrap();
            assert_eq!(newer.load().unwrap().value, new(played));
        }
    }
}

#[test]
fn any_name_and_value_of_a_newer_json_save_comes_back() {
    let (storage, store) = saved([]);
    let added = r#""\n": ["{", "x"], "a\"b": {"c": [null, 1e400] /* note */}"#;
    let header = r#"{"root": "Game", "version": 9, "oldest_reader": 3}"#;
    storage.insert(FILE, format!(r#"{{"savewright": {header}, "data": {{{added}}}}}"#));
    slot(&store).load().unwrap();
    (1..=2).for_each(|gold| drop(slot(&store).save(&game(gold)).unwrap()));
    let text = String::from_utf8(storage.get(FILE).unwrap()).unwrap();
    assert!(text.replace("\n    ", " ").contains(added), "{text}");
    assert_eq!(gold_in(&store, NAME), Ok(2));
}

#[test]
fn salvage_keeps_the_newer_data_that_it_can_read() {
    let (storage, store) = store_of_version_4();
    damage(&storage, FILE);
    let mut old = slot(&store);
    let value = old.salvage().unwrap().value;
    old.replace(&value).unwrap();
    let again = load_4(&store, NAME).value;
    assert_eq!((again.gold, again.gems, again.pets), (10, 99, vec![]));
}
