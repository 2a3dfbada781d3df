//! What a beam search needs to know of a way to score boards.

use crate::puzzle::board::Move;

/// One move: the tile in `from` slides into the blank's cell `to`, so the blank takes `step`.
#[derive(Clone, Copy)]
pub struct Slide {
    pub step: Move,
    pub from: usize,
    pub to: usize,
}

/// What a move does to a board.
pub struct Rating<Memo> {
    /// The change of the score.
    pub change: i32,
    /// No path from the new board is shorter than this.
    pub least_moves: usize,
    /// What the guide would rather not work out again if the move is made.
    pub memo: Memo,
}

/// Scores boards. Only the goal scores 0, and every other board more.
pub trait Guide {
    type Board: Copy;
    /// The places in memory that rating one move reads.
    type Lookup: Copy + Default;
    type Memo: Copy;

    /// Gives the board to start from, and its score.
    fn start(&self) -> (Self::Board, i32);

    /// Tells the tile in a cell from all the others.
    fn tile(&self, board: &Self::Board, cell: usize) -> u8;

    /// Starts to fetch what `rate` will read, so that several cache misses overlap.
    fn look_up(&self, board: &Self::Board, slide: Slide) -> Self::Lookup;

    fn rate(&self, board: &Self::Board, slide: Slide, lookup: Self::Lookup) -> Rating<Self::Memo>;

    fn apply(&self, board: &mut Self::Board, slide: Slide, memo: Self::Memo);
}
