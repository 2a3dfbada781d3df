//! Which boards a user asks for.

use std::ops::RangeInclusive;

use super::board_set::BoardSet;
use super::depths::Depths;

/// The most moves in a walk, which then takes some milliseconds.
pub const MAX_WALK: usize = 1_000_000;

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub amount: Amount,
    pub seed: u64,
    pub solvable: Solvable,
    /// The share of the boards that are to be unsolvable, from 0 to 1.
    pub unsolvable_share: f64,
    /// True if every board must differ from all the others.
    pub unique: bool,
    /// The boards that must not come up. They have the goal's shape.
    pub excluded: BoardSet,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Amount {
    /// Every solvable board in turn.
    #[default]
    All,
    Count(u64),
    /// So many boards at each depth, from the least depth to the greatest.
    PerDepth(u64),
}

/// Where the solvable boards come from.
#[derive(Clone, Debug, Default)]
pub enum Solvable {
    #[default]
    Any,
    /// Each has one of these depths, all of them equally likely.
    Depths(Depths),
    /// Each is the end of a random walk from the goal, of one of these lengths.
    Walks(RangeInclusive<usize>),
}

impl Request {
    pub fn depths(&self) -> Option<&Depths> {
        if let Solvable::Depths(depths) = &self.solvable { Some(depths) } else { None }
    }

    /// Returns how many boards are to be solvable and how many not, unless all are wanted.
    pub fn rows(&self) -> Option<[u64; 2]> {
        let share = self.unsolvable_share;
        match self.amount {
            Amount::All => None,
            Amount::Count(rows) => {
                let unsolvable = ((share * rows as f64).round() as u64).min(rows);
                Some([rows - unsolvable, unsolvable])
            }
            Amount::PerDepth(boards) => {
                let solvable =
                    boards.saturating_mul(self.depths().map_or(0, |it| it.iter().count() as u64));
                let unsolvable = (share / (1.0 - share) * solvable as f64).round() as u64;
                Some([solvable, unsolvable.min(u64::MAX - solvable)])
            }
        }
    }
}
