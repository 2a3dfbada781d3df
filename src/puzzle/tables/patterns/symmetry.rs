//! The ways to turn or mirror a board that leave its shape as it is.

use super::layout::cells_of;
use crate::puzzle::board::{Problem, Shape};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry {
    shape: Shape,
    transposes: bool,
    flips_rows: bool,
    flips_cols: bool,
}

impl Symmetry {
    /// Yields the eight symmetries of a square, or the four of another shape.
    pub fn all(shape: Shape) -> impl Iterator<Item = Symmetry> {
        let count = if shape == shape.transposed() { 8 } else { 4 };
        (0..count).map(move |bits| Symmetry {
            shape,
            transposes: bits & 4 != 0,
            flips_rows: bits & 2 != 0,
            flips_cols: bits & 1 != 0,
        })
    }

    pub fn identity(shape: Shape) -> Symmetry {
        Symmetry { shape, transposes: false, flips_rows: false, flips_cols: false }
    }

    /// Gives the mirror image in a square's main diagonal.
    pub fn transposition(square: Shape) -> Symmetry {
        Symmetry { transposes: true, ..Symmetry::identity(square) }
    }

    /// Gives the image of a cell. A label is a goal cell, so this maps labels too.
    pub fn cell(self, cell: usize) -> usize {
        let (mut row, mut col) = self.shape.row_and_col(cell);
        if self.transposes {
            (row, col) = (col, row);
        }
        if self.flips_rows {
            row = self.shape.rows() - 1 - row;
        }
        if self.flips_cols {
            col = self.shape.cols() - 1 - col;
        }
        row * self.shape.cols() + col
    }

    /// Gives the image of a board and of its goal. It keeps the original's moves, so it is only for
    /// looking up.
    pub fn problem(self, original: &Problem) -> Problem {
        let (home, blank) = (self.cell(original.home), self.cell(original.blank));
        let mut image = Problem { home, blank, ..*original };
        for (cell, &label) in original.cells().iter().enumerate() {
            image.labels[self.cell(cell)] = self.cell(label.into()) as u8;
        }
        image
    }

    /// Gives the image of a set that has a bit for each of its cells.
    pub fn set(self, set: u32) -> u32 {
        cells_of(set).map(|cell| 1 << self.cell(cell)).sum()
    }
}
