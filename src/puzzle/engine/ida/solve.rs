//! One board's search, across changes of heuristic.

use super::clock::SearchClock;
use super::conflicts::ConflictSpace;
use super::deepening::Deepening;
use super::patterns;
use super::policy::SearchPolicy;
use super::shortcut::Shortcut;
use super::stop_signal::StopSignal;
use super::tier_selector::TierSelectors;
use crate::puzzle::board::Problem;
use crate::puzzle::engine::error::SolveError;
use crate::puzzle::engine::event::Event;
use crate::puzzle::engine::outcome::{Detail, Outcome, Status};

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
        deepening.shortcut = Shortcut::new(problem, &tier.databases, policy.cache);
        clock.join();
        let solved = if tier.databases.is_empty() || deepening.bound > patterns::MAX_DEPTH {
            deepening.run(&ConflictSpace::new(problem), &stop)
        } else {
            patterns::search(&tier.databases, problem, &mut deepening, &stop)
        };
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
