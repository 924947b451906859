//! The way from the menu into a game, and back.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_state::app::StatesPlugin;
use bevy_state::prelude::*;
use savewright_bevy::{GameLoaded, SaveRequest};

pub const SLOT: &str = "slot";

#[derive(States, Clone, Copy, Default, Debug, PartialEq, Eq, Hash)]
pub enum Screen {
    #[default]
    Menu,
    Playing,
}

pub fn plugin(app: &mut App) {
    app.add_plugins(StatesPlugin).init_state::<Screen>();
    app.add_observer(play).add_systems(OnExit(Screen::Playing), save_and_close);
}

/// A quickload must not leave the state and enter it again.
fn play(_: On<GameLoaded>, mut commands: Commands) {
    commands.set_state_if_different(Screen::Playing);
}

fn save_and_close(mut requests: MessageWriter<SaveRequest>) {
    requests.write_batch([SaveRequest::save(SLOT), SaveRequest::Close]);
}
