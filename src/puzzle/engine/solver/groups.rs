//! Several boards in one call, so that their searches can share the vector lanes and overlap their
//! waits for memory.

use std::time::Duration;

use rayon::prelude::*;

use super::{EASY_BOARDS, Puzzle, SearchLimits, Solver, under_ceiling};
use crate::puzzle::board::{Board, GoalTransform, Problem, is_solvable, manhattan};
use crate::puzzle::engine::outcome::{Detail, Outcome, SolveError, Status};
use crate::puzzle::engine::shallow::{self, Reach};

/// A board's share of a group takes a few milliseconds at most, and is not held against its time
/// limit. So under a lower limit than this, boards are solved one by one.
const MIN_TIME_LIMIT_FOR_GROUPS: Duration = Duration::from_millis(100);

/// A board with a greater Manhattan distance than this is heavy.
const MAX_LIGHT_DISTANCE: u32 = 34;
const PLACES_OF_A_HEAVY_BOARD: usize = 12;

impl Solver {
    /// The most boards that `solve_quick_ones` is best given.
    pub(crate) const GROUP_LEN: usize = 256;

    /// Returns how many of so many boards make a group, so that each thread gets several groups.
    pub(crate) fn group_len(boards: usize) -> usize {
        const GROUPS_FOR_A_THREAD: usize = 4;
        (boards / rayon::current_num_threads() / GROUPS_FOR_A_THREAD).clamp(1, Solver::GROUP_LEN)
    }

    /// Returns how many of a group's places a board should take, so that no group takes long
    /// and threads get even shares.
    pub(crate) fn places_in_a_group(board: &Board, goal: &Board) -> usize {
        if manhattan(board, goal) > MAX_LIGHT_DISTANCE { PLACES_OF_A_HEAVY_BOARD } else { 1 }
    }

    /// Returns true if boards with this goal are solved faster by `solve_quick_ones` than alone.
    pub(crate) fn gains_from_groups(&self, transform: &GoalTransform, detail: Detail) -> bool {
        self.uses_ida(transform.shape)
            && detail <= Detail::Path
            && self.time_limit.is_none_or(|limit| limit >= MIN_TIME_LIMIT_FOR_GROUPS)
            && self.shared.searcher.has_views(transform.shape, transform.home)
    }

    /// Solves some boards of one shape: the quick ones together, and the others in parallel.
    pub(crate) fn solve_together(
        &self,
        puzzles: &[Puzzle<'_>],
        detail: Detail,
    ) -> Vec<Result<Outcome, SolveError>> {
        let Some(first) = puzzles.first() else { return Vec::new() };
        let is_grouped = self.gains_from_groups(&GoalTransform::new(first.goal), detail);
        let quick = if is_grouped && !self.is_cancelled() {
            self.solve_quick_ones(puzzles.iter().copied(), detail)
        } else {
            vec![None; puzzles.len()]
        };
        let finish = |(puzzle, quick): (&Puzzle<'_>, Option<Outcome>)| {
            let limits = SearchLimits { time: self.time_limit, ceiling: puzzle.ceiling };
            quick.map_or_else(|| self.solve_within(puzzle.board, puzzle.goal, detail, limits), Ok)
        };
        if quick.iter().filter(|outcome| outcome.is_none()).count() > 1 {
            puzzles.par_iter().zip(quick).map(finish).collect()
        } else {
            puzzles.iter().zip(quick).map(finish).collect()
        }
    }

    /// Solves, on one thread, those boards that are quickly done, each for its own goal. They must
    /// have one shape, for which `gains_from_groups` holds. The others are left for `solve_to`,
    /// which also reports any error.
    pub(crate) fn solve_quick_ones<'a>(
        &self,
        puzzles: impl Iterator<Item = Puzzle<'a>>,
        detail: Detail,
    ) -> Vec<Option<Outcome>> {
        let mut outcomes = Vec::with_capacity(Solver::GROUP_LEN);
        let mut problems = Vec::with_capacity(Solver::GROUP_LEN);
        let mut latest: Option<(&Board, GoalTransform)> = None;
        for Puzzle { board, goal, ceiling } in puzzles {
            let mut outcome = None;
            if self.starts_shallow(board.shape()) {
                outcome = shallow::solve(board, goal, detail, Reach::IN_A_GROUP)
                    .and_then(|outcome| under_ceiling(outcome, ceiling));
            }
            if outcome.is_none() && !is_solvable(board, goal) {
                outcome = Some(Outcome::new(Status::Unsolvable));
            }
            if outcome.is_some() {
                EASY_BOARDS.set(EASY_BOARDS.get() + 1);
            } else {
                latest.take_if(|(known, _)| *known != goal);
                let (_, transform) = latest.get_or_insert_with(|| (goal, GoalTransform::new(goal)));
                problems.push((outcomes.len(), transform.problem(board), ceiling));
            }
            outcomes.push(outcome);
        }

        let group_of =
            |problem: &Problem| (problem.home, (detail > Detail::Count).then_some(problem.moves));
        let mut sorted = Vec::from_iter(&problems);
        sorted.sort_by_key(|(_, problem, _)| group_of(problem));
        for group in sorted.chunk_by(|(_, one, _), (_, other, _)| group_of(one) == group_of(other))
        {
            let policy = self.policy(SearchLimits::of_time(self.time_limit));
            let members = Vec::from_iter(group.iter().map(|(_, problem, _)| problem));
            let ceilings = Vec::from_iter(group.iter().map(|&(.., ceiling)| *ceiling));
            let solved =
                self.shared.searcher.solve_quick_ones(&policy, &members, &ceilings, detail);
            for ((place, ..), outcome) in group.iter().zip(solved.unwrap_or_default()) {
                outcomes[*place] = outcome;
            }
        }
        outcomes
    }
}
