//! Random branching histories, made with the command. Nobody writes a rule or a hook for a merge.

use std::collections::BTreeSet;
use std::fmt::Write as _;
use std::fs;

use fastrand::Rng;
use savewright::__tools::{Document, Transcoder, interpret};
use savewright::{Limits, Options};
use savewright_compiler::project::Project;
use savewright_compiler::{driver, history};
use savewright_model::{StepId, Timeline, Version};
use savewright_tests::{BUILD_CASES, Scratch, repository};
use serde_json::Value;

use super::game::{Branch, Change, Key};

const SCHEMA: &str = "schemas/game.saveschema";
const EVENTS: usize = 9;

/// One checkout.
#[derive(Clone)]
struct Checkout {
    dir: String,
    branch: Branch,
    version: Version,
    /// Whether its releases are hotfixes.
    is_live: bool,
}

/// A save that a released build wrote.
struct Shipped {
    writer: Branch,
    payload: Vec<u8>,
    file: Vec<u8>,
}

struct Team<'a> {
    game: &'a Scratch,
    rng: Rng,
    has_hooks: bool,
    changes: BTreeSet<(Key, Change)>,
    saves: Vec<Shipped>,
}

impl Team<'_> {
    fn run(&self, checkout: &Checkout, words: &str) {
        let ran = self.game.savewright(&format!("-C {} {words}", checkout.dir));
        let read = |file| fs::read_to_string(self.game.path(&format!("{}/{file}", checkout.dir)));
        let texts =
            || [read("schemas/game.history"), read(SCHEMA)].map(Result::unwrap_or_default).concat();
        assert_eq!(
            ran.status,
            Some(0),
            "`{words}` in {}:\n{}\n{}",
            checkout.dir,
            texts(),
            ran.stderr
        );
    }

    fn timeline(&self, checkout: &Checkout) -> Timeline {
        let project = Project::read(self.game.path(&checkout.dir)).unwrap();
        history::read_all(&project).next().unwrap().unwrap().timeline
    }

    /// Releases the draft, and keeps a save of that build.
    fn ship(&mut self, checkout: &mut Checkout) {
        self.run(checkout, "release");
        let (timeline, writer) = (self.timeline(checkout), checkout.branch.clone());
        let (current, json) = (timeline.current(), writer.save_of(&writer).to_string());
        let payload =
            Transcoder::of_root(&current.schema).from_json(&json, &Limits::default()).unwrap();
        let file =
            Document::golden(&timeline, current, payload.clone()).into_bytes(&Options::new());
        self.saves.push(Shipped { writer, payload, file: file.unwrap() });
        checkout.version = current.schema.version;
    }

    /// Makes a few changes, with their rules and hooks, and releases them.
    fn release(&mut self, checkout: &mut Checkout) {
        let (from, old) = (checkout.version, checkout.branch.clone());
        let step =
            StepId { from, to: if checkout.is_live { from.next_hotfix() } else { from.next() } };
        // With a member of its own, no other branch has a release with this fingerprint.
        let mut picked = vec![((self.rng.usize(..5), 100 + self.changes.len()), Change::Add)];
        self.changes.extend(&picked);
        while picked.len() < 4 {
            let Some((key, change)) = old.pick(&self.changes, self.has_hooks, &mut self.rng) else {
                continue;
            };
            let is_rival = |own: &(Key, Change)| {
                own.0 == key || (own.0.0, own.1, change) == (key.0, Change::Fix, Change::Fix)
            };
            if !picked.iter().any(is_rival) {
                picked.push((key, change));
                self.changes.insert((key, change));
            }
        }
        picked.iter().for_each(|(key, change)| checkout.branch.apply(*key, *change));
        let each = picked.iter().map(|own| old.rule(&checkout.branch, *own, &step.to.module()));
        let (rules, hooks): (Vec<_>, String) = each.unzip();
        let schema = checkout.branch.schema(&step.to.to_string());
        self.game.write(
            &format!("{}/{SCHEMA}", checkout.dir),
            format!("{schema}migration {step} {{ {} }}\n", rules.join("  ")),
        );
        if !hooks.is_empty() {
            let (name, module) = (step.hooks_type(), step.to.module());
            let file = format!(
                "use savewright::{{Context, MigrationError}};\nuse super::{{Migration, {module}}};\n\
                 #[derive(Default)]\npub struct {name};\nimpl Migration for {name} {{\n{hooks}}}\n"
            );
            self.game.write(&format!("{}/src/migrations/{}.rs", checkout.dir, step.module()), file);
        }
        self.ship(checkout);
    }

    /// Brings a branch into `main`, and releases what `scaffold` makes of that.
    fn merge(&mut self, main: &mut Checkout, side: &Checkout) {
        let (known, theirs) = (self.timeline(main), self.timeline(side).current().fingerprint);
        if known.releases().iter().any(|own| own.fingerprint == theirs) {
            return;
        }
        self.run(main, &format!("import history {}/schemas/game.history", side.dir));
        let last = self.timeline(main).current().clone();
        let [mut first, second] = [main.branch.clone(), side.branch.clone()];
        if last.fingerprint == theirs {
            main.branch = second;
        } else {
            first = second;
        }
        main.branch.merge(&first);
        let schema = main.branch.schema(&last.schema.version.next().to_string());
        self.game.write(&format!("{}/{SCHEMA}", main.dir), schema);
        self.run(main, "scaffold");
        // Two fixes of one struct take a person to say that they are not the same.
        for file in fs::read_dir(self.game.path(&format!("{}/src/migrations", main.dir)))
            .into_iter()
            .flatten()
        {
            let (path, is_doubt) =
                (file.unwrap().path(), |line: &&str| line.contains("went through another hook"));
            let text = fs::read_to_string(&path).unwrap();
            let text: String = text.split_inclusive('\n').filter(|line| !is_doubt(line)).collect();
            assert!(!text.contains("compile_error!"), "{}:\n{text}", path.display());
            fs::write(path, text).unwrap();
        }
        self.ship(main);
    }

    fn fork(&self, from: &Checkout, dir: String, is_live: bool) -> Checkout {
        for folder in ["schemas", "schemas/golden", "src/migrations"] {
            let files = fs::read_dir(self.game.path(&format!("{}/{folder}", from.dir)))
                .into_iter()
                .flatten();
            for file in files.flatten().filter(|file| file.path().is_file()) {
                self.game.write(
                    &format!("{dir}/{folder}/{}", file.file_name().display()),
                    fs::read(file.path()).unwrap(),
                );
            }
        }
        Checkout { dir, is_live, ..from.clone() }
    }
}

/// Plays a history in `cases/case<seed>`, and gives its last checkout with the saves of every build.
fn play(game: &Scratch, seed: u64, has_hooks: bool) -> (Checkout, Vec<Shipped>) {
    let mut team =
        Team { game, rng: Rng::with_seed(seed), has_hooks, changes: [].into(), saves: Vec::new() };
    let (dir, branch) = (format!("cases/case{seed}"), Branch::first());
    game.write(&format!("{dir}/{SCHEMA}"), branch.schema("1"));
    let (mut main, mut sides) =
        (Checkout { dir, branch, version: Version::NONE, is_live: false }, Vec::new());
    team.ship(&mut main);
    for event in 0..EVENTS {
        let side = team.rng.usize(..sides.len().max(1));
        match team.rng.u32(..7) {
            _ if event == 0 || event == 3 => {
                let is_live = team.rng.u32(..3) > 0;
                sides.push(team.fork(&main, format!("sides/{seed}-{event}"), is_live));
            }
            0..3 => team.release(&mut sides[side]),
            3..6 => team.release(&mut main),
            _ => team.merge(&mut main, &sides[side]),
        }
    }
    sides.iter().for_each(|side| team.merge(&mut main, side));
    (main, team.saves)
}

fn seeds(count: u64) -> impl Iterator<Item = u64> {
    let number = |name, default| std::env::var(name).map_or(default, |own| own.parse().unwrap());
    (number("SEED", 0)..).take(number("CASES", count) as usize)
}

#[test]
fn rules_alone_bring_every_branch_of_a_random_history_home() {
    let (game, limits, mut renumbered) = (Scratch::empty(), Limits::default(), 0);
    for seed in seeds(6) {
        let (main, saves) = play(&game, seed, false);
        let outcome =
            driver::check(&Project::read(game.path(&main.dir)).unwrap(), &Default::default());
        let timeline = &outcome.checked.unwrap().roots[0].timeline;
        renumbered += timeline.steps().filter(|link| !link.step.renumbered.is_empty()).count();
        for Shipped { writer, payload, file } in saves {
            let header = Options::new().header(&file).unwrap();
            let from =
                timeline.find(header.schema_version(), header.fingerprint).unwrap().schema.version;
            let new =
                interpret(timeline, from, &payload, &limits, &|_, _, _| unreachable!()).unwrap();
            let json = Transcoder::of_root(&timeline.current().schema).to_json(&new.value, &limits);
            let loaded: Value = serde_json::from_str(&json.unwrap()).unwrap();
            assert_eq!(loaded, main.branch.save_of(&writer), "seed {seed}, version {from}");
        }
    }
    assert!(renumbered > 0, "no two branches gave out one ID");
}

const MANIFEST: &str = "
package = { name = 'branches', edition = '2024' }
dependencies.savewright.path = 'REPOSITORY/runtime'
build-dependencies.savewright-compiler.path = 'REPOSITORY/compiler'";
const MAIN: &str = r#"#![allow(unused)]
fn load<T: savewright::Root>(name: &str) {
    let loaded = savewright::from_bytes::<T>(&std::fs::read(format!("{name}.sav")).unwrap());
    std::fs::write(format!("{name}.json"), loaded.expect(name).value.to_json().unwrap()).unwrap();
}
"#;

#[test]
#[ignore = "compiles a crate with many schemas"]
fn each_hook_of_a_random_history_runs_once_for_any_save() {
    let (game, mut main, mut calls, mut expected) =
        (Scratch::empty(), MAIN.to_owned(), String::new(), Vec::new());
    for seed in seeds(12) {
        let (last, saves) = play(&game, seed, true);
        writeln!(
            main,
            "mod case{seed} {{ include!(concat!(env!(\"OUT_DIR\"), \"/case{seed}.rs\")); }}"
        )
        .unwrap();
        for (index, save) in saves.iter().enumerate() {
            let name = format!("saves/{seed}-{index}");
            game.write(&format!("{name}.sav"), &save.file);
            writeln!(calls, "load::<case{seed}::Game>({name:?});").unwrap();
            expected.push((name, last.dir.clone(), last.branch.save_of(&save.writer)));
        }
    }
    game.write("src/main.rs", format!("{main}fn main() {{\n{calls}}}\n"));
    game.write("build.rs", BUILD_CASES);
    game.write("Cargo.toml", MANIFEST.replace("REPOSITORY", &repository().display().to_string()));
    game.write("Cargo.lock", fs::read(repository().join("Cargo.lock")).unwrap());
    game.cargo("run").exited(0);
    for (name, dir, value) in expected {
        let loaded: Value = serde_json::from_str(&game.read(&format!("{name}.json"))).unwrap();
        assert_eq!(
            loaded,
            value,
            "{name} of\n{}",
            game.read(&format!("{dir}/schemas/game.history"))
        );
    }
}
