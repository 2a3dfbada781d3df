//! Reads paths off the boards that lie on optimal paths. BFS and tables share this, so they
//! cannot differ in the path that they choose.

use super::outcome::{Detail, Outcome, Status};
use crate::puzzle::board::{Move, Problem};
use crate::puzzle::tables::{Graph, State};

/// A move that keeps to an optimal path, as the user sees it, and the board that it leads to.
struct OptimalMove {
    step: Move,
    state: State,
}

/// A board on an optimal path, and the number of optimal paths from the start that reach it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct PathCount {
    state: State,
    paths: u64,
}

/// Works out as much as `detail` asks for about a board that is known to take `moves` moves.
///
/// `is_on_path(state, depth)` tells whether an optimal path reaches `state` after `depth` moves.
/// It is only asked about the neighbours of boards that such a path reaches one move earlier.
pub fn describe(
    graph: &Graph,
    problem: &Problem,
    moves: usize,
    detail: Detail,
    is_on_path: impl Fn(State, usize) -> bool,
) -> Outcome {
    let mut outcome = Outcome::new(Status::Solved(moves as u32));
    if detail == Detail::Count {
        return outcome;
    }
    let is_on_path = &is_on_path;
    let optimal_moves = |from: State, depth: usize| {
        problem.steps().filter_map(move |step| {
            let state = graph.step(from, step.standard)?;
            if is_on_path(state, depth) {
                Some(OptimalMove { step: step.user, state })
            } else {
                None
            }
        })
    };
    let start = State::of(problem);

    outcome.path.reserve_exact(moves);
    let mut state = start;
    for depth in 1..=moves {
        let next = optimal_moves(state, depth).next().expect("an optimal path goes on");
        outcome.path.push(next.step);
        state = next.state;
    }
    if detail >= Detail::FirstMoves && moves > 0 {
        outcome.first = optimal_moves(start, 1).map(|first| first.step).collect();
    }
    if detail >= Detail::Solutions {
        let mut layer = vec![PathCount { state: start, paths: 1 }];
        let mut reached = Vec::new();
        for depth in 1..=moves {
            for PathCount { state, paths } in layer.drain(..) {
                for next in optimal_moves(state, depth) {
                    reached.push(PathCount { state: next.state, paths });
                }
            }
            // Sorting brings together the counts of a board that was reached in several ways.
            reached.sort_unstable();
            for count in reached.drain(..) {
                match layer.last_mut() {
                    Some(last) if last.state == count.state => last.paths += count.paths,
                    _ => layer.push(count),
                }
            }
        }
        outcome.solutions = layer[0].paths;
    }
    outcome
}
