use crate::puzzle::board::Shape;
use crate::puzzle::tables::MAX_GRAPH_CELLS;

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
