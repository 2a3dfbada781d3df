//! Answers from a complete table of distances.

use std::hint::select_unpredictable;

use super::optimal_paths;
use super::outcome::{Detail, Outcome, Status};
use crate::puzzle::board::{Board, GoalTransform, Problem};
use crate::puzzle::tables::order::factorial;
use crate::puzzle::tables::{Distances, MAX_GRAPH_CELLS, State};

/// Looks up a board, which must be solvable.
pub fn solve(table: &Distances, problem: &Problem, detail: Detail) -> Outcome {
    let moves = usize::from(table.get(State::of(problem)));
    optimal_paths::describe(&table.graph, problem, moves, detail, |state, depth| {
        usize::from(table.get(state)) + depth == moves
    })
}

/// Looks up only the count of a board, which may be unsolvable. One pass with no branch on a tile
/// gives both its rank and its parity.
#[inline]
pub fn count(table: &Distances, transform: &GoalTransform, board: &Board) -> Status {
    /// A one in each group of four bits but the lowest.
    const ONE_FOR_EACH_HIGHER_LABEL: u64 = 0x1111_1111_1111_1110;
    const FACTORIALS: [u32; 16] = {
        let mut factorials = [0; _];
        let mut tiles = 0;
        while tiles < MAX_GRAPH_CELLS {
            factorials[tiles] = factorial(tiles) as u32;
            tiles += 1;
        }
        factorials
    };

    let mut labels = [0; MAX_GRAPH_CELLS.next_power_of_two()];
    for (cell, &tile) in board.cells().iter().enumerate() {
        labels[transform.cell(cell) % labels.len()] = transform.label(tile);
    }
    // For each label, four bits count the smaller ones among the later tiles.
    let mut smaller_later: u64 = 0;
    let mut state = State { blank: 0, order: 0 };
    let (mut inversions, mut later_tiles) = (0, 0);
    for (cell, &label) in labels[..board.cells().len()].iter().enumerate().rev() {
        let is_tile = usize::from(label) != transform.home;
        let digit = select_unpredictable(is_tile, (smaller_later >> (4 * label)) as u32 % 16, 0);
        smaller_later += select_unpredictable(is_tile, ONE_FOR_EACH_HIGHER_LABEL << (4 * label), 0);
        state.order += digit * FACTORIALS[later_tiles % FACTORIALS.len()];
        state.blank = select_unpredictable(is_tile, state.blank, cell);
        inversions += digit;
        later_tiles += usize::from(is_tile);
    }
    let moves = table.get(state);
    let is_solvable =
        (inversions % 2 == 1) == table.graph.needs_odd_order(transform.home, state.blank);
    if is_solvable { Status::Solved(moves.into()) } else { Status::Unsolvable }
}
