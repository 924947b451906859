//! What golden saves hold, and when `release` writes them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use savewright::__tools::{Choices, Sampler, Transcoder};
use savewright::Limits;
use savewright_compiler::driver;
use savewright_compiler::project::Project;
use savewright_model::Schema;
use savewright_tests::Scratch;
use serde_json::Value;

use crate::protobuf::corpus::{cases, text};

const FILE: &str = "schemas/game.saveschema";
const SCHEMA: &str = "
save Game version 1 {
    1 level: u16 = 10 @range(1..=99)
    2 name: string @max_len(20)
    3 hardcore: bool = true
    4 entities: list<Entity>
    5 pet: ref<Entity>?
    6 volume: Ratio
    7 balance: Ratio? @range(0.25..=0.5)
    8 facing: f32 @quantize(0.0..360.0, 8)
    9 perks: Perks
    10 slots: list<bool> @max_len(5)
    11 trades: map<Item, Item> @range(0..=3)
    12 tags: set<string> @max_len(32)
    13 days: set<[bool; 3]> @max_len(8)
}
struct Entity { 1 id: u8 @key  2 weapon: Weapon?  3 heat: map<string, i8> @range(-5..=5) }
enum Weapon { 0 Fists  1 Sword { 1 edge: u8 @range(0..=7) }  2 Pair(list<Weapon>)  Other @other }
flags Perks { 0 Fast  63 Lucky }
newtype Item = u16
newtype Ratio = f32 @range(0.0..=1.0)
";

fn released(schema: &str) -> Scratch {
    let folder = Scratch::empty();
    folder.write(FILE, schema);
    folder.savewright("release").exited(0);
    folder
}

fn goldens(folder: &Scratch) -> BTreeMap<String, Vec<u8>> {
    let entries = fs::read_dir(folder.path("schemas/golden")).unwrap().map(Result::unwrap);
    entries
        .map(|entry| (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap()))
        .collect()
}

/// Every `name=value` in a save, and every `name#length`.
fn facts(name: &str, value: &Value, into: &mut BTreeSet<String>) {
    match value {
        Value::Object(fields) => {
            for (field, value) in fields {
                facts(if matches!(name, "heat" | "trades") { name } else { field }, value, into);
            }
        }
        Value::Array(items) => {
            into.insert(format!("{name}#{}", items.len()));
            items.iter().for_each(|item| facts(name, item, into));
        }
        Value::String(text) => {
            into.extend([format!("{name}#{}", text.len()), format!("{name}={text}")])
        }
        plain => drop(into.insert(format!("{name}={plain}"))),
    }
}

#[test]
fn between_them_they_use_every_variant_and_reach_every_bound() {
    let (folder, mut seen) = (released(SCHEMA), BTreeSet::new());
    for name in goldens(&folder).keys() {
        let verified = folder.savewright(&format!("verify schemas/golden/{name}")).exited(0);
        assert!(!format!("{verified:?}").contains("warning"), "{verified:?}");
        let shown = folder.savewright(&format!("show schemas/golden/{name}")).exited(0);
        facts("", &shown.stdout.parse::<Value>().unwrap()["data"], &mut seen);
    }
    let expected = "level=1 level=99 name#0 name#20 hardcore=false hardcore=true volume=0.0 volume=1.0 \
        balance=0.25 balance=0.5 balance=null facing=0.0 facing=358.59375 perks=Fast perks=Lucky \
        slots#5 tags#32 days#8 weapon=Fists edge=0 edge=7 id=70000 heat=-5 heat=5 trades=0 trades=3";
    for fact in expected.split_whitespace() {
        assert!(seen.contains(fact), "{fact} is not among {seen:?}");
    }
    assert!(seen.iter().any(|fact| fact.starts_with("Pair#") && fact != "Pair#0"));
    assert!(seen.iter().any(|fact| fact.starts_with("pet=") && fact != "pet=null"));
}

fn schema_of(text: &str) -> Schema {
    let mut project = Project::default();
    project.add(FILE, text);
    let checked = driver::check(&project, &driver::Options::default()).checked.unwrap();
    checked.roots[0].timeline.current().schema.clone()
}

#[test]
fn golden_and_random_saves_hold_equal_elements() {
    let schema = schema_of(
        "save Game version 1 {
            1 bag: list<Stack>  2 pair: list<uuid> @max_len(2)  3 mobs: list<Mob>
            4 stock: map<uuid, u64>  5 seen: set<uuid>  6 job: Job?
        }
        struct Stack { 1 kind: uuid  2 count: u64 = 1  3 owner: ref<Mob>? }
        struct Mob { 1 id: u32 @key  2 soul: uuid }
        enum Job { 0 Haul { 1 loads: list<uuid> }  1 Idle }",
    );
    let has_equal =
        |items: Vec<&Value>| (1..items.len()).any(|at| items[..at].contains(&items[at]));
    let repeats = |payload: &Vec<u8>| {
        let json = Transcoder::of_root(&schema).to_json(payload, &Limits::default()).unwrap();
        let game: Value = json.parse().unwrap();
        let list = |path| game.pointer(path).and_then(Value::as_array).into_iter().flatten();
        let (bag, stock): (Vec<_>, _) =
            (list("/bag").collect(), game["stock"].as_object().unwrap());
        let found = [
            ("neighbours", bag.windows(2).any(|two| two[0] == two[1])),
            ("apart", bag.windows(3).any(|three| three[0] == three[2] && three[0] != three[1])),
            ("short list", has_equal(list("/pair").collect())),
            ("but for the key", has_equal(list("/mobs").map(|mob| &mob["soul"]).collect())),
            ("map values", has_equal(stock.values().collect())),
            ("two collections", list("/seen").any(|id| stock.contains_key(id.as_str().unwrap()))),
            ("in a variant", has_equal(list("/job/Haul/loads").collect())),
        ];
        found.into_iter().filter_map(|(kind, is_found)| is_found.then_some(kind))
    };
    let sampler = Sampler::new(&schema);
    let random = (0..256).map(|seed| sampler.sample(&mut Choices::seeded(seed)).unwrap());
    for payloads in [sampler.goldens().unwrap().payloads, random.collect()] {
        let seen: BTreeSet<_> = payloads.iter().flat_map(repeats).collect();
        assert_eq!(seen.len(), 7, "{seen:?}");
    }
}

#[test]
fn random_saves_reach_bounds_that_are_too_large_for_golden_ones() {
    let fields = "1 bio: string @max_len(65536)  2 mobs: list<Mob> @max_len(1024)  3 seen: set<u32> @max_len(500)";
    let schema =
        &schema_of(&format!("save Game version 1 {{ {fields} }} struct Mob {{ 1 id: u32 @key }}"));
    let (sampler, mut seen) = (Sampler::new(schema).reaching_max_len(), BTreeSet::new());
    for seed in 0..12 {
        let payload = sampler.sample(&mut Choices::seeded(seed)).unwrap();
        let json = Transcoder::of_root(schema).to_json(&payload, &Limits::default()).unwrap();
        facts("", &json.parse().unwrap(), &mut seen);
    }
    for fact in ["bio#65536", "mobs#1024", "seen#500"] {
        assert!(seen.contains(fact), "{fact}");
    }
}

#[test]
fn in_random_schemas_only_refs_can_be_missed() {
    for case in cases(150, true) {
        let has_refs = case.schema.has_refs();
        let missed = Sampler::new(&case.schema).goldens().unwrap().missed;
        assert!(has_refs || missed.is_empty(), "{missed:?} in\n{}", text(&case.schema));
    }
}

#[test]
fn one_schema_gives_the_same_files_every_time() {
    assert!(goldens(&released(SCHEMA)) == goldens(&released(SCHEMA)));
}

#[test]
fn a_release_keeps_older_ones_and_replaces_those_that_are_missing_or_from_another_branch() {
    let folder = released("save Game version 1 { 1 gold: u32 }");
    let first = goldens(&folder);
    folder.write(FILE, "save Game version 2 { 1 gold: u64 }");
    folder.savewright("release").exited(0).said("schemas/golden/game-v2-");
    let both = goldens(&folder);
    assert!(both.len() > first.len() && first.iter().all(|(name, bytes)| both[name] == *bytes));

    fs::remove_dir_all(folder.path("schemas/golden")).unwrap();
    let foreign = goldens(&released(SCHEMA));
    folder.write("schemas/golden/game-v1-9.sav", &foreign["game-v1-1.sav"]);
    folder.savewright("release").exited(0);
    assert!(goldens(&folder) == both);
}

#[test]
fn what_cannot_be_shown_is_named_and_does_not_stop_a_release() {
    let folder = Scratch::empty();
    folder.write(FILE, "save Game version 1 { 1 pet: ref<Pet>? } struct Pet { 1 id: u8 @key }");
    folder.savewright("release").exited(0).said("every kind of value of Game.pet");
    folder.write("schemas/pair.saveschema", "save Herd version 1 { 1 pets: [Pet; 300] }");
    folder.savewright("release").exited(0).said("version 1 of `Herd` gets no golden save");
}
