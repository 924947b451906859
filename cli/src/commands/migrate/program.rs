//! Builds the program that runs one root's hooks, from its generated code and its step files.
//!
//! It is a package in the game's target folder, so Cargo builds it again only after a change.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use savewright_compiler::checked::Root;
use savewright_compiler::emit;
use serde_json::Value as Json;
use toml_edit::{InlineTable, Item, Value};

use crate::commands::init::dependencies;
use crate::error::{Error, Result};
use crate::workspace::{self, Context};
use crate::{files, output};

const MAIN: &str = include_str!("main.rs.template");

/// Returns the path of the executable. `dir` is the folder of the root's project.
pub(super) fn build(dir: &Path, root: &Root) -> Result<PathBuf> {
    if workspace::step_layout(dir)?.0.is_some() {
        let why = "this game's hooks are C#, which the command cannot run; load the saves with \
                   `SaveFile.FromBytes` in a program of your own, and write them with `SaveFile.ToBytes`";
        return Err(Error::Failed(why.into()));
    }
    let top = Context::new(Some(dir.into()))?.whole_workspace()?.dir;
    let target = env::var_os("CARGO_TARGET_DIR").map_or(top.join("target"), PathBuf::from);
    let cache = std::path::absolute(target)?.join("savewright-migrate");
    let identity = [dir.as_os_str().as_encoded_bytes(), root.timeline.identity().as_bytes()];
    let name = format!("hooks-{:08x}", crc32fast::hash(&identity.concat()));
    let package = cache.join(&name);

    write_if_changed(&cache.join(".gitignore"), "*\n")?;
    write_if_changed(&package.join("Cargo.toml"), &manifest(&name, dir, &top)?)?;
    write_if_changed(&package.join("src/main.rs"), MAIN)?;
    write_if_changed(&package.join("src/__generated.rs"), &emit::standalone::source(root))?;
    // The game's versions of the runtime's dependencies are downloaded already.
    if let (Ok(lock), false) =
        (fs::read(top.join("Cargo.lock")), package.join("Cargo.lock").exists())
    {
        files::write(&package.join("Cargo.lock"), &lock)?;
    }
    compile(dir, &package, &cache.join("build"))
}

fn manifest(name: &str, dir: &Path, top: &Path) -> Result<String> {
    let edition = setting(dir, top, "package", "edition")?;
    // Generated code needs 2021, and a step file may have a name that 2024 reserves.
    let is_older = edition.is_some_and(|(edition, _)| edition.as_str() < Some("2024"));
    let edition = if is_older { "2021" } else { "2024" };
    let mut runtime = runtime(dir, top)?;
    runtime.remove("optional");
    runtime.insert("default-features", false.into());
    runtime.insert("features", Value::from_iter(["file"]));
    runtime.fmt();
    Ok(format!(
        "[package]\nname = \"{name}\"\nedition = \"{edition}\"\n\n\
         [workspace]\nresolver = \"3\"\n\n\
         [dependencies]\nsavewright = {runtime}\n\n\
         [profile.dev]\nopt-level = 1\ndebug = false\ndebug-assertions = false\noverflow-checks = true\n"
    ))
}

/// Says where the runtime comes from. This command writes the code, so it is the command's own,
/// unless that was in a folder which is not on this machine.
fn runtime(dir: &Path, top: &Path) -> Result<InlineTable> {
    let table = |entry: Value| match entry {
        Value::InlineTable(table) => table,
        _ => InlineTable::from_iter([("version", concat!("=", env!("CARGO_PKG_VERSION")))]),
    };
    if dependencies::is_origin_at_hand() {
        return Ok(table(dependencies::origin("runtime")));
    }
    let why = "the hooks need the crate `savewright`, but the folder that this command was built in is gone, and the game's Cargo.toml names no other";
    let (entry, base) =
        setting(dir, top, "dependencies", "savewright")?.ok_or(Error::Failed(why.into()))?;
    let mut runtime = table(entry);
    if let Some(path) = runtime.get("path").and_then(Value::as_str).map(|path| base.join(path)) {
        runtime.insert("path", path.to_string_lossy().as_ref().into());
    }
    Ok(runtime)
}

/// Returns an entry of the game's manifest, or the one that it inherits from the workspace at
/// `top`, with the folder that its paths start from.
fn setting<'a>(
    dir: &'a Path,
    top: &'a Path,
    table: &str,
    key: &str,
) -> Result<Option<(Value, &'a Path)>> {
    let entry = |item: &Item| item.get(table)?.get(key)?.clone().into_value().ok();
    let own = workspace::manifest(dir)?.and_then(|manifest| entry(manifest.as_item()));
    if !own.iter().filter_map(Value::as_inline_table).any(|own| own.contains_key("workspace")) {
        return Ok(own.map(|own| (own, dir)));
    }
    let shared = workspace::manifest(top)?.and_then(|manifest| entry(manifest.get("workspace")?));
    Ok(shared.map(|shared| (shared, top)))
}

/// Runs Cargo in the game's folder, where its toolchain and its sources apply.
fn compile(dir: &Path, package: &Path, target: &Path) -> Result<PathBuf> {
    let cargo = || {
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or(OsString::from("cargo")));
        cargo.current_dir(dir).stdin(Stdio::null());
        cargo
    };
    let no_cargo = |error| {
        Error::Failed(format!("the hooks need Cargo, which cannot be run: {error}; install Rust"))
    };
    let about = cargo().arg("-vV").output().map_err(no_cargo)?.stdout;
    let about = String::from_utf8_lossy(&about);
    // The game may be set up to build for a browser or a console.
    let host = about.lines().filter_map(|line| line.strip_prefix("host: "));
    let mut build = cargo();
    build
        .args(["build", "--message-format=json"])
        .args(host.map(|host| format!("--target={host}")));
    build.arg("--manifest-path").arg(package.join("Cargo.toml")).arg("--target-dir").arg(target);
    let built = build.output().map_err(no_cargo)?;

    let lines = String::from_utf8_lossy(&built.stdout);
    let messages: Vec<Json> =
        lines.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
    let executable = messages.iter().find_map(|message| message["executable"].as_str());
    if let Some(executable) = executable.filter(|_| built.status.success()) {
        return Ok(executable.into());
    }
    let errors =
        messages.iter().map(|each| &each["message"]).filter(|each| each["level"] == "error");
    let errors: String = errors.filter_map(|error| error["rendered"].as_str()).collect();
    if errors.is_empty() {
        output::status(String::from_utf8_lossy(&built.stderr));
        return Err(Error::Failed("Cargo could not build the hooks, for the reason above".into()));
    }
    output::status(errors);
    Err(Error::Failed(
        "the step files do not compile without the game, for the reasons above; they may name only \
         the types of their two versions, `savewright` and `std`, so move what else they need into them"
            .into(),
    ))
}

/// Cargo goes by a file's time, so one that is the same is left alone.
fn write_if_changed(path: &Path, text: &str) -> Result {
    let is_same = fs::read(path).is_ok_and(|old| old == text.as_bytes());
    if is_same { Ok(()) } else { files::write(path, text.as_bytes()) }
}
