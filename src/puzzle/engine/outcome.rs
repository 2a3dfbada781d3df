//! What a search is asked to find, what it finds, and why it may fail.

use crate::puzzle::board::{Move, Shape};
use crate::puzzle::tables::MAX_GRAPH_CELLS;

/// How much a search has to find out. Each level includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    /// Find the least number of moves.
    Count,
    /// Find the optimal path that comes first in dictionary order.
    Path,
    /// Find every move that starts an optimal path.
    FirstMoves,
    /// Count the optimal paths.
    Solutions,
}

/// How the attempt to solve a board ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// The board takes exactly this many moves.
    Solved(u32),
    /// No moves lead to the goal.
    Unsolvable,
    /// The search ran out of time or was cancelled. No path is shorter than `bound`.
    Limit { bound: u32 },
}

/// What solving one board found.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub(crate) status: Status,
    pub(crate) path: Vec<Move>,
    /// Every optimal first move, in dictionary order.
    pub(crate) first: Vec<Move>,
    /// The number of optimal paths, if `Detail::Solutions` asked for it.
    pub(crate) solutions: u64,
    /// The number of boards that the search generated.
    pub(crate) nodes: u64,
    /// The last level that was worked out, if the time ran out after the moves were proven.
    pub(crate) cut_short_after: Option<Detail>,
    /// A path that is not known to be optimal. Only a status of `Limit` has one, so that its length
    /// cannot be mistaken for the count.
    pub(crate) short_path: Option<Vec<Move>>,
}

impl Outcome {
    pub(crate) fn new(status: Status) -> Outcome {
        Outcome {
            status,
            path: Vec::new(),
            first: Vec::new(),
            solutions: 0,
            nodes: 0,
            cut_short_after: None,
            short_path: None,
        }
    }

    /// Whether the goal can be reached at all.
    pub fn is_solvable(&self) -> bool {
        self.status != Status::Unsolvable
    }

    /// The least number of moves, if the board was solved.
    pub fn moves(&self) -> Option<u32> {
        match self.status {
            Status::Solved(moves) => Some(moves),
            _ => None,
        }
    }

    /// The best proven lower bound on the moves: `moves` itself, unless the search was cut short.
    pub fn bound(&self) -> Option<u32> {
        match self.status {
            Status::Solved(bound) | Status::Limit { bound } => Some(bound),
            Status::Unsolvable => None,
        }
    }

    /// The optimal path that comes first in dictionary order, if the board was solved. After
    /// [`Solver::approximate`](crate::Solver::approximate) it may be any optimal path.
    pub fn path(&self) -> Option<&[Move]> {
        match self.status {
            Status::Solved(_) => Some(&self.path),
            _ => None,
        }
    }

    /// The path that was found, whether or not it is optimal.
    /// [`Solver::approximate`](crate::Solver::approximate) finds one for every solvable board.
    ///
    /// ```
    /// use tilebatch::{Goal, Move, Solver};
    ///
    /// let outcome = Solver::new().approximate(&"1 2/0 3".parse()?, &Goal::Last, 2)?;
    /// assert_eq!(outcome.short_path(), Some(&[Move::Right][..]));
    /// # Ok::<(), tilebatch::Error>(())
    /// ```
    pub fn short_path(&self) -> Option<&[Move]> {
        self.path().or(self.short_path.as_deref())
    }

    /// True if the time ran out before all that was asked for had been found.
    pub(crate) fn has_reached_limit(&self) -> bool {
        match self.status {
            Status::Limit { .. } => self.short_path.is_none(),
            Status::Solved(_) | Status::Unsolvable => self.cut_short_after.is_some(),
        }
    }
}

/// Why a solver could not take on a board. Neither an unsolvable board nor a search that runs out
/// of time is an error.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SolveError {
    #[error("this engine takes up to {MAX_GRAPH_CELLS} cells, and the board is {shape}")]
    TooLargeForEngine { shape: Shape },
    #[error("{shape} has no complete table")]
    NoCompleteTable { shape: Shape },
    #[error(
        "a complete table for {MAX_GRAPH_CELLS} cells needs {megabytes} MB, \
         which is over the memory budget"
    )]
    CompleteTableOverBudget { megabytes: u64 },
    #[error("these {shape} tables need about {megabytes} MB, which is over the memory budget")]
    PatternsOverBudget { shape: Shape, megabytes: u64 },
    #[error("the breadth-first search for this board goes over the memory budget")]
    SearchOverBudget,
    #[error("the system has no memory for a table")]
    OutOfMemory,
    #[error("cannot start threads: {0}")]
    Threads(PoolError),
}

/// Why a pool with the wanted number of threads is not available.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PoolError {
    /// The system would not start the threads. Its error is kept as text, as it cannot be cloned.
    #[error("{reason}")]
    Refused { reason: String },
    #[error("a pool of {running} is already running, and cannot become one of {wanted}")]
    AlreadyRunning { running: usize, wanted: usize },
}
