//! The verdicts as a comparison hands them to a command, and statistics over them.

use std::collections::BTreeMap;

use super::questions::Question;
use crate::app::diagnostic::{Diagnostic, Message};
use crate::app::grading::answers::SubmittedAnswer;
use crate::puzzle::engine::Status;
use crate::verdict::{Case, Rules, Ruling, disagreement};

/// The verdict on one board, or on an answer that has none.
pub struct Finding<'a> {
    /// The row, counted from 1. Answers beyond the boards go on counting.
    pub row: u64,
    pub question: Option<&'a Question>,
    pub submitted: &'a SubmittedAnswer,
    pub ruling: Ruling,
    pub rules: &'a Rules,
}

impl Finding<'_> {
    /// Returns the board with what is known of it, unless there is none or it is malformed.
    pub fn case(&self) -> Option<&Case> {
        self.question.filter(|question| question.problem.is_none()).map(|question| &question.case)
    }

    /// Returns the reason for the verdict in words, with both claims if two disagree.
    pub fn detail(&self) -> String {
        let failed = self.case().filter(|_| !self.ruling.is_ok());
        match failed.and_then(|case| disagreement(case, &self.submitted.answer)) {
            Some(both) => format!("{}; {both}", self.ruling.message()),
            None => self.ruling.message(),
        }
    }
}

/// What a command does with a comparison's findings.
pub trait Findings {
    /// No more than this many answers beyond the boards are read.
    const MOST_SURPLUS: u64 = u64::MAX;

    fn add(&mut self, finding: Finding<'_>) -> Result<(), Diagnostic>;

    /// True unless the answers are only to be read, which takes no search.
    fn wants_verdicts(&self) -> bool {
        true
    }

    /// True if right answers are to be added too.
    fn wants_right_answers(&self) -> bool;

    /// True if a failed answer is shown beside its board's optimum.
    fn shows_optimum(&self) -> bool;

    /// Is called when the answers cannot be read any further. Unless this fails, the boards that
    /// remain count as unanswered.
    fn answers_unreadable(&mut self, _error: &Diagnostic) -> Result<(), Diagnostic> {
        Ok(())
    }
}

/// How many of some answers are right.
#[derive(Clone, Copy, Debug, Default)]
pub struct Share {
    pub right: u64,
    pub answers: u64,
}

/// How answers fare at each depth.
#[derive(Clone, Debug, Default)]
pub struct Statistics {
    /// The boards whose optimum is known, by that. The unsolvable ones are under `None`.
    pub by_depth: BTreeMap<Option<u32>, Share>,
    pub gap_sum: i128,
    /// The number of answers that have a gap.
    pub gaps: u64,
}

impl Statistics {
    pub fn add(&mut self, Finding { question, ruling, .. }: &Finding<'_>) {
        let truth = match question {
            Some(question) if question.problem.is_none() => question.case.truth,
            _ => return,
        };
        let depth = match truth {
            Status::Solved(moves) => Some(moves),
            Status::Unsolvable => None,
            Status::Limit { .. } => return,
        };
        let share = self.by_depth.entry(depth).or_default();
        share.answers += 1;
        share.right += u64::from(ruling.is_ok());
        if let Some(gap) = ruling.gap(truth) {
            self.gap_sum += gap;
            self.gaps += 1;
        }
    }

    pub fn absorb(&mut self, other: &Statistics) {
        for (&depth, other) in &other.by_depth {
            let share = self.by_depth.entry(depth).or_default();
            share.answers += other.answers;
            share.right += other.right;
        }
        self.gap_sum += other.gap_sum;
        self.gaps += other.gaps;
    }
}
