//! Boards at an exact depth, for shapes that have no complete table.
//!
//! The boards nearest the goal are listed by depth. A deeper one is found by walking away from the
//! goal and solving to see how far the walk has come.

use std::collections::BTreeSet;

use super::error::GenerateError;
use super::random::Random;
use crate::puzzle::board::{Board, Move};
use crate::puzzle::engine::{Detail, Solver, Status};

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

/// The attempt to find one board ends after this many searches.
const MAX_SEARCHES: usize = 500;
/// A walk grows by two moves for each round in a row that gained nothing, up to this many rounds.
const MAX_STALLED_ROUNDS: usize = 8;

/// Finds a random board that takes exactly `depth` moves.
///
/// Each round walks the missing distance at random, and keeps the result unless it is nearer to the
/// goal than before. If a walk goes too far, the optimal path leads back to the wanted depth.
pub fn board_at_depth(
    goal: &Board,
    depth: usize,
    random: &mut Random,
    solver: &Solver,
) -> Result<Board, GenerateError> {
    let mut board = goal.clone();
    let mut reached = 0;
    let mut stalled_rounds = 0;
    for _ in 0..MAX_SEARCHES {
        if reached == depth {
            return Ok(board);
        }
        let steps = depth - reached + 2 * stalled_rounds.min(MAX_STALLED_ROUNDS);
        let candidate = random_walk(&board, steps, random);
        // The walk itself shows a path, so only shorter ones need a search.
        let known = reached + steps;
        let moves = match solver.count_up_to(&candidate, goal, known.saturating_sub(1), None)? {
            Status::Solved(moves) => moves as usize,
            Status::Limit { bound } if bound as usize >= known => known,
            _ => return Err(GenerateError::DepthTimeLimit { depth }),
        };
        stalled_rounds = if moves > reached { 0 } else { stalled_rounds + 1 };
        if moves >= reached {
            board = if moves > depth {
                nearer(candidate, moves - depth, goal, depth, solver)?
            } else {
                candidate
            };
            reached = moves.min(depth);
        }
    }
    Err(GenerateError::DepthNotFound {
        shape: goal.shape(),
        depth,
        reached,
        searches: MAX_SEARCHES,
    })
}

/// Follows a board's optimal path for so many moves, which lead to `depth`.
fn nearer(
    board: Board,
    moves: usize,
    goal: &Board,
    depth: usize,
    solver: &Solver,
) -> Result<Board, GenerateError> {
    let outcome = solver.solve_to(&board, goal, Detail::Path)?;
    let path = outcome.path().ok_or(GenerateError::DepthTimeLimit { depth })?;
    Ok(path[..moves]
        .iter()
        .fold(board, |board, &step| board.moved(step).expect("the path is legal")))
}

/// Makes random moves, none of which undoes the one before it.
fn random_walk(start: &Board, steps: usize, random: &mut Random) -> Board {
    let mut board = start.clone();
    let mut way_back = None;
    for _ in 0..steps {
        let blank = board.blank();
        let mut choices = Move::ALL.to_vec();
        choices.retain(|&step| Some(step) != way_back && board.shape().step(blank, step).is_some());
        let step = choices[random.below(choices.len() as u64) as usize];
        board = board.moved(step).expect("the move stays on the board");
        way_back = Some(step.opposite());
    }
    board
}
