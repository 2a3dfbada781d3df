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
#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "for the command"))]
mod options;
mod outcome;
mod shallow;
#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "for the command"))]
mod solver;
mod table_cache;
#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "for the command"))]
pub mod threads;

pub use approximate::{EffortLevel, MAX_ALWAYS_OPTIMAL_CELLS};
pub use complete_tables::look_up_count;
pub use options::{CancelToken, SolverOptions};
pub use outcome::{Detail, Outcome, SolveError, Status};
pub use solver::{Puzzle, Solver};
#[cfg_attr(not(feature = "cli"), allow(unused_imports, reason = "for the command"))]
pub use {
    options::{Engine, Event},
    solver::CostEstimate,
};
