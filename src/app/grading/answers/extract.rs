//! Answers that the user picks out with a regular expression.

use std::ops::Range;

use regex::bytes::Regex;

use super::submitted::SubmittedAnswer;
use crate::syntax::grammar::{CellKind, TextReader};

/// Each match, or its first group if the expression has one.
pub fn matches<'a>(pattern: &'a Regex, text: &'a [u8]) -> impl Iterator<Item = Range<usize>> + 'a {
    pattern.captures_iter(text).map(|found| {
        // Of alternatives that each have a group, only one takes part in a match.
        let group = found.iter().skip(1).flatten().next();
        match (group, found.len()) {
            (Some(group), _) => group.range(),
            (None, 1) => found.get_match().range(),
            (None, _) => found.get_match().end()..found.get_match().end(),
        }
    })
}

/// Reads all the matches in one board's own text as its answer.
pub fn read_matches(
    pattern: &Regex,
    text: &[u8],
    reader: &mut TextReader<'_>,
    submitted: &mut SubmittedAnswer,
) {
    for range in matches(pattern, text) {
        submitted.answer.merge(&reader.answer(&text[range.clone()], CellKind::Paths));
        submitted.add_written(&text[range]);
    }
}
