//! Move counts without paths, for one board or for millions.

use rayon::prelude::*;

use super::boards::goal_for;
use super::error::Error;
use crate::puzzle::board::{Board, Goal, GoalTransform, Shape};
use crate::puzzle::engine::{Detail, Solver, Status};
use crate::puzzle::kernels::{Cpu, FlatLookup, MAX_RANKED_CELLS, NotABoard};

/// One thread looks up this many boards at a time. Fewer are not worth waking another thread for.
const BOARDS_IN_A_PART: usize = 16 << 10;

/// The least number of moves for a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Count {
    /// No path to the goal is shorter, and one is this long.
    Moves(u32),
    /// No moves lead to the goal.
    Unsolvable,
    /// The search reached its time limit. It has proved that no path is shorter than this.
    AtLeast(u32),
}

impl Count {
    /// What [`Solver::count_all`] writes for an unsolvable board.
    pub const UNSOLVABLE: i16 = -1;
    /// What [`Solver::count_all`] writes for a board whose search reached the time limit.
    pub const UNKNOWN: i16 = -2;

    pub(super) fn of(status: Status) -> Count {
        match status {
            Status::Solved(moves) => Count::Moves(moves),
            Status::Unsolvable => Count::Unsolvable,
            Status::Limit { bound } => Count::AtLeast(bound),
        }
    }
}

impl Solver {
    /// The least number of moves for one board. That is less work than its path.
    ///
    /// ```
    /// use tilebatch::{Count, Goal, Solver};
    ///
    /// let count = Solver::new().count(&"2 3 4 1 5 x 7 6 8".parse()?, &Goal::Last)?;
    /// assert_eq!(count, Count::Moves(19));
    /// # Ok::<(), tilebatch::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the goal is a board of another shape, or the work is cancelled.
    pub fn count(&self, board: &Board, goal: &Goal) -> Result<Count, Error> {
        let outcome = self.outcome(board, &goal_for(board.shape(), goal)?, Detail::Count)?;
        Ok(Count::of(outcome.status))
    }

    /// Counts the moves for boards of one size, in parallel. They lie in `cells` one after another,
    /// each in row order with 0 for the blank.
    ///
    /// Each board's place in `counts` gets its moves, [`Count::UNSOLVABLE`] or [`Count::UNKNOWN`].
    /// Up to 10 cells, a large batch takes a few nanoseconds for each board.
    ///
    /// ```
    /// use tilebatch::{Count, Goal, Solver};
    ///
    /// let cells = [[2, 3, 4, 1, 5, 0, 7, 6, 8], [2, 1, 3, 4, 5, 6, 7, 8, 0]];
    /// let mut counts = [0; 2];
    /// Solver::new().count_all(3, 3, cells.as_flattened(), &Goal::Last, &mut counts)?;
    /// assert_eq!(counts, [19, Count::UNSOLVABLE]);
    /// # Ok::<(), tilebatch::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `cells` does not hold one board for each count, the goal has another shape, or the work
    /// is cancelled. [`Error::InvalidBoardAt`] names the first board that is none. After an error,
    /// `counts` may be partly written.
    pub fn count_all(
        &self,
        rows: usize,
        cols: usize,
        cells: &[u8],
        goal: &Goal,
        counts: &mut [i16],
    ) -> Result<(), Error> {
        let shape = Shape::new(rows, cols).map_err(Error::from_board)?;
        let goal = goal_for(shape, goal)?;
        if counts.len().checked_mul(shape.cells()) != Some(cells.len()) {
            let (boards, cells) = (counts.len(), cells.len());
            return Err(Error::InvalidRequest(format!(
                "{cells} cells are not {boards} {shape} boards"
            )));
        }
        self.check_not_cancelled()?;
        let transform = GoalTransform::new(&goal);
        match self.table_for_batch(&transform, counts.len()) {
            Some(table) if shape.cells() <= MAX_RANKED_CELLS => {
                let lookup = FlatLookup::new(&transform, table, Cpu::detect());
                self.look_up_all(&lookup, shape, cells, counts)
            }
            _ => self.search_all(&goal, cells, counts),
        }
    }

    fn look_up_all(
        &self,
        lookup: &FlatLookup<'_>,
        shape: Shape,
        cells: &[u8],
        counts: &mut [i16],
    ) -> Result<(), Error> {
        let count_part = |part: usize, counts: &mut [i16]| {
            self.check_not_cancelled()?;
            let first = part * BOARDS_IN_A_PART;
            match lookup.count(&cells[first * shape.cells()..], counts) {
                Ok(()) => Ok(()),
                Err(NotABoard(index)) => Err(board_at(shape, cells, first + index)
                    .expect_err("the lookup and `Board` agree on what a board is")),
            }
        };
        if counts.len() <= BOARDS_IN_A_PART {
            return count_part(0, counts);
        }
        let first_error = self.in_pool(|| {
            let parts = counts.par_chunks_mut(BOARDS_IN_A_PART).enumerate();
            parts.find_map_first(|(part, counts)| count_part(part, counts).err())
        });
        first_error.map_err(Error::from_solve)?.map_or(Ok(()), Err)
    }

    fn search_all(&self, goal: &Board, cells: &[u8], counts: &mut [i16]) -> Result<(), Error> {
        let shape = goal.shape();
        // A damaged board should not be found only after hours of searching.
        for index in 0..counts.len() {
            board_at(shape, cells, index)?;
        }
        let count_group = |(cells, counts): (&[u8], &mut [i16])| {
            let boards = (0..counts.len()).map(|index| board_at(shape, cells, index));
            let boards = boards.collect::<Result<Vec<_>, _>>()?;
            for (count, outcome) in
                counts.iter_mut().zip(self.outcomes(&boards, goal, Detail::Count))
            {
                *count = match outcome?.status {
                    Status::Solved(moves) => i16::try_from(moves).expect("no search goes so deep"),
                    Status::Unsolvable => Count::UNSOLVABLE,
                    Status::Limit { .. } => Count::UNKNOWN,
                };
            }
            Ok(())
        };
        self.in_pool(|| {
            let len = Solver::group_len(counts.len());
            cells
                .par_chunks(len * shape.cells())
                .zip(counts.par_chunks_mut(len))
                .try_for_each(count_group)
        })
        .map_err(Error::from_solve)?
    }
}

fn board_at(shape: Shape, cells: &[u8], index: usize) -> Result<Board, Error> {
    Board::from_cells(shape, &cells[index * shape.cells()..][..shape.cells()])
        .map_err(|cause| Error::InvalidBoardAt { index, cause: cause.to_string() })
}
