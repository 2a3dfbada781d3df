//! Every goal reduced to one of a few standard ones.
//!
//! Naming each tile after its goal cell leaves only the blank's goal cell to tell goals apart.
//! Mirroring moves that cell into the top left quarter, and transposing makes the board at least
//! as tall as it is wide. So three tables serve every 3x3 or 4x4 goal.

use super::shape::{MAX_CELLS, Move, Shape};
use super::tiles::Board;

/// The mapping from boards with one goal to the standard form.
#[derive(Clone)]
pub struct GoalTransform {
    /// The shape in the standard form, which is at least as tall as it is wide.
    pub shape: Shape,
    /// The blank's goal cell in the standard form.
    pub home: usize,
    /// The standard cell for each of the user's cells.
    cells: [u8; MAX_CELLS],
    /// The label for each of the user's tiles.
    labels: [u8; MAX_CELLS],
    /// The standard move for each of the user's moves.
    moves: [Move; 4],
}

/// A board in standard form. Each cell holds its tile's label, which is that tile's goal cell.
#[derive(Clone)]
pub struct Problem {
    pub shape: Shape,
    /// The blank's goal cell, which is also its label.
    pub home: usize,
    /// The cell that the blank is in now.
    pub blank: usize,
    pub labels: [u8; MAX_CELLS],
    /// The standard move for each of the user's moves, in the user's dictionary order.
    pub moves: [Move; 4],
}

/// One move, as the user sees it and as it is in the standard form.
#[derive(Clone, Copy)]
pub struct MovePair {
    pub user: Move,
    pub standard: Move,
}

impl GoalTransform {
    pub fn new(goal: &Board) -> GoalTransform {
        let user_shape = goal.shape();
        let rows = user_shape.rows();
        let cols = user_shape.cols();
        let (blank_row, blank_col) = user_shape.row_and_col(goal.blank());
        let flip_rows = 2 * blank_row >= rows;
        let flip_cols = 2 * blank_col >= cols;
        let flipped_row = |row: usize| if flip_rows { rows - 1 - row } else { row };
        let flipped_col = |col: usize| if flip_cols { cols - 1 - col } else { col };
        let transpose =
            cols > rows || (cols == rows && flipped_row(blank_row) > flipped_col(blank_col));
        let shape = if transpose { user_shape.transposed() } else { user_shape };

        let mut cells = [0; MAX_CELLS];
        let mut labels = [0; MAX_CELLS];
        for (cell, &tile) in goal.cells().iter().enumerate() {
            let (row, col) = user_shape.row_and_col(cell);
            let row = flipped_row(row);
            let col = flipped_col(col);
            cells[cell] = if transpose { col * rows + row } else { row * cols + col } as u8;
            labels[usize::from(tile)] = cells[cell];
        }
        let moves = Move::ALL.map(|step| {
            let flip = if step.is_vertical() { flip_rows } else { flip_cols };
            let step = if flip { step.opposite() } else { step };
            if transpose { step.transposed() } else { step }
        });
        GoalTransform { shape, home: labels[0].into(), cells, labels, moves }
    }

    /// Returns where one of the user's cells lies in the standard form.
    pub fn cell(&self, cell: usize) -> usize {
        self.cells[cell].into()
    }

    /// Returns the label of one of the user's tiles, which is its goal cell in the standard form.
    pub fn label(&self, tile: u8) -> u8 {
        self.labels[usize::from(tile)]
    }

    /// Puts a board of the goal's shape into the standard form.
    #[inline]
    pub fn problem(&self, board: &Board) -> Problem {
        let mut labels = [0; MAX_CELLS];
        let mut blank = 0;
        for (cell, &tile) in board.cells().iter().enumerate() {
            labels[self.cell(cell)] = self.label(tile);
            blank = std::hint::select_unpredictable(tile == 0, self.cell(cell), blank);
        }
        Problem { shape: self.shape, home: self.home, blank, labels, moves: self.moves }
    }
}

impl Problem {
    /// Returns the label in each cell.
    pub fn cells(&self) -> &[u8] {
        &self.labels[..self.shape.cells()]
    }

    /// Returns the problem of getting from the goal to this board, whose paths are this one's
    /// undone. Its blank may belong in any cell, which a standard form's does not.
    pub fn reversed(&self) -> Problem {
        let mut labels = [0; MAX_CELLS];
        for (cell, &label) in self.cells().iter().enumerate() {
            labels[usize::from(label)] = cell as u8;
        }
        Problem { home: self.blank, blank: self.home, labels, ..*self }
    }

    /// Yields each tile's cell and label in row order, and leaves out the blank.
    pub fn tiles(&self) -> impl Iterator<Item = (usize, u8)> + Clone {
        let cells = self.cells().iter().copied().enumerate();
        cells.filter(|&(cell, _)| cell != self.blank)
    }

    /// Sums the tiles' distances from their goal cells. The sum is a lower bound on the number of
    /// moves, and has the same parity.
    pub fn manhattan(&self) -> usize {
        self.tiles().map(|(cell, label)| self.shape.distance(cell, label.into())).sum()
    }

    /// Returns the user's move for one in the standard form.
    pub fn user_move(&self, standard: Move) -> Move {
        self.steps().find(|pair| pair.standard == standard).expect("every move has its pair").user
    }

    /// Yields the four moves in the user's dictionary order.
    pub fn steps(&self) -> impl Iterator<Item = MovePair> + use<> {
        let pairs = Move::ALL.into_iter().zip(self.moves);
        pairs.map(|(user, standard)| MovePair { user, standard })
    }
}
