//! The counts of how a run's boards came out.

use serde::{Deserialize, Serialize};

use crate::puzzle::engine::{Outcome, Status};
use crate::puzzle::kernels::Distance;

/// How the boards of a run came out. It is stored in checkpoints.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tally {
    pub solved: u64,
    pub unsolvable: u64,
    pub invalid: u64,
    /// Boards that reached the time limit.
    pub limit: u64,
    /// Boards whose paths are not proven to be optimal. Older checkpoints have no such count.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub approximate: u64,
    /// The sum of those paths' lengths.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub approximate_moves: u64,
    /// The solved boards by their moves. It is complete only if blocks were added `by_depth`.
    pub depths: Vec<u64>,
    /// The results of the first few rows, with `None` for an invalid one.
    #[serde(skip)]
    pub first: Vec<Option<Status>>,
    /// The rows that were read in blocks. It depends on the threads' timing.
    #[serde(skip)]
    pub in_blocks: u64,
}

impl Tally {
    /// The most rows in `first`.
    pub const FIRST: usize = 32;

    pub fn rows(&self) -> u64 {
        self.solved + self.unsolvable + self.invalid + self.limit + self.approximate
    }

    /// Adds one row, which has no status if it is invalid.
    pub fn add(&mut self, status: Option<Status>) {
        match status {
            Some(Status::Solved(moves)) => {
                self.solved += 1;
                self.add_depth(moves as usize, 1);
            }
            Some(Status::Unsolvable) => self.unsolvable += 1,
            Some(Status::Limit { .. }) => self.limit += 1,
            None => self.invalid += 1,
        }
        self.add_to_first(status);
    }

    /// Adds one valid row, whose outcome may say more than its status does.
    #[inline]
    pub fn add_outcome(&mut self, outcome: &Outcome) {
        if let Some(path) = &outcome.short_path {
            self.approximate += 1;
            self.approximate_moves += path.len() as u64;
        } else if outcome.has_reached_limit() {
            self.limit += 1;
        } else {
            return self.add(Some(outcome.status));
        }
        self.add_to_first(Some(outcome.status));
    }

    fn add_to_first(&mut self, status: Option<Status>) {
        if self.first.len() < Tally::FIRST {
            self.first.push(status);
        }
    }

    /// Adds a block's rows. Counting each depth slows that down, so it is done only if `by_depth`.
    pub fn add_block(&mut self, distances: &[Distance], by_depth: bool) {
        self.in_blocks += distances.len() as u64;
        let room = Tally::FIRST - self.first.len();
        let (first, rest) = distances.split_at(distances.len().min(room));
        for distance in first {
            self.add(Some(distance.status()));
        }
        let unsolvable: u16 =
            rest.iter().map(|&distance| u16::from(distance == Distance::UNSOLVABLE)).sum();
        self.unsolvable += u64::from(unsolvable);
        self.solved += rest.len() as u64 - u64::from(unsolvable);
        if !by_depth {
            return;
        }
        let mut counts = [0u16; 256];
        for distance in rest {
            counts[usize::from(distance.0)] += 1;
        }
        for (depth, &count) in counts[..usize::from(Distance::UNSOLVABLE.0)].iter().enumerate() {
            if count > 0 {
                self.add_depth(depth, count.into());
            }
        }
    }

    /// Adds the rows that follow, and empties `later`.
    pub fn absorb(&mut self, later: &mut Tally) {
        self.solved += std::mem::take(&mut later.solved);
        self.unsolvable += std::mem::take(&mut later.unsolvable);
        self.invalid += std::mem::take(&mut later.invalid);
        self.limit += std::mem::take(&mut later.limit);
        self.approximate += std::mem::take(&mut later.approximate);
        self.approximate_moves += std::mem::take(&mut later.approximate_moves);
        self.in_blocks += std::mem::take(&mut later.in_blocks);
        for (depth, count) in later.depths.drain(..).enumerate() {
            self.add_depth(depth, count);
        }
        self.first.extend(later.first.drain(..).take(Tally::FIRST - self.first.len()));
    }

    pub fn followed_by(&self, later: &Tally) -> Tally {
        let mut both = self.clone();
        both.absorb(&mut later.clone());
        both
    }

    fn add_depth(&mut self, depth: usize, count: u64) {
        if self.depths.len() <= depth {
            self.depths.resize(depth + 1, 0);
        }
        self.depths[depth] += count;
    }
}

/// True for a count that is left out of a checkpoint, since only some runs have it.
fn is_zero(count: &u64) -> bool {
    *count == 0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_and_joined_tallies_count_as_single_rows_do() {
        let distances: Vec<Distance> = (0..100)
            .map(|row| if row % 4 == 3 { Distance::UNSOLVABLE } else { Distance(row % 4 * 2) })
            .collect();
        let first: Vec<_> = distances[..Tally::FIRST].iter().map(|it| Some(it.status())).collect();
        for cut in [0, 1, Tally::FIRST - 1, Tally::FIRST, Tally::FIRST + 1, 100] {
            let (mut tally, mut later) = (Tally::default(), Tally::default());
            distances[..cut].iter().for_each(|distance| tally.add(Some(distance.status())));
            later.add_block(&distances[cut..], true);
            tally.absorb(&mut later);
            assert_eq!((tally.solved, tally.unsolvable), (75, 25));
            assert_eq!(tally.depths, [25, 0, 25, 0, 25]);
            assert_eq!(tally.first, first);
            assert_eq!((later.rows(), later.depths.len(), later.first.len()), (0, 0, 0));
        }
    }
}
