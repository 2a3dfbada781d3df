//! What the pipeline's workers keep of each board for a comparison.
//!
//! It is little more than the result. Whoever needs a board's text reads its row again, so rows
//! whose answers are right cost next to nothing.

use std::collections::VecDeque;

use crate::app::diagnostic::Cause;
use crate::app::grading::answers::{BoardList, PuzzleRef};
use crate::app::grading::judging::CountTexts;
use crate::app::lookup::{Block, Template};
use crate::app::pipeline::{Needs, RowHandler};
use crate::app::read::Row;
use crate::app::write::WriteError;
use crate::puzzle::board::Board;
use crate::puzzle::engine::{Outcome, Status};
use crate::puzzle::kernels::Distance;

/// The results of one piece of the input.
#[derive(Default)]
pub struct SolvedBatch {
    pub distances: Vec<Distance>,
    /// What stands behind each distance that is `Distance::OTHER`.
    pub others: VecDeque<OtherTruth>,
    /// For each row, whether the input's own count column has exactly the right count.
    pub has_right_count: Vec<bool>,
    /// It is empty unless the boards are kept.
    pub boards: BoardList,
}

pub enum OtherTruth {
    Status(Status),
    /// The row is no board, for this reason.
    Invalid(String),
}

impl SolvedBatch {
    pub fn clear(&mut self) {
        self.distances.clear();
        self.others.clear();
        self.has_right_count.clear();
        self.boards.clear();
    }
}

pub struct TruthKeeper<'a> {
    pub needs: Needs,
    /// The input's one column of answers, if that holds plain counts.
    pub count_column: Option<usize>,
    /// Every board will be needed, as it is to replay a path.
    pub keeps_boards: bool,
    pub counts: &'a CountTexts,
}

impl RowHandler for TruthKeeper<'_> {
    type Batch = SolvedBatch;
    /// The goal of the template's rows, unless each has its own.
    type BlockHandler = Board;

    fn needs(&self) -> Needs {
        self.needs
    }

    fn add_solved(
        &self,
        row: &Row,
        outcome: &Outcome,
        truths: &mut SolvedBatch,
    ) -> Result<(), WriteError> {
        let distance = Distance::of(outcome.status);
        truths.distances.push(distance);
        if distance == Distance::OTHER {
            truths.others.push_back(OtherTruth::Status(outcome.status));
        }
        if let Some(column) = self.count_column {
            // A JSON object with a field that the first rows lack may have a path in it.
            let is_right = self.counts.is_right(row.fields.get(column), distance)
                && row.fields.extra_keys.is_empty();
            truths.has_right_count.push(is_right);
        }
        if self.keeps_boards {
            truths.boards.push(PuzzleRef::new(&row.board, &row.goal, b""));
        }
        Ok(())
    }

    fn add_invalid(
        &self,
        _: &Row,
        problem: &Cause,
        truths: &mut SolvedBatch,
    ) -> Result<(), WriteError> {
        truths.distances.push(Distance::OTHER);
        truths.others.push_back(OtherTruth::Invalid(problem.message()));
        if self.count_column.is_some() {
            truths.has_right_count.push(false);
        }
        if self.keeps_boards {
            truths.boards.push(PuzzleRef::new(&Board::placeholder(), &Board::placeholder(), b""));
        }
        Ok(())
    }

    fn learn(&self, _: &Template, row: &Row, _: &[u8]) -> Option<Board> {
        Some(row.goal.clone())
    }

    fn add_block(&self, goal: &Board, block: &Block<'_>, truths: &mut SolvedBatch) -> usize {
        truths.distances.extend_from_slice(block.distances);
        if let Some(column) = self.count_column {
            let is_right = |(row, &distance): (usize, &Distance)| {
                block.field(row, column).is_some_and(|field| self.counts.is_right(field, distance))
            };
            truths.has_right_count.extend(block.distances.iter().enumerate().map(is_right));
        }
        if self.keeps_boards {
            let (mut board, mut goal) = (Board::placeholder(), goal.clone());
            for row in 0..block.distances.len() {
                block.reader.fill_board(row, &mut board);
                block.reader.fill_own_goal(row, &mut goal);
                truths.boards.push(PuzzleRef::new(&board, &goal, b""));
            }
        }
        block.distances.len()
    }
}
