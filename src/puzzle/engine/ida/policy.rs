use std::sync::atomic::AtomicU64;
use std::time::Duration;

use crate::puzzle::engine::cancel::CancelToken;
use crate::puzzle::engine::table_cache::TableCache;
use crate::puzzle::tables::patterns::Tier;

/// What the solver tells a search about the time and the tables that it may use.
pub struct SearchPolicy<'a> {
    pub cache: &'a TableCache,
    /// If this is set, searches use this tier from the start, however little work there is.
    pub forced_tier: Option<Tier>,
    /// How long the search for one board may take.
    pub time_limit: Option<Duration>,
    /// The search gives up once it has proved that no path is as short as this.
    pub ceiling: usize,
    /// How many more boards the run expects.
    pub boards_ahead: &'a AtomicU64,
    /// How many boards were answered without a search of this kind since the last one.
    pub easy_boards: u64,
    pub cancel: &'a CancelToken,
}
