//! The numbering of a layout for boards of up to 16 cells, whose sets and orders are 16 bits each.
//!
//! A move is worked out by arithmetic alone, with no table and no branch, so that the compiler can
//! give each vector lane a board of its own.

use std::hint::select_unpredictable;

use super::layout::{MAX_PATTERN_TILES, PatternLayout, REGION_BITS, REGION_MASK, cells_of};

pub const MAX_LANE_CELLS: usize = u16::BITS as usize;

/// The room for the sets of eight cells among 16.
const SETS: usize = 1 << 14;
const FIRST_BLOCK_SHIFT: usize = MAX_LANE_CELLS * REGION_BITS;

/// Gives the entries that `Database::entry` gives, from tables that are half as large.
pub struct LaneIndex {
    /// For each value of a set's low byte, its rank among those with as many ones.
    low_ranks: [u16; 1 << u8::BITS],
    /// For each value of the high byte, the number of the first set that has it.
    high_starts: [u16; 1 << u8::BITS],
    row_len: usize,
    /// For each set, the number of every cell's region, and above those that of its first block.
    blocks: [u64; SETS],
}

impl LaneIndex {
    pub(super) fn new(layout: &PatternLayout) -> Box<LaneIndex> {
        assert!(layout.pattern.shape.cells() <= MAX_LANE_CELLS && layout.blocks <= 1 << u16::BITS);
        let mut index = Box::new(LaneIndex {
            low_ranks: [0; _],
            high_starts: [0; _],
            row_len: layout.row_len,
            blocks: [0; _],
        });
        let mut first_block = 0;
        let mut latest_high = None;
        for (number, set) in (0..).zip(layout.all_sets()) {
            let [low, high] = (set as u16).to_le_bytes().map(usize::from);
            if latest_high.replace(high) != Some(high) {
                index.high_starts[high] = number;
            }
            index.low_ranks[low] = number - index.high_starts[high];
            let word = &mut index.blocks[usize::from(number)];
            *word = first_block << FIRST_BLOCK_SHIFT;
            for (region_number, region) in (0..).zip(layout.regions(set)) {
                for cell in cells_of(region) {
                    *word |= region_number << (cell * REGION_BITS);
                }
                first_block += 1;
            }
        }
        index
    }

    #[inline(always)]
    pub fn entry(&self, set: u16, order: u16, blank: u16) -> usize {
        let [low, high] = set.to_le_bytes().map(usize::from);
        let number = usize::from(self.low_ranks[low]) + usize::from(self.high_starts[high]);
        let word = self.blocks[number % SETS];
        let region = word.wrapping_shr(u32::from(blank) * REGION_BITS as u32) & REGION_MASK;
        usize::from(order) * self.row_len + ((word >> FIRST_BLOCK_SHIFT) + region) as usize
    }
}

/// Returns the order of the tiles in `set` after the one in the cell `from` has moved to `to`. Each
/// cell is given as its bit, and `TO_IS_LATER` says which is the higher.
///
/// The tile passes its neighbours in the sequence one by one, and each pass changes only those two
/// digits of the rank. `order` describes the digits.
#[inline(always)]
pub fn order_after<const TO_IS_LATER: bool>(set: u16, order: u16, from: u16, to: u16) -> u16 {
    // Places count from the end of the sequence, so that a digit's weight is its place's factorial.
    let others = set & !from;
    let place_of = |cell: u16| (others & cell.wrapping_neg()).count_ones() as i16;
    let (highest, lowest) = match TO_IS_LATER {
        true => (place_of(from), place_of(to)),
        false => (place_of(to), place_of(from)),
    };

    let mut digits = [0; MAX_PATTERN_TILES];
    let mut rest = order;
    for (place, digit) in digits.iter_mut().enumerate().skip(1) {
        let radix = place as u16 + 1;
        *digit = (rest % radix) as i16;
        rest /= radix;
    }
    for pass in 1..MAX_PATTERN_TILES {
        let place = if TO_IS_LATER { MAX_PATTERN_TILES - pass } else { pass };
        let is_passed = (lowest < place as i16) & (place as i16 <= highest);
        let (earlier, later) = (digits[place], digits[place - 1]);
        let is_inversion = i16::from(earlier > later);
        digits[place] =
            select_unpredictable(is_passed, later.wrapping_add(1 - is_inversion), earlier);
        digits[place - 1] =
            select_unpredictable(is_passed, earlier.wrapping_sub(is_inversion), later);
    }
    let mut moved = 0u16;
    for (place, &digit) in digits.iter().enumerate().skip(1).rev() {
        moved = moved.wrapping_mul(place as u16 + 1).wrapping_add(digit as u16);
    }
    moved
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::board::Shape;
    use crate::puzzle::tables::order::factorial;
    use crate::puzzle::tables::patterns::layout::{CellMove, Pattern, TileMove};

    #[test]
    fn moves_and_entries_agree_with_the_layout() {
        for (rows, cols, tiles) in [
            (4, 4, 0xff00),
            (4, 4, 0xfe),
            (4, 4, 0x100),
            (8, 2, 0xff00),
            (5, 3, 0x3e),
            (3, 3, 0x1e),
        ] {
            let shape = Shape::new(rows, cols).unwrap();
            let layout = PatternLayout::new(Pattern { shape, home: 0, tiles });
            let index = LaneIndex::new(&layout);
            for (number, set) in layout.all_sets().enumerate() {
                let order = (number * 7919 % factorial(layout.pattern.len())) as u16;
                for TileMove { from, to } in layout.moves(set, !set & ((1 << shape.cells()) - 1)) {
                    let entry = index.entry(set as u16, order, to as u16);
                    assert_eq!(entry, layout.entry(number, order, to));

                    let after = if to > from { order_after::<true> } else { order_after::<false> };
                    let shift = CellMove::new(from, to).shift_index(set);
                    let moved = after(set as u16, order, 1 << from, 1 << to);
                    assert_eq!(moved, layout.shift(shift).apply(order.into()) as u16);
                }
            }
        }
    }
}
