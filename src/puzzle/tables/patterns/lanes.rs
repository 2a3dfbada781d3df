//! The numbering of a layout for boards of up to 16 cells, whose sets and orders are 16 bits each.
//!
//! A move is worked out by arithmetic alone, with no table and no branch, so that each vector lane
//! can have a board of its own.

use fearless_simd::prelude::*;

use super::layout::{MAX_PATTERN_TILES, PatternLayout, REGION_BITS, REGION_MASK, cells_of};
use crate::puzzle::tables::order::factorial;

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
pub fn order_after<S: Simd, const TO_IS_LATER: bool>(
    set: S::u16s,
    order: S::u16s,
    from: S::u16s,
    to: S::u16s,
) -> S::u16s {
    // Places count from the end of the sequence, so that a digit's weight is its place's factorial.
    let others = set & !from;
    let (lower, higher) = if TO_IS_LATER { (from, to) } else { (to, from) };
    let highest = (others & !(lower - 1)).count_ones().cast_signed();
    let lowest = (others & !(higher - 1)).count_ones().cast_signed();

    let mut digits = digits_of::<S>(order);
    for pass in 1..MAX_PATTERN_TILES {
        let place = if TO_IS_LATER { MAX_PATTERN_TILES - pass } else { pass };
        let is_passed = lowest.simd_lt(place as i16) & highest.simd_gt(place as i16 - 1);
        let (earlier, later) = (digits[place], digits[place - 1]);
        let is_inversion = earlier.simd_gt(later);
        digits[place] = is_passed.select(is_inversion.select(later, later + 1), earlier);
        digits[place - 1] = is_passed.select(is_inversion.select(earlier - 1, earlier), later);
    }
    let mut moved = digits[1].cast_unsigned();
    for (place, digit) in digits.iter().enumerate().skip(2) {
        moved += digit.cast_unsigned() * WEIGHTS[place];
    }
    moved
}

/// The weight of the digit at each place.
const WEIGHTS: [u16; MAX_PATTERN_TILES] = {
    let mut weights = [0; MAX_PATTERN_TILES];
    let mut place = 0;
    while place < MAX_PATTERN_TILES {
        weights[place] = factorial(place) as u16;
        place += 1;
    }
    weights
};

/// Splits ranks into their digits, the last first.
#[inline(always)]
fn digits_of<S: Simd>(order: S::u16s) -> [<S::u16s as SimdInt<S>>::Signed; MAX_PATTERN_TILES] {
    // Vectors cannot divide. A digit has three bits, which leaves 13 for a reciprocal, and those are
    // exact enough for the odd part of each weight.
    const FRACTION_BITS: u32 = 13;
    // The last digit is always zero, and the loop writes the others.
    let mut digits = [S::u16s::splat(order.token(), 0).cast_signed(); MAX_PATTERN_TILES];
    let mut rest = order;
    for place in (1..MAX_PATTERN_TILES).rev() {
        let twos = WEIGHTS[place].trailing_zeros();
        let reciprocal = ((1 << FRACTION_BITS) - 1) / (WEIGHTS[place] >> twos);
        let digit = (((rest >> twos) + 1) * reciprocal) >> FRACTION_BITS;
        rest -= digit * WEIGHTS[place];
        digits[place] = digit.cast_signed();
    }
    digits
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;

    use super::*;
    use crate::puzzle::board::Shape;
    use crate::puzzle::cpu::vector_level;
    use crate::puzzle::tables::patterns::layout::{CellMove, Pattern, TileMove};

    fn after<S: Simd>(simd: S, set: u16, order: u16, from: usize, to: usize) -> u16 {
        let after = if to > from { order_after::<S, true> } else { order_after::<S, false> };
        let lanes = |value| S::u16s::splat(simd, value);
        after(lanes(set), lanes(order), lanes(1 << from), lanes(1 << to)).as_slice()[0]
    }

    #[test]
    fn every_order_has_its_digits() {
        fn digits<S: Simd>(simd: S, order: u16) -> [i16; MAX_PATTERN_TILES] {
            digits_of::<S>(S::u16s::splat(simd, order)).map(|digits| digits.as_slice()[0])
        }
        for order in 0..factorial(MAX_PATTERN_TILES) {
            let expected = std::array::from_fn(|at| (order / factorial(at) % (at + 1)) as i16);
            assert_eq!(dispatch!(vector_level(), simd => digits(simd, order as u16)), expected);
        }
    }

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

                    let shift = CellMove::new(from, to).shift_index(set);
                    let moved =
                        dispatch!(vector_level(), simd => after(simd, set as u16, order, from, to));
                    assert_eq!(moved, layout.shift(shift).apply(order.into()) as u16);
                }
            }
        }
    }
}
