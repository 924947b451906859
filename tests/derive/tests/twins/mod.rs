//! A schema and its derive twin get the same errors, history, bytes and loads.

mod rust;

use std::fmt::Write as _;
use std::fs;
use std::path::Path;

use savewright::__tools::{Choices, Sampler, Transcoder};
use savewright::Limits;
use savewright_tests::{Scratch, repository};

use crate::package::{self, MANIFEST, codes, lint, release};

/// How many random saves of each version both twins load.
const SAMPLES: u64 = 20;

/// Two projects that are kept alike: `schema/` and `derive/`.
struct Twins(Scratch);

impl Twins {
    fn new() -> Self {
        Self(package::with(&[("derive/Cargo.toml", MANIFEST)]))
    }

    fn write(&self, schema: &str) {
        self.0.write("schema/schemas/game.saveschema", schema);
        self.0.write("derive/src/lib.rs", rust::twin(schema));
    }

    /// A fixture of the generated types' tests, with its history and its steps.
    fn of_fixture(dir: &Path) -> Self {
        let twins = Self::new();
        for side in ["schema", "derive"] {
            copy(dir, &twins.0.path(side));
        }
        let mut schema = String::new();
        for side in ["schema", "derive"] {
            schema.clear();
            for entry in fs::read_dir(twins.0.path(side).join("schemas")).unwrap() {
                let path = entry.unwrap().path();
                if path.extension().is_some_and(|extension| extension == "saveschema") {
                    schema += &fs::read_to_string(&path).unwrap();
                    fs::remove_file(path).unwrap();
                }
            }
        }
        twins.write(&schema);
        twins
    }

    fn release(&self) {
        let histories = ["schema", "derive"].map(|side| {
            release(&self.0.path(side));
            self.0.read(&format!("{side}/schemas/game.history"))
        });
        assert_eq!(histories[0], histories[1]);
    }
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        match entry.path().is_dir() {
            true => copy(&entry.path(), &to.join(entry.file_name())),
            false => _ = fs::copy(entry.path(), to.join(entry.file_name())).unwrap(),
        }
    }
}

/// One crate that compiles many twins, and has each pair load the same saves.
struct Arena {
    scratch: Scratch,
    modules: String,
    calls: String,
    builds: String,
    count: usize,
}

impl Arena {
    fn new(name: &str) -> Self {
        let scratch = package::buildable(name);
        let (modules, calls, builds) = Default::default();
        Self { scratch, modules, calls, builds, count: 0 }
    }

    /// Adds the twins as they are now, with random saves, and gives the folder of their saves.
    fn add(&mut self, twins: &Twins) -> String {
        self.count += 1;
        let (n, dir) = (self.count, format!("twins{}", self.count));
        copy(&twins.0.path(""), &self.scratch.path(&dir));
        // The derive finds its generated file by the root's Rust name, so each gets its own.
        let roots = package::check(&twins.0.path("schema")).1.checked.unwrap().roots;
        let mut code = twins.0.read("derive/src/lib.rs");
        for root in &roots {
            let name = &root.timeline.current().schema.root;
            code = code.replace(&format!("pub struct {name} "), &format!("pub struct {name}{n} "));
            writeln!(code, "pub type {name} = {name}{n};").unwrap();
            let saves = format!("{dir}/saves/{name}");
            writeln!(self.calls, "compare::<a{n}::{name}, b{n}::{name}>({saves:?});").unwrap();
            for schema in root.timeline.releases().iter().map(|release| &release.schema) {
                let (sampler, transcoder) = (Sampler::new(schema), Transcoder::of_root(schema));
                for seed in 0..SAMPLES {
                    let payload = sampler.sample(&mut Choices::seeded(seed)).unwrap();
                    let data = transcoder.to_json(&payload, &Limits::default()).unwrap();
                    let save =
                        json_save(root.timeline.identity(), &schema.version.to_string(), &data);
                    self.scratch.write(&format!("{saves}/v{}-{seed}.json", schema.version), save);
                }
            }
        }
        self.scratch.write(&format!("{dir}/derive/src/lib.rs"), code);
        for side in ["schema", "derive"] {
            let options = format!("dir(\"{dir}/{side}\").out_file(\"{side}{n}.rs\")");
            writeln!(self.builds, "savewright_compiler::Builder::new().{options}.build();")
                .unwrap();
        }
        writeln!(
            self.modules,
            "mod a{n} {{ include!(concat!(env!(\"OUT_DIR\"), \"/schema{n}.rs\")); }}"
        )
        .unwrap();
        writeln!(self.modules, "#[path = \"../{dir}/derive/src/lib.rs\"] mod b{n};").unwrap();
        format!("{dir}/saves")
    }

    fn run(&self) {
        let Self { scratch, modules, calls, builds, .. } = self;
        let compare = include_str!("compare.rs.in");
        scratch.write("build.rs", format!("fn main() {{\n{builds}}}"));
        scratch.write(
            "src/main.rs",
            format!(
                "#![allow(nonstandard_style, unused)]\n{compare}{modules}fn main() {{\n{calls}}}"
            ),
        );
        scratch.cargo("run").exited(0);
    }
}

fn json_save(root: &str, version: &str, data: &str) -> String {
    format!(r#"{{"savewright": {{"root": "{root}", "version": {version}}}, "data": {data}}}"#)
}

fn fixtures() -> [Twins; 4] {
    let dirs = [
        "tests/fixtures/kinds",
        "tests/fixtures/evolved",
        "tests/fixtures/reshaped",
        "examples/rpg",
    ];
    dirs.map(|dir| Twins::of_fixture(&repository().join(dir)))
}

#[test]
fn the_twin_of_a_released_schema_needs_no_new_version() {
    for twins in fixtures() {
        let dir = twins.0.path("derive");
        let roots =
            package::check(&dir).1.checked.unwrap_or_else(|| panic!("{}", lint(&dir))).roots;
        assert!(!roots.is_empty() && roots.iter().all(|root| !root.is_draft));
    }
}

#[test]
#[ignore = "builds a crate"]
fn twins_of_the_fixtures_load_each_others_saves() {
    let mut arena = Arena::new("fixture-twins");
    let dirs = fixtures().map(|twins| arena.add(&twins));
    arena.run();
    for root in dirs.iter().flat_map(|dir| fs::read_dir(arena.scratch.path(dir)).unwrap()) {
        let files = fs::read_dir(root.unwrap().path()).unwrap().map(|file| file.unwrap().path());
        let mut outcomes = files.filter(|path| path.extension().unwrap() == "out");
        assert!(outcomes.any(|path| fs::read_to_string(path).unwrap().starts_with('{')));
    }
}

/// `-- verb words` and the text below it.
fn steps(case: &str) -> impl Iterator<Item = (Vec<&str>, &str)> {
    case.split("\n-- ").skip(1).map(|step| {
        let (head, text) = step.split_once('\n').unwrap_or((step, ""));
        (head.split_whitespace().collect(), text)
    })
}

#[test]
#[ignore = "needs ../shared/cases, and builds a crate"]
fn twins_of_the_acceptance_cases_give_the_same_results() {
    let files = fs::read_dir(repository().join("../shared/cases"))
        .unwrap()
        .map(|file| file.unwrap().path());
    let files = files.filter(|path| path.extension().is_some_and(|extension| extension == "txt"));
    let all: String = files.map(|path| fs::read_to_string(path).unwrap() + "\n").collect();
    let all: String =
        all.lines().filter(|line| !line.starts_with('#')).flat_map(|line| ["\n", line]).collect();
    let (mut arena, mut expected, mut count) = (Arena::new("case-twins"), Vec::new(), 0);
    for case in all.split("\n== ").skip(1) {
        let (name, twins, mut saves) = (case.lines().next().unwrap(), Twins::new(), None);
        let mut last_load = String::new();
        for (index, (mut words, text)) in steps(case).enumerate() {
            match words.remove(0) {
                "load" => {
                    last_load =
                        format!("{}/Game/{index}", saves.get_or_insert_with(|| arena.add(&twins)));
                    arena
                        .scratch
                        .write(&format!("{last_load}.json"), json_save("Game", words[0], text));
                }
                "gives" | "fails" => expected.push((name, format!("{last_load}.out"), words, text)),
                verb => {
                    twins.write(text);
                    saves = None;
                    words.sort_unstable();
                    let dir = twins.0.path("derive");
                    assert_eq!(codes(&dir), words, "{name}\n{}", lint(&dir));
                    (verb == "release").then(|| twins.release());
                }
            }
        }
        count += 1;
    }
    arena.run();
    for (name, file, words, text) in &expected {
        let outcome = arena.scratch.read(file);
        let json = |text| serde_json::from_str::<serde_json::Value>(text).ok();
        match words.first() {
            Some(kind) => {
                let has_all =
                    outcome.starts_with(kind) && words.iter().all(|word| outcome.contains(word));
                assert!(has_all, "{name}: {outcome}");
            }
            None => assert_eq!(json(&outcome), Some(json(text).unwrap()), "{name}: {outcome}"),
        }
    }
    assert!(count > 0 && !expected.is_empty());
    println!("{count} cases and {} loads have the same results as twins", expected.len());
}
