//! Blocks of boards straight to the answers in a distance table. Every shortcut past the general
//! reader, the solver and the general writer lives here, and each gives the bytes that they would.
//!
//! The general reader parses a row, and a `Template` is learnt from that `example`: which bytes
//! are fixed, which are cells, and where `free` text such as an id may stand. `probe` tries the
//! template on the general reader. `scan` then matches rows against it and gathers their cells with
//! a shuffle, `rank` validates and ranks 32 boards at a time, and `emit` writes the rows out in
//! `parts`. A row that does not fit goes back to the general reader, so this path never has to
//! explain an error. `skip` uses the same templates to find where rows end.
//!
//! What follows from a distance alone is rendered once for each distance, in `TextByDistance`.
//! `solve` appends those texts to its rows, `generate` to the boards that it draws, and `check`
//! compares them with the counts that it is given.

mod block;
mod emit;
mod example;
mod free;
mod generated;
mod goals;
mod pace;
mod parts;
mod probe;
mod results;
mod row_end;
mod scan;
mod skip;
mod survey;
mod template;
mod texts;

pub use self::{
    block::{Block, BlockReader},
    example::Example,
    generated::GeneratedRows,
    goals::GoalTables,
    pace::LearningPace,
    results::{BlockWriter, ResultTexts},
    scan::BLOCK_ROWS,
    skip::RowSkipper,
    template::Template,
};

pub use texts::TextByDistance;
