//! What a plan chooses for each row, before it becomes a board.

/// A kind of board to draw from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Solvable,
    Unsolvable,
    /// The boards that take exactly this many moves.
    Depth(usize),
}

/// The random choices that determine one board. `Population::board` turns them into that board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Draw {
    /// The solvable board with this `Graph::index`, or its unsolvable twin.
    Numbered { number: u32, solvable: bool },
    /// The board at this place in the sorted list of one depth's boards.
    Listed { depth: usize, place: u32 },
    /// A board of this class that is yet to be found, with random numbers of its own.
    Seeded { class: Class, seed: u64 },
}
