//! Seeded sampling of boards. No I/O.
//!
//! The same seed and request must give the same boards in every release. So the order of random
//! draws here, the numbering of boards by `Graph::index` and every constant in this module are
//! frozen, and `tests/suite/generate.rs` pins them.

mod error;
mod large_boards;
mod plan;
mod population;
mod random;

pub use error::GenerateError;
pub use plan::{MAX_DEPTH, Plan, Request, boards};
pub use population::{Draw, Population};
