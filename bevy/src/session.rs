//! The running game: its data, and replacing it with another.

use std::collections::{HashMap, HashSet};
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use savewright::Store;

use crate::adopt::{MAX_ROUNDS, settle};
use crate::ages::Ages;
use crate::dormant::Dormant;
use crate::level::{NewLevels, despawn_all, members};
use crate::on_demand::Fetches;
use crate::plan::{Game, Plan, Record};
use crate::shelf::Shelf;
use crate::teardown::Teardown;
use crate::{GameLoaded, Restore, SaveId, SaveIndex, SpawnWorld};

/// The save of the running game, less the entities that are in the world.
///
/// Each save starts as a copy of it, so a field that no line maps keeps its value, and the game may
/// read and write such fields at any time. It may also edit the levels that are not loaded.
#[derive(Resource, Debug)]
pub struct SaveData<G: Send + Sync + 'static>(pub G);

impl<G: Send + Sync> Deref for SaveData<G> {
    type Target = G;

    fn deref(&self) -> &G {
        &self.0
    }
}

impl<G: Send + Sync> DerefMut for SaveData<G> {
    fn deref_mut(&mut self) -> &mut G {
        &mut self.0
    }
}

/// The plugin's store, for a menu that lists slots. In a browser it can only be read.
#[derive(Resource, Clone, Debug)]
pub struct SaveStore(Arc<Store>);

impl SaveStore {
    pub(crate) fn new(store: Store) -> Self {
        Self(Arc::new(store))
    }
}

/// Only clones are equal.
impl PartialEq for SaveStore {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for SaveStore {}

impl Deref for SaveStore {
    type Target = Store;

    fn deref(&self) -> &Store {
        &self.0
    }
}

/// Marks an entity that is not saved and must not outlast the running game: a bullet, say. Each
/// load, new game and [`Close`](crate::SaveRequest::Close) despawns it.
#[derive(Component, Clone, Copy, Default, Debug)]
pub struct DespawnOnLoad;

/// What the plugin is doing, as of the end of the last frame.
#[derive(Resource, Clone, Copy, Default, Debug, PartialEq, Eq)]
pub struct SaveStatus {
    pub(crate) is_playing: bool,
    pub(crate) is_loading: bool,
    pub(crate) is_saving: bool,
}

impl SaveStatus {
    /// Whether a game has been started or loaded, and not closed. Only then is anything saved.
    pub fn is_playing(&self) -> bool {
        self.is_playing
    }

    /// Whether the world is about to be replaced, a level is being read, or the store is not open yet.
    pub fn is_loading(&self) -> bool {
        self.is_loading
    }

    /// Whether a save is waiting or being written.
    pub fn is_saving(&self) -> bool {
        self.is_saving
    }
}

/// A run condition: [`SaveStatus::is_playing`].
pub fn is_playing(status: Res<SaveStatus>) -> bool {
    status.is_playing
}

/// A level whose records have been handed to the world.
pub(crate) struct Opened<G, R> {
    pub(crate) shelf: Arc<dyn Shelf<G, R>>,
    /// The IDs that the game has placed since.
    pub(crate) placed: HashSet<SaveId>,
    /// The [marks](crate::parents::mark) whose entities have yet to come.
    pub(crate) members: HashSet<u64>,
}

/// Exists while a game is running.
#[derive(Resource)]
pub(crate) struct Session<G: Game, R: Record> {
    /// The entities of no level. `None` before they are restored, or if the plan has none.
    pub(crate) root: Option<Opened<G, R>>,
    pub(crate) levels: EntityHashMap<Opened<G, R>>,
    /// The levels that wait for another with their key.
    pub(crate) waiting: HashSet<Entity>,
    /// Whether some levels are on disk only.
    pub(crate) is_partial: bool,
    pub(crate) fetches: Fetches<G, R>,
    /// Whether it came from a save, and is no new game.
    pub(crate) is_loaded: bool,
    /// Whether [`SpawnWorld`] has just run.
    pub(crate) is_new_world: bool,
    /// What that placed, and whether in no level.
    pub(crate) by_spawn_world: HashMap<SaveId, bool>,
    /// Those of them that have been adopted.
    pub(crate) placed_by_world: HashSet<SaveId>,
    /// Whether a state transition has put entities into the save.
    pub(crate) is_torn_down: bool,
    /// What a level or `SpawnWorld` has made with a spawned ID, and who did.
    pub(crate) gifts: EntityHashMap<Arc<dyn Shelf<G, R>>>,
    pub(crate) dormant: HashMap<SaveId, Dormant>,
    pub(crate) ages: Ages,
    /// Meanwhile some records are neither in the save nor on an entity.
    pub(crate) is_settling: bool,
    pub(crate) teardown: Teardown<G, R>,
    /// One that an unloaded level showed, for the next save to report.
    pub(crate) mistake: Option<String>,
}

pub(crate) fn session<G: Game, R: Record>(world: &mut World) -> &mut Session<G, R> {
    world.resource_mut::<Session<G, R>>().into_inner()
}

impl<G: Game, R: Record> Session<G, R> {
    pub(crate) fn opened(&mut self, level: Option<Entity>) -> Option<&mut Opened<G, R>> {
        match level {
            Some(level) => self.levels.get_mut(&level),
            None => self.root.as_mut(),
        }
    }
}

/// Despawns all that belongs to the running game, and keeps none of it.
pub(crate) fn close<G: Game, R: Record>(world: &mut World) {
    world.resource_mut::<SaveStatus>().is_playing = false;
    let mut levels = std::mem::take(&mut world.resource_mut::<NewLevels>().0);
    let session = world.remove_resource::<Session<G, R>>();
    levels.extend(session.iter().flat_map(|session| session.levels.keys()));
    let mut all: Vec<_> = levels.iter().flat_map(|level| members(world, *level)).collect();
    let mut index = world.resource_mut::<SaveIndex>();
    all.extend(index.stand_ins.drain().map(|(_, stand_in)| stand_in));
    index.aliases.clear();
    all.extend(session.iter().flat_map(|own| own.dormant.values()).map(|own| own.entity));
    despawn_all(world, levels.into_iter().chain(all));
    // An observer of those may have spawned more: an enemy's loot, say.
    let mut marked = world.query_filtered::<Entity, (With<DespawnOnLoad>, Allow<Disabled>)>();
    for _ in 0..MAX_ROUNDS {
        let saved = world.resource::<SaveIndex>().all.iter().copied();
        let all = Vec::from_iter(saved.chain(marked.iter(world)));
        despawn_all(world, all);
    }
    Plan::<G, R>::of(world).resets.iter().for_each(|reset| reset(world));
    world.resource_mut::<SaveIndex>().arrivals.clear();
    world.insert_resource(SaveData(G::default()));
}

/// Replaces the world. All that can fail has been done by now.
pub(crate) fn begin<G: Game, R: Record>(
    world: &mut World,
    game: G,
    ages: Ages,
    loaded: GameLoaded,
) {
    close::<G, R>(world);
    world.insert_resource(SaveData(game));
    let is_loaded = loaded.header.is_some();
    world.insert_resource(Session::<G, R> {
        root: None,
        levels: EntityHashMap::new(),
        waiting: HashSet::new(),
        is_partial: is_loaded && Plan::<G, R>::of(world).is_on_demand(),
        fetches: Fetches::new(),
        is_loaded,
        is_new_world: true,
        by_spawn_world: HashMap::new(),
        placed_by_world: HashSet::new(),
        is_torn_down: false,
        gifts: EntityHashMap::new(),
        dormant: HashMap::new(),
        ages,
        is_settling: false,
        teardown: Teardown::default(),
        mistake: None,
    });
    world.resource_mut::<SaveStatus>().is_playing = true;
    for mapping in &Plan::<G, R>::of(world).resources {
        (mapping.restore)(&mut Plan::<G, R>::links(world), None);
    }
    world.run_schedule(SpawnWorld);
    settle::<G, R>(world);
    world.run_schedule(Restore);
    world.write_message(loaded.clone());
    world.trigger(loaded);
    world.flush();
}
