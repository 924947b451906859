//! The plugin's builder: where records are saved, and when.

use std::any::{TypeId, type_name};
use std::collections::BTreeMap;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use savewright::__private::RecordFields;
use savewright::{AutosaveOptions, Error, ErrorKind, Root, Save, Slot, Split, Store};

use super::{SafeToSave, SavePlugin};
use crate::mapping::{Level, LevelKey, RootLocation, TypedLevelMap};
use crate::requests::teardown;
use crate::schedules::Frame;
use crate::state::RunningGame;
use crate::transfer::unload;
use crate::{Records, SaveLevel};

impl<G, R> SavePlugin<G, R>
where
    G: Root + Clone + Default + Send + Sync,
    R: Clone + Default + Send + Sync + 'static,
{
    /// Makes a plugin that saves into this store, and maps nothing yet.
    pub fn new(store: Store) -> Self {
        Self { is_part: false, ..Self::part() }.configure(|config| config.store = Some(store))
    }

    /// Makes a plugin with more lines for the main one. A feature may add it before or after that.
    ///
    /// ```rust
    /// # use bevy_app::App;
    /// # use bevy_ecs::prelude::*;
    /// # use savewright_bevy::*;
    /// # use std::collections::BTreeMap;
    /// # #[derive(savewright::Save, Clone, Default)] #[save(root, version = 1)] struct Game { #[save(id = 1)] spawned: BTreeMap<u64, Thing> }
    /// # #[derive(savewright::Save, Clone, Default)] struct Thing { #[save(id = 1)] burning: bool }
    /// #[derive(Component, Default)]
    /// struct Burning;
    /// #[derive(Resource, Default)]
    /// struct Smoke(f32);
    ///
    /// fn fire_plugin(app: &mut App) {
    ///     app.add_plugins(
    ///         SavePlugin::<Game, Thing>::part()
    ///             .marker::<Burning>(|thing| &mut thing.burning)
    ///             .reset_on_load::<Smoke>(),
    ///     );
    /// }
    /// # App::new().add_plugins((fire_plugin, SavePlugin::<Game, Thing>::new(savewright::Store::in_memory()))).update();
    /// ```
    pub fn part() -> Self {
        Self { setups: Default::default(), is_part: true, types: Default::default() }
    }

    /// Makes every save wait until this run condition holds. With several, all must hold.
    pub fn safe_to_save<M>(self, condition: impl SystemCondition<M> + Send + 'static) -> Self {
        self.set_up(|app| _ = app.configure_sets(Frame::Safe, SafeToSave.run_if(condition)))
    }

    /// Says where and how often to autosave. The default is only on [request](crate::SaveRequest::Autosave).
    pub fn autosave(self, options: AutosaveOptions) -> Self {
        self.configure(|config| config.autosave = options)
    }

    /// Autosaves whenever the player leaves a game: by a new game, a close, an exit, a
    /// phone's suspend, Cmd+Q or a hidden tab.
    ///
    /// Where that moment is not safe, it writes the last safe snapshot. That one is taken in every
    /// frame if it costs under 0.5 ms, every 100 frames at 5 ms, and at least every 600. In a browser
    /// an exit cannot wait, so the write goes on after it.
    pub fn autosave_on_exit(self) -> Self {
        self.configure(|config| config.autosaves_on_exit = true)
    }

    /// Says what a [new game](crate::SaveRequest::NewGame) starts from, in place of the schema's defaults.
    pub fn new_game(self, game: fn(&World) -> G) -> Self {
        self.configure(move |config| config.new_game = Some(game))
    }

    /// Refuses a save that the game cannot use, such as one in a level that is not installed. It
    /// runs off the main thread, after the migrations and before the world is touched.
    ///
    /// ```rust
    /// # use bevy_app::App;
    /// # use bevy_ecs::prelude::*;
    /// # use savewright::AutosaveOptions;
    /// # use savewright_bevy::*;
    /// # use std::time::Duration;
    /// # #[derive(savewright::Save, Clone, Default)] #[save(root, version = 1)] struct Game { #[save(id = 1)] here: String }
    /// # #[derive(Resource)] struct InCombat;
    /// # let (mut app, saving) = (App::new(), SavePlugin::<Game>::new(savewright::Store::in_memory()));
    /// app.add_plugins(
    ///     saving
    ///         .safe_to_save(not(resource_exists::<InCombat>))
    ///         .autosave(AutosaveOptions::new().every(Duration::from_secs(120)))
    ///         .autosave_on_exit()
    ///         .check(|game| match game.here.starts_with("dlc/") {
    ///             true => Err("this save needs the expansion".into()),
    ///             false => Ok(()),
    ///         }),
    /// );
    /// ```
    pub fn check(self, check: impl Fn(&G) -> Result<(), String> + Send + Sync + 'static) -> Self {
        let check = move |game: &mut G, _: &mut Slot<G>| {
            check(game).map_err(|message| Error::new(ErrorKind::Invalid, message))
        };
        self.configure(|config| config.checks.push(Box::new(check)))
    }
}

/// Where records are saved. For these, the record `R` must be a type of the schema.
impl<G, R> SavePlugin<G, R>
where
    G: Root + Clone + Default + Send + Sync,
    R: Save + Clone + Default + Send + Sync + 'static,
{
    /// Says where the entities of no level are saved: the player, say.
    pub fn entities(self, records: fn(&mut G) -> Records<R>) -> Self {
        self.configure(move |config| {
            config.root = Some(Arc::new(RootLocation(records)));
            config.fields = Some(RecordFields::of::<G>());
        })
    }

    /// Says where the entities of each [`SaveLevel<K>`] are saved.
    ///
    /// # Panics
    /// Adding the plugin panics if another map has the same type of key. Give each a newtype.
    pub fn levels<K: Save + Ord + Clone + Send + Sync, L: Default + Send + 'static>(
        self,
        map: fn(&mut G) -> &mut BTreeMap<K, L>,
        records: fn(&mut L) -> Records<R>,
    ) -> Self {
        self.level_map(TypedLevelMap { map, records, split: None })
    }

    /// Works like [`levels`](Self::levels) for a `@split` section, whose levels stay on disk until
    /// they are spawned. It puts the store [on demand](Store::on_demand), so leave that to it.
    ///
    /// `first` names the levels that a loaded game starts in. They are read as part of the load, so
    /// that damage to one falls back to an earlier save, or else fails the load.
    ///
    /// Saves wait while a level is being read. Entities that were moved into a level that cannot be
    /// read are saved with [`entities`](Self::entities).
    ///
    /// ```rust
    /// # use savewright_bevy::*;
    /// # use std::collections::BTreeMap;
    /// # #[derive(savewright::Save, Clone, Default)] #[save(root, version = 1)] struct Game { #[save(id = 1)] here: String, #[save(id = 2, split)] levels: BTreeMap<String, Level> }
    /// # #[derive(savewright::Save, Clone, Default)] struct Level { #[save(id = 1)] placed: BTreeMap<u64, Option<u32>>, #[save(id = 2)] spawned: BTreeMap<u64, u32> }
    /// # let saving = SavePlugin::<Game, u32>::new(savewright::Store::in_memory());
    /// let saving = saving.levels_on_demand(
    ///     Game::LEVELS,
    ///     |game| &mut game.levels,
    ///     |level| (&mut level.placed, &mut level.spawned),
    ///     |game| vec![game.here.clone()],
    /// );
    /// ```
    ///
    /// # Panics
    /// As for `levels`, and if the plugin also has a map of plain `levels`.
    pub fn levels_on_demand<K: Save + Ord + Clone + Send + Sync, L: Default + Send + 'static>(
        self,
        section: Split<G, BTreeMap<K, L>>,
        map: fn(&mut G) -> &mut BTreeMap<K, L>,
        records: fn(&mut L) -> Records<R>,
        first: fn(&G) -> Vec<K>,
    ) -> Self {
        let read_first = move |game: &mut G, slot: &mut Slot<G>| {
            first(game).into_iter().try_for_each(|key| {
                let level = slot.fetch(section, &key)?.unwrap_or_default();
                map(game).insert(key, level);
                Ok(())
            })
        };
        self.configure(move |config| config.reads.push(Box::new(read_first)))
            .level_map(TypedLevelMap { map, records, split: Some(section) })
    }

    fn level_map<K: LevelKey, L: Level>(self, levels: TypedLevelMap<G, R, K, L>) -> Self {
        let unload = |world: &mut DeferredWorld, level| {
            teardown::before_despawn::<G, R>(world, level);
            unload::<G, R>(world, level);
        };
        self.configure(|config| {
            assert!(
                config.levels.iter().all(|other| other.key_type() != TypeId::of::<K>()),
                "two maps of levels have keys of type `{}`; give each a newtype",
                type_name::<K>()
            );
            config.levels.push(Box::new(levels));
            config.fields = Some(RecordFields::of::<G>());
        })
        .set_up(move |app| {
            app.add_observer(move |on: On<Despawn<SaveLevel<K>>>, mut world: DeferredWorld| {
                unload(&mut world, on.entity);
            });
            // The component alone may be removed, or replaced with another level's.
            app.add_observer(move |on: On<Discard<SaveLevel<K>>>, mut world: DeferredWorld| {
                let game = world.get_resource::<RunningGame<G, R>>();
                if game.is_some_and(|game| game.levels.contains_key(&Some(on.entity))) {
                    unload(&mut world, on.entity);
                }
            });
        })
    }
}
