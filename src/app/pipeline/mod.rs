//! The ordered, bounded, parallel run over rows, which every command with many boards uses.
//!
//! `ordered` is the scheduler, and knows nothing of boards. `rows` runs it over an input: `chunks`
//! cuts the input into pieces, a `worker` reads and solves each for the command's `RowHandler`,
//! and the command's `BatchSink` takes the results in order.

mod chunks;
mod context;
mod ordered;
mod rows;
mod tally;
mod worker;

pub use context::{Console, Context, Remark, Tuning};
pub use ordered::{Commit, Job, Part, run_ordered};
pub use rows::{ALL_ROWS, BatchOrigin, BatchSink, solve_rows};
pub use tally::Tally;
pub use worker::{Needs, RowHandler};
