//! The two parts that a command brings to a run over rows.

use super::tally::Tally;
use crate::app::diagnostic::{Cause, Diagnostic};
use crate::app::lookup::{Block, Template};
use crate::app::read::Row;
use crate::app::read::records::Cursor;
use crate::app::write::{OutputKind, WriteError};
use crate::puzzle::engine::{Detail, EffortLevel, Outcome};

/// Turns solved rows into batches, on any thread and in any order.
pub trait RowHandler: Sync {
    /// It gathers the rows of one piece of the input, and is then used again.
    type Batch: Default + Send;
    /// What the handler has learnt in order to take the blocks of one template.
    type BlockHandler;

    fn needs(&self) -> Needs;

    fn add_solved(
        &self,
        row: &Row,
        outcome: &Outcome,
        batch: &mut Self::Batch,
    ) -> Result<(), WriteError>;

    /// Adds a row that has no result. It is called only if `Needs::keeps_invalid_rows`.
    fn add_invalid(
        &self,
        row: &Row,
        problem: &Cause,
        batch: &mut Self::Batch,
    ) -> Result<(), WriteError>;

    /// Prepares for rows like the template's example, `row`, which lies in `bytes`.
    fn learn(&self, template: &Template, row: &Row, bytes: &[u8]) -> Option<Self::BlockHandler>;

    /// Adds the block's first rows, and returns how many.
    fn add_block(
        &self,
        learnt: &Self::BlockHandler,
        block: &Block<'_>,
        batch: &mut Self::Batch,
    ) -> usize;
}

/// What a handler asks of the run.
#[derive(Clone, Copy)]
pub struct Needs {
    pub detail: Detail,
    /// How the rows' own fields will be written.
    pub output: OutputKind,
    /// The tally is to count the boards at each depth.
    pub counts_depths: bool,
    /// A board with more cells than this is not searched. Its outcome is only a bound.
    pub most_cells_searched: usize,
    /// Large boards get short paths, found with this effort.
    pub approximate: Option<EffortLevel>,
    /// The user is to hear at once of a board that the time limit leaves without a path.
    pub notes_time_limit: bool,
    /// A malformed row does not end the run.
    pub keeps_invalid_rows: bool,
}

/// Takes the batches one at a time, in the order of the input.
pub trait BatchSink<Batch>: Send {
    type Error: From<Diagnostic> + Send;

    /// It must leave the batch empty.
    fn accept(&mut self, batch: &mut Batch, origin: BatchOrigin<'_>) -> Result<(), Self::Error>;
}

/// Where in the input a batch comes from.
pub struct BatchOrigin<'a> {
    pub rows: Cursor<'a>,
    /// The line on which the rows start.
    pub line: u64,
    /// The offset at which they end. There is none if a row among them ends the run.
    pub end: Option<u64>,
    /// It covers this input's rows up to the batch's last.
    pub tally: &'a Tally,
}
