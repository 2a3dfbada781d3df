//! The pattern databases of each tier: what they cost in time and memory, and how to get them.

use std::sync::Arc;

use crate::puzzle::board::Shape;
use crate::puzzle::engine::error::SolveError;
use crate::puzzle::engine::event::Event;
use crate::puzzle::engine::table_cache::{MEGABYTE, TableCache};
use crate::puzzle::engine::threads;
use crate::puzzle::store::Key;
use crate::puzzle::tables::patterns::{Database, Pattern, PatternLayout, Tier};

// These costs are in nanoseconds of one core. Only their ratios matter.
const NODE_COST: u64 = 20;
/// A node costs this much on a board of more than `MAX_CHEAP_CELLS`, once it has databases.
const LARGE_BOARD_NODE_COST: u64 = 40;
const MAX_CHEAP_CELLS: usize = 20;
const BUILD_COST_PER_ENTRY: u64 = 6;
const BUILD_COST_PER_DATABASE: u64 = 5_000_000;
const LOAD_COST_PER_KILOBYTE: u64 = 350;
const LAYOUT_COST_PER_SET: u64 = 100;

const ENTRIES_PER_BYTE: u64 = 8;
const ENTRIES_PER_KILOBYTE: u64 = 1000 * ENTRIES_PER_BYTE;

/// The tiers of one standard shape and goal. Tiers can have patterns in common, so several methods
/// take the databases that are already `loaded`, which need not be paid for again.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct TierTables {
    pub shape: Shape,
    /// The blank's goal cell.
    pub home: usize,
}

/// A tier that fits in memory, and what it would cost to get its databases.
#[derive(Clone, Copy)]
pub struct Upgrade {
    pub tier: Tier,
    pub cost: u64,
    /// Whether all of its databases can be loaded, so that none has to be built.
    pub is_stored: bool,
}

impl TierTables {
    /// Gives the tier that serves a request for `wanted`. A catalogue only adds to the medium tier,
    /// so if it does not fit in the budget, that tier stands in for it and the observer is told.
    pub fn tier_for(self, wanted: Tier, cache: &TableCache) -> Option<Tier> {
        let tier = self.nearest_tier(wanted)?;
        let fits = |tier: Tier| cache.has_room(self.peak_bytes(tier, &[], cache));
        if tier.catalogue(self.shape, self.home).is_none() || fits(tier) {
            return Some(tier);
        }
        if fits(Tier::Medium) {
            let megabytes = self.peak_bytes(tier, &[], cache) / MEGABYTE;
            cache.notify(Event::LargeTierOverBudget { shape: self.shape, megabytes });
        }
        Some(Tier::Medium)
    }

    /// Gives the highest tier that the shape has up to `wanted`, or else its lowest.
    fn nearest_tier(self, wanted: Tier) -> Option<Tier> {
        let mut nearest = None;
        for tier in Tier::ALL {
            let exists = !tier.patterns(self.shape, self.home).is_empty();
            if exists && (tier <= wanted || nearest.is_none()) {
                nearest = Some(tier);
            }
        }
        nearest
    }

    /// Prices a move to `tier`, unless it has nothing new or does not fit in the budget.
    pub fn upgrade(
        self,
        tier: Tier,
        loaded: &[Arc<Database>],
        cache: &TableCache,
    ) -> Option<Upgrade> {
        let patterns = self.missing_patterns(tier, loaded);
        if patterns.is_empty() || !cache.has_room(self.peak_bytes(tier, loaded, cache)) {
            return None;
        }
        let mut upgrade = Upgrade { tier, cost: 0, is_stored: true };
        for (index, &pattern) in patterns.iter().enumerate() {
            let entries = pattern.estimated_entries();
            if cache.is_stored(&Key::Pattern(pattern)) {
                upgrade.cost += entries / ENTRIES_PER_KILOBYTE * LOAD_COST_PER_KILOBYTE;
            } else {
                upgrade.cost += entries * BUILD_COST_PER_ENTRY + BUILD_COST_PER_DATABASE;
                upgrade.is_stored = false;
            }
            // Patterns of one size share their layout.
            if patterns[..index].iter().all(|earlier| earlier.len() != pattern.len()) {
                upgrade.cost += pattern.sets() as u64 * LAYOUT_COST_PER_SET;
            }
        }
        Some(upgrade)
    }

    /// Gets all the databases of a tier. It fails only if they do not fit in the budget.
    pub fn load_or_build(
        self,
        tier: Tier,
        loaded: &[Arc<Database>],
        cache: &TableCache,
    ) -> Result<Vec<Arc<Database>>, SolveError> {
        if !cache.has_room(self.peak_bytes(tier, loaded, cache)) {
            return Err(self.over_budget(tier, cache));
        }
        threads::in_build_pool(|| {
            let mut databases = Vec::new();
            for pattern in tier.patterns(self.shape, self.home) {
                if let Some(database) = find_database(loaded, pattern) {
                    databases.push(database.clone());
                } else if let Some(database) = load_or_build_database(pattern, &databases, cache) {
                    databases.push(Arc::new(database));
                } else {
                    return Err(self.over_budget(tier, cache));
                }
            }
            Ok(databases)
        })
    }

    /// Puts the databases of every tier up to `highest` in the store, and keeps none in memory.
    pub fn store_up_to(self, highest: Tier, cache: &TableCache) -> Result<(), SolveError> {
        for tier in Tier::ALL.into_iter().filter(|&tier| tier <= highest) {
            for database in self.load_or_build(tier, &[], cache)? {
                cache.release(database.layout.bytes() as u64);
            }
        }
        Ok(())
    }

    fn over_budget(self, tier: Tier, cache: &TableCache) -> SolveError {
        let megabytes = self.peak_bytes(tier, &[], cache) / MEGABYTE;
        SolveError::PatternsOverBudget { shape: self.shape, megabytes }
    }

    fn missing_patterns(self, tier: Tier, loaded: &[Arc<Database>]) -> Vec<Pattern> {
        let mut patterns = tier.patterns(self.shape, self.home);
        patterns.retain(|&pattern| find_database(loaded, pattern).is_none());
        patterns
    }

    /// Estimates the most memory that getting a tier takes. That is all of its missing databases,
    /// and the scratch space for the largest one that has to be built.
    fn peak_bytes(self, tier: Tier, loaded: &[Arc<Database>], cache: &TableCache) -> u64 {
        let mut total = 0;
        let mut largest_to_build = 0;
        for pattern in self.missing_patterns(tier, loaded) {
            let bytes = pattern.estimated_entries() / ENTRIES_PER_BYTE;
            total += bytes;
            if !cache.is_stored(&Key::Pattern(pattern)) {
                largest_to_build = largest_to_build.max(bytes);
            }
        }
        total + largest_to_build * (PatternLayout::BUILD_OVERHEAD - 1)
    }
}

/// Gives the cost of one node of a search with these databases.
pub fn node_cost(databases: &[Arc<Database>]) -> u64 {
    match databases.first() {
        Some(first) if first.layout.pattern.shape.cells() > MAX_CHEAP_CELLS => {
            LARGE_BOARD_NODE_COST
        }
        _ => NODE_COST,
    }
}

fn find_database(databases: &[Arc<Database>], pattern: Pattern) -> Option<&Arc<Database>> {
    databases.iter().find(|database| database.layout.pattern == pattern)
}

/// Gets one database. It shares its layout with one of the `others` if it can.
fn load_or_build_database(
    pattern: Pattern,
    others: &[Arc<Database>],
    cache: &TableCache,
) -> Option<Database> {
    let reused = others.iter().find_map(|other| other.layout.reused_for(pattern));
    let layout = reused.unwrap_or_else(|| PatternLayout::new(pattern));
    let peak_bytes = layout.bytes() as u64 * PatternLayout::BUILD_OVERHEAD;
    let key = Key::Pattern(pattern);
    let bits =
        cache.load_or_build(&key, layout.bytes(), peak_bytes, |progress| layout.build(progress))?;
    Some(Database::new(layout, bits))
}
