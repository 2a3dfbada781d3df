//! What the text of one cell means.

use crate::syntax::text;

/// The meaning of one cell's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    /// A number from 1 up. It may still be out of range, or stand for the blank.
    Number(u16),
    /// One of the usual blanks, with its character (`0` if it has several or none).
    Blank(u8),
    /// A letter, which is the blank only in a file that uses it throughout.
    Letter(u8),
    /// Text that is not a cell.
    Other,
}

/// The ways in which a file can write the blank.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BlankKind {
    /// Anything that reads as a [`Token::Blank`].
    #[default]
    Usual,
    /// This letter, which is held in lower case and matches both cases.
    Letter(u8),
    /// The number of cells, as 9 on a 3x3 board.
    HighestNumber,
}

const BLANK_WORDS: [&[u8]; 9] =
    [b"none", b"null", b"nan", b"na", b"<na>", b"nil", b"__", b"xx", b"--"];

/// Numbers up to this one are reported as tiles out of range, and larger ones as other text.
const MAX_NUMBER: f64 = 9999.0;

impl Token {
    /// A blank that is written as `0`, or that has no single character of its own.
    pub const ZERO: Token = Token::Blank(b'0');

    /// Reads one word. `user_blank` is the symbol that the user has given for the blank.
    #[inline]
    pub fn of(word: &[u8], user_blank: Option<&[u8]>) -> Token {
        if Some(word) == user_blank {
            return if let &[symbol] = word { Token::Blank(symbol) } else { Token::ZERO };
        }
        match *word {
            [] => Token::ZERO,
            [byte] => Token::of_byte(byte),
            _ => Token::of_long(word),
        }
    }

    /// Reads a word of one character that is not the user's own blank.
    #[inline]
    pub(super) fn of_byte(byte: u8) -> Token {
        static TOKENS: [Token; 256] = {
            let mut tokens = [Token::Other; 256];
            let mut index = 0;
            while index < 256 {
                let byte = index as u8;
                tokens[index] = match byte {
                    b'1'..=b'9' => Token::Number((byte - b'0') as u16),
                    b'0' | b'x' | b'X' | b'_' | b'*' | b'.' | b'-' | b'#' => Token::Blank(byte),
                    b'a'..=b'z' | b'A'..=b'Z' => Token::Letter(byte),
                    _ => Token::Other,
                };
                index += 1;
            }
            tokens
        };
        TOKENS[usize::from(byte)]
    }

    fn of_long(word: &[u8]) -> Token {
        match numeric_value(word) {
            Some(0.0 | -1.0) => Token::ZERO,
            Some(value @ 1.0..=MAX_NUMBER) if value.fract() == 0.0 => Token::Number(value as u16),
            _ if BLANK_WORDS.iter().any(|blank| word.eq_ignore_ascii_case(blank)) => Token::ZERO,
            _ => Token::Other,
        }
    }

    /// Reads one character of a run-together board of `len` cells, where letters may be hex digits.
    pub fn of_char(byte: u8, len: usize, user_blank: Option<&[u8]>) -> Token {
        let token = Token::of(&[byte], user_blank);
        if let Token::Letter(_) = token
            && let Some(digit) = char::from(byte).to_digit(16)
            && (digit as usize) < len
        {
            return Token::Number(digit as u16);
        }
        token
    }

    /// Returns the number, or 0 for any other cell.
    #[inline]
    pub(super) fn number(self) -> u16 {
        if let Token::Number(number) = self { number } else { 0 }
    }

    pub fn is_number(self) -> bool {
        matches!(self, Token::Number(_))
    }

    /// True if this is a cell in any file, whatever that file uses for the blank.
    pub fn is_number_or_blank(self) -> bool {
        matches!(self, Token::Number(_) | Token::Blank(_))
    }
}

fn numeric_value(word: &[u8]) -> Option<f64> {
    let digits = word.strip_suffix(b".0").unwrap_or(word);
    if let Some(value) = text::unsigned(digits) {
        return Some(value as f64);
    }
    // `.5` and `1e2` are run-together cells, not numbers.
    let is_float = word[1..].iter().any(|byte| b".+".contains(byte));
    if is_float || word.starts_with(b"-1") { text::number(word) } else { None }
}
