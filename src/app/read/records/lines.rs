//! Lines of plain text, their comments, and records that are one whole line.

use super::cursor::{Cursor, Incomplete};
use super::fields::Fields;
use super::record::{MAX_RECORD, Next, Record};
use crate::syntax::cells::{WordCount, is_fence, starts_with_error_value};
use crate::syntax::text;

pub struct Line<'a> {
    /// The number of lines between the cursor's start and this one.
    pub number: u64,
    /// The line's offset in the cursor's bytes.
    pub start: usize,
    /// The line's text, trimmed and without its comment.
    pub text: &'a [u8],
}

impl Line<'_> {
    /// Tells whether the line has no text, or only the separators of a spreadsheet's empty row.
    pub(super) fn is_empty(&self) -> bool {
        self.text.iter().all(|byte| b",;".contains(byte))
    }
}

/// Reads the next line, even if it is empty.
#[inline]
pub fn next_line<'a>(
    cursor: &mut Cursor<'a>,
    hash_is_blank: bool,
) -> Result<Option<Line<'a>>, Incomplete> {
    let number = cursor.line;
    let start = cursor.at;
    let Some(mut line) = cursor.line()? else { return Ok(None) };
    // An overlong comment must fail like any overlong record, wherever the input is cut.
    if line.len() <= MAX_RECORD
        && let Some(comment) = comment_start(line, hash_is_blank)
    {
        line = &line[..comment];
    }
    let text = text::trim(line);
    let is_dropped = is_fence(text) && line.len() <= MAX_RECORD;
    Ok(Some(Line { number, start, text: if is_dropped { &text[..0] } else { text } }))
}

fn comment_start(line: &[u8], hash_is_blank: bool) -> Option<usize> {
    let first = memchr::memchr(b'#', line)?;
    if starts_with_error_value(&line[first..]) {
        return None;
    }
    if hash_is_blank {
        return comment_start_among_blanks(line, first);
    }
    // The `#` of `Case #1:` is a part of the label.
    if line[..first].trim_ascii().eq_ignore_ascii_case(b"case") {
        return memchr::memchr(b'#', &line[first + 1..]).map(|next| first + 1 + next);
    }
    Some(first)
}

/// Where `#` is the blank, a comment starts at the last `#` before the first word of prose. A line
/// of nothing but several `#` is a comment too.
fn comment_start_among_blanks(line: &[u8], first_hash: usize) -> Option<usize> {
    let mut hash = first_hash;
    for part in line[first_hash + 1..].split(|&byte| byte == b'#') {
        if WordCount::of(part).prose > 0 {
            return Some(hash);
        }
        hash += part.len() + 1;
    }
    let has_only_hashes = line.len() > 1 && line.iter().all(|byte| b"# \t".contains(byte));
    if has_only_hashes { Some(first_hash) } else { None }
}

/// Reads the next line that is not empty.
pub fn next_filled_line<'a>(
    cursor: &mut Cursor<'a>,
    hash_is_blank: bool,
) -> Result<Option<Line<'a>>, Incomplete> {
    while let Some(line) = next_line(cursor, hash_is_blank)? {
        if !line.is_empty() {
            return Ok(Some(line));
        }
    }
    Ok(None)
}

/// Reads the next line into `fields`, as one field.
pub fn next(cursor: &mut Cursor<'_>, hash_is_blank: bool, fields: &mut Fields) -> Next {
    let Some(line) = next_filled_line(cursor, hash_is_blank)? else { return Ok(None) };
    fields.push_slice_of(cursor.bytes, line.text);
    Ok(Some(Record::at(line.number, line.start)))
}
