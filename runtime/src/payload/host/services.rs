//! What only files and stores ask of the machine.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

#[cfg(all(feature = "web", target_family = "wasm", target_os = "unknown"))]
use super::browser;
use super::{IS_BARE_WASM, now};

/// With no browser to ask, wasm has no steady clock and no log.
#[cfg(not(all(feature = "web", target_family = "wasm", target_os = "unknown")))]
mod browser {
    pub(super) fn steady_time() -> Option<std::time::Duration> {
        None
    }

    pub(super) fn log(_: &str) {}

    pub(super) fn entropy() -> impl std::hash::Hash + Copy {}
}

/// Starting a thread costs about as much as compressing a tenth of this.
pub(super) const BYTES_PER_THREAD: usize = 512 << 10;
/// The game needs cores too, and memory bandwidth runs out first.
const MAX_THREADS: usize = 8;

/// Returns the time since some fixed moment, which never goes back.
pub(crate) fn steady_time() -> Option<Duration> {
    static START: OnceLock<Instant> = OnceLock::new();
    if IS_BARE_WASM {
        browser::steady_time()
    } else {
        Some(START.get_or_init(Instant::now).elapsed())
    }
}

pub(crate) fn process_id() -> u32 {
    if IS_BARE_WASM { 0 } else { std::process::id() }
}

/// Reports what must not pass in silence, when nobody is left to tell.
pub(crate) fn log(line: &str) {
    if IS_BARE_WASM { browser::log(line) } else { drop(writeln!(io::stderr(), "{line}")) }
}

/// Locks a mutex even if it is poisoned. Nothing that we lock is left half changed by a panic.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Returns bytes for an ID. They must be unique, not secret, so std's randomly keyed hasher is
/// enough, and it works wherever std does.
pub(crate) fn random_bytes() -> [u8; 16] {
    // A forked process inherits the hasher's keys, but not the process ID.
    let (hasher, seed) = (RandomState::new(), (process_id(), now(), browser::entropy()));
    let half = |which: u8| u128::from(hasher.hash_one((which, seed)));
    (half(0) << 64 | half(1)).to_be_bytes()
}

/// Runs both, `aside` on a second thread if `bytes` of work are worth one.
pub(crate) fn join<A: Send, B>(
    bytes: usize,
    aside: &(dyn Fn() -> A + Sync),
    here: impl FnOnce() -> B,
) -> (A, B) {
    if bytes < BYTES_PER_THREAD || cores() == 1 {
        return (aside(), here());
    }
    thread::scope(|scope| {
        let worker = thread::Builder::new().name("savewright".into()).spawn_scoped(scope, aside);
        let here = here();
        let aside = worker.map_or_else(|_| Ok(aside()), |worker| worker.join());
        (aside.unwrap_or_else(|panic| std::panic::resume_unwind(panic)), here)
    })
}

pub(crate) fn cores() -> usize {
    static CORES: OnceLock<usize> = OnceLock::new();
    if cfg!(target_family = "wasm") {
        return 1;
    }
    *CORES.get_or_init(|| thread::available_parallelism().map_or(1, |n| n.get().min(MAX_THREADS)))
}
