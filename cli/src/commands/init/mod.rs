//! `savewright init`

mod csharp;
pub(super) mod dependencies;

use std::fs;
use std::path::Path;

use savewright_compiler::project;
use toml_edit::DocumentMut;

use crate::error::{Error, Result};
use crate::workspace::{self, Context};
use crate::{files, output};

const SCHEMA: &str = include_str!("game.saveschema.template");
const MAIN: &str = include_str!("main.rs.template");
const DERIVE_MAIN: &str = include_str!("derive_main.rs.template");
pub(super) const BUILD_SCRIPT: &str = "fn main() {\n    savewright_compiler::build();\n}\n";
const INCLUDE: &str = "mod save { savewright::include_schema!(); }";
/// What `cargo new` writes, without its blanks.
const HELLO_WORLD: &str = r#"fnmain(){println!("Hello,world!");}"#;

#[derive(clap::Args)]
pub struct Args {
    /// Describe saves with `#[derive(Save)]` on your own types, and not in a schema file
    #[arg(long)]
    derive: bool,
    /// Set up the .csproj or the Unity project in this folder, and not a crate
    #[arg(long, conflicts_with = "derive")]
    csharp: bool,
}

pub fn run(args: &Args, context: &Context) -> Result {
    if args.csharp {
        return csharp::run(&context.dir);
    }
    let dir = context.top();
    let manifest = package_manifest(&dir)?;
    let build_script = build_script(&manifest)?;
    let features = Vec::from_iter(args.derive.then_some("derive"));
    let mut has_changed = false;
    if let Some((write, added)) = dependencies::with(&dir, manifest, &features, true)? {
        files::replace(&write.path, &write.bytes)?;
        output::status(format_args!("added {added} to Cargo.toml"));
        has_changed = true;
    }
    let mut steps = Vec::new();

    match fs::read(dir.join(&build_script)) {
        Ok(code) => steps.extend(missing_call(&code, &build_script)),
        Err(_) => has_changed |= create(&dir, &build_script, BUILD_SCRIPT)?,
    }
    has_changed |=
        if args.derive { first_root(&dir, &mut steps)? } else { first_schema(&dir, &mut steps)? };

    if !has_changed && steps.is_empty() {
        output::status("the crate is set up already");
    }
    steps.iter().for_each(|step| output::status(format_args!("next: {step}")));
    Ok(())
}

/// Returns the step for a build script that does not run the compiler.
pub(super) fn missing_call(code: &[u8], name: &str) -> Option<String> {
    let step = format!("call `savewright_compiler::build();` in {name}");
    (!mentions(code, "savewright_compiler")).then_some(step)
}

/// Writes a schema and a main.rs that uses it, and says whether the schema is new.
fn first_schema(dir: &Path, steps: &mut Vec<String>) -> Result<bool> {
    let is_first_schema = !project::exists(dir)?;
    let has_changed = is_first_schema && create(dir, "schemas/game.saveschema", SCHEMA)?;

    let is_sample =
        fs::read(dir.join("schemas/game.saveschema")).is_ok_and(|s| s == SCHEMA.as_bytes());
    let has_main = is_sample && replace_hello_world(dir, MAIN, steps)?;
    if !has_main && dir.join(project::SCHEMAS).exists() && !includes_schema(&dir.join("src")) {
        steps.push(format!("write `{INCLUDE}` in your code"));
    }
    if is_first_schema {
        steps.push(
            "edit schemas/game.saveschema, and run `savewright release` before you ship".into(),
        );
    }
    Ok(has_changed)
}

/// Writes a main.rs with a derived root, and says whether it did.
fn first_root(dir: &Path, steps: &mut Vec<String>) -> Result<bool> {
    if project::exists(dir)? {
        return Ok(false);
    }
    let has_changed = replace_hello_world(dir, DERIVE_MAIN, steps)?;
    if !has_changed {
        steps.push("write `#[derive(savewright::Save)]` on each type that a save holds".into());
        steps.push("write `#[save(root, version = 1)]` on the outermost one".into());
    }
    steps.push("`savewright scaffold` gives new fields their IDs; run `savewright release` before you ship".into());
    Ok(has_changed)
}

/// Replaces main.rs if it is as `cargo new` wrote it, and says whether it did.
fn replace_hello_world(dir: &Path, code: &str, steps: &mut Vec<String>) -> Result<bool> {
    let main = dir.join("src/main.rs");
    let old = fs::read_to_string(&main).unwrap_or_default();
    if old.split_whitespace().collect::<String>() != HELLO_WORLD {
        return Ok(false);
    }
    files::replace(&main, code.as_bytes())?;
    output::status("wrote src/main.rs");
    steps.push("`cargo run` saves and loads a game".into());
    Ok(true)
}

pub(super) fn package_manifest(dir: &Path) -> Result<DocumentMut> {
    let refuse = |why: &str| Err(Error::WrongCall(format!("{} {why}", dir.display())));
    match workspace::manifest(dir)? {
        Some(manifest) if manifest.contains_key("package") => Ok(manifest),
        Some(_) => refuse("is a workspace; name the member to set up, with `-C DIR`"),
        None => refuse(
            "has no Cargo.toml; make a crate first, with `cargo new` or `cargo init`, \
             or for a C# game run `savewright init --csharp`",
        ),
    }
}

pub(super) fn build_script(manifest: &DocumentMut) -> Result<String> {
    let setting = manifest["package"].get("build");
    if setting.and_then(|setting| setting.as_bool()) == Some(false) {
        let why = "Savewright needs a build script; remove `build = false` from Cargo.toml";
        return Err(Error::Failed(why.into()));
    }
    Ok(setting.and_then(|setting| setting.as_str()).unwrap_or("build.rs").to_owned())
}

/// Writes a file that is not there yet, and says whether it did.
fn create(dir: &Path, name: &str, text: &str) -> Result<bool> {
    let path = dir.join(name);
    if path.symlink_metadata().is_ok() {
        return Ok(false);
    }
    files::write(&path, text.as_bytes())?;
    output::status(format_args!("wrote {name}"));
    Ok(true)
}

fn mentions(code: &[u8], word: &str) -> bool {
    String::from_utf8_lossy(code).contains(word)
}

fn includes_schema(dir: &Path) -> bool {
    fs::read_dir(dir).into_iter().flatten().flatten().any(|entry| match entry.file_type() {
        Ok(kind) if kind.is_dir() => includes_schema(&entry.path()),
        _ if entry.path().extension().is_some_and(|extension| extension == "rs") => {
            fs::read(entry.path()).is_ok_and(|code| mentions(&code, "include_schema!"))
        }
        _ => false,
    })
}
