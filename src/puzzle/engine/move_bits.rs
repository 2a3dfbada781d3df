//! Paths and sets of moves as bits, for the searches that expand a batch of nodes at a time.

use crate::puzzle::board::Move;

pub const MOVES: usize = Move::ALL.len();
pub const MOVE_BITS: usize = 2;
/// A node keeps its path in this many words.
const PATH_WORDS: usize = 5;
const MOVES_PER_WORD: usize = u64::BITS as usize / MOVE_BITS;
/// This is the longest path that a node can hold.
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
