//! The examples of docs/loading.md, store.md, autosave.md and big-worlds.md.

use savewright::{Error, Store};
use savewright_tests::pets_v3::Game;
use savewright_tests::realm_v3::{Realm, Region};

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
    use savewright::{AutosaveOptions, AutosaveOutcome, ErrorKind};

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
