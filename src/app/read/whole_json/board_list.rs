//! An object around a list of boards, such as `{"goal": "…", "puzzles": […]}`.
//!
//! Each element of that list is a row. Other lists of its length are columns beside it, and every
//! other member stands in each row, as it may give the goal or the shape.

use super::pieces::{first_member, key_and_rest, push_object};
use super::{MAX_WHOLE_JSON, pieces};
use crate::app::read::detect::BOARD_WORDS;
use crate::app::read::error::{ColumnLabel, LayoutError};
use crate::app::read::layout::GOAL_WORDS;
use crate::app::read::options::ReadOptions;
use crate::app::read::records::{Member, is_object, nested_value, value_len};
use crate::syntax::cells::Cells;
use crate::syntax::text;
use crate::syntax::text::Excerpt;

/// A list is judged by this many of its first elements.
const JUDGED_ELEMENTS: usize = 8;
/// A longer value is no board, however it is spaced.
const MAX_BOARD_LEN: usize = 64 << 10;
/// A value that is named as a board needs this many cells to be a damaged one.
const MIN_DAMAGED_BOARD_CELLS: usize = 4;
/// Under these names, the numbers from 0 or 1 upwards are no board.
const ID_WORDS: &[&str] = &["id", "ids", "index"];

/// Tells whether an object that is cut short ends inside a list that may have a value for each row.
pub fn may_start_with(start: &[u8], options: &ReadOptions) -> bool {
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
enum Role {
    ListOfBoards,
    OwnBoard,
    Other,
}

/// Returns a line for each element of the list of boards. There are none if the object has no such
/// list, or has a board of its own. Where `options.select` names the list, it is used up.
pub fn lines(
    members: &[Member<'_>],
    options: &mut ReadOptions,
) -> Result<Option<Vec<u8>>, LayoutError> {
    let roles: Vec<Role> = members.iter().map(|member| role(member, options)).collect();
    let with_role = |wanted| members.iter().zip(&roles).filter(move |(_, role)| **role == wanted);
    let lists: Vec<&Member<'_>> = with_role(Role::ListOfBoards).map(|(list, _)| list).collect();

    let list = match lists.iter().find(|list| is_named_by(list, &options.select)) {
        Some(selected) => {
            options.select = None;
            selected
        }
        None if lists.is_empty() || roles.contains(&Role::OwnBoard) => return Ok(None),
        None if lists.len() == 1 => lists[0],
        None => {
            let labels = lists.iter().map(|list| ColumnLabel::Name(Excerpt::new(&list.key)));
            return Err(LayoutError::SeveralBoardColumns(labels.collect()));
        }
    };
    let is_kept = |(member, role): &(&Member<'_>, &Role)| {
        **role == Role::Other || std::ptr::eq(*member, list)
    };
    let kept: Vec<_> =
        members.iter().zip(&roles).filter(is_kept).map(|(member, _)| member).collect();
    Ok(write_rows(list, &kept, options))
}

fn role(member: &Member<'_>, options: &ReadOptions) -> Role {
    if is_goal(member, options) || text::has_word(&member.key, ID_WORDS) {
        return Role::Other;
    }
    if holds_board(member.value, options) {
        return Role::OwnBoard;
    }
    if opens_with_boards(member.value, options) {
        return Role::ListOfBoards;
    }
    let has_cells = cells_of(member.value, options).len() >= MIN_DAMAGED_BOARD_CELLS;
    if has_cells && text::has_word(&member.key, BOARD_WORDS) { Role::OwnBoard } else { Role::Other }
}

/// `members` has the list too. Rows that would take too much memory are not written.
fn write_rows(
    list: &Member<'_>,
    members: &[&Member<'_>],
    options: &ReadOptions,
) -> Option<Vec<u8>> {
    let rows = pieces::elements(list.value)?;
    let mut columns = Vec::new();
    for member in members {
        // One goal may have as many cells as there are rows.
        let is_one_goal = is_goal(member, options) && holds_board(member.value, options);
        let cells = pieces::elements(member.value);
        columns.push(cells.filter(|cells| cells.len() == rows.len() && !is_one_goal));
    }

    let mut lines = Vec::new();
    for (row, element) in rows.iter().enumerate() {
        let inner = pieces::members(element).unwrap_or_default();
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

/// Tells whether half of a list's first elements hold boards. A row of a grid may do so by chance.
fn opens_with_boards(list: &[u8], options: &ReadOptions) -> bool {
    let (mut elements, mut boards) = (0, 0);
    for (element, _) in pieces::leading_elements(list).take(JUDGED_ELEMENTS) {
        elements += 1;
        boards += usize::from(holds_board(element, options));
    }
    boards > 0 && 2 * boards >= elements
}

/// Tells whether a value is a board, or an object with one somewhere below it.
fn holds_board(value: &[u8], options: &ReadOptions) -> bool {
    if !is_object(value) {
        return cells_of(value, options).score(options.size).valid;
    }
    let members = pieces::members(value).unwrap_or_default();
    members.iter().any(|member| holds_board(member.value, options))
}

fn cells_of(value: &[u8], options: &ReadOptions) -> Cells {
    let mut cells = Cells::new(options.blank.as_deref());
    if value.len() <= MAX_BOARD_LEN {
        cells.read(&nested_value(value, &[]).unwrap_or_default());
    }
    cells
}
