//! Validates 32 boards at once, checks their parity, and gives each its `Graph::index`.
//!
//! The boards are transposed, so that one vector holds the same cell of all of them. Comparing
//! each pair of cells then finds repeats and counts inversions, and those counts are the digits of
//! the rank.

use super::lanes::{Bytes, LANES, Lanes};
use crate::puzzle::board::GoalTransform;
use crate::puzzle::tables::Graph;
use crate::puzzle::tables::order::factorial;

/// The largest board that can be ranked here. Its tiles are still one digit each.
pub const MAX_RANKED_CELLS: usize = 10;
/// The label of a byte that is no tile.
const NO_TILE: u8 = 0x7F;

/// Which bytes stand for the cells.
#[derive(Clone, Copy)]
pub struct Alphabet {
    /// Tile `n` is this byte plus `n`.
    pub zero: u8,
    pub blank: u8,
}

/// The tables that validate and rank boards of one shape and goal.
pub struct Ranker {
    /// Each tile's label in the standard form, in both halves of the vector.
    labels: Bytes,
    /// For each cell of the blank, whether solvable boards have an odd order; also in both halves.
    needs_odd: Bytes,
    alphabet: Alphabet,
    cells: usize,
}

/// A goal for each board, in place of the ranker's. Its cells are in the same order as the board's.
#[derive(Clone, Copy)]
pub struct OwnGoals<'a> {
    pub rows: &'a [[u8; 16]; LANES],
    pub blank: u8,
}

/// What `Ranker::rank` has found out about each of its rows.
pub struct Ranked {
    /// A bit for each row that is no board.
    pub invalid: u32,
    /// A byte for each row, which is all ones for an unsolvable board.
    pub unsolvable: Bytes,
    /// An invalid or unsolvable board has the index 0.
    pub indices: [u32; LANES],
}

impl Ranker {
    pub fn new(transform: &GoalTransform, graph: &Graph, alphabet: Alphabet) -> Ranker {
        let cells = transform.shape.cells();
        let needs_odd =
            |cell: usize| u8::from(cell < cells && graph.needs_odd_order(transform.home, cell));
        Ranker {
            needs_odd: std::array::from_fn(|lane| needs_odd(lane % 16)),
            ..Ranker::without_parity(transform, alphabet)
        }
    }

    /// Makes a ranker that only validates. Of what it finds, only `Ranked::invalid` means anything.
    pub fn without_parity(transform: &GoalTransform, alphabet: Alphabet) -> Ranker {
        let cells = transform.shape.cells();
        let label = |digit: usize| {
            if (1..cells).contains(&digit) { transform.label(digit as u8) } else { NO_TILE }
        };
        let labels = std::array::from_fn(|lane| label(lane % 16));
        Ranker { labels, needs_odd: [0; LANES], alphabet, cells }
    }

    /// Ranks the boards. Each of the `rows` starts with a board's cells, in the order of the
    /// standard form.
    #[inline(always)]
    pub fn rank<L: Lanes>(
        &self,
        lanes: L,
        rows: &[[u8; 16]; LANES],
        goals: Option<OwnGoals<'_>>,
    ) -> Ranked {
        match self.cells {
            4 => self.rank_sized::<L, 4>(lanes, rows, goals),
            6 => self.rank_sized::<L, 6>(lanes, rows, goals),
            8 => self.rank_sized::<L, 8>(lanes, rows, goals),
            9 => self.rank_sized::<L, 9>(lanes, rows, goals),
            10 => self.rank_sized::<L, 10>(lanes, rows, goals),
            // No row of another size counts as a board, so each goes to the general path.
            _ => Ranked { invalid: u32::MAX, unsolvable: [0; LANES], indices: [0; LANES] },
        }
    }

    // The loops use indices because closures would be compiled without the caller's CPU features.
    #[expect(clippy::needless_range_loop)]
    #[inline(always)]
    fn rank_sized<L: Lanes, const CELLS: usize>(
        &self,
        lanes: L,
        rows: &[[u8; 16]; LANES],
        goals: Option<OwnGoals<'_>>,
    ) -> Ranked {
        let tiles_len = CELLS - 1;
        let zero = lanes.splat(0);
        let cells = lanes.transpose(rows);

        // Close the gap at the first blank. A second blank, or none, leaves a non-tile or a repeat.
        let mut tiles = [zero; CELLS];
        let mut symbols = [zero; CELLS];
        let mut past_blank = zero;
        let mut blank = lanes.splat(tiles_len as u8);
        let mut invalid = zero;
        for at in 0..tiles_len {
            past_blank =
                lanes.or(past_blank, lanes.eq(cells[at], lanes.splat(self.alphabet.blank)));
            blank = lanes.sub(blank, lanes.and(past_blank, lanes.splat(1)));
            symbols[at] = lanes.select(past_blank, cells[at + 1], cells[at]);
            let digit = lanes.sub(symbols[at], lanes.splat(self.alphabet.zero));
            tiles[at] = lanes.shuffle(lanes.load(&self.labels), lanes.min(digit, lanes.splat(15)));
            invalid = lanes.or(invalid, lanes.eq(tiles[at], lanes.splat(NO_TILE)));
        }
        let has_blank =
            lanes.or(past_blank, lanes.eq(cells[tiles_len], lanes.splat(self.alphabet.blank)));
        invalid = lanes.or(invalid, lanes.eq(has_blank, zero));

        let mut parity = lanes.shuffle(lanes.load(&self.needs_odd), blank);
        if let Some(goals) = goals {
            // A goal that has the blank and each of a valid board's tiles is valid too.
            let goal_cells = lanes.transpose(goals.rows);
            for at in 0..tiles_len {
                tiles[at] = place_among::<L, CELLS>(lanes, symbols[at], &goal_cells);
                invalid = lanes.or(invalid, lanes.eq(tiles[at], zero));
            }
            let home = place_among::<L, CELLS>(lanes, lanes.splat(goals.blank), &goal_cells);
            invalid = lanes.or(invalid, lanes.eq(home, zero));
            // The parity that a board needs counts the rows from the ranker's home to its blank.
            let home = lanes.sub(home, lanes.splat(1));
            parity = lanes.xor(parity, lanes.shuffle(lanes.load(&self.needs_odd), home));
        }

        let mut digits = [[0; LANES]; CELLS];
        for at in 0..tiles_len {
            let mut smaller = zero;
            for later in at + 1..tiles_len {
                smaller = lanes.sub(smaller, lanes.gt(tiles[at], tiles[later]));
                invalid = lanes.or(invalid, lanes.eq(tiles[at], tiles[later]));
            }
            parity = lanes.xor(parity, smaller);
            digits[at] = lanes.store(smaller);
        }
        let unsolvable = lanes.eq(lanes.and(parity, lanes.splat(1)), lanes.splat(1));

        // Halving the rank drops its last digit. The digits of the last eight tiles fit 16 bits.
        let blank = lanes.store(blank);
        let unranked = lanes.store(lanes.or(unsolvable, invalid));
        let mut indices = [0; LANES];
        for lane in 0..LANES {
            let (mut high, mut low) = (u32::from(blank[lane]), 0u16);
            for at in 0..tiles_len - 2 {
                let radix = tiles_len - at;
                if radix > 8 {
                    high = high.wrapping_mul(radix as u32).wrapping_add(digits[at][lane].into());
                } else {
                    low = low.wrapping_mul(radix as u16).wrapping_add(digits[at][lane].into());
                }
            }
            let low_values = const { factorial(if CELLS > 9 { 8 } else { CELLS - 1 }) as u32 / 2 };
            let index = high.wrapping_mul(low_values).wrapping_add(low.into());
            indices[lane] = index & !(unranked[lane] as i8 as u32);
        }
        Ranked { invalid: lanes.bits(invalid), unsolvable: lanes.store(unsolvable), indices }
    }
}

/// The cell that holds `symbol` in each lane, counted from 1, or 0 if none does.
#[inline(always)]
fn place_among<L: Lanes, const CELLS: usize>(lanes: L, symbol: L::V, cells: &[L::V; 16]) -> L::V {
    let mut place = lanes.splat(0);
    for (cell, &held) in cells[..CELLS].iter().enumerate() {
        place = lanes.or(place, lanes.and(lanes.eq(symbol, held), lanes.splat(cell as u8 + 1)));
    }
    place
}
