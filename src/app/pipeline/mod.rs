//! The ordered, bounded, parallel run over rows, which every command with many boards uses.
//!
//! `ordered` is the scheduler, and knows nothing of boards. `rows` runs it over an input: `chunks`
//! and `selection` cut the input into pieces, a `worker` reads and solves each, and the command's
//! `handler` and sink take the results.

mod chunks;
mod context;
mod error;
mod handler;
mod ordered;
mod rows;
mod selection;
mod tally;
mod worker;

pub use context::{Console, Context, Remark, Tuning};
pub use handler::{BatchOrigin, BatchSink, Needs, RowHandler};
pub use ordered::{Commit, Job, Part, run_ordered};
pub use rows::{ALL_ROWS, solve_rows};
pub use tally::Tally;
