//! Runs jobs side by side, in memory that does not grow with their number.
//!
//! A job says when it is about to read a package. Only one at a time may go on with a large one.

use std::cell::RefCell;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{io, panic, thread};

/// The most jobs at once, and so the most requests.
const AT_ONCE: usize = 8;
/// A job holds up to four copies of its package.
pub const LARGE_BYTES: u64 = 1 << 20;

static LARGE: Mutex<()> = Mutex::new(());

enum Job {
    None,
    Small,
    Large { _turn: MutexGuard<'static, ()> },
}

thread_local! {
    static JOB: RefCell<Job> = const { RefCell::new(Job::None) };
}

/// The results keep the jobs' order.
pub fn run<J: Sync, T: Send>(jobs: &[J], work: impl Fn(&J) -> T + Sync) -> io::Result<Vec<T>> {
    let next = AtomicUsize::new(0);
    let worker = || {
        let mut done = Vec::new();
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(job) = jobs.get(index) else { return done };
            JOB.set(Job::Small);
            done.push((index, work(job)));
            if let Job::Large { _turn } = JOB.replace(Job::None) {
                // Otherwise the allocator keeps the freed packages while the next job reads its own.
                mimalloc::collect(true);
            }
        }
    };
    thread::scope(|scope| {
        let start = |_| thread::Builder::new().spawn_scoped(scope, worker);
        let workers: Vec<_> = (0..jobs.len().min(AT_ONCE)).map(start).collect::<Result<_, _>>()?;
        let ends = workers.into_iter().map(|it| it.join());
        let mut done: Vec<_> =
            ends.flat_map(|it| it.unwrap_or_else(|why| panic::resume_unwind(why))).collect();
        done.sort_by_key(|(index, _)| *index);
        Ok(done.into_iter().map(|(_, result)| result).collect())
    })
}

/// If this many bytes are large, waits for the job's turn, which lasts until the job ends. The caller
/// must hold no lock that another job may want.
pub fn about_to_read(bytes: u64) {
    JOB.with_borrow_mut(|job| {
        if bytes > LARGE_BYTES && matches!(job, Job::Small) {
            *job = Job::Large { _turn: LARGE.lock().unwrap_or_else(PoisonError::into_inner) };
        }
    });
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn small_jobs_run_together_and_large_ones_alone() {
        let (all_started, large) = (Barrier::new(AT_ONCE), AtomicUsize::new(0));
        let work = |number: &usize| {
            about_to_read(LARGE_BYTES);
            all_started.wait();
            about_to_read(LARGE_BYTES + 1);
            about_to_read(LARGE_BYTES + 1);
            let others = large.fetch_add(1, Ordering::SeqCst);
            thread::yield_now();
            large.fetch_sub(1, Ordering::SeqCst);
            (*number, others)
        };
        let jobs = Vec::from_iter(0..3 * AT_ONCE);
        assert_eq!(run(&jobs, work).unwrap(), Vec::from_iter(jobs.iter().map(|it| (*it, 0))));
    }
}
