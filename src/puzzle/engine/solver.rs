//! The solver, which owns the tables and the settings that searches share.

mod solving;
mod tables;

use std::fmt;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use super::approximate::Approximator;
use super::bfs::BfsBuffers;
use super::cancel::CancelToken;
use super::complete_tables::CompleteTables;
use super::error::SolveError;
use super::ida::TierSelectors;
use super::options::{Engine, SolverOptions};
use super::table_cache::TableCache;
use super::threads::LazyPool;
use crate::puzzle::tables::patterns::Tier;

/// Solves boards optimally. It builds tables when they pay, so keep one for all your boards.
///
/// A clone is cheap, and shares the tables, the cache folder and the memory budget. It starts with
/// the same time limit, cancel token and threads, and can be given others without affecting the
/// solver that it came from.
///
/// ```
/// use tilebatch::{Goal, Solver};
///
/// let solver = Solver::new();
/// let outcome = solver.solve(&"2 3 4 1 5 x 7 6 8".parse()?, &Goal::Last)?;
/// assert_eq!(outcome.moves(), Some(19));
/// # Ok::<(), tilebatch::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Solver {
    engine: Engine,
    tier: Option<Tier>,
    time_limit: Option<Duration>,
    cancel: CancelToken,
    /// Without a pool of its own, the solver uses the rayon pool of its caller.
    pool: Option<Arc<LazyPool>>,
    shared: Arc<SharedTables>,
}

/// What a solver shares with its clones: the tables, and what decides when to build more.
#[derive(Default)]
struct SharedTables {
    cache: TableCache,
    complete: CompleteTables,
    bfs_buffers: BfsBuffers,
    approximator: Approximator,
    tier_selectors: TierSelectors,
    boards_ahead: AtomicU64,
}

impl Solver {
    /// Makes a solver with no time limit, which keeps its tables in memory only.
    pub fn new() -> Solver {
        Solver::default()
    }

    /// Makes a solver that has no tables yet.
    pub(crate) fn with_options(options: SolverOptions) -> Solver {
        let SolverOptions { engine, tier, time_limit, memory, store, observer, threads, cancel } =
            options;
        let cache = TableCache::new(store, observer, memory);
        let shared = Arc::new(SharedTables { cache, ..SharedTables::default() });
        let pool = threads.map(|threads| Arc::new(LazyPool::new(threads)));
        Solver { engine, tier, time_limit, cancel, pool, shared }
    }

    /// Gives the options that would make a solver like this one.
    pub(crate) fn options(&self) -> SolverOptions {
        let cache = &self.shared.cache;
        SolverOptions {
            engine: self.engine,
            tier: self.tier,
            time_limit: self.time_limit,
            memory: cache.given_budget,
            store: cache.store.clone(),
            observer: cache.observer.clone(),
            threads: self.threads(),
            cancel: self.cancel.clone(),
        }
    }

    fn threads(&self) -> Option<NonZeroUsize> {
        self.pool.as_ref().map(|pool| pool.threads)
    }

    pub(crate) fn set_time_limit(&mut self, time_limit: Option<Duration>) {
        self.time_limit = time_limit;
    }

    /// Gives the solver a pool of its own with this many threads, unless it has just such a pool.
    pub(crate) fn set_threads(&mut self, threads: NonZeroUsize) {
        if self.threads() != Some(threads) {
            self.pool = Some(Arc::new(LazyPool::new(threads)));
        }
    }

    pub(crate) fn set_cancel_token(&mut self, cancel: CancelToken) {
        self.cancel = cancel;
    }

    /// Cancels the solver's token, which ends all long searches, now and later, as if they had run
    /// out of time.
    pub(crate) fn cancel(&self) {
        self.cancel.cancel();
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.cancel.is_cancelled()
    }

    /// Tells the solver about how many boards are still to come, so that a large run can get its
    /// pattern databases sooner.
    pub(crate) fn expect_boards(&self, boards: u64) {
        self.shared.boards_ahead.store(boards, Ordering::Relaxed);
    }

    /// Runs `work` in the solver's own pool, or on the calling thread if the solver has none.
    pub(crate) fn in_pool<T: Send>(
        &self,
        work: impl FnOnce() -> T + Send,
    ) -> Result<T, SolveError> {
        match &self.pool {
            Some(pool) => pool.run(work),
            None => Ok(work()),
        }
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver").finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests;
