//! A guide that adds pattern databases to the geometry.
//!
//! Where the board has a mirror image, the score counts the mean of both views. That tells boards
//! apart better than the greater of the two, which is the lower bound.

use std::sync::Arc;

use super::geometry::{Geometry, Lines};
use super::search::{Guide, Rating, Slide};
use crate::puzzle::board::Problem;
use crate::puzzle::engine::nodes::{CELLS, Views};
use crate::puzzle::tables::patterns::{Database, MAX_PATTERNS as PATTERNS, Placement};

const VIEWS: usize = 2;

/// A guide whose score is the geometry's plus the moves that the databases count.
pub struct PatternGuide<'a, const SIDE: usize> {
    geometry: Geometry<SIDE>,
    /// A partition with fewer patterns repeats its last, which no tile then refers to.
    databases: [&'a Database; PATTERNS],
    views: Views<VIEWS, PATTERNS>,
}

/// Where each pattern's tiles are in each view, and each view's sum of distances.
#[derive(Clone, Copy)]
pub struct Placements {
    of_views: [[Placement; PATTERNS]; VIEWS],
    sums: [u16; VIEWS],
}

impl<'a, const SIDE: usize> PatternGuide<'a, SIDE> {
    pub fn new(
        geometry: Geometry<SIDE>,
        partition: &'a [Arc<Database>],
        problem: &Problem,
    ) -> Self {
        PatternGuide {
            geometry,
            databases: std::array::from_fn(|pattern| &*partition[pattern.min(partition.len() - 1)]),
            views: Views::new(partition, problem),
        }
    }

    /// Returns the pattern that the sliding tile belongs to in one view.
    #[inline(always)]
    fn pattern(&self, lines: &Lines<SIDE>, slide: Slide, view: usize) -> usize {
        usize::from(self.views.label_patterns[view][self.geometry.label(lines, slide.from) % CELLS])
            % PATTERNS
    }

    #[inline(always)]
    fn cell(&self, view: usize, cell: usize) -> usize {
        usize::from(self.views.cells[view][cell % CELLS]) % CELLS
    }

    /// Returns the placement of the sliding tile's pattern after the slide, with the old distance.
    #[inline(always)]
    fn moved(
        &self,
        placements: &Placements,
        slide: Slide,
        view: usize,
        pattern: usize,
    ) -> Placement {
        let placement = placements.of_views[view][pattern];
        self.databases[pattern].moved(
            placement,
            self.cell(view, slide.from),
            self.cell(view, slide.to),
        )
    }
}

impl<const SIDE: usize> Guide for PatternGuide<'_, SIDE> {
    type Board = (Lines<SIDE>, Placements);
    /// The new entry in each view.
    type Lookup = [usize; VIEWS];
    /// The change of the distance in each view.
    type Memo = [i8; VIEWS];

    fn start(&self) -> (Self::Board, i32) {
        let (lines, score) = self.geometry.start();
        let start = Placements { of_views: self.views.start, sums: self.views.start_sums() };
        let moves = i32::from(start.sums[0] + start.sums[1]);
        ((lines, start), score + moves * self.geometry.pattern_move_cost)
    }

    #[inline(always)]
    fn tile(&self, (lines, _): &Self::Board, cell: usize) -> u8 {
        self.geometry.tile(lines, cell)
    }

    #[inline(always)]
    fn look_up(&self, (lines, placements): &Self::Board, slide: Slide) -> [usize; VIEWS] {
        let mut entries = [0; VIEWS];
        for (view, entry) in entries.iter_mut().enumerate() {
            let pattern = self.pattern(lines, slide, view);
            let moved = self.moved(placements, slide, view, pattern);
            *entry = self.databases[pattern].entry(moved, self.cell(view, slide.from));
            self.databases[pattern].prefetch(*entry);
        }
        entries
    }

    #[inline(always)]
    fn rate(
        &self,
        (lines, placements): &Self::Board,
        slide: Slide,
        entries: [usize; VIEWS],
    ) -> Rating<[i8; VIEWS]> {
        let mut rating = Rating {
            change: self.geometry.rate(lines, slide, ()).change,
            least_moves: 0,
            memo: [0; VIEWS],
        };
        for (view, entry) in entries.into_iter().enumerate() {
            let pattern = self.pattern(lines, slide, view);
            let change =
                self.databases[pattern].change(placements.of_views[view][pattern].distance, entry);
            rating.change += i32::from(change) * self.geometry.pattern_move_cost;
            rating.least_moves =
                rating.least_moves.max(placements.sums[view].wrapping_add_signed(change).into());
            rating.memo[view] = change as i8;
        }
        rating
    }

    #[inline(always)]
    fn apply(&self, (lines, placements): &mut Self::Board, slide: Slide, changes: [i8; VIEWS]) {
        for (view, change) in changes.into_iter().enumerate() {
            let pattern = self.pattern(lines, slide, view);
            let mut moved = self.moved(placements, slide, view, pattern);
            moved.distance = moved.distance.wrapping_add_signed(change.into());
            placements.of_views[view][pattern] = moved;
            placements.sums[view] = placements.sums[view].wrapping_add_signed(change.into());
        }
        self.geometry.apply(lines, slide, ());
    }
}
