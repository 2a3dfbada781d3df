//! A short path for a board whose optimum is out of reach.
//!
//! A brief IDA* gives a lower bound, and solves the easy boards. Then a beam search looks for a
//! path. Where it stalls, `outer_line` solves one line and the beam goes on with the smaller board,
//! so the search always ends. At the higher efforts, `revision` then shortens the path.

mod level;
mod outer_line;
mod revision;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex};

pub use level::EffortLevel;

use super::beam::BeamLimits;
use super::cancel::CancelToken;
use super::event::Event;
use super::ida::TierTables;
use super::outcome::{Outcome, Status};
use super::table_cache::TableCache;
use super::{beam, ida};
use crate::puzzle::board::{Move, Problem};
use crate::puzzle::tables::patterns::{Database, MAX_PATTERN_CELLS, Tier};
use outer_line::{make_move, solve_outer_line};

/// Up to this many cells the optimum is always within reach.
pub const MAX_ALWAYS_OPTIMAL_CELLS: usize = 16;

/// What the searches for short paths share.
#[derive(Default)]
pub struct Approximator {
    /// These never change once they are settled, as the tier of the optimal searches does.
    databases: Mutex<BTreeMap<TierTables, Vec<Arc<Database>>>>,
    running_beams: Mutex<usize>,
    beam_ended: Condvar,
}

impl Approximator {
    /// Finds a path for a board, which must be solvable and not a single line. If it is not proven
    /// to be optimal, the outcome has a bound and a `short_path`.
    pub fn solve(
        &self,
        problem: &Problem,
        level: EffortLevel,
        cache: &TableCache,
        cancel: &CancelToken,
    ) -> Outcome {
        // An easy board should not have to wait for tables.
        let mut outcome =
            ida::search_briefly(problem, &[], EffortLevel::LOWEST.proof_nodes(), cache, cancel);
        let mut databases = Vec::new();
        if outcome.moves().is_none() && level.uses_tables() {
            databases = self.databases(problem, cache);
            let bound = outcome.bound();
            let deeper =
                ida::search_briefly(problem, &databases, level.proof_nodes(), cache, cancel);
            if deeper.bound() >= bound {
                outcome = deeper;
            }
        }
        let Status::Limit { bound } = outcome.status else { return outcome };

        let nodes = AtomicU64::new(outcome.nodes);
        let should_stop = |generated| {
            nodes.fetch_add(generated, Relaxed);
            cancel.is_cancelled()
        };
        let limits = BeamLimits {
            width: level.beam_width(problem.shape),
            max_moves: usize::MAX,
            should_stop: &should_stop,
        };
        let path = self.in_turn(beam::peak_bytes(problem, limits.width), cache, || {
            let path = find_path(problem, &databases, limits);
            if !level.revises(problem.shape) {
                return path;
            }
            let search = |stretch: &Problem| find_path(stretch, &[], limits);
            without_reversals(revision::revise(problem, path, bound as usize, search))
        });
        let path: Vec<Move> = path.into_iter().map(|step| problem.user_move(step)).collect();
        outcome.nodes = nodes.into_inner();
        if path.len() == bound as usize {
            Outcome { status: Status::Solved(bound), path, ..outcome }
        } else {
            Outcome { short_path: Some(path), ..outcome }
        }
    }

    /// Gives the medium tier's databases, or none if the shape has none or they do not fit.
    fn databases(&self, problem: &Problem, cache: &TableCache) -> Vec<Arc<Database>> {
        let tables = TierTables { shape: problem.shape, home: problem.home };
        if problem.shape.cells() > MAX_PATTERN_CELLS {
            return Vec::new();
        }
        let mut known = self.databases.lock().expect("no search has panicked");
        let load = || {
            tables.load_or_build(Tier::Medium, &[], cache).unwrap_or_else(|_| {
                cache.notify(Event::ApproximatingWithoutTables { shape: problem.shape });
                Vec::new()
            })
        };
        known.entry(tables).or_insert_with(load).clone()
    }

    /// Runs a beam once its memory fits in the budget, or no other is running. A narrower beam would
    /// fit at once, but its path would then depend on the other threads.
    fn in_turn<T>(&self, bytes: u64, cache: &TableCache, search: impl FnOnce() -> T) -> T {
        let mut running = self.running_beams.lock().expect("no search has panicked");
        let mut is_reserved = cache.reserve(bytes);
        while !is_reserved && *running > 0 {
            running = self.beam_ended.wait(running).expect("no search has panicked");
            is_reserved = cache.reserve(bytes);
        }
        *running += 1;
        drop(running);
        let result = search();
        if is_reserved {
            cache.release(bytes);
        }
        *self.running_beams.lock().expect("no search has panicked") -= 1;
        self.beam_ended.notify_all();
        result
    }
}

/// Finds a path in the standard form's moves.
fn find_path(
    problem: &Problem,
    mut databases: &[Arc<Database>],
    limits: BeamLimits<'_>,
) -> Vec<Move> {
    let mut rest = problem.clone();
    let mut path = Vec::new();
    while rest.manhattan() > 0 {
        let found = beam::search(&rest, databases, limits);
        for &step in &found.moves {
            make_move(&mut rest, step);
        }
        path.extend(found.moves);
        if !found.reaches_goal {
            solve_outer_line(&mut rest, &mut path);
            databases = &[];
        }
    }
    without_reversals(path)
}

/// Drops each move that is undone at once, as can happen where two parts of a path meet.
fn without_reversals(path: Vec<Move>) -> Vec<Move> {
    let mut direct: Vec<Move> = Vec::with_capacity(path.len());
    for step in path {
        if direct.pop_if(|last| *last == step.opposite()).is_none() {
            direct.push(step);
        }
    }
    direct
}
