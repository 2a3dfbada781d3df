//! Solvability without a search.
//!
//! A move swaps the blank with a tile, so it flips both the inversion parity of the cells
//! (against the goal, blank included) and the parity of the blank's distance from its goal cell.
//! The two must therefore agree, and on a board of at least 2x2 that is also enough.

use super::shape::MAX_CELLS;
use super::tiles::Board;

const WORD_BITS: usize = u64::BITS as usize;

/// Tells whether `goal`, which has the same shape, can be reached from `board`.
pub fn is_solvable(board: &Board, goal: &Board) -> bool {
    let shape = board.shape();
    if shape.is_line() {
        let is_tile = |tile: &&u8| **tile != 0;
        return board.cells().iter().filter(is_tile).eq(goal.cells().iter().filter(is_tile));
    }
    let mut goal_cells = [0; MAX_CELLS];
    for (cell, &tile) in goal.cells().iter().enumerate() {
        goal_cells[usize::from(tile)] = cell as u8;
    }
    // `earlier` has a bit for the goal cell of each tile so far. Only the parity of the inversions
    // matters, so their bits are gathered by XOR and counted once.
    let mut earlier = [0u64; MAX_CELLS / WORD_BITS];
    let mut inversion_bits = 0;
    let mut blank = 0;
    let words = shape.cells().div_ceil(WORD_BITS);
    for (cell, &tile) in board.cells().iter().enumerate() {
        let goal_cell = usize::from(goal_cells[usize::from(tile)]);
        let (word, bit) = (goal_cell / WORD_BITS, goal_cell % WORD_BITS);
        inversion_bits ^= earlier[word] >> bit;
        for higher in &earlier[word + 1..words] {
            inversion_bits ^= higher;
        }
        earlier[word] |= 1 << bit;
        blank = std::hint::select_unpredictable(tile == 0, cell, blank);
    }
    inversion_bits.count_ones() as usize % 2 == shape.distance(blank, goal_cells[0].into()) % 2
}
