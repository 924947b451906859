//! The oldest version whose builds may load a save.

use savewright_compiler::diff;

use super::Team;

const FIRST: &str = "
    save G version 1 {
        1 hero: Hero  2 mobs: list<Mob>  3 notes: list<Note>  4 tags: set<Tag>
        5 rooms: map<Spot, Room> @split  6 shut: Shut  7 open: set<Open>  8 marks: Marks
        20 bag: map<u8, Item>  21 left: Ring  22 right: Ring?  23 dice: [Die; 2]  24 mood: Mood
        25 moves: list<Move>  26 pair: (Half, u8)  27 seals: set<Seal>  28 home: Hut
        29 huts: map<u8, Hut> @split  /*G*/
    }
    struct Hero { 1 level: u8 /*Hero*/ }
    struct Mob { 1 id: u8 @key  2 gear: Gear? /*Mob*/ }
    struct Gear { /*Gear*/ }
    struct Note { 1 ink: Ink /*Note*/ }
    struct Ink { /*Ink*/ }
    struct Tag { /*Tag*/ }
    struct Spot { /*Spot*/ }
    struct Room { 1 door: Door /*Room*/ }
    struct Door { /*Door*/ }
    struct Item { /*Item*/ }
    struct Ring { /*Ring*/ }
    struct Die { /*Die*/ }
    struct Half { /*Half*/ }
    struct Seal { 1 id: u8 @key /*Seal*/ }
    struct Hut { /*Hut*/ }
    enum Mood { 0 A { 1 x: u8 /*Mood*/ } }
    enum Move { 0 A { 1 x: u8 /*Move*/ } }
    enum Shut { 0 A /*Shut*/ }
    enum Open { 0 A  Other @other /*Open*/ }
    flags Marks { 0 A /*Marks*/ }";

fn oldest_readers(edits: &[(&str, &str)]) -> Vec<u32> {
    let (mut team, mut schema) = (Team::after(&[FIRST]), FIRST.to_owned());
    for (version, (from, to)) in (1..).zip(edits) {
        let raised = format!("version {}", version + 1);
        schema = schema.replace(from, to).replace(&format!("version {version}"), &raised);
        team.edit(&schema).release();
    }
    team.root().timeline.releases().iter().map(|release| release.oldest_reader.major).collect()
}

#[test]
fn an_addition_that_can_be_put_back_keeps_older_readers() {
    for owner in ["/*G*/", "/*Hero*/", "/*Mob*/", "/*Room*/", "/*Half*/", "/*Seal*/", "/*Mood*/"] {
        assert_eq!(oldest_readers(&[(owner, "9 new: list<Ink>")]), [1, 1], "{owner}");
    }
    assert_eq!(oldest_readers(&[("/*Open*/", "1 B")]), [1, 1]);
}

#[test]
fn any_other_change_raises_the_oldest_reader() {
    for edit in [
        ("/*Note*/", "9 new: u8"),
        ("/*Ink*/", "9 new: u8"),
        ("/*Tag*/", "9 new: u8"),
        ("/*Spot*/", "9 new: u8"),
        ("/*Shut*/", "1 B"),
        ("/*Marks*/", "1 B"),
        ("/*Hero*/", "9 foe: ref<Mob>?"),
        ("/*Hero*/", "9 pets: list<Mob>"),
        ("level: u8", "level: u16"),
        ("level: u8", "level: u8 = 1 @wire(fixed)"),
    ] {
        assert_eq!(oldest_readers(&[edit]), [1, 2], "{edit:?}");
    }
}

fn oldest_reader_after(first: &str, from: &str, to: &str) -> u32 {
    let second = first.replace("version 1", "version 2").replace(from, to);
    Team::after(&[first, &second]).root().timeline.current().oldest_reader.major
}

#[test]
fn another_default_keeps_older_readers_at_any_depth() {
    let edits = [("level: u8", "level: u8 = 1"), ("level: u8 = 1", "level: u8")];
    assert_eq!(oldest_readers(&edits), [1, 1, 1]);
    assert_eq!(oldest_readers(&[("x: u8 /*Move*/", "x: u8 = 3")]), [1, 1]);
    let first = "save G version 1 { 1 e: E } enum E { 1 A  Other @other }";
    assert_eq!(oldest_reader_after(first, "1 A", "0 Z  1 A"), 1);
}

#[test]
fn a_default_that_the_first_savewright_would_misread_raises_the_oldest_reader() {
    let first = "save G version 1 { 1 card: Card @summary  2 e: E }
        struct Card { 1 hero: Hero }  struct Hero { 1 lives: u8 = 3 }
        enum E @wire(int) { 2 A  Other @other }";
    assert_eq!(oldest_reader_after(first, " = 3", ""), 2);
    assert_eq!(oldest_reader_after(first, "2 A", "0 Z  2 A"), 2);
    assert_eq!(oldest_reader_after(first, "2 A", "1 Z  2 A"), 1);
    assert_eq!(oldest_reader_after("save G version 1 { 1 day: u8 = 1 @summary }", " = 1", ""), 2);
}

#[test]
fn a_raised_oldest_reader_stays_raised() {
    let edits = [("/*G*/", "9 a: u8"), ("/*Shut*/", "1 B"), ("/*Hero*/", "9 a: u8")];
    assert_eq!(oldest_readers(&edits), [1, 1, 3, 3]);
}

#[test]
fn a_type_loses_its_identity_once_a_list_holds_it() {
    let edits = [("/*Hero*/", "9 a: u8 /**/"), ("/*G*/", "9 a: list<Hero>"), ("/**/", "10 b: u8")];
    assert_eq!(oldest_readers(&edits), [1, 1, 1, 4]);
}

#[test]
fn a_place_is_no_identity() {
    for owner in ["/*Gear*/", "/*Door*/", "/*Item*/", "/*Ring*/", "/*Die*/", "/*Hut*/", "/*Move*/"]
    {
        assert_eq!(oldest_readers(&[(owner, "9 new: u8")]), [1, 2], "{owner}");
    }
}

#[test]
fn an_entry_has_an_identity_only_while_its_map_is_split() {
    let edits = [("/*Room*/", "9 a: u8 /**/"), ("Room> @split", "Room>"), ("/**/", "10 b: u8")];
    assert_eq!(oldest_readers(&edits), [1, 1, 3, 4]);
}

fn advice(edits: &[(&str, &str)]) -> Vec<String> {
    let raised = FIRST.replace("version 1", "version 2");
    let second = edits.iter().fold(raised, |schema, (from, to)| schema.replace(from, to));
    let root = Team::after(&[FIRST, &second]).root();
    let [old, new] = root.timeline.releases() else { unreachable!() };
    diff::missing_keys(&old.schema, &new.schema, &new.step)
}

#[test]
fn a_key_is_suggested_only_where_it_would_keep_older_readers() {
    let charm = ("/*Item*/", "8 charm: u8  9 curse: u8");
    let expected = "They could not tell which `Item` the new `Item.charm` belongs to. A `@key` on \
                    `Item` would avoid that for the fields added after it.";
    assert_eq!(advice(&[charm, ("/*Mob*/", "9 new: u8")]), [expected]);
    assert_eq!(advice(&[charm, ("level: u8", "level: u16")]), [""; 0]);
    assert!(advice(&[("/*Spot*/", "9 new: u8")])[0].contains("No `@key` would"));
    assert!(advice(&[("/*Move*/", "9 new: u8")])[0].contains("holds a struct with a `@key`"));
}

#[test]
fn an_older_build_loads_no_save_whose_new_collection_has_a_default() {
    let edits = [
        ("/*Hero*/", "2 kits: list<Kit> /*Hero*/ } struct Kit { 1 dice: list<u8> = [1]"),
        ("/*Hero*/", "3 more: list<Kit> /*Hero*/"),
        ("/*Hero*/", "4 kit: Kit /*Hero*/"),
        ("/*Hero*/", "5 dice: set<u8> = [1] /*Hero*/"),
    ];
    assert_eq!(oldest_readers(&edits), [1, 2, 2, 4, 5]);
}
