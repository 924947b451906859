//! What this process has loaded from a folder and saved to it. Every store on the folder shares it.

use std::any::TypeId;
use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, Weak};

use super::clues::{Clues, Note};
use crate::lineage::order_after;
use crate::{Playthrough, Timestamp, host};

/// How many files are remembered to load.
const MAX_SOUND: usize = 256;

/// A number that is higher at each call, on any thread.
pub(crate) fn tick() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Ordering::Relaxed) + 1
}

/// Its lock is never held during I/O.
#[derive(Default)]
pub(crate) struct Session(Mutex<State>);

#[derive(Default)]
struct State {
    trails: BTreeMap<TypeId, Trail>,
    /// `None` until the folder has been searched for it.
    highest_order: Option<i64>,
    /// The tick and the order of the save that was handed over last.
    last_save: (u64, i64),
    /// Hashes of files that have loaded, or that this process wrote, newest first.
    sound: VecDeque<u64>,
    /// By ring, the tick at which the player last chose another device's save.
    choices: BTreeMap<String, u64>,
    /// The notes of work that may yet be undone.
    journal: Option<Vec<Arc<Note>>>,
}

/// What was done with the saves of one root.
#[derive(Clone, Default)]
struct Trail {
    /// The last note of each slot.
    notes: BTreeMap<String, Arc<Note>>,
    latest: Option<Arc<Note>>,
    last_load: Option<Arc<Note>>,
    autosaves: Vec<Weak<()>>,
}

impl Trail {
    /// With several autosaves the process runs several games, as a server does, and what one handle
    /// does says nothing about another.
    fn is_one_game(&self) -> bool {
        self.autosaves.iter().filter(|each| each.strong_count() > 0).nth(1).is_none()
    }
}

impl Session {
    /// It outlives its stores, since a game may open one for each load and each save.
    pub(crate) fn of(dir: &Path) -> Arc<Self> {
        // The folder may not exist yet.
        let real = dir
            .ancestors()
            .find_map(|known| Some(known.canonicalize().ok()?.join(dir.strip_prefix(known).ok()?)));
        Self::named(real.unwrap_or_else(|| dir.into()))
    }

    pub(crate) fn named(name: PathBuf) -> Arc<Self> {
        static ALL: Mutex<BTreeMap<PathBuf, Arc<Session>>> = Mutex::new(BTreeMap::new());
        host::lock(&ALL).entry(name).or_default().clone()
    }

    pub(crate) fn add(&self, note: Arc<Note>) {
        let mut state = host::lock(&self.0);
        state.journal.iter_mut().for_each(|journal| journal.push(note.clone()));
        let trail = state.trails.entry(note.root).or_default();
        let keep_later = |held: &mut Option<Arc<Note>>| {
            if held.as_ref().is_none_or(|held| held.tick <= note.tick) {
                *held = Some(note.clone());
            }
        };
        keep_later(&mut trail.latest);
        if note.is_load {
            keep_later(&mut trail.last_load);
        }
        trail.notes.insert(note.slot.clone(), note);
    }

    pub(crate) fn rename(&self, from: &str, to: &str) {
        for trail in host::lock(&self.0).trails.values_mut() {
            let Some(old) = trail.notes.remove(from) else { continue };
            let new = Arc::new(Note { slot: to.into(), ..Note::clone(&old) });
            trail
                .latest
                .iter_mut()
                .filter(|own| own.slot == from)
                .for_each(|own| *own = new.clone());
            trail.notes.insert(to.into(), new);
        }
    }

    /// What is known of a value that is about to be saved, by an autosave or not, in a slot for
    /// which `is_target` holds.
    pub(crate) fn clues<T: 'static>(
        &self,
        is_autosave: bool,
        is_target: impl Fn(&str) -> bool,
    ) -> Clues {
        self.with_trail::<T, _>(|trail| {
            // With no load, the game is new. It can lose only what it has saved itself.
            let may_be_source = |note: &&Arc<Note>| {
                trail.last_load.is_some()
                    || is_target(&note.slot)
                    || is_autosave != note.is_autosave
                    || note.has_unloaded_parts
            };
            Clues {
                same: trail.latest.clone().filter(|note| note.is_whole && is_target(&note.slot)),
                sources: trail.notes.values().filter(may_be_source).cloned().collect(),
            }
        })
    }

    /// The latest save of a playthrough after this tick, among autosaves or among manual saves.
    pub(crate) fn save_since<T: 'static>(
        &self,
        tick: u64,
        is_autosave: bool,
        of: &Playthrough,
    ) -> Option<Arc<Note>> {
        let wanted = (of.last.as_ref()?.playthrough, is_autosave, false);
        self.with_trail::<T, _>(|trail| {
            let notes = trail.notes.values().filter(|note| note.tick > tick);
            let saves =
                notes.filter(|note| (note.playthrough, note.is_autosave, note.is_load) == wanted);
            saves.max_by_key(|note| note.tick).filter(|_| trail.is_one_game()).cloned()
        })
    }

    /// Counts an autosave as running until the result is dropped.
    pub(crate) fn start_autosave<T: 'static>(&self) -> Arc<()> {
        let running = Arc::new(());
        self.with_trail::<T, _>(|trail| {
            trail.autosaves.retain(|other| other.strong_count() > 0);
            trail.autosaves.push(Arc::downgrade(&running));
        });
        running
    }

    /// The last load, if it came after this tick.
    pub(crate) fn load_since<T: 'static>(&self, tick: u64) -> Option<Arc<Note>> {
        self.with_trail::<T, _>(|trail| {
            trail.last_load.clone().filter(|load| load.tick > tick && trail.is_one_game())
        })
    }

    /// The order of a save that was handed over at `tick`. `search` gives the highest in the folder.
    pub(crate) fn next_order(
        &self,
        now: Timestamp,
        tick: u64,
        search: impl FnOnce() -> Option<i64>,
    ) -> i64 {
        let is_known = host::lock(&self.0).highest_order.is_some();
        let found = if is_known { None } else { search() };
        let mut state = host::lock(&self.0);
        if tick < state.last_save.0 {
            return state.last_save.1.saturating_sub(1);
        }
        let order = order_after(now, state.highest_order.max(found));
        (state.highest_order, state.last_save) = (Some(order), (tick, order));
        order
    }

    /// For a save that came from elsewhere.
    pub(crate) fn raise_order(&self, order: i64) {
        host::lock(&self.0).highest_order.iter_mut().for_each(|own| *own = order.max(*own));
    }

    pub(crate) fn is_sound(&self, file: u64) -> bool {
        host::lock(&self.0).sound.contains(&file)
    }

    pub(crate) fn add_sound(&self, file: u64) {
        let sound = &mut host::lock(&self.0).sound;
        sound.truncate(MAX_SOUND - 1);
        sound.push_front(file);
    }

    pub(crate) fn add_choice(&self, ring: &str) {
        host::lock(&self.0).choices.insert(ring.into(), tick());
    }

    /// Whether the player has since chosen against what was handed to this ring at `tick`.
    pub(crate) fn is_given_up(&self, ring: &str, tick: u64) -> bool {
        host::lock(&self.0).choices.get(ring).is_some_and(|choice| tick < *choice)
    }

    /// Runs work whose changes may never be committed. Its notes count once they are added again.
    #[cfg(all(feature = "web", target_family = "wasm", target_os = "unknown"))]
    pub(crate) fn try_out<R>(&self, work: impl FnOnce() -> R) -> (R, Vec<Arc<Note>>) {
        let before = host::lock(&self.0).trails.clone();
        host::lock(&self.0).journal = Some(Vec::new());
        let result = work();
        let mut state = host::lock(&self.0);
        state.trails = before;
        (result, state.journal.take().unwrap_or_default())
    }

    fn with_trail<T: 'static, R>(&self, read: impl FnOnce(&mut Trail) -> R) -> R {
        read(host::lock(&self.0).trails.entry(TypeId::of::<T>()).or_default())
    }
}
