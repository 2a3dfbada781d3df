//! From answers to verdicts: pairing them with boards, searching as far as a verdict needs, keeping
//! score, and explaining a run of failures.

mod attempts;
mod comparison;
mod diagnosis;
mod findings;
mod goals;
mod plain_answers;
mod questions;
mod searches;

pub use attempts::Attempts;
pub use comparison::{Answers, Comparison};
pub use diagnosis::Explanation;
pub use findings::{Finding, Findings, Statistics};
pub use goals::{HintSearches, early_hint, goal_hint};
pub use plain_answers::{CountTexts, PlainPaths, skip_equal_counts};
pub use questions::{Question, QuestionList, Questions};
pub use searches::Searches;
