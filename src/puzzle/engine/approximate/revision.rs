//! Shortens a path by searching stretches of it again.
//!
//! A beam chooses worst while its target is far away. So a stretch often comes out shorter when it
//! is searched alone, or from its other end.

use std::ops::Range;

use super::outer_line::make_move;
use crate::puzzle::board::{Move, Problem};

enum Direction {
    Forwards,
    Backwards,
}

/// The stretches, in percent of the path as it is when their turn comes. Together they are a little
/// over five times as long as the path.
const STRETCHES: [(Range<usize>, Direction); 8] = [
    (0..100, Direction::Backwards),
    (0..80, Direction::Backwards),
    (20..100, Direction::Forwards),
    (0..60, Direction::Backwards),
    (40..100, Direction::Forwards),
    (0..50, Direction::Forwards),
    (50..100, Direction::Backwards),
    (25..75, Direction::Backwards),
];

/// Gives a path that is no longer than `path`. No path has fewer moves than `bound`, and `search`
/// solves a problem whose blank may belong in any cell.
pub fn revise(
    problem: &Problem,
    mut path: Vec<Move>,
    bound: usize,
    search: impl Fn(&Problem) -> Vec<Move>,
) -> Vec<Move> {
    for (percent, direction) in STRETCHES {
        if path.len() == bound {
            break;
        }
        let stretch = path.len() * percent.start / 100..path.len() * percent.end / 100;
        let first = after(problem, &path[..stretch.start]);
        let last = after(problem, &path[..stretch.end]);
        let moves = match direction {
            Direction::Forwards => search(&between(&first, &last)),
            Direction::Backwards => undone(&search(&between(&last, &first))),
        };
        // Another way of the same length gives the later stretches other ends to work with.
        if moves.len() <= stretch.len() {
            path.splice(stretch, moves);
        }
    }
    path
}

fn after(problem: &Problem, moves: &[Move]) -> Problem {
    let mut moved = problem.clone();
    for &step in moves {
        make_move(&mut moved, step);
    }
    moved
}

/// Gives the problem of getting from one board to another, by naming each tile after its cell there.
fn between(start: &Problem, target: &Problem) -> Problem {
    let cells_in_target = target.reversed().labels;
    let mut problem = Problem { home: target.blank, ..*start };
    for label in &mut problem.labels[..start.shape.cells()] {
        *label = cells_in_target[usize::from(*label)];
    }
    problem
}

fn undone(moves: &[Move]) -> Vec<Move> {
    moves.iter().rev().map(|step| step.opposite()).collect()
}
