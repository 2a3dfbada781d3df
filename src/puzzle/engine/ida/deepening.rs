//! Raises the bound of one board's search until a path is found.

use super::iteration;
use super::iteration::IterationResult;
use super::shortcut::Shortcut;
use super::space::SearchSpace;
use super::stop_signal::StopSignal;
use super::task::Objective;
use crate::puzzle::board::Move;
use crate::puzzle::engine::event::Event;
use crate::puzzle::engine::outcome::{Detail, Outcome, Status};
use crate::puzzle::engine::table_cache::TableCache;

/// After this many nodes, the next bound may take long enough for somebody to wonder.
const MIN_NODES_TO_ANNOUNCE: u64 = 100_000;

/// The progress of one board's search, which survives a change of heuristic.
pub struct Deepening<'a> {
    /// It has been proved that no path is shorter than this.
    pub bound: usize,
    /// No bound above this is searched.
    ceiling: usize,
    detail: Detail,
    cache: &'a TableCache,
    /// Whether the observer has been told that this search is slow.
    pub is_announced: bool,
    /// What is known, if the search was stopped after it had found the path.
    pub partial: Option<Outcome>,
    /// A quicker way to some path, which serves where only the count is wanted.
    pub shortcut: Option<Shortcut<'a>>,
}

impl<'a> Deepening<'a> {
    pub fn new(detail: Detail, ceiling: usize, cache: &'a TableCache) -> Deepening<'a> {
        Deepening {
            bound: 0,
            ceiling,
            detail,
            cache,
            is_announced: false,
            partial: None,
            shortcut: None,
        }
    }

    /// Goes on from the bound proved so far. There is no outcome if the signal stops the search, or
    /// if the bound grows beyond the ceiling, or beyond what the space can search.
    pub fn run<S: SearchSpace>(&mut self, space: &S, stop: &StopSignal<'_>) -> Option<Outcome> {
        // After a change of heuristic, only what was cut short is searched for again.
        let mut outcome = match self.partial.take() {
            Some(outcome) => outcome,
            None => {
                let path = self.find_path(space, stop)?;
                Outcome { path, solutions: 1, ..Outcome::new(Status::Solved(self.bound as u32)) }
            }
        };
        let reached = self.add_details(space, stop, &mut outcome);
        if reached < self.detail {
            self.partial = Some(Outcome { cut_short_after: Some(reached), ..outcome });
            return None;
        }
        Some(Outcome { cut_short_after: None, ..outcome })
    }

    /// Finds what the detail asks for beyond the path, and tells how far it got.
    fn add_details<S: SearchSpace>(
        &self,
        space: &S,
        stop: &StopSignal<'_>,
        outcome: &mut Outcome,
    ) -> Detail {
        let search = |objective: Objective, forced: &[Move]| {
            iteration::search(space, stop, self.bound, objective, forced)
        };
        if self.detail >= Detail::FirstMoves
            && outcome.first.is_empty()
            && let Some(&first) = outcome.path.first()
        {
            // The path comes first in dictionary order, so no earlier move can start another.
            let mut first_moves = vec![first];
            for step in Move::ALL.into_iter().filter(|&step| step > first) {
                let Some(found) = search(Objective::AnyPath, &[step]) else { return Detail::Path };
                if found.path.is_some() {
                    first_moves.push(step);
                }
            }
            outcome.first = first_moves;
        }
        if self.detail == Detail::Solutions {
            let Some(found) = search(Objective::CountPaths, &[]) else { return Detail::FirstMoves };
            outcome.solutions = found.count;
        }
        self.detail
    }

    fn find_path<S: SearchSpace>(&mut self, space: &S, stop: &StopSignal<'_>) -> Option<Vec<Move>> {
        self.bound = self.bound.max(space.estimate());
        while self.bound <= S::MAX_DEPTH.min(self.ceiling) {
            if stop.nodes() >= MIN_NODES_TO_ANNOUNCE || self.is_announced {
                self.is_announced = true;
                self.cache.notify(Event::Searching { bound: self.bound });
            }
            let IterationResult { path, .. } = self.search_under_bound(space, stop)?;
            if path.is_some() {
                return path;
            }
            // Every path to the goal has the same parity.
            self.bound += 2;
        }
        None
    }

    /// Looks for a path as long as the bound. Unless the count is all that is wanted, it is the
    /// first in dictionary order, which only a search from the board can tell.
    fn search_under_bound<S: SearchSpace>(
        &self,
        space: &S,
        stop: &StopSignal<'_>,
    ) -> Option<IterationResult> {
        let takes_any_path = self.detail == Detail::Count;
        if takes_any_path
            && let Some(shortcut) = &self.shortcut
            && let Some(path) = shortcut.find_path(self.bound, stop)
        {
            return Some(IterationResult { path: Some(path), count: 0 });
        }
        if let Some(reverse) = space.quicker_reverse(self.bound, stop) {
            let found = iteration::search(reverse, stop, self.bound, Objective::AnyPath, &[])?;
            if takes_any_path || found.path.is_none() {
                let path =
                    found.path.map(|path| path.into_iter().rev().map(Move::opposite).collect());
                return Some(IterationResult { path, ..found });
            }
        }
        let objective = if takes_any_path { Objective::AnyPath } else { Objective::FirstPath };
        iteration::search(space, stop, self.bound, objective, &[])
    }
}
