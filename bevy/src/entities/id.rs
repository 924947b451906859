//! What names an entity from one run of the game to the next.

use std::cmp::Ordering;
use std::collections::{HashMap, HashSet};
use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher, RandomState};
use std::sync::LazyLock;

use bevy_ecs::entity::{ComponentCloneCtx, EntityHashSet, SourceComponent};
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use savewright::{Stamp, Uuid};

/// How many of a name's last bytes an ID keeps for messages.
const NAME_LEN: usize = 40;

/// Marks an entity as saved, and names it in the save. In a schema it is a `u64`.
///
/// The default is [`spawned`](Self::spawned), so `#[require(SaveId)]` saves every entity that has a
/// component. A clone of an entity gets a new ID of that kind.
#[derive(Component, Clone, Copy)]
#[component(immutable, on_insert = index, on_discard = unindex, clone_behavior = Custom(renew))]
pub struct SaveId {
    bits: u64,
    /// The end of a placed name, padded at the front with zeros. A `const fn` cannot intern it.
    name: [u8; NAME_LEN],
}

impl SaveId {
    pub(crate) const PLACED: u64 = 1 << 63;

    /// Makes the ID of an entity that the game places each time that its level is loaded. The save
    /// changes, moves or removes it.
    ///
    /// The name is unique in the whole game, such as `"forest/chest"`, and must not change once
    /// saves have shipped. The ID is the name's 64-bit FNV-1a hash, with the highest bit set.
    pub const fn placed(name: &str) -> Self {
        let (name, mut end) = (name.as_bytes(), [0; NAME_LEN]);
        let kept = name.split_at(name.len().saturating_sub(NAME_LEN)).1;
        end.split_at_mut(NAME_LEN - kept.len()).1.copy_from_slice(kept);
        Self { bits: hash(0xcbf2_9ce4_8422_2325, name) | Self::PLACED, name: end }
    }

    /// Makes a random ID, for an entity that appears during play. The save spawns it again.
    ///
    /// What `SpawnWorld` or `PlaceLevel` makes with such an ID is given once, at the first visit. So
    /// give a placed ID to what a patch adds.
    pub fn spawned() -> Self {
        // Each `RandomState` has keys of its own, but in a browser every run has the same ones.
        static SEED: LazyLock<Uuid> = LazyLock::new(|| Stamp::first().revision);
        Self::from_bits(RandomState::new().hash_one(*SEED) & !Self::PLACED)
    }

    /// Returns the ID that a save holds as this number.
    pub const fn from_bits(bits: u64) -> Self {
        Self { bits, name: [0; NAME_LEN] }
    }

    /// Returns the number that a save holds.
    pub const fn to_bits(self) -> u64 {
        self.bits
    }

    /// Says whether it came from [`placed`](Self::placed).
    pub const fn is_placed(self) -> bool {
        self.bits & Self::PLACED != 0
    }

    /// Derives an ID for a second entity with this name, which is the same in every run.
    pub(crate) const fn within(self, scope: &[u8]) -> Self {
        Self { bits: hash(self.bits, scope) | Self::PLACED, ..self }
    }

    pub(crate) fn name(&self) -> Option<String> {
        let start = self.name.iter().position(|byte| *byte != 0)?;
        let cut = if start == 0 { "…" } else { "" };
        Some(format!("{cut}{}", String::from_utf8_lossy(&self.name[start..])))
    }
}

const fn hash(mut state: u64, mut bytes: &[u8]) -> u64 {
    while let [byte, rest @ ..] = bytes {
        (state, bytes) = ((state ^ *byte as u64).wrapping_mul(0x100_0000_01b3), rest);
    }
    state
}

impl Default for SaveId {
    fn default() -> Self {
        Self::spawned()
    }
}

impl fmt::Debug for SaveId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name() {
            Some(name) => write!(f, "SaveId({name:?})"),
            None => write!(f, "SaveId({})", self.bits),
        }
    }
}

impl PartialEq for SaveId {
    fn eq(&self, other: &Self) -> bool {
        self.bits == other.bits
    }
}

impl Eq for SaveId {}

impl PartialOrd for SaveId {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for SaveId {
    fn cmp(&self, other: &Self) -> Ordering {
        self.bits.cmp(&other.bits)
    }
}

impl Hash for SaveId {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.bits.hash(state);
    }
}

/// An otherwise empty entity, which references point to while their target is in the save and not
/// in the world. When the target arrives they point to it again, and this entity is despawned.
#[derive(Component, Debug)]
#[component(immutable)]
pub struct StandIn(pub(crate) SaveId);

impl StandIn {
    /// Returns the ID of the entity that it stands for.
    pub fn id(&self) -> SaveId {
        self.0
    }
}

/// Returns the ID of an entity, or of the entity that it stands in for.
pub(crate) fn id_of(world: &World, entity: Entity) -> Option<SaveId> {
    let entity = world.get_entity(entity).ok()?;
    entity.get::<SaveId>().copied().or_else(|| entity.get().map(StandIn::id))
}

/// Finds saved entities by their IDs.
#[derive(Resource, Default, Debug)]
pub struct SaveIndex {
    /// Every entity with an ID. A query would miss those that are disabled.
    pub(crate) all: EntityHashSet,
    /// The entities that have not been matched with the save yet, in the order that they came.
    pub(crate) arrivals: Vec<Entity>,
    /// The levels that have not had their `PlaceLevel` yet, in the order that they came.
    pub(crate) new_levels: Vec<Entity>,
    pub(crate) stand_ins: HashMap<SaveId, Entity>,
    /// The entities that got another ID since another level has their name, by the ID given.
    pub(crate) aliases: HashMap<SaveId, Entity>,
    owners: HashMap<SaveId, Entity>,
    /// Every placed ID that has been seen with its name.
    names: HashSet<SaveId>,
    /// The entities whose ID had an owner already. The first inherits the ID when its owner goes.
    duplicates: Vec<(SaveId, Entity)>,
}

impl SaveIndex {
    /// Returns the entity with this ID, once it is in the world and restored.
    pub fn get(&self, id: SaveId) -> Option<Entity> {
        let alias = || self.aliases.get(&id).copied().filter(|entity| self.all.contains(entity));
        self.owner(id).or_else(alias)
    }

    pub(crate) fn owner(&self, id: SaveId) -> Option<Entity> {
        self.owners.get(&id).copied()
    }

    /// Returns the ID with these bits, and with its name if that is known.
    pub(crate) fn named(&self, bits: u64) -> SaveId {
        let id = SaveId::from_bits(bits);
        self.names.get(&id).copied().unwrap_or(id)
    }

    /// Makes the entity the ID's owner. If the ID has another owner, returns that one.
    pub(crate) fn claim(&mut self, id: SaveId, entity: Entity) -> Option<Entity> {
        let owner = *self.owners.entry(id).or_insert(entity);
        (owner != entity).then(|| {
            self.duplicates.push((id, entity));
            owner
        })
    }

    pub(crate) fn release(&mut self, id: SaveId, entity: Entity) {
        self.duplicates.retain(|(_, duplicate)| *duplicate != entity);
        if self.owner(id) == Some(entity) {
            match self.duplicates.iter().position(|(other, _)| *other == id) {
                Some(heir) => self.owners.insert(id, self.duplicates.remove(heir).1),
                None => self.owners.remove(&id),
            };
        }
    }
}

fn index(mut world: DeferredWorld, context: HookContext) {
    let named =
        world.get::<SaveId>(context.entity).copied().filter(|id| id.name[NAME_LEN - 1] != 0);
    if let Some(mut index) = world.get_resource_mut::<SaveIndex>() {
        index.names.extend(named);
        index.all.insert(context.entity);
        index.arrivals.push(context.entity);
    }
}

fn unindex(mut world: DeferredWorld, context: HookContext) {
    let id = world.get::<SaveId>(context.entity).copied();
    if let Some((id, mut index)) = id.zip(world.get_resource_mut::<SaveIndex>()) {
        index.all.remove(&context.entity);
        index.release(id, context.entity);
    }
}

fn renew(source: &SourceComponent, context: &mut ComponentCloneCtx) {
    let kept = source.read::<SaveId>().filter(|_| context.moving());
    context.write_target_component(kept.copied().unwrap_or_default());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn placed_ids_never_change() {
        // The published FNV-1a test vector, whose highest bit is set already.
        assert_eq!(SaveId::placed("foobar").to_bits(), 0x8594_4171_f739_67e8);
    }

    #[test]
    fn a_placed_id_shows_its_name_or_the_end_of_it() {
        assert_eq!(format!("{:?}", SaveId::placed("forest/chest")), "SaveId(\"forest/chest\")");
        let long = SaveId::placed(&format!("{}/chest", "é".repeat(99)));
        assert_eq!(long.name().unwrap(), format!("…{}/chest", "é".repeat(17)));
        assert_eq!(long, SaveId::from_bits(long.to_bits()));
    }

    #[test]
    fn spawned_ids_do_not_repeat() {
        let ids: HashSet<_> = (0..10_000).map(|_| SaveId::spawned()).collect();
        assert_eq!(ids.iter().filter(|id| !id.is_placed()).count(), 10_000);
    }
}
