//! Results read from a table of distances: the byte that holds one, and the lookup of boards that
//! lie one after another in a slice, a byte for each cell.

use super::lanes::{Bytes, Cpu, Kernel, LANES, Lanes};
use super::rank::{Alphabet, Ranker};
use crate::puzzle::board::GoalTransform;
use crate::puzzle::engine::Status;
use crate::puzzle::tables::Distances;

/// The lookup of boards with one goal in its complete table.
pub struct FlatLookup<'a> {
    cpu: Cpu,
    table: &'a Distances,
    ranker: Ranker,
    /// The number of cells in a board.
    cells: usize,
    /// The shuffle that puts two boards, one in each half, into the standard form's order.
    to_standard: Bytes,
}

/// The cells with this index among the boards are no board.
pub struct NotABoard(pub usize);

impl<'a> FlatLookup<'a> {
    /// Makes the lookup. The table's shape must have at most `MAX_RANKED_CELLS`.
    pub fn new(transform: &GoalTransform, table: &'a Distances, cpu: Cpu) -> FlatLookup<'a> {
        let cells = transform.shape.cells();
        let mut to_standard = [0x80; LANES];
        for cell in 0..cells {
            to_standard[transform.cell(cell)] = cell as u8;
            to_standard[16 + transform.cell(cell)] = cell as u8;
        }
        let ranker = Ranker::new(transform, &table.graph, Alphabet { zero: 0, blank: 0 });
        FlatLookup { cpu, table, ranker, cells, to_standard }
    }

    /// Writes each board's moves, or -1 if it is unsolvable.
    pub fn count(&self, boards: &[u8], counts: &mut [i16]) -> Result<(), NotABoard> {
        self.cpu.run(Counting { lookup: self, boards, counts })
    }
}

/// The kernel of `FlatLookup::count`.
struct Counting<'a> {
    lookup: &'a FlatLookup<'a>,
    boards: &'a [u8],
    counts: &'a mut [i16],
}

impl Kernel for Counting<'_> {
    type Output = Result<(), NotABoard>;

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) -> Result<(), NotABoard> {
        let FlatLookup { table, ranker, cells, to_standard, .. } = self.lookup;
        let distances = table.bytes();
        let mut rows = [[0; 16]; LANES];
        for (group, counts) in self.counts.chunks_mut(LANES).enumerate() {
            let first = group * LANES;
            for (lane, row) in rows[..counts.len()].iter_mut().enumerate() {
                let rest = &self.boards[(first + lane) * cells..];
                match rest.first_chunk() {
                    Some(with_some_of_the_next) => *row = *with_some_of_the_next,
                    None => row[..*cells].copy_from_slice(&rest[..*cells]),
                }
            }
            for pair in rows.as_flattened_mut().as_chunks_mut().0 {
                *pair = lanes.store(lanes.shuffle(lanes.load(pair), lanes.load(to_standard)));
            }
            let ranked = ranker.rank(lanes, &rows, None);
            let valid = ranked.invalid.trailing_zeros() as usize;
            if valid < counts.len() {
                return Err(NotABoard(first + valid));
            }
            for (lane, count) in counts.iter_mut().enumerate() {
                let moves = i16::from(distances[ranked.indices[lane] as usize]);
                *count = moves | i16::from(ranked.unsolvable[lane] as i8);
            }
        }
        Ok(())
    }
}

/// A board's result in one byte, as a table holds it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Distance(pub u8);

impl Distance {
    /// The mark of an unsolvable board. It has every bit set, so that an `or` with a vector's mask
    /// marks a board without a branch.
    pub const UNSOLVABLE: Distance = Distance(u8::MAX);
    /// The stand-in for a result that does not fit in a byte. No table has so great a distance.
    pub const OTHER: Distance = Distance(u8::MAX - 1);

    pub fn of(status: Status) -> Distance {
        match status {
            Status::Solved(moves) if moves < Distance::OTHER.0.into() => Distance(moves as u8),
            Status::Unsolvable => Distance::UNSOLVABLE,
            _ => Distance::OTHER,
        }
    }

    /// The result that this stands for. It means nothing for `OTHER`.
    #[inline]
    pub fn status(self) -> Status {
        if self == Distance::UNSOLVABLE {
            Status::Unsolvable
        } else {
            Status::Solved(self.0.into())
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use rand::prelude::*;

    use super::*;
    use crate::puzzle::board::{Board, Goal, is_solvable};
    use crate::puzzle::tables::{Graph, State};

    #[test]
    fn every_cpu_agrees_with_single_lookups_and_finds_the_first_bad_board() {
        let mut random = StdRng::seed_from_u64(1);
        for size in ["2x2", "2x3", "4x2", "3x3"] {
            let goal = Goal::Spiral.board(size.parse().unwrap()).unwrap();
            let transform = GoalTransform::new(&goal);
            let graph = Arc::new(Graph::new(transform.shape));
            let bytes = Distances::build(&graph, transform.home, &|_| {}).unwrap();
            let table = Distances::new(graph, bytes);

            let mut cells = goal.cells().repeat(2 * LANES + 3);
            let len = goal.cells().len();
            let mut expected = Vec::new();
            for board in cells.chunks_mut(len) {
                board.shuffle(&mut random);
                let board = Board::from_cells(goal.shape(), board).unwrap();
                let moves = || table.get(State::of(&transform.problem(&board))).into();
                expected.push(if is_solvable(&board, &goal) { moves() } else { -1 });
            }
            for cpu in Cpu::all() {
                let lookup = FlatLookup::new(&transform, &table, cpu);
                let mut counts = vec![0; expected.len()];
                assert!(lookup.count(&cells, &mut counts).is_ok());
                assert_eq!(counts, expected, "{size}, {cpu:?}");

                for wrong in [cells[LANES * len + 1], len as u8, u8::MAX] {
                    let mut damaged = cells.clone();
                    damaged[LANES * len] = wrong;
                    assert!(matches!(lookup.count(&damaged, &mut counts), Err(NotABoard(LANES))));
                }
            }
        }
    }
}
