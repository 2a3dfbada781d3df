//! Shapes, boards, moves and goals. No I/O.

mod checks;
pub mod distance;
mod goal;
mod notation;
mod shape;
mod tiles;
mod transform;

#[cfg_attr(not(feature = "cli"), allow(unused_imports, reason = "for the command"))]
pub use checks::parse_pair;
pub use checks::{BoardError, TileError, check_tiles};
pub use distance::manhattan;
pub use goal::{Goal, is_solvable};
pub use notation::Notation;
pub use shape::{MAX_CELLS, MAX_SIDE, Move, Shape};
pub use tiles::{Board, CellOrder};
pub use transform::{GoalTransform, Problem};
