//! A short session on a store: continue, walk, fight, autosave, quit.

use std::time::Duration;

use savewright::{AutosaveOptions, AutosaveOutcome, Error, ErrorKind, Store};

use crate::save::Game;

const FRAME: Duration = Duration::from_millis(16);
const PLACES: [&str; 3] = ["Old Mill", "Wolf Den", "Harbour"];

/// Plays 300 frames, from the latest save if there is one, and returns the game as it quit.
pub fn session(store: &Store) -> Result<Game, Error> {
    let mut autosave = store.autosave::<Game>(AutosaveOptions::new());
    let mut game = match autosave.load_latest() {
        Ok(loaded) => {
            loaded.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
            loaded.value
        }
        Err(error) if error.kind() == ErrorKind::NotFound => Game::default(),
        Err(error) => return Err(error),
    };

    for frame in 0..300 {
        game.summary.played += FRAME;
        if frame % 100 == 0 {
            game.summary.place = PLACES[frame / 100].into();
            game.player.wallet.gold += 10;
            autosave.request();
        }
        let in_combat = (100..150).contains(&frame);
        autosave.tick(!in_combat, || &game);
        autosave.outcomes().into_iter().for_each(show);
    }

    autosave.save(&game);
    let flushed = autosave.flush(Duration::from_secs(5));
    autosave.outcomes().into_iter().for_each(show);
    flushed?;

    // The player also saves by hand.
    autosave.save_as("My save", &game)?;
    Ok(game)
}

/// Prints a load menu.
pub fn menu(store: &Store) -> Result<(), Error> {
    for info in store.list::<Game>()? {
        let name = info.name.escape_debug().to_string();
        match info.summary {
            Some(summary) => println!("{name:12}{:?}, after {:?}", summary.place, summary.played),
            None => println!("{name:12}{:?}", info.state),
        }
    }
    Ok(())
}

fn show(outcome: AutosaveOutcome) {
    match outcome {
        AutosaveOutcome::Saved(saved) => println!("saved to {}", saved.slot),
        AutosaveOutcome::Failed(error) => eprintln!("cannot autosave: {error}"),
        _ => {}
    }
}
