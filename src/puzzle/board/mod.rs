//! Shapes, boards, moves and goals. No I/O.

mod checks;
pub mod distance;
mod goal;
mod shape;
mod tiles;
mod transform;

pub use checks::{BoardError, TileError, check_tiles, parse_pair};
pub use distance::manhattan;
pub use goal::{Goal, is_solvable};
pub use shape::{MAX_CELLS, MAX_SIDE, Move, Notation, Shape};
pub use tiles::{Board, CellOrder};
pub use transform::{GoalTransform, Problem};
