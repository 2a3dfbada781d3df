//! The verdict for one board and one answer.

use std::collections::BTreeSet;

use super::boards::goal_for;
use super::counting::Count;
use super::error::Error;
use crate::puzzle::board::{Board, Goal};
use crate::puzzle::engine::{Detail, MAX_ALWAYS_OPTIMAL_CELLS, Solver};
use crate::syntax::answer::Answer;
use crate::syntax::grammar::{AnswerSyntax, CellKind, TextReader};
use crate::verdict::{BoundSearch, Case, Rules, UnprovenLength, Verdict, disagreement};

/// What [`Solver::check`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Checked {
    verdict: Verdict,
    optimum: Count,
    gap: Option<i64>,
    detail: String,
}

impl Checked {
    /// What the answer is worth.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// The board's optimum, as far as it is known.
    pub fn optimum(&self) -> Count {
        self.optimum
    }

    /// The answer's length minus the optimum, if both are known.
    pub fn gap(&self) -> Option<i64> {
        self.gap
    }

    /// The reason for the verdict in words, such as `longer by 2`. A right answer has none.
    pub fn detail(&self) -> &str {
        &self.detail
    }
}

impl Solver {
    /// Judges an answer as `tilebatch check` does. It may be a count, a path of the blank's moves,
    /// a run of boards or a statement that the board is unsolvable, among other text. Every claim in
    /// it must be right. An empty text is the path of no moves.
    ///
    /// On a board of more than 16 cells, an answer that is longer than a short path fails without a
    /// long search, so the optimum may stay unknown.
    ///
    /// ```
    /// use tilebatch::{Goal, Solver, Verdict};
    ///
    /// let (solver, board) = (Solver::new(), "1 2 3/4 5 6/0 7 8".parse()?);
    /// assert_eq!(solver.check(&board, &Goal::Last, "2 moves")?.verdict(), Verdict::Ok);
    ///
    /// let detour = solver.check(&board, &Goal::Last, "up, down, right, right")?;
    /// assert_eq!((detour.verdict(), detour.detail()), (Verdict::Longer, "longer by 2"));
    /// # Ok::<(), tilebatch::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the goal is a board of another shape, or the work is cancelled. An answer that cannot be
    /// read is no error: its verdict is [`Verdict::Malformed`].
    pub fn check(&self, board: &Board, goal: &Goal, answer: &str) -> Result<Checked, Error> {
        let goal = goal_for(board.shape(), goal)?;
        let syntax = AnswerSyntax::default();
        let answer = TextReader::new(&syntax, vec![board.shape()])
            .answer(answer.as_bytes(), CellKind::Paths);
        let case = self.case_for(board, goal, &answer)?;
        let (ruling, truth) = (Rules::default().judge(&case, &answer), case.truth);
        let gap = ruling.gap(truth).and_then(|gap| gap.try_into().ok());
        let reason = ruling.reason.as_ref().map(|reason| reason.to_string());
        let both = disagreement(&case, &answer).filter(|_| !ruling.is_ok());
        let detail = reason.into_iter().chain(both).collect::<Vec<_>>().join("; ");
        Ok(Checked { verdict: ruling.verdict, optimum: Count::of(truth), gap, detail })
    }

    /// Searches for the optimum, unless a short path refutes the answer first.
    fn case_for(&self, board: &Board, goal: Board, answer: &Answer) -> Result<Case, Error> {
        if board.cells().len() > MAX_ALWAYS_OPTIMAL_CELLS
            && let Some(truth) = self.without_search(board, &goal)
        {
            let mut case = Case::new(board.clone(), goal.clone(), truth);
            let ruling = Rules::default().judge(&case, answer);
            if ruling.verdict == Verdict::Unknown {
                self.check_not_cancelled()?;
                let unproven = BTreeSet::from([UnprovenLength {
                    ceiling: usize::MAX,
                    ..UnprovenLength::of(answer, &ruling)
                }]);
                let mut search = BoundSearch { case: &mut case, unproven: &unproven, solver: self };
                search
                    .run()
                    .and_then(|()| search.find_optimum_briefly())
                    .map_err(Error::from_solve)?;
                self.check_not_cancelled()?;
                return Ok(case);
            }
        }
        let truth = self.outcome(board, &goal, Detail::Count)?.status;
        Ok(Case::new(board.clone(), goal, truth))
    }
}
