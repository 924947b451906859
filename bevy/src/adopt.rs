//! The first pass from the save to the world: opens new levels, and finds each record's entity.
//!
//! A record lies either in the [`SaveData`] or on its entity, never in both. So whatever has no
//! entity when the world is captured has been destroyed, and nothing needs to watch for that.

use std::collections::{BTreeMap, HashSet};
use std::mem;
use std::sync::Arc;

use bevy_ecs::entity::{EntityHashMap, EntityHashSet};
use bevy_ecs::prelude::*;

use crate::capture::Captured;
use crate::level::{IsLevel, NewLevels, level_of, lineage};
use crate::parents::{self, PlacedUnder};
use crate::plan::{Game, Plan, Record};
use crate::restore::{Arrival, restore};
use crate::session::{Opened, Session, session};
use crate::shelf::{Records, Shelf};
use crate::warning::warn;
use crate::{Ids, InLevel, PlaceLevel, SaveData, SaveId, SaveIndex, StandIn, WorldWarning};
use crate::{dormant, on_demand};

/// How often observers may answer new entities with more, before the rest is left for later.
pub(crate) const MAX_ROUNDS: usize = 8;
/// Destroyed in a `placed` map, it says that the level's entities with spawned IDs have been given.
const GIFTS: u64 = SaveId::placed("savewright/gifts").to_bits();

/// On an entity that has been compared with the save.
#[derive(Component)]
#[component(clone_behavior = Ignore)]
pub(crate) struct Tracked<R: Record> {
    /// If the game has given it another ID since, it is another entity to the save.
    pub(crate) id: SaveId,
    /// What the save held. A capture starts from it, so fields that no line maps are kept.
    pub(crate) record: R,
    pub(crate) origin: Origin,
    /// Until then the record is the truth, and the components are not.
    pub(crate) is_restored: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    /// The plugin spawned it, with its saved components only.
    Save,
    /// The game spawned it, or placed it in a level that has since been unloaded.
    Game,
    PlacedIn(Option<Entity>),
    /// `SpawnWorld` places it, in whichever level the game starts. No level will place it again.
    World,
}

/// The entities that arrive together, and so can refer to each other.
pub(crate) struct Batch<R> {
    pub(crate) arrivals: Vec<Arrival<R>>,
    pub(crate) ids: HashSet<SaveId>,
    /// Placed or given again, though the save has them as destroyed or has another of them.
    pub(crate) gone: EntityHashSet,
    /// Placed, though their records lie in levels that are not loaded.
    pub(crate) away: EntityHashMap<Origin>,
    placings: HashSet<(Option<Entity>, SaveId)>,
}

/// By ID and level, the spawned records that have no entity yet. Whoever places one takes it.
type Unclaimed<G, R> = BTreeMap<(u64, Option<Entity>), (R, Arc<dyn Shelf<G, R>>)>;

struct Pass<'w, G, R> {
    world: &'w mut World,
    batch: Batch<R>,
    unclaimed: Unclaimed<G, R>,
    /// Each bare entity whose record has gone to a placed one.
    relieved: Vec<(SaveId, Entity, Entity)>,
}

/// Brings the world up to date with the levels and entities that the game has spawned.
pub(crate) fn settle<G: Game, R: Record>(world: &mut World) {
    let set_settling = |world: &mut World, is_settling| {
        let session = world.get_resource_mut::<Session<G, R>>();
        session.map(|mut session| session.is_settling = is_settling).is_some()
    };
    for _ in 0..MAX_ROUNDS {
        if !set_settling(world, true) {
            return;
        }
        let (arrivals, ids, gone, away, placings) = Default::default();
        let batch = Batch::<R> { arrivals, ids, gone, away, placings };
        let mut pass =
            Pass::<G, R> { world, batch, unclaimed: BTreeMap::new(), relieved: Vec::new() };
        let has_opened = pass.open_levels();
        for entity in mem::take(&mut pass.world.resource_mut::<SaveIndex>().arrivals) {
            pass.adopt(entity);
        }
        pass.make_stand_ins();
        pass.spawn_unclaimed();
        let batch = pass.batch;
        if !has_opened && batch.ids.is_empty() && batch.gone.is_empty() && batch.away.is_empty() {
            break;
        }
        restore::<G, R>(world, batch);
    }
    set_settling(world, false);
}

impl<G: Game, R: Record> Pass<'_, G, R> {
    fn session(&mut self) -> &mut Session<G, R> {
        session(self.world)
    }

    fn placed(&mut self, shelf: &dyn Shelf<G, R>) -> &mut BTreeMap<u64, Option<R>> {
        shelf.records(&mut self.world.resource_mut::<SaveData<G>>().into_inner().0).0
    }

    fn open_levels(&mut self) -> bool {
        let (plan, mut has_opened) = (Plan::<G, R>::of(self.world), false);
        if mem::take(&mut self.session().is_new_world) {
            let placing = |entity: &Entity| {
                let id = self.world.get::<SaveId>(*entity).filter(|id| id.is_placed())?;
                let level = level_of(self.world, *entity);
                (level != Some(*entity)).then_some((*id, level.is_none()))
            };
            let arrivals = self.world.resource::<SaveIndex>().arrivals.iter();
            self.session().by_spawn_world = arrivals.filter_map(placing).collect();
            self.session().root = plan.root.clone().map(|root| self.open(None, root));
            self.give_once(0, plan.root.as_ref());
        }
        for level in mem::take(&mut self.world.resource_mut::<NewLevels>().0) {
            let Ok(entity) = self.world.get_entity(level) else { continue };
            let Some(shelf) = plan.shelf_of(entity) else {
                warn(self.world, WorldWarning::UnknownLevel { level });
                continue;
            };
            if on_demand::await_records(&mut self.world.into(), level, &*shelf) {
                self.world.resource_mut::<NewLevels>().0.push(level);
                continue;
            }
            let open_ones = &self.session().levels;
            if open_ones.contains_key(&level) {
                continue;
            } else if open_ones.values().any(|other| other.shelf.is(&*shelf)) {
                if self.session().waiting.insert(level) {
                    warn(self.world, WorldWarning::DuplicateLevel { level });
                }
                self.world.resource_mut::<NewLevels>().0.push(level);
                continue;
            }
            let opened = self.open(Some(level), shelf.clone());
            self.session().levels.insert(level, opened);
            let earlier = self.world.resource::<SaveIndex>().arrivals.len();
            self.world.trigger(PlaceLevel { entity: level });
            self.world.flush();
            self.give_once(earlier, Some(&shelf));
            has_opened = true;
        }
        has_opened
    }

    fn open(&mut self, level: Option<Entity>, shelf: Arc<dyn Shelf<G, R>>) -> Opened<G, R> {
        let members = parents::take_marks(self.placed(&*shelf));
        self.take_spawned(level, &shelf);
        Opened { shelf, placed: HashSet::new(), members }
    }

    fn take_spawned(&mut self, level: Option<Entity>, shelf: &Arc<dyn Shelf<G, R>>) {
        let game = &mut self.world.resource_mut::<SaveData<G>>().into_inner().0;
        let records = mem::take(shelf.records(game).1).into_iter();
        self.unclaimed.extend(records.map(|(id, record)| ((id, level), (record, shelf.clone()))));
    }

    /// The game goes on after a teardown, so what that put into the save comes back.
    fn take_back_torn_down(&mut self) {
        let session = self.session();
        let levels = session.levels.iter().map(|(level, open)| (Some(*level), open));
        let open = levels.chain(session.root.iter().map(|root| (None, root)));
        for (level, shelf) in Vec::from_iter(open.map(|(level, open)| (level, open.shelf.clone())))
        {
            self.take_spawned(level, &shelf);
        }
    }

    /// What a level or `SpawnWorld` makes with a spawned ID is in the save from then on.
    fn give_once(&mut self, earlier: usize, shelf: Option<&Arc<dyn Shelf<G, R>>>) {
        let arrivals = self.world.resource::<SaveIndex>().arrivals.iter().skip(earlier);
        let is_gift = |entity: &EntityRef| {
            entity.get::<SaveId>().is_some_and(|id| !id.is_placed())
                && !entity.contains::<IsLevel>()
                && !entity.contains::<Tracked<R>>()
        };
        let arrivals = arrivals.filter_map(|entity| self.world.get_entity(*entity).ok());
        let gifts: Vec<_> = arrivals.filter(is_gift).map(|entity| entity.id()).collect();
        match shelf {
            _ if gifts.is_empty() => {}
            Some(shelf) if self.placed(&**shelf).insert(GIFTS, None).is_none() => {
                self.session().gifts.extend(gifts.into_iter().map(|gift| (gift, shelf.clone())));
            }
            None if !self.session().is_loaded => {}
            _ => self.batch.gone.extend(gifts),
        }
    }

    fn adopt(&mut self, entity: Entity) {
        let is_settled = self.batch.gone.contains(&entity) || self.batch.away.contains_key(&entity);
        let Some(&id) = self.world.get::<SaveId>(entity).filter(|_| !is_settled) else { return };
        if self.world.get::<Tracked<R>>(entity).is_some_and(|tracked| tracked.id == id) {
            // It was restored just now, or the game has inserted its ID again.
            if self.world.resource::<SaveIndex>().owner(id).is_none() {
                self.world.resource_mut::<SaveIndex>().claim(id, entity);
            }
        } else if id.is_placed() {
            self.adopt_placed(entity, id);
        } else {
            self.track(entity, id, Origin::Game, None);
        }
    }

    fn adopt_placed(&mut self, entity: Entity, given: SaveId) {
        let level = level_of(self.world, entity);
        let Some(shelf) = self.session().opened(level).map(|open| open.shelf.clone()) else {
            return self.world.resource_mut::<SaveIndex>().arrivals.push(entity);
        };
        // It only had a spawned ID meanwhile, and must come again.
        if let Some(giver) = self.session().gifts.remove(&entity) {
            self.placed(&*giver).remove(&GIFTS);
        }
        let in_no_level = self.session().by_spawn_world.get(&given).copied();
        let is_by_world = in_no_level.is_some();
        if is_by_world && mem::take(&mut self.session().is_torn_down) {
            self.take_back_torn_down();
        }
        let id = self.unique_id(entity, given, level, &*shelf, is_by_world);
        PlacedUnder::note(self.world, entity);

        let is_world = in_no_level.is_some_and(|in_no_level| !in_no_level || level.is_some());
        let (bits, origin) =
            (id.to_bits(), if is_world { Origin::World } else { Origin::PlacedIn(level) });
        let placed_so_far = match is_by_world {
            true => Some(&mut self.session().placed_by_world),
            false => self.session().opened(level).map(|open| &mut open.placed),
        };
        let is_again = placed_so_far.is_some_and(|placed| !placed.insert(id));
        let is_gone = |(placed, _): Records<R>| matches!(placed.get(&bits), Some(None));
        let mut has_left = is_by_world && Plan::<G, R>::any(self.world, &is_gone);
        // The entities of no level are always in memory, so they note all that `SpawnWorld` places.
        let root =
            Plan::<G, R>::of(self.world).root.clone().filter(|_| is_by_world && level.is_some());
        let mut saved = None;
        for (shelf, level) in [(shelf, level)].into_iter().chain(root.map(|root| (root, None))) {
            let entry = self.placed(&*shelf).insert(bits, None);
            has_left |= entry.is_some();
            saved = saved.or(entry.flatten().map(|record| (record, level)));
        }
        if let Some(record) = saved.or_else(|| self.claim(id)).or_else(|| self.relieve(id, entity))
        {
            let dormant = self.session().dormant.remove(&id);
            self.batch.gone.extend(dormant.map(|dormant| dormant.entity));
            return self.track(entity, id, origin, Some(record));
        }
        let is_in_world = self.world.resource::<SaveIndex>().owner(id).is_some();
        let is_in_save = has_left && Plan::<G, R>::holds(self.world, id);
        let may_be_on_disk = (is_by_world || level.is_none()) && self.session().is_partial;
        // To place again what was destroyed is to revive it.
        if !has_left || is_again && !is_in_world && !is_in_save {
            self.track(entity, id, origin, None);
        } else if !is_in_world && (is_in_save || may_be_on_disk) {
            self.batch.away.insert(entity, origin);
        } else {
            self.batch.gone.insert(entity);
        }
    }

    /// A name that another level has placed, or this one already, gets an ID that is the same in
    /// every run.
    fn unique_id(
        &mut self,
        entity: Entity,
        given: SaveId,
        level: Option<Entity>,
        shelf: &dyn Shelf<G, R>,
        is_by_world: bool,
    ) -> SaveId {
        let (mut id, bits, mut is_news) = (given, given.to_bits(), false);
        if !self.placed(shelf).contains_key(&bits) {
            let local = given.within(&shelf.key());
            let is_known = self.placed(shelf).contains_key(&local.to_bits());
            is_news = !is_known
                && !is_by_world
                && self.unclaimed_key(given).is_none()
                && self.bare_owner(given).is_none()
                && Plan::<G, R>::any(self.world, &|(placed, _)| placed.contains_key(&bits));
            if is_known || is_news {
                id = local;
                self.world.resource_mut::<SaveIndex>().aliases.insert(given, entity);
            }
        }
        let is_here = |world: &World, id| {
            let owner = world.resource::<SaveIndex>().owner(id);
            let tracked = owner.and_then(|owner| world.get::<Tracked<R>>(owner));
            tracked.is_some_and(|owner| owner.origin == Origin::PlacedIn(level))
        };
        while is_here(self.world, id) || !self.batch.placings.insert((level, id)) {
            (id, is_news) = (id.within(b"twin"), true);
        }
        if is_news {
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

    /// A record that lies in another level, with that level.
    fn claim(&mut self, id: SaveId) -> Option<(R, Option<Entity>)> {
        let key = self.unclaimed_key(id)?;
        Some((self.unclaimed.remove(&key)?.0, key.1))
    }

    fn bare_owner(&self, id: SaveId) -> Option<Entity> {
        let is_bare = |owner: &Entity| {
            self.world.get::<Tracked<R>>(*owner).is_some_and(|own| own.origin == Origin::Save)
        };
        self.world.resource::<SaveIndex>().owner(id).filter(is_bare)
    }

    /// Takes the record of an entity that the plugin spawned before the game placed it. That one
    /// becomes a stand-in, which the second pass replaces.
    fn relieve(&mut self, id: SaveId, placed: Entity) -> Option<(R, Option<Entity>)> {
        let bare = self.bare_owner(id)?;
        let (level, plan) = (level_of(self.world, bare), Plan::<G, R>::of(self.world));
        let record = Captured::of(bare, level, &plan, &mut Ids::new(self.world))?.record;
        if let Some(own) = parents::own_level(self.world.entity(bare))
            && let Some(opened) = self.session().levels.get_mut(&own)
        {
            opened.members.insert(parents::mark(id));
        }
        self.world.resource_mut::<SaveIndex>().release(id, bare);
        self.relieved.push((id, bare, placed));
        Some((record, level))
    }

    /// It comes last, since it changes which level their descendants seem to be in.
    fn make_stand_ins(&mut self) {
        for &(id, bare, _) in &self.relieved {
            self.world.entity_mut(bare).remove::<(SaveId, Tracked<R>)>().insert(StandIn(id));
            self.world.resource_mut::<SaveIndex>().stand_ins.insert(id, bare);
        }
        for &(_, bare, placed) in &self.relieved {
            for child in self.world.get::<Children>(bare).map_or(Vec::new(), |all| all.to_vec()) {
                let is_above = lineage(self.world, placed).any(|up| up.id() == child);
                if !is_above && self.world.entity(child).contains::<SaveId>() {
                    self.world.entity_mut(child).insert(ChildOf(placed));
                }
            }
        }
    }

    fn spawn_unclaimed(&mut self) {
        for ((bits, level), (record, shelf)) in mem::take(&mut self.unclaimed) {
            let id = self.world.resource::<SaveIndex>().named(bits);
            if self.session().opened(level).is_none() {
                // An observer has unloaded the level as it was placed.
                let game = &mut self.world.resource_mut::<SaveData<G>>().into_inner().0;
                shelf.records(game).1.insert(bits, record);
            } else if let Some((entity, origin)) = dormant::wake::<G, R>(self.world, id) {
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

    /// `saved` is its record, and the level that this lies in.
    fn track(
        &mut self,
        entity: Entity,
        id: SaveId,
        origin: Origin,
        saved: Option<(R, Option<Entity>)>,
    ) {
        let Ok(mut tracked) = self.world.get_entity_mut(entity) else { return };
        let record = saved.as_ref().map(|saved| saved.0.clone()).unwrap_or_default();
        tracked.insert(Tracked { id, record, origin, is_restored: saved.is_none() });
        if self.world.resource_mut::<SaveIndex>().claim(id, entity).is_some() {
            warn(self.world, WorldWarning::DuplicateId { id, entity });
        }
        self.batch.ids.insert(id);
        let is_bare = origin == Origin::Save;
        // Only whoever places it knows its new components.
        let age = self.session().ages.of(id.to_bits(), !(is_bare && id.is_placed()));
        let arrival = |(record, level)| Arrival { entity, record, level, age, is_bare };
        self.batch.arrivals.extend(saved.map(arrival));
    }
}
