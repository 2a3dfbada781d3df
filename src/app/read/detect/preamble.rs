//! What stands above the first board: titles, a header, a count line, a size line.
//!
//! Nothing that could be a damaged board is passed over. It starts the body, and fails there.

use super::notes::{Guess, LayoutNote};
use super::row_kinds::{CountingRow, RowClassifier};
use crate::app::read::error::{LayoutError, RowError};
use crate::app::read::layout::CountLine;
use crate::app::read::options::{HeaderChoice, ReadOptions};
use crate::puzzle::board::Shape;
use crate::syntax::cells::is_rule;
use crate::syntax::text;
use crate::syntax::text::Excerpt;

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
    pub fn find(rows: &RowClassifier<'_>, options: &ReadOptions) -> Preamble {
        // A header that names the board's column vouches for whatever stands above it.
        let naming_header = (0..rows.first_board)
            .take_while(|&at| !rows.is_near_board(at))
            .find(|&at| rows.names_the_board(at));
        let mut preamble = Preamble { body: naming_header.unwrap_or(0), ..Preamble::default() };
        let text_rows = preamble.advance_to_data(rows, options);
        preamble.header = naming_header.or_else(|| rows.header_among(&text_rows));
        preamble.settle_header(rows, &text_rows, options.headers);
        preamble.settle_body(rows, &text_rows);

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
    fn settle_header(&mut self, rows: &RowClassifier<'_>, text_rows: &[usize], said: HeaderChoice) {
        match (said, self.header) {
            (HeaderChoice::Detect, None) if self.body == rows.first_board => {
                self.settle_counting_row(rows);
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

    fn settle_counting_row(&mut self, rows: &RowClassifier<'_>) {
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
    fn settle_body(&mut self, rows: &RowClassifier<'_>, text_rows: &[usize]) {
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
