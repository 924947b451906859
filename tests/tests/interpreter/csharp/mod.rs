//! Generated C# loads what Rust wrote, with the same values, warnings and errors, and writes the
//! same payload.

mod hooks;

use std::cell::Cell;
use std::collections::BTreeMap;
use std::path::Path;

use savewright_compiler::checked::{Checked, Root};
use savewright_compiler::project::Project;
use savewright_compiler::{driver, edit};
use savewright_csharp::Settings;
use savewright_tests::{Ran, Scratch, repository};

use super::{interpreted, random, random_hooks, saves};

const HISTORIES: u64 = 10;
/// For each version.
const SAVES: u64 = 25;

/// Projects with the types and names that random schemas lack.
const PROJECTS: [&str; 6] = [
    "csharp/tests/Payload/awkward",
    "tests/corpus/old",
    "tests/fixtures/extremes",
    "tests/fixtures/grown",
    "tests/fixtures/kinds",
    "tests/fixtures/viewed",
];

/// It checks arithmetic, as some games do. The hooks' twins use a later C# than generated code.
const PROJECT: &str = r#"<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup>
    <OutputType>Exe</OutputType> <TargetFramework>net10.0</TargetFramework> <UseAppHost>false</UseAppHost>
    <Nullable>enable</Nullable> <ImplicitUsings>enable</ImplicitUsings> <RunAnalyzers>false</RunAnalyzers>
    <TreatWarningsAsErrors>true</TreatWarningsAsErrors> <CheckForOverflowUnderflow>true</CheckForOverflowUnderflow>
    <InvariantGlobalization>true</InvariantGlobalization> <PredefinedCulturesOnly>false</PredefinedCulturesOnly>
    <NoWarn>CS8933;CS0105</NoWarn> <DebugType>none</DebugType> <TieredPGO>false</TieredPGO>
</PropertyGroup></Project>"#;

/// One C# program with the code of many projects.
struct Program {
    game: Scratch,
    calls: String,
}

impl Program {
    fn new() -> Self {
        Self { game: Scratch::empty(), calls: String::new() }
    }

    /// Adds a project's code. The saves of each root go to `saves/CASE/ROOT`.
    fn add(&mut self, case: &str, checked: &Checked) {
        for (path, code) in savewright_csharp::generate(checked, case) {
            let folder = if path.starts_with("Savewright/") { "" } else { case };
            self.game.write(&format!("code/{folder}/{path}"), code);
        }
        for name in checked.roots.iter().map(|root| &root.timeline.current().schema.root) {
            self.calls += &format!("LoadAll<{case}.@{name}>(\"saves/{case}/{name}\");\n");
        }
    }

    fn run(self) -> Scratch {
        let Self { game, calls } = self;
        game.write(
            "Cases.cs",
            format!("partial class Loader {{ static void LoadCases() {{\n{calls}}} }}"),
        );
        game.write("Loader.cs", include_str!("Loader.cs"));
        game.write("Loader.csproj", PROJECT);
        game.write(
            "nuget.config",
            std::fs::read(repository().join("csharp/nuget.config")).unwrap(),
        );
        let build = "build --verbosity quiet -nodeReuse:false -p:UseSharedCompilation=false";
        for words in [build, "bin/Debug/net10.0/Loader.dll"] {
            Ran::of(&mut game.command("dotnet", words)).exited(0);
        }
        game
    }
}

fn checked(project: &Project) -> Checked {
    let outcome = driver::check(project, &driver::Options::default());
    outcome.checked.unwrap_or_else(|| panic!("{:#?}", outcome.diagnostics))
}

#[test]
#[ignore = "needs .NET, and compiles dozens of schemas"]
fn both_languages_agree_on_random_histories_and_values() {
    let (mut program, mut expected) = (Program::new(), Vec::new());
    let first = std::env::var("SEED").map_or(0, |seed| seed.parse().unwrap());
    let mut cases = Vec::from_iter((first..first + HISTORIES).map(|seed| {
        let root = random::history(&program.game, seed);
        let types = root.timeline.current().schema.types.clone();
        (format!("Case{seed}"), Checked { types, roots: vec![root], ..Checked::default() })
    }));
    let projects = PROJECTS.map(|dir| checked(&Project::read(repository().join(dir)).unwrap()));
    cases.extend((0..).map(|at| format!("Project{at}")).zip(projects));
    for (case, checked) in &cases {
        program.add(case, checked);
        for Root { timeline, .. } in &checked.roots {
            let settings = Settings { namespace: case.clone(), ..Settings::default() };
            for link in timeline.steps().filter(|link| link.step.has_hooks()) {
                let path = format!("hooks/{case}/{}.cs", link.id().hooks_type());
                program.game.write(&path, hooks::step_file(&settings, timeline.identity(), link));
            }
            for old in timeline.releases() {
                for (index, (payload, file)) in saves(timeline, old, SAVES).into_iter().enumerate()
                {
                    let (root, calls) = (&timeline.current().schema.root, Cell::default());
                    let name = format!("saves/{case}/{root}/v{}-{index}", old.schema.version);
                    program.game.write(&format!("{name}.sav"), file);
                    let outcome = interpreted(timeline, old, &payload, &|step, hook, arguments| {
                        random_hooks::call(&calls, step, hook, arguments)
                    });
                    expected.push((case, name, outcome));
                }
            }
        }
    }
    let (game, mut differences) = (program.run(), BTreeMap::new());
    for (case, name, ours) in &expected {
        let theirs = game.read(&format!("{name}.txt"));
        if *ours != theirs {
            let lines = ours.lines().zip(theirs.lines()).find(|(ours, theirs)| ours != theirs);
            differences
                .entry(case)
                .or_insert(format!("{name} differs, in Rust and C#: {lines:#?}\n"));
        }
    }
    assert!(differences.is_empty(), "{}", String::from_iter(differences.into_values()));
    let loaded = expected.iter().filter(|(.., outcome)| outcome.starts_with("loaded")).count();
    println!("{loaded} of {} saves loaded, and the others failed alike", expected.len());
    assert!((expected.len() / 3..expected.len()).contains(&loaded));
}

#[test]
#[ignore = "needs .NET"]
fn the_shared_loads_give_their_values() {
    let Ok(text) = std::fs::read_to_string(repository().join("../shared/cases/loads.txt")) else {
        return println!("skipped: there is no ../shared/cases/loads.txt");
    };
    let (mut program, mut expected) = (Program::new(), Vec::new());
    for (number, steps) in text.split("\n== ").skip(1).enumerate() {
        let (case, mut project, mut last) =
            (format!("Case{number}"), Project::default(), String::new());
        for step in steps.split("\n-- ").skip(1) {
            let (head, body) = step.split_once('\n').unwrap_or((step, ""));
            match head.split_once(' ') {
                _ if head == "release" => {
                    project.put(Path::new("schemas/game.saveschema"), body.as_bytes());
                    let outcome = driver::check(&project, &driver::Options::default());
                    for write in edit::release(&project, &outcome, |_| true).writes {
                        project.put(&write.path, &write.bytes);
                    }
                }
                Some(("load", version)) => {
                    last = format!("saves/{case}/Game/{}", expected.len());
                    let header = format!(r#"{{"root": "Game", "version": {version}}}"#);
                    program.game.write(
                        &format!("{last}.json"),
                        format!(r#"{{"savewright": {header}, "data": {body}}}"#),
                    );
                }
                _ => expected.push((last.clone(), head, body)),
            }
        }
        program.add(&case, &checked(&project));
    }
    let game = program.run();
    assert!(expected.len() >= 10);
    for (name, head, body) in expected {
        let outcome = game.read(&format!("{name}.txt"));
        if let Some(words) = head.strip_prefix("fails ") {
            let (kind, path) = words.split_once(' ').unwrap_or((words, ""));
            assert!(
                outcome.starts_with(&format!("failed\n{kind}: ")) && outcome.contains(path),
                "{outcome}"
            );
        } else {
            let json =
                |text: &str| serde_json::from_str::<serde_json::Value>(text).expect(&outcome);
            let (start, end) = outcome.find("\n{").zip(outcome.rfind("\n[")).expect(&outcome);
            assert_eq!(json(&outcome[start..end]), json(body), "{name}");
        }
    }
}
