//! The parts of JSON values, which of them hold boards, and the writing of a row.

use crate::app::read::options::ReadOptions;
use crate::app::read::records::{
    Member, Members, is_object, leading_elements, nested_value, value_len,
};
use crate::syntax::cells::Cells;
use crate::syntax::text;

/// A list is judged by this many of its first elements.
pub const JUDGED_ELEMENTS: usize = 8;
/// A longer value is no board, however it is spaced.
pub const MAX_BOARD_LEN: usize = 64 << 10;
/// A value that is named as a board needs this many cells to be a damaged one.
pub const MIN_DAMAGED_BOARD_CELLS: usize = 4;

/// True if half of a list's first elements hold boards. A row of a grid may do so by chance.
pub fn opens_with_boards(list: &[u8], options: &ReadOptions) -> bool {
    let (mut elements, mut boards) = (0, 0);
    for (element, _) in leading_elements(list).take(JUDGED_ELEMENTS) {
        elements += 1;
        let has_cell_fields =
            || members_of(element).is_some_and(|fields| have_board(&values_of(&fields), options));
        boards += usize::from(holds_board(element, options) || has_cell_fields());
    }
    boards > 0 && 2 * boards >= elements
}

/// True if one of a row's fields holds a board, or some that follow each other are its cells.
pub fn have_board(fields: &[&[u8]], options: &ReadOptions) -> bool {
    let is_board = |text: &[u8]| {
        let cells = cells_of(text, options);
        (is_object(text) || cells.len() >= MIN_DAMAGED_BOARD_CELLS) && holds_board(text, options)
    };
    let sizes = options.size.map_or(vec![9, 16, 25], |size| vec![size.cells()]);
    let mut runs = sizes.into_iter().flat_map(|cells| fields.windows(cells).take(JUDGED_ELEMENTS));
    fields.iter().any(|field| is_board(field))
        || runs.any(|cells| is_board(&[b"[", &cells.join(&b',')[..], b"]"].concat()))
}

pub fn values_of<'a>(members: &[Member<'a>]) -> Vec<&'a [u8]> {
    members.iter().map(|member| member.value).collect()
}

/// True if a value is a board, or an object with one somewhere below it.
pub fn holds_board(value: &[u8], options: &ReadOptions) -> bool {
    if !is_object(value) {
        return cells_of(value, options).score(options.size).valid;
    }
    let members = members_of(value).unwrap_or_default();
    members.iter().any(|member| holds_board(member.value, options))
}

pub fn cells_of(value: &[u8], options: &ReadOptions) -> Cells {
    let mut cells = Cells::new(options.blank.as_deref());
    if value.len() <= MAX_BOARD_LEN {
        cells.read(&nested_value(value, &[]).unwrap_or_default());
    }
    cells
}

/// Returns the first key of the object that `text` opens, and all the text after its colon.
pub fn first_member(text: &[u8]) -> Option<(&[u8], &[u8])> {
    key_and_rest(text.trim_ascii_start().strip_prefix(b"{")?)
}

/// Returns the key that `text` starts with, and all the text after its colon.
pub fn key_and_rest(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let text = text.trim_ascii_start();
    let (key, rest) = text.split_at(value_len(text).ok()?);
    let [b'"' | b'\'', key @ .., _] = key else { return None };
    Some((key, rest.trim_ascii_start().strip_prefix(b":")?.trim_ascii_start()))
}

/// Returns the members of an object, unless it is malformed.
pub fn members_of(object: &[u8]) -> Option<Vec<Member<'_>>> {
    let mut members = Members::of(object)?;
    let mut found = Vec::new();
    while let Some(member) = members.next().ok()? {
        found.push(member);
    }
    Some(found)
}

/// Adds a line with an object that has these keys and values.
pub fn push_object<'a>(members: impl IntoIterator<Item = (&'a [u8], &'a [u8])>, out: &mut Vec<u8>) {
    out.push(b'{');
    for (index, (key, value)) in members.into_iter().enumerate() {
        if index > 0 {
            out.push(b',');
        }
        out.extend(json_string(key));
        out.push(b':');
        push_on_one_line(value, out);
    }
    out.extend_from_slice(b"}\n");
}

pub fn json_string(text: &[u8]) -> Vec<u8> {
    serde_json::to_vec(&String::from_utf8_lossy(text)).expect("a string can be written to memory")
}

/// Appends a value with its lines joined. That is safe because no JSON string can hold a line end.
pub fn push_on_one_line(value: &[u8], out: &mut Vec<u8>) {
    for line in text::lines(value) {
        out.extend_from_slice(line.trim_ascii());
    }
}
