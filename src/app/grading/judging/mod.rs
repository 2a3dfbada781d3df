//! From answers to verdicts: replaying paths, keeping score, searching as far as a verdict needs,
//! and explaining a run of failures.

mod comparison;
mod diagnosis;
mod goal_fit;
mod goal_hint;
mod plain_counts;
mod plain_paths;
mod questions;
mod searches;
mod shuffle;
mod statistics;

pub use self::{
    comparison::{Answers, Comparison, Finding, Findings},
    diagnosis::Explanation,
    goal_fit::HintSearches,
    goal_hint::goal_hint,
    questions::{Question, QuestionList, Questions},
    searches::{MOST_CELLS_ALWAYS_SOLVED, Searches},
    statistics::Statistics,
};

pub use plain_counts::CountTexts;
