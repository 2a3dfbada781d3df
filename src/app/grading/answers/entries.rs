//! Cuts a file of answers into its entries: lines, a table's records, or an expression's matches.

use std::ops::Range;

use super::error::AnswerFileError;
use super::table::AnswerTable;
use crate::app::diagnostic::Cause;
use crate::app::diagnostic::Diagnostic;
use crate::app::io::{FileCause, ReadBuffer};
use crate::app::read::records::{Cursor, Ending, Incomplete, MAX_RECORD};
use crate::app::read::{MAX_UNFINISHED, RowError};

const READ_SIZE: usize = 64 << 10;

pub enum Form {
    Lines,
    Table(Box<AnswerTable>),
    /// The whole file is in the buffer, and these parts of it are still to come.
    Matches(std::vec::IntoIter<Range<usize>>),
}

/// An entry that has been found but not yet passed. Its ranges are in the buffer.
#[derive(Clone, Debug)]
pub struct Found {
    pub text: Range<usize>,
    /// The line on which it starts, from 1.
    pub line: u64,
    end: usize,
    lines_to_end: u64,
}

pub struct Entries {
    buffer: ReadBuffer,
    pub form: Form,
    /// Where the next entry starts in the buffer. The bytes before it stay until the next refill,
    /// because the end of a JSON array is known by looking back.
    at: usize,
    /// The lines before the next entry.
    lines: u64,
    /// The bytes that have left the buffer.
    discarded: u64,
    /// Why nothing can be read after the buffer's bytes.
    failure: Option<FileCause>,
}

impl Entries {
    pub fn new(buffer: ReadBuffer, form: Form, at: usize, lines: u64) -> Entries {
        Entries { buffer, form, at, lines, discarded: 0, failure: None }
    }

    pub fn name(&self) -> &str {
        &self.buffer.source.name
    }

    #[inline]
    pub fn text(&self, found: &Found) -> &[u8] {
        &self.buffer.unread()[found.text.clone()]
    }

    /// The table, if the file is one, and an entry's text.
    pub fn table_and_text(&mut self, found: &Found) -> (Option<&mut AnswerTable>, &[u8]) {
        let table = if let Form::Table(table) = &mut self.form { Some(&mut **table) } else { None };
        (table, &self.buffer.unread()[found.text.clone()])
    }

    /// How many bytes of the file lie before the next entry.
    #[inline]
    pub fn position(&self) -> u64 {
        self.discarded + self.at as u64
    }

    /// The bytes from the next entry on, as far as they have been read.
    #[inline]
    pub fn upcoming(&self) -> &[u8] {
        &self.buffer.unread()[self.at..]
    }

    /// A failure waits for the entry that it cuts short.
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

    /// The line after `found`, unless the file ends there. This may
    /// refill the buffer, which moves `found`.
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

    /// The next entry, which stays the next one until it is passed. A match is passed at once.
    #[inline]
    pub fn peek(&mut self) -> Result<Option<Found>, Diagnostic> {
        loop {
            let gives_up = self.upcoming().len() > MAX_UNFINISHED;
            let ending = if self.buffer.has_ended() { Ending::Input } else { Ending::Open };
            let mut cursor =
                Cursor { bytes: self.buffer.unread(), at: self.at, line: self.lines, ending };
            let found = match &mut self.form {
                Form::Lines => next_line(&mut cursor),
                Form::Matches(ranges) => {
                    Ok(ranges.next().map(|text| Found { text, line: 1, end: 0, lines_to_end: 0 }))
                }
                Form::Table(table) => match table.next_record(&mut cursor, gives_up) {
                    Ok(Some(record)) => {
                        if let Some(error) = record.fatal_error() {
                            let RowError { line, cause, .. } = error.clone().into();
                            return Err(Diagnostic::at_line(
                                &self.buffer.source.name,
                                line + 1,
                                cause,
                            ));
                        }
                        let text = record.start..cursor.at;
                        Ok(Some(Found {
                            text,
                            line: record.line + 1,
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
                Ok(found) => return Ok(found),
                Err(Incomplete) => self.refill()?,
            }
        }
    }

    #[inline]
    fn cursor(&self) -> Cursor<'_> {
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
        Diagnostic::at_line(self.name(), self.lines + 1, cause)
    }
}

#[inline]
fn next_line(cursor: &mut Cursor<'_>) -> Result<Option<Found>, Incomplete> {
    let (start, line) = (cursor.at, cursor.line + 1);
    let Some(text) = cursor.line()? else { return Ok(None) };
    Ok(Some(Found {
        text: start..start + text.len(),
        line,
        end: cursor.at,
        lines_to_end: cursor.line,
    }))
}
