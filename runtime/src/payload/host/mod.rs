//! What a save takes from the machine: the time, random IDs, threads and a log. A port to a platform
//! where std has none of them replaces this module alone.

#[cfg(all(feature = "web", target_family = "wasm", target_os = "unknown"))]
mod browser;
#[cfg(feature = "file")]
mod pool;

use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

#[cfg(feature = "file")]
pub(crate) use pool::map_in_parallel;

/// In a browser, std panics when asked for the time or the process.
const IS_BARE_WASM: bool = cfg!(all(target_family = "wasm", target_os = "unknown"));
/// Starting a thread costs about as much as compressing a tenth of this.
const BYTES_PER_THREAD: usize = 512 << 10;
/// The game needs cores too, and memory bandwidth runs out first.
const MAX_THREADS: usize = 8;

pub(crate) fn now() -> SystemTime {
    if IS_BARE_WASM { SystemTime::UNIX_EPOCH + browser::unix_time() } else { SystemTime::now() }
}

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

fn cores() -> usize {
    static CORES: OnceLock<usize> = OnceLock::new();
    if cfg!(target_family = "wasm") {
        return 1;
    }
    *CORES.get_or_init(|| thread::available_parallelism().map_or(1, |n| n.get().min(MAX_THREADS)))
}

/// With no browser to ask, wasm has no clock and no log.
#[cfg(not(all(feature = "web", target_family = "wasm", target_os = "unknown")))]
mod browser {
    use std::time::Duration;

    pub(super) fn unix_time() -> Duration {
        Duration::ZERO
    }

    pub(super) fn steady_time() -> Option<Duration> {
        None
    }

    pub(super) fn log(_: &str) {}

    pub(super) fn entropy() -> impl std::hash::Hash + Copy {}
}
