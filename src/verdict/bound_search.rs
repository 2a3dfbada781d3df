//! Bounds a board's optimum from above and below, until its answers can be judged.

use std::collections::BTreeSet;
use std::time::Duration;

use super::rules::Case;
use super::ruling::Ruling;
use crate::puzzle::engine::{EffortLevel, MAX_ALWAYS_OPTIMAL_CELLS, SolveError, Solver, Status};
use crate::syntax::answer::{Answer, Claim};

/// The time that a large board gets, in case its optimum is easy to find.
const BRIEF_SEARCH: Duration = Duration::from_millis(250);
/// A search to this depth costs less than a short path does.
const QUICK_DEPTH: usize = 30;
/// A search that is this near to its end is finished sooner than tables for a short path are built.
const FEW_MORE_MOVES: usize = 4;

/// An answer that is right if its length is the optimum, which is not known yet.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct UnprovenLength {
    /// The answer's length. Any shorter path refutes it.
    pub length: usize,
    /// The longest path that a search needs to look for.
    pub ceiling: usize,
}

impl UnprovenLength {
    /// Returns the length that `answer` claims. `ruling` must be its own, with the verdict
    /// `Unknown`.
    pub fn of(answer: &Answer, ruling: &Ruling) -> UnprovenLength {
        let mut length = ruling.moves.unwrap_or(0) as usize;
        let has_path = !answer.paths().is_empty() || answer.boards.len() > 2;
        if has_path && (answer.claims.is_empty() || !answer.counts_stand_apart) {
            // The path itself shows that its length is enough, which saves the largest iteration.
            return UnprovenLength { length, ceiling: length.saturating_sub(2) };
        }
        for claim in &answer.claims {
            if let Claim::Moves(count) = claim {
                length = length.max(*count as usize);
            }
        }
        UnprovenLength { length, ceiling: length }
    }
}

/// A search for bounds on one board's optimum, which records them in the case.
pub struct BoundSearch<'a> {
    pub case: &'a mut Case,
    pub unproven: &'a BTreeSet<UnprovenLength>,
    pub solver: &'a Solver,
}

impl BoundSearch<'_> {
    /// Searches until every length is proved or refuted, by the cheapest means first. Each step
    /// does nothing once that is so.
    pub fn run(&mut self) -> Result<(), SolveError> {
        if self.case.board.cells().len() <= MAX_ALWAYS_OPTIMAL_CELLS {
            return self.search(usize::MAX, None);
        }
        self.search(QUICK_DEPTH, None)?;
        self.find_short_path(EffortLevel::LOWEST)?;
        self.search(usize::MAX, Some(BRIEF_SEARCH))?;
        if self.open_range().is_some_and(|(bound, ceiling)| ceiling - bound <= FEW_MORE_MOVES) {
            self.search(usize::MAX, None)?;
            self.find_short_path(EffortLevel::default())
        } else {
            self.find_short_path(EffortLevel::default())?;
            self.search(usize::MAX, None)
        }
    }

    /// Looks only for short paths, for a board whose search has reached the time limit.
    pub fn run_without_search(&mut self) -> Result<(), SolveError> {
        self.find_short_path(EffortLevel::LOWEST)?;
        self.find_short_path(EffortLevel::default())
    }

    /// Searches briefly for an optimum that no verdict needs, but that a report would like to show.
    pub fn find_optimum_briefly(&mut self) -> Result<(), SolveError> {
        if self.is_decided() && matches!(self.case.truth, Status::Limit { .. }) {
            let found =
                self.solver.count_briefly(&self.case.board, &self.case.goal, BRIEF_SEARCH)?;
            if let Status::Solved(_) = found {
                self.case.truth = found;
            }
        }
        Ok(())
    }

    /// True if a short path has shown one of the answers to be too long.
    pub fn has_refuted_any(&self) -> bool {
        let Some(known) = self.case.upper_bound else { return false };
        self.unproven.iter().any(|claimed| claimed.length > known as usize)
    }

    /// True if every length is proved or refuted.
    pub fn is_decided(&self) -> bool {
        self.open_range().is_none()
    }

    /// Returns the least and the greatest length of the paths that are still to be looked for.
    fn open_range(&self) -> Option<(usize, usize)> {
        let Status::Limit { bound } = self.case.truth else { return None };
        let known = self.case.upper_bound.map_or(usize::MAX, |moves| moves as usize);
        let unrefuted = self.unproven.iter().filter(|claimed| claimed.length <= known);
        let ceiling = unrefuted.map(|claimed| claimed.ceiling).max()?.min(known.saturating_sub(2));
        if bound as usize <= ceiling { Some((bound as usize, ceiling)) } else { None }
    }

    fn search(&mut self, most_moves: usize, time: Option<Duration>) -> Result<(), SolveError> {
        if let Some((bound, ceiling)) = self.open_range()
            && bound <= most_moves
        {
            let Case { board, goal, .. } = &*self.case;
            let found = self.solver.count_up_to(board, goal, ceiling.min(most_moves), time)?;
            self.record(found);
        }
        Ok(())
    }

    fn find_short_path(&mut self, level: EffortLevel) -> Result<(), SolveError> {
        // A small board's short path is its optimal one, which would take no heed of the time limit.
        if self.is_decided() || self.case.board.cells().len() <= MAX_ALWAYS_OPTIMAL_CELLS {
            return Ok(());
        }
        let outcome = self.solver.approximate_to(&self.case.board, &self.case.goal, level)?;
        if let Some(path) = outcome.short_path() {
            let moves = path.len() as u32;
            self.case.upper_bound = Some(self.case.upper_bound.unwrap_or(moves).min(moves));
        }
        self.record(outcome.status);
        Ok(())
    }

    fn record(&mut self, found: Status) {
        let (Status::Limit { bound: old }, Status::Limit { bound: new }) = (self.case.truth, found)
        else {
            self.case.truth = found;
            return;
        };
        let bound = old.max(new);
        let is_proven = self.case.upper_bound == Some(bound);
        self.case.truth = if is_proven { Status::Solved(bound) } else { Status::Limit { bound } };
    }
}
