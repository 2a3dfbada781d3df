//! Gives the error in a row its place in the file.

use super::error::{RowCause, RowError};
use crate::app::diagnostic::Cause;
use crate::app::diagnostic::{Diagnostic, Message};
use crate::app::io::SheetRows;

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

/// Gives an error that detection has found its place.
pub(super) fn placed(error: RowError, file: &str, rows: &SheetRows) -> Diagnostic {
    let line = error.line + 1;
    Diagnostic::at_line(file, rows.row_of(line), cause_in_sheet(error.cause.into(), rows, line))
}
