use savewright_tests::faults::{Trial, Verdict, image_of};

use super::*;

const NONE: Result<u32, ErrorKind> = Err(ErrorKind::NotFound);

fn require(holds: bool, what: impl std::fmt::Debug) -> Verdict {
    holds.then_some(()).ok_or_else(|| format!("{what:?}"))
}

/// The slot loads as the new save, or as the old one unless the save returned `Ok`. Once the new
/// one is there, every file in `then_kept` is too; with none, the game is new. And the slot can be saved again.
fn try_saving(before: &MemoryStorage, name: &str, then_kept: &[(KeptKind, Option<u32>)]) {
    let old = gold_in(&Store::new(before.clone()), name);
    let old_bytes = before.get(FILE);
    let is_new_game = then_kept.is_empty();
    let act = |store: Store| {
        let mut slot = store.slot(name)?;
        if old.is_ok() && !is_new_game {
            slot.load()?;
        }
        slot.save(&game(100)).map(drop)
    };
    let check = |files: MemoryStorage, returned_ok: bool| {
        let is_somewhere = |old: &Vec<u8>| image_of(&files).values().any(|bytes| bytes == old);
        require(old_bytes.as_ref().is_none_or(is_somewhere), "the old file is lost")?;
        let store = Store::new(files);
        let (found, kept) = (gold_in(&store, name), kept(&store, name));
        require(found == Ok(100) || found == old && !returned_ok, found)?;
        require(found != Ok(100) || then_kept.iter().all(|each| kept.contains(each)), &kept)?;
        let listed = store.list::<Game>().unwrap();
        require(listed.iter().map(|info| &info.name).eq(found.is_ok().then_some(name)), &listed)?;
        let again = store.slot(name).and_then(|mut slot| slot.save(&game(101)));
        require(again.is_ok() && gold_in(&store, name) == Ok(101), again)
    };
    Trial { before, act: &act, check: &check }.run();
}

#[test]
fn first_save() {
    try_saving(&MemoryStorage::new(), NAME, &[]);
    try_saving(&MemoryStorage::new(), &"long ".repeat(50), &[]);
}

#[test]
fn save_with_a_rotation() {
    try_saving(&saved(1..=3).0, NAME, &[(KeptKind::Backup, Some(3)), (KeptKind::Backup, Some(2))]);
}

#[test]
fn new_game_over_an_old_one() {
    try_saving(&saved(1..=2).0, NAME, &[]);
}

#[test]
fn save_after_a_fallback() {
    let (storage, _) = saved(1..=3);
    damage(&storage, FILE);
    try_saving(&storage, NAME, &[(KeptKind::SetAside, None), (KeptKind::Backup, Some(2))]);
}

#[test]
fn save_after_a_migration() {
    let storage = MemoryStorage::new();
    storage.insert(FILE, old_save(1.0));
    try_saving(&storage, NAME, &[(KeptKind::Original, Some(1))]);
}

/// A failure to read is not damage: it must not pass for a reason to load an older save.
#[test]
fn load_gives_the_newest_sound_save_or_an_error() {
    let (storage, _) = saved(1..=3);
    damage(&storage, FILE);
    let act = |store: Store| {
        store.slot::<Game>(NAME)?.load().map(|loaded| assert_eq!(loaded.value.gold, 2))
    };
    let check = |files, _| require(image_of(&files) == image_of(&storage), "the load wrote");
    Trial { before: &storage, act: &act, check: &check }.run();
}

#[test]
fn handle_can_save_again_after_a_failure() {
    let act = |store: Store| {
        let mut slot = store.slot(NAME)?;
        slot.save(&game(100)).or_else(|_| slot.save(&game(100))).map(drop)
    };
    let check = |files, returned_ok: bool| {
        let store = Store::new(files);
        let (found, kept) = (gold_in(&store, NAME), kept(&store, NAME));
        require(found == Ok(100) || found == Ok(1) && !returned_ok, found)?;
        require(found == Ok(1) || kept.iter().any(|(_, gold)| *gold == Some(1)), kept)
    };
    Trial { before: &saved([1]).0, act: &act, check: &check }.run();
}

#[test]
fn rename() {
    let check = |files, returned_ok: bool| {
        let store = Store::new(files);
        let found = [gold_in(&store, NAME), gold_in(&store, "new")];
        let is_unfinished = found == [Ok(3), NONE] || found == [Ok(3), Ok(3)];
        require(found == [NONE, Ok(3)] || is_unfinished && !returned_ok, found)?;
        let kept = [kept(&store, NAME), kept(&store, "new")].concat();
        require(kept.len() == 2, kept)
    };
    Trial { before: &saved(1..=3).0, act: &|store| store.rename(NAME, "new"), check: &check }.run();
}

#[test]
fn copy() {
    let check = |files, returned_ok: bool| {
        let store = Store::new(files);
        let found = [gold_in(&store, NAME), gold_in(&store, "new")];
        require(found == [Ok(2), Ok(2)] || found == [Ok(2), NONE] && !returned_ok, found)
    };
    let (with_damage, _) = saved(1..=3);
    damage(&with_damage, FILE);
    for before in [&saved([1, 2]).0, &with_damage] {
        Trial { before, act: &|store| store.copy(NAME, "new"), check: &check }.run();
    }
}

#[test]
fn delete() {
    let check = |files, returned_ok: bool| {
        let store = Store::new(files);
        let found = gold_in(&store, NAME);
        require(found == NONE || found == Ok(3) && !returned_ok, found)
    };
    Trial { before: &saved(1..=3).0, act: &|store| store.delete(NAME), check: &check }.run();
}
