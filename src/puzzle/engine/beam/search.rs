//! The search itself, one depth after another, and what it needs of a way to score boards.

use crate::puzzle::board::{MAX_CELLS, Move, Problem};
use crate::puzzle::engine::nodes::{MOVE_BITS, MOVES, SetBits, pushed};

/// One move: the tile in `from` slides into the blank's cell `to`, so the blank takes `step`.
#[derive(Clone, Copy)]
pub struct Slide {
    pub step: Move,
    pub from: usize,
    pub to: usize,
}

/// What a move does to a board.
pub struct Rating<Memo> {
    /// The change of the score.
    pub change: i32,
    /// No path from the new board is shorter than this.
    pub least_moves: usize,
    /// What the guide would rather not work out again if the move is made.
    pub memo: Memo,
}

/// Scores boards. Only the goal scores 0, and every other board more.
pub trait Guide {
    type Board: Copy;
    /// The places in memory that rating one move reads.
    type Lookup: Copy + Default;
    type Memo: Copy;

    /// Returns the board to start from, and its score.
    fn start(&self) -> (Self::Board, i32);

    /// Returns a value that tells the tile in a cell from all the others.
    fn tile(&self, board: &Self::Board, cell: usize) -> u8;

    /// Starts to fetch what `rate` will read, so that several cache misses overlap.
    fn look_up(&self, board: &Self::Board, slide: Slide) -> Self::Lookup;

    fn rate(&self, board: &Self::Board, slide: Slide, lookup: Self::Lookup) -> Rating<Self::Memo>;

    fn apply(&self, board: &mut Self::Board, slide: Slide, memo: Self::Memo);
}

/// A node holds this many of its latest moves. Each time that they fill up, all nodes' moves go
/// into the history.
const RECENT_MOVES: usize = u64::BITS as usize / MOVE_BITS;
/// The children of this many nodes are looked up together, and have one bit each in a `u64`.
const BATCH: usize = u64::BITS as usize / MOVES;
/// The score that admits the right number of children is judged from about this many.
const SAMPLED_SCORES: usize = 2048;
/// The table of boards that have been seen has at least this many places for each in the beam.
const SEEN_PER_BOARD: usize = 4;
/// The search has stalled after this many moves without a better score.
const PATIENCE: usize = 48;

/// How wide and how far a beam may go.
#[derive(Clone, Copy)]
pub struct BeamLimits<'a> {
    /// About this many boards are kept at each depth.
    pub width: usize,
    /// A board is dropped once it is known to have no path from the start that is this short.
    pub max_moves: usize,
    /// A function that is told of the boards that each depth has generated, and may end the search.
    pub should_stop: &'a dyn Fn(u64) -> bool,
}

/// The way to the best board that a search has found.
pub struct BeamPath {
    pub moves: Vec<Move>,
    pub reaches_goal: bool,
}

/// A board in the beam, with its score and the way to it.
#[derive(Clone, Copy)]
struct Node<Board> {
    board: Board,
    hash: u64,
    trail: Trail,
    score: i32,
    blank: u8,
    /// A bit for each move that stays on the board and does not undo the last.
    open_moves: u8,
}

/// The end of a path: its latest moves, and the place in the history of the moves before those.
#[derive(Clone, Copy, Default)]
#[repr(C, packed(4))]
struct Trail {
    recent: u64,
    earlier: u32,
}

/// A move that has been scored, but not made yet.
#[derive(Clone, Copy)]
struct Child<Memo> {
    score: i32,
    /// The parent's index times `MOVES`, plus the move's number.
    origin: u32,
    memo: Memo,
}

/// The state of one search: the boards at its current depth, and what it has seen.
struct Beam<'a, G: Guide> {
    guide: &'a G,
    limits: BeamLimits<'a>,
    /// For each cell of the blank, the cell that each move takes it to.
    neighbours: [[u8; MOVES]; MAX_CELLS],
    legal_moves: [u8; MAX_CELLS],
    nodes: Vec<Node<G::Board>>,
    spare_nodes: Vec<Node<G::Board>>,
    children: Vec<Child<G::Memo>>,
    depth: usize,
    /// The high half of a hash for each low part. A board that is overwritten may be tried again,
    /// and one that shares both parts with another is lost, which only costs a choice.
    seen: Vec<u32>,
    /// How many children to admit, so that the width is left once the repeated ones are dropped.
    admitted: usize,
    history: Vec<Vec<Trail>>,
}

pub fn run<G: Guide>(guide: &G, problem: &Problem, limits: BeamLimits<'_>) -> BeamPath {
    let mut beam = Beam::new(guide, problem, limits);
    #[cfg(target_arch = "x86_64")]
    if crate::puzzle::cpu::has_avx2() {
        // SAFETY: `has_avx2` has checked for all of these features.
        return unsafe { beam.run_with_avx2() };
    }
    beam.run()
}

impl<'a, G: Guide> Beam<'a, G> {
    fn new(guide: &'a G, problem: &Problem, limits: BeamLimits<'a>) -> Self {
        let mut neighbours = [[0; MOVES]; MAX_CELLS];
        let mut legal_moves = [0; MAX_CELLS];
        for cell in 0..problem.shape.cells() {
            for step in Move::ALL {
                if let Some(next) = problem.shape.step(cell, step) {
                    neighbours[cell][step as usize] = next as u8;
                    legal_moves[cell] |= 1 << step as u8;
                }
            }
        }
        let (board, score) = guide.start();
        let (blank, open_moves) = (problem.blank as u8, legal_moves[problem.blank]);
        let start = Node { board, hash: 0, trail: Trail::default(), score, blank, open_moves };
        Beam {
            guide,
            limits,
            neighbours,
            legal_moves,
            nodes: vec![start],
            spare_nodes: Vec::new(),
            children: Vec::new(),
            depth: 0,
            seen: vec![0; (SEEN_PER_BOARD * limits.width).next_power_of_two()],
            admitted: limits.width,
            history: Vec::new(),
        }
    }

    /// A copy of `run`, compiled a second time for CPUs that have these instructions.
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    fn run_with_avx2(&mut self) -> BeamPath {
        self.run()
    }

    /// Searches until the goal is reached or the search stalls. One of them happens, because the
    /// best score is a whole number that has to keep falling.
    #[inline(always)]
    fn run(&mut self) -> BeamPath {
        let (mut best_score, mut best_trail, mut best_depth) =
            (self.nodes[0].score, Trail::default(), 0);
        while best_score > 0 && self.depth - best_depth < PATIENCE {
            if self.depth > 0 && self.depth.is_multiple_of(RECENT_MOVES) {
                self.record_history();
            }
            self.expand();
            let Some(&best) = self.children.iter().min_by_key(|child| child.score) else { break };
            if best.score < best_score {
                (best_score, best_trail, best_depth) =
                    (best.score, self.trail_of(&best), self.depth + 1);
            }
            if (self.limits.should_stop)(self.children.len() as u64) {
                break;
            }
            self.keep_the_best();
            self.depth += 1;
        }
        BeamPath { moves: self.moves_to(best_trail, best_depth), reaches_goal: best_score == 0 }
    }

    #[inline(always)]
    fn slide(&self, node: &Node<G::Board>, step: usize) -> Slide {
        let to = usize::from(node.blank);
        Slide { step: Move::ALL[step % MOVES], from: self.neighbours[to][step % MOVES].into(), to }
    }

    /// Scores every move of every node.
    #[inline(always)]
    fn expand(&mut self) {
        let mut children = std::mem::take(&mut self.children);
        children.clear();
        let moves_left = self.limits.max_moves.saturating_sub(self.depth + 1);
        let mut lookups = [G::Lookup::default(); MOVES * BATCH];
        for (batch, nodes) in self.nodes.chunks(BATCH).enumerate() {
            let mut open_moves = 0;
            for (index, node) in nodes.iter().enumerate() {
                open_moves |= u64::from(node.open_moves) << (MOVES * index);
            }
            for child in SetBits(open_moves) {
                let node = &nodes[child / MOVES];
                lookups[child] = self.guide.look_up(&node.board, self.slide(node, child));
            }
            for child in SetBits(open_moves) {
                let node = &nodes[child / MOVES];
                let rating = self.guide.rate(&node.board, self.slide(node, child), lookups[child]);
                let origin = (MOVES * BATCH * batch + child) as u32;
                children.push(Child {
                    score: node.score + rating.change,
                    origin,
                    memo: rating.memo,
                });
                children.truncate(children.len() - usize::from(rating.least_moves > moves_left));
            }
        }
        self.children = children;
    }

    /// Drops all but about as many children as are to be admitted, and keeps their order.
    #[inline(always)]
    fn admit_children(&mut self) {
        let children = &mut self.children;
        if children.len() <= self.admitted {
            return;
        }
        let stride = children.len().div_ceil(SAMPLED_SCORES);
        let mut sample: Vec<i32> =
            children.iter().step_by(stride).map(|child| child.score).collect();
        let rank = (self.admitted as u64 * sample.len() as u64 / children.len() as u64) as usize;
        let worst = *sample.select_nth_unstable(rank).1;
        let mut kept = 0;
        for index in 0..children.len() {
            children[kept] = children[index];
            kept += usize::from(children[kept].score <= worst);
        }
        children.truncate(kept);
    }

    /// Makes the best children the next nodes, unless they have been seen before.
    #[inline(always)]
    fn keep_the_best(&mut self) {
        self.admit_children();
        let admitted = self.children.len();
        let most = self.limits.width + self.limits.width / 8;
        let mut next = std::mem::take(&mut self.spare_nodes);
        next.clear();
        next.reserve_exact(most.min(admitted).max(next.capacity().min(most)));
        let mask = self.seen.len() - 1;
        let mut fresh = [(0, 0); u64::BITS as usize];
        for children in self.children.chunks(fresh.len()) {
            let mut hashes = [0; u64::BITS as usize];
            for (hash, child) in hashes.iter_mut().zip(children) {
                *hash = self.hash_of(child);
            }
            // This loop is short and has no branch on what it reads, so its cache misses overlap.
            let mut count = 0;
            for (index, &hash) in hashes[..children.len()].iter().enumerate() {
                let tag = (hash >> u32::BITS) as u32;
                fresh[count % fresh.len()] = (index, hash);
                count += usize::from(
                    std::mem::replace(&mut self.seen[hash as usize & mask], tag) != tag,
                );
            }
            for &(index, hash) in &fresh[..count.min(most - next.len())] {
                let child = &children[index];
                let parent = &self.nodes[child.origin as usize / MOVES];
                let slide = self.slide(parent, child.origin as usize);
                let node = pushed(&mut next, *parent);
                self.guide.apply(&mut node.board, slide, child.memo);
                node.hash = hash;
                node.trail = self.trail_of(child);
                node.score = child.score;
                node.blank = slide.from as u8;
                node.open_moves =
                    self.legal_moves[slide.from] & !(1 << slide.step.opposite() as u8);
            }
        }
        let wanted = self.limits.width as u64 * admitted as u64 / next.len().max(1) as u64;
        self.admitted = (wanted as usize).min(2 * self.limits.width);
        self.spare_nodes = std::mem::replace(&mut self.nodes, next);
    }

    #[inline(always)]
    fn hash_of(&self, child: &Child<G::Memo>) -> u64 {
        let parent = &self.nodes[child.origin as usize / MOVES];
        let Slide { from, to, .. } = self.slide(parent, child.origin as usize);
        let tile = self.guide.tile(&parent.board, from);
        parent.hash ^ mixed(tile, from) ^ mixed(tile, to)
    }

    #[inline(always)]
    fn trail_of(&self, child: &Child<G::Memo>) -> Trail {
        let Trail { recent, earlier } = self.nodes[child.origin as usize / MOVES].trail;
        Trail { recent: (recent << MOVE_BITS) | (u64::from(child.origin) % MOVES as u64), earlier }
    }

    fn record_history(&mut self) {
        self.history.push(self.nodes.iter().map(|node| node.trail).collect());
        for (earlier, node) in (0..).zip(&mut self.nodes) {
            node.trail = Trail { recent: 0, earlier };
        }
    }

    fn moves_to(&self, mut trail: Trail, len: usize) -> Vec<Move> {
        let mut moves = vec![Move::Down; len];
        for (stretch, moves) in moves.chunks_mut(RECENT_MOVES).enumerate().rev() {
            for (later, step) in moves.iter_mut().rev().enumerate() {
                *step = Move::ALL[(trail.recent >> (MOVE_BITS * later)) as usize % MOVES];
            }
            if stretch > 0 {
                trail = self.history[stretch - 1][trail.earlier as usize];
            }
        }
        moves
    }
}

/// Returns the part of a board's hash for a tile in a cell.
#[inline(always)]
fn mixed(tile: u8, cell: usize) -> u64 {
    /// The value of 2^64 divided by the golden ratio, which spreads nearby numbers far apart.
    const FACTOR: u64 = 0x9E37_79B9_7F4A_7C15;
    let once = ((u64::from(tile) << 8 | cell as u64) + 1).wrapping_mul(FACTOR);
    let twice = (once ^ once >> 32).wrapping_mul(FACTOR);
    twice ^ twice >> 29
}
