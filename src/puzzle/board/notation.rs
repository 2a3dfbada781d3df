//! The ways to write a path.

/// What the steps of a path mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Notation {
    /// The letters say where the blank goes.
    #[default]
    Blank,
    /// The letters say where the tile goes.
    Tile,
    /// Each step is the number of the tile that moves.
    Number,
}
