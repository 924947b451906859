//! A game, and the steps that the tests take in it.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use bevy_app::App;
use bevy_ecs::prelude::*;
use savewright::{Save, Store};
use savewright_bevy::*;

#[derive(Save, Clone, Default, Debug, PartialEq)]
#[save(root, version = 1)]
pub struct Game {
    #[save(id = 1)]
    pub score: Score,
    #[save(id = 2)]
    pub party: Level,
    #[save(id = 3, split)]
    pub levels: BTreeMap<String, Level>,
    #[save(id = 4)]
    pub quest: Option<u64>,
    #[save(id = 5)]
    pub note: String,
    #[save(id = 6)]
    pub players: BTreeMap<u32, Level>,
}

#[derive(Save, Clone, Default, Debug, PartialEq)]
pub struct Level {
    #[save(id = 1)]
    pub placed: BTreeMap<u64, Option<Thing>>,
    #[save(id = 2)]
    pub spawned: BTreeMap<u64, Thing>,
}

#[derive(Save, Clone, Default, Debug, PartialEq)]
pub struct Thing {
    #[save(id = 1)]
    pub name: Option<String>,
    #[save(id = 2)]
    pub health: Option<Health>,
    #[save(id = 3)]
    pub locked: bool,
    #[save(id = 4)]
    pub target: Option<u64>,
    #[save(id = 5)]
    pub parent: Option<(u64, u32)>,
    #[save(id = 6)]
    pub friends: Option<Vec<u64>>,
    #[save(id = 7)]
    pub owner: Option<(u64, u32)>,
    #[save(id = 8)]
    pub unmapped: u32,
}

#[derive(Save, Resource, Clone, Default, Debug, PartialEq)]
pub struct Score(#[save(range = ..=1000)] pub u32);

#[derive(Save, Component, Clone, Copy, Debug, PartialEq)]
pub struct Health(pub u32);

#[derive(Component, Default)]
pub struct Locked;

#[derive(Component)]
pub struct Target(pub Entity);

#[derive(Component)]
pub struct Friends(pub Vec<Entity>);

#[derive(Component)]
#[relationship(relationship_target = Owns)]
pub struct OwnedBy(pub Entity);

#[derive(Component)]
#[relationship_target(relationship = OwnedBy, linked_spawn)]
pub struct Owns(Vec<Entity>);

#[derive(Resource)]
pub struct Quest(pub Option<Entity>);

/// Every message of the plugin so far, as text.
#[derive(Resource, Default)]
struct Heard(Vec<String>);

pub type Plugin = SavePlugin<Game, Thing>;

pub fn without_levels(store: &Store) -> Plugin {
    Plugin::new(store.clone())
        .entities(|game| (&mut game.party.placed, &mut game.party.spawned))
        .resource(|game| &mut game.score)
        .resource_with(
            |game| &mut game.quest,
            |quest: &Quest, ids| ids.of(quest.0?),
            |id, links| Quest(id.and_then(|id| links.entity(id))),
        )
        .component_as(|thing| &mut thing.name, |name: &Name| name.to_string(), Name::new)
        .component(|thing| &mut thing.health)
        .marker::<Locked>(|thing| &mut thing.locked)
        .link(|thing| &mut thing.target, |target: &Target| target.0, Target)
        .relationship::<ChildOf>(|thing| &mut thing.parent)
        .relationship::<OwnedBy>(|thing| &mut thing.owner)
        .component_with(
            |thing| &mut thing.friends,
            |friends: &Friends, ids| friends.0.iter().filter_map(|each| ids.of(*each)).collect(),
            |ids, links| Friends(ids.into_iter().filter_map(|id| links.entity(id)).collect()),
        )
}

pub fn plugin(store: &Store) -> Plugin {
    without_levels(store)
        .levels(|game| &mut game.levels, |level| (&mut level.placed, &mut level.spawned))
        .levels(|game| &mut game.players, |level| (&mut level.placed, &mut level.spawned))
}

pub struct Play {
    pub app: App,
    pub store: Store,
}

impl Play {
    /// A new game.
    pub fn new() -> Self {
        Self::menu(&Store::in_memory(), plugin).ask(SaveRequest::NewGame)
    }

    /// An app in which no game is running yet.
    pub fn menu<P: bevy_app::Plugin>(store: &Store, plugin: impl FnOnce(&Store) -> P) -> Self {
        Self::of(App::new(), store, plugin)
    }

    pub fn of<P: bevy_app::Plugin>(
        mut app: App,
        store: &Store,
        plugin: impl FnOnce(&Store) -> P,
    ) -> Self {
        app.add_plugins(plugin(store)).init_resource::<Heard>();
        Self { app, store: store.clone() }
    }

    /// Saves, and loads that in another app.
    pub fn reload(self) -> Self {
        let store = self.ask(SaveRequest::save("slot")).store;
        Self::menu(&store, plugin).ask(SaveRequest::load("slot"))
    }

    pub fn ask(mut self, request: SaveRequest) -> Self {
        self.world().write_message(request);
        self.finish();
        self
    }

    pub fn finish(&mut self) {
        let deadline = Instant::now() + Duration::from_secs(60);
        loop {
            self.frame();
            let status = self.world().resource::<SaveStatus>();
            if !status.is_loading() && !status.is_saving() {
                return;
            }
            assert!(Instant::now() < deadline, "{status:?}");
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    pub fn frame(&mut self) {
        self.app.update();
        self.hear(|saved: GameSaved| format!("saved {}", saved.slot));
        self.hear(|failed: SaveFailed| format!("not saved: {:?}", failed.error.kind()));
        self.hear(|failed: LoadFailed| format!("not loaded: {:?}", failed.error.kind()));
        self.hear(|failed: LevelFailed| format!("no level: {:?}", failed.error.kind()));
        self.hear(|loaded: GameLoaded| loaded.header.map_or("started", |_| "loaded").into());
        self.hear(|warning: WorldWarning| format!("{warning:?}").split(' ').next().unwrap().into());
    }

    fn hear<M: Message>(&mut self, text: impl Fn(M) -> String) {
        let heard = Vec::from_iter(self.world().resource_mut::<Messages<M>>().drain().map(text));
        self.world().resource_mut::<Heard>().0.extend(heard);
    }

    /// The messages since the last call, less those of a game's beginning.
    pub fn news(&mut self) -> Vec<String> {
        let mut heard = self.heard();
        heard.retain(|text| text != "started" && text != "loaded");
        heard
    }

    pub fn heard(&mut self) -> Vec<String> {
        std::mem::take(&mut self.world().resource_mut::<Heard>().0)
    }

    pub fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    /// Loads a level that places these names, each locked and with a health of 10.
    pub fn enter(&mut self, key: &str, names: &[&str]) -> Entity {
        let level = self.world().spawn(SaveLevel(key.to_owned())).id();
        names.iter().for_each(|name| _ = self.place(name, InLevel(level)));
        self.finish();
        level
    }

    pub fn place(&mut self, name: &str, more: impl Bundle) -> Entity {
        let own = (SaveId::placed(name), Name::new(name.to_owned()), Health(10), Locked);
        self.world().spawn(own).insert(more).id()
    }

    pub fn spawn(&mut self, name: &str, more: impl Bundle) -> Entity {
        self.world().spawn((SaveId::spawned(), Name::new(name.to_owned()), more)).id()
    }

    /// The one entity with this name.
    #[track_caller]
    pub fn the(&mut self, name: &str) -> EntityWorldMut<'_> {
        let world = self.world();
        let mut named = world.query::<(Entity, &Name)>();
        let found = Vec::from_iter(named.iter(world).filter(|(_, it)| it.as_str() == name));
        assert_eq!(found.len(), 1, "entities named {name}");
        let entity = found[0].0;
        world.entity_mut(entity)
    }

    pub fn names(&mut self) -> Vec<String> {
        let world = self.world();
        let mut names = Vec::from_iter(world.query::<&Name>().iter(world).map(Name::to_string));
        names.sort();
        names
    }

    pub fn health(&mut self, name: &str) -> Option<u32> {
        self.the(name).get::<Health>().map(|health| health.0)
    }

    pub fn saved(&self, slot: &str) -> Game {
        self.store.slot::<Game>(slot).unwrap().load().unwrap().value
    }
}

pub const NONE: [&str; 0] = [];
