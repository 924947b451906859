//! Spreads a file's blocks over the cores.

use std::cell::Cell;
use std::sync::Mutex;
use std::thread;

use super::{BYTES_PER_THREAD, cores, lock};

/// A thread takes at least this many batches, so that all end at about the same time.
const BATCHES: usize = 32;

thread_local! {
    /// How many cores the work of this thread leaves alone.
    static CORES_LEFT: Cell<usize> = const { Cell::new(0) };
}

/// Makes this thread's work leave a core to the game, which goes on meanwhile.
#[cfg(feature = "store")]
pub(crate) fn leave_a_core() {
    CORES_LEFT.set(1);
}

/// Maps `jobs` in order, on as many threads as `bytes` of work are worth.
pub(crate) fn map_in_parallel<J: Send, R: Send>(
    jobs: Vec<J>,
    bytes: usize,
    work: impl Fn(J) -> R + Sync,
) -> Vec<R> {
    let useful = bytes.div_ceil(BYTES_PER_THREAD).min(jobs.len());
    match if useful > 1 { useful.min(cores() - CORES_LEFT.get()) } else { 1 } {
        0 | 1 => jobs.into_iter().map(work).collect(),
        threads => map_on_threads(jobs, threads, work),
    }
}

fn map_on_threads<J: Send, R: Send>(
    jobs: Vec<J>,
    threads: usize,
    work: impl Fn(J) -> R + Sync,
) -> Vec<R> {
    let mut results: Vec<Option<R>> = jobs.iter().map(|_| None).collect();
    // Taking the lock for each of many small jobs would cost more than doing them.
    let batch = (jobs.len() / threads / BATCHES).max(1);
    let queue = Mutex::new(jobs.into_iter().zip(&mut results));
    let next =
        || Some(Vec::from_iter(lock(&queue).by_ref().take(batch))).filter(|own| !own.is_empty());
    let drain =
        || std::iter::from_fn(next).flatten().for_each(|(job, result)| *result = Some(work(job)));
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_keep_their_order_on_any_number_of_threads() {
        for threads in 1..=4 {
            let doubled = map_on_threads((0..1000).collect(), threads, |n: u32| n * 2);
            assert!(doubled.into_iter().eq((0..2000).step_by(2)));
        }
    }
}
