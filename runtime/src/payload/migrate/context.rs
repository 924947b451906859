//! What a hook can ask and tell.

use std::any::{Any, TypeId, type_name};
use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Extent, MigrationError};
use crate::{Limits, Path, Version, Warning, WarningKind};

/// The values that a game passes to a load for its hooks, one of each type.
#[derive(Clone, Debug, Default)]
pub(crate) struct GameData(pub(crate) BTreeMap<TypeId, Arc<dyn Any + Send + Sync>>);

/// Stands in for a game's values under `savewright migrate`. It is told the type that a hook asks for.
pub struct WithoutGame(pub fn(&str) -> !);

/// The last parameter of every migration hook. `Context::default()` serves a hook's unit test.
#[derive(Debug, Default)]
pub struct Context {
    pub(crate) path: Path,
    pub(crate) warnings: Vec<Warning>,
    pub(crate) limits: Limits,
    /// Whether every ref is known to have a target, which spares the load a walk at its end.
    pub(super) refs_are_sound: bool,
    pub(super) extent: Extent,
    pub(crate) saved_with: Version,
    pub(crate) created_with: Version,
    has_unlisted_changes: bool,
    data: GameData,
}

impl Context {
    pub(crate) fn new(limits: &Limits, data: &GameData) -> Self {
        Self { limits: *limits, data: data.clone(), ..Self::default() }
    }

    /// Returns where in the save the hook's value lies, such as `party[2].weapon`.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Returns the version that the save had on disk, before any step of this load.
    pub fn saved_with(&self) -> Version {
        self.saved_with
    }

    /// Returns the version that the save's playthrough began with.
    pub fn created_with(&self) -> Version {
        self.created_with
    }

    /// Adds a warning, with the current path, to those that the load returns.
    pub fn warn(&mut self, message: impl Into<String>) {
        let (path, message) = (self.path.clone(), message.into());
        self.warnings.push(Warning { kind: WarningKind::Migration, path, message });
    }

    /// Warns that a rule changed a value. A save can hold millions, which must not fill the memory.
    #[cold]
    pub(crate) fn warn_of_change(&mut self, message: std::fmt::Arguments<'_>) {
        match self.warnings.len() {
            ..100_000 => self.warn(message.to_string()),
            _ if std::mem::replace(&mut self.has_unlisted_changes, true) => {}
            _ => self.warn(format!("{message}; later changes are not listed")),
        }
    }

    /// Returns the value of this type that the game passed to the load: an item table, say.
    pub fn get<T: Any>(&self) -> Option<&T> {
        let find = |id| self.data.0.get(&id);
        if let Some(WithoutGame(refuse)) =
            find(TypeId::of::<WithoutGame>()).and_then(|any| any.downcast_ref())
        {
            refuse(type_name::<T>());
        }
        find(TypeId::of::<T>())?.downcast_ref()
    }

    /// Works like [`Self::get`], for a hook that cannot do without the value.
    pub fn require<T: Any>(&self) -> Result<&T, MigrationError> {
        self.get().ok_or_else(|| {
            let name = type_name::<T>();
            MigrationError::new(format!(
                "a hook needs a `{name}`; pass one to the load with `Options::context`"
            ))
        })
    }
}
