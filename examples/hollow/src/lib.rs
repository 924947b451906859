//! A headless game with a menu and two levels, which plays a script of words.

mod actions;
mod menu;
mod saving;
mod world;

/// The types of schemas/game.saveschema.
pub mod save {
    savewright::include_schema!();
}

use bevy_app::App;
use savewright::Store;

pub use actions::{Script, WORDS};

/// The game at its menu. The same code runs on the desktop and in a browser.
pub fn app(store: Store) -> App {
    let mut app = App::new();
    app.add_plugins((saving::plugin(store), menu::plugin, world::plugin, actions::plugin));
    app
}
