//! A plain description of one input, decided once, and the rules that every record is held to.

use super::error::CountMismatch;
use super::names::ShapeColumns;
use super::records::{
    Cursor, Ending, FieldKind, Fields, Incomplete, Next, Quotes, Record, Splitter, Syntax,
    SyntaxError, nested_value,
};
use crate::puzzle::board::{CellOrder, Shape};
use crate::syntax::cells::{
    Cells, Spelling, WordCount, is_fence, is_rule, starts_with_error_value,
};
use crate::syntax::text::{self, Excerpt};

/// A field that starts with `#` needs this many cells to be a damaged board and not a comment.
const MIN_DAMAGED_BOARD_CELLS: usize = 4;

/// A place in the decoded input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub offset: u64,
    /// The line's number, counted from 1.
    pub line: u64,
}

/// The columns that hold one board: one for all of it, or one for each cell or row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BoardColumns {
    pub columns: Vec<usize>,
    /// The keys that lead to the board, if it is nested in the JSON object in its one column.
    pub path: Vec<String>,
    pub spelling: Spelling,
}

impl BoardColumns {
    /// Returns the board's text, with `separator` between its columns.
    pub fn trimmed_text(&self, fields: &Fields, separator: u8) -> Vec<u8> {
        if !self.path.is_empty() {
            let nested = nested_value(fields.get(self.columns[0]), &self.path);
            return nested.unwrap_or_default().into_owned();
        }
        let parts: Vec<_> =
            self.columns.iter().map(|&column| text::trim(fields.get(column))).collect();
        parts.join(&separator)
    }

    /// Reads these columns of a record into `cells`.
    pub fn read(columns: &[usize], fields: &Fields, cells: &mut Cells) {
        match columns {
            [column] => cells.read(fields.get(*column)),
            _ => cells.read_fields(columns.iter().map(|&column| fields.get(column))),
        }
    }

    /// Returns these columns of a record, joined by commas.
    pub fn text(columns: &[usize], fields: &Fields) -> Vec<u8> {
        columns.iter().map(|&column| fields.get(column)).collect::<Vec<_>>().join(&b',')
    }
}

/// A line above the boards that says how many there are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CountLine {
    /// The line's number, counted from 1.
    pub line: u64,
    pub count: u64,
}

impl CountLine {
    /// Returns an error unless the count fits `rows`. Where each row is a pair of a board and its
    /// goal, the line may count either the pairs or all the boards.
    pub fn mismatch(&self, rows: u64, pairs: bool) -> Option<CountMismatch> {
        if rows == self.count || (pairs && 2 * rows == self.count) {
            return None;
        }
        Some(CountMismatch { stated: self.count, rows, pairs })
    }
}

/// The numbers of sound and bad rows in a text whose quotes are taken for ordinary characters.
pub struct UnquotedRows {
    pub sound: u64,
    pub bad: usize,
}

/// Everything that is needed to read the rows of one input.
#[derive(Clone, Debug)]
pub struct Layout {
    pub splitter: Splitter,
    /// Where the first board starts, below any titles, header and count line.
    pub body: Position,
    /// The name of each column.
    pub names: Vec<Vec<u8>>,
    /// True if the names stand in the input, and so may stand there again.
    pub has_header: bool,
    pub board: BoardColumns,
    pub goal: Option<BoardColumns>,
    /// Columns that are named as goals but mostly empty. They give the goal where they hold one.
    pub occasional_goals: Vec<BoardColumns>,
    pub shape_columns: Option<ShapeColumns>,
    pub order: CellOrder,
    /// True if the first rows would read just as well if quotes were ordinary characters.
    pub quotes_may_be_stray: bool,
    /// True if each board is followed by its goal, as a record of its own.
    pub pairs: bool,
    /// The size of every board, as the user or a size line gives it.
    pub size: Option<Shape>,
    pub count: Option<CountLine>,
    /// True if the lines were made of one JSON value with all the rows inside.
    pub is_whole_json: bool,
}

impl Layout {
    /// Returns the name of a column, counted from 0, in a table with no header.
    pub fn default_name(column: usize) -> Vec<u8> {
        format!("column_{}", column + 1).into_bytes()
    }

    /// Returns the names of the columns that rows bring to the output.
    pub fn output_names(&self) -> Vec<Vec<u8>> {
        if self.pairs { vec![b"board".to_vec(), b"goal".to_vec()] } else { self.names.clone() }
    }

    pub fn board_and_goal_columns(&self) -> impl Iterator<Item = usize> {
        let goal_columns = self.goal.iter().flat_map(|goal| &goal.columns);
        self.board.columns.iter().chain(goal_columns).copied()
    }

    /// True if a column beside the board can change the board's shape or its goal.
    pub fn qualifies_the_board(&self, column: usize) -> bool {
        self.shape_columns.is_some_and(|shape| shape.columns().contains(&column))
            || self.occasional_goals.iter().any(|goal| goal.columns.contains(&column))
    }

    /// True if each board brings its own goal.
    pub fn has_goals(&self) -> bool {
        self.pairs || self.goal.is_some()
    }

    /// Returns the byte between fields, which is a space unless the input is delimited.
    pub fn delimiter(&self) -> u8 {
        match self.splitter.syntax {
            Syntax::Delimited { delimiter, .. } => delimiter,
            _ => b' ',
        }
    }

    /// Joins fields by the input's delimiter.
    pub(super) fn join<'a>(&self, fields: impl Iterator<Item = &'a [u8]>) -> Vec<u8> {
        fields.collect::<Vec<_>>().join(&self.delimiter())
    }

    /// Reads the next record that should hold a board, and gives it a field for each column.
    pub fn next_record(&self, cursor: &mut Cursor<'_>, fields: &mut Fields) -> Next {
        while let Some(mut record) = self.splitter.next(cursor, fields)? {
            if record.fatal_error().is_none() && self.is_filler(fields) {
                continue;
            }
            if self.splitter.syntax.is_json() {
                if record.error.is_some() && self.names.len() > 1 {
                    self.move_text_to_board_column(fields);
                }
            } else if fields.len() != self.names.len() {
                self.fit_to_width(&mut record, fields);
            }
            return Ok(Some(record));
        }
        Ok(None)
    }

    /// Returns the fields of up to `most` records from the cursor on.
    pub fn first_records(&self, mut cursor: Cursor<'_>, most: usize) -> Vec<Fields> {
        let mut records = Vec::new();
        let mut fields = Fields::default();
        while records.len() < most
            && let Ok(Some(record)) = self.next_record(&mut cursor, &mut fields)
        {
            if record.error.is_none() {
                records.push(fields.clone());
            }
        }
        records
    }

    /// Counts the rows that these whole records would be if quotes were ordinary characters.
    pub fn rows_without_quotes(&self, bytes: &[u8], cells: &mut Cells) -> UnquotedRows {
        let splitter = Splitter { quotes: Quotes::Ordinary, ..self.splitter.clone() };
        let unquoted = Layout { splitter, ..self.clone() };
        let mut cursor = Cursor::new(bytes, Ending::Boundary);
        let mut fields = Fields::default();
        let mut rows = UnquotedRows { sound: 0, bad: 0 };
        while let Ok(Some(record)) = unquoted.next_record(&mut cursor, &mut fields) {
            BoardColumns::read(&self.board.columns, &fields, cells);
            if record.error.is_none() && cells.score(self.size).valid {
                rows.sound += 1;
            } else {
                rows.bad += 1;
            }
        }
        rows
    }

    /// Returns the end of the last whole row of `bytes`, which start at one, or 0 if there is none.
    pub fn last_row_end(&self, bytes: &[u8]) -> usize {
        if !self.pairs
            && let Some(end) = self.splitter.quick_cut(bytes)
        {
            return end;
        }
        let mut cursor = Cursor::new(bytes, Ending::Open);
        let mut fields = Fields::default();
        let mut end = 0;
        while let Ok(true) = self.skip_row(&mut cursor, &mut fields) {
            end = cursor.at;
        }
        end
    }

    /// Passes one row, and returns whether there was one.
    pub fn skip_row(
        &self,
        cursor: &mut Cursor<'_>,
        fields: &mut Fields,
    ) -> Result<bool, Incomplete> {
        let found = self.next_record(cursor, fields)?.is_some();
        if self.pairs {
            self.next_record(cursor, fields)?;
        }
        Ok(found)
    }

    /// True if a record is an empty row, a rule, a comment, or the header again where two
    /// files were joined.
    fn is_filler(&self, fields: &Fields) -> bool {
        if self.has_header && self.repeats_header(fields) {
            return true;
        }
        // The other syntaxes pass over their empty lines and comments themselves.
        if !self.splitter.syntax.is_delimited() {
            return false;
        }
        match text::trim(fields.get(0)).first() {
            None => fields.filled_len() == 0 || is_markdown_rule(fields),
            Some(b'#') => self.is_comment(fields),
            Some(b'`' | b'~') => fields.len() == 1 && is_fence(fields.get(0)),
            Some(b'-' | b':') => is_markdown_rule(fields),
            Some(_) => false,
        }
    }

    /// True if a record that starts with `#` is a comment. A row's own id or blank may be
    /// `#`, so a comment is only what cannot be a row.
    fn is_comment(&self, fields: &Fields) -> bool {
        let first = text::trim(fields.get(0));
        if starts_with_error_value(first) {
            return false;
        }
        if self.board.columns[0] == 0 {
            let words = WordCount::of(first);
            let is_damaged_board =
                words.cells >= MIN_DAMAGED_BOARD_CELLS && words.cells > words.prose;
            return words.prose > 0 && !is_damaged_board;
        }
        let has_digit = |&column: &usize| fields.get(column).iter().any(u8::is_ascii_digit);
        let looks_like_comment = fields.len() < self.names.len() || first.starts_with(b"# ");
        looks_like_comment && !self.board.columns.iter().any(has_digit)
    }

    fn repeats_header(&self, fields: &Fields) -> bool {
        for (column, name) in self.names.iter().enumerate() {
            let field = text::trim(fields.get(column));
            // After a byte-order mark, the first name keeps its quotes.
            if field != name && !matches!(field, [b'"', inner @ .., b'"'] if inner == name) {
                return false;
            }
        }
        // A header that is nothing but a board cannot be told from one.
        let header_is_board = self.names.len() == self.board.columns.len()
            && self.names.iter().all(|name| name.first().is_some_and(u8::is_ascii_digit));
        fields.filled_len() <= self.names.len() && !header_is_board
    }

    /// Puts a malformed JSON record, which is one field, where the output expects the board.
    fn move_text_to_board_column(&self, fields: &mut Fields) {
        let text = fields.get(0).to_vec();
        fields.clear();
        fields.set(self.board.columns[0], FieldKind::Text, None, |out| out.extend(text));
        fields.resize(self.names.len(), FieldKind::Absent);
    }

    /// Gives a record the layout's width, and an error if that takes more than padding.
    fn fit_to_width(&self, record: &mut Record, fields: &mut Fields) {
        let width = self.names.len();
        let has_surplus = fields.filled_len() > width;
        // With a column for each cell, a missing field would shift the others into the board.
        let has_cell_columns = self.board.columns.len() > 1
            || self.goal.as_ref().is_some_and(|goal| goal.columns.len() > 1);
        let may_be_shifted = fields.len() < width && has_cell_columns;
        if (has_surplus || may_be_shifted) && record.error.is_none() {
            let has_escaped_quote =
                fields.iter().any(|field| memchr::memmem::find(field, b"\\\"").is_some());
            let cause = SyntaxError::FieldCount { found: fields.len(), width, has_escaped_quote };
            record.set_error(cause, Some(Excerpt::new(&self.join(fields.iter()))));
        }
        if has_surplus {
            let last = self.join(fields.iter().skip(width - 1));
            fields.set(width - 1, FieldKind::Text, None, |out| out.extend(last));
        }
        fields.resize(width, FieldKind::Text);
    }
}

/// True if a record is the rule below a Markdown table's header, such as `|---|---|`.
fn is_markdown_rule(fields: &Fields) -> bool {
    fields.filled_len() > 1
        && fields.iter().all(|field| field.trim_ascii().is_empty() || is_rule(field))
}
