//! An open file of answers, which hands them out in the order of the boards.

use std::ops::Range;

use super::board_list::{BoardList, PuzzleRef};
use super::choosing::Before;
use super::entries::{Entries, Form};
use super::error::AnswerFileError;
use super::extract::matches;
use super::form::{FirstLines, Outline, note_on_titles};
use super::keyed::write_key_of;
use super::notes::AnswerNote;
use super::options::AnswerOptions;
use super::stream::{LineStream, SkippedLines, Streamed};
use super::submitted::SubmittedAnswer;
use super::survey::{Survey, Surveyor};
use super::table::Identity;
use crate::app::diagnostic::Diagnostic;
use crate::app::io::{BinaryKind, FileCause, ReadBuffer, Source};
use crate::app::read::detect::select_columns;
use crate::app::read::records::{Cursor, Ending, MAX_RECORD};
use crate::puzzle::board::Shape;
use crate::syntax::grammar::{CellKind, TextReader};
use crate::syntax::text;

/// The form is decided from this many bytes, which hold a line of the greatest length. A file that
/// ends within them is surveyed whole if it has labels or keys, so that no second answer is missed.
const SAMPLE_SIZE: usize = MAX_RECORD + (64 << 10);

/// What is known of the boards when their answers are opened, and how much of those to read.
#[derive(Clone, Default)]
pub struct BoardsSummary {
    /// The shapes of the first boards.
    pub shapes: Vec<Shape>,
    /// The number of boards, if that is known yet.
    pub boards: Option<u64>,
    /// The names of the boards' columns of ids.
    pub id_names: Vec<Vec<u8>>,
    pub most_bytes: Option<u64>,
    /// A file with no bytes at all is one answer: the path of no moves.
    pub no_bytes_is_a_path: bool,
    /// Reading may stop after this many lines or rows, which are far more than can be right.
    pub most_entries: Option<usize>,
}

/// What asking for the next board's answer has given.
#[derive(PartialEq, Eq)]
pub enum Next {
    /// The answer has been read, and is empty if there is none.
    Read,
    /// Nothing more can be told until `survey` is given all the boards that remain.
    NeedsAllBoards,
}

enum Stage {
    Streaming,
    InDoubt,
    Surveyed(Box<Survey>),
    Ended,
}

pub struct AnswerFile<'a> {
    options: &'a AnswerOptions,
    entries: Entries,
    reader: TextReader<'a>,
    stream: LineStream,
    stage: Stage,
    answers_streamed: u64,
    most_entries: usize,
    subject_key: Vec<u8>,
    pub notes: Vec<AnswerNote>,
    /// Why the file could not be read to its end.
    pub failure: Option<Diagnostic>,
}

impl<'a> AnswerFile<'a> {
    pub fn open(
        source: Source,
        options: &'a AnswerOptions,
        expected: &BoardsSummary,
    ) -> Result<AnswerFile<'a>, Diagnostic> {
        let name = source.name.clone();
        let mut buffer =
            ReadBuffer::with_allowance(source, expected.most_bytes.unwrap_or(u64::MAX));
        buffer.fill(SAMPLE_SIZE).map_err(|cause| Diagnostic::at_line(&name, 1, cause))?;
        let is_short = buffer.has_ended();
        let sample =
            Cursor::new(buffer.unread(), if is_short { Ending::Input } else { Ending::Open });
        let mut first_lines = FirstLines::new(sample, options, &expected.shapes);
        if first_lines.is_binary() {
            return Err(Diagnostic::in_file(&name, FileCause::Binary(BinaryKind::Unknown)));
        }
        let mut notes = Vec::new();
        let outline = Outline {
            shapes: &expected.shapes,
            boards: expected.boards,
            id_names: &expected.id_names,
        };
        let table = first_lines
            .table(&outline, &mut notes)
            .map_err(|cause| Diagnostic::at_line(&name, 1, cause))?;
        let mut reader = TextReader::new(&options.syntax, expected.shapes.clone());
        reader.lines.expect = first_lines.expect();

        let mut stage = Stage::Streaming;
        let (form, start) = match (table, &options.extract) {
            (Some(table), _) => {
                if is_short && table.identity != Identity::Position {
                    stage = Stage::InDoubt;
                }
                let start = table.layout.body.offset as usize;
                if table.layout.has_header {
                    notes.extend(note_on_titles(&sample.bytes[..start]));
                }
                (Form::Table(Box::new(table)), start)
            }
            (None, _) if expected.no_bytes_is_a_path && sample.bytes.is_empty() => {
                (Form::Matches(vec![Range::default()].into_iter()), 0)
            }
            (None, Some(pattern)) => {
                while !buffer.has_ended() {
                    buffer
                        .refill(SAMPLE_SIZE)
                        .map_err(|cause| Diagnostic::in_file(&name, cause))?;
                }
                let ranges: Vec<_> = matches(pattern, buffer.unread()).collect();
                (Form::Matches(ranges.into_iter()), 0)
            }
            (None, None) => {
                if expected.boards == Some(1) && !options.syntax.strict {
                    stage = Stage::InDoubt;
                }
                (Form::Lines, first_lines.header_len())
            }
        };
        let lines = text::count_line_ends(&buffer.unread()[..start]);
        let mut stream = LineStream::default();
        stream.follows_labels = !is_short;
        Ok(AnswerFile {
            options,
            entries: Entries::new(buffer, form, start, lines),
            reader,
            stream,
            stage,
            answers_streamed: 0,
            most_entries: expected.most_entries.unwrap_or(u32::MAX as usize / 2),
            subject_key: Vec::new(),
            notes,
            failure: None,
        })
    }

    pub fn name(&self) -> &str {
        self.entries.name()
    }

    /// Which of the boards' columns of ids this file has too, if it pairs by one.
    pub fn shared_id(&self) -> Option<usize> {
        match &self.entries.form {
            Form::Table(table) if let Identity::Id { among_boards, .. } = table.identity => {
                Some(among_boards)
            }
            _ => None,
        }
    }

    /// Fails unless the file has every column that is to be kept.
    pub fn check_kept_columns(&self) -> Result<(), AnswerFileError> {
        let (unknown, names) = match &self.entries.form {
            Form::Table(table) => (table.first_unknown_kept(), &table.layout.names[..]),
            _ => (Some(0), &[][..]),
        };
        match unknown.and_then(|index| self.options.kept.get(index)) {
            Some(name) => {
                select_columns(name, Some(names), 0).map(drop).map_err(AnswerFileError::KeptColumn)
            }
            None => Ok(()),
        }
    }

    /// The bytes that come next, if they are lines and a new answer starts there.
    #[inline]
    pub fn upcoming_lines(&self) -> Option<&[u8]> {
        let is_plain = matches!((&self.stage, &self.entries.form), (Stage::Streaming, Form::Lines))
            && self.stream.habits.next_number.is_none();
        if is_plain { Some(self.entries.upcoming()) } else { None }
    }

    /// Whether the user has a word for "unsolvable", which could be spelled like a path.
    pub fn has_users_word(&self) -> bool {
        self.options.syntax.unsolvable.is_some()
    }

    /// Reads on, if `upcoming_lines` would otherwise end soon.
    #[inline]
    pub fn read_ahead(&mut self) {
        if self.upcoming_lines().is_some() {
            self.entries.read_ahead();
        }
    }

    /// Moves past some of the upcoming lines.
    pub fn skip_lines(&mut self, skipped: SkippedLines) {
        self.entries.skip(skipped.len, skipped.lines as u64);
        self.answers_streamed += skipped.lines as u64;
        self.stream.note_skipped(skipped);
    }

    /// Reads the answer for the next board.
    #[inline]
    pub fn next(&mut self, subject: PuzzleRef<'_>, submitted: &mut SubmittedAnswer) -> Next {
        submitted.clear();
        if !self.reader.lines.shapes.contains(&subject.shape) {
            self.reader.lines.shapes.push(subject.shape);
        }
        let read = match &mut self.stage {
            Stage::Streaming => self.stream_next(Some(subject), submitted).map(drop),
            Stage::Surveyed(survey) => {
                let mut surveyor = Surveyor {
                    entries: &mut self.entries,
                    reader: &mut self.reader,
                    options: self.options,
                };
                survey.next_answer(&mut surveyor, submitted)
            }
            Stage::InDoubt | Stage::Ended => Ok(()),
        };
        if let Err(error) = read {
            self.fail(error);
            submitted.clear();
        }
        if matches!(self.stage, Stage::InDoubt) { Next::NeedsAllBoards } else { Next::Read }
    }

    /// Settles a doubt. The next board is the one at `first` in the list, and none follows the list.
    pub fn survey(&mut self, boards: &BoardList, first: usize) {
        for shape in boards.shapes() {
            if !self.reader.lines.shapes.contains(&shape) {
                self.reader.lines.shapes.push(shape);
            }
        }
        self.reader.lines.shapes.sort_by_key(|&shape| (std::cmp::Reverse(shape.cells()), shape));
        let surveyor = Surveyor {
            entries: &mut self.entries,
            reader: &mut self.reader,
            options: self.options,
        };
        let before = Before { answers: self.answers_streamed, habits: self.stream.habits };
        let (survey, read) = Survey::new(
            surveyor,
            boards.rest_from(first),
            before,
            self.most_entries,
            &mut self.notes,
        );
        self.stage = Stage::Surveyed(Box::new(survey));
        self.failure = read.err();
    }

    /// After the last board: reads the next answer that none has taken, if there is one.
    pub fn next_surplus(&mut self, submitted: &mut SubmittedAnswer) -> bool {
        submitted.clear();
        let read = match &mut self.stage {
            Stage::Streaming => self.stream_next(None, submitted),
            Stage::Surveyed(survey) => {
                let mut surveyor = Surveyor {
                    entries: &mut self.entries,
                    reader: &mut self.reader,
                    options: self.options,
                };
                survey.next_surplus(&mut surveyor, submitted)
            }
            Stage::InDoubt | Stage::Ended => Ok(false),
        };
        if matches!(self.stage, Stage::InDoubt) {
            self.survey(&BoardList::default(), 0);
            return self.next_surplus(submitted);
        }
        read.unwrap_or_else(|error| {
            self.fail(error);
            false
        })
    }

    fn fail(&mut self, error: Diagnostic) {
        self.failure.get_or_insert(error);
        self.stage = Stage::Ended;
    }

    /// Reads the next entry if it is plainly one answer, and tells whether it was.
    #[inline]
    fn stream_next(
        &mut self,
        subject: Option<PuzzleRef<'_>>,
        submitted: &mut SubmittedAnswer,
    ) -> Result<bool, Diagnostic> {
        let streamed = match self.entries.form {
            Form::Lines => {
                self.stream.next(&mut self.entries, &mut self.reader.lines, subject, submitted)?
            }
            Form::Table(_) | Form::Matches(_) => self.stream_row_or_match(subject, submitted)?,
        };
        match streamed {
            Streamed::Answer => self.answers_streamed += 1,
            Streamed::End => self.end(),
            Streamed::UnprovenLength => {
                submitted.clear();
                self.stage = Stage::InDoubt;
            }
        }
        Ok(matches!(streamed, Streamed::Answer))
    }

    fn end(&mut self) {
        self.stage = Stage::Ended;
        if let Form::Table(table) = &self.entries.form
            && let Identity::Id { column, .. } = table.identity
        {
            self.notes.push(AnswerNote::PairedById(text::excerpt(&table.layout.names[column])));
        }
    }

    fn stream_row_or_match(
        &mut self,
        subject: Option<PuzzleRef<'_>>,
        submitted: &mut SubmittedAnswer,
    ) -> Result<Streamed, Diagnostic> {
        let Some(found) = self.entries.peek()? else { return Ok(Streamed::End) };
        let (table, written) = self.entries.table_and_text(&found);
        let Some(table) = table else {
            let expect = if written.trim_ascii().is_empty() {
                CellKind::Paths
            } else {
                self.reader.lines.expect
            };
            let usual = self.reader.lines.expect;
            submitted.answer = self.reader.answer(written, expect);
            self.reader.lines.expect = usual;
            submitted.add_written(text::trim(written));
            return Ok(Streamed::Answer);
        };
        let line = table.read(written, self.options, &mut self.reader, submitted);
        let is_in_step = match subject {
            Some(subject) => {
                write_key_of(subject, table, &mut self.subject_key);
                table.identity == Identity::Position || self.subject_key == table.key
            }
            None => !matches!(table.identity, Identity::Id { .. }),
        };
        // An unreadable row with the right key is that board's failed answer.
        let is_answer = line.claim_kind().is_some()
            || (table.identity != Identity::Position && subject.is_some());
        if !is_in_step || !is_answer {
            return Ok(Streamed::UnprovenLength);
        }
        self.entries.pass(&found);
        Ok(Streamed::Answer)
    }
}
