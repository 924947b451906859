//! What a save takes from the machine: the time, random IDs, threads and a log. A port to a platform
//! where std has none of them replaces this module alone.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

/// In a browser, std panics when asked for the time or the process.
const IS_BARE_WASM: bool = cfg!(all(target_family = "wasm", target_os = "unknown"));
/// Starting a thread costs about as much as compressing a tenth of this.
const BYTES_PER_THREAD: usize = 512 << 10;
/// The game needs cores too, and memory bandwidth runs out first.
const MAX_THREADS: usize = 8;

pub(crate) fn now() -> SystemTime {
    if IS_BARE_WASM { SystemTime::UNIX_EPOCH + bare::unix_time() } else { SystemTime::now() }
}

/// The time since some fixed moment, which never goes back.
pub(crate) fn steady_time() -> Option<Duration> {
    static START: OnceLock<Instant> = OnceLock::new();
    if IS_BARE_WASM { bare::steady_time() } else { Some(START.get_or_init(Instant::now).elapsed()) }
}

pub(crate) fn process_id() -> u32 {
    if IS_BARE_WASM { 0 } else { std::process::id() }
}

/// For what must not pass in silence, when nobody is left to tell.
pub(crate) fn log(line: &str) {
    if IS_BARE_WASM { bare::log(line) } else { drop(writeln!(io::stderr(), "{line}")) }
}

/// Nothing that we lock is left half changed by a panic.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Returns bytes for an ID. They must be unique, not secret, so std's randomly keyed hasher is
/// enough, and it works wherever std does.
pub(crate) fn random_bytes() -> [u8; 16] {
    // A forked process inherits the hasher's keys, but not the process ID.
    let (hasher, seed) = (RandomState::new(), (process_id(), now(), bare::entropy()));
    let half = |which: u8| u128::from(hasher.hash_one((which, seed)));
    (half(0) << 64 | half(1)).to_be_bytes()
}

/// Maps `jobs` in order, on as many threads as `bytes` of work are worth.
pub(crate) fn map_in_parallel<J: Send, R: Send>(
    jobs: Vec<J>,
    bytes: usize,
    work: impl Fn(J) -> R + Sync,
) -> Vec<R> {
    match (bytes / BYTES_PER_THREAD).min(jobs.len()) {
        0 | 1 => jobs.into_iter().map(work).collect(),
        useful => map_on_threads(jobs, useful.min(cores()), work),
    }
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

fn map_on_threads<J: Send, R: Send>(
    jobs: Vec<J>,
    threads: usize,
    work: impl Fn(J) -> R + Sync,
) -> Vec<R> {
    let mut results: Vec<Option<R>> = jobs.iter().map(|_| None).collect();
    let queue = Mutex::new(jobs.into_iter().zip(&mut results));
    let next = || lock(&queue).next();
    let drain = || std::iter::from_fn(next).for_each(|(job, result)| *result = Some(work(job)));
    thread::scope(|scope| {
        for _ in 1..threads {
            // If a thread cannot start, the others do its share.
            let _ = thread::Builder::new().name("savewright".into()).spawn_scoped(scope, drain);
        }
        drain();
    });
    drop(queue);
    results.into_iter().flatten().collect()
}

/// What a browser has in place of std's clocks and random keys.
#[cfg(all(feature = "web", target_family = "wasm", target_os = "unknown"))]
mod bare {
    use std::time::Duration;

    use wasm_bindgen::prelude::wasm_bindgen;

    #[wasm_bindgen]
    extern "C" {
        #[wasm_bindgen(js_namespace = console, js_name = error)]
        pub(super) fn log(line: &str);
        #[wasm_bindgen(js_namespace = performance, js_name = now)]
        fn steady_milliseconds() -> f64;
        #[wasm_bindgen(js_namespace = crypto, js_name = getRandomValues)]
        fn fill_random(bytes: &js_sys::Uint8Array);
    }

    pub(super) fn unix_time() -> Duration {
        Duration::from_millis(js_sys::Date::now() as u64)
    }

    pub(super) fn steady_time() -> Option<Duration> {
        Duration::try_from_secs_f64(steady_milliseconds() / 1000.0).ok()
    }

    pub(super) fn entropy() -> impl std::hash::Hash + Copy {
        let (array, mut bytes) = (js_sys::Uint8Array::new_with_length(16), [0; 16]);
        fill_random(&array);
        array.copy_to(&mut bytes);
        bytes
    }
}

#[cfg(not(all(feature = "web", target_family = "wasm", target_os = "unknown")))]
mod bare {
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

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn random_ids_do_not_repeat() {
        let ids: BTreeSet<_> = (0..10_000).map(|_| random_bytes()).collect();
        assert_eq!(ids.len(), 10_000);
    }

    #[test]
    fn results_keep_their_order_on_any_number_of_threads() {
        for threads in 1..=4 {
            let doubled = map_on_threads((0..1000).collect(), threads, |n: u32| n * 2);
            assert!(doubled.into_iter().eq((0..2000).step_by(2)));
        }
    }
}
