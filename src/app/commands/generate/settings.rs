//! What `generate` is asked for, with the styles in which it can write a board.

use std::path::PathBuf;

use crate::app::io::Source;
use crate::app::read::records::FieldKind;
use crate::app::read::{Input, ReadOptions, RowReader};
use crate::app::write::ResultOptions;
use crate::puzzle::board::{Board, Shape};
use crate::puzzle::engine::{Detail, Outcome, Solver};
use crate::puzzle::generate::{GenerateError, Request};
use crate::syntax::text;

pub struct Settings {
    pub goal: Board,
    pub request: Request,
    pub output: Option<PathBuf>,
    pub results: ResultOptions,
    /// True if bare boards are written, with no answers.
    pub only_boards: bool,
    /// How a board is written.
    pub style: BoardStyle,
    /// How the blank is written.
    pub blank: Vec<u8>,
    pub cases: Option<Cases>,
}

/// Where a judge's test cases go.
pub struct Cases {
    pub folder: PathBuf,
    pub layout: CaseLayout,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CaseLayout {
    #[default]
    Flat,
    Kattis,
}

impl Settings {
    /// Appends a board for a table's cell, which has no last line end.
    pub(super) fn write_board(&self, board: &Board, out: &mut Vec<u8>) {
        self.style.write(board, &self.blank, out);
        out.pop();
    }

    /// Returns what a board is in JSON, where a list of numbers is an array.
    pub(super) fn kind_of_board(&self) -> FieldKind {
        let is_array = self.style == BoardStyle::List && self.blank == b"0";
        if is_array { FieldKind::Json } else { FieldKind::Text }
    }

    pub(super) fn solve(
        &self,
        solver: &Solver,
        board: &Board,
        detail: Detail,
    ) -> Result<Outcome, GenerateError> {
        within_limit(solver.solve_to(board, &self.goal, detail)?, board)
    }
}

/// Makes the time limit an error, since leaving out a hard board would bias the set.
pub(super) fn within_limit(outcome: Outcome, board: &Board) -> Result<Outcome, GenerateError> {
    if outcome.has_reached_limit() {
        return Err(GenerateError::TimeLimit { board: board.clone().into() });
    }
    Ok(outcome)
}

/// The most cells in a board whose tiles all have one digit.
const MAX_DIGIT_CELLS: usize = 10;

/// A way in which a board can be written on its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BoardStyle {
    #[default]
    Spaced,
    Digits,
    Commas,
    List,
    Grid,
    SizedGrid,
}

/// Why boards cannot be written in a style.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StyleError {
    #[error("it takes up to {MAX_DIGIT_CELLS} cells, and {0} has tiles of two digits")]
    TooManyCells(Shape),
    #[error("it cannot show that a board is {0}")]
    ShapeIsLost(Shape),
    #[error("boards with this blank could not be read again")]
    BlankIsLost,
}

impl BoardStyle {
    /// Appends a board, with its last line end.
    pub(super) fn write(self, board: &Board, blank: &[u8], out: &mut Vec<u8>) {
        // A square needs no marks to show its shape.
        let is_square = board.rows() == board.cols();
        let mut write_cells = |start: &str, between_cells, between_rows, end: &str| {
            out.extend_from_slice(start.as_bytes());
            write_rows(board, blank, between_cells, between_rows, out);
            out.extend_from_slice(end.as_bytes());
        };
        match self {
            BoardStyle::Digits => write_cells("", "", if is_square { "" } else { "/" }, ""),
            BoardStyle::Commas if is_square => write_cells("", ",", ",", ""),
            // A single row keeps its mark, or nothing would show its shape.
            BoardStyle::Commas => {
                write_cells("", ",", "/", if board.rows() == 1 { "/" } else { "" })
            }
            BoardStyle::List if is_square => write_cells("[", ", ", ", ", "]"),
            BoardStyle::List => write_cells("[[", ", ", "], [", "]]"),
            BoardStyle::Grid => write_cells("", " ", "\n", ""),
            BoardStyle::SizedGrid => write_cells(&size_line(board.shape()), " ", "\n", ""),
            BoardStyle::Spaced => board.write(blank, board.row_mark(), out),
        }
        out.push(b'\n');
    }

    /// Returns what stands between two boards of one file.
    pub(super) fn gap(self) -> &'static [u8] {
        if matches!(self, BoardStyle::Grid | BoardStyle::SizedGrid) { b"\n" } else { b"" }
    }

    /// Checks that boards like `goal` would be read as they were meant, with no size given.
    pub fn check(self, goal: &Board, blank: &[u8]) -> Result<(), StyleError> {
        let shape = goal.shape();
        if self == BoardStyle::Digits && shape.cells() > MAX_DIGIT_CELLS {
            return Err(StyleError::TooManyCells(shape));
        }
        // Only a row mark shows that a board is one line, and not even that if it could be a square.
        let marks_rows = matches!(self, BoardStyle::Spaced | BoardStyle::Commas);
        if shape.is_line() && (!marks_rows || Shape::square(shape.cells()).is_some()) {
            return Err(StyleError::ShapeIsLost(shape));
        }
        // A symbol may mean something else at the start or the end of a line.
        let boards = [0, shape.cells() / 2, shape.cells() - 1].map(|home| {
            Board::from_fn(shape, |cell| ((cell + shape.cells() - home) % shape.cells()) as u8)
        });
        let mut files = boards.chunks(1).chain([&boards[..]]);
        if files.all(|file| self.reads_back(file, blank)) {
            Ok(())
        } else {
            Err(StyleError::BlankIsLost)
        }
    }

    fn reads_back(self, boards: &[Board], blank: &[u8]) -> bool {
        let mut file = Vec::new();
        for board in boards {
            self.write(board, blank, &mut file);
            file.extend_from_slice(self.gap());
        }
        let options = ReadOptions { blank: Some(blank.to_vec()), ..ReadOptions::default() };
        let Ok(source) = Source::from_bytes("", file) else { return false };
        let Ok(input) = Input::detect(source, &options) else { return false };
        let mut reader = RowReader::new(&input.layout, &options);
        let mut rows = input.first_rows();
        boards.iter().all(|board| {
            matches!(reader.next(&mut rows), Some(Ok(()))) && reader.row.board == *board
        })
    }
}

fn size_line(shape: Shape) -> String {
    match (shape.rows(), shape.cols()) {
        (rows, cols) if rows == cols => format!("{rows}\n"),
        // Above rows of two cells, two numbers would pass for one more row.
        (_, 2) => format!("{shape}\n"),
        (rows, cols) => format!("{rows} {cols}\n"),
    }
}

fn write_rows(
    board: &Board,
    blank: &[u8],
    between_cells: &str,
    between_rows: &str,
    out: &mut Vec<u8>,
) {
    for (row_index, row) in board.cells().chunks(board.cols()).enumerate() {
        if row_index > 0 {
            out.extend_from_slice(between_rows.as_bytes());
        }
        for (col_index, &tile) in row.iter().enumerate() {
            if col_index > 0 {
                out.extend_from_slice(between_cells.as_bytes());
            }
            match tile {
                0 => out.extend_from_slice(blank),
                _ => text::push_number(out, u64::from(tile)),
            }
        }
    }
}
