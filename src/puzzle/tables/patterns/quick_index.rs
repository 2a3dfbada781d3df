//! A second way to work out a layout's entries, for searches that look up many databases at once.
//!
//! Their lookups keep pushing the layout's own table of sets out of the cache. The one here is a
//! quarter as large, and a lookup comes in stages, so that the search can overlap the misses.

use std::collections::HashMap;

use super::layout::{
    CellMove, MAX_PATTERN_CELLS, MAX_PATTERN_TILES, PatternLayout, SHIFTS, cells_of,
};
use crate::puzzle::cpu::prefetch;
use crate::puzzle::tables::order::factorial;

const CELLS: usize = MAX_PATTERN_CELLS.next_power_of_two();
/// The room for the orders of six tiles.
const ORDERS: usize = 1 << 10;
/// A set's word has its first block in this many low bits, and its map of regions above them.
const BLOCK_BITS: u32 = 18;
const REGION_MAPS: usize = 1 << (u32::BITS - BLOCK_BITS);
/// Every set has a block, so this is room for them all.
const SETS: usize = 1 << BLOCK_BITS;

/// The arrays' lengths are powers of two, so that remainders can stand in for bounds checks.
pub struct QuickIndex {
    sets: Box<[u32; SETS]>,
    /// Each map has the number of every cell's region. Many sets share one.
    region_maps: Box<[[u8; CELLS]; REGION_MAPS]>,
    /// For each shift, the bits that it flips in each order.
    order_changes: Box<[[u16; ORDERS]; SHIFTS]>,
    row_len: usize,
}

impl QuickIndex {
    /// Makes the index of a pattern of up to six tiles.
    pub(super) fn new(layout: &PatternLayout) -> QuickIndex {
        let orders = factorial(layout.pattern.len());
        assert!(orders <= ORDERS && layout.blocks <= SETS);
        let mut index = QuickIndex {
            sets: filled(0),
            region_maps: filled([0; CELLS]),
            order_changes: filled([0; ORDERS]),
            row_len: layout.row_len,
        };
        for (shift, changes) in index.order_changes.iter_mut().enumerate() {
            for (order, change) in (0..).zip(&mut changes[..orders]) {
                *change = (layout.shift(shift).apply(order) ^ order) as u16;
            }
        }

        // The first map, which is all zeros, serves the sets that leave one region.
        let mut map_numbers = HashMap::from([([0; CELLS], 0)]);
        let mut first_block = 0;
        let mut regions = Vec::new();
        for (word, set) in index.sets.iter_mut().zip(layout.all_sets()) {
            regions.clear();
            regions.extend(layout.regions(set));
            *word = first_block;
            first_block += regions.len() as u32;
            if regions.len() > 1 {
                let map = region_map(&regions);
                let unused = map_numbers.len();
                let number = *map_numbers.entry(map).or_insert(unused);
                index.region_maps[number] = map;
                *word |= (number as u32) << BLOCK_BITS;
            }
        }
        index
    }

    /// Returns the set of cells and the order of a pattern's tiles after one of them has moved.
    #[inline(always)]
    pub fn moved(&self, set: u32, order: u16, step: &CellMove) -> (u32, u16) {
        let (from, to) = step.places(set);
        // Most moves keep the order. They all read the first cell, which stays in the cache.
        let cell = (from * MAX_PATTERN_TILES + to) * ORDERS + usize::from(order);
        let cell = std::hint::select_unpredictable(from == to, 0, cell);
        let change = self.order_changes.as_flattened()[cell % (SHIFTS * ORDERS)];
        (set ^ step.both_cells, order ^ change)
    }

    /// Starts to fetch what `entry` reads for the set with this number.
    #[inline(always)]
    pub fn prefetch(&self, set_number: usize) {
        prefetch(self.sets.as_ptr().wrapping_add(set_number));
    }

    /// Returns the number that `Database::entry` gives.
    #[inline(always)]
    pub fn entry(&self, set_number: usize, order: u16, blank: u8) -> usize {
        let word = self.sets[set_number % SETS] as usize;
        let region = self.region_maps[word >> BLOCK_BITS][usize::from(blank) % CELLS];
        usize::from(order) * self.row_len + word % SETS + usize::from(region)
    }
}

/// Numbers each cell by its region. The blank is never in a tile's cell, so those count towards the
/// largest region, which makes the map the same wherever in that region the tiles are.
fn region_map(regions: &[u32]) -> [u8; CELLS] {
    let largest = (0..regions.len()).max_by_key(|&number| regions[number].count_ones());
    let mut map = [largest.unwrap_or(0) as u8; CELLS];
    for (number, &region) in (0..).zip(regions) {
        for cell in cells_of(region) {
            map[cell] = number;
        }
    }
    map
}

/// Makes an array on the heap, without passing it over the stack.
fn filled<T: Clone, const LEN: usize>(value: T) -> Box<[T; LEN]> {
    vec![value; LEN].try_into().ok().expect("the vector has the array's length")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::board::Shape;
    use crate::puzzle::tables::patterns::layout::{Pattern, TileMove};

    #[test]
    fn it_agrees_with_the_layout_of_six_tiles_on_5x5() {
        let pattern = Pattern { shape: Shape::new(5, 5).unwrap(), home: 0, tiles: 0b111_1110 };
        let layout = PatternLayout::new(pattern);
        let index = QuickIndex::new(&layout);
        for (number, set) in layout.all_sets().enumerate() {
            let order = (number % 720) as u16;
            for blank in (0..25).filter(|cell| set >> cell & 1 == 0) {
                let entry = usize::from(order) * layout.row_len + layout.block(number, blank);
                assert_eq!(index.entry(number, order, blank as u8), entry);
            }
            for TileMove { from, to } in layout.moves(set, !set) {
                let shift = layout.shift(CellMove::new(from, to).shift_index(set));
                let moved = (set ^ 1 << from ^ 1 << to, shift.apply(order.into()) as u16);
                assert_eq!(index.moved(set, order, &CellMove::new(from, to)), moved);
            }
        }
    }
}
