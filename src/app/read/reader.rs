//! The general reader: from records to rows, each a board with its goal, for every layout.

use super::error::{RowCause, RowError};
use super::layout::{BoardColumns, Layout, UnquotedRows};
use super::names::GOAL_WORDS;
use super::options::{GoalError, ReadOptions};
use super::records::{Cursor, FieldKind, Fields, Record, Role, SyntaxError, nested_value};
use crate::puzzle::board::{Board, CellOrder, Goal, Shape};
use crate::syntax::cells::{Cells, CellsError, Resolved, WordCount, has_error_value, is_rule};
use crate::syntax::text::{self, Excerpt};

/// Text is told from a damaged board as if the boards were 3x3.
const USUAL_CELLS: usize = 9;
/// A line with no more numbers and bytes than this is a program's parameters rather than a board.
const MAX_PARAMETERS: usize = 2;
const MAX_PARAMETERS_LEN: usize = 7;

/// A reader of one row after another, into the same [`Row`].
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
    let is_few_numbers =
        written.trim_ascii().len() <= MAX_PARAMETERS_LEN && words.cells <= MAX_PARAMETERS;
    let is_prose = is_few_numbers || (words.prose > 0 && !words.is_meant_as_board(USUAL_CELLS));
    if error.fatal || !is_prose || has_error_value(written) || first_line.starts_with(b"{") {
        return error;
    }
    RowError { cause: RowCause::InProse(Box::new(error.cause)), ..error }
}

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
    /// True if a leading zero that a spreadsheet had dropped was put back.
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

    fn check_goal_shape(&self) -> Result<(), RowCause> {
        let board = self.board.shape();
        let goal = self.goal.shape();
        if board == goal { Ok(()) } else { Err(RowCause::GoalOfOtherShape { board, goal }) }
    }
}

/// Replaces a grid's text by one line, in a form that keeps its shape, its order and its blank.
fn put_grid_on_one_line(board: &Board, layout: &Layout, cells: &Cells, fields: &mut Fields) {
    let blank = [cells.blank_symbol().unwrap_or(b'0')];
    fields.set(0, FieldKind::Text, None, |out| match layout.order {
        CellOrder::Rows => board.write(&blank, b'/', out),
        order => order.board(board).write(&blank, b'/', out),
    });
}

/// The fields of one record that hold a board or a goal.
struct BoardSource<'a> {
    layout: &'a Layout,
    columns: &'a BoardColumns,
    fields: &'a Fields,
}

impl BoardSource<'_> {
    /// Fills `board`, unless the record that the fields come from has an error.
    #[inline]
    fn read_record(
        &self,
        record: Record,
        hint: Option<Shape>,
        cells: &mut Cells,
        board: &mut Board,
    ) -> Result<Resolved, RowError> {
        if let Some(error) = record.error {
            return Err(error.into());
        }
        // A size line describes the grid as it is drawn.
        let stated_size = record.size.map(|size| self.layout.order.shape(size));
        self.read(stated_size, hint, cells, board)
            .map_err(|cause| RowError::new(record.line, cause))
    }

    /// Fills `board`. `stated_size` is what a size line says, and `hint` is the shape to take if
    /// the cells show no rows.
    fn read(
        &self,
        stated_size: Option<Shape>,
        hint: Option<Shape>,
        cells: &mut Cells,
        board: &mut Board,
    ) -> Result<Resolved, RowCause> {
        let BoardColumns { columns, path, spelling } = self.columns;
        for &column in columns {
            if self.fields.kind(column) == FieldKind::Absent {
                return Err(RowCause::MissingField(Excerpt::new(&self.layout.names[column])));
            }
        }
        if let (Some(stated), Some(size)) = (stated_size, self.layout.size)
            && stated != size
        {
            return Err(RowCause::WrongSizeLine { stated, size });
        }
        if path.is_empty() {
            BoardColumns::read(columns, self.fields, cells);
        } else {
            cells.read(
                &nested_value(self.fields.get(columns[0]), path)
                    .ok_or_else(|| self.missing_path())?,
            );
        }
        let order = self.layout.order;
        let size = stated_size.or(self.layout.size).map(|size| order.shape(size));
        let hint = hint.map(|hint| order.shape(hint));
        let resolved =
            cells.resolve(spelling, size, hint, board).map_err(|error| self.add_excerpt(error))?;
        if order == CellOrder::Columns {
            *board = order.board(board);
        }
        Ok(resolved)
    }

    #[cold]
    fn missing_path(&self) -> RowCause {
        let mut name = self.layout.names[self.columns.columns[0]].clone();
        for key in &self.columns.path {
            name.push(b'.');
            name.extend(key.bytes());
        }
        RowCause::MissingField(Excerpt::new(&name))
    }

    /// Quotes the board's text after the error, or the whole row if that text is empty.
    #[cold]
    fn add_excerpt(&self, error: CellsError) -> RowCause {
        let mut shown = if self.columns.path.is_empty() {
            BoardColumns::text(&self.columns.columns, self.fields)
        } else {
            self.columns.trimmed_text(self.fields, b',')
        };
        if text::trim(&shown).is_empty() {
            shown = self.layout.join(self.fields.iter());
        }
        let cause = if has_error_value(&shown) { RowCause::SpreadsheetError } else { error.into() };
        cause.with_excerpt(Excerpt::new(&shown))
    }
}
