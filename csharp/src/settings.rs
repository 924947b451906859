//! Where a C# project keeps its generated code and its hooks.

use std::path::{Path, PathBuf};
use std::{fs, io};

use savewright_compiler::diagnostic::Source;
use toml_edit::DocumentMut;

use crate::names;

/// The file that has the settings, beside `schemas/`.
pub const SETTINGS_FILE: &str = "savewright.toml";

/// The table `[csharp]` of that file. Paths start from its folder.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The folder of generated code.
    pub out: PathBuf,
    /// The namespace of today's types.
    pub namespace: String,
    /// The folder of step files.
    pub migrations: PathBuf,
}

impl Default for Settings {
    fn default() -> Self {
        Self { out: "Generated".into(), namespace: "Saves".into(), migrations: "Migrations".into() }
    }
}

impl Settings {
    /// Reads the settings of a C# project: one that has them, or has a .csproj and no Cargo.toml.
    pub fn read(dir: &Path) -> Result<Option<Self>, String> {
        let path = dir.join(SETTINGS_FILE);
        match fs::read(&path) {
            Ok(bytes) => Self::parse(Source::new(&path, bytes).text()).map(Some),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                let mut files = fs::read_dir(dir).into_iter().flatten().flatten();
                let has_project =
                    files.any(|file| file.path().extension().is_some_and(|own| own == "csproj"));
                Ok((has_project && !dir.join("Cargo.toml").exists()).then(Self::default))
            }
            Err(error) => Err(error.to_string()),
        }
        .map_err(|error| format!("{}: {error}", path.display()))
    }

    fn parse(text: &str) -> Result<Self, String> {
        let (file, mut settings) =
            (text.parse::<DocumentMut>().map_err(|error| error.to_string())?, Self::default());
        let table =
            file.get("csharp").and_then(|own| own.as_table_like()).filter(|_| file.len() == 1);
        for (key, value) in
            table.ok_or("it must have the table `[csharp]`, and nothing else")?.iter()
        {
            let value = value.as_str().ok_or_else(|| format!("`{key}` must be a string"))?;
            match key {
                "out" => settings.out = value.replace('\\', "/").into(),
                "namespace" => settings.namespace = Self::namespace(value)?,
                "migrations" => {
                    settings.migrations = value
                        .replace('\\', "/")
                        .split('/')
                        .filter(|own| *own != ".")
                        .collect::<Vec<_>>()
                        .join("/")
                        .into()
                }
                _ => {
                    return Err(format!(
                        "there is no setting {key:?}; there are `out`, `namespace` and `migrations`"
                    ));
                }
            }
        }
        Ok(settings)
    }

    /// Checks the name of a namespace.
    pub fn namespace(name: &str) -> Result<String, String> {
        let is_word = |word: &str| {
            word.starts_with(|c: char| c == '_' || c.is_alphabetic())
                && word.chars().all(names::is_allowed)
                && !names::is_keyword(word)
        };
        match name.split('.').next() {
            _ if !name.split('.').all(is_word) => {
                Err(format!("{name:?} is no C# namespace; write one such as `MyGame.Saves`"))
            }
            Some("System") => {
                Err("the namespace `System` is .NET's own; write one such as `MyGame.Saves`".into())
            }
            _ if name == "Savewright" || name.starts_with("Savewright.Internal") => Err(format!(
                "the namespace `{name}` is the runtime's own; write one such as `MyGame.Saves`"
            )),
            _ => Ok(name.into()),
        }
    }
}
