//! CSV and its relatives.
//!
//! `csv-core` splits the fields. Left alone, it would take an unclosed quote for a long cell, and a
//! quote after a space for text, and either can swallow a board without a word. So only a line
//! without quotes is given to it whole. Any other is given one field at a time, with these rules:
//!
//! - Spaces before an opening quote, and white space after a closing one, are padding.
//! - A field with other text after its closing quote is kept as written. If it also spans lines,
//!   its quote was most likely left open, and the record has an error.
//! - A quote that is never closed is a fatal error.
//! - An empty line is a record, and CR CR LF is one line end.
//! - Where the dialect has lists, a delimiter inside brackets does not split.

use super::csv_reader::CsvReader;
use super::cursor::{Cursor, last_line_end};
use super::error::SyntaxError;
use super::escaped;
use super::fields::Fields;
use super::record::{Next, Record};
use crate::app::formula;
use crate::syntax::text;
use crate::syntax::text::Excerpt;

/// What a double quote means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Quotes {
    /// It encloses a field, inside which it is written twice.
    #[default]
    Doubled,
    /// It encloses a field, inside which this character stands before it.
    Escaped(u8),
    /// It is a character like any other.
    Ordinary,
}

/// How one delimited file is written.
#[derive(Clone, Copy)]
pub struct Dialect {
    pub delimiter: u8,
    /// Whether a delimiter inside brackets is a part of the field.
    pub lists: bool,
    /// Whether to take the `'` off cells that were marked as text for a spreadsheet.
    pub unmark: bool,
    pub quotes: Quotes,
}

/// Reads the next record into `fields`.
pub fn next(cursor: &mut Cursor<'_>, dialect: Dialect, fields: &mut Fields) -> Next {
    if cursor.rest().is_empty() {
        cursor.confirm_end()?;
        return Ok(None);
    }
    CsvReader::with(dialect.delimiter, |reader| {
        if !dialect.lists
            && let Some(len) = reader.plain_line_len(cursor.rest())
        {
            read_plain_line(reader, cursor, len, dialect, fields)
        } else {
            read_field_by_field(reader, cursor, dialect, fields)
        }
    })
}

fn read_plain_line(
    reader: &mut CsvReader,
    cursor: &mut Cursor<'_>,
    len: usize,
    dialect: Dialect,
    fields: &mut Fields,
) -> Next {
    let record = Record::at(cursor.line, cursor.at);
    let line = &cursor.rest()[..len];
    let ranges = reader.split_plain_line(cursor.rest()).map(|range| {
        let mark_len = dialect.mark_len(&line[range.clone()]);
        range.start + mark_len..range.end
    });
    fields.push_parts(line, cursor.at, ranges);
    cursor.pass_line_end(cursor.at + len)?;
    Ok(Some(record))
}

fn read_field_by_field(
    reader: &mut CsvReader,
    cursor: &mut Cursor<'_>,
    dialect: Dialect,
    fields: &mut Fields,
) -> Next {
    let bytes = cursor.bytes;
    let mut record = Record::at(cursor.line, cursor.at);
    let mut start = cursor.at;
    let mut unescaped = Vec::new();
    loop {
        let end;
        if dialect.quotes != Quotes::Ordinary
            && let Some(open) = opening_quote(bytes, start, dialect.delimiter)
        {
            let field = match dialect.quotes {
                Quotes::Escaped(escape) => {
                    escaped::quoted(&bytes[open..], escape, dialect.delimiter, &mut unescaped)
                }
                _ => reader.quoted(&bytes[open..]),
            };
            let Some(field) = field else {
                cursor.confirm_end()?;
                cursor.advance_to(bytes.len());
                let excerpt = Excerpt::new(&bytes[open..]);
                record.set_fatal_error(SyntaxError::UnclosedQuote, Some(excerpt));
                return Ok(Some(record));
            };
            let close = open + field.close;
            end = if dialect.lists { dialect.list_end(bytes, close + 1) } else { open + field.end };
            let between_quotes = &bytes[open + 1..close];
            let line_ends = text::count_line_ends(between_quotes);
            cursor.line += line_ends;
            if bytes[close + 1..end].trim_ascii().is_empty() {
                let is_as_written = field.content.len() == between_quotes.len();
                let origin = if is_as_written { Some(open + 1) } else { None };
                dialect.push(field.content, origin, fields);
            } else {
                dialect.push(&bytes[start..end], Some(start), fields);
                if line_ends > 0 {
                    let excerpt = Excerpt::new(&bytes[start..end]);
                    record.set_error(SyntaxError::QuoteRunsIntoLaterRow, Some(excerpt));
                }
            }
        } else {
            end = if dialect.lists {
                dialect.list_end(bytes, start)
            } else if dialect.quotes == Quotes::Ordinary {
                let len = memchr::memchr3(dialect.delimiter, b'\n', b'\r', &bytes[start..]);
                len.map_or(bytes.len(), |len| start + len)
            } else {
                start + reader.unquoted_len(&bytes[start..])
            };
            dialect.push(&bytes[start..end], Some(start), fields);
        }
        if bytes.get(end) != Some(&dialect.delimiter) {
            cursor.pass_line_end(end)?;
            return Ok(Some(record));
        }
        start = end + 1;
    }
}

impl Dialect {
    /// Adds a field. `origin` is its offset in the input, if it stands there byte for byte.
    #[inline]
    fn push(self, text: &[u8], origin: Option<usize>, fields: &mut Fields) {
        let mark_len = self.mark_len(text);
        fields.push(&text[mark_len..], origin.map(|origin| origin + mark_len));
    }

    /// Returns the length of the mark to take off the start of a field.
    #[inline]
    fn mark_len(self, text: &[u8]) -> usize {
        usize::from(self.unmark && formula::has_mark(text))
    }

    /// Returns the offset of the first line end, or delimiter outside brackets, from `start` on.
    fn list_end(self, bytes: &[u8], start: usize) -> usize {
        let mut depth = 0usize;
        for (at, &byte) in bytes.iter().enumerate().skip(start) {
            match byte {
                b'\n' | b'\r' => return at,
                b'[' | b'(' => depth += 1,
                b']' | b')' => depth = depth.saturating_sub(1),
                _ => {}
            }
            if byte == self.delimiter && depth == 0 {
                return at;
            }
        }
        bytes.len()
    }
}

/// Returns the offset of the quote that opens the field at `start`, if it is quoted.
#[inline]
fn opening_quote(bytes: &[u8], start: usize, delimiter: u8) -> Option<usize> {
    let padding = bytes[start..].iter().take_while(|&&byte| is_padding(byte, delimiter)).count();
    let at = start + padding;
    if bytes.get(at) == Some(&b'"') { Some(at) } else { None }
}

fn is_padding(byte: u8, delimiter: u8) -> bool {
    byte == b' ' && delimiter != b' '
}

/// Returns the end of the last whole record of `bytes`, which start at one, or 0 if there is none.
///
/// Only the quotes are visited, since only they decide which line ends are inside a cell.
pub fn last_record_end(bytes: &[u8], delimiter: u8, quotes: Quotes) -> usize {
    let starts_field = |quote: usize| {
        let before = bytes[..quote].iter().rfind(|&&byte| !is_padding(byte, delimiter));
        before.is_none_or(|&byte| byte == delimiter || byte == b'\n' || byte == b'\r')
    };
    // These are alternately the opening and the closing quote of each quoted stretch.
    let mut edges: Vec<usize> = Vec::new();
    match quotes {
        Quotes::Ordinary => {}
        Quotes::Doubled => {
            for quote in memchr::memchr_iter(b'"', bytes) {
                let is_inside_quotes = edges.len() % 2 == 1;
                let is_doubled = edges.last().is_some_and(|&close| close + 1 == quote);
                if is_inside_quotes || is_doubled || starts_field(quote) {
                    edges.push(quote);
                }
            }
        }
        Quotes::Escaped(escape) => {
            for open in memchr::memchr_iter(b'"', bytes) {
                if edges.last().is_none_or(|&close| close < open) && starts_field(open) {
                    edges.push(open);
                    let Some(len) = escaped::closing_quote(&bytes[open..], escape, |_| {}) else {
                        break;
                    };
                    edges.push(open + len);
                }
            }
        }
    }
    if edges.len().is_multiple_of(2) {
        edges.push(bytes.len());
    }
    for gap in edges.rchunks(2) {
        let unquoted = match *gap {
            [close, open] => close + 1..open,
            _ => 0..gap[0],
        };
        if let Some(end) = last_line_end(bytes, unquoted) {
            return end;
        }
    }
    0
}
