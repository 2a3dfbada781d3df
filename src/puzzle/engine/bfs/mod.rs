//! Breadth-first search from both ends, on ranks.

mod buffers;
mod search;
mod side;

pub use buffers::BfsBuffers;
pub use search::solve;
