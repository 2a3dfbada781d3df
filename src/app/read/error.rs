//! What can be wrong with a row or with the layout of an input, and the flags that can put it
//! right.

use super::options::GoalError;
use super::records::{RecordError, Role, SyntaxError};
use super::select::{ColumnError, ColumnLabel};
use crate::app::diagnostic::{Cause, Diagnostic, Message};
use crate::app::io::SheetRows;
use crate::puzzle::board::{MAX_SIDE, Shape};
use crate::syntax::cells::CellsError;
use crate::syntax::text::{Excerpt, counted};

/// An error in a piece of input whose place in its file is not known yet.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct RowError {
    /// The number of lines between the start of the piece and the row.
    pub line: u64,
    pub cause: RowCause,
    /// True if the rows after this one cannot be told apart, so that even a run that passes over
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

impl Message for RowCause {
    fn message(&self) -> String {
        match self {
            RowCause::WithExcerpt { cause, excerpt } => format!("{}: {excerpt}", cause.message()),
            RowCause::InGoal(cause) => format!("in the goal, {}", cause.message()),
            RowCause::InProse(cause) => cause.message(),
            RowCause::Syntax(error) => error.message(),
            RowCause::Cells(error) => error.message(),
            RowCause::Layout(error) => error.message(),
            RowCause::Count(mismatch) => mismatch.message(),
            RowCause::UnexpectedGoalKey(_) => format!("{self}; pass --goal to ignore it"),
            RowCause::UnpairedBoard => "with --pairs, the last board has no goal".to_owned(),
            RowCause::SpreadsheetError
            | RowCause::LabelWithoutPartner(_)
            | RowCause::Goal(_)
            | RowCause::MissingField(_)
            | RowCause::WrongSizeLine { .. }
            | RowCause::GoalOfOtherShape { .. } => self.to_string(),
        }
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

/// Why detection cannot settle on one layout without the user's help.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LayoutError {
    #[error("these rows read as boards in more than one way")]
    AmbiguousSyntax,
    #[error("this row may be a header or a board")]
    AmbiguousHeader,
    #[error("there are boards in {}", ColumnLabel::join(.0, " and in "))]
    SeveralBoardColumns(Vec<ColumnLabel>),
    #[error("the board could be in {}", ColumnLabel::join(.0, " or in "))]
    OverlappingBoardColumns([ColumnLabel; 2]),
    #[error("{} could each be the goal", ColumnLabel::join(.0, " and "))]
    SeveralGoalColumns(Vec<ColumnLabel>),
    #[error("no column holds a board")]
    NoBoardColumn,
    #[error("no field holds a board")]
    NoBoardField,
    #[error("a nested board must be one value, not a value for each cell")]
    SeveralNestedValues,
    #[error("in the choice of the board's columns, {0}")]
    BoardSelection(ColumnError),
    #[error("in the choice of the goal's columns, {0}")]
    GoalSelection(ColumnError),
}

impl Message for LayoutError {
    fn message(&self) -> String {
        match self {
            LayoutError::AmbiguousSyntax => format!("{self}; pass --select, --delimiter or --size"),
            LayoutError::AmbiguousHeader => format!("{self}; pass --headers or --no-headers"),
            LayoutError::SeveralBoardColumns(_) => format!(
                "{self}; pass --select for the one to solve, and --goal-column if another is its \
                 goal"
            ),
            LayoutError::SeveralGoalColumns(_) => format!("{self}; pass --goal-column"),
            LayoutError::NoBoardColumn
            | LayoutError::NoBoardField
            | LayoutError::OverlappingBoardColumns(_) => {
                format!("{self}; name it with --select")
            }
            LayoutError::SeveralNestedValues => self.to_string(),
            LayoutError::BoardSelection(error) => format!("--select: {}", error.message()),
            LayoutError::GoalSelection(error) => format!("--goal-column: {}", error.message()),
        }
    }
}

/// The input does not have as many rows as the count line above them says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "the count line says {stated}, but the input has {}",
    counted(*rows, if *pairs { "pair" } else { "board" })
)]
/// A count line that does not agree with the number of rows below it.
pub struct CountMismatch {
    pub stated: u64,
    pub rows: u64,
    /// True if each row is a pair of a board and its goal.
    pub pairs: bool,
}

impl Message for CountMismatch {
    fn message(&self) -> String {
        let &CountMismatch { stated, rows, pairs } = self;
        if !pairs && Some(rows) == stated.checked_mul(2) {
            format!("{self}; if each is followed by its goal, pass --pairs")
        } else if (2..=MAX_SIDE as u64).contains(&stated) {
            format!("{self}; if it is their size, pass --size {stated}x{stated}")
        } else if stated == 0 {
            format!("{self}; if it is a column's name, pass --headers")
        } else {
            self.to_string()
        }
    }
}

/// The cause of an error in a workbook's row, where a formula has no saved value.
#[derive(Debug)]
struct BesideUnsavedFormula(Cause);

impl Message for BesideUnsavedFormula {
    fn message(&self) -> String {
        format!(
            "{}; a formula in this row has no saved value, so open the workbook in a \
             spreadsheet and save it",
            self.0.message()
        )
    }
}

/// Returns the cause on this line, with what its sheet adds to it.
pub fn cause_in_sheet(cause: Cause, rows: &SheetRows, line: u64) -> Cause {
    if cause.get::<RowCause>().is_some() && rows.has_unsaved_formula(line) {
        return BesideUnsavedFormula(cause).into();
    }
    cause
}

/// Returns an error that detection has found, with its place in the file.
pub(super) fn diagnostic_of(error: RowError, file: &str, rows: &SheetRows) -> Diagnostic {
    let line = error.line + 1;
    Diagnostic::at_line(file, rows.row_of(line), cause_in_sheet(error.cause.into(), rows, line))
}
