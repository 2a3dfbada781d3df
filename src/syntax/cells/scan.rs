//! The classes of the bytes in a board's text, and the quick way to read a row by them.
//!
//! A class is one bit, so that a set of classes can describe a whole text.

use super::token::Token;

/// A set of the classes below.
pub type Classes = u16;

// The classes that can mark the end of a row come first. The strongest has the lowest bit.
pub const LINE: Classes = 1;
pub const SLASH: Classes = 1 << 1;
const BAR: Classes = 1 << 2;
const SEMICOLON: Classes = 1 << 3;
pub const COMMA: Classes = 1 << 4;
pub const SPACE: Classes = 1 << 5;
pub const OPEN: Classes = 1 << 6;
pub const CLOSE: Classes = 1 << 7;
/// A dash or an underscore, which may be the blank or stand between cells.
pub const JOINER: Classes = 1 << 8;
/// A byte for which a text must be normalised before it is read.
pub const UNUSUAL: Classes = 1 << 9;

pub const BRACKET: Classes = OPEN | CLOSE;
/// The marks of which two in a row have an empty cell between them.
pub const SEPARATOR: Classes = SLASH | BAR | SEMICOLON | COMMA;
/// Everything that can stand between two cells.
pub const GAP: Classes = LINE | SEPARATOR | SPACE;

static CLASSES: [Classes; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        classes[byte] = match byte as u8 {
            b'\n' | b'\r' => LINE,
            b'/' => SLASH,
            b'|' => BAR,
            b';' => SEMICOLON,
            b',' => COMMA,
            b' ' | b'\t' | b'\'' | b'"' => SPACE,
            b'(' => OPEN | UNUSUAL,
            b'[' | b'{' => OPEN,
            b')' | b']' | b'}' => CLOSE,
            b'-' | b'_' => JOINER,
            0x80.. => UNUSUAL,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

/// Returns the classes of `byte`.
#[inline]
pub fn class(byte: u8) -> Classes {
    CLASSES[usize::from(byte)]
}

/// True if `byte` is in any of `classes`.
#[inline]
pub fn is_in(byte: u8, classes: Classes) -> bool {
    class(byte) & classes != 0
}

/// Returns every class that occurs in `text`.
#[inline]
pub fn classes_in(text: &[u8]) -> Classes {
    text.iter().fold(0, |classes, &byte| classes | class(byte))
}

/// Returns the strongest separator among `classes`, or 0 if there is none.
pub fn strongest_separator(classes: Classes) -> Classes {
    let separators = classes & SEPARATOR;
    separators & separators.wrapping_neg()
}

/// True if `text` has nothing but what can stand between cells.
pub fn is_gap(text: &[u8]) -> bool {
    text.iter().all(|&byte| is_in(byte, GAP))
}

/// The result of one pass over a text.
///
/// Where the spacing is uneven, a branch on each byte would be mispredicted half the time. So the
/// words are found from a mask, with a bit for each byte.
#[derive(Clone, Copy)]
pub struct ByteScan {
    /// Every class that occurs.
    pub classes: Classes,
    /// A mask with a bit for each of the first bytes that is part of a word.
    in_words: u64,
}

impl ByteScan {
    #[inline]
    pub fn of(text: &[u8]) -> ByteScan {
        let mut scan = ByteScan { classes: 0, in_words: 0 };
        for &byte in text.iter().rev() {
            scan.in_words = scan.in_words << 1 | u64::from(class(byte) & GAP == 0);
            scan.classes |= class(byte);
        }
        scan
    }
}

/// Reads the usual row, in which each cell is one character or two digits. Appends its cells as
/// the grammar would read them where the user has named no blank.
///
/// Returns `false`, and appends nothing, if the row is long or has a longer word or an empty cell,
/// or if its words could be run-together cells.
#[inline]
pub fn read_short_words(row: &[u8], scan: ByteScan, tokens: &mut Vec<Token>) -> bool {
    let ByteScan { classes, in_words } = scan;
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

/// True if a separator has no cell before it, or none after it.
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
