//! What a splitter knows about one record, besides its fields.

use super::cursor::Incomplete;
use super::error::{RecordError, SyntaxError};
use crate::puzzle::board::Shape;
use crate::syntax::text::Excerpt;

/// The greatest length of one record, in bytes.
pub const MAX_RECORD: usize = 1 << 20;

/// The next record, or `None` at the end of the bytes.
pub type Next = Result<Option<Record>, Incomplete>;

#[derive(Clone, Debug, Default)]
pub struct Record {
    /// The number of lines between the cursor's start and the record.
    pub line: u64,
    /// The record's offset in the cursor's bytes.
    pub start: usize,
    /// What is wrong with its syntax. The fields then hold as much as could be kept.
    pub error: Option<Box<RecordError>>,
    /// The size that the line above a grid gives it.
    pub size: Option<Shape>,
    /// What the label above or before a board calls it.
    pub role: Option<Role>,
}

/// The two boards of a labelled pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Start,
    Goal,
}

impl Record {
    pub(super) fn at(line: u64, start: usize) -> Record {
        Record { line, start, error: None, size: None, role: None }
    }

    /// Returns the record's error if the records after it cannot be told apart.
    pub fn fatal_error(&self) -> Option<&RecordError> {
        self.error.as_deref().filter(|error| error.fatal)
    }

    /// Gives the record an error that spoils no other record.
    #[cold]
    pub fn set_error(&mut self, cause: SyntaxError, excerpt: Option<Excerpt>) {
        self.error = Some(Box::new(RecordError { line: self.line, cause, excerpt, fatal: false }));
    }

    /// Gives the record an error after which no other record can be read.
    #[cold]
    pub fn set_fatal_error(&mut self, cause: SyntaxError, excerpt: Option<Excerpt>) {
        self.error = Some(Box::new(RecordError { line: self.line, cause, excerpt, fatal: true }));
    }
}
