//! The search with the pattern databases of one partition, on boards of more than 16 cells.
//!
//! Nearly every lookup misses the cache, so this expands a batch of nodes at a time: it first
//! starts the lookups of all their children, and only then reads them. The stack stays in
//! dictionary order, so the search is still depth-first, only several nodes wide.
//!
//! Where the board has two `Views`, both are looked up, and the greater sum counts.
//!
//! The inner loop takes many indices modulo the length of their array. That never changes them,
//! but it lets the compiler drop the bounds checks.

use std::sync::Arc;

use super::space;
use super::space::{Objective, PRUNED, START, SearchSpace, SearchTask};
use crate::puzzle::board::{Move, Problem};
use crate::puzzle::cpu::with_fastest_instructions;
use crate::puzzle::engine::nodes::{
    CELLS, MAX_DEPTH, MOVES, PackedPath, SetBits, Views, highest_first, move_mask, pushed,
};
use crate::puzzle::tables::patterns::{Database, Placement};

/// The number of nodes that are expanded together, so that their children have one bit each in a
/// `u64`.
const BATCH: usize = u64::BITS as usize / MOVES;

/// A board with the databases of one partition, which has `PATTERNS` patterns.
pub struct PatternSpace<'a, const VIEWS: usize, const PATTERNS: usize> {
    databases: [&'a Database; PATTERNS],
    views: Views<VIEWS, PATTERNS>,
    neighbours: [[u8; MOVES]; CELLS],
    /// For each cell of the blank, a bit for each move that stays on the board.
    legal_moves: [u8; CELLS],
    /// The root's sums can overflow if `estimate` is above `MAX_DEPTH`, but then no search runs.
    root: Node<VIEWS, PATTERNS>,
    estimate: usize,
}

/// A board on the stack, with the path to it.
#[derive(Clone, Copy)]
struct Node<const VIEWS: usize, const PATTERNS: usize> {
    /// The label in each cell. The one in the blank's cell is stale, and is never read.
    labels: [u8; CELLS],
    placements: [[Placement; PATTERNS]; VIEWS],
    path: PackedPath,
    /// For each view, the sum of its patterns' distances.
    sums: [u8; VIEWS],
    depth: u8,
    blank: u8,
    automaton_state: u16,
}

/// What a move changes in one view. The distance and the sum are still the parent's after
/// `start_lookup`, and become the child's in `finish_lookup`.
#[derive(Clone, Copy, Default)]
struct ViewChange {
    placement: Placement,
    entry: usize,
    view: u8,
    /// The pattern that the moved tile belongs to.
    pattern: u8,
    sum: u8,
}

impl<'a, const VIEWS: usize, const PATTERNS: usize> PatternSpace<'a, VIEWS, PATTERNS> {
    pub fn new(databases: &'a [Arc<Database>], problem: &Problem) -> Self {
        use std::array::from_fn;

        let len = problem.shape.cells();
        let views = Views::new(databases, problem);
        let databases: [&Database; PATTERNS] = from_fn(|pattern| &*databases[pattern]);
        let sums = views.start_sums();
        let root = Node {
            labels: from_fn(|cell| problem.labels[cell]),
            placements: views.start,
            path: PackedPath::default(),
            sums: sums.map(|sum| sum as u8),
            depth: 0,
            blank: problem.blank as u8,
            automaton_state: START,
        };

        let mut neighbours = [[0; MOVES]; CELLS];
        neighbours[..len].copy_from_slice(&space::neighbours(problem));
        let legal_moves =
            from_fn(|cell| move_mask(|step| usize::from(neighbours[cell][step]) != cell));
        let estimate = sums[0].max(sums[VIEWS - 1]).into();
        PatternSpace { databases, views, neighbours, legal_moves, root, estimate }
    }

    /// Moves the tile in one view, and starts to fetch its pattern's new entry.
    #[inline(always)]
    fn start_lookup(&self, parent: &Node<VIEWS, PATTERNS>, step: usize, view: usize) -> ViewChange {
        let blank = usize::from(parent.blank) % CELLS;
        let tile_cell = usize::from(self.neighbours[blank][step]) % CELLS;
        let label = usize::from(parent.labels[tile_cell]) % CELLS;
        let pattern = usize::from(self.views.label_patterns[view][label]) % PATTERNS;
        let database = self.databases[pattern];
        let from = usize::from(self.views.cells[view][tile_cell]) % CELLS;
        let to = usize::from(self.views.cells[view][blank]) % CELLS;
        let placement = database.moved(parent.placements[view][pattern], from, to);
        let entry = database.entry(placement, from);
        database.prefetch(entry);
        ViewChange {
            placement,
            entry,
            view: view as u8,
            pattern: pattern as u8,
            sum: parent.sums[view],
        }
    }

    /// Reads the entry, and returns the view's new sum.
    #[inline(always)]
    fn finish_lookup(&self, change: &mut ViewChange) -> usize {
        let database = self.databases[usize::from(change.pattern) % PATTERNS];
        let difference = database.change(change.placement.distance, change.entry);
        change.placement.distance = change.placement.distance.wrapping_add_signed(difference);
        change.sum = change.sum.wrapping_add(difference as u8);
        change.sum.into()
    }

    /// Turns `node`, which is a copy of `parent`, into the child that `step` leads to.
    #[inline(always)]
    fn make_child(
        &self,
        parent: &Node<VIEWS, PATTERNS>,
        step: usize,
        changes: &[ViewChange; VIEWS],
        node: &mut Node<VIEWS, PATTERNS>,
    ) {
        let blank = usize::from(parent.blank) % CELLS;
        let depth = usize::from(parent.depth);
        let tile_cell = self.neighbours[blank][step];
        node.labels[blank] = parent.labels[usize::from(tile_cell) % CELLS];
        for change in changes {
            let view = usize::from(change.view) % VIEWS;
            node.placements[view][usize::from(change.pattern) % PATTERNS] = change.placement;
            node.sums[view] = change.sum;
        }
        node.path.extend(&parent.path, depth, step);
        node.depth = parent.depth + 1;
        node.blank = tile_cell;
    }

    /// Searches below `start`.
    ///
    /// A batch's children are the bits of one word: four for each parent, in dictionary order.
    /// That takes no branch for each child, and no store whose address waits for a lookup.
    #[inline(always)]
    fn search_from(&self, start: Node<VIEWS, PATTERNS>, task: &mut SearchTask<'_>) {
        let automaton = task.automaton();
        let mut stack = vec![start];
        let mut parents = [start; BATCH];
        let mut changes = [[ViewChange::default(); VIEWS]; MOVES * BATCH];
        while !stack.is_empty() {
            // Take a batch of parents off the stack, and report the nodes that are deep enough.
            let mut taken = 0;
            let mut children = 0u64;
            while taken < BATCH
                && let Some(node) = stack.last()
            {
                if usize::from(node.depth) < task.depth {
                    parents[taken] = *node;
                    let next_states = automaton[usize::from(node.automaton_state)];
                    let unpruned = move_mask(|step| next_states[step] != PRUNED);
                    let legal = self.legal_moves[usize::from(node.blank) % CELLS];
                    children |= u64::from(unpruned & legal) << (MOVES * taken);
                    taken += 1;
                } else if !task.report(|| node.path.moves(node.depth.into())) {
                    // Only the nodes taken so far can lead to an earlier path.
                    children = if task.objective == Objective::FirstPath { children } else { 0 };
                    stack.clear();
                }
                stack.pop();
            }
            let generated = children.count_ones() as usize;

            // Look the children up in one view after the other, and drop those over the bound.
            #[expect(clippy::needless_range_loop, reason = "it is the inner index")]
            for round in 0..VIEWS {
                for child in SetBits(children) {
                    let parent = &parents[child / MOVES];
                    // The greater sum's view goes first: a child that fails it needs no other.
                    let greater_view = usize::from(parent.sums[VIEWS - 1] > parent.sums[0]);
                    let view = (greater_view + round) % VIEWS;
                    changes[child][round] = self.start_lookup(parent, child % MOVES, view);
                }
                for child in SetBits(children) {
                    let depth = usize::from(parents[child / MOVES].depth) + 1;
                    let least_moves = depth + self.finish_lookup(&mut changes[child][round]);
                    children ^= u64::from(least_moves > task.bound) << child;
                }
            }

            // Where any path will do, the children that gain in every view go on top of the stack.
            let mut promising = 0;
            for child in SetBits(if task.objective == Objective::AnyPath { children } else { 0 }) {
                let before = parents[child / MOVES].sums;
                let after = changes[child].map(|change| change.sum);
                let gains = u16::from(after[0]) + u16::from(after[VIEWS - 1])
                    < u16::from(before[0]) + u16::from(before[VIEWS - 1]);
                promising |= u64::from(gains) << child;
            }

            // Push the last child first, so that the stack stays in dictionary order.
            for child in highest_first(children & !promising).chain(highest_first(promising)) {
                let parent = &parents[child / MOVES];
                let state = automaton[usize::from(parent.automaton_state)][child % MOVES];
                let node = pushed(&mut stack, *parent);
                self.make_child(parent, child % MOVES, &changes[child], node);
                node.automaton_state = state;
            }
            if task.should_stop(generated) {
                return;
            }
        }
    }
}

impl<const VIEWS: usize, const PATTERNS: usize> SearchSpace for PatternSpace<'_, VIEWS, PATTERNS> {
    const MAX_DEPTH: usize = MAX_DEPTH;

    fn estimate(&self) -> usize {
        self.estimate
    }

    fn explore(&self, prefix: &[Move], task: &mut SearchTask<'_>) {
        let mut node = Node { automaton_state: task.state_after(prefix), ..self.root };
        for &step in prefix {
            let step = step as usize;
            if self.legal_moves[usize::from(node.blank)] >> step & 1 == 0 {
                return;
            }
            let parent = node;
            let mut changes = std::array::from_fn(|view| self.start_lookup(&parent, step, view));
            for change in &mut changes {
                self.finish_lookup(change);
            }
            self.make_child(&parent, step, &changes, &mut node);
        }
        if prefix.len() + node.estimate() > task.bound {
            return;
        }
        with_fastest_instructions(
            #[inline(always)]
            || self.search_from(node, task),
        );
    }
}

impl<const VIEWS: usize, const PATTERNS: usize> Node<VIEWS, PATTERNS> {
    fn estimate(&self) -> usize {
        self.sums[0].max(self.sums[VIEWS - 1]).into()
    }
}
