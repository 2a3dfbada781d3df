//! Rows, results and reports as output text.

mod aligned;
mod estimates;
mod filmstrip;
mod format;
mod framing;
pub mod markup;
mod notation;
mod quoting;
mod results;
mod rows;
mod table;

pub use format::OutputKind;
pub use framing::Framing;
pub use results::{Extra, ResultOptions, ResultWriter};
pub use rows::{Cell, RowWriter, WriteError};

pub use filmstrip::Filmstrip;
pub use table::{ReportTable, TableStyle};
