//! The buffers for boards of 12 cells, which are large enough to count towards the memory budget.
//!
//! Searches run side by side for as long as their buffers fit. One that runs out of room starts
//! again with the whole budget to itself, so whether a board fits does not depend on the threads.

use std::sync::{Mutex, RwLock};
use std::time::Duration;

use super::search;
use super::side::Side;
use crate::puzzle::board::Problem;
use crate::puzzle::engine::cancel::CancelToken;
use crate::puzzle::engine::error::SolveError;
use crate::puzzle::engine::outcome::{Detail, Outcome};
use crate::puzzle::engine::table_cache::TableCache;
use crate::puzzle::tables::Graph;

#[derive(Default)]
pub struct BfsBuffers {
    idle: Mutex<Vec<[Side; 2]>>,
    /// A search that needs the whole budget holds this for writing, and any other for reading.
    turn: RwLock<()>,
}

impl BfsBuffers {
    /// Solves a board, which must be solvable. Waiting for room does not count towards the limit.
    pub fn solve(
        &self,
        graph: &Graph,
        problem: &Problem,
        detail: Detail,
        cache: &TableCache,
        time_limit: Option<Duration>,
        cancel: &CancelToken,
    ) -> Result<Outcome, SolveError> {
        let idle = || self.idle.lock().expect("no search has panicked");
        let attempt = |mut sides: [Side; 2]| {
            let must_stop = cancel.or_after(time_limit);
            let reserve = |bytes| cache.reserve(bytes);
            let outcome =
                search::solve_in(&mut sides, graph, problem, detail, &reserve, &must_stop);
            match outcome {
                Some(_) => idle().push(sides),
                None => free(sides, cache),
            }
            outcome
        };

        let shared = self.turn.read().expect("no search has panicked");
        let sides = idle().pop().unwrap_or_default();
        if let Some(outcome) = attempt(sides) {
            return Ok(outcome);
        }
        drop(shared);

        let _alone = self.turn.write().expect("no search has panicked");
        let mut sides = idle().pop().unwrap_or_default();
        for others in idle().drain(..) {
            free(others, cache);
        }
        for side in &mut sides {
            cache.release(side.free_list());
        }
        attempt(sides).ok_or(SolveError::SearchOverBudget)
    }
}

fn free(sides: [Side; 2], cache: &TableCache) {
    let bytes = sides.iter().map(Side::bytes).sum();
    drop(sides);
    cache.release(bytes);
}
