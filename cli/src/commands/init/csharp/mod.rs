//! `savewright init --csharp`

use std::fs;
use std::path::{Path, PathBuf};

use savewright_compiler::diagnostic::Source;
use savewright_compiler::project;
use savewright_csharp::{SETTINGS_FILE, Settings};

use super::{SCHEMA, create};
use crate::error::{Error, Result};
use crate::{files, output};

const TARGETS_FILE: &str = "savewright.targets";
const TARGETS: &str = include_str!("savewright.targets");
const UNITY_FOLDER: &str = "Assets/Saves/";
/// The editor's script has an assembly of its own, so it runs while the game's code does not compile.
const UNITY_FILES: [(&str, &str); 3] = [
    ("Saves.asmdef", "{\n    \"name\": \"Saves\"\n}\n"),
    (
        "Editor/Saves.Editor.asmdef",
        "{\n    \"name\": \"Saves.Editor\",\n    \"includePlatforms\": [\"Editor\"]\n}\n",
    ),
    ("Editor/SavewrightEditor.cs", include_str!("SavewrightEditor.cs")),
];

pub fn run(dir: &Path) -> Result {
    // Unity writes .csproj files too, and replaces them at will.
    let is_unity = dir.join("Assets").is_dir() && dir.join("ProjectSettings").is_dir();
    let mut has_changed = false;
    if is_unity {
        for (name, text) in UNITY_FILES {
            has_changed |= create(dir, &format!("{UNITY_FOLDER}{name}"), text)?;
        }
    } else {
        let out = Settings::read(dir).map_err(Error::Failed)?.unwrap_or_default().out;
        let out = format!(">{}<", escaped(&out.to_string_lossy()));
        has_changed |= import_targets(&project_file(dir)?)?;
        has_changed |= create(dir, TARGETS_FILE, &TARGETS.replace(">Generated<", &out))?;
    }
    let is_first_schema = !project::exists(dir)?;
    let folder = if is_unity { UNITY_FOLDER } else { "" };
    let settings = format!(
        "[csharp]\nout = \"{folder}Generated\"\nnamespace = \"Saves\"\nmigrations = \"{folder}Migrations\"\n"
    );
    has_changed |= create(dir, SETTINGS_FILE, &settings)?;
    if is_first_schema {
        // MonoGame has a `Game` of its own.
        let schema = SCHEMA.replace("save Game ", "save GameState ");
        has_changed |= create(dir, "schemas/game.saveschema", &schema)?;
    }

    if !has_changed {
        output::status("the project is set up already");
        return Ok(());
    }
    let builder = if is_unity { "Unity's editor" } else { "`dotnet build`" };
    output::status(format_args!("next: {builder} generates your types"));
    if is_first_schema {
        output::status(
            "next: edit schemas/game.saveschema, and run `savewright release` before you ship",
        );
    }
    Ok(())
}

/// Spells a text so that neither XML nor MSBuild sees more in it.
fn escaped(text: &str) -> String {
    let spell =
        |c: char| if "%$@';?*<>&".contains(c) { format!("%{:02X}", c as u8) } else { c.into() };
    text.chars().map(spell).collect()
}

fn project_file(dir: &Path) -> Result<PathBuf> {
    let paths = fs::read_dir(dir).map_err(Error::at(dir))?.flatten().map(|entry| entry.path());
    let is_project =
        |path: &PathBuf| path.extension().is_some_and(|own| own.eq_ignore_ascii_case("csproj"));
    let refuse = |why: &str| Err(Error::WrongCall(format!("{} {why}", dir.display())));
    match &paths.filter(is_project).collect::<Vec<_>>()[..] {
        [one] => Ok(one.clone()),
        [] => refuse(
            "has no .csproj and is no Unity project; name the game's folder with `-C DIR`, \
             or make a project first, with `dotnet new console`",
        ),
        _ => refuse(
            "has several .csproj files, which would all compile the generated code; \
             give the saves a class library of their own, and run this there",
        ),
    }
}

/// Makes the project import the targets, and says whether it did not before.
fn import_targets(path: &Path) -> Result<bool> {
    let project = Source::new(path, fs::read(path).map_err(Error::at(path))?);
    if project.text().contains(TARGETS_FILE) {
        return Ok(false);
    }
    let import = format!("<Import Project=\"{TARGETS_FILE}\" />");
    let why = format!("it has no `</Project>`; add `{import}` to it, and run this again");
    let end = project.text().rfind("</Project>").ok_or_else(|| Error::at(path)(why))?;
    files::replace(path, &project.edited(&[(end..end, format!("  {import}\n"))]))?;
    let name = path.file_name().unwrap_or_default().display();
    output::status(format_args!("added {TARGETS_FILE} to {name}"));
    Ok(true)
}
