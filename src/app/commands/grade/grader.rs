//! Grades one submission: judges its answers, and writes its own reports.

use std::time::Duration;

use super::collector::{AnswerCollector, CollectedAnswers};
use super::settings::Settings;
use super::submissions::Submission;
use crate::app::diagnostic::{Diagnostic, Message};
use crate::app::grading::answers::{AnswerFile, AnswerNote};
use crate::app::grading::asking::{BoardSet, BoardsFile, SubmissionNote};
use crate::app::grading::judging::{
    Comparison, Finding, Findings, HintSearches, QuestionList, Searches, Statistics,
};
use crate::app::grading::report::{FailedAnswer, FindingsTable, Graded, Pages, Replay};
use crate::app::io::Output;
use crate::app::pipeline::Context;
use crate::app::write::{OutputKind, TableStyle};
use crate::puzzle::engine::Solver;
use crate::verdict::Verdict;

/// Answers beyond the boards are all counted, but only this many are listed.
const LISTED_SURPLUS: u64 = 100;

/// What all the submissions of a run are graded with.
pub struct Grader<'a> {
    settings: &'a Settings,
    boards: &'a BoardsFile,
    questions: &'a QuestionList,
    collector: AnswerCollector<'a>,
    hints: HintSearches<'a>,
    solver: &'a Solver,
    pub pages: Pages<'a>,
}

/// A submission whose answers have all been read. Some may still wait for searches.
pub struct PendingGrade<'a> {
    submission: &'a Submission,
    pub comparison: Comparison<'a, Feedback<'a>>,
    notes: Vec<SubmissionNote>,
    times: Vec<Duration>,
}

impl<'a> Grader<'a> {
    pub fn new(settings: &'a Settings, boards: &'a BoardSet, context: &Context<'a>) -> Grader<'a> {
        Grader {
            settings,
            boards: &boards.files.first,
            questions: &boards.questions,
            collector: AnswerCollector::new(settings, boards, context.job_count()),
            hints: HintSearches::new(context.solver),
            solver: context.solver,
            pages: Pages {
                title: settings.title.as_deref(),
                questions: &boards.questions,
                labels: if settings.html.is_some() { boards.labels() } else { Vec::new() },
                shown_to_students: settings.boards_shown_to_students(),
            },
        }
    }

    pub fn boards(&self) -> u64 {
        self.questions.len() as u64
    }

    /// Reads a submission's answers, and judges those that need no search.
    pub fn begin(&'a self, submission: &'a Submission) -> Result<PendingGrade<'a>, Diagnostic> {
        let options = &self.settings.compare;
        let CollectedAnswers { answers, notes, times } = self.collector.collect(submission)?;
        let feedback = Feedback::new(self, answers.file());
        let mut comparison =
            Comparison::new(answers, options.rules, options.any_notation, feedback);
        comparison.take(&mut self.questions.questions())?;
        comparison.pair_the_rest()?;
        Ok(PendingGrade { submission, comparison, notes, times })
    }

    /// Judges the remaining answers, and writes the submission's own reports. Fails only if those
    /// cannot be written.
    pub fn finish(
        &self,
        pending: PendingGrade<'_>,
        searches: &Searches,
    ) -> Result<Graded, Diagnostic> {
        let PendingGrade { submission, mut comparison, notes, times } = pending;
        comparison.finish_with(searches)?;
        if let (Some(path), Some(details)) = (
            self.settings.details_file(&submission.report_stem),
            comparison.findings.details.take(),
        ) {
            Output::write_file(Some(&path), &details.table.finish())?;
        }
        let notes = self.notes(&comparison, notes);
        let worded = |word: &dyn Fn(&SubmissionNote) -> String| {
            notes.iter().map(word).collect::<Vec<_>>().join("; ")
        };
        let unpaired_files = notes.iter().map(|note| match note {
            SubmissionNote::FilesNameNoBoard(names) | SubmissionNote::SeveralFiles(names) => {
                names.len()
            }
            _ => 0,
        });
        let build_log = notes.iter().find_map(|note| match note {
            SubmissionNote::Unbuilt(build) => Some(build.log.clone()),
            _ => None,
        });
        // An empty file has been read, and so has the output of a program that prints nothing.
        let score = &comparison.score;
        let has_no_answer = score.boards > 0
            && score.count(Verdict::Missing) + score.count(Verdict::Malformed) == score.boards
            && !comparison.has_claim();
        let is_unread = comparison.answers.failure().is_some()
            || (has_no_answer && times.is_empty() && !matches!(notes[..], [SubmissionNote::Empty]));
        let scale = self.settings.scale;
        let graded = Graded {
            name: submission.name.clone(),
            student: submission.student.clone(),
            points: scale.points(&comparison.score),
            scale,
            unpaired_files: unpaired_files.sum(),
            times,
            is_unread,
            has_lost_files: notes.iter().any(SubmissionNote::has_lost_files),
            build_log: build_log.unwrap_or_default(),
            note: worded(&|note| note.message()),
            note_for_student: worded(&|note| note.for_student()),
            score: comparison.score,
            statistics: comparison.findings.statistics,
            failures: comparison.findings.failures.unwrap_or_default(),
        };
        if let Some(path) = self.settings.student_page(&submission.report_stem) {
            Output::write_file(Some(&path), self.pages.of_student(&graded).as_bytes())?;
        }
        Ok(graded)
    }

    fn notes(
        &self,
        comparison: &Comparison<'_, Feedback<'_>>,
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
        let is_worth_a_cell =
            |note: &&AnswerNote| !matches!(note, AnswerNote::CheckedColumns { .. });
        notes.extend(of_reading.filter(is_worth_a_cell).cloned().map(SubmissionNote::Reading));
        notes
    }
}

/// The failures of one submission, in each form that some report wants them in.
pub struct Feedback<'a> {
    grader: &'a Grader<'a>,
    details: Option<FindingsTable>,
    failures: Option<Vec<FailedAnswer>>,
    statistics: Statistics,
}

impl<'a> Feedback<'a> {
    fn new(grader: &'a Grader<'a>, answers: Option<&AnswerFile<'_>>) -> Feedback<'a> {
        let settings = grader.settings;
        let style =
            TableStyle::Data { kind: OutputKind::Csv, verbatim: settings.compare.read.verbatim };
        let table = || FindingsTable::new(style, &grader.boards.added_columns(answers));
        Feedback {
            grader,
            details: settings.details.is_some().then(table),
            failures: settings.lists_boards().then(Vec::new),
            statistics: Statistics::default(),
        }
    }
}

impl Findings for Feedback<'_> {
    fn add(&mut self, finding: Finding<'_>) -> Result<(), Diagnostic> {
        let Grader { questions, settings, solver, .. } = self.grader;
        if settings.compare.wants_statistics {
            self.statistics.add(&finding);
        }
        if finding.ruling.is_ok() || finding.row > questions.len() as u64 + LISTED_SURPLUS {
            return Ok(());
        }
        if let Some(details) = &mut self.details {
            if finding.row <= settings.boards_shown_to_students() {
                details.add(&finding);
            } else {
                details.add_verdict_only(&finding);
            }
        }
        if let Some(failures) = &mut self.failures {
            let replay = settings.html.as_ref().and_then(|_| Replay::of(&finding, solver));
            failures.push(FailedAnswer::new(&finding, replay));
        }
        Ok(())
    }

    fn wants_verdicts(&self) -> bool {
        self.grader.settings.compare.answers.wordings.is_none()
    }

    fn wants_right_answers(&self) -> bool {
        self.grader.settings.compare.wants_statistics
    }

    fn shows_optimum(&self) -> bool {
        self.details.is_some()
    }
}
