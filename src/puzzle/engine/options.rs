//! How a caller controls a solver: its options, the token that cancels its work, and the events
//! that report slow work.

use std::io;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::puzzle::board::Shape;
use crate::puzzle::store::{Key, Store};
use crate::puzzle::tables::patterns::Tier;

/// The method by which a solver finds its answers. All of them give the same answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Engine {
    /// Take the cheapest method for the boards at hand.
    #[default]
    Auto,
    /// Search from both ends for each board. This takes boards of up to 12 cells.
    Bfs,
    /// Search once from the goal, then look up each board. This takes boards of up to 12 cells.
    Table,
    /// Run IDA* with pattern databases. This takes boards of any size.
    Ida,
}

/// Everything that can be chosen about a solver.
#[derive(Clone, Default)]
pub struct SolverOptions {
    pub engine: Engine,
    /// The pattern databases that IDA* must use. By default it moves up as they become worthwhile.
    pub tier: Option<Tier>,
    /// How long the search for one board may take, not counting the time spent on tables.
    pub time_limit: Option<Duration>,
    /// How many bytes the large tables and buffers may take. The default is half of the memory
    /// that is free.
    pub memory: Option<u64>,
    /// Where large tables are kept between runs. By default they are kept in memory only.
    pub store: Option<Store>,
    pub observer: Option<Observer>,
    /// The size of a pool of the solver's own. By default it uses the rayon pool of its caller.
    pub threads: Option<NonZeroUsize>,
    pub cancel: CancelToken,
}

/// A switch with which any thread can end a solver's searches.
///
/// Clones of a token are the same switch: give one to the solver and keep another. A cancelled
/// search ends as if it had run out of time, so its outcome has a bound but no moves. Quick
/// answers, such as those from a table, are still given, and a table that is being built is
/// finished first.
///
/// ```
/// use tilebatch::CancelToken;
///
/// let token = CancelToken::new();
/// let for_the_solver = token.clone();
/// token.cancel();
/// assert!(for_the_solver.is_cancelled());
/// ```
#[derive(Clone, Debug, Default)]
pub struct CancelToken {
    cancelled: Arc<AtomicBool>,
    /// When this token, but not those that it was made from, counts as cancelled.
    deadline: Option<Instant>,
}

impl CancelToken {
    /// Makes a token that has not been cancelled.
    pub fn new() -> CancelToken {
        CancelToken::default()
    }

    /// Ends the searches that use this token, now and later. This cannot be undone.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// Returns true if this token or one of its clones has been cancelled.
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed) || self.time_left() == Some(Duration::ZERO)
    }

    pub(super) fn ending_after(&self, time: Duration) -> CancelToken {
        CancelToken {
            cancelled: self.cancelled.clone(),
            deadline: Instant::now().checked_add(time),
        }
    }

    fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// True if tables that are thought to take so many nanoseconds will be ready before any deadline.
    pub(super) fn has_time_for(&self, nanoseconds: u64) -> bool {
        /// A build cannot be stopped, and on a slow machine it takes this many times its estimate.
        const MARGIN: u32 = 3;
        self.time_left().is_none_or(|left| Duration::from_nanos(nanoseconds) * MARGIN <= left)
    }

    /// Makes a test of whether the token is cancelled or `time_limit` has passed since this call.
    pub(super) fn or_after(&self, time_limit: Option<Duration>) -> impl Fn() -> bool {
        let started = Instant::now();
        move || self.is_cancelled() || time_limit.is_some_and(|limit| started.elapsed() >= limit)
    }
}

/// What a solver tells its observer about work that is slow.
pub enum Event<'a> {
    /// A table is being built. `done` is roughly the share that is finished, and stays below 1.
    Building { table: &'a Key, done: f64 },
    /// The table that was being built is finished, or given up.
    Built,
    /// Another process has held the store's lock for a while. This one waits, but not for ever.
    Waiting { store: &'a Store },
    /// A board's search is slow, and has proved that it takes at least this many moves.
    Searching { bound: usize },
    /// A search that was slow has ended.
    Searched,
    /// The tables for short paths do not fit in the budget, so the paths are other and longer ones.
    ApproximatingWithoutTables { shape: Shape },
    /// The large tier was asked for and needs this much memory, so the medium one stands in for it.
    LargeTierOverBudget { shape: Shape, megabytes: u64 },
    /// A finished table could not be written to the store. It is still used from memory.
    NotSaved { store: &'a Store, error: &'a io::Error },
}

/// A function that is told of every event. It may be called from any thread.
pub type Observer = Arc<dyn Fn(Event<'_>) + Send + Sync>;
