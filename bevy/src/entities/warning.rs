//! Warnings about the world, in words that name the entity.

use std::fmt;

use bevy_ecs::prelude::*;

use crate::SaveId;

/// A problem that a capture or a restore met. It is logged too.
#[derive(Message, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WorldWarning {
    /// A saved reference names an entity that was destroyed.
    DanglingReference {
        /// Whose reference it is. `None` for a resource.
        holder: Option<Entity>,
        /// The ID that it names.
        target: SaveId,
    },
    /// A reference was not saved, because its target has no [`SaveId`].
    UnsavedTarget {
        /// Whose reference it is. `None` for a resource.
        holder: Option<Entity>,
        /// What it points to.
        target: Entity,
    },
    /// Two entities have one ID. Both are saved, and references may reach either.
    DuplicateId {
        /// The ID.
        id: SaveId,
        /// The entity that came second.
        entity: Entity,
    },
    /// Another level with this key is loaded. This one waits until that is despawned.
    DuplicateLevel {
        /// The level that came second.
        level: Entity,
    },
    /// None of the plugin's maps of levels has this level's type of key, so it is not placed.
    UnknownLevel {
        /// The level.
        level: Entity,
    },
    /// The save makes an entity its own ancestor, so that parent was not set.
    ParentCycle {
        /// The child.
        entity: Entity,
    },
    /// A saved entity's parent has no [`SaveId`], and is not the one that it is placed under. It
    /// would come back with no parent, so a debug build refuses the save.
    UnsavedParent {
        /// The child.
        entity: Entity,
        /// Its parent.
        parent: Entity,
    },
    /// No line maps this field of the record, so a debug build refuses the save.
    UnmappedField {
        /// Its name.
        field: String,
    },
}

impl WorldWarning {
    /// Returns its text, if it shows a mistake that makes a save come back wrong.
    pub(crate) fn as_mistake(&self, world: &World) -> Option<String> {
        let is_mistake = matches!(self, Self::UnsavedParent { .. } | Self::UnmappedField { .. });
        is_mistake.then(|| self.text(&|entity| describe(world, entity)))
    }

    fn text(&self, name: &dyn Fn(Entity) -> String) -> String {
        let holder = |holder: &Option<Entity>| holder.map_or("a resource".into(), name);
        match self {
            Self::DanglingReference { holder: from, target } => {
                format!("{} refers to {target:?}, which no longer exists", holder(from))
            }
            Self::UnsavedTarget { holder: from, target } => format!(
                "the reference from {} to {} is not saved; give that a `SaveId`",
                holder(from),
                name(*target)
            ),
            Self::DuplicateId { id, entity } => {
                format!("{} has {id:?}, as another does; give each its own", name(*entity))
            }
            Self::DuplicateLevel { level } => {
                format!("{} waits, because another level with its key is loaded", name(*level))
            }
            Self::UnknownLevel { level } => format!(
                "{} is not placed; give its key the type of one of the `levels` maps",
                name(*level)
            ),
            Self::ParentCycle { entity } => {
                format!("{} would be its own ancestor, so its parent was not set", name(*entity))
            }
            Self::UnsavedParent { entity, parent } => format!(
                "{} would come back without its parent, {}; give that a `SaveId::placed`",
                name(*entity),
                name(*parent)
            ),
            Self::UnmappedField { field } => format!(
                "the plugin maps no component to the record's field `{field}`, so none is saved \
                 there; map one, or add `.data_field(|record| &mut record.{field})`"
            ),
        }
    }
}

impl fmt::Display for WorldWarning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text(&|entity| format!("entity {entity}")))
    }
}

/// Names an entity by its placed name, or else by its `Name`.
pub(crate) fn describe(world: &World, entity: Entity) -> String {
    let placed = world.get::<SaveId>(entity).and_then(SaveId::name);
    match placed.or_else(|| world.get::<Name>(entity).map(Name::to_string)) {
        Some(name) => format!("{name:?} (entity {entity})"),
        None => format!("entity {entity}"),
    }
}

/// Logs a warning, and tells the game.
pub(crate) fn warn(world: &mut World, warning: WorldWarning) {
    log::warn!("{}", warning.text(&|entity| describe(world, entity)));
    world.write_message(warning);
}
