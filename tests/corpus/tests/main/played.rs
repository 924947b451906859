use savewright::sync::Synced;
use savewright::{Store, WarningKind};
use savewright_corpus::game::World;
use savewright_corpus::values::*;
use savewright_corpus::{MemoryRemote, ring_options};

use crate::each_edition_from;

#[test]
fn a_mended_value_has_its_original() {
    each_edition_from(2, |edition| {
        for name in ["binary", "json"] {
            let mut slot = Store::new(edition["played"].clone()).slot::<World>(name).unwrap();
            let loaded = slot.load().unwrap();
            assert_eq!(loaded.value, world_with_level(60));
            assert!(loaded.warnings.iter().map(|each| each.kind).eq([WarningKind::Mended]));
            let mends = loaded.mends.iter().map(|mend| (mend.path.to_string(), &*mend.original));
            assert!(mends.eq([("hero.level".into(), "200")]));
        }
    });
}

#[test]
fn a_ring_keeps_the_old_game_and_lets_go_of_its_own_ancestors() {
    each_edition_from(2, |edition| {
        let store = Store::new(edition["played"].clone());
        let mut autosave = store.autosave::<World>(ring_options());
        assert_eq!(autosave.load().unwrap().value, world_at("tower"));
        ["roof", "sky", "moon"].into_iter().for_each(|place| autosave.save(world_at(place)));
        let [(kept, _)] = store.list_superseded::<World>().unwrap().try_into().unwrap();
        assert_eq!(autosave.load_kept(&kept).unwrap().value, world_at("old game"));
    });
}

#[test]
fn a_ring_and_a_mended_remote_are_in_sync() {
    each_edition_from(2, |edition| {
        let remote = MemoryRemote(edition["played-remote"].clone());
        let all = Store::new(edition["played"].clone()).sync::<World>(&remote).unwrap();
        assert!(all.iter().map(|each| &each.name).eq(["Auto 1", "binary", "json"]));
        assert!(all.iter().all(|each| matches!(each.result, Ok(Synced::UpToDate))), "{all:?}");

        let other = Store::in_memory();
        other.sync::<World>(&remote).unwrap();
        let loaded = other.autosave::<World>(ring_options()).load().unwrap();
        assert_eq!(loaded.value, world_at("tower"));
    });
}
