//! Gets a submission's answers, by reading its files or by building and running its program.

use std::collections::HashSet;
use std::path::PathBuf;
use std::time::Duration;

use super::settings::Settings;
use super::submissions::{Submission, Work, drop_top_folder, only_top_folder, with_zips_opened};
use crate::app::diagnostic::Diagnostic;
use crate::app::grading::answers::{AnswerFile, BoardsSummary, SubmittedAnswer};
use crate::app::grading::asking::{
    AnswerFinder, BoardSet, FailedBuild, FoundAnswers, ProgramRuns, SubmissionNote, cannot_run,
};
use crate::app::grading::judging::Answers;
use crate::app::grading::program::{Program, Scratch};
use crate::app::io::{FileCause, TreeFile, create_folder};
use crate::syntax::answer::Flaw;

/// A file for all the boards may have this many bytes, and `BYTES_PER_BOARD` more for each.
const BYTES_TO_SPARE: u64 = 4 << 20;
const BYTES_PER_BOARD: u64 = 4096;
/// A submission is copied for its program to run in only if it is within these.
const LARGEST_COPY: u64 = 256 << 20;
const MOST_FILES_COPIED: usize = 20_000;

/// Gets the answers out of a submission.
pub struct AnswerCollector<'a> {
    settings: &'a Settings,
    boards: &'a BoardSet,
    finder: AnswerFinder<'a>,
    expected: BoardsSummary,
    most_bytes: u64,
    jobs: usize,
}

pub struct CollectedAnswers<'a> {
    pub answers: Answers<'a>,
    pub notes: Vec<SubmissionNote>,
    /// How long the program took on each board, if one was run.
    pub times: Vec<Duration>,
}

impl<'a> AnswerCollector<'a> {
    pub fn new(settings: &'a Settings, boards: &'a BoardSet, jobs: usize) -> AnswerCollector<'a> {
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
    pub fn collect(&self, submission: &Submission) -> Result<CollectedAnswers<'a>, Diagnostic> {
        let mut notes = Vec::new();
        let files = match &submission.work {
            Work::Files(files) => {
                with_zips_opened(files, self.settings.compare.read.encoding, &mut notes)
            }
            Work::File(_) | Work::Here => Ok(submission.files().into()),
        };
        let mut collected = match (files, &self.settings.compare.program, &submission.work) {
            (Err(cause), ..) => CollectedAnswers::unreadable(submission, cause),
            (Ok(files), None, work) => self.read(work, &files),
            (Ok(_), Some(program), Work::Here) => self.run(program, submission, None)?,
            (Ok(files), Some(program), _) => {
                self.run_copy(program, submission, files.into_owned())?
            }
        };
        collected.notes.append(&mut notes);
        Ok(collected)
    }

    fn run_copy(
        &self,
        program: &Program,
        submission: &Submission,
        mut files: Vec<TreeFile>,
    ) -> Result<CollectedAnswers<'a>, Diagnostic> {
        if files.iter().all(TreeFile::is_empty_folder) {
            return Ok(CollectedAnswers {
                notes: vec![SubmissionNote::NothingHandedIn],
                ..CollectedAnswers::of(Answers::OneEach([].into()))
            });
        }
        while self.settings.unwraps && only_top_folder(&files).is_some() {
            drop_top_folder(&mut files);
        }
        let copy = Scratch::new().map_err(cannot_run)?;
        if let Err(cause) = copy_into(&copy, &files) {
            return Ok(CollectedAnswers::unreadable(submission, cause));
        }
        let mut collected = self.run(program, submission, Some(&copy))?;
        let has_failed = |submitted: &SubmittedAnswer| {
            matches!(submitted.answer.flaw, Some(Flaw::Crashed(_) | Flaw::Unbuilt(_)))
        };
        if let (Some(folder), Answers::OneEach(answers)) =
            (only_top_folder(&files), &collected.answers)
            && answers.iter().all(has_failed)
        {
            collected.notes.push(SubmissionNote::InOneFolder(folder.to_owned()));
        }
        Ok(collected)
    }

    /// Makes the folder for a submission's outputs, if those are kept, and returns each board's file.
    fn output_files(&self, submission: &Submission) -> Result<Option<Vec<PathBuf>>, Diagnostic> {
        let Some(root) = &self.settings.saved_output else { return Ok(None) };
        let folder = root.join(submission.folder_name());
        create_folder(&folder)?;
        let BoardSet { questions, stems, .. } = self.boards;
        let stems = HashSet::<String>::from_iter(stems.iter().map(|(_, stem)| stem.to_lowercase()));
        let stem = |index: usize| match stems.len() == questions.len() {
            true => self.boards.stems[index].1.clone(),
            false => (index + 1).to_string(),
        };
        Ok(Some((0..questions.len()).map(|index| folder.join(stem(index) + ".out")).collect()))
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
        submission: &Submission,
        copy: Option<&Scratch>,
    ) -> Result<CollectedAnswers<'a>, Diagnostic> {
        // Runs in one copy could spoil each other's files, so there it is the submissions that run side by side.
        let jobs = if copy.is_some() { 1 } else { self.jobs };
        let failed_build = FailedBuild::of(program, copy.map(Scratch::path))?;
        let output_files = self.output_files(submission)?;
        let runs = ProgramRuns {
            program,
            folder: copy.map(Scratch::path),
            jobs,
            options: &self.settings.compare,
            answer_options: &self.boards.files.first.answer_options,
            stops_at_failure: false,
            failed_build: failed_build.as_ref(),
            output_files: output_files.as_deref(),
        };
        let timed = runs.answers(&self.boards.questions)?;
        let times = timed.iter().map(|answer| answer.time).collect();
        let answers = Answers::OneEach(timed.into_iter().map(|answer| answer.submitted).collect());
        let notes = Vec::from_iter(failed_build.map(SubmissionNote::Unbuilt));
        Ok(CollectedAnswers { answers, notes, times })
    }
}

impl<'a> CollectedAnswers<'a> {
    fn unreadable(submission: &Submission, cause: FileCause) -> CollectedAnswers<'a> {
        CollectedAnswers::of(Answers::Unreadable(Diagnostic::in_file(&submission.name, cause)))
    }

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
