//! What the compiler makes of generic types, mirrors and lengths, with no build.

use savewright_tests::Scratch;

use crate::package::{self, check, codes, lint, release, scaffold};

const LIB: &str = "src/lib.rs";

const GRIDS: &str = "
#[derive(Save)]
#[save(root, version = 1)]
struct Game {
    #[save(id = 1)] ground: Grid<Tile>,
    #[save(id = 2)] fog: Vec<Grid<u8>>,
}

#[derive(Save)]
struct Grid<T> {
    #[save(id = 1)] w: u8,
    #[save(id = 2)] cells: Vec<T>,
    #[save(id = 3)] dirty: bool,
}

#[derive(Save)]
struct Tile(u16);
";

fn released(source: &str) -> Scratch {
    let package = package::with(&[(LIB, source)]);
    release(&package.path(""));
    package
}

/// Lists the declarations of the only root, but for its own.
fn names(package: &Scratch) -> Vec<String> {
    let dir = &package.path("");
    let checked = check(dir).1.checked.unwrap_or_else(|| panic!("{}", lint(dir)));
    checked.types.iter().map(|(name, _)| name.to_owned()).filter(|name| name != "Game").collect()
}

fn game(fields: &str, rest: &str) -> Scratch {
    let root = format!(
        "#[derive(Save)] #[save(root, version = 1)] struct Game {{ #[save(id = 1)] all: {fields} }}"
    );
    package::with(&[(LIB, &format!("{root}\n{rest}"))])
}

/// Releases a game, and changes the type of its field in a draft.
fn changed(old: &str, new: &str, rest: &str) -> Scratch {
    let package = game(old, rest);
    release(&package.path(""));
    package.replace(LIB, &format!("all: {old}"), &format!("all: {new}"));
    package.replace(LIB, "version = 1", "version = 2");
    package
}

#[test]
fn one_change_gives_one_error_and_one_rule_for_all_uses() {
    let package = released(GRIDS);
    let dir = &package.path("");
    package.replace(LIB, "w: u8,", "width: u8,\n    height: u8,");
    assert_eq!(codes(dir), ["id-invalid", "name-changed", "version-not-raised"]);
    scaffold(dir);
    let source = package.read(LIB);
    assert_eq!((source.matches("rename").count(), source.matches("id = 4").count()), (1, 1));
    assert!(source.contains("rename Grid.w -> width"), "{source}");
    release(dir);
    let history = package.read("schemas/game.history");
    assert!(
        history.contains("rename Grid_Tile.w -> width\n    rename Grid_u8.w -> width"),
        "{history}"
    );
}

#[test]
fn an_id_that_a_generic_type_retired_stays_retired() {
    let package = released(GRIDS);
    let dir = &package.path("");
    package.replace(LIB, "#[save(id = 3)] dirty: bool,", "");
    package.replace(
        LIB,
        "version = 1)]",
        "version = 2)]\n#[migration(1 -> 2 { drop Grid.dirty })]",
    );
    release(dir);
    package.replace(LIB, "cells: Vec<T>,", "cells: Vec<T>,\n    lit: bool,");
    scaffold(dir);
    assert!(package.read(LIB).contains("#[save(id = 4)]\n    lit"));
    package.replace(LIB, "id = 4", "id = 3");
    assert_eq!(codes(dir), ["id-reused"]);
}

#[test]
fn renaming_a_generic_type_or_its_argument_takes_one_rule_each() {
    let package = released(GRIDS);
    package.write(LIB, GRIDS.replace("Grid", "Board").replace("Tile", "Square"));
    let rules =
        "version = 2)]\n#[migration(1 -> 2 { rename Grid -> Board  rename Tile -> Square })]";
    package.replace(LIB, "version = 1)]", rules);
    assert_eq!(names(&package), ["Board_Square", "Board_u8", "Square"]);
}

#[test]
fn a_rule_can_name_one_use_and_passes_over_one_that_is_gone() {
    let package = released(GRIDS);
    package.replace(LIB, "#[save(id = 2)] fog: Vec<Grid<u8>>,", "");
    package.replace(LIB, "#[save(id = 3)] dirty: bool,", "");
    package.replace(LIB, "w: u8", "width: u8");
    let rules = "drop Game.fog  drop Grid.dirty  rename Grid_Tile.w -> width";
    package.replace(
        LIB,
        "version = 1)]",
        &format!("version = 2)]\n#[migration(1 -> 2 {{ {rules} }})]"),
    );
    assert_eq!(names(&package), ["Grid_Tile", "Tile"]);
}

#[test]
fn the_default_of_a_generic_type_is_held_against_a_new_field() {
    let package = released(GRIDS);
    package.replace(LIB, "dirty: bool,", "dirty: bool,\n    #[save(id = 4)] zoom: u8,");
    package.replace(LIB, "version = 1", "version = 2");
    let default = "impl<T: Fn() -> u8> Default for Grid<T> where T: Copy {
        fn default() -> Self { Self { w: 0, cells: vec![], dirty: false, zoom: 2 } }
    }";
    package.write(LIB, package.read(LIB) + default);
    assert_eq!(codes(&package.path("")), ["invalid-default"]);
}

#[test]
fn a_new_field_that_old_saves_could_not_fill_is_refused() {
    let mirror = "#[derive(Save)] #[save(remote = paint::Colour)] struct Rgb(u8, u8, u8);";
    for (ty, more, answer) in [
        ("(u8, NonZeroU32)", "", None),
        ("NonZeroU32", "", Some(", default = 1")),
        ("NonZeroU32", ", default = 0", None),
        ("NonZeroU128", ", default = 0", None),
        ("Rng", ", serde", Some(", default = Rng::new(1)")),
        ("paint::Colour", "", Some(", default")),
    ] {
        let package = released(&format!("{GRIDS}{mirror}"));
        package.replace(
            LIB,
            "version = 1)]\nstruct Game {",
            &format!("version = 2)]\nstruct Game {{\n    #[save(id = 3{more})] new: {ty},"),
        );
        assert_eq!(codes(&package.path("")), ["invalid-default"], "{ty}");
        if let Some(answer) = answer {
            package.replace(LIB, ")] new", &format!("{answer})] new"));
            assert_eq!(lint(&package.path("")), "");
        }
    }
}

#[test]
fn a_change_that_only_the_rust_type_would_refuse_needs_a_rule() {
    for (old, new) in [
        ("String", "char"),
        ("u32", "NonZeroU32"),
        ("Vec<u16>", "IndexSet<u16>"),
        ("Vec<(u8, u8)>", "IndexMap<u8, u8>"),
        ("ArrayVec<u8, 4>", "ArrayVec<u8, 2>"),
        ("Vec<Option<NonZeroU8>>", "Vec<NonZeroU8>"),
    ] {
        let package = changed(old, new, "");
        assert_eq!(codes(&package.path("")), ["type-changed"], "{new}");
        assert!(!lint(&package.path("")).contains("adapt"), "{new}");
    }
}

#[test]
fn no_rename_leads_into_a_type_that_holds_less_or_means_more() {
    let rest = "#[derive(Save)] struct Id(u32); #[derive(Save)] struct Ids(Vec<u16>);";
    for (old, new, rules) in [
        ("Id", "NonZeroU32", "rename Id -> NonZero_u32"),
        ("Ids", "IndexSet<u16>", "rename Ids -> IndexSet_u16"),
        ("Range<u8>", "RangeInclusive<u8>", "rename Range_u8 -> RangeInclusive_u8"),
        ("NonZeroI8", "NonZeroU8", "rename NonZero_i8 -> NonZero_u8  clamp NonZero_i8"),
        (
            "IndexMap<u16, u8>",
            "IndexMap<u8, u8>",
            "rename IndexMap_u16_u8 -> IndexMap_u8_u8  clamp IndexMap_u16_u8",
        ),
    ] {
        let package = changed(old, new, rest);
        let (dir, draft) = (&package.path(""), package.read(LIB));
        scaffold(dir);
        assert!(package.read(LIB).contains("convert Game.all"), "{}", package.read(LIB));
        let block = format!("version = 2)] #[migration(1 -> 2 {{ {rules} }})]");
        package.write(LIB, draft.replace("version = 2)]", &block));
        assert!(codes(dir).contains(&"type-changed"), "{new}: {}", lint(dir));
    }
    let package = changed("NonZeroU8", "NonZeroU32", "");
    scaffold(&package.path(""));
    assert_eq!(names(&package), ["NonZero_u32"]);
}

#[test]
fn an_array_that_counts_variants_grows_through_a_hook() {
    for (length, rule) in [("Skill::COUNT", "convert"), ("ALL.len()", "convert"), ("N", "adapt")] {
        let rest = "enum Skill { Dig, Cook } const ALL: [Skill; N] = all(); const N: usize = 2;";
        let package = game(&format!("[u16; {length}]"), rest);
        release(&package.path(""));
        package.replace(LIB, "Dig,", "Dig, Fish,");
        package.replace(LIB, "= 2;", "= 3;");
        scaffold(&package.path(""));
        assert!(package.read(LIB).contains(&format!("{rule} Game.all")), "{}", package.read(LIB));
    }
}

#[test]
fn a_serde_field_keeps_the_default_that_older_saves_need() {
    let inner = "#[derive(Save)] struct Inner { #[save(id = 1, serde, default)] rng: Rng }";
    for new in ["#[save(id = 2, serde, default)] new: Rng", "#[save(id = 2)] new: (u8, Inner)"] {
        let package = changed("u8", &format!("u8, {new}"), inner);
        release(&package.path(""));
        package.write(LIB, package.read(LIB).replace("serde, default", "serde"));
        assert!(lint(&package.path("")).contains("saves of version 1 would not load"), "{new}");
        package.replace(LIB, "version = 2)]", "version = 3)]");
        assert_eq!(codes(&package.path("")), ["invalid-default"]);
    }
    let package = game("Inner", inner);
    release(&package.path(""));
    package.replace(LIB, "serde, default", "serde");
    package.replace(LIB, "version = 1", "version = 2");
    assert_eq!(codes(&package.path("")), [""; 0]);
}

#[test]
fn a_variant_that_serde_writes_as_a_number_has_it_as_its_id() {
    let ore = "#[derive(Save, Deserialize_repr)] enum Ore { Tin = 5, Lead, Gold = 1 }";
    let package = game("Ore", ore);
    scaffold(&package.path(""));
    let source = package.read(LIB).replace(['\n', ' '], "");
    assert!(source.contains("id=5)]Tin") && source.contains("id=6)]Lead"), "{source}");
    assert_eq!(names(&package), ["Ore"]);
    package.replace(LIB, "id = 6", "id = 0");
    assert_eq!(codes(&package.path("")), ["id-invalid"]);
}

#[test]
fn a_mirror_cannot_hide_variants_or_replace_a_type_of_std() {
    let hiding =
        "enum Ore { Tin } #[derive(Save)] #[save(remote = Ore, converted)] struct Code(u8);";
    assert_eq!(codes(&game("Ore", hiding).path("")), ["invalid-type"]);
    let mirrors = "
        use std::{sync::Arc, time::Duration};
        #[derive(Save)] #[save(remote = Arc<T>, converted)] struct Shared<T>(T);
        #[derive(Save)] #[save(remote = Duration, converted)] struct Millis(u64);
    ";
    assert_eq!(names(&game("(Arc<str>, Arc<u16>)", mirrors)), ["Shared_u16"]);
    assert_eq!(codes(&game("Duration", mirrors).path("")), ["invalid-type"]);
}

#[test]
fn two_uses_with_one_name_must_have_one_shape() {
    let row = "#[derive(Save)] struct Row<T>(Vec<T>);";
    assert_eq!(codes(&game("(Row<u8>, Row<Wrapping<u8>>)", row).path("")), ["name-duplicate"]);
    assert_eq!(names(&game("(Row<u16>, Row<Box<u16>>)", row)), ["Row_u16"]);
}

#[test]
fn two_keys_of_an_index_map_cannot_become_one_by_a_rule() {
    let package = game(
        "IndexMap<Ore, u8>",
        "#[derive(Save)] enum Ore { #[save(id = 0)] Tin, #[save(id = 1)] Lead }",
    );
    release(&package.path(""));
    package.replace(LIB, "#[save(id = 1)] Lead", "");
    package.replace(
        LIB,
        "version = 1)]",
        "version = 2)] #[migration(1 -> 2 { replace Ore.Lead -> Tin })]",
    );
    assert_eq!(codes(&package.path("")), ["migration-invalid"]);
}

#[test]
fn a_mirror_is_found_by_its_crate_and_its_arguments() {
    let mirrors = "
        use egui::Vec2 as Size;
        type Point<T> = euclid::Point2D<T, World>;
        struct World;
        #[derive(Save)] #[save(remote = egui::Vec2)] struct Extent(f32, f32);
        #[derive(Save)] #[save(remote = tcod::Color)] struct Ink(u8, u8);
        #[derive(Save)] #[save(remote = sdl::Color)] struct Light(u8, u8);
        #[derive(Save)] #[save(remote = Point<f32>)] struct Spot(f32, f32);
        #[derive(Save)] #[save(remote = euclid::Point2D<i8, U>)] struct Step<U>(i8, i8, #[save(skip)] PhantomData<U>);
    ";
    for (ty, name) in [
        ("Size", "Extent"),
        ("sdl::Color", "Light"),
        ("euclid::Point2D<f32, World>", "Spot"),
        ("Point<i8>", "Step"),
    ] {
        assert_eq!(names(&game(&format!("(glam::Vec2, Vec<{ty}>)"), mirrors)), [name]);
    }
    assert_eq!(codes(&game("Color", mirrors).path("")), ["name-duplicate"]);
    assert_eq!(codes(&game("Point<u64>", mirrors).path("")), ["unknown-type"]);
}

#[test]
fn a_length_may_be_a_count_of_variants_or_a_constant_of_a_type() {
    let rest = "
        #[derive(EnumCount)] enum Skill { Dig = 2, Fish, Cook }
        struct Map;
        impl Sized2d for Map { const SIDE: usize = 2 * Self::HALF; }
        impl Map { const HALF: usize = NAMES.len(); }
        const NAMES: &[&str] = &[\"a\", \"b\", \"c\"];
        #[derive(Save)] struct Row<const N: usize>([u8; N]);
    ";
    for (length, name) in
        [("Skill::COUNT", "Row_3"), ("Skill::Cook as usize", "Row_4"), ("Map::SIDE", "Row_6")]
    {
        assert_eq!(names(&game(&format!("Row<{{ {length} }}>"), rest)), [name]);
    }
}

#[test]
fn a_type_with_no_end_of_uses_is_an_error() {
    let nest = "#[derive(Save)] struct Nest<T>(T, Vec<Nest<Vec<T>>>);";
    assert!(codes(&game("Nest<u16>", nest).path("")).contains(&"limit"));
    let fork = "#[derive(Save)] struct Fork<T>(T, Vec<Fork<Vec<T>>>, Vec<Fork<(T, u8)>>);";
    assert!(codes(&game("Fork<u16>", fork).path("")).contains(&"limit"));
}
