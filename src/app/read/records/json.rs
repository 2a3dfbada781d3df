//! JSON records: a value on each line, the elements of an array, or values one after another.

use super::cursor::{Cursor, Ending, Incomplete};
use super::error::SyntaxError;
use super::fields::Fields;
use super::json_value::{split_value, value_len};
use super::record::{MAX_RECORD, Next, Record};
use crate::syntax::cells::{is_fence, starts_with_error_value};
use crate::syntax::text;
use crate::syntax::text::Excerpt;

/// How the JSON values that are records follow each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JsonFraming {
    /// Each is on a line of its own.
    Lines,
    /// They are the elements of an array. Reading starts after its opening bracket, and each record
    /// includes the comma or closing bracket after it.
    Array,
    /// They follow each other, over any number of lines.
    Stream,
}

impl JsonFraming {
    pub fn spans_lines(self) -> bool {
        self != JsonFraming::Lines
    }
}

/// A record whose value has been found but not yet split into fields.
struct JsonRecord<'a> {
    record: Record,
    value: &'a [u8],
}

/// Reads the next record into `fields`. A record with an error has one field, its text.
pub fn next(
    cursor: &mut Cursor<'_>,
    framing: JsonFraming,
    keys: &[String],
    fields: &mut Fields,
) -> Next {
    let found = match framing {
        JsonFraming::Lines => next_on_a_line(cursor)?,
        JsonFraming::Array | JsonFraming::Stream => next_in_sequence(cursor, framing)?,
    };
    let Some(JsonRecord { mut record, value }) = found else { return Ok(None) };
    if record.error.is_none()
        && let Err(cause) = split_value(cursor.bytes, value, keys, fields)
    {
        record.set_error(cause, Some(Excerpt::new(value)));
    }
    if record.error.is_some() {
        fields.clear();
        fields.push(value, None);
    }
    Ok(Some(record))
}

fn next_on_a_line<'a>(cursor: &mut Cursor<'a>) -> Result<Option<JsonRecord<'a>>, Incomplete> {
    loop {
        let mut record = Record::at(cursor.line, cursor.at);
        let Some(line) = cursor.line()?.map(text::trim) else { return Ok(None) };
        let is_comment = line.starts_with(b"#") && !starts_with_error_value(line);
        if line.is_empty() || ((is_comment || is_fence(line)) && line.len() <= MAX_RECORD) {
            continue;
        }
        let value = line.strip_suffix(b",").unwrap_or(line);
        let cause = match value_len(value) {
            Ok(len) if len == value.len() => return Ok(Some(JsonRecord { record, value })),
            Ok(_) => SyntaxError::TextAfterJsonValue,
            Err(cause) => cause,
        };
        record.set_error(cause, Some(Excerpt::new(line)));
        return Ok(Some(JsonRecord { record, value: line }));
    }
}

/// Finds the next value of an array or a stream.
fn next_in_sequence<'a>(
    cursor: &mut Cursor<'a>,
    framing: JsonFraming,
) -> Result<Option<JsonRecord<'a>>, Incomplete> {
    let bytes = without_closing_fence(cursor);
    let in_array = framing == JsonFraming::Array;
    let array_must_close = in_array && cursor.ending == Ending::Input;
    let skip_space = |at: usize| bytes.len() - bytes[at..].trim_ascii_start().len();

    cursor.advance_to(skip_space(cursor.at));
    let rest = &bytes[cursor.at..];
    if matches!(rest.trim_ascii_end(), [] | [b']' | b')']) {
        cursor.confirm_end()?;
        let is_closed = matches!(bytes.trim_ascii_end(), [.., b']' | b')']);
        if array_must_close && !is_closed {
            return Ok(Some(give_up(cursor, SyntaxError::UnclosedJsonArray)));
        }
        if in_array || rest.is_empty() {
            // A later call must not take a fence that has been passed for the array's last text.
            if cursor.ending == Ending::Input {
                cursor.ending = Ending::Boundary;
            }
            cursor.advance_to(cursor.bytes.len());
            return Ok(None);
        }
    }
    let len = match value_len(rest) {
        Ok(0) => return Ok(Some(give_up(cursor, SyntaxError::ExpectedJsonValue))),
        Ok(len) => len,
        Err(cause) => {
            if cause == SyntaxError::UnclosedJsonValue {
                cursor.confirm_end()?;
            }
            return Ok(Some(give_up(cursor, cause)));
        }
    };
    let mut end = skip_space(cursor.at + len);
    match bytes.get(end) {
        Some(b',') => end = skip_space(end + 1),
        Some(b']' | b')') if in_array => {
            end = skip_space(end + 1);
            match bytes.get(end) {
                // Where two files were joined, the second array goes on from the first.
                Some(b'[') => end = skip_space(end + 1),
                None => {}
                Some(_) => {
                    cursor.advance_to(end);
                    return Ok(Some(give_up(cursor, SyntaxError::TextAfterJsonArray)));
                }
            }
        }
        None if array_must_close => {
            return Ok(Some(give_up(cursor, SyntaxError::UnclosedJsonArray)));
        }
        _ => {}
    }
    // Holding the last record back keeps the array's end in the same piece as the input's.
    if end == bytes.len() {
        cursor.confirm_end()?;
    }
    let record = Record::at(cursor.line, cursor.at);
    cursor.advance_to(end);
    Ok(Some(JsonRecord { record, value: &rest[..len] }))
}

/// Returns the cursor's bytes up to any Markdown fence that ends them, or that may be about to.
fn without_closing_fence<'a>(cursor: &Cursor<'a>) -> &'a [u8] {
    let text = cursor.bytes.trim_ascii_end();
    let ticks = text.iter().rev().take_while(|byte| b"`~".contains(byte)).count();
    let start = text.len() - ticks;
    let is_whole = cursor.ending == Ending::Input && is_fence(&text[start..]);
    let may_be_fence = is_whole || (cursor.ending == Ending::Open && ticks > 0);
    if may_be_fence && start >= cursor.at && text[..start].ends_with(b"\n") {
        &text[..start]
    } else {
        cursor.bytes
    }
}

/// Makes all the remaining bytes one record with a fatal error.
fn give_up<'a>(cursor: &mut Cursor<'a>, cause: SyntaxError) -> JsonRecord<'a> {
    let rest = cursor.rest();
    let mut record = Record::at(cursor.line, cursor.at);
    record.set_fatal_error(cause, if rest.is_empty() { None } else { Some(Excerpt::new(rest)) });
    cursor.advance_to(cursor.bytes.len());
    // The next call must find the end of the bytes, and not an unclosed array again.
    cursor.ending = Ending::Boundary;
    JsonRecord { record, value: &[] }
}
