//! The check that a board has each tile, and the blank, exactly once.

use std::fmt;

use super::shape::MAX_CELLS;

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
