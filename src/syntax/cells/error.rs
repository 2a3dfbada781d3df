//! Why a text is not a board.

use super::grammar::MAX_DEPTH;
use crate::puzzle::board::{MAX_SIDE, Shape, TileError};
use crate::syntax::text::{Excerpt, counted};

/// Why a text is not a board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CellsError {
    /// The text has no cells.
    #[error("the board is empty")]
    Empty,
    /// The brackets are unbalanced, or there is text outside them.
    #[error("the brackets do not enclose a board or its rows")]
    Brackets,
    /// Too many brackets are open at once.
    #[error("the lists are nested deeper than the limit, {MAX_DEPTH} levels")]
    TooDeep,
    /// The text has more cells than the largest board.
    #[error("there are more cells than the limit, {MAX_SIDE}x{MAX_SIDE}")]
    TooManyCells,
    /// The text is a number such as `1.23E+08`.
    #[error(
        "a spreadsheet wrote this board in scientific notation, which has lost digits; \
         format the column as text and export it again"
    )]
    ScientificNotation,
    /// The text is one word, and that word is not a board.
    #[error("this is not a board")]
    NotABoard,
    /// This word is neither a number nor a blank.
    #[error("{0} is not a tile")]
    NotATile(Excerpt),
    /// Run-together digits lack only the zero.
    #[error("there is no blank; a spreadsheet may have dropped a leading zero")]
    LostLeadingZero,
    /// The only blank would be an empty last cell, in a file whose rows all end in a separator.
    #[error("a cell is missing: there is no blank")]
    MissingBlank,
    /// A tile is repeated or out of range.
    #[error(transparent)]
    Tiles(#[from] TileError),
    /// The cells would be a board if their highest number were the blank.
    #[error("{cause}")]
    HighestNumberForBlank {
        /// What is wrong while that number is a tile.
        cause: TileError,
        /// The highest number, which is also the number of cells.
        number: usize,
    },
    /// The board has one of the usual blanks, but the rest of its file has another.
    #[error("the other boards use {blank} as the blank")]
    MixedBlanks {
        /// The letter or number that is the blank in the other boards.
        blank: Box<str>,
    },
    /// The rows do not have the size that was asked for.
    #[error("the rows make {shown}, not {size}")]
    WrongShape {
        /// The shape that the rows make.
        shown: Shape,
        /// The size that was asked for.
        size: Shape,
    },
    /// The text shows one row or column, but has as many cells as a square board.
    #[error("this reads in two ways, as {square} or as {shown}")]
    AmbiguousShape {
        /// The square with that many cells.
        square: Shape,
        /// The row or column that the text shows.
        shown: Shape,
    },
    /// The cells are too few or too many for the size that was asked for.
    #[error("{cells} cells, but {size} has {}", size.cells())]
    WrongCellCount {
        /// The number of cells in the text.
        cells: usize,
        /// The size that was asked for.
        size: Shape,
    },
    /// The rows differ in length.
    #[error("ragged rows: row {row} has {}, row 1 has {first_len}", counted(*len as u64, "cell"))]
    RaggedRows {
        /// The first row that differs from row 1, counted from 1.
        row: usize,
        /// The number of cells in that row.
        len: usize,
        /// The number of cells in row 1.
        first_len: usize,
    },
    /// The rows are even, but no board has their shape.
    #[error("{rows}x{cols} is outside the limits, 1x2 to {MAX_SIDE}x{MAX_SIDE}")]
    ShapeOutOfRange {
        /// The number of rows in the text.
        rows: usize,
        /// The number of cells in each.
        cols: usize,
    },
    /// The cells are those of a board that is not square, and nothing shows its shape.
    #[error(
        "{} and no rows shown; a board that is not square must show its rows",
        cell_count(*cells)
    )]
    ShapeUnknown {
        /// The number of cells in the text.
        cells: usize,
    },
    /// The cells make no square, and are not those of any other board.
    #[error("no square board has {}", cell_count(*cells))]
    NotSquare {
        /// The number of cells in the text.
        cells: usize,
    },
    /// The cells make no square, and none of them is a blank.
    #[error("no square board has {} and there is no blank", cell_count(*cells))]
    NotSquareWithoutBlank {
        /// The number of cells in the text.
        cells: usize,
    },
    /// The cells make no square, and a tile is missing.
    #[error("no square board has {} and tile {tile} is missing", cell_count(*cells))]
    NotSquareWithoutTile {
        /// The number of cells in the text.
        cells: usize,
        /// The lowest missing tile.
        tile: usize,
    },
}

fn cell_count(cells: usize) -> String {
    counted(cells as u64, "cell")
}
