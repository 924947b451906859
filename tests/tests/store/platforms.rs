//! File systems that lack what a local disk has, and accounts that share a folder.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::{Arc, Mutex, Weak};

use savewright::storage::{Lock, ReadFile, Storage, WriteFile};
use savewright_tests::realm_v3::Realm;

use super::big_worlds::{holding, realm, whole};
use super::*;

/// Answers each sync and lock with an error, and cannot replace or remove a file that is open.
struct Share {
    files: MemoryStorage,
    answer: fn() -> io::Error,
    open: Mutex<BTreeMap<String, Weak<()>>>,
}

struct Opened<F>(F, #[expect(dead_code, reason = "it is only counted")] Arc<()>, fn() -> io::Error);

fn share(files: &MemoryStorage, answer: fn() -> io::Error) -> Store {
    Store::new(Share { files: files.clone(), answer, open: Mutex::default() })
}

impl Share {
    fn check_closed(&self, name: &str) -> io::Result<()> {
        let is_open =
            self.open.lock().unwrap().get(name).is_some_and(|file| file.strong_count() > 0);
        if is_open { Err(io::ErrorKind::PermissionDenied.into()) } else { Ok(()) }
    }
}

impl Storage for Share {
    fn list(&self) -> io::Result<Vec<String>> {
        self.files.list()
    }
    fn open(&self, name: &str) -> io::Result<Box<dyn ReadFile>> {
        let mut open = self.open.lock().unwrap();
        let user = open.get(name).and_then(Weak::upgrade).unwrap_or_default();
        open.insert(name.into(), Arc::downgrade(&user));
        Ok(Box::new(Opened(self.files.open(name)?, user, self.answer)))
    }
    fn create(&self, name: &str) -> io::Result<Box<dyn WriteFile>> {
        Ok(Box::new(Opened(self.files.create(name)?, Arc::default(), self.answer)))
    }
    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        self.check_closed(from)
            .and(self.check_closed(to))
            .and_then(|()| self.files.rename(from, to))
    }
    fn remove(&self, name: &str) -> io::Result<()> {
        self.check_closed(name).and_then(|()| self.files.remove(name))
    }
    fn sync_names(&self) -> io::Result<()> {
        Err((self.answer)())
    }
    fn lock(&self) -> io::Result<Lock<'_>> {
        Err((self.answer)())
    }
}

impl ReadFile for Opened<Box<dyn ReadFile>> {
    fn size(&self) -> u64 {
        self.0.size()
    }
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        self.0.read_at(offset, buffer)
    }
}

impl Write for Opened<Box<dyn WriteFile>> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }
    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl WriteFile for Opened<Box<dyn WriteFile>> {
    fn sync(&mut self) -> io::Result<()> {
        Err(self.2())
    }
}

#[test]
fn share_that_cannot_sync_or_lock_saves_and_one_that_fails_does_not() {
    const ENOTSUP: i32 = if cfg!(target_os = "linux") { 95 } else { 45 };
    const ENOLCK: i32 = if cfg!(target_os = "linux") { 37 } else { 77 };
    let mut answers: Vec<fn() -> io::Error> = vec![|| io::ErrorKind::Unsupported.into()];
    if cfg!(unix) {
        answers.push(|| io::Error::from_raw_os_error(ENOTSUP));
        answers.push(|| io::Error::from_raw_os_error(ENOLCK));
    }
    for answer in answers {
        let store = share(&MemoryStorage::new(), answer);
        let mut slot = slot(&store);
        (1..=4).for_each(|gold| drop(slot.save(&game(gold)).unwrap()));
        assert_eq!((gold_in(&store, NAME), kept(&store, NAME).len()), (Ok(4), 2));
    }
    let failing = share(&MemoryStorage::new(), || io::Error::other("the disk failed"));
    assert_eq!(kind(slot(&failing).save(&game(1))), ErrorKind::Io);
}

#[test]
fn game_on_demand_saves_where_an_open_file_cannot_be_replaced() {
    let (storage, observer) = holding(&realm(20, 100));
    let store = share(&storage, || io::ErrorKind::Unsupported.into()).on_demand();
    let mut slot = store.slot::<Realm>(NAME).unwrap();
    let value = slot.load().unwrap().value;
    for day in 2..=9 {
        slot.save(&Realm { day, ..value.clone() }).unwrap();
        match day {
            4 => slot.compact().unwrap(),
            7 => store.delete(NAME).unwrap(),
            _ => {}
        }
    }
    assert_eq!(whole(&observer, NAME), Ok(Realm { day: 9, ..realm(20, 100) }));
}

#[test]
fn saves_that_fail_at_their_rename_push_no_backup_out() {
    let files = saved([1, 2]).0;
    let storage =
        Share { files, answer: || io::ErrorKind::Unsupported.into(), open: Mutex::default() };
    let held = storage.open(FILE).unwrap();
    let store = Store::new(storage);
    let mut slot = slot(&store);
    slot.load().unwrap();
    (0..3).for_each(|_| assert_eq!(kind(slot.save(&game(3))), ErrorKind::Io));
    drop(held);
    slot.save(&game(3)).unwrap();
    assert_eq!(kept(&store, NAME), [2, 1].map(|gold| (KeptKind::Backup, Some(gold))));
}

#[test]
fn each_player_has_saves_of_their_own() {
    let dir = tempfile::tempdir().unwrap();
    let shared = Store::open(dir.path()).unwrap();
    let ids = ["76561197960287930", "Ann", "ann", "../..", ""];
    let player = |id| shared.clone().for_player(id).unwrap().with_platform_sync();
    ids.iter().zip(1..).for_each(|(id, gold)| drop(slot(&player(id)).save(&game(gold)).unwrap()));
    for (id, gold) in ids.iter().zip(1..) {
        assert_eq!(gold_in(&player(id), NAME), Ok(gold));
        assert_eq!(player(id).dir().unwrap().parent().unwrap(), dir.path().join("players"));
    }
    assert!(shared.list::<Game>().unwrap().is_empty());
}

#[test]
fn platform_sync_in_the_games_own_folder_needs_a_player() {
    let store = Store::for_game("Savewright tests", "Never saved").unwrap().with_platform_sync();
    let error = store.slot::<Game>(NAME).unwrap_err();
    assert!(
        error.kind() == ErrorKind::Invalid && error.message().contains("for_player"),
        "{error}"
    );
    assert!(!slot(&store.for_player(42).unwrap()).exists().unwrap());
}
