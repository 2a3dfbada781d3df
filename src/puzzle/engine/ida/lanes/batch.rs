//! The inner loop, which expands a batch of nodes at a time.
//!
//! Nearly every lookup misses the cache, so all of a batch's entries are fetched before any is
//! read. The nodes may come from several boards, so that each board's search can stay narrow. Where
//! any path will do, the most promising nodes go first. Otherwise they stay in dictionary order, so
//! the search is depth first, only several nodes wide.
//!
//! Many indices are taken modulo the length of their array. That never changes them, but it lets
//! the compiler drop the bounds checks.

use std::array::from_fn;

use bytemuck::cast;

use super::frontier::RANKS;
use super::node::{Node, Search, Standing, Tiles, Trail};
use super::slides::{MAX_BATCH, Parents, SLIDES, SLIDES_IN_A_VIEW, Slides};
use super::views::Views;
use crate::puzzle::board::Move;
use crate::puzzle::cpu::{prefetch, with_fastest_instructions};
use crate::puzzle::engine::ida::space::{Automaton, Objective, PRUNED};
use crate::puzzle::engine::nodes::{MOVES, SetBits, move_mask};
use crate::puzzle::tables::patterns::{LaneIndex, MAX_LANE_CELLS};

const MAX_CHILDREN: usize = MOVES * MAX_BATCH;
/// So few children are looked up in both views at once, which saves a wait for memory.
const FEW_CHILDREN: usize = 16;
/// The room for the patterns of all the views.
const MAX_TABLES: usize = 8;
/// These bits of a slide's number differ in the other view, which sees each move transposed.
const OTHER_VIEW: usize = SLIDES_IN_A_VIEW + 2 * MAX_BATCH;

/// One pattern's database, without a pointer to follow.
#[derive(Clone, Copy)]
struct Table<'a> {
    index: &'a LaneIndex,
    bits: &'a [u8],
}

/// An entry that is being fetched.
#[derive(Clone, Copy)]
struct Entry<'a> {
    byte: &'a u8,
    bit: u32,
}

/// The expansion of nodes whose boards share their tables, their order of moves and their
/// objective.
pub struct Batch<'a, const VIEWS: usize, const PATTERNS: usize, T> {
    tables: [Table<'a>; MAX_TABLES],
    cols: u32,
    goal: [Tiles; PATTERNS],
    /// For each cell, its bit in each view.
    cell_bits: [[u16; VIEWS]; MAX_LANE_CELLS],
    /// For each cell of the blank, a bit for each of the user's moves that stays on the board.
    legal_moves: [u8; MAX_LANE_CELLS],
    /// For each view and each set of the user's moves, those slides of the first parent, in order.
    slide_lists: [[[u16; MOVES]; 1 << MOVES]; VIEWS],
    /// The user's move for each standard one.
    user_moves: [u8; MOVES],
    objective: Objective,
    automaton: Automaton,

    nodes: [Node<VIEWS, PATTERNS, T>; MAX_BATCH],
    parents: [Parents<PATTERNS>; VIEWS],
    /// The place of each parent's search among those that are expanded.
    owners: [u8; MAX_BATCH],
    slides: Slides,
    /// The first `len` of these are the children that are still within their bounds, in order. Each
    /// is given as the slide that is looked up first.
    children: [u16; MAX_CHILDREN],
    len: usize,
    entries: [Entry<'a>; MAX_CHILDREN],
}

impl<'a, const VIEWS: usize, const PATTERNS: usize, T: Trail> Batch<'a, VIEWS, PATTERNS, T> {
    /// Prepares for searches whose moves, in dictionary order, are these standard moves.
    pub fn new(views: &'a Views, moves: [Move; MOVES], objective: Objective) -> Self {
        let database =
            |table: usize| &views.views[table / PATTERNS % VIEWS].databases[table % PATTERNS];
        let slide_list = |view: usize, steps: usize| {
            let mut slides = [0; MOVES];
            for (slide, step) in slides.iter_mut().zip(SetBits(steps as u64)) {
                *slide = ((moves[step] as usize * MAX_BATCH) ^ (view * OTHER_VIEW)) as u16;
            }
            slides
        };
        let mut user_moves = [0; MOVES];
        for (user_move, standard) in (0..).zip(moves) {
            user_moves[standard as usize] = user_move;
        }
        Batch {
            tables: from_fn(|table| Table {
                index: database(table).lane_index(),
                bits: database(table).bits(),
            }),
            cols: views.shape.cols() as u32,
            goal: from_fn(|pattern| Tiles {
                set: database(pattern).layout.pattern.tiles as u16,
                order: 0,
            }),
            cell_bits: from_fn(|cell| from_fn(|view| 1 << views.views[view].cell(cell))),
            legal_moves: views
                .legal_moves
                .map(|legal| move_mask(|step| legal >> moves[step] as u8 & 1 == 1)),
            slide_lists: from_fn(|view| from_fn(|steps| slide_list(view, steps))),
            user_moves,
            objective,
            automaton: objective.automaton(),
            nodes: [Node::unused(); _],
            parents: [Parents::UNUSED; _],
            owners: [0; _],
            slides: Slides::UNUSED,
            children: [0; _],
            len: 0,
            entries: [Entry { byte: &0, bit: 0 }; _],
        }
    }

    /// Returns the node that a move leads to, unless it leaves the board or passes the bound.
    pub fn child_of(
        &mut self,
        mut node: Node<VIEWS, PATTERNS, T>,
        step: Move,
    ) -> Option<Node<VIEWS, PATTERNS, T>> {
        self.nodes[0] = node;
        self.len = self.add_parent(0, 1 << step as u8, 0);
        self.look_up(1);
        self.make_child(self.children[..self.len].first().copied()?, &mut node);
        Some(node)
    }

    /// Expands some nodes of each search, or of the first ones if the batch is full by then.
    /// Returns how many nodes that has generated.
    pub fn expand(&mut self, searches: &mut [Search<VIEWS, PATTERNS, T>]) -> usize {
        with_fastest_instructions(
            #[inline(always)]
            || {
                self.len = 0;
                let mut taken = 0;
                for (owner, search) in searches.iter_mut().enumerate() {
                    taken = self.take_parents(taken, owner as u8, search);
                }
                let generated = self.len;
                self.look_up(taken);
                self.push_children(searches);
                generated
            },
        )
    }

    /// Adds a search's next nodes to the `taken` parents, and returns how many parents there are
    /// then. It reports the nodes that end a path.
    #[inline(always)]
    fn take_parents(
        &mut self,
        mut taken: usize,
        owner: u8,
        search: &mut Search<VIEWS, PATTERNS, T>,
    ) -> usize {
        let (first, end) = (taken, MAX_BATCH.min(taken + search.width));
        let mut len = self.len;
        while taken < end && search.frontier.pop(&mut self.nodes[taken]) {
            let node = &self.nodes[taken];
            let depth = usize::from(node.depth);
            if depth == search.depth || node.tiles[0] == self.goal {
                if !search.findings.add(self.objective, depth, || node.trail.path(depth)) {
                    search.frontier.clear();
                    // Only the nodes taken so far can lead to an earlier path.
                    if self.objective != Objective::FirstPath {
                        return first;
                    }
                }
                continue;
            }
            let next_states = self.automaton[usize::from(node.automaton_state)];
            len = self.add_parent(taken, move_mask(|step| next_states[step] != PRUNED), len);
            self.owners[taken] = owner;
            taken += 1;
        }
        search.nodes += (len - self.len) as u64;
        self.len = len;
        taken
    }

    /// Makes one of `nodes` a parent. It lists the legal ones of these moves after the first `len`
    /// children, and returns how many children there are then.
    #[inline(always)]
    fn add_parent(&mut self, parent: usize, steps: u8, len: usize) -> usize {
        let node = &self.nodes[parent];
        let blank = usize::from(node.blank) % MAX_LANE_CELLS;
        for (view, parents) in self.parents.iter_mut().enumerate() {
            for (pattern, tiles) in node.tiles[view].iter().enumerate() {
                parents.sets[pattern][parent] = tiles.set;
                parents.orders[pattern][parent] = tiles.order;
            }
            parents.standings[parent] = node.standings[view].0;
            parents.blanks[parent] = self.cell_bits[blank][view];
        }
        // The view with the fewer detours goes first: a child that fails it needs no other.
        let view = usize::from(node.standings[VIEWS - 1].0 < node.standings[0].0);
        let steps = usize::from(steps & self.legal_moves[blank]) % (1 << MOVES);
        // One word lists all of this parent's children.
        let slides = cast::<_, u64>(self.slide_lists[view % VIEWS][steps])
            | cast::<_, u64>([parent as u16; MOVES]);
        self.children[len..len + MOVES].copy_from_slice(&cast::<_, [u16; MOVES]>(slides));
        len + steps.count_ones() as usize
    }

    /// Drops the children of the first so many parents that pass the bound in any view.
    #[inline(always)]
    fn look_up(&mut self, parents: usize) {
        self.slides.fill(&self.parents, parents, self.cols);
        if VIEWS == 2 && self.len <= FEW_CHILDREN {
            self.fetch_entries(OTHER_VIEW);
        }
        for round in 0..VIEWS {
            self.fetch_entries(round * OTHER_VIEW);
            self.read_entries(round * OTHER_VIEW);
        }
    }

    /// Starts to fetch an entry for each child. `flipped` has the bits in which its slide differs
    /// from the child's first.
    #[inline(always)]
    fn fetch_entries(&mut self, flipped: usize) {
        let Slides { patterns, sets, orders, blanks, .. } = &self.slides;
        for (&child, entry) in self.children[..self.len].iter().zip(&mut self.entries) {
            let slide = (usize::from(child) ^ flipped) % SLIDES;
            let table = &self.tables[usize::from(patterns[slide]) % MAX_TABLES];
            let number = table.index.entry(sets[slide], orders[slide], blanks[slide]);
            *entry = Entry { byte: &table.bits[number / 8], bit: number as u32 % 8 };
            prefetch(entry.byte);
        }
    }

    /// Keeps the children that are within the bound, without a branch. It leaves each slide's new
    /// standing in the place of the first of its two.
    #[inline(always)]
    fn read_entries(&mut self, flipped: usize) {
        let mut kept = 0;
        for (place, entry) in self.entries[..self.len].iter().enumerate() {
            let child = self.children[place];
            let slide = (usize::from(child) ^ flipped) % SLIDES;
            let bit = u32::from(*entry.byte).wrapping_shr(entry.bit) & 1;
            let standing = self.slides.standings[bit as usize][slide];
            self.slides.standings[0][slide] = standing;
            self.children[kept % MAX_CHILDREN] = child;
            kept += usize::from(Standing(standing).detours() >= 0);
        }
        self.len = kept;
    }

    #[inline(always)]
    fn push_children(&self, searches: &mut [Search<VIEWS, PATTERNS, T>]) {
        // The last child goes first, so that a stack stays in dictionary order.
        for &child in self.children[..self.len].iter().rev() {
            let (slides, step) = self.slides_and_move(child);
            let parent = &self.nodes[slides[0] % MAX_BATCH];
            let search = &mut searches[usize::from(self.owners[slides[0] % MAX_BATCH])];
            let state = self.automaton[usize::from(parent.automaton_state)][step];
            prefetch(self.automaton.as_ptr().wrapping_add(state.into()));
            let standings =
                [0, VIEWS - 1].map(|view| Standing(self.slides.standings[0][slides[view]]));
            let node = search.frontier.push(parent, rank(search.bound, parent.depth, standings));
            self.make_child(child, node);
            node.automaton_state = state;
        }
    }

    /// Returns a child's slide in each view, and the user's move that leads to it.
    #[inline(always)]
    fn slides_and_move(&self, child: u16) -> ([usize; VIEWS], usize) {
        let child = usize::from(child);
        let first = (child ^ (child / SLIDES_IN_A_VIEW * OTHER_VIEW)) % SLIDES_IN_A_VIEW;
        let step = usize::from(self.user_moves[first / MAX_BATCH]) % MOVES;
        (from_fn(|view| first ^ (view * OTHER_VIEW)), step)
    }

    /// Turns `node`, which is a copy of a child's parent, into that child.
    #[inline(always)]
    fn make_child(&self, child: u16, node: &mut Node<VIEWS, PATTERNS, T>) {
        let (slides, step) = self.slides_and_move(child);
        let parent = &self.nodes[slides[0] % MAX_BATCH];
        let Slides { patterns, sets, orders, blanks, standings } = &self.slides;
        for (view, slide) in slides.into_iter().enumerate() {
            let pattern = usize::from(patterns[slide]) % PATTERNS;
            node.tiles[view][pattern] = Tiles { set: sets[slide], order: orders[slide] };
            node.standings[view] = Standing(standings[0][slide]);
        }
        node.trail.add(&parent.trail, parent.depth.into(), step);
        node.depth = parent.depth + 1;
        // The first view is the board itself.
        node.blank = blanks[slides[0]] as u8;
    }
}

/// Better ranks than this are for nodes with detours to spare near the goal.
const RANK_OF_GOAL: i32 = 10;

/// Ranks a node. Few moves left make a path below it likely, and so do detours to spare, each of
/// which is worth three moves.
#[inline(always)]
fn rank(bound: usize, depth: u8, standings: [Standing; 2]) -> usize {
    let moves_left = bound as i32 - i32::from(depth);
    let detours = i32::from(standings[0].detours()) + i32::from(standings[1].detours());
    let rank = RANK_OF_GOAL + moves_left - 3 * detours;
    rank.clamp(0, RANKS as i32 - 1) as usize
}
