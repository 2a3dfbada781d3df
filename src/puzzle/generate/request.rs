//! Which boards a user asks for.

use std::fmt;
use std::ops::RangeInclusive;

use super::board_set::BoardSet;

/// The greatest depth that may be asked for. A plan keeps an entry for each depth.
pub const MAX_DEPTH: usize = 10_000;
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
                    boards.saturating_mul(self.depths().map_or(0, |it| it.0.len() as u64));
                let unsolvable = (share / (1.0 - share) * solvable as f64).round() as u64;
                Some([solvable, unsolvable.min(u64::MAX - solvable)])
            }
        }
    }
}

/// Some different depths, in rising order. There is at least one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Depths(Vec<usize>);

impl Depths {
    /// Returns `None` if there is no depth, or one is above `MAX_DEPTH`.
    pub fn new(depths: impl IntoIterator<Item = usize>) -> Option<Depths> {
        let mut is_wanted = vec![false; MAX_DEPTH + 1];
        for depth in depths {
            *is_wanted.get_mut(depth)? = true;
        }
        let depths = Vec::from_iter((0..=MAX_DEPTH).filter(|&depth| is_wanted[depth]));
        (!depths.is_empty()).then_some(Depths(depths))
    }

    pub fn one(depth: usize) -> Depths {
        Depths(vec![depth])
    }

    pub fn contains(&self, depth: usize) -> bool {
        self.0.binary_search(&depth).is_ok()
    }

    pub fn greatest(&self) -> usize {
        self.0[self.0.len() - 1]
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.iter().copied()
    }
}

/// Writes them as `5, 10, 20 to 22`.
impl fmt::Display for Depths {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, run) in self.0.chunk_by(|low, high| low + 1 == *high).enumerate() {
            write!(f, "{}{}", if index > 0 { ", " } else { "" }, run[0])?;
            if let [_, .., last] = run {
                write!(f, " to {last}")?;
            }
        }
        Ok(())
    }
}
