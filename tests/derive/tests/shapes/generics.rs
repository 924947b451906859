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
    ] {
        let package = game(old, "");
        release(&package.path(""));
        package.replace(LIB, old, new);
        package.replace(LIB, "version = 1", "version = 2");
        assert_eq!(codes(&package.path("")), ["type-changed"], "{new}");
    }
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
}
