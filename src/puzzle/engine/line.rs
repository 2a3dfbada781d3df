//! Boards of one row or column, where the blank can only walk straight to its goal cell.

use super::outcome::{Outcome, Status};
use crate::puzzle::board::{Move, Problem};

/// Solves a line, which must be solvable.
pub fn solve(problem: &Problem) -> Outcome {
    let moves = problem.blank.abs_diff(problem.home);
    let mut outcome = Outcome::new(Status::Solved(moves as u32));
    outcome.solutions = 1;
    if moves > 0 {
        // The standard form of a line is a column.
        let towards_goal = if problem.blank < problem.home { Move::Down } else { Move::Up };
        let step = problem.steps().find(|step| step.standard == towards_goal);
        let step = step.expect("every standard move is one of the user's").user;
        outcome.path = vec![step; moves];
        outcome.first = vec![step];
    }
    outcome
}
