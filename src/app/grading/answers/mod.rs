//! The answers in a whole file, each with the board that it is for.
//!
//! `form` tells lines from a table, and `entries` cuts the file into either. While each entry is
//! plainly the next board's answer, `stream` hands them out as they come. At the first doubt the
//! rest goes into a `survey`, and a `plan` is made once all the boards are known: by `keyed` for
//! rows that name their boards, and otherwise by `grouping`, `placing` and `choosing`.

mod answer_file;
mod board_list;
mod choosing;
mod columns;
mod entries;
mod error;
mod extract;
mod form;
mod grouping;
mod keyed;
mod notes;
mod options;
mod placing;
mod plan;
mod runs;
mod stand_ins;
mod stream;
mod submitted;
mod survey;
mod table;
mod whole;

pub use answer_file::{AnswerFile, BoardsSummary, Next};
pub use board_list::{BoardList, KEY_SEPARATOR, PuzzleRef};
pub use columns::{AnswerColumns, id_columns};
pub use error::AnswerFileError;
pub use notes::AnswerNote;
pub use options::{AnswerOptions, KeyColumns};
pub use stream::SkippedLines;
pub use submitted::SubmittedAnswer;
pub use whole::{WholeTextReader, flawed_answer};

pub use self::extract::read_matches;
