//! Takes JSON objects and arrays apart, and writes their pieces on one line.

use crate::app::read::records::{Member, Members, value_len};

/// Returns the first key of the object that `text` opens, and all the text after its colon.
pub fn first_member(text: &[u8]) -> Option<(&[u8], &[u8])> {
    key_and_rest(text.trim_ascii_start().strip_prefix(b"{")?)
}

/// Returns the key that `text` starts with, and all the text after its colon.
pub fn key_and_rest(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let text = text.trim_ascii_start();
    let (key, rest) = text.split_at(value_len(text).ok()?);
    let [b'"' | b'\'', key @ .., _] = key else { return None };
    Some((key, rest.trim_ascii_start().strip_prefix(b":")?.trim_ascii_start()))
}

pub fn members(object: &[u8]) -> Option<Vec<Member<'_>>> {
    let mut members = Members::of(object)?;
    let mut found = Vec::new();
    while let Some(member) = members.next().ok()? {
        found.push(member);
    }
    Some(found)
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
pub fn elements(array: &[u8]) -> Option<Vec<&[u8]>> {
    let mut found = Vec::new();
    for (element, after) in leading_elements(array) {
        found.push(element);
        if after.strip_prefix(b",").unwrap_or(after).trim_ascii() == b"]" {
            return Some(found);
        }
    }
    None
}

/// Adds a line with an object that has these keys and values.
pub fn push_object<'a>(members: impl IntoIterator<Item = (&'a [u8], &'a [u8])>, out: &mut Vec<u8>) {
    out.push(b'{');
    for (index, (key, value)) in members.into_iter().enumerate() {
        if index > 0 {
            out.push(b',');
        }
        serde_json::to_writer(&mut *out, &String::from_utf8_lossy(key))
            .expect("a string can be written to memory");
        out.push(b':');
        push_on_one_line(value, out);
    }
    out.extend_from_slice(b"}\n");
}

/// No JSON string can hold a line end, so the lines of a value can be joined.
pub fn push_on_one_line(value: &[u8], out: &mut Vec<u8>) {
    for line in value.split(|byte| b"\r\n".contains(byte)) {
        out.extend_from_slice(line.trim_ascii());
    }
}
