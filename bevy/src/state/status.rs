//! What the game may know of the plugin's work.

use bevy_ecs::prelude::*;

/// What the plugin is doing, as of the end of the last frame.
#[derive(Resource, Clone, Copy, Default, Debug, PartialEq, Eq)]
pub struct SaveStatus {
    pub(crate) is_playing: bool,
    pub(crate) is_loading: bool,
    pub(crate) is_saving: bool,
}

impl SaveStatus {
    /// Says whether a game has been started or loaded, and not closed. Only then is anything saved.
    pub fn is_playing(&self) -> bool {
        self.is_playing
    }

    /// Says whether the world is about to be replaced, a level is being read, or the store is not
    /// open yet.
    pub fn is_loading(&self) -> bool {
        self.is_loading
    }

    /// Says whether a save is waiting or being written.
    pub fn is_saving(&self) -> bool {
        self.is_saving
    }
}

/// Runs a system only while [`SaveStatus::is_playing`].
pub fn is_playing(status: Res<SaveStatus>) -> bool {
    status.is_playing
}
