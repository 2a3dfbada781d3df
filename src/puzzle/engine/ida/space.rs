//! What the searches with and without pattern databases have in common.

use super::stop_signal::StopSignal;
use super::task::SearchTask;
use crate::puzzle::board::{Move, Problem};

/// A board together with a heuristic.
pub trait SearchSpace: Sync {
    /// The greatest bound that this space can search under.
    const MAX_DEPTH: usize;

    /// Gives a lower bound on the board's moves, which has the same parity as they do.
    fn estimate(&self) -> usize;

    /// Searches the paths that start with `prefix`. There are none if it leaves the board.
    fn explore(&self, prefix: &[Move], task: &mut SearchTask<'_>);

    /// Gives the search from the goal to the board, if that is likely to be the quicker under `bound`.
    fn quicker_reverse(&self, _bound: usize, _stop: &StopSignal<'_>) -> Option<&Self> {
        None
    }
}

/// Lists, for each cell of the blank, the cell that each of the user's moves takes it to. A move
/// off the board leaves it where it is.
pub fn neighbours(problem: &Problem) -> Vec<[u8; 4]> {
    let shape = problem.shape;
    (0..shape.cells())
        .map(|cell| problem.moves.map(|step| shape.step(cell, step).unwrap_or(cell) as u8))
        .collect()
}
