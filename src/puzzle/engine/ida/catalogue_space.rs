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

use super::parts::{
    DistanceBits, Entry, Lookup, MAX_SEARCHED_PARTS, MoveImages, Parts, Placements,
};
use super::space::{Objective, PRUNED, START, SearchSpace, SearchTask};
use super::{parts, space};
use crate::puzzle::board::{Move, Problem};
use crate::puzzle::cpu::prefetch;
use crate::puzzle::engine::nodes::{
    CELLS, MAX_DEPTH, MOVES, PackedPath, SetBits, highest_first, move_mask, pushed,
};
use crate::puzzle::tables::patterns::{Catalogue, Database, MAX_PARTITIONS};

const CHILDREN: usize = u64::BITS as usize;
const BATCH: usize = CHILDREN / MOVES;

/// A board with the partitions of a catalogue.
pub struct CatalogueSpace<'a> {
    parts: Parts<'a>,
    neighbours: [[u8; MOVES]; CELLS],
    /// For each cell of the blank, a bit for each move that stays on the board.
    legal_moves: [u8; CELLS],
    /// The root's slack depends on the bound, and is not filled in.
    root: Node,
    root_placements: Placements,
    root_sums: Vec<usize>,
}

/// A board on the stack, with the path to it.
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
    /// Prepares a catalogue for searching. `databases` must be those of its patterns, in order.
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

    /// Returns the partitions whose sums rise with a move, for which these entries were `read`.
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
                let node = pushed(&mut stack, *parent);
                self.make_child(parent, step, batch.read[child], risings[child], node);
                node.slot = batch.slots[child];
                node.automaton_state = automaton[usize::from(parent.automaton_state)][step];
                prefetch(automaton.as_ptr().wrapping_add(node.automaton_state.into()));
            }
            if task.should_stop(generated) {
                return;
            }
        }
    }

    /// A copy of `search_from`, compiled a second time for CPUs that have these instructions.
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

const BITS: usize = (MAX_DEPTH / 2).ilog2() as usize + 1;

/// For each partition, how many more times its sum may rise before it exceeds the bound. A move
/// that lowers the sum leaves depth plus sum as it is, and one that raises it adds two.
///
/// Word `i` has bit `i` of all the counts, so a few operations on words change them all.
#[derive(Clone, Copy, Default)]
struct Slack([u64; BITS]);

impl Slack {
    /// Returns the slack at the root, unless one of the sums is over the bound already. The places
    /// beyond the partitions are given some slack, so that they never count as tight.
    fn new(sums: &[usize], bound: usize) -> Option<Slack> {
        let mut words = [u64::MAX; BITS];
        for (partition, &sum) in sums.iter().enumerate() {
            let rises = bound.checked_sub(sum)? / 2;
            for (bit, word) in words.iter_mut().enumerate() {
                *word ^= u64::from(rises >> bit & 1 == 0) << partition;
            }
        }
        Some(Slack(words))
    }

    /// Returns the set of the partitions that may not rise again.
    #[inline(always)]
    fn tight(&self) -> u64 {
        !self.0.iter().fold(0, |any, word| any | word)
    }

    /// Becomes `parent`, less one for each partition in `rising`.
    #[inline(always)]
    fn follow(&mut self, parent: &Slack, rising: u64) {
        let mut borrow = rising;
        for (word, before) in self.0.iter_mut().zip(&parent.0) {
            *word = before ^ borrow;
            borrow &= !before;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use crate::puzzle::board::{MAX_CELLS, Shape};
    use crate::puzzle::engine::ida::deepening::{Deepening, IterationResult, search_iteration};
    use crate::puzzle::engine::ida::stop_signal::{SearchClock, StopSignal};
    use crate::puzzle::engine::ida::tuned_space::PartChooser;
    use crate::puzzle::engine::outcome::Detail;
    use crate::puzzle::engine::table_cache::TableCache;
    use crate::puzzle::tables::patterns::{Pattern, PatternLayout};

    /// The optimal paths of one board.
    #[derive(Clone)]
    struct Paths {
        first: Vec<Move>,
        count: u64,
    }

    /// Finds the paths of the boards up to `depth` moves from the goal, level by level.
    fn naive_search(shape: Shape, home: usize, depth: usize) -> Vec<(Vec<u8>, Paths)> {
        let goal: Vec<u8> = (0..shape.cells() as u8).collect();
        let mut known = HashMap::from([(goal.clone(), Paths { first: Vec::new(), count: 1 })]);
        let mut level = vec![goal];
        for _ in 0..depth {
            let mut next: HashMap<Vec<u8>, Paths> = HashMap::new();
            for board in &level {
                let blank = blank_of(board, home);
                for step in Move::ALL {
                    let Some(cell) = shape.step(blank, step) else { continue };
                    let mut moved = board.clone();
                    moved.swap(blank, cell);
                    if !known.contains_key(&moved) {
                        let first = [&[step.opposite()], &known[board].first[..]].concat();
                        let paths =
                            next.entry(moved).or_insert(Paths { first: first.clone(), count: 0 });
                        paths.first = first.min(paths.first.clone());
                        paths.count += known[board].count;
                    }
                }
            }
            level = next.keys().cloned().collect();
            known.extend(next);
        }
        let mut boards = Vec::from_iter(known);
        boards.sort_by(|(one, _), (other, _)| one.cmp(other));
        boards
    }

    fn blank_of(board: &[u8], home: usize) -> usize {
        board.iter().position(|&label| usize::from(label) == home).unwrap()
    }

    fn build(pattern: Pattern) -> Arc<Database> {
        let layout = PatternLayout::new(pattern);
        let bits = layout.build(&|_| {}).unwrap();
        Arc::new(Database::new(layout, bits))
    }

    /// Cuts the tiles into parts of `len`, in the order of each of several walks over the cells.
    fn tile_sets(shape: Shape, home: usize, len: usize) -> Vec<u32> {
        let cells = shape.cells();
        let mut sets = Vec::new();
        for (start, stride) in [(0, 1), (1, 1), (2, 1), (3, 1), (0, 7), (1, 7), (2, 7)] {
            let walk = (0..cells).map(|at| (start + at * stride) % cells);
            let tiles: Vec<usize> = walk.filter(|&cell| cell != home).collect();
            sets.extend(
                tiles.chunks(len).map(|part| part.iter().map(|tile| 1 << tile).sum::<u32>()),
            );
        }
        sets
    }

    #[test]
    fn searches_match_a_naive_search_and_symmetries_lose_nothing() {
        let mut shared_parts = 0;
        let mut reversed_with_blank_away = 0;
        for (rows, cols, home, len, depth) in [
            (3, 3, 0, 4, 20),
            (3, 3, 1, 2, 18),
            (3, 3, 4, 4, 18),
            (5, 2, 2, 3, 22),
            (4, 4, 5, 3, 13),
        ] {
            let shape = Shape::new(rows, cols).unwrap();
            let mut sets = tile_sets(shape, home, len);
            sets.truncate(MAX_SEARCHED_PARTS);
            let catalogue = Catalogue::new(shape, home, &sets, 0);
            assert!(catalogue.partitions.len() > 2);
            shared_parts += catalogue.parts.len() - catalogue.patterns.len();
            let databases: Vec<_> = catalogue.patterns.iter().copied().map(build).collect();
            let unshared: Vec<_> = catalogue
                .parts
                .iter()
                .map(|part| build(Pattern { shape, home, tiles: part.tiles }))
                .collect();

            let boards = naive_search(shape, home, depth);
            for (board, paths) in boards.iter().step_by(boards.len() / 80) {
                let blank = blank_of(board, home);
                let mut labels = [0; MAX_CELLS];
                labels[..board.len()].copy_from_slice(board);
                let problem = Problem { shape, home, blank, labels, moves: Move::ALL };
                let space = CatalogueSpace::new(&catalogue, &databases, &problem);

                let distance =
                    |&part: &usize| usize::from(unshared[part].locate(board, blank).distance);
                let sums =
                    catalogue.partitions.iter().map(|parts| parts.iter().map(distance).sum());
                assert_eq!(Some(space.estimate()), sums.max(), "{board:?}");
                check_searches(&space, paths);

                let chooser = PartChooser::new(catalogue.clone(), &databases, &problem);
                for chosen in
                    [chooser.choose_at_once(), chooser.choose_by_sampling(paths.first.len())]
                {
                    let chosen = catalogue.with_only(chosen);
                    check_searches(&CatalogueSpace::new(&chosen, &databases, &problem), paths);
                }

                let reversed = problem.reversed();
                if let Some(reused) = catalogue.reused_for(reversed.home) {
                    let chooser = PartChooser::new(reused, &databases, &reversed);
                    let chosen = chooser.catalogue.with_only(chooser.choose_at_once());
                    let reverse = CatalogueSpace::new(&chosen, &databases, &reversed);
                    check_reversed_searches([&space, &reverse], &problem, paths);
                    reversed_with_blank_away += usize::from(blank != home);
                }
            }
        }
        assert!(shared_parts > 10);
        assert!(reversed_with_blank_away > 50, "{reversed_with_blank_away}");
    }

    /// A search that goes from the goal whenever it is asked to choose.
    struct Reversing<'a> {
        space: &'a CatalogueSpace<'a>,
        reverse: Option<&'a Reversing<'a>>,
    }

    impl SearchSpace for Reversing<'_> {
        const MAX_DEPTH: usize = MAX_DEPTH;

        fn estimate(&self) -> usize {
            self.space.estimate()
        }

        fn explore(&self, prefix: &[Move], task: &mut SearchTask<'_>) {
            self.space.explore(prefix, task);
        }

        fn quicker_reverse(&self, _bound: usize, _stop: &StopSignal<'_>) -> Option<&Self> {
            self.reverse
        }
    }

    fn check_reversed_searches(
        [forward, reverse]: [&CatalogueSpace<'_>; 2],
        problem: &Problem,
        paths: &Paths,
    ) {
        assert_eq!(
            search(reverse, paths.first.len(), Objective::CountPaths, &[]).count,
            paths.count
        );

        let reverse = Reversing { space: reverse, reverse: None };
        let space = Reversing { space: forward, reverse: Some(&reverse) };
        let path_for = |detail| {
            let (clock, cache) = (SearchClock::default(), TableCache::default());
            let stop = StopSignal::new(&clock, &|_| false).on_one_thread();
            Deepening::new(detail, usize::MAX, &cache).run(&space, &stop).unwrap().path
        };
        assert_eq!(path_for(Detail::Path), paths.first);
        let any_path = path_for(Detail::Count);
        assert_eq!(any_path.len(), paths.first.len());
        let (mut board, mut blank) = (problem.cells().to_vec(), problem.blank);
        for step in any_path {
            let next = problem.shape.step(blank, step).unwrap();
            board.swap(blank, next);
            blank = next;
        }
        assert!(board.is_sorted(), "{:?}", problem.cells());
    }

    fn search(
        space: &CatalogueSpace<'_>,
        bound: usize,
        objective: Objective,
        forced: &[Move],
    ) -> IterationResult {
        let clock = SearchClock::default();
        clock.join();
        let stop = StopSignal::new(&clock, &|_| false);
        search_iteration(space, &stop, bound, objective, forced).unwrap()
    }

    fn check_searches(space: &CatalogueSpace<'_>, paths: &Paths) {
        let search = |bound, objective, forced: &[Move]| search(space, bound, objective, forced);
        let moves = paths.first.len();
        assert_eq!(search(moves, Objective::FirstPath, &[]).path.as_ref(), Some(&paths.first));
        assert_eq!(search(moves, Objective::CountPaths, &[]).count, paths.count);
        assert!(search(moves, Objective::AnyPath, &paths.first[..moves / 2]).path.is_some());
        if moves >= 2 {
            assert_eq!(search(moves - 2, Objective::AnyPath, &[]).path, None);
        }
    }
}
