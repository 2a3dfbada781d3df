//! The checks on a size and on tiles that a user gave, and the errors that say what is wrong.

use std::fmt;
use std::str::FromStr;

use super::shape::{MAX_CELLS, Shape};

/// Why a shape, a board or a goal could not be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BoardError {
    #[error("{rows}x{cols} is outside the limits, 1x2 to 16x16")]
    SizeOutOfRange { rows: usize, cols: usize },
    #[error("a size is rows by columns, such as 3x4")]
    NotASize,
    #[error("{cells} cells, but {shape} has {}", shape.cells())]
    CellCount { cells: usize, shape: Shape },
    #[error(transparent)]
    Tiles(#[from] TileError),
    #[error("the board is {board} but the goal is {goal}")]
    GoalShape { board: Shape, goal: Shape },
}

impl Shape {
    pub fn new(rows: usize, cols: usize) -> Result<Shape, BoardError> {
        Shape::within_limits(rows, cols).ok_or(BoardError::SizeOutOfRange { rows, cols })
    }
}

impl FromStr for Shape {
    type Err = BoardError;

    fn from_str(text: &str) -> Result<Shape, BoardError> {
        let [rows, cols] = parse_pair(text, &["x", "X", "×"]).ok_or(BoardError::NotASize)?;
        Shape::new(rows, cols)
    }
}

/// Reads two numbers with one of the `marks` between them. One number stands for both, as the side
/// of a square does.
pub fn parse_pair(text: &str, marks: &[&str]) -> Option<[usize; 2]> {
    let (first, second) =
        marks.iter().find_map(|mark| text.split_once(mark)).unwrap_or((text, text));
    Some([first.trim().parse().ok()?, second.trim().parse().ok()?])
}

/// Why some values are not the tiles of a board. A wrong value always takes the place of a right
/// one, so each variant also has the lowest value that is `missing`, where 0 is the blank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TileError {
    #[error("there are two blanks and {}", MissingTile(*missing))]
    TwoBlanks { missing: usize },
    #[error("tile {tile} is repeated and {}", MissingTile(*missing))]
    Repeated { tile: usize, missing: usize },
    #[error("tile {tile} is out of range (1 to {highest}) and {}", MissingTile(*missing))]
    OutOfRange { tile: usize, highest: usize, missing: usize },
}

/// The words for a tile or a blank that a board lacks.
struct MissingTile(usize);

impl fmt::Display for MissingTile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            0 => write!(f, "there is no blank"),
            tile => write!(f, "tile {tile} is missing"),
        }
    }
}

/// Checks that the values are each of `0..len` once. There must be at most `MAX_CELLS` of them.
pub fn check_tiles(tiles: impl ExactSizeIterator<Item = usize>) -> Result<(), TileError> {
    let len = tiles.len();
    let mut seen = [false; MAX_CELLS];
    let mut first_repeated = None;
    let mut first_too_large = None;
    for tile in tiles {
        if tile >= len {
            first_too_large.get_or_insert(tile);
        } else if std::mem::replace(&mut seen[tile], true) {
            first_repeated.get_or_insert(tile);
        }
    }
    let missing = || seen.iter().position(|&seen| !seen).unwrap_or(0);
    match (first_repeated, first_too_large) {
        (None, None) => Ok(()),
        (Some(0), _) => Err(TileError::TwoBlanks { missing: missing() }),
        (Some(tile), _) => Err(TileError::Repeated { tile, missing: missing() }),
        (None, Some(tile)) => {
            Err(TileError::OutOfRange { tile, highest: len - 1, missing: missing() })
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_size_has_one_or_two_sides_within_the_limits() {
        let read = |text: &str| text.parse().map(|shape: Shape| (shape.rows(), shape.cols()));
        for text in ["2x16", "2X16", " 2 × 16 "] {
            assert_eq!(read(text), Ok((2, 16)));
        }
        assert_eq!(read("4"), Ok((4, 4)));
        assert_eq!(read("1"), Err(BoardError::SizeOutOfRange { rows: 1, cols: 1 }));
        assert_eq!(read("17x2"), Err(BoardError::SizeOutOfRange { rows: 17, cols: 2 }));
        for text in ["", "3x", "2X3x4", "-3", "3.0"] {
            assert_eq!(read(text), Err(BoardError::NotASize), "{text}");
        }
    }

    #[test]
    fn a_repeat_is_reported_before_a_tile_that_is_out_of_range() {
        let check = |tiles: [usize; 4]| check_tiles(tiles.into_iter());
        assert_eq!(check([3, 0, 2, 1]), Ok(()));
        assert_eq!(check([0, 0, 1, 3]), Err(TileError::TwoBlanks { missing: 2 }));
        assert_eq!(check([999, 2, 2, 0]), Err(TileError::Repeated { tile: 2, missing: 1 }));
        assert_eq!(
            check([1, 2, 3, 4]),
            Err(TileError::OutOfRange { tile: 4, highest: 3, missing: 0 })
        );
    }
}
