//! The commands that open a save.

mod convert;
mod diff;
mod size;
mod verify;

use crate::front::Folder;

const SCHEMA: &str = "schemas/game.saveschema";
const VERSION_1: &str = "
    save Game version 1 { 1 hero: Hero  2 mobs: list<Mob>  3 rooms: map<string, bytes>  4 log: list<string>  5 badges: set<u8> }
    struct Hero { 1 hp: u16  2 speed: f32  3 weapon: Weapon  4 mana: u8 }
    struct Mob { 1 id: u32 @key  2 name: string  3 loot: map<string, u8> }
    enum Weapon { 0 Fists  1 Sword { 1 sharpness: u8 } }";

fn game() -> Folder {
    let folder = Folder::with(&[(SCHEMA, VERSION_1)]);
    folder.savewright("release").exited(0);
    folder
}

/// Writes NAME.json and NAME.sav.
fn save(folder: &Folder, name: &str, version: u32, data: &str) {
    let header = format!(r#""savewright": {{"root": "Game", "version": {version}}}"#);
    folder.write(&format!("{name}.json"), format!(r#"{{{header}, "data": {data}}}"#));
    folder.savewright(&format!("convert {name}.json {name}.sav")).exited(0);
}
