//! The general reader: records to boards and goals, for every layout.

use super::board_source::BoardSource;
use super::error::{RowCause, RowError};
use super::layout::{BoardColumns, Layout, UnquotedRows};
use super::options::ReadOptions;
use super::records::{Cursor, Fields, Record, Role, SyntaxError};
use super::row::{Row, put_grid_on_one_line};
use crate::syntax::cells::{Cells, WordCount, has_error_value};
use crate::syntax::text;
use crate::syntax::text::Excerpt;

/// Text is told from a damaged board as if the boards were 3x3.
const USUAL_CELLS: usize = 9;

/// Reads one row after another, into the same [`Row`].
pub struct RowReader<'a> {
    pub layout: &'a Layout,
    pub row: Row,
    options: &'a ReadOptions,
    cells: Cells,
    /// The fields of a pair's second record.
    goal_fields: Fields,
}

impl<'a> RowReader<'a> {
    pub fn new(layout: &'a Layout, options: &'a ReadOptions) -> RowReader<'a> {
        let cells = Cells::new(options.blank.as_deref());
        RowReader { layout, row: Row::new(), options, cells, goal_fields: Fields::default() }
    }

    /// Reads the next row into `self.row`. Returns `None` when no whole row is left.
    pub fn next(&mut self, cursor: &mut Cursor<'_>) -> Option<Result<(), RowError>> {
        let Ok(Some(mut record)) = self.layout.next_record(cursor, &mut self.row.fields) else {
            return None;
        };
        let start = record.start;
        if self.layout.quotes_may_be_stray
            && cursor.line > record.line + 1
            && record.error.is_none()
        {
            self.refuse_joined_rows(&mut record, &cursor.bytes[start..cursor.at]);
        }
        let read = if self.layout.pairs {
            let second = self.layout.next_record(cursor, &mut self.goal_fields).ok()?;
            self.read_pair(record, second)
        } else {
            self.row.read(record, self.layout, self.options, &mut self.cells)
        };
        Some(read.map_err(|error| marked_if_prose(error, &cursor.bytes[start..cursor.at])))
    }

    /// Gives a record an error if each of its lines is a sound row once quotes are ignored. Two
    /// stray quotes would otherwise hide the rows between them.
    #[cold]
    fn refuse_joined_rows(&mut self, record: &mut Record, written: &[u8]) {
        let UnquotedRows { sound, bad } = self.layout.rows_without_quotes(written, &mut self.cells);
        if sound > 1 && bad == 0 {
            record.set_fatal_error(SyntaxError::QuoteJoinsRows(sound), Some(Excerpt::new(written)));
        }
    }

    /// Reads two records as a board and its goal, in the order that their labels give.
    fn read_pair(&mut self, first: Record, second: Option<Record>) -> Result<(), RowError> {
        let (line, start, first_role) = (first.line, first.start, first.role);
        let second_role = second.as_ref().and_then(|second| second.role);
        let (board, goal) = match second {
            Some(second) if first_role == Some(Role::Goal) => {
                std::mem::swap(&mut self.row.fields, &mut self.goal_fields);
                (second, Some(first))
            }
            second => (first, second),
        };
        let has_partner = goal.is_some();
        let board = self.row.read(board, self.layout, self.options, &mut self.cells);
        self.row.line = line;
        self.row.start = start;
        let read = self.finish_pair(board, goal);
        match first_role {
            Some(role) if !has_partner || second_role == Some(role) => {
                Err(RowError::fatal(line, RowCause::LabelWithoutPartner(role)))
            }
            _ => read,
        }
    }

    /// Reads the goal that follows a board, and leaves the two as the row's fields.
    fn finish_pair(
        &mut self,
        board: Result<(), RowError>,
        goal_record: Option<Record>,
    ) -> Result<(), RowError> {
        let RowReader { layout, row, cells, goal_fields, .. } = self;
        let goal = match goal_record {
            None => Err(RowError::new(row.line, RowCause::UnpairedBoard)),
            Some(record) => {
                let hint = if board.is_ok() { Some(row.board.shape()) } else { None };
                let source = BoardSource { layout, columns: &layout.board, fields: goal_fields };
                source.read_record(record, hint, cells, &mut row.goal)
            }
        };
        if goal.is_ok() && layout.splitter.syntax.is_grid() {
            put_grid_on_one_line(&row.goal, layout, cells, goal_fields);
        }
        let board_text = BoardColumns::text(&layout.board.columns, &row.fields);
        let goal_text = BoardColumns::text(&layout.board.columns, goal_fields);
        row.fields.clear();
        row.fields.push(text::trim(&board_text), None);
        row.fields.push(text::trim(&goal_text), None);

        if let Err(mut error) = board {
            error.fatal |= goal.is_err_and(|goal_error| goal_error.fatal);
            return Err(error);
        }
        row.restored_zero |= goal?.restored_zero;
        row.check_goal_shape().map_err(|cause| RowError::new(row.line, cause))
    }
}

/// Marks the error of a record that is ordinary text, such as a remark below the boards.
#[cold]
fn marked_if_prose(error: RowError, written: &[u8]) -> RowError {
    let first_line = written.split(|&byte| byte == b'\n').next().unwrap_or_default();
    let words = WordCount::of(first_line);
    let is_prose = words.prose > 0 && !words.is_meant_as_board(USUAL_CELLS);
    if error.fatal || !is_prose || has_error_value(written) || first_line.starts_with(b"{") {
        return error;
    }
    RowError { cause: RowCause::InProse(Box::new(error.cause)), ..error }
}
