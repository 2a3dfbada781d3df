use super::error::BoardError;
use super::moves::Move;
use super::shape::Shape;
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

    /// Gives the solved board of this shape.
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

#[cfg(test)]
mod tests {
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
}
