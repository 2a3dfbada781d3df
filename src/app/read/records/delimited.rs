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

use super::csv_reader::{CsvReader, QuotedField};
use super::cursor::{Cursor, last_line_end};
use super::record::{Fields, Next, Record, SyntaxError};
use crate::app::formula;
use crate::syntax::text::{self, Excerpt};

/// What a double quote means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Quotes {
    /// A quote encloses a field, inside which it is written twice.
    #[default]
    Doubled,
    /// A quote encloses a field, inside which this character stands before it.
    Escaped(u8),
    /// A quote is a character like any other.
    Ordinary,
}

/// How one delimited file is written.
#[derive(Clone, Copy)]
pub struct Dialect {
    pub delimiter: u8,
    /// True if a delimiter inside brackets is a part of the field.
    pub lists: bool,
    /// True if the `'` is taken off cells that were marked as text for a spreadsheet.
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
                    escaped_field(&bytes[open..], escape, dialect.delimiter, &mut unescaped)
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
                    let Some(len) = escaped_close(&bytes[open..], escape, |_| {}) else {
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

/// Reads the field whose opening quote starts `input`, and unescapes it into `content`. Returns
/// `None` if it is never closed.
///
/// As Spark and R write it, `escape` is an escape only before a quote or before itself. `csv-core`
/// would drop it wherever it stands, and so spoil `C:\data`.
fn escaped_field<'a>(
    input: &[u8],
    escape: u8,
    delimiter: u8,
    content: &'a mut Vec<u8>,
) -> Option<QuotedField<'a>> {
    content.clear();
    let close = escaped_close(input, escape, |part| content.extend_from_slice(part))?;
    let after = memchr::memchr3(delimiter, b'\n', b'\r', &input[close..]);
    Some(QuotedField { content, close, end: after.map_or(input.len(), |len| close + len) })
}

/// Finds the quote that closes the one at the start of `input`. `keep` gets the text between them,
/// part by part.
fn escaped_close(input: &[u8], escape: u8, mut keep: impl FnMut(&[u8])) -> Option<usize> {
    let mut start = 1;
    loop {
        let at = start + memchr::memchr2(b'"', escape, &input[start..])?;
        keep(&input[start..at]);
        let next = input.get(at + 1).copied();
        if next == Some(b'"') || (input[at] == escape && next == Some(escape)) {
            keep(&input[at + 1..at + 2]);
            start = at + 2;
        } else if input[at] == b'"' {
            return Some(at);
        } else {
            keep(&[escape]);
            start = at + 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::read::records::tests::{assert_records, splitter};
    use crate::app::read::records::{Splitter, Syntax};
    use rand::{RngExt, SeedableRng};

    fn commas(quotes: Quotes) -> Splitter {
        Splitter { quotes, ..splitter(Syntax::Delimited { delimiter: b',', lists: false }) }
    }

    #[test]
    fn what_the_csv_crate_writes_reads_back() {
        let mut rng = rand_pcg::Pcg64::seed_from_u64(1);
        for _ in 0..200 {
            let mut writer = csv::Writer::from_writer(Vec::new());
            let mut expected = Vec::new();
            let mut line = 1;
            for _ in 0..3 {
                let row: [String; 3] = std::array::from_fn(|_| {
                    (0..rng.random_range(0..4))
                        .map(|_| ['a', ' ', ',', '"', '\n', '\\'][rng.random_range(0..6)])
                        .collect()
                });
                writer.write_record(&row).unwrap();
                expected.push(format!("{line}: {}", row.join("|")));
                line += 1 + row.concat().matches('\n').count();
            }
            let input = String::from_utf8(writer.into_inner().unwrap()).unwrap();
            let expected: Vec<&str> = expected.iter().map(String::as_str).collect();
            assert_records(&commas(Quotes::Doubled), &input, &expected);
        }
    }

    #[test]
    fn padding_empty_lines_and_stray_text_are_handled() {
        assert_records(
            &commas(Quotes::Doubled),
            "a, \"b,c\" ,d\r\r\n\n\"e\"f,g\"h\r\u{FEFF}i,",
            &["1: a|b,c|d", "2: ", "3: \"e\"f|g\"h", "4: \u{FEFF}i|"],
        );
    }

    #[test]
    fn a_quote_left_open_is_an_error() {
        let csv = commas(Quotes::Doubled);
        assert_records(&csv, "a\nb,\"c\nd\n", &["1: a", "2: b (fatal: unclosed quote)"]);
        assert_records(
            &csv,
            "\"a\n\"b\nc\n",
            &["1: \"a\n\"b (unclosed quote runs into a later row)", "3: c"],
        );
        assert_records(&commas(Quotes::Ordinary), "\"a,b\nc\"\n", &["1: \"a|b", "2: c\""]);
    }

    #[test]
    fn an_escape_counts_only_before_a_quote_or_itself() {
        let input = [r#""a\",b","C:\data\\""#, r#""c""d\""#, r#"e",f\"#].join("\n");
        assert_records(
            &commas(Quotes::Escaped(b'\\')),
            &input,
            &[r#"1: a",b|C:\data\"#, "2: c\"d\"\ne|f\\"],
        );
    }

    #[test]
    fn a_list_is_one_field_up_to_the_line_end() {
        let lists = splitter(Syntax::Delimited { delimiter: b',', lists: true });
        assert_records(
            &lists,
            "a,[[1,2],(3,0)],b\n[1,2\nc],d",
            &["1: a|[[1,2],(3,0)]|b", "2: [1,2", "3: c]|d"],
        );
    }

    #[test]
    fn a_field_may_outgrow_the_buffer() {
        let long = "a".repeat(1100);
        assert_records(
            &commas(Quotes::Doubled),
            &format!("\"{long}\",b\n"),
            &[&format!("1: {long}|b")],
        );
    }
}
