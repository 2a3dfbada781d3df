//! From bytes to records, and from records to boards. It knows no solver.
//!
//! `records` splits an input into records and fields, and `syntax::cells` reads one board's text.
//! `detect` tries both on a sample to find the `Layout` of an `Input`, by which a `RowReader` then
//! reads every row.

pub mod detect;
mod error;
mod input;
mod layout;
pub mod names;
mod options;
mod reader;
pub mod records;
mod select;
mod whole_json;

pub use error::{RowCause, RowError, cause_in_sheet};
pub use input::{Input, MAX_UNFINISHED};
pub use layout::{BoardColumns, Layout};
pub use options::{GoalOption, HeaderChoice, InputKind, ReadOptions};
pub use reader::{Row, RowReader};
