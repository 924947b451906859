//! A mod's save inside the game's, through three builds of the mod.

use std::time::Duration;

use savewright::sync::Merge;
use savewright::{
    Autosave, AutosaveOptions, AutosaveOutcome, Format, Limits, Loaded, Options, Stamp, Warning,
    WarningKind, from_bytes, to_bytes,
};
use savewright_tests::fishing_v1::{Fish, Fishing};
use savewright_tests::{Scratch, fishing_v2, fishing_v3};

use super::*;

const MOD: &str = "fishing";
const ATTACHMENT: &str = "savewright-mod/fishing";

fn fishing(bait: u8) -> Fishing {
    Fishing { bait, casts: 0, catches: vec![Fish { name: "sturgeon".into(), is_kept: false }] }
}

/// A mod whose save is a little longer than this.
fn heavy(len: usize) -> Fishing {
    Fishing { catches: vec![Fish { name: "a".repeat(len), is_kept: true }], ..fishing(1) }
}

fn modded(value: &impl savewright::Root) -> (MemoryStorage, Store) {
    let (storage, store) = saved([]);
    let mut slot = slot(&store);
    slot.attach_mod(MOD, value);
    assert_eq!(slot.save(&game(1)).unwrap().warnings, []);
    (storage, store)
}

fn file_with(value: &impl savewright::Root) -> Vec<u8> {
    Options::new().attach_mod(MOD, value).to_bytes(&game(1)).unwrap()
}

fn load(store: &Store, name: &str) -> Loaded<Game> {
    store.slot(name).unwrap().load().unwrap()
}

fn bait(loaded: &Loaded<Game>) -> Option<u8> {
    let own = loaded.mods.load::<Fishing>(MOD);
    own.header.map(|_| own.value.bait)
}

fn kinds(warnings: &[Warning]) -> Vec<WarningKind> {
    warnings.iter().map(|warning| warning.kind).collect()
}

fn autosave(store: &Store) -> Autosave<Game> {
    store.autosave(AutosaveOptions::new().use_thread(false).min_interval(Duration::ZERO))
}

fn limited(store: &Store, file_size: usize) -> Store {
    let mut limits = Limits::default();
    limits.file_size = file_size;
    store.clone().with_options(Options::new().limits(limits))
}

/// Plays as a careless mod would: it takes whatever its load gives, and saves that.
fn play_carelessly<M: savewright::Root + Default>(store: &Store) -> ErrorKind {
    let mut slot = slot(store);
    let before = slot.load().unwrap();
    let own = before.mods.load::<M>(MOD);
    assert_eq!(kinds(&own.warnings), [WarningKind::Mod]);
    slot.attach_mod(MOD, &own.value);
    let saved = slot.save(&game(before.value.gold + 1)).unwrap();
    assert_eq!(kinds(&saved.warnings), [WarningKind::Mod]);
    assert_eq!(saved.warnings[0].path.to_string(), r#"mods["fishing"]"#);
    for warning in [&own.warnings[0], &saved.warnings[0]] {
        assert!(!warning.message.contains("update the game"), "{warning}");
    }
    let after = slot.load().unwrap();
    assert_eq!((after.value.gold - 1, after.attachments), (before.value.gold, before.attachments));
    own.error.unwrap().kind()
}

#[test]
fn a_value_comes_back_in_either_form_and_under_a_signature() {
    for options in [Options::new(), Options::new().format(Format::Json), Options::new().key("k")] {
        let file = options.clone().attach_mod(MOD, &fishing(0)).to_bytes(&game(1)).unwrap();
        let loaded = options.from_bytes::<Game>(&file).unwrap();
        assert_eq!((loaded.mods.load(MOD).value, loaded.value), (fishing(0), game(1)));
        assert!(loaded.mods.names().eq([MOD]));
        let other = loaded.mods.load::<Fishing>("other");
        assert!(other.value == Fishing::default() && other.error.is_none());
    }
}

#[test]
fn data_outlasts_its_mod_through_save_as_and_a_whole_ring() {
    let (_, store) = modded(&fishing(9));
    let mut slot = slot(&store);
    slot.load().unwrap();
    slot.save(&game(2)).unwrap();
    slot.save_as("copy", &game(3)).unwrap();
    let mut ring = autosave(&store);
    ring.load_slot("copy").unwrap();
    (4..12).for_each(|gold| ring.save(game(gold)));
    for loaded in [load(&store, NAME), load(&store, "copy"), ring.load().unwrap()] {
        assert_eq!(bait(&loaded), Some(9));
    }
}

#[test]
fn a_new_game_and_a_load_leave_the_earlier_games_values_behind() {
    let (_, store) = modded(&fishing(9));
    let (mut slot, mut ring) = (slot(&store), autosave(&store));
    slot.attach_mod(MOD, &fishing(1));
    slot.load().unwrap();
    slot.save(&game(2)).unwrap();
    ring.attach_mod(MOD, &fishing(1));
    ring.load_slot(NAME).unwrap();
    ring.save(game(3));
    assert_eq!(bait(&ring.load().unwrap()), Some(9));

    ring.attach_mod(MOD, &fishing(2));
    ring.new_game();
    ring.save(game(4));
    slot.attach_mod(MOD, &fishing(2));
    slot.new_game();
    slot.save(&game(5)).unwrap();
    assert_eq!([bait(&ring.load().unwrap()), bait(&load(&store, NAME))], [None, None]);
}

#[test]
fn an_autosave_writes_when_only_the_mod_has_changed_and_not_when_nothing_has() {
    let mut ring = autosave(&saved([]).1);
    let mut is_written = |bait| {
        ring.attach_mod(MOD, &fishing(bait));
        ring.save(game(1));
        matches!(ring.outcomes()[..], [AutosaveOutcome::Saved(_)])
    };
    assert_eq!([1, 1, 2, 2].map(&mut is_written), [true, false, true, false]);
    assert_eq!(bait(&ring.load().unwrap()), Some(2));
}

#[test]
fn it_migrates_by_its_own_chain_with_the_games_context() {
    let file = file_with(&fishing(9));
    let loaded = Options::new().context(String::from("oak")).from_bytes::<Game>(&file).unwrap();
    let own = loaded.mods.load::<fishing_v3::Fishing>(MOD);
    assert_eq!((own.value.bait, own.value.casts, &*own.value.rod), (9, 0, "oak"));

    let options = Options::new().attachments(loaded.attachments).attach_mod(MOD, &own.value);
    let again = from_bytes::<Game>(&options.to_bytes(&game(2)).unwrap()).unwrap();
    let again = again.mods.load::<fishing_v3::Fishing>(MOD);
    let header = again.header.unwrap();
    assert_eq!((again.value, header.version, header.created_with), (own.value, 3, 1));
}

#[test]
fn data_that_began_with_a_hotfix_says_so_after_later_saves() {
    use savewright_tests::pets_hotfix;

    let (_, store) = modded(&pets_hotfix::Game::default());
    let mut slot = slot(&store);
    slot.load().unwrap();
    slot.attach_mod(MOD, &pets_hotfix::Game { gold: 1, ..Default::default() });
    slot.save(&game(2)).unwrap();
    let own = slot.load().unwrap().mods.load::<pets_hotfix::Game>(MOD);
    assert_eq!(own.value.gold, 1);
    assert_eq!(own.header.unwrap().first_version().to_string(), "3.1");
}

#[test]
fn a_handle_that_was_told_nothing_does_not_drop_what_the_mod_could_not_load() {
    let save_elsewhere = |(_, store): (_, Store), detaches: bool| {
        let own = load(&store, NAME).mods.load::<Fishing>(MOD);
        let mut other = store.slot("other").unwrap();
        if detaches {
            other.detach_mod(MOD);
        }
        other.attach_mod(MOD, &own.value);
        let saved = other.save(&game(2)).map_err(|error| error.kind());
        saved.map(|_| bait(&load(&store, "other")))
    };
    let too_new = || modded(&fishing_v3::Fishing::default());
    let partly_known = modded(&fishing_v2::Fishing { rod: "oak".into(), ..Default::default() });
    assert_eq!(save_elsewhere(too_new(), false), Err(ErrorKind::Invalid));
    assert_eq!(save_elsewhere(partly_known, false), Err(ErrorKind::Invalid));
    assert_eq!(save_elsewhere(too_new(), true), Ok(Some(Fishing::default().bait)));
    assert_eq!(save_elsewhere(modded(&fishing(9)), false), Ok(Some(9)));
}

#[test]
fn data_that_does_not_load_stays_and_the_game_goes_on() {
    let play = |(_, store): (_, Store)| play_carelessly::<fishing_v3::Fishing>(&store);
    assert_eq!(play(modded(&fishing(13))), ErrorKind::Panicked);
    assert_eq!(play(modded(&fishing(14))), ErrorKind::Migration);
    assert_eq!(play(modded(&game(1))), ErrorKind::WrongRoot);

    let (_, store) = modded(&fishing_v3::Fishing::default());
    assert_eq!(play_carelessly::<Fishing>(&store), ErrorKind::TooNew);
    let mut slot = slot(&store);
    let mut cut = slot.load().unwrap().attachments[ATTACHMENT].clone();
    cut.pop();
    slot.attach(ATTACHMENT, cut);
    slot.save(&game(1)).unwrap();
    assert_eq!(play_carelessly::<fishing_v3::Fishing>(&store), ErrorKind::Corrupt);

    slot.load().unwrap();
    slot.detach_mod(MOD);
    slot.attach_mod(MOD, &fishing(3));
    slot.save(&game(1)).unwrap();
    assert_eq!(bait(&slot.load().unwrap()), Some(3));
}

#[test]
fn a_hook_that_would_pass_by_now_does_not_let_the_default_replace_the_data() {
    let loaded = from_bytes::<Game>(&file_with(&fishing(15))).unwrap();
    let own = loaded.mods.load::<fishing_v3::Fishing>(MOD);
    let options = Options::new().context(String::from("oak")).attachments(loaded.attachments);
    let file = options.attach_mod(MOD, &own.value).to_bytes(&game(2)).unwrap();
    assert_eq!(bait(&from_bytes(&file).unwrap()), Some(15));
}

#[test]
fn an_older_build_of_the_mod_keeps_the_part_that_it_cannot_read() {
    let newer = fishing_v2::Fishing { rod: "oak".into(), ..Default::default() };
    let (_, store) = modded(&newer);
    let mut slot = slot(&store);
    let mut own = slot.load().unwrap().mods.load::<Fishing>(MOD).value;
    assert_eq!((own.bait, own.casts), (0, 7));
    for casts in [1, 0] {
        own.casts = casts;
        slot.attach_mod(MOD, &own);
        slot.save(&game(2)).unwrap();
    }
    let found: fishing_v2::Fishing = slot.load().unwrap().mods.load(MOD).value;
    assert_eq!(found, fishing_v2::Fishing { casts: 0, ..newer });
}

#[test]
fn a_bad_value_is_mended_even_in_a_strict_store() {
    let mut slot = slot(&saved([]).1.strict());
    slot.attach_mod(MOD, &fishing(200));
    let saved = slot.save(&game(1)).unwrap();
    assert_eq!(kinds(&saved.warnings), [WarningKind::Mended]);
    assert_eq!(saved.warnings[0].path.to_string(), r#"mods["fishing"].bait"#);
    assert_eq!(bait(&slot.load().unwrap()), Some(99));
}

#[test]
fn a_value_with_no_room_leaves_the_earlier_one_and_the_game_is_saved() {
    let large = Game { blob: vec![1; 90_000], ..game(2) };
    for (name, value, game) in [
        (MOD.into(), heavy(30_000), game(2)),
        (MOD.into(), heavy(20_000), large),
        ("m".repeat(70_000), fishing(1), game(2)),
    ] {
        let mut slot = slot(&limited(&modded(&fishing(9)).1, 100_000));
        slot.load().unwrap();
        slot.attach_mod(name, &value);
        assert_eq!(kinds(&slot.save(&game).unwrap().warnings), [WarningKind::Mod]);
        let loaded = slot.load().unwrap();
        assert_eq!((bait(&loaded), loaded.value), (Some(9), game));
    }
}

#[test]
fn a_json_save_does_without_the_mods_text_where_that_has_no_room() {
    let options = limited(&Store::in_memory(), 100_000).options().clone().format(Format::Json);
    let value =
        Fishing { catches: vec![Fish { name: "".into(), is_kept: false }; 3000], ..fishing(1) };
    let file = options.clone().attach_mod(MOD, &value).to_bytes(&game(1)).unwrap();
    assert_eq!(options.from_bytes::<Game>(&file).unwrap().mods.load::<Fishing>(MOD).value, value);
}

#[test]
fn damage_to_a_mods_block_takes_the_backup_or_else_only_that_mod() {
    let damage = |storage: &MemoryStorage| {
        let mut bytes = storage.get(FILE).unwrap();
        let last_block = bytes.len() - 20;
        bytes[last_block] ^= 1;
        storage.insert(FILE, &bytes[..]);
        bytes
    };
    let (storage, store) = modded(&fishing(9));
    let bytes = damage(&storage);
    let mut slot = slot(&store);
    for loaded in [from_bytes(&bytes), store.load_latest().map(|own| own.1), slot.load()] {
        let loaded = loaded.unwrap();
        assert_eq!((bait(&loaded), kinds(&loaded.warnings)), (None, vec![WarningKind::Lost]));
        assert_eq!(loaded.value, game(1));
    }
    assert_eq!(kind(store.import::<Game>("other", &bytes)), ErrorKind::Corrupt);
    slot.attach_mod(MOD, &fishing(3));
    (2..=3).for_each(|gold| drop(slot.save(&game(gold)).unwrap()));
    assert_eq!(kept(&store, NAME).len(), 2);

    damage(&storage);
    let loaded = slot.load().unwrap();
    assert_eq!((loaded.value.gold, bait(&loaded)), (2, Some(3)));
}

#[test]
fn salvage_of_the_game_keeps_its_mods() {
    let (storage, store) = modded(&fishing(9));
    damage(&storage, FILE);
    assert_eq!(kind(slot(&store).load()), ErrorKind::Corrupt);
    assert_eq!(bait(&slot(&store).salvage().unwrap()), Some(9));
}

#[test]
fn a_delta_holds_little_more_than_what_the_mod_changed() {
    let (storage, store) = saved([]);
    let mut rng = fastrand::Rng::with_seed(1);
    let name = |_| Fish { name: (0..40).map(|_| rng.alphanumeric()).collect(), is_kept: true };
    let mut value = Fishing { catches: (0..5000).map(name).collect(), ..fishing(1) };
    let mut slot = slot(&store.with_deltas());
    for bait in [1, 2] {
        value.bait = bait;
        slot.attach_mod(MOD, &value);
        slot.save(&game(1)).unwrap();
    }
    assert!(storage.get(FILE).unwrap().len() < 5000);
    assert_eq!(slot.load().unwrap().mods.load::<Fishing>(MOD).value, value);
}

#[test]
fn saves_whose_mods_differ_are_a_conflict_and_the_winner_keeps_its_own() {
    let base = from_bytes::<Game>(&file_with(&fishing(1))).unwrap();
    let side = |bait| {
        let options = Options::new().attachments(base.attachments.clone());
        let options = options.stamp(Stamp::after(&base.header)).attach_mod(MOD, &fishing(bait));
        options.to_bytes(&game(1)).unwrap()
    };
    let options = Options::new();
    let Merge::Saved(merged) = options.merge::<Game>(&side(2), &side(2), &[]).unwrap() else {
        panic!("equal values should merge");
    };
    assert!(matches!(options.merge::<Game>(&side(2), &side(3), &[]), Ok(Merge::Conflict(_))));
    let chosen = options.choose::<Game>(&side(3), &side(2)).unwrap();
    assert_eq!([merged, chosen].map(|file| bait(&from_bytes(&file).unwrap())), [Some(2), Some(3)]);
}

#[test]
fn the_command_shows_edits_compares_and_verifies_a_mod_with_none_of_its_files() {
    let desk = Scratch::empty();
    let read = |name| std::fs::read(desk.path(name)).unwrap();
    let file = file_with(&fishing(9));
    desk.write("plain.sav", to_bytes(&game(1)).unwrap());
    ["a.sav", "b.sav"].iter().for_each(|name| desk.write(name, &file));
    desk.write("b.json", desk.savewright("show b.sav").exited(0).stdout);
    desk.savewright("convert b.json b.sav").exited(0);
    assert!(read("b.sav") == file);

    desk.replace("b.json", "\"bait\": 9", "\"bait\": 50");
    desk.savewright("convert b.json b.sav").exited(0);
    assert_eq!(
        ["b.json", "b.sav"].map(|name| bait(&from_bytes(&read(name)).unwrap())),
        [Some(50); 2]
    );
    desk.savewright("diff a.sav b.sav").exited(1).said(r#"~ mods["fishing"].bait: 9 -> 50"#);
    desk.savewright("diff plain.sav a.sav").exited(1).said(r#"+ mods["fishing"]: {"bait": 9"#);
    desk.savewright("verify b.sav").exited(0).said(r#"the mod "fishing" at version 1"#);

    desk.replace("b.json", "\"bait\": 50", "\"bait\": 100");
    desk.savewright("convert b.json b.sav").exited(1).said(r#"mods["fishing"].bait: "#);
    let loaded = from_bytes::<Game>(&read("b.json")).unwrap();
    assert_eq!(loaded.mods.load::<Fishing>(MOD).error.unwrap().kind(), ErrorKind::Invalid);

    desk.write("c.sav", Options::new().attach(ATTACHMENT, [0; 9]).to_bytes(&game(1)).unwrap());
    desk.savewright("verify c.sav").exited(1).said(r#"mods["fishing"]: "#);
    desk.savewright("show c.sav").exited(0).said(ATTACHMENT);
}
