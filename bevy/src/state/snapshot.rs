//! Copies of the whole save.

use bevy_ecs::entity::EntityHashSet;

use super::Captured;
use crate::WorldWarning;

/// The whole save at one moment.
#[derive(Clone)]
pub(crate) struct Snapshot<G> {
    /// The root, or why the world cannot be saved.
    pub(crate) game: Result<G, String>,
    pub(crate) warnings: Vec<WorldWarning>,
}

/// The world as it was before the game began to despawn it, in a state transition or for a `Close`.
/// It is kept until the end of the frame, or until the `Close` is served.
#[derive(Default)]
pub(crate) struct Teardown<G, R> {
    /// Whether it was safe to save before the transition. `None` if there has been no transition.
    pub(crate) was_safe: Option<bool>,
    pub(crate) is_in_transition: bool,
    /// The save as it was just before the first despawn.
    pub(crate) snapshot: Option<Snapshot<G>>,
    /// Whether the `Capture` schedule ran before the snapshot.
    pub(crate) has_run_capture: bool,
    /// Whether the game had made a request before the snapshot.
    pub(crate) had_request: bool,
    /// The entities of a snapshot that was taken in a transition.
    pub(crate) entities: Vec<Captured<R>>,
    /// The entities that were despawned only because a saved ancestor was.
    pub(crate) gone_with_parent: EntityHashSet,
}
