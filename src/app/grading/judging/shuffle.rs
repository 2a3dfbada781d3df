//! Tells whether failing answers are the right ones in another order.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::puzzle::board::Notation;
use crate::puzzle::engine::Status;
use crate::syntax::answer::{Answer, Claim, Steps};
use crate::verdict::{Case, Replay};

/// Fewer failures than this could be shuffled by chance, if one of them is allowed to be no fit.
const ENOUGH_TO_ALLOW_AN_ERROR: u64 = 8;
const BUCKETS: usize = 4096;

/// Each failure adds the board or the count that its answer is right for, and takes away its own.
/// If the answers are only shuffled, everything cancels. Hashing keeps the memory flat.
#[derive(Default)]
pub struct ShuffleTest {
    balances: Vec<i32>,
    failures: u64,
    /// The file has been seen to hold paths.
    pub has_paths: bool,
    /// What the first failing count is off by, and whether every other one is off by as much.
    first_offset: Option<i128>,
    has_other_offset: bool,
}

#[derive(Hash, PartialEq)]
enum Fit<'a> {
    Board(&'a [u8]),
    Count(u64),
    Unsolvable,
}

impl ShuffleTest {
    pub fn add_failure(&mut self, case: &Case, answer: &Answer, notation: Notation) {
        self.failures += 1;
        let own_count = match case.truth {
            Status::Solved(moves) | Status::Limit { bound: moves } => Fit::Count(moves.into()),
            Status::Unsolvable => Fit::Unsolvable,
        };
        let mut start = case.goal.clone();
        let (fits, own) = match (answer.paths().first(), answer.claim()) {
            // A path is right for the one board that undoing it leads to from the goal.
            (Some(path), _) if !answer.says_unsolvable() => {
                let is_legal =
                    Replay::on(&mut start, &undone(path), notation, |_| {}).illegal.is_none();
                let own = if own_count == Fit::Unsolvable {
                    own_count
                } else {
                    Fit::Board(case.board.cells())
                };
                (if is_legal { Some(Fit::Board(start.cells())) } else { None }, own)
            }
            (_, Some(Claim::Moves(moves))) => {
                if let Fit::Count(least) = own_count {
                    let offset = i128::from(moves) - i128::from(least);
                    self.has_other_offset |= *self.first_offset.get_or_insert(offset) != offset;
                }
                (Some(Fit::Count(moves)), own_count)
            }
            // Among paths, the board that lacks its answer is known by itself and not by its count.
            (_, Some(_)) if self.has_paths => {
                (Some(Fit::Unsolvable), Fit::Board(case.board.cells()))
            }
            (_, Some(_)) => (Some(Fit::Unsolvable), own_count),
            (_, None) => (None, own_count),
        };
        // An answer that fits its own board has failed for some other reason than its place.
        if let Some(fits) = fits.filter(|fits| *fits != own) {
            self.count(&fits, 1);
        }
        self.count(&own, -1);
    }

    fn count(&mut self, fit: &Fit<'_>, change: i32) {
        self.balances.resize(BUCKETS, 0);
        let bucket = match fit {
            Fit::Count(moves) => *moves as usize,
            _ => {
                let mut hasher = DefaultHasher::new();
                fit.hash(&mut hasher);
                hasher.finish() as usize
            }
        };
        let balance = &mut self.balances[bucket % BUCKETS];
        *balance = balance.saturating_add(change);
    }

    /// The number of failures, if all of them, or all but one of many, are shuffled.
    pub fn shuffled(&self) -> Option<u64> {
        let unanswered: u64 =
            self.balances.iter().map(|&balance| u64::from(balance.min(0).unsigned_abs())).sum();
        let is_one_offset = self.first_offset.is_some() && !self.has_other_offset;
        let allowed = u64::from(self.failures >= ENOUGH_TO_ALLOW_AN_ERROR && !is_one_offset);
        if unanswered <= allowed { Some(self.failures - unanswered) } else { None }
    }
}

/// The path that takes back this one's moves, the last first.
pub fn undone(path: &Steps) -> Steps {
    Steps {
        directions: path.directions.iter().rev().map(|step| step.opposite()).collect(),
        tiles: path.tiles.iter().rev().copied().collect(),
    }
}
