//! What this process has loaded from a folder and saved to it. Every store on the folder shares it.

mod access;
mod playthrough;
mod source;

use std::any::TypeId;
use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, Weak};

pub(crate) use access::{Access, AccessKind, attachment_hashes, part_hash};
pub use playthrough::Playthrough;
pub(crate) use playthrough::{Carried, Changes};
pub(crate) use source::PartSource;

use crate::file::header::lineage::order_after;
use crate::payload::host;
use crate::{Error, Header, Timestamp};

/// How many verified files a session remembers.
const MAX_VERIFIED: usize = 256;

/// Returns a sequence number, which is higher at each call on any thread. It orders loads and saves.
pub(super) fn next_seq() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Ordering::Relaxed) + 1
}

/// What one process knows of one folder. Its lock is never held during I/O.
#[derive(Default)]
pub(crate) struct Session(Mutex<SessionState>);

#[derive(Default)]
struct SessionState {
    logs: BTreeMap<TypeId, AccessLog>,
    /// The highest order of any save, or `None` until the folder has been searched for it.
    highest_order: Option<i64>,
    /// The sequence number and the order of the save that was handed over last.
    last_save: (u64, i64),
    /// Hashes of files that have loaded, or that this process wrote, newest first.
    verified: VecDeque<u64>,
    /// By ring, the sequence number at which the player last chose another device's save.
    choices: BTreeMap<String, u64>,
    /// By slot, the save that was last renamed, copied or imported into it.
    moved: BTreeMap<String, Header>,
    /// The accesses of work that may yet be undone.
    journal: Option<Vec<Arc<Access>>>,
}

/// What was done with the saves of one root.
#[derive(Clone, Default)]
struct AccessLog {
    /// The last access of each slot.
    accesses: BTreeMap<String, Arc<Access>>,
    latest: Option<Arc<Access>>,
    last_load: Option<Arc<Access>>,
    /// If an autosave has taken that load's game, the game that it had before, or 0.
    taken_from: Option<u64>,
    /// The game that a slot last started, or 0.
    new_game: u64,
    /// As `taken_from`, for that game.
    new_game_taken_from: Option<u64>,
    autosaves: Vec<Weak<dyn Flush>>,
}

/// The saves that a value may have come from, as of the moment at which it was handed over.
#[derive(Clone, Default)]
pub(crate) struct Candidates {
    pub(super) seq: u64,
    /// The last save into the value's slot or ring since any load or new game, if its playthrough was a guess.
    pub(super) guess: Option<Arc<Access>>,
    /// The latest load or save of all, if that was of the very slot or ring that the value goes to,
    /// and no game was started since.
    pub(super) same: Option<Arc<Access>>,
    /// Every save that the value may have come from.
    pub(super) sources: Vec<Arc<Access>>,
}

/// An autosave that another handle can wait for.
pub(crate) trait Flush: Send + Sync {
    /// Writes the snapshots that wait, if they are of this game.
    fn flush_game(&self, game: u64) -> Result<(), Error>;
}

/// Says whether a game may have replaced `game`, given what the autosave that took it had before.
fn may_replace(taken_from: Option<u64>, game: u64) -> bool {
    taken_from.is_none_or(|old| old == game && old != 0)
}

impl Session {
    /// Returns the folder's session. It outlives its stores, since a game may open one for each
    /// load and each save.
    pub(crate) fn of(dir: &Path) -> Arc<Self> {
        // The folder may not exist yet.
        let real = dir
            .ancestors()
            .find_map(|known| Some(known.canonicalize().ok()?.join(dir.strip_prefix(known).ok()?)));
        static ALL: Mutex<BTreeMap<PathBuf, Arc<Session>>> = Mutex::new(BTreeMap::new());
        host::lock(&ALL).entry(real.unwrap_or_else(|| dir.into())).or_default().clone()
    }

    pub(crate) fn add(&self, access: Arc<Access>) {
        let mut state = host::lock(&self.0);
        state.journal.iter_mut().for_each(|journal| journal.push(access.clone()));
        let log = state.logs.entry(access.root).or_default();
        let keep_later = |held: &mut Option<Arc<Access>>| {
            if held.as_ref().is_none_or(|held| held.seq <= access.seq) {
                *held = Some(access.clone());
            }
        };
        keep_later(&mut log.latest);
        if access.is_load() {
            keep_later(&mut log.last_load);
            log.taken_from = None;
        }
        log.accesses.insert(access.slot.clone(), access);
    }

    /// Notes that a slot has started this game, to which other handles' next values may belong.
    pub(super) fn add_new_game<T: 'static>(&self, game: u64) {
        self.with_log::<T, _>(|log| (log.new_game, log.new_game_taken_from) = (game, None));
    }

    pub(crate) fn rename(&self, from: &str, to: &str) {
        for log in host::lock(&self.0).logs.values_mut() {
            let Some(old) = log.accesses.remove(from) else { continue };
            let new = Arc::new(Access { slot: to.into(), ..Access::clone(&old) });
            log.latest.iter_mut().filter(|own| own.slot == from).for_each(|own| *own = new.clone());
            log.accesses.insert(to.into(), new);
        }
    }

    /// Finds the saves that a value may have come from. It is about to be saved, by an autosave or
    /// not, in a slot for which `is_target` holds.
    pub(super) fn candidates<T: 'static>(
        &self,
        is_autosave: bool,
        is_target: impl Fn(&str) -> bool,
    ) -> Candidates {
        self.with_log::<T, _>(|log| {
            // With no load, the game is new. It can lose only what it has saved itself.
            let may_be_source = |access: &&Arc<Access>| {
                log.last_load.is_some()
                    || is_target(&access.slot)
                    || is_autosave != access.is_in_ring()
                    || access.has_unloaded_parts
            };
            let changed_at = log.last_load.as_ref().map_or(0, |load| load.seq).max(log.new_game);
            let own = log.accesses.values().filter(|access| is_target(&access.slot));
            let own = own.max_by_key(|access| access.seq);
            let is_same = |own: &Arc<Access>| {
                own.kind != AccessKind::Fetch && is_target(&own.slot) && own.seq > log.new_game
            };
            Candidates {
                seq: next_seq(),
                guess: own.filter(|access| access.is_guess && access.seq > changed_at).cloned(),
                same: log.latest.clone().filter(is_same),
                sources: log.accesses.values().filter(may_be_source).cloned().collect(),
            }
        })
    }

    /// Returns the latest save after this sequence number for which `is_wanted` holds.
    pub(super) fn save_since<T: 'static>(
        &self,
        seq: u64,
        is_wanted: impl Fn(&Access) -> bool,
    ) -> Option<Arc<Access>> {
        self.with_log::<T, _>(|log| {
            let saves =
                log.accesses.values().filter(|access| access.logged_at > seq && is_wanted(access));
            saves.max_by_key(|access| access.seq).cloned()
        })
    }

    pub(super) fn add_autosave<T: 'static>(&self, autosave: Weak<dyn Flush>) {
        self.with_log::<T, _>(|log| {
            log.autosaves.retain(|other| other.strong_count() > 0);
            log.autosaves.push(autosave);
        });
    }

    /// Waits for a game's autosaves, `except` for the one at this address. An on-demand game lets
    /// go of an entry once it has handed it to an autosave, so any other handle of the game must
    /// wait for the write.
    pub(super) fn flush_autosaves<T: 'static>(
        &self,
        game: u64,
        except: *const (),
    ) -> Result<(), Error> {
        let all = self.with_log::<T, _>(|log| log.autosaves.clone());
        let others = all.iter().filter(|each| !std::ptr::addr_eq(each.as_ptr(), except));
        others.filter_map(Weak::upgrade).try_for_each(|other| other.flush_game(game))
    }

    /// Notes that an autosave goes on with the game `new`, in place of `old`.
    pub(super) fn take_game<T: 'static>(&self, old: u64, new: u64) {
        self.with_log::<T, _>(|log| {
            if log.last_load.as_ref().is_some_and(|load| load.game == new) {
                log.taken_from.get_or_insert(old);
            }
            if log.new_game == new {
                log.new_game_taken_from.get_or_insert(old);
            }
        });
    }

    /// Returns the last load, if it came after this sequence number and may have replaced `game`.
    /// One that went to an autosave of some other game has not: that is a server's next player.
    pub(super) fn load_since<T: 'static>(&self, seq: u64, game: u64) -> Option<Arc<Access>> {
        self.with_log::<T, _>(|log| {
            let may_replace = may_replace(log.taken_from, game);
            log.last_load
                .clone()
                .filter(|load| load.seq > seq && load.kind != AccessKind::Fetch && may_replace)
        })
    }

    /// Does the same for the last game that a slot started.
    pub(super) fn new_game_since<T: 'static>(&self, seq: u64, game: u64) -> Option<u64> {
        self.with_log::<T, _>(|log| {
            (log.new_game > seq && may_replace(log.new_game_taken_from, game))
                .then_some(log.new_game)
        })
    }

    /// Notes that the process has moved or copied this save into the slot.
    pub(super) fn add_moved(&self, slot: &str, header: Option<Header>) {
        host::lock(&self.0).moved.extend(header.map(|header| (slot.into(), header)));
    }

    pub(super) fn moved_into(&self, slot: &str) -> Option<Header> {
        host::lock(&self.0).moved.get(slot).cloned()
    }

    /// Returns the order of a save that was handed over at `seq`. `search` gives the highest in the
    /// folder.
    pub(super) fn next_order(
        &self,
        now: Timestamp,
        seq: u64,
        search: impl FnOnce() -> Option<i64>,
    ) -> i64 {
        let is_known = host::lock(&self.0).highest_order.is_some();
        let found = if is_known { None } else { search() };
        let mut state = host::lock(&self.0);
        if seq < state.last_save.0 {
            return state.last_save.1.saturating_sub(1);
        }
        let order = order_after(now, state.highest_order.max(found));
        (state.highest_order, state.last_save) = (Some(order), (seq, order));
        order
    }

    /// Makes later saves come after one of this order in a load menu.
    pub(crate) fn raise_order(&self, order: i64) {
        host::lock(&self.0).highest_order.iter_mut().for_each(|own| *own = order.max(*own));
    }

    pub(super) fn is_verified(&self, file: u64) -> bool {
        host::lock(&self.0).verified.contains(&file)
    }

    pub(super) fn mark_verified(&self, file: u64) {
        let verified = &mut host::lock(&self.0).verified;
        verified.truncate(MAX_VERIFIED - 1);
        verified.push_front(file);
    }

    pub(crate) fn add_choice(&self, ring: &str) {
        host::lock(&self.0).choices.insert(ring.into(), next_seq());
    }

    /// Says whether the player has since chosen against what was handed to this ring at `seq`.
    pub(super) fn is_given_up(&self, ring: &str, seq: u64) -> bool {
        host::lock(&self.0).choices.get(ring).is_some_and(|choice| seq < *choice)
    }

    /// Runs work whose changes may never be committed. Its accesses count once they are added again.
    #[cfg(all(feature = "web", target_family = "wasm", target_os = "unknown"))]
    pub(crate) fn try_out<R>(&self, work: impl FnOnce() -> R) -> (R, Vec<Arc<Access>>) {
        let before = host::lock(&self.0).logs.clone();
        host::lock(&self.0).journal = Some(Vec::new());
        let result = work();
        let mut state = host::lock(&self.0);
        state.logs = before;
        (result, state.journal.take().unwrap_or_default())
    }

    fn with_log<T: 'static, R>(&self, read: impl FnOnce(&mut AccessLog) -> R) -> R {
        read(host::lock(&self.0).logs.entry(TypeId::of::<T>()).or_default())
    }
}
