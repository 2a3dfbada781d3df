//! Why a roster cannot be filled in.

use thiserror::Error;

/// A fault in a roster, and the line it is on, counted from 1.
#[derive(Debug, Error, PartialEq, Eq)]
#[error("line {line}: {cause}")]
pub struct RosterError {
    pub line: u64,
    pub cause: RosterCause,
}

/// What is wrong with a roster, or with the choice of its grade column.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum RosterCause {
    #[error("the roster is empty")]
    Empty,
    #[error("this is a spreadsheet or an archive; the roster is the site's CSV file")]
    Archive,
    #[error("the text is not valid UTF-16")]
    BrokenUtf16,
    #[error("this is neither Canvas's gradebook export nor Moodle's grading worksheet")]
    UnknownSite,
    #[error("a quote opens here and never closes")]
    UnclosedQuote,
    #[error("text follows the closing quote of a cell")]
    TextAfterQuote,
    #[error("the header has {expected} cells, but this row has {found}")]
    CellCount { expected: usize, found: usize },
    #[error("{0:?} is not a student's id")]
    BadId(String),
    #[error("no column is named {wanted:?}; the columns are {}", list(.columns))]
    NoSuchColumn { wanted: String, columns: Vec<String> },
    #[error("several columns match {wanted:?}: {}", list(.columns))]
    SeveralColumns { wanted: String, columns: Vec<String> },
    #[error("column {0:?} identifies the students, so it cannot take grades")]
    IdentityColumn(String),
    #[error("the site does not import an assignment's grades from column {0:?}")]
    ReadOnlyColumn(String),
    #[error("the assignment is graded on a scale, so Moodle would ignore points")]
    GradedOnScale,
}

impl RosterCause {
    pub(super) fn at(self, line: u64) -> RosterError {
        RosterError { line, cause: self }
    }
}

fn list(columns: &[String]) -> String {
    let quoted: Vec<String> = columns.iter().map(|column| format!("{column:?}")).collect();
    quoted.join(", ")
}
