//! Picks an engine for each board, and runs it.

use std::cell::Cell;
use std::time::Duration;

use super::{SharedTables, Solver};
use crate::puzzle::board::{Board, GoalTransform, Problem, Shape, is_solvable};
use crate::puzzle::engine::approximate::{EffortLevel, MAX_ALWAYS_OPTIMAL_CELLS};
use crate::puzzle::engine::complete_tables::{MAX_SERIAL_CELLS, TableSlot};
use crate::puzzle::engine::effort::CostEstimate;
use crate::puzzle::engine::error::SolveError;
use crate::puzzle::engine::ida::SearchPolicy;
use crate::puzzle::engine::options::Engine;
use crate::puzzle::engine::outcome::{Detail, Outcome, Status};
use crate::puzzle::engine::{bfs, ida, line, shallow, table};
use crate::puzzle::tables::MAX_GRAPH_CELLS;

/// Where one board's search gives up.
#[derive(Clone, Copy)]
struct Limits {
    time: Option<Duration>,
    ceiling: usize,
}

thread_local! {
    /// The boards that the shallow search has answered since this thread last ran IDA*. Without
    /// them, a few hard boards among many easy ones would seem to call for large tables.
    static EASY_BOARDS: Cell<u64> = const { Cell::new(0) };
}

impl Solver {
    /// Tells whether solving one board of this shape might use a rayon pool.
    pub(crate) fn needs_threads(&self, shape: Shape) -> bool {
        shape.cells() > MAX_SERIAL_CELLS || self.engine == Engine::Ida
    }

    /// Tells what the next board with this goal is likely to cost.
    pub(crate) fn effort(&self, transform: &GoalTransform) -> CostEstimate {
        if transform.shape.is_line() || self.built_table(transform).is_some() {
            CostEstimate::Lookup
        } else if transform.shape.cells() <= MAX_SERIAL_CELLS {
            CostEstimate::Microseconds
        } else {
            CostEstimate::Unbounded
        }
    }

    /// Tells what this board is likely to cost. `transform` must be that of `goal`.
    pub(crate) fn effort_for(
        &self,
        board: &Board,
        goal: &Board,
        transform: &GoalTransform,
    ) -> CostEstimate {
        match self.effort(transform) {
            CostEstimate::Unbounded if self.starts_shallow(board.shape()) => {
                CostEstimate::of_search(board, goal)
            }
            effort => effort,
        }
    }

    /// Tells whether the shallow search comes before IDA* with its tables.
    fn starts_shallow(&self, shape: Shape) -> bool {
        let uses_ida = match self.engine {
            Engine::Auto => shape.cells() > MAX_GRAPH_CELLS,
            Engine::Ida => true,
            Engine::Bfs | Engine::Table => false,
        };
        uses_ida && self.tier.is_none() && !shape.is_line() && !self.is_cancelled()
    }

    /// Solves one board. The goal must have the board's shape.
    pub(crate) fn solve_to(
        &self,
        board: &Board,
        goal: &Board,
        detail: Detail,
    ) -> Result<Outcome, SolveError> {
        self.solve_within(
            board,
            goal,
            detail,
            Limits { time: self.time_limit, ceiling: usize::MAX },
        )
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
        Ok(match table::count(distances, transform, board) {
            Status::Solved(_) if detail > Detail::Count => {
                table::solve(distances, &transform.problem(board), detail)
            }
            status => Outcome::new(status),
        })
    }

    /// Finds a path for any solvable board, in a fixed amount of work and with no time limit. Unless
    /// it is proven to be optimal, it is the outcome's `short_path`.
    pub(crate) fn approximate_to(
        &self,
        board: &Board,
        goal: &Board,
        level: EffortLevel,
    ) -> Result<Outcome, SolveError> {
        if board.cells().len() <= MAX_ALWAYS_OPTIMAL_CELLS {
            return self.solve_within(
                board,
                goal,
                Detail::Path,
                Limits { time: None, ceiling: usize::MAX },
            );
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
        let limits = Limits { time: time.into_iter().chain(self.time_limit).min(), ceiling };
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
        Some(match GoalTransform::new(goal).problem(board).manhattan() {
            0 => Status::Solved(0),
            bound => Status::Limit { bound: bound as u32 },
        })
    }

    fn solve_within(
        &self,
        board: &Board,
        goal: &Board,
        detail: Detail,
        limits: Limits,
    ) -> Result<Outcome, SolveError> {
        // Past the ceiling, what is reported is the bound that IDA* proves.
        if self.starts_shallow(board.shape())
            && let Some(outcome) = shallow::solve(board, goal, detail)
            && outcome.moves().is_none_or(|moves| moves as usize <= limits.ceiling)
        {
            EASY_BOARDS.set(EASY_BOARDS.get() + 1);
            return Ok(outcome);
        }
        if !is_solvable(board, goal) {
            return Ok(Outcome::new(Status::Unsolvable));
        }
        let problem = GoalTransform::new(goal).problem(board);
        if problem.shape.is_line() {
            return Ok(line::solve(&problem));
        }
        let slot = self.shared.complete.slot(problem.shape, problem.home);
        match (self.engine, slot) {
            (Engine::Ida, _) | (Engine::Auto, None) => self.run_ida(&problem, detail, limits),
            (Engine::Bfs | Engine::Table, None) => {
                Err(SolveError::TooLargeForEngine { shape: board.shape() })
            }
            (Engine::Bfs, Some(slot)) => self.run_bfs(slot, &problem, detail, limits),
            (Engine::Table, Some(slot)) => Ok(table::solve(self.table_in(slot)?, &problem, detail)),
            (Engine::Auto, Some(slot)) => {
                if let Some(distances) = slot.built_table() {
                    return Ok(table::solve(distances, &problem, detail));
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
        limits: Limits,
    ) -> Result<Outcome, SolveError> {
        if slot.is_worth_building(0, &self.shared.cache) {
            match self.table_in(slot) {
                Ok(distances) => return Ok(table::solve(distances, problem, detail)),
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
        limits: Limits,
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
        limits: Limits,
    ) -> Result<Outcome, SolveError> {
        let policy = SearchPolicy {
            cache: &self.shared.cache,
            forced_tier: self.tier,
            time_limit: limits.time,
            ceiling: limits.ceiling,
            boards_ahead: &self.shared.boards_ahead,
            easy_boards: EASY_BOARDS.take(),
            cancel: &self.cancel,
        };
        self.in_pool(|| ida::solve(&self.shared.tier_selectors, &policy, problem, detail))?
    }
}
