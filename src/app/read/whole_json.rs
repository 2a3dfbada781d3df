//! JSON files that are one object, with all the rows inside.
//!
//! A row's fields may lie all over such a file, so it cannot be read in pieces. It is read whole
//! and turned into JSON Lines. Two forms are known:
//!
//! - A data frame, as pandas writes it by default: one object with an object for each column.
//! - An object around a list of boards, such as `{"goal": "…", "puzzles": […]}`. Each element of
//!   that list is a row. Other lists of its length are columns beside it, and every other member
//!   stands in each row, as it may give the goal or the shape.

use super::detect::below_comments;
use super::error::LayoutError;
use super::names::{BOARD_WORDS, COUNTER_WORDS, GOAL_WORDS};
use super::options::{InputKind, ReadOptions};
use super::records::{
    Cursor, Ending, Member, Members, SyntaxError, is_object, nested_value, value_len,
};
use super::select::ColumnLabel;
use crate::syntax::cells::Cells;
use crate::syntax::text::{self, Excerpt};

/// The greatest length of such a file, which is held in memory about three times over.
pub const MAX_WHOLE_JSON: usize = 1 << 30;

/// A line for each row, and the options to read them with.
pub struct JsonLines {
    pub text: Vec<u8>,
    pub options: ReadOptions,
}

/// True if a text that starts like this may be such a file.
pub fn may_be_whole_json(start: &[u8], options: &ReadOptions) -> bool {
    let start = without_opening_comments(start);
    if !start.starts_with(b"{") {
        return false;
    }
    match value_len(start) {
        Ok(len) => without_opening_comments(&start[len..]).is_empty(),
        Err(SyntaxError::UnclosedJsonValue) => {
            starts_data_frame(start) || ends_inside_list(start, options)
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
    let Some(members) = members_of(whole) else { return Ok(None) };
    let mut options = ReadOptions { kind: InputKind::Jsonl, ..options.clone() };
    let text = if starts_data_frame(whole) {
        data_frame_lines(&members)
    } else {
        board_list_lines(&members, &mut options)?
    };
    Ok(text.map(|text| JsonLines { text, options }))
}

/// Returns `text` without its opening comments, empty lines and Markdown fences.
fn without_opening_comments(text: &[u8]) -> &[u8] {
    below_comments(Cursor::new(text, Ending::Input)).rest().trim_ascii()
}

/// The longest text of one cell, `"255"`.
const MAX_CELL_LEN: usize = 5;

/// True if a text starts as a data frame does: `{"board":{"0":`, or `{"0":"` for a series.
fn starts_data_frame(start: &[u8]) -> bool {
    let Some((key, value)) = first_member(start) else { return false };
    let is_index = |key: &[u8]| text::unsigned(key).is_some();
    let is_series = is_index(key) && matches!(value, [b'"' | b'[' | b'{', ..]);
    is_series || first_member(value).is_some_and(|(key, _)| is_index(key))
}

/// Returns a line for each row of a data frame or a series, or `None` if the object is neither.
fn data_frame_lines(outer: &[Member<'_>]) -> Option<Vec<u8>> {
    let is_indexed =
        |members: &[Member<'_>]| members.iter().all(|member| text::unsigned(&member.key).is_some());
    let columns: Option<Vec<_>> = outer.iter().map(|column| members_of(column.value)).collect();
    match columns {
        Some(columns) if columns.iter().all(|cells| is_indexed(cells)) => {
            columns_as_lines(outer, &columns)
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

/// Returns a line for each row. `columns` has the cells of each of `names`. The index is kept
/// unless it only counts the rows.
fn columns_as_lines(names: &[Member<'_>], columns: &[Vec<Member<'_>>]) -> Option<Vec<u8>> {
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

/// A list is judged by this many of its first elements.
const JUDGED_ELEMENTS: usize = 8;
/// A longer value is no board, however it is spaced.
const MAX_BOARD_LEN: usize = 64 << 10;
/// A value that is named as a board needs this many cells to be a damaged one.
const MIN_DAMAGED_BOARD_CELLS: usize = 4;

/// True if an object that is cut short ends inside a list that may have a value for each row.
fn ends_inside_list(start: &[u8], options: &ReadOptions) -> bool {
    let Some((mut key, mut rest)) = first_member(start) else { return false };
    while let Ok(len) = value_len(rest)
        && let Some(next) = rest[len..].trim_ascii_start().strip_prefix(b",").and_then(key_and_rest)
    {
        (key, rest) = next;
    }
    let is_one_endless_board =
        text::has_word(key, BOARD_WORDS) && !opens_with_boards(rest, options);
    rest.starts_with(b"[") && !is_one_endless_board
}

/// What a member of the outer object is to the rows.
#[derive(Clone, Copy, PartialEq, Eq)]
enum MemberRole {
    ListOfBoards,
    OwnBoard,
    Other,
}

/// Returns a line for each element of the list of boards. There are none if the object has no such
/// list, or has a board of its own. Where `options.select` names the list, it is used up.
fn board_list_lines(
    members: &[Member<'_>],
    options: &mut ReadOptions,
) -> Result<Option<Vec<u8>>, LayoutError> {
    let roles: Vec<MemberRole> = members.iter().map(|member| role(member, options)).collect();
    let with_role = |wanted| members.iter().zip(&roles).filter(move |(_, role)| **role == wanted);
    let lists: Vec<&Member<'_>> =
        with_role(MemberRole::ListOfBoards).map(|(list, _)| list).collect();

    let list = match lists.iter().find(|list| is_named_by(list, &options.select)) {
        Some(selected) => {
            options.select = None;
            selected
        }
        None if lists.is_empty() || roles.contains(&MemberRole::OwnBoard) => return Ok(None),
        None if lists.len() == 1 => lists[0],
        None => {
            let labels = lists.iter().map(|list| ColumnLabel::Name(Excerpt::new(&list.key)));
            return Err(LayoutError::SeveralBoardColumns(labels.collect()));
        }
    };
    let is_kept = |(member, role): &(&Member<'_>, &MemberRole)| {
        **role == MemberRole::Other || std::ptr::eq(*member, list)
    };
    let kept: Vec<_> =
        members.iter().zip(&roles).filter(is_kept).map(|(member, _)| member).collect();
    Ok(write_rows(list, &kept, options))
}

fn role(member: &Member<'_>, options: &ReadOptions) -> MemberRole {
    if is_goal(member, options) || text::has_word(&member.key, COUNTER_WORDS) {
        return MemberRole::Other;
    }
    if holds_board(member.value, options) {
        return MemberRole::OwnBoard;
    }
    if opens_with_boards(member.value, options) {
        return MemberRole::ListOfBoards;
    }
    let has_cells = cells_of(member.value, options).len() >= MIN_DAMAGED_BOARD_CELLS;
    if has_cells && text::has_word(&member.key, BOARD_WORDS) {
        MemberRole::OwnBoard
    } else {
        MemberRole::Other
    }
}

/// Returns a line for each element of `list`, unless they would take too much memory. `members` has
/// the list too.
fn write_rows(
    list: &Member<'_>,
    members: &[&Member<'_>],
    options: &ReadOptions,
) -> Option<Vec<u8>> {
    let rows = elements_of(list.value)?;
    let mut columns = Vec::new();
    for member in members {
        // One goal may have as many cells as there are rows.
        let is_one_goal = is_goal(member, options) && holds_board(member.value, options);
        let cells = elements_of(member.value);
        columns.push(cells.filter(|cells| cells.len() == rows.len() && !is_one_goal));
    }

    let mut lines = Vec::new();
    for (row, element) in rows.iter().enumerate() {
        let inner = members_of(element).unwrap_or_default();
        let mut fields = Vec::new();
        for (member, column) in members.iter().zip(&columns) {
            if std::ptr::eq(*member, list) && !inner.is_empty() {
                fields.extend(inner.iter().map(|field| (&*field.key, field.value)));
            } else if inner.iter().all(|field| field.key != member.key) {
                let value = column.as_ref().map_or(member.value, |cells| cells[row]);
                fields.push((&*member.key, value));
            }
        }
        push_object(fields, &mut lines);
        if lines.len() > MAX_WHOLE_JSON {
            return None;
        }
    }
    Some(lines)
}

fn is_named_by(member: &Member<'_>, selection: &Option<String>) -> bool {
    selection.as_ref().is_some_and(|name| *member.key == *name.as_bytes())
}

fn is_goal(member: &Member<'_>, options: &ReadOptions) -> bool {
    !is_named_by(member, &options.select)
        && (text::has_word(&member.key, GOAL_WORDS) || is_named_by(member, &options.goal_column))
}

/// True if half of a list's first elements hold boards. A row of a grid may do so by chance.
fn opens_with_boards(list: &[u8], options: &ReadOptions) -> bool {
    let (mut elements, mut boards) = (0, 0);
    for (element, _) in leading_elements(list).take(JUDGED_ELEMENTS) {
        elements += 1;
        boards += usize::from(holds_board(element, options));
    }
    boards > 0 && 2 * boards >= elements
}

/// True if a value is a board, or an object with one somewhere below it.
fn holds_board(value: &[u8], options: &ReadOptions) -> bool {
    if !is_object(value) {
        return cells_of(value, options).score(options.size).valid;
    }
    let members = members_of(value).unwrap_or_default();
    members.iter().any(|member| holds_board(member.value, options))
}

fn cells_of(value: &[u8], options: &ReadOptions) -> Cells {
    let mut cells = Cells::new(options.blank.as_deref());
    if value.len() <= MAX_BOARD_LEN {
        cells.read(&nested_value(value, &[]).unwrap_or_default());
    }
    cells
}

/// Returns the first key of the object that `text` opens, and all the text after its colon.
fn first_member(text: &[u8]) -> Option<(&[u8], &[u8])> {
    key_and_rest(text.trim_ascii_start().strip_prefix(b"{")?)
}

/// Returns the key that `text` starts with, and all the text after its colon.
fn key_and_rest(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let text = text.trim_ascii_start();
    let (key, rest) = text.split_at(value_len(text).ok()?);
    let [b'"' | b'\'', key @ .., _] = key else { return None };
    Some((key, rest.trim_ascii_start().strip_prefix(b":")?.trim_ascii_start()))
}

/// Returns the members of an object, unless it is malformed.
fn members_of(object: &[u8]) -> Option<Vec<Member<'_>>> {
    let mut members = Members::of(object)?;
    let mut found = Vec::new();
    while let Some(member) = members.next().ok()? {
        found.push(member);
    }
    Some(found)
}

/// Yields the elements of the array that `text` opens, as far as they are whole, each with the text
/// that follows it.
fn leading_elements(text: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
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
fn elements_of(array: &[u8]) -> Option<Vec<&[u8]>> {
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
fn push_object<'a>(members: impl IntoIterator<Item = (&'a [u8], &'a [u8])>, out: &mut Vec<u8>) {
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

/// Appends a value with its lines joined. That is safe because no JSON string can hold a line end.
fn push_on_one_line(value: &[u8], out: &mut Vec<u8>) {
    for line in text::lines(value) {
        out.extend_from_slice(line.trim_ascii());
    }
}
