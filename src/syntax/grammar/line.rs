//! Reads one line: its label, the boards that it shows, and its claims.

use std::ops::Range;

use super::boards::{BoardFinder, Shown};
use super::counts::read_counts;
use super::label::{Label, LabelStyle, split_label};
use super::paths::{Paths, is_damaged_path, is_path, read_bare, read_letters};
use super::reply::{erase_latex, last_wrapped};
use super::sentence::{Kind, Owner, Sentence};
use super::statements::{leads_to_plain_statement, read_statements, truth_of};
use super::words::{GOALS, NO_VALUES, OPENERS};
use crate::puzzle::board::{CellOrder, Notation, Shape};
use crate::syntax::answer::{Answer, Claim, Flaw};
use crate::syntax::cells::{is_rule, normalised, starts_with_error_value};
use crate::syntax::text;

/// A line may have this many wrapped answers, which bounds the work.
const MOST_WRAPPERS: usize = 16;

/// What the user has said about how answers are written.
#[derive(Clone, Debug, Default)]
pub struct AnswerSyntax {
    pub notation: Notation,
    /// The user's own word for an unsolvable board.
    pub unsolvable: Option<String>,
    /// The symbol for the blank, if the user or the file of boards has one of its own.
    pub blank: Option<Vec<u8>>,
    /// The order of the cells in a board that stands on one line.
    pub order: CellOrder,
    /// Only bare counts and paths, perhaps after a label or a caption, and statements that a board
    /// is unsolvable are answers. Any other line is a failed one.
    pub strict: bool,
    /// A strict reader also takes runs of boards.
    pub allow_runs: bool,
    /// Each line's wording is kept, to show the user how it was read.
    pub keeps_wordings: bool,
}

/// What a column or a file holds, which settles what an empty text and a lone number mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CellKind {
    Counts,
    Paths,
}

/// What grouping needs to know about a line.
#[derive(Clone, Copy, Debug)]
pub struct Line {
    pub label: Option<Label>,
    pub content: Content,
    /// A hash of its words without its values. Bare claims have constants.
    pub wording: u32,
    pub has_count: bool,
    /// True if it introduces the goal, so that the next board may be an echo of that.
    pub names_goal: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// Nothing, but perhaps a label or boards.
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
    /// What stands in a path's or a count's place and is none, as in `Path: None`.
    Unreadable,
    /// One move, which may be a path or a part of one.
    Step,
    Unsolvable,
    /// A flag that says no more than that there is a solution.
    Solvable,
    /// A bare word such as `None`, which holds a board's place and answers nothing.
    Failure,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextKind {
    Comment,
    /// A caption such as `Path:` with nothing after it, which may be a path of no moves.
    Caption,
    /// A report of failure, or something that is no words at all.
    Failure,
    Other,
}

impl Line {
    pub const BARE_COUNT: u32 = 1;
    pub const BARE_PATH: u32 = 2;
    pub const BARE_COUNT_AND_PATH: u32 = 3;
    /// A lone arrow, which is a move unless it only points from one line to the next.
    pub const ARROW: u32 = 4;

    pub const fn new(content: Content, wording: u32) -> Line {
        Line { label: None, content, wording, has_count: false, names_goal: false }
    }

    #[inline]
    pub fn claim_kind(&self) -> Option<ClaimKind> {
        if let Content::Claims { kind, .. } = self.content { Some(kind) } else { None }
    }

    /// True if it has a count, a path or a word on solvability that can be read.
    pub fn has_claim(&self) -> bool {
        !matches!(self.claim_kind(), None | Some(ClaimKind::Failure | ClaimKind::Unreadable))
    }
}

pub struct LineReader<'a> {
    pub syntax: &'a AnswerSyntax,
    /// The shapes that boards in the text may have.
    pub shapes: Vec<Shape>,
    /// With tile numbers, it tells whether a lone number is a tile or a count.
    pub expect: CellKind,
    /// The latest line's claims.
    pub claims: Answer,
    /// The latest line's boards, or its cells if it may be a row of a grid.
    pub shown: Shown,
    /// The name in the latest label of `LabelStyle::Name`.
    pub name: Vec<u8>,
    /// The latest line in ASCII, and where its paths stand there.
    cleaned: Vec<u8>,
    paths: Paths,
}

impl<'a> LineReader<'a> {
    pub fn new(syntax: &'a AnswerSyntax, shapes: Vec<Shape>, expect: CellKind) -> LineReader<'a> {
        let (claims, shown, name, cleaned, paths) = Default::default();
        LineReader { syntax, shapes, expect, claims, shown, name, cleaned, paths }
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
        self.reset();
        if self.syntax.unsolvable.is_none() && !self.syntax.keeps_wordings {
            if read_letters(line, &mut self.claims) {
                return self.with_claims(Line::BARE_PATH);
            }
            if line == b"unsolvable" {
                self.claims.claims.push(Claim::Unsolvable);
                return self.with_claims(const { hash_word(FIRST_HASH, b"unsolvable") });
            }
        }
        self.read_any(line, false)
    }

    /// Reads what stands beside the cells of a line that is a row of a grid.
    pub fn read_beside_row(&mut self, line: &[u8]) -> Line {
        self.reset();
        self.read_any(line, true)
    }

    #[inline]
    fn reset(&mut self) {
        self.claims.clear();
        self.shown.clear();
        self.paths.spans.clear();
        (self.paths.is_whole, self.paths.is_announced, self.paths.is_opener) = Default::default();
    }

    fn read_any(&mut self, written: &[u8], is_row: bool) -> Line {
        let has_arrows = clean(written, self.syntax, &mut self.cleaned);
        let own_word = text::trim(written);
        if is_users_word(self.syntax, own_word) {
            return self.read_body(&mut own_word.to_vec(), 0);
        }
        let mut line = self.cleaned.clone();
        let rest = self.take_boards(&mut line, is_row);
        let text = &line[rest.clone()];
        if let Some(labelled) = split_label(text) {
            let (label, is_marked_off) = (labelled.label, labelled.is_marked_off);
            labelled.name.clone_into(&mut self.name);
            let start = rest.end - labelled.rest.len();
            let read = self.read_body(&mut line[start..rest.end].to_vec(), start);
            if is_marked_off || !matches!(read.content, Content::Text(_)) {
                return Line { label: Some(label), ..self.or_failure(read) };
            }
            if label.style == LabelStyle::Number {
                return self.or_failure(read);
            }
        }
        if text.starts_with(b"#") && !starts_with_error_value(own_word) && self.shown.row.is_empty()
        {
            self.shown.clear();
            return Line::new(Content::Text(TextKind::Comment), 0);
        }
        let mut read = match text {
            _ if starts_with_error_value(own_word) => self.failure(),
            [] if written.contains(&0) => Line::new(Content::Text(TextKind::Failure), 0),
            _ => self.read_body(&mut line[rest.clone()], rest.start),
        };
        self.claims.is_inferred |= has_arrows;
        if has_arrows
            && read.wording == Line::BARE_PATH
            && read.claim_kind() == Some(ClaimKind::Step)
        {
            read.wording = Line::ARROW;
        }
        self.or_failure(read)
    }

    /// Moves the line's boards to `self.shown`, and returns the part of the line that is left.
    fn take_boards(&mut self, line: &mut [u8], is_row: bool) -> Range<usize> {
        // One or two characters are a count, whatever the boards' shape.
        let takes_boards = !self.syntax.strict || self.syntax.allow_runs;
        if takes_boards && line.len() > 2 && line.iter().any(u8::is_ascii_digit) {
            let mut shown = std::mem::take(&mut self.shown);
            self.finder().find(line, &mut shown);
            shown.ranges.extend(is_row.then(|| shown.row_range.clone()));
            self.shown = shown;
        }
        let mut rest = line.trim_ascii();
        if !self.shown.ranges.is_empty() {
            for range in &self.shown.ranges {
                line[range.clone()].fill(b' ');
            }
            line.iter_mut()
                .filter(|byte| b"[](){}'\"|>".contains(byte))
                .for_each(|byte| *byte = b' ');
            let is_filled = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b':';
            rest = &line[..line.iter().rposition(is_filled).map_or(0, |last| last + 1)];
            let is_leftover =
                |at: &usize| b" \t,;:=<".contains(&rest[*at]) || rest[*at..].starts_with(b"- ");
            rest = &rest[(0..rest.len()).take_while(is_leftover).count()..];
        }
        let start = text::offset_in(line, rest);
        start..start + rest.len()
    }

    /// Reads what follows any label. `offset` is where that starts in the line.
    fn read_body(&mut self, body: &mut [u8], offset: usize) -> Line {
        if body.is_empty() {
            return Line::new(Content::Empty, 0);
        }
        if let Some(line) = self.read_plain(body, offset) {
            return line;
        }
        let has_wrapper = self.read_wrapped(body, offset);
        let sentence = self.read_sentence(body, offset);
        let wording = wording_of(&sentence) ^ u32::from(has_wrapper) << 31;
        if !self.claims.is_absent() || self.paths.is_opener {
            self.claims.is_inferred |= self.paths.is_opener;
            return self.with_claims(wording);
        }
        let words = || sentence.tokens.iter().filter(|token| token.is_word());
        let is_drawn = is_rule(body) || body.starts_with(b"```");
        let is_junk = (words().all(|word| word.text.len() == 1) && !is_drawn)
            || body.iter().any(|&byte| byte < b'\t');
        let kind = match () {
            _ if sentence.reports_failure || is_junk => TextKind::Failure,
            _ if self.paths.is_announced => TextKind::Caption,
            _ => TextKind::Other,
        };
        let names_goal = words().any(|word| word.is_in(&GOALS));
        Line { names_goal, ..Line::new(Content::Text(kind), wording) }
    }

    /// Reads a text that is one claim with no words around it.
    fn read_plain(&mut self, written: &[u8], offset: usize) -> Option<Line> {
        if is_users_word(self.syntax, written) {
            let is_zero = text::number(written) == Some(0.0);
            self.claims.claims.push(if is_zero {
                Claim::ZeroOrUnsolvable
            } else {
                Claim::Unsolvable
            });
            return Some(self.with_claims(Line::BARE_COUNT));
        }
        let body = if self.syntax.strict { written } else { without_markdown(written) };
        if NO_VALUES.contains(body)
            || starts_with_error_value(body)
            || body.eq_ignore_ascii_case(b"timed out")
        {
            return Some(self.failure());
        }
        let claims = &mut self.claims;
        let (counts_before, paths_before) = (claims.claims.len(), claims.paths().len());
        let count_len = match read_bare(body, claims) {
            _ if body.is_empty() => return None,
            Some(len) => len,
            None if is_damaged_path(body) => {
                claims.flaw = Some(Flaw::BrokenPath);
                return Some(self.with_claims(Line::BARE_PATH));
            }
            None => return None,
        };
        claims.is_inferred |= body.len() < written.len();
        let lone_number_is_tile =
            self.expect == CellKind::Paths && self.syntax.notation == Notation::Number;
        let mut path_start = count_len;
        if lone_number_is_tile
            && text::number(body).is_some()
            && let Some(&Claim::Moves(tile @ 1..=255)) = claims.claims.last()
        {
            claims.claims.pop();
            claims.add_path().tiles.push(tile as u16);
            path_start = 0;
        }
        let has_path = claims.paths().len() > paths_before;
        let wording = match (claims.claims.len() > counts_before, has_path) {
            (true, true) => Line::BARE_COUNT_AND_PATH,
            (true, false) => Line::BARE_COUNT,
            (false, _) => Line::BARE_PATH,
        };
        let start = offset + text::offset_in(written, body);
        self.paths.spans.extend(has_path.then_some(start + path_start..start + body.len()));
        Some(self.with_claims(wording))
    }

    /// Reads the wrapped answers in a text and erases them. It tells whether there were any.
    fn read_wrapped(&mut self, body: &mut [u8], offset: usize) -> bool {
        let mut wrappers = 0;
        while !self.syntax.strict
            && wrappers < MOST_WRAPPERS
            && let Some(wrapped) = last_wrapped(body)
        {
            wrappers += 1;
            if leads_to_plain_statement(&body[..wrapped.whole.start]) {
                erase_latex(&mut body[wrapped.content.clone()]);
                let content = body[wrapped.content].trim_ascii();
                let start = offset + text::offset_in(body, content);
                let earlier = std::mem::take(&mut self.claims);
                if content.is_empty() {
                    self.claims.add_path();
                } else if self.read_plain(content, start).is_none() {
                    self.read_sentence(content, start);
                }
                if self.claims.is_absent() || wrappers == MOST_WRAPPERS {
                    self.claims.flaw = Some(Flaw::NotAnAnswer);
                }
                self.claims.merge(&earlier);
                self.claims.is_inferred = true;
                self.paths.is_whole = true;
            }
            body[wrapped.whole.clone()].fill(b' ');
            body[wrapped.whole.start] = b';';
        }
        wrappers > 0
    }

    /// Lets statements, paths and counts claim their tokens, and returns the sentence with its owners.
    fn read_sentence<'t>(&mut self, body: &'t [u8], offset: usize) -> Sentence<'t> {
        let mut sentence = Sentence::new(body, self.syntax.notation);
        let mark = sentence.tokens.iter().find(|token| token.ends_caption());
        let (caption, value) = body.split_at(mark.map_or(body.len(), |mark| mark.at + 1));
        let value = value.trim_ascii();
        if is_users_word(self.syntax, value) {
            self.read_plain(value, offset);
            sentence.tokens.retain(|token| token.at < caption.len());
            return sentence;
        }
        let (claims, paths) = (&mut self.claims, &mut self.paths);
        let spans_before = paths.spans.len();
        let statements = read_statements(&mut sentence, claims);
        if !paths.read_described_move(&sentence, claims) {
            paths.read_lists(&mut sentence, Kind::Number, claims);
            read_counts(&mut sentence, claims);
            paths.read_lists(&mut sentence, Kind::Word, claims);
            paths.read_other_values(&mut sentence, claims);
        }
        if statements.offers_unsolvable && !claims.is_absent() {
            claims.claims.push(Claim::Unsolvable);
        }
        claims.excuse_missing_value();
        for span in &mut paths.spans[spans_before..] {
            *span = span.start + offset..span.end + offset;
        }
        let is_caption_and_bare = || {
            !value.is_empty()
                && !caption.iter().any(u8::is_ascii_digit)
                && read_bare(value, &mut Answer::default()).is_some()
        };
        claims.is_inferred |=
            !claims.is_absent() && !statements.is_strict && !is_caption_and_bare();
        sentence
    }

    fn failure(&mut self) -> Line {
        self.claims.clear();
        self.claims.flaw = Some(Flaw::NotAnAnswer);
        Line::new(Content::Claims { kind: ClaimKind::Failure, moves: 0 }, 0)
    }

    /// A strict reader skips and infers nothing, so any other line is a failed answer to it.
    fn or_failure(&mut self, line: Line) -> Line {
        let is_refused = matches!(line.content, Content::Text(_)) || self.claims.is_inferred;
        if self.syntax.strict && is_refused { self.failure() } else { line }
    }

    /// Describes the line whose claims have just been read.
    #[inline]
    fn with_claims(&self, wording: u32) -> Line {
        let claims = &self.claims;
        let (kind, moves) = match (claims.paths(), &claims.claims[..]) {
            _ if claims.flaw.is_some() => (ClaimKind::Unreadable, 0),
            ([path], []) if path.len() == 1 && !self.paths.is_whole => (ClaimKind::Step, 1),
            ([], _) if self.paths.is_opener => (ClaimKind::Step, 0),
            ([path, ..], []) => (ClaimKind::Path, path.len() as u64),
            _ if claims.says_unsolvable() => (ClaimKind::Unsolvable, 0),
            ([path, ..], _) => (ClaimKind::Path, path.len() as u64),
            (_, [Claim::Moves(moves), ..]) => (ClaimKind::Count, *moves),
            _ => (ClaimKind::Solvable, 0),
        };
        let content = Content::Claims { kind, moves: moves.min(u16::MAX.into()) as u16 };
        let has_count = claims.claims.iter().any(|claim| matches!(claim, Claim::Moves(_)));
        Line { has_count, ..Line::new(content, wording) }
    }

    /// Returns the latest line with its boards as `BOARD`, its paths as `PATH` and its numbers as `N`.
    pub fn wording(&self) -> Vec<u8> {
        let boards = self.shown.ranges.iter().map(|range| (range.clone(), &b"BOARD"[..]));
        let paths = self.paths.spans.iter().map(|range| (range.clone(), &b"PATH"[..]));
        let mut named: Vec<_> = boards.chain(paths).collect();
        named.sort_by_key(|(range, _)| range.start);
        let (mut line, mut at) = (Vec::new(), 0);
        for (range, name) in named {
            // A path may have a board between each two of its moves.
            if range.start >= at {
                line.extend([&self.cleaned[at..range.start], name].concat());
            }
            at = at.max(range.end);
        }
        line.extend(&self.cleaned[at..]);

        let (mut wording, mut at) = (Vec::new(), 0);
        for number in Sentence::new(&line, self.syntax.notation)
            .tokens
            .iter()
            .filter(|token| token.is_number())
        {
            wording.extend([&line[at..number.at], b"0"].concat());
            at = number.at + number.text.len();
        }
        wording.extend(&line[at..]);
        wording.dedup_by(|a, b| {
            (a.is_ascii_digit() && b.is_ascii_digit())
                || (a.is_ascii_whitespace() && b.is_ascii_whitespace())
        });
        wording
            .trim_ascii()
            .iter()
            .map(|&byte| if byte.is_ascii_digit() { b'N' } else { byte })
            .collect()
    }
}

fn is_users_word(syntax: &AnswerSyntax, text: &[u8]) -> bool {
    let is_it = |word: &String| !word.is_empty() && text.eq_ignore_ascii_case(word.as_bytes());
    syntax.unsolvable.as_ref().is_some_and(is_it)
}

/// Returns a text without its bullet, its emphasis and its full stop.
fn without_markdown(text: &[u8]) -> &[u8] {
    let text = text.strip_prefix(b"- ").or_else(|| text.strip_prefix(b"+ ")).unwrap_or(text);
    let is_kept = |byte: &u8| !b"*`$. ".contains(byte);
    let start = text.iter().position(|byte| is_kept(byte) || *byte == b'.').unwrap_or(0);
    &text[start..text.iter().rposition(is_kept).map_or(start, |last| last + 1)]
}

/// Writes the line in ASCII as far as it can be, without colour codes and NULs. It tells whether it
/// has spelled out arrows as moves.
fn clean(line: &[u8], syntax: &AnswerSyntax, out: &mut Vec<u8>) -> bool {
    out.clear();
    if line.iter().all(|byte| matches!(byte, b' '..=b'~') && *byte != b'(') {
        out.extend_from_slice(line);
        return false;
    }
    let mut arrows_are_moves = None;
    let mut rest = line;
    while let Some(&byte) = rest.first() {
        rest = match rest {
            [0x1B, b'[', code @ ..] => {
                let parameters =
                    code.iter().take_while(|byte| (b' '..=b'?').contains(byte)).count();
                &code[(parameters + 1).min(code.len())..]
            }
            // These are the arrows ←, ↑, → and ↓.
            [0xE2, 0x86, arrow @ 0x90..=0x93, after @ ..] => {
                let is_move = *arrows_are_moves
                    .get_or_insert_with(|| !syntax.strict && is_arrow_alone(out, after));
                out.extend_from_slice(match arrow {
                    _ if is_move => [b" l ", b" u ", b" r ", b" d "][usize::from(arrow - 0x90)],
                    0x92 => b" > ",
                    _ => &rest[..3],
                });
                after
            }
            // These are the arrow ⇒ and the bullet •.
            [0xE2, 0x87, 0x92, after @ ..] | [0xE2, 0x80, 0xA2, after @ ..] => {
                out.extend_from_slice(if rest[1] == 0x87 { b" > " } else { b" * " });
                after
            }
            _ => {
                out.push(if matches!(byte, 0 | 0x1A) { b' ' } else { byte });
                &rest[1..]
            }
        };
    }
    *out = normalised(out, syntax.blank.as_deref()).into_owned();
    arrows_are_moves == Some(true)
}

/// True if a line's first arrow has another after it, or no word on either side.
fn is_arrow_alone(before: &[u8], after: &[u8]) -> bool {
    let after =
        &after[after.iter().take_while(|byte| b" \t,'\"\xEF\xB8\x8F".contains(byte)).count()..];
    let is_word = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_alphanumeric);
    let follows_board = before.trim_ascii_end().last().is_some_and(|byte| b"])|".contains(byte));
    matches!(after, [0xE2, 0x86, 0x90..=0x93, ..])
        || !(is_word(before.trim_ascii_end().last())
            || follows_board
            || is_word(after.first())
            || after.starts_with(b"["))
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

fn wording_of(sentence: &Sentence<'_>) -> u32 {
    let has_words = sentence.tokens.iter().any(|token| token.is_word());
    let mut hash = FIRST_HASH;
    for token in &sentence.tokens {
        let is_value = || {
            token.owner == Owner::Path
                || is_path(token.text)
                || token.is_in(&OPENERS)
                || (truth_of(token.text).is_some() && !token.is("no"))
        };
        if (token.is_word() && !is_value()) || (!has_words && !token.is_number()) {
            // `1 move` is worded as `2 moves` is.
            hash = hash_word(hash, token.text.strip_suffix(b"s").unwrap_or(token.text));
        }
    }
    let has_only_path = sentence.tokens.iter().all(|token| token.owner == Owner::Path);
    if has_only_path && !sentence.tokens.is_empty() { Line::BARE_PATH } else { hash }
}
