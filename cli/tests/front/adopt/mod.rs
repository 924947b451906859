//! `savewright adopt` on small packages. Nothing is built.

mod mirrors;
mod twins;

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use super::{Folder, Ran, SAVEWRIGHT, run};

const MANIFEST: &str = "[package]\nname = \"game\"\nedition = \"2024\"\n\n[dependencies]\n";

/// Writes `@` out as serde's derives.
fn with_serde(code: &str) -> String {
    code.replace('@', "#[derive(Serialize, Deserialize)]")
}

fn game(code: &str) -> Folder {
    Folder::with(&[("Cargo.toml", MANIFEST), ("src/lib.rs", &with_serde(code))])
}

impl Folder {
    fn adopt(&self, words: &str) -> Ran {
        run(self.command(SAVEWRIGHT, &format!("adopt {words}")).env("CARGO_NET_OFFLINE", "true"))
    }

    /// Adopts `Game`, and asserts that a second run changes nothing.
    #[track_caller]
    fn adopted(&self, status: i32) -> Ran {
        let (ran, first) = (self.adopt("Game").exited(status), self.contents());
        self.adopt("Game").exited(status);
        assert_eq!(self.contents(), first);
        ran
    }

    /// Reads every file but Cargo's own.
    fn contents(&self) -> BTreeMap<PathBuf, String> {
        let all = glob::glob(&format!("{}/**/*.*", self.path("").display())).unwrap().flatten();
        let all = all.filter(|path| path.is_file() && !path.ends_with("Cargo.lock"));
        all.map(|path| (path.clone(), fs::read(path).unwrap().escape_ascii().to_string())).collect()
    }

    /// Asserts that a file has each text, whatever its blanks.
    #[track_caller]
    fn has(&self, name: &str, texts: &[&str]) {
        let squeezed = |text: &str| String::from_iter(text.split_whitespace());
        let all = self.read(name);
        for text in texts {
            assert!(squeezed(&all).contains(&squeezed(text)), "`{text}` is not in:\n{all}");
        }
    }

    fn replace(&self, from: &str, to: &str) {
        self.write("src/lib.rs", self.read("src/lib.rs").replacen(from, to, 1));
    }

    /// Reads a file of serde_json's through the schema, and returns the JSON that we write for it.
    #[track_caller]
    fn loads(&self, json: &str) -> String {
        self.write("old.json", json);
        let encoded = self.command(SAVEWRIGHT, "encode --type Game old.json").output().unwrap();
        assert!(encoded.status.success(), "{}", String::from_utf8_lossy(&encoded.stderr));
        self.write("old.bin", encoded.stdout);
        String::from_iter(
            self.savewright("decode --type Game old.bin").exited(0).stdout.split_whitespace(),
        )
    }
}

#[test]
fn only_attributes_are_added_and_the_file_keeps_its_form() {
    let before = "\u{feff}/// Zoë's game.\n#[derive(Debug, Serialize, Deserialize, Clone)]\n\
                  pub struct Game {\n\t/// Coins.\n\tpub gold: u32, // never negative\n}\n\n\
                  #[derive(Serialize, Deserialize)]\nstruct Settings { muted: bool }\n";
    let after = before
        .replace(
            "Deserialize, Clone)]",
            "Deserialize, savewright::Save, Clone)]\n#[save(root, version = 1)]",
        )
        .replace("\tpub gold", "\t#[save(id = 1)]\n\tpub gold");
    let game = game(&before.replace('\n', "\r\n"));
    game.adopted(0).said("Derived `Game` in src/lib.rs");
    assert_eq!(game.read("src/lib.rs"), after.replace('\n', "\r\n"));
    game.has("Cargo.toml", &["features = [\"derive\"]", "savewright-compiler = {"]);
    game.has("build.rs", &["savewright_compiler::build();"]);
    game.savewright("release").exited(0);
}

#[test]
fn a_bad_call_writes_nothing() {
    let game = game(
        "@ struct Game {} @ enum Mode { A } @ struct Grid<T> { a: T }
         mod a { @ pub struct World {} } mod b { @ pub struct World { seed: u8 } }",
    );
    let before = game.contents();
    game.adopt("Gane").exited(2).said("did you mean `Game`?");
    game.adopt("Mode").exited(2).said("a struct with named fields");
    game.adopt("Grid").exited(2).said("no parameters");
    game.adopt("World").exited(2).said("give the path");
    assert_eq!(game.contents(), before);
    game.adopt("crate::b::World").exited(0);
    game.has("src/lib.rs", &["#[save(id = 1)] seed"]);
}

#[test]
fn path_dependencies_get_the_derive_and_the_features_that_they_need() {
    let game = game("use parts::*; @ struct Game { hero: Hero, item: Item } @ struct Item(u8);");
    game.write("Cargo.toml", format!("{MANIFEST}parts.path = 'parts'\n"));
    game.write("parts/Cargo.toml", MANIFEST.replace("game", "parts"));
    game.write("parts/src/lib.rs", "mod hero; pub use hero::Hero;");
    let hero = "type Bag<T> = indexmap::IndexMap<T, u8>;
                @ pub struct Hero { at: glam::Vec2, bag: Bag<Item> } @ struct Item(String);";
    game.write("parts/src/hero.rs", with_serde(hero));
    game.adopted(0);
    game.has("parts/src/hero.rs", &["#[save(name = \"HeroItem\")] struct Item"]);
    game.has("parts/Cargo.toml", &[r#"features = ["derive", "glam", "indexmap"]"#]);
    assert!(!game.path("parts/build.rs").exists());
    let loaded = game.loads(r#"{"hero": {"at": [1.5, 2], "bag": {"z": 1, "a": 2}}, "item": 3}"#);
    assert_eq!(loaded, r#"{"hero":{"at":[1.5,2.0],"bag":[["z",1],["a",2]]},"item":3}"#);
}

#[test]
fn a_released_type_gets_no_ids() {
    let game = game("@ struct Game { hero: Hero } @ struct Hero { level: u8, mana: u8 }");
    game.adopted(0);
    game.savewright("release").exited(0);
    game.replace("#[save(id = 2)] mana", "luck");
    let before = game.contents();
    game.adopt("Game").exited(1).said("savewright scaffold");
    game.adopt("Hero").exited(2).said("part of a released root");
    assert_eq!(game.contents(), before);
}

#[test]
fn what_has_no_twin_is_left_with_no_derive() {
    for (part, said) in [
        ("@ #[serde(tag = \"t\")] enum Part { A }", "`tag` has no equivalent in `#[save]`"),
        ("@ #[serde(untagged)] enum Part { A(u8) }", "remote = Part, serde)] struct PartMirror;"),
        (
            "@ #[serde(try_from = \"u8\")] struct Part(u16);",
            "`try_from` has no equivalent in `#[save]`",
        ),
        ("#[derive(Serialize)] struct Part(u8);", "does not derive both"),
        ("@ struct Part { #[serde(flatten)] a: Game }", "`flatten` has no equivalent in `#[save]`"),
        ("@ struct Part { a: u8, #[serde(alias = \"c\")] b: u8 }", "write `#[save(id = 2)]`"),
        ("@ struct Part(#[serde(with = \"cents\")] f64);", "write `#[save(id = 1)]`"),
        (
            "@ struct Part { #[serde_as(as = \"Hex\")] a: Vec<u8> }",
            "`serde_as` has no equivalent in `#[save]`",
        ),
        ("@ struct Part { #[serde(skip_deserializing)] a: u8 }", "`skip_deserializing`"),
        ("@ struct Part { #[serde(skip_serializing)] a: u8 }", "early files may still have it"),
        ("@ struct Part { #[cfg_attr(unix, serde(skip))] a: u8 }", "only where `unix`"),
        ("@ enum Part { #[cfg_attr(test, serde(rename = \"B\"))] A }", "only where `test`"),
        ("@ #[cfg_attr(unix, serde(transparent))] struct Part { a: u8 }", "only where `unix`"),
        ("@ struct Part(u8, #[serde(default)] u8);", "lacks its last fields"),
        ("@ enum Part { A(u8, #[serde(default)] u8) }", "lacks its last fields"),
        ("#[serde_with::apply(u8 => #[serde(skip)])] @ struct Part { a: u8 }", "`apply` may give"),
        (
            "@ struct Part(#[serde(with = \"serde_bytes\")] Vec<u8>); mod serde_bytes {}",
            "`with` has",
        ),
        ("#[derive(Serialize_repr, Deserialize)] enum Part { A = 4 }", "does not derive both"),
        (
            "use m::Part; mod m { use serde_repr::Deserialize_repr as Deserialize; @ pub enum Part { A = 1 } }",
            "another name for `Deserialize_repr`",
        ),
        ("#[derive(Archive, Serialize, Deserialize)] struct Part(u8);", "does not derive both"),
        ("@ enum Part {}", "it has no variant"),
        ("@ #[repr(C, packed)] struct Part(u8, u32);", "it is packed"),
        (
            "macro_rules! m { ($n:ident) => { @ struct $n { #[serde(flatten)] a: Game } } } m!(Part);",
            "struct PartMirror;",
        ),
        ("@ enum Part { A, #[serde(other)] B }", "`other` has no equivalent in `#[save]`"),
        ("@ enum Part { A(Vec<u8>, #[serde(skip)] u8) }", "its fields as a list"),
        ("@ enum Part { #[serde(rename = \"1st\")] First }", "\"1st\", is not an identifier"),
        ("@ struct Part { a: Option<Option<u8>> }", "write `#[save(id = 1, serde)]`"),
        ("@ struct Part { a: std::rc::Rc<u8> }", "cannot hold `Rc`"),
        ("@ struct Part { a: &'static str }", "cannot hold `&'static str`"),
        ("@ struct Part { #[cfg(unix)] a: u8 }", "under `cfg`"),
        ("@ struct Part { a: A } type A = Vec<A>;", "nests too deeply"),
        ("#[derive(Serialize_repr, Deserialize_repr)] enum Part { A = 1 << 40 }", "plain `i32`s"),
    ] {
        let game = game(&format!("@ struct Game {{ part: Part }}\n{part}"));
        game.adopt("Game").exited(1).said(said).said("src/lib.rs:2:").said("1 left");
        assert!(game.read("src/lib.rs").ends_with(&with_serde(part)), "{part}");
    }
}

#[test]
fn a_second_run_goes_on_from_what_the_user_wrote() {
    let game = game(
        "@ #[serde(rename_all = \"UPPERCASE\")] struct Game {
             #[serde(with = \"pairs\")] towns: BTreeMap<(u8, u8), Town>, limit: Limit, day: u8
         }
         @ struct Town { #[serde(default = \"ten\")] size: u8 } fn ten() -> u8 { 10 }
         @ #[serde(untagged)] enum Limit { Some(u8), None }",
    );
    game.adopted(1).said("2 left").said("#[save(id = 1, name = \"TOWNS\")]");
    game.replace("towns:", "#[save(id = 3)] towns:");
    game.replace("fn ten", "#[derive(Save)] #[save(remote = Limit, serde)] struct Mirror; fn ten");
    game.adopted(0);
    game.has("Cargo.toml", &[r#"["derive", "serde"]"#]);
    let loaded = game.loads(r#"{"TOWNS": [[[1, 2], {}]], "LIMIT": 7, "DAY": 4}"#);
    assert_eq!(loaded, r#"{"LIMIT":7,"DAY":4,"TOWNS":[[[1,2],{"size":10}]]}"#);
}

#[test]
fn a_type_that_only_the_checks_refuse_has_a_way_out() {
    let game = game("@ struct Game { due: BTreeMap<Time, u8> } @ struct Time(f64);");
    game.adopted(1).said("holds a float").said("write `serde` in the `#[save(…)]`");
    game.replace("id = 1", "id = 1, serde");
    game.adopted(0).said("the feature `serde`");
}

#[test]
fn a_field_that_serde_only_half_skips_is_asked_about_in_every_format() {
    let game = game("@ struct Game { #[serde(default, skip_serializing)] coins: u8, gold: u8 }");
    game.adopt("Game --no-json").exited(1).said("`#[save(id = 1)]`").said("`#[save(skip)]`");
    game.replace("coins", "#[save(id = 1)] coins");
    game.adopted(0);
    assert_eq!(game.loads(r#"{"coins": 3, "gold": 1}"#), r#"{"coins":3,"gold":1}"#);
}

#[test]
fn with_no_json_serdes_form_does_not_matter() {
    let game = game(
        "@ struct Game { #[serde(with = \"cents\")] price: f64, limit: Limit, tag: Tag }
         @ #[serde(untagged)] enum Limit { Some(u8), None }
         struct Tag(u8);",
    );
    game.adopt("Game --no-json").exited(0);
    game.has("src/lib.rs", &["#[save(id = 0)] Some", "#[derive(savewright::Save)] struct Tag"]);
    game.adopted(0).said("adopted already");
}
