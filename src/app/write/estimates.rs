//! The two textbook estimates of a board's distance from its goal. Neither counts the blank.

use crate::puzzle::board::{Board, MAX_CELLS};

pub fn manhattan(board: &Board, goal: &Board) -> usize {
    let mut homes = [0; MAX_CELLS];
    for (cell, &tile) in goal.cells().iter().enumerate() {
        homes[usize::from(tile)] = cell as u8;
    }
    let mut sum = 0;
    for (cell, &tile) in board.cells().iter().enumerate() {
        if tile != 0 {
            sum += board.shape().distance(cell, homes[usize::from(tile)].into());
        }
    }
    sum
}

pub fn misplaced(board: &Board, goal: &Board) -> usize {
    let pairs = board.cells().iter().zip(goal.cells());
    pairs.filter(|&(&tile, &wanted)| tile != 0 && tile != wanted).count()
}
