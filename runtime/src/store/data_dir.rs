//! Where each platform wants a game's saves.

use std::env;
use std::path::PathBuf;

use super::folder::is_device;
use crate::{Error, ErrorKind};

pub(super) fn game_dir(studio: &str, title: &str) -> Result<PathBuf, Error> {
    let message = "this platform names no folder for a user's data; pass one to `Store::open`";
    let data = data_dir().ok_or_else(|| Error::new(ErrorKind::Io, message))?;
    Ok(data.join(folder_name(studio)).join(folder_name(title)).join("saves"))
}

fn data_dir() -> Option<PathBuf> {
    // The XDG specification says to ignore a relative path.
    let variable = |name| env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    let in_home = |path| Some(env::home_dir().filter(|home| home.is_absolute())?.join(path));
    if cfg!(windows) {
        variable("APPDATA").or_else(|| in_home(r"AppData\Roaming"))
    } else if cfg!(target_vendor = "apple") {
        in_home("Library/Application Support")
    } else {
        variable("XDG_DATA_HOME").or_else(|| in_home(".local/share"))
    }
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
