//! The vector part of a batch: every move of 16 boards at once, as one view sees them.
//!
//! Each loop runs over whole arrays and has no branch or lookup, so it compiles to vector
//! instructions on any CPU. Lanes without a board, and moves off the board, give values that are
//! never read.

use super::node::Standing;
use crate::puzzle::board::Move;
use crate::puzzle::engine::nodes::MOVES;
use crate::puzzle::tables::patterns::order_after;

const LANES: usize = 16;
/// The most nodes that are expanded together.
pub const MAX_BATCH: usize = 4 * LANES;
/// A slide is one parent's move in one view. Its number has bits for the view, then for the move as
/// that view sees it, then for the parent.
pub const SLIDES: usize = 2 * SLIDES_IN_A_VIEW;
pub const SLIDES_IN_A_VIEW: usize = MOVES * MAX_BATCH;

/// A batch's parents in one view, with an array for each field.
#[derive(Clone, Copy)]
pub struct Parents<const PATTERNS: usize> {
    pub sets: [[u16; MAX_BATCH]; PATTERNS],
    pub orders: [[u16; MAX_BATCH]; PATTERNS],
    pub standings: [Standing; MAX_BATCH],
    /// The blank's cell, as a bit.
    pub blanks: [u16; MAX_BATCH],
}

impl<const PATTERNS: usize> Parents<PATTERNS> {
    pub const UNUSED: Self = Parents {
        sets: [[0; _]; _],
        orders: [[0; _]; _],
        standings: [Standing(0); _],
        blanks: [0; _],
    };
}

/// What each slide does to the pattern that its tile belongs to.
pub struct Slides {
    /// The place of that pattern among those of all the views.
    pub patterns: [u16; SLIDES],
    pub sets: [u16; SLIDES],
    pub orders: [u16; SLIDES],
    /// The cell that the tile has left to the blank.
    pub blanks: [u16; SLIDES],
    /// The view's new standing, if the new entry is zero and if it is one.
    pub standings: [[Standing; SLIDES]; 2],
}

impl Slides {
    pub const UNUSED: Slides = Slides {
        patterns: [0; _],
        sets: [0; _],
        orders: [0; _],
        blanks: [0; _],
        standings: [[Standing(0); _]; _],
    };

    /// Works out the slides of the first `len` parents in one view of a board with `cols` columns.
    #[inline(always)]
    pub fn fill<const PATTERNS: usize>(
        &mut self,
        view: usize,
        parents: &Parents<PATTERNS>,
        len: usize,
        cols: u32,
    ) {
        // With whole vectors, no parents are left over for scalar code. The length must not be a
        // constant, since a loop that has been unrolled is no longer turned into vector code.
        let len = len.next_multiple_of(LANES).min(MAX_BATCH);
        self.fill_lanes(view, Move::Down, parents, len, cols);
        self.fill_lanes(view, Move::Left, parents, len, cols);
        self.fill_lanes(view, Move::Right, parents, len, cols);
        self.fill_lanes(view, Move::Up, parents, len, cols);
    }

    #[inline(always)]
    fn fill_lanes<const PATTERNS: usize>(
        &mut self,
        view: usize,
        step: Move,
        parents: &Parents<PATTERNS>,
        len: usize,
        cols: u32,
    ) {
        let first_slide = view % 2 * SLIDES_IN_A_VIEW + step as usize * MAX_BATCH;
        for parent in 0..len {
            let slide = first_slide + parent;
            let to = parents.blanks[parent];
            let from = match step {
                Move::Down => to.wrapping_shl(cols),
                Move::Left => to >> 1,
                Move::Right => to << 1,
                Move::Up => to.wrapping_shr(cols),
            };
            // Just one pattern has the tile, so a mask for each picks its values.
            let (mut set, mut order, mut pattern, mut unit) = (0, 0, 0u16, 0);
            for number in 0..PATTERNS {
                let mask = u16::from(parents.sets[number][parent] & from != 0).wrapping_neg();
                set |= parents.sets[number][parent] & mask;
                order |= parents.orders[number][parent] & mask;
                pattern |= number as u16 & mask;
                unit |= Standing::unit_of(number) & mask as i16;
            }
            self.patterns[slide] = pattern.wrapping_add((view * PATTERNS) as u16);
            self.sets[slide] = set ^ from ^ to;
            self.orders[slide] = match step {
                Move::Down => order_after::<false>(set, order, from, to),
                Move::Left | Move::Right => order,
                Move::Up => order_after::<true>(set, order, from, to),
            };
            self.blanks[slide] = from.wrapping_sub(1).count_ones() as u16;
            [self.standings[0][slide], self.standings[1][slide]] =
                parents.standings[parent].after(unit);
        }
    }
}
