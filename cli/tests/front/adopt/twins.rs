//! Each attribute of serde's that has a twin, with a file as serde_json writes it.

use super::game;

#[test]
fn renamed_members_load_under_serdes_names() {
    let game = game(
        r#"@ #[serde(rename_all = "camelCase", deny_unknown_fields)]
        struct Game { hit_points: u8, #[serde(rename = "xp-total")] xp: u8, r#type: Vec<Kind> }
        @ #[serde(rename_all = "kebab-case", rename_all_fields = "SCREAMING_SNAKE_CASE")]
        enum Kind {
            NPCGuard2 { home_town: u8 },
            #[serde(rename(deserialize = "b"), rename(serialize = "a"), rename_all = "PascalCase")]
            Beast { pack_size: u8 },
        }"#,
    );
    game.adopted(0);
    let kinds = r#"[{"n-p-c-guard2":{"HOME_TOWN":3}},{"b":{"PackSize":4}}]"#;
    let json = format!(r#"{{"hitPoints":1,"xp-total":2,"type":{kinds}}}"#);
    assert_eq!(game.loads(&json), json.replace('-', "_"));
}

#[test]
fn a_missing_field_gets_what_serde_gave_it() {
    let game = game(
        r#"@ struct Game {
            #[serde(default = "one")] zoom: f32,
            #[serde(default)] mode: Mode,
            #[serde(default, skip_serializing_if = "is_default")] audio: Audio,
            #[serde(skip_serializing, skip_deserializing)] log: Box<dyn Write>,
        }
        fn one() -> f32 { 1.5 }
        @ #[derive(Default)] enum Mode { Easy, #[default] Normal }
        @ struct Audio { volume: u8, #[serde(skip)] fade: u8 }
        impl Default for Audio { fn default() -> Self { Self { volume: 80, fade: 3 } } }"#,
    );
    game.adopted(0);
    game.has("src/lib.rs", &["#[save(skip)] log", "#[save(default, skip)] fade"]);
    assert_eq!(game.loads("{}"), r#"{"zoom":1.5,"mode":"Normal","audio":{"volume":80}}"#);
}

#[test]
fn a_default_that_is_code_is_asked_for() {
    let game = game(r#"@ struct Game { #[serde(default = "rand::random")] seed: u64 }"#);
    game.adopted(1).said("would not get the default that serde gives it");
}

#[test]
fn the_defaults_of_other_crates_macros_are_kept() {
    let game = game(
        r#"#[serde_inline_default] @ struct Game {
            #[serde_inline_default(-42)] depth: i8,
            #[serde(default)] mode: Mode,
            #[serde(default)] pace: Pace,
            #[serde(default)] turn: glam::Quat,
        }
        @ #[derive(Derivative)] #[derivative(Default)] enum Mode { Easy, #[derivative(Default)] Hard }
        @ #[cfg_attr(unix, derive(Default))] enum Pace { Slow, #[cfg_attr(unix, default)] Fast }"#,
    );
    game.adopted(0);
    let json = r#"{"depth":-42,"mode":"Hard","pace":"Fast","turn":[0.0,0.0,0.0,1.0]}"#;
    assert_eq!(game.loads("{}"), json);
}

#[test]
fn a_default_that_a_macro_writes_is_asked_for() {
    let types = "@ enum Mode { Easy, Hard } default!(Mode::Hard);
                 @ #[derive(Default)] struct Rules { mode: Mode }";
    for (root, json) in [
        ("@ struct Game { #[serde(default)] mode: Mode }", r#"{"mode":"Hard"}"#),
        ("@ #[serde(default)] struct Game { mode: Mode } default!(Game);", r#"{"mode":"Hard"}"#),
        ("@ struct Game { #[serde(default)] rules: Rules }", r#"{"rules":{"mode":"Hard"}}"#),
    ] {
        let game = game(&format!("{root}\n{types}"));
        game.adopted(1).said("would not get the default").said("1 left");
        game.replace("1)] mode", "1, default = Hard)] mode");
        game.adopted(0);
        assert_eq!(game.loads("{}"), json);
    }
}

#[test]
fn a_default_that_no_literal_spells_has_a_way_out() {
    let game = game(
        r#"@ struct Game { #[serde(default = "five")] lives: Option<u8> }
        fn five() -> Option<u8> { Some(5) }"#,
    );
    game.adopted(1).said("to keep serde's default, write `serde`");
    game.replace("id = 1", "id = 1, serde");
    game.adopted(0);
}

#[test]
fn the_ids_of_serde_repr_are_its_numbers() {
    let game = game(
        "@ struct Game { #[serde(default)] who: Who, slopes: BTreeMap<Slope, Who> }
         #[derive(Default, Serialize_repr, Deserialize_repr)] enum Who { He, She = FIVE, #[default] They }
         #[derive(Serialize_repr, Deserialize_repr)] enum Slope { Down = -2, Dip, Flat }
         const FIVE: u8 = 5;",
    );
    game.adopted(0);
    let loaded = game.loads(r#"{"slopes": {"-1": 5, "0": 0}}"#);
    assert_eq!(loaded, r#"{"who":"They","slopes":{"Dip":"She","Flat":"He"}}"#);
}

#[test]
fn wrappers_keep_their_shapes_and_unheld_arguments_are_not_followed() {
    let game = game(
        "@ struct Game { name: Name, one: One, link: Link<Texture>, grid: Grid<Tile, 2>, won: Won }
         @ #[serde(transparent)] struct Name { text: String }
         @ struct One(Vec<u16>, #[serde(skip)] u8);
         @ #[serde(transparent)] struct Id<T>(usize, PhantomData<T>);
         @ struct Link<T> { to: Id<T> }
         @ struct Grid<T, const N: usize>([T; N]);
         @ enum Tile { Wall, Door(u8, bool) }
         @ struct Won;
         struct Texture(*const u8);",
    );
    game.adopted(0);
    game.has("src/lib.rs", &["#[save(skip(T))] struct Link", "; struct Texture"]);
    let json =
        r#"{"name":"Zo","one":[[7]],"link":{"to":4},"grid":["Wall",{"Door":[1,true]}],"won":null}"#;
    assert_eq!(game.loads(json), json.replace("null", "{}"));
}

#[test]
fn the_derive_stands_beside_serdes_and_not_beside_rkyvs() {
    let game = game(
        r#"#[derive(serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "net", derive(Archive, Serialize, Deserialize))]
        struct Game { hero: Hero }
        #[derive(Serialize, Deserialize, Archive, rkyv::Serialize, rkyv::Deserialize)] struct Hero;"#,
    );
    game.adopted(0);
    game.has("src/lib.rs", &["serde::Deserialize, savewright::Save", "savewright::Save, Archive"]);
}

#[test]
fn attributes_stand_under_the_condition_of_serdes_derive() {
    let game = game(
        r#"#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
        struct Game { #[cfg_attr(feature = "saves", serde(rename = "g", default = "ten"))] gold: u8 }
        fn ten() -> u8 { 10 }"#,
    );
    game.adopted(0);
    game.has(
        "src/lib.rs",
        &[
            "serde::Deserialize, savewright::Save))]",
            r#"#[cfg_attr(feature = "saves", save(root, version = 1))] struct"#,
            r#"#[cfg_attr(feature = "saves", save(id = 1, name = "g"))]"#,
        ],
    );
    assert_eq!(game.loads("{}"), r#"{"g":10}"#);
}
