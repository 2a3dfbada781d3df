//! All the boards for a request at once.

use rayon::prelude::*;

use super::draw::Draw;
use super::error::GenerateError;
use super::plan::{Plan, Request};
use super::population::Population;
use crate::puzzle::board::Board;
use crate::puzzle::engine::Solver;

/// The greatest depth that may be asked for. A plan keeps an entry for each depth.
pub const MAX_DEPTH: usize = 10_000;

pub fn boards(
    goal: &Board,
    request: &Request,
    solver: &Solver,
) -> Result<Vec<Board>, GenerateError> {
    let population = Population::new(goal.clone(), request.depths.as_ref(), solver)?;
    let mut plan = Plan::new(&population, request, solver)?;
    let mut draws = Vec::new();
    while plan.rows_left > 0 {
        draws.push(plan.draw()?);
    }
    let board_for = |draw: Draw| {
        let mut board = Board::placeholder();
        population.board(draw, solver, &mut board)?;
        Ok(board)
    };
    // Collecting in two steps makes the error the first one, whatever the threads do.
    let boards: Vec<_> = draws.into_par_iter().map(board_for).collect();
    boards.into_iter().collect()
}
