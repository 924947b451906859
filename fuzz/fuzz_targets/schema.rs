//! Any bytes as a schema. `fmt` keeps its meaning, and one that lints clean gives a descriptor
//! that the runtime reads, and Rust that parses.

#![no_main]

use savewright_compiler::diagnostic::render;
use savewright_compiler::driver::{self, Outcome};
use savewright_compiler::project::Project;
use savewright_compiler::{emit, front};
use savewright_fuzz::{assert_inert, seeds};
use savewright_model::Schema;

libfuzzer_sys::fuzz_target!(init: plant(), |input: &[u8]| run(input));

fn plant() {
    let steps = seeds::changes().filter_map(|case| case.split("\n-- ").nth(1)?.split_once('\n'));
    let small = steps.map(|(_, schema)| schema.into());
    seeds::plant("schema", seeds::files("saveschema").into_iter().chain(small));
}

fn check(schema: &[u8]) -> (Outcome, Option<String>) {
    let mut project = Project::default();
    let file = project.add("schemas/game.saveschema", schema);
    let outcome = driver::check(&project, &driver::Options::default());
    for diagnostic in outcome.diagnostics.iter().take(4) {
        assert_inert(&render(diagnostic, &project.sources, false));
    }
    (outcome, front::format(&project.sources, file).ok())
}

fn run(input: &[u8]) {
    let (outcome, formatted) = check(input);
    let Some(formatted) = formatted else {
        return assert!(outcome.checked.is_none(), "it lints clean, but fmt refuses it");
    };
    let (again, twice) = check(formatted.as_bytes());
    assert_eq!(twice.as_ref(), Some(&formatted), "fmt does not settle");
    assert_eq!(outcome.checked.is_some(), again.checked.is_some(), "{formatted}");
    let Some((checked, again)) = outcome.checked.zip(again.checked) else { return };
    assert_eq!((&checked.types, &checked.notes), (&again.types, &again.notes), "{formatted}");
    for root in &checked.roots {
        let schema = &root.timeline.current().schema;
        assert_eq!(&Schema::from_descriptor(&schema.to_descriptor()).unwrap(), schema);
    }
    let code = emit::generate(&checked, &emit::Options { serde: input.len().is_multiple_of(2) });
    assert_inert(&code);
    syn::parse_file(&code).expect("the emitter writes valid Rust");
}
