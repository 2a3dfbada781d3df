//! Lookups in a finished pattern database.

use std::sync::OnceLock;

use super::layout::{PatternLayout, TileMove, cells_of};
use super::pattern::MAX_PATTERN_TILES;
use super::quick_index::QuickIndex;
use crate::puzzle::tables::memory::{Memory, prefetch};
use crate::puzzle::tables::order;

/// No placement of any pattern is further from the goal than this.
const MAX_DISTANCE: u16 = 255;

/// One bit of the distance from the goal for each placement of one pattern's tiles.
pub struct Database {
    pub layout: PatternLayout,
    bits: Memory,
    quick_index: OnceLock<QuickIndex>,
}

/// Where a pattern's tiles are, and how many moves they need from there.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(8))]
pub struct Placement {
    /// This has a bit for each cell that holds one of the tiles.
    pub set: u32,
    /// The rank of the tiles' sequence in row order.
    pub order: u16,
    /// This is as wide as `order`, so that a placement is eight bytes with no padding.
    pub distance: u16,
}

impl Database {
    /// Wraps the bits that `layout.build` made.
    pub fn new(layout: PatternLayout, bits: Memory) -> Database {
        assert_eq!(bits.len(), layout.bytes());
        Database { layout, bits, quick_index: OnceLock::new() }
    }

    /// Gives the entries, eight to a byte, from its lowest bit up.
    pub fn bits(&self) -> &[u8] {
        &self.bits
    }

    /// Gives the index, which is worked out at the first call. It needs at most six tiles.
    pub fn quick_index(&self) -> &QuickIndex {
        self.quick_index.get_or_init(|| QuickIndex::new(&self.layout))
    }

    /// Finds the placement of the pattern's tiles on a board in standard form, with its distance.
    pub fn locate(&self, labels: &[u8], blank: usize) -> Placement {
        let pattern = self.layout.pattern;
        let mut set = 0;
        for (cell, &label) in labels.iter().enumerate() {
            set |= u32::from(pattern.has(label.into())) << cell;
        }
        let mut sequence = [0; MAX_PATTERN_TILES];
        let mut manhattan = 0;
        for (slot, cell) in sequence.iter_mut().zip(cells_of(set)) {
            *slot = labels[cell];
            manhattan += pattern.shape.distance(cell, labels[cell].into());
        }
        let order = order::rank(&sequence[..pattern.len()]) as u16;
        let mut placement = Placement { set, order, distance: 0 };
        // The database has the second bit of the distance, and the first is the Manhattan parity.
        placement.distance = 2 * self.bit(self.entry(placement, blank)) + manhattan as u16 % 2;
        placement.distance = self.count_moves_to_goal(placement, blank);
        placement
    }

    /// Finds a whole distance by following falling entries to the goal. Only the two lowest bits
    /// of `placement.distance` need to be right.
    fn count_moves_to_goal(&self, mut placement: Placement, mut blank: usize) -> u16 {
        let pattern = self.layout.pattern;
        let goal =
            self.entry(Placement { set: pattern.tiles, order: 0, distance: 0 }, pattern.home);
        'descent: for moves in 0..=MAX_DISTANCE {
            if self.entry(placement, blank) == goal {
                return moves;
            }
            let mut regions = self.layout.regions(placement.set);
            let region =
                regions.find(|region| region >> blank & 1 == 1).expect("the blank's cell is free");
            for TileMove { from, to } in self.layout.moves(placement.set, region) {
                let moved = self.moved(placement, from, to);
                if self.change(placement.distance, self.entry(moved, from)) == -1 {
                    placement = Placement { distance: placement.distance.wrapping_sub(1), ..moved };
                    blank = from;
                    continue 'descent;
                }
            }
            unreachable!("every entry but the goal's has a lower neighbour");
        }
        unreachable!("no entry is above {MAX_DISTANCE}")
    }

    /// Gives the placement after the tile in `from` slides to `to`, still with the old distance.
    #[inline(always)]
    pub fn moved(&self, placement: Placement, from: usize, to: usize) -> Placement {
        let shift = self.layout.shift(PatternLayout::shift_index(placement.set, from, to));
        let order = shift.apply(placement.order.into());
        Placement {
            set: placement.set ^ 1 << from ^ 1 << to,
            order: order as u16,
            distance: placement.distance,
        }
    }

    /// Starts to fetch an entry, so that several cache misses overlap.
    #[inline(always)]
    pub fn prefetch(&self, entry: usize) {
        prefetch(self.bits.as_ptr().wrapping_add(entry / 8));
    }

    /// Tells whether `entry`, a neighbour of a placement at `distance`, is one move further from
    /// the goal (1) or one nearer (-1). It is further exactly if its bit is the second bit of
    /// `distance + 1`. The arithmetic avoids a branch that could not be predicted.
    #[inline(always)]
    pub fn change(&self, distance: u16, entry: usize) -> i16 {
        let is_nearer = self.bit(entry) ^ distance.wrapping_add(1) >> 1 & 1;
        1 - 2 * is_nearer as i16
    }

    /// Gives the number of the entry for a placement and the cell of the blank.
    #[inline(always)]
    pub fn entry(&self, placement: Placement, blank: usize) -> usize {
        usize::from(placement.order) * self.layout.row_len()
            + self.layout.block(self.layout.set_number(placement.set), blank)
    }

    #[inline(always)]
    fn bit(&self, entry: usize) -> u16 {
        u16::from(self.bits[entry / 8]) >> (entry % 8) & 1
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{HashMap, VecDeque};

    use super::*;
    use crate::puzzle::board::Move;
    use crate::puzzle::board::Shape;
    use crate::puzzle::tables::patterns::pattern::Pattern;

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
