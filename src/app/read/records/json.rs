//! JSON records: a value on each line, the elements of an array, or values one after another.
//!
//! Finding a value's end needs only its brackets and quotes, so Python's print-outs (tuples,
//! single quotes, `None`) pass as well. `serde_json` decodes strings and vets what is passed on
//! as JSON.

use std::borrow::Cow;

use serde::de::IgnoredAny;

use super::cursor::{Cursor, Ending, Incomplete};
use super::record::{FieldKind, Fields, MAX_RECORD, Next, Record, SyntaxError};
use crate::syntax::cells::{is_fence, starts_with_error_value};
use crate::syntax::text::{self, Excerpt};

/// How the JSON values that are records follow each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JsonFraming {
    /// Each value is on a line of its own.
    Lines,
    /// The values are the elements of an array. Reading starts after its opening bracket, and each
    /// record includes the comma or closing bracket after it.
    Array,
    /// The values follow each other, over any number of lines.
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
            return Ok(Some(fail_rest(cursor, SyntaxError::UnclosedJsonArray)));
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
        Ok(0) => return Ok(Some(fail_rest(cursor, SyntaxError::ExpectedJsonValue))),
        Ok(len) => len,
        Err(cause) => {
            if cause == SyntaxError::UnclosedJsonValue {
                cursor.confirm_end()?;
            }
            return Ok(Some(fail_rest(cursor, cause)));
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
                    return Ok(Some(fail_rest(cursor, SyntaxError::TextAfterJsonArray)));
                }
            }
        }
        None if array_must_close => {
            return Ok(Some(fail_rest(cursor, SyntaxError::UnclosedJsonArray)));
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
fn fail_rest<'a>(cursor: &mut Cursor<'a>, cause: SyntaxError) -> JsonRecord<'a> {
    let rest = cursor.rest();
    let mut record = Record::at(cursor.line, cursor.at);
    record.set_fatal_error(cause, if rest.is_empty() { None } else { Some(Excerpt::new(rest)) });
    cursor.advance_to(cursor.bytes.len());
    // The next call must find the end of the bytes, and not an unclosed array again.
    cursor.ending = Ending::Boundary;
    JsonRecord { record, value: &[] }
}

/// The most brackets that may be open at once.
const MAX_DEPTH: usize = 32;
/// The most keys that one object may have beyond those that the layout knows.
const MAX_EXTRA_KEYS: usize = 4096;

/// Returns the length of the value that `text` starts with.
pub fn value_len(text: &[u8]) -> Result<usize, SyntaxError> {
    let mut at = 0;
    let mut depth = 0;
    while let Some(&byte) = text.get(at) {
        match byte {
            b'"' | b'\'' => at = closing_quote(text, at)?,
            b'[' | b'{' | b'(' if depth == MAX_DEPTH => return Err(SyntaxError::JsonTooDeep),
            b'[' | b'{' | b'(' => depth += 1,
            b']' | b'}' | b')' if depth > 0 => depth -= 1,
            b']' | b'}' | b')' | b',' | b':' | b'\0'..=b' ' if depth == 0 => return Ok(at),
            _ => {
                at += 1;
                continue;
            }
        }
        at += 1;
        if depth == 0 {
            return Ok(at);
        }
    }
    if depth == 0 { Ok(at) } else { Err(SyntaxError::UnclosedJsonValue) }
}

#[inline]
fn closing_quote(text: &[u8], open: usize) -> Result<usize, SyntaxError> {
    let quote = text[open];
    let mut at = open + 1;
    loop {
        match text.get(at) {
            None => return Err(SyntaxError::UnclosedJsonValue),
            Some(b'\n' | b'\r') => return Err(SyntaxError::UnclosedJsonString),
            Some(b'\\') => at += 2,
            Some(&byte) if byte == quote => return Ok(at),
            Some(_) => at += 1,
        }
    }
}

/// Splits `value`, a slice of `input`, into a field for each of `keys` and each other key that it
/// has. Where no keys are expected, a value that is not an object is one field.
fn split_value(
    input: &[u8],
    value: &[u8],
    keys: &[String],
    fields: &mut Fields,
) -> Result<(), SyntaxError> {
    if is_object(value) {
        return split_object(input, value, keys, fields);
    }
    if !keys.is_empty() {
        return Err(SyntaxError::ExpectedJsonObject);
    }
    let content = string_content(value)?.unwrap_or_else(|| on_one_line(value));
    set_field(input, content, 0, FieldKind::Text, fields);
    Ok(())
}

/// True if a value is an object. Braces without a quoted key are a list of cells, as C writes it.
pub fn is_object(value: &[u8]) -> bool {
    value.starts_with(b"{") && value.iter().any(|byte| b"\"'".contains(byte))
}

/// Yields the elements of the array that `text` opens, as far as they are whole, each with the text
/// that follows it.
pub fn leading_elements(text: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    let mut rest = text.strip_prefix(b"[");
    std::iter::from_fn(move || {
        let text = rest?.trim_ascii_start();
        let (element, after) = text.split_at(value_len(text).ok().filter(|&len| len > 0)?);
        let after = after.trim_ascii_start();
        rest = after.strip_prefix(b",");
        Some((element, after))
    })
}

/// Returns the elements of an array, unless it is empty or malformed.
pub fn elements_of(array: &[u8]) -> Option<Vec<&[u8]>> {
    let mut found = Vec::new();
    for (element, after) in leading_elements(array) {
        found.push(element);
        if after.strip_prefix(b",").unwrap_or(after).trim_ascii() == b"]" {
            return Some(found);
        }
    }
    None
}

/// Returns what stands under these keys or array indices, one inside the other, with a string
/// decoded.
pub fn nested_value<'a>(mut value: &'a [u8], path: &[String]) -> Option<Cow<'a, [u8]>> {
    for key in path {
        if value.starts_with(b"[") {
            value = leading_elements(value).nth(key.parse().ok()?)?.0;
            continue;
        }
        let mut members = Members::of(value)?;
        value = loop {
            let member = members.next().ok()??;
            if *member.key == *key.as_bytes() {
                break member.value;
            }
        };
    }
    Some(string_content(value).ok()?.unwrap_or(Cow::Borrowed(value)))
}

/// One key of an object, with its value as written.
pub struct Member<'a> {
    pub key: Cow<'a, [u8]>,
    pub value: &'a [u8],
}

/// The members of an object that have not been read yet.
pub struct Members<'a> {
    rest: &'a [u8],
}

impl<'a> Members<'a> {
    /// Returns `None` unless `value` opens an object.
    pub fn of(value: &'a [u8]) -> Option<Members<'a>> {
        Some(Members { rest: value.strip_prefix(b"{")?.trim_ascii_start() })
    }

    #[inline]
    pub fn next(&mut self) -> Result<Option<Member<'a>>, SyntaxError> {
        if self.rest == b"}" {
            return Ok(None);
        }
        let (key, after_key) = self.rest.split_at(value_len(self.rest)?);
        let Some(key) = string_content(key)? else { return Err(SyntaxError::MalformedJsonObject) };
        let [b':', after_colon @ ..] = after_key.trim_ascii_start() else {
            return Err(SyntaxError::MalformedJsonObject);
        };
        let rest = after_colon.trim_ascii_start();
        let (value, after_value) = rest.split_at(value_len(rest)?);
        if value.is_empty() {
            return Err(SyntaxError::MalformedJsonObject);
        }
        self.rest = match after_value.trim_ascii_start() {
            [b',', rest @ ..] => rest.trim_ascii_start(),
            rest @ b"}" => rest,
            _ => return Err(SyntaxError::MalformedJsonObject),
        };
        Ok(Some(Member { key, value }))
    }
}

fn split_object(
    input: &[u8],
    object: &[u8],
    keys: &[String],
    fields: &mut Fields,
) -> Result<(), SyntaxError> {
    fields.resize(keys.len(), FieldKind::Absent);
    let mut members = Members::of(object).ok_or(SyntaxError::ExpectedJsonObject)?;
    let mut position = 0;
    while let Some(Member { key, value }) = members.next()? {
        let column = column_for_key(&key, position, keys, fields)?;
        if let Some(content) = string_content(value)? {
            set_field(input, content, column, FieldKind::Text, fields);
        } else {
            let is_json = serde_json::from_slice::<IgnoredAny>(value).is_ok();
            let kind = if is_json { FieldKind::Json } else { FieldKind::Text };
            set_field(input, on_one_line(value), column, kind, fields);
        }
        position += 1;
    }
    Ok(())
}

/// Returns the column for the key at `position` in its object. An unknown key gets a new column.
fn column_for_key(
    key: &[u8],
    position: usize,
    keys: &[String],
    fields: &mut Fields,
) -> Result<usize, SyntaxError> {
    let is_key = |known: &String| known.as_bytes() == key;
    // Most objects have their keys in the same order as the first.
    let known = if keys.get(position).is_some_and(is_key) {
        Some(position)
    } else {
        keys.iter().chain(&fields.extra_keys).position(is_key)
    };
    match known {
        Some(column) if fields.kind(column) == FieldKind::Absent => Ok(column),
        Some(_) => Err(SyntaxError::RepeatedKey(Excerpt::new(key))),
        None if fields.extra_keys.len() == MAX_EXTRA_KEYS => Err(SyntaxError::TooManyKeys),
        None => {
            fields.extra_keys.push(String::from_utf8_lossy(key).into_owned());
            Ok(fields.len())
        }
    }
}

/// Sets one field. Borrowed content must be a slice of `input`.
fn set_field(
    input: &[u8],
    content: Cow<'_, [u8]>,
    column: usize,
    kind: FieldKind,
    fields: &mut Fields,
) {
    let origin = match content {
        Cow::Borrowed(slice) => Some(text::offset_in(input, slice)),
        Cow::Owned(_) => None,
    };
    fields.set(column, kind, origin, |out| out.extend_from_slice(&content));
}

/// Returns the decoded content of `value`, or `None` if it is not a string.
fn string_content(value: &[u8]) -> Result<Option<Cow<'_, [u8]>>, SyntaxError> {
    match value {
        [b'"', content @ .., b'"'] if content.contains(&b'\\') => {
            let decoded: String =
                serde_json::from_slice(value).map_err(|_| SyntaxError::MalformedJsonString)?;
            Ok(Some(Cow::Owned(decoded.into_bytes())))
        }
        [b'"', content @ .., b'"'] | [b'\'', content @ .., b'\''] => {
            Ok(Some(Cow::Borrowed(content)))
        }
        _ => Ok(None),
    }
}

/// Joins the lines of a pretty-printed value. That is safe because no string can hold a line end.
fn on_one_line(value: &[u8]) -> Cow<'_, [u8]> {
    if memchr::memchr2(b'\n', b'\r', value).is_none() {
        return Cow::Borrowed(value);
    }
    let mut joined = Vec::with_capacity(value.len());
    for line in text::lines(value).map(<[u8]>::trim_ascii) {
        let follows_opening = matches!(joined.last(), None | Some(b'[' | b'{' | b'('));
        let is_closing = matches!(line.first(), None | Some(b']' | b'}' | b')'));
        if !follows_opening && !is_closing {
            joined.push(b' ');
        }
        joined.extend_from_slice(line);
    }
    Cow::Owned(joined)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::read::records::tests::{assert_records, splitter};
    use crate::app::read::records::{Splitter, Syntax};

    fn json(framing: JsonFraming, keys: &[&str]) -> Splitter {
        splitter(Syntax::Json { framing, keys: keys.iter().map(|&key| key.to_owned()).collect() })
    }

    #[test]
    fn members_go_to_the_columns_of_their_keys() {
        let input = [r#"{"a": "x\"\u0041", "b": [1, 0]},"#, "# note", "{'c': None, 'b': (1, 0)}"];
        assert_records(
            &json(JsonFraming::Lines, &["a", "b"]),
            &input.join("\n"),
            &["1: x\"A|[1, 0]", "3: |(1, 0)|None"],
        );
    }

    #[test]
    fn a_bad_line_spoils_no_other() {
        for (line, cause) in [
            (r#"{"a": 1"#, SyntaxError::UnclosedJsonValue),
            (r#"{"a": 1} 2"#, SyntaxError::TextAfterJsonValue),
            (r#"{"a" 1}"#, SyntaxError::MalformedJsonObject),
            (r#"{"a": "\q"}"#, SyntaxError::MalformedJsonString),
            (r#"{"a": 1, "a": 2}"#, SyntaxError::RepeatedKey(Excerpt::new(b"a"))),
            ("[1]", SyntaxError::ExpectedJsonObject),
        ] {
            assert_records(
                &json(JsonFraming::Lines, &["a"]),
                &format!("{line}\n{{\"a\": 3}}\n"),
                &[&format!("1: {line} ({cause})"), "2: 3"],
            );
        }
    }

    #[test]
    fn an_array_goes_on_into_a_joined_one_and_must_close() {
        let array = json(JsonFraming::Array, &[]);
        assert_records(&array, "[1,\n 0], \"a]\"]\n[12]\n```\n", &["1: [1, 0]", "2: a]", "3: 12"]);
        assert_records(
            &array,
            "1, 2",
            &["1: 1", "1:  (fatal: the input ends inside the JSON array)"],
        );
    }

    #[test]
    fn a_stream_has_values_over_any_lines() {
        assert_records(
            &json(JsonFraming::Stream, &["a"]),
            "{\r\n \"a\": [\r\n  1,\r\n  0\r\n ]\r\n}{\"a\": 2}\n",
            &["1: [1, 0]", "6: 2"],
        );
    }

    #[test]
    fn nesting_has_a_limit() {
        let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
        assert_eq!(value_len(nested(32).as_bytes()), Ok(64));
        assert_eq!(value_len(nested(33).as_bytes()), Err(SyntaxError::JsonTooDeep));
    }
}
