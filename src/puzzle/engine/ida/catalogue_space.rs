//! The search with a catalogue, in which the greatest sum of any partition counts.
//!
//! A move changes only the parts that have the moved tile, and each of those is looked up once,
//! however many partitions it is in. Most children that fail do so at a first lookup, in a
//! partition that had no slack left. Only the others are looked up in all of their parts.
//!
//! As in `patterns`, nodes are expanded in batches, so that the cache misses overlap. A batch's
//! children are the bits of one word: four for each parent, in dictionary order.

use std::array::from_fn;
use std::sync::Arc;

use super::automaton::{PRUNED, START};
use super::parts::{
    DistanceBits, Entry, Lookup, MAX_SEARCHED_PARTS, MoveImages, Parts, Placements,
};
use super::slack::Slack;
use super::space::SearchSpace;
use super::task::{Objective, SearchTask};
use super::{parts, space};
use crate::puzzle::board::{Move, Problem};
use crate::puzzle::engine::move_bits::{
    MAX_DEPTH, MOVES, PackedPath, SetBits, highest_first, move_mask,
};
use crate::puzzle::engine::views::CELLS;
use crate::puzzle::tables::patterns::{Catalogue, Database, MAX_PARTITIONS};

const CHILDREN: usize = u64::BITS as usize;
const BATCH: usize = CHILDREN / MOVES;

pub struct CatalogueSpace<'a> {
    parts: Parts<'a>,
    neighbours: [[u8; MOVES]; CELLS],
    /// For each cell of the blank, this has a bit for each move that stays on the board.
    legal_moves: [u8; CELLS],
    /// The root's slack depends on the bound, and is not filled in.
    root: Node,
    root_placements: Placements,
    root_sums: Vec<usize>,
}

#[derive(Clone, Copy)]
struct Node {
    /// The label in each cell. The one in the blank's cell is stale, and is never read.
    labels: [u8; CELLS],
    path: PackedPath,
    slack: Slack,
    distances: DistanceBits,
    /// Placements are large, so they lie in a pool, and do not move with their node.
    slot: u32,
    depth: u8,
    blank: u8,
    automaton_state: u16,
}

/// The move that leads to a child.
struct Slide<'a> {
    /// The tile's cell before the move, and its label.
    from: u8,
    label: usize,
    images: &'a MoveImages,
}

/// The nodes that are being expanded, and room for the lookups of their children.
struct Batch<'a> {
    parents: [Node; BATCH],
    /// For each parent, the partitions with no slack.
    tight: [u64; BATCH],
    lookups: Vec<(Lookup, u8)>,
    entries: Vec<Entry<'a>>,
    pool: Vec<Placements>,
    free_slots: Vec<u32>,
    /// For each child, its place in the pool, and the entries that were read for it.
    slots: [u32; CHILDREN],
    read: [u64; CHILDREN],
}

impl<'a> CatalogueSpace<'a> {
    /// `databases` must be those of the catalogue's patterns, in the same order.
    pub fn new(catalogue: &Catalogue, databases: &'a [Arc<Database>], problem: &Problem) -> Self {
        let len = problem.shape.cells();
        let mut neighbours = [[0; MOVES]; CELLS];
        neighbours[..len].copy_from_slice(&space::neighbours(problem));
        let legal_moves =
            from_fn(|cell| move_mask(|step| usize::from(neighbours[cell][step]) != cell));
        let parts = Parts::new(catalogue, databases, &neighbours[..len]);

        let located: Vec<_> =
            catalogue.parts.iter().map(|part| parts::locate(part, databases, problem)).collect();
        let root_placements = Placements::of(&located);
        let sum = |members: &Vec<usize>| {
            members.iter().map(|&part| usize::from(located[part].distance)).sum()
        };
        let root_sums = catalogue.partitions.iter().map(sum).collect();
        let root = Node {
            labels: from_fn(|cell| problem.labels[cell]),
            path: PackedPath::default(),
            slack: Slack::default(),
            distances: DistanceBits::of(&located),
            slot: 0,
            depth: 0,
            blank: problem.blank as u8,
            automaton_state: START,
        };
        CatalogueSpace { parts, neighbours, legal_moves, root, root_placements, root_sums }
    }

    #[inline(always)]
    fn slide(&self, parent: &Node, step: usize) -> Slide<'_> {
        let blank = usize::from(parent.blank) % CELLS;
        let from = self.neighbours[blank][step];
        let label = usize::from(parent.labels[usize::from(from) % CELLS]) % CELLS;
        Slide { from, label, images: &self.parts.moves[blank][step] }
    }

    /// Gives the partitions whose sums rise with a move, for which these entries were `read`.
    #[inline(always)]
    fn rising(&self, parent: &Node, step: usize, read: u64) -> u64 {
        let moved = self.parts.of_label[self.slide(parent, step).label];
        self.parts.partitions_with(parent.distances.rising(moved, read))
    }

    /// Turns `node`, which is a copy of `parent`, into the child that `step` leads to.
    #[inline(always)]
    fn make_child(&self, parent: &Node, step: usize, read: u64, rising: u64, node: &mut Node) {
        let slide = self.slide(parent, step);
        node.labels[usize::from(parent.blank) % CELLS] = slide.label as u8;
        node.path.extend(&parent.path, parent.depth.into(), step);
        node.slack.follow(&parent.slack, rising);
        node.distances = parent.distances.after(self.parts.of_label[slide.label], read);
        node.depth = parent.depth + 1;
        node.blank = slide.from;
    }

    /// Looks each of the `children` up in one tight partition, and gives those that fail there.
    #[inline(always)]
    fn probe(&self, batch: &mut Batch<'a>, children: u64) -> u64 {
        for (child, lookup) in SetBits(children).zip(&mut batch.lookups) {
            let parent = &batch.parents[child / MOVES];
            let slide = self.slide(parent, child % MOVES);
            let partition = batch.tight[child / MOVES].trailing_zeros() as usize % MAX_PARTITIONS;
            let part = self.parts.owners[slide.label][partition].into();
            let placements = &batch.pool[parent.slot as usize];
            *lookup = (self.parts.start(placements, slide.images, part).0, child as u8);
        }
        let mut failed = 0;
        self.find_entries(batch, children.count_ones() as usize);
        for (child, entry) in SetBits(children).zip(&batch.entries) {
            let rising = batch.parents[child / MOVES].distances.rising(entry.part(), entry.read());
            failed |= u64::from(rising != 0) << child;
        }
        failed
    }

    /// Looks each of the `children` up in all the parts that change, and gives it a slot.
    #[inline(always)]
    fn look_up(&self, batch: &mut Batch<'a>, children: u64) {
        let mut count = 0;
        for child in SetBits(children) {
            let parent = &batch.parents[child / MOVES];
            let slide = self.slide(parent, child % MOVES);
            let slot = batch.free_slots.pop().unwrap_or_else(|| {
                batch.pool.push(self.root_placements);
                batch.pool.len() as u32 - 1
            });
            let [before, after] = batch
                .pool
                .get_disjoint_mut([parent.slot as usize, slot as usize])
                .expect("a parent's slot is not free");
            *after = *before;
            for part in SetBits(self.parts.of_label[slide.label]) {
                let lookup = self.parts.start_and_move(before, slide.images, part, after);
                batch.lookups[count] = (lookup, child as u8);
                count += 1;
            }
            batch.slots[child] = slot;
            batch.read[child] = 0;
        }
        self.find_entries(batch, count);
        for ((_, child), entry) in batch.lookups[..count].iter().zip(&batch.entries) {
            batch.read[usize::from(*child) % CHILDREN] |= entry.read();
        }
    }

    #[inline(always)]
    fn find_entries(&self, batch: &mut Batch<'a>, count: usize) {
        for ((lookup, _), entry) in batch.lookups[..count].iter().zip(&mut batch.entries) {
            *entry = self.parts.find(lookup);
        }
    }

    /// Searches below `start`, whose slot is the first.
    #[inline(always)]
    fn search_from(&self, start: Node, placements: Placements, task: &mut SearchTask<'_>) {
        let automaton = task.automaton();
        let mut stack = vec![start];
        let mut risings = [0; CHILDREN];
        let mut batch = Batch {
            parents: [start; BATCH],
            tight: [0; BATCH],
            lookups: vec![Default::default(); CHILDREN * MAX_SEARCHED_PARTS],
            entries: vec![Entry::UNUSED; CHILDREN * MAX_SEARCHED_PARTS],
            pool: vec![placements],
            free_slots: Vec::new(),
            slots: [0; CHILDREN],
            read: [0; CHILDREN],
        };
        while !stack.is_empty() {
            // Take a batch of parents off the stack, and report the nodes that are deep enough.
            let mut taken = 0;
            let mut children = 0u64;
            let mut at_risk = 0u64;
            while taken < BATCH
                && let Some(node) = stack.last()
            {
                if usize::from(node.depth) < task.depth {
                    batch.parents[taken] = *node;
                    batch.tight[taken] = node.slack.tight();
                    let next_states = automaton[usize::from(node.automaton_state)];
                    let unpruned = move_mask(|step| next_states[step] != PRUNED);
                    let legal = self.legal_moves[usize::from(node.blank) % CELLS];
                    let moves = u64::from(unpruned & legal) << (MOVES * taken);
                    children |= moves;
                    at_risk |= moves * u64::from(batch.tight[taken] != 0);
                    taken += 1;
                } else if task.report(|| node.path.moves(node.depth.into())) {
                    batch.free_slots.push(node.slot);
                } else {
                    // Only the nodes taken so far can lead to an earlier path.
                    children = if task.objective == Objective::FirstPath { children } else { 0 };
                    stack.clear();
                }
                stack.pop();
            }
            let generated = children.count_ones() as usize;

            children ^= self.probe(&mut batch, at_risk & children);
            self.look_up(&mut batch, children);
            let looked_up = children;
            // Where any path will do, the children that gain in every part go on top of the stack.
            let mut promising = 0;
            for child in SetBits(looked_up) {
                let rising =
                    self.rising(&batch.parents[child / MOVES], child % MOVES, batch.read[child]);
                children ^= u64::from(rising & batch.tight[child / MOVES] != 0) << child;
                promising |=
                    u64::from(rising == 0 && task.objective == Objective::AnyPath) << child;
                risings[child] = rising;
            }
            batch.free_slots.extend(SetBits(looked_up ^ children).map(|child| batch.slots[child]));
            batch.free_slots.extend(batch.parents[..taken].iter().map(|parent| parent.slot));

            // Push the last child first, so that the stack stays in dictionary order.
            for child in highest_first(children & !promising).chain(highest_first(promising)) {
                let parent = &batch.parents[child / MOVES];
                let step = child % MOVES;
                let node = stack.push_mut(*parent);
                self.make_child(parent, step, batch.read[child], risings[child], node);
                node.slot = batch.slots[child];
                node.automaton_state = automaton[usize::from(parent.automaton_state)][step];
            }
            if task.should_stop(generated) {
                return;
            }
        }
    }

    /// This is `search_from`, compiled a second time for CPUs that have these instructions.
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    fn search_with_avx2(&self, start: Node, placements: Placements, task: &mut SearchTask<'_>) {
        self.search_from(start, placements, task);
    }
}

impl SearchSpace for CatalogueSpace<'_> {
    const MAX_DEPTH: usize = MAX_DEPTH;

    fn estimate(&self) -> usize {
        self.root_sums.iter().copied().max().unwrap_or(0)
    }

    fn explore(&self, prefix: &[Move], task: &mut SearchTask<'_>) {
        let Some(slack) = Slack::new(&self.root_sums, task.bound) else { return };
        let mut node = Node { slack, automaton_state: task.state_after(prefix), ..self.root };
        let mut placements = self.root_placements;
        for &step in prefix {
            let step = step as usize;
            if self.legal_moves[usize::from(node.blank)] >> step & 1 == 0 {
                return;
            }
            let (parent, before) = (node, placements);
            let slide = self.slide(&parent, step);
            let mut read = 0;
            for part in SetBits(self.parts.of_label[slide.label]) {
                let lookup =
                    self.parts.start_and_move(&before, slide.images, part, &mut placements);
                read |= self.parts.find(&lookup).read();
            }
            let rising = self.rising(&parent, step, read);
            if rising & parent.slack.tight() != 0 {
                return;
            }
            self.make_child(&parent, step, read, rising, &mut node);
        }
        #[cfg(target_arch = "x86_64")]
        if crate::puzzle::cpu::has_avx2() {
            // SAFETY: `has_avx2` has checked for all of these features.
            return unsafe { self.search_with_avx2(node, placements, task) };
        }
        self.search_from(node, placements, task);
    }
}

#[cfg(test)]
mod tests;
