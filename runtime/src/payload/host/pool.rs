//! Spreads a file's blocks over the cores.

use std::sync::Mutex;
use std::thread;

use super::{BYTES_PER_THREAD, cores, lock};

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
