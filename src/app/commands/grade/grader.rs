//! Grades one submission: gets its answers by reading its files or running its program, judges
//! them, and writes its own reports.

use std::time::Duration;

use super::settings::Settings;
use super::submissions::{Submission, Work, with_zips_opened};
use crate::app::diagnostic::{Diagnostic, Message};
use crate::app::grading::answers::{AnswerFile, AnswerNote, BoardsSummary};
use crate::app::grading::asking::{
    AnswerFinder, AskingError, BoardSet, BoardsFile, FoundAnswers, ProgramRuns, SubmissionNote,
};
use crate::app::grading::judging::{
    Answers, Comparison, Finding, Findings, HintSearches, QuestionList, Searches, Statistics,
};
use crate::app::grading::program::{Program, Scratch};
use crate::app::grading::report;
use crate::app::grading::report::{FailedAnswer, FindingsTable, Graded};
use crate::app::io::{FileCause, Output, TreeFile};
use crate::app::pipeline::Context;
use crate::app::write::{OutputKind, TableStyle};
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
            statistics: comparison.findings.statistics,
            failures: comparison.findings.failures.unwrap_or_default(),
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
        let Grader { questions, settings, .. } = self.grader;
        if settings.compare.wants_statistics {
            self.statistics.add(&finding);
        }
        if finding.ruling.is_ok() || finding.row > questions.len() as u64 + LISTED_SURPLUS {
            return Ok(());
        }
        if let Some(details) = &mut self.details {
            details.add(&finding);
        }
        if let Some(failures) = &mut self.failures {
            let mut moves = None;
            if let Some(question) = finding.question
                && !matches!(finding.ruling.verdict, Verdict::Malformed | Verdict::Invalid)
            {
                moves = finding.rules.legal_moves(&question.case, &finding.submitted.answer);
            }
            failures.push(FailedAnswer::new(&finding, finding.detail(), moves));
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

/// A file for all the boards may have this many bytes, and `BYTES_PER_BOARD` more for each.
const BYTES_TO_SPARE: u64 = 4 << 20;
const BYTES_PER_BOARD: u64 = 4096;
/// A submission is copied for its program to run in only if it is within these.
const LARGEST_COPY: u64 = 256 << 20;
const MOST_FILES_COPIED: usize = 20_000;

/// Gets the answers out of a submission.
struct AnswerCollector<'a> {
    settings: &'a Settings,
    boards: &'a BoardSet,
    finder: AnswerFinder<'a>,
    expected: BoardsSummary,
    most_bytes: u64,
    jobs: usize,
}

struct CollectedAnswers<'a> {
    answers: Answers<'a>,
    notes: Vec<SubmissionNote>,
    /// How long the program took on each board, if one was run.
    times: Vec<Duration>,
}

impl<'a> AnswerCollector<'a> {
    fn new(settings: &'a Settings, boards: &'a BoardSet, jobs: usize) -> AnswerCollector<'a> {
        let count = boards.questions.len() as u64;
        let most_bytes = BYTES_TO_SPARE + BYTES_PER_BOARD * count;
        let expected = BoardsSummary {
            boards: Some(count),
            has_several: count > 1,
            most_bytes: Some(most_bytes),
            ..boards.files.summary(&settings.compare)
        };
        let finder = AnswerFinder::new(boards, &settings.compare, settings.answer_files.as_ref());
        AnswerCollector { settings, boards, finder, expected, most_bytes, jobs }
    }

    /// Returns the submission's answers, with whatever is wrong with it among them. An error is our
    /// own.
    fn collect(&self, submission: &Submission) -> Result<CollectedAnswers<'a>, Diagnostic> {
        let unreadable = |cause| {
            CollectedAnswers::of(Answers::Unreadable(Diagnostic::in_file(&submission.name, cause)))
        };
        let files = match &submission.work {
            Work::Files(files) => with_zips_opened(files),
            Work::File(_) | Work::Here => Ok(submission.files().into()),
        };
        let files = match files {
            Ok(files) => files,
            Err(cause) => return Ok(unreadable(cause)),
        };
        let Some(program) = &self.settings.compare.program else {
            return Ok(self.read(&submission.work, &files));
        };
        if let Work::Here = submission.work {
            return self.run(program, None);
        }
        if files.iter().all(TreeFile::is_empty_folder) {
            return Ok(CollectedAnswers {
                notes: vec![SubmissionNote::NothingHandedIn],
                ..CollectedAnswers::of(Answers::OneEach([].into()))
            });
        }
        let copy = Scratch::new()
            .map_err(|error| Diagnostic::general(AskingError::CannotRun(error.into())))?;
        match copy_into(&copy, &files) {
            Ok(()) => self.run(program, Some(&copy)),
            Err(cause) => Ok(unreadable(cause)),
        }
    }

    fn read(&self, work: &Work, files: &[TreeFile]) -> CollectedAnswers<'a> {
        let mut notes = Vec::new();
        let found = match work {
            Work::File(file) => FoundAnswers::AllBoards(
                file.open(self.settings.compare.for_answers(), self.most_bytes),
            ),
            Work::Files(_) | Work::Here => self.finder.find(files, self.most_bytes, &mut notes),
        };
        let answers = match found {
            FoundAnswers::OneEach(answers) => Answers::OneEach(answers.into()),
            FoundAnswers::AllBoards(Err(error)) => Answers::Unreadable(error),
            FoundAnswers::AllBoards(Ok(source)) => {
                if source.len == Some(0) {
                    notes.push(SubmissionNote::Empty);
                }
                Answers::of(AnswerFile::open(
                    source,
                    &self.boards.files.first.answer_options,
                    &self.expected,
                ))
            }
        };
        CollectedAnswers { notes, ..CollectedAnswers::of(answers) }
    }

    fn run(
        &self,
        program: &Program,
        copy: Option<&Scratch>,
    ) -> Result<CollectedAnswers<'a>, Diagnostic> {
        // Runs in one copy could spoil each other's files, so there it is the submissions that run side by side.
        let jobs = if copy.is_some() { 1 } else { self.jobs };
        let runs = ProgramRuns {
            program,
            folder: copy.map(Scratch::path),
            jobs,
            options: &self.settings.compare,
            answer_options: &self.boards.files.first.answer_options,
            stops_at_failure: false,
        };
        let timed = runs.answers(&self.boards.questions)?;
        let times = timed.iter().map(|answer| answer.time).collect();
        let answers = Answers::OneEach(timed.into_iter().map(|answer| answer.submitted).collect());
        Ok(CollectedAnswers { times, ..CollectedAnswers::of(answers) })
    }
}

impl<'a> CollectedAnswers<'a> {
    fn of(answers: Answers<'a>) -> CollectedAnswers<'a> {
        CollectedAnswers { answers, notes: Vec::new(), times: Vec::new() }
    }
}

fn copy_into(copy: &Scratch, files: &[TreeFile]) -> Result<(), FileCause> {
    if files.len() > MOST_FILES_COPIED {
        return Err(FileCause::TooManyEntries(MOST_FILES_COPIED));
    }
    if files.iter().map(|file| file.len).sum::<u64>() > LARGEST_COPY {
        return Err(FileCause::UnpacksTooLarge(LARGEST_COPY));
    }
    files.iter().try_for_each(|file| file.copy_into(copy.path()))
}
