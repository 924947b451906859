//! Each shape of Rust in src/shapes, through a migration and through both codecs.

mod generics;
mod serde_fields;
mod serde_json_files;

use std::cmp::{Ordering, Reverse};
use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::net::Ipv4Addr;
use std::num::{NonZero, Saturating, Wrapping};

use glam::U16Vec2;
use savewright::__private::derive::first_version;
use savewright::{ErrorKind, Format, Options, Ref, Save, Store};
use savewright_derive_tests::shapes::shapes_history::{v1, v2};
use savewright_derive_tests::shapes::*;

fn old() -> v1::Shapes {
    v1::Shapes::from_json(include_str!("v1.json")).unwrap()
}

fn migrated() -> Shapes {
    savewright::migrate(old()).unwrap().value
}

fn item(health: u16) -> Item {
    Item { health }
}

/// What v1.json becomes.
fn expected() -> Shapes {
    let numbers = Numbers {
        sizes: [(4_000_000_000, vec![(None, -1), (Some(7), 0)])].into(),
        wide: (u128::MAX / 2, i128::MIN),
        glyph: 'Q',
        keys: [('\0', 0), ('é', 1 << 64)].into(),
        counts: (NonZero::<u32>::MIN, NonZero::new(-3), NonZero::new(9).unwrap()),
        ticks: (Wrapping(u32::MAX), vec![Saturating(0), Saturating(255)]),
        levels: [1, 2, 3],
        bonuses: [Skill::Cooking, Skill::Fishing],
        empty: (Won, (), PhantomData),
        texts: ("cow".into(), "arc".into(), "maps/é.png".into(), "four".parse().unwrap()),
        bytes: ([1, 2].into(), [3, 4].into_iter().collect()),
    };
    let holders = Holders {
        cells: (item(1).into(), vec![item(2)].into()),
        heap: [3, 9, 4].map(|health| Reverse(item(health))).into(),
        slices: ([item(5)].into(), vec![item(6)].into(), [item(7)].into()),
        ranges: (item(0)..item(8), 1..=6),
        small: (9..=11).map(item).collect(),
        bounded: [item(12)].into_iter().collect(),
        ordered: [("z".into(), item(13)), ("a".into(), item(14))].into_iter().collect(),
        ordered_set: [item(16), item(15)].into_iter().collect(),
        brown: ([(1, item(17))].into_iter().collect(), [item(18)].into_iter().collect()),
        bevy: [(2, item(19))].into(),
    };
    let mask = BTreeMap::from([(1, U16Vec2::new(4, 5))]);
    let uses = Uses {
        items: Grid { width: 2, cells: [vec![item(20)], vec![]], wraps: true, hovered: None },
        masks: Grid { width: 3, cells: [vec![mask]], wraps: true, hovered: None },
        tree: Tree::Branch(6, "top".into(), vec![Tree::Leaf(item(21))]),
        link: Link { to: Id(77, PhantomData) },
    };
    let mirrored = Mirrored {
        paths: [(Ordering::Less, vec![None, Some((1, U16Vec2::new(2, 3)))])].into(),
        rolls: vec![Ok(item(22)), Err("miss".into())],
        hosts: [(Ipv4Addr::LOCALHOST, item(23))].into(),
        towns: vec![Town { id: TownId(5) }],
        home: Some(Ref::new(TownId(5))),
        spares: vec![(item(24), Dice { state: 1, ..Dice::default() })],
    };
    let odds = [((-1, 2), f32::INFINITY)].into();
    let dice = Dice { state: (1 << 127) + 1, odds, last: Some(None) };
    Shapes { numbers, holders, uses, mirrored, dice, title: "Dawn".into(), lucky: vec![7] }
}

/// A heap and a NaN have no `==`.
#[track_caller]
fn assert_same(found: &Shapes, expected: &Shapes) {
    assert_eq!(format!("{found:#?}"), format!("{expected:#?}"));
}

#[test]
fn every_shape_comes_through_a_migration_with_its_value() {
    assert_same(&migrated(), &expected());
}

#[test]
fn every_shape_comes_back_from_a_binary_and_a_json_save() {
    for format in [Format::Binary, Format::Json] {
        let bytes = Options::new().format(format).to_bytes(&expected()).unwrap();
        let loaded = savewright::from_bytes::<Shapes>(&bytes).unwrap();
        assert_same(&loaded.value, &expected());
        assert_eq!(loaded.warnings, []);
    }
}

#[test]
fn every_shape_is_written_as_its_generated_twin_is() {
    let bytes = expected().encode().unwrap();
    let twin = v2::Shapes::decode(&bytes).unwrap();
    assert_eq!(twin.encode().unwrap(), bytes);
    assert_eq!(v2::Shapes::from_json(&twin.to_json().unwrap()).unwrap(), twin);
}

#[test]
fn the_derive_describes_every_shape_as_the_scan_read_it() {
    let types = |timeline: savewright_model::Timeline| timeline.current().schema.types.clone();
    assert_eq!(types(first_version::<Shapes>()), types(first_version::<v2::Shapes>()));
}

#[test]
fn random_saves_of_every_shape_load() {
    savewright::testing::RandomSaves::new().cases(24).assert::<Shapes>();
}

#[test]
fn a_listing_shows_the_summary_of_a_save_whose_other_sections_have_no_default() {
    let bytes = savewright::to_bytes(&expected()).unwrap();
    assert_eq!(Options::new().preview::<Shapes>(&bytes).unwrap().summary.as_deref(), Some("Dawn"));
}

#[test]
fn a_value_that_its_rust_type_cannot_hold_is_an_error() {
    type Spoil = fn(&mut v1::Shapes);
    let faults: [(Spoil, &str); 3] = [
        (|old| old.numbers.counts.0.0 = 0, "`NonZero` number is 0"),
        (|old| old.holders.ordered.0[1].0 = "z".into(), "`IndexMap` have one key"),
        (|old| old.holders.bounded.0.resize(4, v1::Item { hp: 1 }), "@max_len(3)"),
    ];
    for (spoil, message) in faults {
        let mut old = old();
        spoil(&mut old);
        let error = savewright::migrate(old).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Invalid);
        assert!(error.message().contains(message), "{error}");
    }
    for json in [r#"["ab", 1]"#, r#"["", 1]"#, r#"["a", -1]"#, r#"["a", 1.5]"#] {
        assert_eq!(
            <(char, u128)>::from_json(json).unwrap_err().kind(),
            ErrorKind::Invalid,
            "{json}"
        );
    }
    assert_eq!(char::decode(b"\x0a\x02ab").unwrap_err().kind(), ErrorKind::Invalid);
}

#[test]
fn a_size_is_64_bits_and_is_checked_where_it_has_fewer() {
    let wide = (1u64 << 40, vec![i64::MIN]).encode().unwrap();
    let expected = usize::try_from(1u64 << 40).ok().map(|size| (size, vec![isize::MIN]));
    let found = <(usize, Vec<isize>)>::decode(&wide).map_err(|error| error.kind());
    assert_eq!(found, expected.ok_or(ErrorKind::Invalid));
}

#[test]
fn a_slot_keeps_its_save_while_a_ref_cell_is_borrowed() {
    let folder = savewright_tests::Scratch::empty();
    let mut slot = Store::open(folder.path("saves")).unwrap().slot::<Shapes>("a").unwrap();
    let game = expected();
    slot.save(&game).unwrap();
    let borrow = game.holders.cells.1.borrow_mut();
    assert!(slot.save(&game).unwrap_err().message().contains("borrowed mutably"));
    drop(borrow);
    assert_same(&slot.load().unwrap().value, &game);
}

#[test]
fn a_slot_keeps_its_save_where_a_mend_would_not_load() {
    #[derive(Save, Debug, PartialEq, Eq, Hash)]
    #[save(max_len = 2)]
    struct Tag(String);

    #[derive(Save, Debug, PartialEq)]
    #[save(root, version = 1)]
    struct Game {
        #[save(id = 1)]
        tags: indexmap::IndexMap<Tag, u8>,
    }

    let game = |tags: [&str; 2]| Game { tags: tags.map(|tag| (Tag(tag.into()), 1)).into() };
    let folder = savewright_tests::Scratch::empty();
    let mut slot = Store::open(folder.path("saves")).unwrap().slot::<Game>("a").unwrap();
    slot.save(&game(["abc", "b"])).unwrap();
    assert_eq!(slot.save(&game(["abc", "abd"])).unwrap_err().kind(), ErrorKind::Invalid);
    assert_eq!(slot.load().unwrap().value, game(["ab", "b"]));
}

#[test]
fn a_heap_gives_its_equal_elements_in_the_same_order_after_a_load() {
    #[derive(Save, Clone, Debug, Eq)]
    struct Event(u8, u8);

    impl PartialEq for Event {
        fn eq(&self, other: &Self) -> bool {
            self.0 == other.0
        }
    }

    impl PartialOrd for Event {
        fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
            Some(self.cmp(other))
        }
    }

    impl Ord for Event {
        fn cmp(&self, other: &Self) -> Ordering {
            self.0.cmp(&other.0)
        }
    }

    let mut heap = std::collections::BinaryHeap::new();
    (0..200).for_each(|name| heap.push(Event(name % 3, name)));
    let names = |mut heap: std::collections::BinaryHeap<Event>| {
        Vec::from_iter(std::iter::from_fn(|| Some(heap.pop()?.1)))
    };
    assert_eq!(names(Save::decode(&heap.encode().unwrap()).unwrap()), names(heap));
}
