use regex::bytes::Regex;

use crate::app::read::ReadOptions;
use crate::syntax::grammar::AnswerSyntax;

/// What the user has said about the answers.
#[derive(Clone, Debug, Default)]
pub struct AnswerOptions {
    pub syntax: AnswerSyntax,
    /// The columns that hold the answers.
    pub column: Option<String>,
    pub key: Option<KeyColumns>,
    /// Each of its matches is an answer, and all else is skipped.
    pub extract: Option<Regex>,
    /// The names of the answers' columns that go into the report.
    pub kept: Vec<String>,
    /// How to read the boards, where the answers name them.
    pub read: ReadOptions,
}

/// The columns by which boards and answers are paired.
#[derive(Clone, Debug)]
pub struct KeyColumns {
    pub of_boards: String,
    pub of_answers: String,
}
