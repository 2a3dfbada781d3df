//! How much each part of a board's score counts.
//!
//! The values come from stochastic descent on the length of the paths that narrow beams find.

use crate::puzzle::board::Shape;

/// Scores count in this fraction of the unit that the weights are given in.
pub const SCALE: f64 = 64.0;

const MAX_CELLS_OF_MIDDLING_BOARD: usize = 64;

#[derive(Clone, Copy)]
pub struct Weights {
    /// A tile's distance is raised to this power, so that the furthest tiles are brought home first.
    pub power: f64,
    /// The share of that distance that is measured in a straight line, since a tile travels more
    /// cheaply along a diagonal.
    pub straight: f64,
    /// What is taken off for each tile that is not home. It is less than 1.
    pub near_home: f64,
    /// A tile counts this much more for each edge of the board that its home lies on.
    pub home_on_edge: f64,
    /// It counts this much more for each edge that it stands on now.
    pub on_edge: f64,
    /// It counts up to this much more, or less, as its home is far from the blank's or near it.
    pub home_far_out: f64,
    /// The same for the cell that it stands in now.
    pub far_out: f64,
    /// For two tiles in one row or column that have to pass each other.
    pub crossing: f64,
    /// What is added if that row or column is the home of both.
    pub conflict: f64,
    /// For two neighbours that do not have the same way to go.
    pub parting: f64,
    /// What is added for each step by which their ways differ, up to four.
    pub parting_step: f64,
    /// For each move that the pattern databases count, where there are any.
    pub pattern_move: f64,
}

impl Weights {
    const MIDDLING_BOARD: Weights = Weights {
        power: 1.75,
        straight: 0.54,
        near_home: 0.9,
        home_on_edge: 0.2,
        on_edge: 0.3,
        home_far_out: 0.06,
        far_out: 0.24,
        crossing: 0.72,
        conflict: 7.4,
        parting: 0.6,
        parting_step: 0.3,
        pattern_move: 0.0,
    };
    const HUGE_BOARD: Weights = Weights {
        power: 1.66,
        straight: 1.0,
        near_home: 0.93,
        home_on_edge: 0.03,
        on_edge: 0.27,
        home_far_out: 0.14,
        far_out: 0.09,
        crossing: 1.5,
        conflict: 5.9,
        parting: 0.3,
        parting_step: 1.0,
        pattern_move: 0.0,
    };
    pub const BESIDE_PATTERNS: Weights = Weights {
        power: 1.875,
        straight: 1.0,
        near_home: 0.93,
        home_on_edge: 0.23,
        on_edge: 0.35,
        home_far_out: 0.05,
        far_out: 0.05,
        crossing: 0.5,
        conflict: 4.1,
        parting: 0.8,
        parting_step: 0.2,
        pattern_move: 3.5,
    };

    /// Gives the weights for a search without pattern databases.
    pub fn alone(shape: Shape) -> Weights {
        if shape.cells() <= MAX_CELLS_OF_MIDDLING_BOARD {
            Weights::MIDDLING_BOARD
        } else {
            Weights::HUGE_BOARD
        }
    }

    /// Gives the cost of a tile that is `rows` and `cols` from home, before its place is weighed.
    pub fn distance_cost(&self, rows: usize, cols: usize) -> f64 {
        if rows + cols == 0 {
            return 0.0;
        }
        let straight = ((rows * rows + cols * cols) as f64).sqrt();
        let distance = self.straight * straight + (1.0 - self.straight) * (rows + cols) as f64;
        raised(distance, self.power) - self.near_home
    }
}

/// Raises to a power between 1 and 2 by square roots, which unlike `powf` are rounded in the same
/// way on every machine.
fn raised(base: f64, power: f64) -> f64 {
    let (mut result, mut root, mut fraction) = (base, base, power - 1.0);
    for _ in 0..6 {
        root = root.sqrt();
        fraction *= 2.0;
        if fraction >= 1.0 {
            result *= root;
            fraction -= 1.0;
        }
    }
    result
}
