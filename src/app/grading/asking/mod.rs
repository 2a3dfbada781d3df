//! What `check`, `grade` and `judge` share: solving the boards, and asking for their answers.

mod answer_files;
mod boards;
mod error;
mod file_names;
mod options;
mod running;
mod solving;
mod submission_note;

pub use answer_files::{AnswerFinder, FoundAnswers, is_picked};
pub use boards::{BoardFiles, BoardsFile};
pub use options::CompareOptions;
pub use running::{FailedBuild, ProgramRuns, cannot_run};
pub use solving::{AnswersAt, BoardSet, OwnAnswers, QuestionBatch, QuestionSink, collect, stream};
pub use submission_note::SubmissionNote;
