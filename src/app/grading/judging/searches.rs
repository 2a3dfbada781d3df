//! Searches that were put off until the answers showed how far they have to go.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::questions::{Question, QuestionList};
use crate::puzzle::engine::{SolveError, Solver, Status};
use crate::syntax::answer::Answer;
use crate::verdict::{BoundSearch, Case, Ruling, UnprovenLength, Verdict};

/// Up to this many cells a search takes milliseconds, so a failed answer's report has the optimum.
pub const MOST_CELLS_ALWAYS_SOLVED: usize = 16;

/// What an answer needs of a search.
#[derive(Clone, Copy)]
pub struct SearchRequest {
    /// There is none if the verdict is settled.
    doubt: Option<UnprovenLength>,
    /// The answer is reported if it fails, and the report would like the optimum.
    shows_optimum: bool,
}

impl SearchRequest {
    /// There is none if the ruling, which was made on the question's bound, is all that is needed.
    #[inline]
    pub fn of(
        question: &Question,
        answer: &Answer,
        ruling: &Ruling,
        is_reported: bool,
    ) -> Option<SearchRequest> {
        if ruling.verdict == Verdict::Unknown {
            let doubt = UnprovenLength::of(answer, ruling);
            return Some(SearchRequest {
                doubt: Some(doubt),
                shows_optimum: is_reported && doubt.ceiling == doubt.length,
            });
        }
        if question.is_pending && !ruling.is_ok() && is_reported {
            return Some(SearchRequest { doubt: None, shows_optimum: true });
        }
        None
    }
}

struct Search {
    case: Case,
    doubts: BTreeSet<UnprovenLength>,
    shows_optimum: bool,
    /// The truth is only a bound, and no search for it has reached the time limit.
    is_pending: bool,
}

/// The searches that one or more sets of answers need, by the board's index.
#[derive(Default)]
pub struct Searches(BTreeMap<usize, Search>);

impl Searches {
    pub fn add(&mut self, index: usize, question: &Question, wish: SearchRequest) {
        let search = self.0.entry(index).or_insert_with(|| Search {
            case: question.case.clone(),
            doubts: BTreeSet::new(),
            shows_optimum: false,
            is_pending: question.is_pending,
        });
        search.doubts.extend(wish.doubt);
        search.shows_optimum |= wish.shows_optimum;
    }

    pub fn run(&mut self, solver: &Solver) -> Result<(), SolveError> {
        let searches: Vec<&mut Search> = self.0.values_mut().collect();
        if searches.is_empty() {
            return Ok(());
        }
        solver.expect_boards(searches.len() as u64 - 1);
        searches.into_par_iter().with_max_len(1).try_for_each(|search| search.run(solver))
    }

    /// The board with all that was found out about it.
    pub fn case(&self, index: usize) -> Option<&Case> {
        Some(&self.0.get(&index)?.case)
    }

    /// Keeps what was found, so that the next set of answers need not search for it again.
    pub fn record_in(&self, list: &mut QuestionList) {
        for (&index, search) in &self.0 {
            list.set_truth(index, search.case.truth, search.is_pending);
        }
    }
}

impl Search {
    fn run(&mut self, solver: &Solver) -> Result<(), SolveError> {
        if self.shows_optimum && self.case.board.cells().len() <= MOST_CELLS_ALWAYS_SOLVED {
            self.doubts.insert(UnprovenLength { length: 0, ceiling: usize::MAX });
        }
        let mut settling = BoundSearch { case: &mut self.case, doubts: &self.doubts, solver };
        if !self.is_pending {
            return settling.run_without_search();
        }
        settling.run()?;
        if self.shows_optimum || settling.has_refuted_any() {
            settling.glance_at_optimum()?;
        }
        self.is_pending = settling.is_settled() && matches!(self.case.truth, Status::Limit { .. });
        Ok(())
    }
}
