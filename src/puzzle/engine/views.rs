//! A board as one partition's databases see it, directly and in a mirror.
//!
//! On a square whose blank belongs on the diagonal, the board's mirror image is as far from the
//! goal as the board, so the same databases give a second lower bound.

use std::array::from_fn;
use std::sync::Arc;

use crate::puzzle::board::Problem;
use crate::puzzle::tables::patterns::{Database, MAX_PATTERN_CELLS, Placement, Symmetry};

/// The length of the arrays of cells is a power of two, so that a remainder by it is cheap.
pub const CELLS: usize = MAX_PATTERN_CELLS.next_power_of_two();

/// The first view is the board itself. So is any other, unless the board has a mirror image.
pub struct Views<const VIEWS: usize, const PATTERNS: usize> {
    /// For each view, where each cell of the board lies in it.
    pub cells: [[u8; CELLS]; VIEWS],
    /// For each view, the pattern that each label of the board belongs to.
    pub label_patterns: [[u8; CELLS]; VIEWS],
    /// For each view, the patterns on the board itself. Those beyond the partition have no distance.
    pub start: [[Placement; PATTERNS]; VIEWS],
}

impl<const VIEWS: usize, const PATTERNS: usize> Views<VIEWS, PATTERNS> {
    pub fn new(partition: &[Arc<Database>], problem: &Problem) -> Self {
        let mut views = Views {
            cells: [[0; CELLS]; VIEWS],
            label_patterns: [[0; CELLS]; VIEWS],
            start: [[Placement::default(); PATTERNS]; VIEWS],
        };
        for view in 0..VIEWS {
            let symmetry = if view > 0 && has_mirror(problem) {
                Symmetry::transposition(problem.shape)
            } else {
                Symmetry::identity(problem.shape)
            };
            for cell in 0..problem.shape.cells() {
                let image = symmetry.cell(cell);
                let owner =
                    partition.iter().position(|database| database.layout.pattern.has(image));
                views.cells[view][cell] = image as u8;
                views.label_patterns[view][cell] = owner.unwrap_or(0) as u8;
            }
            let image = symmetry.problem(problem);
            for (placement, database) in views.start[view].iter_mut().zip(partition) {
                *placement = database.locate(image.cells(), image.blank);
            }
        }
        views
    }

    /// Gives each view's lower bound for the board itself.
    pub fn start_sums(&self) -> [u16; VIEWS] {
        from_fn(|view| self.start[view].iter().map(|placement| placement.distance).sum())
    }
}

pub fn has_mirror(problem: &Problem) -> bool {
    let (row, col) = problem.shape.row_and_col(problem.home);
    problem.shape == problem.shape.transposed() && row == col
}
