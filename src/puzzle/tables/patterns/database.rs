//! A pattern database: the lookups in it, and the search that fills it.

use std::sync::OnceLock;

use rayon::prelude::*;

use super::lanes::LaneIndex;
use super::layout::{CellMove, PatternLayout, SHIFTS, TileMove, WORD_BITS, cells_of};
use super::quick_index::QuickIndex;
use crate::puzzle::cpu::prefetch;
use crate::puzzle::tables::memory::{BuildProgress, Memory};
use crate::puzzle::tables::order::factorial;

/// One bit of the distance from the goal for each placement of one pattern's tiles.
pub struct Database {
    pub layout: PatternLayout,
    bits: Memory,
    quick_index: OnceLock<QuickIndex>,
    lane_index: OnceLock<Box<LaneIndex>>,
}

/// Where a pattern's tiles are, and how many moves they need from there.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(8))]
pub struct Placement {
    /// A bit for each cell that holds one of the tiles.
    pub set: u32,
    /// The rank of the tiles' sequence in row order.
    pub order: u16,
    /// The number of moves. It is as wide as `order`, so that a placement is eight bytes with no
    /// padding.
    pub distance: u16,
}

impl Database {
    /// Wraps the bits that `layout.build` made.
    pub fn new(layout: PatternLayout, bits: Memory) -> Database {
        assert_eq!(bits.len(), layout.bytes());
        Database { layout, bits, quick_index: OnceLock::new(), lane_index: OnceLock::new() }
    }

    /// Returns the entries, eight to a byte, from its lowest bit up.
    pub fn bits(&self) -> &[u8] {
        &self.bits
    }

    /// Returns the index, which is worked out at the first call. It needs at most six tiles.
    pub fn quick_index(&self) -> &QuickIndex {
        self.quick_index.get_or_init(|| QuickIndex::new(&self.layout))
    }

    /// Returns the index for lanes, which is worked out at the first call. It needs at most 16
    /// cells.
    pub fn lane_index(&self) -> &LaneIndex {
        self.lane_index.get_or_init(|| LaneIndex::new(&self.layout))
    }

    /// Finds the placement of the pattern's tiles on a board in standard form. Its distance is the
    /// tiles' Manhattan distance.
    #[inline(always)]
    pub fn place(&self, labels: &[u8]) -> Placement {
        let pattern = self.layout.pattern;
        let mut set = 0;
        for (cell, &label) in labels[..pattern.shape.cells()].iter().enumerate() {
            set |= u32::from(pattern.has(label.into())) << cell;
        }
        let mut placement = Placement { set, order: 0, distance: 0 };
        let mut later = pattern.tiles;
        for cell in cells_of(set) {
            let label = labels[cell];
            // This is `order::rank`, with the later tiles as a set.
            let smaller = later & ((1 << label) - 1);
            placement.order =
                placement.order * later.count_ones() as u16 + smaller.count_ones() as u16;
            later ^= 1 << label;
            let [row, col] = self.layout.coordinates(cell);
            let [goal_row, goal_col] = self.layout.coordinates(label.into());
            placement.distance += u16::from(row.abs_diff(goal_row) + col.abs_diff(goal_col));
        }
        placement
    }

    /// Raises the distance that `place` has given to the least that fits the database's bit. It is
    /// then too low by a multiple of four, if at all, so `change` holds for it.
    #[inline(always)]
    pub fn estimate(&self, placement: Placement, blank: usize) -> Placement {
        let is_short = self.bit(self.entry(placement, blank)) ^ placement.distance >> 1 & 1;
        Placement { distance: placement.distance + 2 * is_short, ..placement }
    }

    /// Returns true if all the pattern's tiles are in their goal cells.
    #[inline(always)]
    pub fn is_home(&self, placement: Placement) -> bool {
        (placement.set == self.layout.pattern.tiles) & (placement.order == 0)
    }

    /// Returns the placement after the tile in `from` slides to `to`, still with the old distance.
    #[inline(always)]
    pub fn moved(&self, placement: Placement, from: usize, to: usize) -> Placement {
        let step = CellMove::new(from, to);
        let order =
            self.layout.shift(step.shift_index(placement.set)).apply(placement.order.into());
        Placement { set: placement.set ^ step.both_cells, order: order as u16, ..placement }
    }

    /// Starts to fetch an entry, so that several cache misses overlap.
    #[inline(always)]
    pub fn prefetch(&self, entry: usize) {
        prefetch(self.bits.as_ptr().wrapping_add(entry / 8));
    }

    /// Returns whether `entry`, a neighbour of a placement at `distance`, is one move further from
    /// the goal (1) or one nearer (-1). It is further exactly if its bit is the second bit of
    /// `distance + 1`. The arithmetic avoids a branch that could not be predicted.
    #[inline(always)]
    pub fn change(&self, distance: u16, entry: usize) -> i16 {
        let is_nearer = self.bit(entry) ^ distance.wrapping_add(1) >> 1 & 1;
        1 - 2 * is_nearer as i16
    }

    /// Returns the number of the entry for a placement and the cell of the blank.
    #[inline(always)]
    pub fn entry(&self, placement: Placement, blank: usize) -> usize {
        self.layout.entry(self.layout.set_number(placement.set), placement.order, blank)
    }

    #[inline(always)]
    fn bit(&self, entry: usize) -> u16 {
        u16::from(self.bits[entry / 8]) >> (entry % 8) & 1
    }
}

/// The bit of an entry's distance that the database keeps.
const STORED_BIT: u32 = 0b10;

/// A block from which one move leads to a given block, and the index of that move's shift.
#[derive(Clone, Copy)]
struct SourceBlock {
    block: u32,
    shift: u8,
}

/// The entries at one depth. The bits of a block that is not active are stale.
struct Frontier {
    bits: Memory,
    active: Vec<bool>,
}

impl Frontier {
    fn new(layout: &PatternLayout) -> Option<Frontier> {
        Some(Frontier { bits: Memory::zeroed(layout.bytes())?, active: vec![false; layout.blocks] })
    }
}

impl PatternLayout {
    /// A database takes this many times its own size while it is built.
    pub const BUILD_OVERHEAD: u64 = 4;

    /// Computes the database's bits by BFS from the goal on bitmaps, unless the system refuses the
    /// memory.
    ///
    /// In each level, every block gathers the frontiers of its neighbours, so a thread writes only
    /// its own block, which stays in its cache. Most moves keep the tiles' order, and are an OR of
    /// words.
    pub fn build(&self, progress: BuildProgress<'_>) -> Option<Memory> {
        let words = self.block_words;
        let orders = factorial(self.pattern.len());
        let sources = self.source_blocks();
        let permutations: Vec<Vec<u16>> =
            (0..SHIFTS).into_par_iter().map(|index| self.permutation(index)).collect();
        let mut current = Frontier::new(self)?;
        let mut next = Frontier::new(self)?;
        let mut seen = Memory::zeroed(self.bytes())?;
        let mut result = Memory::zeroed(self.bytes())?;
        let mut unseen_counts = vec![orders; self.blocks];

        // The goal is the first entry of its block, as its tiles are in order.
        let goal = self.block(self.set_number(self.pattern.tiles), self.pattern.home);
        current.bits.words_mut()[goal * words] = 1;
        current.active[goal] = true;
        seen.words_mut()[goal * words] = 1;
        unseen_counts[goal] -= 1;

        for depth in 1.. {
            let current_bits = current.bits.words();
            let current_active = &current.active;
            // Rayon walks these in step, so each task gets one block's share of all six.
            let blocks = (
                next.bits.words_mut().par_chunks_mut(words),
                seen.words_mut().par_chunks_mut(words),
                result.words_mut().par_chunks_mut(words),
                &mut next.active,
                &mut unseen_counts,
                &sources,
            );
            blocks.into_par_iter().for_each(|(reached, seen, result, active, unseen, sources)| {
                let is_active = |source: &&SourceBlock| current_active[source.block as usize];
                let mut sources = sources.iter().filter(is_active).peekable();
                *active = false;
                if *unseen == 0 || sources.peek().is_none() {
                    return;
                }
                reached.fill(0);
                for source in sources {
                    let source_bits = &current_bits[source.block as usize * words..][..words];
                    add_permuted(source_bits, &permutations[usize::from(source.shift)], reached);
                }
                let count = keep_unseen(reached, seen);
                if depth & STORED_BIT != 0 {
                    add_bits(reached, result);
                }
                *active = count > 0;
                *unseen -= count;
            });
            if !next.active.contains(&true) {
                break;
            }
            std::mem::swap(&mut current, &mut next);
            let unseen: usize = unseen_counts.iter().sum();
            progress(1.0 - unseen as f64 / (self.blocks * orders) as f64);
        }
        drop(current);
        drop(next);
        // The finished table reuses the memory of the bitmap of seen entries.
        let mut table = seen;
        self.transpose(result.words(), table.words_mut());
        Some(table)
    }

    /// Lists the order that one shift turns each order into. The identity's list is empty.
    fn permutation(&self, shift_index: usize) -> Vec<u16> {
        let shift = self.shift(shift_index);
        if shift.is_identity() {
            return Vec::new();
        }
        (0..factorial(self.pattern.len()) as u32).map(|order| shift.apply(order) as u16).collect()
    }

    /// Turns a bitmap with a row for each block into one with a row for each order.
    fn transpose(&self, from: &[u64], into: &mut [u64]) {
        /// A task reads this many words of each block, so that it uses a whole cache line.
        const CACHE_LINE_WORDS: usize = 8;

        let row_words = self.row_len / WORD_BITS;
        let bands = into.par_chunks_mut(CACHE_LINE_WORDS * WORD_BITS * row_words);
        bands.enumerate().for_each(|(band, rows)| {
            for column in 0..row_words {
                let row_groups = rows.chunks_mut(WORD_BITS * row_words);
                for (word, rows) in (band * CACHE_LINE_WORDS..).zip(row_groups) {
                    let square = std::array::from_fn(|block| {
                        from[(WORD_BITS * column + block) * self.block_words + word]
                    });
                    for (row, bits) in rows.chunks_mut(row_words).zip(transposed(square)) {
                        // Lookups address bytes, and files must be the same on every machine.
                        row[column] = bits.to_le();
                    }
                }
            }
        });
    }

    /// Lists, for each block, the blocks that are one move away.
    fn source_blocks(&self) -> Vec<Box<[SourceBlock]>> {
        struct BlockCells {
            set: u32,
            region: u32,
        }

        let mut blocks = Vec::with_capacity(self.blocks);
        for set in self.all_sets() {
            blocks.extend(self.regions(set).map(|region| BlockCells { set, region }));
        }
        let sources_of = |BlockCells { set, region }| {
            // A move out of this block finds a source, and the move back is the one to record.
            let source = |TileMove { from, to }| {
                let moved = set ^ 1 << from ^ 1 << to;
                SourceBlock {
                    block: self.block(self.set_number(moved), from) as u32,
                    shift: CellMove::new(to, from).shift_index(moved) as u8,
                }
            };
            self.moves(set, region).map(source).collect()
        };
        blocks.into_par_iter().map(sources_of).collect()
    }
}

/// Sets in `into` every bit that is set in `from`.
fn add_bits(from: &[u64], into: &mut [u64]) {
    for (into, from) in into.iter_mut().zip(from) {
        *into |= from;
    }
}

/// Does what `add_bits` does, but moves each bit to the place that `permutation` gives for it. An
/// empty permutation leaves the bits in their places.
fn add_permuted(from: &[u64], permutation: &[u16], into: &mut [u64]) {
    if permutation.is_empty() {
        add_bits(from, into);
        return;
    }
    for (&(mut word), targets) in from.iter().zip(permutation.chunks(WORD_BITS)) {
        while word != 0 {
            let target = usize::from(targets[word.trailing_zeros() as usize]);
            into[target / WORD_BITS] |= 1 << (target % WORD_BITS);
            word &= word - 1;
        }
    }
}

/// Drops from `reached` the entries that have been seen, marks the rest as seen, and counts them.
fn keep_unseen(reached: &mut [u64], seen: &mut [u64]) -> usize {
    let mut count = 0;
    for (reached, seen) in reached.iter_mut().zip(seen) {
        *reached &= !*seen;
        *seen |= *reached;
        count += reached.count_ones() as usize;
    }
    count
}

/// Transposes a square of bits by swapping the off-diagonal quarters of ever smaller squares.
fn transposed(mut square: [u64; WORD_BITS]) -> [u64; WORD_BITS] {
    for half in [32, 16, 8, 4, 2, 1] {
        // This mask repeats `half` ones and then `half` zeros.
        let low_columns = u64::MAX / ((1 << half) + 1);
        for rows in square.chunks_exact_mut(2 * half) {
            let (upper, lower) = rows.split_at_mut(half);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let differing = (*upper >> half ^ *lower) & low_columns;
                *upper ^= differing << half;
                *lower ^= differing;
            }
        }
    }
    square
}

#[cfg(test)]
mod tests {
    use std::collections::{HashMap, VecDeque};

    use super::*;
    use crate::puzzle::board::{Move, Shape};
    use crate::puzzle::tables::patterns::layout::Pattern;

    /// The naive search is over whole boards, whose other tiles all look alike and move for free.
    #[test]
    fn every_entry_matches_a_naive_search() {
        const OTHER: u8 = 31;
        for (rows, cols, home, tiles) in [
            (3, 3, 4, 0b1_0000_1111),
            (4, 3, 0, 0b1011_0000_0010),
            (5, 2, 2, 0b11_0001_1001),
            (5, 5, 1, 1 << 24 | 0b101),
        ] {
            let shape = Shape::new(rows, cols).unwrap();
            let layout = PatternLayout::new(Pattern { shape, home, tiles });
            let bits = layout.build(&|_| {}).unwrap();
            let database = Database::new(layout, bits);

            let goal: Vec<u8> = (0..shape.cells() as u8)
                .map(|cell| if tiles >> cell & 1 == 1 { cell } else { OTHER })
                .collect();
            let mut distances = HashMap::new();
            let mut queue = VecDeque::from([(goal, home, 0)]);
            while let Some((labels, blank, distance)) = queue.pop_front() {
                if distances.contains_key(&(labels.clone(), blank)) {
                    continue;
                }
                assert_eq!(database.locate(&labels, blank).distance, distance, "{labels:?}");
                for from in Move::ALL.into_iter().filter_map(|step| shape.step(blank, step)) {
                    let mut moved = labels.clone();
                    moved.swap(blank, from);
                    if labels[from] == OTHER {
                        queue.push_front((moved, from, distance))
                    } else {
                        queue.push_back((moved, from, distance + 1))
                    }
                }
                distances.insert((labels, blank), distance);
            }
            assert!(distances.len() > 10_000);
        }
    }
}
