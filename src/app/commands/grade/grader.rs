//! Grades one submission.

use std::convert::Infallible;
use std::time::Duration;

use super::settings::Settings;
use super::submissions::Submission;
use super::work::{Collected, Collector};
use crate::app::diagnostic::{Diagnostic, Message};
use crate::app::grading::answers::{AnswerFile, AnswerNote};
use crate::app::grading::asking::SubmissionNote;
use crate::app::grading::asking::{BoardSet, BoardsFile};
use crate::app::grading::judging::{
    Comparison, Finding, Findings, HintSearches, QuestionList, Searches, Statistics,
};
use crate::app::grading::report;
use crate::app::grading::report::{FailedAnswer, FindingsTable, Graded};
use crate::app::io::Output;
use crate::app::pipeline::Context;
use crate::app::write::{OutputKind, TableStyle};
use crate::verdict::Verdict;

/// Answers beyond the boards are all counted, but only this many are listed.
const LISTED_SURPLUS: u64 = 100;

pub struct Grader<'a> {
    settings: &'a Settings,
    boards: &'a BoardsFile,
    questions: &'a QuestionList,
    collector: Collector<'a>,
    hints: HintSearches<'a>,
}

/// A submission whose answers have all been read. Some may still wait for searches.
pub struct Marking<'a> {
    submission: &'a Submission,
    comparison: Comparison<'a>,
    feedback: Feedback<'a>,
    notes: Vec<SubmissionNote>,
    times: Vec<Duration>,
}

impl<'a> Grader<'a> {
    pub fn new(settings: &'a Settings, boards: &'a BoardSet, context: &Context<'a>) -> Grader<'a> {
        Grader {
            settings,
            boards: &boards.files.first,
            questions: &boards.questions,
            collector: Collector::new(settings, boards, context.job_count()),
            hints: HintSearches::new(context.solver),
        }
    }

    pub fn boards(&self) -> u64 {
        self.questions.len() as u64
    }

    pub fn begin(&'a self, submission: &'a Submission) -> Result<Marking<'a>, Diagnostic> {
        let options = &self.settings.compare;
        let Collected { answers, notes, times } = self.collector.collect(submission)?;
        let mut feedback = Feedback::new(self, answers.file());
        let mut comparison = Comparison::new(answers, options.rules, options.any_notation);
        let Ok(()) = comparison.take(&mut self.questions.questions(), &mut feedback);
        let Ok(()) = comparison.pair_the_rest(&mut feedback);
        Ok(Marking { submission, comparison, feedback, notes, times })
    }

    /// Fails only if the details cannot be written.
    pub fn finish(&self, marking: Marking<'_>, searches: &Searches) -> Result<Graded, Diagnostic> {
        let Marking { submission, mut comparison, mut feedback, notes, times } = marking;
        let Ok(()) = comparison.judge_waiting(searches, &mut feedback);
        let Ok(()) = comparison.judge_surplus(u64::MAX, &mut feedback);
        if let (Some(path), Some(details)) =
            (self.settings.details_file(&submission.report_stem), feedback.details)
        {
            Output::write_file(Some(&path), &details.table.finish())?;
        }
        let notes = self.notes(&comparison, notes);
        let worded = |word: &dyn Fn(&SubmissionNote) -> String| {
            notes.iter().map(word).collect::<Vec<_>>().join("; ")
        };
        let unpaired_files = notes.iter().map(|note| match note {
            SubmissionNote::FilesNameNoBoard(names) => names.len(),
            _ => 0,
        });
        let scale = self.settings.scale;
        let graded = Graded {
            name: submission.name.clone(),
            student: submission.student.clone(),
            points: scale.points(&comparison.score),
            scale,
            unpaired_files: unpaired_files.sum(),
            times,
            note: worded(&|note| note.message()),
            note_for_student: worded(&|note| note.for_student()),
            score: comparison.score,
            statistics: feedback.statistics,
            failures: feedback.failures.unwrap_or_default(),
        };
        if let Some(path) = self.settings.student_page(&submission.report_stem) {
            Output::write_file(
                Some(&path),
                report::student_page(&graded, self.questions).as_bytes(),
            )?;
        }
        Ok(graded)
    }

    fn notes(
        &self,
        comparison: &Comparison<'_>,
        mut notes: Vec<SubmissionNote>,
    ) -> Vec<SubmissionNote> {
        if let Some(error) = comparison.answers.failure() {
            return vec![SubmissionNote::Unreadable(error.clone())];
        }
        if let [SubmissionNote::Empty] = notes[..] {
            return notes;
        }
        notes.extend(
            comparison.explain(&self.hints, self.boards.has_goals()).map(SubmissionNote::Explained),
        );
        if self.settings.compare.any_notation {
            notes.push(SubmissionNote::Notation(comparison.rules.notation));
        }
        let of_reading = comparison.answers.file().into_iter().flat_map(|file| &file.notes);
        let is_worth_a_cell = |note: &&AnswerNote| !matches!(note, AnswerNote::CheckedColumns(_));
        notes.extend(of_reading.filter(is_worth_a_cell).cloned().map(SubmissionNote::Reading));
        notes
    }
}

impl Marking<'_> {
    /// Adds the searches that its answers wait for.
    pub fn add_wishes(&self, searches: &mut Searches) {
        self.comparison.add_wishes(searches, self.feedback.shows_optimum());
    }

    pub fn is_waiting(&self) -> bool {
        self.comparison.waiting_for_searches() > 0
    }
}

/// The failures of one submission, in each form that some report wants them in.
struct Feedback<'a> {
    grader: &'a Grader<'a>,
    details: Option<FindingsTable>,
    failures: Option<Vec<FailedAnswer>>,
    statistics: Statistics,
}

impl<'a> Feedback<'a> {
    fn new(grader: &'a Grader<'a>, answers: Option<&AnswerFile<'_>>) -> Feedback<'a> {
        let settings = grader.settings;
        let mut feedback =
            Feedback { grader, details: None, failures: None, statistics: Statistics::default() };
        if settings.details.is_some() {
            let style = TableStyle::Data {
                kind: OutputKind::Csv,
                verbatim: settings.compare.read.verbatim,
            };
            feedback.details =
                Some(FindingsTable::new(style, &grader.boards.added_columns(answers)));
        }
        if settings.lists_boards() {
            feedback.failures = Some(Vec::new());
        }
        feedback
    }
}

impl Findings for Feedback<'_> {
    type Error = Infallible;

    fn add(&mut self, finding: Finding<'_>) -> Result<(), Infallible> {
        let Grader { questions, settings, .. } = self.grader;
        if settings.compare.wants_statistics {
            self.statistics.add(&finding);
        }
        if finding.ruling.is_ok() || finding.row > questions.len() as u64 + LISTED_SURPLUS {
            return Ok(());
        }
        if let Some(details) = &mut self.details {
            details.add(&finding, &finding.ruling.message());
        }
        if let Some(failures) = &mut self.failures {
            let mut moves = None;
            if let Some(question) = finding.question
                && !matches!(finding.ruling.verdict, Verdict::Malformed | Verdict::Invalid)
            {
                moves = finding.rules.legal_moves(&question.case, &finding.submitted.answer);
            }
            failures.push(FailedAnswer::new(&finding, finding.ruling.message(), moves));
        }
        Ok(())
    }

    fn wants_right_answers(&self) -> bool {
        self.grader.settings.compare.wants_statistics
    }

    fn shows_optimum(&self) -> bool {
        self.details.is_some()
    }
}
