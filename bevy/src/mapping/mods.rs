//! The mods of an app, each of which keeps a save of its own inside the game's.

use std::sync::Arc;

use bevy_app::App;
use bevy_ecs::prelude::*;
use savewright::{ModChanges, Mods, Root, Warning};

use super::SaveData;

/// Lets a mod's own plugin join the game's saves. It need not know the game's root.
///
/// ```rust
/// # use bevy_app::{App, Update};
/// # use bevy_ecs::prelude::*;
/// # use savewright_bevy::*;
/// # #[derive(savewright::Save, Default)] #[save(root, version = 1)] struct Fishing { #[save(id = 1)] casts: u32 }
/// fn fishing_plugin(app: &mut App) {
///     app.save_mod::<Fishing>("fishing");
///     app.add_systems(Update, |mut fishing: ResMut<SaveData<Fishing>>| fishing.casts += 1);
/// }
/// # App::new().add_plugins(fishing_plugin).update();
/// ```
pub trait SaveMod {
    /// Saves the resource [`SaveData<M>`] under this name. Each load and new game replaces it,
    /// before [`SpawnWorld`](crate::SpawnWorld).
    fn save_mod<M: Root + Default + Send + Sync>(&mut self, name: impl Into<String>) -> &mut Self;
}

#[derive(Clone)]
struct ModLine {
    name: Arc<str>,
    capture: fn(&World, &str) -> Option<ModChanges>,
    restore: fn(&mut World, &Mods, &str) -> Vec<Warning>,
}

#[derive(Resource, Default)]
pub(crate) struct ModLines {
    lines: Vec<ModLine>,
    /// The mods' values at the last capture.
    captured: ModChanges,
}

impl SaveMod for App {
    fn save_mod<M: Root + Default + Send + Sync>(&mut self, name: impl Into<String>) -> &mut Self {
        self.world_mut().get_resource_or_init::<ModLines>().lines.push(ModLine {
            name: name.into().into(),
            capture: |world, name| {
                Some(ModChanges::attaching(name, &world.get_resource::<SaveData<M>>()?.0))
            },
            restore: |world, mods, name| {
                let loaded = mods.load::<M>(name);
                world.insert_resource(SaveData(loaded.value));
                loaded.warnings.into()
            },
        });
        self.insert_resource(SaveData(M::default()))
    }
}

impl ModLines {
    /// Notes the mods' values for the next save. One whose resource is missing keeps its last.
    pub(crate) fn capture(world: &mut World) {
        world.try_resource_scope(|world, own: Mut<Self>| {
            let Self { lines, captured } = own.into_inner();
            let values = lines.iter().filter_map(|line| (line.capture)(world, &line.name));
            values.for_each(|value| captured.append(value));
        });
    }

    pub(crate) fn captured(world: &World) -> ModChanges {
        world.get_resource::<Self>().map(|own| own.captured.clone()).unwrap_or_default()
    }

    /// Gives each mod its data of a save or a new game, and returns their warnings.
    pub(crate) fn restore(world: &mut World, mods: &Mods) -> Vec<Warning> {
        let Some(mut own) = world.get_resource_mut::<Self>() else { return Vec::new() };
        own.captured = ModChanges::default();
        let lines = own.lines.clone();
        lines.iter().flat_map(|line| (line.restore)(world, mods, &line.name)).collect()
    }
}
