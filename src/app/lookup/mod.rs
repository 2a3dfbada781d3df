//! Blocks of boards straight to the answers in a distance table. Every shortcut past the general
//! reader, the solver and the general writer lives here, and each gives the bytes that they would.
//!
//! The general reader parses a row, and a `template` is learnt from that `example`: which bytes
//! are fixed, which are cells, and where `free` text such as an id may stand. `block` then matches
//! rows against the template and looks their boards up, and `emit` writes the rows out with their
//! `results`. A row that does not fit goes back to the general reader, so this path never has to
//! explain an error. `skip` uses the same templates to find where rows end.
//!
//! What follows from a distance alone is rendered once for each distance, in `texts`. `solve`
//! appends those texts to its rows, `generate` to the boards that it draws, and `check` compares
//! them with the counts that it is given.

mod block;
mod emit;
mod example;
mod free;
mod results;
mod skip;
mod template;
mod texts;

pub use block::{BLOCK_ROWS, Block, BlockReader, GoalTables};
pub use emit::BlockWriter;
pub use example::Example;
pub use results::ResultTexts;
pub use skip::RowSkipper;
pub use template::{LearningPace, Template};
pub use texts::{GeneratedRows, TextByDistance};
