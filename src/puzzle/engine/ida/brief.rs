//! A search of a fixed number of nodes, whose result is the same on any machine.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::clock::SearchClock;
use super::conflicts::ConflictSpace;
use super::deepening::Deepening;
use super::patterns;
use super::stop_signal::StopSignal;
use crate::puzzle::board::Problem;
use crate::puzzle::engine::cancel::CancelToken;
use crate::puzzle::engine::event::Event;
use crate::puzzle::engine::outcome::{Detail, Outcome, Status};
use crate::puzzle::engine::table_cache::TableCache;
use crate::puzzle::tables::patterns::Database;

/// Solves a board within about `most_nodes` on the calling thread, or else gives the bound that it
/// has proved by then.
pub fn search_briefly(
    problem: &Problem,
    databases: &[Arc<Database>],
    most_nodes: u64,
    cache: &TableCache,
    cancel: &CancelToken,
) -> Outcome {
    let spent = AtomicU64::new(0);
    let should_stop =
        |nodes| spent.fetch_add(nodes, Relaxed) + nodes >= most_nodes || cancel.is_cancelled();
    let clock = SearchClock::default();
    let stop = StopSignal::new(&clock, &should_stop).on_one_thread();
    let mut deepening = Deepening::new(Detail::Path, usize::MAX, cache);
    let solved = if databases.is_empty() {
        deepening.run(&ConflictSpace::new(problem), &stop)
    } else {
        patterns::search(databases, problem, &mut deepening, &stop)
    };
    if deepening.is_announced {
        cache.notify(Event::Searched);
    }
    let outcome = solved.unwrap_or(Outcome::new(Status::Limit { bound: deepening.bound as u32 }));
    Outcome { nodes: stop.nodes(), ..outcome }
}
