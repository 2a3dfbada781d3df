//! The rayon pools: the global one, a solver's own, and a separate one for each build of a table.
//! None of them is started until there is work to share.

use std::error::Error;
use std::num::NonZeroUsize;
use std::sync::OnceLock;

use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

use super::memory_limits;
use super::memory_limits::free_in_cgroups;
use super::outcome::{PoolError, SolveError};

/// A control group must have this many bytes free for each thread, whose rows in flight take a
/// few megabytes at most.
const CGROUP_BYTES_PER_THREAD: u64 = 16 << 20;
/// So few threads are not worth reading a control group's files for.
const ALWAYS_AFFORDABLE_THREADS: usize = 2;

/// Starts the global pool with `jobs` threads, or with one for each core, unless it is running.
/// It gets fewer if a limit on memory has no room for them.
/// It is an error if `jobs` is given and the pool already runs with another number of threads.
pub fn start(jobs: Option<NonZeroUsize>) -> Result<(), SolveError> {
    static GLOBAL_THREADS: OnceLock<Result<usize, SolveError>> = OnceLock::new();
    let running = GLOBAL_THREADS.get_or_init(|| start_global_pool(jobs)).clone()?;
    if let Some(wanted) = jobs
        && threads_that_fit(wanted.get()) != running
    {
        return Err(SolveError::Threads(PoolError::AlreadyRunning {
            running,
            wanted: wanted.get(),
        }));
    }
    Ok(())
}

/// Returns true if the global pool must be started with `start`. At its first use, rayon would
/// start one that takes no heed of a limit on the address space.
pub fn must_be_rationed() -> bool {
    memory_limits::address_space_limit().is_some()
}

/// Returns `wanted`, or fewer threads if the address space or a control group has no room for them.
fn threads_that_fit(wanted: usize) -> usize {
    // It is read once, so that the same request always gets the same answer.
    static CGROUP_ROOM: OnceLock<Option<u64>> = OnceLock::new();
    let threads = memory_limits::threads_in_address_space(wanted);
    if threads > ALWAYS_AFFORDABLE_THREADS
        && let Some(room) = CGROUP_ROOM.get_or_init(free_in_cgroups)
    {
        let affordable = room / CGROUP_BYTES_PER_THREAD;
        return affordable.clamp(ALWAYS_AFFORDABLE_THREADS as u64, threads as u64) as usize;
    }
    threads
}

/// Returns the number of threads that the global pool has afterwards.
fn start_global_pool(jobs: Option<NonZeroUsize>) -> Result<usize, SolveError> {
    let threads = threads_that_fit(match jobs {
        Some(jobs) => jobs.get(),
        None => std::thread::available_parallelism().map_or(1, usize::from),
    });
    memory_limits::ration_heaps();
    match ThreadPoolBuilder::new().num_threads(threads).build_global() {
        Ok(()) => Ok(threads),
        // Only a refusal by the system has a source. Otherwise rayon has been used before, which
        // started the pool.
        Err(error) if error.source().is_none() => Ok(rayon::current_num_threads()),
        Err(error) => Err(refusal(error)),
    }
}

fn refusal(error: ThreadPoolBuildError) -> SolveError {
    SolveError::Threads(PoolError::Refused { reason: error.to_string() })
}

/// A pool whose threads start when it is first given work.
pub(super) struct LazyPool {
    pub threads: NonZeroUsize,
    pool: OnceLock<Result<ThreadPool, SolveError>>,
}

impl LazyPool {
    pub fn new(threads: NonZeroUsize) -> LazyPool {
        LazyPool { threads, pool: OnceLock::new() }
    }

    /// Runs `work` on one of the pool's threads, and waits for it.
    pub fn run<T: Send>(&self, work: impl FnOnce() -> T + Send) -> Result<T, SolveError> {
        let start =
            || ThreadPoolBuilder::new().num_threads(self.threads.get()).build().map_err(refusal);
        match self.pool.get_or_init(start) {
            Ok(pool) => Ok(pool.install(work)),
            Err(error) => Err(error.clone()),
        }
    }

    #[cfg(test)]
    pub fn is_started(&self) -> bool {
        self.pool.get().is_some()
    }
}

/// Runs `build` in a new pool as large as the caller's, and waits. If no more threads can be
/// started, it runs in the caller's pool.
///
/// The caller's fellow workers may be blocked on the same table, and a worker that waited inside
/// rayon could pick up a board that needs the very table that it is building. So the caller waits
/// for a plain thread, and only that thread enters the new pool.
pub(super) fn in_build_pool<T: Send>(build: impl Fn() -> T + Sync) -> T {
    let threads = rayon::current_num_threads();
    let build_in_new_pool = || {
        let pool = ThreadPoolBuilder::new().num_threads(threads).build().ok()?;
        Some(pool.install(&build))
    };
    let built = std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().spawn_scoped(scope, build_in_new_pool).ok()?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    });
    built.unwrap_or_else(build)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_running_global_pool_cannot_change_its_size() {
        let running = rayon::current_num_threads();
        let wanted = running + 1;
        assert_eq!(
            start(NonZeroUsize::new(wanted)),
            Err(SolveError::Threads(PoolError::AlreadyRunning { running, wanted }))
        );
        assert_eq!(start(NonZeroUsize::new(running)), Ok(()));
        assert_eq!(start(None), Ok(()));
    }
}
