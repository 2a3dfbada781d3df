//! What is said about a submission as a whole, to its instructor and to its student.

use super::running::FailedBuild;
use crate::app::advice::in_words;
use crate::app::diagnostic::{Diagnostic, Message};
use crate::app::grading::answers::{AnswerFileError, AnswerNote};
use crate::app::grading::judging::Explanation;
use crate::app::io::FileCause;
use crate::puzzle::board::Notation;
use crate::syntax::text::{counted, excerpt};

/// What a gradebook says about a submission as a whole.
#[derive(Debug)]
pub enum SubmissionNote {
    Unreadable(Diagnostic),
    Empty,
    NothingHandedIn,
    /// None of the submission's files holds answers.
    NoAnswerFile,
    /// These files answer as many boards, each in its own way.
    SeveralFiles(Vec<String>),
    /// A zip beside other files cannot be opened.
    SkippedZip(String, FileCause),
    Unbuilt(FailedBuild),
    /// Every run has failed, and all the files lie in this folder.
    InOneFolder(String),
    /// Among several files of answers, these have no board's stem or number in their names.
    FilesNameNoBoard(Vec<String>),
    Explained(Explanation),
    /// The paths were read in this notation, under which more of them reach the goal.
    Notation(Notation),
    Reading(AnswerNote),
}

impl Message for SubmissionNote {
    fn message(&self) -> String {
        match self {
            SubmissionNote::Unreadable(error) => with_line(error.line, error.what.message()),
            SubmissionNote::Empty => "the file is empty".to_owned(),
            SubmissionNote::NothingHandedIn => "nothing was handed in".to_owned(),
            SubmissionNote::NoAnswerFile => {
                "no file holds answers; --answers names the files that do, and --run runs a program"
                    .to_owned()
            }
            SubmissionNote::FilesNameNoBoard(names) => format!(
                "skipped {} with no board's name or number, such as {}; --answers picks the files",
                counted(names.len() as u64, "file"),
                excerpt(names[0].as_bytes())
            ),
            SubmissionNote::SeveralFiles(names) => format!(
                "{} and {} both answer the boards, and differ; --answers picks one",
                excerpt(names[0].as_bytes()),
                excerpt(names[1].as_bytes())
            ),
            SubmissionNote::SkippedZip(name, cause) => {
                format!("skipped {}: {}", excerpt(name.as_bytes()), cause.message())
            }
            SubmissionNote::Unbuilt(FailedBuild { ending, log }) => match log.lines().next() {
                Some(line) => format!("{ending}: {}", excerpt(line.as_bytes())),
                None => ending.clone(),
            },
            SubmissionNote::InOneFolder(name) => format!(
                "all the files lie in the folder {}; --unwrap runs the program from there",
                excerpt(name.as_bytes())
            ),
            SubmissionNote::Explained(explanation) => explanation.message(),
            SubmissionNote::Notation(notation) => notation.message(),
            SubmissionNote::Reading(note) => note.message(),
        }
    }
}

impl SubmissionNote {
    /// Returns the note from typed facts alone, with no text from the submission.
    pub fn for_student(&self) -> String {
        // Every arm is listed, so that a new kind of note cannot quote a submission unnoticed.
        match self {
            SubmissionNote::Unreadable(error) => with_line(error.line, why_unreadable(error)),
            SubmissionNote::NoAnswerFile => "no file holds answers".to_owned(),
            SubmissionNote::FilesNameNoBoard(names) => {
                format!(
                    "skipped {} with no board's name or number",
                    counted(names.len() as u64, "file")
                )
            }
            SubmissionNote::SeveralFiles(_) => {
                "several files answer the boards, and differ; hand in only one".into()
            }
            SubmissionNote::SkippedZip(..) => "a zip could not be opened".into(),
            SubmissionNote::Unbuilt(build) => build.ending.clone(),
            SubmissionNote::InOneFolder(_) => {
                "all the files lie in a folder; hand them in without it".into()
            }
            SubmissionNote::Explained(explanation) => explanation.for_student(),
            SubmissionNote::Notation(notation) => {
                format!("the paths were read as {}", in_words(*notation))
            }
            SubmissionNote::Reading(AnswerNote::CheckedColumns { .. }) => String::new(),
            SubmissionNote::Reading(AnswerNote::PairedById(_)) => {
                "pairing rows by their ids".into()
            }
            SubmissionNote::Reading(AnswerNote::IdsDiffer(_)) => {
                "the ids do not match the boards' one to one; pairing rows by position".into()
            }
            SubmissionNote::Reading(
                AnswerNote::Skipped { .. } | AnswerNote::Unplaced | AnswerNote::OtherNumbering,
            )
            | SubmissionNote::Empty
            | SubmissionNote::NothingHandedIn => self.message(),
        }
    }

    /// True if some file that may have held answers was not read.
    pub fn has_lost_files(&self) -> bool {
        matches!(self, SubmissionNote::SkippedZip(..) | SubmissionNote::FilesNameNoBoard(_))
    }
}

/// Returns the cause without any name or excerpt from the file.
fn why_unreadable(error: &Diagnostic) -> String {
    match (error.what.get(), error.what.get()) {
        (Some(FileCause::Workbook(_)), _) => {
            "no sheet of the workbook can be read as the answers".into()
        }
        (Some(cause), _) => cause.to_string(),
        (_, Some(AnswerFileError::SeveralColumns(_))) => {
            "the answers could be in several columns".into()
        }
        (_, Some(AnswerFileError::AnswerColumn(_))) => "the column of answers was not found".into(),
        (_, Some(AnswerFileError::KeyColumn(_))) => "the column of keys was not found".into(),
        (_, Some(AnswerFileError::KeptColumn(_))) => "a column was not found".into(),
        (
            _,
            Some(
                cause @ (AnswerFileError::NoColumn
                | AnswerFileError::NoColumnBesidePairs
                | AnswerFileError::KeyWithoutTable
                | AnswerFileError::NeedsBoards
                | AnswerFileError::TooLong),
            ),
        ) => cause.to_string(),
        (None, None) => "the table cannot be read from here on".into(),
    }
}

fn with_line(line: Option<u64>, message: String) -> String {
    match line {
        Some(line) => format!("line {line}: {message}"),
        None => message,
    }
}
