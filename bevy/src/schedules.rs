//! Where the game's own systems take part, and where the plugin runs in a frame.

use bevy_ecs::schedule::ScheduleLabel;

/// Runs in each load and new game, when the old world is gone and the resources are restored. Spawn
/// the current [`SaveLevel`](crate::SaveLevel) here, and the placed entities of no level.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct SpawnWorld;

/// Runs before each snapshot, which may be in any frame. Its systems write to
/// [`SaveData`](crate::SaveData) by hand, and should do nothing else.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Capture;

/// Runs in each load and new game, when the entities are restored and before
/// [`GameLoaded`](crate::GameLoaded). Its systems read [`SaveData`](crate::SaveData) by hand.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Restore;

/// The plugin's own schedules, so that it needs no order among the game's systems.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Frame {
    /// After state transitions, and before the game's logic.
    Start,
    /// After scenes are spawned, and before transforms are propagated.
    Middle,
    /// After all else, so that it sees an exit from anywhere.
    End,
    /// Asks the game's conditions whether it is safe to save.
    Safe,
}
