//! One text as one answer, under the formats that the user has declared.

use std::borrow::Cow;
use std::ops::Range;

use regex::bytes::Regex;

use super::options::AnswerOptions;
use crate::puzzle::board::{Board, Shape};
use crate::syntax::answer::{Answer, Claim, Flaw};
use crate::syntax::grammar::{CellKind, Roles, TextReader, truth_of};
use crate::syntax::text::{self, PackedTexts};

/// Longer texts are cut, since a spreadsheet's cell holds no more.
const MAX_WRITTEN: usize = 32_000;

/// One answer, with what a report shows of it.
#[derive(Clone, Debug, Default)]
pub struct SubmittedAnswer {
    pub answer: Answer,
    /// The answer as the file has it.
    pub written: Vec<u8>,
    /// The key or the board by which the answer names its board, as written.
    pub label: Vec<u8>,
    /// True if the board that it names could not be read.
    pub names_damaged_board: bool,
    /// The texts of its row's columns that go into the report.
    pub kept: PackedTexts,
    /// The board in its row, if the reader was given no boards.
    pub board: Option<Box<NamedBoard>>,
}

/// A board that stands beside its answer.
#[derive(Clone, Debug)]
pub struct NamedBoard {
    pub start: Board,
    pub goal: Board,
    pub written: Vec<u8>,
}

impl SubmittedAnswer {
    #[inline]
    pub fn clear(&mut self) {
        self.answer.clear();
        self.written.clear();
        self.label.clear();
        self.names_damaged_board = false;
        self.kept.clear();
        self.board = None;
    }

    /// Adds a line or a cell to the answer as written.
    #[inline]
    pub fn add_written(&mut self, text: &[u8]) {
        if !self.written.is_empty() && !text.is_empty() {
            self.written.push(b' ');
        }
        let room = MAX_WRITTEN.saturating_sub(self.written.len());
        self.written.extend_from_slice(&text[..text.len().min(room)]);
        self.written.truncate(MAX_WRITTEN);
    }

    pub fn mark_unreadable(&mut self, written: &[u8]) {
        self.add_written(text::trim(written));
        self.answer.flaw = Some(Flaw::NotAnAnswer);
    }
}

/// Where one match of the user's expression, and each of its groups, stands in a text.
#[derive(Clone, Debug)]
pub struct Match {
    pub whole: Range<usize>,
    pub id: Option<Range<usize>>,
    count: Option<Range<usize>>,
    path: Option<Range<usize>>,
    unsolvable: Option<Range<usize>>,
    /// The first other group that took part.
    other: Option<Range<usize>>,
}

impl Match {
    pub fn all<'t>(pattern: &'t Regex, text: &'t [u8]) -> impl Iterator<Item = Match> + 't {
        pattern.captures_iter(text).map(|found| {
            let named = |name| found.name(name).map(|group| group.range());
            let mut groups = pattern.capture_names().zip(found.iter()).skip(1);
            Match {
                whole: found.get_match().range(),
                id: named("id"),
                count: named("count"),
                path: named("path"),
                unsolvable: named("unsolvable"),
                other: groups
                    .find_map(|(name, group)| Some(group.filter(|_| name != Some("id"))?.range())),
            }
        })
    }
}

/// Reads cells, matches and whole texts.
pub struct AnswerTexts<'a> {
    pub options: &'a AnswerOptions,
    pub reader: TextReader<'a>,
    /// The name under which wordings are counted. Without one they are not.
    pub file: Option<String>,
}

impl<'a> AnswerTexts<'a> {
    pub fn new(
        options: &'a AnswerOptions,
        shapes: Vec<Shape>,
        file: Option<&str>,
    ) -> AnswerTexts<'a> {
        let reader = TextReader::new(&options.syntax, shapes);
        AnswerTexts { options, reader, file: file.map(str::to_owned) }
    }

    /// Returns the lines that are not ignored, each with its number.
    pub fn kept_lines<'t>(&mut self, text: &'t [u8], line: Option<u32>) -> Vec<(u32, &'t [u8])> {
        let numbered =
            (1..).zip(text::lines(text)).map(|(number, text)| (line.unwrap_or(number), text));
        let (ignored, kept): (Vec<_>, _) =
            numbered.partition(|(_, text)| self.options.ignores(text));
        ignored
            .into_iter()
            .for_each(|(number, text)| self.note_unread(text, number, Roles::IGNORED));
        kept
    }

    /// Adds the answer in a cell on `line`. With an expression, that is its last match if `extracts`.
    /// It tells whether the answer is an empty text.
    #[inline]
    pub fn add_cell(
        &mut self,
        cell: &[u8],
        expect: CellKind,
        extracts: bool,
        line: u32,
        submitted: &mut SubmittedAnswer,
    ) -> bool {
        let mut cell = Cow::Borrowed(cell);
        if !self.options.ignore.is_empty() {
            let lines: Vec<&[u8]> =
                self.kept_lines(&cell, Some(line)).into_iter().map(|(_, text)| text).collect();
            cell = lines.join(&b'\n').into();
        }
        match &self.options.extract {
            _ if cell.is_empty() => {}
            Some(pattern) if extracts => {
                let last = Match::all(pattern, &cell).last();
                self.note_matches(&cell, last.as_slice(), |_| line);
                match last {
                    Some(last) => self.add_match(&cell, &last, expect, line, submitted),
                    None => submitted.mark_unreadable(&cell),
                }
            }
            _ => {
                self.reader.add_reply(&cell, expect, Some(line), &mut submitted.answer);
                submitted.add_written(&cell);
                self.count_wordings();
            }
        }
        cell.is_empty()
    }

    /// Adds all the matches in one board's own text. `line_of` numbers its lines, which count from 1.
    pub fn add_matches(
        &mut self,
        pattern: &Regex,
        text: &[u8],
        line_of: impl Fn(usize) -> u32,
        submitted: &mut SubmittedAnswer,
    ) {
        let matches: Vec<Match> = Match::all(pattern, text).collect();
        self.note_matches(text, &matches, &line_of);
        let (mut line, mut at) = (1, 0);
        for found in &matches {
            line += text::count_line_ends(&text[at..found.whole.start]) as usize;
            at = found.whole.start;
            self.add_match(text, found, CellKind::Paths, line_of(line), submitted);
        }
    }

    /// Adds what one match claims. All of its groups must hold.
    pub fn add_match(
        &mut self,
        text: &[u8],
        found: &Match,
        expect: CellKind,
        line: u32,
        submitted: &mut SubmittedAnswer,
    ) {
        let group =
            |range: &Option<Range<usize>>| range.clone().map(|range| text::trim(&text[range]));
        let (count, path) =
            (group(&found.count).filter(|count| !count.is_empty()), group(&found.path));
        let flag =
            group(&found.unsolvable).filter(|flag| !flag.is_empty() || count.or(path).is_none());
        let is_named = count.or(path).or(flag).is_some();
        let plain = group(&found.other).unwrap_or(text::trim(&text[found.whole.clone()]));
        let mut answer = Answer::default();
        for (part, kind) in [
            (count, CellKind::Counts),
            (path, CellKind::Paths),
            ((!is_named).then_some(plain), expect),
        ] {
            let Some(part) = part else { continue };
            let mut read =
                self.reader.answer(part, if part.is_empty() { CellKind::Paths } else { kind });
            let is_other_kind = match kind {
                CellKind::Counts => read.claims.is_empty(),
                CellKind::Paths => {
                    read.paths().is_empty() && read.shown.is_empty() && !read.says_unsolvable()
                }
            };
            if is_named && is_other_kind {
                read.flaw = Some(Flaw::NotAnAnswer);
            }
            answer.merge(&read);
            submitted.add_written(part);
        }
        if let Some(flag) = flag {
            add_flag(truth_of(flag) == Some(false) || flag == b"0", &mut answer);
            submitted.add_written(flag);
        }
        answer.excuse_missing_value();
        answer.set_line(line);
        // The user has declared this format, so nothing in it is inferred.
        answer.is_inferred = false;
        self.reader.wordings.clear();
        submitted.answer.merge(&answer);
    }

    /// Counts the wordings of a text's lines, each of which is read as the matches that start on it.
    pub fn note_matches(&mut self, text: &[u8], matches: &[Match], line_of: impl Fn(usize) -> u32) {
        if self.options.wordings.is_none() {
            return;
        }
        let mut matches = matches.iter().peekable();
        for (number, line) in (1..).zip(text::lines(text)) {
            let start = text::offset_in(text, line);
            let (mut roles, mut shown, mut at) = (0, Vec::new(), start);
            while let Some(found) = matches.next_if(|found| found.whole.start <= start + line.len())
            {
                let mut submitted = SubmittedAnswer::default();
                self.add_match(text, found, CellKind::Counts, 0, &mut submitted);
                roles |= Roles::of_answer(&submitted.answer).0 | u8::from(found.id.is_some());
                let path = found
                    .path
                    .as_ref()
                    .or(found.other.as_ref())
                    .filter(|_| !submitted.answer.paths().is_empty());
                if let Some(path) =
                    path.filter(|path| at <= path.start && path.end <= start + line.len())
                {
                    shown.extend([&text[at..path.start], b"PATH"].concat());
                    at = path.end;
                }
            }
            shown.extend(&text[at..start + line.len()]);
            self.note_unread(
                &shown,
                line_of(number),
                if roles == 0 { Roles::SKIPPED } else { Roles(roles) },
            );
        }
    }

    /// Counts the wording of a line that the grammar does not read.
    pub fn note_unread(&mut self, text: &[u8], line: u32, roles: Roles) {
        if self.options.wordings.is_some() {
            self.reader.note_wording(text, line, roles);
            self.count_wordings();
        }
    }

    /// Hands on the wordings that the reader has kept.
    #[inline]
    pub fn count_wordings(&mut self) {
        if let Some(wordings) = &self.options.wordings {
            let lines = self.reader.wordings.drain(..);
            if let Some(file) = &self.file {
                wordings.add(file, lines);
            }
        }
    }
}

/// Adds what a flag says of a board's solvability.
pub fn add_flag(is_solvable: bool, answer: &mut Answer) {
    if is_solvable {
        answer.says_solvable = true;
    } else {
        answer.claims.push(Claim::Unsolvable);
    }
}
