//! Reads one line: its label, the boards that it shows, and its claims.

use std::borrow::Cow;

use super::bare::{is_path, read_bare, read_letters};
use super::boards::{BoardFinder, Shown};
use super::label::{Label, LabelStyle, split_label};
use super::sentence::Sentence;
use super::statement::says_unsolvable;
use super::syntax::{AnswerSyntax, CellKind};
use super::tokens::{Token, tokenize};
use super::words::{ERRORS, FAILURES, GOALS, LOG_LEVELS, SPREADSHEET_ERRORS};
use super::wrapper::{last_wrapped, without_latex};
use crate::puzzle::board::{Notation, Shape};
use crate::syntax::answer::{Answer, Claim, Flaw};
use crate::syntax::cells::{is_rule, normalised};
use crate::syntax::text;

/// A line of other text that is longer than this is no remark but a program gone wrong.
const LONGEST_REMARK: usize = 1000;
/// A line may have this many wrapped answers, which bounds the work.
const MOST_WRAPPERS: usize = 16;

/// What grouping needs to know about a line.
#[derive(Clone, Copy, Debug)]
pub struct Line {
    pub label: Option<Label>,
    pub content: Content,
    /// A hash of its words without its numbers and moves. Bare claims have constants.
    pub wording: u32,
    /// It introduces the goal, so the board that comes next may be an echo of that.
    pub names_goal: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// There is nothing in it, but perhaps a label or boards.
    Empty,
    Text(TextKind),
    /// `moves` is its count or its path's length, as far as that fits.
    Claims {
        kind: ClaimKind,
        moves: u16,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClaimKind {
    Count,
    /// A path, perhaps with its count.
    Path,
    /// One move, which may be a path or a part of one.
    Step,
    Unsolvable,
    /// It holds a board's place and answers nothing.
    Failure,
}

/// The kinds of other text, from the least to the most like a failed answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TextKind {
    Comment,
    /// A statistic, a heading, a prompt or a line from a log.
    Aside,
    Prose,
    /// An error message, or something that is no words at all.
    Garbage,
}

impl Line {
    pub const BARE_COUNT: u32 = 1;
    pub const BARE_PATH: u32 = 2;
    pub const BARE_COUNT_AND_PATH: u32 = 3;

    pub const fn new(content: Content, wording: u32) -> Line {
        Line { label: None, content, wording, names_goal: false }
    }

    #[inline]
    pub fn claim_kind(&self) -> Option<ClaimKind> {
        if let Content::Claims { kind, .. } = self.content { Some(kind) } else { None }
    }
}

pub struct LineReader<'a> {
    syntax: &'a AnswerSyntax,
    /// The shapes that boards in the text may have.
    pub shapes: Vec<Shape>,
    /// With tile numbers, it tells whether a lone number is a tile or a count.
    pub expect: CellKind,
    /// The latest line's claims.
    pub claims: Answer,
    /// The latest line's boards, or its cells if it may be a row of a grid.
    pub shown: Shown,
}

impl<'a> LineReader<'a> {
    pub fn new(syntax: &'a AnswerSyntax, shapes: Vec<Shape>, expect: CellKind) -> LineReader<'a> {
        LineReader { syntax, shapes, expect, claims: Answer::default(), shown: Shown::default() }
    }

    pub fn syntax(&self) -> &'a AnswerSyntax {
        self.syntax
    }

    pub fn finder(&self) -> BoardFinder<'_> {
        BoardFinder {
            shapes: &self.shapes,
            blank: self.syntax.blank.as_deref(),
            order: self.syntax.order,
            tiles_are_paths: self.syntax.notation == Notation::Number,
        }
    }

    #[inline]
    pub fn read(&mut self, line: &[u8]) -> Line {
        self.claims.clear();
        self.shown.boards.clear();
        self.shown.row.clear();
        if self.syntax.unsolvable.is_none() {
            if read_letters(line, &mut self.claims) {
                return self.with_claims(Line::BARE_PATH);
            }
            if line == b"unsolvable" {
                self.claims.claims.push(Claim::Unsolvable);
                return self.with_claims(const { hash_word(FIRST_HASH, b"unsolvable") });
            }
        }
        self.read_any(line)
    }

    fn read_any(&mut self, written: &[u8]) -> Line {
        let cleaned = cleaned(written);
        // Leading spaces may be a grid's blank, so boards are sought before they go.
        let without_boards = self.take_boards(&cleaned);
        let text = without_boards.trim_ascii();
        if self.is_users_word(text::trim(written)) {
            return self.read_body(text::trim(written), written);
        }
        if let Some(labelled) = split_label(text) {
            let line = self.read_body(labelled.rest, written);
            if labelled.is_marked_off || !matches!(line.content, Content::Text(_)) {
                return Line { label: Some(labelled.label), ..line };
            }
            if labelled.label.style == LabelStyle::Number {
                return self.or_failure(line);
            }
        }
        let is_error =
            text.strip_prefix(b"#").is_some_and(|name| SPREADSHEET_ERRORS.contains(name));
        if text.starts_with(b"#") && !is_error && self.shown.row.is_empty() {
            self.shown.boards.clear();
            return Line::new(Content::Text(TextKind::Comment), 0);
        }
        let line = self.read_body(text, written);
        self.or_failure(line)
    }

    /// Moves the line's boards to `self.shown`, and returns what is left of it.
    fn take_boards<'t>(&mut self, line: &'t [u8]) -> Cow<'t, [u8]> {
        // One or two characters are a count, whatever the boards' shape.
        if self.syntax.strict || line.len() < 3 || !line.iter().any(u8::is_ascii_digit) {
            return Cow::Borrowed(line);
        }
        let mut shown = std::mem::take(&mut self.shown);
        shown.ranges.clear();
        self.finder().find(line, &mut shown);
        self.shown = shown;
        if self.shown.boards.is_empty() {
            return Cow::Borrowed(line);
        }
        let mut rest = line.to_vec();
        for range in &self.shown.ranges {
            rest[range.clone()].fill(b' ');
        }
        for byte in &mut rest {
            if b"[](){}'\"|>".contains(byte) {
                *byte = b' ';
            }
        }
        let is_filled = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b':';
        rest.truncate(rest.iter().rposition(is_filled).map_or(0, |last| last + 1));
        let start = rest.iter().take_while(|byte| b" \t,;:".contains(byte)).count();
        Cow::Owned(rest.split_off(start))
    }

    /// Reads what follows any label. `written` is the whole line as it came.
    fn read_body(&mut self, body: &[u8], written: &[u8]) -> Line {
        if body.is_empty() && !written.contains(&0) {
            return Line::new(Content::Empty, 0);
        }
        if let Some(wording) = self.read_plain(body) {
            return self.with_claims(wording);
        }
        let prose = self.read_wrapped(body);
        let tokens = tokenize(&prose);
        self.read_sentence(&prose, &tokens);
        let wording = wording_of(&tokens);
        if self.claims.is_absent() {
            let names_goal = tokens.iter().any(|token| token.is_in(&GOALS));
            return Line {
                names_goal,
                ..Line::new(Content::Text(text_kind(written, &tokens)), wording)
            };
        }
        self.with_claims(wording)
    }

    /// Reads a text that is one claim with no words around it, and returns its wording.
    fn read_plain(&mut self, body: &[u8]) -> Option<u32> {
        let claims = &mut self.claims;
        if is_users_word(self.syntax, body) {
            let is_zero = text::number(body) == Some(0.0);
            claims.claims.push(if is_zero { Claim::ZeroOrUnsolvable } else { Claim::Unsolvable });
            return Some(Line::BARE_COUNT);
        }
        let mut body = body;
        if !self.syntax.strict {
            let is_kept = |byte: &u8| !b"*`$. ".contains(byte);
            let start = body.iter().position(|byte| is_kept(byte) || *byte == b'.').unwrap_or(0);
            body = &body[start..body.iter().rposition(is_kept).map_or(start, |last| last + 1)];
        }
        let is_error =
            body.strip_prefix(b"#").is_some_and(|name| SPREADSHEET_ERRORS.contains(name));
        if is_error || FAILURES.contains(body) {
            claims.flaw = Some(Flaw::NotAnAnswer);
            return Some(0);
        }
        let (counts_before, paths_before) = (claims.claims.len(), claims.paths().len());
        if body.is_empty() || !read_bare(body, claims) {
            return None;
        }
        let lone_number_is_tile =
            self.expect == CellKind::Paths && self.syntax.notation == Notation::Number;
        if lone_number_is_tile
            && text::number(body).is_some()
            && let Some(&Claim::Moves(tile @ 1..=255)) = claims.claims.last()
        {
            claims.claims.pop();
            claims.add_path().tiles.push(tile as u16);
        }
        Some(match (claims.claims.len() > counts_before, claims.paths().len() > paths_before) {
            (true, true) => Line::BARE_COUNT_AND_PATH,
            (true, false) => Line::BARE_COUNT,
            (false, _) => Line::BARE_PATH,
        })
    }

    /// Reads the wrapped answers in a text, and returns the prose around them.
    fn read_wrapped<'t>(&mut self, body: &'t [u8]) -> Cow<'t, [u8]> {
        let mut prose = Cow::Borrowed(body);
        let mut wrappers = 0;
        while !self.syntax.strict
            && let Some(wrapped) = last_wrapped(&prose)
        {
            let content = without_latex(&prose[wrapped.content]);
            let content = content.trim_ascii();
            let earlier = std::mem::take(&mut self.claims);
            if content.is_empty() {
                self.claims.add_path();
            } else if self.read_plain(content).is_none() {
                self.read_sentence(content, &tokenize(content));
            }
            wrappers += 1;
            if self.claims.is_absent() || wrappers == MOST_WRAPPERS {
                self.claims.flaw = Some(Flaw::NotAnAnswer);
            }
            self.claims.merge(&earlier);
            prose.to_mut().splice(wrapped.whole, *b" ; wrapped ; ");
            if wrappers == MOST_WRAPPERS {
                break;
            }
        }
        prose
    }

    fn read_sentence(&mut self, line: &[u8], tokens: &[Token<'_>]) {
        let after_caption = match tokens.iter().position(Token::ends_caption) {
            Some(mark) => line[text::offset_in(line, tokens[mark].text) + 1..].trim_ascii(),
            None => b"",
        };
        if self.is_users_word(after_caption) {
            self.read_plain(after_caption);
            return;
        }
        if says_unsolvable(tokens) {
            self.claims.claims.push(Claim::Unsolvable);
        }
        let caption = &line[..line.len() - after_caption.len()];
        let is_caption_and_bare = || {
            !caption.iter().any(u8::is_ascii_digit)
                && read_bare(after_caption, &mut Answer::default())
        };
        if !self.syntax.strict || is_caption_and_bare() {
            Sentence { line, tokens, notation: self.syntax.notation }.read(&mut self.claims);
        }
    }

    fn is_users_word(&self, text: &[u8]) -> bool {
        is_users_word(self.syntax, text)
    }

    /// A strict reader skips nothing, so other text is a failed answer to it.
    fn or_failure(&mut self, line: Line) -> Line {
        if self.syntax.strict && matches!(line.content, Content::Text(_)) {
            self.claims.flaw = Some(Flaw::NotAnAnswer);
            return self.with_claims(0);
        }
        line
    }

    /// Describes the line whose claims have just been read.
    #[inline]
    fn with_claims(&self, wording: u32) -> Line {
        let claims = &self.claims;
        let (kind, moves) = match (claims.paths(), &claims.claims[..]) {
            _ if claims.flaw.is_some() => (ClaimKind::Failure, 0),
            ([path], []) if path.len() == 1 => (ClaimKind::Step, 1),
            ([path, ..], []) => (ClaimKind::Path, path.len() as u64),
            _ if claims.says_unsolvable() => (ClaimKind::Unsolvable, 0),
            ([path, ..], _) => (ClaimKind::Path, path.len() as u64),
            (_, [Claim::Moves(moves), ..]) => (ClaimKind::Count, *moves),
            _ => (ClaimKind::Failure, 0),
        };
        Line::new(Content::Claims { kind, moves: moves.min(u16::MAX.into()) as u16 }, wording)
    }
}

fn is_users_word(syntax: &AnswerSyntax, text: &[u8]) -> bool {
    let is_it = |word: &String| !word.is_empty() && text.eq_ignore_ascii_case(word.as_bytes());
    syntax.unsolvable.as_ref().is_some_and(is_it)
}

/// The line in ASCII as far as it can be, without colour codes and without NULs at its ends.
fn cleaned(line: &[u8]) -> Cow<'_, [u8]> {
    let is_plain = |byte: &u8| matches!(byte, b' '..=b'~') && *byte != b'(';
    if line.iter().all(is_plain) {
        return Cow::Borrowed(line);
    }
    let mut plain = Vec::with_capacity(line.len());
    let mut rest = line;
    while let Some(&byte) = rest.first() {
        rest = match rest {
            [0x1B, b'[', code @ ..] => {
                let parameters =
                    code.iter().take_while(|byte| (b' '..=b'?').contains(byte)).count();
                &code[(parameters + 1).min(code.len())..]
            }
            // The arrows → and ⇒.
            [0xE2, 0x86, 0x92, rest @ ..] | [0xE2, 0x87, 0x92, rest @ ..] => {
                plain.extend_from_slice(b" > ");
                rest
            }
            _ => {
                plain.push(if matches!(byte, 0 | 0x1A) { b' ' } else { byte });
                &rest[1..]
            }
        };
    }
    Cow::Owned(normalised(&plain, None).into_owned())
}

const FIRST_HASH: u32 = 0x811C_9DC5;

/// Adds a word to an FNV hash, without its letter case and its digits.
const fn hash_word(mut hash: u32, word: &[u8]) -> u32 {
    let mut at = 0;
    while at < word.len() {
        if !word[at].is_ascii_digit() {
            hash = (hash ^ word[at].to_ascii_lowercase() as u32).wrapping_mul(0x0100_0193);
        }
        at += 1;
    }
    hash
}

fn wording_of(tokens: &[Token<'_>]) -> u32 {
    let mut hash = FIRST_HASH;
    let has_words = tokens.iter().any(Token::is_word);
    for token in tokens {
        if (token.is_word() && !is_path(token.text)) || (!has_words && !token.is_number()) {
            // `1 move` is worded as `2 moves` is.
            hash = hash_word(hash, token.text.strip_suffix(b"s").unwrap_or(token.text));
        }
    }
    hash
}

fn text_kind(written: &[u8], tokens: &[Token<'_>]) -> TextKind {
    let first_word = tokens.iter().find(|token| token.is_word());
    let is_fence_or_tag = written.starts_with(b"```") || written.ends_with(b"answer>");
    if is_fence_or_tag || is_rule(written) || first_word.is_some_and(|word| word.is_in(&LOG_LEVELS))
    {
        return TextKind::Aside;
    }
    let has_controls = written.iter().any(|&byte| byte < b'\t');
    let is_error = tokens.iter().any(|token| token.is_in(&ERRORS));
    if first_word.is_none() || has_controls || is_error || written.len() > LONGEST_REMARK {
        TextKind::Garbage
    } else if tokens.iter().any(|token| token.is_number() || token.ends_caption()) {
        TextKind::Aside
    } else {
        TextKind::Prose
    }
}
