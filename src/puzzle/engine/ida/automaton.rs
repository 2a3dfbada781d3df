//! The automata that tell a search which moves it may skip.

/// For each state, this has the next state after each move.
pub type Automaton = &'static [[u16; 4]];

/// The state before any move.
pub const START: u16 = 0;
/// This stands in for the next state where the move is to be skipped.
pub const PRUNED: u16 = u16::MAX;

/// Skips the move sequences that others make redundant. The crate's `build.rs` makes it.
pub static FIRST_PATHS: Automaton = &include!(concat!(env!("OUT_DIR"), "/automaton.rs"));
/// Skips only a move straight back, so every optimal path survives to be counted.
pub static ALL_PATHS: Automaton =
    &[[1, 2, 3, 4], [1, 2, 3, PRUNED], [1, 2, PRUNED, 4], [1, PRUNED, 3, 4], [PRUNED, 2, 3, 4]];
