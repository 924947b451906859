//! Files as players really handle them.

use std::fs;

use savewright::storage::Storage;
use savewright::{Options, SlotState};
use savewright_tests::realm_v3::Realm;

use super::big_worlds::{holding, layers, realm, whole};
use super::*;

fn names(store: &Store) -> Vec<String> {
    let mut names = Vec::from_iter(store.list::<Game>().unwrap().into_iter().map(|info| info.name));
    names.sort();
    names
}

#[test]
fn file_that_a_player_named_is_listed_loaded_saved_and_deleted() {
    let long = format!("{}.sav", "сохранение ".repeat(5));
    // On Windows that name is the console, and no player could give it to a file.
    let device = cfg!(not(windows)).then_some("con.Sav");
    let files = ["Before boss.sav", "a - Copy.sav", "café.sav", "QUICK.SAV", "v1.2.sav", &long];
    for file in files.into_iter().chain(device) {
        let (dir, name) = (tempfile::tempdir().unwrap(), &file[..file.len() - 4]);
        let store = Store::open(dir.path()).unwrap();
        fs::write(dir.path().join(file), saved([5]).0.get(FILE).unwrap()).unwrap();
        let mut slot = store.slot::<Game>(name).unwrap();
        assert_eq!(
            (slot.load().unwrap().value.gold, slot.path()),
            (5, Some(dir.path().join(file)))
        );
        (6..=9).for_each(|gold| drop(slot.save(&game(gold)).unwrap()));
        let in_place = savewright::from_bytes::<Game>(&fs::read(dir.path().join(file)).unwrap());
        assert_eq!((in_place.unwrap().value.gold, names(&store)), (9, vec![name.to_owned()]));
        store.delete(name).unwrap();
        assert_eq!(fs::read_dir(dir.path()).unwrap().count(), 1, "only the lock is left of {file}");
    }
}

#[test]
fn file_whose_name_is_taken_goes_by_its_whole_name() {
    let (storage, store) = saved([]);
    store.slot("Boss").unwrap().save(&game(1)).unwrap();
    storage.insert("Boss.sav", saved([2]).0.get(FILE).unwrap());
    storage.insert("._Boss.sav", "what macOS leaves on a stick");
    storage.insert("Other game.sav", "another program's file");
    assert_eq!(names(&store), ["Boss", "Boss.sav"]);
    assert_eq!([gold_in(&store, "Boss"), gold_in(&store, "Boss.sav")], [Ok(1), Ok(2)]);
    assert_eq!(kind(store.copy("Boss", "boss")), ErrorKind::AlreadyExists);

    store.slot("Boss.sav").unwrap().save(&game(3)).unwrap();
    store.delete("Boss").unwrap();
    assert_eq!((names(&store), gold_in(&store, "Boss.sav")), (vec!["Boss.sav".into()], Ok(3)));
}

#[test]
fn noise_falls_back_where_the_backups_are_ours() {
    let noise: Vec<u8> = (0..600_u32).map(|index| (index * 37 % 251) as u8).collect();
    for options in [Options::new(), Options::new().key("secret")] {
        for bytes in [&noise[..], b"a shopping list"] {
            let (storage, store) = saved([]);
            let store = store.with_options(options.clone());
            let mut slot = slot(&store);
            (1..=2).for_each(|gold| drop(slot.save(&game(gold)).unwrap()));
            storage.insert(FILE, bytes);
            assert!(matches!(store.list::<Game>().unwrap()[0].state, SlotState::FromBackup(_)));
            let loaded = slot.load().unwrap();
            assert_eq!(
                (loaded.value.gold, loaded.fallback.unwrap().cause.kind()),
                (1, ErrorKind::Corrupt)
            );
            slot.save(&game(3)).unwrap();
            assert_eq!(storage.get("quick.2.aside").unwrap(), bytes);
        }
    }
}

#[test]
fn delta_that_is_copied_in_its_folder_keeps_its_layers_and_elsewhere_says_what_it_lacks() {
    let (storage, store) = holding(&realm(20, 100));
    let mut slot = store.slot::<Realm>(NAME).unwrap().on_demand();
    let value = Realm { day: 2, ..slot.load().unwrap().value };
    slot.save(&value).unwrap();
    let delta = storage.get(FILE).unwrap();
    storage.insert("Before boss.sav", &delta[..]);
    store.delete(NAME).unwrap();
    assert_eq!(whole(&store, "Before boss"), Ok(Realm { day: 2, ..realm(20, 100) }));
    store.delete("Before boss").unwrap();
    assert_eq!((layers(&storage), storage.list().unwrap()), (vec![], vec![]));

    storage.insert(FILE, delta);
    let SlotState::Unreadable(listed) = store.list::<Realm>().unwrap().remove(0).state else {
        panic!("it is listed as ready")
    };
    for error in [listed, store.slot::<Realm>(NAME).unwrap().load().unwrap_err()] {
        let message = error.message();
        assert!(message.contains("copied without its layers") && message.contains("export"));
        assert!(!message.contains("damaged"), "{message}");
    }
}

#[cfg(unix)]
#[test]
fn link_is_written_through_as_a_whole_file() {
    let [here, there] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let elsewhere = Store::open(there.path()).unwrap();
    elsewhere.slot(NAME).unwrap().save(&realm(20, 100)).unwrap();
    let target = std::path::Path::new("..").join(there.path().file_name().unwrap()).join(FILE);
    std::os::unix::fs::symlink(target, here.path().join(FILE)).unwrap();
    let mut slot = Store::open(here.path()).unwrap().on_demand().slot::<Realm>(NAME).unwrap();
    let value = slot.load().unwrap().value;
    (2..=5).for_each(|day| drop(slot.save(&Realm { day, ..value.clone() }).unwrap()));
    assert!(here.path().join(FILE).is_symlink());
    assert_eq!(whole(&elsewhere, NAME), Ok(Realm { day: 5, ..realm(20, 100) }));
    assert_eq!(slot.load_kept(&slot.kept().unwrap()[0]).unwrap().value.day, 4);
    assert_eq!(fs::read_dir(there.path()).unwrap().count(), 2, "the save and the lock");
}

#[cfg(unix)]
#[test]
fn read_only_lock_file_does_not_stop_a_save() {
    use std::io::{BufRead, BufReader};
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;
    let dir = tempfile::tempdir().unwrap();
    let (saver, lock) = (dir.path().join("saver"), dir.path().join(".savewright-lock"));
    // Another process copies it, since one that is forked meanwhile would hold it open for writing.
    let mut copy = std::process::Command::new("cp");
    assert!(copy.arg(env!("CARGO_BIN_EXE_saver")).arg(&saver).status().unwrap().success());
    fs::write(&lock, "").unwrap();
    fs::set_permissions(&lock, fs::Permissions::from_mode(0o444)).unwrap();
    fs::set_permissions(dir.path(), fs::Permissions::from_mode(0o777)).unwrap();
    let mut command = std::process::Command::new(saver);
    // Root may write to any file.
    if lock.metadata().unwrap().uid() == 0 {
        command.uid(65534);
    }
    let mut child =
        command.arg(dir.path()).arg("slot").stdout(std::process::Stdio::piped()).spawn().unwrap();
    let first = BufReader::new(child.stdout.as_mut().unwrap()).lines().next();
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!(first.unwrap().unwrap(), "1");
}
