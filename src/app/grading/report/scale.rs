//! What verdicts are worth.

use crate::verdict::{Score, Verdict};

#[derive(Clone, Copy, Debug, Default)]
pub struct Scale {
    /// The share of a board's credit that a longer path earns.
    pub longer_credit: f64,
    /// What all the boards together are worth, if points are given.
    pub points: Option<f64>,
}

impl Scale {
    /// A board's credit, from 0 to 1.
    pub fn credit_for(self, verdict: Verdict) -> f64 {
        match verdict {
            Verdict::Ok => 1.0,
            Verdict::Longer => self.longer_credit,
            _ => 0.0,
        }
    }

    pub fn credit(self, score: &Score) -> f64 {
        score.right() as f64 + score.count(Verdict::Longer) as f64 * self.longer_credit
    }

    /// What one board's credit is worth, in points if they are given.
    pub fn worth_of_board(self, score: &Score) -> f64 {
        self.points.map_or(1.0, |points| points / score.boards.max(1) as f64)
    }

    pub fn points(self, score: &Score) -> Option<String> {
        self.points?;
        Some(decimal(self.credit(score) * self.worth_of_board(score), 2))
    }
}

/// A number with at most this many decimals, and no zeros at their end. A half rounds up.
pub fn decimal(value: f64, decimals: i32) -> String {
    let unit = 10f64.powi(decimals);
    // The nudge keeps a half that binary fractions have left just short from rounding down.
    ((value * unit + 1e-6).round() / unit).to_string()
}
