//! Tells a board's text, however damaged, from the prose and the drawn rules around it.

use super::normalise::normalised;
use super::token::Token;
use crate::syntax::text;

/// A damaged board may have lost this many cells and still be known for one.
const MAX_LOST_CELLS: usize = 2;
/// Fewer cells than this among words of prose are never taken for a board by their number alone.
const MIN_CELLS_AMONG_PROSE: usize = 4;
/// A word with this many different digits is a run-together board of any size.
const DIGITS_OF_ANY_RUN: usize = 7;
/// A line that starts with a cell needs this many to count as a board.
const MIN_LEADING_CELLS: usize = 3;
/// Fewer strokes than this may be blanks.
const MIN_RULE_STROKES: usize = 3;

/// A line's words, sorted into those that could be cells and those that are prose.
#[derive(Debug, Default)]
pub struct WordCount {
    pub cells: usize,
    pub prose: usize,
    starts_with_cell: bool,
    /// The greatest number of different digits in one word.
    most_digits: usize,
}

impl WordCount {
    pub fn of(line: &[u8]) -> WordCount {
        let line = normalised(line, None);
        let mut count = WordCount::default();
        let in_word = |byte: &u8| is_letter(byte) || byte.is_ascii_digit() || b"._".contains(byte);
        for word in line.split(|byte| !in_word(byte)).filter(|word| !word.is_empty()) {
            if could_be_cells(word) {
                count.starts_with_cell |= count.cells + count.prose == 0;
                count.cells += 1;
            } else {
                count.prose += 1;
            }
            count.most_digits = count.most_digits.max(text::distinct_digits(word));
        }
        count
    }

    /// True if the line is a board of about `cells` cells, and not a title or a name.
    pub fn is_meant_as_board(&self, cells: usize) -> bool {
        let nearly_all = cells.saturating_sub(MAX_LOST_CELLS).max(MIN_CELLS_AMONG_PROSE);
        // A lone `x` or `_` may be the name of a column.
        let is_lone_symbol = self.cells == 1 && self.most_digits == 0;
        let has_only_cells = self.prose == 0 && !is_lone_symbol;
        let has_long_run = self.most_digits >= nearly_all.min(DIGITS_OF_ANY_RUN);
        let starts_as_board =
            self.starts_with_cell && self.cells >= MIN_LEADING_CELLS && self.cells > self.prose;
        has_only_cells || self.cells >= nearly_all || has_long_run || starts_as_board
    }
}

/// True for an ASCII letter, and for every byte outside ASCII.
fn is_letter(byte: &u8) -> bool {
    byte.is_ascii_alphabetic() || !byte.is_ascii()
}

/// True if a word could be one cell, or several that are run together.
fn could_be_cells(word: &[u8]) -> bool {
    let digits = word.iter().filter(|byte| byte.is_ascii_digit()).count();
    let letters = word.iter().filter(|byte| is_letter(byte)).count();
    // `15x` is a row of run-together cells, but `3x3` and `h1` are prose.
    let is_long_enough = digits > 1 || (digits == 1 && word.contains(&b'x'));
    let is_run = letters == 1 && is_long_enough && text::distinct_digits(word) == digits;
    let is_mostly_digits = digits > letters + 1;
    Token::of(word, None).is_number_or_blank() || is_run || is_mostly_digits
}

/// True if a line only draws: `-----`, `+--+--+`, `/////`, or brackets alone.
pub fn is_rule(line: &[u8]) -> bool {
    if line.iter().any(u8::is_ascii_alphanumeric) {
        return false;
    }
    let line = normalised(text::trim(line), None);
    let has_only = |allowed: &[u8]| line.iter().all(|byte| allowed.contains(byte));
    let strokes = line.iter().filter(|byte| !b" |".contains(byte)).count();
    let is_drawn = strokes >= MIN_RULE_STROKES && has_only(b"-=+_*/\\|~#.: ");
    is_drawn || (!line.is_empty() && has_only(b"[](){}, "))
}

/// True if a line opens or closes a block of code in Markdown.
#[inline]
pub fn is_fence(line: &[u8]) -> bool {
    let ([b'`', b'`', b'`', rest @ ..] | [b'~', b'~', b'~', rest @ ..]) = line else {
        return false;
    };
    rest.trim_ascii().iter().all(|byte| byte.is_ascii_alphabetic() || *byte == line[0])
}
