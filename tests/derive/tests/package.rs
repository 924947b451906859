//! A package on disk, which the compiler checks and edits in this process.

use std::fs;
use std::path::Path;

use savewright_compiler::driver::{self, Outcome};
use savewright_compiler::project::Project;
use savewright_compiler::{diagnostic, edit};
use savewright_tests::{Scratch, repository};

pub const MANIFEST: &str = "[package]\nname = \"game\"\n";

/// A library with these files.
pub fn with(files: &[(&str, &str)]) -> Scratch {
    let package = Scratch::empty();
    package.write("Cargo.toml", MANIFEST);
    files.iter().for_each(|(name, text)| package.write(name, text));
    package
}

/// A crate that Cargo can build, with no sources yet.
pub fn buildable(name: &str) -> Scratch {
    let scratch = Scratch::empty();
    let [runtime, compiler] = ["runtime", "compiler"].map(|each| repository().join(each));
    let manifest = format!(
        "package = {{ name = {name:?}, edition = \"2024\" }}\n\
             dependencies.savewright = {{ path = {runtime:?}, features = [\"derive\"] }}\n\
             build-dependencies.savewright-compiler.path = {compiler:?}\n[workspace]\n"
    );
    scratch.write("Cargo.toml", manifest);
    scratch.write("Cargo.lock", fs::read(repository().join("Cargo.lock")).unwrap());
    scratch
}

pub fn check(dir: &Path) -> (Project, Outcome) {
    let project = Project::read(dir).unwrap();
    let outcome = driver::check(&project, &driver::Options::default());
    (project, outcome)
}

/// Every diagnostic, as a person sees it. Each of their fixes is tried as well.
pub fn lint(dir: &Path) -> String {
    let (project, outcome) = check(dir);
    crate::applying::assert_each_fix_works(&project);
    let each = |each| diagnostic::render(each, &project.sources, false);
    outcome.diagnostics.iter().map(each).collect::<Vec<_>>().join("\n\n")
}

/// The codes of the errors, in order.
pub fn codes(dir: &Path) -> Vec<&'static str> {
    let errors = check(dir).1.diagnostics.into_iter().filter(|each| each.is_error());
    let mut codes: Vec<_> = errors.map(|each| each.code.name()).collect();
    codes.sort_unstable();
    codes
}

#[track_caller]
pub fn release(dir: &Path) {
    let (project, outcome) = check(dir);
    assert!(outcome.checked.is_some(), "{}", lint(dir));
    write(dir, edit::release(&project, &outcome, |_| true).writes);
}

pub fn scaffold(dir: &Path) {
    write(dir, edit::scaffold(Project::read(dir).unwrap(), &[]).writes);
}

fn write(dir: &Path, writes: Vec<edit::Write>) {
    for edit::Write { path, bytes } in writes {
        fs::create_dir_all(dir.join(&path).parent().unwrap()).unwrap();
        fs::write(dir.join(path), bytes).unwrap();
    }
}
