//! Data frames in each of pandas' orientations, and objects with a row under each name.

use super::values::{
    JUDGED_ELEMENTS, MIN_DAMAGED_BOARD_CELLS, cells_of, first_member, have_board, holds_board,
    json_string, members_of, push_object, push_on_one_line, values_of,
};
use crate::app::read::layout::Layout;
use crate::app::read::names::{BOARD_WORDS, GOAL_WORDS};
use crate::app::read::options::ReadOptions;
use crate::app::read::records::{Member, elements_of, is_object, leading_elements, nested_value};
use crate::syntax::text;

/// The longest text of one cell, `"255"`.
const MAX_CELL_LEN: usize = 5;
/// A row is judged by this many of its first fields.
const JUDGED_FIELDS: usize = 300;

/// True if a text starts as a data frame does: `{"board":{"0":`, or `{"0":"` for a series.
fn starts_data_frame(start: &[u8]) -> bool {
    let Some((key, value)) = first_member(start) else { return false };
    let is_index = |key: &[u8]| text::unsigned(key).is_some();
    let is_series = is_index(key) && matches!(value, [b'"' | b'[' | b'{', ..]);
    is_series || first_member(value).is_some_and(|(key, _)| is_index(key))
}

/// Returns a line for each row of a data frame or a series, or `None` if the object is neither.
/// `outer` are the members of `whole`.
pub fn data_frame_lines(
    whole: &[u8],
    outer: &[Member<'_>],
    options: &ReadOptions,
) -> Option<Vec<u8>> {
    let records: Option<Vec<_>> = outer.iter().map(|column| members_of(column.value)).collect();
    if let Some(columns) = records.filter(|records| are_columns(records, options)) {
        return columns_as_lines(outer, &columns);
    }
    // An object such as `{"0":"2","1":"3",…}` is the cells of one board.
    let has_rows = outer.iter().all(|row| row.value.len() > MAX_CELL_LEN);
    if !starts_data_frame(whole) || !is_indexed(outer) || !has_rows {
        return split_frame_lines(outer, options);
    }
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

fn is_indexed(members: &[Member<'_>]) -> bool {
    members.iter().all(|member| text::unsigned(&member.key).is_some())
}

/// True if these objects are a data frame's columns and not its rows.
fn are_columns(records: &[Vec<Member<'_>>], options: &ReadOptions) -> bool {
    let Some(first) = records.first() else { return false };
    let is_board = |cell: &&Member<'_>| !is_object(cell.value) && holds_board(cell.value, options);
    let is_of_boards = |cells: &Vec<Member<'_>>| {
        let cells = &cells[..cells.len().min(JUDGED_ELEMENTS)];
        let is_field =
            |cell: &Member<'_>| text::has_word(&cell.key, GOAL_WORDS) || *cell.key == *b"board";
        cells.len() > 1
            && 2 * cells.iter().filter(is_board).count() > cells.len()
            && !cells.iter().any(is_field)
    };
    let mostly_have_cells = |rows: Vec<Vec<&[u8]>>| {
        let has_cells = |row: &&Vec<&[u8]>| {
            !row.iter().any(|value| holds_board(value, options)) && have_board(row, options)
        };
        2 * rows.iter().filter(has_cells).count() > rows.len()
    };
    let across = |at: usize| {
        records.iter().take(JUDGED_FIELDS).filter_map(|cells| Some(cells.get(at)?.value)).collect()
    };
    let has_cell_rows = || {
        mostly_have_cells(
            records
                .iter()
                .take(JUDGED_ELEMENTS)
                .map(|cells| values_of(&cells[..cells.len().min(JUDGED_FIELDS)]))
                .collect(),
        )
    };
    records.iter().take(JUDGED_FIELDS).any(is_of_boards)
        || mostly_have_cells((0..first.len().min(JUDGED_ELEMENTS)).map(across).collect())
        || (records.iter().all(|cells| is_indexed(cells)) && !has_cell_rows())
}

/// Returns a line for each row. `columns` has the cells of each of `names`.
fn columns_as_lines(names: &[Member<'_>], columns: &[Vec<Member<'_>>]) -> Option<Vec<u8>> {
    let index = columns.first()?;
    let same_rows = |cells: &Vec<Member<'_>>| {
        cells.iter().map(|cell| &cell.key).eq(index.iter().map(|cell| &cell.key))
    };
    if !columns.iter().all(same_rows) {
        return None;
    }
    let keeps_index = !counts_rows(index.iter().map(|cell| &*cell.key))
        && names.iter().all(|name| *name.key != *b"index");

    let mut lines = Vec::new();
    for (row, label) in index.iter().enumerate() {
        let label = keeps_index.then(|| match text::unsigned(&label.key) {
            Some(number) => number.to_string().into_bytes(),
            None => json_string(&label.key),
        });
        let index = label.as_deref().map(|label| (&b"index"[..], label));
        let cells = names.iter().zip(columns).map(|(name, cells)| (&*name.key, cells[row].value));
        push_object(index.into_iter().chain(cells), &mut lines);
    }
    Some(lines)
}

/// True if an index only counts the rows, and so is not worth keeping.
pub fn counts_rows<'a>(index: impl Iterator<Item = &'a [u8]>) -> bool {
    index.zip(0..).all(|(label, row)| text::unsigned(label) == Some(row))
}

/// Returns a line for each row of a frame that has its `columns` and its `index` apart from its `data`.
fn split_frame_lines(members: &[Member<'_>], options: &ReadOptions) -> Option<Vec<u8>> {
    let list = |name: &[u8]| elements_of(members.iter().find(|member| *member.key == *name)?.value);
    let (names, rows, index) = (list(b"columns")?, list(b"data")?, list(b"index"));
    let is_one_grid = rows.len() > 1
        && cells_of(&[b"[", &rows.join(&b',')[..], b"]"].concat(), options)
            .score(options.size)
            .valid;
    if members.len() != 2 + usize::from(index.is_some()) || is_one_grid {
        return None;
    }
    let names: Vec<Vec<u8>> =
        names.iter().map(|name| nested_value(name, &[]).unwrap_or_default().into_owned()).collect();
    let index = index.filter(|index| {
        index.len() == rows.len()
            && !counts_rows(index.iter().copied())
            && names.iter().all(|name| name != b"index")
    });
    records_as_lines(&rows, Some(&names), index.as_deref())
}

/// Returns a line for each of some arrays that hold a row's fields.
pub fn records_as_lines(
    rows: &[&[u8]],
    names: Option<&[Vec<u8>]>,
    index: Option<&[&[u8]]>,
) -> Option<Vec<u8>> {
    let width = elements_of(rows[0])?.len();
    let default_names: Vec<Vec<u8>> = (0..width).map(Layout::default_name).collect();
    let names = names.unwrap_or(&default_names);
    let mut lines = Vec::new();
    for (number, row) in rows.iter().enumerate() {
        let fields = elements_of(row).filter(|fields| fields.len() == names.len())?;
        let index = index.map(|index| (&b"index"[..], index[number]));
        push_object(
            index.into_iter().chain(names.iter().map(Vec::as_slice).zip(fields)),
            &mut lines,
        );
    }
    Some(lines)
}

/// True if half of an array's first elements are no boards, but arrays with a board among their fields.
pub fn opens_with_records(array: &[u8], options: &ReadOptions) -> bool {
    let is_record = |element: &&[u8]| {
        let fields = elements_of(element).unwrap_or_default();
        fields.len() > 1 && !holds_board(element, options) && have_board(&fields, options)
    };
    let first: Vec<&[u8]> =
        leading_elements(array).take(JUDGED_ELEMENTS).map(|(it, _)| it).collect();
    2 * first.iter().copied().filter(is_record).count() > first.len()
}

/// The words that call one of several boards the one to solve.
const START_WORDS: &[&str] = &["start", "init", "initial", "input", "scramble"];
/// Two boards may be a start and its goal, whatever their names.
const FEWEST_NAMED_BOARDS: usize = 3;

/// Returns a line for each row of an object whose rows have names: a board or a record under each
/// name.
pub fn named_rows_as_lines(members: &[Member<'_>], options: &ReadOptions) -> Option<Vec<u8>> {
    let are_records = members.iter().all(|member| is_object(member.value));
    let is_row = |member: &&Member<'_>| match members_of(member.value) {
        Some(fields) => have_board(&values_of(&fields), options),
        // A damaged board is a row too, and fails there.
        None => {
            cells_of(member.value, options).len() >= MIN_DAMAGED_BOARD_CELLS
                && text::distinct_digits(member.value) > 2
        }
    };
    let (rows, others): (Vec<_>, Vec<_>) =
        members.iter().partition(|member| are_records || is_row(member));
    let named = |words| rows.iter().filter(|row| text::has_word(&row.key, words)).count();
    let is_selected = |member: &Member<'_>| {
        let names = [&options.select, &options.goal_column].into_iter().flatten();
        names
            .into_iter()
            .any(|name| name.split('.').next().map(str::as_bytes) == Some(&*member.key))
    };
    let is_one_row = named(START_WORDS) + named(GOAL_WORDS) > 0
        || named(BOARD_WORDS) == 1
        || members.iter().any(is_selected);
    let is_board = |row: &&&Member<'_>| {
        is_row(row) && (is_object(row.value) || holds_board(row.value, options))
    };
    let fewest = if are_records { 2 } else { FEWEST_NAMED_BOARDS };
    if is_one_row || rows.len() < fewest || 2 * rows.iter().filter(is_board).count() <= rows.len() {
        return None;
    }

    let mut lines = Vec::new();
    for row in rows {
        let own = members_of(row.value)
            .unwrap_or_else(|| vec![Member { key: b"board".into(), value: row.value }]);
        let shared =
            others.iter().copied().filter(|other| own.iter().all(|it| it.key != other.key));
        let fields = own.iter().chain(shared).map(|field| (&*field.key, field.value));
        let is_taken = fields.clone().any(|(key, _)| key == b"name");
        let name = json_string(&row.key);
        let label = (if is_taken { &b"key"[..] } else { b"name" }, &name[..]);
        push_object([label].into_iter().chain(fields), &mut lines);
    }
    Some(lines)
}
