//! Shapes, boards, moves and goals. No I/O.

mod cell_order;
mod error;
mod goal;
mod moves;
mod notation;
mod parity;
mod permutation;
mod shape;
mod size;
mod tiles;
mod transform;

pub use cell_order::CellOrder;
pub use error::BoardError;
pub use goal::Goal;
pub use moves::Move;
pub use notation::Notation;
pub use parity::is_solvable;
pub use permutation::{TileError, check_tiles};
pub use shape::{MAX_CELLS, MAX_SIDE, Shape};
pub use tiles::Board;
pub use transform::{GoalTransform, Problem};
