//! The one loop that pairs answers with boards and judges them, for `check`, `grade` and `judge`.
//!
//! Most answers are judged as they come. A question waits, and all after it, if the file needs to
//! know every board before it can say more, if the notation is still to be chosen, or if its verdict
//! takes a search, since searches are run together.

use std::collections::VecDeque;

use super::diagnosis::{Diagnosis, Explanation};
use super::goal_fit::HintSearches;
use super::plain_paths::PlainPaths;
use super::questions::{Question, QuestionList, Questions};
use super::searches::{SearchRequest, Searches};
use crate::app::diagnostic::Diagnostic;
use crate::app::grading::answers::{AnswerFile, Next, SubmittedAnswer};
use crate::puzzle::board::Notation;
use crate::syntax::text;
use crate::verdict::{Reason, Replay, Rules, Ruling, Score, Verdict};

/// Where a comparison gets its answers.
pub enum Answers<'a> {
    /// They stand in the boards' own rows.
    Beside,
    InFile(Box<AnswerFile<'a>>),
    /// They have been read already, one for each board. Any beyond the boards are surplus.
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

    /// Why the answers could not be read to their end, if they could not.
    #[inline]
    pub fn failure(&self) -> Option<&Diagnostic> {
        match self {
            Answers::Beside | Answers::OneEach(_) => None,
            Answers::InFile(file) => file.failure.as_ref(),
            Answers::Unreadable(error) => Some(error),
        }
    }
}

/// The verdict on one board, or on an answer that has none.
pub struct Finding<'a> {
    /// Rows count from 1, and answers beyond the boards go on counting.
    pub row: u64,
    pub question: Option<&'a Question>,
    pub submitted: &'a SubmittedAnswer,
    pub ruling: Ruling,
    pub rules: &'a Rules,
}

/// What a command does with a comparison's findings.
pub trait Findings {
    type Error;

    fn add(&mut self, finding: Finding<'_>) -> Result<(), Self::Error>;

    /// Whether right answers are to be added too.
    fn wants_right_answers(&self) -> bool;

    /// Whether a failed answer is shown beside its board's optimum.
    fn shows_optimum(&self) -> bool;

    /// The answers cannot be read any further. Unless this fails, the boards that remain count as
    /// unanswered.
    fn answers_unreadable(&mut self, _error: &Diagnostic) -> Result<(), Self::Error> {
        Ok(())
    }
}

/// One set of answers being judged.
pub struct Comparison<'a> {
    pub score: Score,
    pub answers: Answers<'a>,
    pub rules: Rules,
    /// The notation is to be chosen once all the answers are known.
    is_notation_open: bool,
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

impl<'a> Comparison<'a> {
    pub fn new(answers: Answers<'a>, rules: Rules, is_notation_open: bool) -> Comparison<'a> {
        Comparison {
            score: Score::default(),
            answers,
            rules,
            is_notation_open,
            plain_paths: PlainPaths::new(rules.notation),
            diagnosis: Diagnosis::default(),
            submitted: SubmittedAnswer::default(),
            unjudged: QuestionList::default(),
            unjudged_answers: Vec::new(),
            unpaired: QuestionList::default(),
        }
    }

    /// Takes the next questions. A large input comes in several calls.
    pub fn take<F: Findings>(
        &mut self,
        questions: &mut impl Questions<F::Error>,
        findings: &mut F,
    ) -> Result<(), F::Error> {
        let may_skip = !findings.wants_right_answers();
        loop {
            let is_waiting =
                self.is_notation_open || !self.unjudged.is_empty() || !self.unpaired.is_empty();
            if may_skip && !is_waiting && !self.diagnosis.wants_every_row() {
                self.skip_plainly_right(questions);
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
                findings.answers_unreadable(error)?;
            }
            let ruling = self.rule_on(questions.current(), &self.submitted);
            let wish = SearchRequest::of(
                questions.current(),
                &self.submitted.answer,
                &ruling,
                findings.shows_optimum(),
            );
            if is_waiting || wish.is_some() {
                questions.describe()?;
                self.unjudged.push(questions.current());
                self.unjudged_answers.push(std::mem::take(&mut self.submitted));
                continue;
            }
            if !ruling.is_ok() || findings.wants_right_answers() {
                questions.describe()?;
            }
            self.record(questions.current(), ruling, findings)?;
        }
    }

    #[inline]
    fn skip_plainly_right<E>(&mut self, questions: &mut impl Questions<E>) {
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
        if !self.rules.require_path {
            self.score.add_boards(Verdict::Ok, questions.skip_right_counts(file));
        }
    }

    /// Reads the current question's answer into `self.submitted`.
    #[inline]
    fn pair<E>(&mut self, questions: &mut impl Questions<E>) -> Result<Next, E> {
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
        let next = file.next(questions.current().subject(), &mut self.submitted);
        if next == Next::NeedsAllBoards
            && let Some((boards, current)) = questions.all_boards()
        {
            file.survey(boards, current);
            return Ok(file.next(questions.current().subject(), &mut self.submitted));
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
    fn record<F: Findings>(
        &mut self,
        question: &Question,
        ruling: Ruling,
        findings: &mut F,
    ) -> Result<(), F::Error> {
        let submitted = &self.submitted;
        self.score.add_boards(ruling.verdict, 1);
        let row = self.score.boards;
        if ruling.verdict != Verdict::Invalid {
            self.diagnosis.observe(row, &question.case, &submitted.answer, &ruling, &self.rules);
        }
        if !ruling.is_ok() || findings.wants_right_answers() {
            findings.add(Finding {
                row,
                question: Some(question),
                submitted,
                ruling,
                rules: &self.rules,
            })?;
        }
        Ok(())
    }

    /// After the last question: gives those that wait their answers, and chooses the notation.
    pub fn pair_the_rest<F: Findings>(&mut self, findings: &mut F) -> Result<(), F::Error> {
        let unpaired = std::mem::take(&mut self.unpaired);
        self.take(&mut unpaired.questions(), findings)?;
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

    /// How many answers wait for nothing but searches.
    pub fn waiting_for_searches(&self) -> usize {
        if self.is_notation_open { 0 } else { self.unjudged.len() }
    }

    /// Adds the searches that the waiting answers need.
    pub fn add_wishes(&self, searches: &mut Searches, shows_optimum: bool) {
        for (index, (question, submitted)) in (self.score.boards as usize..).zip(self.waiting()) {
            let ruling = self.rule_on(&question, submitted);
            if let Some(wish) =
                SearchRequest::of(&question, &submitted.answer, &ruling, shows_optimum)
            {
                searches.add(index, &question, wish);
            }
        }
    }

    /// Judges the waiting answers, once their searches have been run.
    pub fn judge_waiting<F: Findings>(
        &mut self,
        searches: &Searches,
        findings: &mut F,
    ) -> Result<(), F::Error> {
        let questions = std::mem::take(&mut self.unjudged);
        for (index, submitted) in std::mem::take(&mut self.unjudged_answers).into_iter().enumerate()
        {
            let mut question = questions.get(index).expect("each answer has its question");
            if let Some(case) = searches.case(self.score.boards as usize) {
                question.case = case.clone();
            }
            let ruling = self.rule_on(&question, &submitted);
            self.submitted = submitted;
            self.record(&question, ruling, findings)?;
        }
        Ok(())
    }

    /// Last of all: judges up to `most` of the answers that no board has taken.
    pub fn judge_surplus<F: Findings>(
        &mut self,
        most: u64,
        findings: &mut F,
    ) -> Result<(), F::Error> {
        while self.score.surplus < most && self.read_surplus() {
            let submitted = &self.submitted;
            let ruling = Ruling::from(why_unpaired(submitted));
            self.score.add_surplus(ruling.verdict);
            findings.add(Finding {
                row: self.score.total(),
                question: None,
                submitted,
                ruling,
                rules: &self.rules,
            })?;
        }
        match self.answers.failure() {
            Some(error) => findings.answers_unreadable(error),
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
