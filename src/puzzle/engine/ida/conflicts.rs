//! Manhattan distance with linear conflicts: no tables, and any size.
//!
//! Tiles in their goal row must keep their order to stay in it. All but the longest rising
//! sequence of them have to leave and come back, which is two moves each; likewise for columns.

use super::space;
use super::space::{PRUNED, SearchSpace, SearchTask};
use crate::puzzle::board::{MAX_CELLS, MAX_SIDE, Move, Problem};

/// Rows and columns share their code, and these axes index the arrays that have one of each.
const ROW: usize = 0;
const COL: usize = 1;
/// A tile that must leave its line and come back takes this many extra moves.
const CONFLICT_PENALTY: u8 = 2;

/// A board whose estimate is the Manhattan distance with linear conflicts.
pub struct ConflictSpace<'a> {
    problem: &'a Problem,
    neighbours: Vec<[u8; 4]>,
    /// The row and the column of each cell, which are also the goal of the tile with that label.
    coordinates: [[u8; 2]; MAX_CELLS],
}

/// The board at the end of the path that a search is on, with its estimate.
struct SearchPosition<'a> {
    space: &'a ConflictSpace<'a>,
    labels: [u8; MAX_CELLS],
    blank: usize,
    /// The extra moves that conflicts cost in each row, and then in each column.
    penalties: [[u8; MAX_SIDE]; 2],
    /// The Manhattan distance plus all the penalties.
    estimate: usize,
    path: Vec<Move>,
}

impl<'a> ConflictSpace<'a> {
    pub fn new(problem: &'a Problem) -> ConflictSpace<'a> {
        let mut coordinates = [[0; 2]; MAX_CELLS];
        for (cell, pair) in coordinates[..problem.shape.cells()].iter_mut().enumerate() {
            let (row, col) = problem.shape.row_and_col(cell);
            *pair = [row as u8, col as u8];
        }
        ConflictSpace { problem, neighbours: space::neighbours(problem), coordinates }
    }

    fn start(&self) -> SearchPosition<'_> {
        let mut position = SearchPosition {
            space: self,
            labels: self.problem.labels,
            blank: self.problem.blank,
            penalties: [[0; MAX_SIDE]; 2],
            estimate: self.problem.manhattan(),
            path: Vec::new(),
        };
        for row in 0..self.problem.shape.rows() {
            position.update_penalty(ROW, row);
        }
        for col in 0..self.problem.shape.cols() {
            position.update_penalty(COL, col);
        }
        position
    }
}

impl SearchSpace for ConflictSpace<'_> {
    /// A depth far beyond what can be solved, and shallow enough for a thread's stack.
    const MAX_DEPTH: usize = 8000;

    fn estimate(&self) -> usize {
        self.start().estimate
    }

    fn explore(&self, prefix: &[Move], task: &mut SearchTask<'_>) {
        let mut position = self.start();
        for &step in prefix {
            let from = usize::from(self.neighbours[position.blank][step as usize]);
            if from == position.blank {
                return;
            }
            position.slide(from);
            position.path.push(step);
        }
        if prefix.len() + position.estimate <= task.bound {
            position.descend(task.state_after(prefix), task);
        }
    }
}

impl SearchPosition<'_> {
    /// Searches below this position, where the automaton is in `state`. Returns true if the search
    /// should go on, in which case the position is as it was before.
    fn descend(&mut self, state: u16, task: &mut SearchTask<'_>) -> bool {
        if self.path.len() == task.depth {
            return task.report(|| self.path.clone());
        }
        let SearchPosition { blank, estimate, penalties, .. } = *self;
        let next_states = task.automaton()[usize::from(state)];
        let neighbours = self.space.neighbours[blank].map(usize::from);
        for (step, from) in Move::ALL.into_iter().zip(neighbours) {
            if from == blank || next_states[step as usize] == PRUNED {
                continue;
            }
            self.slide(from);
            self.path.push(step);
            let is_within_bound = self.path.len() + self.estimate <= task.bound;
            if task.should_stop(1) {
                return false;
            }
            if is_within_bound && !self.descend(next_states[step as usize], task) {
                return false;
            }
            self.path.pop();
            self.labels.swap(blank, from);
            self.blank = blank;
            self.estimate = estimate;
            self.penalties = penalties;
        }
        true
    }

    /// Moves the tile in `from` into the blank, and brings the estimate up to date.
    #[inline]
    fn slide(&mut self, from: usize) {
        let coordinates = &self.space.coordinates;
        let old = coordinates[from];
        let new = coordinates[self.blank];
        let goal = coordinates[usize::from(self.labels[from])];
        // The coordinate that changes is `COL` if the tile stays in its row, and otherwise `ROW`.
        let axis = usize::from(old[ROW] == new[ROW]);
        self.labels.swap(self.blank, from);
        self.blank = from;
        self.estimate = self.estimate + usize::from(new[axis].abs_diff(goal[axis]))
            - usize::from(old[axis].abs_diff(goal[axis]));
        // Conflicts change only when a tile leaves or enters the line that it belongs in.
        if goal[axis] == old[axis] || goal[axis] == new[axis] {
            self.update_penalty(axis, goal[axis].into());
        }
    }

    /// Counts the conflicts of one row or column afresh, and corrects the estimate.
    fn update_penalty(&mut self, axis: usize, line: usize) {
        let shape = self.space.problem.shape;
        let first = if axis == ROW { line * shape.cols() } else { line };
        let stride = if axis == ROW { 1 } else { shape.cols() };
        let len = if axis == ROW { shape.cols() } else { shape.rows() };
        // This is patience sorting without branches. `pile_tops` has a bit for the goal of the top
        // tile of each pile. A tile replaces the lowest top above it, which is one conflict, or
        // else starts a new pile. A tile of another line has no bit, and changes nothing.
        let mut pile_tops = 0u32;
        let mut penalty = 0;
        for cell in (0..len).map(|at| first + at * stride) {
            let goal = self.space.coordinates[usize::from(self.labels[cell])];
            let belongs = u32::from((cell != self.blank) & (usize::from(goal[axis]) == line));
            let tile = belongs << goal[1 - axis];
            let tops_above = pile_tops & tile.wrapping_neg();
            let lowest_above = tops_above & tops_above.wrapping_neg();
            penalty += CONFLICT_PENALTY * u8::from(tops_above != 0);
            pile_tops ^= tile | lowest_above;
        }
        self.estimate =
            self.estimate + usize::from(penalty) - usize::from(self.penalties[axis][line]);
        self.penalties[axis][line] = penalty;
    }
}
