//! A guide that needs no tables.
//!
//! Its score has a part for each tile, which grows faster than its distance, and a part for each
//! pair of tiles that are in each other's way. A move changes only the terms of one tile.

use super::search::{Guide, Rating, Slide};
use crate::puzzle::board::distance::Spot;
use crate::puzzle::board::{MAX_CELLS, Move, Problem, Shape};

/// The spot that fills the places beyond the board. No tile has to pass it, as it belongs last in
/// any line.
const PADDING: Spot = Spot::MAX;
const ROWS: usize = 0;
const COLS: usize = 1;
/// Neighbours whose ways differ by more steps than this cost no more.
const MAX_PARTING_STEPS: i32 = 4;

/// The home of the tile in each cell: row by row, and then transposed, with the homes transposed
/// too. So one routine compares a tile with a whole row or a whole column at once. The entry for
/// the blank's cell is stale.
pub type Lines<const SIDE: usize> = [[[Spot; SIDE]; SIDE]; 2];

/// The terms of the score for one problem, on a board with sides of at most `SIDE`.
pub struct Geometry<const SIDE: usize> {
    start: Lines<SIDE>,
    start_blank: usize,
    shape: Shape,
    spots: [Spot; MAX_CELLS],
    /// For each home, what its tile costs in each cell.
    tile_costs: Vec<[i32; MAX_CELLS]>,
    /// For each cell and each move, the neighbour there, or the cell itself at an edge.
    neighbours: [[Spot; 4]; MAX_CELLS],
    /// What two neighbours cost, by the difference between the ways that they have to go.
    parting_costs: [i32; 256],
    crossing_cost: i32,
    conflict_cost: i32,
    pub pattern_move_cost: i32,
}

impl<const SIDE: usize> Geometry<SIDE> {
    pub fn new(problem: &Problem, weights: &Weights) -> Self {
        let shape = problem.shape;
        let mut spots = [0; MAX_CELLS];
        for (cell, spot) in spots[..shape.cells()].iter_mut().enumerate() {
            let (row, col) = shape.row_and_col(cell);
            *spot = (row << 4 | col) as Spot;
        }
        let mut geometry = Geometry {
            start: [[[PADDING; SIDE]; SIDE]; 2],
            start_blank: problem.blank,
            shape,
            spots,
            tile_costs: tile_costs(problem, &spots, weights),
            neighbours: [[0; 4]; MAX_CELLS],
            parting_costs: std::array::from_fn(|difference| {
                parting_cost(difference as u8, weights)
            }),
            crossing_cost: (SCALE * weights.crossing) as i32,
            conflict_cost: (SCALE * weights.conflict) as i32,
            pattern_move_cost: (SCALE * weights.pattern_move) as i32,
        };
        for cell in 0..shape.cells() {
            geometry.neighbours[cell] =
                Move::ALL.map(|step| spots[shape.step(cell, step).unwrap_or(cell)]);
            put(&mut geometry.start, spots[cell], spots[usize::from(problem.labels[cell])]);
        }
        geometry
    }

    /// Returns the home of the tile in a cell, as a cell.
    #[inline(always)]
    pub fn label(&self, board: &Lines<SIDE>, cell: usize) -> usize {
        let home = usize::from(self.tile(board, cell));
        (home >> 4) * self.shape.cols() + home % 16
    }

    /// Sums the costs between `tile`, were it in `cell`, and its neighbours but the one at
    /// `absent`.
    #[inline(always)]
    fn parting(&self, board: &Lines<SIDE>, tile: Spot, cell: usize, absent: Spot) -> i32 {
        let spot = self.spots[cell % MAX_CELLS];
        let way = tile.wrapping_sub(spot);
        let mut cost = 0;
        for other in self.neighbours[cell % MAX_CELLS] {
            let other_way = at(board, other).wrapping_sub(other);
            let is_present = (other != spot) & (other != absent);
            cost += self.parting_costs[usize::from(way.wrapping_sub(other_way))]
                * i32::from(is_present);
        }
        cost
    }

    /// Sums the costs between `tile`, were it at `spot`, and the other tiles of that line. Both are
    /// given as `lines` has them.
    #[inline(always)]
    fn crossings(&self, lines: &[[Spot; SIDE]; SIDE], tile: Spot, spot: Spot) -> i32 {
        /// A word holds eight tiles, and a test of them leaves its results in their top bits.
        const ONES: u64 = u64::MAX / 0xFF;
        const TOP_BITS: u64 = 0x80 * ONES;
        const LOW_HALVES: u64 = 0x0F * ONES;
        const PLACES: u64 = 0x0706_0504_0302_0100;
        let exceeds = |left: u64, right: u64| left + 0x7F * ONES - right;

        let line = u64::from(spot >> 4) * ONES;
        let (place, home_place) = (u64::from(spot % 16) * ONES, u64::from(tile % 16) * ONES);
        let (mut crossings, mut conflicts) = (0, 0);
        let words = lines[usize::from(spot >> 4) % SIDE].as_chunks().0;
        for (index, &word) in (0..).zip(words) {
            let others = u64::from_le_bytes(word);
            let (places, home_places) = (PLACES + 8 * index * ONES, others & LOW_HALVES);
            let crosses = TOP_BITS
                & (exceeds(place, places) & exceeds(home_places, home_place)
                    | exceeds(places, place) & exceeds(home_place, home_places));
            let belongs_elsewhere = exceeds((others >> 4 & LOW_HALVES) ^ line, 0);
            crossings += crosses.count_ones() as i32;
            conflicts += (crosses & !belongs_elsewhere).count_ones() as i32;
        }
        crossings * self.crossing_cost
            + conflicts * self.conflict_cost * i32::from(tile >> 4 == spot >> 4)
    }

    /// Scores the start. Each pair's cost is met twice, once from each of its tiles.
    fn start_score(&self) -> i32 {
        let blank = self.spots[self.start_blank];
        let (mut singles, mut pairs) = (0, 0);
        for cell in (0..self.shape.cells()).filter(|&cell| cell != self.start_blank) {
            let (spot, tile) = (self.spots[cell], self.tile(&self.start, cell));
            singles += self.tile_costs[usize::from(tile)][cell];
            pairs += self.parting(&self.start, tile, cell, blank);
            // A copy of the tile stands in for the blank, since no tile has to pass itself.
            let mut board = self.start;
            put(&mut board, blank, tile);
            pairs += self.crossings(&board[ROWS], tile, spot);
            pairs += self.crossings(&board[COLS], transposed(tile), transposed(spot));
        }
        singles + pairs / 2
    }
}

impl<const SIDE: usize> Guide for Geometry<SIDE> {
    type Board = Lines<SIDE>;
    type Lookup = ();
    type Memo = ();

    fn start(&self) -> (Lines<SIDE>, i32) {
        (self.start, self.start_score())
    }

    #[inline(always)]
    fn tile(&self, board: &Lines<SIDE>, cell: usize) -> u8 {
        at(board, self.spots[cell % MAX_CELLS])
    }

    #[inline(always)]
    fn look_up(&self, _: &Lines<SIDE>, _: Slide) {}

    #[inline(always)]
    fn rate(&self, board: &Lines<SIDE>, Slide { step, from, to }: Slide, (): ()) -> Rating<()> {
        let (old, new) = (self.spots[from % MAX_CELLS], self.spots[to % MAX_CELLS]);
        let tile = at(board, old);
        let costs = &self.tile_costs[usize::from(tile)];
        let mut change = costs[to % MAX_CELLS] - costs[from % MAX_CELLS];
        change += self.parting(board, tile, to, old) - self.parting(board, tile, from, new);

        // The tile keeps its order in the line that it moves along, so only the other two matter.
        let axis = if step.is_vertical() { ROWS } else { COLS };
        let along = |spot: Spot| spot.rotate_left(4 * axis as u32);
        change += self.crossings(&board[axis], along(tile), along(new));
        change -= self.crossings(&board[axis], along(tile), along(old));
        Rating { change, least_moves: 0, memo: () }
    }

    #[inline(always)]
    fn apply(&self, board: &mut Lines<SIDE>, slide: Slide, (): ()) {
        put(board, self.spots[slide.to % MAX_CELLS], self.tile(board, slide.from));
    }
}

#[inline(always)]
fn at<const SIDE: usize>(board: &Lines<SIDE>, spot: Spot) -> Spot {
    board[ROWS][usize::from(spot >> 4) % SIDE][usize::from(spot) % SIDE]
}

#[inline(always)]
fn put<const SIDE: usize>(board: &mut Lines<SIDE>, spot: Spot, tile: Spot) {
    let (row, col) = (usize::from(spot >> 4) % SIDE, usize::from(spot) % SIDE);
    board[ROWS][row][col] = tile;
    board[COLS][col][row] = transposed(tile);
}

#[inline(always)]
fn transposed(spot: Spot) -> Spot {
    spot.rotate_left(4)
}

fn tile_costs(problem: &Problem, spots: &[Spot], weights: &Weights) -> Vec<[i32; MAX_CELLS]> {
    let Problem { shape, home: blank_home, .. } = *problem;
    let edges = |cell: usize| {
        Move::ALL.iter().filter(|&&step| shape.step(cell, step).is_none()).count() as f64
    };
    let distances = (0..shape.cells()).map(|cell| shape.distance(blank_home, cell));
    let furthest = distances.fold(1, usize::max) as f64;
    let outwardness = |cell: usize| 2.0 * shape.distance(blank_home, cell) as f64 / furthest - 1.0;
    let place_weights: Vec<f64> = (0..shape.cells())
        .map(|cell| weights.on_edge * edges(cell) + weights.far_out * outwardness(cell))
        .collect();

    let mut costs = vec![[0; MAX_CELLS]; usize::from(spots[shape.cells() - 1]) + 1];
    for home in 0..shape.cells() {
        let home_weight =
            1.0 + weights.home_on_edge * edges(home) + weights.home_far_out * outwardness(home);
        let (home_row, home_col) = shape.row_and_col(home);
        for cell in (0..shape.cells()).filter(|&cell| cell != home) {
            let (row, col) = shape.row_and_col(cell);
            let distance = weights.distance_cost(row.abs_diff(home_row), col.abs_diff(home_col));
            let cost = SCALE * (home_weight + place_weights[cell]) * distance;
            costs[usize::from(spots[home])][cell] = (cost as i32).max(1);
        }
    }
    costs
}

/// Returns the cost of two neighbours' ways. `difference` is that of two spots, wrapped. The cost
/// is the same whichever is taken from the other.
fn parting_cost(difference: u8, weights: &Weights) -> i32 {
    let size = i32::from(difference.min(difference.wrapping_neg()));
    if size == 0 {
        return 0;
    }
    let rows = (size + 8) / 16;
    let steps = (rows + (size - 16 * rows).abs()).min(MAX_PARTING_STEPS);
    (SCALE * (weights.parting + weights.parting_step * f64::from(steps))) as i32
}

/// Scores count in this fraction of the unit that the weights are given in.
const SCALE: f64 = 64.0;

const MAX_CELLS_OF_MIDDLING_BOARD: usize = 64;

/// How much each part of a board's score counts.
///
/// The values come from stochastic descent on the length of the paths that narrow beams find.
#[derive(Clone, Copy)]
pub struct Weights {
    /// A tile's distance is raised to this power, so that the furthest tiles are brought home
    /// first.
    pub power: f64,
    /// The share of that distance that is measured in a straight line, since a tile travels more
    /// cheaply along a diagonal.
    pub straight: f64,
    /// What is taken off for each tile that is not home. It is less than 1.
    pub near_home: f64,
    /// A tile counts this much more for each edge of the board that its home lies on.
    pub home_on_edge: f64,
    /// A tile counts this much more for each edge that it stands on now.
    pub on_edge: f64,
    /// A tile counts up to this much more, or less, as its home is far from the blank's or near it.
    pub home_far_out: f64,
    /// The same as `home_far_out`, for the cell that the tile stands in now.
    pub far_out: f64,
    /// The cost of two tiles in one row or column that have to pass each other.
    pub crossing: f64,
    /// What is added if that row or column is the home of both.
    pub conflict: f64,
    /// The cost of two neighbours that do not have the same way to go.
    pub parting: f64,
    /// What is added for each step by which their ways differ, up to four.
    pub parting_step: f64,
    /// The cost of each move that the pattern databases count, where there are any.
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

    /// Returns the weights for a search without pattern databases.
    pub fn alone(shape: Shape) -> Weights {
        if shape.cells() <= MAX_CELLS_OF_MIDDLING_BOARD {
            Weights::MIDDLING_BOARD
        } else {
            Weights::HUGE_BOARD
        }
    }

    /// Returns the cost of a tile that is `rows` and `cols` from home, before its place is weighed.
    fn distance_cost(&self, rows: usize, cols: usize) -> f64 {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::board::{Board, Goal, GoalTransform};

    #[test]
    fn the_changes_of_a_walk_add_up_to_the_score_at_its_end() {
        for (size, goal) in [("16x16", Goal::Last), ("7x5", Goal::Spiral), ("11x2", Goal::Last)] {
            let goal = goal.board(size.parse().unwrap()).unwrap();
            let mut problem = GoalTransform::new(&goal).problem(&Board::clone(&goal));
            let weights = Weights::alone(problem.shape);
            let geometry = Geometry::<16>::new(&problem, &weights);
            let (mut board, mut score) = geometry.start();
            assert_eq!(score, 0);
            let mut random: u32 = 1;
            for _ in 0..50_000 {
                random = random.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
                let step = Move::ALL[(random >> 30) as usize];
                let Some(from) = problem.shape.step(problem.blank, step) else { continue };
                let slide = Slide { step, from, to: problem.blank };
                score += geometry.rate(&board, slide, ()).change;
                geometry.apply(&mut board, slide, ());
                problem.labels.swap(from, problem.blank);
                problem.blank = from;
            }
            assert!(score > 0);
            assert_eq!(score, Geometry::<16>::new(&problem, &weights).start().1, "{size}");
        }
    }
}
