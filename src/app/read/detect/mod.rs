//! Turns the start of an input into a `Layout`.
//!
//! Every syntax that could apply splits the sample in its own way. Each such parse is scored by the
//! cells that it explains as boards, with near misses counted, so that one damaged row cannot tip
//! the choice. Where two parses explain the sample equally but differ in the boards, the result is
//! an error that asks the user.
//!
//! Each of these steps uses only those above it:
//!
//! | File | Step |
//! |---|---|
//! | `sample` | Split the sample by one syntax. |
//! | `row_names`, `nesting` | Add the columns that R's header and nested JSON leave unsaid. |
//! | `columns` | Find and score the columns that could hold boards. |
//! | `row_kinds`, `preamble` | Tell titles, a header, a count line and a size line from boards. |
//! | `parse` | Put those three together, as one candidate. |
//! | `openings`, `quoting`, `labels`, `syntaxes` | Make a candidate for each syntax that is worth trying. |
//! | `ranking` | Pick the best candidate. |
//! | `named_columns`, `goal_columns`, `choice` | Pick its board and goal columns. |
//! | `detection` | Run the steps, and build the layout. |
//!
//! `plain_table` uses the same splits for a table that has no boards to score them by.

mod choice;
mod columns;
mod detection;
mod goal_columns;
mod labels;
mod named_columns;
mod names;
mod nesting;
mod notes;
mod openings;
mod parse;
mod plain_table;
mod preamble;
mod quoting;
mod ranking;
mod row_kinds;
mod row_names;
mod sample;
mod select;
mod syntaxes;

pub use super::error::ColumnError;
pub use detection::{Detection, detect};
pub use names::{ANSWER_WORDS, BOARD_WORDS};
pub use notes::{Guess, LayoutNote};
pub use openings::below_comments;
pub use plain_table::{TableJudge, detect_plain_table};
pub use sample::Sample;
pub use select::select_columns;
