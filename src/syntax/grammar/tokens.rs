//! A line as words, numbers and marks.

use super::words::Words;
use crate::syntax::answer::Claim;
use crate::syntax::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// Letters, with any digits among them.
    Word,
    /// Digits, with any sign and fraction.
    Number,
    /// One character of punctuation.
    Mark,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a [u8],
}

impl Token<'_> {
    pub fn is_word(&self) -> bool {
        self.kind == TokenKind::Word
    }

    pub fn is_number(&self) -> bool {
        self.kind == TokenKind::Number
    }

    pub fn is_in(&self, words: &Words) -> bool {
        self.is_word() && words.contains(self.text)
    }

    pub fn is(&self, word: &str) -> bool {
        self.text.eq_ignore_ascii_case(word.as_bytes())
    }

    pub fn is_mark(&self, marks: &[u8]) -> bool {
        self.kind == TokenKind::Mark && marks.contains(&self.text[0])
    }

    /// Whether it ends a caption, as in `moves: 5` or `moves = 5`.
    pub fn ends_caption(&self) -> bool {
        self.is_mark(b":=")
    }

    pub fn ends_clause(&self) -> bool {
        self.is_mark(b",;|.!?")
    }
}

/// Underscores and a change to upper case part words, as they do in `cost_of_path` and `pathCost`.
pub fn tokenize(line: &[u8]) -> Vec<Token<'_>> {
    let mut tokens = Vec::with_capacity(16);
    let mut at = 0;
    while let Some(&byte) = line.get(at) {
        let follows_word = at > 0 && line[at - 1].is_ascii_alphanumeric();
        let is_sign = byte == b'-' && !follows_word && digits_at(line, at + 1) > 0;
        let (kind, len) = if byte.is_ascii_digit() || is_sign {
            (TokenKind::Number, number_len(&line[at..]))
        } else if is_letter(byte) {
            (TokenKind::Word, word_len(&line[at..]))
        } else if byte.is_ascii_punctuation() && !b"_*`".contains(&byte) {
            (TokenKind::Mark, 1)
        } else {
            at += 1;
            continue;
        };
        tokens.push(Token { kind, text: &line[at..at + len] });
        at += len;
    }
    tokens
}

fn is_letter(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || !byte.is_ascii()
}

pub fn digits_at(text: &[u8], at: usize) -> usize {
    text[at.min(text.len())..].iter().take_while(|byte| byte.is_ascii_digit()).count()
}

fn number_len(text: &[u8]) -> usize {
    let whole = 1 + digits_at(text, 1);
    match (text.get(whole), digits_at(text, whole + 1)) {
        (Some(b'.'), fraction @ 1..) => whole + 1 + fraction,
        _ => whole,
    }
}

fn word_len(text: &[u8]) -> usize {
    let continues = |pair: &[u8]| {
        let starts_new_word = pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase();
        (is_letter(pair[1]) || pair[1].is_ascii_digit()) && !starts_new_word
    };
    1 + text.windows(2).take_while(|pair| continues(pair)).count()
}

/// A whole number of moves, or -1 for an unsolvable board.
pub fn count_of(number: &[u8]) -> Option<Claim> {
    match text::number(number)? {
        -1.0 => Some(Claim::Unsolvable),
        moves @ 0.0..1e15 if moves.fract() == 0.0 => Some(Claim::Moves(moves as u64)),
        _ => None,
    }
}
