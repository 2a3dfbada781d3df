//! The verdict for one board and one answer.

use std::collections::BTreeSet;

use regex::bytes::Regex;

use super::boards::goal_for;
use super::counting::Count;
use super::error::Error;
use crate::puzzle::board::{Board, Goal, Notation};
use crate::puzzle::engine::{Detail, MAX_ALWAYS_OPTIMAL_CELLS, SolveError, Solver, Status};
use crate::syntax::answer::{Answer, Flaw};
use crate::syntax::grammar::{AnswerSyntax, CellKind, Match, TextReader, pattern};
use crate::verdict::{BoundSearch, Case, Progress, Rules, UnprovenLength, Verdict, disagreement};

/// How [`Solver::check_with`] reads and judges an answer. Each setting is a flag of `tilebatch check`.
#[derive(Clone, Debug, Default)]
pub struct CheckOptions {
    rules: Rules,
    is_strict: bool,
    extract: Option<Regex>,
    skips_optimum: bool,
}

impl CheckOptions {
    /// Reads paths in this notation.
    #[must_use]
    pub fn with_notation(mut self, notation: Notation) -> CheckOptions {
        self.rules.notation = notation;
        self
    }

    /// Takes no count alone as the answer to a solvable board.
    #[must_use]
    pub fn require_path(mut self) -> CheckOptions {
        self.rules.require_path = true;
        self
    }

    /// Takes any legal path to the goal as right.
    #[must_use]
    pub fn accept_longer(mut self) -> CheckOptions {
        self.rules.accept_longer = true;
        self
    }

    /// Takes only bare counts and paths as answers, and skips no text.
    #[must_use]
    pub fn strict(self) -> CheckOptions {
        CheckOptions { is_strict: true, ..self }
    }

    /// Reads only the last match of a regular expression, or its groups.
    ///
    /// # Errors
    ///
    /// If the expression is invalid.
    pub fn with_extract(self, expression: &str) -> Result<CheckOptions, Error> {
        let compiled = pattern(expression).map_err(|it| Error::InvalidRequest(it.to_string()))?;
        Ok(CheckOptions { extract: Some(compiled), ..self })
    }

    /// Searches only where the verdict needs it, so that the optimum may stay unknown.
    #[must_use]
    pub fn without_optimum(self) -> CheckOptions {
        CheckOptions { skips_optimum: true, ..self }
    }

    fn read(&self, board: &Board, text: &[u8]) -> Answer {
        let (notation, strict) = (self.rules.notation, self.is_strict);
        let syntax = AnswerSyntax { notation, strict, ..AnswerSyntax::default() };
        let mut reader = TextReader::new(&syntax, vec![board.shape()]);
        let Some(pattern) = self.extract.as_ref().filter(|_| !text.trim_ascii().is_empty()) else {
            return reader.answer(text, CellKind::Paths);
        };
        let Some(last) = Match::all(pattern, text).last() else {
            let mut unreadable = Answer::default();
            unreadable.flaw = Some(Flaw::NotAnAnswer);
            return unreadable;
        };
        last.read(text, CellKind::Paths, &mut reader, |_| {})
    }
}

/// What [`Solver::check`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Checked {
    verdict: Verdict,
    optimum: Count,
    gap: Option<i64>,
    detail: String,
    progress: Option<Progress>,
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

    /// The answer's path in the notation in force, with any steps that are illegal. A count has none,
    /// and nor has an answer that cannot be read.
    pub fn path(&self) -> Option<&str> {
        str::from_utf8(&self.progress.as_ref()?.path).ok()
    }

    /// How many steps of the path are legal.
    pub fn legal_steps(&self) -> Option<usize> {
        Some(self.progress.as_ref()?.legal_steps)
    }

    /// The board that the legal steps reach.
    pub fn end(&self) -> Option<&Board> {
        Some(&self.progress.as_ref()?.end)
    }
}

impl Solver {
    /// Judges an answer as `tilebatch check` does. It may be a count, a path of the blank's moves,
    /// a run of boards or a statement that the board is unsolvable, among other text. Every claim in
    /// it must be right. An empty text is the path of no moves.
    ///
    /// On a board of more than 16 cells, an answer that is longer than a short path fails without a
    /// long search, so the optimum may stay unknown. There the time limit covers the whole call.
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
        self.check_with(board, goal, answer, &CheckOptions::default())
    }

    /// Does what [`Solver::check`] does, under other rules.
    ///
    /// ```
    /// use tilebatch::{CheckOptions, Goal, Notation, Solver, Verdict};
    ///
    /// let options = CheckOptions::default().with_notation(Notation::Tile).without_optimum();
    /// let board = "1 2 3/4 5 6/0 7 8".parse()?;
    /// let checked = Solver::new().check_with(&board, &Goal::Last, "left, up", &options)?;
    /// assert_eq!((checked.verdict(), checked.legal_steps()), (Verdict::Illegal, Some(1)));
    /// assert_eq!(checked.end().unwrap().to_string(), "1 2 3/4 5 6/7 0 8");
    /// # Ok::<(), tilebatch::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Solver::check`].
    pub fn check_with(
        &self,
        board: &Board,
        goal: &Goal,
        answer: &str,
        options: &CheckOptions,
    ) -> Result<Checked, Error> {
        let goal = goal_for(board.shape(), goal)?;
        let answer = options.read(board, answer.as_bytes());
        self.check_not_cancelled()?;
        let case = if board.cells().len() > MAX_ALWAYS_OPTIMAL_CELLS {
            self.with_one_time_limit().case_for(board, goal, &answer, options)
        } else {
            self.case_for(board, goal, &answer, options)
        };
        let case = case.map_err(Error::from_solve)?;
        self.check_not_cancelled()?;

        let ruling = options.rules.judge(&case, &answer);
        let reason = ruling.reason.as_ref().map(|reason| reason.to_string());
        let both = if ruling.is_ok() { None } else { disagreement(&case, &answer) };
        Ok(Checked {
            verdict: ruling.verdict,
            optimum: Count::of(case.truth),
            gap: ruling.gap(case.truth).and_then(|gap| gap.try_into().ok()),
            detail: reason.into_iter().chain(both).collect::<Vec<_>>().join("; "),
            progress: options.rules.progress(&case, &answer),
        })
    }

    /// Searches for the optimum, unless it is not wanted or a short path refutes the answer first.
    fn case_for(
        &self,
        board: &Board,
        goal: Board,
        answer: &Answer,
        options: &CheckOptions,
    ) -> Result<Case, SolveError> {
        let is_large = board.cells().len() > MAX_ALWAYS_OPTIMAL_CELLS;
        if (is_large || options.skips_optimum)
            && let Some(truth) = self.without_search(board, &goal)
        {
            let mut case = Case::new(board.clone(), goal.clone(), truth);
            let ruling = options.rules.judge(&case, answer);
            if ruling.verdict == Verdict::Unknown {
                let mut length = UnprovenLength::of(answer, &ruling);
                length.ceiling = if options.skips_optimum { length.ceiling } else { usize::MAX };
                let unproven = &BTreeSet::from([length]);
                let mut search = BoundSearch { case: &mut case, unproven, solver: self };
                search.run()?;
                if !options.skips_optimum {
                    search.find_optimum_briefly()?;
                }
            } else if !options.skips_optimum {
                case.truth = self.solve_to(board, &goal, Detail::Count)?.status;
            }
            // A right path that meets the bound has proved it.
            let ruling = options.rules.judge(&case, answer);
            if let Status::Limit { bound } = case.truth
                && ruling.is_ok()
                && ruling.moves == Some(bound.into())
            {
                case.truth = Status::Solved(bound);
            }
            return Ok(case);
        }
        let truth = self.solve_to(board, &goal, Detail::Count)?.status;
        Ok(Case::new(board.clone(), goal, truth))
    }
}
