//! Counts for boards that lie one after another in a slice, a byte for each cell.

use super::lanes::{Bytes, Cpu, Kernel, LANES, Lanes};
use super::rank::{Alphabet, Ranker};
use crate::puzzle::board::GoalTransform;
use crate::puzzle::tables::Distances;

pub struct FlatLookup<'a> {
    cpu: Cpu,
    table: &'a Distances,
    ranker: Ranker,
    /// The number of cells in a board.
    cells: usize,
    /// It shuffles two boards, one in each half, into the standard form's order.
    to_standard: Bytes,
}

/// The cells with this index among the boards are no board.
pub struct NotABoard(pub usize);

impl<'a> FlatLookup<'a> {
    /// The table's shape must have at most `MAX_RANKED_CELLS`.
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
