//! Boards from a seed.

use std::ops::RangeInclusive;

use super::boards::goal_for;
use super::error::Error;
use crate::puzzle::board::{Board, Goal, Shape};
use crate::puzzle::engine::Solver;
use crate::puzzle::generate;
use crate::puzzle::generate::{MAX_DEPTH, Request};

/// Which boards [`Solver::generate`] is to make.
#[derive(Clone, Debug)]
pub struct Sample {
    rows: usize,
    cols: usize,
    goal: Goal,
    request: Request,
}

impl Sample {
    /// Asks for `count` boards of one size, drawn uniformly from those that reach [`Goal::Last`].
    pub fn new(rows: usize, cols: usize, count: usize, seed: u64) -> Sample {
        let request = Request { count: Some(count as u64), seed, ..Request::default() };
        Sample { rows, cols, goal: Goal::Last, request }
    }

    /// Measures solvability and depth against this goal.
    #[must_use]
    pub fn with_goal(self, goal: Goal) -> Sample {
        Sample { goal, ..self }
    }

    /// For each solvable board, first draws its least number of moves from this range.
    #[must_use]
    pub fn with_depths(mut self, depths: RangeInclusive<usize>) -> Sample {
        self.request.depths = Some(depths);
        self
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

    fn check_ranges(&self) -> Result<(), Error> {
        if !(0.0..=1.0).contains(&self.request.unsolvable_share) {
            return Err(Error::InvalidRequest("a share is a number from 0 to 1".to_owned()));
        }
        match &self.request.depths {
            Some(depths) if depths.is_empty() || *depths.end() > MAX_DEPTH => {
                Err(Error::InvalidRequest(format!("the depths must rise, to at most {MAX_DEPTH}")))
            }
            _ => Ok(()),
        }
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
        let shape = Shape::new(sample.rows, sample.cols).map_err(Error::from_board)?;
        let goal = goal_for(shape, &sample.goal)?;
        sample.check_ranges()?;
        let boards = self.in_pool(|| generate::boards(&goal, &sample.request, self));
        self.check_not_cancelled()?;
        boards.map_err(Error::from_solve)?.map_err(Error::from_generate)
    }
}
