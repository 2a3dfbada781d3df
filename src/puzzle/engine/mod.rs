//! The engines behind one interface, and the choice among them.
//!
//! Tables are shared and immutable; scratch space belongs to one thread.

mod approximate;
mod beam;
mod bfs;
mod complete_tables;
mod ida;
mod memory_limits;
mod nodes;
mod optimal_paths;
mod options;
mod outcome;
mod shallow;
mod solver;
mod table_cache;
pub mod threads;

pub use approximate::{EffortLevel, MAX_ALWAYS_OPTIMAL_CELLS};
pub use options::{CancelToken, Engine, Event, SolverOptions};
pub use outcome::{Detail, Outcome, SolveError, Status};
pub use solver::{CostEstimate, Solver};
