//! Additive pattern databases.
//!
//! A pattern is a few of the tiles. Its database has the least number of *their* moves that brings
//! them home, where the blank roams freely among the other cells that it can reach. No move counts
//! for two patterns, so the entries of disjoint patterns add up to a lower bound.
//!
//! A move changes an entry by exactly one, so one bit of it is enough (Clausecker and Reinefeld,
//! 2019): the second lowest, which tells up from down.

mod catalogue;
mod database;
mod descent;
mod lanes;
mod layout;
mod quick_index;
mod tiers;

pub use catalogue::{Catalogue, MAX_PARTITIONS, MAX_PARTS, Part, Symmetry};
pub use database::{Database, Placement};
pub use descent::Descent;
pub use lanes::{LaneIndex, MAX_LANE_CELLS, order_after};
pub use layout::{CellMove, MAX_PATTERN_CELLS, Pattern, PatternLayout};
pub use quick_index::QuickIndex;
pub use tiers::{MAX_PATTERNS, Tier};
