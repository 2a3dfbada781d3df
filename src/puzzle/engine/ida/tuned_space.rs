//! Tunes the search with a catalogue to one board, by sampling the nodes that it would expand.

use std::sync::{Arc, OnceLock};

use super::catalogue_space::CatalogueSpace;
use super::parts::MAX_SEARCHED_PARTS;
use super::space::{FIRST_PATHS, PRUNED, START, SearchSpace, SearchTask};
use super::stop_signal::StopSignal;
use super::{parts, space};
use crate::puzzle::board::{Move, Problem};
use crate::puzzle::engine::nodes::{CELLS, MOVES, SetBits};
use crate::puzzle::tables::patterns::{Catalogue, Database, MAX_PARTS, Placement};

/// After this many nodes, the next iteration is likely to take far longer than sampling does.
const MIN_NODES_TO_SAMPLE: u64 = 300_000;
/// An iteration whose bound is this far above the estimate is likely to take as long.
const HARD_GAP: usize = 12;
/// The sample is for a bound this much higher, as the later iterations are the ones that count.
const BOUND_LOOKAHEAD: usize = 4;
/// A cheaper iteration is over before the other direction could be sampled.
const MIN_COST_TO_REVERSE: f64 = 2e7;

/// The search with a catalogue, which chooses its parts and its direction once the board has proved
/// hard.
pub struct TunedSpace<'a> {
    databases: &'a [Arc<Database>],
    problem: Problem,
    chooser: PartChooser<'a>,
    first: CatalogueSpace<'a>,
    sampled: OnceLock<Sampled<'a>>,
    /// The search from the goal to the board, if the databases can serve it.
    reverse: OnceLock<Option<Box<TunedSpace<'a>>>>,
}

/// The set of parts that sampling has chosen, and the search with them.
struct Sampled<'a> {
    parts: u64,
    space: CatalogueSpace<'a>,
}

impl<'a> TunedSpace<'a> {
    /// Prepares a catalogue for searching. `databases` must be those of its patterns, in order.
    pub fn new(catalogue: Catalogue, databases: &'a [Arc<Database>], problem: Problem) -> Self {
        let chooser = PartChooser::new(catalogue, databases, &problem);
        let at_once = chooser.catalogue.with_only(chooser.choose_at_once());
        let first = CatalogueSpace::new(&at_once, databases, &problem);
        let (sampled, reverse) = (OnceLock::new(), OnceLock::new());
        TunedSpace { databases, problem, chooser, first, sampled, reverse }
    }

    /// Returns true if the board is worth sampling. A search that goes on from a bound far above
    /// the estimate is hard from the start.
    fn is_hard(&self, bound: usize, stop: &StopSignal<'_>) -> bool {
        self.sampled.get().is_some()
            || stop.nodes() >= MIN_NODES_TO_SAMPLE
            || bound >= self.estimate() + HARD_GAP
    }

    fn sampled(&self, bound: usize) -> &Sampled<'a> {
        self.sampled.get_or_init(|| {
            let parts = self.chooser.choose_by_sampling(bound + BOUND_LOOKAHEAD);
            let catalogue = self.chooser.catalogue.with_only(parts);
            Sampled { parts, space: CatalogueSpace::new(&catalogue, self.databases, &self.problem) }
        })
    }

    fn expected_cost(&self, bound: usize) -> f64 {
        self.chooser.expected_cost(self.sampled(bound).parts, bound)
    }

    fn reverse(&self) -> Option<&TunedSpace<'a>> {
        let make = || {
            let problem = self.problem.reversed();
            let catalogue = self.chooser.catalogue.reused_for(problem.home)?;
            Some(Box::new(TunedSpace::new(catalogue, self.databases, problem)))
        };
        self.reverse.get_or_init(make).as_deref()
    }
}

impl SearchSpace for TunedSpace<'_> {
    const MAX_DEPTH: usize = CatalogueSpace::MAX_DEPTH;

    fn estimate(&self) -> usize {
        self.first.estimate()
    }

    /// The tasks of one iteration may use different parts, as no lower bound cuts off a path.
    fn explore(&self, prefix: &[Move], task: &mut SearchTask<'_>) {
        if self.is_hard(task.bound, task.stop) {
            self.sampled(task.bound).space.explore(prefix, task);
        } else {
            self.first.explore(prefix, task);
        }
    }

    fn quicker_reverse(&self, bound: usize, stop: &StopSignal<'_>) -> Option<&Self> {
        if !self.is_hard(bound, stop) {
            return None;
        }
        let forward_cost = self.expected_cost(bound);
        if forward_cost < MIN_COST_TO_REVERSE {
            return None;
        }
        self.reverse().filter(|reverse| reverse.expected_cost(bound) < forward_cost)
    }
}

/// Without a sample, partitions are added while they have no more parts than this.
const UNSAMPLED_PARTS: u32 = 16;
/// A sample tries this many moves at each depth.
const SAMPLE_WIDTH: usize = 400;
/// A search grows about this much for each move that its bound is raised by.
const GROWTH_PER_SPARE_MOVE: f64 = 2.2;
/// A sample is drawn anew once the share of it that is left has fallen below this.
const MIN_SHARE_LEFT: f64 = 0.4;
/// The work on a node besides its lookups takes as long as this many parts do.
const NODE_OVERHEAD_IN_PARTS: u32 = 12;

/// The choice of the parts of a catalogue that suit one board.
///
/// Every part makes each node dearer, and which partitions cut well depends on the board. So this
/// draws a sample of the nodes that the parts chosen so far would leave, and adds the partition
/// that saves the most time on it, until none saves any. No result depends on the choice.
///
/// Sets of parts and of partitions are words with a bit for each.
pub struct PartChooser<'a> {
    pub catalogue: Catalogue,
    databases: &'a [Arc<Database>],
    neighbours: Vec<[u8; MOVES]>,
    /// For each partition, the set of its parts.
    members: Vec<u64>,
    /// For each part, where each cell of the board lies for its database.
    images: Vec<[u8; CELLS]>,
    /// For each label, the set of the parts that the tile is in.
    of_label: [u64; CELLS],
    root: Node,
}

/// A board in a sample, with the placement of every part.
#[derive(Clone, Copy)]
struct Node {
    placements: [Placement; MAX_PARTS],
    labels: [u8; CELLS],
    blank: usize,
    automaton_state: u16,
    /// The number of nodes of the search that this one stands for.
    weight: f64,
    /// The search below it is about this many times as large as below a node with no move to spare.
    promise: f64,
}

/// A move that a sample may try: the tile in `from` slides into the parent's blank.
struct Branch<'n> {
    parent: &'n Node,
    from: usize,
    automaton_state: u16,
    weight: f64,
}

/// A node that was drawn.
struct Draw {
    /// The number of nodes of the search that this one stands for.
    weight: f64,
    /// The partitions that would cut the node off.
    cut_by: u64,
}

impl<'a> PartChooser<'a> {
    pub fn new(catalogue: Catalogue, databases: &'a [Arc<Database>], problem: &Problem) -> Self {
        let mut root = Node {
            placements: [Placement::default(); MAX_PARTS],
            labels: std::array::from_fn(|cell| problem.labels[cell]),
            blank: problem.blank,
            automaton_state: START,
            weight: 1.0,
            promise: 1.0,
        };
        let mut images = vec![[0; CELLS]; catalogue.parts.len()];
        let mut of_label = [0; CELLS];
        for (number, part) in catalogue.parts.iter().enumerate() {
            root.placements[number] = parts::locate(part, databases, problem);
            for cell in 0..problem.shape.cells() {
                images[number][cell] = part.symmetry.cell(cell) as u8;
                of_label[cell] |= u64::from(part.tiles >> cell & 1) << number;
            }
        }
        let as_set = |parts: &Vec<usize>| parts.iter().map(|part| 1 << part).sum();
        let members = catalogue.partitions.iter().map(as_set).collect();
        let neighbours = space::neighbours(problem);
        PartChooser { catalogue, databases, neighbours, members, images, of_label, root }
    }

    /// Chooses the parts of the partitions with the greatest sums on the board itself, which takes
    /// no time.
    pub fn choose_at_once(&self) -> u64 {
        let mut chosen = 0;
        for partition in self.by_falling_sum() {
            if (chosen | self.members[partition]).count_ones() <= UNSAMPLED_PARTS {
                chosen |= self.members[partition];
            }
        }
        chosen
    }

    /// Chooses the parts for a search under `bound`, which takes some hundredths of a second.
    pub fn choose_by_sampling(&self, bound: usize) -> u64 {
        let mut chosen = self.members[self.by_falling_sum()[0]];
        loop {
            let sample = self.sample(chosen, bound);
            let whole = self.nodes_left(&sample, chosen);
            while self.nodes_left(&sample, chosen) >= whole * MIN_SHARE_LEFT {
                match self.best_extension(&sample, chosen) {
                    Some(extended) => chosen = extended,
                    None => return chosen,
                }
            }
        }
    }

    /// Estimates the cost of a whole iteration with these parts, in the time that one part adds to
    /// a node.
    fn expected_cost(&self, parts: u64, bound: usize) -> f64 {
        self.cost(&self.sample(parts, bound), parts)
    }

    fn cost(&self, sample: &[Draw], parts: u64) -> f64 {
        self.nodes_left(sample, parts) * f64::from(NODE_OVERHEAD_IN_PARTS + parts.count_ones())
    }

    fn by_falling_sum(&self) -> Vec<usize> {
        let mut partitions = Vec::from_iter(0..self.members.len());
        partitions.sort_by_key(|&partition| std::cmp::Reverse(self.sum(&self.root, partition)));
        partitions
    }

    /// Adds to `chosen` the partition that saves the most time for each new part, if any saves
    /// time.
    fn best_extension(&self, sample: &[Draw], chosen: u64) -> Option<u64> {
        let cost_before = self.cost(sample, chosen);
        let mut best = None;
        let mut best_gain = 0.0;
        for members in &self.members {
            let extended = chosen | members;
            if extended != chosen && extended.count_ones() as usize <= MAX_SEARCHED_PARTS {
                let saved = cost_before - self.cost(sample, extended);
                let gain = saved / f64::from((extended ^ chosen).count_ones());
                if gain > best_gain {
                    best = Some(extended);
                    best_gain = gain;
                }
            }
        }
        best
    }

    /// Estimates how many nodes a search with these parts would expand.
    fn nodes_left(&self, sample: &[Draw], parts: u64) -> f64 {
        let partitions = self.partitions_of(parts);
        sample.iter().map(|draw| draw.weight * f64::from(draw.cut_by & partitions == 0)).sum()
    }

    /// Returns the partitions that can be made from these parts.
    fn partitions_of(&self, parts: u64) -> u64 {
        let mut partitions = 0;
        for (partition, members) in self.members.iter().enumerate() {
            partitions |= u64::from(members & !parts == 0) << partition;
        }
        partitions
    }

    /// Searches with the `chosen` parts one depth at a time, and thins out each depth.
    fn sample(&self, chosen: u64, bound: usize) -> Vec<Draw> {
        let cutting = self.partitions_of(chosen);
        let others = self.partitions_of(u64::MAX) & !cutting;
        let mut draws = Vec::new();
        let mut level = vec![self.root];
        for moves_left in (0..bound).rev() {
            let mut next_level = Vec::new();
            for Branch { parent, from, automaton_state, weight } in thinned(self.branches(&level)) {
                let mut node = Node { blank: from, automaton_state, weight, ..*parent };
                node.labels[parent.blank] = parent.labels[from];
                let moved = self.of_label[usize::from(parent.labels[from])];
                self.look_up(&mut node, moved & chosen, parent.blank);
                let sums = SetBits(cutting).map(|partition| self.sum(&node, partition));
                if let Some(spare_moves) = moves_left.checked_sub(sums.max().unwrap_or(0)) {
                    node.promise = GROWTH_PER_SPARE_MOVE.powi(spare_moves as i32);
                    self.look_up(&mut node, moved & !chosen, parent.blank);
                    draws.push(Draw { weight, cut_by: self.over(&node, others, moves_left) });
                    next_level.push(node);
                }
            }
            level = next_level;
        }
        draws
    }

    /// Lists the moves that a search would try from these nodes.
    fn branches<'n>(&self, level: &'n [Node]) -> Vec<Branch<'n>> {
        let mut branches = Vec::new();
        for parent in level {
            let states = FIRST_PATHS[usize::from(parent.automaton_state)];
            for (cell, automaton_state) in self.neighbours[parent.blank].into_iter().zip(states) {
                let from = usize::from(cell);
                if from != parent.blank && automaton_state != PRUNED {
                    branches.push(Branch { parent, from, automaton_state, weight: parent.weight });
                }
            }
        }
        branches
    }

    /// Updates these parts for the tile that has moved from the node's blank to the cell `to`.
    fn look_up(&self, node: &mut Node, parts: u64, to: usize) {
        let database = |part: usize| &self.databases[self.catalogue.parts[part].pattern];
        let mut entries = [0; MAX_PARTS];
        for part in SetBits(parts) {
            let [from, to] = [node.blank, to].map(|cell| usize::from(self.images[part][cell]));
            node.placements[part] = self.databases[0].moved(node.placements[part], from, to);
            entries[part] = self.databases[0].entry(node.placements[part], from);
            database(part).prefetch(entries[part]);
        }
        for part in SetBits(parts) {
            let distance = &mut node.placements[part].distance;
            *distance =
                distance.wrapping_add_signed(database(part).change(*distance, entries[part]));
        }
    }

    /// Returns those of the `partitions` whose sums are above `limit`.
    fn over(&self, node: &Node, partitions: u64, limit: usize) -> u64 {
        SetBits(partitions)
            .map(|partition| u64::from(self.sum(node, partition) > limit) << partition)
            .sum()
    }

    fn sum(&self, node: &Node, partition: usize) -> usize {
        SetBits(self.members[partition])
            .map(|part| usize::from(node.placements[part].distance))
            .sum()
    }
}

/// Keeps about `SAMPLE_WIDTH` branches, which take on the weight of the others. A few nodes with
/// moves to spare lead to most of the search, so a branch's chance goes by what lies below it.
fn thinned(mut branches: Vec<Branch<'_>>) -> Vec<Branch<'_>> {
    if branches.len() <= SAMPLE_WIDTH {
        return branches;
    }
    let size = |branch: &Branch<'_>| branch.weight * branch.parent.promise;
    let certain_size = branches.iter().map(size).sum::<f64>() / SAMPLE_WIDTH as f64;
    let mut owed = 0.5;
    branches.retain_mut(|branch| {
        let chance = (size(branch) / certain_size).min(1.0);
        branch.weight /= chance;
        owed += chance;
        let is_kept = owed >= 1.0;
        owed = owed.fract();
        is_kept
    });
    branches
}
