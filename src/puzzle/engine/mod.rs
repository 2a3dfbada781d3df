//! The engines behind one interface, and the choice among them.
//!
//! Tables are shared and immutable; scratch space belongs to one thread.

mod address_space;
mod approximate;
mod beam;
mod bfs;
mod cancel;
mod complete_tables;
mod effort;
mod error;
mod event;
mod free_memory;
mod ida;
mod line;
mod move_bits;
mod optimal_paths;
mod options;
mod outcome;
mod shallow;
mod solver;
mod table;
mod table_cache;
pub mod threads;
mod views;

pub use approximate::{EffortLevel, MAX_ALWAYS_OPTIMAL_CELLS};
pub use cancel::CancelToken;
pub use effort::CostEstimate;
pub use error::SolveError;
pub use event::Event;
pub use options::{Engine, SolverOptions};
pub use outcome::{Detail, Outcome, Status};
pub use solver::Solver;
