//! Beam search: a breadth-first search that keeps only the most promising boards at each depth.
//!
//! It finds short paths and proves nothing. `geometry` and `patterns` are the two kinds of `Guide`
//! that say what is promising. All scores are integers, so a path is the same on every machine.

mod geometry;
mod patterns;
mod search;

use std::sync::Arc;

use crate::puzzle::board::Problem;
use crate::puzzle::tables::patterns::Database;
use geometry::{Geometry, Weights};
use patterns::PatternGuide;

pub use search::{BeamLimits, BeamPath};

/// Boards with no longer side than this have a smaller and faster guide.
const SHORT_SIDE: usize = 8;
const LONG_SIDE: usize = crate::puzzle::board::MAX_SIDE;

/// Searches for a path, in the standard form's moves. `databases` are those of one partition of the
/// tiles, or none.
pub fn search(problem: &Problem, databases: &[Arc<Database>], limits: BeamLimits<'_>) -> BeamPath {
    if is_short(problem) {
        search_with::<SHORT_SIDE>(problem, databases, limits)
    } else {
        search_with::<LONG_SIDE>(problem, databases, limits)
    }
}

/// Estimates the most memory that a search of this width takes.
pub fn peak_bytes(problem: &Problem, width: usize) -> u64 {
    /// For each board: its places in the patterns, its children, and its part of the history.
    const BESIDE_THE_CELLS: usize = 500;
    let side = if is_short(problem) { SHORT_SIDE } else { LONG_SIDE };
    (width * (5 * side * side + BESIDE_THE_CELLS + problem.manhattan())) as u64
}

fn is_short(problem: &Problem) -> bool {
    problem.shape.rows().max(problem.shape.cols()) <= SHORT_SIDE
}

fn search_with<const SIDE: usize>(
    problem: &Problem,
    databases: &[Arc<Database>],
    limits: BeamLimits<'_>,
) -> BeamPath {
    if databases.is_empty() {
        let guide = Geometry::<SIDE>::new(problem, &Weights::alone(problem.shape));
        search::run(&guide, problem, limits)
    } else {
        let geometry = Geometry::<SIDE>::new(problem, &Weights::BESIDE_PATTERNS);
        search::run(&PatternGuide::new(geometry, databases, problem), problem, limits)
    }
}
