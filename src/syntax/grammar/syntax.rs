use crate::puzzle::board::{CellOrder, Notation};

/// What the user has said about how answers are written.
#[derive(Clone, Debug, Default)]
pub struct AnswerSyntax {
    pub notation: Notation,
    /// The user's own word for an unsolvable board.
    pub unsolvable: Option<String>,
    /// The user's own symbol for the blank.
    pub blank: Option<Vec<u8>>,
    /// The order of the cells in a board that stands on one line.
    pub order: CellOrder,
    /// Only bare counts and paths, perhaps after a label or a caption, and statements that a board
    /// is unsolvable are answers. Any other line is a failed one.
    pub strict: bool,
}

/// What a column or a file holds, which settles what an empty text and a lone number mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CellKind {
    Counts,
    Paths,
}
