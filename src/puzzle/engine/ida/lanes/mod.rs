//! The search with pattern databases on boards of up to 16 cells.
//!
//! `batch` is the inner loop, `slides` its vector part, and `frontier` holds the nodes that wait
//! for it. A `group` feeds it several boards at once. A board that outlasts its group is searched
//! as a `LaneSpace`, whose iterations can be shared among threads.

mod batch;
mod frontier;
mod group;
mod node;
mod slides;
mod views;

use std::slice;

use super::deepening::Deepening;
use super::space::{Objective, SearchSpace, SearchTask};
use super::stop_signal::StopSignal;
use crate::puzzle::board::{Move, Problem};
use crate::puzzle::engine::nodes::{MAX_DEPTH, MOVES, PackedPath};
use crate::puzzle::engine::outcome::Outcome;
use batch::Batch;
use node::{NoTrail, Node, Search, Trail};
use slides::MAX_BATCH;
use views::{Start, for_views};

pub use group::{Attempt, Group};
pub use views::Views;

/// Runs `deepening` for one board.
pub fn search(
    views: &Views,
    problem: &Problem,
    deepening: &mut Deepening<'_>,
    stop: &StopSignal<'_>,
) -> Option<Outcome> {
    for_views!(views, deepening.run(&LaneSpace::<VIEWS, PATTERNS>::new(views, problem), stop))
}

/// A board with `VIEWS` views, each of which has `PATTERNS` patterns.
struct LaneSpace<'a, const VIEWS: usize, const PATTERNS: usize> {
    views: &'a Views,
    moves: [Move; MOVES],
    start: Start<VIEWS, PATTERNS>,
}

impl<'a, const VIEWS: usize, const PATTERNS: usize> LaneSpace<'a, VIEWS, PATTERNS> {
    fn new(views: &'a Views, problem: &Problem) -> Self {
        let mut start = views.start(problem);
        views.locate(problem, &mut start);
        LaneSpace { views, moves: problem.moves, start }
    }

    fn search<T: Trail>(&self, prefix: &[Move], task: &mut SearchTask<'_>) {
        let mut batch = Batch::<VIEWS, PATTERNS, T>::new(self.views, self.moves, task.objective);
        let root = Node::root(&self.start, task.bound);
        let first = prefix.iter().fold(root, |node, &step| batch.child_of(node?, step));
        let Some(first) = first else { return };
        let mut search = Search::new(task.objective, task.bound, task.depth);
        search.frontier.push(&first, 0).automaton_state = task.state_after(prefix);
        search.width = MAX_BATCH;
        while !search.frontier.is_empty() {
            let generated = batch.expand(slice::from_mut(&mut search));
            if task.should_stop(generated) {
                break;
            }
        }
        task.findings = search.findings;
    }
}

impl<const VIEWS: usize, const PATTERNS: usize> SearchSpace for LaneSpace<'_, VIEWS, PATTERNS> {
    const MAX_DEPTH: usize = MAX_DEPTH;

    fn estimate(&self) -> usize {
        self.start.estimate()
    }

    fn explore(&self, prefix: &[Move], task: &mut SearchTask<'_>) {
        match task.objective {
            Objective::AnyPath | Objective::CountPaths => self.search::<NoTrail>(prefix, task),
            _ => self.search::<PackedPath>(prefix, task),
        }
    }
}
