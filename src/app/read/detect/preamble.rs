//! What stands above the first board: titles, a header, a count line, a size line.
//!
//! Nothing that could be a damaged board is passed over. It starts the body, and fails there.

use super::columns::ColumnCandidate;
use super::notes::{Guess, LayoutNote};
use super::sample::{SampleRow, SplitSample, usual_len};
use crate::app::read::error::{LayoutError, RowError};
use crate::app::read::layout::{BoardColumns, CountLine};
use crate::app::read::names::{BOARD_WORDS, is_board_name, is_known_name};
use crate::app::read::options::{HeaderChoice, ReadOptions};
use crate::app::read::records::{Fields, GridRule, Syntax};
use crate::puzzle::board::Shape;
use crate::syntax::cells::{Cells, Token, WordCount, is_rule, starts_with_error_value};
use crate::syntax::text::{self, Excerpt};

/// The rows above the first board, and what they say.
#[derive(Clone, Debug, Default)]
pub struct Preamble {
    /// The index of the row with the column names.
    pub header: Option<usize>,
    /// The index of the first row that should be a board.
    pub body: usize,
    pub count: Option<CountLine>,
    /// The size that a size line gives to all boards.
    pub size: Option<Shape>,
    /// What was guessed about these rows. Only the first guess is worth telling.
    pub note: Option<LayoutNote>,
    /// What the user must decide before the boards can be read.
    pub ambiguity: Option<RowError>,
}

impl Preamble {
    /// Finds the preamble of a split sample. `best` is the best candidate for the board's columns.
    pub fn find(
        split: &SplitSample,
        best: Option<&ColumnCandidate>,
        options: &ReadOptions,
    ) -> Preamble {
        if options.extract.is_some() {
            return Preamble::default();
        }
        let rows = &RowClassifier::new(split, best);
        // A header that names the board's column makes a title of whatever stands above it.
        let naming_header = (0..rows.first_board)
            .take_while(|&at| !rows.is_near_board(at))
            .find(|&at| rows.names_the_board(at));
        let mut preamble = Preamble { body: naming_header.unwrap_or(0), ..Preamble::default() };
        let text_rows = preamble.advance_to_data(rows, options);
        preamble.header = naming_header.or_else(|| rows.header_among(&text_rows));
        preamble.decide_header(rows, &text_rows, options.headers);
        preamble.decide_body_start(rows, &text_rows);

        let titles_end = preamble.header.unwrap_or(preamble.body);
        for at in text_rows.into_iter().take_while(|&at| at < titles_end) {
            preamble.note_title(rows.line(at), text::trim(&rows.text(at)));
        }
        preamble
    }

    /// Notes that a title is skipped, unless it is a comment or a rule.
    pub fn note_title(&mut self, lines_before: u64, title: &[u8]) {
        if self.note.is_none() && !title.starts_with(b"#") && !is_rule(title) {
            let guess = Guess::TitlesSkipped { first: Excerpt::new(title) };
            self.note = Some(LayoutNote { line: Some(lines_before + 1), guess });
        }
    }

    /// Takes a number alone as the count of the boards, unless the user gave it as their size.
    pub fn set_count(&mut self, lines_before: u64, count: u64, options: &ReadOptions) {
        let side = count as usize;
        let is_size = options.size.is_some_and(|size| size.rows() == side && size.cols() == side);
        self.count = if is_size { None } else { Some(CountLine { line: lines_before + 1, count }) };
    }

    /// Takes a line such as `3 3 100` as the size and the count of the boards.
    pub fn set_size_and_count(&mut self, lines_before: u64, size: Shape, count: u64) {
        self.size = Some(size);
        self.count = Some(CountLine { line: lines_before + 1, count });
    }

    /// Moves `body` down to the first row of data, and takes any count line and size line on the
    /// way. Returns the other rows above the data, each of which is a title or the header.
    fn advance_to_data(&mut self, rows: &RowClassifier<'_>, options: &ReadOptions) -> Vec<usize> {
        let mut text_rows: Vec<usize> = (0..self.body).collect();
        while self.body < rows.first_board {
            let at = self.body;
            let is_stated_header = at == 0 && options.headers == HeaderChoice::Present;
            if self.count.is_none()
                && !is_stated_header
                && let Some(count) = rows.count_at(at)
            {
                self.set_count(rows.line(at), count, options);
            } else if let Some(size) = rows.size_at(at) {
                self.size = Some(size);
            } else if self.count.is_none()
                && let Some((size, count)) = rows.size_and_count_at(at)
            {
                self.set_size_and_count(rows.line(at), size, count);
            } else {
                // Only a header can stand between a count line and the boards that it counts.
                let is_counted = self.count.is_some() && !rows.could_be_header(at);
                if is_counted || (rows.is_data(at) && !rows.is_numbered_header(at)) {
                    break;
                }
                text_rows.push(at);
            }
            self.body += 1;
        }
        text_rows
    }

    /// Applies what the user said about the header, or else looks for one that reads as a board.
    fn decide_header(&mut self, rows: &RowClassifier<'_>, text_rows: &[usize], said: HeaderChoice) {
        match (said, self.header) {
            (HeaderChoice::Detect, None) if self.body == rows.first_board => {
                self.decide_counting_row(rows);
            }
            (HeaderChoice::Present, None) if !rows.rows.is_empty() => {
                let first_of_body = self.body.min(rows.rows.len() - 1);
                self.header = Some(text_rows.last().copied().unwrap_or(first_of_body));
            }
            (HeaderChoice::Absent, Some(header)) => {
                self.header = None;
                self.body = header;
            }
            _ => {}
        }
    }

    fn decide_counting_row(&mut self, rows: &RowClassifier<'_>) {
        let at = rows.first_board;
        match rows.counting_row() {
            Some(CountingRow::Header) => {
                self.header = Some(at);
                self.body = at + 1;
            }
            Some(CountingRow::Ambiguous) => {
                self.ambiguity = Some(RowError::fatal(rows.line(at), LayoutError::AmbiguousHeader));
            }
            Some(CountingRow::Board) if at + 1 < rows.rows.len() => {
                let line = Some(rows.line(at) + 1);
                self.note = Some(LayoutNote { line, guess: Guess::CountingRowIsBoard });
            }
            Some(CountingRow::Board) | None => {}
        }
    }

    /// Starts the body at the first row of text that cannot be a title, and below the header.
    fn decide_body_start(&mut self, rows: &RowClassifier<'_>, text_rows: &[usize]) {
        // Titles end at the header. Without one, a row with an empty board cell is not a title.
        let first_stray = text_rows.iter().copied().find(|&at| match self.header {
            Some(header) => at > header,
            None => !rows.has_boards() || rows.is_row_without_board(at),
        });
        if let Some(stray) = first_stray {
            self.body = self.body.min(stray);
        }
        if let Some(header) = self.header {
            self.body = self.body.max(header + 1);
        }
        // A number that has ended up inside the body is not a count line.
        if let Some(count) = self.count
            && self.body < rows.rows.len()
            && count.line > rows.line(self.body)
        {
            self.count = None;
        }
    }
}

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

/// A judge of whether a row near the top is data, a header, a count or a size. It compares the row
/// with the boards below. Each `at` is the index of a row.
struct RowClassifier<'a> {
    rows: &'a [SampleRow],
    syntax: &'a Syntax,
    /// The columns that most likely hold the boards.
    board: ColumnCandidate,
    /// The index of the first row with a board, or the number of rows if none has one.
    first_board: usize,
    /// The number of fields that a row with a board usually fills.
    usual_width: usize,
    /// The columns beside the board that mostly hold numbers.
    numeric_columns: Vec<usize>,
}

/// What a first board whose cells run `0,1,2,…` or `1,2,3,…` turns out to be.
enum CountingRow {
    /// The row also has a name where the rows below have numbers.
    Header,
    /// The count goes on through columns outside the board, so only the user can tell.
    Ambiguous,
    /// Nothing speaks against a board.
    Board,
}

impl<'a> RowClassifier<'a> {
    /// Makes a judge. `best` is the best candidate for the board's columns, if there is any.
    fn new(split: &'a SplitSample, best: Option<&ColumnCandidate>) -> RowClassifier<'a> {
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

    fn has_boards(&self) -> bool {
        self.board.boards > 0
    }

    /// Returns the number of lines above a row.
    fn line(&self, at: usize) -> u64 {
        self.rows[at].record.line
    }

    /// Returns a row's fields, joined by spaces.
    fn text(&self, at: usize) -> Vec<u8> {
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

    /// True if a row has a syntax error that no title would have.
    fn is_broken(&self, at: usize) -> bool {
        let error = self.rows[at].record.error.as_ref();
        error.is_some_and(|error| error.fatal || self.syntax.is_delimited())
    }

    /// True if a row is broken, or has a near miss in the board's columns.
    fn is_near_board(&self, at: usize) -> bool {
        let mut cells = Cells::default();
        BoardColumns::read(&self.board.columns, self.fields(at), &mut cells);
        cells.score(None).points > 0 || self.is_broken(at)
    }

    /// True if a row is meant as a row of boards, however damaged.
    fn is_data(&self, at: usize) -> bool {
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

    /// True if a row is as wide as the others, but has nothing in the board's columns.
    fn is_row_without_board(&self, at: usize) -> bool {
        self.fields(at).len() >= self.usual_width
            && self.board_fields(at).all(<[u8]>::is_empty)
            && !self.starts_with_hash(at)
    }

    fn could_be_header(&self, at: usize) -> bool {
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

    /// True if a row is a header with a name such as `board` over the board's columns.
    fn names_the_board(&self, at: usize) -> bool {
        *self.syntax != Syntax::Lines
            && self.could_be_header(at)
            && self.board_fields(at).all(is_board_name)
            && !self.is_data(at)
    }

    /// Finds the header among the rows of text that stand above the boards.
    fn header_among(&self, text_rows: &[usize]) -> Option<usize> {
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
    fn count_at(&self, at: usize) -> Option<u64> {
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
    fn size_at(&self, at: usize) -> Option<Shape> {
        let text = self.text(at);
        let is_one_number = text::unsigned(&text).is_some();
        if *self.syntax != Syntax::Lines || is_one_number || !self.has_boards() {
            return None;
        }
        GridRule::size_line(&text).filter(|size| size.cells() == self.board.cells)
    }

    /// Reads a row as the size and the count of the boards, such as `2 3 100`.
    fn size_and_count_at(&self, at: usize) -> Option<(Shape, u64)> {
        if *self.syntax != Syntax::Lines || !self.has_boards() {
            return None;
        }
        let (size, count) = GridRule::size_and_count_line(&self.text(at))?;
        if size.cells() == self.board.cells { Some((size, count)) } else { None }
    }

    /// True if a row has the names that pandas gives to unnamed columns: `0,1` or `,0`.
    fn is_numbered_header(&self, at: usize) -> bool {
        let fields = self.fields(at);
        let index_columns = usize::from(fields.get(0).is_empty());
        let is_first_table_row = at == 0 && self.syntax.is_delimited();
        is_first_table_row
            && fields.len() == self.usual_width
            && self.board.columns.len() == 1
            && counts_up(fields.iter().skip(index_columns), 0)
    }

    /// Judges the first board if its cells count up, as numbered column names do.
    fn counting_row(&self) -> Option<CountingRow> {
        let fields = &self.rows.get(self.first_board)?.fields;
        let cells: Vec<&[u8]> = match self.syntax {
            // pandas pads its columns, while a board on one line has single spaces.
            Syntax::Lines if fields.get(0).windows(2).any(|gap| gap == b"  ") => {
                fields.get(0).split(|&byte| byte == b' ').filter(|cell| !cell.is_empty()).collect()
            }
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
