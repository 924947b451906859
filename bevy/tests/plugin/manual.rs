//! The examples of docs/guide/bevy.md and docs/reference/bevy.md.

use bevy_state::app::StatesPlugin;

/// Stands in for the crate `bevy`, which takes long to build.
mod bevy {
    pub mod prelude {
        pub use {bevy_app::prelude::*, bevy_ecs::prelude::*, bevy_state::prelude::*};
    }
}

use bevy::prelude::*;
use savewright::{AutosaveOptions, ErrorKind, Save, Store};
use savewright_bevy::*;
use std::{collections::BTreeMap, time::Duration};

#[derive(Save, Clone, Default)]
#[save(root, version = 1)]
struct Game {
    #[save(id = 1)] score: u32,
    #[save(id = 2)] placed: BTreeMap<u64, Option<Thing>>,
    #[save(id = 3)] spawned: BTreeMap<u64, Thing>,
}

#[derive(Save, Clone, Default)]
struct Thing {
    #[save(id = 1)] health: Option<u32>,
    #[save(id = 2)] open: bool,
}

#[derive(Resource)]
struct Score(u32);
#[derive(Component)]
struct Health(u32);
#[derive(Component, Default)]
struct Open;

fn add_saving(app: &mut App, store: Store) {
    app.add_plugins(
        SavePlugin::<Game, Thing>::new(store)
            .entities(|game| (&mut game.placed, &mut game.spawned))
            .resource_as(|game| &mut game.score, |score: &Score| score.0, Score)
            .component_as(|thing| &mut thing.health, |health: &Health| health.0, Health)
            .marker::<Open>(|thing| &mut thing.open)
            .autosave(AutosaveOptions::new().every(Duration::from_secs(120)))
            .autosave_on_exit(),
    );
    app.add_systems(SpawnWorld, spawn_world).add_systems(Update, start_if_new);
    app.world_mut().write_message(SaveRequest::Continue);
}

fn spawn_world(mut commands: Commands) {
    commands.spawn((SaveId::placed("wolf"), Health(10)));
    commands.spawn(SaveId::placed("chest"));
}

fn start_if_new(mut failures: MessageReader<LoadFailed>, mut commands: Commands) {
    // `Continue` names no slot.
    if failures.read().any(|f| f.slot.is_none() && f.error.kind() == ErrorKind::NotFound) {
        commands.write_message(SaveRequest::NewGame);
    }
}

fn until_playing(mut app: App) -> App {
    while !app.world().resource::<SaveStatus>().is_playing() {
        app.update();
    }
    app
}

fn find(app: &App, name: &str) -> Option<Entity> {
    app.world().resource::<SaveIndex>().get(SaveId::placed(name))
}

#[test]
fn the_chest_stays_open_and_the_wolf_stays_dead() {
    let store = Store::in_memory();
    let start = || {
        let mut app = App::new();
        add_saving(&mut app, store.clone());
        until_playing(app)
    };

    let mut app = start();
    let (wolf, chest) = (find(&app, "wolf").unwrap(), find(&app, "chest").unwrap());
    app.world_mut().despawn(wolf);
    app.world_mut().entity_mut(chest).insert(Open);
    app.insert_resource(Score(7));
    app.world_mut().write_message(SaveRequest::load("no such slot"));
    app.update();
    while app.world().resource::<SaveStatus>().is_loading() {
        app.update();
    }
    app.update();
    app.world_mut().write_message(AppExit::Success);
    app.update();

    let app = start();
    assert_eq!(find(&app, "wolf"), None);
    assert!(app.world().entity(find(&app, "chest").unwrap()).contains::<Open>());
    assert_eq!(app.world().resource::<Score>().0, 7);
}

#[derive(Save, Clone, Default)]
#[save(root, version = 1)]
struct Realm {
    #[save(id = 1)] levels: BTreeMap<String, Level>,
}

#[derive(Save, Clone, Default)]
struct Level {
    #[save(id = 1)] placed: BTreeMap<u64, Option<Thing>>,
    #[save(id = 2)] spawned: BTreeMap<u64, Thing>,
}

#[derive(States, Clone, Debug, PartialEq, Eq, Hash)]
enum Screen {
    Playing,
    Menu,
}

#[test]
fn leaving_for_the_menu_saves_the_level() {
    let (mut app, store) = (App::new(), Store::in_memory());
    app.add_plugins(StatesPlugin).insert_state(Screen::Playing);
    let saving = SavePlugin::<Realm, Thing>::new(store)
        .levels(|realm| &mut realm.levels, |level| (&mut level.placed, &mut level.spawned));
    app.add_plugins(saving);
    app.add_systems(SpawnWorld, |mut commands: Commands| {
        commands.spawn(SaveLevel("forest".to_owned()));
    });
    app.add_observer(|level: On<PlaceLevel>, mut commands: Commands| {
        commands.spawn((SaveId::placed("forest/wolf"), InLevel(level.entity)));
    });
    app.add_systems(OnExit(Screen::Playing), |mut requests: MessageWriter<SaveRequest>| {
        requests.write_batch([SaveRequest::save("slot"), SaveRequest::Close]);
    });
    app.add_plugins(
        SavePlugin::<Realm, Thing>::part()
            .data_field(|thing| &mut thing.health)
            .marker::<Open>(|thing| &mut thing.open),
    );
    app.world_mut().write_message(SaveRequest::NewGame);
    let mut app = until_playing(app);
    let wolf = find(&app, "forest/wolf").unwrap();
    app.world_mut().entity_mut(wolf).insert(Open);

    app.world_mut().resource_mut::<NextState<Screen>>().set(Screen::Menu);
    app.update();
    assert_eq!(find(&app, "forest/wolf"), None);

    app.world_mut().write_message(SaveRequest::load("slot"));
    let app = until_playing(app);
    assert!(app.world().entity(find(&app, "forest/wolf").unwrap()).contains::<Open>());
}
