//! One row: a board with its goal.

use super::board_source::BoardSource;
use super::error::{RowCause, RowError};
use super::layout::{BoardColumns, GOAL_WORDS, Layout};
use super::options::{GoalError, ReadOptions};
use super::records::{FieldKind, Fields, Record};
use crate::puzzle::board::{Board, CellOrder, Goal, Shape};
use crate::syntax::cells::{Cells, WordCount, has_error_value, is_rule};
use crate::syntax::text;
use crate::syntax::text::Excerpt;

/// One board with its goal, and the fields that they came from.
pub struct Row {
    /// The number of lines between the cursor's start and the row.
    pub line: u64,
    /// The row's offset in the cursor's bytes.
    pub start: usize,
    /// The columns that go to the output, also when the row is malformed.
    pub fields: Fields,
    pub board: Board,
    pub goal: Board,
    /// How the blank is written, if that is one character.
    pub blank: Option<u8>,
    /// Whether a leading zero that a spreadsheet had dropped was put back.
    pub restored_zero: bool,
    /// The shape for which `goal` already holds the goal that all rows share.
    common_goal_shape: Option<Shape>,
}

impl Row {
    pub fn new() -> Row {
        Row {
            line: 0,
            start: 0,
            fields: Fields::default(),
            board: Board::placeholder(),
            goal: Board::placeholder(),
            blank: None,
            restored_zero: false,
            common_goal_shape: None,
        }
    }

    /// Reads the board from `self.fields`, and also its goal unless the layout has pairs.
    pub fn read(
        &mut self,
        record: Record,
        layout: &Layout,
        options: &ReadOptions,
        cells: &mut Cells,
    ) -> Result<(), RowError> {
        self.line = record.line;
        self.start = record.start;
        let source = BoardSource { layout, columns: &layout.board, fields: &self.fields };
        let stated_shape = layout.shape_columns.and_then(|columns| columns.shape(&self.fields));
        let hint = stated_shape.or(options.goal_shape());
        let resolved = source.read_record(record, hint, cells, &mut self.board)?;
        self.restored_zero = resolved.restored_zero;
        self.blank = cells.blank_symbol();
        if layout.splitter.syntax.is_grid() {
            put_grid_on_one_line(&self.board, layout, cells, &mut self.fields);
        }
        if layout.pairs {
            return Ok(());
        }
        let goal = match layout.goal.as_ref().or_else(|| self.occasional_goal(layout, cells)) {
            Some(columns) => self.read_own_goal(layout, columns, cells),
            None => self.take_common_goal(options),
        };
        goal.map_err(|cause| RowError::new(self.line, cause))
    }

    /// Returns the board as the input has it.
    pub fn board_text(&self, layout: &Layout) -> Vec<u8> {
        if layout.pairs {
            return text::trim(self.fields.get(0)).to_vec();
        }
        layout.board.trimmed_text(&self.fields, b',')
    }

    /// Returns the board as it was typed, in whole lines, with its size line and nothing else.
    /// `record` is the input's text from the row's start to its end.
    pub fn typed_text(&self, layout: &Layout, record: &[u8], options: &ReadOptions) -> Vec<u8> {
        let mut typed = Vec::new();
        // A size that the user did not give stands above all the boards.
        if let (Some(size), None) = (layout.size, options.size) {
            let sides = if size.rows() == size.cols() {
                String::new()
            } else {
                format!(" {}", size.cols())
            };
            typed.extend(format!("{}{sides}\n", size.rows()).bytes());
        }
        if layout.splitter.syntax.is_grid() {
            for line in record.split(|&byte| byte == b'\n') {
                let comment = memchr::memchr(b'#', line).filter(|_| !layout.splitter.hash_is_blank);
                let cells = line[..comment.unwrap_or(line.len())].trim_ascii_end();
                if !is_rule(cells) && (comment.is_none() || !cells.is_empty()) {
                    typed.extend_from_slice(cells);
                    typed.push(b'\n');
                }
            }
        } else if layout.pairs {
            typed.extend([0, 1].map(|column| text::trim(self.fields.get(column))).join(&b'\n'));
        } else {
            typed.extend(layout.board.trimmed_text(&self.fields, layout.delimiter()));
        }
        typed.truncate(typed.trim_ascii_end().len());
        typed.push(b'\n');
        typed
    }

    /// Returns these columns as a key by which rows of two files can be matched.
    pub fn key(&self, columns: &[usize]) -> Vec<u8> {
        let part = |&column: &usize| {
            let field = text::trim(self.fields.get(column));
            // A spreadsheet may turn `7` into `7.0` in one file and not in the other.
            match field.strip_suffix(b".0") {
                Some(integer) if text::unsigned(integer).is_some() => integer,
                _ => field,
            }
        };
        columns.iter().map(part).collect::<Vec<_>>().join(&b'\t')
    }

    /// Returns the mostly empty columns in which this row has a goal, however damaged. Other text
    /// is ignored, since a name such as `end` may also stand for a time.
    #[inline]
    fn occasional_goal<'a>(
        &self,
        layout: &'a Layout,
        cells: &mut Cells,
    ) -> Option<&'a BoardColumns> {
        layout.occasional_goals.iter().find(|goal| {
            let text = goal.trimmed_text(&self.fields, b' ');
            if text.trim_ascii().is_empty() {
                return false;
            }
            cells.read(&text);
            cells.score(Some(self.board.shape())).points > 0
                || WordCount::of(&text).cells + 1 >= self.board.cells().len()
                || Goal::named(&text).is_some()
                || has_error_value(&text)
        })
    }

    fn take_common_goal(&mut self, options: &ReadOptions) -> Result<(), RowCause> {
        let names_goal = |key: &&String| text::has_word(key.as_bytes(), GOAL_WORDS);
        if options.goal.is_none()
            && let Some(key) = self.fields.extra_keys.iter().find(names_goal)
        {
            return Err(RowCause::UnexpectedGoalKey(Excerpt::new(key.as_bytes())));
        }
        let shape = self.board.shape();
        if self.common_goal_shape != Some(shape) {
            self.goal = options.goal_for(shape)?;
            self.common_goal_shape = Some(shape);
        }
        Ok(())
    }

    fn read_own_goal(
        &mut self,
        layout: &Layout,
        columns: &BoardColumns,
        cells: &mut Cells,
    ) -> Result<(), RowCause> {
        let shape = self.board.shape();
        self.common_goal_shape = None;
        let named = if columns.path.is_empty() {
            Goal::named(self.fields.get(columns.columns[0]).trim_ascii())
        } else {
            Goal::named(&columns.trimmed_text(&self.fields, b' '))
        };
        if let Some(named) = named {
            self.goal = named.board(shape).map_err(GoalError::from)?;
            return Ok(());
        }
        let source = BoardSource { layout, columns, fields: &self.fields };
        match source.read(None, Some(shape), cells, &mut self.goal) {
            Ok(resolved) => self.restored_zero |= resolved.restored_zero,
            Err(cause) => return Err(RowCause::InGoal(Box::new(cause))),
        }
        self.check_goal_shape()
    }

    pub(super) fn check_goal_shape(&self) -> Result<(), RowCause> {
        let board = self.board.shape();
        let goal = self.goal.shape();
        if board == goal { Ok(()) } else { Err(RowCause::GoalOfOtherShape { board, goal }) }
    }
}

/// Replaces a grid's text by one line, in a form that keeps its shape, its order and its blank.
pub(super) fn put_grid_on_one_line(
    board: &Board,
    layout: &Layout,
    cells: &Cells,
    fields: &mut Fields,
) {
    let blank = [cells.blank_symbol().unwrap_or(b'0')];
    fields.set(0, FieldKind::Text, None, |out| match layout.order {
        CellOrder::Rows => board.write(&blank, b'/', out),
        order => order.board(board).write(&blank, b'/', out),
    });
}
