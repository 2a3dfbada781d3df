//! Boards with many answers each. The board is asked once for each of them.

use std::collections::VecDeque;

use super::questions::{Question, QuestionList};
use crate::app::grading::answers::{Attempt, SubmittedAnswer};
use crate::syntax::text::TextIndex;

/// The answers that are next to be judged, each with its question.
#[derive(Default)]
pub struct Attempts {
    questions: QuestionList,
    answers: VecDeque<SubmittedAnswer>,
    rows: u64,
    /// The latest row's board, and how many answers each board has had.
    board: usize,
    counts: Vec<u32>,
    /// The boards whose rows bring their own answers, by what tells them apart.
    names: TextIndex,
}

impl Attempts {
    /// Starts a row whose board is one of its own.
    pub fn begin_board(&mut self) {
        self.rows += 1;
        self.board = self.counts.len();
        self.counts.push(0);
    }

    /// Starts a row that has its answers beside it. Rows with the same `--key`, or else with the
    /// same first id, board and goal, are attempts at one board.
    pub fn begin_row(&mut self, question: &Question, has_key: bool) {
        let puzzle = question.puzzle();
        let name = match has_key {
            true => question.keys.clone(),
            false => [puzzle.start, puzzle.goal, puzzle.key(0)].concat(),
        };
        if let Some(board) = self.names.find(&name) {
            (self.rows, self.board) = (self.rows + 1, board);
        } else {
            self.names.push(&name);
            self.begin_board();
        }
    }

    /// Adds an answer to the latest row's board, and the others that stand in a list with it.
    pub fn add(&mut self, question: &Question, mut first: SubmittedAnswer) {
        let later = std::mem::take(&mut first.later_attempts);
        let kept = first.kept.clone();
        let later = later.into_iter().map(|it| SubmittedAnswer { kept: kept.clone(), ..it });
        for submitted in [first].into_iter().chain(later) {
            self.counts[self.board] += 1;
            self.push(question, submitted);
        }
    }

    /// Ends the latest row. A board without any answer is still judged once.
    pub fn end_row(&mut self, question: &Question) {
        if self.counts[self.board] == 0 {
            self.push(question, SubmittedAnswer::default());
        }
    }

    fn push(&mut self, question: &Question, submitted: SubmittedAnswer) {
        let (row, board, number) = (self.rows, self.board as u32, self.counts[self.board]);
        self.questions.push(question);
        self.answers.push_back(SubmittedAnswer {
            attempt: Some(Attempt { row, board, number }),
            ..submitted
        });
    }

    /// Returns how many answers are waiting.
    pub fn len(&self) -> usize {
        self.answers.len()
    }

    /// Takes out the waiting answers, with a question for each.
    pub fn take(&mut self) -> (QuestionList, VecDeque<SubmittedAnswer>) {
        (std::mem::take(&mut self.questions), std::mem::take(&mut self.answers))
    }
}
