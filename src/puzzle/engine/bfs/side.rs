//! The search from one end.
//!
//! It keeps a visited bit for every solvable board (22 KB on 3x3, so it stays in the first-level
//! cache) and the list of boards that it has reached. The list is grouped by level and then by the
//! blank's cell, so an inner loop applies one move to a run of boards and has no branch to
//! mispredict. Afterwards the list says which bits to take back, so the buffers are neither
//! reallocated nor cleared in full.

use std::ops::Range;

use crate::puzzle::tables::{Graph, State};

/// The visited bits are kept in words of this many.
const WORD_BITS: usize = u32::BITS as usize;
const WORD_BYTES: u64 = size_of::<u32>() as u64;

/// Asks for this many more bytes, and tells whether they may be taken.
pub type Reserve<'a> = &'a dyn Fn(u64) -> bool;

/// A run is the boards of one level that have the blank in one cell.
#[derive(Default)]
pub struct Side {
    /// This has a bit for each solvable board, by `Graph::index`.
    pub(super) visited: Vec<u32>,
    /// The first `len` are the orders of the boards reached. The rest is room for `extend`.
    orders: Vec<u32>,
    pub len: usize,
    /// Where each run starts in `orders`, with `cells` runs for each level, and then the end.
    run_starts: Vec<usize>,
    cells: usize,
}

impl Side {
    /// Begins a search whose first level is `root`. No visited bit may be set.
    ///
    /// This and `grow` fail if memory is refused, and then the side is of no further use.
    pub fn start(&mut self, graph: &Graph, root: State, reserve: Reserve<'_>) -> Option<()> {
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
    pub fn bytes(&self) -> u64 {
        (self.visited.len() + self.orders.len()) as u64 * WORD_BYTES
    }

    /// Frees the list between two searches, and returns its bytes.
    pub fn free_list(&mut self) -> u64 {
        std::mem::take(&mut self.orders).len() as u64 * WORD_BYTES
    }

    /// Lists the boards of the last level that `other` has visited.
    pub fn shared_with(&self, other: &Side, graph: &Graph) -> Vec<State> {
        let mut shared = Vec::new();
        for blank in 0..self.cells {
            let run = &self.orders[self.run(self.depth(), blank)];
            let states = run.iter().map(|&order| State { blank, order });
            shared.extend(states.filter(|&state| other.has_visited(graph.index(state))));
        }
        shared
    }

    pub fn depth(&self) -> usize {
        (self.run_starts.len() - 1) / self.cells - 1
    }

    pub fn frontier_len(&self) -> usize {
        self.len - self.run_starts[self.run_starts.len() - 1 - self.cells]
    }

    /// Tells where a run lies in `orders`.
    fn run(&self, level: usize, blank: usize) -> Range<usize> {
        let at = level * self.cells + blank;
        self.run_starts[at]..self.run_starts[at + 1]
    }

    #[inline]
    fn has_visited(&self, index: usize) -> bool {
        self.visited[index / WORD_BITS] >> (index % WORD_BITS) & 1 == 1
    }

    /// Adds the next level.
    pub fn grow(&mut self, graph: &Graph, reserve: Reserve<'_>) -> Option<()> {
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
    pub fn retrace(&mut self, graph: &Graph, mut layer: Vec<State>) -> Vec<Vec<State>> {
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
    pub fn forget_all(&mut self, graph: &Graph) {
        for (run, blank) in self.run_starts.windows(2).zip((0..self.cells).cycle()) {
            for &order in &self.orders[run[0]..run[1]] {
                self.visited[graph.index(State { blank, order }) / WORD_BITS] = 0;
            }
        }
    }
}
