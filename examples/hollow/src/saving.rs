//! All that the game has to say about its save.

use bevy_ecs::prelude::*;
use savewright::Store;
use savewright_bevy::SavePlugin;

use crate::save::{self, Game, Thing};
use crate::world::{Checkpoint, Follows, Health, Here, Is, LEVELS, Open, Position};

pub fn plugin(store: Store) -> SavePlugin<Game, Thing> {
    SavePlugin::<Game, Thing>::new(store)
        .entities(|game| (&mut game.party.placed, &mut game.party.spawned))
        .levels_on_demand(
            Game::LEVELS,
            |game| &mut game.levels,
            |level| (&mut level.placed, &mut level.spawned),
            |game| vec![game.here.clone()],
        )
        .resource_as(|game| &mut game.here, |here: &Here| here.0.clone(), Here)
        .resource_as(|game| &mut game.checkpoint, saved_checkpoint, Checkpoint)
        .component_as(|thing| &mut thing.kind, |is: &Is| is.0.clone(), Is)
        .component_as(|thing| &mut thing.x, |position: &Position| position.0, Position)
        .component_as(|thing| &mut thing.health, |health: &Health| health.0, Health)
        .marker::<Open>(|thing| &mut thing.open)
        .link(|thing| &mut thing.follows, |follows: &Follows| follows.0, Follows)
        .relationship::<ChildOf>(|thing| &mut thing.parent)
        .check(|game| match LEVELS.contains(&game.here.as_str()) {
            true => Ok(()),
            false => Err(format!("this game has no level {:?}", game.here)),
        })
}

fn saved_checkpoint(checkpoint: &Checkpoint) -> save::Checkpoint {
    checkpoint.0.clone()
}
