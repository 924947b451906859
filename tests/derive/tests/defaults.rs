//! Rust that says otherwise than the schema: `Default`, serde's attributes, and enums behind `as`.

use savewright_tests::Scratch;

use crate::package::{self, codes, lint, release};

fn game(version: u32, fields: &str, rest: &str) -> String {
    format!(
        "#[derive(Save)]\n#[save(root, version = {version})]\nstruct Game {{\n    \
         #[save(id = 1)] day: u32,\n    {fields}\n}}\n{rest}\n"
    )
}

fn first_draft(fields: &str, rest: &str) -> Scratch {
    package::with(&[("src/lib.rs", &game(1, fields, rest))])
}

/// A draft of version 2 that adds these fields.
fn adding(fields: &str, rest: &str) -> Scratch {
    let package = first_draft("", "");
    release(&package.path(""));
    package.write("src/lib.rs", game(2, fields, rest));
    package
}

/// A `Default` for the root, which gives `new` this value.
fn default(value: &str) -> String {
    format!(
        "impl Default for Game {{\n    fn default() -> Self {{ Self {{ day: 1, new: {value} }} }}\n}}\n"
    )
}

/// The package has one error, which has this help.
#[track_caller]
fn assert_asks(package: &Scratch, help: &str) {
    let (dir, source) = (package.path(""), package.read("src/lib.rs"));
    assert!(codes(&dir).len() == 1 && lint(&dir).contains(help), "{source}\n{}", lint(&dir));
}

const MODE: &str = "#[derive(Save, Default)]\nenum Mode { #[save(id = 0)] Easy, #[default] #[save(id = 1)] Hard }\n";
const AUDIO: &str = "#[derive(Save)]\nstruct Audio { #[save(id = 1)] volume: f32 }\n\
    impl std::default::Default for Audio { fn default() -> Self { Self::new() } }\n\
    impl Audio { const fn new() -> Audio { Audio { volume: LOUD } } }\nconst LOUD: f32 = 0.8;\n";
const RANK: &str = "#[derive(Save, Default)]
    struct Rank { #[save(id = 1, default = 5)] stars: u8, #[save(id = 2)] wins: u8 }";

/// A draft of version 2 in which the root's `Part` has what stands between `«` and `»` in `source`.
fn growing(source: &str) -> Scratch {
    let before: String = source.split(['«', '»']).step_by(2).collect();
    let package = first_draft("#[save(id = 2)] part: Part", &before);
    release(&package.path(""));
    package.write(
        "src/lib.rs",
        game(2, "#[save(id = 2)] part: Part", &source.replace(['«', '»'], "")),
    );
    package
}

fn part_default(value: &str) -> String {
    format!("impl Default for Part {{ fn default() -> Self {{ {value} }} }}")
}

#[test]
fn an_added_field_is_asked_for_the_default_that_rust_gives_it() {
    let level = "#[derive(Save)] struct Level(u8); impl Default for Level { fn default() -> Self { Self(1) } }";
    let hints = "#[derive(Save)] #[save(flags)] struct Hints { #[save(id = 0)] map: bool }
        impl Default for Hints { fn default() -> Self { Self { map: true } } }";
    for (ty, rest, value) in [
        ("f32", default("0.8"), "0.8"),
        ("String", default("\"Ann\".to_string()"), "\"Ann\""),
        ("u8", default("lives()") + "fn lives() -> u8 { 3 }", "3"),
        ("Vec<u16>", default("vec![1, 2]"), "[1, 2]"),
        ("Mode", MODE.into(), "Hard"),
        ("Level", level.into(), "1"),
        ("Hints", hints.into(), "[map]"),
        ("glam::Quat", String::new(), "[0.0, 0.0, 0.0, 1.0]"),
        ("Box<glam::Quat>", String::new(), "[0.0, 0.0, 0.0, 1.0]"),
        ("u8", default("Self::ZERO") + "impl Game { const ZERO: u8 = 48; }", "48"),
        ("[u8; 2]", default("[TOP, 0]") + "const TOP: u8 = 9;", "[9, 0]"),
        ("f32", format!("const _: () = {{ {} }};", default("0.8")), "0.8"),
        ("f32", format!("fn set_up() {{ let a = 1; {} }}", default("0.8")), "0.8"),
        ("glam::Quat", default("Quat::IDENTITY"), "[0.0, 0.0, 0.0, 1.0]"),
    ] {
        let package = adding(&format!("#[save(id = 2)] new: {ty}"), &rest);
        assert_asks(&package, &format!("`#[save(default = {value})]`"));
        package.replace("src/lib.rs", "id = 2", &format!("id = 2, default = {value}"));
        assert_eq!(lint(&package.path("")), "");
    }
}

#[test]
fn an_added_struct_is_held_to_its_own_default_unless_old_saves_get_none_of_it() {
    for ty in ["Audio", "Box<Audio>", "[Audio; 2]", "(u8, Audio)"] {
        assert_asks(&adding(&format!("#[save(id = 2)] new: {ty}"), AUDIO), "default = 0.8");
    }
    for ty in ["Option<Audio>", "Vec<Audio>"] {
        assert_eq!(lint(&adding(&format!("#[save(id = 2)] new: {ty}"), AUDIO).path("")), "");
    }
}

#[test]
fn an_added_value_that_is_written_out_is_compared_part_by_part() {
    for (ty, value, help) in [
        ("Rank", "Rank { stars: 5, wins: 2 }", "`#[save(default = 2)]`"),
        ("Rank", "Rank { stars: 0, wins: 0 }", "write `#[save(default)]`"),
        ("(u8, u8)", "(0, 1)", "write `#[save(default)]`"),
        ("(u8, Audio)", "(0, Audio::default())", "`#[save(default = 0.8)]`"),
        ("u8", "Rank::ZERO", "write `#[save(default)]`"),
    ] {
        let rest = default(value) + AUDIO + RANK;
        assert_asks(&adding(&format!("#[save(id = 2)] new: {ty}"), &rest), help);
    }
}

#[test]
fn an_added_field_is_held_to_the_default_of_what_holds_its_struct() {
    let source = |ty: &str, value: &str| {
        format!(
            "#[derive(Save)] struct Part {{ #[save(id = 1)] music: {ty} }}
            #[derive(Save)] struct Bus(Channel);
            #[derive(Save, Default)]
            struct Channel {{ #[save(id = 1)] muted: bool, «#[save(id = 9)] volume: f32» }} {}",
            part_default(&format!("Self {{ music: {value} }}"))
        )
    };
    let loud = "Channel { muted: false, «volume: 0.8» }";
    for (ty, value) in [
        ("Channel", loud.to_owned()),
        ("Box<Bus>", format!("Box::new(Bus({loud}))")),
        ("(u8, [Channel; 2])", format!("(1, [Channel::default(), {loud}])")),
    ] {
        let package = growing(&source(ty, &value));
        assert_asks(&package, "`#[save(default = 0.8)]`");
        package.replace("src/lib.rs", "id = 9", "id = 9, default = 0.8");
        assert_eq!(lint(&package.path("")), "");
    }
    assert_asks(&growing(&source("Channel", "Channel::at(3)")), "write `#[save(default)]`");
    for value in
        ["Channel { muted: true, «volume: 0.0» }", "Channel { muted: true, ..Default::default() }"]
    {
        assert_eq!(lint(&growing(&source("Channel", value)).path("")), "");
    }
}

#[test]
fn a_variants_added_field_is_held_to_the_default_of_its_enum() {
    let part = "#[derive(Save)] enum Part {
        #[save(id = 0)] Off { #[save(id = 1)] since: u8 },
        #[save(id = 1)] On { #[save(id = 1)] since: u8, «#[save(id = 2)] volume: f32» } }"
        .to_owned();
    let on = part.clone() + &part_default("Self::On { since: 0, «volume: 0.8» }");
    assert_asks(&growing(&on), "`#[save(default = 0.8)]`");
    assert_eq!(lint(&growing(&(part + &part_default("Self::Off { since: 3 }"))).path("")), "");
}

#[test]
fn an_added_flag_that_rust_sets_needs_a_word_or_a_hook() {
    let bools = |music: &str| {
        "#[derive(Save)] #[save(flags)]
        struct Part { #[save(id = 0)] sound: bool, «#[save(id = 9)] music: bool» }"
            .to_owned()
            + &part_default(&format!("Self {{ sound: true, «music: {music}» }}"))
    };
    let bits = |value: &str| {
        "bitflags! { #[derive(Save)] struct Part: u8 { const SOUND = 1; «const MUSIC = 2;» } }"
            .to_owned()
            + &part_default(value)
    };
    for source in [bools("true"), bits("Self::SOUND «| Self::MUSIC»"), bits("Self::all()")] {
        let package = growing(&source);
        assert_asks(&package, "custom Part");
        package.replace(
            "src/lib.rs",
            "version = 2)]",
            "version = 2)] #[migration(1 -> 2 { custom Part })]",
        );
        assert_eq!(codes(&package.path("")), ["hook-missing"]);
    }
    let meant = bools("true").replace("id = 9", "id = 9, default");
    for source in [bools("false"), bits("Self::SOUND"), bits("Self::empty()"), meant] {
        assert_eq!(lint(&growing(&source).path("")), "", "{source}");
    }
}

#[test]
fn serde_may_not_contradict_a_flag_or_a_written_default() {
    let hints = "#[derive(Save)] #[save(flags)]
        struct Hints { #[save(id = 0)] #[serde(default = \"yes\")] map: bool }
        fn yes() -> bool { true }";
    assert_asks(
        &first_draft("#[save(id = 2)] new: Hints", hints),
        "the default that serde gives it",
    );

    let rest = "fn one() -> f32 { 1.0 } fn tuned() -> f32 { config().volume }".to_owned() + MODE;
    let draft = |own: &str, serde: &str, ty: &str| {
        first_draft(&format!("#[save(id = 2, default = {own})] #[serde({serde})] new: {ty}"), &rest)
    };
    for package in [
        draft("0.5", "default = \"one\"", "f32"),
        draft("0.5", "default", "f32"),
        draft("Easy", "default", "Mode"),
    ] {
        assert_asks(&package, "one default for saves and another for serde");
    }
    for package in [
        draft("1", "default = \"one\"", "f32"),
        draft("0.5", "default = \"tuned\"", "f32"),
        draft("Hard", "default", "Mode"),
    ] {
        assert_eq!(lint(&package.path("")), "");
    }
}

#[test]
fn a_default_in_another_module_is_found() {
    let package = adding("#[save(id = 2)] new: f32", "mod start;");
    package.write("src/start.rs", "use crate::Game;\n".to_owned() + &default("0.8"));
    assert_asks(&package, "default = 0.8");
}

#[test]
fn a_default_that_agrees_with_the_schema_needs_nothing() {
    for (ty, value) in [
        ("u8", "0"),
        ("bool", "Default::default()"),
        ("String", "String::new()"),
        ("Vec<u16>", "vec![]"),
        ("Option<u8>", "None"),
        ("glam::Vec3", "Vec3::ZERO"),
        ("Mode", "Mode::Easy"),
        ("(u8, u8)", "(0, 0)"),
        ("(Mode, Option<u8>)", "(Mode::Easy, None)"),
        ("[Option<u8>; 3]", "[None; 3]"),
        ("[glam::Vec2; 2]", "[Vec2::ZERO, Vec2::ZERO]"),
        ("Audio", "Audio { volume: 0.0 }"),
        ("Rank", "Rank { stars: 5, ..Default::default() }"),
    ] {
        let rest = default(value) + MODE + AUDIO + RANK;
        let package = adding(&format!("#[save(id = 2)] new: {ty}"), &rest);
        assert_eq!(lint(&package.path("")), "", "{value}");
    }
}

#[test]
fn a_default_that_cannot_be_worked_out_needs_a_word_or_a_hook() {
    for (field, rest) in [
        ("#[save(id = 2)] new: u64", default("rand::random()")),
        ("#[save(id = 2)] new: Vec<u16>", default("vec![1; count()]")),
        ("#[save(id = 2)] new: Option<u8>", default("Some(0)")),
        ("#[save(id = 2)] new: u8", default("ring()") + "fn ring() -> u8 { ring() }"),
        ("#[save(id = 2)] #[default = 3] new: u8", String::new()),
        ("#[save(id = 2)] #[educe(Default = 3)] new: u8", String::new()),
        ("#[save(id = 2, as = u8)] new: std::num::NonZeroU8", String::new()),
    ] {
        let package = adding(field, &rest);
        assert_asks(&package, "write `#[save(default)]`");
        package.replace(
            "src/lib.rs",
            "version = 2)]",
            "version = 2)] #[migration(1 -> 2 { custom Game })]",
        );
        assert_eq!(codes(&package.path("")), ["hook-missing"]);
        let settled = adding(&field.replace("id = 2", "id = 2, default"), &rest);
        assert_eq!(lint(&settled.path("")), "");
    }
}

#[test]
fn a_serde_default_is_written_out_from_the_first_version_on() {
    let one = "fn one() -> f32 { 1.0 }";
    assert_asks(
        &first_draft("#[save(id = 2)] #[serde(default = \"one\")] new: f32", one),
        "default = 1.0",
    );
    assert_asks(
        &first_draft("#[save(id = 2)] #[serde(default)] new: Audio", AUDIO),
        "default = 0.8",
    );
    assert_asks(
        &first_draft("#[save(id = 2)] #[serde(default)] new: Mode", MODE),
        "default = Hard",
    );

    let whole = first_draft("#[save(id = 2)] new: u8", &default("0"));
    assert_eq!(lint(&whole.path("")), "");
    whole.replace("src/lib.rs", "struct Game", "#[serde(default)] struct Game");
    assert_asks(&whole, "default = 1");
}

#[test]
fn a_skipped_field_is_asked_for_the_value_that_rust_gives_it() {
    let package = first_draft("#[save(skip)] new: f32", &default("1.5"));
    assert_asks(&package, "`#[save(skip, default = 1.5)]`");
    package.replace("src/lib.rs", "skip", "skip, default");
    assert_eq!(lint(&package.path("")), "");
}

#[test]
fn the_games_own_enum_may_hide_only_behind_one_that_derives() {
    let rest = format!("enum Class {{ Knight, Thief }}\ntype Job = Class;\n{MODE}");
    let rest = rest + "#[derive(Save)] struct Code(u8);
        mod hero { pub struct Pick(super::Job); pub struct Hero { pick: Pick, next: Option<Box<Hero>> } }
        struct Id<T>(u32, PhantomData<T>);";
    for field in [
        "as = u8)] new: Class",
        "as = String)] new: Job",
        "as = u8)] new: Mode",
        "as = Code)] new: Class",
        "as = u8)] new: Option<Class>",
        "as = u8)] new: Box<hero::Pick>",
        "as = u16)] new: (u8, [hero::Hero; 2])",
        "as = u8)] new: EnumSet<Class>",
    ] {
        assert_asks(
            &first_draft(&format!("#[save(id = 2, {field}"), &rest),
            "`as` hides the variants",
        );
    }
    for field in [
        "as = Mode)] new: Class",
        "as = Option<Mode>)] new: hero::Pick",
        "as = u32)] new: Id<hero::Hero>",
    ] {
        assert_eq!(lint(&first_draft(&format!("#[save(id = 2, {field}"), &rest).path("")), "");
    }
}

#[test]
fn an_enum_of_a_schema_file_may_not_hide_either() {
    let package =
        first_draft("#[save(id = 2, as = u8)] new: Class", "savewright::include_schema!();");
    package.write("schemas/class.saveschema", "enum Class { 0 Knight  1 Thief }");
    assert_asks(&package, "`as` hides the variants of `Class`");
    package.write("schemas/class.saveschema", "newtype Class = Job?  enum Job { 0 Knight }");
    assert_asks(&package, "`as` hides the variants of `Job`");
}

#[test]
fn what_was_released_before_these_checks_is_still_accepted() {
    let package = first_draft("#[save(id = 2)] class: u8, #[save(id = 3)] new: f32", "");
    let dir = &package.path("");
    release(dir);
    let fields =
        "#[save(id = 2, as = u8)] class: Class,\n#[save(id = 3)] #[serde(default)] new: Loud";
    let rest = "enum Class { Knight } type Loud = f32; fn one() -> f32 { 1.0 }";
    package.write("src/lib.rs", game(1, &fields.replace("default", "default = \"one\""), rest));
    assert!(
        codes(dir).is_empty() && lint(dir).starts_with("warning[invalid-type]"),
        "{}",
        lint(dir)
    );
    package.write("src/lib.rs", game(2, fields, rest));
    assert_eq!(codes(dir), ["invalid-type"], "the next draft must bring the enum out");
}

#[test]
fn each_error_shows_both_places_and_the_line_to_write() {
    let packages = [
        adding("#[save(id = 2)] new: f32,", &default("0.8")),
        adding("#[save(id = 2)] new: Audio,", AUDIO),
        adding("#[save(id = 2)] new: u64,", &default("rand::random()")),
        first_draft(
            "#[save(id = 2)] #[serde(default = \"one\")] new: f32,",
            "fn one() -> f32 { 1.0 }",
        ),
        first_draft("#[save(skip)] new: f32,", &default("1.5")),
        first_draft("#[save(id = 2, as = u8)] new: Class,", "enum Class { Knight, Thief }"),
        first_draft(
            "#[save(id = 2)] new: Pair,",
            "#[derive(Save)]\nstruct Pair(u8, #[serde(skip)] u8);",
        ),
    ];
    insta::assert_snapshot!(packages.map(|package| lint(&package.path(""))).join("\n\n"));
}
