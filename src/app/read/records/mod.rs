//! Splits bytes into records and records into fields.
//!
//! No syntax keeps state from one record to the next, so input can be cut at any record's end and
//! the parts read independently.

mod csv_reader;
mod cursor;
mod delimited;
mod error;
mod escaped;
mod fields;
mod grid;
mod json;
mod json_value;
mod labelled;
mod lines;
mod record;
mod splitter;
mod words;

pub use cursor::{Cursor, Ending, Incomplete};
pub use delimited::Quotes;
pub use error::{RecordError, SyntaxError};
pub use fields::{FieldKind, Fields};
pub use grid::GridRule;
pub use json::JsonFraming;
pub use json_value::{Member, Members, is_object, nested_value, value_len};
pub use labelled::Label;
pub use lines::next_line;
pub use record::{MAX_RECORD, Next, Record, Role};
pub use splitter::{Splitter, Syntax};
