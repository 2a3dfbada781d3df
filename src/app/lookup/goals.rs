//! The standard forms and the tables for rows whose goals may have the blank in any cell.

use std::sync::Arc;

use crate::puzzle::board::{Board, GoalTransform, Shape};
use crate::puzzle::engine::Solver;
use crate::puzzle::kernels::{LANES, Lanes};
use crate::puzzle::tables::Distances;

/// The cells of 32 boards.
type Group = [[u8; 16]; LANES];

/// Where the standard form puts each cell depends only on the cell of the goal's blank.
fn transform_for(shape: Shape, goal_blank: usize) -> GoalTransform {
    let cells = shape.cells();
    GoalTransform::new(&Board::from_fn(shape, |cell| ((cell + cells - goal_blank) % cells) as u8))
}

/// Mirrors and transposes each board with its goal, as that goal calls for.
pub(super) struct Standardiser {
    pub blank: u8,
    /// The shuffle for each cell of the goal's blank.
    shuffles: [[u8; 16]; 16],
}

pub(super) struct Standardised {
    pub boards: Group,
    pub goals: Group,
    /// The cell in which each goal had its blank. It means nothing if the goal has none.
    pub goal_blanks: [u8; LANES],
}

impl Standardiser {
    pub fn new(shape: Shape, blank: u8) -> Standardiser {
        let mut shuffles = [[0x80; 16]; 16];
        for (goal_blank, shuffle) in shuffles[..shape.cells()].iter_mut().enumerate() {
            let transform = transform_for(shape, goal_blank);
            for cell in 0..shape.cells() {
                shuffle[transform.cell(cell)] = cell as u8;
            }
        }
        Standardiser { blank, shuffles }
    }

    #[inline(always)]
    pub fn apply<L: Lanes>(&self, lanes: L, boards: &Group, goals: &Group) -> Standardised {
        let mut standard = Standardised { boards: *boards, goals: *goals, goal_blanks: [0; LANES] };
        let boards = standard.boards.as_flattened_mut().as_chunks_mut().0;
        let goals = standard.goals.as_flattened_mut().as_chunks_mut().0;
        // A vector holds two rows.
        for pair in 0..LANES / 2 {
            let goal = lanes.load(&goals[pair]);
            let blanks = lanes.equal_bits(goal, self.blank);
            let low = blanks.trailing_zeros() as usize % 16;
            let high = (blanks >> 16).trailing_zeros() as usize % 16;
            let shuffle = lanes.join(self.shuffles[low], self.shuffles[high]);
            boards[pair] = lanes.store(lanes.shuffle(lanes.load(&boards[pair]), shuffle));
            goals[pair] = lanes.store(lanes.shuffle(goal, shuffle));
            standard.goal_blanks[2 * pair] = low as u8;
            standard.goal_blanks[2 * pair + 1] = high as u8;
        }
        standard
    }
}

/// The tables that have been built for one shape, by the cell of the goal's blank.
pub struct GoalTables {
    shape: Shape,
    tables: [Option<Arc<Distances>>; 16],
}

impl GoalTables {
    /// Starts with the table for one goal.
    pub fn new(goal: &Board, table: Arc<Distances>) -> GoalTables {
        let mut tables = [const { None }; 16];
        tables[goal.blank()] = Some(table);
        GoalTables { shape: goal.shape(), tables }
    }

    /// The table's bytes, of which there are none if it is missing.
    pub(super) fn bytes(&self, goal_blank: usize) -> &[u8] {
        self.tables[goal_blank].as_ref().map_or(&[], |table| table.bytes())
    }

    /// Asks the solver for a missing table, and tells whether that has been built by now.
    pub(super) fn fetch(&mut self, goal_blank: usize, solver: &Solver) -> bool {
        let table = &mut self.tables[goal_blank];
        if table.is_some() {
            return false;
        }
        *table = solver.built_table(&transform_for(self.shape, goal_blank)).cloned();
        table.is_some()
    }
}
