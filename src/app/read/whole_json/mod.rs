//! JSON files that are one object, with all the rows inside.
//!
//! A row's fields may lie all over such a file, so it cannot be read in pieces. It is read whole and
//! turned into JSON Lines.

mod board_list;
mod data_frame;
mod pieces;

use super::detect::below_comments;
use super::error::LayoutError;
use super::options::{InputKind, ReadOptions};
use super::records::{Cursor, Ending, SyntaxError, value_len};

/// The greatest length of such a file, which is held in memory about three times over.
pub const MAX_WHOLE_JSON: usize = 1 << 30;

/// A line for each row, and the options to read them with.
pub struct JsonLines {
    pub text: Vec<u8>,
    pub options: ReadOptions,
}

/// Tells whether a text that starts like this may be such a file.
pub fn may_be_whole_json(start: &[u8], options: &ReadOptions) -> bool {
    let start = without_opening_comments(start);
    if !start.starts_with(b"{") {
        return false;
    }
    match value_len(start) {
        Ok(len) => without_opening_comments(&start[len..]).is_empty(),
        Err(SyntaxError::UnclosedJsonValue) => {
            data_frame::may_start_with(start) || board_list::may_start_with(start, options)
        }
        Err(_) => false,
    }
}

/// Returns the rows of a whole text that may be such a file, or `None` if it is not.
pub fn as_json_lines(
    whole: &[u8],
    options: &ReadOptions,
) -> Result<Option<JsonLines>, LayoutError> {
    let whole = without_opening_comments(whole);
    let whole = &whole[..value_len(whole).unwrap_or(0)];
    let Some(members) = pieces::members(whole) else { return Ok(None) };
    let mut options = ReadOptions { kind: InputKind::Jsonl, ..options.clone() };
    let text = if data_frame::may_start_with(whole) {
        data_frame::lines(&members)
    } else {
        board_list::lines(&members, &mut options)?
    };
    Ok(text.map(|text| JsonLines { text, options }))
}

/// Passes over empty lines and Markdown fences too.
fn without_opening_comments(text: &[u8]) -> &[u8] {
    below_comments(Cursor::new(text, Ending::Input)).rest().trim_ascii()
}
