//! A board: which tile is in each cell.

use std::fmt;

use super::checks::{BoardError, check_tiles};
use super::shape::{MAX_CELLS, Move, Shape};

/// A sliding-tile board of 1x2 to 16x16 cells: tiles from 1, and 0 for the blank.
///
/// ```
/// use tilebatch::{Board, Move};
///
/// let board: Board = "1 2 3/4 x 5".parse()?;
/// assert_eq!(board, Board::new(2, 3, &[1, 2, 3, 4, 0, 5])?);
/// assert_eq!(board.moved(Move::Right).unwrap().to_string(), "1 2 3/4 5 0");
/// assert_eq!(board.moved(Move::Down), None);
/// # Ok::<(), tilebatch::Error>(())
/// ```
#[derive(Clone)]
pub struct Board {
    shape: Shape,
    /// The tiles in row order. Entries past `shape.cells()` mean nothing.
    cells: [u8; MAX_CELLS],
}

impl Board {
    /// Makes a board from its cells in row order, which must be each of `0..shape.cells()` once.
    pub(crate) fn from_cells(shape: Shape, cells: &[u8]) -> Result<Board, BoardError> {
        if cells.len() != shape.cells() {
            return Err(BoardError::CellCount { cells: cells.len(), shape });
        }
        check_tiles(cells.iter().map(|&tile| tile.into()))?;
        Ok(Board::from_fn(shape, |cell| cells[cell]))
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.shape.rows()
    }

    /// The number of columns.
    pub fn cols(&self) -> usize {
        self.shape.cols()
    }

    /// The cells in row order.
    pub fn cells(&self) -> &[u8] {
        &self.cells[..self.shape.cells()]
    }

    /// The board after one move, or `None` if the blank would leave it.
    pub fn moved(&self, step: Move) -> Option<Board> {
        let blank = self.blank();
        let mut next = self.clone();
        next.slide(self.shape.step(blank, step)?, blank);
        Some(next)
    }

    /// Makes a board with no checks. The caller guarantees that `tile_at` gives each tile once.
    pub(crate) fn from_fn(shape: Shape, tile_at: impl FnMut(usize) -> u8) -> Board {
        let mut board = Board { shape, cells: [0; MAX_CELLS] };
        board.fill(shape, tile_at);
        board
    }

    /// Overwrites this board as `from_fn` would make it, which saves a copy in an inner loop.
    #[inline]
    pub(crate) fn fill(&mut self, shape: Shape, mut tile_at: impl FnMut(usize) -> u8) {
        self.shape = shape;
        for (cell, tile) in self.cells[..shape.cells()].iter_mut().enumerate() {
            *tile = tile_at(cell);
        }
    }

    /// Makes an arbitrary valid board, for `fill` to overwrite.
    pub(crate) fn placeholder() -> Board {
        Board::from_fn(Shape::SMALLEST, |cell| cell as u8)
    }

    /// Copies the cells of a board that is known to be valid.
    #[inline]
    pub(crate) fn set_cells(&mut self, shape: Shape, cells: &[u8]) {
        self.shape = shape;
        self.cells[..cells.len()].copy_from_slice(cells);
    }

    pub(crate) fn shape(&self) -> Shape {
        self.shape
    }

    /// Finds the blank's cell.
    pub(crate) fn blank(&self) -> usize {
        self.cells().iter().position(|&tile| tile == 0).expect("every board has a blank")
    }

    /// Moves the tile in `from` into the blank's cell.
    #[inline]
    pub(crate) fn slide(&mut self, from: usize, blank: usize) {
        // The remainders change nothing, but they let the compiler drop the bounds checks.
        self.cells[blank % MAX_CELLS] = std::mem::take(&mut self.cells[from % MAX_CELLS]);
    }

    /// Returns what stands between its rows on one line. A square needs no marks to show its shape.
    #[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "for the command"))]
    pub(crate) fn row_mark(&self) -> u8 {
        if self.rows() == self.cols() { b' ' } else { b'/' }
    }

    /// Appends the board as text, with a space between cells and `row_mark` between rows.
    pub(crate) fn write(&self, blank: &[u8], row_mark: u8, out: &mut Vec<u8>) {
        for row in self.cells().chunks(self.cols()) {
            for &tile in row {
                match tile {
                    0 => out.extend_from_slice(blank),
                    1..=9 => out.push(b'0' + tile),
                    _ => out.extend_from_slice(itoa::Buffer::new().format(tile).as_bytes()),
                }
                out.push(b' ');
            }
            out.pop();
            out.push(row_mark);
        }
        // A single row keeps its mark, or nothing would show its shape.
        if self.rows() > 1 || row_mark != b'/' {
            out.pop();
        }
    }
}

impl PartialEq for Board {
    fn eq(&self, other: &Board) -> bool {
        self.shape == other.shape && self.cells() == other.cells()
    }
}

impl Eq for Board {}

impl std::hash::Hash for Board {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        (self.shape, self.cells()).hash(state);
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Vec::new();
        self.write(b"0", b'/', &mut text);
        f.pad(&String::from_utf8_lossy(&text))
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Board({self})")
    }
}

/// The order in which a board's text lists its cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CellOrder {
    #[default]
    Rows,
    #[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "for the command"))]
    Columns,
}

impl CellOrder {
    /// Turns the shape of a board into that of its text, or the other way round.
    pub fn shape(self, shape: Shape) -> Shape {
        if self == CellOrder::Rows { shape } else { shape.transposed() }
    }

    /// Turns a board into what its text shows, or the other way round.
    pub fn board(self, board: &Board) -> Board {
        if self == CellOrder::Rows {
            return board.clone();
        }
        let (rows, cols) = (board.rows(), board.cols());
        Board::from_fn(self.shape(board.shape()), |cell| {
            board.cells()[cell % rows * cols + cell / rows]
        })
    }
}
