//! What the nodes of IDA* and of the beam are made of. Both expand a batch of nodes at a time, with
//! paths and sets of moves as bits, and with the board as the pattern databases see it.

use std::array::from_fn;
use std::sync::Arc;

use crate::puzzle::board::{Move, Problem};
use crate::puzzle::tables::patterns::{Database, MAX_PATTERN_CELLS, Placement, Symmetry};

pub const MOVES: usize = Move::ALL.len();
pub const MOVE_BITS: usize = 2;
/// A node keeps its path in this many words.
const PATH_WORDS: usize = 5;
const MOVES_PER_WORD: usize = u64::BITS as usize / MOVE_BITS;
/// The longest path that a node can hold.
pub const MAX_DEPTH: usize = MOVES_PER_WORD * PATH_WORDS;

/// The moves from the root to a node. The node knows how many there are.
#[derive(Clone, Copy, Default)]
pub struct PackedPath([u64; PATH_WORDS]);

impl PackedPath {
    /// Turns this copy of `parent`, which has `len` moves, into the path that goes on with `step`.
    /// It reads `parent`, because reading the fresh copy would have to wait for it.
    #[inline(always)]
    pub fn extend(&mut self, parent: &PackedPath, len: usize, step: usize) {
        let word = len / MOVES_PER_WORD;
        self.0[word] = parent.0[word] | (step as u64) << (len % MOVES_PER_WORD * MOVE_BITS);
    }

    pub fn moves(&self, len: usize) -> Vec<Move> {
        let move_at = |at: usize| {
            let bits = self.0[at / MOVES_PER_WORD] >> (at % MOVES_PER_WORD * MOVE_BITS);
            Move::ALL[bits as usize % MOVES]
        };
        (0..len).map(move_at).collect()
    }
}

/// Makes a mask with a bit for each move that passes the test, without a branch.
#[inline(always)]
pub fn move_mask(test: impl Fn(usize) -> bool) -> u8 {
    let mut mask = 0;
    for step in 0..MOVES {
        mask |= u8::from(test(step)) << step;
    }
    mask
}

/// An iterator over the places of a word's ones, from the lowest.
pub struct SetBits(pub u64);

impl Iterator for SetBits {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let word = self.0;
        self.0 &= word.wrapping_sub(1);
        if word == 0 { None } else { Some((word.trailing_zeros() % u64::BITS) as usize) }
    }
}

/// Yields the places of a word's ones, from the highest.
#[inline(always)]
pub fn highest_first(word: u64) -> impl Iterator<Item = usize> {
    SetBits(word.reverse_bits()).map(|place| u64::BITS as usize - 1 - place)
}

/// The length of the arrays of cells is a power of two, so that a remainder by it is cheap.
pub const CELLS: usize = MAX_PATTERN_CELLS.next_power_of_two();

/// A board as one partition's databases see it, directly and in a mirror.
///
/// On a square whose blank belongs on the diagonal, the board's mirror image is as far from the
/// goal as the board, so the same databases give a second lower bound.
///
/// The first view is the board itself. So is any other, unless the board has a mirror image.
pub struct Views<const VIEWS: usize, const PATTERNS: usize> {
    /// For each view, where each cell of the board lies in it.
    pub cells: [[u8; CELLS]; VIEWS],
    /// For each view, the pattern that each label of the board belongs to.
    pub label_patterns: [[u8; CELLS]; VIEWS],
    /// For each view, the patterns on the board itself. Those beyond the partition have no
    /// distance.
    pub start: [[Placement; PATTERNS]; VIEWS],
}

impl<const VIEWS: usize, const PATTERNS: usize> Views<VIEWS, PATTERNS> {
    pub fn new(partition: &[Arc<Database>], problem: &Problem) -> Self {
        let mut views = Views {
            cells: [[0; CELLS]; VIEWS],
            label_patterns: [[0; CELLS]; VIEWS],
            start: [[Placement::default(); PATTERNS]; VIEWS],
        };
        for view in 0..VIEWS {
            let symmetry = if view > 0 && has_mirror(problem) {
                Symmetry::transposition(problem.shape)
            } else {
                Symmetry::identity(problem.shape)
            };
            for cell in 0..problem.shape.cells() {
                let image = symmetry.cell(cell);
                let owner =
                    partition.iter().position(|database| database.layout.pattern.has(image));
                views.cells[view][cell] = image as u8;
                views.label_patterns[view][cell] = owner.unwrap_or(0) as u8;
            }
            let image = symmetry.problem(problem);
            for (placement, database) in views.start[view].iter_mut().zip(partition) {
                *placement = database.locate(image.cells(), image.blank);
            }
        }
        views
    }

    /// Returns each view's lower bound for the board itself.
    pub fn start_sums(&self) -> [u16; VIEWS] {
        from_fn(|view| self.start[view].iter().map(|placement| placement.distance).sum())
    }
}

pub fn has_mirror(problem: &Problem) -> bool {
    let (row, col) = problem.shape.row_and_col(problem.home);
    problem.shape == problem.shape.transposed() && row == col
}

/// Adds a node and returns it, so that a child is made in its place and not copied there.
#[inline(always)]
pub fn pushed<T>(nodes: &mut Vec<T>, node: T) -> &mut T {
    let place = nodes.len();
    nodes.push(node);
    &mut nodes[place]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_packed_path_keeps_every_move_up_to_its_full_length() {
        let moves: Vec<Move> = (0..MAX_DEPTH).map(|at| Move::ALL[at % 7 % MOVES]).collect();
        let mut path = PackedPath::default();
        for (len, &step) in moves.iter().enumerate() {
            let parent = path;
            path.extend(&parent, len, step as usize);
            assert_eq!(path.moves(len + 1), moves[..=len]);
        }
    }
}
