//! What grading found about one submission, and what that is worth.

use std::time::Duration;

use crate::app::diagnostic::Message;
use crate::app::grading::judging::{Finding, Statistics};
use crate::puzzle::board::{Move, Notation};
use crate::puzzle::engine::{Solver, Status};
use crate::syntax::text;
use crate::verdict::{Reason, Score, Verdict, first_detour};

/// The results of one submission.
pub struct Graded {
    /// The file or folder that was graded.
    pub name: String,
    /// The owner, where a class is graded by student.
    pub student: Option<Student>,
    /// The points earned, as they are written, if points were asked for.
    pub points: Option<String>,
    pub score: Score,
    pub scale: Scale,
    /// How many of its files could hold answers, but name no board.
    pub unpaired_files: usize,
    pub statistics: Statistics,
    /// How long its program took on each board, if one was run.
    pub times: Vec<Duration>,
    /// True if the work could not be read, so that its score says nothing about it.
    pub is_unread: bool,
    /// True if some file that may have held answers was passed over.
    pub has_lost_files: bool,
    /// The start of the log of a build that has failed.
    pub build_log: String,
    /// Why the file could not be read, or which convention would explain its failures.
    pub note: String,
    /// The note from typed facts alone, since a secret board could stand in any submitted text.
    pub note_for_student: String,
    /// The failures in the order of their rows, kept only for the reports that list them.
    pub failures: Vec<FailedAnswer>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Student {
    pub name: String,
    /// The course site's number for the student, which is empty if the download gives none.
    pub id: String,
    pub name_in_roster: Option<String>,
}

impl Student {
    /// Returns the name for people to read. Canvas runs those of its files together.
    pub fn shown_name(&self) -> &str {
        self.name_in_roster.as_ref().unwrap_or(&self.name)
    }
}

pub struct FailedAnswer {
    pub row: u64,
    /// The answer as written, shortened and with control characters escaped.
    pub answer: String,
    pub verdict: Verdict,
    pub detail: String,
    /// The detail without the flags that it may name.
    pub detail_for_student: String,
    /// The path, if the answer has one and a page will show it.
    pub replay: Option<Replay>,
}

/// A path as a page plays it.
pub struct Replay {
    /// Its steps as the student gave them, with a space between each two.
    pub steps: String,
    /// The blank's moves, as far as they are legal.
    pub moves: Vec<Move>,
    /// The first step that is illegal or on no shortest path, from 1, if that is known.
    pub bad_step: Option<usize>,
    pub notation: Notation,
}

impl Replay {
    pub fn of(
        finding @ Finding { submitted, rules, ruling, .. }: &Finding<'_>,
        solver: &Solver,
    ) -> Option<Replay> {
        /// A page shows only so many steps after an illegal one.
        const MOST_UNPLAYED: usize = 200;
        let case = finding.case()?;
        let path = String::from_utf8(rules.progress(case, &submitted.answer)?.path).ok()?;
        let moves = rules.legal_moves(case, &submitted.answer)?;
        let mut steps: Vec<&str> = match rules.notation {
            Notation::Number => path.split_whitespace().collect(),
            _ => path.split_inclusive(|_| true).collect(),
        };
        steps.truncate(moves.len() + MOST_UNPLAYED);
        let bad_step = match ruling.reason {
            Some(Reason::Illegal { step, .. }) => {
                Some(step).filter(|&step| step == moves.len() + 1)
            }
            _ => first_detour(case, &moves, solver),
        };
        Some(Replay { steps: steps.join(" "), moves, bad_step, notation: rules.notation })
    }
}

impl FailedAnswer {
    pub fn new(finding: &Finding<'_>, replay: Option<Replay>) -> FailedAnswer {
        const SHOWN: usize = 400;
        let written = &finding.submitted.written;
        let mut answer =
            text::escaped(&String::from_utf8_lossy(&written[..written.len().min(SHOWN)]));
        if written.len() > SHOWN {
            answer += "...";
        }
        let (Finding { row, ruling, .. }, detail) = (finding, finding.detail());
        let plain = ruling.reason.as_ref().map(Reason::to_string).unwrap_or_default();
        let detail_for_student = detail.replacen(&ruling.message(), &plain, 1);
        FailedAnswer {
            row: *row,
            answer,
            verdict: ruling.verdict,
            detail,
            detail_for_student,
            replay,
        }
    }
}

impl Graded {
    /// Returns the number of boards answered rightly, with any part credit.
    pub fn credit(&self) -> String {
        decimal(self.scale.credit(&self.score), 4)
    }

    /// Returns the share of the credit that it has earned, from 0 to 1.
    pub fn share(&self) -> f64 {
        if self.score.boards == 0 {
            1.0
        } else {
            self.scale.credit(&self.score) / self.score.boards as f64
        }
    }

    /// Returns the verdicts other than `ok` that it got, and how often.
    pub fn faults(&self) -> impl Iterator<Item = (Verdict, u64)> {
        let counts = Verdict::ALL.into_iter().map(|verdict| (verdict, self.score.count(verdict)));
        counts.filter(|&(verdict, count)| verdict != Verdict::Ok && count > 0)
    }

    /// Returns the credit as a percentage with one decimal. Only full credit shows as 100.
    pub fn percent(&self) -> String {
        let (credit, boards) = (self.scale.credit(&self.score), self.score.boards as f64);
        let tenths = if credit >= boards {
            1000
        } else {
            ((1000.0 * credit / boards + 1e-9).round() as u64).min(999)
        };
        format!("{}.{}", tenths / 10, tenths % 10)
    }

    /// True if the submission has several files of answers, none of which belongs to a board.
    pub fn is_many_submissions(&self) -> bool {
        self.unpaired_files > 1 && self.score.count(Verdict::Missing) == self.score.boards
    }

    /// Returns the failure on the board with this index, if there is one.
    pub fn failure_at(&self, index: usize) -> Option<&FailedAnswer> {
        let row = index as u64 + 1;
        let at = self.failures.binary_search_by_key(&row, |failure| failure.row).ok()?;
        Some(&self.failures[at])
    }
}

pub(super) fn optimum(truth: Status) -> String {
    match truth {
        Status::Solved(moves) => moves.to_string(),
        Status::Unsolvable => "unsolvable".to_owned(),
        Status::Limit { bound } => format!("at least {bound}"),
    }
}

/// What verdicts are worth.
#[derive(Clone, Copy, Debug, Default)]
pub struct Scale {
    /// The share of a board's credit that a longer path earns.
    pub longer_credit: f64,
    /// What all the boards together are worth, if points are given.
    pub points: Option<f64>,
}

impl Scale {
    /// Returns a board's credit, from 0 to 1.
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

    /// Returns what one board's credit is worth, in points if they are given.
    pub fn worth_of_board(self, score: &Score) -> f64 {
        self.points.map_or(1.0, |points| points / score.boards.max(1) as f64)
    }

    pub fn points(self, score: &Score) -> Option<String> {
        self.points?;
        Some(decimal(self.credit(score) * self.worth_of_board(score), 2))
    }
}

/// Writes a number with at most this many decimals, and no zeros at their end. A half rounds up.
pub fn decimal(value: f64, decimals: i32) -> String {
    let unit = 10f64.powi(decimals);
    // The nudge keeps a half that binary fractions have left just short from rounding down.
    ((value * unit + 1e-6).round() / unit).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_half_rounds_up_and_zeros_are_dropped() {
        let written = [1.005, 2.675, 0.004, 7.5, 10.0].map(|value| decimal(value, 2));
        assert_eq!(written, ["1.01", "2.68", "0", "7.5", "10"]);
    }
}
