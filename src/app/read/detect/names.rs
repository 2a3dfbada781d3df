//! The words by which a column's name tells what it holds.

use crate::syntax::text;

pub const BOARD_WORDS: &[&str] =
    &["board", "puzzle", "state", "start", "init", "initial", "input", "scramble"];
pub const ANSWER_WORDS: &[&str] = &[
    "moves", "expected", "answer", "depth", "optimal", "distance", "steps", "cost", "length",
    "path", "solution",
];
pub const ID_WORDS: &[&str] = &["id", "index", "name", "label"];

/// Text with more words than this is a sentence and not a name.
const MAX_NAME_WORDS: usize = 3;

/// Tells whether `text` could be the name of a column of boards.
pub fn is_board_name(text: &[u8]) -> bool {
    text::has_word(text, BOARD_WORDS)
        && text.split(u8::is_ascii_whitespace).count() <= MAX_NAME_WORDS
}

/// Tells whether `text` is a usual name for a column, and not a value such as `no solution`.
pub fn is_known_name(text: &[u8]) -> bool {
    let is_value = text.iter().any(u8::is_ascii_digit) || text::has_word(text, &["no", "not"]);
    !is_value
        && [BOARD_WORDS, ANSWER_WORDS, ID_WORDS].iter().any(|words| text::has_word(text, words))
}
