//! The solver: the tables and settings that searches share, and the choice of an engine for each
//! board.

mod groups;

use std::cell::Cell;
use std::fmt;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use super::approximate::{Approximator, EffortLevel, MAX_ALWAYS_OPTIMAL_CELLS};
use super::bfs::BfsBuffers;
use super::complete_tables::{CompleteTables, MAX_SERIAL_CELLS, TableSlot, look_up, look_up_count};
use super::ida::{SearchPolicy, Searcher, TierTables, past_ceiling};
use super::options::{CancelToken, Engine, SolverOptions};
use super::outcome::{Detail, Outcome, SolveError, Status};
use super::shallow::Reach;
use super::table_cache::TableCache;
use super::threads::LazyPool;
use super::{bfs, shallow};
use crate::puzzle::board::{Board, GoalTransform, Move, Problem, Shape, is_solvable, manhattan};
use crate::puzzle::tables::patterns::Tier;
use crate::puzzle::tables::{Distances, MAX_GRAPH_CELLS};

/// A board to be solved together with others.
#[derive(Clone, Copy)]
pub struct Puzzle<'a> {
    pub board: &'a Board,
    pub goal: &'a Board,
    /// The search may stop once it has proved that the moves are more than this.
    pub ceiling: usize,
}

impl<'a> Puzzle<'a> {
    pub fn new(board: &'a Board, goal: &'a Board) -> Puzzle<'a> {
        Puzzle { board, goal, ceiling: usize::MAX }
    }
}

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
    searcher: Searcher,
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

    /// Returns the options that would make a solver like this one.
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

    /// Equips the solver with a pool of its own with this many threads, unless it has just such a
    /// pool.
    pub(crate) fn set_threads(&mut self, threads: NonZeroUsize) {
        if self.threads() != Some(threads) {
            self.pool = Some(Arc::new(LazyPool::new(threads)));
        }
    }

    /// Returns a clone whose time limit starts now, and covers all that it does, tables included.
    pub(crate) fn with_one_time_limit(&self) -> Solver {
        let cancel = self.time_limit.map(|limit| self.cancel.ending_after(limit));
        Solver { cancel: cancel.unwrap_or_else(|| self.cancel.clone()), ..self.clone() }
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

/// Where one board's search gives up.
#[derive(Clone, Copy)]
struct SearchLimits {
    time: Option<Duration>,
    ceiling: usize,
}

impl SearchLimits {
    fn of_time(time: Option<Duration>) -> SearchLimits {
        SearchLimits { time, ceiling: usize::MAX }
    }
}

/// Returns what a search under `ceiling` would report of a solved board, if that is known.
fn under_ceiling(outcome: Outcome, ceiling: usize) -> Option<Outcome> {
    match outcome.moves() {
        Some(moves) if moves as usize > ceiling => past_ceiling(moves as usize, ceiling),
        _ => Some(outcome),
    }
}

thread_local! {
    /// The boards that the shallow search has answered since this thread last ran IDA*. Without
    /// them, a few hard boards among many easy ones would seem to call for large tables.
    static EASY_BOARDS: Cell<u64> = const { Cell::new(0) };
}

impl Solver {
    /// Returns true if solving one board of this shape might use a rayon pool.
    pub(crate) fn needs_threads(&self, shape: Shape) -> bool {
        shape.cells() > MAX_SERIAL_CELLS || self.engine == Engine::Ida
    }

    /// Estimates what the next board with this goal is likely to cost.
    pub(crate) fn cost_estimate(&self, transform: &GoalTransform) -> CostEstimate {
        if transform.shape.is_line() || self.built_table(transform).is_some() {
            CostEstimate::Lookup
        } else if transform.shape.cells() <= MAX_SERIAL_CELLS {
            CostEstimate::Microseconds
        } else {
            CostEstimate::Unbounded
        }
    }

    /// Estimates what this board is likely to cost. `transform` must be that of `goal`.
    pub(crate) fn cost_estimate_for(
        &self,
        board: &Board,
        goal: &Board,
        transform: &GoalTransform,
    ) -> CostEstimate {
        match self.cost_estimate(transform) {
            CostEstimate::Unbounded if self.starts_shallow(board.shape()) => {
                CostEstimate::of_search(board, goal)
            }
            cost => cost,
        }
    }

    /// Returns true if every board of this shape that takes a search is left to IDA*.
    fn uses_ida(&self, shape: Shape) -> bool {
        match self.engine {
            Engine::Auto => shape.cells() > MAX_GRAPH_CELLS,
            Engine::Ida => true,
            Engine::Bfs | Engine::Table => false,
        }
    }

    /// Returns true if the shallow search comes before IDA* with its tables.
    fn starts_shallow(&self, shape: Shape) -> bool {
        self.uses_ida(shape) && self.tier.is_none() && !shape.is_line() && !self.is_cancelled()
    }

    /// Solves one board. The goal must have the board's shape.
    pub(crate) fn solve_to(
        &self,
        board: &Board,
        goal: &Board,
        detail: Detail,
    ) -> Result<Outcome, SolveError> {
        self.solve_within(board, goal, detail, SearchLimits::of_time(self.time_limit))
    }

    /// Does what `solve_to` does, for a caller that has the goal's transform at hand.
    #[inline]
    pub(crate) fn solve_with_transform(
        &self,
        board: &Board,
        goal: &Board,
        transform: &GoalTransform,
        detail: Detail,
    ) -> Result<Outcome, SolveError> {
        let uses_tables = matches!(self.engine, Engine::Auto | Engine::Table);
        let Some(distances) = self.built_table(transform).filter(|_| uses_tables) else {
            return self.solve_to(board, goal, detail);
        };
        Ok(match look_up_count(distances, transform, board) {
            Status::Solved(_) if detail > Detail::Count => {
                look_up(distances, &transform.problem(board), detail)
            }
            status => Outcome::new(status),
        })
    }

    /// Finds a path for any solvable board, in a fixed amount of work and with no time limit.
    /// Unless it is proven to be optimal, it is the outcome's `short_path`.
    pub(crate) fn approximate_to(
        &self,
        board: &Board,
        goal: &Board,
        level: EffortLevel,
    ) -> Result<Outcome, SolveError> {
        if board.cells().len() <= MAX_ALWAYS_OPTIMAL_CELLS {
            return self.solve_within(board, goal, Detail::Path, SearchLimits::of_time(None));
        }
        if !is_solvable(board, goal) {
            return Ok(Outcome::new(Status::Unsolvable));
        }
        let problem = GoalTransform::new(goal).problem(board);
        let SharedTables { approximator, cache, .. } = &*self.shared;
        self.in_pool(|| approximator.solve(&problem, level, cache, &self.cancel))
    }

    /// Counts one board's moves within `time`, or within the solver's limit if that is less.
    pub(crate) fn count_briefly(
        &self,
        board: &Board,
        goal: &Board,
        time: Duration,
    ) -> Result<Status, SolveError> {
        self.count_up_to(board, goal, usize::MAX, Some(time))
    }

    /// Counts one board's moves, but may stop once it has proved that they are more than `ceiling`.
    /// `time` holds beside the solver's own limit.
    pub(crate) fn count_up_to(
        &self,
        board: &Board,
        goal: &Board,
        ceiling: usize,
        time: Option<Duration>,
    ) -> Result<Status, SolveError> {
        let limits = SearchLimits { time: time.into_iter().chain(self.time_limit).min(), ceiling };
        Ok(self.solve_within(board, goal, Detail::Count, limits)?.status)
    }

    /// What parity and the Manhattan distance alone say about a board, if solving it means a search
    /// that can be left for later.
    pub(crate) fn without_search(&self, board: &Board, goal: &Board) -> Option<Status> {
        if !matches!(self.engine, Engine::Auto | Engine::Ida) || board.shape().is_line() {
            return None;
        }
        if !is_solvable(board, goal) {
            return Some(Status::Unsolvable);
        }
        Some(match manhattan(board, goal) {
            0 => Status::Solved(0),
            bound => Status::Limit { bound },
        })
    }

    fn solve_within(
        &self,
        board: &Board,
        goal: &Board,
        detail: Detail,
        limits: SearchLimits,
    ) -> Result<Outcome, SolveError> {
        if self.starts_shallow(board.shape())
            && let Some(outcome) = shallow::solve(board, goal, detail, Reach::ALONE)
            && let Some(outcome) = under_ceiling(outcome, limits.ceiling)
        {
            EASY_BOARDS.set(EASY_BOARDS.get() + 1);
            return Ok(outcome);
        }
        if !is_solvable(board, goal) {
            return Ok(Outcome::new(Status::Unsolvable));
        }
        let problem = GoalTransform::new(goal).problem(board);
        if problem.shape.is_line() {
            return Ok(solve_line(&problem));
        }
        let slot = self.shared.complete.slot(problem.shape, problem.home);
        match (self.engine, slot) {
            (Engine::Ida, _) | (Engine::Auto, None) => self.run_ida(&problem, detail, limits),
            (Engine::Bfs | Engine::Table, None) => {
                Err(SolveError::TooLargeForEngine { shape: board.shape() })
            }
            (Engine::Bfs, Some(slot)) => self.run_bfs(slot, &problem, detail, limits),
            (Engine::Table, Some(slot)) => Ok(look_up(self.table_in(slot)?, &problem, detail)),
            (Engine::Auto, Some(slot)) => {
                if let Some(distances) = slot.built_table() {
                    return Ok(look_up(distances, &problem, detail));
                }
                self.search_or_build_table(slot, &problem, detail, limits)
            }
        }
    }

    /// Solves a small board whose table has not been built. The table is built first if the
    /// searches so far have cost as much as it does, and otherwise this search counts towards that.
    fn search_or_build_table(
        &self,
        slot: &TableSlot,
        problem: &Problem,
        detail: Detail,
        limits: SearchLimits,
    ) -> Result<Outcome, SolveError> {
        if slot.is_worth_building(0, &self.shared.cache) {
            match self.table_in(slot) {
                Ok(distances) => return Ok(look_up(distances, problem, detail)),
                Err(SolveError::CompleteTableOverBudget { .. } | SolveError::OutOfMemory) => {}
                Err(error) => return Err(error),
            }
        }
        if slot.is_quick() {
            let outcome = bfs::solve(&slot.graph, problem, detail, &|| false);
            slot.record_bfs(outcome.nodes);
            Ok(outcome)
        } else {
            let outcome = self.run_ida(problem, detail, limits)?;
            slot.record_ida(outcome.nodes);
            Ok(outcome)
        }
    }

    fn run_bfs(
        &self,
        slot: &TableSlot,
        problem: &Problem,
        detail: Detail,
        limits: SearchLimits,
    ) -> Result<Outcome, SolveError> {
        if slot.is_quick() {
            return Ok(bfs::solve(
                &slot.graph,
                problem,
                detail,
                &self.cancel.or_after(limits.time),
            ));
        }
        let SharedTables { bfs_buffers, cache, .. } = &*self.shared;
        bfs_buffers.solve(&slot.graph, problem, detail, cache, limits.time, &self.cancel)
    }

    fn run_ida(
        &self,
        problem: &Problem,
        detail: Detail,
        limits: SearchLimits,
    ) -> Result<Outcome, SolveError> {
        let policy = self.policy(limits);
        self.in_pool(|| self.shared.searcher.solve(&policy, problem, detail))?
    }

    fn policy(&self, limits: SearchLimits) -> SearchPolicy<'_> {
        SearchPolicy {
            cache: &self.shared.cache,
            forced_tier: self.tier,
            time_limit: limits.time,
            ceiling: limits.ceiling,
            boards_ahead: &self.shared.boards_ahead,
            easy_boards: EASY_BOARDS.take(),
            cancel: &self.cancel,
        }
    }
}

impl Solver {
    /// Returns the complete table for a goal, if it has been built.
    pub(crate) fn built_table(&self, transform: &GoalTransform) -> Option<&Arc<Distances>> {
        self.slot(transform)?.built_table()
    }

    /// Returns the complete table for a goal, and loads or builds it if need be.
    pub(crate) fn table(&self, transform: &GoalTransform) -> Result<&Arc<Distances>, SolveError> {
        match self.slot(transform) {
            Some(slot) => self.table_in(slot),
            None => Err(SolveError::NoCompleteTable { shape: transform.shape }),
        }
    }

    /// Returns the complete table for a goal if it has been built, or if solving this many boards
    /// makes it worth building now and it fits in the budget.
    pub(crate) fn table_for_batch(
        &self,
        transform: &GoalTransform,
        boards: usize,
    ) -> Option<&Arc<Distances>> {
        let slot = self.slot(transform)?;
        let should_build = match self.engine {
            Engine::Auto => slot.is_worth_building(boards, &self.shared.cache),
            Engine::Table => boards > 0,
            Engine::Bfs | Engine::Ida => false,
        };
        if should_build { self.table_in(slot).ok() } else { slot.built_table() }
    }

    fn slot(&self, transform: &GoalTransform) -> Option<&TableSlot> {
        self.shared.complete.slot(transform.shape, transform.home)
    }

    /// Returns a slot's table, and enters the pool only if getting the table takes threads.
    fn table_in<'a>(&self, slot: &'a TableSlot) -> Result<&'a Arc<Distances>, SolveError> {
        if let Some(table) = slot.built_table() {
            return Ok(table);
        }
        if !slot.needs_threads() {
            return slot.table(&self.shared.cache);
        }
        // The pool is entered before the slot is locked. The other way round, all of its workers
        // could be waiting for the slot, and none would be left to take this work.
        self.in_pool(|| slot.table(&self.shared.cache))?
    }

    /// Puts the pattern databases of `tier` in the store, with those of the lower tiers, which
    /// serve runs that are too small to pay for loading it. Returns the highest tier stored, if the
    /// shape has any.
    pub(crate) fn build_patterns(
        &self,
        transform: &GoalTransform,
        tier: Tier,
    ) -> Result<Option<Tier>, SolveError> {
        let cache = &self.shared.cache;
        let tables = TierTables { shape: transform.shape, home: transform.home };
        let Some(highest) = tables.tier_for(tier, cache) else { return Ok(None) };
        self.in_pool(|| tables.store_up_to(highest, cache))??;
        Ok(Some(highest))
    }
}

/// A large board whose Manhattan distance is at most this is nearly always solved at once.
const MAX_INSTANT_DISTANCE: u32 = 12;
/// Up to this distance, its search is nearly always short.
const MAX_SHORT_DISTANCE: u32 = 18;

/// What a board is likely to cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CostEstimate {
    /// The answer needs no search.
    Lookup,
    /// The search costs less than handing the board to another thread would.
    Nanoseconds,
    /// The search is short.
    Microseconds,
    /// The search may take any amount of time.
    Unbounded,
}

impl CostEstimate {
    /// Guesses the cost for a board that has no complete table, from how far its tiles must go.
    fn of_search(board: &Board, goal: &Board) -> CostEstimate {
        match manhattan(board, goal) {
            ..=MAX_INSTANT_DISTANCE => CostEstimate::Nanoseconds,
            distance if distance <= MAX_SHORT_DISTANCE => CostEstimate::Microseconds,
            _ => CostEstimate::Unbounded,
        }
    }
}

/// Solves a solvable board of one row or column, whose blank can only walk straight to its goal
/// cell.
fn solve_line(problem: &Problem) -> Outcome {
    let moves = problem.blank.abs_diff(problem.home);
    let mut outcome = Outcome::new(Status::Solved(moves as u32));
    outcome.solutions = 1;
    if moves > 0 {
        // The standard form of a line is a column.
        let towards_goal = if problem.blank < problem.home { Move::Down } else { Move::Up };
        let step = problem.user_move(towards_goal);
        outcome.path = vec![step; moves];
        outcome.first = vec![step];
    }
    outcome
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use super::*;
    use crate::puzzle::board::Goal;

    fn goal(size: &str) -> Board {
        Goal::Last.board(size.parse().unwrap()).unwrap()
    }

    fn solve(solver: &Solver, size: &str, cells: &[u8]) -> Status {
        let board = Board::from_cells(size.parse().unwrap(), cells).unwrap();
        solver.solve_to(&board, &goal(size), Detail::Count).unwrap().status
    }

    #[test]
    fn clones_share_tables_but_not_settings() {
        let solver = Solver::new();
        let mut clone = solver.clone();
        clone.set_time_limit(Some(Duration::from_secs(60)));
        clone.set_threads(NonZeroUsize::MIN);
        clone.set_cancel_token(CancelToken::new());
        clone.cancel();

        let transform = GoalTransform::new(&goal("3x3"));
        let table = clone.table(&transform).unwrap();
        assert!(Arc::ptr_eq(table, solver.built_table(&transform).unwrap()));
        assert_eq!(solver.options().time_limit, None);
        assert_eq!(solver.options().threads, None);
        assert!(clone.is_cancelled() && !solver.is_cancelled());

        let reversed: Vec<u8> = (0..49).rev().collect();
        assert!(matches!(solve(&clone, "7x7", &reversed), Status::Limit { .. }));
    }

    #[test]
    fn only_parallel_work_starts_the_pool_and_builds_take_its_size() {
        let threads = rayon::current_num_threads() + 1;
        let build_sizes = Arc::new(Mutex::new(Vec::new()));
        let observed = build_sizes.clone();
        let solver = Solver::with_options(SolverOptions {
            tier: Some(Tier::Small),
            threads: NonZeroUsize::new(threads),
            observer: Some(Arc::new(move |_| {
                observed.lock().unwrap().push(rayon::current_num_threads());
            })),
            ..SolverOptions::default()
        });
        let pool = solver.pool.as_ref().unwrap();

        let hardest = [8, 6, 7, 2, 5, 4, 3, 0, 1];
        assert_eq!(solve(&solver, "3x3", &hardest), Status::Solved(31));
        solver.table(&GoalTransform::new(&goal("3x3"))).unwrap();
        assert_eq!(solve(&solver, "3x3", &hardest), Status::Solved(31));
        assert!(!pool.is_started());

        let one_move = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 0, 11];
        assert_eq!(solve(&solver, "4x3", &one_move), Status::Solved(1));
        assert!(pool.is_started());
        let mut build_sizes = build_sizes.lock().unwrap();
        build_sizes.dedup();
        assert_eq!(*build_sizes, [threads]);
    }

    #[test]
    fn a_batch_gets_a_table_if_it_pays_and_fits() {
        let solver =
            Solver::with_options(SolverOptions { memory: Some(0), ..SolverOptions::default() });
        let has_table = |size, boards| {
            solver.table_for_batch(&GoalTransform::new(&goal(size)), boards).is_some()
        };
        assert!(!has_table("3x3", 10));
        assert!(has_table("3x3", 1000));
        assert!(has_table("3x3", 0));
        for size in ["1x9", "3x4", "4x4"] {
            assert!(!has_table(size, usize::MAX), "{size}");
        }
    }
}
