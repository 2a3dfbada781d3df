//! Paths as text.

use crate::puzzle::board::{Board, Move, Notation};
use crate::syntax::text;

impl Notation {
    /// Appends legal moves, each made after the one before.
    pub fn write_path(self, board: &Board, path: &[Move], out: &mut Vec<u8>) {
        match self {
            Notation::Blank => out.extend(path.iter().map(|step| step.letter())),
            Notation::Tile => out.extend(path.iter().map(|step| step.opposite().letter())),
            Notation::Number => write_moved_tiles(board.clone(), path, out),
        }
    }

    /// Appends legal moves, each made on `board` itself.
    pub fn write_choices(self, board: &Board, moves: &[Move], out: &mut Vec<u8>) {
        for (index, &step) in moves.iter().enumerate() {
            if index > 0 && self == Notation::Number {
                out.push(b' ');
            }
            self.write_path(board, &[step], out);
        }
    }
}

fn write_moved_tiles(mut board: Board, path: &[Move], out: &mut Vec<u8>) {
    let mut blank = board.blank();
    for (index, &step) in path.iter().enumerate() {
        if index > 0 {
            out.push(b' ');
        }
        let from = board.shape().step(blank, step).expect("the move is legal");
        text::push_number(out, board.cells()[from]);
        board.slide(from, blank);
        blank = from;
    }
}
