//! Cargo's side: what a game's build.rs calls.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fmt, fs, process};

use crate::checked::Checked;
use crate::diagnostic::{self, Code, Diagnostic};
use crate::front::scanned::Scanned;
use crate::project::{MIGRATIONS, Project, SCHEMAS};
use crate::{driver, emit};
#[cfg(feature = "derive")]
use crate::{emit::derive, front::rust::digest};

const ALLOW_DRAFT: &str = "SAVEWRIGHT_ALLOW_DRAFT";

/// Checks the crate's schemas, and generates the Rust that `savewright::include_schema!()`
/// includes. On an error it prints every diagnostic and ends the build script.
///
/// ```no_run
/// // In `main` of build.rs:
/// savewright_compiler::build();
/// ```
pub fn build() {
    Builder::new().build();
}

/// [`build`] with options.
///
/// ```no_run
/// savewright_compiler::Builder::new().serde(true).build();
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Builder {
    dir: PathBuf,
    out_file: PathBuf,
    serde: bool,
    views: BTreeSet<String>,
}

/// Why a build failed. It prints as the diagnostics do.
#[derive(Clone, PartialEq, Eq)]
pub struct BuildError(String);

impl fmt::Display for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Like `Display`, since that is what `unwrap` and a `main` that returns the error show.
impl fmt::Debug for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for BuildError {}

impl BuildError {
    fn new(cause: impl fmt::Display) -> Self {
        Self(diagnostic::printable(&format!("error: {cause}")))
    }
}

impl Default for Builder {
    fn default() -> Self {
        Self {
            dir: PathBuf::new(),
            out_file: "savewright.rs".into(),
            serde: false,
            views: BTreeSet::new(),
        }
    }
}

impl Builder {
    /// Makes the options that [`build`] uses.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes `schemas/` and `src/migrations/` from another folder than the crate's own, as
    /// `savewright -C DIR` does. A relative path starts from the crate.
    pub fn dir(mut self, dir: impl Into<PathBuf>) -> Self {
        self.dir = dir.into();
        self
    }

    /// Names the generated file in `OUT_DIR`, for a crate that builds several projects. Use
    /// `include!` for any name but `savewright.rs`.
    pub fn out_file(mut self, name: impl Into<PathBuf>) -> Self {
        self.out_file = name.into();
        self
    }

    /// Derives serde's `Serialize` and `Deserialize` for every type. The crate `savewright` then
    /// needs its feature `serde`.
    pub fn serde(mut self, derive: bool) -> Self {
        self.serde = derive;
        self
    }

    /// Generates views for the root with this name in the schema, and for all that it holds: `GameView`
    /// for `Game`. Call it once for each such root. The crate `savewright` then needs its feature `view`.
    pub fn view(mut self, root: impl Into<String>) -> Self {
        self.views.insert(root.into());
        self
    }

    /// Checks and generates. On an error it prints every diagnostic and ends the build script.
    pub fn build(self) {
        if let Err(error) = self.try_build() {
            eprintln!("{error}");
            process::exit(1);
        }
    }

    /// Checks and generates.
    ///
    /// # Errors
    /// If a check fails, a file cannot be read or written, or Cargo is not the caller.
    pub fn try_build(self) -> Result<(), BuildError> {
        let dir = Path::new(&from_cargo("CARGO_MANIFEST_DIR")?).join(&self.dir);
        let out_file = Path::new(&from_cargo("OUT_DIR")?).join(&self.out_file);
        let project = Project::read(&dir).map_err(BuildError::new)?;
        watch(&self.dir, &project);

        let outcome = driver::check(&project, &driver::Options { released: is_shipping() });
        let sources = project.sources.clone().seen_from_above(&self.dir);
        let rendered = outcome.diagnostics.into_iter().map(with_way_out);
        let rendered: Vec<_> =
            rendered.map(|each| diagnostic::render(&each, &sources, false)).collect();
        let mut checked = outcome.checked.ok_or_else(|| BuildError(rendered.join("\n\n")))?;
        for line in rendered.iter().flat_map(|warning| warning.lines()) {
            println!("cargo::warning={line}");
        }

        check_views(&checked, &self.views)?;
        #[cfg(feature = "derive")]
        write_derived_roots(&mut checked, &outcome.scanned, &out_file, &self.views)?;
        let mut code = emit::generate(&checked, &emit::Options { serde: self.serde });
        code += &emit::view::of_schema_files(&checked, &self.views);
        #[cfg(feature = "derive")]
        if !project.rust.targets.is_empty() {
            code += &derive::stored_impls(&checked);
        }
        // Also where nothing was scanned, so that a root that is written later cannot slip by.
        #[cfg(feature = "derive")]
        for name in &project.rust.crates {
            println!("cargo::rustc-env={}=1", digest::crate_variable(name));
        }
        write_if_changed(&out_file, &code)
    }
}

/// Refuses to make views of what is no root.
fn check_views(checked: &Checked, views: &BTreeSet<String>) -> Result<(), BuildError> {
    let roots = checked.roots.iter().map(|root| root.timeline.current().schema.root.as_str());
    let roots: Vec<_> = roots.collect();
    let Some(name) = views.iter().find(|name| !roots.contains(&name.as_str())) else {
        return Ok(());
    };
    Err(BuildError::new(format_args!(
        "build.rs asks for a view of `{name}`, which is no root; give `view` a name from {roots:?}"
    )))
}

/// Gives each derived root a file beside `out_file`, and leaves in `checked` what the schema files
/// declare.
#[cfg(feature = "derive")]
fn write_derived_roots(
    checked: &mut Checked,
    scanned: &Scanned,
    out_file: &Path,
    views: &BTreeSet<String>,
) -> Result<(), BuildError> {
    for root in std::mem::take(&mut checked.roots) {
        let Some(derived) = scanned.roots.get(&root.timeline.current().schema.root) else {
            checked.roots.push(root);
            continue;
        };
        let stem = crate::history::file_stem(root.timeline.identity());
        let path = out_file.with_extension(format!("{stem}.rs"));
        let mut code = derive::root_file(&root, scanned);
        if views.contains(&root.timeline.current().schema.root) {
            code += &derive::root_views(&root, scanned);
        }
        write_if_changed(&path, &code)?;
        println!("cargo::rustc-env={}={}", derived.variable, path.display());
    }
    for name in scanned.shapes.keys() {
        checked.types.remove(name);
    }
    Ok(())
}

fn from_cargo(name: &str) -> Result<OsString, BuildError> {
    env::var_os(name)
        .ok_or_else(|| BuildError::new(format_args!("{name} is not set; call this from build.rs")))
}

/// Cargo reruns a script every time if it names a path that does not exist. No step file can
/// matter while its folder is missing: a step that needs one fails the build, which then reruns.
/// Sources count only where they are scanned, which the manifest can switch on.
fn watch(from_crate: &Path, project: &Project) {
    let sources = if project.rust.targets.is_empty() { MIGRATIONS } else { "src" };
    for path in
        [SCHEMAS, sources, "Cargo.toml"].into_iter().filter(|path| project.dir.join(path).exists())
    {
        println!("cargo::rerun-if-changed={}", from_crate.join(path).display());
    }
    for path in project.rust.files.keys() {
        println!("cargo::rerun-if-changed={}", path.display());
    }
    println!("cargo::rerun-if-env-changed={ALLOW_DRAFT}");
}

fn is_shipping() -> bool {
    let allows_draft = env::var(ALLOW_DRAFT).is_ok_and(|value| value == "1" || value == "true");
    env::var("PROFILE").is_ok_and(|profile| profile == "release") && !allows_draft
}

fn with_way_out(diagnostic: Diagnostic) -> Diagnostic {
    match diagnostic.code {
        Code::Unreleased => {
            diagnostic.help(format!("for a build that will not ship, set {ALLOW_DRAFT}=1"))
        }
        _ => diagnostic,
    }
}

fn write_if_changed(path: &Path, code: &str) -> Result<(), BuildError> {
    if fs::read(path).is_ok_and(|old| old == code.as_bytes()) {
        return Ok(());
    }
    fs::write(path, code)
        .map_err(|error| BuildError::new(format_args!("cannot write {}: {error}", path.display())))
}
