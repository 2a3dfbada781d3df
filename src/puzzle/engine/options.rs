use std::num::NonZeroUsize;
use std::time::Duration;

use super::cancel::CancelToken;
use super::event::Observer;
use crate::puzzle::store::Store;
use crate::puzzle::tables::patterns::Tier;

/// The method by which a solver finds its answers. All of them give the same answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Engine {
    /// Take the cheapest method for the boards at hand.
    #[default]
    Auto,
    /// Search from both ends for each board. This takes boards of up to 12 cells.
    Bfs,
    /// Search once from the goal, then look up each board. This takes boards of up to 12 cells.
    Table,
    /// Run IDA* with pattern databases. This takes boards of any size.
    Ida,
}

/// Everything that can be chosen about a solver.
#[derive(Clone, Default)]
pub struct SolverOptions {
    pub engine: Engine,
    /// The pattern databases that IDA* must use. By default it moves up as they become worthwhile.
    pub tier: Option<Tier>,
    /// How long the search for one board may take, not counting the time spent on tables.
    pub time_limit: Option<Duration>,
    /// How many bytes the large tables and buffers may take. The default is half of the memory
    /// that is free.
    pub memory: Option<u64>,
    /// Where large tables are kept between runs. By default they are kept in memory only.
    pub store: Option<Store>,
    pub observer: Option<Observer>,
    /// The size of a pool of the solver's own. By default it uses the rayon pool of its caller.
    pub threads: Option<NonZeroUsize>,
    pub cancel: CancelToken,
}
