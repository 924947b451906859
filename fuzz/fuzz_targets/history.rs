//! Any bytes as a history, or a series of schemas that `scaffold` and `release` make one of. A
//! released history reads back as its draft, and gives Rust that parses.

#![no_main]

use std::path::Path;

use savewright_compiler::diagnostic::render;
use savewright_compiler::driver::{self, Outcome};
use savewright_compiler::project::Project;
use savewright_compiler::{edit, emit};
use savewright_fuzz::{assert_inert, seeds};

libfuzzer_sys::fuzz_target!(init: plant(), |input: &[u8]| run(input));

fn plant() {
    let series = seeds::changes().map(|case| format!("== {case}").into());
    seeds::plant("history", seeds::files("history").into_iter().chain(series));
}

fn check(project: &Project) -> (Outcome, String) {
    let outcome = driver::check(project, &driver::Options::default());
    let first = outcome.diagnostics.iter().take(4);
    let shown: String = first.map(|each| render(each, &project.sources, false)).collect();
    assert_inert(&shown);
    (outcome, shown)
}

fn run(input: &[u8]) {
    let mut project = Project::default();
    let Some(series) = input.strip_prefix(b"==") else {
        project.add("schemas/game.history", input);
        check(&project);
        return;
    };
    for step in String::from_utf8_lossy(series).split("\n--").skip(1).take(4) {
        let (verdict, schema) = step.split_once('\n').unwrap_or(("", step));
        let mut draft = project.clone();
        draft.put(Path::new("schemas/game.saveschema"), schema.as_bytes());
        if let Some(released) = release(draft).filter(|_| verdict.contains("release")) {
            project = released;
        }
    }
}

fn release(draft: Project) -> Option<Project> {
    check(&draft);
    let edit::Scaffolded { mut project, outcome, .. } = edit::scaffold(draft, &[]);
    assert_eq!(edit::scaffold(project.clone(), &[]).writes, [], "scaffold does not settle");
    let draft = outcome.checked.as_ref()?;
    for write in edit::release(&project, &outcome, |_| true).writes {
        project.put(&write.path, &write.bytes);
    }
    let (outcome, shown) = check(&project);
    let released = outcome.checked.unwrap_or_else(|| panic!("a release broke the build: {shown}"));
    for (read, planned) in released.roots.iter().zip(&draft.roots) {
        assert!(!read.is_draft);
        assert_eq!(read.timeline, planned.timeline);
    }
    if released.roots.iter().any(|root| root.timeline.steps().next().is_some()) {
        let code = emit::generate(&released, &emit::Options::default());
        syn::parse_file(&code).expect("the emitter writes valid Rust");
    }
    Some(project)
}
