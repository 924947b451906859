//! A snapshot that the game only lends.
#![expect(clippy::needless_borrows_for_generic_args, reason = "a reference is what these test")]

use savewright::storage::Storage;
use savewright::{Ref, WarningKind};
use savewright_tests::realm_v3::{Creature, Realm, Region};

use super::*;

/// After the first write, snapshots wait for a flush.
fn both_ways() -> [AutosaveOptions; 2] {
    [false, true].map(|use_thread| at_once().min_interval(HOUR).use_thread(use_thread))
}

#[test]
fn game_is_saved_as_it_was_when_it_was_lent() {
    for options in both_ways() {
        let store = Store::in_memory();
        let (mut autosave, mut playing) = (store.autosave(options), game(0));
        // Long ones and short ones take turns in the same buffers.
        for (gold, len) in [(1, 9000), (2, 5000), (3, 0), (4, 20_000), (5, 7000)] {
            (playing.gold, playing.blob) = (gold, vec![gold as u8; len]);
            autosave.save(&game(99));
            autosave.request();
            autosave.tick(true, || &playing);
            let lent = playing.clone();
            playing.blob.fill(0);
            assert_eq!(autosave.load().unwrap().value, lent);
        }
    }
}

#[test]
fn last_snapshot_wins_whether_lent_or_moved_and_keeps_earlier_attachments() {
    for (options, lent) in
        both_ways().into_iter().flat_map(|own| (0..8).map(move |n| (own.clone(), n)))
    {
        let mut autosave = Store::in_memory().autosave(options);
        write(&mut autosave, game(9));
        for turn in 0..3 {
            autosave.attach(turn.to_string(), [7]);
            if lent >> turn & 1 == 1 {
                autosave.save(&game(turn))
            } else {
                autosave.save(game(turn))
            }
        }
        let loaded = autosave.load().unwrap();
        assert_eq!((loaded.value.gold, loaded.attachments.len()), (2, 3));
        assert_eq!(heard(&mut autosave), ["Autosave 2"]);
    }
}

#[test]
fn game_goes_on_lending_while_the_storage_is_stuck() {
    let (storage, store) = memory();
    let mut autosave = store.autosave(at_once().use_thread(true));
    let lock = storage.lock().unwrap();
    (1..=100).for_each(|gold| autosave.save(&game(gold)));
    drop(lock);
    autosave.flush(PATIENCE).unwrap();
    assert_eq!(newest_gold(&store), Ok(100));
}

#[test]
fn lent_snapshot_of_a_new_game_does_not_displace_the_old_game() {
    for options in both_ways() {
        let mut autosave = Store::in_memory().autosave(options);
        write(&mut autosave, game(1));
        autosave.save(&game(2));
        autosave.new_game();
        autosave.save(&game(3));
        assert_eq!(autosave.load().unwrap().value.gold, 3);
        assert_eq!(autosave.load_slot("Autosave 2").unwrap().value.gold, 2);
    }
}

#[test]
fn bad_value_is_mended_or_else_displaces_nothing() {
    for options in both_ways() {
        let mut autosave = Store::in_memory().autosave(options.clone());
        autosave.save(&game(2_000_000));
        let loaded = autosave.load().unwrap();
        assert_eq!((loaded.value.gold, &*loaded.mends[0].original), (1_000_000, "2000000"));

        let store = Store::in_memory().strict();
        let mut autosave = store.autosave(options);
        write(&mut autosave, game(1));
        autosave.save(&game(2));
        (0..20).for_each(|_| autosave.save(&game(2_000_000)));
        assert_eq!(autosave.flush(PATIENCE).unwrap_err().path().to_string(), "gold");
        assert_eq!(newest_gold(&store), Ok(2));
    }
}

#[test]
fn ref_to_nothing_is_reported() {
    let mut autosave = Store::in_memory().autosave(at_once());
    let hero = Creature { friend: Some(Ref::new(7)), ..Creature::default() };
    autosave.save(&Realm { hero, ..Realm::default() });
    let Some(AutosaveOutcome::Saved(saved)) = autosave.outcomes().pop() else { panic!("no save") };
    let warning = &saved.warnings[0];
    assert_eq!(
        (warning.kind, &*warning.path.to_string()),
        (WarningKind::DanglingRef, "hero.friend")
    );
}

#[test]
fn entry_that_was_lent_once_and_then_dropped_is_saved() {
    for options in both_ways() {
        let mut autosave = Store::in_memory().on_demand().autosave(options);
        for key in 0..20 {
            autosave
                .save(&Realm { regions: [(key, Region::default())].into(), ..Realm::default() });
        }
        assert_eq!(autosave.keys(Realm::REGIONS).unwrap(), Vec::from_iter(0..20));
    }
}
