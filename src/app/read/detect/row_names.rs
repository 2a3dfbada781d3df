//! R writes a name before each row, and leaves that column out of the header.

use super::names::is_known_name;
use super::sample::SplitSample;
use crate::app::read::records::{Fields, Syntax};
use crate::syntax::text;

/// Gives the header an empty name for its first column, if that is what it lacks. `bytes` are
/// those that were split.
pub fn name_the_row_names(split: &mut SplitSample, bytes: &[u8]) {
    let is_words = *split.syntax() == Syntax::Words;
    if !is_words && !split.syntax().is_delimited() {
        return;
    }
    let Some((header, rows)) = split.rows.split_first_mut() else { return };
    let width = header.fields.len() + 1;
    let mut widths = rows.iter().map(|row| row.fields.filled_len());
    let lacks_one_name = widths.clone().any(|len| len == width)
        && widths.all(|len| len <= width)
        && 2 * rows.iter().filter(|row| row.fields.len() == width).count() > rows.len();
    let is_name = |name: &[u8]| name.first().is_some_and(|&first| !first.is_ascii_digit());
    if !lacks_one_name || !header.fields.iter().all(is_name) {
        return;
    }

    let is_quoted = |start: usize| bytes.get(start) == Some(&b'"');
    let are_quoted = !is_words
        && is_quoted(header.record.start)
        && rows.iter().all(|row| is_quoted(row.record.start));
    let are_numbered =
        rows.iter().zip(1..).all(|(row, number)| text::unsigned(row.fields.get(0)) == Some(number));
    // Any title splits into words and is one field of a table, so there the names must look like names.
    let is_numbered_name = |name: &[u8]| name.last().is_some_and(u8::is_ascii_digit);
    let could_be_title = (is_words || width == 2)
        && !header
            .fields
            .iter()
            .all(|name| is_numbered_name(name) || (is_known_name(name) && !name.contains(&b' ')));
    if are_quoted || (are_numbered && !could_be_title) {
        let mut names = Fields::default();
        names.push(b"", None);
        for name in header.fields.iter() {
            names.push(name, None);
        }
        header.fields = names;
    }
}
