//! Ranking, and the tables indexed by rank. No I/O.

mod distances;
mod graph;
mod memory;
pub mod order;
pub mod patterns;

pub use distances::Distances;
pub use graph::{Graph, MAX_GRAPH_CELLS, State};
pub use memory::{BuildProgress, Memory};
