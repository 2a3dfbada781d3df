//! One thread's part of a search under one bound.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::automaton::{ALL_PATHS, Automaton, FIRST_PATHS, START};
use super::stop_signal::StopSignal;
use crate::puzzle::board::Move;

/// A task looks at the stop signal once in about this many nodes.
const NODES_BETWEEN_CHECKS: u64 = 4096;

/// What a search is looking for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Objective {
    /// Find any path to the goal.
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

/// What a task has found.
#[derive(Default)]
pub struct TaskFindings {
    pub paths: Vec<Vec<Move>>,
    /// The number of paths reported, which includes any that were not kept.
    pub count: u64,
}

pub struct SearchTask<'a> {
    /// A node is dropped if its depth and its estimate add up to more than this.
    pub bound: usize,
    /// The length of the paths to report. It is `bound`, unless prefixes are wanted.
    pub depth: usize,
    pub objective: Objective,
    /// This many moves at the start are forced, so no other sequence may stand in for them.
    pub forced_moves: usize,
    pub findings: TaskFindings,
    pub stop: &'a StopSignal<'a>,
    /// The tasks of an iteration are numbered in the dictionary order of their prefixes.
    pub number: usize,
    /// Tasks with higher numbers than this are no longer needed, because a path has been found.
    pub last_needed: &'a AtomicUsize,
    /// These nodes have not been added to the stop signal's count yet.
    pub uncounted_nodes: u64,
}

impl SearchTask<'_> {
    pub fn automaton(&self) -> Automaton {
        match self.objective {
            Objective::CountPaths | Objective::AllPrefixes => ALL_PATHS,
            Objective::AnyPath | Objective::FirstPath | Objective::Prefixes => FIRST_PATHS,
        }
    }

    /// Gives the automaton's state after `prefix`.
    pub fn state_after(&self, prefix: &[Move]) -> u16 {
        let mut state = START;
        for &step in prefix.iter().skip(self.forced_moves) {
            state = self.automaton()[usize::from(state)][step as usize];
        }
        state
    }

    /// Takes a path of `depth` moves, and tells whether those after it in dictionary order matter.
    pub fn report(&mut self, path: impl FnOnce() -> Vec<Move>) -> bool {
        self.findings.count += 1;
        match self.objective {
            Objective::CountPaths => true,
            Objective::Prefixes | Objective::AllPrefixes => {
                self.findings.paths.push(path());
                true
            }
            Objective::AnyPath | Objective::FirstPath => {
                self.findings.paths = vec![path()];
                false
            }
        }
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
