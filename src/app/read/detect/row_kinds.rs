//! Tells what one row near the top of a sample could be: data, a header, a count or a size.

use super::columns::ColumnCandidate;
use super::names::{BOARD_WORDS, is_board_name, is_known_name};
use super::sample::{SampleRow, SplitSample, usual_len};
use crate::app::read::layout::BoardColumns;
use crate::app::read::records::{Fields, GridRule, Syntax};
use crate::puzzle::board::Shape;
use crate::syntax::cells::{Cells, Token, WordCount, is_rule, starts_with_error_value};
use crate::syntax::text;

/// Where nothing resembles a board, rows are judged as if the boards were 3x3.
const DEFAULT_BOARD_CELLS: usize = 9;
/// A field outside the board's columns must be this long to be a misplaced board.
const MIN_MISPLACED_BOARD_LEN: usize = 7;
/// A number with nothing below it is a damaged board if it has more digits than this.
const MAX_LONE_COUNT_DIGITS: usize = 3;
/// A number above run-together boards is a damaged one if it has more different digits than this.
const MAX_DISTINCT_COUNT_DIGITS: usize = 5;
/// A row needs this many cells that count up to look like numbered column names.
const MIN_COUNTING_CELLS: usize = 4;

/// Judges rows by comparing them with the boards below. Each `at` is the index of a row.
pub struct RowClassifier<'a> {
    pub rows: &'a [SampleRow],
    syntax: &'a Syntax,
    /// The columns that most likely hold the boards.
    board: ColumnCandidate,
    /// The index of the first row with a board, or the number of rows if none has one.
    pub first_board: usize,
    /// The number of fields that a row with a board usually fills.
    usual_width: usize,
    /// The columns beside the board that mostly hold numbers.
    numeric_columns: Vec<usize>,
}

/// What a first board whose cells run `0,1,2,…` or `1,2,3,…` turns out to be.
pub enum CountingRow {
    /// It also has a name where the rows below have numbers.
    Header,
    /// The count goes on through columns outside the board, so only the user can tell.
    Ambiguous,
    /// Nothing speaks against a board.
    Board,
}

impl<'a> RowClassifier<'a> {
    /// `best` is the best candidate for the board's columns, if anything resembles a board.
    pub fn new(split: &'a SplitSample, best: Option<&ColumnCandidate>) -> RowClassifier<'a> {
        let rows = split.rows.as_slice();
        let board = best.cloned().unwrap_or_else(|| ColumnCandidate {
            columns: vec![column_named_board(rows).unwrap_or(0)],
            cells: DEFAULT_BOARD_CELLS,
            ..ColumnCandidate::default()
        });
        let first_board = board.first_board.unwrap_or(rows.len());
        let body = &rows[first_board..];
        let usual_width = usual_len(body, Fields::filled_len);
        let is_numeric = |column: &usize| {
            let numbers = body.iter().filter(|row| is_number(row.fields.get(*column))).count();
            !board.columns.contains(column) && 2 * numbers > body.len()
        };
        let numeric_columns = (0..usual_width).filter(is_numeric).collect();
        let syntax = split.syntax();
        RowClassifier { rows, syntax, board, first_board, usual_width, numeric_columns }
    }

    pub fn has_boards(&self) -> bool {
        self.board.boards > 0
    }

    /// Returns the number of lines above a row.
    pub fn line(&self, at: usize) -> u64 {
        self.rows[at].record.line
    }

    /// Returns a row's fields, joined by spaces.
    pub fn text(&self, at: usize) -> Vec<u8> {
        let fields = self.fields(at);
        fields.iter().take(fields.filled_len()).collect::<Vec<_>>().join(&b' ')
    }

    fn fields(&self, at: usize) -> &'a Fields {
        &self.rows[at].fields
    }

    fn board_fields(&self, at: usize) -> impl Iterator<Item = &'a [u8]> + Clone {
        let fields = self.fields(at);
        self.board.columns.iter().map(|&column| text::trim(fields.get(column)))
    }

    fn starts_with_hash(&self, at: usize) -> bool {
        self.fields(at).get(0).starts_with(b"#")
    }

    /// Tells whether a row has a syntax error that no title would have.
    fn is_broken(&self, at: usize) -> bool {
        let error = self.rows[at].record.error.as_ref();
        error.is_some_and(|error| error.fatal || self.syntax.is_delimited())
    }

    /// Tells whether a row is broken, or has a near miss in the board's columns.
    pub fn is_near_board(&self, at: usize) -> bool {
        let mut cells = Cells::default();
        BoardColumns::read(&self.board.columns, self.fields(at), &mut cells);
        cells.score(None).points > 0 || self.is_broken(at)
    }

    /// Tells whether a row is meant as a row of boards, however damaged.
    pub fn is_data(&self, at: usize) -> bool {
        if self.is_broken(at) {
            return true;
        }
        let fields = self.fields(at);
        let text = self.text(at);
        let is_narrow = fields.len() < self.usual_width;
        let is_error_value = |field: &[u8]| starts_with_error_value(text::trim(field));
        if self.board_fields(at).any(is_error_value) || (is_narrow && is_error_value(&text)) {
            return true;
        }
        if is_rule(&text) || (is_narrow && text.starts_with(b"#")) {
            return false;
        }
        let is_misplaced_board =
            |field: &[u8]| field.len() >= MIN_MISPLACED_BOARD_LEN && self.is_meant_as_board(field);
        let has_usual_numbers = !self.numeric_columns.is_empty()
            && self.numeric_columns.iter().all(|&column| is_number(fields.get(column)));
        has_usual_numbers
            || self.has_board_in_place(at)
            || fields.iter().any(is_misplaced_board)
            || (is_narrow && self.is_meant_as_board(&text))
    }

    fn is_meant_as_board(&self, text: &[u8]) -> bool {
        WordCount::of(text).is_meant_as_board(self.board.cells)
    }

    fn has_board_in_place(&self, at: usize) -> bool {
        let mut filled = self.board_fields(at).filter(|field| !field.is_empty());
        if self.board.columns.len() == 1 {
            return filled.any(|field| self.is_meant_as_board(field));
        }
        let cells = filled.clone().filter(|field| Token::of(field, None).is_number_or_blank());
        2 * cells.count() > filled.count()
    }

    /// Tells whether a row is as wide as the others, but has nothing in the board's columns.
    pub fn is_row_without_board(&self, at: usize) -> bool {
        self.fields(at).len() >= self.usual_width
            && self.board_fields(at).all(<[u8]>::is_empty)
            && !self.starts_with_hash(at)
    }

    pub fn could_be_header(&self, at: usize) -> bool {
        let has_error = self.rows[at].record.error.is_some();
        if has_error || self.board_fields(at).any(<[u8]>::is_empty) || is_rule(&self.text(at)) {
            return false;
        }
        let fields = self.fields(at);
        match self.syntax {
            Syntax::Words => fields.len() == self.usual_width,
            Syntax::Lines => {
                let name = fields.get(0);
                let is_unusual = |byte: &u8| byte.is_ascii_digit() || b",;:|\t".contains(byte);
                is_board_name(name) && !name.iter().any(is_unusual)
            }
            // A sentence splits into any number of words, so it must name something.
            Syntax::Numbered { .. } => fields.iter().any(is_known_name),
            // A spreadsheet pads its title to the full width, but fills only the first cell.
            _ => fields.len() >= self.usual_width && fields.filled_len() >= self.usual_width.min(2),
        }
    }

    /// Tells whether a row is a header with a name such as `board` over the board's columns.
    pub fn names_the_board(&self, at: usize) -> bool {
        *self.syntax != Syntax::Lines
            && self.could_be_header(at)
            && self.board_fields(at).all(is_board_name)
            && !self.is_data(at)
    }

    /// Finds the header among the rows of text that stand above the boards.
    pub fn header_among(&self, text_rows: &[usize]) -> Option<usize> {
        let mut header = text_rows.iter().copied().rfind(|&at| self.could_be_header(at))?;
        if self.syntax.is_plain_lines() {
            let is_last = text_rows.last() == Some(&header);
            let has_known_name =
                *self.syntax != Syntax::Lines && self.fields(header).iter().any(is_known_name);
            return if is_last || has_known_name { Some(header) } else { None };
        }
        // Of several adjacent rows that could be the header, all but the first are damaged data.
        while let Some(above) = header.checked_sub(1) {
            let is_adjacent =
                text_rows.contains(&above) && self.line(above) + 1 == self.line(header);
            if !is_adjacent || !self.could_be_header(above) || self.starts_with_hash(above) {
                break;
            }
            header = above;
        }
        Some(header)
    }

    /// Reads a row as a count of the boards, if it is one number and not a damaged board.
    pub fn count_at(&self, at: usize) -> Option<u64> {
        let is_full_row = self.fields(at).len() >= self.usual_width.max(2);
        if is_full_row || self.is_broken(at) {
            return None;
        }
        let text = self.text(at);
        let digits = text::trim(&text);
        let count = text::unsigned(digits)?;
        let is_damaged_board = if at + 1 == self.rows.len() {
            digits.len() > MAX_LONE_COUNT_DIGITS
        } else {
            let is_above_run = text::trim(&self.text(at + 1)).iter().all(u8::is_ascii_alphanumeric);
            is_above_run && text::distinct_digits(digits) > MAX_DISTINCT_COUNT_DIGITS
        };
        if is_damaged_board { None } else { Some(count) }
    }

    /// Reads a row as the size of the boards, such as `2 3` above lines of six cells.
    pub fn size_at(&self, at: usize) -> Option<Shape> {
        let text = self.text(at);
        let is_one_number = text::unsigned(&text).is_some();
        if *self.syntax != Syntax::Lines || is_one_number || !self.has_boards() {
            return None;
        }
        GridRule::size_line(&text).filter(|size| size.cells() == self.board.cells)
    }

    /// Reads a row as the size and the count of the boards, such as `2 3 100`.
    pub fn size_and_count_at(&self, at: usize) -> Option<(Shape, u64)> {
        if *self.syntax != Syntax::Lines || !self.has_boards() {
            return None;
        }
        let (size, count) = GridRule::size_and_count_line(&self.text(at))?;
        if size.cells() == self.board.cells { Some((size, count)) } else { None }
    }

    /// Tells whether a row has the names that pandas gives to unnamed columns: `0,1` or `,0`.
    pub fn is_numbered_header(&self, at: usize) -> bool {
        let fields = self.fields(at);
        let index_columns = usize::from(fields.get(0).is_empty());
        let is_first_table_row = at == 0 && self.syntax.is_delimited();
        is_first_table_row
            && fields.len() == self.usual_width
            && self.board.columns.len() == 1
            && counts_up(fields.iter().skip(index_columns), 0)
    }

    /// Judges the first board if its cells count up, as numbered column names do.
    pub fn counting_row(&self) -> Option<CountingRow> {
        let fields = &self.rows.get(self.first_board)?.fields;
        let cells: Vec<&[u8]> = match self.syntax {
            Syntax::Lines => fields.get(0).split(|byte| b",;\t".contains(byte)).collect(),
            _ => self.board_fields(self.first_board).collect(),
        };
        let counts_from = |first: u64| counts_up(cells.iter().copied(), first);
        if cells.len() < MIN_COUNTING_CELLS || !(counts_from(0) || counts_from(1)) {
            return None;
        }
        let mut other_columns = (0..fields.len()).filter(|at| !self.board.columns.contains(at));
        if other_columns.any(|column| self.has_name_beside_first_board(column)) {
            return Some(CountingRow::Header);
        }
        let counts_past_board = fields.filled_len() > cells.len() && counts_up(fields.iter(), 0);
        if counts_past_board && *self.syntax != Syntax::Words {
            return Some(CountingRow::Ambiguous);
        }
        Some(CountingRow::Board)
    }

    fn has_name_beside_first_board(&self, column: usize) -> bool {
        let name = text::trim(self.fields(self.first_board).get(column));
        if name.is_empty() {
            // pandas leaves the name of its index empty.
            return column == 0;
        }
        let below = &self.rows[self.first_board + 1..];
        let has_numbers_below = below.iter().any(|row| is_number(row.fields.get(column)));
        (has_numbers_below && !is_number(name)) || is_known_name(name)
    }
}

/// Returns the column of the first field that has a word such as `board` in it.
fn column_named_board(rows: &[SampleRow]) -> Option<usize> {
    rows.iter().find_map(|row| row.fields.iter().position(|name| text::has_word(name, BOARD_WORDS)))
}

fn is_number(field: &[u8]) -> bool {
    text::number(text::trim(field)).is_some()
}

fn counts_up<'a>(fields: impl Iterator<Item = &'a [u8]>, from: u64) -> bool {
    fields.zip(from..).all(|(field, expected)| text::unsigned(text::trim(field)) == Some(expected))
}
