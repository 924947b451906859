//! A mod's plugin, which comes and goes.

use bevy_app::App;
use savewright::{Save, Store};
use savewright_bevy::*;

use crate::game::*;

#[derive(Save, Default)]
#[save(root, version = 1)]
struct Fishing {
    #[save(id = 1)]
    bait: u8,
}

fn modded(store: &Store) -> Play {
    let mut app = App::new();
    app.save_mod::<Fishing>("fishing");
    Play::of(app, store, plugin)
}

fn bait(play: &mut Play) -> &mut u8 {
    &mut play.world().resource_mut::<SaveData<Fishing>>().into_inner().0.bait
}

#[test]
fn a_mods_data_outlasts_the_mod_and_stays_with_its_game() {
    let store = Store::in_memory();
    let mut play = modded(&store).ask(SaveRequest::NewGame);
    *bait(&mut play) = 9;
    play.ask(SaveRequest::save("first"));
    Play::menu(&store, plugin).ask(SaveRequest::load("first")).ask(SaveRequest::save("second"));

    let mut play = modded(&store).ask(SaveRequest::load("second"));
    assert_eq!(*bait(&mut play), 9);
    *bait(&mut play) = 10;
    let mut play = play.ask(SaveRequest::Autosave).ask(SaveRequest::Close);
    play = play.ask(SaveRequest::LoadAutosave);
    assert_eq!(*bait(&mut play), 10);
    play = play.ask(SaveRequest::NewGame).ask(SaveRequest::save("third"));
    assert_eq!(*bait(&mut play.ask(SaveRequest::load("third"))), 0);
}

#[test]
fn data_that_does_not_load_stays_until_the_game_gives_it_up() {
    let store = Store::in_memory();
    let mut slot = store.slot::<Game>("slot").unwrap();
    slot.attach_mod("fishing", &Game::default());
    slot.save(&Game::default()).unwrap();
    let mut stored = || slot.load().unwrap().mods.load::<Fishing>("fishing").header.is_some();

    let play = modded(&store).ask(SaveRequest::load("slot")).ask(SaveRequest::save("slot"));
    assert!(!stored());
    play.ask(SaveRequest::DetachMod("fishing".into())).ask(SaveRequest::save("slot"));
    assert!(stored());
}
