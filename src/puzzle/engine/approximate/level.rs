//! The amounts of work that a short path may take.

use std::ops::RangeInclusive;

use crate::puzzle::board::Shape;

const MIDDLING_CELLS: RangeInclusive<usize> = 26..=64;

/// A fixed amount of work, from 1 to 5. It is not a time, so the path is the same on any machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct EffortLevel(u8);

impl EffortLevel {
    pub const LOWEST: EffortLevel = EffortLevel(1);
    pub const HIGHEST: EffortLevel = EffortLevel(5);

    pub fn new(level: u8) -> Option<EffortLevel> {
        Some(EffortLevel(level))
            .filter(|level| (EffortLevel::LOWEST..=EffortLevel::HIGHEST).contains(level))
    }

    /// Tells whether pattern databases are used, on the shapes that have them.
    pub(super) fn uses_tables(self) -> bool {
        self > EffortLevel::LOWEST
    }

    /// Tells whether stretches of the path are searched again. Only on middling boards does that gain
    /// more than a wider beam: smaller ones have tables for their goal alone.
    pub(super) fn revises(self, shape: Shape) -> bool {
        self.0 >= 3 && MIDDLING_CELLS.contains(&shape.cells())
    }

    /// Gives the number of boards that the beam keeps at each depth.
    pub(super) fn beam_width(self, shape: Shape) -> usize {
        let widths = if MIDDLING_CELLS.contains(&shape.cells()) {
            [500, 8_000, 8_000, 50_000, 300_000]
        } else if shape.cells() < *MIDDLING_CELLS.start() {
            [500, 2_500, 20_000, 100_000, 400_000]
        } else {
            [200, 1_500, 6_000, 25_000, 100_000]
        };
        widths[usize::from(self.0 - 1)]
    }

    /// Gives the number of nodes that the search for a proof may generate.
    pub(super) fn proof_nodes(self) -> u64 {
        [20_000, 200_000, 1_000_000, 5_000_000, 25_000_000][usize::from(self.0 - 1)]
    }
}

impl Default for EffortLevel {
    fn default() -> EffortLevel {
        EffortLevel(2)
    }
}
