//! What a solver tells its observer about work that is slow.

use std::io;
use std::sync::Arc;

use crate::puzzle::board::Shape;
use crate::puzzle::store::{Key, Store};

pub enum Event<'a> {
    /// A table is being built. `done` is roughly the share that is finished, and stays below 1.
    Building { table: &'a Key, done: f64 },
    /// The table that was being built is finished, or given up.
    Built,
    /// Another process has held the store's lock for a while. This one waits, but not for ever.
    Waiting { store: &'a Store },
    /// A board's search is slow, and has proved that it takes at least this many moves.
    Searching { bound: usize },
    /// A search that was slow has ended.
    Searched,
    /// The tables for short paths do not fit in the budget, so the paths are other and longer ones.
    ApproximatingWithoutTables { shape: Shape },
    /// The large tier was asked for and needs this much memory, so the medium one stands in for it.
    LargeTierOverBudget { shape: Shape, megabytes: u64 },
    /// A finished table could not be written to the store. It is still used from memory.
    NotSaved { store: &'a Store, error: &'a io::Error },
}

/// A function that is told of every event. It may be called from any thread.
pub type Observer = Arc<dyn Fn(Event<'_>) + Send + Sync>;
