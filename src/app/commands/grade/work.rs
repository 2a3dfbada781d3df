//! Gets the answers out of one submission, by reading its files or by running its program.

use std::time::Duration;

use super::settings::Settings;
use super::submissions::{Submission, Work, with_zips_opened};
use crate::app::diagnostic::Diagnostic;
use crate::app::grading::answers::{AnswerFile, BoardsSummary};
use crate::app::grading::asking::AskingError;
use crate::app::grading::asking::SubmissionNote;
use crate::app::grading::asking::{AnswerFinder, BoardSet, HandedIn, Runs};
use crate::app::grading::judging::Answers;
use crate::app::grading::program::{Program, Scratch};
use crate::app::io::{FileCause, TreeFile};

/// A file for all the boards may have this many bytes, and `BYTES_PER_BOARD` more for each.
const BYTES_TO_SPARE: u64 = 4 << 20;
const BYTES_PER_BOARD: u64 = 4096;
/// A submission is copied for its program to run in only if it is within these.
const LARGEST_COPY: u64 = 256 << 20;
const MOST_FILES_COPIED: usize = 20_000;

pub struct Collector<'a> {
    settings: &'a Settings,
    boards: &'a BoardSet,
    finder: AnswerFinder<'a>,
    expected: BoardsSummary,
    most_bytes: u64,
    jobs: usize,
}

pub struct Collected<'a> {
    pub answers: Answers<'a>,
    pub notes: Vec<SubmissionNote>,
    /// How long the program took on each board, if one was run.
    pub times: Vec<Duration>,
}

impl<'a> Collector<'a> {
    pub fn new(settings: &'a Settings, boards: &'a BoardSet, jobs: usize) -> Collector<'a> {
        let count = boards.questions.len() as u64;
        let most_bytes = BYTES_TO_SPARE + BYTES_PER_BOARD * count;
        let expected = BoardsSummary {
            boards: Some(count),
            most_bytes: Some(most_bytes),
            ..boards.files.expected(&settings.compare)
        };
        let finder = AnswerFinder::new(boards, &settings.compare, settings.answer_files.as_ref());
        Collector { settings, boards, finder, expected, most_bytes, jobs }
    }

    /// Whatever is wrong with the submission goes into its answers. An error is our own.
    pub fn collect(&self, submission: &Submission) -> Result<Collected<'a>, Diagnostic> {
        let unreadable = |cause| {
            Collected::of(Answers::Unreadable(Diagnostic::in_file(&submission.name, cause).into()))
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
            return Ok(Collected {
                notes: vec![SubmissionNote::NothingHandedIn],
                ..Collected::of(Answers::OneEach([].into()))
            });
        }
        let copy = Scratch::new()
            .map_err(|error| Diagnostic::general(AskingError::CannotRun(error.into())))?;
        match copy_into(&copy, &files) {
            Ok(()) => self.run(program, Some(&copy)),
            Err(cause) => Ok(unreadable(cause)),
        }
    }

    fn read(&self, work: &Work, files: &[TreeFile]) -> Collected<'a> {
        let mut notes = Vec::new();
        let handed_in = match work {
            Work::File(file) => {
                HandedIn::AllBoards(file.open(self.settings.compare.for_answers(), self.most_bytes))
            }
            Work::Files(_) | Work::Here => self.finder.find(files, self.most_bytes, &mut notes),
        };
        let answers = match handed_in {
            HandedIn::OneEach(answers) => Answers::OneEach(answers.into()),
            HandedIn::AllBoards(Err(error)) => Answers::Unreadable(error.into()),
            HandedIn::AllBoards(Ok(source)) => {
                notes.extend(if source.len == Some(0) {
                    Some(SubmissionNote::Empty)
                } else {
                    None
                });
                Answers::of(AnswerFile::open(
                    source,
                    &self.boards.files.first.answer_options,
                    &self.expected,
                ))
            }
        };
        Collected { notes, ..Collected::of(answers) }
    }

    fn run(&self, program: &Program, copy: Option<&Scratch>) -> Result<Collected<'a>, Diagnostic> {
        // Runs in one copy could spoil each other's files, so there it is the submissions that run side by side.
        let jobs = if copy.is_some() { 1 } else { self.jobs };
        let runs = Runs {
            program,
            folder: copy.map(Scratch::path),
            jobs,
            options: &self.settings.compare,
            stops_at_failure: false,
        };
        let timed = runs.answers(&self.boards.questions)?;
        let times = timed.iter().map(|answer| answer.time).collect();
        let answers = Answers::OneEach(timed.into_iter().map(|answer| answer.submitted).collect());
        Ok(Collected { times, ..Collected::of(answers) })
    }
}

impl<'a> Collected<'a> {
    fn of(answers: Answers<'a>) -> Collected<'a> {
        Collected { answers, notes: Vec::new(), times: Vec::new() }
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
