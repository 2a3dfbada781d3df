//! The error of one row, and everything that can cause it.

use super::layout::{CountMismatch, LayoutError};
use crate::app::read::options::GoalError;
use crate::app::read::records::{RecordError, Role, SyntaxError};
use crate::puzzle::board::Shape;
use crate::syntax::cells::CellsError;
use crate::syntax::text::Excerpt;

/// An error in a piece of input whose place in its file is not known yet.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct RowError {
    /// The number of lines between the start of the piece and the row.
    pub line: u64,
    pub cause: RowCause,
    /// Whether the rows after this one cannot be told apart, so that even a run that passes over
    /// bad rows must stop.
    pub fatal: bool,
}

impl RowError {
    /// Makes an error that spoils no other row.
    pub fn new(line: u64, cause: impl Into<RowCause>) -> RowError {
        RowError { line, cause: cause.into(), fatal: false }
    }

    /// Makes an error after which no other row can be read.
    pub fn fatal(line: u64, cause: impl Into<RowCause>) -> RowError {
        RowError { line, cause: cause.into(), fatal: true }
    }
}

impl From<RecordError> for RowError {
    fn from(error: RecordError) -> RowError {
        let mut cause = RowCause::from(error.cause);
        if let Some(excerpt) = error.excerpt {
            cause = cause.with_excerpt(excerpt);
        }
        RowError { line: error.line, cause, fatal: error.fatal }
    }
}

impl From<Box<RecordError>> for RowError {
    fn from(error: Box<RecordError>) -> RowError {
        RowError::from(*error)
    }
}

/// What is wrong with a record, a row or a layout.
///
/// The large causes are boxed, because every row that is read returns a `Result` with this in it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RowCause {
    /// Another cause, followed by the text that is at fault.
    #[error("{cause}: {excerpt}")]
    WithExcerpt { cause: Box<RowCause>, excerpt: Excerpt },
    /// Another cause, which concerns the row's goal and not its board.
    #[error("in the goal, {0}")]
    InGoal(Box<RowCause>),
    /// Another cause, in a record that is ordinary text and was never meant as a board.
    #[error(transparent)]
    InProse(Box<RowCause>),
    #[error("a spreadsheet's formula failed where the board should be")]
    SpreadsheetError,
    #[error(transparent)]
    Syntax(#[from] SyntaxError),
    #[error(transparent)]
    Cells(Box<CellsError>),
    #[error(transparent)]
    Goal(Box<GoalError>),
    #[error(transparent)]
    Layout(Box<LayoutError>),
    #[error(transparent)]
    Count(#[from] CountMismatch),
    #[error("the field {0} is missing")]
    MissingField(Excerpt),
    #[error("the size line says {stated}, not {size}")]
    WrongSizeLine { stated: Shape, size: Shape },
    #[error("the board is {board} but its goal is {goal}")]
    GoalOfOtherShape { board: Shape, goal: Shape },
    /// A JSON object has a key that names a goal, but the first objects had none.
    #[error("the rows above have no {0}")]
    UnexpectedGoalKey(Excerpt),
    #[error("the boards come in pairs, but the last board has no goal")]
    UnpairedBoard,
    #[error("{}", match .0 {
        Role::Start => "this start has no goal of its own",
        Role::Goal => "this goal has no start of its own",
    })]
    LabelWithoutPartner(Role),
}

impl RowCause {
    /// Adds the text that is at fault to the end of the message.
    pub fn with_excerpt(self, excerpt: Excerpt) -> RowCause {
        RowCause::WithExcerpt { cause: Box::new(self), excerpt }
    }
}

impl From<CellsError> for RowCause {
    fn from(error: CellsError) -> RowCause {
        RowCause::Cells(Box::new(error))
    }
}

impl From<GoalError> for RowCause {
    fn from(error: GoalError) -> RowCause {
        RowCause::Goal(Box::new(error))
    }
}

impl From<LayoutError> for RowCause {
    fn from(error: LayoutError) -> RowCause {
        RowCause::Layout(Box::new(error))
    }
}
