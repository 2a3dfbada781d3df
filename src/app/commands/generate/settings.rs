use std::path::PathBuf;

use super::style::BoardStyle;
use crate::app::write::ResultOptions;
use crate::puzzle::board::Board;
use crate::puzzle::engine::{Detail, Outcome, Solver};
use crate::puzzle::generate::{GenerateError, Request};

pub struct Settings {
    pub goal: Board,
    pub request: Request,
    pub output: Option<PathBuf>,
    pub results: ResultOptions,
    /// Write bare boards, with no answers.
    pub only_boards: bool,
    /// How bare boards and the inputs of cases are written.
    pub style: BoardStyle,
    /// How the blank is written.
    pub blank: Vec<u8>,
    pub cases: Option<Cases>,
}

/// Where a judge's test cases go.
pub struct Cases {
    pub folder: PathBuf,
    pub layout: CaseLayout,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CaseLayout {
    #[default]
    Flat,
    Kattis,
}

impl Settings {
    /// What stands between a board's rows. A square needs no marks to show its shape.
    pub(super) fn row_mark(&self) -> u8 {
        if self.goal.rows() == self.goal.cols() { b' ' } else { b'/' }
    }

    pub(super) fn write_board(&self, board: &Board, out: &mut Vec<u8>) {
        board.write(&self.blank, self.row_mark(), out);
    }

    /// Leaving out a hard board would bias the set, so running out of time is an error.
    pub(super) fn solve(
        &self,
        solver: &Solver,
        board: &Board,
        detail: Detail,
    ) -> Result<Outcome, GenerateError> {
        let outcome = solver.solve_to(board, &self.goal, detail)?;
        if outcome.has_reached_limit() {
            return Err(GenerateError::TimeLimit { board: board.clone().into() });
        }
        Ok(outcome)
    }
}
