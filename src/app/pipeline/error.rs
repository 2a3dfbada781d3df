use crate::app::diagnostic::Cause;
use crate::app::read::RowError;

/// A row's problem, found in a piece whose place in the file is not known yet.
#[derive(Clone, Debug)]
pub struct FailedRow {
    /// The lines before the row, within its piece.
    pub line: u64,
    pub problem: Cause,
    /// It ends the run even where malformed rows are kept.
    pub fatal: bool,
}

impl From<RowError> for FailedRow {
    fn from(RowError { line, cause, fatal }: RowError) -> FailedRow {
        FailedRow { line, problem: cause.into(), fatal }
    }
}
