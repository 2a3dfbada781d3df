//! Takes the boards as they come, and sees each to its verdict.

use super::report::Report;
use super::settings::Summary;
use crate::app::commands::error::RunError;
use crate::app::diagnostic::Diagnostic;
use crate::app::grading::answers::AnswerFileError;
use crate::app::grading::asking::{BoardsFile, QuestionBatch, QuestionSink, Runs};
use crate::app::grading::judging::{Answers, Comparison, HintSearches, QuestionList, Searches};
use crate::app::pipeline::Context;
use crate::app::read::detect::select_columns;

/// Answers that wait for searches are judged whenever there are this many, which bounds the memory.
const SEARCH_AT: usize = 4096;

pub struct Check<'a> {
    pub comparison: Comparison<'a>,
    pub report: Report<'a>,
    context: &'a Context<'a>,
}

impl<'a> Check<'a> {
    pub fn new(
        answers: Answers<'a>,
        boards: &BoardsFile,
        mut report: Report<'a>,
        context: &'a Context<'a>,
    ) -> Result<Check<'a>, Diagnostic> {
        // Only a table of answers could have a column that the boards lack.
        if let (Answers::OneEach(_), Some(name)) = (&answers, boards.answer_options.kept.first())
            && let Err(cause) = select_columns(name, Some(&boards.input.layout.names), 0)
        {
            return Err(Diagnostic::in_file(
                boards.input.name(),
                AnswerFileError::KeptColumn(cause),
            ));
        }
        report.begin(&boards.added_columns(answers.file()));
        let options = &report.settings.compare;
        Ok(Check {
            comparison: Comparison::new(answers, options.rules, options.any_notation),
            report,
            context,
        })
    }

    /// `read` is how the reading of the boards has ended.
    pub fn finish(
        mut self,
        read: Result<(), Diagnostic>,
        mut notes: Vec<Diagnostic>,
        boards_have_goals: bool,
    ) -> Result<Summary, Diagnostic> {
        match read.and_then(|()| self.judge_the_rest()) {
            Err(error) if !matches!(error.what.get(), Some(RunError::FirstFailure)) => {
                return Err(error);
            }
            _ => {}
        }
        let Check { comparison, mut report, context } = self;
        let statistics = std::mem::take(&mut report.statistics);
        let was_cut_off = report.finish()?;
        if let Some(file) = comparison.answers.file() {
            notes.extend(
                file.notes.iter().map(|note| Diagnostic::in_file(file.name(), note.clone())),
            );
        }
        Ok(Summary {
            explanation: comparison.explain(&HintSearches::new(context.solver), boards_have_goals),
            notation: comparison.rules.notation,
            score: comparison.score,
            statistics,
            notes,
            file_notes: Vec::new(),
            was_cut_off,
        })
    }

    fn judge_the_rest(&mut self) -> Result<(), Diagnostic> {
        self.comparison.pair_the_rest(&mut self.report)?;
        self.judge_waiting()?;
        self.comparison.judge_surplus(u64::MAX, &mut self.report)
    }

    fn judge_waiting(&mut self) -> Result<(), Diagnostic> {
        let mut searches = Searches::default();
        self.comparison.add_wishes(&mut searches, true);
        searches.run(self.context.solver)?;
        self.comparison.judge_waiting(&searches, &mut self.report)
    }
}

impl QuestionSink for Check<'_> {
    fn accept(&mut self, questions: &mut QuestionBatch<'_, '_>) -> Result<(), Diagnostic> {
        let settings = self.report.settings;
        if let Some(program) = &settings.compare.program {
            let mut list = QuestionList::default();
            list.accept(questions)?;
            let runs = Runs {
                program,
                folder: None,
                jobs: self.context.job_count(),
                options: &settings.compare,
                stops_at_failure: settings.fail_fast,
            };
            let answers = runs.answers(&list)?.into_iter().map(|timed| timed.submitted);
            self.comparison.answers = Answers::OneEach(answers.collect());
            self.comparison.take(&mut list.questions(), &mut self.report)?;
        } else {
            self.comparison.take(questions, &mut self.report)?;
        }
        if self.comparison.waiting_for_searches() >= if settings.fail_fast { 1 } else { SEARCH_AT }
        {
            self.judge_waiting()?;
        }
        self.report.flush()
    }
}
