//! The JSON that pandas writes by default: one object with an object for each column.

use super::pieces::{first_member, members, push_object, push_on_one_line};
use crate::app::read::records::Member;
use crate::syntax::text;

/// The longest text of one cell, `"255"`.
const MAX_CELL_LEN: usize = 5;

/// Tells whether a text starts as a data frame does: `{"board":{"0":`, or `{"0":"` for a series.
pub fn may_start_with(start: &[u8]) -> bool {
    let Some((key, value)) = first_member(start) else { return false };
    let is_index = |key: &[u8]| text::unsigned(key).is_some();
    let is_series = is_index(key) && matches!(value, [b'"' | b'[' | b'{', ..]);
    is_series || first_member(value).is_some_and(|(key, _)| is_index(key))
}

/// Returns a line for each row of a data frame or a series, or `None` if the object is neither.
pub fn lines(outer: &[Member<'_>]) -> Option<Vec<u8>> {
    let is_indexed =
        |members: &[Member<'_>]| members.iter().all(|member| text::unsigned(&member.key).is_some());
    let columns: Option<Vec<_>> = outer.iter().map(|column| members(column.value)).collect();
    match columns {
        Some(columns) if columns.iter().all(|cells| is_indexed(cells)) => {
            frame_lines(outer, &columns)
        }
        // An object such as `{"0":"2","1":"3",…}` is the cells of one board.
        _ if is_indexed(outer) && outer.iter().all(|row| row.value.len() > MAX_CELL_LEN) => {
            let mut lines = Vec::new();
            for row in outer {
                if row.value.starts_with(b"{") {
                    push_on_one_line(row.value, &mut lines);
                    lines.push(b'\n');
                } else {
                    push_object([(&b"board"[..], row.value)], &mut lines);
                }
            }
            Some(lines)
        }
        _ => None,
    }
}

/// `columns` has the cells of each of `names`. The index is kept unless it only counts the rows.
fn frame_lines(names: &[Member<'_>], columns: &[Vec<Member<'_>>]) -> Option<Vec<u8>> {
    let index = columns.first()?;
    let same_rows = |cells: &Vec<Member<'_>>| {
        cells.iter().map(|cell| &cell.key).eq(index.iter().map(|cell| &cell.key))
    };
    if !columns.iter().all(same_rows) {
        return None;
    }
    let counts_rows =
        index.iter().zip(0..).all(|(cell, row)| text::unsigned(&cell.key) == Some(row));
    let keeps_index = !counts_rows && names.iter().all(|name| *name.key != *b"index");

    let mut lines = Vec::new();
    let mut number = Vec::new();
    for (row, label) in index.iter().enumerate() {
        number.clear();
        text::push_number(&mut number, text::unsigned(&label.key)?);
        let index = keeps_index.then_some((&b"index"[..], &number[..]));
        let cells = names.iter().zip(columns).map(|(name, cells)| (&*name.key, cells[row].value));
        push_object(index.into_iter().chain(cells), &mut lines);
    }
    Some(lines)
}
