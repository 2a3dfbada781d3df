//! IDA*: depth-first searches under a rising bound.
//!
//! `conflicts`, `lanes`, `patterns` and `catalogue_space` are the kinds of `SearchSpace`, and
//! `memo` keeps what they have found. `deepening` raises the bound, and shares the search under one
//! bound among threads. `tiers` decides when a stronger heuristic has become worth its cost; a
//! search that it interrupts goes on from the bound that it has proved. Moves are tried in the
//! user's dictionary order, so the path is the canonical one.

mod catalogue_space;
mod conflicts;
mod deepening;
mod lanes;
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
use crate::puzzle::board::{Problem, Shape};
use crate::puzzle::tables::patterns::{Database, MAX_PATTERNS, Tier};
use conflicts::ConflictSpace;
use deepening::{BeamProbe, Deepening};
use lanes::{Attempt, Group, Views};
use memo::{Knowledge, Memo};
use patterns::PatternSpace;
use stop_signal::{SearchClock, StopSignal};
use tuned_space::TunedSpace;

use tiers::{ActiveTier, TierSelectors};

pub use tiers::{SearchPolicy, TierTables};

/// A catalogue is set up once a board has taken this many nodes with its first partition, which
/// take about as long.
const NODES_BEFORE_CATALOGUE: u64 = 8_000;
/// Outside a group, a board is remembered if it has taken this many nodes.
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
        let selector = self.selectors.get(problem.shape, problem.home, policy);
        let mut tier = self.selectors.select(&selector, policy)?;
        tier.record_easy_boards(policy.easy_boards);
        let clock = SearchClock::default();
        let must_give_up = || {
            policy.cancel.is_cancelled()
                || policy.time_limit.is_some_and(|limit| clock.elapsed() >= limit)
        };

        clock.join();
        let attempts =
            self.attempt(&tier, policy, &[problem], &[policy.ceiling], detail, &must_give_up);
        clock.leave();
        let Attempt { mut knowledge, mut nodes, .. } = match attempts {
            Some(mut attempts) => attempts.swap_remove(0),
            None => Attempt {
                knowledge: self.memo.recall(problem).unwrap_or_default(),
                ..Attempt::default()
            },
        };
        if let Some(outcome) = knowledge.take_outcome(detail, policy.ceiling) {
            return Ok(Outcome { nodes, ..outcome });
        }
        if let Some(limit) = past_ceiling(knowledge.bound, policy.ceiling) {
            return Ok(Outcome { nodes, ..limit });
        }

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
            let solved =
                search(&tier.databases, tier.views.as_ref(), problem, &mut deepening, &stop);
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

    /// Returns true if this standard shape and goal have what a `Group` needs by now.
    pub fn has_views(&self, shape: Shape, home: usize) -> bool {
        self.selectors.has_views(shape, home)
    }

    /// Solves those of a `Group`'s boards that take little time. The others are left for `solve`,
    /// which goes on from what has been proved of them. Each has its own ceiling.
    pub fn solve_quick_ones(
        &self,
        policy: &SearchPolicy<'_>,
        problems: &[&Problem],
        ceilings: &[usize],
        detail: Detail,
    ) -> Result<Vec<Option<Outcome>>, SolveError> {
        let Problem { shape, home, .. } = *problems[0];
        let tier = self.selectors.select(&self.selectors.get(shape, home, policy), policy)?;
        tier.record_easy_boards(policy.easy_boards);
        let attempts = self
            .attempt(&tier, policy, problems, ceilings, detail, &|| policy.cancel.is_cancelled());
        let outcome_of = |(place, Attempt { mut knowledge, nodes, .. }): (usize, Attempt)| {
            let (problem, ceiling) = (problems[place], ceilings[place]);
            if !knowledge.is_solved() && knowledge.bound <= ceiling {
                knowledge = self.memo.recall(problem)?;
            }
            let outcome = knowledge.take_outcome(detail, ceiling);
            Some(Outcome { nodes, ..outcome.or_else(|| past_ceiling(knowledge.bound, ceiling))? })
        };
        Ok(attempts.into_iter().flatten().enumerate().map(outcome_of).collect())
    }

    /// Searches a group and records what that gave, unless the tier or the detail rules groups out.
    fn attempt(
        &self,
        tier: &ActiveTier,
        policy: &SearchPolicy<'_>,
        problems: &[&Problem],
        ceilings: &[usize],
        detail: Detail,
        must_give_up: &dyn Fn() -> bool,
    ) -> Option<Vec<Attempt>> {
        let group = Group {
            problems,
            views: tier.views.as_ref().filter(|_| detail <= Detail::Path)?,
            memo: &self.memo,
            detail,
            ceilings,
            should_stop: &|nodes| tier.record_nodes(nodes, policy) || must_give_up(),
        };
        let attempts = group.attempt();
        let mut easy_boards = 0;
        for (attempt, problem) in attempts.iter().zip(problems) {
            if attempt.is_easy || attempt.nodes == 0 {
                easy_boards += 1;
            } else {
                self.memo.remember(problem, &attempt.knowledge);
                if attempt.knowledge.is_solved() {
                    tier.record_finished_board();
                }
            }
        }
        tier.record_easy_boards(easy_boards);
        Some(attempts)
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
    let solved = search(databases, None, problem, &mut deepening, &stop);
    if deepening.is_announced {
        cache.notify(Event::Searched);
    }
    let outcome = solved.unwrap_or(Outcome::new(Status::Limit { bound: deepening.bound as u32 }));
    Outcome { nodes: stop.nodes(), ..outcome }
}

/// Runs `deepening` with a tier's databases, or with its views if the board is small enough to have
/// them. Without any, or under a bound that is too deep for them, it uses linear conflicts.
fn search(
    databases: &[Arc<Database>],
    views: Option<&Views>,
    problem: &Problem,
    deepening: &mut Deepening<'_>,
    stop: &StopSignal<'_>,
) -> Option<Outcome> {
    if databases.is_empty() || deepening.bound > MAX_DEPTH {
        return deepening.run(&ConflictSpace::new(problem), stop);
    }
    if let Some(views) = views {
        return lanes::search(views, problem, deepening, stop);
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
        (true, _) => deepening.run(&PatternSpace::<2, 4>::new(databases, problem), stop),
        (false, 3) => deepening.run(&PatternSpace::<1, 3>::new(databases, problem), stop),
        (false, _) => deepening.run(&PatternSpace::<1, 4>::new(databases, problem), stop),
    }
}
