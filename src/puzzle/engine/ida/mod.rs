//! IDA*: depth-first searches under a rising bound.
//!
//! `conflicts`, `patterns` and `catalogue_space` are the kinds of `SearchSpace`. `deepening` raises
//! the bound, and shares the search under one bound among threads. `tiers` decides when a stronger
//! heuristic has become worth its cost; a search that it interrupts goes on from the bound that it
//! has proved. Moves are tried in the user's dictionary order, so the path is the canonical one.

mod catalogue_space;
mod conflicts;
mod deepening;
mod parts;
mod patterns;
mod space;
mod stop_signal;
mod tiers;
mod tuned_space;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::nodes::{MAX_DEPTH, has_mirror};
use super::options::{CancelToken, Event};
use super::outcome::{Detail, Outcome, SolveError, Status};
use super::table_cache::TableCache;
use crate::puzzle::board::Problem;
use crate::puzzle::tables::patterns::{Database, MAX_PATTERNS, Tier};
use conflicts::ConflictSpace;
use deepening::{BeamProbe, Deepening};
use patterns::PatternSpace;
use stop_signal::{SearchClock, StopSignal};
use tuned_space::TunedSpace;

pub use tiers::{SearchPolicy, TierSelectors, TierTables};

/// Solves a board, which must be solvable. Time spent on tables does not count towards the limit.
pub fn solve(
    selectors: &TierSelectors,
    policy: &SearchPolicy<'_>,
    problem: &Problem,
    detail: Detail,
) -> Result<Outcome, SolveError> {
    let selector = selectors.get(problem.shape, problem.home, policy);
    let mut deepening = Deepening::new(detail, policy.ceiling, policy.cache);
    let mut nodes = 0;
    let mut easy_boards = policy.easy_boards;
    let clock = SearchClock::default();
    let must_give_up = || {
        policy.cancel.is_cancelled()
            || policy.time_limit.is_some_and(|limit| clock.elapsed() >= limit)
    };
    loop {
        let tier = selector.select(policy)?;
        tier.record_easy_boards(std::mem::take(&mut easy_boards));
        let should_stop = |new_nodes| {
            let is_outgrown = tier.record_nodes(new_nodes, policy);
            is_outgrown || must_give_up()
        };
        let stop = StopSignal::new(&clock, &should_stop);
        deepening.beam_probe = BeamProbe::new(problem, &tier.databases, policy.cache);
        clock.join();
        let solved = search(&tier.databases, problem, &mut deepening, &stop);
        clock.leave();
        nodes += stop.nodes();

        let outcome = match solved {
            Some(outcome) => outcome,
            None if must_give_up() || deepening.bound > policy.ceiling => {
                let limit = Status::Limit { bound: deepening.bound as u32 };
                deepening.partial.take().unwrap_or(Outcome::new(limit))
            }
            // The search stopped in order to change its heuristic.
            None => continue,
        };
        tier.record_finished_board();
        if deepening.is_announced {
            policy.cache.notify(Event::Searched);
        }
        return Ok(Outcome { nodes, ..outcome });
    }
}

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
    let solved = search(databases, problem, &mut deepening, &stop);
    if deepening.is_announced {
        cache.notify(Event::Searched);
    }
    let outcome = solved.unwrap_or(Outcome::new(Status::Limit { bound: deepening.bound as u32 }));
    Outcome { nodes: stop.nodes(), ..outcome }
}

/// Runs `deepening` with a tier's databases, in the code that is compiled for that many. Without
/// any, or under a bound that is too deep for them, it uses linear conflicts.
fn search(
    databases: &[Arc<Database>],
    problem: &Problem,
    deepening: &mut Deepening<'_>,
    stop: &StopSignal<'_>,
) -> Option<Outcome> {
    if databases.is_empty() || deepening.bound > MAX_DEPTH {
        return deepening.run(&ConflictSpace::new(problem), stop);
    }
    if databases.len() > MAX_PATTERNS
        && let Some(catalogue) = Tier::Large.catalogue(problem.shape, problem.home)
    {
        return deepening.run(&TunedSpace::new(catalogue, databases, problem.clone()), stop);
    }
    match (has_mirror(problem), databases.len()) {
        (true, 2) => deepening.run(&PatternSpace::<2, 2>::new(databases, problem), stop),
        (true, 3) => deepening.run(&PatternSpace::<2, 3>::new(databases, problem), stop),
        (true, _) => deepening.run(&PatternSpace::<2, 4>::new(databases, problem), stop),
        (false, 2) => deepening.run(&PatternSpace::<1, 2>::new(databases, problem), stop),
        (false, 3) => deepening.run(&PatternSpace::<1, 3>::new(databases, problem), stop),
        (false, _) => deepening.run(&PatternSpace::<1, 4>::new(databases, problem), stop),
    }
}
