//! The plugin: its builder, and the systems that it adds to an app.

mod builder;
mod frame;
mod lines;

use std::any::type_name;
use std::marker::PhantomData;
use std::sync::{Arc, Mutex, PoisonError};

use bevy_app::{App, Last, MainScheduleOrder, Plugin, PostUpdate, PreStartup, RunFixedMainLoop};
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
pub use lines::Rotation;
use savewright::Root;

use crate::io::CAN_WAIT;
use crate::mapping::{Config, Game, Record, SharedConfig};
use crate::requests::{IsSafe, Requests, teardown};
use crate::schedules::Frame;
use crate::transfer::restore_new_entities;
use crate::{
    Capture, GameLoaded, GameSaved, LevelFailed, LoadFailed, Restore, SaveData, SaveFailed, SaveId,
    SaveIndex, SaveRequest, SaveStatus, SaveStore, SlotsChanged, SpawnWorld, WorldWarning,
};

/// Saves and loads the world as the root `G`, with a record `R` for each entity. An app has one,
/// and any number of [parts](Self::part).
///
/// ```
/// # use std::collections::BTreeMap;
/// # use bevy_app::App;
/// # use bevy_ecs::prelude::*;
/// use savewright::{Save, Store};
/// use savewright_bevy::{SavePlugin, SaveRequest};
///
/// #[derive(Save, Clone, Default)]
/// #[save(root, version = 1)]
/// struct Game {
///     #[save(id = 1)] placed: BTreeMap<u64, Option<Thing>>,
///     #[save(id = 2)] spawned: BTreeMap<u64, Thing>,
/// }
///
/// #[derive(Save, Clone, Default)]
/// struct Thing {
///     #[save(id = 1)] health: Option<u32>,
/// }
///
/// #[derive(Component)]
/// struct Health(u32);
///
/// let mut app = App::new();
/// app.add_plugins(
///     SavePlugin::<Game, Thing>::new(Store::in_memory())
///         .entities(|game| (&mut game.placed, &mut game.spawned))
///         .component_as(|thing| &mut thing.health, |health: &Health| health.0, Health),
/// );
/// app.world_mut().write_message(SaveRequest::NewGame);
/// ```
#[must_use]
pub struct SavePlugin<G, R = ()> {
    /// What each call of the builder does to the app. `build` takes them through a shared reference.
    setups: Mutex<Vec<Setup>>,
    is_part: bool,
    types: PhantomData<fn() -> (G, R)>,
}

type Setup = Box<dyn FnOnce(&mut App) + Send>;

/// The system set that the game's `safe_to_save` conditions guard.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
struct SafeToSave;

impl<G, R> SavePlugin<G, R> {
    fn set_up(mut self, setup: impl FnOnce(&mut App) + Send + 'static) -> Self {
        self.setups.get_mut().unwrap_or_else(PoisonError::into_inner).push(Box::new(setup));
        self
    }

    fn configure(self, change: impl FnOnce(&mut Config<G, R>) + Send + 'static) -> Self
    where
        G: Game,
        R: Record,
    {
        self.set_up(|app| change(Config::of_mut(app.world_mut())))
    }
}

impl<G, R> Plugin for SavePlugin<G, R>
where
    G: Root + Clone + Default + Send + Sync,
    R: Clone + Default + Send + Sync + 'static,
{
    fn build(&self, app: &mut App) {
        if !app.world().contains_resource::<SharedConfig<G, R>>() {
            app.init_resource::<SharedConfig<G, R>>().add_systems(PreStartup, start_up::<G, R>);
        }
        if !self.is_part {
            add_systems::<G, R>(app);
        }
        let mut setups = self.setups.lock().unwrap_or_else(PoisonError::into_inner);
        setups.drain(..).for_each(|setup| setup(app));
        let config = Config::<G, R>::of(app.world());
        if let Some(store) = config.store.clone() {
            app.insert_resource(SaveStore(Arc::new(config.adapt(store))));
        }
    }

    /// The name is the same for every root, so that Bevy refuses a second plugin.
    fn name(&self) -> &str {
        if self.is_part {
            "savewright_bevy::SavePlugin::part"
        } else {
            "savewright_bevy::SavePlugin"
        }
    }

    fn is_unique(&self) -> bool {
        !self.is_part
    }
}

fn add_systems<G: Game, R: Record>(app: &mut App) {
    app.insert_resource(SaveData(G::default()))
        .insert_resource(SaveStatus { is_loading: !CAN_WAIT, ..SaveStatus::default() })
        .init_resource::<SaveIndex>()
        .init_resource::<IsSafe>()
        .add_message::<SaveRequest>()
        .add_message::<GameSaved>()
        .add_message::<SaveFailed>()
        .add_message::<GameLoaded>()
        .add_message::<LoadFailed>()
        .add_message::<LevelFailed>()
        .add_message::<SlotsChanged>()
        .add_message::<WorldWarning>()
        .init_schedule(SpawnWorld)
        .init_schedule(Capture)
        .init_schedule(Restore)
        .add_observer(|on: On<Despawn<(SaveId, Children)>>, mut world: DeferredWorld| {
            teardown::before_despawn::<G, R>(&mut world, on.entity);
        })
        .add_systems(Frame::Safe, (|mut safe: ResMut<IsSafe>| safe.0 = true).in_set(SafeToSave))
        .add_systems(Frame::Start, frame::start::<G, R>)
        .add_systems(Frame::Middle, restore_new_entities::<G, R>)
        .add_systems(Frame::End, frame::end::<G, R>);
    let mut order = app.world_mut().resource_mut::<MainScheduleOrder>();
    order.insert_before(RunFixedMainLoop, Frame::Start);
    order.insert_before(PostUpdate, Frame::Middle);
    order.insert_after(Last, Frame::End);
}

/// Does the part of the set-up that must wait until every part has been added.
fn start_up<G: Game, R: Record>(world: &mut World) {
    let config = Config::<G, R>::of_mut(world);
    config.unmapped = config.fields_with_no_line();
    let Some(store) = config.store.clone() else {
        let (root, record) = (type_name::<G>(), type_name::<R>());
        panic!(
            "the app has a `SavePlugin::<{root}, {record}>::part()`, and no such plugin with a store"
        );
    };
    world.insert_resource(Requests::<G, R>::new(Config::of(world), store));
    frame::watch_states::<G, R>(world);
}
