//! The boards nearest the goal, listed by depth, for shapes that have no complete table.

use std::collections::BTreeSet;

use crate::puzzle::board::{Board, Move};

/// No further layer is listed once the layers hold this many cells in all.
const MAX_LISTED_CELLS: usize = 4 << 20;

/// The cells of every board at one depth, in sorted order.
pub type Layer = Vec<Box<[u8]>>;

/// Lists the boards at each depth from 0 to `deepest`, or as far as `MAX_LISTED_CELLS` allows. An
/// empty last layer means that there are no deeper boards.
pub fn layers(goal: &Board, deepest: usize) -> Vec<Layer> {
    let shape = goal.shape();
    let mut layers: Vec<Layer> = vec![vec![goal.cells().into()]];
    let mut listed_cells = 0;
    for depth in 0..deepest {
        if layers[depth].is_empty() || listed_cells >= MAX_LISTED_CELLS {
            break;
        }
        // Every neighbour of a board is either in the layer before it or in the next one.
        let previous = if depth == 0 { &[][..] } else { &layers[depth - 1] };
        let mut next = BTreeSet::new();
        for cells in &layers[depth] {
            let board = Board::from_fn(shape, |cell| cells[cell]);
            for step in Move::ALL {
                let Some(neighbour) = board.moved(step) else { continue };
                let neighbour = Box::from(neighbour.cells());
                if previous.binary_search(&neighbour).is_err() {
                    next.insert(neighbour);
                }
            }
        }
        listed_cells += next.len() * shape.cells();
        layers.push(next.into_iter().collect());
    }
    layers
}
