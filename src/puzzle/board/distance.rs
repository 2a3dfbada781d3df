//! The Manhattan distance of a board as the user gave it, and the pieces of that sum, which a search
//! can keep up to date. Cells are numbered so that no row or column takes a division to find.

use super::shape::MAX_CELLS;
use super::tiles::Board;

/// Returns the sum of the tiles' distances from their cells in `goal`, which has the same shape.
/// The sum is a lower bound on the number of moves, and has the same parity.
pub fn manhattan(board: &Board, goal: &Board) -> u32 {
    let homes = homes(goal);
    let mut distance = 0;
    for_each_tile(board, |spot, tile| distance += gap(spot, homes[usize::from(tile)], tile));
    distance
}

/// A cell, with its row in the high four bits and its column in the low four.
pub type Spot = u8;
/// The difference between a spot and the one below it.
pub const ROW_STEP: Spot = 16;

/// Calls `visit` with the spot and the tile of each cell, in row order.
#[inline(always)]
pub fn for_each_tile(board: &Board, mut visit: impl FnMut(Spot, u8)) {
    let last_col = (board.cols() - 1) as Spot;
    let mut spot = 0;
    for &tile in board.cells() {
        visit(spot, tile);
        spot = spot.wrapping_add(if spot % ROW_STEP == last_col { ROW_STEP - last_col } else { 1 });
    }
}

/// Lists the spot in which each tile belongs.
#[inline(always)]
pub fn homes(goal: &Board) -> [Spot; MAX_CELLS] {
    let mut homes = [0; MAX_CELLS];
    for_each_tile(goal, |spot, tile| homes[usize::from(tile)] = spot);
    homes
}

/// Returns a tile's distance from its home. The blank's does not count.
#[inline(always)]
pub fn gap(spot: Spot, home: Spot, tile: u8) -> u32 {
    let rows = u32::from(spot / ROW_STEP).abs_diff(u32::from(home / ROW_STEP));
    let cols = u32::from(spot % ROW_STEP).abs_diff(u32::from(home % ROW_STEP));
    std::hint::select_unpredictable(tile == 0, 0, rows + cols)
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;
    use crate::puzzle::board::{GoalTransform, Shape};

    #[test]
    fn the_distance_is_the_sum_over_tiles_in_either_form() {
        let mut random = StdRng::seed_from_u64(1);
        for (rows, cols) in [(1, 2), (1, 16), (16, 1), (3, 3), (2, 7), (15, 16), (16, 16)] {
            let shape = Shape::new(rows, cols).unwrap();
            let mut cells: Vec<u8> = (0..shape.cells()).map(|cell| cell as u8).collect();
            for _ in 0..20 {
                let [board, goal] = [(); 2].map(|()| {
                    cells.shuffle(&mut random);
                    Board::from_cells(shape, &cells).unwrap()
                });
                let mut expected = 0;
                for (cell, tile) in board.cells().iter().enumerate().filter(|(_, tile)| **tile != 0)
                {
                    let home = goal.cells().iter().position(|other| other == tile).unwrap();
                    expected +=
                        (cell / cols).abs_diff(home / cols) + (cell % cols).abs_diff(home % cols);
                }
                assert_eq!(manhattan(&board, &goal) as usize, expected, "{board} to {goal}");
                assert_eq!(GoalTransform::new(&goal).problem(&board).manhattan(), expected);
            }
        }
    }
}
