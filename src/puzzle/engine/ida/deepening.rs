//! Raises the bound of one board's search until a path is found, with one iteration for each bound.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::space::{Objective, SearchSpace, SearchTask, TaskFindings};
use super::stop_signal::StopSignal;
use crate::puzzle::board::{Move, Problem};
use crate::puzzle::engine::beam;
use crate::puzzle::engine::beam::BeamLimits;
use crate::puzzle::engine::options::Event;
use crate::puzzle::engine::outcome::{Detail, Outcome, Status};
use crate::puzzle::engine::table_cache::TableCache;
use crate::puzzle::tables::patterns::{Database, Tier};

/// After this many nodes, the next bound may take long enough for somebody to wonder.
const MIN_NODES_TO_ANNOUNCE: u64 = 100_000;

/// The progress of one board's search, which survives a change of heuristic.
pub struct Deepening<'a> {
    /// The proven bound: no path is shorter than this.
    pub bound: usize,
    /// No bound above this is searched.
    ceiling: usize,
    /// No iteration starts after this many nodes.
    pub most_nodes: u64,
    detail: Detail,
    cache: &'a TableCache,
    /// True if the observer has been told that this search is slow.
    pub is_announced: bool,
    /// What is known, if the search was stopped after it had found the path.
    pub partial: Option<Outcome>,
    /// A quicker way to some path, which serves where only the count is wanted.
    pub beam_probe: Option<BeamProbe<'a>>,
}

impl<'a> Deepening<'a> {
    pub fn new(detail: Detail, ceiling: usize, cache: &'a TableCache) -> Deepening<'a> {
        Deepening {
            bound: 0,
            ceiling,
            most_nodes: u64::MAX,
            detail,
            cache,
            is_announced: false,
            partial: None,
            beam_probe: None,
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

    /// Takes up a bound that has been proved elsewhere, but goes no further past the ceiling than a
    /// search would.
    pub fn raise_bound(&mut self, proven: usize) {
        let excess = proven.saturating_sub(self.ceiling.saturating_add(1));
        self.bound = self.bound.max(proven - excess / 2 * 2);
    }

    /// Finds what the detail asks for beyond the path, and tells how far it got.
    fn add_details<S: SearchSpace>(
        &self,
        space: &S,
        stop: &StopSignal<'_>,
        outcome: &mut Outcome,
    ) -> Detail {
        let search = |objective: Objective, forced: &[Move]| {
            search_iteration(space, stop, self.bound, objective, forced)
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
        while self.bound <= S::MAX_DEPTH.min(self.ceiling) && stop.nodes() < self.most_nodes {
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
            && let Some(beam_probe) = &self.beam_probe
            && let Some(path) = beam_probe.find_path(self.bound, stop)
        {
            return Some(IterationResult { path: Some(path), count: 0 });
        }
        if let Some(reverse) = space.quicker_reverse(self.bound, stop) {
            let found = search_iteration(reverse, stop, self.bound, Objective::AnyPath, &[])?;
            if takes_any_path || found.path.is_none() {
                let path =
                    found.path.map(|path| path.into_iter().rev().map(Move::opposite).collect());
                return Some(IterationResult { path, ..found });
            }
        }
        let objective = if takes_any_path { Objective::AnyPath } else { Objective::FirstPath };
        search_iteration(space, stop, self.bound, objective, &[])
    }
}

/// Once a board has taken this many nodes, its iterations are offered to idle threads.
pub const MIN_NODES_TO_SHARE: u64 = 30_000;
/// So are those of a search that goes on from a bound this far above its estimate.
const MIN_GAP_TO_SHARE: usize = 10;
/// Prefixes differ greatly in cost, so each thread needs this many for the load to even out.
const PREFIXES_PER_THREAD: usize = 48;
/// Prefixes grow by this many moves at a time, and stay shorter than `PREFIX_LEN_LIMIT`.
const PREFIX_LEN_STEP: usize = 2;
const PREFIX_LEN_LIMIT: usize = 40;

/// What a search under one bound has found.
pub struct IterationResult {
    /// A path to the goal, if one was wanted and there is one within the bound.
    pub path: Option<Vec<Move>>,
    /// The number of paths to the goal, if they were counted.
    pub count: u64,
}

/// Searches the paths that start with `forced`. There is no result if the search was cut short.
pub fn search_iteration<S: SearchSpace>(
    space: &S,
    stop: &StopSignal<'_>,
    bound: usize,
    objective: Objective,
    forced: &[Move],
) -> Option<IterationResult> {
    let last_needed = AtomicUsize::new(usize::MAX);
    let iteration = Iteration { space, stop, bound, objective, forced, last_needed };
    let is_large =
        stop.nodes() >= MIN_NODES_TO_SHARE || bound >= space.estimate() + MIN_GAP_TO_SHARE;
    if !stop.is_shared || !is_large || rayon::current_num_threads() == 1 {
        let mut findings = iteration.run_task(forced, objective, bound, 0)?;
        return Some(IterationResult { path: findings.paths.pop(), count: findings.count });
    }
    iteration.search_in_parallel(rayon::current_num_threads())
}

/// One depth-first search under one bound, which is shared among threads if it is large.
///
/// To share it, the paths are split by their first few moves. Threads take these prefixes in
/// dictionary order, and a path that one finds makes all the later prefixes needless.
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

/// Smaller boards are solved in less time than a useful beam takes.
const MIN_CELLS_FOR_BEAM: usize = 17;
/// The widest beam gets one place for each so many nodes that the search has generated. It then
/// costs about a tenth of what the next iteration would.
const NODES_PER_PLACE: u64 = 300;
const WIDTH_STEP: usize = 5;
const MIN_WIDTH: usize = 200;
const MAX_WIDTH: usize = 400_000;

/// A beam that looks for a path before each large iteration.
///
/// All shorter paths have been ruled out by then, so a path as long as the bound proves the count.
/// That saves the last iteration, which is the largest.
pub struct BeamProbe<'a> {
    problem: &'a Problem,
    partition: Vec<Arc<Database>>,
    cache: &'a TableCache,
}

impl<'a> BeamProbe<'a> {
    /// Returns a probe if the board is large and the medium tier's databases are among those at
    /// hand.
    pub fn new(
        problem: &'a Problem,
        databases: &[Arc<Database>],
        cache: &'a TableCache,
    ) -> Option<Self> {
        if problem.shape.cells() < MIN_CELLS_FOR_BEAM || databases.is_empty() {
            return None;
        }
        let mut partition = Vec::new();
        for pattern in Tier::Medium.patterns(problem.shape, problem.home) {
            partition.push(
                databases.iter().find(|database| database.layout.pattern.is_like(pattern))?.clone(),
            );
        }
        Some(BeamProbe { problem, partition, cache })
    }

    /// Looks for a path of at most `bound` moves.
    pub fn find_path(&self, bound: usize, stop: &StopSignal<'_>) -> Option<Vec<Move>> {
        // A beam has one thread, while the iteration that it may save can have them all.
        let threads = rayon::current_num_threads().div_ceil(2) as u64;
        let width = (stop.nodes() / NODES_PER_PLACE / threads).min(MAX_WIDTH as u64) as usize;
        // A narrow beam often finds the path too, and costs little beside the widest.
        let widths = [width / WIDTH_STEP / WIDTH_STEP, width / WIDTH_STEP, width];
        widths.into_iter().find_map(|width| self.search(width, bound, stop))
    }

    fn search(&self, width: usize, bound: usize, stop: &StopSignal<'_>) -> Option<Vec<Move>> {
        let bytes = beam::peak_bytes(self.problem, width);
        if width < MIN_WIDTH || stop.is_stopped() || !self.cache.reserve(bytes) {
            return None;
        }
        let should_stop = |nodes| stop.add_nodes(nodes);
        let limits = BeamLimits { width, max_moves: bound, should_stop: &should_stop };
        let found = beam::search(self.problem, &self.partition, limits);
        self.cache.release(bytes);
        let moves = found.moves.into_iter().map(|step| self.problem.user_move(step));
        if found.reaches_goal { Some(moves.collect()) } else { None }
    }
}
