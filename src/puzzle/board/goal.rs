//! The goals, and whether a board can reach one.

use super::checks::BoardError;
use super::shape::{MAX_CELLS, Move, Shape};
use super::tiles::Board;

/// The arrangement that counts as solved.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Goal {
    /// The blank last: `1 2 3/4 5 6/7 8 0`.
    #[default]
    Last,
    /// The blank first: `0 1 2/3 4 5/6 7 8`.
    First,
    /// Clockwise from the top left, then the blank: `1 2 3/8 0 4/7 6 5`.
    Spiral,
    /// Exactly this board.
    Board(Box<Board>),
}

impl Goal {
    /// The goals that have a name, and so fit every shape.
    pub(crate) const NAMED: [(&str, Goal); 3] =
        [("last", Goal::Last), ("first", Goal::First), ("spiral", Goal::Spiral)];

    /// Finds the goal with this name, in either case. The spiral is also known as the snail.
    pub(crate) fn named(name: &[u8]) -> Option<Goal> {
        if name.eq_ignore_ascii_case(b"snail") {
            return Some(Goal::Spiral);
        }
        for (known, goal) in Goal::NAMED {
            if name.eq_ignore_ascii_case(known.as_bytes()) {
                return Some(goal);
            }
        }
        None
    }

    /// Returns the solved board of this shape.
    pub(crate) fn board(&self, shape: Shape) -> Result<Board, BoardError> {
        match self {
            Goal::Last => Ok(Board::from_fn(shape, |cell| ((cell + 1) % shape.cells()) as u8)),
            Goal::First => Ok(Board::from_fn(shape, |cell| cell as u8)),
            Goal::Spiral => Ok(spiral(shape)),
            Goal::Board(goal) if goal.shape() == shape => Ok(Board::clone(goal)),
            Goal::Board(goal) => Err(BoardError::GoalShape { board: shape, goal: goal.shape() }),
        }
    }
}

impl From<Board> for Goal {
    fn from(board: Board) -> Goal {
        Goal::Board(Box::new(board))
    }
}

fn spiral(shape: Shape) -> Board {
    const CLOCKWISE: [Move; 4] = [Move::Right, Move::Down, Move::Left, Move::Up];
    let mut tiles = vec![0; shape.cells()];
    let mut cell = 0;
    let mut heading = 0;
    for tile in 1..shape.cells() {
        tiles[cell] = tile as u8;
        cell = loop {
            match shape.step(cell, CLOCKWISE[heading]) {
                Some(next) if tiles[next] == 0 => break next,
                _ => heading = (heading + 1) % CLOCKWISE.len(),
            }
        };
    }
    Board::from_fn(shape, |cell| tiles[cell])
}

const WORD_BITS: usize = u64::BITS as usize;

/// Returns true if `goal`, which has the same shape, can be reached from `board`.
///
/// A move swaps the blank with a tile, so it flips both the inversion parity of the cells
/// (against the goal, blank included) and the parity of the blank's distance from its goal cell.
/// The two must therefore agree, and on a board of at least 2x2 that is also enough.
pub fn is_solvable(board: &Board, goal: &Board) -> bool {
    let shape = board.shape();
    if shape.is_line() {
        let is_tile = |tile: &&u8| **tile != 0;
        return board.cells().iter().filter(is_tile).eq(goal.cells().iter().filter(is_tile));
    }
    let mut goal_cells = [0; MAX_CELLS];
    for (cell, &tile) in goal.cells().iter().enumerate() {
        goal_cells[usize::from(tile)] = cell as u8;
    }
    // `earlier` has a bit for the goal cell of each tile so far. Only the parity of the inversions
    // matters, so their bits are gathered by XOR and counted once.
    let mut earlier = [0u64; MAX_CELLS / WORD_BITS];
    let mut inversion_bits = 0;
    let mut blank = 0;
    let words = shape.cells().div_ceil(WORD_BITS);
    for (cell, &tile) in board.cells().iter().enumerate() {
        let goal_cell = usize::from(goal_cells[usize::from(tile)]);
        let (word, bit) = (goal_cell / WORD_BITS, goal_cell % WORD_BITS);
        inversion_bits ^= earlier[word] >> bit;
        for higher in &earlier[word + 1..words] {
            inversion_bits ^= higher;
        }
        earlier[word] |= 1 << bit;
        blank = std::hint::select_unpredictable(tile == 0, cell, blank);
    }
    inversion_bits.count_ones() as usize % 2 == shape.distance(blank, goal_cells[0].into()) % 2
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn spirals_wind_clockwise() {
        for (size, expected) in [
            ("3x3", "1 2 3/8 0 4/7 6 5"),
            ("4x4", "1 2 3 4/12 13 14 5/11 0 15 6/10 9 8 7"),
            ("2x3", "1 2 3/0 5 4"),
            ("3x1", "1/2/0"),
        ] {
            assert_eq!(spiral(size.parse().unwrap()).to_string(), expected);
        }
    }

    #[test]
    fn parity_accepts_exactly_the_boards_that_moves_reach() {
        for size in ["1x4", "4x1", "2x2", "2x3", "3x2"] {
            let shape: Shape = size.parse().unwrap();
            for (name, goal) in Goal::NAMED {
                let goal = goal.board(shape).unwrap();
                let mut reached = HashSet::from([goal.clone()]);
                let mut waiting = vec![goal.clone()];
                while let Some(board) = waiting.pop() {
                    let neighbours = Move::ALL.into_iter().filter_map(|step| board.moved(step));
                    waiting.extend(neighbours.filter(|next| reached.insert(next.clone())));
                }
                let len = shape.cells();
                for number in 0..len.pow(len as u32) {
                    let cells: Vec<u8> =
                        (0..len).map(|at| (number / len.pow(at as u32) % len) as u8).collect();
                    if let Ok(board) = Board::from_cells(shape, &cells) {
                        assert_eq!(
                            is_solvable(&board, &goal),
                            reached.contains(&board),
                            "{board} to {name}"
                        );
                    }
                }
            }
        }
    }

    #[test]
    fn swapping_two_tiles_flips_the_parity_in_every_word() {
        let goal = Goal::Last.board("16x16".parse().unwrap()).unwrap();
        let mut cells = goal.cells().to_vec();
        for (swaps, (one, other)) in (1..).zip([(0, 254), (63, 64), (127, 192), (5, 130)]) {
            cells.swap(one, other);
            let board = Board::from_cells(goal.shape(), &cells).unwrap();
            assert_eq!(is_solvable(&board, &goal), swaps % 2 == 0);
        }
    }
}
