//! A pattern, and how its placements are numbered.
//!
//! A block is a set of occupied cells with one region of the free ones for the blank. Within a
//! block, an entry is the rank of the tiles' order, so all of a block's entries share their moves.
//!
//! The build keeps each block together. The finished table is its transpose, with a row for each
//! order: most moves keep the order, so a search's lookups stay on one page, and often in one line.

use std::sync::Arc;

use crate::puzzle::board::Shape;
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

    /// Returns the goal cells of the blank that the pattern's database serves. It knows only the
    /// region of that cell, so it is the same for them all.
    pub fn homes(&self) -> u32 {
        CellMasks::new(self.shape).region_of(self.tiles, 1 << self.home)
    }

    /// Returns true if both patterns have the same database.
    pub fn is_like(&self, other: Pattern) -> bool {
        (self.shape, self.tiles) == (other.shape, other.tiles)
            && self.homes() >> other.home & 1 == 1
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

pub(super) const REGION_BITS: usize = 3;
pub(super) const REGION_MASK: u64 = (1 << REGION_BITS) - 1;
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

/// A tile's move from one cell to the next, prepared for quick lookups.
#[derive(Clone, Copy, Default)]
pub struct CellMove {
    pub(super) both_cells: u32,
    /// Two masks, with a bit for each other cell that comes before one of the move's cells.
    before_from: u32,
    before_to: u32,
    /// The tile leaves this cell to the blank.
    pub from: u8,
}

impl CellMove {
    #[inline(always)]
    pub fn new(from: usize, to: usize) -> CellMove {
        let both_cells = 1 << from | 1 << to;
        let before = |cell: usize| ((1 << cell) - 1) & !both_cells;
        CellMove { both_cells, before_from: before(from), before_to: before(to), from: from as u8 }
    }

    /// Returns the tile's places in the sequence of the tiles in `set`, before and after the move.
    #[inline(always)]
    pub(super) fn places(&self, set: u32) -> (usize, usize) {
        let place = |before: u32| (set & before).count_ones() as usize;
        (place(self.before_from), place(self.before_to))
    }

    /// Returns the index of the shift that the order of the tiles in `set` takes.
    #[inline(always)]
    pub(super) fn shift_index(&self, set: u32) -> usize {
        let (from, to) = self.places(set);
        (from * MAX_PATTERN_TILES + to) % SHIFTS
    }
}

/// The numbering of one pattern's entries. A set of cells is a word with a bit for each.
pub struct PatternLayout {
    pub pattern: Pattern,
    /// The number of blocks.
    pub(super) blocks: usize,
    /// The number of entries for one order of the tiles, padded to whole words.
    pub(super) row_len: usize,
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
    pub(super) masks: CellMasks,
    coordinates: [[u8; 2]; MAX_PATTERN_CELLS.next_power_of_two()],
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
            let region = self.region_of(set, free & free.wrapping_neg());
            free &= !region;
            Some(region)
        })
    }

    /// Floods the cells that are not in `set` from those in `region`, in all four directions at
    /// once.
    #[inline(always)]
    pub fn region_of(self, set: u32, mut region: u32) -> u32 {
        let mut before = 0;
        while region != before {
            before = region;
            let [down, left, right, up] = self.movable_into(self.all & !set, region);
            region |= down | left | right | up;
        }
        region
    }

    /// Returns the cells of `set` from which a step down, left, right and up leads into `region`.
    #[inline(always)]
    pub fn movable_into(self, set: u32, region: u32) -> [u32; 4] {
        [
            set & region >> self.cols,
            set & region << 1 & self.without_first_col,
            set & region >> 1 & self.without_last_col,
            set & region << self.cols,
        ]
    }

    /// Returns the cell that the move with this number leads to, which must be on the board.
    #[inline(always)]
    pub fn beside(self, cell: usize, step: usize) -> usize {
        cell.wrapping_add([self.cols, usize::MAX, 1, self.cols.wrapping_neg()][step])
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
            row_len: 0,
            block_words: factorial(pattern.len()).div_ceil(WORD_BITS),
            low_ranks: [0; 1 << LOW_CELLS],
            high_starts: [0; 1 << HIGH_CELLS],
            sets: Arc::default(),
            shifts: std::array::from_fn(|index| shift_for(pattern, index)),
            masks: CellMasks::new(pattern.shape),
            coordinates: std::array::from_fn(|cell| {
                let (row, col) = pattern.shape.row_and_col(cell);
                [row as u8, col as u8]
            }),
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
        self.row_len = self.blocks.next_multiple_of(WORD_BITS);
    }

    /// Returns the size of the database.
    pub fn bytes(&self) -> usize {
        self.row_len * self.block_words * size_of::<u64>()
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
        let masks = self.masks;
        masks.movable_into(set, region).into_iter().enumerate().flat_map(move |(step, cells)| {
            cells_of(cells).map(move |from| TileMove { from, to: masks.beside(from, step) })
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

    /// Returns the number of the entry for a set, an order of the tiles and the cell of the blank.
    #[inline(always)]
    pub(super) fn entry(&self, set_number: usize, order: u16, blank: usize) -> usize {
        usize::from(order) * self.row_len + self.block(set_number, blank)
    }

    /// Returns a cell's row and column.
    #[inline(always)]
    pub(super) fn coordinates(&self, cell: usize) -> [u8; 2] {
        self.coordinates[cell % self.coordinates.len()]
    }

    #[inline(always)]
    pub(super) fn shift(&self, index: usize) -> &Shift {
        &self.shifts[index]
    }
}
