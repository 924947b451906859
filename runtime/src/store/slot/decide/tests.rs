use super::SaveMode::{Autosave, Replace, Save};
use super::*;
use crate::Playthrough;
use crate::store::session::Carried;

fn header(stamp: Stamp) -> Header {
    Header::stamped("Game".into(), 1.into(), stamp)
}

/// Makes the first save of a game, as a manual save would stamp it.
fn new_save() -> Header {
    header(Stamp::replacing(None, None, RunKind::Play))
}

fn parent(last: Option<&Header>) -> Parent {
    Playthrough::of(Carried { last: last.cloned(), ..Carried::default() }).into()
}

fn synced(save: &Header, is_current: bool) -> Option<SyncedSave> {
    Some(SyncedSave { header: save.clone(), identified: save.clone(), is_current })
}

/// Describes a slot with this save, which the handle has seen.
fn intact(save: &Header) -> Facts<'_> {
    let (header, synced) = (Some(save.clone()), synced(save, true));
    Facts { seen: Some(save), loads: Some(Ok(())), header, synced, ..Facts::default() }
}

fn failing(kind: ErrorKind, save: &Header) -> Facts<'_> {
    Facts { loads: Some(Err(Error::new(kind, "failed"))), synced: None, ..intact(save) }
}

fn allowed(mode: SaveMode, parent: &Parent, facts: Facts<'_>) -> (OldFile, Header) {
    decide(mode, parent, facts).map(|(old, stamp)| (old, header(stamp))).unwrap()
}

fn fate(mode: SaveMode, facts: Facts<'_>) -> Result<Fate, ErrorKind> {
    decide(mode, &parent(None), facts).map(|(old, _)| old.fate).map_err(|error| error.kind())
}

#[test]
fn save_that_was_played_on_from_is_a_backup_or_an_original() {
    let save = new_save();
    let (old, new) = allowed(Save, &parent(Some(&save)), intact(&save));
    assert!(new.descends_from(&save) && new.includes(&save) && !new.overwrites_beyond(&save));
    assert_eq!([old.kept_as(&new, 2), old.kept_as(&new, 0)], [Some(KeptKind::Backup), None]);
    assert_eq!(old.kept_as(&Header { version: 2, ..new }, 0), Some(KeptKind::Original));
}

#[test]
fn new_game_keeps_the_old_one_even_with_no_backups() {
    let save = Header { generation: 7, ..new_save() };
    let (old, new) = allowed(Save, &parent(None), intact(&save));
    assert!(new.includes(&save) && !new.descends_from(&save));
    assert_eq!((old.kept_as(&new, 0), new.generation), (Some(KeptKind::Backup), 8));
}

#[test]
fn unseen_save_is_stale_even_if_damaged_unless_this_process_put_it_there() {
    let save = new_save();
    for facts in [intact(&save), failing(ErrorKind::Corrupt, &save)] {
        assert_eq!(fate(Save, Facts { seen: None, ..facts }), Err(ErrorKind::Stale));
    }
    let moved = Facts { seen: None, own: [None, Some(save.clone())], ..intact(&save) };
    assert_eq!(fate(Save, moved), Ok(Fate::Rotated));
}

#[test]
fn of_files_that_do_not_load_only_a_damaged_one_is_replaced_without_force() {
    let save = new_save();
    for kind in [ErrorKind::TooNew, ErrorKind::Migration, ErrorKind::Tampered, ErrorKind::Io] {
        assert_eq!(fate(Save, failing(kind, &save)), Err(kind));
        assert_eq!(fate(Replace, failing(kind, &save)), Ok(Fate::SetAside));
    }
    let (old, new) = allowed(Save, &parent(None), failing(ErrorKind::Corrupt, &save));
    assert!(!new.includes(&save) && new.generation > save.generation);
    assert_eq!([old.delta_may_lie_on(false), old.delta_may_lie_on(true)], [None, Some(&save)]);
}

#[test]
fn replace_gives_up_on_other_devices_only_a_save_that_the_game_has_seen_whole() {
    let save = new_save();
    let (new_game, salvaged) = (parent(None), parent(Some(&save.in_part())));
    for (parent, seen, is_given_up) in
        [(&new_game, Some(&save), true), (&new_game, None, false), (&salvaged, Some(&save), false)]
    {
        let (old, new) = allowed(Replace, parent, Facts { seen, ..intact(&save) });
        assert_eq!([old.fate == Fate::GivenUp, new.includes(&save)], [is_given_up; 2]);
        assert_eq!(old.kept_as(&new, 2), Some(KeptKind::SetAside));
    }
}

#[test]
fn save_in_a_deleted_slot_follows_the_deletion() {
    let deleted = new_save();
    let facts = Facts { deleted: Some(Ok(deleted.clone())), ..Facts::default() };
    let (old, new) = allowed(Save, &parent(None), facts);
    assert!(old.fate == Fate::Missing && new.includes(&deleted));
}

#[test]
fn autosave_tops_its_ring_but_takes_the_place_of_no_save_that_it_has_not_seen() {
    let (own, other) = (new_save(), Header { generation: 9, ..new_save() });
    let parent = Parent { replaces: Some(own.point()), ..parent(Some(&own)) };
    let saved = |mode| {
        let (newest_in_ring, synced) = (Some(other.clone()), synced(&other, false));
        allowed(mode, &parent, Facts { ring_mark: 5, newest_in_ring, synced, ..Facts::default() }).1
    };
    let new = saved(Autosave { seq: 1, floor: 0 });
    assert!(new.includes(&own) && !new.includes(&other));
    assert_eq!((new.generation, new.ring_mark()), (10, 5));
    assert_eq!(saved(Autosave { seq: 1, floor: 20 }).generation, 21);
    assert!(saved(Save).is_manual());
}
