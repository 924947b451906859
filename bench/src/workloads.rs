//! The peers' workloads as Savewright's types.

use peers::world::{Entity, Item};
use savewright::Ref;

use crate::generated::v1::{self, Kind};

const KINDS: [Kind; 8] = {
    use Kind::{Bandit, Chest, Deer, Door, Rock, Tree, Villager, Wolf};
    [Tree, Rock, Wolf, Deer, Chest, Door, Villager, Bandit]
};

/// The world with this many times its usual entities.
pub fn world(scale: u64) -> v1::World {
    let entities = peers::world::new(scale * peers::world::ENTITIES).entities;
    v1::World { entities: entities.iter().map(entity).collect(), ..Default::default() }
}

pub fn entity(entity: &Entity) -> v1::Entity {
    let Entity { position: at, rotation: turn, .. } = entity;
    let item = |&Item { id, count, wear }| v1::Item { id, count, wear };
    v1::Entity {
        id: entity.id,
        kind: KINDS[entity.kind as usize],
        name: entity.name.clone(),
        position: [at.x, at.y, at.z],
        rotation: [turn.x, turn.y, turn.z, turn.w],
        health: entity.health,
        flags: v1::State::from_bits(entity.flags).unwrap(),
        owner: entity.owner.map(Ref::new),
        items: entity.items.iter().map(item).collect(),
    }
}

/// A Borderlands 3 save, as the game wrote it.
#[cfg(real)]
pub fn real(name: &str) -> Vec<u8> {
    let folder = std::path::PathBuf::from(std::env::var_os("BORDERLANDS3_SAVES").unwrap());
    std::fs::read(folder.join(name).with_extension("bin")).unwrap()
}
