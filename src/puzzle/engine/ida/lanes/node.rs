//! A board in a search, and the search that it waits in.

use fearless_simd::prelude::*;

use super::frontier::Frontier;
use super::views::Start;
use crate::puzzle::board::Move;
use crate::puzzle::engine::ida::space::{Objective, START, TaskFindings};
use crate::puzzle::engine::nodes::PackedPath;

/// A board that is waiting to be expanded. It has `VIEWS` views of `PATTERNS` patterns each.
#[derive(Clone, Copy)]
pub struct Node<const VIEWS: usize, const PATTERNS: usize, T> {
    pub tiles: [[Tiles; PATTERNS]; VIEWS],
    pub standings: [Standing; VIEWS],
    pub depth: u8,
    pub blank: u8,
    pub automaton_state: u16,
    pub trail: T,
}

/// Where one pattern's tiles are. The fields are those of a `Placement`.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(C, align(4))]
pub struct Tiles {
    pub set: u16,
    pub order: u16,
}

/// What a search needs of one view's distances.
///
/// The low byte has the two lowest bits of each pattern's distance. The high byte has the detours:
/// how many more moves may raise the view's sum. They are negative once the bound is passed.
#[derive(Clone, Copy, Default)]
pub struct Standing(pub u16);

const DISTANCE_BITS: usize = 2;
const ONE_DETOUR: u16 = 1 << u8::BITS;

impl Standing {
    #[inline(always)]
    pub fn detours(self) -> i16 {
        self.0 as i16 >> u8::BITS
    }

    /// Returns the place value of a pattern's distance.
    #[inline(always)]
    pub const fn unit_of(pattern: usize) -> u16 {
        1 << (DISTANCE_BITS * pattern)
    }

    /// Returns the standings after a move in the patterns with these units, for each value of the
    /// new entry. An entry is the second bit of a distance, which has gone up or down by one.
    #[inline(always)]
    pub fn after<S: Simd>(simd: S, before: S::u16s, unit: S::u16s) -> [S::u16s; 2] {
        let second_bit = unit << 1;
        let with_zero = (before ^ unit) & !second_bit;
        // Adding one sets the second bit of a distance whose two bits differ.
        let one_falls = ((before ^ before << 1) & second_bit).simd_eq(0);
        let detour_with_zero =
            one_falls.select(S::u16s::splat(simd, ONE_DETOUR), S::u16s::splat(simd, 0));
        [with_zero - detour_with_zero, (with_zero | second_bit) - (detour_with_zero ^ ONE_DETOUR)]
    }
}

/// What a node remembers of the way to it.
pub trait Trail: Copy + Default {
    fn add(&mut self, parent: &Self, len: usize, step: usize);
    fn path(&self, len: usize) -> Vec<Move>;
}

/// The trail of a search that only wants to know whether there are paths.
#[derive(Clone, Copy, Default)]
pub struct NoTrail;

impl Trail for NoTrail {
    fn add(&mut self, _: &NoTrail, _: usize, _: usize) {}

    fn path(&self, _: usize) -> Vec<Move> {
        Vec::new()
    }
}

impl Trail for PackedPath {
    #[inline(always)]
    fn add(&mut self, parent: &PackedPath, len: usize, step: usize) {
        self.extend(parent, len, step);
    }

    fn path(&self, len: usize) -> Vec<Move> {
        self.moves(len)
    }
}

impl<const VIEWS: usize, const PATTERNS: usize, T: Trail> Node<VIEWS, PATTERNS, T> {
    /// Returns the board itself, unless its estimate is above `bound`.
    pub fn root(start: &Start<VIEWS, PATTERNS>, bound: usize) -> Option<Self> {
        let mut root = Node { blank: start.blank, ..Node::unused() };
        for (view, placements) in start.placements.iter().enumerate() {
            let detours = bound.checked_sub(start.sum(view))? / 2;
            root.standings[view].0 = detours as u16 * ONE_DETOUR;
            for (pattern, placement) in placements.iter().enumerate() {
                root.tiles[view][pattern] =
                    Tiles { set: placement.set as u16, order: placement.order };
                let low_bits = placement.distance % (1 << DISTANCE_BITS);
                root.standings[view].0 += low_bits * Standing::unit_of(pattern);
            }
        }
        Some(root)
    }

    pub fn unused() -> Self {
        Node {
            tiles: [[Tiles::default(); PATTERNS]; VIEWS],
            standings: [Standing::default(); VIEWS],
            depth: 0,
            blank: 0,
            automaton_state: START,
            trail: T::default(),
        }
    }
}

/// One board's search under one bound. It is over when its frontier is empty.
pub struct Search<const VIEWS: usize, const PATTERNS: usize, T> {
    pub frontier: Frontier<Node<VIEWS, PATTERNS, T>>,
    pub bound: usize,
    /// Paths of this length are reported, as are those that reach the goal.
    pub depth: usize,
    /// The most nodes that it puts into a batch.
    pub width: usize,
    pub nodes: u64,
    pub findings: TaskFindings,
}

impl<const VIEWS: usize, const PATTERNS: usize, T: Trail> Search<VIEWS, PATTERNS, T> {
    /// Makes a search with nothing to expand yet.
    pub fn new(objective: Objective, bound: usize, depth: usize) -> Self {
        let frontier = match objective {
            Objective::AnyPath => Frontier::best_first(),
            _ => Frontier::depth_first(),
        };
        Search { frontier, bound, depth, width: 1, nodes: 0, findings: TaskFindings::default() }
    }
}
