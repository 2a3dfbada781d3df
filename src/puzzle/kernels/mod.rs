//! Many small boards at a time, validated and ranked in vector lanes, for a table of distances.

mod flat;
mod lanes;
mod rank;

pub use flat::{Distance, FlatLookup, NotABoard};
pub use lanes::{Bytes, Cpu, Kernel, LANES, Lanes, Portable, window, within_quotes};
pub use rank::{Alphabet, MAX_RANKED_CELLS, OwnGoals, Ranker};
