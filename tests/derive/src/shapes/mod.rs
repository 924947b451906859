//! A save with each shape of Rust that has no twin of the same name in the schema language.

mod foreign;
mod generics;

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::cmp::{Ordering, Reverse};
use std::collections::{BTreeMap, BinaryHeap, LinkedList};
use std::hash::{BuildHasherDefault, DefaultHasher};
use std::marker::PhantomData;
use std::net::Ipv4Addr;
use std::num::{NonZero, NonZeroI8, NonZeroUsize, Saturating, Wrapping};
use std::ops::{Range, RangeInclusive};
use std::path::PathBuf;
use std::sync::Arc;

use arrayvec::{ArrayString, ArrayVec};
use indexmap::{IndexMap, IndexSet};
use savewright::{Ref, Save};
use smallvec::SmallVec;

pub use self::foreign::*;
pub use self::generics::*;

type Hasher = BuildHasherDefault<DefaultHasher>;

#[derive(Save, Debug)]
#[save(root, version = 2)]
pub struct Shapes {
    #[save(id = 1)]
    pub numbers: Numbers,
    #[save(id = 2)]
    pub holders: Holders,
    #[save(id = 3)]
    pub uses: Uses,
    #[save(id = 4)]
    pub mirrored: Mirrored,
    #[save(id = 5, serde)]
    pub dice: Dice,
    #[save(id = 6, summary)]
    pub title: Box<str>,
    #[save(id = 7, serde, default = vec![7])]
    pub lucky: Vec<u8>,
}

/// What each holder holds, so that a step must go through all of them.
#[derive(Save, Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[save(name = "Gear")]
pub struct Item {
    #[save(id = 1)]
    pub health: u16,
}

#[derive(Save, Debug, PartialEq)]
pub struct Won;

#[derive(Save, Debug, Clone, Copy, PartialEq)]
pub enum Skill {
    #[save(id = 0)]
    Mining,
    #[save(id = 1)]
    Fishing,
    #[save(id = 2)]
    Cooking,
}

impl Skill {
    pub const ALL: [Self; 3] = [Self::Mining, Self::Fishing, Self::Cooking];
    pub const COUNT: usize = Self::ALL.len();
}

#[derive(Save, Debug)]
pub struct Numbers {
    #[save(id = 1)]
    pub sizes: BTreeMap<usize, Vec<(Option<usize>, isize)>>,
    #[save(id = 2)]
    pub wide: (u128, i128),
    #[save(id = 3, default = '@')]
    pub glyph: char,
    #[save(id = 4)]
    pub keys: BTreeMap<char, u128>,
    #[save(id = 5)]
    pub counts: (NonZero<u32>, Option<NonZeroI8>, NonZeroUsize),
    #[save(id = 6)]
    pub ticks: (Wrapping<u32>, Vec<Saturating<u8>>),
    #[save(id = 7)]
    pub levels: [u8; Skill::COUNT],
    #[save(id = 8)]
    pub bonuses: [Skill; Skill::Fishing as usize + 1],
    #[save(id = 9)]
    pub empty: (Won, (), PhantomData<dyn Send>),
    #[save(id = 10)]
    pub texts: (Cow<'static, str>, Arc<str>, PathBuf, ArrayString<4>),
    #[save(id = 11)]
    pub bytes: (Box<[u8]>, SmallVec<[u8; 4]>),
}

#[derive(Save, Debug)]
pub struct Holders {
    #[save(id = 1)]
    pub cells: (Cell<Item>, RefCell<Vec<Item>>),
    #[save(id = 2)]
    pub heap: BinaryHeap<Reverse<Item>>,
    #[save(id = 3)]
    pub slices: (Box<[Item]>, Cow<'static, [Item]>, LinkedList<Item>),
    #[save(id = 4)]
    pub ranges: (Range<Item>, RangeInclusive<u8>),
    #[save(id = 5)]
    pub small: SmallVec<[Item; 2]>,
    #[save(id = 6)]
    pub bounded: ArrayVec<Item, 3>,
    #[save(id = 7)]
    pub ordered: IndexMap<String, Item, Hasher>,
    #[save(id = 8)]
    pub ordered_set: IndexSet<Item, Hasher>,
    #[save(id = 9)]
    pub brown: (hashbrown::HashMap<u8, Item, Hasher>, hashbrown::HashSet<Item, Hasher>),
    #[save(id = 10)]
    pub bevy: bevy_platform::collections::HashMap<u8, Item>,
}

#[derive(Save, Debug)]
pub struct Uses {
    #[save(id = 1)]
    pub items: Grid<Item, 2>,
    #[save(id = 2)]
    pub masks: Grid<BTreeMap<u8, glam::U16Vec2>>,
    #[save(id = 3)]
    pub tree: Tree<'static, Item, u8>,
    #[save(id = 4)]
    pub link: Link<std::fs::File>,
}

#[derive(Save, Debug)]
pub struct Mirrored {
    #[save(id = 1)]
    pub paths: BTreeMap<Ordering, Vec<Option<(u8, glam::U16Vec2)>>>,
    #[save(id = 2)]
    pub rolls: Vec<Result<Item, String>>,
    #[save(id = 3)]
    pub hosts: BTreeMap<Ipv4Addr, Item>,
    #[save(id = 4)]
    pub towns: Vec<Town>,
    #[save(id = 5)]
    pub home: Option<Ref<Town>>,
    #[save(id = 6)]
    pub spares: Vec<(Item, Dice)>,
}

#[derive(Save, Debug)]
pub struct Town {
    #[save(id = 1, key)]
    pub id: TownId,
}
