//! What grading found about one submission.

use std::time::Duration;

use super::scale::{Scale, decimal};
use crate::app::grading::judging::{Finding, Question, Statistics};
use crate::puzzle::board::Move;
use crate::puzzle::engine::Status;
use crate::syntax::text;
use crate::verdict::{Score, Verdict};

pub struct Graded {
    /// The file or folder that was graded.
    pub name: String,
    /// Whose it is, where a class is graded by student.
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
    /// Why the file could not be read, or which convention would explain its failures.
    pub note: String,
    /// The same from typed facts alone, since a secret board could stand in any text of the submission.
    pub note_for_student: String,
    /// They are in the order of their rows, and kept only for the reports that list them.
    pub failures: Vec<FailedAnswer>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Student {
    pub name: String,
    /// The course site's number for them. It is empty if the download gives none.
    pub id: String,
}

pub struct FailedAnswer {
    pub row: u64,
    /// The answer as written, shortened and with control characters escaped.
    pub answer: String,
    pub verdict: Verdict,
    pub detail: String,
    /// The blank's moves up to where the path fails, if the answer is a path.
    pub moves: Option<Vec<Move>>,
}

impl FailedAnswer {
    pub fn new(finding: &Finding<'_>, detail: String, moves: Option<Vec<Move>>) -> FailedAnswer {
        const SHOWN: usize = 400;
        let written = &finding.submitted.written;
        let mut answer =
            text::escaped(&String::from_utf8_lossy(&written[..written.len().min(SHOWN)]));
        if written.len() > SHOWN {
            answer += "...";
        }
        FailedAnswer { row: finding.row, answer, verdict: finding.ruling.verdict, detail, moves }
    }
}

impl Graded {
    /// The boards answered rightly, with any part credit.
    pub fn credit(&self) -> String {
        decimal(self.scale.credit(&self.score), 4)
    }

    /// The credit as a percentage with one decimal. Only full credit shows as 100.
    pub fn percent(&self) -> String {
        let (credit, boards) = (self.scale.credit(&self.score), self.score.boards as f64);
        let tenths = if credit >= boards {
            1000
        } else {
            ((1000.0 * credit / boards + 1e-9).round() as u64).min(999)
        };
        format!("{}.{}", tenths / 10, tenths % 10)
    }

    /// Whether it has several files of answers, none of which could be given to a board.
    pub fn is_many_submissions(&self) -> bool {
        self.unpaired_files > 1 && self.score.count(Verdict::Missing) == self.score.boards
    }

    /// The failure on the board with this index, if there is one.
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

/// A few lines about one board and how it was answered, for a test case's output.
pub(super) fn describe(question: &Question, failure: Option<&FailedAnswer>) -> String {
    let board = String::from_utf8_lossy(&question.written);
    let mut text = format!("board: {board}\noptimum: {}", optimum(question.case.truth));
    if let Some(FailedAnswer { answer, verdict, detail, .. }) = failure {
        text += &format!("\nanswer: {answer}\n{verdict}: {detail}");
    }
    text
}

/// The same for a student's eyes. A program can print secret boards in its answer to a sample, or
/// spell them in a count or a path, so nothing of the answer shows but its verdict.
pub(super) fn describe_to_student(question: &Question, failure: Option<&FailedAnswer>) -> String {
    let text = describe(question, None);
    match failure {
        Some(failure) => format!("{text}\n{}: {}", failure.verdict, failure.verdict.meaning()),
        None => text,
    }
}
