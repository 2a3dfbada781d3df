//! One text as one answer, under the formats that the user has declared.

use std::borrow::Cow;

use regex::bytes::Regex;

use super::options::AnswerOptions;
use crate::puzzle::board::{Board, Shape};
use crate::syntax::answer::{Answer, Flaw};
use crate::syntax::grammar::{CellKind, Match, Roles, TextReader};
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
    /// The other answers in its row, if a board may have many.
    pub later_attempts: Vec<SubmittedAnswer>,
    pub attempt: Option<Attempt>,
}

/// Which of a board's many answers one is.
#[derive(Clone, Copy, Debug)]
pub struct Attempt {
    /// The board's row, from 1.
    pub row: u64,
    /// The board's place among the different ones. Rows that bring their own answers may share it.
    pub board: u32,
    /// The answer's place among the board's, from 1. It is 0 if the board has none.
    pub number: u32,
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
        self.later_attempts.clear();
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

    /// Adds what one match claims.
    pub fn add_match(
        &mut self,
        text: &[u8],
        found: &Match,
        expect: CellKind,
        line: u32,
        submitted: &mut SubmittedAnswer,
    ) {
        let mut answer = found.read(text, expect, &mut self.reader, |it| submitted.add_written(it));
        answer.set_line(line);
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
