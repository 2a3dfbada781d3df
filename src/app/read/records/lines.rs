//! Lines of plain text and their comments, and records that are one line: whole, or in words.

use super::cursor::{Cursor, Incomplete};
use super::record::{Fields, MAX_RECORD, Next, Record, SyntaxError};
use crate::syntax::cells::{WordCount, is_fence, starts_with_error_value};
use crate::syntax::text::{self, Excerpt};

/// One line of plain text.
pub struct Line<'a> {
    /// The number of lines between the cursor's start and this one.
    pub number: u64,
    /// The line's offset in the cursor's bytes.
    pub start: usize,
    /// The line's text, trimmed and without its comment.
    pub text: &'a [u8],
}

impl Line<'_> {
    /// True if the line has no text, or only the separators of a spreadsheet's empty row.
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

/// Returns the offset of the `#` that starts the line's comment, if it has one.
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
fn next_filled_line<'a>(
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

/// Text before a colon with more words than this is not a label.
const MAX_LABEL_WORDS: usize = 3;

/// Reads the next line into `fields`, with a field for each word.
pub fn next_words(cursor: &mut Cursor<'_>, hash_is_blank: bool, fields: &mut Fields) -> Next {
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

#[cfg(test)]
mod tests {
    use crate::app::read::records::tests::{assert_records, splitter};
    use crate::app::read::records::{Splitter, Syntax};

    #[test]
    fn comments_fences_and_empty_rows_are_passed_over() {
        assert_records(
            &splitter(Syntax::Lines),
            "```text\n 1 2 # note\r\n,,\n# note\r#REF!\nCase #1: 3 # note\n```",
            &["2: 1 2", "5: #REF!", "6: Case #1: 3"],
        );
    }

    #[test]
    fn a_hash_that_is_the_blank_starts_a_comment_only_before_prose() {
        let lines = Splitter { hash_is_blank: true, ..splitter(Syntax::Lines) };
        assert_records(
            &lines,
            "# 1 2 3\n###\n1 # 2 3 # hard\n# title\n",
            &["1: # 1 2 3", "3: 1 # 2 3"],
        );
    }

    #[test]
    fn lists_quotes_and_labels_are_one_word_each() {
        assert_records(
            &splitter(Syntax::Words),
            "Case 1: [1, 2]\t\"a b\"  c\nat 12:30\n",
            &["1: Case 1:|[1, 2]|\"a b\"|c", "2: at|12:30"],
        );
    }

    #[test]
    fn a_numbered_line_keeps_its_board_in_one_piece() {
        assert_records(
            &splitter(Syntax::Numbered { lead: 1, trail: 2 }),
            "7 1 2  3 0 a b\n8 a b\n",
            &["1: 7|1 2  3 0|a|b", "2: 8|a|b (too few columns in \"8 a b\")"],
        );
    }
}
