//! Hands each search the pattern databases for its shape and goal.
//!
//! Searches start with none. When they have outgrown the tier that is active, the next search to
//! ask gets the databases of a higher one, for itself and for all the others.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use super::active_tier::ActiveTier;
use super::policy::SearchPolicy;
use super::tier_tables::{TierTables, Upgrade};
use crate::puzzle::board::Shape;
use crate::puzzle::engine::error::SolveError;
use crate::puzzle::tables::patterns::{Database, Tier};

/// The selector of each shape and goal that a solver has met.
#[derive(Default)]
pub struct TierSelectors(Mutex<BTreeMap<TierTables, Arc<TierSelector>>>);

/// The keeper of the active tier for one standard shape and goal.
pub struct TierSelector {
    tables: TierTables,
    active: Mutex<Arc<ActiveTier>>,
}

impl TierSelectors {
    pub fn get(&self, shape: Shape, home: usize, policy: &SearchPolicy<'_>) -> Arc<TierSelector> {
        let tables = TierTables { shape, home };
        let mut selectors = self.0.lock().expect("no search has panicked");
        selectors
            .entry(tables)
            .or_insert_with(|| Arc::new(TierSelector::new(tables, policy)))
            .clone()
    }
}

impl TierSelector {
    fn new(tables: TierTables, policy: &SearchPolicy<'_>) -> TierSelector {
        let active = ActiveTier::new(Vec::new(), upgrades(tables, None, &[], policy));
        if policy.forced_tier.is_some() {
            active.mark_outgrown();
        }
        TierSelector { tables, active: Mutex::new(Arc::new(active)) }
    }

    /// Gives the tier to search with, after moving up if the active one is outgrown. Other threads
    /// wait here while one gets the new databases.
    pub fn select(&self, policy: &SearchPolicy<'_>) -> Result<Arc<ActiveTier>, SolveError> {
        let mut active = self.active.lock().expect("no search has panicked");
        if active.is_outgrown() && !policy.cancel.is_cancelled() {
            *active = Arc::new(self.move_up(&active, policy)?);
        }
        Ok(active.clone())
    }

    fn move_up(
        &self,
        old: &ActiveTier,
        policy: &SearchPolicy<'_>,
    ) -> Result<ActiveTier, SolveError> {
        let tier = match policy.forced_tier {
            Some(wanted) => self.tables.tier_for(wanted, policy.cache),
            None => old.next_tier(policy),
        };
        let mut databases = old.databases.clone();
        if let Some(tier) = tier {
            match self.tables.load_or_build(tier, &old.databases, policy.cache) {
                Ok(new_databases) => databases = new_databases,
                Err(error) if policy.forced_tier.is_some() => return Err(error),
                // Nobody asked for this tier, so the searches carry on with what they have.
                Err(_) => {}
            }
        }
        for database in &old.databases {
            if !databases.iter().any(|kept| Arc::ptr_eq(kept, database)) {
                policy.cache.release(database.layout.bytes() as u64);
            }
        }
        let upgrades = upgrades(self.tables, tier, &databases, policy);
        Ok(ActiveTier::new(databases, upgrades))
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
