//! Turns a `Graph::index` into the user's board.

use crate::puzzle::board::{Board, GoalTransform, Shape};
use crate::puzzle::tables::Graph;
use crate::puzzle::tables::order::{MAX_TILES, unrank_half};

/// If the tiles have at most this many orders, all of them are worked out in advance.
const MAX_PRECOMPUTED: u32 = 1 << 16;
/// The length of a sequence is a power of two, so that a remainder can replace a bounds check.
const SEQUENCE_LEN: usize = 16;
/// This place lies past the tiles of every sequence, so it always holds 0.
const BLANK_PLACE: usize = SEQUENCE_LEN - 1;

/// The user's tiles in the row order of the standard form, without the blank, padded with zeros.
type TileSequence = [u8; SEQUENCE_LEN];

/// What the boards with the blank in one cell have in common.
struct BlankCell {
    solvable_is_odd: bool,
    /// For each of the user's cells, the place of its tile in the sequence.
    places: [u8; MAX_TILES],
}

pub struct Numbering {
    shape: Shape,
    /// The number of solvable boards with the blank in any one cell.
    block_len: u32,
    goal_sequence: TileSequence,
    /// These are indexed by the blank's cell in the standard form.
    blank_cells: Vec<BlankCell>,
    /// The even and then the odd sequence for each half rank. It is empty if there are too many.
    precomputed: Vec<TileSequence>,
}

/// Gives the place in the sequence of the tile in a standard cell.
fn place_in_sequence(cell: usize, blank: usize) -> usize {
    if cell == blank { BLANK_PLACE } else { cell - usize::from(cell > blank) }
}

impl Numbering {
    pub fn new(goal: &Board, transform: &GoalTransform) -> Numbering {
        let graph = Graph::new(transform.shape);
        let mut goal_sequence = [0; SEQUENCE_LEN];
        for &tile in goal.cells() {
            goal_sequence[place_in_sequence(transform.label(tile).into(), transform.home)] = tile;
        }
        let blank_cell = |blank: usize| BlankCell {
            solvable_is_odd: graph.needs_odd_order(transform.home, blank),
            places: std::array::from_fn(|cell| {
                place_in_sequence(transform.cell(cell), blank) as u8
            }),
        };
        let mut numbering = Numbering {
            shape: goal.shape(),
            block_len: graph.block_len as u32,
            goal_sequence,
            blank_cells: (0..goal.shape().cells()).map(blank_cell).collect(),
            precomputed: Vec::new(),
        };
        let orders = 2 * numbering.block_len;
        if orders <= MAX_PRECOMPUTED {
            numbering.precomputed =
                (0..orders).map(|index| numbering.sequence(index / 2, index % 2 == 1)).collect();
        }
        numbering
    }

    /// Counts the solvable boards.
    pub fn len(&self) -> u64 {
        u64::from(self.block_len) * self.shape.cells() as u64
    }

    /// Fills in the solvable board with this number, or its unsolvable twin.
    #[inline]
    pub fn board(&self, number: u32, solvable: bool, board: &mut Board) {
        let blank_cell = &self.blank_cells[(number / self.block_len) as usize];
        let half_rank = number % self.block_len;
        let odd = blank_cell.solvable_is_odd == solvable;
        let sequence = match self.precomputed.get(2 * half_rank as usize + usize::from(odd)) {
            Some(&sequence) => sequence,
            None => self.sequence(half_rank, odd),
        };
        board
            .fill(self.shape, |cell| sequence[usize::from(blank_cell.places[cell]) % SEQUENCE_LEN]);
    }

    fn sequence(&self, half_rank: u32, odd: bool) -> TileSequence {
        let len = self.shape.cells() - 1;
        let goal_places = unrank_half(half_rank, odd, len);
        std::array::from_fn(|place| {
            if place < len { self.goal_sequence[usize::from(goal_places[place])] } else { 0 }
        })
    }
}
