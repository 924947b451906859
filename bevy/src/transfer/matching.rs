//! The first pass from the save to the world: opens new levels, and matches each record with its
//! entity. It spawns an entity for a record that has none.

use std::collections::{BTreeMap, HashSet};
use std::mem;
use std::sync::Arc;

use bevy_ecs::prelude::*;

use super::restore::{Arrival, Batch, restore};
use super::{away, on_demand};
use crate::entities::{IsLevel, ancestors, level_of, warn};
use crate::mapping::relationships::PlacedUnder;
use crate::mapping::{Config, Game, Location, Record, save_data};
use crate::state::{Captured, OpenLevel, Origin, RunningGame, Tracked, child_key, running};
use crate::{Ids, InLevel, PlaceLevel, Records, SaveId, SaveIndex, StandIn, WorldWarning};

/// How often observers may answer new entities with more, before the rest is left for later.
pub(super) const MAX_ROUNDS: usize = 8;
/// A level's `placed` map has this key, with no record, once its starting gear has been given.
const GEAR_GIVEN: u64 = SaveId::placed("savewright/gifts").to_bits();

/// Applies the save to the levels and entities that the game has spawned since the last call.
pub(crate) fn restore_new_entities<G: Game, R: Record>(world: &mut World) {
    let set_restoring = |world: &mut World, is_restoring| {
        let game = world.get_resource_mut::<RunningGame<G, R>>();
        game.map(|mut game| game.is_restoring = is_restoring).is_some()
    };
    for _ in 0..MAX_ROUNDS {
        if !set_restoring(world, true) {
            return;
        }
        let (batch, unclaimed, placings, taken_over) = Default::default();
        let config = Config::<G, R>::of(world);
        let mut matcher = Matcher { world, config, batch, unclaimed, placings, taken_over };
        let has_opened = matcher.open_levels();
        for entity in mem::take(&mut matcher.index().arrivals) {
            matcher.match_entity(entity);
        }
        matcher.make_stand_ins();
        matcher.spawn_unclaimed();
        let batch = matcher.batch;
        if !has_opened && batch.ids.is_empty() && batch.gone.is_empty() && batch.away.is_empty() {
            break;
        }
        restore::<G, R>(world, batch);
    }
    set_restoring(world, false);
}

/// By ID and level, the spawned records that have no entity yet. Whoever places one takes it.
type Unclaimed<G, R> = BTreeMap<(u64, Option<Entity>), (R, Location<G, R>)>;

/// A record, and the level that it lay in.
type Found<R> = (R, Option<Entity>);

struct Matcher<'w, G, R> {
    world: &'w mut World,
    config: Arc<Config<G, R>>,
    batch: Batch<R>,
    unclaimed: Unclaimed<G, R>,
    /// The IDs that each level has placed in this round.
    placings: HashSet<(Option<Entity>, SaveId)>,
    /// Each bare entity, and the placed entity that has taken over its ID and its record.
    taken_over: Vec<(SaveId, Entity, Entity)>,
}

impl<G: Game, R: Record> Matcher<'_, G, R> {
    fn game(&mut self) -> &mut RunningGame<G, R> {
        running(self.world)
    }

    fn index(&mut self) -> &mut SaveIndex {
        self.world.resource_mut::<SaveIndex>().into_inner()
    }

    fn placed(&mut self, location: &Location<G, R>) -> &mut BTreeMap<u64, Option<R>> {
        location.records(save_data(self.world)).0
    }

    /// Opens each new level whose records are at hand, and returns whether there was one.
    fn open_levels(&mut self) -> bool {
        if mem::take(&mut self.game().is_new_world) {
            self.open_world();
        }
        let mut has_opened = false;
        for level in mem::take(&mut self.index().new_levels) {
            let Ok(entity) = self.world.get_entity(level) else { continue };
            let Some(location) = self.config.locate(entity) else {
                warn(self.world, WorldWarning::UnknownLevel { level });
                continue;
            };
            if self.must_wait(level, &location) {
                self.index().new_levels.push(level);
            } else if !self.game().levels.contains_key(&Some(level)) {
                self.open(Some(level), location.clone());
                let earlier = self.index().arrivals.len();
                self.world.trigger(PlaceLevel { entity: level });
                self.world.flush();
                self.give_gear_once(earlier, Some(location));
                has_opened = true;
            }
        }
        has_opened
    }

    /// Notes what `SpawnWorld` has placed, and opens the records of no level.
    fn open_world(&mut self) {
        let placing = |entity: &Entity| {
            let id = self.world.get::<SaveId>(*entity).filter(|id| id.is_placed())?;
            let level = level_of(self.world, *entity);
            (level != Some(*entity)).then_some((*id, level.is_none()))
        };
        let arrivals = self.world.resource::<SaveIndex>().arrivals.iter();
        self.game().by_spawn_world = arrivals.filter_map(placing).collect();
        if let Some(root) = self.config.root.clone() {
            self.open(None, root);
        }
        self.give_gear_once(0, self.config.root.clone());
    }

    /// Says whether a level's records are still on disk, or another level with its key is open.
    fn must_wait(&mut self, level: Entity, location: &Location<G, R>) -> bool {
        if on_demand::ask_if_on_disk(&mut self.world.into(), level, location) {
            return true;
        }
        let open = &self.game().levels;
        let has_twin = !open.contains_key(&Some(level))
            && open.values().any(|other| other.location.is_same_level(&**location));
        if has_twin && self.game().waiting_levels.insert(level) {
            warn(self.world, WorldWarning::DuplicateLevel { level });
        }
        has_twin
    }

    fn open(&mut self, level: Option<Entity>, location: Location<G, R>) {
        let keys = self.placed(&location).extract_if(..SaveId::PLACED, |_, own| own.is_none());
        let child_keys = keys.map(|(key, _)| key).collect();
        self.game()
            .levels
            .insert(level, OpenLevel { location, placed: HashSet::new(), child_keys });
        self.take_spawned(level);
    }

    /// Takes the records that need an entity out of an open level's `spawned` map.
    fn take_spawned(&mut self, level: Option<Entity>) {
        let Some(location) = self.game().location(level) else { return };
        for (id, record) in mem::take(location.records(save_data(self.world)).1) {
            self.unclaimed.insert((id, level), (record, location.clone()));
        }
    }

    /// Keeps what a level or `SpawnWorld` has just made with a spawned ID only the first time,
    /// since the save has it from then on. The `earlier` arrivals are not its own.
    fn give_gear_once(&mut self, earlier: usize, giver: Option<Location<G, R>>) {
        let arrivals = self.world.resource::<SaveIndex>().arrivals.iter().skip(earlier);
        let is_gear = |entity: &EntityRef| {
            entity.get::<SaveId>().is_some_and(|id| !id.is_placed())
                && !entity.contains::<IsLevel>()
                && !entity.contains::<Tracked<R>>()
        };
        let arrivals = arrivals.filter_map(|entity| self.world.get_entity(*entity).ok());
        let gear: Vec<_> = arrivals.filter(is_gear).map(|entity| entity.id()).collect();
        match giver {
            _ if gear.is_empty() => {}
            Some(giver) if self.placed(&giver).insert(GEAR_GIVEN, None).is_none() => {
                self.game().starting_gear.extend(gear.into_iter().map(|own| (own, giver.clone())));
            }
            None if !self.game().is_loaded => {}
            _ => self.batch.gone.extend(gear),
        }
    }

    fn match_entity(&mut self, entity: Entity) {
        let is_decided = self.batch.gone.contains(&entity) || self.batch.away.contains_key(&entity);
        let Some(&id) = self.world.get::<SaveId>(entity).filter(|_| !is_decided) else { return };
        if self.world.get::<Tracked<R>>(entity).is_some_and(|tracked| tracked.id == id) {
            // It was restored just now, or the game has inserted its ID again.
            if self.index().owner(id).is_none() {
                self.index().claim(id, entity);
            }
        } else if id.is_placed() {
            self.match_placed(entity, id);
        } else {
            self.track(entity, id, Origin::Game, None);
        }
    }

    /// Finds a placed entity's record. With none, the entity is new, away or destroyed.
    fn match_placed(&mut self, entity: Entity, given: SaveId) {
        let level = level_of(self.world, entity);
        let Some(location) = self.game().location(level) else {
            return self.index().arrivals.push(entity);
        };
        // It was no starting gear after all, so its level must be able to make it again.
        if let Some(giver) = self.game().starting_gear.remove(&entity) {
            self.placed(&giver).remove(&GEAR_GIVEN);
        }
        let in_no_level = self.game().by_spawn_world.get(&given).copied();
        let is_by_world = in_no_level.is_some();
        if is_by_world && mem::take(&mut self.game().is_torn_down) {
            // The game goes on after a teardown, so what that put into the save comes back.
            let open = Vec::from_iter(self.game().levels.keys().copied());
            open.into_iter().for_each(|level| self.take_spawned(level));
        }
        let id = self.unique_id(entity, given, level, &location, is_by_world);
        PlacedUnder::note(self.world, entity);

        let is_world = in_no_level.is_some_and(|in_no_level| !in_no_level || level.is_some());
        let (bits, origin) =
            (id.to_bits(), if is_world { Origin::World } else { Origin::PlacedIn(level) });
        let placed_so_far = match is_by_world {
            true => Some(&mut self.game().matched_by_spawn_world),
            false => self.game().levels.get_mut(&level).map(|open| &mut open.placed),
        };
        let is_again = placed_so_far.is_some_and(|placed| !placed.insert(id));
        let is_gone = |(placed, _): Records<R>| matches!(placed.get(&bits), Some(None));
        let mut has_left = is_by_world && self.config.any_records(self.world, &is_gone);
        // The entities of no level are always in memory, so they note all that `SpawnWorld` places.
        let root = self.config.root.clone().filter(|_| is_by_world && level.is_some());
        let (root, mut saved) = (root.map(|root| (root, None)), None);
        for (location, level) in [(location, level)].into_iter().chain(root) {
            let entry = self.placed(&location).insert(bits, None);
            has_left |= entry.is_some();
            saved = saved.or(entry.flatten().map(|record| (record, level)));
        }
        let saved = saved.or_else(|| self.claim(id)).or_else(|| self.take_over(id, entity));
        if saved.is_some() {
            let away = self.game().away.remove(&id);
            self.batch.gone.extend(away.map(|away| away.entity));
            return self.track(entity, id, origin, saved);
        }
        let is_in_world = self.index().owner(id).is_some();
        let is_in_save = has_left && self.config.has_record(self.world, id);
        let may_be_on_disk = (is_by_world || level.is_none()) && self.game().is_partial;
        // To place again what was destroyed is to revive it.
        if !has_left || is_again && !is_in_world && !is_in_save {
            self.track(entity, id, origin, None);
        } else if !is_in_world && (is_in_save || may_be_on_disk) {
            self.batch.away.insert(entity, origin);
        } else {
            self.batch.gone.insert(entity);
        }
    }

    /// Gives an entity another ID if another level has placed its name, or this one already. That
    /// ID is the same in every run.
    fn unique_id(
        &mut self,
        entity: Entity,
        given: SaveId,
        level: Option<Entity>,
        location: &Location<G, R>,
        is_by_world: bool,
    ) -> SaveId {
        let (mut id, bits, mut is_new_duplicate) = (given, given.to_bits(), false);
        if !self.placed(location).contains_key(&bits) {
            let local = given.within(&location.id_scope());
            let is_known = self.placed(location).contains_key(&local.to_bits());
            is_new_duplicate = !is_known
                && !is_by_world
                && self.unclaimed_key(given).is_none()
                && self.bare_owner(given).is_none()
                && self.config.was_placed(self.world, given);
            if is_known || is_new_duplicate {
                id = local;
                self.index().aliases.insert(given, entity);
            }
        }
        let is_here = |world: &World, id| {
            let owner = world.resource::<SaveIndex>().owner(id);
            let tracked = owner.and_then(|owner| world.get::<Tracked<R>>(owner));
            tracked.is_some_and(|owner| owner.origin == Origin::PlacedIn(level))
        };
        while is_here(self.world, id) || !self.placings.insert((level, id)) {
            (id, is_new_duplicate) = (id.within(b"twin"), true);
        }
        if is_new_duplicate {
            warn(self.world, WorldWarning::DuplicateId { id: given, entity });
        }
        if id != given {
            self.world.entity_mut(entity).insert(id);
        }
        id
    }

    fn unclaimed_key(&self, id: SaveId) -> Option<(u64, Option<Entity>)> {
        let next = self.unclaimed.range((id.to_bits(), None)..).next();
        next.map(|(key, _)| *key).filter(|key| key.0 == id.to_bits())
    }

    /// Takes the record of a placed entity that has moved to another open level.
    fn claim(&mut self, id: SaveId) -> Option<Found<R>> {
        let key = self.unclaimed_key(id)?;
        Some((self.unclaimed.remove(&key)?.0, key.1))
    }

    /// Returns the entity with this ID, if the plugin spawned it.
    fn bare_owner(&self, id: SaveId) -> Option<Entity> {
        let is_bare = |owner: &Entity| {
            self.world.get::<Tracked<R>>(*owner).is_some_and(|own| own.origin == Origin::Save)
        };
        self.world.resource::<SaveIndex>().owner(id).filter(is_bare)
    }

    /// Takes the record of an entity that the plugin spawned before the game placed it. That one
    /// becomes a stand-in, which the second pass replaces.
    fn take_over(&mut self, id: SaveId, placed: Entity) -> Option<Found<R>> {
        let bare = self.bare_owner(id)?;
        let level = level_of(self.world, bare);
        let captured = Captured::of(bare, level, &self.config, &mut Ids::new(self.world))?;
        if let Some(own) = captured.own_level
            && let Some(open) = self.game().levels.get_mut(&Some(own))
        {
            open.child_keys.insert(child_key(id));
        }
        self.index().release(id, bare);
        self.taken_over.push((id, bare, placed));
        Some((captured.record, level))
    }

    /// Turns the bare entities that were taken over into stand-ins. This must come after the
    /// matching, since it changes which level their descendants seem to be in.
    fn make_stand_ins(&mut self) {
        let taken_over = mem::take(&mut self.taken_over);
        for &(id, bare, _) in &taken_over {
            self.world.entity_mut(bare).remove::<(SaveId, Tracked<R>)>().insert(StandIn(id));
            self.index().stand_ins.insert(id, bare);
        }
        for (_, bare, placed) in taken_over {
            for child in self.world.get::<Children>(bare).map_or(Vec::new(), |all| all.to_vec()) {
                let is_above = ancestors(self.world, placed).any(|up| up.id() == child);
                if !is_above && self.world.entity(child).contains::<SaveId>() {
                    self.world.entity_mut(child).insert(ChildOf(placed));
                }
            }
        }
    }

    fn spawn_unclaimed(&mut self) {
        for ((bits, level), (record, location)) in mem::take(&mut self.unclaimed) {
            let id = self.index().named(bits);
            if self.game().location(level).is_none() {
                // An observer has unloaded the level as it was placed.
                location.records(save_data(self.world)).1.insert(bits, record);
            } else if let Some((entity, origin)) = away::enable::<G, R>(self.world, id) {
                self.track(entity, id, origin, Some((record, level)));
            } else {
                let entity = self.world.spawn(id).id();
                if let Some(level) = level {
                    self.world.entity_mut(entity).insert(InLevel(level));
                }
                if id.is_placed() {
                    self.world.entity_mut(entity).insert(PlacedUnder::UNKNOWN);
                }
                self.track(entity, id, Origin::Save, Some((record, level)));
            }
        }
    }

    /// Makes the entity the owner of its ID, and adds it to the batch with its record, if any.
    fn track(&mut self, entity: Entity, id: SaveId, origin: Origin, saved: Option<Found<R>>) {
        let Ok(mut tracked) = self.world.get_entity_mut(entity) else { return };
        let record = saved.as_ref().map(|saved| saved.0.clone()).unwrap_or_default();
        tracked.insert(Tracked { id, record, origin, is_restored: saved.is_none() });
        if self.index().claim(id, entity).is_some() {
            warn(self.world, WorldWarning::DuplicateId { id, entity });
        }
        self.batch.ids.insert(id);
        let is_bare = origin == Origin::Save;
        let old_version = self.game().old_records.version_of(id.to_bits());
        // Only whoever places it knows its new components.
        if !(is_bare && id.is_placed()) {
            self.game().old_records.remove(id.to_bits());
        }
        let arrival = |(record, level)| Arrival { entity, record, level, old_version, is_bare };
        self.batch.arrivals.extend(saved.map(arrival));
    }
}
