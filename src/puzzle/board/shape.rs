//! The grid of a board, and the blank's moves on it.

use std::fmt;

pub const MAX_SIDE: usize = 16;
pub const MAX_CELLS: usize = MAX_SIDE * MAX_SIDE;

/// A board's rows by columns, from 1x2 to 16x16. Cells are numbered in row order from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Shape {
    rows: u8,
    cols: u8,
}

impl Shape {
    pub const SMALLEST: Shape = Shape { rows: 1, cols: 2 };

    /// Returns the shape of this size, unless it is smaller than 1x2 or larger than 16x16.
    pub(super) fn within_limits(rows: usize, cols: usize) -> Option<Shape> {
        let sides = 1..=MAX_SIDE;
        if sides.contains(&rows) && sides.contains(&cols) && rows * cols >= 2 {
            Some(Shape { rows: rows as u8, cols: cols as u8 })
        } else {
            None
        }
    }

    /// Returns the square shape with this many cells, if there is one.
    pub fn square(cells: usize) -> Option<Shape> {
        let side = cells.isqrt();
        if side * side != cells {
            return None;
        }
        Shape::within_limits(side, side)
    }

    /// Lists every shape with this many cells, the nearest to a square first.
    pub fn all_with(cells: usize) -> Vec<Shape> {
        let mut shapes = Vec::new();
        for rows in 1..=MAX_SIDE {
            if cells.is_multiple_of(rows)
                && let Some(shape) = Shape::within_limits(rows, cells / rows)
            {
                shapes.push(shape);
            }
        }
        shapes.sort_by_key(|shape| shape.rows.abs_diff(shape.cols));
        shapes
    }

    pub fn rows(self) -> usize {
        self.rows.into()
    }

    pub fn cols(self) -> usize {
        self.cols.into()
    }

    pub fn cells(self) -> usize {
        self.rows() * self.cols()
    }

    /// Returns true if the shape is one row or one column, in which tiles cannot pass each other.
    pub fn is_line(self) -> bool {
        self.rows == 1 || self.cols == 1
    }

    pub fn transposed(self) -> Shape {
        Shape { rows: self.cols, cols: self.rows }
    }

    pub fn row_and_col(self, cell: usize) -> (usize, usize) {
        ((cell as u8 / self.cols).into(), (cell as u8 % self.cols).into())
    }

    /// Returns the cell beside `cell`, unless the step leaves the board.
    pub fn step(self, cell: usize, step: Move) -> Option<usize> {
        let (_, col) = self.row_and_col(cell);
        match step {
            Move::Down if cell + self.cols() < self.cells() => Some(cell + self.cols()),
            Move::Left if col > 0 => Some(cell - 1),
            Move::Right if col + 1 < self.cols() => Some(cell + 1),
            Move::Up if cell >= self.cols() => Some(cell - self.cols()),
            _ => None,
        }
    }

    /// Returns the Manhattan distance between two cells.
    pub fn distance(self, from: usize, to: usize) -> usize {
        let (from_row, from_col) = self.row_and_col(from);
        let (to_row, to_col) = self.row_and_col(to);
        from_row.abs_diff(to_row) + from_col.abs_diff(to_col)
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.rows, self.cols)
    }
}

/// Where the blank goes. Moves sort as their letters do: `d`, `l`, `r`, `u`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Move {
    /// The blank swaps with the tile below it.
    Down,
    /// The blank swaps with the tile to its left.
    Left,
    /// The blank swaps with the tile to its right.
    Right,
    /// The blank swaps with the tile above it.
    Up,
}

impl Move {
    /// The four moves in dictionary order, which is also the order of `step as usize`.
    pub(crate) const ALL: [Move; 4] = [Move::Down, Move::Left, Move::Right, Move::Up];

    /// The move that undoes this one, which is also the way the tile goes.
    pub fn opposite(self) -> Move {
        Move::ALL[3 - self as usize]
    }

    pub(crate) fn letter(self) -> u8 {
        b"dlru"[self as usize]
    }

    pub(crate) fn is_vertical(self) -> bool {
        matches!(self, Move::Down | Move::Up)
    }

    /// Returns the same move on a board mirrored in its main diagonal.
    pub(crate) fn transposed(self) -> Move {
        [Move::Right, Move::Up, Move::Down, Move::Left][self as usize]
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", char::from(self.letter()))
    }
}
