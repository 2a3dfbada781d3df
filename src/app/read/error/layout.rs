//! What can be wrong with an input as a whole.

use super::column::{ColumnError, ColumnLabel};
use crate::syntax::text::counted;

/// Why detection cannot settle on one layout without the user's help.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LayoutError {
    #[error("these rows read as boards in more than one way")]
    AmbiguousSyntax,
    #[error("this row may be a header or a board")]
    AmbiguousHeader,
    #[error("there are boards in {}", ColumnLabel::join(.0, " and in "))]
    SeveralBoardColumns(Vec<ColumnLabel>),
    #[error("{} could each be the goal", ColumnLabel::join(.0, " and "))]
    SeveralGoalColumns(Vec<ColumnLabel>),
    #[error("no column holds a board")]
    NoBoardColumn,
    #[error("no field holds a board")]
    NoBoardField,
    #[error("a nested board must be one value, not a value for each cell")]
    SeveralNestedValues,
    #[error("in the choice of the board's columns, {0}")]
    BoardSelection(ColumnError),
    #[error("in the choice of the goal's columns, {0}")]
    GoalSelection(ColumnError),
}

/// The input does not have as many rows as the count line above them says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "the count line says {stated}, but the input has {}",
    counted(*rows, if *pairs { "pair" } else { "board" })
)]
pub struct CountMismatch {
    pub stated: u64,
    pub rows: u64,
    /// Whether each row is a pair of a board and its goal.
    pub pairs: bool,
}
