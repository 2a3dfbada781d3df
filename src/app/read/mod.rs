//! From bytes to records, and from records to boards. It knows no solver.
//!
//! `cells` reads one board's text, and `records` splits an input into records and fields. `detect`
//! tries both on a sample to find the input's `Layout`, by which a `RowReader` then reads every row.

mod advice;
mod board_source;
pub mod detect;
mod error;
mod file_error;
mod input;
mod interactive;
mod layout;
mod options;
mod reader;
pub mod records;
mod row;
mod shape_columns;
mod sheets;
mod whole_json;

pub use self::{
    error::{RowCause, RowError},
    file_error::cause_in_sheet,
    input::{Input, MAX_UNFINISHED},
    layout::{BoardColumns, Layout},
    options::{GoalError, GoalOption, HeaderChoice, InputKind, ReadOptions},
    reader::RowReader,
    row::Row,
};
