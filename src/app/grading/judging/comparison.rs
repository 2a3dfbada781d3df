//! The one loop that pairs answers with boards and judges them, for `check`, `grade` and `judge`.
//!
//! Most answers are judged as they come. A question waits, and all after it, if the file needs to
//! know every board before it can say more, if the notation is still to be chosen, if nothing has
//! been claimed yet, or if its verdict takes a search, since searches are run together.

use std::collections::VecDeque;

use super::diagnosis::{Diagnosis, Explanation};
use super::findings::{Finding, Findings};
use super::goals::HintSearches;
use super::plain_answers::PlainPaths;
use super::questions::{Question, QuestionList, Questions};
use super::searches::{SearchRequest, Searches};
use crate::app::diagnostic::Diagnostic;
use crate::app::grading::answers::{AnswerFile, Next, SubmittedAnswer};
use crate::puzzle::board::Notation;
use crate::puzzle::engine::Solver;
use crate::syntax::answer::Flaw;
use crate::syntax::text;
use crate::verdict::{Case, Reason, Replay, Rules, Ruling, Score, Verdict, disagreement};

/// Where a comparison gets its answers.
pub enum Answers<'a> {
    /// The answers stand in the boards' own rows.
    Beside,
    InFile(Box<AnswerFile<'a>>),
    /// The answers have been read already, one for each board. Any beyond the boards are surplus.
    OneEach(VecDeque<SubmittedAnswer>),
    Unreadable(Diagnostic),
}

impl<'a> Answers<'a> {
    pub fn of(file: Result<AnswerFile<'a>, Diagnostic>) -> Answers<'a> {
        match file {
            Ok(file) => Answers::InFile(Box::new(file)),
            Err(error) => Answers::Unreadable(error),
        }
    }

    pub fn file(&self) -> Option<&AnswerFile<'a>> {
        if let Answers::InFile(file) = self { Some(file) } else { None }
    }

    /// Returns why the answers could not be read to their end, if they could not.
    #[inline]
    pub fn failure(&self) -> Option<&Diagnostic> {
        match self {
            Answers::Beside | Answers::OneEach(_) => None,
            Answers::InFile(file) => file.failure.as_ref(),
            Answers::Unreadable(error) => Some(error),
        }
    }
}

/// One set of answers being judged.
///
/// Call [`Self::take`] with the questions, and then [`Self::finish`]. Comparisons that share their
/// searches each call [`Self::pair_the_rest`], [`Self::request_searches`] and [`Self::finish_with`]
/// in its place.
pub struct Comparison<'a, F> {
    pub findings: F,
    pub score: Score,
    pub answers: Answers<'a>,
    pub rules: Rules,
    /// True if the notation is to be chosen once all the answers are known.
    is_notation_open: bool,
    /// True once any answer has stated something, and once any board has needed a move.
    has_claim: bool,
    has_unsolved_board: bool,
    /// True until the last question has its answer.
    is_reading: bool,
    plain_paths: Option<PlainPaths>,
    diagnosis: Diagnosis,
    /// The latest answer, whose buffers serve the next one.
    submitted: SubmittedAnswer,
    /// The questions that have their answers and wait for their verdicts.
    unjudged: QuestionList,
    unjudged_answers: Vec<SubmittedAnswer>,
    /// The questions after those, which wait for their answers.
    unpaired: QuestionList,
}

impl<'a, F: Findings> Comparison<'a, F> {
    pub fn new(answers: Answers<'a>, rules: Rules, is_notation_open: bool, findings: F) -> Self {
        Comparison {
            findings,
            score: Score::default(),
            answers,
            rules,
            is_notation_open,
            has_claim: false,
            has_unsolved_board: false,
            is_reading: true,
            plain_paths: PlainPaths::new(rules.notation),
            diagnosis: Diagnosis::default(),
            submitted: SubmittedAnswer::default(),
            unjudged: QuestionList::default(),
            unjudged_answers: Vec::new(),
            unpaired: QuestionList::default(),
        }
    }

    /// Takes the next questions. A large input comes in several calls.
    pub fn take(&mut self, questions: &mut impl Questions) -> Result<(), Diagnostic> {
        let may_skip = !self.findings.wants_right_answers();
        loop {
            let is_waiting =
                self.is_notation_open || !self.unjudged.is_empty() || !self.unpaired.is_empty();
            if may_skip && !is_waiting && !self.diagnosis.wants_every_row() {
                let before = self.score.boards;
                self.skip_plainly_right(questions);
                self.has_claim |= self.score.boards > before;
            }
            if !questions.advance()? {
                return Ok(());
            }
            if !self.unpaired.is_empty() || self.pair(questions)? == Next::NeedsAllBoards {
                questions.describe()?;
                self.unpaired.push(questions.current());
                continue;
            }
            if let Some(error) = self.answers.failure() {
                self.findings.answers_unreadable(error)?;
            }
            if !self.findings.wants_verdicts() {
                continue;
            }
            let Case { board, goal, .. } = &questions.current().case;
            self.has_claim = self.has_claim || self.submitted.answer.has_claim();
            self.has_unsolved_board = self.has_unsolved_board || board != goal;
            let ruling = self.rule_on(questions.current(), &self.submitted);
            // Saying nothing is right for a solved board only in a submission that says something.
            let is_waiting = is_waiting || (!self.has_claim && board == goal);
            let request = SearchRequest::of(
                questions.current(),
                &self.submitted.answer,
                &ruling,
                self.findings.shows_optimum(),
            );
            if is_waiting || request.is_some() {
                questions.describe()?;
                self.unjudged.push(questions.current());
                self.unjudged_answers.push(std::mem::take(&mut self.submitted));
                continue;
            }
            if !ruling.is_ok() || self.findings.wants_right_answers() {
                questions.describe()?;
            }
            self.record(questions.current(), ruling)?;
        }
    }

    #[inline]
    fn skip_plainly_right(&mut self, questions: &mut impl Questions) {
        let mut file = match &mut self.answers {
            Answers::Beside => None,
            Answers::InFile(file) => Some(&mut **file),
            Answers::OneEach(_) | Answers::Unreadable(_) => return,
        };
        if let Some(file) = &mut file {
            file.read_ahead();
        }
        if let (Some(file), Some(paths)) = (&mut file, &mut self.plain_paths) {
            let right = paths.skip_right_lines(file, questions.upcoming());
            questions.skip(right);
            self.score.add_boards(Verdict::Ok, right as u64);
        }
        if !self.rules.require_path || file.is_none() {
            self.score.add_boards(Verdict::Ok, questions.skip_right_rows(file));
        }
    }

    /// Reads the current question's answer into `self.submitted`.
    #[inline]
    fn pair(&mut self, questions: &mut impl Questions) -> Result<Next, Diagnostic> {
        let Answers::InFile(file) = &mut self.answers else {
            self.submitted.clear();
            match &mut self.answers {
                Answers::Beside => questions.read_own_answer(&mut self.submitted)?,
                Answers::OneEach(answers) => {
                    self.submitted = answers.pop_front().unwrap_or_default()
                }
                Answers::InFile(_) | Answers::Unreadable(_) => {}
            }
            return Ok(Next::Read);
        };
        let next = file.next(questions.current().puzzle(), &mut self.submitted);
        if next == Next::NeedsAllBoards
            && let Some((boards, current)) = questions.all_boards()
        {
            file.survey(boards, current);
            return self.pair(questions);
        }
        Ok(next)
    }

    #[inline]
    fn rule_on(&self, question: &Question, submitted: &SubmittedAnswer) -> Ruling {
        match &question.problem {
            Some(problem) => Reason::InvalidBoard(problem.clone()).into(),
            None => self.rules.judge(&question.case, &submitted.answer),
        }
    }

    /// Scores the answer in `self.submitted`.
    #[inline]
    fn record(&mut self, question: &Question, ruling: Ruling) -> Result<(), Diagnostic> {
        let submitted = &self.submitted;
        self.score.add_boards(ruling.verdict, 1);
        let row = self.score.boards;
        let is_unclear = || match &ruling.reason {
            Some(
                Reason::Unreadable(Flaw::NotAnAnswer | Flaw::NoValue | Flaw::BrokenPath)
                | Reason::TilesForDirections,
            ) => true,
            _ => disagreement(&question.case, &submitted.answer).is_some(),
        };
        if ruling.is_ok() {
            self.score.inferred += u64::from(submitted.answer.is_inferred);
        } else if !self.score.has_unclear_text {
            self.score.has_unclear_text = is_unclear();
        }
        if ruling.verdict != Verdict::Invalid {
            self.diagnosis.observe(row, &question.case, &submitted.answer, &ruling, &self.rules);
        }
        if !ruling.is_ok() || self.findings.wants_right_answers() {
            self.findings.add(Finding {
                row: submitted.attempt.map_or(row, |attempt| attempt.row),
                question: Some(question),
                submitted,
                ruling,
                rules: &self.rules,
            })?;
        }
        Ok(())
    }

    /// Pairs the questions that still lack answers, and chooses the notation. No question may
    /// follow.
    pub fn pair_the_rest(&mut self) -> Result<(), Diagnostic> {
        let unpaired = std::mem::take(&mut self.unpaired);
        self.take(&mut unpaired.questions())?;
        self.is_reading = false;
        if std::mem::take(&mut self.is_notation_open) {
            let (blank, tile) =
                (self.paths_to_goal(Notation::Blank), self.paths_to_goal(Notation::Tile));
            self.rules.notation = if tile > blank { Notation::Tile } else { Notation::Blank };
        }
        Ok(())
    }

    fn waiting(&self) -> impl Iterator<Item = (Question, &SubmittedAnswer)> {
        self.unjudged.iter().zip(&self.unjudged_answers)
    }

    fn paths_to_goal(&self, notation: Notation) -> usize {
        let mut reaching = 0;
        for (Question { case, .. }, submitted) in self.waiting() {
            for path in submitted.answer.paths() {
                let mut end = case.board.clone();
                let replay = Replay::on(&mut end, path, notation, |_| {});
                reaching += usize::from(replay.illegal.is_none() && end == case.goal);
            }
        }
        reaching
    }

    /// True if any answer has stated something.
    pub fn has_claim(&self) -> bool {
        self.has_claim || self.score.right() > 0
    }

    /// Returns how many answers wait for nothing but searches.
    pub fn waiting_for_searches(&self) -> usize {
        if self.is_notation_open || (self.is_reading && !self.has_claim) {
            0
        } else {
            self.unjudged.len()
        }
    }

    /// Adds the searches that the waiting answers need.
    pub fn request_searches(&self, searches: &mut Searches) {
        let shows_optimum = self.findings.shows_optimum();
        for (index, (question, submitted)) in (self.score.boards as usize..).zip(self.waiting()) {
            let ruling = self.rule_on(&question, submitted);
            if let Some(request) =
                SearchRequest::of(&question, &submitted.answer, &ruling, shows_optimum)
            {
                searches.add(index, &question, request);
            }
        }
    }

    /// Runs the searches that the waiting answers need, judges those answers, and returns what the
    /// searches found.
    pub fn search_and_judge(&mut self, solver: &Solver) -> Result<Searches, Diagnostic> {
        let mut searches = Searches::default();
        self.request_searches(&mut searches);
        searches.run(solver)?;
        self.judge_waiting(&searches)?;
        Ok(searches)
    }

    /// Does all that remains after the last question, and returns what the searches found.
    pub fn finish(&mut self, solver: &Solver) -> Result<Searches, Diagnostic> {
        self.pair_the_rest()?;
        let searches = self.search_and_judge(solver)?;
        self.judge_surplus()?;
        Ok(searches)
    }

    /// Does all that remains after [`Self::request_searches`], once `searches` have been run.
    pub fn finish_with(&mut self, searches: &Searches) -> Result<(), Diagnostic> {
        self.judge_waiting(searches)?;
        self.judge_surplus()
    }

    fn judge_waiting(&mut self, searches: &Searches) -> Result<(), Diagnostic> {
        let questions = std::mem::take(&mut self.unjudged);
        for (index, submitted) in std::mem::take(&mut self.unjudged_answers).into_iter().enumerate()
        {
            let mut question = questions.get(index).expect("each answer has its question");
            if let Some(case) = searches.case(self.score.boards as usize) {
                question.case = case.clone();
            }
            let mut ruling = self.rule_on(&question, &submitted);
            if ruling.is_ok() && !self.has_claim && self.has_unsolved_board {
                ruling = Reason::NoAnswer.into();
            }
            self.submitted = submitted;
            self.record(&question, ruling)?;
        }
        Ok(())
    }

    /// Judges the answers that no board has taken.
    fn judge_surplus(&mut self) -> Result<(), Diagnostic> {
        while self.score.surplus < F::MOST_SURPLUS && self.read_surplus() {
            let submitted = &self.submitted;
            let ruling = Ruling::from(why_unpaired(submitted));
            self.score.add_surplus(ruling.verdict);
            self.findings.add(Finding {
                row: self.score.total(),
                question: None,
                submitted,
                ruling,
                rules: &self.rules,
            })?;
        }
        match self.answers.failure() {
            Some(error) => self.findings.answers_unreadable(error),
            None => Ok(()),
        }
    }

    fn read_surplus(&mut self) -> bool {
        match &mut self.answers {
            Answers::InFile(file) => file.next_surplus(&mut self.submitted),
            Answers::OneEach(answers) => {
                answers.pop_front().map(|answer| self.submitted = answer).is_some()
            }
            Answers::Beside | Answers::Unreadable(_) => false,
        }
    }

    pub fn explain(
        &self,
        searches: &HintSearches<'_>,
        boards_have_goals: bool,
    ) -> Option<Explanation> {
        self.diagnosis.explain(&self.rules, searches, boards_have_goals)
    }
}

fn why_unpaired(submitted: &SubmittedAnswer) -> Reason {
    match &submitted.answer.flaw {
        _ if submitted.label.is_empty() => Reason::NoBoard,
        Some(flaw) if submitted.names_damaged_board => Reason::Unreadable(flaw.clone()),
        _ => Reason::Unpaired(text::excerpt(&submitted.label)),
    }
}
