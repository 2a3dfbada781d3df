//! The one error type of the library.

use crate::puzzle::board::BoardError;
use crate::puzzle::engine::SolveError;
use crate::puzzle::generate::GenerateError;

/// Why a board could not be made, read or solved.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The cells or the text are not a board. The message gives the cause.
    #[error("{0}")]
    InvalidBoard(String),
    /// The goal has another shape than the board.
    #[error("{0}")]
    GoalMismatch(String),
    /// The memory budget or the system rules this work out.
    #[error("{0}")]
    Unsupported(String),
    /// One of many boards is not a board.
    #[error("board {index}: {cause}")]
    InvalidBoardAt {
        /// The first such board, counted from 0.
        index: usize,
        /// What is wrong with it.
        cause: String,
    },
    /// The text is not a move.
    #[error("{0} is not a move: d, l, r, u, down, left, right or up")]
    InvalidMove(String),
    /// The arguments do not fit each other, or ask for boards that do not exist.
    #[error("{0}")]
    InvalidRequest(String),
    /// The text is not a path, or one of its steps cannot be made. Steps count from 1.
    #[error("{0}")]
    InvalidPath(String),
    /// The system has refused the memory for the boards that were asked for.
    #[error("there is not enough memory for so many boards")]
    OutOfMemory,
    /// The solver's [`CancelToken`](crate::CancelToken) was cancelled.
    #[error("the work was cancelled")]
    Cancelled,
}

// These are methods, not `From` conversions, because those would show private types in the API.
impl Error {
    pub(super) fn from_board(error: BoardError) -> Error {
        match error {
            BoardError::GoalShape { .. } => Error::GoalMismatch(error.to_string()),
            _ => Error::InvalidBoard(error.to_string()),
        }
    }

    pub(super) fn from_solve(error: SolveError) -> Error {
        Error::Unsupported(error.to_string())
    }

    pub(super) fn from_generate(error: GenerateError) -> Error {
        match error {
            GenerateError::Solve(error) => Error::from_solve(error),
            GenerateError::OutOfMemory => Error::OutOfMemory,
            _ => Error::InvalidRequest(error.to_string()),
        }
    }
}
