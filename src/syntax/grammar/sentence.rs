//! A line as typed tokens, each of which gets at most one owner.

use std::ops::Range;

use super::words::{Bucket, MEASURES, QUALIFIERS, Words};
use crate::puzzle::board::Notation;

/// Only this many tokens before a value can be its caption, which bounds the work.
const LONGEST_CLAUSE: usize = 24;
/// A caption that follows a value with no mark between them has at most this many words.
const LONGEST_CAPTION: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Letters, with any digits among them.
    Word,
    /// Digits, with any sign, thousands and fraction.
    Number,
    /// `->`, `=>` or `>`.
    Arrow,
    /// The end of a sentence.
    Stop,
    /// Any other punctuation.
    Mark,
    /// What lies beyond either end of the line.
    End,
}

/// What a token is a part of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Nobody,
    Count,
    Path,
    /// A statement on whether the board can be solved.
    Statement,
    /// A value that is no claim, such as a statistic.
    Other,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a [u8],
    bucket: Bucket,
    /// Its offset in the line.
    pub at: usize,
    pub owner: Owner,
    /// True if it is negated, conditional or a note to self.
    pub is_denied: bool,
    /// True if its clause is about something else than the answer.
    pub is_off_topic: bool,
}

impl Token<'_> {
    const END: Token<'static> = Token {
        kind: Kind::End,
        text: b"",
        bucket: Bucket::of(b""),
        at: 0,
        owner: Owner::Nobody,
        is_denied: false,
        is_off_topic: false,
    };

    pub fn is_word(&self) -> bool {
        self.kind == Kind::Word
    }

    pub fn is_number(&self) -> bool {
        self.kind == Kind::Number
    }

    pub fn is_free(&self) -> bool {
        self.owner == Owner::Nobody
    }

    pub fn is(&self, word: &str) -> bool {
        self.text.eq_ignore_ascii_case(word.as_bytes())
    }

    #[inline(always)]
    pub fn is_in(&self, words: &Words) -> bool {
        self.is_word() && words.position_in(self.bucket, self.text).is_some()
    }

    /// True for `not`, `cannot` and any word such as `isn't`.
    pub fn is_not(&self) -> bool {
        self.is("not") || self.is("cannot") || self.is("non") || self.text.ends_with(b"'t")
    }

    pub fn is_mark(&self, marks: &[u8]) -> bool {
        self.kind == Kind::Mark && marks.contains(&self.text[0])
    }

    /// True if it ends a caption, as in `moves: 5` or `moves = 5`.
    pub fn ends_caption(&self) -> bool {
        self.is_mark(b":=")
    }

    pub fn ends_clause(&self) -> bool {
        matches!(self.kind, Kind::Stop | Kind::End) || self.is_mark(b",;|")
    }

    /// True if it makes the number that it captions one of something else than the answer.
    pub fn qualifies(&self) -> bool {
        let is_measure = self.is_in(&MEASURES) && self.text.len() > 2 && !self.is("state");
        is_measure || self.is_in(&QUALIFIERS)
    }
}

/// The words that stand before a value and belong to nothing else.
pub struct Lead<'s, 'a> {
    pub words: &'s [Token<'a>],
    /// True if a `:` or a `=` follows them.
    pub is_caption: bool,
}

impl Lead<'_, '_> {
    pub fn has(&self, words: &Words) -> bool {
        self.words.iter().any(|word| word.is_in(words))
    }

    pub fn ends_in(&self, words: &Words) -> bool {
        self.words.last().is_some_and(|word| word.is_in(words))
    }
}

pub struct Sentence<'a> {
    pub line: &'a [u8],
    pub tokens: Vec<Token<'a>>,
    pub notation: Notation,
    /// True if it reports a failure, which leaves its counts and paths no claims.
    pub reports_failure: bool,
}

impl<'a> Sentence<'a> {
    /// Underscores and a change to upper case part words, as in `cost_of_path` and `pathCost`.
    pub fn new(line: &'a [u8], notation: Notation) -> Sentence<'a> {
        let mut tokens = Vec::with_capacity(16);
        let mut at = 0;
        while let Some(&byte) = line.get(at) {
            let follows_word = at > 0 && line[at - 1].is_ascii_alphanumeric();
            let (kind, len) = match line[at..] {
                [b'0'..=b'9', ..] => (Kind::Number, number_len(&line[at..])),
                [b'-', b'0'..=b'9', ..] if !follows_word => (Kind::Number, number_len(&line[at..])),
                _ if is_letter(byte) => (Kind::Word, word_len(&line[at..])),
                [b'-', b'-', b'>', ..] => (Kind::Arrow, 3),
                [b'-' | b'=', b'>', ..] => (Kind::Arrow, 2),
                [b'<' | b'>' | b'!', b'=', ..] => (Kind::Mark, 2),
                [b'>', ..] => (Kind::Arrow, 1),
                [b'.' | b'!' | b'?', next, ..] if next.is_ascii_alphanumeric() => (Kind::Mark, 1),
                [b'.' | b'!' | b'?', ..] => (Kind::Stop, 1),
                _ if byte.is_ascii_punctuation() && !b"_*`$".contains(&byte) => (Kind::Mark, 1),
                _ => {
                    at += 1;
                    continue;
                }
            };
            let text = &line[at..at + len];
            tokens.push(Token { kind, text, bucket: Bucket::of(text), at, ..Token::END });
            at += len;
        }
        Sentence { line, tokens, notation, reports_failure: false }
    }

    /// Returns the token at `at`, or one of `Kind::End` if there is none.
    #[inline]
    pub fn get(&self, at: usize) -> &Token<'a> {
        self.tokens.get(at).unwrap_or(&Token::END)
    }

    #[inline]
    pub fn before(&self, at: usize) -> &Token<'a> {
        self.get(at.wrapping_sub(1))
    }

    /// Returns the first place from `at` on whose token is not to be skipped.
    pub fn skip(&self, at: usize, is_skipped: impl Fn(&Token<'a>) -> bool) -> usize {
        at + self.tokens.iter().skip(at).take_while(|token| is_skipped(token)).count()
    }

    /// Returns where some tokens stand in the line.
    pub fn span(&self, tokens: &Range<usize>) -> Range<usize> {
        let last = &self.tokens[tokens.end - 1];
        self.tokens[tokens.start].at..last.at + last.text.len()
    }

    pub fn give(&mut self, tokens: Range<usize>, owner: Owner) {
        for token in &mut self.tokens[tokens] {
            token.owner = owner;
        }
    }

    /// True if a count or a path that starts at `at` is plainly stated.
    pub fn is_stated(&self, at: usize) -> bool {
        !(self.reports_failure || self.get(at).is_denied || self.get(at).is_off_topic)
    }

    /// True if the words at `at` deny the value before them, as in `9 moves is not right`.
    pub fn denies_from(&self, at: usize) -> bool {
        const VERBS: Words = Words::new("is was are does did will would");
        const WRONG: Words = Words::new("wrong incorrect invalid");
        let (first, second) = (self.get(at), self.get(at + 1));
        first.text.ends_with(b"n't")
            || (first.is_in(&VERBS) && (second.is_not() || second.is_in(&WRONG)))
    }

    /// True if the words from `at` on introduce a value of their own, as `Nodes: 57` and `nodes 57` do.
    pub fn begins_caption(&self, at: usize) -> bool {
        let start = at + usize::from(self.get(at).is_mark(b"'\""));
        let words = self.tokens.iter().skip(start).take(LONGEST_CAPTION);
        let end = start + words.take_while(|token| token.is_word()).count();
        let mark = self.get(end + usize::from(self.get(end).is_mark(b"'\"")));
        end > start && (mark.ends_caption() || (end == start + 1 && mark.is_number()))
    }

    /// True if the token at `at` is a number in round brackets.
    pub fn is_bracketed_number(&self, at: usize) -> bool {
        self.before(at).is_mark(b"(") && self.get(at).is_number() && self.get(at + 1).is_mark(b")")
    }

    /// Returns the words that lead up to the value at `at`.
    pub fn lead(&self, at: usize) -> Lead<'_, 'a> {
        let mut end = at;
        let mut is_caption = false;
        while self.before(end).is_mark(b":=[{'\"") || self.before(end).kind == Kind::Arrow {
            end -= 1;
            is_caption |= self.tokens[end].ends_caption();
        }
        // In `Moves (2): rr`, the caption goes on past its bracketed number.
        if end >= 3 && self.is_bracketed_number(end - 2) {
            end -= 3;
        }
        let mut start = end;
        let mut open_brackets = 0;
        while start > end.saturating_sub(LONGEST_CLAUSE) {
            let token = &self.tokens[start - 1];
            open_brackets += i32::from(token.is_mark(b"(")) - i32::from(token.is_mark(b")"));
            let is_taken = !token.is_free() || token.is_number();
            let is_other_column = start < end && self.is_wide_gap(start);
            if is_taken || is_other_column || open_brackets > 0 {
                break;
            }
            if token.ends_clause() || token.ends_caption() {
                break;
            }
            start -= 1;
        }
        Lead { words: &self.tokens[start..end], is_caption }
    }

    /// True if a tab or several spaces stand before the token at `at`.
    fn is_wide_gap(&self, at: usize) -> bool {
        let before = &self.line[..self.tokens[at].at];
        before.ends_with(b"\t") || before.ends_with(b"  ")
    }
}

fn is_letter(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || !byte.is_ascii()
}

pub fn digits_at(text: &[u8], at: usize) -> usize {
    text[at.min(text.len())..].iter().take_while(|byte| byte.is_ascii_digit()).count()
}

fn number_len(text: &[u8]) -> usize {
    let mut len = 1 + digits_at(text, 1);
    while matches!(text.get(len), Some(b',' | b'_' | b'\'')) && digits_at(text, len + 1) == 3 {
        len += 4;
    }
    if let (Some(b'.'), fraction @ 1..) = (text.get(len), digits_at(text, len + 1)) {
        len += 1 + fraction;
    }
    match text[len..] {
        [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => {
            len + 2 + digits_at(text, len + 2)
        }
        _ => len,
    }
}

fn word_len(text: &[u8]) -> usize {
    let continues = |pair: &[u8]| {
        let starts_new_word = pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase();
        (is_letter(pair[1]) || pair[1].is_ascii_digit()) && !starts_new_word
    };
    let len = 1 + text.windows(2).take_while(|pair| continues(pair)).count();
    let is_contraction = text[len - 1..].starts_with(b"n't") || text[len - 1..].starts_with(b"t's");
    if is_contraction { len + 2 } else { len }
}
