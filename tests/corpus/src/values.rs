//! What the corpus's saves hold. Earlier editions are compared with it, so it never changes.

use std::time::Duration;

use savewright::{Attachments, Ref, Stamp, THUMBNAIL, Timestamp, Unknown, Uuid};

use crate::game::*;
use crate::old;

/// Signs the signed saves.
pub const KEY: &[u8] = b"the corpus's key";

/// Slot names that need every kind of escape, and one that is too long for a file's name.
pub fn odd_names() -> [String; 3] {
    ["con".into(), " ../Zoë: (a_b-c) ".into(), "long ".repeat(30)]
}

/// The IDs and the time of each single file.
pub fn stamp() -> Stamp {
    let mut stamp = Stamp::BLANK;
    stamp.playthrough = Uuid::from_u128(0x0011_2233_4455_6677_8899_aabb_ccdd_eeff);
    stamp.revision = Uuid::from_u128(2);
    stamp.parent = Some(Uuid::from_u128(1));
    stamp.generation = 1 << 40;
    stamp.created_with = Some(1);
    stamp.saved_at = Timestamp::new(1_800_000_000, 123_456_789).expect("a time");
    stamp
}

/// A thumbnail, and a mod's data.
pub fn attachments() -> Attachments {
    [(THUMBNAIL.into(), b"\x89PNG".into()), ("mod/é".into(), vec![0, 255, 10, 13])].into()
}

/// A value of every type.
pub fn every_type() -> Values {
    let id = Uuid::from_u128(0x67e5_5044_10b1_426f_9247_bb68_0e5f_e0c8);
    let leaf = Node { id: 2, next: Some(Ref::new(1)), children: vec![] };
    Values {
        numbers: Numbers {
            signed: (i8::MIN, i16::MAX, i32::MIN, i64::MIN),
            unsigned: (u8::MAX, u16::MAX, u32::MAX, u64::MAX),
            floats: (0.1, f64::NEG_INFINITY),
            plain: vec![-1, 0, 300],
            packed: vec![1, u32::MAX],
            narrow: -2,
            wide: 1 << 60,
            facing: 90.0,
            lean: -1.0,
            vectors: ([1.0, 2.0], [3.0, 4.0, 5.0], [6.0, 7.0, 8.0, 9.0], [0.0, 0.0, 0.0, 1.0]),
            coins: Coins(1000),
            perks: Perks::Climb | Perks::Fly,
            modes: vec![Mode::Peaceful, Mode::Normal, Mode::Later(Unknown::new(9, &[]))],
        },
        texts: Texts {
            name: "Zoë \"🦊\"\n".into(),
            blob: vec![0, 1, 254, 255],
            id,
            when: Timestamp::new(-86_400, 5).expect("a time"),
            played: Duration::new(3600, 1),
        },
        nested: Nested {
            slots: vec![Some(0), None, Some(7)],
            grid: vec![vec![], vec![-1, 1]],
            cells: [Cell(0, 0), Cell(-1, 2)].into(),
            by_cell: [(Cell(3, 4), vec!["a".into(), String::new()])].into(),
            by_id: [(id, true)].into(),
            by_number: [(-1, None), (0, Some(0.5))].into(),
            rows: [String::new(), "b".into()],
            zero: Some(0),
            none: None,
        },
        shapes: vec![
            Shape::Point,
            Shape::Circle { radius: 3 },
            Shape::Line(Cell(0, 1), Cell(2, 3)),
            Shape::Other(Unknown::new(7, &[8, 1])),
        ],
        nodes: vec![Node { id: 1, next: None, children: vec![leaf] }],
        defaults: Defaults { alive: false, debt: 0, ..Defaults::default() },
        long: vec![],
        last: true,
    }
}

/// The same with a section of several blocks.
pub fn several_blocks() -> Values {
    Values { long: ["a", "b", "c"].map(|letter| letter.repeat(100_000)).into(), ..every_type() }
}

/// A version 1 save that every rule and every hook changes.
pub fn realm() -> old::Realm {
    use old::*;
    let axe = Tool::Axe { edge: 4, owner: "Thornwood".into() };
    let hero = Hero {
        name: "Mira".into(),
        hp: 300,
        mana: 20,
        gold: 70_000,
        level: 99,
        luck: 3,
        speed: 2.6,
        motto: Motto("Zoë!".into()),
        tools: vec![axe, Tool::Sling(5), Tool::Sling(0), Tool::Stick, Tool::Rod { charge: 0.5 }],
        state: State::Cold | State::Cursed | State::Seen,
        pet: Pet { age: 2 },
        items: [(ItemId(1), 10), (ItemId(2), 20)].into(),
        weather: Weather::Other(Unknown::new(6, &[])),
        home: Spot { index: 0x0201 },
    };
    let region = |id| Region { mobs: vec![Mob { id, name: "rat".into() }] };
    let (regions, players) = ([(-1, region(1)), (7, region(2))].into(), [("Zoë".into(), 5)].into());
    Realm { place: "cellar".into(), hero, regions, players }
}

/// What [`realm`] migrates to.
pub fn world() -> World {
    let hero = Hero {
        first_name: "Mira".into(),
        last_name: "Thornwood".into(),
        health: 300,
        wallet: Wallet { gold: 70_000 },
        level: 60,
        luck: 3,
        speed: 3,
        motto: Motto("Zo".into()),
        tools: vec![
            Tool::Axe { sharpness: 4 },
            Tool::Bow(5),
            Tool::Hand,
            Tool::Wand { charge: 50 },
        ],
        state: State::Soaked | State::Frozen,
        pet: Some(Companion { age: 14 }),
        items: [(ItemId(101), 10), (ItemId(102), 20)].into(),
        weather: Weather::Rain,
        home: Spot { x: 1, y: 2 },
        veteran: true,
        lives: 3,
    };
    let region = |id| Region { mobs: vec![Mob { id, name: "rat".into() }] };
    let (regions, players) = ([(-1, region(1)), (7, region(2))].into(), [("Zoë".into(), 5)].into());
    World { place: "cellar".into(), hero, regions, players }
}

/// [`world`] in another place.
pub fn world_at(place: &str) -> World {
    World { place: place.into(), ..world() }
}

/// A world that is large enough for deltas to pay, and what two later saves make of it.
pub fn growing_world() -> [World; 3] {
    let mut first = world();
    let mobs = (100..700).map(|id| Mob { id, name: format!("bat {id}") }).collect();
    first.regions.insert(8, Region { mobs });
    let mut second = first.clone();
    second.regions.remove(&7);
    second.regions.entry(8).or_default().mobs.remove(300);
    let mut third = second.clone();
    third.players.insert("Ann".into(), 6);
    [first, second, third]
}

/// A version 2 profile, whose title version 1 does not know.
pub fn profile() -> Profile {
    Profile { name: "Mira".into(), coins: 10, title: "Dame".into(), ..Profile::default() }
}

/// What the desktop and the laptop make of [`profile`], and the merge of the two.
pub fn parted_profiles() -> [Profile; 3] {
    let with = |badges: &[&str], best, fastest, has_won, coins| {
        let badges = badges.iter().map(|badge| (*badge).into()).collect();
        Profile { badges, best, fastest: Some(fastest), has_won, coins, ..profile() }
    };
    [
        with(&["a"], 9, 50, false, 15),
        with(&["b"], 4, 40, true, 8),
        with(&["a", "b"], 9, 40, true, 13),
    ]
}

/// [`profile`] with another name, which no rule merges.
pub fn profile_of(name: &str) -> Profile {
    Profile { name: name.into(), ..profile() }
}

/// A level past 60 is mended.
pub fn world_with_level(level: u8) -> World {
    let mut world = world();
    world.hero.level = level;
    world
}

/// A vault of version 1, for which each rule of its step has something to do.
pub fn old_vault() -> old::Vault {
    old::Vault {
        owner: None,
        guard: Some("Bran".into()),
        locks: [0, 255],
        codes: [4, -300].into(),
        visitors: vec!["Zoë".into(), "Ada".into(), "Zoë".into()],
        gold: 70_000,
        weight: 0.5,
        relics: vec![old::RelicId(17), old::RelicId(0)],
    }
}

/// What [`old_vault`] becomes, with a warning each for a visitor, the gold and a relic.
pub fn vault() -> Vault {
    Vault {
        owner: "nobody".into(),
        guard: vec!["Bran".into()],
        locks: [0, 255, 7],
        codes: vec![-300, 4],
        visitors: ["Ada".into(), "Zoë".into()].into(),
        gold: 65_535,
        weight: 0.5,
        relics: vec![RelicId(0)],
        dice: vec![2, 1],
        marks: ["a".into(), "b".into()].into(),
        purse: [("gems".into(), vec![]), ("gold".into(), vec![5])].into(),
        gifts: [(1, "torch".into()), (2, "rope".into())].into(),
    }
}

/// A vault whose collections have lost the elements of their defaults.
pub fn emptied_vault() -> Vault {
    Vault { dice: Vec::new(), marks: [].into(), purse: [].into(), ..vault() }
}

/// What a `serde` field holds, with all that JSON has no form for.
pub type Dice = (u128, std::collections::BTreeMap<(i8, bool), f32>, Vec<Option<Option<()>>>);

/// The dice of the scroll.
pub fn dice() -> Dice {
    let odds = [((-1, true), f32::NEG_INFINITY), ((2, false), 0.1)].into();
    (u128::MAX, odds, vec![None, Some(None), Some(Some(()))])
}

/// The types that are stored as their text.
pub fn scroll() -> Scroll {
    Scroll {
        seal: '\0',
        runes: [('\0', 0), ('é', u128::MAX)].into(),
        debt: 0,
        ends: vec![i128::MIN, 0, i128::MAX],
        dice: savewright::Json::of(&dice()).expect("serde reads these types back"),
        ..Scroll::default()
    }
}
