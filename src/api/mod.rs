//! What the crate offers to other programs, as a thin layer over the modules that the command uses.

mod boards;
mod checking;
mod counting;
mod error;
mod paths;
mod sampling;
mod solving;

pub use boards::is_solvable;
pub use checking::{CheckOptions, Checked};
pub use counting::Count;
pub use error::Error;
pub use sampling::Sample;
pub use solving::default_cache_dir;
