//! A pattern, and how its placements are numbered.
//!
//! A block is a set of occupied cells with one region of the free ones for the blank. Within a
//! block, an entry is the rank of the tiles' order, so all of a block's entries share their moves.
//!
//! The build keeps each block together. The finished table is its transpose, with a row for each
//! order: most moves keep the order, so a search's lookups stay on one page, and often in one line.

use std::sync::Arc;

use crate::puzzle::board::{Move, Shape};
use crate::puzzle::tables::order::{Shift, factorial};

/// Shapes of up to this many cells can have pattern databases.
pub const MAX_PATTERN_CELLS: usize = 25;
pub(super) const MAX_PATTERN_TILES: usize = 8;

/// Some of the tiles of a board in standard form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pattern {
    pub shape: Shape,
    /// The blank's goal cell.
    pub home: usize,
    /// A bit for each tile's label, which is its goal cell.
    pub tiles: u32,
}

impl Pattern {
    /// Counts the tiles.
    pub fn len(&self) -> usize {
        self.tiles.count_ones() as usize
    }

    /// Returns true if the tile with this label belongs to the pattern.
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

/// An entry is one bit, so a word holds this many.
pub(super) const WORD_BITS: usize = u64::BITS as usize;
/// The number of shifts: one for each pair of places in the tiles' sequence.
pub(super) const SHIFTS: usize = MAX_PATTERN_TILES * MAX_PATTERN_TILES;

/// A set is numbered with one lookup for its lowest cells and one for all the others.
const LOW_CELLS: usize = 12;
const HIGH_CELLS: usize = MAX_PATTERN_CELLS - LOW_CELLS;

/// The blocks of one set of occupied cells. Each free cell has `REGION_BITS` bits that number its
/// region, and the top of the second word holds the number of the set's first block.
#[derive(Clone, Copy)]
struct SetBlocks([u64; 2]);

const REGION_BITS: usize = 3;
const REGION_MASK: u64 = (1 << REGION_BITS) - 1;
const CELLS_PER_WORD: usize = 16;
const FIRST_BLOCK_SHIFT: u32 = 32;

/// The sets of cells that keep a flood fill from leaving the board or wrapping round its sides.
#[derive(Clone, Copy)]
pub(super) struct CellMasks {
    cols: usize,
    all: u32,
    without_first_col: u32,
    without_last_col: u32,
}

/// A move of one of the pattern's tiles from one cell to the next.
#[derive(Clone, Copy)]
pub(super) struct TileMove {
    pub from: usize,
    pub to: usize,
}

/// The numbering of one pattern's entries. A set of cells is a word with a bit for each.
pub struct PatternLayout {
    pub pattern: Pattern,
    /// The number of blocks.
    pub(super) blocks: usize,
    /// The number of words that one block takes during the build.
    pub(super) block_words: usize,
    /// For each set of low cells, its rank among those of the same size.
    low_ranks: [u16; 1 << LOW_CELLS],
    /// For each set of high cells, the number of the first whole set that has exactly those.
    high_starts: [u32; 1 << HIGH_CELLS],
    /// The blocks of each set, by the set's number. Layouts share this where they can, so that it
    /// takes less of the cache.
    sets: Arc<[SetBlocks]>,
    /// The changes of the tiles' order, by `shift_index`.
    shifts: [Shift; SHIFTS],
    masks: CellMasks,
}

/// Yields the cells of a set, from the lowest.
pub(super) fn cells_of(mut set: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        if set == 0 {
            return None;
        }
        let cell = set.trailing_zeros() as usize;
        set &= set - 1;
        Some(cell)
    })
}

impl CellMasks {
    pub fn new(shape: Shape) -> CellMasks {
        let mut masks =
            CellMasks { cols: shape.cols(), all: 0, without_first_col: 0, without_last_col: 0 };
        for cell in 0..shape.cells() {
            let (_, col) = shape.row_and_col(cell);
            masks.all |= 1 << cell;
            if col > 0 {
                masks.without_first_col |= 1 << cell;
            }
            if col + 1 < shape.cols() {
                masks.without_last_col |= 1 << cell;
            }
        }
        masks
    }

    /// Yields the connected groups of the cells that are not in `set`.
    pub fn regions(self, set: u32) -> impl Iterator<Item = u32> {
        let mut free = self.all & !set;
        std::iter::from_fn(move || {
            if free == 0 {
                return None;
            }
            // The region starts as the lowest free cell, and floods in all four directions at once.
            let mut region = free & free.wrapping_neg();
            let mut before = 0;
            while region != before {
                before = region;
                let beside =
                    region << 1 & self.without_first_col | region >> 1 & self.without_last_col;
                region |= (beside | region << self.cols | region >> self.cols) & free;
            }
            free &= !region;
            Some(region)
        })
    }
}

/// Makes the shift with this index, or the identity if no move of the pattern can need it.
fn shift_for(pattern: Pattern, index: usize) -> Shift {
    let from = index / MAX_PATTERN_TILES;
    let to = index % MAX_PATTERN_TILES;
    if from != to && from.max(to) < pattern.len() && from.abs_diff(to) < pattern.shape.cols() {
        Shift::new(pattern.len(), from, to)
    } else {
        Shift::identity()
    }
}

impl PatternLayout {
    pub fn new(pattern: Pattern) -> PatternLayout {
        let mut layout = PatternLayout {
            pattern,
            blocks: 0,
            block_words: factorial(pattern.len()).div_ceil(WORD_BITS),
            low_ranks: [0; 1 << LOW_CELLS],
            high_starts: [0; 1 << HIGH_CELLS],
            sets: Arc::default(),
            shifts: std::array::from_fn(|index| shift_for(pattern, index)),
            masks: CellMasks::new(pattern.shape),
        };
        layout.number_sets();
        layout.number_blocks();
        layout
    }

    /// Returns the layout of another pattern, if that has the same shape and as many tiles. It is
    /// quicker than `new`, as the numbering does not depend on which tiles they are.
    pub fn reused_for(&self, pattern: Pattern) -> Option<PatternLayout> {
        if pattern.shape != self.pattern.shape || pattern.len() != self.pattern.len() {
            return None;
        }
        let shifts = std::array::from_fn(|index| shift_for(pattern, index));
        Some(PatternLayout { pattern, sets: self.sets.clone(), shifts, ..*self })
    }

    /// Fills the two tables that `set_number` reads.
    fn number_sets(&mut self) {
        let mut low_sets_by_size = [0u16; MAX_PATTERN_CELLS + 1];
        let low_cells = self.pattern.shape.cells().min(LOW_CELLS);
        for (low, rank) in self.low_ranks[..1 << low_cells].iter_mut().enumerate() {
            let count = &mut low_sets_by_size[low.count_ones() as usize];
            *rank = *count;
            *count += 1;
        }
        let mut sets_before = 0;
        for (high, start) in self.high_starts.iter_mut().enumerate() {
            *start = sets_before;
            if let Some(low_size) = self.pattern.len().checked_sub(high.count_ones() as usize) {
                sets_before += u32::from(low_sets_by_size[low_size]);
            }
        }
    }

    /// Assigns each region of each set a block, and fills the table that `block` reads.
    fn number_blocks(&mut self) {
        let mut blocks = 0;
        let mut sets = Vec::with_capacity(self.pattern.sets());
        for set in self.all_sets() {
            let mut words = [0, blocks << FIRST_BLOCK_SHIFT];
            for (number, region) in (0..).zip(self.regions(set)) {
                assert!(number <= REGION_MASK, "a region's number has three bits");
                for cell in cells_of(region) {
                    words[cell / CELLS_PER_WORD] |= number << (cell % CELLS_PER_WORD * REGION_BITS);
                }
                blocks += 1;
            }
            sets.push(SetBlocks(words));
        }
        self.sets = sets.into();
        self.blocks = blocks as usize;
    }

    /// Returns the size of the database.
    pub fn bytes(&self) -> usize {
        self.row_len() * self.block_words * size_of::<u64>()
    }

    /// Counts the entries for one order of the tiles, padded to whole words.
    #[inline(always)]
    pub(super) fn row_len(&self) -> usize {
        self.blocks.next_multiple_of(WORD_BITS)
    }

    /// Yields every set of cells that the tiles can occupy, in rising order, by Gosper's method.
    pub(super) fn all_sets(&self) -> impl Iterator<Item = u32> + use<> {
        let next = |&set: &u32| {
            let carried = set + (set & set.wrapping_neg());
            Some(carried | (set ^ carried) >> (set.trailing_zeros() + 2))
        };
        std::iter::successors(Some((1 << self.pattern.len()) - 1), next).take(self.pattern.sets())
    }

    /// Yields the connected groups of the cells that are not in `set`.
    pub(super) fn regions(&self, set: u32) -> impl Iterator<Item = u32> + use<> {
        self.masks.regions(set)
    }

    /// Yields each way for a tile in `set` to move into the blank's region.
    pub(super) fn moves(&self, set: u32, region: u32) -> impl Iterator<Item = TileMove> + use<> {
        let shape = self.pattern.shape;
        cells_of(set).flat_map(move |from| {
            let neighbours = Move::ALL.into_iter().filter_map(move |step| shape.step(from, step));
            neighbours.filter(move |to| region >> to & 1 == 1).map(move |to| TileMove { from, to })
        })
    }

    /// Returns the place of a set among `all_sets`.
    #[inline(always)]
    pub fn set_number(&self, set: u32) -> usize {
        let low = set as usize % (1 << LOW_CELLS);
        let high = (set as usize >> LOW_CELLS) % (1 << HIGH_CELLS);
        usize::from(self.low_ranks[low]) + self.high_starts[high] as usize
    }

    /// Returns the number of the block for a set and the cell of the blank.
    #[inline(always)]
    pub(super) fn block(&self, set_number: usize, blank: usize) -> usize {
        let SetBlocks(words) = &self.sets[set_number];
        // The remainder by 2 changes nothing, but it lets the compiler drop the bounds check.
        let word = words[blank / CELLS_PER_WORD % 2];
        let region = word >> (blank % CELLS_PER_WORD * REGION_BITS) & REGION_MASK;
        ((words[1] >> FIRST_BLOCK_SHIFT) + region) as usize
    }

    /// Returns the index of the shift that the tiles' order takes when the tile in `from` moves to
    /// `to`.
    #[inline(always)]
    pub(super) fn shift_index(set: u32, from: usize, to: usize) -> usize {
        let others = set ^ 1 << from;
        // A tile's place in the sequence is the number of other tiles in earlier cells.
        let place =
            |cell: usize| (others & ((1 << cell) - 1)).count_ones() as usize % MAX_PATTERN_TILES;
        place(from) * MAX_PATTERN_TILES + place(to)
    }

    #[inline(always)]
    pub(super) fn shift(&self, index: usize) -> &Shift {
        &self.shifts[index]
    }
}
