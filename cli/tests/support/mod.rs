//! The commands of a support desk.

mod edit;
mod export;
mod hooks;
mod migrate;

use std::fs;

use serde_json::{Value, json};

use crate::front::{Folder, Ran, SAVEWRIGHT, SCHEMA, repository, run};

const VERSION_1: &str = "
    save Game version 1 { 1 hero: Hero  2 mobs: list<Mob>  3 log: list<string>  4 tiles: map<(i8, i8), u8> }
    struct Hero { 1 gold: u16 @range(0..=1000)  2 name: string  3 title: string?  4 weapon: Weapon  5 at: (f64, f32)  6 pet: ref<Mob>? }
    struct Mob { 1 id: u32 @key  2 loot: map<string, u8> }
    enum Weapon { 0 Fists  1 Sword { 1 edge: u8 }  2 Bow(u8) }";

/// All that a header may say beside its schema.
const STAMP: &str = r#""generation": 7, "created_with": 1, "saved_at": "2024-02-03T04:05:06Z",
    "playthrough": "11111111-1111-4111-8111-111111111111", "revision": "22222222-2222-4222-8222-222222222222",
    "parent": "33333333-3333-4333-8333-333333333333", "attachments": {"thumbnail": "AQID"},
    "mends": [{"path": "hero.gold", "original": "2000", "message": "too much"}]"#;

fn game() -> Folder {
    let folder = Folder::with(&[(SCHEMA, VERSION_1), ("key", "secret")]);
    folder.savewright("release").exited(0);
    folder
}

/// Writes a save of version 1. `target` is its path, and then any options of `convert`.
fn save(folder: &Folder, root: &str, target: &str, data: &str) {
    let header = format!(r#""savewright": {{"root": "{root}", "version": 1, {STAMP}}}"#);
    folder.write("source.json", format!(r#"{{{header}, "data": {data}}}"#));
    folder.savewright(&format!("convert source.json {target}")).exited(0);
}

fn shown(folder: &Folder, words: &str) -> Value {
    serde_json::from_str(&folder.savewright(&format!("show {words}")).exited(0).stdout).unwrap()
}

fn bytes(folder: &Folder, name: &str) -> Vec<u8> {
    fs::read(folder.path(name)).unwrap()
}

/// Checks that two saves differ in nothing but their data and their version.
#[track_caller]
fn assert_same_save(old: &Value, new: &Value) {
    let [old, new] = [old, new].map(|save| {
        let mut header = save["savewright"].as_object().unwrap().clone();
        let of_version = ["version", "fingerprint", "oldest_reader", "reader_fingerprint"];
        header.retain(|key, _| !of_version.contains(&&**key));
        header
    });
    assert!(["mends", "attachments", "revision"].iter().all(|key| old.contains_key(*key)));
    assert_eq!(old, new);
}
