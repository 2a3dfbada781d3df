//! JSON files that are one value, with all the rows inside.
//!
//! A row's fields may lie all over such a file, so it cannot be read in pieces. It is read whole
//! and turned into JSON Lines. These forms are known:
//!
//! - A data frame, as pandas writes it: an object for each column or for each row, the names apart
//!   from the rows, or the rows alone.
//! - An object around a list of boards, such as `{"goal": "…", "puzzles": […]}`. Each element of
//!   that list is a row. Other lists of its length are columns beside it, and every other member
//!   stands in each row, as it may give the goal or the shape.
//! - An object with a board under each name.

mod frames;
mod values;

use super::detect::{Guess, LayoutNote, below_comments};
use super::error::LayoutError;
use super::names::{BOARD_WORDS, COUNTER_WORDS, GOAL_WORDS};
use super::options::{InputKind, ReadOptions};
use super::records::{Cursor, Ending, Member, SyntaxError, elements_of, value_len};
use super::select::ColumnLabel;
use crate::syntax::text::{self, Excerpt};
use frames::{
    counts_rows, data_frame_lines, named_rows_as_lines, opens_with_records, records_as_lines,
};
use values::{
    MIN_DAMAGED_BOARD_CELLS, cells_of, first_member, holds_board, key_and_rest, members_of,
    opens_with_boards, push_object,
};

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
    if !start.starts_with(b"{") && !opens_with_records(start, options) {
        return false;
    }
    match value_len(start) {
        Ok(len) => without_opening_comments(&start[len..]).is_empty(),
        Err(SyntaxError::UnclosedJsonValue) => start.starts_with(b"[") || may_go_on(start, options),
        Err(_) => false,
    }
}

/// Returns the rows of a whole text that may be such a file, or `None` if it is not.
pub fn as_json_lines(
    whole: &[u8],
    options: &ReadOptions,
    notes: &mut Vec<LayoutNote>,
) -> Result<Option<JsonLines>, LayoutError> {
    let whole = without_opening_comments(whole);
    let whole = &whole[..value_len(whole).unwrap_or(0)];
    let mut options = ReadOptions { kind: InputKind::Jsonl, ..options.clone() };
    let text = match members_of(whole) {
        None => elements_of(whole).and_then(|rows| records_as_lines(&rows, None, None)),
        Some(members) => match data_frame_lines(whole, &members, &options) {
            Some(lines) => Some(lines),
            None => board_list_lines(&members, &mut options, notes)?
                .or_else(|| named_rows_as_lines(&members, &options)),
        },
    };
    Ok(text.map(|text| JsonLines { text, options }))
}

/// Returns `text` without its opening comments, empty lines and Markdown fences.
fn without_opening_comments(text: &[u8]) -> &[u8] {
    below_comments(Cursor::new(text, Ending::Input)).rest().trim_ascii()
}

/// A text that is cut after more bytes than this is not cut within a key or a short value.
const MAX_KEY_LEN: usize = 1024;
/// A list with one of these names is read even if the object has a board of its own.
const LIST_NAMES: &[&str] = &["boards", "puzzles", "data"];

/// True if an object that is cut short is sound so far, and does not end inside one endless value.
fn may_go_on(start: &[u8], options: &ReadOptions) -> bool {
    let Some((mut key, mut rest)) = first_member(start) else { return false };
    while let Ok(len) = value_len(rest) {
        match rest[len..].trim_ascii_start() {
            [b',', next @ ..] => match key_and_rest(next) {
                Some(member) => (key, rest) = member,
                None => return next.len() < MAX_KEY_LEN,
            },
            after => return after.is_empty(),
        }
    }
    match rest {
        [b'[', ..] => !text::has_word(key, BOARD_WORDS) || opens_with_boards(rest, options),
        [b'{', ..] => true,
        _ => rest.len() < MAX_KEY_LEN,
    }
}

/// What a member of the outer object is to the rows.
#[derive(Clone, Copy, PartialEq, Eq)]
enum MemberRole {
    ListOfBoards,
    OwnBoard,
    Other,
}

/// Returns a line for each element of the list of boards. There are none if the object has no such
/// list, or has a board of its own that wins. Where `options.select` names the list, it is used up.
fn board_list_lines(
    members: &[Member<'_>],
    options: &mut ReadOptions,
    notes: &mut Vec<LayoutNote>,
) -> Result<Option<Vec<u8>>, LayoutError> {
    let roles: Vec<MemberRole> = members.iter().map(|member| role(member, options)).collect();
    let with_role = |wanted| {
        let found = members.iter().zip(&roles).filter(|(_, role)| **role == wanted);
        found.map(|(member, _)| member).collect::<Vec<_>>()
    };
    let (lists, own) = (with_role(MemberRole::ListOfBoards), with_role(MemberRole::OwnBoard));
    let mut note_unused = |member: &Member<'_>| {
        notes.push(Guess::OtherMemberUnused(Excerpt::new(&member.key)).into())
    };
    let plainly_named = lists.iter().find(|list| text::has_word(&list.key, LIST_NAMES));

    let list = match (lists.iter().find(|list| is_named_by(list, &options.select)), &own[..]) {
        (Some(selected), _) => {
            options.select = None;
            selected
        }
        _ if lists.is_empty() || own.iter().any(|own| is_named_by(own, &options.select)) => {
            return Ok(None);
        }
        (None, [first, ..]) => match plainly_named {
            Some(list) => {
                note_unused(first);
                list
            }
            None => {
                note_unused(lists[0]);
                return Ok(None);
            }
        },
        (None, []) if lists.len() == 1 => lists[0],
        (None, []) => {
            let labels = lists.iter().map(|list| ColumnLabel::Name(Excerpt::new(&list.key)));
            return Err(LayoutError::SeveralBoardColumns(labels.collect()));
        }
    };
    // What merely looks like a board would be taken for one again in each row.
    let is_kept = |(member, role): &(&Member<'_>, &MemberRole)| {
        let is_known = is_goal(member, options) || text::has_word(&member.key, COUNTER_WORDS);
        let is_other =
            **role == MemberRole::Other && (is_known || !holds_board(member.value, options));
        is_other || std::ptr::eq(*member, list)
    };
    let kept: Vec<_> =
        members.iter().zip(&roles).filter(is_kept).map(|(member, _)| member).collect();
    Ok(write_rows(list, &kept, options))
}

fn role(member: &Member<'_>, options: &ReadOptions) -> MemberRole {
    if is_goal(member, options) || text::has_word(&member.key, COUNTER_WORDS) {
        return MemberRole::Other;
    }
    let is_named_as_board = text::has_word(&member.key, BOARD_WORDS);
    if holds_board(member.value, options) {
        // A list of one board reads as a board too, and so do the numbers that count up from 0.
        let elements = elements_of(member.value).unwrap_or_default();
        return match elements[..] {
            _ if is_named_as_board || is_named_by(member, &options.select) => MemberRole::OwnBoard,
            [only] if holds_board(only, options) => MemberRole::ListOfBoards,
            [_, _, ..] if counts_rows(elements.iter().copied()) => MemberRole::Other,
            _ => MemberRole::OwnBoard,
        };
    }
    if opens_with_boards(member.value, options) {
        return MemberRole::ListOfBoards;
    }
    let has_cells = cells_of(member.value, options).len() >= MIN_DAMAGED_BOARD_CELLS;
    if has_cells && is_named_as_board { MemberRole::OwnBoard } else { MemberRole::Other }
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
