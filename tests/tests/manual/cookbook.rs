//! The recipes of docs/reference/cookbook.md, which are the steps of fixtures/cookbook.

use std::collections::BTreeMap;
use std::fs;

use savewright::{Error, ErrorKind, Loaded, Options, Save};
use savewright_tests::cookbook::{Game, ItemId};
use savewright_tests::repository;
use serde_json::{Value, json};

use super::markdown::Page;

fn load(bytes: &[u8]) -> Result<Loaded<Game>, Error> {
    let items = BTreeMap::from([("torch".to_owned(), 1_u32), ("rope".to_owned(), 2)]);
    let loaded = Options::new().context(items).from_bytes::<Game>(bytes)?;
    Ok(loaded)
}

fn version_1(data: Value) -> Vec<u8> {
    json!({"savewright": {"root": "Game", "version": 1}, "data": data}).to_string().into_bytes()
}

#[test]
fn a_save_passes_through_every_recipe() {
    let loaded = load(&version_1(json!({
        "hero": {"name": "Mira Thornwood"},
        "bank": {"gold": 1},
        "towns": [{"name": "Oak", "chest": 20}, {"name": "Elm", "chest": 300}],
        "clock": {"played": 90.5},
        "arsenal": [{"Sling": {"stones": 0}}, {"Sling": {"stones": 4}}, "Fists"],
        "bag": {"items": {"rope": 5, "torch": 3}},
        "mobs": [{"id": 7, "target": 8}, {"id": 8}],
    })))
    .unwrap();
    assert_eq!(
        serde_json::from_str::<Value>(&loaded.value.to_json().unwrap()).unwrap(),
        json!({
            "hero": {"first_name": "Mira", "last_name": "Thornwood"},
            "bank": {"gold": 321},
            "towns": [{"name": "Oak"}, {"name": "Elm"}],
            "clock": {"played": 90.5},
            "arsenal": [{"Bow": {"arrows": 4}}, "Fists"],
            "bag": {"items": {"1": 8}},
            "mobs": [{"id": "mob-7", "target": "mob-8"}, {"id": "mob-8", "target": null}],
            "renown": {"title": "Squire", "pets": [], "fame": 0},
        })
    );
    let warned: Vec<_> = loaded.warnings.iter().map(|warning| warning.path.to_string()).collect();
    assert_eq!(warned, ["arsenal[0]"]);
}

#[test]
fn renown_is_adapted_and_a_removed_item_leaves_the_bag() {
    let data = json!({"bag": {"items": {"16": 1, "17": 2}}, "renown": {"pet": "Rex", "fame": 300}});
    let save = json!({"savewright": {"root": "Game", "version": 8}, "data": data});
    let loaded = load(save.to_string().as_bytes()).unwrap();
    assert_eq!(loaded.value.bag.items, [(ItemId(16), 1)].into());
    assert_eq!((loaded.value.renown.pets, loaded.value.renown.fame), (vec!["Rex".into()], 255));
    assert_eq!(loaded.warnings.len(), 2);
}

#[test]
fn only_an_item_that_the_table_lacks_is_refused() {
    let error = load(&version_1(json!({"bag": {"items": {"gem": 1}}}))).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Migration);
    assert!(error.to_string().ends_with("there is no item \"gem\""), "{error}");
    assert!(load(&version_1(json!({"clock": {"played": "inf"}}))).is_ok());
}

#[test]
fn each_schema_on_the_page_is_in_the_fixture() {
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let schemas = repository().join("tests/fixtures");
    let files = [
        "cookbook/schemas/game.history",
        "cookbook/schemas/game.saveschema",
        "repaired/schemas/game.saveschema",
    ];
    let history =
        words(&files.map(|name| fs::read_to_string(schemas.join(name)).unwrap()).concat());
    let page = Page::read("docs/reference/cookbook.md");
    let lines = page.blocks_in("saveschema").flat_map(|block| block.text.lines());
    let missing: Vec<_> =
        lines.filter(|line| !line.starts_with("//") && !history.contains(&words(line))).collect();
    assert_eq!(missing, [""; 0]);
}
