//! Holds the mend of an excerpt against that of the whole payload.

use std::collections::{BTreeMap, BTreeSet};

use savewright_model::{Range, Type};

use crate::file::mend::{mend, mend_excerpt};
use crate::payload::codec::{self as sw, Audit, Form, Keyed, Ref, Registry, Value};
use crate::payload::convert::encode_or;
use crate::payload::excerpt::Excerpt;
use crate::payload::transcoder::tests::Codec;
use crate::tools::Choices;
use crate::{ErrorKind, Limits, Mend, Warning};

const SCHEMA: &str = "
    struct R { 1 day: u8 @range(0..=99)  2 mobs: list<Mob>  3 rooms: map<Name, Room>
               4 heights: map<u32, u8> @range(0..=99)  5 camps: map<(i32, i32), Room>
               6 teams: set<list<ref<Tag>?>>  7 tags: list<Tag> @max_len(40) }
    struct Room { 1 mobs: list<Mob>  2 boss: ref<Mob> }
    struct Mob { 1 id: i32 @key @range(-5000..=5000)  2 name: Name  3 pal: ref<Mob>?
                 4 foes: list<ref<Mob>> @max_len(3)  5 pets: list<Mob>  6 tag: ref<Tag>? }
    struct Tag { 1 name: Name @key }
    newtype Name = string @max_len(12)";

/// A struct as the compiler would print it.
macro_rules! message {
    ($name:ident { $($id:literal $field:ident: $ty:ty,)* } |$this:ident, $audit:ident| $checks:block) => {
        #[derive(Default)]
        struct $name { $($field: $ty,)* }

        impl Value for $name {
            const IS_STRUCT: bool = true;

            fn describe(_: &mut Registry) -> Type {
                Type::Named(stringify!($name).into())
            }

            fn audit(&self, $audit: &mut Audit) {
                let $this = self;
                $checks
            }

            crate::__frozen_methods! { #[inline] $($id $field: Form::PLAIN;)* }
        }
    };
}

const PERCENT: Range = Range::Int { min: 0, max: 99 };

message!(R {
    1 day: u8,
    2 mobs: Vec<Mob>,
    3 rooms: BTreeMap<Name, Room>,
    4 heights: BTreeMap<u32, u8>,
    5 camps: BTreeMap<(i32, i32), Room>,
    6 teams: BTreeSet<Vec<Option<Ref<Tag>>>>,
    7 tags: Vec<Tag>,
} |this, audit| {
    audit.expect(<_ as Value>::is_within(&this.day, PERCENT, Form::PLAIN));
    audit.expect(<_ as Value>::is_within(&this.heights, PERCENT, Form::PLAIN));
    audit.expect(this.tags.len() <= 40);
});

message!(Room { 1 mobs: Vec<Mob>, 2 boss: Ref<Mob>, } |_this, _audit| {});

message!(Mob {
    1 id: i32,
    2 name: Name,
    3 pal: Option<Ref<Mob>>,
    4 foes: Vec<Ref<Mob>>,
    5 pets: Vec<Mob>,
    6 tag: Option<Ref<Tag>>,
} |this, audit| {
    audit.expect(<_ as Value>::is_within(&this.id, Range::Int { min: -5000, max: 5000 }, Form::PLAIN));
    audit.key::<Self>(&<_ as Value>::sort_key(&this.id, Form::PLAIN));
    audit.expect(this.foes.len() <= 3);
});

message!(Tag { 1 name: Name, } |this, audit| { audit.key::<Self>(&<_ as Value>::sort_key(&this.name, Form::PLAIN)) });

impl Keyed for Mob {
    type Key = i32;

    fn key(&self) -> &i32 {
        &self.id
    }
}

impl Keyed for Tag {
    type Key = Name;

    fn key(&self) -> &Name {
        &self.name
    }
}

#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct Name(String);

impl Value for Name {
    const ORDERED: bool = true;

    fn describe(_: &mut Registry) -> Type {
        Type::Named("Name".into())
    }

    fn audit(&self, audit: &mut Audit) {
        audit.expect(self.0.len() <= 12);
    }

    crate::__forward_methods! { inner: String, form: |form| form, get: |this| &this.0, wrap: Self }
}

/// Draws a world in which one thing in about `rarity` is wrong.
struct Draw {
    choices: Choices,
    rarity: u64,
    mobs: i32,
}

impl Draw {
    fn below(&mut self, end: u64) -> u64 {
        self.choices.up_to(end - 1)
    }

    /// Gives `right`, or now and then one of `wrong`.
    fn mostly<T, const N: usize>(&mut self, right: T, wrong: [T; N]) -> T {
        let index = self.below(self.rarity * N as u64) as usize;
        wrong.into_iter().nth(index).unwrap_or(right)
    }

    /// Cutting the first of the wrong ones gives the right one.
    fn name(&mut self, number: u64) -> Name {
        let right = format!("{number:012}");
        Name(self.mostly(right.clone(), [right + "!", "x".repeat(20), format!("{:012}", 1)]))
    }

    fn mob_ref(&mut self) -> Ref<Mob> {
        let right = self.below(200) as i32 - 100;
        Ref::new(self.mostly(right, [4000, -4000, 5000, 6000]))
    }

    fn tag_ref(&mut self) -> Option<Ref<Tag>> {
        let number = self.below(60);
        (number < 30).then(|| Ref::new(self.name(number)))
    }

    fn mobs(&mut self, count: u64) -> Vec<Mob> {
        (0..count).map(|_| self.mob()).collect()
    }

    fn mob(&mut self) -> Mob {
        self.mobs += 1;
        let (foes, pets) = (self.below(3), if self.below(200) == 0 { 20 } else { 0 });
        Mob {
            id: self.mostly(self.mobs - 101, [0, 77, 6000]),
            name: self.name(0),
            pal: (self.below(2) == 0).then(|| self.mob_ref()),
            foes: (0..self.mostly(foes, [5])).map(|_| self.mob_ref()).collect(),
            pets: self.mobs(pets),
            tag: self.tag_ref(),
        }
    }

    fn room(&mut self) -> Room {
        let count = self.below(8);
        Room { mobs: self.mobs(count), boss: self.mob_ref() }
    }

    fn world(&mut self) -> R {
        let often = self.below(20);
        R {
            day: if often == 0 { 200 } else { 1 },
            mobs: self.mobs(250),
            rooms: (0..20).map(|number| (self.name(number), self.room())).collect(),
            heights: (0..60).map(|at| (at, if often == 1 && at == 30 { 200 } else { 1 })).collect(),
            camps: (0..3).map(|at| ((at, -at), self.room())).collect(),
            teams: (0..3).map(|_| (0..12).map(|_| self.tag_ref()).collect()).collect(),
            tags: (0..if often == 2 { 50 } else { 30 })
                .map(|number| Tag { name: self.name(number) })
                .collect(),
        }
    }
}

type Outcome = (Vec<u8>, Vec<Warning>, Vec<Mend>);

/// Returns how long the excerpt is and what its mend gives, unless the value is sound or the whole
/// payload is needed. That must be what the mend of the whole gives.
fn mend_both_ways(value: &R, judges_refs: bool) -> Option<(usize, Outcome)> {
    let (limits, transcoder, mut result) = (&Limits::default(), &codec().0, None);
    // Marks must not depend on what the buffer held before.
    let encoded = encode_or(value, &mut vec![0; 3], limits, judges_refs, &mut |written, audit| {
        let (mut quick, mut slow) = (Outcome::default(), Outcome::default());
        let (found, mends) = (judges_refs.then_some(&mut quick.1), &mut quick.2);
        let Some(bytes) = mend_excerpt(written, audit, transcoder, limits, found, mends) else {
            assert_eq!(quick, Outcome::default());
            return Ok(Vec::new());
        };
        quick.0 = bytes;
        let found = judges_refs.then_some(&mut slow.1);
        slow.0 = mend(written, audit, &|| Ok(transcoder), limits, found, &mut slow.2)?;
        assert_eq!((&quick.1, &quick.2), (&slow.1, &slow.2));
        assert!(quick.0 == slow.0);
        let excerpt = Excerpt::of(written, audit, transcoder, limits, judges_refs).unwrap();
        result = Some((excerpt.bytes.len(), quick));
        Ok(Vec::new())
    });
    encoded.unwrap();
    result
}

fn codec() -> &'static Codec {
    static CODEC: std::sync::LazyLock<Codec> = std::sync::LazyLock::new(|| Codec::new(SCHEMA));
    &CODEC
}

#[test]
fn an_excerpt_gives_the_bytes_warnings_and_mends_of_the_whole() {
    let (mut with_warnings, mut with_mends) = (0, 0);
    for seed in 0..300 {
        let rarity = [300, 1000, 3000][seed as usize % 3];
        let world = Draw { choices: Choices::seeded(seed), rarity, mobs: 0 }.world();
        if let Some((_, (_, warnings, mends))) = mend_both_ways(&world, seed % 4 != 0) {
            with_warnings += usize::from(!warnings.is_empty());
            with_mends += usize::from(!mends.is_empty());
        }
    }
    assert!(with_warnings > 50 && with_mends > 50, "{with_warnings}, {with_mends}");
}

#[test]
fn one_fault_takes_only_its_neighbours_through_the_transcoder() {
    let faults: [(fn(&mut R), _); 5] = [
        (|it| it.day = 200, "day"),
        (|it| it.mobs[900].pal = Some(Ref::new(-1)), "mobs[900].pal"),
        (|it| it.mobs[900].id = 5, "mobs[900]"),
        (|it| it.mobs[900].foes = vec![Ref::new(1); 4], "mobs[900].foes"),
        (
            |it| it.rooms.values_mut().for_each(|room| room.mobs[500].name.0.push('!')),
            "rooms[\"\"].mobs[500].name",
        ),
    ];
    for (spoil, path) in faults {
        let mob = |id| Mob { id, name: Name("x".repeat(12)), ..Mob::default() };
        let room = Room { mobs: (1000..2000).map(mob).collect(), ..Room::default() };
        let (mobs, rooms) = ((0..1000).map(mob).collect(), [(Name::default(), room)].into());
        let mut world = R { mobs, rooms, ..R::default() };
        spoil(&mut world);
        let (len, (payload, warnings, mends)) = mend_both_ways(&world, true).expect(path);
        let paths = warnings.iter().map(|it| &it.path).chain(mends.iter().map(|it| &it.path));
        assert_eq!(Vec::from_iter(paths.map(ToString::to_string)), [path]);
        assert!(len < payload.len() / 50, "{len} of {} for {path}", payload.len());
    }
}

/// The record at which the writer stops is empty, so it seems to repeat the key 0.
#[test]
fn what_nests_too_deep_fails_the_save_and_is_not_mended_away() {
    let (limits, transcoder) = (&Limits { depth: 4, ..Limits::default() }, &codec().0);
    let mob = |id, pets| Mob { id, pets, ..Mob::default() };
    for (count, day) in [(0, 1), (0, 200), (1000, 1), (1000, 200)] {
        let mut mobs = (0..5).rev().fold(Vec::new(), |pets, id| vec![mob(id, pets)]);
        mobs.extend((5..count).map(|id| mob(id, Vec::new())));
        let world = R { day, mobs, ..R::default() };
        let encoded = encode_or(&world, &mut Vec::new(), limits, false, &mut |written, audit| {
            let mends = &mut Vec::new();
            assert_eq!(mend_excerpt(written, audit, transcoder, limits, None, mends), None);
            mend(written, audit, &|| Ok(transcoder), limits, None, mends)
        });
        assert_eq!(encoded.unwrap_err().kind(), ErrorKind::Limit, "{count} mobs on day {day}");
    }
}
