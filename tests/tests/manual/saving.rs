//! The examples of the reference on saves, and those that the manual of 0.1 gave.

use savewright::sync::{Side, Synced};
use savewright::{Error, ErrorKind, Store};
use savewright_tests::fishing_v1::Fishing;
use savewright_tests::pets_v3::Game;
use savewright_tests::realm_v3::{Creature, Realm, Region};

fn rich() -> Game {
    Game { gold: 500, ..Game::default() }
}

#[test]
fn bytes_load_again() -> Result<(), Error> {
    let game = rich();
    let bytes = savewright::to_bytes(&game)?;
    let loaded = savewright::from_bytes::<Game>(&bytes)?;
    for warning in &loaded.warnings {
        eprintln!("version {}: {warning}", loaded.header.version);
    }
    let game = loaded.value;
    assert_eq!(game, rich());
    Ok(())
}

#[test]
fn a_json_save_keeps_its_thumbnail() -> Result<(), Error> {
    let (game, png) = (rich(), vec![1, 2, 3]);
    use savewright::{Format, Options, THUMBNAIL};

    let options = Options::new().format(Format::Json).attach(THUMBNAIL, png);
    let bytes = options.to_bytes(&game)?;
    let png = &options.from_bytes::<Game>(&bytes)?.attachments[THUMBNAIL];
    assert_eq!((bytes[0], &png[..]), (b'{', &[1, 2, 3][..]));
    Ok(())
}

/// Stands in for the real one, which would write into the home folder of whoever runs the tests.
mod elsewhere {
    pub struct Store;

    impl Store {
        pub fn for_game(studio: &str, title: &str) -> Result<savewright::Store, savewright::Error> {
            savewright::Store::for_game(studio, title).map(|_| savewright::Store::in_memory())
        }
    }
}

#[test]
fn a_slot_saves_loads_and_is_listed() -> Result<(), Error> {
    use elsewhere::Store;

    let (game, png) = (rich(), vec![1, 2, 3]);
    let store = Store::for_game("Studio", "Title")?;
    let mut slot = store.slot::<Game>("Chapter 1")?;
    slot.attach(savewright::THUMBNAIL, png);
    slot.save(&game)?;

    let loaded = slot.load()?;
    if let Some(fallback) = &loaded.fallback {
        eprintln!("loaded an earlier save, because {}", fallback.cause);
    }
    for info in store.list::<Game>()? {
        println!("{}: {:?}, {:?}", info.name, info.saved_at, info.state);
    }
    assert_eq!((loaded.value, store.list::<Game>()?.len()), (game, 1));
    Ok(())
}

#[test]
fn a_playthrough_goes_on_in_another_slot() -> Result<(), Error> {
    let (store, new_game) = (Store::in_memory(), Game::default());
    let id = store.slot("first")?.save(&rich())?.header.playthrough;

    // Load one slot, and go on in another.
    let mut first = store.slot::<Game>("first")?;
    let game = first.load()?.value;
    let mut second = store.slot::<Game>("second")?;
    second.follow(first.playthrough().cloned().unwrap_or_default());
    second.save(&game)?;

    // Start a new game over an old one.
    first.follow(savewright::Playthrough::new());
    first.save(&new_game)?;

    assert_eq!(second.load()?.header.playthrough, id);
    assert_ne!(first.load()?.header.playthrough, id);
    Ok(())
}

#[test]
fn a_game_loop_autosaves() -> Result<(), Error> {
    use std::time::Duration;

    use elsewhere::Store;
    use savewright::{AutosaveOptions, AutosaveOutcome};

    let (mut frames, entered_room, in_combat) = (0..3, true, false);
    let mut is_playing = || frames.next().is_some();

    let store = Store::for_game("Studio", "Title")?;
    let options = AutosaveOptions::new().every(Duration::from_secs(120));
    let mut autosave = store.autosave::<Game>(options);
    let game = match autosave.load() {
        Err(error) if error.kind() == ErrorKind::NotFound => Game::default(),
        loaded => loaded?.value,
    };

    while is_playing() {
        if entered_room {
            autosave.request();
        }
        autosave.tick(!in_combat, || &game);
        for outcome in autosave.outcomes() {
            if let AutosaveOutcome::Failed(error) = outcome {
                eprintln!("cannot autosave: {error}");
            }
        }
    }

    autosave.save(&game);
    autosave.flush(Duration::from_secs(5))?;

    assert_eq!(autosave.load()?.value, Game::default());
    Ok(())
}

#[test]
fn autosaves_and_slots_share_a_playthrough() -> Result<(), Error> {
    let store = Store::in_memory();
    let mut autosave = store.autosave::<Game>(savewright::AutosaveOptions::new());
    let mut slot = store.slot::<Game>("mine")?;
    let id = slot.save(&rich())?.header.playthrough;

    // The player starts a new game,
    autosave.follow(savewright::Playthrough::new());
    // or loads a slot,
    let game = slot.load()?.value;
    autosave.follow(slot.playthrough().cloned().unwrap_or_default());
    // or saves by hand.
    slot.follow(autosave.playthrough().unwrap_or_default());
    slot.save(&game)?;

    assert_eq!(slot.load()?.header.playthrough, id);
    Ok(())
}

#[test]
fn regions_come_and_go_on_demand() -> Result<(), Error> {
    let store = Store::in_memory();
    let regions = [7, 8].map(|key| (key, Region::default())).into();
    store.slot("world")?.save(&Realm { regions, ..Realm::default() })?;

    let mut slot = store.on_demand().slot::<Realm>("world")?;
    let mut realm = slot.load()?.value;

    // Enter a region.
    let region = slot.fetch(Realm::REGIONS, &7)?.unwrap_or_default();
    realm.regions.insert(7, region);

    // Leave it: save, then drop it from the map.
    slot.save(&realm)?;
    realm.regions.remove(&7);

    // Delete one for good.
    slot.remove(Realm::REGIONS, &8)?;
    slot.save(&realm)?;
    assert_eq!(slot.keys(Realm::REGIONS)?, [7]);
    Ok(())
}

#[test]
fn a_store_takes_other_limits() -> Result<(), Error> {
    let store = Store::in_memory();
    let mut limits = savewright::Limits::default();
    limits.memory = 2 << 30;
    let store = store.with_options(savewright::Options::new().limits(limits));
    store.slot("main")?.save(&rich())?;

    limits.file_size = 10;
    let store = store.with_options(savewright::Options::new().limits(limits));
    assert_eq!(store.slot::<Game>("main")?.load().unwrap_err().kind(), ErrorKind::Limit);
    Ok(())
}

#[test]
fn a_mod_saves_inside_the_game() -> Result<(), Error> {
    let store = Store::in_memory();
    store.slot("quick")?.save(&rich())?;

    let mut slot = store.slot::<Game>("quick")?;
    let loaded = slot.load()?;
    let mut fishing: Fishing = loaded.mods.load("fishing").value;

    fishing.casts += 1;

    slot.attach_mod("fishing", &fishing);
    slot.save(&loaded.value)?;
    assert_eq!(slot.load()?.mods.load::<Fishing>("fishing").value.casts, 1);
    Ok(())
}

#[test]
fn a_view_reads_one_region() -> Result<(), Error> {
    let creatures = vec![Creature { id: 1, name: "Wolf".into(), friend: None }];
    let regions = [(7, Region { creatures, ..Region::default() })].into();
    let bytes = savewright::to_bytes(&Realm { day: 3, regions, ..Realm::default() })?;

    let file = savewright::view::from_bytes::<Realm>(&bytes)?;
    let realm = file.root();
    let day = realm.day()?;

    let mut entered = None;
    if let Some(region) = realm.regions()?.get(&7)? {
        for creature in region.creatures()? {
            let name: &str = creature?.name()?;
            println!("{name}");
        }
        entered = Some(region.to_owned()?);
    }
    assert_eq!((day, &*entered.unwrap().creatures[0].name), (3, "Wolf"));
    Ok(())
}

#[test]
fn a_player_takes_over_the_shared_saves() -> Result<(), Error> {
    let folder = tempfile::tempdir().unwrap();
    let (shared, steam_id) = (Store::open(folder.path())?, 42);
    shared.slot("main")?.save(&rich())?;

    let own = shared.clone().for_player(steam_id)?.with_platform_sync();
    if own.list::<Game>()?.is_empty() {
        for info in shared.list::<Game>()? {
            own.import::<Game>(&info.name, &shared.slot::<Game>(&info.name)?.export()?)?;
        }
    }
    assert_eq!(own.load_latest::<Game>()?.1.value, rich());
    Ok(())
}

/// Only compiled, since it would read the home folder of whoever runs the tests.
#[expect(dead_code)]
fn with_auto_cloud(steam_id: u64) -> Result<Game, Error> {
    let store = Store::for_game("Studio", "Title")?.for_player(steam_id)?.with_platform_sync();
    let mut slot = store.slot::<Game>("Chapter 1")?;
    if let Synced::Conflict(conflict) = slot.reconcile()? {
        // Ask the player. `local` is what this device last saved, and `remote` what Steam put there.
        conflict.choose(Side::Local)?;
    }
    let game = slot.load()?.value;
    Ok(game)
}
