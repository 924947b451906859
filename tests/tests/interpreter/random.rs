//! Random histories, compiled together in one scratch crate.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write as _;
use std::path::Path;

use fastrand::Rng;
use savewright_compiler::checked::Root;
use savewright_compiler::diagnostic::Code;
use savewright_compiler::project::Project;
use savewright_compiler::{driver, edit};
use savewright_model::program::Program;
use savewright_tests::{BUILD_CASES, Scratch, repository};

use super::random_schema::Draft;
use super::{interpreted, random_hooks, saves};

const HISTORIES: u64 = 24;
const STEPS: u32 = 3;
const EDITS: usize = 8;
/// For each old version.
const SAVES: u64 = 25;

const SCHEMA: &str = "schemas/game.saveschema";
const MANIFEST: &str = "
package = { name = 'interpreter', edition = '2024' }
dependencies.savewright.path = 'REPOSITORY/runtime'
build-dependencies.savewright-compiler.path = 'REPOSITORY/compiler'";
const MAIN: &str = r#"#![allow(unused)]
mod outcome;

fn load_all<T: savewright::Root>(case: &str) {
    for entry in std::fs::read_dir(format!("saves/{case}")).unwrap().collect::<Vec<_>>() {
        let path = entry.unwrap().path();
        let outcome = outcome::of_load::<T>(&std::fs::read(&path).unwrap());
        std::fs::write(path.with_extension("txt"), outcome).unwrap();
    }
}
"#;

/// The `Debug` text of the programs must have each of these, or the test has lost its reach.
const OPERATIONS: &str = "op: Widen|op: Carry|op: Hook|op: Wrap|op: Option|op: List|op: Set|op: Array|\
    op: Map|op: Tuple|op: Ref|op: OrDefault|op: Clamp|body: Convert|body: Newtype|body: Flags|\
    , Replace(|, Hook(|, Default)|, Fill(|[Move|becomes: Other|becomes: Reread|becomes: Replaced|\
    becomes: Hook|adjust: Some|op: Narrow|op: Unwrap|op: Single|op: ToList|op: ToSet|op: Lengthen|\
    signature: Prune|default: Some(Array|default: Some(Map";

/// A project in memory, and in a folder of the scratch crate.
struct Case<'a> {
    game: &'a Scratch,
    name: String,
    project: Project,
    draft: Draft,
    rng: Rng,
}

impl Case<'_> {
    fn put(&mut self, path: &Path, bytes: &[u8]) {
        self.project.put(path, bytes);
        self.game.write(&format!("cases/{}/{}", self.name, path.display()), bytes);
    }

    /// Gives the root, if nothing but a missing hook keeps the draft from being released.
    fn check(&self, draft: &Draft) -> Option<Root> {
        let mut project = self.project.clone();
        project.put(Path::new(SCHEMA), draft.text().as_bytes());
        let mut outcome = driver::check(&project, &driver::Options::default());
        let mut errors = outcome.diagnostics.iter().filter(|each| each.is_error());
        errors
            .all(|error| error.code == Code::HookMissing)
            .then(|| outcome.statuses.remove(0).root)?
    }

    /// Makes this many edits that the compiler accepts, and releases the result.
    fn release(&mut self, count: usize, edit: fn(&mut Draft, &mut Rng) -> Option<()>) -> Root {
        let mut roots = Vec::new();
        for _ in 0..count * 50 {
            let mut draft = self.draft.clone();
            if let Some(root) = edit(&mut draft, &mut self.rng).and_then(|()| self.check(&draft)) {
                roots.push(root);
                self.draft = draft;
            }
            if roots.len() == count {
                break;
            }
        }
        let root =
            roots.pop().unwrap_or_else(|| panic!("no edit is accepted:\n{}", self.draft.text()));
        self.put(Path::new(SCHEMA), self.draft.text().as_bytes());
        if let Some(link) = root.timeline.steps().last().filter(|link| link.step.has_hooks()) {
            let path = format!("src/migrations/{}.rs", link.id().module());
            self.put(Path::new(&path), random_hooks::step_file(&root).as_bytes());
        }
        let outcome = driver::check(&self.project, &driver::Options::default());
        assert!(outcome.checked.is_some(), "{:#?}", outcome.diagnostics);
        for write in edit::release(&self.project, &outcome, |_| true).writes {
            self.put(&write.path, &write.bytes);
        }
        root
    }
}

/// Writes a random history with its step files. One step in five only adds fields.
pub fn history(game: &Scratch, seed: u64) -> Root {
    let mut rng = Rng::with_seed(seed);
    let draft = Draft::new(&mut rng);
    let mut case =
        Case { game, name: format!("case{seed}"), project: Project::default(), draft, rng };
    let mut root = case.release(16, Draft::add_field);
    for _ in 0..STEPS {
        case.draft.raise_version();
        root = match case.rng.u32(..5) {
            0 => case.release(1, Draft::add_field),
            _ => case.release(EDITS, Draft::edit),
        };
    }
    root
}

#[test]
#[ignore = "compiles a crate with dozens of schemas"]
fn generated_code_and_the_interpreter_agree_on_random_histories() {
    let game = Scratch::empty();
    let first = std::env::var("SEED").map_or(0, |seed| seed.parse().unwrap());
    let (mut main, mut calls) = (format!("{MAIN}{}\n", random_hooks::HASH), String::new());
    let (mut expected, mut unseen) = (Vec::new(), BTreeSet::from_iter(OPERATIONS.split('|')));
    for seed in first..first + HISTORIES {
        let (case, Root { timeline, .. }) = (format!("case{seed}"), history(&game, seed));
        writeln!(main, "mod {case} {{ include!(concat!(env!(\"OUT_DIR\"), \"/{case}.rs\")); }}")
            .unwrap();
        writeln!(calls, "load_all::<{case}::{}>(\"{case}\");", timeline.current().schema.root)
            .unwrap();
        for link in timeline.steps() {
            let old = timeline.get(link.old.version).unwrap();
            let program = Program::lower(link.old, link.new, link.step, &[].into());
            let tree = format!("{:?}", (&program.functions, &program.hooks));
            unseen.retain(|operation| !tree.contains(operation));
            for (index, (payload, file)) in saves(&timeline, old, SAVES).into_iter().enumerate() {
                let (name, calls) =
                    (format!("saves/{case}/v{}-{index}", old.schema.version), Cell::default());
                game.write(&format!("{name}.sav"), file);
                let outcome = interpreted(&timeline, old, &payload, &|step, hook, arguments| {
                    random_hooks::call(&calls, step, hook, arguments)
                });
                expected.push((case.clone(), name, outcome));
            }
        }
    }
    game.write("src/main.rs", format!("{main}fn main() {{\n{calls}}}\n"));
    game.write("src/outcome.rs", include_str!("outcome.rs"));
    game.write("build.rs", BUILD_CASES);
    game.write("Cargo.toml", MANIFEST.replace("REPOSITORY", &repository().display().to_string()));
    game.write("Cargo.lock", std::fs::read(repository().join("Cargo.lock")).unwrap());
    game.cargo("run").exited(0);

    let mut differences = BTreeMap::new();
    for (case, name, ours) in &expected {
        let theirs = game.read(&format!("{name}.txt"));
        if *ours != theirs {
            let lines = ours.lines().zip(theirs.lines()).find(|(ours, theirs)| ours != theirs);
            differences.entry(case).or_insert_with(|| {
                let history = game.read(&format!("cases/{case}/schemas/game.history"));
                format!("{history}\n{name} differs, interpreted and compiled: {lines:#?}\n")
            });
        }
    }
    assert!(differences.is_empty(), "{}", String::from_iter(differences.into_values()));
    let loaded = expected.iter().filter(|(.., outcome)| outcome.starts_with("loaded")).count();
    println!("{loaded} of {} saves loaded, and the others failed alike", expected.len());
    assert!((expected.len() / 3..expected.len()).contains(&loaded));
    assert!(unseen.is_empty(), "no step has {unseen:?}");
}
