//! Why boards could not be generated.

use std::fmt;

use super::depths::Depths;
use crate::puzzle::board::{Board, Shape};
use crate::puzzle::engine::SolveError;
use crate::puzzle::tables::MAX_GRAPH_CELLS;

/// Why the boards that were asked for could not be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum GenerateError {
    #[error(transparent)]
    Solve(#[from] SolveError),
    /// A generated board could not be solved in time. Leaving it out would bias the set.
    #[error("the search for {board} reached the time limit")]
    TimeLimit { board: Box<Board> },
    #[error("the search for a board of depth {depth} reached the time limit")]
    DepthTimeLimit { depth: usize },
    #[error(
        "found no {shape} board of depth {depth}, and none deeper than {reached}, \
         in {searches} searches"
    )]
    DepthNotFound { shape: Shape, depth: usize, reached: usize, searches: usize },
    #[error(
        "every board can be listed only up to {MAX_GRAPH_CELLS} cells, and {shape} has {}",
        shape.cells()
    )]
    TooManyToList { shape: Shape },
    #[error("{0}")]
    NotEnoughBoards(Box<Shortage>),
    /// The boards of a depth could not be counted, and new ones stopped turning up.
    #[error("found only {found} different boards")]
    TooManyRepeats { found: usize },
    /// The boards of a class could not be counted, and only excluded ones turned up.
    #[error("found no board that is not excluded")]
    OnlyExcluded,
    #[error("there is not enough memory for so many boards")]
    OutOfMemory,
}

/// A request for more boards of some kind than there are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shortage {
    pub wanted: u64,
    pub existing: u64,
    pub shape: Shape,
    pub solvable: bool,
    pub has_exclusions: bool,
    /// The depths that the boards were to have, if any were asked for.
    pub depths: Option<Depths>,
    /// No board of the shape is deeper than this, where that is known.
    pub deepest: Option<usize>,
}

impl fmt::Display for Shortage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = if self.solvable { "solvable" } else { "unsolvable" };
        write!(f, "cannot make {} {kind} {} boards", self.wanted, self.shape)?;
        if let Some(depths) = &self.depths {
            write!(f, " of depth {depths}")?;
        }
        let verb = if self.existing == 1 { "is" } else { "are" };
        write!(f, ": there {verb} {}", self.existing)?;
        if self.has_exclusions {
            write!(f, " besides the excluded ones")?;
        }
        if self.existing == 0
            && self.depths.is_some()
            && let Some(deepest) = self.deepest
        {
            write!(f, "; none takes more than {deepest} moves")?;
        }
        Ok(())
    }
}
