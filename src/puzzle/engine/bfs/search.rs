//! Grows a search from the board and one from the goal until they meet.

use std::cell::RefCell;

use super::side::{Reserve, Side};
use crate::puzzle::board::Problem;
use crate::puzzle::engine::optimal_paths;
use crate::puzzle::engine::outcome::{Detail, Outcome, Status};
use crate::puzzle::tables::{Graph, State};

/// A search of fewer nodes is over too soon for the time to be worth looking at.
const MIN_NODES_TO_STOP: usize = 4096;

thread_local! {
    /// This thread's buffers for the search from the board, and for the search from the goal.
    static SIDES: RefCell<[Side; 2]> = RefCell::default();
}

/// How the two sides stopped growing.
enum Ending {
    /// Their last levels share these boards.
    Met(Vec<State>),
    /// They were told to stop, and no path is shorter than `bound`.
    Stopped { bound: usize },
}

/// Solves a board, which must be solvable, in this thread's own buffers. They count towards no
/// budget, so the shape should be small.
pub fn solve(
    graph: &Graph,
    problem: &Problem,
    detail: Detail,
    must_stop: &dyn Fn() -> bool,
) -> Outcome {
    SIDES
        .with_borrow_mut(|sides| solve_in(sides, graph, problem, detail, &|_| true, must_stop))
        .expect("no memory was refused")
}

/// Solves a board in `sides`. If memory is refused there is no outcome, and they must be dropped.
pub(super) fn solve_in(
    [forward, backward]: &mut [Side; 2],
    graph: &Graph,
    problem: &Problem,
    detail: Detail,
    reserve: Reserve<'_>,
    must_stop: &dyn Fn() -> bool,
) -> Option<Outcome> {
    forward.start(graph, State::of(problem), reserve)?;
    backward.start(graph, State::goal(problem.home), reserve)?;
    let ending = meet(graph, forward, backward, problem.manhattan(), reserve, must_stop)?;
    let moves = forward.depth() + backward.depth();
    let nodes = (forward.len + backward.len) as u64;

    let outcome = match ending {
        Ending::Stopped { bound } => Outcome::new(Status::Limit { bound: bound as u32 }),
        Ending::Met(_) if detail == Detail::Count => Outcome::new(Status::Solved(moves as u32)),
        Ending::Met(meeting) => {
            let mut layers = forward.retrace(graph, meeting.clone());
            layers.reverse();
            layers.extend(backward.retrace(graph, meeting).into_iter().skip(1));
            optimal_paths::describe(graph, problem, moves, detail, |state, depth| {
                layers[depth].binary_search(&state).is_ok()
            })
        }
    };
    forward.forget_all(graph);
    backward.forget_all(graph);
    Some(Outcome { nodes, ..outcome })
}

/// Grows the sides until their last levels share boards. The sides cannot meet before their depths
/// add up to `lower_bound`, or at a sum of another parity.
fn meet(
    graph: &Graph,
    forward: &mut Side,
    backward: &mut Side,
    mut lower_bound: usize,
    reserve: Reserve<'_>,
    must_stop: &dyn Fn() -> bool,
) -> Option<Ending> {
    loop {
        let depth = forward.depth() + backward.depth();
        let (small, large) = if forward.frontier_len() <= backward.frontier_len() {
            (&mut *forward, &mut *backward)
        } else {
            (&mut *backward, &mut *forward)
        };
        if depth == lower_bound {
            let shared = small.shared_with(large, graph);
            if !shared.is_empty() {
                return Some(Ending::Met(shared));
            }
            lower_bound += 2;
        }
        if small.len + large.len >= MIN_NODES_TO_STOP && must_stop() {
            return Some(Ending::Stopped { bound: lower_bound });
        }
        small.grow(graph, reserve)?;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::board::Board;
    use crate::puzzle::board::Goal;
    use crate::puzzle::board::GoalTransform;
    use crate::puzzle::board::Shape;

    #[test]
    fn visited_buffers_are_reused_and_left_clean() {
        let buffers = || SIDES.with_borrow(|sides| sides.each_ref().map(|s| s.visited.as_ptr()));
        let mut first = None;
        for (cells, moves, detail) in [
            ([2, 3, 4, 1, 5, 0, 7, 6, 8], 19, Detail::Count),
            ([8, 6, 7, 2, 5, 4, 3, 0, 1], 31, Detail::Solutions),
            ([1, 2, 3, 4, 5, 6, 7, 8, 0], 0, Detail::Path),
        ] {
            let board = Board::from_cells(Shape::new(3, 3).unwrap(), &cells).unwrap();
            let goal = Goal::Last.board(board.shape()).unwrap();
            let problem = GoalTransform::new(&goal).problem(&board);
            let outcome = solve(&Graph::new(problem.shape), &problem, detail, &|| false);
            assert_eq!(outcome.moves(), Some(moves));
            assert_eq!(*first.get_or_insert(buffers()), buffers());
            SIDES.with_borrow(|sides| {
                assert!(sides.iter().flat_map(|side| &side.visited).all(|&word| word == 0));
            });
        }
    }
}
