//! Types that macros make, and other crates' types.

use super::{Folder, MANIFEST, game, with_serde};

const PAINT: &str = r#"
    mod shapes {
        #[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
        pub struct Point<T> { pub x: T, pub y: T }
        @ #[serde(rename_all = "camelCase")]
        pub struct Rect { pub top_left: Point<Float>, pub size: [Float; SIDES], pub dash: super::Dash }
        type Float = f32;
        const SIDES: usize = 2;
    }
    pub mod flat { pub use crate::shapes::{Point, Rect}; }
    pub mod prelude { pub use crate::flat::*; }
    @ pub enum Dash { Solid, Dotted { gap: std::time::Duration } }
    @ pub struct Rgb<T, B = T>(pub T, pub T, pub B);
    pub type Rgb8 = Rgb<u8>;
    @ pub struct Vec2 { pub u: i8, pub v: i8 }
    @ pub struct Rng { state: u64 }
    @ pub struct Arena<T> { slots: Vec<T> }
    pub struct Hex { pub value: u32 }
    @ #[non_exhaustive] pub enum Key { A }
"#;

/// Makes a game whose registry is a folder.
fn game_with_registry(code: &str, bitflags: &str) -> Folder {
    let game = game(code);
    let used = "paint = '1'\nbitflags = '*'\nsavewright = '1'\n[build-dependencies]\nsavewright-compiler = '1'";
    game.write("Cargo.toml", format!("{MANIFEST}{used}\n"));
    let sources = "[source]\ncrates-io.replace-with = 'here'\nhere.directory = 'vendor'";
    game.write(".cargo/config.toml", sources);
    for name in ["paint", "bitflags", "savewright", "savewright-compiler"] {
        let version = if name == "bitflags" { bitflags } else { "1.0.0" };
        let manifest = format!(
            "package = {{ name = '{name}', version = '{version}', edition = '2024' }}\n\
             features = {{ derive = [], serde = [], bitflags = [] }}"
        );
        game.write(&format!("vendor/{name}/Cargo.toml"), manifest);
        game.write(&format!("vendor/{name}/.cargo-checksum.json"), r#"{"files": {}}"#);
        game.write(&format!("vendor/{name}/src/lib.rs"), with_serde(PAINT));
    }
    game
}

#[test]
fn public_members_get_a_mirror_with_serdes_form() {
    let code = "use paint::prelude::*;
                @ struct Game { rooms: Vec<Rect>, at: Point<i8>, tint: paint::Rgb8, wind: paint::Vec2 }";
    let game = game_with_registry(code, "2.0.0");
    game.adopted(0).said("Mirrored `paint::Dash`");
    game.has(
        "src/lib.rs",
        &["topLeft\")] top_left: paint::flat::Point<f32>", "Rgb8Mirror(u8, u8, u8);"],
    );
    let room = r#"{"topLeft":{"x":0.5,"y":1.5},"size":[2.5,3.5],"dash":"Solid"}"#;
    let json = format!(
        r#"{{"rooms":[{room}],"at":{{"x":1,"y":2}},"tint":[3,4,5],"wind":{{"u":6,"v":7}}}}"#
    );
    assert_eq!(game.loads(&json), json);
}

#[test]
fn what_only_serde_can_see_goes_through_serde() {
    let code = "use paint::{Arena, Hex, Key, Rng};
                slotmap::new_key_type! { pub struct MobId; }
                @ struct Game { rng: Option<Rng>, hex: Hex, key: Key, mobs: Arena<Mob>, boss: MobId }
                @ struct Mob { hp: u8 }";
    let game = game_with_registry(code, "2.0.0");
    game.adopted(0).said("Stored `mobs: Arena<Mob>` of `Game` through serde");
    for name in ["Rng", "Hex", "Key", "MobId"] {
        game.has("src/lib.rs", &[&format!("#[save(remote = {name}, serde,")]);
    }
    game.has("src/lib.rs", &["#[save(id = 4, serde)] mobs", "struct Mob { hp: u8 }"]);
    game.has("Cargo.toml", &[r#"["derive", "serde"]"#]);
}

#[test]
fn bitflags_derive_from_version_2_on() {
    let code = "@ struct Game { status: Status }
                bitflags! { @ #[serde(transparent)] struct Status: u8 { const WET = 1; const LIT = 4; } }";
    let game = game_with_registry(code, "2.0.0");
    game.adopted(0);
    game.has("Cargo.toml", &["\"bitflags\""]);
    assert_eq!(game.loads(r#"{"status": "WET | LIT"}"#), r#"{"status":["WET","LIT"]}"#);
    game_with_registry(code, "1.3.0").adopted(1).said("before bitflags 2");
}

#[test]
fn bitflags_whose_text_may_name_more_than_flags_are_left() {
    for (constants, status) in [
        ("const NONE = 0; const A = 1; const B = 2; const ALSO = 2; const BOTH = 3;", 0),
        ("const BOTH = 3; const A = 1; const B = 2;", 1),
        ("const A = 1; const MASK = 0b110;", 1),
        ("const A = 1; const _ = !0;", 1),
    ] {
        let code =
            format!("@ struct Game {{ a: F }} bitflags! {{ @ struct F: u8 {{ {constants} }} }}");
        let ran = game_with_registry(&code, "2.0.0").adopted(status);
        ran.said(if status == 0 { "Derived `F`" } else { "is not one bit" });
    }
}

#[test]
fn a_type_that_nothing_declares_is_left() {
    let code = "other::make!(Id); @ struct Game { a: Id, b: crate::Id }";
    let game = game_with_registry(code, "2.0.0");
    game.adopted(1).said("finds no declaration of `Id`").said("2 left");
    game.write("Cargo.toml", format!("{MANIFEST}gone = '1'\n"));
    let before = game.contents();
    game.adopt("Game").exited(1).said("`cargo metadata` did not find").said("nothing was written");
    assert_eq!(game.contents(), before);
}

#[test]
fn two_macros_with_one_name_are_not_guessed_between() {
    let game = game("mod a; mod b; use a::id; id!(Id); @ struct Game { id: Id }");
    let text =
        "macro_rules! id { ($name:ident) => { @ struct $name { x: u8 } } } pub(crate) use id;";
    game.write("src/a.rs", with_serde(text));
    game.write("src/b.rs", with_serde(&text.replace("x:", "#[serde(skip)] x:")));
    game.adopt("Game").exited(1).said("finds no declaration of `Id`");
}

#[test]
fn the_games_own_macros_are_expanded() {
    let game = game(
        r#"macro_rules! id {
            ($name:ident) => { id!(pub $name: usize); };
            ($vis:vis $name:ident: $int:ty) => { @ $vis struct $name($int); };
        }
        macro_rules! kinds {
            ($name:ident { $($(#[$own:meta])* $kind:ident $(($($ty:ty),+))?),* $(,)? }) => {
                @ #[serde(rename_all = "snake_case")]
                enum $name { $($(#[$own])* $kind $(($($ty),+))?),* }
            };
        }
        mod ids { id!(TownId); id!(pub(crate) RoadId: (u8, u16)); }
        use ids::*;
        kinds!(Goal { StayHome, #[serde(rename = "go")] Travel(TownId, Pace), });
        @ enum Pace { Walk }
        @ struct Game { goals: BTreeMap<TownId, Goal>, road: ids::RoadId }"#,
    );
    game.adopted(0);
    game.has(
        "src/lib.rs",
        &[r#"#[save(remote = TownId, name = "TownId")] struct TownIdMirror(usize);"#],
    );
    let json = r#"{"goals":{"1":"stay_home","2":{"go":[1,"Walk"]}},"road":[3,4]}"#;
    assert_eq!(game.loads(json), json);
}

#[test]
fn a_made_type_with_a_default_of_serdes_is_left() {
    let game = game(
        r#"macro_rules! stat { ($name:ident) => { @ struct $name { #[serde(default = "ten")] max: u8 } }; }
        stat!(Mana);
        @ struct Game { mana: Mana }"#,
    );
    game.adopted(1).said("`Mana` is not adopted").said("src/lib.rs:2:");
    assert!(!game.read("src/lib.rs").contains("remote"));
}

#[test]
fn a_mirror_stands_in_the_package_that_all_its_users_see() {
    let game = game_with_registry("@ struct Game { a: paint::Vec2, b: parts::Hero }", "2.0.0");
    let manifest = game.read("Cargo.toml");
    game.write("Cargo.toml", manifest.replace("paint =", "parts.path = 'parts'\npaint ="));
    game.write("parts/Cargo.toml", manifest.replace("game", "parts"));
    game.write("parts/src/lib.rs", with_serde("@ pub struct Hero { at: paint::Vec2 }"));
    game.adopted(0);
    game.has("parts/src/lib.rs", &["remote = paint::Vec2"]);
    assert!(!game.read("src/lib.rs").contains("remote"));
}

#[test]
fn a_macro_that_never_ends_is_given_up() {
    let game =
        game("macro_rules! m { ($($a:tt)*) => { m!($($a)* $($a)*); }; } m!(x); @ struct Game {}");
    game.adopt("Game").exited(0);
}

#[test]
fn serdes_remote_definitions_become_mirrors() {
    let game = game(
        r#"@ struct Game { #[serde(with = "Def")] at: paint::Point, #[serde(with = "Dice")] rng: Rand }
        @ #[serde(remote = "paint::Point")] struct Def { x: u8 }
        @ #[serde(remote = "Rand")] struct Dice { #[serde(getter = "Rand::state")] state: u64 }"#,
    );
    game.adopted(0);
    game.has(
        "src/lib.rs",
        &[
            "#[save(remote = paint::Point)] struct Def",
            "#[save(remote = Rand, converted)] struct Dice",
            "fn from(value: &Rand) -> Self { Self { state: Rand::state(value).to_owned(), } }",
        ],
    );
    let json = r#"{"at":{"x":1},"rng":{"state":2}}"#;
    assert_eq!(game.loads(json), json);
}

#[test]
fn a_type_that_the_runtime_stores_gets_no_mirror() {
    let game = game(
        r#"@ struct Game { #[serde(with = "Def")] at: glam::Vec2 }
        @ #[serde(remote = "glam::Vec2")] struct Def { x: f32, y: f32 }"#,
    );
    game.adopted(1).said("`with` has no equivalent in `#[save]`");
    game.adopt("Game --no-json").exited(0);
    assert!(!game.read("src/lib.rs").contains("save(remote"));
}
