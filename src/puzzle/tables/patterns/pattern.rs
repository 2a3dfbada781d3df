//! A pattern, and the size of its database.

use crate::puzzle::board::Shape;
use crate::puzzle::tables::order::factorial;

/// Shapes of up to this many cells can have pattern databases.
pub const MAX_PATTERN_CELLS: usize = 25;
pub(super) const MAX_PATTERN_TILES: usize = 8;

/// Some of the tiles of a board in standard form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pattern {
    pub shape: Shape,
    /// The blank's goal cell.
    pub home: usize,
    /// This has a bit for each tile's label, which is its goal cell.
    pub tiles: u32,
}

impl Pattern {
    /// Counts the tiles.
    pub fn len(&self) -> usize {
        self.tiles.count_ones() as usize
    }

    /// Tells whether the tile with this label belongs to the pattern.
    pub fn has(&self, label: usize) -> bool {
        self.tiles >> label & 1 == 1
    }

    /// Counts the sets of cells that the tiles can occupy.
    pub fn sets(&self) -> usize {
        let mut sets = 1;
        for taken in 0..self.len() {
            sets = sets * (self.shape.cells() - taken) / (taken + 1);
        }
        sets
    }

    /// Estimates the database's entries without working out its layout. The tiles cut the free
    /// cells into more regions the denser they are, and the narrower the board is.
    pub fn estimated_entries(&self) -> u64 {
        /// A set has about this many extra regions for each unit of the density squared.
        const EXTRA_REGIONS: f64 = 7.5;
        /// Boards of this many columns or more get no allowance for being narrow.
        const WIDE_COLS: usize = 4;

        let density = self.len() as f64 / self.shape.cells() as f64;
        let narrowness = (WIDE_COLS as f64 / self.shape.cols().min(WIDE_COLS) as f64).sqrt();
        let regions = 1.0 + EXTRA_REGIONS * density * density * narrowness;
        (self.sets() as f64 * regions * factorial(self.len()) as f64) as u64
    }
}
