//! The quick way to read the usual row of cells, in which each is one character or two digits.
//!
//! Where the spacing is uneven, a branch on each byte would be mispredicted half the time. So the
//! bytes are first sorted into masks, with a bit for each.

use super::classes::{Classes, GAP, SEPARATOR, class};
use super::token::Token;

/// What one pass over a text finds.
#[derive(Clone, Copy)]
pub struct SortedBytes {
    /// Every class that occurs.
    pub classes: Classes,
    /// This has a bit for each of the first bytes that is part of a word.
    in_words: u64,
}

impl SortedBytes {
    #[inline]
    pub fn of(text: &[u8]) -> SortedBytes {
        let mut sorted = SortedBytes { classes: 0, in_words: 0 };
        for &byte in text.iter().rev() {
            sorted.in_words = sorted.in_words << 1 | u64::from(class(byte) & GAP == 0);
            sorted.classes |= class(byte);
        }
        sorted
    }
}

/// Appends the cells of `row`, as the grammar would read them where the user has named no blank.
///
/// Returns `false`, and appends nothing, if the row is long or has a longer word or an empty cell,
/// or if its words could be run-together cells.
#[inline]
pub fn read_short_words(row: &[u8], sorted: SortedBytes, tokens: &mut Vec<Token>) -> bool {
    let SortedBytes { classes, in_words } = sorted;
    if row.len() >= u64::BITS as usize {
        return false;
    }
    let mut starts = in_words & !(in_words << 1);
    let has_second_byte = in_words >> 1;
    let has_long_word = starts & has_second_byte & in_words >> 2 != 0;
    let has_single_byte = starts & !has_second_byte != 0;
    if has_long_word || !has_single_byte || (classes & SEPARATOR != 0 && has_empty_cell(row)) {
        return false;
    }

    let before = tokens.len();
    let mut has_other_text = false;
    tokens.extend((0..starts.count_ones()).map(|_| {
        let at = starts.trailing_zeros() as usize;
        starts &= starts - 1;
        let token = match has_second_byte >> at & 1 {
            0 => Token::of_byte(row[at]),
            _ => two_digits(row[at], row[at + 1]),
        };
        has_other_text |= matches!(token, Token::Other);
        token
    }));
    if has_other_text {
        tokens.truncate(before);
    }
    !has_other_text
}

/// Tells whether a separator has no cell before it, or none after it.
fn has_empty_cell(row: &[u8]) -> bool {
    let mut cell_is_due = true;
    let mut has_empty_cell = false;
    for &byte in row {
        let is_separator = class(byte) & SEPARATOR != 0;
        has_empty_cell |= is_separator & cell_is_due;
        cell_is_due = is_separator | (cell_is_due & (class(byte) & GAP != 0));
    }
    has_empty_cell || cell_is_due
}

#[inline]
fn two_digits(tens: u8, ones: u8) -> Token {
    match (tens, ones) {
        (b'1'..=b'9', b'0'..=b'9') => Token::Number(u16::from(10 * (tens - b'0') + (ones - b'0'))),
        _ => Token::Other,
    }
}
