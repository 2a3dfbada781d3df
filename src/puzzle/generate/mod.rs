//! Seeded sampling of boards. No I/O.
//!
//! The same seed and request must give the same boards in every release. So the order of random
//! draws here, the numbering of boards by `Graph::index` and every constant in this module are
//! frozen, and `tests/suite/generate.rs` pins them.

mod boards;
mod draw;
mod error;
mod exact_depth;
mod layers;
mod numbering;
mod plan;
mod population;
mod random;

pub use boards::{MAX_DEPTH, boards};
pub use draw::Draw;
pub use error::GenerateError;
pub use plan::{Plan, Request};
pub use population::Population;
