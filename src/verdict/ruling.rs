//! The verdict on one answer, with its reason.

use super::replay::IllegalStep;
use super::score::Verdict;
use crate::puzzle::board::Board;
use crate::puzzle::engine::Status;
use crate::syntax::answer::Flaw;

#[derive(Clone, Debug, PartialEq)]
pub struct Ruling {
    pub verdict: Verdict,
    /// The reason for the verdict. An answer that is simply right has none.
    pub reason: Option<Reason>,
    /// The answer's count, or the length of its path if that reaches the goal.
    pub moves: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Reason {
    #[error(transparent)]
    Unreadable(Flaw),
    #[error("there is no answer for this board")]
    NoAnswer,
    #[error("the count is right, but a path is required")]
    PathRequired,
    #[error("several numbers")]
    TilesForDirections,
    #[error("directions, where tiles are expected")]
    DirectionsForTiles,
    /// A step that cannot be made. Steps count from 1.
    #[error("step {step} {cause}")]
    Illegal { step: usize, cause: IllegalStep },
    #[error("ends at {0}, not at the goal")]
    EndsElsewhere(Box<Board>),
    #[error("ends at {0}, not at the goal; the board is unsolvable")]
    CannotReachGoal(Box<Board>),
    #[error("the count differs from the path's length, {0}")]
    CountDiffersFromPath(usize),
    #[error("longer by {0}")]
    LongerBy(usize),
    #[error("longer by at least {0}")]
    LongerByAtLeast(u64),
    #[error("the board is unsolvable")]
    IsUnsolvable,
    #[error("the board is solvable")]
    IsSolvable,
    #[error("{0} too few")]
    TooFew(u64),
    #[error("{0} too many")]
    TooMany(u64),
    #[error("at least {0} too many")]
    AtLeastTooMany(u64),
    #[error("it takes at least {0} moves")]
    BelowBound(u32),
    #[error("no path of that length can end at the goal")]
    WrongParity,
    #[error("the search reached its time limit; it takes at least {bound} moves")]
    Unproven { bound: u32 },
    #[error("there is no board for this answer")]
    NoBoard,
    /// The answer names a key or a board that is not to be had. The text is an excerpt of it.
    #[error("{0} is a duplicate, or no board has it")]
    Unpaired(String),
    /// The board is malformed. The text says why.
    #[error("{0}")]
    InvalidBoard(String),
}

impl Ruling {
    pub const OK: Ruling = Ruling { verdict: Verdict::Ok, reason: None, moves: None };

    /// Returns the answer's length minus the optimum, if both are known.
    pub fn gap(&self, truth: Status) -> Option<i128> {
        let Status::Solved(least) = truth else { return None };
        Some(i128::from(self.moves?) - i128::from(least))
    }

    #[inline]
    pub fn is_ok(&self) -> bool {
        self.verdict == Verdict::Ok
    }
}

impl From<Reason> for Ruling {
    fn from(reason: Reason) -> Ruling {
        let verdict = match reason {
            Reason::Unreadable(Flaw::TimedOut(_)) => Verdict::Timeout,
            Reason::Unreadable(Flaw::Crashed(_)) => Verdict::Crashed,
            Reason::Unreadable(Flaw::Unbuilt(_)) => Verdict::Unbuilt,
            Reason::Unreadable(_) | Reason::TilesForDirections | Reason::DirectionsForTiles => {
                Verdict::Malformed
            }
            Reason::NoAnswer | Reason::PathRequired => Verdict::Missing,
            Reason::Illegal { .. } => Verdict::Illegal,
            Reason::EndsElsewhere(_) | Reason::CannotReachGoal(_) => Verdict::Unfinished,
            Reason::LongerBy(_) | Reason::LongerByAtLeast(_) => Verdict::Longer,
            Reason::CountDiffersFromPath(_)
            | Reason::IsUnsolvable
            | Reason::IsSolvable
            | Reason::TooFew(_)
            | Reason::TooMany(_)
            | Reason::AtLeastTooMany(_)
            | Reason::BelowBound(_)
            | Reason::WrongParity => Verdict::Wrong,
            Reason::Unproven { .. } => Verdict::Unknown,
            Reason::NoBoard | Reason::Unpaired(_) => Verdict::Extra,
            Reason::InvalidBoard(_) => Verdict::Invalid,
        };
        Ruling { verdict, reason: Some(reason), moves: None }
    }
}
