//! The vector part of a batch: every move of many boards at once, as one view sees them.
//!
//! The CPU's vectors decide how many: 32 with AVX-512, 16 with AVX2, and otherwise 8. Lanes without
//! a board, and moves off the board, give values that are never read.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::node::Standing;
use crate::puzzle::board::Move;
use crate::puzzle::cpu::vector_level;
use crate::puzzle::engine::nodes::MOVES;
use crate::puzzle::tables::patterns::order_after;

/// The most nodes that are expanded together.
pub const MAX_BATCH: usize = 64;
/// A slide is one parent's move in one view. Its number has bits for the view, then for the move as
/// that view sees it, then for the parent.
pub const SLIDES: usize = 2 * SLIDES_IN_A_VIEW;
pub const SLIDES_IN_A_VIEW: usize = MOVES * MAX_BATCH;

/// A batch's parents in one view, with an array for each field.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Parents<const PATTERNS: usize> {
    pub sets: [[u16; MAX_BATCH]; PATTERNS],
    pub orders: [[u16; MAX_BATCH]; PATTERNS],
    pub standings: [u16; MAX_BATCH],
    /// The blank's cell, as a bit.
    pub blanks: [u16; MAX_BATCH],
}

impl<const PATTERNS: usize> Parents<PATTERNS> {
    pub const UNUSED: Self =
        Parents { sets: [[0; _]; _], orders: [[0; _]; _], standings: [0; _], blanks: [0; _] };
}

/// What each slide does to the pattern that its tile belongs to.
#[repr(align(64))]
pub struct Slides {
    /// The place of that pattern among those of all the views.
    pub patterns: [u16; SLIDES],
    pub sets: [u16; SLIDES],
    pub orders: [u16; SLIDES],
    /// The cell that the tile has left to the blank.
    pub blanks: [u16; SLIDES],
    /// The view's new standing, if the new entry is zero and if it is one.
    pub standings: [[u16; SLIDES]; 2],
}

impl Slides {
    pub const UNUSED: Slides = Slides {
        patterns: [0; _],
        sets: [0; _],
        orders: [0; _],
        blanks: [0; _],
        standings: [[0; _]; _],
    };

    /// Works out the slides of the first `len` parents in each view of a board with `cols` columns.
    pub fn fill<const PATTERNS: usize>(
        &mut self,
        views: &[Parents<PATTERNS>],
        len: usize,
        cols: u32,
    ) {
        dispatch!(vector_level(), simd => self.fill_with(simd, views, len, cols));
    }

    #[inline(always)]
    fn fill_with<S: Simd, const PATTERNS: usize>(
        &mut self,
        simd: S,
        views: &[Parents<PATTERNS>],
        len: usize,
        cols: u32,
    ) {
        for (view, parents) in views.iter().enumerate().take(2) {
            for first in (0..len.min(MAX_BATCH)).step_by(S::u16s::LEN) {
                self.fill_lanes(simd, view, Move::Down, parents, first, cols);
                self.fill_lanes(simd, view, Move::Left, parents, first, cols);
                self.fill_lanes(simd, view, Move::Right, parents, first, cols);
                self.fill_lanes(simd, view, Move::Up, parents, first, cols);
            }
        }
    }

    /// Makes one move in a vector of parents, from the `first` on.
    #[inline(always)]
    fn fill_lanes<S: Simd, const PATTERNS: usize>(
        &mut self,
        simd: S,
        view: usize,
        step: Move,
        parents: &Parents<PATTERNS>,
        first: usize,
        cols: u32,
    ) {
        let to = load(simd, &parents.blanks, first);
        let from = match step {
            Move::Down => to << cols,
            Move::Left => to >> 1,
            Move::Right => to << 1,
            Move::Up => to >> cols,
        };
        // Just one pattern has the tile.
        let mut set = load(simd, &parents.sets[0], first);
        let mut order = load(simd, &parents.orders[0], first);
        let mut pattern = S::u16s::splat(simd, (view * PATTERNS) as u16);
        let mut unit = S::u16s::splat(simd, Standing::unit_of(0));
        for number in 1..PATTERNS {
            let other_set = load(simd, &parents.sets[number], first);
            let lacks_tile = (other_set & from).simd_eq(0);
            set = lacks_tile.select(set, other_set);
            order = lacks_tile.select(order, load(simd, &parents.orders[number], first));
            pattern = lacks_tile.select(pattern, pattern + number as u16);
            unit = lacks_tile.select(unit, S::u16s::splat(simd, Standing::unit_of(number)));
        }
        let order = match step {
            Move::Down => order_after::<S, false>(set, order, from, to),
            Move::Left | Move::Right => order,
            Move::Up => order_after::<S, true>(set, order, from, to),
        };
        let [with_zero, with_one] =
            Standing::after(simd, load(simd, &parents.standings, first), unit);

        let slide = view * SLIDES_IN_A_VIEW + step as usize * MAX_BATCH + first;
        let slides = slide..slide + S::u16s::LEN;
        pattern.store_slice(&mut self.patterns[slides.clone()]);
        (set ^ from ^ to).store_slice(&mut self.sets[slides.clone()]);
        order.store_slice(&mut self.orders[slides.clone()]);
        (from - 1).count_ones().store_slice(&mut self.blanks[slides.clone()]);
        with_zero.store_slice(&mut self.standings[0][slides.clone()]);
        with_one.store_slice(&mut self.standings[1][slides]);
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, values: &[u16; MAX_BATCH], first: usize) -> S::u16s {
    S::u16s::from_slice(simd, &values[first..first + S::u16s::LEN])
}
