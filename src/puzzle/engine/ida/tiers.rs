//! Hands each search the pattern databases for its shape and goal.
//!
//! Searches start with none. When they have outgrown the tier that is active, the next search to
//! ask gets the databases of a higher one, for itself and for all the others.
//! `TierTables` knows what each tier costs in time and memory, and how to get it.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::lanes::Views;
use crate::puzzle::board::Shape;
use crate::puzzle::engine::options::{CancelToken, Event};
use crate::puzzle::engine::outcome::SolveError;
use crate::puzzle::engine::table_cache::{MEGABYTE, TableCache};
use crate::puzzle::engine::threads;
use crate::puzzle::tables::patterns::{Database, Pattern, PatternLayout, Tier};

/// The selector of each shape and goal that a solver has met.
#[derive(Default)]
pub struct TierSelectors {
    by_goal: Mutex<BTreeMap<TierTables, Arc<TierSelector>>>,
    /// The databases of all the active tiers, each as often as it is in use. Goals share them.
    in_use: Mutex<Vec<Arc<Database>>>,
    /// Until this is true, a run of easy boards can ask for views without taking a lock.
    has_any_views: AtomicBool,
}

/// The keeper of the active tier for one standard shape and goal.
pub struct TierSelector {
    tables: TierTables,
    active: Mutex<Arc<ActiveTier>>,
    has_views: AtomicBool,
}

impl TierSelectors {
    /// Returns true if this shape and goal have `Views`. It does not wait for a build.
    pub fn has_views(&self, shape: Shape, home: usize) -> bool {
        if !self.has_any_views.load(Relaxed) {
            return false;
        }
        let selectors = self.by_goal.lock().expect("no search has panicked");
        let selector = selectors.get(&TierTables { shape, home });
        selector.is_some_and(|selector| selector.has_views.load(Relaxed))
    }

    pub fn get(&self, shape: Shape, home: usize, policy: &SearchPolicy<'_>) -> Arc<TierSelector> {
        let tables = TierTables { shape, home };
        let mut selectors = self.by_goal.lock().expect("no search has panicked");
        selectors
            .entry(tables)
            .or_insert_with(|| Arc::new(TierSelector::new(tables, policy)))
            .clone()
    }

    /// Returns the tier to search with, after moving up if the active one is outgrown. Other
    /// threads wait here while one gets the new databases.
    pub fn select(
        &self,
        selector: &TierSelector,
        policy: &SearchPolicy<'_>,
    ) -> Result<Arc<ActiveTier>, SolveError> {
        let mut active = selector.active.lock().expect("no search has panicked");
        if active.is_outgrown() && !policy.cancel.is_cancelled() {
            let mut in_use = self.in_use.lock().expect("no search has panicked");
            *active = Arc::new(selector.move_up(&active, &mut in_use, policy)?);
            selector.has_views.store(active.views.is_some(), Relaxed);
            self.has_any_views.fetch_or(active.views.is_some(), Relaxed);
        }
        Ok(active.clone())
    }
}

impl TierSelector {
    fn new(tables: TierTables, policy: &SearchPolicy<'_>) -> TierSelector {
        let active = ActiveTier::new(tables, Vec::new(), upgrades(tables, None, &[], policy));
        if policy.forced_tier.is_some() {
            active.mark_outgrown();
        }
        TierSelector {
            tables,
            active: Mutex::new(Arc::new(active)),
            has_views: AtomicBool::new(false),
        }
    }

    fn move_up(
        &self,
        old: &ActiveTier,
        in_use: &mut Vec<Arc<Database>>,
        policy: &SearchPolicy<'_>,
    ) -> Result<ActiveTier, SolveError> {
        let tier = match policy.forced_tier {
            Some(wanted) => self.tables.tier_for(wanted, policy.cache),
            None => old.next_tier(policy),
        };
        let mut databases = old.databases.clone();
        if let Some(tier) = tier {
            match self.tables.load_or_build(tier, in_use, policy.cache) {
                Ok(new_databases) => databases = new_databases,
                Err(error) if policy.forced_tier.is_some() => return Err(error),
                // Nobody asked for this tier, so the searches carry on with what they have.
                Err(_) => {}
            }
        }
        in_use.extend_from_slice(&databases);
        for database in &old.databases {
            let is_it = |other: &Arc<Database>| Arc::ptr_eq(other, database);
            in_use.swap_remove(in_use.iter().position(is_it).expect("it has been in use"));
            if !in_use.iter().any(is_it) {
                policy.cache.release(database.layout.bytes() as u64);
            }
        }
        let upgrades = upgrades(self.tables, tier, &databases, policy);
        Ok(ActiveTier::new(self.tables, databases, upgrades))
    }
}

/// Lists the tiers above `current` that searches may move to, lowest first.
fn upgrades(
    tables: TierTables,
    current: Option<Tier>,
    loaded: &[Arc<Database>],
    policy: &SearchPolicy<'_>,
) -> Vec<Upgrade> {
    if policy.forced_tier.is_some() {
        return Vec::new();
    }
    let mut upgrades = Vec::new();
    for tier in Tier::ALL {
        if current.is_none_or(|current| tier > current)
            && let Some(upgrade) = tables.upgrade(tier, loaded, policy.cache)
        {
            upgrades.push(upgrade);
        }
    }
    upgrades
}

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

/// Fewer finished boards than this say too little about the rest to justify a build.
const MIN_BOARDS_FOR_FORECAST: u64 = 8;
/// A forecast can justify a load once searches have cost that load divided by this.
const LOAD_FORECAST_DIVISOR: u64 = 4;

/// The databases in use for one shape and goal, and the work that has been done with them.
///
/// A higher tier is taken up once the searching done without it has cost as much as loading or
/// building it would, which at worst doubles the best possible time. It is taken up sooner if the
/// boards still to come make that certain.
pub struct ActiveTier {
    /// The tier's databases. There are none at first, when searches use linear conflicts instead.
    pub databases: Vec<Arc<Database>>,
    pub views: Option<Views>,
    /// The higher tiers that fit in memory, lowest first.
    upgrades: Vec<Upgrade>,
    search_cost: AtomicU64,
    finished_boards: AtomicU64,
    easy_boards: AtomicU64,
    /// True once searches should stop and move to a higher tier.
    outgrown: AtomicBool,
}

impl ActiveTier {
    fn new(
        tables: TierTables,
        databases: Vec<Arc<Database>>,
        upgrades: Vec<Upgrade>,
    ) -> ActiveTier {
        ActiveTier {
            views: Views::new(tables.shape, tables.home, &databases),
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

    fn mark_outgrown(&self) {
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

    /// Returns the tier to move to once this one is outgrown. The forecast may have fallen since
    /// then, so that none seems worthwhile any more, and in that case it is the next one up.
    fn next_tier(&self, policy: &SearchPolicy<'_>) -> Option<Tier> {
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
            if cost_without >= upgrade.cost
                && u128::from(upgrade.cost) <= max_cost
                && policy.cancel.has_time_for(upgrade.cost)
            {
                return Some(upgrade.tier);
            }
        }
        None
    }
}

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
struct Upgrade {
    tier: Tier,
    cost: u64,
    /// True if all of the tier's databases can be loaded, so that none has to be built.
    is_stored: bool,
}

impl TierTables {
    /// Returns the tier that serves a request for `wanted`. A catalogue only adds to the medium
    /// tier, so if it does not fit in the budget, that tier stands in for it and the observer is
    /// told.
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

    /// Returns the highest tier that the shape has up to `wanted`, or else its lowest.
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

    /// Estimates the nanoseconds that getting a tier takes.
    pub fn cost_of(self, tier: Tier, cache: &TableCache) -> u64 {
        self.upgrade(tier, &[], cache).map_or(0, |upgrade| upgrade.cost)
    }

    /// Prices a move to `tier`, unless it has nothing new or does not fit in the budget.
    fn upgrade(self, tier: Tier, loaded: &[Arc<Database>], cache: &TableCache) -> Option<Upgrade> {
        let patterns = self.missing_patterns(tier, loaded);
        if patterns.is_empty() || !cache.has_room(self.peak_bytes(tier, loaded, cache)) {
            return None;
        }
        let mut upgrade = Upgrade { tier, cost: 0, is_stored: true };
        for (index, &pattern) in patterns.iter().enumerate() {
            let entries = pattern.estimated_entries();
            if cache.is_stored(&cache.key_of(pattern)) {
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

    /// Puts the databases of every tier up to `highest` in the store, and keeps none in memory. If
    /// little more would serve every other goal at that tier, it stores that too.
    pub fn store_up_to(self, highest: Tier, cache: &TableCache) -> Result<(), SolveError> {
        let release = |database: &Arc<Database>| cache.release(database.layout.bytes() as u64);
        let mut databases = Vec::new();
        for tier in Tier::ALL.into_iter().filter(|&tier| tier <= highest) {
            std::mem::take(&mut databases).iter().for_each(release);
            databases = self.load_or_build(tier, &[], cache)?;
        }
        for &home in highest.homes_built_together(self.shape) {
            // These are a favour, so it is no error if they do not fit in the budget.
            let others = TierTables { home, ..self }.load_or_build(highest, &databases, cache);
            let is_new =
                |other: &&Arc<Database>| find_database(&databases, other.layout.pattern).is_none();
            others.iter().flatten().filter(is_new).for_each(release);
        }
        databases.iter().for_each(release);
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
            if !cache.is_stored(&cache.key_of(pattern)) {
                largest_to_build = largest_to_build.max(bytes);
            }
        }
        total + largest_to_build * (PatternLayout::BUILD_OVERHEAD - 1)
    }
}

/// Returns the cost of one node of a search with these databases.
fn node_cost(databases: &[Arc<Database>]) -> u64 {
    match databases.first() {
        Some(first) if first.layout.pattern.shape.cells() > MAX_CHEAP_CELLS => {
            LARGE_BOARD_NODE_COST
        }
        _ => NODE_COST,
    }
}

fn find_database(databases: &[Arc<Database>], pattern: Pattern) -> Option<&Arc<Database>> {
    databases.iter().find(|database| database.layout.pattern.is_like(pattern))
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
    let key = cache.key_of(pattern);
    let bits =
        cache.load_or_build(&key, layout.bytes(), peak_bytes, |progress| layout.build(progress))?;
    Some(Database::new(layout, bits))
}
