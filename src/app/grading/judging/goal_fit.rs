//! Looks for a goal under which answers would be right.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::Duration;

use crate::puzzle::board::{Board, Goal, GoalTransform, is_solvable};
use crate::puzzle::engine::{Solver, Status};
use crate::syntax::answer::{Answer, Claim};
use crate::verdict::{Case, Rules, Verdict};

/// A search that only serves a hint takes at most this long.
const HINT_SEARCH: Duration = Duration::from_secs(1);
/// The most rows that are examined for a pattern.
pub(super) const EXAMINED: usize = 48;
/// This many boards with the right parity and a possible length leave no doubt about the goal.
const ENOUGH_WITHOUT_SEARCH: usize = 8;
/// Boards of up to this many cells are solved at once.
const QUICK_CELLS: usize = 10;

/// The searches made for hints, which all sets of answers to the same boards share.
pub struct HintSearches<'a> {
    solver: &'a Solver,
    found: Mutex<HashMap<(Board, Board), Status>>,
}

impl<'a> HintSearches<'a> {
    pub fn new(solver: &'a Solver) -> HintSearches<'a> {
        HintSearches { solver, found: Mutex::default() }
    }

    fn truth(&self, board: &Board, goal: &Board) -> Option<Status> {
        let key = (board.clone(), goal.clone());
        // The lock is not held during a search, whose thread may take up another submission.
        let found = || self.found.lock().expect("no search has panicked");
        if let Some(&truth) = found().get(&key) {
            return Some(truth);
        }
        let truth = self.solver.count_briefly(board, goal, HINT_SEARCH).ok()?;
        found().insert(key, truth);
        Some(truth)
    }
}

#[derive(Clone, Copy)]
pub struct AnsweredBoard<'a> {
    pub board: &'a Board,
    pub answer: &'a Answer,
}

/// A named goal under which answers would be right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FittingGoal {
    pub name: &'static str,
    /// No answer was replayed or searched: each only has the right parity and a possible length.
    pub rests_on_parity: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fit {
    Wrong,
    RightByParity,
    Right,
}

impl Fit {
    fn if_right(self, is_right: bool) -> Fit {
        if is_right { self } else { Fit::Wrong }
    }
}

/// A goal other than `current` that makes nearly all the answers right.
pub fn goal_that_fits(
    rows: &[AnsweredBoard<'_>],
    current: &Board,
    rules: &Rules,
    searches: &HintSearches<'_>,
) -> Option<FittingGoal> {
    // Calling every board unsolvable would fit half of all goals.
    let has_moves = |answer: &Answer| {
        matches!(answer.claim(), Some(Claim::Moves(_))) || answer.boards.len() > 2
    };
    if !rows.iter().any(|row| has_moves(row.answer)) {
        return None;
    }
    let has_many_rows = rows.len() >= ENOUGH_WITHOUT_SEARCH;
    for (name, goal) in Goal::NAMED {
        let is_current = goal.board(current.shape()).as_ref() == Ok(current);
        let mut rests_on_parity = true;
        let fits = rows.iter().map(|&row| {
            let fit = fit(row, &goal, rules, searches, has_many_rows);
            rests_on_parity &= fit != Fit::Right;
            fit != Fit::Wrong
        });
        if !is_current && nearly_all(fits, rows.len()) {
            return Some(FittingGoal { name, rests_on_parity });
        }
    }
    None
}

fn fit(
    AnsweredBoard { board, answer }: AnsweredBoard<'_>,
    goal: &Goal,
    rules: &Rules,
    searches: &HintSearches<'_>,
    has_many_rows: bool,
) -> Fit {
    let Ok(goal) = goal.board(board.shape()) else { return Fit::Wrong };
    let mut case = Case::new(board.clone(), goal, Status::Unsolvable);
    if !is_solvable(board, &case.goal) {
        return Fit::RightByParity.if_right(rules.may_pass(&case, answer));
    }
    // A search on a large board may take long, so first see whether the answer is possible at all.
    let bound = GoalTransform::new(&case.goal).problem(board).manhattan();
    case.truth = Status::Limit { bound: bound as u32 };
    match (Rules { accept_longer: true, ..*rules }).judge(&case, answer).verdict {
        Verdict::Unknown if board.cells().len() > QUICK_CELLS && has_many_rows => {
            return Fit::RightByParity;
        }
        Verdict::Unknown => {}
        verdict => return Fit::Right.if_right(verdict == Verdict::Ok),
    }
    let Some(truth) = searches.truth(board, &case.goal) else { return Fit::Wrong };
    case.truth = truth;
    Fit::Right.if_right(rules.judge(&case, answer).is_ok())
}

/// Whether all of these `rows` results pass, but for the answers' own mistakes: one in ten, or one
/// of a few.
pub(super) fn nearly_all(results: impl Iterator<Item = bool>, rows: usize) -> bool {
    const FEWEST_WITH_A_MISTAKE: usize = 4;
    let allowed = if rows < FEWEST_WITH_A_MISTAKE { 0 } else { (rows / 10).max(1) };
    rows > 0 && results.filter(|passed| !passed).nth(allowed).is_none()
}

impl FittingGoal {
    /// Returns the words that say how little the fit rests on, if any are due.
    pub fn caveat(self) -> &'static str {
        if self.rests_on_parity { ", by parity alone" } else { "" }
    }
}
