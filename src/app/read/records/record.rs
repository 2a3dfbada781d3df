//! One record: its place, its fields, and what can be wrong with its syntax.

use std::ops::Range;

use super::cursor::Incomplete;
use crate::app::diagnostic::Message;
use crate::puzzle::board::Shape;
use crate::syntax::text::{self, Excerpt, counted};

/// The greatest length of one record, in bytes.
pub const MAX_RECORD: usize = 1 << 20;

/// The next record, or `None` at the end of the bytes.
pub type Next = Result<Option<Record>, Incomplete>;

/// What a splitter knows about one record, besides its fields.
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

/// The kind of value that a field holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldKind {
    Text,
    /// A JSON value other than a string, as written.
    Json,
    /// A key that this object does not have.
    Absent,
}

#[derive(Clone, Debug)]
struct Field {
    range: Range<usize>,
    kind: FieldKind,
    /// The field's offset in the input, if it stands there byte for byte.
    origin: Option<usize>,
}

/// One record's fields, unescaped. One value is reused from row to row.
#[derive(Clone, Debug, Default)]
pub struct Fields {
    text: Vec<u8>,
    fields: Vec<Field>,
    /// The keys of the last fields, in a JSON object that has more than the layout knows.
    pub extra_keys: Vec<String>,
}

impl Fields {
    pub fn clear(&mut self) {
        self.text.clear();
        self.fields.clear();
        self.extra_keys.clear();
    }

    pub fn len(&self) -> usize {
        self.fields.len()
    }

    /// Returns a field's text, which is empty past the last field.
    #[inline]
    pub fn get(&self, column: usize) -> &[u8] {
        self.fields.get(column).map_or(&[], |field| &self.text[field.range.clone()])
    }

    pub fn kind(&self, column: usize) -> FieldKind {
        self.fields.get(column).map_or(FieldKind::Text, |field| field.kind)
    }

    /// Returns a field's offset in the input, if it stands there byte for byte.
    pub fn origin(&self, column: usize) -> Option<usize> {
        self.fields.get(column)?.origin
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &[u8]> + ExactSizeIterator + Clone {
        (0..self.len()).map(|column| self.get(column))
    }

    /// Returns the number of fields up to the last that has something in it.
    pub fn filled_len(&self) -> usize {
        let filled = |field: &[u8]| !text::trim(field).is_empty();
        self.iter().rposition(filled).map_or(0, |last| last + 1)
    }

    /// Adds a field of text. `origin` is its offset in the input, if it stands there byte for byte.
    #[inline]
    pub fn push(&mut self, text: &[u8], origin: Option<usize>) {
        self.set(self.len(), FieldKind::Text, origin, |out| out.extend_from_slice(text));
    }

    /// Adds a field whose text is a slice of `input`.
    #[inline]
    pub(super) fn push_slice_of(&mut self, input: &[u8], field: &[u8]) {
        self.push(field, Some(text::offset_in(input, field)));
    }

    /// Adds a field for each of these ranges of `line`, which is at offset `origin` in the input.
    #[inline]
    pub(super) fn push_parts(
        &mut self,
        line: &[u8],
        origin: usize,
        ranges: impl Iterator<Item = Range<usize>>,
    ) {
        let base = self.text.len();
        self.text.extend_from_slice(line);
        self.fields.extend(ranges.map(|range| Field {
            range: base + range.start..base + range.end,
            kind: FieldKind::Text,
            origin: Some(origin + range.start),
        }));
    }

    /// Adds a line to the last field, which must also be the one that was written last.
    pub(super) fn append_line(&mut self, line: &[u8]) {
        self.text.push(b'\n');
        self.text.extend_from_slice(line);
        if let Some(last) = self.fields.last_mut() {
            last.range.end = self.text.len();
        }
    }

    /// Replaces or adds a field, whose text `write` appends. Fields that are skipped are absent.
    #[inline]
    pub fn set(
        &mut self,
        column: usize,
        kind: FieldKind,
        origin: Option<usize>,
        write: impl FnOnce(&mut Vec<u8>),
    ) {
        let start = self.text.len();
        write(&mut self.text);
        let field = Field { range: start..self.text.len(), kind, origin };
        if column < self.len() {
            self.fields[column] = field;
        } else {
            self.resize(column, FieldKind::Absent);
            self.fields.push(field);
        }
    }

    /// Gathers the keys of objects that were read with no keys known, in order of appearance.
    pub fn keys_of(objects: impl Iterator<Item = Fields>) -> Vec<String> {
        let mut keys = Vec::new();
        for object in objects {
            let new: Vec<String> =
                object.extra_keys.into_iter().filter(|key| !keys.contains(key)).collect();
            keys.extend(new);
        }
        keys
    }

    /// Drops the last fields, or adds empty ones of this kind, until there are `len`.
    pub fn resize(&mut self, len: usize, kind: FieldKind) {
        self.fields.resize(len, Field { range: 0..0, kind, origin: None });
    }
}

/// How a record breaks the syntax of its file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SyntaxError {
    #[error("the record is longer than the limit, 1 MiB")]
    TooLong,
    #[error("the record is longer than the limit, 1 MiB; is a quote left unclosed?")]
    DelimitedTooLong,
    #[error("unclosed quote")]
    UnclosedQuote,
    #[error("unclosed quote runs into a later row")]
    QuoteRunsIntoLaterRow,
    #[error("{} where the table has {width}", counted(*found as u64, "field"))]
    FieldCount {
        found: usize,
        width: usize,
        /// True if a quote in the record has a backslash before it, which may be the cause.
        has_escaped_quote: bool,
    },
    #[error("a quote joins {0} lines into one row, but each of them is a row by itself")]
    QuoteJoinsRows(u64),
    #[error("too few columns in {0}")]
    TooFewColumns(Excerpt),
    #[error("expected a size line and its grid")]
    ExpectedSizedGrid,
    #[error("the input ends inside this grid")]
    UnfinishedGrid,
    #[error("the input ends after {} of a {usual} grid", counted(*rows as u64, "row"))]
    ShortLastGrid { rows: usize, usual: Shape },
    #[error("the boards above are labelled as start and goal, but this one is not")]
    ExpectedLabel,
    #[error("the JSON is nested deeper than the limit, 32 levels")]
    JsonTooDeep,
    #[error("the JSON value is not closed")]
    UnclosedJsonValue,
    #[error("a quote is not closed")]
    UnclosedJsonString,
    #[error("the input ends inside the JSON array")]
    UnclosedJsonArray,
    #[error("expected a JSON value")]
    ExpectedJsonValue,
    #[error("expected a JSON object")]
    ExpectedJsonObject,
    #[error("there is text after the JSON value")]
    TextAfterJsonValue,
    #[error("there is text after the JSON array")]
    TextAfterJsonArray,
    #[error("malformed JSON object")]
    MalformedJsonObject,
    #[error("malformed JSON string")]
    MalformedJsonString,
    #[error("the key {0} is repeated")]
    RepeatedKey(Excerpt),
    #[error("too many keys")]
    TooManyKeys,
}

/// A syntax error with its place and its consequence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RecordError {
    /// The number of lines between the cursor's start and the record.
    pub line: u64,
    pub cause: SyntaxError,
    /// The text that is at fault, to be shown after the cause.
    pub excerpt: Option<Excerpt>,
    /// True if the records after this one cannot be told apart.
    pub fatal: bool,
}

impl Message for SyntaxError {
    fn message(&self) -> String {
        match self {
            SyntaxError::QuoteJoinsRows(_) => format!(
                "{self}; pass --no-quoting if they are rows, or --escape '\"' if they are one cell"
            ),
            SyntaxError::UnclosedQuote | SyntaxError::QuoteRunsIntoLaterRow => {
                format!("{self} (if quotes are ordinary characters here, pass --no-quoting)")
            }
            SyntaxError::FieldCount { has_escaped_quote: true, .. } => {
                format!("{self} (if a backslash escapes quotes, pass --escape '\\')")
            }
            _ => self.to_string(),
        }
    }
}
