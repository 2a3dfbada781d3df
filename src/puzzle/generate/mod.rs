//! Seeded sampling of boards. No I/O.
//!
//! The same seed and request must give the same boards in every release. So the order of random
//! draws here, the numbering of boards by `Graph::index` and every constant in this module are
//! frozen, and `tests/suite/generate.rs` pins them.

mod board_set;
mod depths;
mod error;
mod large_boards;
mod plan;
mod population;
mod random;
mod request;

pub use board_set::BoardSet;
pub use depths::{Depths, MAX_DEPTH};
pub use error::GenerateError;
pub use plan::{Plan, boards, for_each_board};
pub use population::{Draw, Population};
pub use request::{Amount, MAX_WALK, Request, Solvable};
