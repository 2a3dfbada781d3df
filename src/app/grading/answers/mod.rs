//! The answers in a whole file, each with the board that it is for.
//!
//! `form` tells lines from a table, and `entries` cuts the file into either. `links` says whether a
//! line starts an answer, and `grouping` applies that in one pass. While each is one line and plainly the next board's, `answer_file`
//! hands them out as they come. Otherwise it holds the rest in a `survey`, where `names` and `runs`
//! tell which board an answer is for, and `placing` makes the one repair: it finds the lines that
//! stand for the answers that are lacking.

mod answer_file;
mod boards;
mod columns;
mod entries;
mod form;
mod grouping;
mod links;
mod messages;
mod names;
mod options;
mod placing;
mod runs;
mod survey;
mod table;
mod texts;
mod whole;
mod wordings;

pub use answer_file::{AnswerFile, Next, SkippedLines};
pub use boards::{BoardList, BoardsKnown, BoardsSummary, KEY_SEPARATOR, PuzzleRef};
pub use columns::{AnswerColumns, PlainColumns, id_columns};
pub use messages::{AnswerFileError, AnswerNote};
pub use names::stem;
pub use options::{AnswerOptions, KeyColumns};
pub use texts::{AnswerTexts, Attempt, SubmittedAnswer};
pub use whole::{flawed_answer, read_whole_text};
