//! What `check`, `grade` and `judge` share: solving the boards, and asking for their answers.

mod board_set;
mod columns;
mod error;
mod file_names;
mod handed_in;
mod options;
mod questions;
mod running;
mod submission_note;
mod truths;

pub use board_set::{BoardFiles, BoardSet};
pub use columns::BoardsFile;
pub use handed_in::{AnswerFinder, HandedIn, is_picked};
pub use options::CompareOptions;
pub use questions::{AnswersAt, OwnAnswers, QuestionBatch, QuestionSink, collect, stream};
pub use running::Runs;

pub use error::AskingError;
pub use submission_note::SubmissionNote;
