//! Making boards, goals and moves from cells and from text.

use std::str::FromStr;

use super::error::Error;
use crate::puzzle::board;
use crate::puzzle::board::{Board, Goal, Move, Shape};
use crate::syntax::cells::parse_board;
use crate::syntax::text;

impl Board {
    /// Makes a board from its cells in row order.
    ///
    /// # Errors
    ///
    /// If the size is out of range, or the cells are not each of `0..rows * cols` once.
    pub fn new(rows: usize, cols: usize, cells: &[u8]) -> Result<Board, Error> {
        let shape = Shape::new(rows, cols).map_err(Error::from_board)?;
        Board::from_cells(shape, cells).map_err(Error::from_board)
    }

    /// Reads a board of this size, whose text need not show its rows.
    ///
    /// ```
    /// use tilebatch::Board;
    ///
    /// assert_eq!(Board::parse(2, 3, "1 2 3 4 x 5")?.to_string(), "1 2 3/4 0 5");
    /// # Ok::<(), tilebatch::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the size is out of range, or the text is not a board of that size.
    pub fn parse(rows: usize, cols: usize, text: &str) -> Result<Board, Error> {
        let shape = Shape::new(rows, cols).map_err(Error::from_board)?;
        parse_board(text.as_bytes(), Some(shape), None)
            .map_err(|cause| Error::InvalidBoard(cause.to_string()))
    }
}

/// Reads any spelling that the command reads. A board that is not square must show its rows.
impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Board, Error> {
        parse_board(text.as_bytes(), None, None)
            .map_err(|cause| Error::InvalidBoard(cause.to_string()))
    }
}

impl Goal {
    /// The solved board of this size.
    ///
    /// ```
    /// assert_eq!(tilebatch::Goal::Spiral.to_board(3, 3)?.to_string(), "1 2 3/8 0 4/7 6 5");
    /// # Ok::<(), tilebatch::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the size is out of range, or the goal is a board of another size.
    pub fn to_board(&self, rows: usize, cols: usize) -> Result<Board, Error> {
        goal_for(Shape::new(rows, cols).map_err(Error::from_board)?, self)
    }
}

/// Reads `last`, `first` or `spiral` in any letter case, or a board.
///
/// ```
/// use tilebatch::Goal;
///
/// assert_eq!("first".parse(), Ok(Goal::First));
/// assert!(matches!("1 2/0 3".parse(), Ok(Goal::Board(_))));
/// ```
impl FromStr for Goal {
    type Err = Error;

    fn from_str(text: &str) -> Result<Goal, Error> {
        match Goal::named(text.trim().as_bytes()) {
            Some(goal) => Ok(goal),
            None => Ok(Goal::from(text.parse::<Board>()?)),
        }
    }
}

/// Reads the letter that `Display` writes, or the word that it stands for, in any letter case.
///
/// ```
/// use tilebatch::Move;
///
/// assert_eq!("u".parse(), Ok(Move::Up));
/// assert_eq!("Left".parse(), Ok(Move::Left));
/// ```
impl FromStr for Move {
    type Err = Error;

    fn from_str(text: &str) -> Result<Move, Error> {
        match text.trim().to_ascii_lowercase().as_str() {
            "d" | "down" => Ok(Move::Down),
            "l" | "left" => Ok(Move::Left),
            "r" | "right" => Ok(Move::Right),
            "u" | "up" => Ok(Move::Up),
            _ => Err(Error::InvalidMove(text::excerpt(text.as_bytes()))),
        }
    }
}

/// Whether the goal can be reached from the board. It counts inversions, and never searches.
///
/// ```
/// use tilebatch::{Goal, is_solvable};
///
/// assert!(is_solvable(&"2 3 4 1 5 x 7 6 8".parse()?, &Goal::Last)?);
/// assert!(!is_solvable(&"2 1 3 4 5 6 7 8 x".parse()?, &Goal::Last)?);
/// # Ok::<(), tilebatch::Error>(())
/// ```
///
/// # Errors
///
/// If the goal is a board of another shape.
pub fn is_solvable(board: &Board, goal: &Goal) -> Result<bool, Error> {
    Ok(board::is_solvable(board, &goal_for(board.shape(), goal)?))
}

pub(super) fn goal_for(shape: Shape, goal: &Goal) -> Result<Board, Error> {
    goal.board(shape).map_err(Error::from_board)
}
