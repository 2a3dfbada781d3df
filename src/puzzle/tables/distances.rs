//! The distance of every solvable board from the goal, a byte each.
//!
//! One BFS from the goal fills it, level by level and with no queue: a scan for the last level's
//! depth finds the frontier. The table has a block for each cell of the blank. The blank changes
//! colour, as on a chessboard, with every move, so a level reads the blocks of one colour and
//! writes the others, each of which a thread can own.

use std::sync::Arc;

use rayon::prelude::*;

use super::graph::{Graph, State};
use super::memory::{BuildProgress, Memory};
use super::order;
use super::order::Shift;

/// The entry of a board that the build has not reached yet.
const UNSEEN: u8 = u8::MAX;
/// Below this many boards, starting threads costs more than it saves.
const MIN_BOARDS_FOR_THREADS: usize = 1 << 20;
/// A shape's deepest boards take about this many moves for each row. It only scales the progress.
const TYPICAL_DEPTH_PER_ROW: usize = 13;

/// The complete table of one standard shape and goal.
pub struct Distances {
    pub graph: Arc<Graph>,
    bytes: Memory,
}

impl Distances {
    /// Wraps the bytes that `build` made for the same graph.
    pub fn new(graph: Arc<Graph>, bytes: Memory) -> Distances {
        Distances { graph, bytes }
    }

    /// Computes the table's bytes for the goal whose blank is in the cell `home`, unless the system
    /// refuses the memory.
    pub fn build(graph: &Graph, home: usize, progress: BuildProgress<'_>) -> Option<Memory> {
        let mut bytes = Memory::zeroed(graph.states())?;
        bytes.fill(UNSEEN);
        bytes[graph.index(State::goal(home))] = 0;
        let parities = Parities::new(graph.shape.cells() - 1);
        for depth in 0.. {
            if !expand_level(graph, home, &parities, depth, &mut bytes) {
                break;
            }
            progress(f64::from(depth) / (TYPICAL_DEPTH_PER_ROW * graph.shape.rows()) as f64);
        }
        Some(bytes)
    }

    /// Looks up the distance of a board, which must be solvable.
    #[inline]
    pub fn get(&self, state: State) -> u8 {
        self.bytes[self.graph.index(state)]
    }

    /// Returns all the distances, in the order of `Graph::index`.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}

/// A block that one level writes to: the entries of the boards with the blank in one cell.
struct TargetBlock<'a> {
    blank: usize,
    entries: &'a mut [u8],
}

/// Marks the unseen neighbours of the boards at `depth`, and tells whether there were any.
fn expand_level(
    graph: &Graph,
    home: usize,
    parities: &Parities,
    depth: u8,
    bytes: &mut [u8],
) -> bool {
    let mut sources: Vec<&[u8]> = vec![&[]; graph.shape.cells()];
    let mut targets = Vec::new();
    for (blank, entries) in bytes.chunks_mut(graph.block_len).enumerate() {
        if graph.shape.distance(home, blank) % 2 == usize::from(depth % 2) {
            sources[blank] = entries;
        } else {
            targets.push(TargetBlock { blank, entries });
        }
    }
    let fill = |target: TargetBlock<'_>| {
        let mut grew = false;
        for (from, edge) in graph.edges_into(target.blank) {
            let source = sources[from];
            let odd = graph.needs_odd_order(home, from);
            grew |= match &edge.shift {
                None => expand_sideways(source, target.entries, depth),
                Some(shift) => {
                    expand_vertically(source, target.entries, depth, shift, parities, odd)
                }
            };
        }
        grew
    };
    if graph.states() >= MIN_BOARDS_FOR_THREADS {
        return targets.into_par_iter().map(fill).reduce(|| false, |a, b| a | b);
    }
    let mut grew = false;
    for target in targets {
        grew |= fill(target);
    }
    grew
}

/// Follows a sideways move, which keeps a board's place within its block. The loop has no branch,
/// so the compiler can vectorise it.
fn expand_sideways(source: &[u8], target: &mut [u8], depth: u8) -> bool {
    let mut grew = false;
    for (&from, to) in source.iter().zip(target) {
        let is_new = (from == depth) & (*to == UNSEEN);
        *to = if is_new { depth + 1 } else { *to };
        grew |= is_new;
    }
    grew
}

/// Follows a vertical move. `odd` tells whether the boards in `source` have odd orders.
fn expand_vertically(
    source: &[u8],
    target: &mut [u8],
    depth: u8,
    shift: &Shift,
    parities: &Parities,
    odd: bool,
) -> bool {
    let mut grew = false;
    for half_rank in memchr::memchr_iter(depth, source) {
        // An entry stands for two ranks, of which the solvable one has the block's parity.
        let lower_rank = 2 * half_rank as u32;
        let rank = lower_rank + u32::from(parities.is_odd(lower_rank) != odd);
        let to = &mut target[shift.apply(rank) as usize / 2];
        grew |= *to == UNSEEN;
        *to = (*to).min(depth + 1);
    }
    grew
}

/// A faster `order::is_odd`, with one lookup for a rank's low digits and one for its high digits.
struct Parities {
    low: Vec<bool>,
    high: Vec<bool>,
}

impl Parities {
    /// The low digits of a rank have this many values.
    const LOW_RANKS: u32 = order::factorial(7) as u32;

    fn new(tiles: usize) -> Parities {
        let ranks = order::factorial(tiles) as u32;
        let is_odd = |rank| order::is_odd(rank, tiles);
        Parities {
            low: (0..ranks.min(Self::LOW_RANKS)).map(is_odd).collect(),
            high: (0..ranks).step_by(Self::LOW_RANKS as usize).map(is_odd).collect(),
        }
    }

    #[inline]
    fn is_odd(&self, rank: u32) -> bool {
        self.low[(rank % Self::LOW_RANKS) as usize] != self.high[(rank / Self::LOW_RANKS) as usize]
    }
}
