use std::fmt;

/// Where the blank goes. Moves sort as their letters do: `d`, `l`, `r`, `u`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Move {
    /// The blank swaps with the tile below it.
    Down,
    /// The blank swaps with the tile to its left.
    Left,
    /// The blank swaps with the tile to its right.
    Right,
    /// The blank swaps with the tile above it.
    Up,
}

impl Move {
    /// The four moves in dictionary order, which is also the order of `step as usize`.
    pub(crate) const ALL: [Move; 4] = [Move::Down, Move::Left, Move::Right, Move::Up];

    /// The move that undoes this one, which is also the way the tile goes.
    pub fn opposite(self) -> Move {
        Move::ALL[3 - self as usize]
    }

    pub(crate) fn letter(self) -> u8 {
        b"dlru"[self as usize]
    }

    pub(crate) fn is_vertical(self) -> bool {
        matches!(self, Move::Down | Move::Up)
    }

    /// Gives the same move on a board mirrored in its main diagonal.
    pub(crate) fn transposed(self) -> Move {
        [Move::Right, Move::Up, Move::Down, Move::Left][self as usize]
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", char::from(self.letter()))
    }
}
