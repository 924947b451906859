//! A build meets a save of a version that it does not have.

use std::path::Path;

use savewright::__tools::{Document, Transcoder};
use savewright::storage::MemoryStorage;
use savewright::{ErrorKind, Format, Limits, Options, Root, Store, Version, WarningKind};
use savewright_compiler::driver;
use savewright_compiler::project::Project;
use savewright_tests::{pets_hotfix, pets_shield, pets_v3, pets_v4, repository};

const SCHEMA: &str = "schemas/game.saveschema";
const BLOB: &str = "4 blob: bytes";

/// Writes a save of a version that follows version 3 of the pets' game. `edit` changes its schema.
fn save_after_3(
    version: &str,
    edit: (&str, &str),
    rules: &str,
    data: &str,
    format: Format,
) -> Vec<u8> {
    let mut project = Project::read(repository().join("tests/fixtures/pets_v3")).unwrap();
    let schema = project.sources[project.schemas[0]].text().replace(edit.0, edit.1);
    let schema = schema.replace("version 3", &format!("version {version}"));
    project.put(
        Path::new(SCHEMA),
        format!("{schema}migration 3 -> {version} {{ {rules} }}").as_bytes(),
    );
    let timeline =
        driver::check(&project, &Default::default()).statuses.remove(0).root.unwrap().timeline;
    let payload =
        Transcoder::of_root(&timeline.current().schema).from_json(data, &Limits::default());
    let document = Document::golden(&timeline, timeline.current(), payload.unwrap());
    document.into_bytes(&Options::new().format(format)).unwrap()
}

fn store_with(file: &[u8]) -> (MemoryStorage, Store) {
    let storage = MemoryStorage::new();
    storage.insert("quick.sav", file.to_vec());
    (storage.clone(), Store::new(storage))
}

/// Checks that a build neither loads the file nor lets it go.
#[track_caller]
fn refuses<T: Root + Default>(file: &[u8], kind: ErrorKind) {
    let (storage, store) = store_with(file);
    let mut slot = store.slot::<T>("quick").unwrap();
    assert_eq!(slot.load().err().map(|error| error.kind()), Some(kind));
    assert_eq!(slot.save(&T::default()).err().map(|error| error.kind()), Some(kind));
    assert_eq!(storage.get("quick.sav").as_deref(), Some(file));
}

#[test]
fn a_beta_leaves_a_hotfix_alone_if_it_would_lose_a_field_or_repeat_a_fix() {
    for format in [Format::Binary, Format::Json] {
        let shield = (BLOB, "4 blob: bytes  5 shield: u32");
        let added = save_after_3("3.1", shield, "", r#"{"shield": 9}"#, format);
        refuses::<pets_v4::Game>(&added, ErrorKind::TooNew);
        let fixed = save_after_3("3.1", (BLOB, BLOB), "custom Game", r#"{"gold": 5}"#, format);
        refuses::<pets_v4::Game>(&fixed, ErrorKind::TooNew);
        refuses::<pets_v3::Game>(&fixed, ErrorKind::TooNew);
    }
}

#[test]
fn a_beta_loads_a_hotfix_whose_additions_it_has_too() {
    let gems = (BLOB, "4 blob: bytes  5 gems: u32");
    let file = save_after_3("3.1", gems, "", r#"{"gold": 5, "gems": 9}"#, Format::Binary);
    let loaded = store_with(&file).1.slot::<pets_v4::Game>("quick").unwrap().load().unwrap();
    assert_eq!((loaded.value.gold, loaded.value.gems), (5, 9));
    assert_eq!(loaded.warnings[0].kind, WarningKind::OtherSchema);
}

#[test]
fn the_live_build_keeps_what_its_hotfix_added() {
    let shield = (BLOB, "4 blob: bytes  5 shield: u32");
    let (storage, store) =
        store_with(&save_after_3("3.1", shield, "", r#"{"shield": 9}"#, Format::Binary));
    let mut slot = store.slot::<pets_v3::Game>("quick").unwrap();
    let game = slot.load().unwrap().value;
    let saved = slot.save(&pets_v3::Game { gold: 3, ..game }).unwrap();
    assert_eq!(saved.header.schema_version(), Version::new(3, 1));
    let file =
        savewright::__tools::SaveFile { bytes: storage.get("quick.sav").unwrap(), path: "".into() };
    let document =
        Document::read::<savewright::Error>(&file, &Options::new(), |_| unreachable!()).unwrap();
    let json =
        Transcoder::of_root(&document.schema).to_json(document.payload(), &Limits::default());
    let json: serde_json::Value = serde_json::from_str(&json.unwrap()).unwrap();
    assert_eq!([&json["gold"], &json["shield"]], [3, 9]);
}

/// Version 4 has all the fields of 3.1 and only adds to 3, but it has not had the fix.
#[test]
fn a_hotfix_build_refuses_a_later_number_that_lacks_its_fix() {
    for format in [Format::Binary, Format::Json] {
        let file = Options::new().format(format).to_bytes(&pets_v4::Game::default()).unwrap();
        refuses::<pets_hotfix::Game>(&file, ErrorKind::TooNew);
    }
}

/// The beta could not read its own save again, if that came back with a `shield`.
#[test]
fn a_hotfix_build_never_writes_its_field_into_the_beta_s_save() {
    let beta = |format| Options::new().format(format).to_bytes(&pets_v4::Game::default()).unwrap();
    refuses::<pets_shield::Game>(&beta(Format::Binary), ErrorKind::SchemaMismatch);
    refuses::<pets_shield::Game>(&beta(Format::Json), ErrorKind::TooNew);
}

#[test]
fn a_hotfix_runs_once_and_its_playthroughs_remember_it() {
    for format in [Format::Binary, Format::Json] {
        let old = pets_v3::Game { gold: 10, ..Default::default() };
        let store = store_with(&savewright::to_bytes(&old).unwrap())
            .1
            .with_options(Options::new().format(format));
        let mut slot = store.slot::<pets_hotfix::Game>("quick").unwrap();
        let fixed = slot.load().unwrap().value;
        slot.save(&fixed).unwrap();
        let again = slot.load().unwrap();
        assert_eq!((again.value.gold, again.header.schema_version()), (5, Version::new(3, 1)));
        assert_eq!(slot.kept().unwrap()[0].kind(), savewright::KeptKind::Original);
    }
}

#[test]
fn a_retired_version_is_too_old_and_is_never_overwritten() {
    let file = br#"{"savewright": {"root": "Game", "version": 1}, "data": {"gold": 1.5}}"#;
    refuses::<pets_hotfix::Game>(file, ErrorKind::TooOld);
    let file = br#"{"savewright": {"root": "Game", "version": 2}, "data": {"gold": 8}}"#;
    assert_eq!(savewright::from_bytes::<pets_hotfix::Game>(file).unwrap().value.gold, 4);
    assert!(!include_str!(concat!(env!("OUT_DIR"), "/pets_hotfix.rs")).contains("mod v1"));
}

#[test]
fn a_repair_finds_the_saves_that_went_through_the_wrong_hook() {
    let cents = |header: &str, data: &str| {
        let file = format!(r#"{{"savewright": {{"root": "Game", {header}}}, "data": {{{data}}}}}"#);
        let loaded =
            savewright::from_bytes::<savewright_tests::repaired::Game>(file.as_bytes()).unwrap();
        let preview = Options::new().preview::<savewright_tests::repaired::Game>(file.as_bytes());
        assert_eq!(preview.unwrap().summary, Some(loaded.value.cents));
        loaded.value.cents
    };
    assert_eq!(cents(r#""version": 1"#, r#""gold": 3"#), 300);
    assert_eq!(cents(r#""version": 2, "created_with": 1"#, r#""cents": 30"#), 300);
    assert_eq!(cents(r#""version": 2, "created_with": 2"#, r#""cents": 300"#), 300);
}
