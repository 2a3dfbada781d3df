//! What the searches with and without pattern databases have in common: the trait that each
//! implements, the task that a thread gives it, and the automata that say which moves to skip.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::stop_signal::StopSignal;
use crate::puzzle::board::{Move, Problem};

/// A board together with a heuristic.
pub trait SearchSpace: Sync {
    /// The greatest bound that this space can search under.
    const MAX_DEPTH: usize;

    /// Returns a lower bound on the board's moves, which has the same parity as they do.
    fn estimate(&self) -> usize;

    /// Searches the paths that start with `prefix`. There are none if it leaves the board.
    fn explore(&self, prefix: &[Move], task: &mut SearchTask<'_>);

    /// Returns the search from the goal to the board, if that is likely to be the quicker under
    /// `bound`.
    fn quicker_reverse(&self, _bound: usize, _stop: &StopSignal<'_>) -> Option<&Self> {
        None
    }
}

/// Lists, for each cell of the blank, the cell that each of the user's moves takes it to. A move
/// off the board leaves it where it is.
pub fn neighbours(problem: &Problem) -> Vec<[u8; 4]> {
    let shape = problem.shape;
    (0..shape.cells())
        .map(|cell| problem.moves.map(|step| shape.step(cell, step).unwrap_or(cell) as u8))
        .collect()
}

/// A search looks at the stop signal once in about this many nodes.
pub const NODES_BETWEEN_CHECKS: u64 = 4096;

/// What a search is looking for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Objective {
    /// Find out whether there is a path to the goal. Its moves may be left out.
    AnyPath,
    /// Find the path to the goal that comes first in dictionary order.
    FirstPath,
    /// Count the paths to the goal.
    CountPaths,
    /// List the paths that keep within the bound for `SearchTask::depth` moves.
    Prefixes,
    /// List those paths with the redundant ones too, as counting needs them.
    AllPrefixes,
}

impl Objective {
    pub fn automaton(self) -> Automaton {
        match self {
            Objective::CountPaths | Objective::AllPrefixes => ALL_PATHS,
            Objective::AnyPath | Objective::FirstPath | Objective::Prefixes => FIRST_PATHS,
        }
    }
}

/// What a task has found.
#[derive(Default)]
pub struct TaskFindings {
    pub paths: Vec<Vec<Move>>,
    /// The length of the latest path.
    pub moves: usize,
    /// The number of paths reported, which includes any that were not kept.
    pub count: u64,
}

impl TaskFindings {
    /// Takes a path of so many moves, and tells whether those after it in dictionary order matter.
    pub fn add(
        &mut self,
        objective: Objective,
        moves: usize,
        path: impl FnOnce() -> Vec<Move>,
    ) -> bool {
        self.count += 1;
        self.moves = moves;
        match objective {
            Objective::CountPaths => true,
            Objective::Prefixes | Objective::AllPrefixes => {
                self.paths.push(path());
                true
            }
            Objective::AnyPath | Objective::FirstPath => {
                self.paths = vec![path()];
                false
            }
        }
    }
}

/// One thread's part of a search under one bound.
pub struct SearchTask<'a> {
    /// A node is dropped if its depth and its estimate add up to more than this.
    pub bound: usize,
    /// The length of the paths to report. It is `bound`, unless prefixes are wanted.
    pub depth: usize,
    pub objective: Objective,
    /// The number of moves at the start that are forced, so no other sequence may stand in for
    /// them.
    pub forced_moves: usize,
    pub findings: TaskFindings,
    pub stop: &'a StopSignal<'a>,
    /// The tasks of an iteration are numbered in the dictionary order of their prefixes.
    pub number: usize,
    /// Tasks with higher numbers than this are no longer needed, because a path has been found.
    pub last_needed: &'a AtomicUsize,
    /// The nodes that have not been added to the stop signal's count yet.
    pub uncounted_nodes: u64,
}

impl SearchTask<'_> {
    pub fn automaton(&self) -> Automaton {
        self.objective.automaton()
    }

    /// Returns the automaton's state after `prefix`.
    pub fn state_after(&self, prefix: &[Move]) -> u16 {
        let mut state = START;
        for &step in prefix.iter().skip(self.forced_moves) {
            state = self.automaton()[usize::from(state)][step as usize];
        }
        state
    }

    /// Takes a path of `depth` moves, and tells whether those after it in dictionary order matter.
    pub fn report(&mut self, path: impl FnOnce() -> Vec<Move>) -> bool {
        self.findings.add(self.objective, self.depth, path)
    }

    /// Counts some more nodes, and tells whether the task should end.
    #[inline(always)]
    pub fn should_stop(&mut self, nodes: usize) -> bool {
        self.uncounted_nodes += nodes as u64;
        self.uncounted_nodes >= NODES_BETWEEN_CHECKS && self.flush_nodes()
    }

    /// Hands the uncounted nodes to the stop signal, and tells whether the task should end.
    #[cold]
    pub fn flush_nodes(&mut self) -> bool {
        let nodes = std::mem::take(&mut self.uncounted_nodes);
        self.stop.add_nodes(nodes) || self.number > self.last_needed.load(Relaxed)
    }
}

/// For each state, the next state after each move.
pub type Automaton = &'static [[u16; 4]];

/// The state before any move.
pub const START: u16 = 0;
/// The value that stands in for the next state where the move is to be skipped.
pub const PRUNED: u16 = u16::MAX;

/// Skips the move sequences that others make redundant. The crate's `build.rs` makes it.
pub static FIRST_PATHS: Automaton = &include!(concat!(env!("OUT_DIR"), "/automaton.rs"));
/// Skips only a move straight back, so every optimal path survives to be counted.
static ALL_PATHS: Automaton =
    &[[1, 2, 3, 4], [1, 2, 3, PRUNED], [1, 2, PRUNED, 4], [1, PRUNED, 3, 4], [PRUNED, 2, 3, 4]];
