//! What the user has said about the answers.

use std::sync::Arc;

use regex::bytes::Regex;

use super::wordings::Wordings;
use crate::app::read::ReadOptions;
use crate::syntax::grammar::AnswerSyntax;

#[derive(Clone, Debug, Default)]
pub struct AnswerOptions {
    pub syntax: AnswerSyntax,
    /// The columns that hold the answers.
    pub column: Option<String>,
    pub key: Option<KeyColumns>,
    /// True if a board may have many answers, each with a verdict of its own.
    pub attempts: bool,
    /// An expression of which each match is an answer. All else is skipped.
    pub extract: Option<Regex>,
    /// The expressions for the lines that are dropped before anything is read.
    pub ignore: Vec<Regex>,
    /// Where to count the lines' wordings, if the user wants to see them.
    pub wordings: Option<Arc<Wordings>>,
    /// The names of the answers' columns that go into the report.
    pub kept: Vec<String>,
    /// How to read the boards, where the answers name them.
    pub read: ReadOptions,
}

impl AnswerOptions {
    pub fn ignores(&self, line: &[u8]) -> bool {
        self.ignore.iter().any(|pattern| pattern.is_match(line))
    }
}

/// The columns by which boards and answers are paired.
#[derive(Clone, Debug)]
pub struct KeyColumns {
    pub of_boards: String,
    pub of_answers: String,
}
