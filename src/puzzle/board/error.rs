use super::permutation::TileError;
use super::shape::Shape;

/// Why a shape, a board or a goal could not be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BoardError {
    #[error("{rows}x{cols} is outside the limits, 1x2 to 16x16")]
    SizeOutOfRange { rows: usize, cols: usize },
    #[error("a size is rows by columns, such as 3x4")]
    NotASize,
    #[error("{cells} cells, but {shape} has {}", shape.cells())]
    CellCount { cells: usize, shape: Shape },
    #[error(transparent)]
    Tiles(#[from] TileError),
    #[error("the board is {board} but the goal is {goal}")]
    GoalShape { board: Shape, goal: Shape },
}
