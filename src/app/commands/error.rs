//! The errors that only a command can find: files and settings that are each well formed, but do
//! not fit together or do not fit the command. Every other error belongs to the module that finds
//! it.

use std::path::Path;

use crate::app::diagnostic::{Diagnostic, Message};
use crate::app::grading::answers::AnswerFileError;
use crate::app::grading::course::RosterCause;
use crate::app::grading::judging::Explanation;
use crate::app::io::FileCause;
use crate::syntax::cells::CellsError;
use crate::verdict::{Reason, Ruling};

/// Why a command cannot go on. Each `String` is a file's name or an excerpt of the user's text.
#[derive(Clone, Debug, thiserror::Error)]
pub enum CommandError {
    #[error("the columns {found} differ from {expected} in {first_file}")]
    ColumnsDiffer { found: String, expected: String, first_file: String },
    #[error("resuming needs a regular file as the output")]
    ResumeNeedsOutputFile,
    #[error("resuming needs a file that can be read again")]
    ResumeNeedsInputFile,
    #[error("a board that is given as an argument cannot be resumed")]
    ResumeOfArgument,
    #[error("{file}; nor is it a board: {cause}")]
    NeitherFileNorBoard { file: Box<FileCause>, cause: CellsError },
    #[error("another run is writing this output")]
    OutputIsBusy,
    #[error("{refusal}")]
    CannotResume { refusal: ResumeRefusal, partial_file: String },

    #[error("{0}")]
    NoAnswersBesideBoards(AnswerFileError),
    #[error("these are answers, and not boards")]
    AnswersForBoards { first: String, second: Option<String> },
    #[error("the answers are here, and the boards in {second}")]
    FilesSwapped { first: String, second: String },
    #[error("there is no board for this answer")]
    NoBoardForAnswer,
    #[error("this format is for one submission, and there are {0}")]
    NeedsOneSubmission(usize),
    #[error("there are no submissions in this folder")]
    NoSubmissions,
    #[error("this is an input, and the output would replace it")]
    WouldReplaceInput,
    #[error("two of the reports would be written here; give one of them another name")]
    WrittenTwice,
    #[error(transparent)]
    Roster(RosterCause),
    /// A failed answer, which is no error but ends the reading of boards as one does.
    #[error("an answer has failed")]
    FirstFailure,
    #[error("the input has no boards")]
    NoBoards,
    #[error("the answer key is wrong for board {row}")]
    WrongKey { row: u64, ruling: Box<Ruling>, explanation: Option<Explanation> },
    #[error("board {row}: our own search ran out of time")]
    CannotJudge { row: u64 },

    #[error("this case is from another run")]
    StaleCase,
    #[error("{cause}: {text}")]
    NotABoard { cause: CellsError, text: String },
    #[error("this is not a path: {0}")]
    NotAPath(String),
    #[error("the path has {reason}: {text}")]
    MalformedPath { reason: Box<Reason>, text: String },
    #[error("the table could not be saved")]
    TableNotSaved,
}

/// Fails if a report would take the place of this input.
pub fn check_is_not_replaced(input: &Path, output: Option<&Path>) -> Result<(), Diagnostic> {
    let real = |path: &Path| path.canonicalize().ok().filter(|real| real.is_file());
    match output.and_then(real) {
        Some(output) if real(input).as_ref() == Some(&output) => {
            Err(Diagnostic::at_path(input, CommandError::WouldReplaceInput))
        }
        _ => Ok(()),
    }
}

/// Why saved progress cannot be used.
#[derive(Clone, Debug, thiserror::Error)]
pub enum ResumeRefusal {
    #[error("the setting {0} has changed since the interrupted run")]
    SettingChanged(String),
    #[error("the input has changed since the interrupted run")]
    InputChanged,
    #[error("this is damaged, or from a newer version")]
    CheckpointUnreadable,
    #[error("the partial output is damaged or gone")]
    PartialOutputDamaged,
}

impl Message for CommandError {
    fn message(&self) -> String {
        match self {
            CommandError::ColumnsDiffer { .. } => format!("{self}; --to plain takes any columns"),
            CommandError::ResumeNeedsOutputFile => "--resume needs -o with a regular file".into(),
            CommandError::ResumeNeedsInputFile => {
                "--resume needs a file that it can read again".into()
            }
            CommandError::ResumeOfArgument => "--resume needs the boards in a file".into(),
            CommandError::NeitherFileNorBoard { file, cause } => {
                format!("{file}; nor is it a board: {}", cause.message())
            }
            CommandError::CannotResume { refusal, partial_file } => {
                format!("{}; to start over, remove it and {partial_file}", refusal.message())
            }

            CommandError::NoAnswersBesideBoards(cause) => {
                format!("{}, or give a file of answers", cause.message())
            }
            CommandError::AnswersForBoards { first, second: Some(second) } => format!(
                "{self}; to compare two files of answers, run: tilebatch compare {first} {second}"
            ),
            CommandError::AnswersForBoards { first, second: None } => format!(
                "{self}; run: tilebatch check BOARDS {first}, or: tilebatch compare EXPECTED {first}"
            ),
            CommandError::FilesSwapped { first, second } => {
                format!("{self}; the boards come first: tilebatch check {second} {first}")
            }
            CommandError::WrongKey { ruling, explanation, .. } => {
                let wrong = format!("{self} ({}: {})", ruling.verdict, ruling.message());
                match explanation {
                    Some(explanation) => format!("{wrong}; {}", explanation.message()),
                    None => wrong,
                }
            }
            CommandError::Roster(cause) => format!(
                "{cause}; --roster takes a course site's file, and --grade-column a column of it"
            ),
            CommandError::CannotJudge { .. } => format!("{self}; raise --time-limit"),

            CommandError::StaleCase => format!("{self}; remove the old cases first"),
            CommandError::NotABoard { cause, text } => format!("{}: {text}", cause.message()),
            CommandError::NotAPath(text) => format!("--path is not a path: {text}"),
            CommandError::MalformedPath { reason, text } => {
                format!("--path has {}: {text}", reason.message())
            }
            _ => self.to_string(),
        }
    }
}

impl Message for ResumeRefusal {
    fn message(&self) -> String {
        match self {
            ResumeRefusal::SettingChanged(flag) => {
                format!("--{flag} has changed since the interrupted run")
            }
            _ => self.to_string(),
        }
    }
}
