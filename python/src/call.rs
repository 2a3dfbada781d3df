//! One call's boards, and the ways to work through them.

use pyo3::prelude::*;
use rayon::prelude::*;
use tilebatch::internal::MAX_ALWAYS_OPTIMAL_CELLS;
use tilebatch::{Board, Count, Error, Goal, Outcome, Solver};

use crate::goals::{Goals, Puzzles};
use crate::options::Options;
use crate::session::{Session, check_room};

pub type Object<'py> = Bound<'py, PyAny>;

/// One board of up to this many cells takes less time than waking another thread.
const MAX_QUICK_CELLS: usize = 9;
/// Boards of up to this many cells are looked up, so they gain nothing from being solved together.
const MAX_TABLE_CELLS: usize = 12;
/// So many boards are solved together.
const BOARDS_AT_ONCE: usize = 4096;

/// The boards of one call, and the means to solve them.
pub struct Call {
    pub puzzles: Puzzles,
    pub session: Session,
    effort: Option<u8>,
}

impl Call {
    pub fn new(boards: &Object<'_>, options: &Options<'_>) -> PyResult<Call> {
        let puzzles = Puzzles::read(boards, options.goal.as_ref(), options.size)?;
        Ok(Call { puzzles, session: Session::new(boards.py(), options), effort: options.effort })
    }

    /// True if the work is done on the caller's thread, where rayon must not be used.
    pub fn is_quick(&self) -> bool {
        self.puzzles.is_one && self.puzzles.boards.cells().len() <= MAX_QUICK_CELLS
    }

    /// Does `work` for each board, in parallel. It also gets the board's index.
    pub fn map<T: Send + 'static>(
        self,
        py: Python<'_>,
        work: impl Fn(&Solver, usize, &Board, &Goal) -> Result<T, Error> + Send + Sync + 'static,
    ) -> PyResult<Vec<T>> {
        let is_quick = self.is_quick();
        let Call { puzzles, session, .. } = self;
        let work_on = move |solver: &Solver, puzzles: &Puzzles, index| {
            puzzles.with(index, |board, goal| work(solver, index, board, goal))
        };
        if is_quick {
            return Ok(vec![session.run_here(|solver| work_on(solver, &puzzles, 0))?]);
        }
        check_room::<T>(puzzles.boards.len())?;
        session.run(py, move |solver, cancel| {
            puzzles.check()?;
            let indices = (0..puzzles.boards.len()).into_par_iter();
            indices
                .map(|index| match cancel.is_cancelled() {
                    true => Err(Error::Cancelled),
                    false => work_on(solver, &puzzles, index),
                })
                .collect()
        })
    }

    /// Finds each board's path, and makes something of it. There is none for an unsolvable board,
    /// or at the time limit.
    pub fn map_paths<T: Send + 'static>(
        self,
        py: Python<'_>,
        make: impl Fn(&Board, &Outcome) -> T + Send + Sync + 'static,
    ) -> PyResult<Vec<T>> {
        let Puzzles { boards, goals, is_one } = &self.puzzles;
        let are_searched = boards.common_size().is_some_and(|size| size.cells() > MAX_TABLE_CELLS);
        let (Goals::Same(goal), None, true) = (goals, self.effort, are_searched && !is_one) else {
            let effort = self.effort;
            return self.map(py, move |solver, _, board, goal| match effort {
                Some(effort) => Ok(make(board, &solver.approximate(board, goal, effort)?)),
                None => Ok(make(board, &solver.solve(board, goal)?)),
            });
        };
        check_room::<T>(boards.len())?;
        let (goal, boards) = (goal.clone(), self.puzzles.boards);
        self.session.run(py, move |solver, _| {
            boards.check()?;
            let mut made = Vec::with_capacity(boards.len());
            while made.len() < boards.len() {
                let next = (made.len()..boards.len()).take(BOARDS_AT_ONCE);
                let some = next.map(|index| boards.get(index)).collect::<Result<Vec<_>, _>>()?;
                let outcomes = solver.solve_all(&some, &goal)?;
                made.extend(some.iter().zip(&outcomes).map(|(board, it)| make(board, it)));
            }
            Ok(made)
        })
    }

    pub fn count(self, py: Python<'_>) -> PyResult<Vec<i16>> {
        let puzzles = &self.puzzles;
        let are_small = puzzles
            .boards
            .common_size()
            .is_some_and(|size| size.cells() <= MAX_ALWAYS_OPTIMAL_CELLS);
        if let Some(effort) = self.effort
            && !are_small
        {
            return self.map(py, move |solver, _, board, goal| {
                Ok(match solver.approximate(board, goal, effort)?.short_path() {
                    Some(path) => path.len().try_into().expect("no path is so long"),
                    None => Count::UNSOLVABLE,
                })
            });
        }
        let (Some(size), Goals::Same(goal), false) =
            (puzzles.boards.common_size(), &puzzles.goals, puzzles.is_one)
        else {
            return self.map(py, |solver, _, board, goal| solver.count(board, goal).map(as_number));
        };
        let (goal, boards) = (goal.clone(), self.puzzles.boards);
        self.session.run(py, move |solver, _| {
            let mut counts = Vec::new();
            counts.try_reserve_exact(boards.len()).map_err(|_| Error::OutOfMemory)?;
            counts.resize(boards.len(), 0);
            solver.count_all(size.rows, size.cols, boards.cells(), &goal, &mut counts)?;
            Ok(counts)
        })
    }
}

pub fn as_number(count: Count) -> i16 {
    match count {
        Count::Moves(moves) => moves.try_into().expect("no path is so long"),
        Count::Unsolvable => Count::UNSOLVABLE,
        _ => Count::UNKNOWN,
    }
}
