//! Finds the end of one JSON value, and splits it into fields.
//!
//! Finding a value's end needs only its brackets and quotes, so Python's print-outs (tuples,
//! single quotes, `None`) pass as well. `serde_json` decodes strings and vets what is passed on
//! as JSON.

use std::borrow::Cow;

use serde::de::IgnoredAny;

use super::error::SyntaxError;
use super::fields::{FieldKind, Fields};
use crate::syntax::text;
use crate::syntax::text::Excerpt;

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
pub fn split_value(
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

/// Tells whether a value is an object. Braces without a quoted key are a list of cells, as C writes it.
pub fn is_object(value: &[u8]) -> bool {
    value.starts_with(b"{") && value.iter().any(|byte| b"\"'".contains(byte))
}

/// Returns what stands under these keys, one inside the other, with a string decoded.
pub fn nested_value<'a>(mut value: &'a [u8], path: &[String]) -> Option<Cow<'a, [u8]>> {
    for key in path {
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
    for line in value.split(|byte| b"\n\r".contains(byte)).map(<[u8]>::trim_ascii) {
        let follows_opening = matches!(joined.last(), None | Some(b'[' | b'{' | b'('));
        let is_closing = matches!(line.first(), None | Some(b']' | b'}' | b')'));
        if !follows_opening && !is_closing {
            joined.push(b' ');
        }
        joined.extend_from_slice(line);
    }
    Cow::Owned(joined)
}
