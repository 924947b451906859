//! What this process has loaded from a folder and saved to it. Every store on the folder shares it.

use std::any::TypeId;
use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, Weak};

use super::clues::{Clues, Note};
use crate::file::header::lineage::order_after;
use crate::payload::host;
use crate::{Error, Header, Playthrough, Timestamp};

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
    /// By slot, the save that was last renamed, copied or imported into it.
    moved: BTreeMap<String, Header>,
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
    /// If an autosave has taken that load's game, the game that it had before, or 0.
    taken_from: Option<u64>,
    autosaves: Vec<Weak<dyn Flush>>,
}

/// An autosave that another handle can wait for.
pub(crate) trait Flush: Send + Sync {
    /// Writes the snapshots that wait, if they are of this game.
    fn flush_game(&self, game: u64) -> Result<(), Error>;
}

impl Session {
    /// It outlives its stores, since a game may open one for each load and each save.
    pub(crate) fn of(dir: &Path) -> Arc<Self> {
        // The folder may not exist yet.
        let real = dir
            .ancestors()
            .find_map(|known| Some(known.canonicalize().ok()?.join(dir.strip_prefix(known).ok()?)));
        static ALL: Mutex<BTreeMap<PathBuf, Arc<Session>>> = Mutex::new(BTreeMap::new());
        host::lock(&ALL).entry(real.unwrap_or_else(|| dir.into())).or_default().clone()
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
            trail.taken_from = None;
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
            let loaded_at = trail.last_load.as_ref().map_or(0, |load| load.tick);
            let own = trail.notes.values().filter(|note| is_target(&note.slot));
            let own = own.max_by_key(|note| note.tick);
            Clues {
                tick: tick(),
                guess: own.filter(|note| note.is_guess && note.tick > loaded_at).cloned(),
                same: trail.latest.clone().filter(|note| note.is_whole && is_target(&note.slot)),
                sources: trail.notes.values().filter(may_be_source).cloned().collect(),
            }
        })
    }

    /// The latest save after this tick for which `is_wanted` holds.
    pub(crate) fn save_since<T: 'static>(
        &self,
        tick: u64,
        is_wanted: impl Fn(&Note) -> bool,
    ) -> Option<Arc<Note>> {
        self.with_trail::<T, _>(|trail| {
            let saves = trail.notes.values().filter(|note| note.noted_at > tick && is_wanted(note));
            saves.max_by_key(|note| note.tick).cloned()
        })
    }

    pub(crate) fn add_autosave<T: 'static>(&self, autosave: Weak<dyn Flush>) {
        self.with_trail::<T, _>(|trail| {
            trail.autosaves.retain(|other| other.strong_count() > 0);
            trail.autosaves.push(autosave);
        });
    }

    /// An on-demand game lets go of an entry once it has handed it to an autosave. So any other
    /// handle of the game must wait for that, `except` for the autosave at this address.
    pub(crate) fn flush_autosaves<T: 'static>(
        &self,
        of: &Playthrough,
        except: *const (),
    ) -> Result<(), Error> {
        if !of.is_partial() {
            return Ok(());
        }
        let all = self.with_trail::<T, _>(|trail| trail.autosaves.clone());
        let others = all.iter().filter(|each| !std::ptr::addr_eq(each.as_ptr(), except));
        others.filter_map(Weak::upgrade).try_for_each(|other| other.flush_game(of.game))
    }

    /// Notes that an autosave goes on with the game `new`, in place of `old`.
    pub(crate) fn take_game<T: 'static>(&self, old: u64, new: u64) {
        self.with_trail::<T, _>(|trail| {
            if trail.last_load.as_ref().is_some_and(|load| load.game == new) {
                trail.taken_from.get_or_insert(old);
            }
        });
    }

    /// The last load, if it came after this tick and may have replaced `game`. One that went to an
    /// autosave of some other game has not: that is a server's next player.
    pub(crate) fn load_since<T: 'static>(&self, tick: u64, game: u64) -> Option<Arc<Note>> {
        self.with_trail::<T, _>(|trail| {
            let may_replace = trail.taken_from.is_none_or(|old| old == game && old != 0);
            trail.last_load.clone().filter(|load| load.tick > tick && load.is_whole && may_replace)
        })
    }

    /// Notes that the process has moved or copied this save into the slot.
    pub(crate) fn add_moved(&self, slot: &str, header: Option<Header>) {
        host::lock(&self.0).moved.extend(header.map(|header| (slot.into(), header)));
    }

    pub(crate) fn has_moved(&self, slot: &str, header: &Header) -> bool {
        host::lock(&self.0).moved.get(slot) == Some(header)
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
