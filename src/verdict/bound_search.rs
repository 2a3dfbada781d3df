//! Narrows down the truth about a board, from above and below, until its answers can be judged.

use std::collections::BTreeSet;
use std::time::Duration;

use super::rules::Case;
use super::ruling::Ruling;
use crate::puzzle::engine::{EffortLevel, MAX_ALWAYS_OPTIMAL_CELLS, SolveError, Solver, Status};
use crate::syntax::answer::{Answer, Claim};

/// A large board gets this long, in case its optimum is easy to find.
const BRIEF_SEARCH: Duration = Duration::from_millis(250);
/// A search to this depth costs less than a short path does.
const QUICK_DEPTH: usize = 30;
/// A search that is this near to its end is finished sooner than tables for a short path are built.
const FEW_MORE_MOVES: usize = 4;

/// An answer that is right if its length is the optimum, which is not known yet.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct UnprovenLength {
    /// Any path that is shorter than this refutes the answer.
    pub length: usize,
    /// No search needs to look for longer paths than this.
    pub ceiling: usize,
}

impl UnprovenLength {
    /// The ruling must be the answer's, and its verdict `Unknown`.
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

/// The work on one board, which leaves what it finds in the case.
pub struct BoundSearch<'a> {
    pub case: &'a mut Case,
    pub doubts: &'a BTreeSet<UnprovenLength>,
    pub solver: &'a Solver,
}

impl BoundSearch<'_> {
    /// Tries the cheapest means first. Each step does nothing once no doubt is left.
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

    /// This is all that can still be done for a board whose search has reached the time limit.
    pub fn run_without_search(&mut self) -> Result<(), SolveError> {
        self.find_short_path(EffortLevel::LOWEST)?;
        self.find_short_path(EffortLevel::default())
    }

    /// Searches briefly for an optimum that no verdict needs, but that a report would like to show.
    pub fn glance_at_optimum(&mut self) -> Result<(), SolveError> {
        if self.is_settled() && matches!(self.case.truth, Status::Limit { .. }) {
            let found =
                self.solver.count_briefly(&self.case.board, &self.case.goal, BRIEF_SEARCH)?;
            if let Status::Solved(_) = found {
                self.case.truth = found;
            }
        }
        Ok(())
    }

    /// Whether a short path has shown one of the answers to be too long.
    pub fn has_refuted_any(&self) -> bool {
        let Some(known) = self.case.upper_bound else { return false };
        self.doubts.iter().any(|doubt| doubt.length > known as usize)
    }

    pub fn is_settled(&self) -> bool {
        self.open_range().is_none()
    }

    /// The least and the greatest length of the paths that are still to be looked for.
    fn open_range(&self) -> Option<(usize, usize)> {
        let Status::Limit { bound } = self.case.truth else { return None };
        let known = self.case.upper_bound.map_or(usize::MAX, |moves| moves as usize);
        let unrefuted = self.doubts.iter().filter(|doubt| doubt.length <= known);
        let ceiling = unrefuted.map(|doubt| doubt.ceiling).max()?.min(known.saturating_sub(2));
        if bound as usize <= ceiling { Some((bound as usize, ceiling)) } else { None }
    }

    fn search(&mut self, most_moves: usize, time: Option<Duration>) -> Result<(), SolveError> {
        if let Some((bound, ceiling)) = self.open_range()
            && bound <= most_moves
        {
            let Case { board, goal, .. } = &*self.case;
            let found = self.solver.count_up_to(board, goal, ceiling.min(most_moves), time)?;
            self.learn(found);
        }
        Ok(())
    }

    fn find_short_path(&mut self, level: EffortLevel) -> Result<(), SolveError> {
        // A small board's short path is its optimal one, which would take no heed of the time limit.
        if self.is_settled() || self.case.board.cells().len() <= MAX_ALWAYS_OPTIMAL_CELLS {
            return Ok(());
        }
        let outcome = self.solver.approximate_to(&self.case.board, &self.case.goal, level)?;
        if let Some(path) = outcome.short_path() {
            let moves = path.len() as u32;
            self.case.upper_bound = Some(self.case.upper_bound.unwrap_or(moves).min(moves));
        }
        self.learn(outcome.status);
        Ok(())
    }

    fn learn(&mut self, found: Status) {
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
