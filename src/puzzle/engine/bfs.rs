//! Breadth-first search on ranks. One side grows from the board and one from the goal, until they
//! meet.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::{Mutex, RwLock};
use std::time::Duration;

use super::optimal_paths;
use super::options::CancelToken;
use super::outcome::{Detail, Outcome, SolveError, Status};
use super::table_cache::TableCache;
use crate::puzzle::board::Problem;
use crate::puzzle::tables::{Graph, State};

/// A search of fewer nodes is over too soon for the time to be worth looking at.
const MIN_NODES_TO_STOP: usize = 4096;

thread_local! {
    /// This thread's buffers for the search from the board, and for the search from the goal.
    static SIDES: RefCell<[Side; 2]> = RefCell::default();
}

/// How the two sides stopped growing.
enum Ending {
    /// The sides' last levels share these boards.
    Met(Vec<State>),
    /// The sides were told to stop, and no path is shorter than `bound`.
    Stopped { bound: usize },
}

/// Solves a board, which must be solvable, in this thread's own buffers. They count towards no
/// budget, so the shape should be small.
pub fn solve(
    graph: &Graph,
    problem: &Problem,
    detail: Detail,
    must_stop: &dyn Fn() -> bool,
) -> Outcome {
    SIDES
        .with_borrow_mut(|sides| solve_in(sides, graph, problem, detail, &|_| true, must_stop))
        .expect("no memory was refused")
}

/// Solves a board in `sides`. If memory is refused there is no outcome, and they must be dropped.
fn solve_in(
    [forward, backward]: &mut [Side; 2],
    graph: &Graph,
    problem: &Problem,
    detail: Detail,
    reserve: Reserve<'_>,
    must_stop: &dyn Fn() -> bool,
) -> Option<Outcome> {
    forward.start(graph, State::of(problem), reserve)?;
    backward.start(graph, State::goal(problem.home), reserve)?;
    let ending = meet(graph, forward, backward, problem.manhattan(), reserve, must_stop)?;
    let moves = forward.depth() + backward.depth();
    let nodes = (forward.len + backward.len) as u64;

    let outcome = match ending {
        Ending::Stopped { bound } => Outcome::new(Status::Limit { bound: bound as u32 }),
        Ending::Met(_) if detail == Detail::Count => Outcome::new(Status::Solved(moves as u32)),
        Ending::Met(meeting) => {
            let mut layers = forward.retrace(graph, meeting.clone());
            layers.reverse();
            layers.extend(backward.retrace(graph, meeting).into_iter().skip(1));
            optimal_paths::describe(graph, problem, moves, detail, |state, depth| {
                layers[depth].binary_search(&state).is_ok()
            })
        }
    };
    forward.forget_all(graph);
    backward.forget_all(graph);
    Some(Outcome { nodes, ..outcome })
}

/// Grows the sides until their last levels share boards. The sides cannot meet before their depths
/// add up to `lower_bound`, or at a sum of another parity.
fn meet(
    graph: &Graph,
    forward: &mut Side,
    backward: &mut Side,
    mut lower_bound: usize,
    reserve: Reserve<'_>,
    must_stop: &dyn Fn() -> bool,
) -> Option<Ending> {
    loop {
        let depth = forward.depth() + backward.depth();
        let (small, large) = if forward.frontier_len() <= backward.frontier_len() {
            (&mut *forward, &mut *backward)
        } else {
            (&mut *backward, &mut *forward)
        };
        if depth == lower_bound {
            let shared = small.shared_with(large, graph);
            if !shared.is_empty() {
                return Some(Ending::Met(shared));
            }
            lower_bound += 2;
        }
        if small.len + large.len >= MIN_NODES_TO_STOP && must_stop() {
            return Some(Ending::Stopped { bound: lower_bound });
        }
        small.grow(graph, reserve)?;
    }
}

/// The visited bits are kept in words of this many.
const WORD_BITS: usize = u32::BITS as usize;
const WORD_BYTES: u64 = size_of::<u32>() as u64;

/// Asks for this many more bytes, and tells whether they may be taken.
type Reserve<'a> = &'a dyn Fn(u64) -> bool;

/// The search from one end.
///
/// A side keeps a visited bit for every solvable board (22 KB on 3x3, so it stays in the
/// first-level cache) and the list of boards that it has reached. The list is grouped by level and
/// then by the blank's cell, so an inner loop applies one move to a run of boards and has no branch
/// to mispredict. Afterwards the list says which bits to take back, so the buffers are neither
/// reallocated nor cleared in full.
///
/// A run is the boards of one level that have the blank in one cell.
#[derive(Default)]
struct Side {
    /// A bit for each solvable board, by `Graph::index`.
    visited: Vec<u32>,
    /// The first `len` are the orders of the boards reached. The rest is room for `extend`.
    orders: Vec<u32>,
    len: usize,
    /// Where each run starts in `orders`, with `cells` runs for each level, and then the end.
    run_starts: Vec<usize>,
    cells: usize,
}

impl Side {
    /// Begins a search whose first level is `root`. No visited bit may be set.
    ///
    /// This and `grow` fail if memory is refused, and then the side is of no further use.
    fn start(&mut self, graph: &Graph, root: State, reserve: Reserve<'_>) -> Option<()> {
        let words = graph.states().div_ceil(WORD_BITS);
        if self.visited.len() < words {
            if !reserve((words - self.visited.len()) as u64 * WORD_BYTES) {
                return None;
            }
            self.visited = vec![0; words];
        }
        self.cells = graph.shape.cells();
        self.len = 0;
        self.make_room(1, reserve)?;
        self.orders[0] = root.order;
        self.len = 1;
        self.run_starts.clear();
        self.run_starts.extend((0..=self.cells).map(|blank| usize::from(blank > root.blank)));
        let index = graph.index(root);
        self.visited[index / WORD_BITS] |= 1 << (index % WORD_BITS);
        Some(())
    }

    #[inline]
    fn make_room(&mut self, more: usize, reserve: Reserve<'_>) -> Option<()> {
        let needed = self.len + more;
        if self.orders.len() < needed {
            // Growing by an eighth wastes little of the budget, and still takes linear time.
            let len = needed + needed / 8;
            let added = len - self.orders.len();
            if !reserve(added as u64 * WORD_BYTES) {
                return None;
            }
            self.orders.reserve_exact(added);
            self.orders.resize(len, 0);
        }
        Some(())
    }

    /// The bytes that have been reserved for this side.
    fn bytes(&self) -> u64 {
        (self.visited.len() + self.orders.len()) as u64 * WORD_BYTES
    }

    /// Frees the list between two searches, and returns its bytes.
    fn free_list(&mut self) -> u64 {
        std::mem::take(&mut self.orders).len() as u64 * WORD_BYTES
    }

    /// Lists the boards of the last level that `other` has visited.
    fn shared_with(&self, other: &Side, graph: &Graph) -> Vec<State> {
        let mut shared = Vec::new();
        for blank in 0..self.cells {
            let run = &self.orders[self.run(self.depth(), blank)];
            let states = run.iter().map(|&order| State { blank, order });
            shared.extend(states.filter(|&state| other.has_visited(graph.index(state))));
        }
        shared
    }

    fn depth(&self) -> usize {
        (self.run_starts.len() - 1) / self.cells - 1
    }

    fn frontier_len(&self) -> usize {
        self.len - self.run_starts[self.run_starts.len() - 1 - self.cells]
    }

    /// Returns where a run lies in `orders`.
    fn run(&self, level: usize, blank: usize) -> Range<usize> {
        let at = level * self.cells + blank;
        self.run_starts[at]..self.run_starts[at + 1]
    }

    #[inline]
    fn has_visited(&self, index: usize) -> bool {
        self.visited[index / WORD_BITS] >> (index % WORD_BITS) & 1 == 1
    }

    /// Adds the next level.
    fn grow(&mut self, graph: &Graph, reserve: Reserve<'_>) -> Option<()> {
        let level = self.depth();
        for blank in 0..self.cells {
            for (from, edge) in graph.edges_into(blank) {
                let run = self.run(level, from);
                if run.is_empty() {
                    continue;
                }
                self.make_room(run.len(), reserve)?;
                let block_start = blank * graph.block_len;
                match &edge.shift {
                    None => self.extend(run, block_start, |order| order),
                    Some(shift) => self.extend(run, block_start, |order| shift.apply(order)),
                }
            }
            self.run_starts.push(self.len);
        }
        Some(())
    }

    /// Applies one move to a run, and appends the boards that have not been visited. The list
    /// must have room for them all.
    #[inline]
    fn extend(&mut self, run: Range<usize>, block_start: usize, step: impl Fn(u32) -> u32) {
        let (old, new) = self.orders.split_at_mut(self.len);
        let visited = self.visited.as_mut_slice();
        let mut added = 0;
        for &order in &old[run] {
            let order = step(order);
            let index = block_start + order as usize / 2;
            let word = &mut visited[index / WORD_BITS];
            let bit = 1 << (index % WORD_BITS);
            // Every board is written, but only a new one moves the end on. That needs no branch.
            new[added] = order;
            added += usize::from(*word & bit == 0);
            *word |= bit;
        }
        self.len += added;
    }

    /// Lists the boards on shortest paths from `layer`, which is part of the last level, to the
    /// root. Each level's boards form one sorted list, and the root's comes last.
    ///
    /// With the deeper levels forgotten, a visited neighbour can only be one level up.
    fn retrace(&mut self, graph: &Graph, mut layer: Vec<State>) -> Vec<Vec<State>> {
        let mut layers = Vec::with_capacity(self.depth() + 1);
        loop {
            layer.sort_unstable();
            layer.dedup();
            if self.depth() == 0 {
                layers.push(layer);
                return layers;
            }
            self.forget_last_level(graph);
            let neighbours = layer.iter().flat_map(|&state| graph.neighbours(state));
            let above = neighbours.filter(|&state| self.has_visited(graph.index(state))).collect();
            layers.push(std::mem::replace(&mut layer, above));
        }
    }

    fn forget_last_level(&mut self, graph: &Graph) {
        let level = self.depth();
        for blank in 0..self.cells {
            for &order in &self.orders[self.run(level, blank)] {
                let index = graph.index(State { blank, order });
                self.visited[index / WORD_BITS] &= !(1 << (index % WORD_BITS));
            }
        }
        self.run_starts.truncate(self.run_starts.len() - self.cells);
    }

    /// Clears the visited bits for the next search. As all must go, it clears whole words.
    fn forget_all(&mut self, graph: &Graph) {
        for (run, blank) in self.run_starts.windows(2).zip((0..self.cells).cycle()) {
            for &order in &self.orders[run[0]..run[1]] {
                self.visited[graph.index(State { blank, order }) / WORD_BITS] = 0;
            }
        }
    }
}

/// The buffers for boards of 12 cells, which are large enough to count towards the memory budget.
///
/// Searches run side by side for as long as their buffers fit. One that runs out of room starts
/// again with the whole budget to itself, so whether a board fits does not depend on the threads.
#[derive(Default)]
pub struct BfsBuffers {
    idle: Mutex<Vec<[Side; 2]>>,
    /// A search that needs the whole budget holds this for writing, and any other for reading.
    turn: RwLock<()>,
}

impl BfsBuffers {
    /// Solves a board, which must be solvable. Waiting for room does not count towards the limit.
    pub fn solve(
        &self,
        graph: &Graph,
        problem: &Problem,
        detail: Detail,
        cache: &TableCache,
        time_limit: Option<Duration>,
        cancel: &CancelToken,
    ) -> Result<Outcome, SolveError> {
        let idle = || self.idle.lock().expect("no search has panicked");
        let attempt = |mut sides: [Side; 2]| {
            let must_stop = cancel.or_after(time_limit);
            let reserve = |bytes| cache.reserve(bytes);
            let outcome = solve_in(&mut sides, graph, problem, detail, &reserve, &must_stop);
            match outcome {
                Some(_) => idle().push(sides),
                None => free(sides, cache),
            }
            outcome
        };

        let shared = self.turn.read().expect("no search has panicked");
        let sides = idle().pop().unwrap_or_default();
        if let Some(outcome) = attempt(sides) {
            return Ok(outcome);
        }
        drop(shared);

        let _alone = self.turn.write().expect("no search has panicked");
        let mut sides = idle().pop().unwrap_or_default();
        for others in idle().drain(..) {
            free(others, cache);
        }
        for side in &mut sides {
            cache.release(side.free_list());
        }
        attempt(sides).ok_or(SolveError::SearchOverBudget)
    }
}

fn free(sides: [Side; 2], cache: &TableCache) {
    let bytes = sides.iter().map(Side::bytes).sum();
    drop(sides);
    cache.release(bytes);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::board::{Board, Goal, GoalTransform, Shape};

    #[test]
    fn visited_buffers_are_reused_and_left_clean() {
        let buffers = || SIDES.with_borrow(|sides| sides.each_ref().map(|s| s.visited.as_ptr()));
        let mut first = None;
        for (cells, moves, detail) in [
            ([2, 3, 4, 1, 5, 0, 7, 6, 8], 19, Detail::Count),
            ([8, 6, 7, 2, 5, 4, 3, 0, 1], 31, Detail::Solutions),
            ([1, 2, 3, 4, 5, 6, 7, 8, 0], 0, Detail::Path),
        ] {
            let board = Board::from_cells(Shape::new(3, 3).unwrap(), &cells).unwrap();
            let goal = Goal::Last.board(board.shape()).unwrap();
            let problem = GoalTransform::new(&goal).problem(&board);
            let outcome = solve(&Graph::new(problem.shape), &problem, detail, &|| false);
            assert_eq!(outcome.moves(), Some(moves));
            assert_eq!(*first.get_or_insert(buffers()), buffers());
            SIDES.with_borrow(|sides| {
                assert!(sides.iter().flat_map(|side| &side.visited).all(|&word| word == 0));
            });
        }
    }
}
