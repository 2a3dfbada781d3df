//! How answers fare at each depth.

use std::collections::BTreeMap;

use super::comparison::Finding;
use crate::puzzle::engine::Status;

#[derive(Clone, Copy, Debug, Default)]
pub struct Share {
    pub right: u64,
    pub answers: u64,
}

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
