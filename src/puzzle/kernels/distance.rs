use crate::puzzle::engine::Status;

/// A board's result in one byte, as a table holds it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Distance(pub u8);

impl Distance {
    /// It has every bit set, so that an `or` with a vector's mask marks a board without a branch.
    pub const UNSOLVABLE: Distance = Distance(u8::MAX);
    /// It stands in for a result that does not fit in a byte. No table has so great a distance.
    pub const OTHER: Distance = Distance(u8::MAX - 1);

    pub fn of(status: Status) -> Distance {
        match status {
            Status::Solved(moves) if moves < Distance::OTHER.0.into() => Distance(moves as u8),
            Status::Unsolvable => Distance::UNSOLVABLE,
            _ => Distance::OTHER,
        }
    }

    /// The result that this stands for. It means nothing for `OTHER`.
    #[inline]
    pub fn status(self) -> Status {
        if self == Distance::UNSOLVABLE {
            Status::Unsolvable
        } else {
            Status::Solved(self.0.into())
        }
    }
}
