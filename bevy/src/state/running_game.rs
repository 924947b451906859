//! What the plugin knows of the running game, besides its `SaveData`.

use std::collections::{BTreeMap, HashMap, HashSet};

use bevy_ecs::entity::{EntityHashMap, EntityHashSet};
use bevy_ecs::prelude::*;

use super::{Captured, OldRecords, Origin, Teardown};
use crate::SaveId;
use crate::mapping::{Game, Location, ReadLevel, Record};

/// Exists from a load or a new game until that game is closed or replaced.
#[derive(Resource, Default)]
pub(crate) struct RunningGame<G: Game, R: Record> {
    /// Whether it came from a save, and is no new game.
    pub(crate) is_loaded: bool,
    /// The levels that are in the world. Under `None` are the entities of no level.
    pub(crate) levels: BTreeMap<Option<Entity>, OpenLevel<G, R>>,
    /// The levels that wait for another with their key to be unloaded.
    pub(crate) waiting_levels: EntityHashSet,
    /// Whether some levels are on disk only.
    pub(crate) is_partial: bool,
    pub(crate) reads: LevelReads<G, R>,
    /// The IDs that `SpawnWorld` placed, each with whether it placed it in no level.
    pub(crate) by_spawn_world: HashMap<SaveId, bool>,
    /// Those of these IDs that have been matched with the save.
    pub(crate) matched_by_spawn_world: HashSet<SaveId>,
    /// What a level or `SpawnWorld` has made with a spawned ID, and where that is noted.
    pub(crate) starting_gear: EntityHashMap<Location<G, R>>,
    pub(crate) away: HashMap<SaveId, Away>,
    pub(crate) old_records: OldRecords,
    /// Whether `SpawnWorld` has run, and its entities have yet to be restored.
    pub(crate) is_new_world: bool,
    /// Whether entities are being restored. Some records are then neither in the save nor on them.
    pub(crate) is_restoring: bool,
    /// Whether a state transition has put entities into the save, which have not come back yet.
    pub(crate) is_torn_down: bool,
    pub(crate) teardown: Teardown<G, R>,
    /// A mistake that showed when a level was unloaded, for the next save to report.
    pub(crate) mistake: Option<String>,
}

pub(crate) fn running<G: Game, R: Record>(world: &mut World) -> &mut RunningGame<G, R> {
    world.resource_mut::<RunningGame<G, R>>().into_inner()
}

impl<G: Game, R: Record> RunningGame<G, R> {
    /// Returns where the records of a level are, if that level is open.
    pub(crate) fn location(&self, level: Option<Entity>) -> Option<Location<G, R>> {
        self.levels.get(&level).map(|open| open.location.clone())
    }
}

/// A level whose records have been handed to the world.
pub(crate) struct OpenLevel<G, R> {
    pub(crate) location: Location<G, R>,
    /// The IDs that the game has placed since.
    pub(crate) placed: HashSet<SaveId>,
    /// The [child keys](super::child_key) whose entities have yet to come.
    pub(crate) child_keys: HashSet<u64>,
}

/// A placed entity whose record lies in a level that is not loaded: the player on a boat, say. Only
/// whoever placed it knows its unsaved components, so it stays, disabled, until that level comes.
pub(crate) struct Away {
    pub(crate) entity: Entity,
    pub(crate) origin: Origin,
    /// It and its unsaved descendants, less those that the game had disabled.
    pub(crate) disabled: Vec<Entity>,
}

/// The levels that are being read on demand.
#[derive(Default)]
pub(crate) struct LevelReads<G, R> {
    /// The levels that are being read or have failed. One that fails is not tried in every frame.
    pub(crate) asked: EntityHashSet,
    /// The levels whose read has not ended.
    pub(crate) pending: EntityHashSet,
    /// The reads that have yet to be handed to the worker.
    pub(crate) unsent: Vec<(Entity, ReadLevel<G>)>,
    /// The entities that were unloaded with a level before it had been read.
    pub(crate) unloaded: Vec<(Location<G, R>, Captured<R>)>,
}
