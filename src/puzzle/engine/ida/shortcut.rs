//! Looks for a path with a beam before each large iteration.
//!
//! All shorter paths have been ruled out by then, so a path as long as the bound proves the count.
//! That saves the last iteration, which is the largest.

use std::sync::Arc;

use super::stop_signal::StopSignal;
use crate::puzzle::board::{Move, Problem};
use crate::puzzle::engine::beam;
use crate::puzzle::engine::beam::BeamLimits;
use crate::puzzle::engine::table_cache::TableCache;
use crate::puzzle::tables::patterns::{Database, Tier};

/// Smaller boards are solved in less time than a useful beam takes.
const MIN_CELLS: usize = 17;
/// The widest beam gets one place for each so many nodes that the search has generated. It then costs about
/// a tenth of what the next iteration would.
const NODES_PER_PLACE: u64 = 300;
const WIDTH_STEP: usize = 5;
const MIN_WIDTH: usize = 200;
const MAX_WIDTH: usize = 400_000;

pub struct Shortcut<'a> {
    problem: &'a Problem,
    partition: Vec<Arc<Database>>,
    cache: &'a TableCache,
}

impl<'a> Shortcut<'a> {
    /// There is none unless the medium tier's databases are among those at hand.
    pub fn new(
        problem: &'a Problem,
        databases: &[Arc<Database>],
        cache: &'a TableCache,
    ) -> Option<Self> {
        if problem.shape.cells() < MIN_CELLS || databases.is_empty() {
            return None;
        }
        let mut partition = Vec::new();
        for pattern in Tier::Medium.patterns(problem.shape, problem.home) {
            partition.push(
                databases.iter().find(|database| database.layout.pattern == pattern)?.clone(),
            );
        }
        Some(Shortcut { problem, partition, cache })
    }

    /// Looks for a path of at most `bound` moves.
    pub fn find_path(&self, bound: usize, stop: &StopSignal<'_>) -> Option<Vec<Move>> {
        // A beam has one thread, while the iteration that it may save can have them all.
        let threads = rayon::current_num_threads().div_ceil(2) as u64;
        let width = (stop.nodes() / NODES_PER_PLACE / threads).min(MAX_WIDTH as u64) as usize;
        // A narrow beam often finds the path too, and costs little beside the widest.
        let widths = [width / WIDTH_STEP / WIDTH_STEP, width / WIDTH_STEP, width];
        widths.into_iter().find_map(|width| self.search(width, bound, stop))
    }

    fn search(&self, width: usize, bound: usize, stop: &StopSignal<'_>) -> Option<Vec<Move>> {
        let bytes = beam::peak_bytes(self.problem, width);
        if width < MIN_WIDTH || stop.is_stopped() || !self.cache.reserve(bytes) {
            return None;
        }
        let should_stop = |nodes| stop.add_nodes(nodes);
        let limits = BeamLimits { width, max_moves: bound, should_stop: &should_stop };
        let found = beam::search(self.problem, &self.partition, limits);
        self.cache.release(bytes);
        let moves = found.moves.into_iter().map(|step| self.problem.user_move(step));
        if found.reaches_goal { Some(moves.collect()) } else { None }
    }
}
