//! Records of one line that is split at white space.

use super::cursor::Cursor;
use super::error::SyntaxError;
use super::fields::Fields;
use super::lines::next_filled_line;
use super::record::{Next, Record};
use crate::syntax::text;
use crate::syntax::text::Excerpt;

/// Text before a colon with more words than this is not a label.
const MAX_LABEL_WORDS: usize = 3;

/// Reads the next line into `fields`, with a field for each word.
pub fn next(cursor: &mut Cursor<'_>, hash_is_blank: bool, fields: &mut Fields) -> Next {
    let Some(line) = next_filled_line(cursor, hash_is_blank)? else { return Ok(None) };
    for word in Words::new(line.text) {
        fields.push_slice_of(cursor.bytes, word);
    }
    Ok(Some(Record::at(line.number, line.start)))
}

/// Reads the next line into `fields`, with a field for each of the first `lead` and last `trail`
/// words, and one for the board between them.
pub fn next_numbered(
    cursor: &mut Cursor<'_>,
    hash_is_blank: bool,
    lead: usize,
    trail: usize,
    fields: &mut Fields,
) -> Next {
    let Some(line) = next_filled_line(cursor, hash_is_blank)? else { return Ok(None) };
    let mut record = Record::at(line.number, line.start);
    let words = Words::new(line.text);
    let count = words.clone().count();
    if count <= lead + trail {
        for word in words {
            fields.push_slice_of(cursor.bytes, word);
        }
        record.set_error(SyntaxError::TooFewColumns(Excerpt::new(line.text)), None);
        return Ok(Some(record));
    }
    let board_words = lead..count - trail;
    let mut board_start = 0;
    for (index, word) in words.enumerate() {
        let start = text::offset_in(line.text, word);
        if index == board_words.start {
            board_start = start;
        }
        if index + 1 == board_words.end {
            fields.push_slice_of(cursor.bytes, &line.text[board_start..start + word.len()]);
        } else if !board_words.contains(&index) {
            fields.push_slice_of(cursor.bytes, word);
        }
    }
    Ok(Some(record))
}

/// The words of a line. A list in brackets, a quoted text and an opening label such as `Case 1:`
/// are each one word.
#[derive(Clone)]
struct Words<'a> {
    rest: &'a [u8],
    /// The length of the opening label, until it has been returned.
    label_len: Option<usize>,
}

impl<'a> Words<'a> {
    fn new(line: &'a [u8]) -> Words<'a> {
        Words { rest: line, label_len: label_len(line) }
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = &'a [u8];

    fn next(&mut self) -> Option<&'a [u8]> {
        let len = self.label_len.take().unwrap_or_else(|| word_len(self.rest));
        let (word, rest) = self.rest.split_at(len);
        self.rest = rest.trim_ascii_start();
        if word.is_empty() { None } else { Some(word) }
    }
}

/// Returns the length of the label that opens `line`, with its colon.
fn label_len(line: &[u8]) -> Option<usize> {
    let colon = memchr::memchr(b':', line)?;
    let label = &line[..colon];
    let has_minutes = matches!(
        line[colon + 1..],
        [b'0'..=b'9', b'0'..=b'9'] | [b'0'..=b'9', b'0'..=b'9', b':', ..]
    );
    let is_time = has_minutes && label.last().is_some_and(u8::is_ascii_digit);
    if is_time || label.split(u8::is_ascii_whitespace).count() > MAX_LABEL_WORDS {
        return None;
    }
    Some(colon + 1)
}

fn word_len(text: &[u8]) -> usize {
    let mut depth = 0usize;
    let mut in_quotes = false;
    for (at, &byte) in text.iter().enumerate() {
        match byte {
            b'"' => in_quotes = !in_quotes,
            b'[' | b'(' => depth += 1,
            b']' | b')' => depth = depth.saturating_sub(1),
            _ if byte.is_ascii_whitespace() && depth == 0 && !in_quotes => return at,
            _ => {}
        }
    }
    text.len()
}
