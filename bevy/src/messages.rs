//! What the game asks for, and what it hears back.

use std::ops::Deref;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use savewright::{Attachments, Error, Header, Kept, Mods, Store, Warning};

/// Asks the plugin to save or load. Requests are served in the order that they were written.
#[derive(Message, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SaveRequest {
    /// Replaces the world with that of a new game.
    NewGame,
    /// Replaces the world with this slot's, or leaves it as it is and ends in [`LoadFailed`].
    Load(String),
    /// Loads the latest save, manual or not.
    Continue,
    /// Loads the newest autosave.
    LoadAutosave,
    /// Loads a file that [`Store::list_superseded`] lists.
    LoadKept(Kept),
    /// Saves the world as it is now into this slot, or as soon as that is safe.
    Save(String),
    /// Saves into a slot that `Save` refuses, and sets aside what it holds.
    Replace(String),
    /// Saves into the ring of autosaves. Requests coalesce, and unchanged state is not written.
    Autosave,
    /// Adds or replaces an attachment in this game's saves from now on: a
    /// [`THUMBNAIL`](savewright::THUMBNAIL), say.
    Attach {
        /// Its name.
        name: String,
        /// Its contents.
        bytes: Vec<u8>,
    },
    /// Gives up what this game's saves hold of a mod, readable or not. A mod that the app
    /// [has](crate::SaveMod) then saves its own value.
    DetachMod(String),
    /// Despawns all that is saved, and stops saving until the next game: for the way back to the
    /// main menu.
    Close,
    /// Closes the running game, and uses another store from now on: another profile's, say.
    UseStore(SaveStore),
    /// Autosaves into the ring with this name from now on, and loads autosaves from there.
    UseRing(String),
    /// Deletes a slot.
    Delete(String),
    /// Gives a slot a name that no other has.
    Rename {
        /// Its name.
        from: String,
        /// Its new name.
        to: String,
    },
}

impl SaveRequest {
    /// Makes a [`Self::Save`].
    pub fn save(slot: impl Into<String>) -> Self {
        Self::Save(slot.into())
    }

    /// Makes a [`Self::Load`].
    pub fn load(slot: impl Into<String>) -> Self {
        Self::Load(slot.into())
    }

    /// Makes a [`Self::UseStore`].
    pub fn use_store(store: Store) -> Self {
        Self::UseStore(SaveStore(Arc::new(store)))
    }

    pub(crate) fn loads(&self) -> bool {
        matches!(self, Self::Load(_) | Self::Continue | Self::LoadAutosave | Self::LoadKept(_))
    }

    /// Says whether the player leaves the running game. A load does not count, since it may fail,
    /// and is meant to undo what was played.
    pub(crate) fn closes(&self) -> bool {
        matches!(self, Self::Close | Self::UseStore(_) | Self::NewGame)
    }
}

/// The plugin's store, for a menu that lists slots. In a browser it can only be read.
#[derive(Resource, Clone, Debug)]
pub struct SaveStore(pub(crate) Arc<Store>);

/// A store is equal only to its clones.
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

/// A slot was deleted or renamed, or the store has been opened. A load menu should list it anew.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct SlotsChanged;

/// A save is on disk.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct GameSaved {
    /// The slot's name.
    pub slot: String,
    /// Whether the slot is one of the ring of autosaves.
    pub is_autosave: bool,
    /// The file's header.
    pub header: Header,
    /// The problems that did not stop the save.
    pub warnings: Vec<Warning>,
}

/// A save was not written, or a slot not deleted or renamed. Earlier saves are unharmed.
#[derive(Message, Debug)]
#[non_exhaustive]
pub struct SaveFailed {
    /// The slot's name. `None` for an autosave.
    pub slot: Option<String>,
    /// What went wrong. Its kind is `Cancelled` if the world was replaced or the app exited first,
    /// or no game was running.
    pub error: Error,
}

/// The world is now that of a save or a new game. It is both a message and an event to observe.
#[derive(Message, Event, Clone, Default, Debug)]
#[non_exhaustive]
pub struct GameLoaded {
    /// The slot that [`Load`](SaveRequest::Load) named or [`Continue`](SaveRequest::Continue)
    /// found. Otherwise `None`.
    pub slot: Option<String>,
    /// The file's header, from before any migration. `None` for a new game.
    pub header: Option<Header>,
    /// The file's attachments. Later saves keep them.
    pub attachments: Attachments,
    /// The data of mods, whether or not the app has them. Later saves keep it.
    pub mods: Mods,
    /// The problems that did not stop the load, such as a damaged file whose backup was loaded.
    pub warnings: Vec<Warning>,
}

/// A load failed, and the world is as it was.
#[derive(Message, Debug)]
#[non_exhaustive]
pub struct LoadFailed {
    /// The slot that [`Load`](SaveRequest::Load) named.
    pub slot: Option<String>,
    /// What went wrong.
    pub error: Error,
}

/// A level that is read [on demand](crate::SavePlugin::levels_on_demand) could not be read. It is
/// not placed, and saves keep its data as it is. Spawn it anew to try again.
#[derive(Message, Debug)]
#[non_exhaustive]
pub struct LevelFailed {
    /// The [`SaveLevel`](crate::SaveLevel), which may have been despawned since.
    pub level: Entity,
    /// What went wrong.
    pub error: Error,
}

/// Triggered on an entity when it has its saved components, and its references are resolved.
#[derive(EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Restored {
    /// The entity.
    pub entity: Entity,
}

/// Logs a failed save, and tells the game.
pub(crate) fn save_failed(world: &mut World, slot: Option<String>, error: Error) {
    match &slot {
        Some(slot) => log::error!("cannot save {slot:?}: {error}"),
        None => log::error!("cannot autosave: {error}"),
    }
    world.write_message(SaveFailed { slot, error });
}
