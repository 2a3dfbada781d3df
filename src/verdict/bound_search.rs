//! Bounds a board's optimum from above and below, until its answers can be judged.

use std::collections::BTreeSet;
use std::time::Duration;

use super::rules::Case;
use super::ruling::Ruling;
use crate::puzzle::board::Move;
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
        let has_path = !answer.paths().is_empty() || answer.shows_run();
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
    /// An earlier brief search may have failed, but the solver may have better tables by now.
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

/// Returns the first of some legal moves that is on no shortest path, from 1. There is none if all are,
/// or if brief searches cannot tell.
pub fn first_detour(case: &Case, moves: &[Move], solver: &Solver) -> Option<usize> {
    let Status::Solved(least) = case.truth else { return None };
    let is_on_course = |made: usize| {
        let Some(left) = (least as usize).checked_sub(made) else { return Some(false) };
        let board =
            moves[..made].iter().try_fold(case.board.clone(), |it, &step| it.moved(step))?;
        match solver.count_up_to(&board, &case.goal, left, Some(BRIEF_SEARCH)).ok()? {
            Status::Solved(found) => Some(found as usize == left),
            Status::Limit { bound } if bound as usize > left => Some(false),
            _ => None,
        }
    };
    // A path that has left the shortest ones never comes back, so halving finds the place.
    let (mut on_course, mut astray) = (0, moves.len().min(least as usize + 1) + 1);
    while astray - on_course > 1 {
        let middle = on_course.midpoint(astray);
        *(if is_on_course(middle)? { &mut on_course } else { &mut astray }) = middle;
    }
    (astray <= moves.len()).then_some(astray)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::board::Board;
    use crate::verdict::{Rules, Verdict};

    fn case(bound: u32, upper_bound: Option<u32>) -> Case {
        let [board, goal] = ["1 2 3/0 4 5", "1 2 3/4 5 0"].map(|text| text.parse().unwrap());
        Case { board, goal, truth: Status::Limit { bound }, upper_bound }
    }

    #[test]
    fn every_count_is_decided_as_breadth_first_search_decides_it() {
        let (solver, goal) = (Solver::new(), case(0, None).goal);
        let mut boards: Vec<(Board, u32)> = vec![(goal.clone(), 0)];
        for next in 0..360 {
            let (board, depth) = boards[next].clone();
            for moved in Move::ALL.into_iter().filter_map(|step| board.moved(step)) {
                if boards.iter().all(|(seen, _)| *seen != moved) {
                    boards.push((moved, depth + 1));
                }
            }
        }
        for (board, depth) in boards.into_iter().filter(|&(_, depth)| depth >= 2).step_by(7) {
            for count in [depth - 2, depth, depth + 2] {
                let mut answer = Answer::default();
                answer.claims.push(Claim::Moves(count.into()));
                let mut case = Case { board: board.clone(), ..case(depth % 2, None) };
                let ruling = Rules::default().judge(&case, &answer);
                assert_eq!(ruling.verdict, Verdict::Unknown);
                let unproven = &BTreeSet::from([UnprovenLength::of(&answer, &ruling)]);
                BoundSearch { case: &mut case, unproven, solver: &solver }.run().unwrap();
                let expected = if count == depth { Verdict::Ok } else { Verdict::Wrong };
                assert_eq!(Rules::default().judge(&case, &answer).verdict, expected, "{board}");
            }
        }
    }

    #[test]
    fn the_first_detour_is_the_first_move_that_gains_nothing() {
        let case = Case { truth: Status::Solved(2), ..case(0, None) };
        for (path, step) in [
            ("", None),
            ("r", None),
            ("rr", None),
            ("udrr", Some(1)),
            ("rlrr", Some(2)),
            ("rrud", Some(3)),
        ] {
            let moves = Vec::from_iter(path.chars().map(|it| Move::ALL["dlru".find(it).unwrap()]));
            assert_eq!(first_detour(&case, &moves, &Solver::new()), step, "{path}");
        }
    }

    #[test]
    fn a_path_needs_a_shallower_search_than_a_count() {
        let ceiling = |answer: &Answer| {
            UnprovenLength::of(answer, &Ruling { moves: Some(6), ..Ruling::OK }).ceiling
        };
        let mut answer = Answer::default();
        answer.claims.push(Claim::Moves(6));
        assert_eq!(ceiling(&answer), 6);
        answer.add_path().directions.extend([Move::Up; 6]);
        assert_eq!(ceiling(&answer), 4);
        answer.counts_stand_apart = true;
        answer.claims[0] = Claim::Moves(8);
        assert_eq!(ceiling(&answer), 8);
    }

    #[test]
    fn only_lengths_between_the_bounds_are_searched_for() {
        let solver = &Solver::new();
        let unproven = &[20, 30].map(|length| UnprovenLength { length, ceiling: length }).into();
        for (bound, upper_bound, range, has_refuted) in [
            (10, None, Some((10, 30)), false),
            (30, None, Some((30, 30)), false),
            (32, None, None, false),
            (10, Some(30), Some((10, 28)), false),
            (10, Some(28), Some((10, 20)), true),
            (10, Some(18), None, true),
        ] {
            let search = BoundSearch { case: &mut case(bound, upper_bound), unproven, solver };
            assert_eq!((search.open_range(), search.has_refuted_any()), (range, has_refuted));
        }
    }

    #[test]
    fn the_lower_bound_only_rises_and_is_the_optimum_once_it_meets_the_upper() {
        let (unproven, solver) = (&BTreeSet::new(), &Solver::new());
        let mut search = BoundSearch { case: &mut case(10, Some(14)), unproven, solver };
        search.record(Status::Limit { bound: 8 });
        assert_eq!(search.case.truth, Status::Limit { bound: 10 });
        search.record(Status::Limit { bound: 14 });
        assert_eq!(search.case.truth, Status::Solved(14));
    }
}
