//! Searches that were put off until the answers showed how far they have to go.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::questions::{Question, QuestionList};
use crate::puzzle::engine::{MAX_ALWAYS_OPTIMAL_CELLS, SolveError, Solver, Status};
use crate::syntax::answer::Answer;
use crate::verdict::{BoundSearch, Case, Ruling, UnprovenLength, Verdict};

/// What an answer needs of a search.
#[derive(Clone, Copy)]
pub struct SearchRequest {
    /// The length to prove or refute, unless the verdict is already known.
    unproven: Option<UnprovenLength>,
    /// True if the answer is reported when it fails, and the report shows the optimum.
    shows_optimum: bool,
}

impl SearchRequest {
    /// Returns the search that an answer needs, or `None` if `ruling`, which was made on the
    /// question's bound, is enough.
    #[inline]
    pub fn of(
        question: &Question,
        answer: &Answer,
        ruling: &Ruling,
        is_reported: bool,
    ) -> Option<SearchRequest> {
        if ruling.verdict == Verdict::Unknown {
            let unproven = UnprovenLength::of(answer, ruling);
            return Some(SearchRequest {
                unproven: Some(unproven),
                shows_optimum: is_reported && unproven.ceiling == unproven.length,
            });
        }
        if question.is_pending && !ruling.is_ok() && is_reported {
            return Some(SearchRequest { unproven: None, shows_optimum: true });
        }
        None
    }
}

/// All that is requested for one board.
struct Search {
    case: Case,
    unproven: BTreeSet<UnprovenLength>,
    shows_optimum: bool,
    /// True if only a bound is known, and no search has reached the time limit.
    is_pending: bool,
}

/// The searches that one or more sets of answers need, by the board's index.
#[derive(Default)]
pub struct Searches(BTreeMap<usize, Search>);

impl Searches {
    pub fn add(&mut self, index: usize, question: &Question, request: SearchRequest) {
        let search = self.0.entry(index).or_insert_with(|| Search {
            case: question.case.clone(),
            unproven: BTreeSet::new(),
            shows_optimum: false,
            is_pending: question.is_pending,
        });
        search.unproven.extend(request.unproven);
        search.shows_optimum |= request.shows_optimum;
    }

    pub fn run(&mut self, solver: &Solver) -> Result<(), SolveError> {
        let searches: Vec<&mut Search> = self.0.values_mut().collect();
        if searches.is_empty() {
            return Ok(());
        }
        solver.expect_boards(searches.len() as u64 - 1);
        searches.into_par_iter().with_max_len(1).try_for_each(|search| search.run(solver))
    }

    /// Returns the board with all that was found out about it.
    pub fn case(&self, index: usize) -> Option<&Case> {
        Some(&self.0.get(&index)?.case)
    }

    /// Keeps what was found, so that the next set of answers need not search for it again.
    pub fn record_in(&self, list: &mut QuestionList) {
        for (&index, search) in &self.0 {
            list.set_status(index, search.case.truth, search.is_pending);
        }
    }
}

impl Search {
    fn run(&mut self, solver: &Solver) -> Result<(), SolveError> {
        // On a small board a search takes milliseconds, so a failed answer's report has the optimum.
        if self.shows_optimum && self.case.board.cells().len() <= MAX_ALWAYS_OPTIMAL_CELLS {
            self.unproven.insert(UnprovenLength { length: 0, ceiling: usize::MAX });
        }
        let mut search = BoundSearch { case: &mut self.case, unproven: &self.unproven, solver };
        if !self.is_pending {
            return search.run_without_search();
        }
        search.run()?;
        if self.shows_optimum || search.has_refuted_any() {
            search.find_optimum_briefly()?;
        }
        self.is_pending = search.is_decided() && matches!(self.case.truth, Status::Limit { .. });
        Ok(())
    }
}
