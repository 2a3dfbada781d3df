//! Fills a database by BFS from the goal, on bitmaps.
//!
//! In each level, every block gathers the frontiers of its neighbours, so a thread writes only its
//! own block, which stays in its cache. Most moves keep the tiles' order, and are an OR of words.

use rayon::prelude::*;

use super::layout::{PatternLayout, SHIFTS, TileMove, WORD_BITS};
use crate::puzzle::tables::memory::Memory;
use crate::puzzle::tables::order::factorial;
use crate::puzzle::tables::progress::BuildProgress;

/// This bit of an entry's distance is the one that the database keeps.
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

    /// Computes the database's bits, unless the system refuses the memory.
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

        let row_words = self.row_len() / WORD_BITS;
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
                    shift: PatternLayout::shift_index(moved, to, from) as u8,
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

/// Transposes a square of bits, by swapping the off-diagonal quarters of ever smaller squares.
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
