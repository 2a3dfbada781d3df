//! IDA*: depth-first searches under a rising bound.
//!
//! `conflicts`, `patterns` and `catalogue_space` are the kinds of `SearchSpace`, and
//! `memo` keeps what they have found. `deepening` raises the bound, and shares the search under one
//! bound among threads. `tiers` decides when a stronger heuristic has become worth its cost; a
//! search that it interrupts goes on from the bound that it has proved. Moves are tried in the
//! user's dictionary order, so the path is the canonical one.

mod catalogue_space;
mod conflicts;
mod deepening;
mod memo;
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
use memo::{Knowledge, Memo};
use patterns::PatternSpace;
use stop_signal::{SearchClock, StopSignal};
use tuned_space::TunedSpace;

use tiers::TierSelectors;

pub use tiers::{SearchPolicy, TierTables};

/// A catalogue is set up once a board has taken this many nodes with its first partition, which
/// take about as long.
const NODES_BEFORE_CATALOGUE: u64 = 8_000;
/// A board is remembered if it has taken this many nodes.
const MIN_NODES_TO_REMEMBER: u64 = 1_000;

/// What the searches of one solver share.
#[derive(Default)]
pub struct Searcher {
    selectors: TierSelectors,
    memo: Memo,
}

impl Searcher {
    /// Solves a board, which must be solvable. Time spent on tables does not count towards the
    /// limit.
    pub fn solve(
        &self,
        policy: &SearchPolicy<'_>,
        problem: &Problem,
        detail: Detail,
    ) -> Result<Outcome, SolveError> {
        let mut knowledge = self.memo.recall(problem).unwrap_or_default();
        let known = knowledge.take_outcome(detail, policy.ceiling);
        if let Some(outcome) = known.or_else(|| past_ceiling(knowledge.bound, policy.ceiling)) {
            return Ok(Outcome { nodes: 0, ..outcome });
        }

        let selector = self.selectors.get(problem.shape, problem.home, policy);
        let mut tier = self.selectors.select(&selector, policy)?;
        tier.record_easy_boards(policy.easy_boards);
        let mut nodes = 0;
        let clock = SearchClock::default();
        let must_give_up = || {
            policy.cancel.is_cancelled()
                || policy.time_limit.is_some_and(|limit| clock.elapsed() >= limit)
        };
        let mut deepening = Deepening::new(detail, policy.ceiling, policy.cache);
        deepening.raise_bound(knowledge.bound);
        let outcome = loop {
            if tier.is_outgrown() {
                tier = self.selectors.select(&selector, policy)?;
            }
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
            match solved {
                Some(outcome) => break outcome,
                None if must_give_up() || deepening.bound > policy.ceiling => {
                    let limit = Status::Limit { bound: deepening.bound as u32 };
                    break deepening.partial.take().unwrap_or(Outcome::new(limit));
                }
                // The search stopped in order to change its heuristic.
                None => {}
            }
        };
        tier.record_finished_board();
        if deepening.is_announced {
            policy.cache.notify(Event::Searched);
        }
        if nodes >= MIN_NODES_TO_REMEMBER {
            self.memo.remember(problem, &Knowledge::of(outcome.clone(), detail));
        }
        Ok(Outcome { nodes, ..outcome })
    }
}

/// Returns what a search under `ceiling` would report, if that follows from a proven bound with the
/// paths' parity. It does for the first such bound past the ceiling, which is where a search stops.
pub fn past_ceiling(bound: usize, ceiling: usize) -> Option<Outcome> {
    let is_first = matches!(bound.checked_sub(ceiling), Some(1 | 2));
    is_first.then(|| Outcome::new(Status::Limit { bound: bound as u32 }))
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

/// Runs `deepening` with a tier's databases. Without any, or under a bound that is too deep for
/// them, it uses linear conflicts.
fn search(
    databases: &[Arc<Database>],
    problem: &Problem,
    deepening: &mut Deepening<'_>,
    stop: &StopSignal<'_>,
) -> Option<Outcome> {
    if databases.is_empty() || deepening.bound > MAX_DEPTH {
        return deepening.run(&ConflictSpace::new(problem), stop);
    }
    if databases.len() <= MAX_PATTERNS {
        return search_with_partition(databases, problem, deepening, stop);
    }
    if deepening.bound == 0 {
        deepening.most_nodes = NODES_BEFORE_CATALOGUE;
        let solved = search_with_partition(&databases[..MAX_PATTERNS], problem, deepening, stop);
        deepening.most_nodes = u64::MAX;
        if solved.is_some() || stop.is_stopped() {
            return solved;
        }
    }
    let catalogue =
        Tier::Large.catalogue(problem.shape, problem.home).expect("it has many patterns");
    deepening.run(&TunedSpace::new(catalogue, databases, problem.clone()), stop)
}

fn search_with_partition(
    databases: &[Arc<Database>],
    problem: &Problem,
    deepening: &mut Deepening<'_>,
    stop: &StopSignal<'_>,
) -> Option<Outcome> {
    match (has_mirror(problem), databases.len()) {
        (true, 2) => deepening.run(&PatternSpace::<2, 2>::new(databases, problem), stop),
        (true, 3) => deepening.run(&PatternSpace::<2, 3>::new(databases, problem), stop),
        (true, _) => deepening.run(&PatternSpace::<2, 4>::new(databases, problem), stop),
        (false, 2) => deepening.run(&PatternSpace::<1, 2>::new(databases, problem), stop),
        (false, 3) => deepening.run(&PatternSpace::<1, 3>::new(databases, problem), stop),
        (false, _) => deepening.run(&PatternSpace::<1, 4>::new(databases, problem), stop),
    }
}
