//! What an autosave's next write goes on from.

use crate::store::session::{Candidates, Changes};
use crate::store::slot::{Origin, Parent, Payload};
use crate::{Error, Playthrough, Root, Store};

/// The origin of the next snapshot, with all that the game has said and that is not on disk yet.
#[derive(Clone)]
pub(super) struct NextSave {
    pub(super) origin: Origin,
    pub(super) changes: Changes,
}

impl NextSave {
    pub(super) fn new(origin: Origin) -> Self {
        Self { origin, changes: Changes::default() }
    }

    pub(super) fn playthrough(&self) -> Option<&Playthrough> {
        match &self.origin {
            Origin::Known(parent) => Some(&parent.playthrough),
            Origin::Unknown(_) => None,
        }
    }

    /// Finds the playthrough that a snapshot belongs to. After another handle's load or new game,
    /// that is in doubt.
    pub(super) fn parent<T: Root>(
        &self,
        store: &Store,
        payload: &Payload,
    ) -> Result<Parent, Error> {
        let doubt = self.changes.other_game.as_ref();
        let doubt = doubt.filter(|(game, _)| self.playthrough().is_none_or(|own| own.game < *game));
        let mut parent = match (doubt, &self.origin) {
            (Some((_, candidates)), _) | (None, Origin::Unknown(candidates)) => {
                return candidates.parent::<T>(store, payload, &self.changes);
            }
            (None, Origin::Known(parent)) => parent.clone(),
        };
        let other = self.changes.other_save.as_deref();
        parent.playthrough = parent.playthrough.caught_up::<T>(store, other)?;
        Ok(parent)
    }

    /// Goes on from another origin, and forgets the changes.
    pub(super) fn restart(&mut self, mut origin: Origin) {
        // The same game, going on from a manual save, has seen no more of the ring than before.
        if let (Origin::Known(new), Origin::Known(old)) = (&mut origin, &self.origin) {
            let last = new.playthrough.header();
            let seen = old.replaces.filter(|seen| last.is_some_and(|last| last.reaches(*seen)));
            new.replaces = new.replaces.or(seen);
        }
        *self = Self::new(origin);
    }
}

impl Default for NextSave {
    fn default() -> Self {
        Self::new(Origin::Unknown(Candidates::default()))
    }
}
