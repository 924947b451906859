//! One bad value must not cost the save.

use savewright::{Format, Loaded, Options, Save, Warning, WarningKind, to_bytes};
use savewright_tests::faults::image_of;
use savewright_tests::realm_v3::{Players, Realm};
use savewright_tests::{Ran, Scratch};

use super::big_worlds::{creature, holding, realm, whole};
use super::*;

fn mended(warnings: &[Warning]) -> Vec<String> {
    let mended = warnings.iter().filter(|warning| warning.kind == WarningKind::Mended);
    mended.map(|warning| warning.path.to_string()).collect()
}

fn originals<T>(loaded: &Loaded<T>) -> Vec<&str> {
    loaded.mends.iter().map(|mend| &*mend.original).collect()
}

fn broken() -> Game {
    let mut game = game(2_000_000);
    game.pets[1].name = "Bartholomew the Third".into();
    game.pets[2].id = 1;
    game
}

#[test]
fn nearest_valid_save_is_written_with_its_originals() {
    for format in [Format::Binary, Format::Json] {
        let store = Store::in_memory().with_options(Options::new().format(format));
        let paths = ["gold", "pets[1].name", "pets[2]"];
        assert_eq!(mended(&slot(&store).save(&broken()).unwrap().warnings), paths);
        let loaded = slot(&store).load().unwrap();
        let names: Vec<_> = loaded.value.pets.iter().map(|pet| &*pet.name).collect();
        assert_eq!((loaded.value.gold, names), (1_000_000, vec!["Rex", "Bartholomew the "]));
        assert_eq!(mended(&loaded.warnings), paths);
        assert_eq!(originals(&loaded)[..2], ["2000000", "\"Bartholomew the Third\""]);
        assert_eq!(v3::Pet::from_json(originals(&loaded)[2]).unwrap(), broken().pets[2]);
    }
}

#[test]
fn originals_outlast_later_saves_and_one_load_warns_of_each() {
    let (storage, store) = saved([2_000_000, 1]);
    // A new handle goes on from the file, which no load has shown to the game.
    slot(&store).save(&game(2)).unwrap();
    for warnings in [1, 0, 0] {
        let mut relaunched = slot(&Store::new(storage.clone()));
        let loaded = relaunched.load().unwrap();
        assert_eq!((originals(&loaded), loaded.warnings.len()), (vec!["2000000"], warnings));
        assert_eq!(relaunched.save(&loaded.value).unwrap().warnings, []);
    }
    let mut slot = slot(&store);
    slot.new_game();
    slot.save(&game(0)).unwrap();
    assert_eq!(slot.load().unwrap().mends, []);
}

#[test]
fn strict_store_and_plain_encoding_refuse() {
    let (storage, store) = saved([1]);
    let before = image_of(&storage);
    let kinds = [
        kind(slot(&store.strict()).save(&broken())),
        kind(to_bytes(&broken())),
        kind(broken().encode()),
    ];
    assert_eq!((kinds, image_of(&storage)), ([ErrorKind::Invalid; 3], before));
}

#[test]
fn entries_that_are_not_loaded_came_first() {
    let players = Players(["a", "b"].map(|name| (name.into(), 1)).into());
    let mut full = Realm { players, ..realm(4, 50) };
    let (_, store) = holding(&full);
    let mut slot = store.slot::<Realm>(NAME).unwrap().on_demand();
    let mut value = slot.load().unwrap().value;
    value.herd = vec![creature(7), creature(100_001)];
    value
        .players
        .0
        .extend([("b", 2), ("c", 3), ("d", 4)].map(|(name, score)| (name.into(), score)));
    assert_eq!(mended(&slot.save(&value).unwrap().warnings), ["herd[1]", "players"]);

    full.herd = vec![creature(7)];
    full.players.0.extend([("b".into(), 2), ("c".into(), 3)]);
    assert_eq!(whole(&store, NAME), Ok(full));
    let loaded = slot.load().unwrap();
    assert!(originals(&loaded)[0].contains("100001") && originals(&loaded)[1].contains("\"d\""));
}

#[test]
fn command_shows_the_originals() {
    let desk = Scratch::empty();
    let saved = slot(&Store::open(desk.path("")).unwrap()).save(&broken()).unwrap();
    assert_eq!(saved.warnings.len(), 3);
    let shown = desk.savewright("show quick.sav").exited(0).stdout;
    assert!(shown.contains("2000000") && shown.contains("Bartholomew the Third"), "{shown}");
}

#[test]
fn mend_that_nobody_reads_goes_to_standard_error() {
    const CHILD: &str = "SAVEWRIGHT_TEST_CHILD";
    if std::env::var_os(CHILD).is_some() {
        let mut slot = slot(&Store::in_memory());
        slot.save(&game(2_000_001)).unwrap();
        assert_eq!(slot.save(&game(2_000_002)).unwrap().warnings.len(), 1);
        return;
    }
    let mut child = std::process::Command::new(std::env::current_exe().unwrap());
    child.args(["mend_that_nobody_reads", "--nocapture"]).env(CHILD, "1");
    let said = Ran::of(&mut child).exited(0).stderr;
    assert!(
        said.contains("gold") && said.contains("2000001") && !said.contains("2000002"),
        "{said}"
    );
}
