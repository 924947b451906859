//! The game. This file is the same in every build.

mod save {
    savewright::include_schema!();
}

use save::Game;
use savewright::{Loaded, Save, Slot, Store};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result {
    let store = Store::open("saves")?.strict();
    let words: Vec<_> = std::env::args().skip(1).collect();
    match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["new", name, json] => {
            let mut slot = store.slot(name)?;
            slot.new_game();
            #[cfg(feature = "fishing")]
            go_fishing(&mut slot, Default::default());
            play_a_day(&mut slot, Game::from_json(json)?)
        }
        ["continue", name] => {
            let mut slot = store.slot(name)?;
            let loaded = load(&mut slot)?;
            #[cfg(feature = "fishing")]
            go_fishing(&mut slot, loaded.mods.load("fishing").value);
            play_a_day(&mut slot, loaded.value)
        }
        ["show", name] => {
            let loaded = load(&mut store.slot(name)?)?;
            println!("{}", loaded.value.to_json()?);
            #[cfg(feature = "fishing")]
            println!("{}", loaded.mods.load::<fishing::Fishing>("fishing").value.to_json()?);
            Ok(())
        }
        _ => Err("usage: new SLOT JSON | continue SLOT | show SLOT".into()),
    }
}

fn load(slot: &mut Slot<Game>) -> Result<Loaded<Game>> {
    let loaded = slot.load()?;
    loaded.warnings.iter().for_each(|warning| eprintln!("{warning}"));
    Ok(loaded)
}

fn play_a_day(slot: &mut Slot<Game>, mut game: Game) -> Result {
    game.day += 1;
    slot.save(&game)?;
    Ok(())
}

#[cfg(feature = "fishing")]
fn go_fishing(slot: &mut Slot<Game>, mut data: fishing::Fishing) {
    fishing::play(&mut data);
    slot.attach_mod("fishing", &data);
}
