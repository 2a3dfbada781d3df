//! What the first lines of a sample declare: a delimiter, or JSON.

use crate::app::read::records::{Cursor, JsonFraming};
use crate::syntax::cells::{is_fence, starts_with_error_value};
use crate::syntax::text;

/// If the first line is Excel's `sep=;`, moves past it and returns the delimiter that it declares.
pub fn take_sep_line(cursor: &mut Cursor<'_>) -> Option<u8> {
    const PREFIX: &[u8] = b"sep=";
    let mut below = *cursor;
    let Ok(Some(line)) = below.line() else { return None };
    let line = line.strip_prefix(b"\"").unwrap_or(line);
    match line.split_at_checked(PREFIX.len()) {
        Some((prefix, &[delimiter, ..])) if prefix.eq_ignore_ascii_case(PREFIX) => {
            *cursor = below;
            Some(delimiter)
        }
        _ => None,
    }
}

pub fn opens_object(text: &[u8]) -> bool {
    let [b'{', rest @ ..] = text else { return false };
    matches!(rest.trim_ascii_start(), [b'"' | b'\'', ..])
}

pub fn opens_array_of_objects(text: &[u8]) -> bool {
    let [b'[', rest @ ..] = text else { return false };
    opens_object(rest.trim_ascii_start())
}

/// Returns the place below any opening comments and empty lines, where JSON would start.
pub fn below_comments(mut start: Cursor<'_>) -> Cursor<'_> {
    let mut cursor = start;
    while let Ok(Some(line)) = cursor.line() {
        let line = text::trim(line);
        let is_comment = matches!(line, [] | [b'#', ..] | [b'/', b'/', ..]) || is_fence(line);
        if !is_comment || starts_with_error_value(line) {
            break;
        }
        start = cursor;
    }
    start
}

/// Returns the place of the first JSON record, unless the text cannot have this framing.
pub fn json_start(sample: Cursor<'_>, framing: JsonFraming) -> Option<Cursor<'_>> {
    let mut start = below_comments(sample);
    if framing == JsonFraming::Array {
        let content = start.rest().trim_ascii_start();
        if !matches!(content, [b'[' | b'(', ..]) {
            return None;
        }
        start.advance_to(text::offset_in(start.bytes, content) + 1);
    }
    Some(start)
}
