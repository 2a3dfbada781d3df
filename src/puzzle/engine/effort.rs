//! What a board is likely to cost, so that callers can tell when to share their work.

use super::shallow;
use crate::puzzle::board::Board;

/// A large board whose Manhattan distance is at most this is nearly always solved at once.
const MAX_INSTANT_DISTANCE: u32 = 12;
/// Up to this distance, its search is nearly always short.
const MAX_SHORT_DISTANCE: u32 = 18;

/// What a board is likely to cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CostEstimate {
    /// The answer needs no search.
    Lookup,
    /// The search costs less than handing the board to another thread would.
    Nanoseconds,
    /// The search is short.
    Microseconds,
    /// The search may take any amount of time.
    Unbounded,
}

impl CostEstimate {
    /// Guesses the effort for a board that has no complete table, from how far its tiles must go.
    pub(super) fn of_search(board: &Board, goal: &Board) -> CostEstimate {
        match shallow::distance(board, goal) {
            ..=MAX_INSTANT_DISTANCE => CostEstimate::Nanoseconds,
            distance if distance <= MAX_SHORT_DISTANCE => CostEstimate::Microseconds,
            _ => CostEstimate::Unbounded,
        }
    }
}
