//! The solver's tables, for callers that look boards up or store tables themselves.

use std::sync::Arc;

use super::Solver;
use crate::puzzle::board::GoalTransform;
use crate::puzzle::engine::complete_tables::TableSlot;
use crate::puzzle::engine::error::SolveError;
use crate::puzzle::engine::ida::TierTables;
use crate::puzzle::engine::options::Engine;
use crate::puzzle::tables::Distances;
use crate::puzzle::tables::patterns::Tier;

impl Solver {
    /// Gives the complete table for a goal, if it has been built.
    pub(crate) fn built_table(&self, transform: &GoalTransform) -> Option<&Arc<Distances>> {
        self.slot(transform)?.built_table()
    }

    /// Gives the complete table for a goal, and loads or builds it if need be.
    pub(crate) fn table(&self, transform: &GoalTransform) -> Result<&Arc<Distances>, SolveError> {
        match self.slot(transform) {
            Some(slot) => self.table_in(slot),
            None => Err(SolveError::NoCompleteTable { shape: transform.shape }),
        }
    }

    /// Gives the complete table for a goal if it has been built, or if solving this many boards
    /// makes it worth building now and it fits in the budget.
    pub(crate) fn table_for_batch(
        &self,
        transform: &GoalTransform,
        boards: usize,
    ) -> Option<&Arc<Distances>> {
        let slot = self.slot(transform)?;
        let should_build = match self.engine {
            Engine::Auto => slot.is_worth_building(boards, &self.shared.cache),
            Engine::Table => boards > 0,
            Engine::Bfs | Engine::Ida => false,
        };
        if should_build { self.table_in(slot).ok() } else { slot.built_table() }
    }

    fn slot(&self, transform: &GoalTransform) -> Option<&TableSlot> {
        self.shared.complete.slot(transform.shape, transform.home)
    }

    /// Gives a slot's table, and enters the pool only if getting the table takes threads.
    pub(super) fn table_in<'a>(
        &self,
        slot: &'a TableSlot,
    ) -> Result<&'a Arc<Distances>, SolveError> {
        if let Some(table) = slot.built_table() {
            return Ok(table);
        }
        if !slot.needs_threads() {
            return slot.table(&self.shared.cache);
        }
        // The pool is entered before the slot is locked. The other way round, all of its workers
        // could be waiting for the slot, and none would be left to take this work.
        self.in_pool(|| slot.table(&self.shared.cache))?
    }

    /// Puts the pattern databases of `tier` in the store, with those of the lower tiers, which
    /// serve runs that are too small to pay for loading it. Gives the highest tier stored, if
    /// the shape has any.
    pub(crate) fn build_patterns(
        &self,
        transform: &GoalTransform,
        tier: Tier,
    ) -> Result<Option<Tier>, SolveError> {
        let tables = TierTables { shape: transform.shape, home: transform.home };
        let Some(highest) = tables.tier_for(tier, &self.shared.cache) else { return Ok(None) };
        self.in_pool(|| tables.store_up_to(highest, &self.shared.cache))??;
        Ok(Some(highest))
    }
}
