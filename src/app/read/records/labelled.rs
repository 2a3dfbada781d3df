//! Records that are a board below or after a label such as `Start:` or `goal position`.

use super::cursor::{Cursor, Incomplete};
use super::error::SyntaxError;
use super::fields::Fields;
use super::grid::{GridRule, is_row};
use super::lines::next_line;
use super::record::{Next, Record, Role};
use crate::puzzle::board::Shape;
use crate::syntax::cells::is_rule;
use crate::syntax::text;
use crate::syntax::text::Excerpt;

const START_WORDS: &[&str] = &["start", "starting", "initial", "init", "source", "from", "current"];
const GOAL_WORDS: &[&str] = &["goal", "target", "end", "ending", "final", "to", "desired"];
/// Any word outside these three lists makes a line a title or a comment, and not a label.
const OTHER_WORDS: &[&str] = &[
    "state",
    "position",
    "pos",
    "board",
    "puzzle",
    "configuration",
    "config",
    "matrix",
    "grid",
    "node",
    "layout",
    "tiles",
    "case",
    "the",
    "enter",
    "please",
    "your",
    "is",
];
/// No label is longer, so a longer line is not searched for its colon.
const MAX_LABEL_LEN: usize = 48;

pub struct Label<'a> {
    pub role: Role,
    /// What follows the label on its line.
    rest: &'a [u8],
}

impl<'a> Label<'a> {
    /// Reads the label that a line starts with. It may stand in a comment.
    pub fn of(line: &'a [u8]) -> Option<Label<'a>> {
        let line = text::trim(line);
        let start = line.iter().position(|byte| !b"#/*-= \"".contains(byte))?;
        let line = &line[start..];
        let (label, rest) = line.split_at(label_len(line));
        let is_one_of = |word: &[u8], words: &[&str]| text::has_word(word, words);
        let mut role = None;
        for word in label.split(|byte| !byte.is_ascii_alphabetic()).filter(|word| !word.is_empty())
        {
            let named = match (is_one_of(word, START_WORDS), is_one_of(word, GOAL_WORDS)) {
                (true, false) => Role::Start,
                (false, true) => Role::Goal,
                (false, false) if is_one_of(word, OTHER_WORDS) => continue,
                _ => return None,
            };
            if role.replace(named).is_some_and(|earlier| earlier != named) {
                return None;
            }
        }
        let rest = match rest.strip_prefix(b"\"").unwrap_or(rest).trim_ascii() {
            [b':' | b'=' | b',' | b';', rest @ ..] => rest.trim_ascii(),
            rest => rest,
        };
        let rest = rest.split(|&byte| byte == b'#').next().unwrap_or_default().trim_ascii_end();
        Some(Label {
            role: role?,
            rest: if rest.iter().any(u8::is_ascii_digit) { rest } else { &[] },
        })
    }
}

/// A label ends at a colon or an equals sign, or else before the first thing that could be a cell.
fn label_len(line: &[u8]) -> usize {
    if let Some(end) = line.iter().take(MAX_LABEL_LEN).position(|byte| b":=".contains(byte)) {
        return end;
    }
    let mut len = 0;
    for word in line.split_inclusive(|&byte| byte == b' ' || byte == b'_') {
        let letters = word.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
        if letters < 2 {
            break;
        }
        len = text::offset_in(line, word) + letters;
        if letters + 1 < word.len() {
            break;
        }
    }
    len
}

/// Reads the next labelled board into `fields`, as one field with a line for each row.
pub fn next(cursor: &mut Cursor<'_>, hash_is_blank: bool, fields: &mut Fields) -> Next {
    let (mut record, first_row) = loop {
        let mut record = Record::at(cursor.line, cursor.at);
        if let Some(label) = label_at(*cursor)? {
            cursor.line()?;
            record.role = Some(label.role);
            break (record, label.rest);
        }
        let Some(line) = next_line(cursor, hash_is_blank)? else { return Ok(None) };
        if is_row(&line) {
            break (record, line.text);
        }
    };
    fields.push(first_row, None);
    let mut has_rows = !first_row.is_empty();
    while label_at(*cursor)?.is_none()
        && let Some(line) = next_line(cursor, hash_is_blank)?
    {
        if !has_rows
            && record.size.is_none()
            && let Some(size) = size_alone(line.text)
        {
            record.size = Some(size);
        } else if is_row(&line) {
            fields.append_line(line.text);
            has_rows = true;
        } else if has_rows && !is_rule(line.text) {
            break;
        }
    }
    if record.role.is_none() {
        // Without its label, nothing says which of the boards after it belong together.
        record.set_fatal_error(SyntaxError::ExpectedLabel, Some(Excerpt::new(fields.get(0))));
    }
    Ok(Some(record))
}

/// Reads a lone digit as a size. Any other size line could be the first row of a grid.
fn size_alone(line: &[u8]) -> Option<Shape> {
    if line.len() == 1 { GridRule::size_line(line) } else { None }
}

fn label_at(mut cursor: Cursor<'_>) -> Result<Option<Label<'_>>, Incomplete> {
    Ok(cursor.line()?.and_then(Label::of))
}
