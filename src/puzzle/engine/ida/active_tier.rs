//! The tier that searches are using, and the rule for leaving it.
//!
//! A higher tier is taken up once the searching done without it has cost as much as loading or
//! building it would, which at worst doubles the best possible time. It is taken up sooner if the
//! boards still to come make that certain.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::policy::SearchPolicy;
use super::tier_tables::{Upgrade, node_cost};
use crate::puzzle::tables::patterns::{Database, Tier};

/// Fewer finished boards than this say too little about the rest to justify a build.
const MIN_BOARDS_FOR_FORECAST: u64 = 8;
/// A forecast can justify a load once searches have cost that load divided by this.
const LOAD_FORECAST_DIVISOR: u64 = 4;

/// The databases in use for one shape and goal, and the work that has been done with them.
pub struct ActiveTier {
    /// This is empty at first, when searches use linear conflicts instead.
    pub databases: Vec<Arc<Database>>,
    /// The higher tiers that fit in memory, lowest first.
    upgrades: Vec<Upgrade>,
    search_cost: AtomicU64,
    finished_boards: AtomicU64,
    easy_boards: AtomicU64,
    /// Once this is set, searches should stop and move to a higher tier.
    outgrown: AtomicBool,
}

impl ActiveTier {
    pub fn new(databases: Vec<Arc<Database>>, upgrades: Vec<Upgrade>) -> ActiveTier {
        ActiveTier {
            databases,
            upgrades,
            search_cost: AtomicU64::new(0),
            finished_boards: AtomicU64::new(0),
            easy_boards: AtomicU64::new(0),
            outgrown: AtomicBool::new(false),
        }
    }

    pub fn is_outgrown(&self) -> bool {
        self.outgrown.load(Relaxed)
    }

    pub fn mark_outgrown(&self) {
        self.outgrown.store(true, Relaxed);
    }

    /// Records some searching, and tells whether the search should stop to change tiers.
    pub fn record_nodes(&self, nodes: u64, policy: &SearchPolicy<'_>) -> bool {
        if self.upgrades.is_empty() {
            return false;
        }
        self.search_cost.fetch_add(nodes * node_cost(&self.databases), Relaxed);
        if self.worthwhile_tier(policy).is_some() {
            self.mark_outgrown();
        }
        self.is_outgrown()
    }

    pub fn record_finished_board(&self) {
        self.finished_boards.fetch_add(1, Relaxed);
    }

    /// Records boards that cost next to nothing, which lowers the forecast for those to come.
    pub fn record_easy_boards(&self, boards: u64) {
        self.easy_boards.fetch_add(boards, Relaxed);
    }

    /// Gives the tier to move to once this one is outgrown. The forecast may have fallen since
    /// then, so that none seems worthwhile any more, and in that case it is the next one up.
    pub fn next_tier(&self, policy: &SearchPolicy<'_>) -> Option<Tier> {
        match self.worthwhile_tier(policy) {
            Some(tier) => Some(tier),
            None => self.upgrades.first().map(|upgrade| upgrade.tier),
        }
    }

    /// Finds the highest tier that has become worth its cost.
    fn worthwhile_tier(&self, policy: &SearchPolicy<'_>) -> Option<Tier> {
        let spent = self.search_cost.load(Relaxed);
        let finished = self.finished_boards.load(Relaxed);
        let ahead = policy.boards_ahead.load(Relaxed);
        let seen = finished + self.easy_boards.load(Relaxed);
        // To be cautious, the boards to come count for half of the average so far.
        let forecast = (spent / (seen + 1)).saturating_mul(ahead) / 2;
        // A table that comes just as the time runs out would only delay the result, so it may cost
        // at most half of the time that all the boards are allowed.
        let boards = u128::from(finished) + u128::from(ahead) + 1;
        let max_cost = match policy.time_limit {
            Some(limit) => limit.as_nanos().saturating_mul(boards) / 2,
            None => u128::MAX,
        };

        for (index, upgrade) in self.upgrades.iter().enumerate().rev() {
            let trusts_forecast = if upgrade.is_stored {
                spent >= self.upgrades[0].cost.min(upgrade.cost) / LOAD_FORECAST_DIVISOR
            } else {
                // Work on this tier says little about what a build two tiers up would save.
                let has_cheaper_below =
                    self.upgrades[..index].iter().any(|lower| lower.cost < upgrade.cost);
                !has_cheaper_below && finished >= MIN_BOARDS_FOR_FORECAST
            };
            let cost_without = if trusts_forecast { spent.saturating_add(forecast) } else { spent };
            if cost_without >= upgrade.cost && u128::from(upgrade.cost) <= max_cost {
                return Some(upgrade.tier);
            }
        }
        None
    }
}
