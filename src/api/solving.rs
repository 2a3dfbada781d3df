//! A solver's options, and shortest paths.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use etcetera::BaseStrategy;
use rayon::prelude::*;

use super::boards::goal_for;
use super::error::Error;
use crate::puzzle::board::{Board, Goal, Move};
use crate::puzzle::engine::{
    CancelToken, Detail, EffortLevel, Outcome, Puzzle, SolveError, Solver, SolverOptions,
};
use crate::puzzle::store::Store;

/// The folder in which the command keeps its tables: `TILEBATCH_CACHE_DIR`, or else `tilebatch` in
/// the user's cache folder. Give it to [`Solver::with_cache_dir`] to share them.
///
/// There is none for a user who has no home folder.
pub fn default_cache_dir() -> Option<PathBuf> {
    match std::env::var_os("TILEBATCH_CACHE_DIR") {
        Some(folder) if !folder.is_empty() => Some(folder.into()),
        _ => Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("tilebatch")),
    }
}

impl Solver {
    /// Gives up on a board after searching for this long: its outcome has a bound, but no moves.
    ///
    /// ```
    /// use std::time::Duration;
    /// use tilebatch::{Board, Goal, Solver};
    ///
    /// let reversed: Vec<u8> = (0..49).rev().collect();
    /// let solver = Solver::new().with_time_limit(Duration::from_millis(10));
    /// let outcome = solver.solve(&Board::new(7, 7, &reversed)?, &Goal::Last)?;
    /// assert!(outcome.is_solvable() && outcome.moves().is_none() && outcome.bound() > Some(200));
    /// # Ok::<(), tilebatch::Error>(())
    /// ```
    #[must_use]
    pub fn with_time_limit(mut self, limit: Duration) -> Solver {
        self.set_time_limit(Some(limit));
        self
    }

    /// Works on this many threads of its own, in place of the current rayon pool.
    #[must_use]
    pub fn with_threads(mut self, threads: NonZeroUsize) -> Solver {
        self.set_threads(threads);
        self
    }

    /// Lets another thread end this solver's work. Once the token is cancelled, the calls under
    /// way and all later ones give [`Error::Cancelled`]. A table that is being built is finished
    /// first.
    ///
    /// ```
    /// use tilebatch::{Board, CancelToken, Error, Goal, Solver};
    ///
    /// let hopeless = Board::new(7, 7, &(0..49).rev().collect::<Vec<u8>>())?;
    /// let token = CancelToken::new();
    /// let solver = Solver::new().with_cancel_token(token.clone());
    /// let search = std::thread::spawn(move || solver.count(&hopeless, &Goal::Last));
    /// token.cancel();
    /// assert_eq!(search.join().unwrap(), Err(Error::Cancelled));
    /// # Ok::<(), tilebatch::Error>(())
    /// ```
    #[must_use]
    pub fn with_cancel_token(mut self, token: CancelToken) -> Solver {
        self.set_cancel_token(token);
        self
    }

    /// Keeps large tables in this folder between runs. Several processes may share it.
    ///
    /// The solver that this returns starts with no tables in memory.
    #[must_use]
    pub fn with_cache_dir(self, folder: impl Into<PathBuf>) -> Solver {
        let store = Some(Store { folder: folder.into() });
        Solver::with_options(SolverOptions { store, ..self.options() })
    }

    /// Keeps its large tables within this many bytes, including what building them takes. The
    /// default is half of the free memory. A smaller budget means slower searches, and the same
    /// answers.
    ///
    /// The solver that this returns starts with no tables in memory.
    #[must_use]
    pub fn with_memory(self, bytes: u64) -> Solver {
        Solver::with_options(SolverOptions { memory: Some(bytes), ..self.options() })
    }

    /// Solves one board. An unsolvable board is an outcome, not an error.
    ///
    /// # Errors
    ///
    /// If the goal is a board of another shape, or the work is cancelled.
    pub fn solve(&self, board: &Board, goal: &Goal) -> Result<Outcome, Error> {
        self.outcome(board, &goal_for(board.shape(), goal)?, Detail::Path)
    }

    /// Finds a short path for any solvable board: see [`Outcome::short_path`]. The outcome has
    /// `moves` only if that path is proven to be optimal, as it always is for up to 16 cells.
    ///
    /// `effort` is a fixed amount of work from 1 to 5, and the command's default is 2. The time
    /// limit does not apply. From 2 on, boards of 17 to 25 cells use tables, if the memory budget
    /// allows.
    ///
    /// ```
    /// use tilebatch::{Board, Goal, Solver};
    ///
    /// let reversed: Vec<u8> = (0..49).rev().collect();
    /// let outcome = Solver::new().approximate(&Board::new(7, 7, &reversed)?, &Goal::Last, 1)?;
    /// let length = outcome.short_path().map(|path| path.len() as u32);
    /// assert!(outcome.moves().is_none() && length > outcome.bound());
    /// # Ok::<(), tilebatch::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there is no such effort, the goal is a board of another shape, or the work is cancelled.
    pub fn approximate(&self, board: &Board, goal: &Goal, effort: u8) -> Result<Outcome, Error> {
        let Some(level) = EffortLevel::new(effort) else {
            return Err(Error::InvalidRequest(format!("an effort is from 1 to 5, not {effort}")));
        };
        let goal = goal_for(board.shape(), goal)?;
        self.check_not_cancelled()?;
        let outcome = self.approximate_to(board, &goal, level).map_err(Error::from_solve)?;
        self.check_not_cancelled()?;
        Ok(outcome)
    }

    /// Finds every move that starts a shortest path, in dictionary order. A solved board has none,
    /// and neither has an unsolvable one. The result is `None` if the time limit is reached.
    ///
    /// ```
    /// use tilebatch::{Goal, Move, Solver};
    ///
    /// let moves = Solver::new().first_moves(&"0 3/2 1".parse()?, &Goal::Last)?;
    /// assert_eq!(moves, Some(vec![Move::Down, Move::Right]));
    /// # Ok::<(), tilebatch::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the goal is a board of another shape, or the work is cancelled.
    pub fn first_moves(&self, board: &Board, goal: &Goal) -> Result<Option<Vec<Move>>, Error> {
        let outcome = self.outcome(board, &goal_for(board.shape(), goal)?, Detail::FirstMoves)?;
        Ok(if outcome.has_reached_limit() { None } else { Some(outcome.first) })
    }

    /// Solves the boards in parallel, and keeps their order.
    ///
    /// ```
    /// use tilebatch::{Goal, Solver};
    ///
    /// let boards = ["867254301".parse()?, "213456780".parse()?];
    /// let outcomes = Solver::new().solve_all(&boards, &Goal::Last)?;
    /// assert_eq!(outcomes[0].moves(), Some(31));
    /// assert!(!outcomes[1].is_solvable());
    /// # Ok::<(), tilebatch::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The first error that [`Solver::solve`] gives for any of the boards.
    pub fn solve_all(&self, boards: &[Board], goal: &Goal) -> Result<Vec<Outcome>, Error> {
        let solve_group = |boards: &[Board]| match goal_for(boards[0].shape(), goal) {
            Ok(goal) if boards.iter().all(|board| board.shape() == goal.shape()) => {
                self.outcomes(boards, &goal, Detail::Path)
            }
            _ => boards.par_iter().map(|board| self.solve(board, goal)).collect(),
        };
        let solve_each = || {
            boards.par_chunks(Solver::group_len(boards.len())).flat_map_iter(solve_group).collect()
        };
        let outcomes: Vec<_> = self.in_pool(solve_each).map_err(Error::from_solve)?;
        outcomes.into_iter().collect()
    }

    /// Solves some boards of the goal's shape: the quick ones together, and the others in parallel.
    pub(super) fn outcomes(
        &self,
        boards: &[Board],
        goal: &Board,
        detail: Detail,
    ) -> Vec<Result<Outcome, Error>> {
        let puzzles = Vec::from_iter(boards.iter().map(|board| Puzzle::new(board, goal)));
        let outcomes = self.solve_together(&puzzles, detail).into_iter();
        outcomes.map(|outcome| self.unless_cancelled(outcome)).collect()
    }

    pub(super) fn outcome(
        &self,
        board: &Board,
        goal: &Board,
        detail: Detail,
    ) -> Result<Outcome, Error> {
        self.check_not_cancelled()?;
        self.unless_cancelled(self.solve_to(board, goal, detail))
    }

    /// To the engine, a cancelled search is one that has run out of time.
    fn unless_cancelled(&self, solved: Result<Outcome, SolveError>) -> Result<Outcome, Error> {
        let outcome = solved.map_err(Error::from_solve)?;
        self.check_not_cancelled()?;
        Ok(outcome)
    }

    pub(super) fn check_not_cancelled(&self) -> Result<(), Error> {
        if self.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }
}
