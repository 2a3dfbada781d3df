//! Rows, results and reports as output text.

mod format;
mod paths;
mod results;
mod rows;
mod table;

pub use format::{Escaped, Framing, OutputKind};
pub use paths::{Filmstrip, Picture, side_by_side};
pub use results::{Extra, ResultOptions, ResultWriter};
pub use rows::{Cell, RowWriter, WriteError};
pub use table::{ReportTable, TableStyle};
