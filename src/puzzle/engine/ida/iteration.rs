//! One depth-first search under one bound, which is shared among threads if it is large.
//!
//! To share it, the paths are split by their first few moves. Threads take these prefixes in
//! dictionary order, and a path that one finds makes all the later prefixes needless.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use super::space::SearchSpace;
use super::stop_signal::StopSignal;
use super::task::{Objective, SearchTask, TaskFindings};
use crate::puzzle::board::Move;

/// Once a board has taken this many nodes, its iterations are offered to idle threads.
const MIN_NODES_TO_SHARE: u64 = 30_000;
/// Prefixes differ greatly in cost, so each thread needs this many for the load to even out.
const PREFIXES_PER_THREAD: usize = 48;
/// Prefixes grow by this many moves at a time, and stay shorter than `PREFIX_LEN_LIMIT`.
const PREFIX_LEN_STEP: usize = 2;
const PREFIX_LEN_LIMIT: usize = 40;

pub struct IterationResult {
    /// A path to the goal, if one was wanted and there is one within the bound.
    pub path: Option<Vec<Move>>,
    /// The number of paths to the goal, if they were counted.
    pub count: u64,
}

/// Searches the paths that start with `forced`. There is no result if the search was cut short.
pub fn search<S: SearchSpace>(
    space: &S,
    stop: &StopSignal<'_>,
    bound: usize,
    objective: Objective,
    forced: &[Move],
) -> Option<IterationResult> {
    let last_needed = AtomicUsize::new(usize::MAX);
    let iteration = Iteration { space, stop, bound, objective, forced, last_needed };
    if !stop.is_shared || stop.nodes() < MIN_NODES_TO_SHARE || rayon::current_num_threads() == 1 {
        let mut findings = iteration.run_task(forced, objective, bound, 0)?;
        return Some(IterationResult { path: findings.paths.pop(), count: findings.count });
    }
    iteration.search_in_parallel(rayon::current_num_threads())
}

struct Iteration<'a, S> {
    space: &'a S,
    stop: &'a StopSignal<'a>,
    bound: usize,
    objective: Objective,
    forced: &'a [Move],
    /// Tasks with higher numbers than this are no longer needed. The prefixes' numbers start at 1.
    last_needed: AtomicUsize,
}

impl<S: SearchSpace> Iteration<'_, S> {
    fn search_in_parallel(&self, threads: usize) -> Option<IterationResult> {
        let prefixes = self.split(PREFIXES_PER_THREAD * threads)?;
        let next_number = AtomicUsize::new(1);
        let count = AtomicU64::new(0);
        let paths = Mutex::new(Vec::new());
        let work = || {
            loop {
                let number = next_number.fetch_add(1, Relaxed);
                if number > prefixes.len() || number > self.last_needed.load(Relaxed) {
                    return;
                }
                let prefix = &prefixes[number - 1];
                let Some(mut findings) = self.run_task(prefix, self.objective, self.bound, number)
                else {
                    return;
                };
                count.fetch_add(findings.count, Relaxed);
                if let Some(path) = findings.paths.pop() {
                    let last_needed = if self.objective == Objective::AnyPath { 0 } else { number };
                    self.last_needed.fetch_min(last_needed, Relaxed);
                    paths.lock().expect("no search has panicked").push(path);
                }
            }
        };
        // Threads that are busy with boards of their own never join in, and this one does it all.
        let clock = self.stop.clock;
        rayon::in_place_scope(|scope| {
            for _ in 1..threads {
                scope.spawn(|_| {
                    clock.join();
                    work();
                    clock.leave();
                });
            }
            work();
            clock.leave();
            // If it waited in rayon instead, this thread would take up another board's search, and
            // come back to this one only when that was over.
            clock.wait_until_stopped();
        });
        clock.join();

        let path = paths.into_inner().expect("no search has panicked").into_iter().min();
        let is_answered = self.objective == Objective::AnyPath && path.is_some();
        if self.stop.is_stopped() && !is_answered {
            return None;
        }
        Some(IterationResult { path, count: count.into_inner() })
    }

    /// Lists the prefixes that keep within the bound, in dictionary order. They are made long
    /// enough for there to be `wanted` of them, if possible.
    fn split(&self, wanted: usize) -> Option<Vec<Vec<Move>>> {
        let objective = match self.objective {
            Objective::CountPaths => Objective::AllPrefixes,
            _ => Objective::Prefixes,
        };
        let mut prefixes = vec![self.forced.to_vec()];
        let mut len = self.forced.len();
        while !prefixes.is_empty()
            && prefixes.len() < wanted
            && len + PREFIX_LEN_STEP < self.bound.min(PREFIX_LEN_LIMIT)
        {
            len += PREFIX_LEN_STEP;
            prefixes = self.run_task(self.forced, objective, len, 0)?.paths;
        }
        prefixes.sort_unstable();
        Some(prefixes)
    }

    /// Searches below one prefix on this thread. There are no findings if the signal stopped it.
    fn run_task(
        &self,
        prefix: &[Move],
        objective: Objective,
        depth: usize,
        number: usize,
    ) -> Option<TaskFindings> {
        let mut task = SearchTask {
            bound: self.bound,
            depth,
            objective,
            forced_moves: self.forced.len(),
            findings: TaskFindings::default(),
            stop: self.stop,
            number,
            last_needed: &self.last_needed,
            uncounted_nodes: 0,
        };
        self.space.explore(prefix, &mut task);
        // Counting the last nodes may raise the signal, but by then nothing can be cut short.
        let was_stopped = self.stop.is_stopped();
        task.flush_nodes();
        if was_stopped { None } else { Some(task.findings) }
    }
}
