//! Boards from a seed.

use std::ops::RangeInclusive;

use super::boards::goal_for;
use super::error::Error;
use crate::puzzle::board::{Board, Goal, Shape};
use crate::puzzle::engine::Solver;
use crate::puzzle::generate;
use crate::puzzle::generate::{Amount, Depths, MAX_DEPTH, MAX_WALK, Request, Solvable};

/// Which boards [`Solver::generate`] is to make.
#[derive(Clone, Debug)]
pub struct Sample {
    rows: usize,
    cols: usize,
    goal: Goal,
    request: Request,
    /// True if the latest depths were none, or out of range.
    has_invalid_depths: bool,
}

impl Sample {
    /// Asks for `count` boards of one size, drawn uniformly from those that reach [`Goal::Last`].
    pub fn new(rows: usize, cols: usize, count: usize, seed: u64) -> Sample {
        let request = Request { amount: Amount::Count(count as u64), seed, ..Request::default() };
        Sample { rows, cols, goal: Goal::Last, request, has_invalid_depths: false }
    }

    /// Measures solvability and depth against this goal.
    #[must_use]
    pub fn with_goal(self, goal: Goal) -> Sample {
        Sample { goal, ..self }
    }

    /// For each solvable board, first draws its least number of moves from this range.
    #[must_use]
    pub fn with_depths(self, depths: RangeInclusive<usize>) -> Sample {
        self.with_depth_list(depths)
    }

    /// For each solvable board, first draws its least number of moves from these. Their order does not
    /// matter.
    #[must_use]
    pub fn with_depth_list(mut self, depths: impl IntoIterator<Item = usize>) -> Sample {
        let depths = Depths::new(depths);
        self.has_invalid_depths = depths.is_none();
        self.request.solvable = depths.map_or(Solvable::Any, Solvable::Depths);
        self
    }

    /// Asks for so many boards at each of the depths, the least first, in place of the count.
    #[must_use]
    pub fn per_depth(mut self, boards: usize) -> Sample {
        self.request.amount = Amount::PerDepth(boards as u64);
        self
    }

    /// In place of any depths, makes each solvable board by a random walk from the goal, which never
    /// undoes its last move. That takes no search.
    #[must_use]
    pub fn with_walks(mut self, moves: RangeInclusive<usize>) -> Sample {
        self.request.solvable = Solvable::Walks(moves);
        self
    }

    /// Rules a board out. One of another size is passed over.
    ///
    /// # Errors
    ///
    /// If the system refuses the memory.
    pub fn exclude(&mut self, board: &Board) -> Result<(), Error> {
        if (board.rows(), board.cols()) == (self.rows, self.cols) {
            self.request.excluded.insert(board.cells()).map_err(Error::from_generate)?;
        }
        Ok(())
    }

    /// Makes this share of the boards, from 0 to 1, unsolvable.
    #[must_use]
    pub fn with_unsolvable_share(mut self, share: f64) -> Sample {
        self.request.unsolvable_share = share;
        self
    }

    /// Draws no board twice.
    #[must_use]
    pub fn unique(mut self) -> Sample {
        self.request.unique = true;
        self
    }

    /// Returns how many boards it asks for.
    ///
    /// # Errors
    ///
    /// If a setting is out of range, or the settings do not fit each other.
    pub fn count(&self) -> Result<usize, Error> {
        let Request { amount, solvable, unsolvable_share: share, .. } = &self.request;
        let is_per_depth = matches!(amount, Amount::PerDepth(_));
        let fault = match solvable {
            _ if !(0.0..=1.0).contains(share) => "a share is a number from 0 to 1".to_owned(),
            _ if self.has_invalid_depths => format!("the depths must rise, to at most {MAX_DEPTH}"),
            Solvable::Walks(moves) if moves.is_empty() || *moves.end() > MAX_WALK => {
                format!("the walks' lengths must rise, to at most {MAX_WALK}")
            }
            _ if is_per_depth && (self.request.depths().is_none() || *share == 1.0) => {
                "a number for each depth needs depths, and an unsolvable share below 1".to_owned()
            }
            _ => {
                let rows: u64 = self.request.rows().unwrap_or_default().iter().sum();
                return rows.try_into().map_err(|_| Error::OutOfMemory);
            }
        };
        Err(Error::InvalidRequest(fault))
    }

    fn goal_board(&self) -> Result<Board, Error> {
        goal_for(Shape::new(self.rows, self.cols).map_err(Error::from_board)?, &self.goal)
    }
}

impl Solver {
    /// Makes the boards that `tilebatch generate` makes for the same request. A seed gives the same
    /// boards on every machine and in every release.
    ///
    /// ```
    /// use tilebatch::{Count, Goal, Sample, Solver};
    ///
    /// let solver = Solver::new();
    /// let boards = solver.generate(&Sample::new(3, 3, 3, 7).with_depths(20..=25).unique())?;
    /// assert_eq!(boards[0].to_string(), "2 7 6/0 1 8/4 3 5");
    /// assert_eq!(solver.count(&boards[0], &Goal::Last)?, Count::Moves(21));
    /// # Ok::<(), tilebatch::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the size or the goal is invalid, the boards do not exist, a search for one of an exact
    /// depth reaches the time limit, or the work is cancelled.
    pub fn generate(&self, sample: &Sample) -> Result<Vec<Board>, Error> {
        let goal = sample.goal_board()?;
        sample.count()?;
        let boards = self.in_pool(|| generate::boards(&goal, &sample.request, self));
        self.check_not_cancelled()?;
        boards.map_err(Error::from_solve)?.map_err(Error::from_generate)
    }

    /// Writes the cells of the boards that [`Solver::generate`] makes, one board after another. It
    /// takes next to no other memory.
    ///
    /// ```
    /// use tilebatch::{Sample, Solver};
    ///
    /// let sample = Sample::new(2, 2, 0, 7).with_depth_list([6, 0]).per_depth(1);
    /// let mut cells = vec![0; sample.count()? * 4];
    /// Solver::new().generate_into(&sample, &mut cells)?;
    /// assert_eq!(cells, [1, 2, 3, 0, 0, 3, 2, 1]);
    /// # Ok::<(), tilebatch::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Solver::generate`], and if `cells` does not have room for just [`Sample::count`] boards.
    pub fn generate_into(&self, sample: &Sample, cells: &mut [u8]) -> Result<(), Error> {
        let (goal, count) = (sample.goal_board()?, sample.count()?);
        let len = goal.cells().len();
        if count.checked_mul(len) != Some(cells.len()) {
            let cause = format!("{} cells are not {count} boards of {len}", cells.len());
            return Err(Error::InvalidRequest(cause));
        }
        let mut rows = cells.chunks_mut(len);
        let take =
            |board: Board| rows.next().expect("each has a row").copy_from_slice(board.cells());
        let made = self.in_pool(|| generate::for_each_board(&goal, &sample.request, self, take));
        self.check_not_cancelled()?;
        made.map_err(Error::from_solve)?.map_err(Error::from_generate)
    }
}
