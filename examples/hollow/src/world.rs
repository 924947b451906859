//! The components, and what a new game and each level place. None of it looks at the save.

use bevy_app::{App, PostUpdate};
use bevy_ecs::prelude::*;
use bevy_state::prelude::*;
use savewright_bevy::{InLevel, PlaceLevel, SaveId, SaveLevel, SpawnWorld};

use crate::menu::Screen;
use crate::save::{self, Kind};

pub const LEVELS: [&str; 2] = ["forest", "cave"];
pub const PLAYER: SaveId = SaveId::placed("player");

/// The level that the player is in.
#[derive(Resource)]
pub struct Here(pub String);

#[derive(Resource)]
pub struct Checkpoint(pub save::Checkpoint);

#[derive(Component)]
pub struct Is(pub Kind);

#[derive(Component)]
pub struct Position(pub i32);

#[derive(Component)]
pub struct Health(pub u32);

#[derive(Component, Default)]
pub struct Open;

#[derive(Component)]
pub struct Follows(pub Entity);

pub fn plugin(app: &mut App) {
    app.add_systems(SpawnWorld, spawn_world).add_systems(PostUpdate, follow).add_observer(place);
}

fn spawn_world(mut commands: Commands, here: Res<Here>) {
    commands.spawn((PLAYER, Is(Kind::Player), Position(0), DespawnOnExit(Screen::Playing)));
    commands.spawn(level(&here.0));
}

pub fn level(key: &str) -> impl Bundle {
    (SaveLevel(key.to_owned()), DespawnOnExit(Screen::Playing))
}

fn place(on: On<PlaceLevel>, levels: Query<&SaveLevel<String>>, mut commands: Commands) -> Result {
    let level = &levels.get(on.entity)?.0;
    let things = match level.as_str() {
        "forest" => vec![("dog", Kind::Dog, 2), ("chest", Kind::Chest, 4), ("wolf", Kind::Wolf, 7)],
        _ => vec![("chest", Kind::Chest, 9), ("bat", Kind::Bat, 5), ("fire", Kind::Campfire, 3)],
    };
    for (name, kind, x) in things {
        let id = SaveId::placed(&format!("{level}/{name}"));
        let is_enemy = matches!(kind, Kind::Wolf | Kind::Bat);
        commands
            .spawn((id, InLevel(on.entity), Is(kind), Position(x)))
            .insert_if(Health(2), || is_enemy);
    }
    Ok(())
}

fn follow(followers: Query<(Entity, &Follows)>, mut positions: Query<&mut Position>) {
    for (follower, owner) in &followers {
        if let Ok([mut own, owners]) = positions.get_many_mut([follower, owner.0]) {
            own.0 = owners.0 - 1;
        }
    }
}
