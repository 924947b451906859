//! A model of a game whose branches make changes, and of what each save must load as.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use serde_json::{Value, json};

/// The types that have members. The first three are structs.
const TYPES: [&str; 5] = ["Game", "Hero", "Pet", "Mood", "Marks"];
const STRUCTS: usize = 3;
/// How many members each type starts with.
const FIRST_MEMBERS: usize = 4;
const FILL: u64 = 7;
const FIX: u64 = 1000;

/// Names a member on every branch: its type, and a number of its own.
pub type Key = (usize, usize);

/// What a branch can do to a member. Each is done once at most, though several branches may take it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    Add,
    AddAndFill,
    Rename,
    Widen,
    Drop,
    Convert,
    Fix,
}

/// One branch's schema.
#[derive(Clone, Debug, Default)]
pub struct Branch {
    pub done: BTreeSet<(Key, Change)>,
    ids: BTreeMap<Key, u32>,
    /// Each ID that this branch has seen, by type.
    used: BTreeSet<(usize, u32)>,
}

impl Branch {
    pub fn first() -> Self {
        let mut branch = Self::default();
        let keys =
            (0..TYPES.len()).flat_map(|ty| (0..FIRST_MEMBERS).map(move |number| (ty, number)));
        keys.for_each(|key| branch.apply(key, Change::Add));
        branch
    }

    fn has(&self, key: Key, change: Change) -> bool {
        self.done.contains(&(key, change))
    }

    fn members(&self, ty: usize) -> impl Iterator<Item = Key> {
        self.ids.keys().copied().filter(move |key| key.0 == ty && !self.has(*key, Change::Drop))
    }

    fn name(&self, key: Key) -> String {
        let stem = [["old_", "new_"], ["Old", "New"]][usize::from(key.0 >= STRUCTS)];
        // A copied hook is doubted if it names a changed field of any type, so no two share a name.
        format!("{}{}{}", stem[usize::from(self.has(key, Change::Rename))], key.0, key.1)
    }

    fn path(&self, key: Key) -> String {
        format!("{}.{}", TYPES[key.0], self.name(key))
    }

    pub fn apply(&mut self, key: Key, change: Change) {
        self.done.insert((key, change));
        if change <= Change::AddAndFill {
            self.give_id(key, 0);
        }
    }

    /// Gives a member the ID that it wants if that is free, and else the next one.
    fn give_id(&mut self, key: Key, wanted: u32) {
        let ids = [wanted].into_iter().filter(|id| *id > 0).chain(10..);
        let id = ids.into_iter().find(|id| self.used.insert((key.0, *id))).unwrap();
        self.ids.insert(key, id);
    }

    /// Takes in another branch. This one keeps its IDs.
    pub fn merge(&mut self, other: &Self) {
        self.done.extend(&other.done);
        let (free, taken): (Vec<_>, Vec<_>) = (other.ids.iter())
            .filter(|(key, _)| !self.ids.contains_key(key))
            .partition(|(key, id)| !self.used.contains(&(key.0, **id)));
        free.into_iter().for_each(|(key, id)| self.give_id(*key, *id));
        self.used.extend(&other.used);
        taken.into_iter().for_each(|(key, _)| self.give_id(*key, 0));
    }

    /// Picks a change. `all` has those of every branch, so that no two contradict each other.
    pub fn pick(
        &self,
        all: &BTreeSet<(Key, Change)>,
        has_hooks: bool,
        rng: &mut Rng,
    ) -> Option<(Key, Change)> {
        use Change::{Add, AddAndFill, Convert, Drop, Fix, Rename, Widen};
        let changes = [Add, Add, AddAndFill, Rename, Rename, Widen, Drop, Convert, Fix, Fix];
        let (ty, change) =
            (rng.usize(..TYPES.len()), changes[rng.usize(..if has_hooks { 10 } else { 7 })]);
        if ty >= STRUCTS && change != Add && change != Rename {
            return None;
        }
        if change <= AddAndFill {
            return Some(((ty, FIRST_MEMBERS + all.len()), change));
        }
        let key = rng.choice(Vec::from_iter(self.members(ty)))?;
        let did = |changes: &[Change]| changes.iter().any(|change| all.contains(&(key, *change)));
        let is_allowed = match change {
            Rename => !did(&[Rename]),
            Widen => !did(&[Widen, Convert]),
            Convert => key.1 < FIRST_MEMBERS && !did(&[Widen, Drop, Convert, Fix]),
            // Another branch's fix is picked again, as a cherry-pick would.
            Fix => !did(&[Drop, Convert]) && !self.has(key, Fix),
            _ => !did(&[Drop, Convert, Fix]),
        };
        is_allowed.then_some((key, change))
    }

    pub fn schema(&self, version: &str) -> String {
        let members = |ty| -> String {
            let line = |key| {
                let ty = match (self.has(key, Change::Convert), self.has(key, Change::Widen)) {
                    _ if ty >= STRUCTS => "",
                    (true, _) => ": string",
                    (_, true) => ": u64",
                    _ => ": u32",
                };
                format!("    {} {}{ty}\n", self.ids[&key], self.name(key))
            };
            self.members(ty).map(line).collect()
        };
        let [game, hero, pet, mood, marks] = [0, 1, 2, 3, 4].map(members);
        format!(
            "save Game version {version} {{\n    1 hero: Hero\n    2 pets: list<Pet>\n    3 moods: list<Mood>\n    \
             4 marks: Marks\n{game}}}\nstruct Hero {{\n{hero}}}\nstruct Pet {{\n{pet}}}\n\
             enum Mood {{\n{mood}}}\nflags Marks {{\n{marks}}}\n"
        )
    }

    /// Gives the rule for a change from this branch to `new`, and the hook that it needs.
    pub fn rule(&self, new: &Self, (key, change): (Key, Change), module: &str) -> (String, String) {
        let (path, ty) = (self.path(key), TYPES[key.0]);
        let (method, rest) = (path.to_lowercase().replace('.', "_"), "_: &mut Context) -> Result");
        match change {
            Change::Add | Change::Widen => Default::default(),
            Change::AddAndFill => (format!("fill {} = {FILL}", new.path(key)), String::new()),
            Change::Rename => (format!("rename {path} -> {}", new.name(key)), String::new()),
            Change::Drop => (format!("drop {path}"), String::new()),
            Change::Convert => (
                format!("convert {path}"),
                format!(
                    "    fn {method}(&mut self, old: u32, {rest}<String, MigrationError> {{\n        Ok(format!(\"#{{old}}\"))\n    }}\n"
                ),
            ),
            Change::Fix => (
                format!("custom {ty}"),
                format!(
                    "    fn {}(&mut self, new: &mut {module}::{ty}, {rest}<(), MigrationError> {{\n        new.{} += {FIX};\n        Ok(())\n    }}\n",
                    ty.to_lowercase(),
                    new.name(key)
                ),
            ),
        }
    }

    /// Gives, as this branch's JSON, the save that a build of `writer` wrote.
    pub fn save_of(&self, writer: &Self) -> Value {
        let record = |ty, salt: u64| {
            let field = |key: Key| {
                let start = match writer.ids.contains_key(&key) {
                    true => 10 * key.1 as u64 + salt,
                    false => FILL * u64::from(self.has(key, Change::AddAndFill)),
                };
                let number = start + FIX * u64::from(self.has(key, Change::Fix));
                let value = if self.has(key, Change::Convert) {
                    json!(format!("#{number}"))
                } else {
                    json!(number)
                };
                (self.name(key), value)
            };
            Value::Object(self.members(ty).map(field).collect())
        };
        let names =
            |ty| Vec::from_iter(writer.members(ty).map(|key| (self.ids[&key], self.name(key))));
        let (moods, mut marks) = (names(3), names(4));
        marks.sort();
        let [moods, marks] =
            [moods, marks].map(|all| Vec::from_iter(all.into_iter().map(|own| own.1)));
        let mut game = record(0, 1);
        (game["hero"], game["pets"]) = (record(1, 2), json!([record(2, 3), record(2, 4)]));
        (game["moods"], game["marks"]) = (json!(moods), json!(marks));
        game
    }
}
