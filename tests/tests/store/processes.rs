//! A folder on the real disk, with other processes and other programs at work in it.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use super::*;

/// Set for a test that runs as its own child.
const FOLDER: &str = "SAVEWRIGHT_TEST_FOLDER";

/// Runs the calling test again, in a process that finds this folder in [`FOLDER`].
fn child(dir: &Path) -> Child {
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(["--exact", thread::current().name().unwrap(), "--nocapture"]);
    command.env(FOLDER, dir).stdout(Stdio::piped()).spawn().unwrap()
}

/// Adds one to the gold in the slot, and returns the sum.
fn add_one(store: &Store) -> u32 {
    let mut slot = slot(store);
    loop {
        let loaded = slot.load().unwrap();
        assert!(loaded.fallback.is_none());
        match slot.save(&game(loaded.value.gold + 1)) {
            Ok(_) => return loaded.value.gold + 1,
            Err(error) => assert_eq!(error.kind(), ErrorKind::Stale, "{error}"),
        }
    }
}

fn started(dir: &Path) -> Store {
    let store = Store::open(dir).unwrap();
    slot(&store).save(&game(0)).unwrap();
    store
}

#[test]
fn two_processes_lose_no_update() {
    if let Some(dir) = env::var_os(FOLDER) {
        return (0..20).for_each(|_| _ = add_one(&Store::open(&dir).unwrap()));
    }
    let dir = tempfile::tempdir().unwrap();
    let store = started(dir.path());
    for child in [child(dir.path()), child(dir.path())] {
        assert!(child.wait_with_output().unwrap().status.success());
    }
    assert_eq!(gold_in(&store, NAME), Ok(40));
}

#[test]
fn a_process_that_is_killed_while_it_saves_leaves_its_last_save_or_the_next() {
    if let Some(dir) = env::var_os(FOLDER) {
        let store = Store::open(dir).unwrap();
        loop {
            println!("\nsaved {}", add_one(&store));
        }
    }
    let dir = tempfile::tempdir().unwrap();
    let store = started(dir.path());
    for round in 0..12 {
        let mut child = child(dir.path());
        let lines = BufReader::new(child.stdout.take().unwrap()).lines().map_while(Result::ok);
        let mut saves = lines.filter_map(|line| line.strip_prefix("saved ")?.parse::<u32>().ok());
        let first = saves.next().unwrap();
        thread::sleep(Duration::from_micros(700 * round));
        child.kill().and_then(|()| child.wait()).unwrap();
        let (last, found) = (saves.max().unwrap_or(0).max(first), add_one(&store) - 1);
        assert!(found == last || found == last + 1, "saved {last}, and found {found}");
    }
    let names =
        Vec::from_iter(fs::read_dir(dir.path()).unwrap().map(|own| own.unwrap().file_name()));
    assert!(names.iter().all(|name| !name.to_string_lossy().ends_with("-tmp")), "{names:?}");
}

#[test]
fn a_folder_may_be_long_and_in_any_script() {
    let dir = tempfile::tempdir().unwrap();
    let deep = (0..8)
        .fold(dir.path().to_owned(), |path, _| path.join("Сохранения 保存 é 🎲 ".repeat(2).trim()));
    assert!(deep.to_string_lossy().chars().count() > 300);
    let store = started(&deep);
    assert_eq!([(); 4].map(|()| add_one(&store)), [1, 2, 3, 4]);
    for name in ["CON", "nul.txt", "a:b*?", "ends with a dot.", &"勇者".repeat(60)] {
        store.copy(NAME, name).unwrap();
        assert_eq!(gold_in(&store, name), Ok(4));
    }
    assert_eq!(store.list::<Game>().unwrap().len(), 6);
}

#[test]
fn a_games_folder_is_the_platforms_own() {
    let store = Store::for_game("Studio: Ünï", "Title").unwrap();
    let data = match env::consts::OS {
        "windows" => env::var_os("APPDATA").map(Into::into),
        "macos" => env::home_dir().map(|home| home.join("Library/Application Support")),
        _ => env::var_os("XDG_DATA_HOME").map(Into::into),
    };
    let data = data.unwrap_or_else(|| env::home_dir().unwrap().join(".local/share"));
    assert_eq!(store.dir().unwrap(), data.join("Studio_ Ünï").join("Title").join("saves"));
}

/// Each way in which another program may hold a file: as a scanner does, which lets others read,
/// write and remove it; as an editor does; and for itself alone.
#[cfg(windows)]
const SHARINGS: [u32; 3] = [7, 1, 0];

#[cfg(windows)]
fn hold(path: &Path, sharing: u32) -> fs::File {
    use std::os::windows::fs::OpenOptionsExt;
    fs::File::options().read(true).share_mode(sharing).open(path).unwrap()
}

#[cfg(windows)]
#[test]
fn a_save_outlasts_a_program_that_holds_its_file_for_a_moment() {
    let dir = tempfile::tempdir().unwrap();
    let store = started(dir.path());
    for (sharing, gold) in SHARINGS.into_iter().zip(1..) {
        let (mut slot, held) = (slot(&store), hold(&dir.path().join(FILE), sharing));
        thread::spawn(move || (thread::sleep(Duration::from_millis(200)), drop(held)));
        slot.load().and_then(|_| slot.save(&game(gold))).unwrap();
        assert_eq!(gold_in(&store, NAME), Ok(gold));
    }
}

#[cfg(windows)]
#[test]
fn a_file_that_stays_held_costs_no_save_and_no_backup() {
    for sharing in SHARINGS {
        let dir = tempfile::tempdir().unwrap();
        let store = started(dir.path());
        assert_eq!([(); 2].map(|()| add_one(&store)), [1, 2]);
        let mut slot = slot(&store);
        slot.load().unwrap();
        let held = hold(&dir.path().join(FILE), sharing);
        // A load must not take the file for damaged, and give an older save.
        assert!(matches!(gold_in(&store, NAME), Ok(2) | Err(ErrorKind::Io)));
        let saved = slot.save(&game(3));
        drop(held);
        // Windows 10 replaces a file that a scanner holds, and Wine does not.
        if let Err(error) = saved {
            assert!(error.message().contains("another program"), "{sharing}: {error}");
            assert_eq!(gold_in(&store, NAME), Ok(2));
            slot.save(&game(3)).unwrap();
        }
        let backups =
            slot.kept().unwrap().into_iter().map(|own| slot.load_kept(&own).unwrap().value.gold);
        assert_eq!(Vec::from_iter(backups), [2, 1], "{sharing}");
    }
}

#[cfg(windows)]
#[test]
fn a_backup_that_stays_held_does_not_fail_a_save() {
    let dir = tempfile::tempdir().unwrap();
    let store = started(dir.path());
    assert_eq!([(); 2].map(|()| add_one(&store)), [1, 2]);
    let paths = fs::read_dir(dir.path()).unwrap().map(|entry| entry.unwrap().path());
    let backups = paths.filter(|path| path.extension().is_some_and(|own| own == "backup"));
    let held = Vec::from_iter(backups.map(|path| hold(&path, 1)));
    assert_eq!((held.len(), add_one(&store)), (2, 3));
    drop(held);
    assert_eq!((add_one(&store), kept(&store, NAME).len()), (4, 2));
}
