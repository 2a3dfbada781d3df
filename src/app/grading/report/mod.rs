//! Reports for people and graders' tools. Whatever users wrote stays text in all of them.

mod graded;
mod groups;
mod histogram;
mod html;
mod tables;
mod test_cases;

pub use graded::{FailedAnswer, Graded, Replay, Scale, Student};
pub use groups::Groups;
pub use html::Pages;
pub use tables::{AddedColumn, ColumnSource, FindingsTable, gradebook, moves_cell, shown_text};
pub use test_cases::{Visibility, gradescope, junit};
