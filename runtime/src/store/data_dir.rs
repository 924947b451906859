//! Where each platform wants a game's saves.

use std::env;
use std::path::{Path, PathBuf};

use super::folder::is_device;
use crate::{Error, ErrorKind};

pub(super) fn game_dir(studio: &str, title: &str) -> Result<PathBuf, Error> {
    let data =
        data_dir(env::consts::OS, env::home_dir(), |name| env::var_os(name).map(PathBuf::from));
    let data = data.map_err(|advice| {
        Error::new(ErrorKind::Io, format!("this platform names no folder for saves; {advice}"))
    })?;
    Ok(data.join(folder_name(studio)).join(folder_name(title)).join("saves"))
}

/// Returns the folder for a user's data on the system `os`, or says what to do instead.
fn data_dir(
    os: &str,
    home: Option<PathBuf>,
    variable: impl Fn(&str) -> Option<PathBuf>,
) -> Result<PathBuf, &'static str> {
    // The XDG specification says to ignore a relative path.
    let variable = |name| variable(name).filter(|path| path.is_absolute());
    let in_home = |path| Some(home.as_ref().filter(|home| home.is_absolute())?.join(path));
    let by_xdg = || variable("XDG_DATA_HOME").or_else(|| in_home(".local/share"));
    let found = match os {
        "windows" => variable("APPDATA").or_else(|| in_home(r"AppData\Roaming")),
        // On iOS the home is the app's own container.
        "macos" | "ios" | "visionos" | "watchos" => in_home("Library/Application Support"),
        "tvos" => {
            return Err("tvOS may purge any file, so give `Store::new` a `Storage` on iCloud");
        }
        // Only Java knows the app's folder, unless the game has put it into the environment.
        "android" => {
            return by_xdg().filter(|dir| is_private_to_app(dir)).ok_or(
                "pass `Store::open` a folder in `AndroidApp::internal_data_path` or `Context.getFilesDir`",
            );
        }
        _ => by_xdg(),
    };
    found.ok_or("pass one to `Store::open`")
}

/// Android purges an app's caches, which lie beside its `files`.
fn is_private_to_app(dir: &Path) -> bool {
    dir.starts_with("/data") && dir.iter().any(|part| part == "files")
}

/// Players look for this folder, so it stays readable: only what Windows refuses is replaced.
fn folder_name(name: &str) -> String {
    let is_refused = |c: char| c.is_control() || r#"<>:"/\|?*"#.contains(c);
    let name = name.replace(is_refused, "_");
    let name = name.trim_start().trim_end_matches(['.', ' ']);
    let base = name.split('.').next().unwrap_or_default().trim_end().to_ascii_lowercase();
    if name.is_empty() || is_device(&base) { format!("_{name}") } else { name.into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[cfg(unix)]
    #[test]
    fn a_phone_gets_its_private_folder_or_advice() {
        let dir = |os, home: &str| data_dir(os, Some(home.into()), |_| None);
        assert_eq!(dir("ios", "/var/app"), Ok("/var/app/Library/Application Support".into()));
        assert!(dir("tvos", "/var/app").unwrap_err().contains("purge"));
        for home in ["", "/", "/data", "/sdcard/files", "/data/user/0/com.game/cache"] {
            assert!(dir("android", home).unwrap_err().contains("internal_data_path"), "{home}");
        }
        let files = "/data/user/0/com.game/files";
        assert_eq!(dir("android", files), Ok(Path::new(files).join(".local/share")));
    }

    #[test]
    fn title_stays_one_readable_folder() {
        for (title, folder) in [
            ("Café Quest 2", "Café Quest 2"),
            ("Doom: Again?", "Doom_ Again_"),
            ("Acme Inc.", "Acme Inc"),
            ("../up", ".._up"),
            ("..", "_"),
            ("Aux", "_Aux"),
        ] {
            assert_eq!(folder_name(title), folder);
        }
    }
}
