//! Cuts a file of answers into its entries: lines, a table's records, or an expression's matches.

use std::ops::Range;

use regex::bytes::Regex;

use super::messages::AnswerFileError;
use super::table::AnswerTable;
use super::texts::{AnswerTexts, SubmittedAnswer};
use crate::app::diagnostic::{Cause, Diagnostic};
use crate::app::io::{FileCause, ReadBuffer, Source, Spool};
use crate::app::read::records::{Cursor, Ending, Incomplete, MAX_RECORD};
use crate::app::read::{MAX_UNFINISHED, RowError};
use crate::syntax::grammar::Match;
use crate::syntax::text;

const READ_SIZE: usize = 64 << 10;

pub enum Form {
    Lines,
    Table(Box<AnswerTable>),
    /// The matches in the whole file, which is in the buffer, each with its line.
    Matches(Vec<(Match, u32)>),
}

/// An entry that has been found but not yet passed. Its ranges are in the buffer.
#[derive(Clone, Debug, Default)]
pub struct Found {
    text: Range<usize>,
    /// The line of the file on which it starts, from 1.
    pub line: u32,
    /// Its place among the matches, if it is one.
    pub index: usize,
    end: usize,
    lines_to_end: u64,
}

pub struct Entries {
    buffer: ReadBuffer,
    pub form: Form,
    /// Where the next entry starts in the buffer, or which match it is. The bytes before it stay
    /// until the next refill, because the end of a JSON array is known by looking back.
    at: usize,
    /// The lines before the next entry.
    lines: u64,
    /// For each line that has been dropped, how many were kept before it.
    dropped: Vec<u64>,
    /// The bytes that have left the buffer.
    discarded: u64,
    /// Why nothing can be read after the buffer's bytes.
    failure: Option<FileCause>,
    /// Why the copy that is being read ends before the file does.
    failure_of_copy: Option<Diagnostic>,
}

impl Entries {
    pub fn new(buffer: ReadBuffer) -> Entries {
        let (at, lines, dropped, discarded, failure, failure_of_copy) = Default::default();
        Entries {
            buffer,
            form: Form::Lines,
            at,
            lines,
            dropped,
            discarded,
            failure,
            failure_of_copy,
        }
    }

    pub fn name(&self) -> &str {
        &self.buffer.source.name
    }

    /// Reads the first `len` bytes.
    pub fn fill(&mut self, len: usize) -> Result<(), Diagnostic> {
        self.buffer.fill(len).map_err(|cause| self.error(cause))
    }

    /// Says what the file's entries are, and at which byte the first one starts.
    pub fn start(&mut self, form: Form, at: usize) {
        self.lines = text::count_line_ends(&self.buffer.unread()[..at]);
        (self.form, self.at) = (form, at);
    }

    /// Reads the whole file, whose entries are the matches of `pattern`.
    pub fn start_matches(
        &mut self,
        pattern: &Regex,
        texts: &mut AnswerTexts<'_>,
    ) -> Result<(), Diagnostic> {
        while !self.buffer.has_ended() {
            self.buffer
                .refill(MAX_RECORD)
                .map_err(|cause| Diagnostic::in_file(self.name(), cause))?;
        }
        let text = self.buffer.unread();
        let matches: Vec<Match> = Match::all(pattern, text).collect();
        texts.note_matches(text, &matches, |line| self.line_after(line as u64 - 1));
        let (mut lines, mut at) = (0, 0);
        let numbered = matches.into_iter().map(|found| {
            lines += text::count_line_ends(
                &text[std::mem::replace(&mut at, found.whole.start)..found.whole.start],
            );
            (found, self.line_after(lines))
        });
        self.form = Form::Matches(numbered.collect());
        Ok(())
    }

    /// Goes on in a copy of the lines that remain and that `keep` takes. It gets each with its number.
    pub fn copy_rest(
        &mut self,
        mut keep: impl FnMut(&[u8], u32) -> bool,
    ) -> Result<(), Diagnostic> {
        let mut copy = Spool::default();
        let (lines, mut dropped) = (self.lines, Vec::new());
        loop {
            let found = match self.peek() {
                Ok(Some(found)) => found,
                Ok(None) => break,
                // The lines before an error still count.
                Err(error) => break self.failure_of_copy = Some(error),
            };
            if keep(self.text(&found), found.line) {
                let line = &self.buffer.unread()[found.text.start..found.end];
                copy.append(line).map_err(|error| self.error(error))?;
            } else {
                dropped.push(self.lines - dropped.len() as u64);
            }
            self.pass(&found);
        }
        self.dropped.extend(dropped);
        self.buffer = ReadBuffer::new(
            Source::from_spool(self.name(), copy).map_err(|error| self.error(error))?,
        );
        (self.at, self.lines, self.failure) = (0, lines, None);
        Ok(())
    }

    /// Returns the file's own number for the line that follows so many of those that are read.
    #[inline]
    fn line_after(&self, lines: u64) -> u32 {
        (lines + 1 + self.dropped.partition_point(|&kept| kept <= lines) as u64) as u32
    }

    #[inline]
    pub fn text(&self, found: &Found) -> &[u8] {
        &self.buffer.unread()[found.text.clone()]
    }

    pub fn form_and_text(&mut self, found: &Found) -> (&mut Form, &[u8]) {
        (&mut self.form, &self.buffer.unread()[found.text.clone()])
    }

    pub fn id_of_match(&self, found: &Found) -> Option<&[u8]> {
        let Form::Matches(matches) = &self.form else { return None };
        Some(text::trim(&self.buffer.unread()[matches[found.index].0.id.clone()?]))
    }

    /// Adds the answer in the match at `index` to `submitted`.
    pub fn read_match(
        &self,
        index: usize,
        texts: &mut AnswerTexts<'_>,
        submitted: &mut SubmittedAnswer,
    ) {
        if let Form::Matches(matches) = &self.form {
            let ((found, line), expect) = (&matches[index], texts.reader.lines.expect);
            texts.add_match(self.buffer.unread(), found, expect, *line, submitted);
            texts.reader.lines.expect = expect;
        }
    }

    /// Returns how many bytes of the file lie before the next entry.
    #[inline]
    pub fn position(&self) -> u64 {
        self.discarded + self.at as u64
    }

    /// Returns the bytes from the next entry on, as far as they have been read.
    #[inline]
    pub fn upcoming(&self) -> &[u8] {
        &self.buffer.unread()[self.at..]
    }

    /// Refills the buffer. A read error is held back until the reader reaches it.
    #[inline]
    pub fn read_ahead(&mut self) {
        if self.upcoming().len() < READ_SIZE && !self.buffer.has_ended() && self.failure.is_none() {
            self.discard_passed();
            self.failure = self.buffer.refill(READ_SIZE).err();
        }
    }

    /// Moves past `len` bytes, which are `lines` whole lines.
    pub fn skip(&mut self, len: usize, lines: u64) {
        self.at += len;
        self.lines += lines;
    }

    #[inline]
    pub fn pass(&mut self, found: &Found) {
        self.at = found.end;
        self.lines = found.lines_to_end;
    }

    /// Returns the line after `found`, unless the file ends there. This may refill the buffer, which
    /// moves `found`.
    #[inline]
    pub fn peek_line_after(&mut self, found: &mut Found) -> Result<Option<Found>, Diagnostic> {
        loop {
            let mut cursor = Cursor { at: found.end, line: found.lines_to_end, ..self.cursor() };
            if let Ok(next) = next_line(&mut cursor) {
                return Ok(next);
            }
            let moved_by = self.at;
            let refilled = self.refill();
            found.text = found.text.start - moved_by..found.text.end - moved_by;
            found.end -= moved_by;
            refilled?;
        }
    }

    /// Returns the next entry, which stays the next one until it is passed.
    #[inline]
    pub fn peek(&mut self) -> Result<Option<Found>, Diagnostic> {
        if let Form::Matches(matches) = &self.form {
            let (index, end) = (self.at, self.at + 1);
            if let Some(&(_, line)) = matches.get(index) {
                return Ok(Some(Found { line, index, end, ..Found::default() }));
            }
            return self.failure_of_copy.clone().map_or(Ok(None), Err);
        }
        loop {
            let gives_up = self.upcoming().len() > MAX_UNFINISHED;
            let ending = if self.buffer.has_ended() { Ending::Input } else { Ending::Open };
            let mut cursor =
                Cursor { bytes: self.buffer.unread(), at: self.at, line: self.lines, ending };
            let found = match &mut self.form {
                Form::Lines | Form::Matches(_) => next_line(&mut cursor),
                Form::Table(table) => match table.next_record(&mut cursor, gives_up) {
                    Ok(Some(record)) => {
                        if let Some(error) = record.fatal_error() {
                            let RowError { line, cause, .. } = error.clone().into();
                            return Err(Diagnostic::at_line(
                                self.name(),
                                self.line_after(line).into(),
                                cause,
                            ));
                        }
                        let text = record.start..cursor.at;
                        Ok(Some(Found {
                            text,
                            line: record.line as u32,
                            index: 0,
                            end: cursor.at,
                            lines_to_end: cursor.line,
                        }))
                    }
                    Ok(None) => Ok(None),
                    Err(Incomplete) => Err(Incomplete),
                },
            };
            match found {
                Ok(Some(found)) if self.text(&found).trim_ascii_end().len() > MAX_RECORD => {
                    return Err(self.error(AnswerFileError::TooLong));
                }
                Ok(Some(found)) => {
                    return Ok(Some(Found { line: self.line_after(found.line.into()), ..found }));
                }
                Ok(None) => return self.failure_of_copy.clone().map_or(Ok(None), Err),
                Err(Incomplete) => self.refill()?,
            }
        }
    }

    #[inline]
    pub fn cursor(&self) -> Cursor<'_> {
        let ending = if self.buffer.has_ended() { Ending::Input } else { Ending::Open };
        Cursor { bytes: self.buffer.unread(), at: self.at, line: self.lines, ending }
    }

    fn refill(&mut self) -> Result<(), Diagnostic> {
        self.discard_passed();
        if let Some(cause) = &self.failure {
            return Err(self.error(cause.clone()));
        }
        if self.buffer.unread().len() > MAX_UNFINISHED {
            return Err(self.error(AnswerFileError::TooLong));
        }
        self.failure = self.buffer.refill(READ_SIZE).err();
        self.failure.clone().map_or(Ok(()), |cause| Err(self.error(cause)))
    }

    fn discard_passed(&mut self) {
        self.buffer.consume(self.at);
        self.discarded += std::mem::take(&mut self.at) as u64;
    }

    pub fn error(&self, cause: impl Into<Cause>) -> Diagnostic {
        Diagnostic::at_line(self.name(), self.line_after(self.lines).into(), cause)
    }
}

/// Reads a line, and numbers it by the lines before it.
#[inline]
fn next_line(cursor: &mut Cursor<'_>) -> Result<Option<Found>, Incomplete> {
    let (start, line) = (cursor.at, cursor.line as u32);
    let Some(text) = cursor.line()? else { return Ok(None) };
    Ok(Some(Found {
        text: start..start + text.len(),
        line,
        index: 0,
        end: cursor.at,
        lines_to_end: cursor.line,
    }))
}
