//! The ways in which a path is written.

use super::shape::Move;
use super::tiles::Board;

/// What the steps of a path mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notation {
    /// The letters say where the blank goes.
    #[default]
    Blank,
    /// The letters say where the tile goes.
    Tile,
    /// Each step is the number of the tile that moves.
    Number,
}

impl Notation {
    /// Appends legal moves, each made after the one before.
    pub(crate) fn write_path(self, board: &Board, path: &[Move], out: &mut Vec<u8>) {
        match self {
            Notation::Blank => out.extend(path.iter().map(|step| step.letter())),
            Notation::Tile => out.extend(path.iter().map(|step| step.opposite().letter())),
            Notation::Number => write_moved_tiles(board.clone(), path, out),
        }
    }

    /// Appends legal moves, each made on `board` itself.
    #[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "for the command"))]
    pub(crate) fn write_choices(self, board: &Board, moves: &[Move], out: &mut Vec<u8>) {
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
        out.extend_from_slice(itoa::Buffer::new().format(board.cells()[from]).as_bytes());
        board.slide(from, blank);
        blank = from;
    }
}
