//! The plugin, and the lines of it that are not about one component.

use std::any::type_name;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use bevy_app::{App, Last, MainScheduleOrder, Plugin, PostUpdate, PreStartup, RunFixedMainLoop};
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use savewright::__private::RecordFields;
use savewright::{AutosaveOptions, Error, ErrorKind, Loaded, Root, Save, Slot, Split, Store};

use crate::frame::{self, IsSafe};
use crate::level::NewLevels;
use crate::plan::{Game, Plan, Record, SharedPlan};
use crate::requests::Requests;
use crate::schedules::Frame;
use crate::session::Session;
use crate::shelf::{LevelKey, LevelMap, RootShelf};
use crate::unload::unload;
use crate::worker::Worker;
use crate::{Capture, GameLoaded, GameSaved, LevelFailed, LoadFailed, Records, Restore, SaveData};
use crate::{SaveFailed, SaveId, SaveIndex, SaveLevel, SaveRequest, SaveStatus, SaveStore};
use crate::{SlotsChanged, SpawnWorld, WorldWarning, adopt, ages, host, teardown};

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
    /// Bevy lends a plugin to `build`, which needs to own these.
    contents: Mutex<(Plan<G, R>, Vec<Setup>)>,
    is_part: bool,
}

type Setup = Box<dyn FnOnce(&mut App) + Send>;

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
struct SafeToSave;

impl<G, R> SavePlugin<G, R>
where
    G: Root + Clone + Default + Send + Sync,
    R: Clone + Default + Send + Sync + 'static,
{
    /// A plugin that saves into this store, and maps nothing yet.
    pub fn new(store: Store) -> Self {
        Self { contents: Mutex::new((Plan::new(Some(store)), Vec::new())), is_part: false }
    }

    /// More lines for the app's plugin, which a feature's own plugin adds before or after it.
    pub fn part() -> Self {
        Self { contents: Mutex::new((Plan::new(None), Vec::new())), is_part: true }
    }

    /// Where the entities of no level are saved: the player, say.
    pub fn entities(mut self, records: fn(&mut G) -> Records<R>) -> Self
    where
        R: Save,
    {
        self.plan().root = Some(Arc::new(RootShelf(records)));
        self.plan().fields = Some(Box::new(RecordFields::<R>::of::<G>()));
        self
    }

    /// Where the entities of each [`SaveLevel<K>`] are saved.
    ///
    /// # Panics
    /// Adding the plugin panics if another map has the same type of key. Give each a newtype.
    pub fn levels<K: Save + Ord + Clone + Send + Sync, L: Default + Send + 'static>(
        self,
        map: fn(&mut G) -> &mut BTreeMap<K, L>,
        records: fn(&mut L) -> Records<R>,
    ) -> Self
    where
        R: Save,
    {
        self.level_map(LevelMap { map, records, split: None })
    }

    /// Like [`levels`](Self::levels) for a `@split` section, whose levels stay on disk until they
    /// are spawned. It puts the store [on demand](Store::on_demand), so leave that to it.
    ///
    /// `first` names the levels that a loaded game starts in. They are read as part of the load, so
    /// that damage to one falls back to an earlier save, or else fails the load.
    ///
    /// # Panics
    /// As for `levels`, and if the plugin also has a map of plain `levels`.
    pub fn levels_on_demand<K: Save + Ord + Clone + Send + Sync, L: Default + Send + 'static>(
        mut self,
        section: Split<G, BTreeMap<K, L>>,
        map: fn(&mut G) -> &mut BTreeMap<K, L>,
        records: fn(&mut L) -> Records<R>,
        first: fn(&G) -> Vec<K>,
    ) -> Self
    where
        R: Save,
    {
        let read_first = move |game: &mut G, slot: &mut Slot<G>| {
            first(game).into_iter().try_for_each(|key| {
                let level = slot.fetch(section, &key)?.unwrap_or_default();
                map(game).insert(key, level);
                Ok(())
            })
        };
        self.plan().reads.push(Box::new(read_first));
        self.level_map(LevelMap { map, records, split: Some(section) })
    }

    fn level_map<K: LevelKey, L: Default + Send + 'static>(
        mut self,
        levels: LevelMap<G, R, K, L>,
    ) -> Self
    where
        R: Save,
    {
        self.plan().levels.push(Box::new(levels));
        self.plan().fields = Some(Box::new(RecordFields::<R>::of::<G>()));
        self.set_up(|app| {
            app.add_observer(|on: On<Despawn<SaveLevel<K>>>, mut world: DeferredWorld| {
                unload::<G, R>(&mut world, on.entity);
            });
            // The component alone may be removed, or replaced with another level's.
            app.add_observer(|on: On<Discard<SaveLevel<K>>>, mut world: DeferredWorld| {
                let session = world.get_resource::<Session<G, R>>();
                if session.is_some_and(|session| session.levels.contains_key(&on.entity)) {
                    unload::<G, R>(&mut world, on.entity);
                }
            });
        })
    }

    /// Makes every save wait until this run condition holds. With several, all must hold.
    pub fn safe_to_save<M>(self, condition: impl SystemCondition<M> + Send + 'static) -> Self {
        self.set_up(|app| _ = app.configure_sets(Frame::Safe, SafeToSave.run_if(condition)))
    }

    /// Where and how often to autosave. By default only on [request](SaveRequest::Autosave).
    pub fn autosave(mut self, options: AutosaveOptions) -> Self {
        self.plan().autosave = Some(options);
        self
    }

    /// Autosaves whenever the player leaves a game: by a new game, a close, an exit, a
    /// phone's suspend, Cmd+Q or a hidden tab.
    pub fn autosave_on_exit(mut self) -> Self {
        self.plan().autosaves_on_exit = true;
        self
    }

    /// What a [new game](SaveRequest::NewGame) starts from, in place of the schema's defaults.
    pub fn new_game(mut self, game: fn(&World) -> G) -> Self {
        self.plan().new_game = Some(game);
        self
    }

    /// Refuses a save that the game cannot use, such as one in a level that is not installed. It
    /// runs off the main thread, after the migrations and before the world is touched.
    pub fn check(
        mut self,
        check: impl Fn(&G) -> Result<(), String> + Send + Sync + 'static,
    ) -> Self {
        self.plan().checks.push(Box::new(move |game, _| {
            check(game).map_err(|message| Error::new(ErrorKind::Invalid, message))
        }));
        self
    }

    pub(crate) fn plan(&mut self) -> &mut Plan<G, R> {
        &mut self.contents.get_mut().unwrap_or_else(PoisonError::into_inner).0
    }

    fn set_up(mut self, setup: impl FnOnce(&mut App) + Send + 'static) -> Self {
        self.contents.get_mut().unwrap_or_else(PoisonError::into_inner).1.push(Box::new(setup));
        self
    }
}

impl<G, R> Plugin for SavePlugin<G, R>
where
    G: Root + Clone + Default + Send + Sync,
    R: Clone + Default + Send + Sync + 'static,
{
    fn build(&self, app: &mut App) {
        let mut contents = self.contents.lock().unwrap_or_else(PoisonError::into_inner);
        let (part, setups) = std::mem::replace(&mut *contents, (Plan::new(None), Vec::new()));
        if !app.world().contains_resource::<SharedPlan<G, R>>() {
            app.insert_resource(SharedPlan::<G, R>(Arc::new(Plan::new(None))));
            app.add_systems(PreStartup, start_up::<G, R>);
        }
        let plan = plan_mut::<G, R>(app.world_mut());
        plan.add(part);
        if let Some(store) = plan.store.clone().map(|store| plan.adapt(store)) {
            app.insert_resource(SaveStore::new(store));
        }
        if !self.is_part {
            add_systems::<G, R>(app);
        }
        setups.into_iter().for_each(|setup| setup(app));
    }

    /// The same for every root, so that Bevy refuses a second plugin.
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

fn plan_mut<G: Game, R: Record>(world: &mut World) -> &mut Plan<G, R> {
    let plan = &mut world.resource_mut::<SharedPlan<G, R>>().into_inner().0;
    Arc::get_mut(plan).expect("a `SavePlugin` is added before the app runs")
}

fn add_systems<G: Game, R: Record>(app: &mut App) {
    app.insert_resource(SaveData(G::default()))
        .insert_resource(SaveStatus { is_loading: !host::CAN_WAIT, ..SaveStatus::default() })
        .init_resource::<SaveIndex>()
        .init_resource::<NewLevels>()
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
        .add_systems(
            Frame::Safe,
            (|mut is_safe: ResMut<IsSafe>| is_safe.0 = true).in_set(SafeToSave),
        )
        .add_systems(Frame::Start, frame::start::<G, R>)
        .add_systems(Frame::Middle, adopt::settle::<G, R>)
        .add_systems(Frame::End, frame::end::<G, R>);
    let mut order = app.world_mut().resource_mut::<MainScheduleOrder>();
    order.insert_before(RunFixedMainLoop, Frame::Start);
    order.insert_before(PostUpdate, Frame::Middle);
    order.insert_after(Last, Frame::End);
}

/// By now every part has been added.
fn start_up<G: Game, R: Record>(world: &mut World) {
    plan_mut::<G, R>(world).find_unmapped();
    let plan = Plan::<G, R>::of(world);
    let Some(store) = plan.store.clone() else {
        let (root, record) = (type_name::<G>(), type_name::<R>());
        panic!(
            "the app has a `SavePlugin::<{root}, {record}>::part()`, and no such plugin with a store"
        );
    };
    let (options, is_on_demand) = (plan.autosave.clone().unwrap_or_default(), plan.is_on_demand());
    let autosaves_on_exit = plan.autosaves_on_exit;
    let finish_load = move |loaded: &mut Loaded<G>, reader: &mut Slot<G>| {
        let mut stages = plan.reads.iter().chain(&plan.checks);
        stages.try_for_each(|stage| stage(&mut loaded.value, reader))?;
        ages::bring_up_to_date(&plan, loaded, reader)
    };
    let worker = Worker::new(store, is_on_demand, options, Arc::new(finish_load));
    world.insert_resource(Requests::new(worker, autosaves_on_exit));
    frame::watch_states::<G, R>(world);
}
