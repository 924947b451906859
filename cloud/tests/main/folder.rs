//! The folder remote.

use savewright::{Compression, ErrorKind, Options, Store};
use savewright_cloud::{FolderRemote, Synced};
use savewright_tests::profile::Profile;

use crate::contract;

#[test]
fn writes_are_conditional() {
    let dir = tempfile::tempdir().unwrap();
    contract::writes_are_conditional(&FolderRemote::open(dir.path().join("new")).unwrap());
}

#[test]
fn a_race_has_one_winner_and_one_conflict() {
    let dir = tempfile::tempdir().unwrap();
    contract::a_race_has_one_winner_and_one_conflict(&FolderRemote::open(dir.path()).unwrap(), 5);
}

#[test]
fn a_share_that_is_not_mounted_is_offline_and_not_empty() {
    let dir = tempfile::tempdir().unwrap();
    let remote = FolderRemote::open(dir.path().join("share/saves")).unwrap();
    let error = contract::device(1).sync(&remote).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Remote);
    assert!(error.message().ends_with("is it mounted?") && !dir.path().join("share").exists());
}

#[test]
fn an_unreadable_file_is_named_and_stops_only_its_own_slot() {
    let dir = tempfile::tempdir().unwrap();
    let (remote, unreadable) = (FolderRemote::open(dir.path()).unwrap(), dir.path().join("a.sav"));
    std::fs::create_dir(&unreadable).unwrap();
    let store = Store::in_memory();
    store.slot("b").unwrap().save(&Profile::default()).unwrap();
    let [a, b] = store.sync::<Profile>(&remote).unwrap().try_into().unwrap();
    assert!(a.result.unwrap_err().message().contains(unreadable.to_str().unwrap()));
    assert!(matches!(b.result, Ok(Synced::Uploaded)));
}

#[test]
fn damage_at_the_end_of_a_large_file_is_found_and_mended() {
    let dir = tempfile::tempdir().unwrap();
    let (remote, path) = (FolderRemote::open(dir.path()).unwrap(), dir.path().join("a.sav"));
    let options = Options::new().compression(Compression::None);
    let mut slot = Store::in_memory().with_options(options).slot("a").unwrap();
    slot.attach("map", vec![7; 3 << 20]);
    slot.save(&Profile::default()).unwrap();
    assert!(matches!(slot.sync(&remote), Ok(Synced::Uploaded)));
    assert!(matches!(slot.sync(&remote), Ok(Synced::UpToDate)));

    let sound = std::fs::read(&path).unwrap();
    let mut damaged = sound.clone();
    damaged[sound.len() - 100] ^= 1;
    std::fs::write(&path, damaged).unwrap();
    assert!(matches!(slot.sync(&remote), Ok(Synced::Uploaded)));
    assert!(std::fs::read(&path).unwrap() == sound);
}

/// Removing the lock's file gives the next writer another lock, as if there were none.
#[cfg(unix)]
#[test]
fn uploads_never_swap_contents_where_locks_do_not_work() {
    use savewright_cloud::Remote;

    let dir = tempfile::tempdir().unwrap();
    let upload = |name: &'static str| {
        let remote = FolderRemote::open(dir.path()).unwrap();
        let mut stored = 0;
        for _ in 0..200 {
            let _ = std::fs::remove_file(dir.path().join(".savewright-lock"));
            let tag = remote.tag(name).unwrap();
            if remote.put(name, &name.as_bytes().repeat(10_000), tag.as_ref()).is_ok() {
                let held = remote.get(name, usize::MAX).unwrap().unwrap().bytes;
                assert!(held == name.as_bytes().repeat(10_000), "{name} has other contents");
                stored += 1;
            }
        }
        // Only the other's first upload tidies up, and so may spoil one.
        assert!(stored >= 199, "{stored}");
    };
    std::thread::scope(|scope| {
        scope.spawn(|| upload("a.sav"));
        upload("b.sav");
    });
}
