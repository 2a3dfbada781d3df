//! Plays a path on a board.

use crate::puzzle::board::{Board, Move, Notation};
use crate::syntax::answer::Steps;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum IllegalStep {
    #[error("leaves the board")]
    LeavesTheBoard,
    #[error("names tile {0}, which is not beside the blank")]
    NotBesideTheBlank(u16),
    #[error("shows a board that is not one move from the last")]
    Jumps,
}

pub struct Replay {
    /// How many moves were made.
    pub len: usize,
    /// What was wrong with the step after those, if the path has one.
    pub illegal: Option<IllegalStep>,
}

/// The change of row and of column for each move. A branch on the direction would be mispredicted
/// half the time.
const CHANGES: &[(isize, isize); 4] = &[(1, 0), (0, -1), (0, 1), (-1, 0)];

impl Replay {
    /// Plays `steps` on `board` until one is illegal, and calls `on_move` for each move of the blank.
    #[inline]
    pub fn on(
        board: &mut Board,
        steps: &Steps,
        notation: Notation,
        mut on_move: impl FnMut(Move),
    ) -> Replay {
        let shape = board.shape();
        let mut blank = board.blank();
        let (mut row, mut col) = shape.row_and_col(blank);
        for (len, &written) in steps.directions.iter().enumerate() {
            let step = if notation == Notation::Tile { written.opposite() } else { written };
            let (down, right) = CHANGES[step as usize];
            row = row.wrapping_add_signed(down);
            col = col.wrapping_add_signed(right);
            if row >= shape.rows() || col >= shape.cols() {
                return Replay { len, illegal: Some(IllegalStep::LeavesTheBoard) };
            }
            let next = row * shape.cols() + col;
            board.slide(next, blank);
            blank = next;
            on_move(step);
        }
        for (len, &tile) in steps.tiles.iter().enumerate() {
            let Some((step, next)) = step_towards(board, blank, tile) else {
                return Replay { len, illegal: Some(IllegalStep::NotBesideTheBlank(tile)) };
            };
            board.slide(next, blank);
            blank = next;
            on_move(step);
        }
        Replay { len: steps.len(), illegal: None }
    }

    /// The blank's moves, as far as they are legal.
    pub fn legal_moves(start: &Board, steps: &Steps, notation: Notation) -> Vec<Move> {
        let mut moves = Vec::new();
        Replay::on(&mut start.clone(), steps, notation, |step| moves.push(step));
        moves
    }
}

/// The move that takes the blank to `tile`, and the tile's cell, if the two are neighbours.
fn step_towards(board: &Board, blank: usize, tile: u16) -> Option<(Move, usize)> {
    for step in Move::ALL {
        if let Some(cell) = board.shape().step(blank, step)
            && u16::from(board.cells()[cell]) == tile
        {
            return Some((step, cell));
        }
    }
    None
}
