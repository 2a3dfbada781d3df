//! `tilebatch judge`: `check` as an online judge's output checker.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::error::CommandError;
use crate::app::diagnostic::Diagnostic;
use crate::app::grading::answers::{AnswerFile, BoardsSummary};
use crate::app::grading::asking;
use crate::app::grading::asking::{BoardsFile, CompareOptions};
use crate::app::grading::judging::{
    Answers, Comparison, Finding, Findings, HintSearches, QuestionList,
};
use crate::app::io::{Source, is_standard_stream};
use crate::app::pipeline::Context;
use crate::puzzle::engine::Solver;
use crate::verdict::{Rules, Ruling, Verdict};

/// A file may have this many bytes, and `BYTES_PER_BOARD` more for each board.
const BYTES_TO_SPARE: u64 = 64 << 20;
const BYTES_PER_BOARD: u64 = 4096;
/// An answer takes two lines at most, so a file with this many more has some too many for sure.
const LINES_TO_SPARE: usize = 1000;

pub struct Settings {
    pub input: PathBuf,
    pub submission: PathBuf,
    /// True if the submitted program makes its own output file, and so is to blame if there is
    /// none.
    pub submission_may_be_missing: bool,
    pub key: Option<PathBuf>,
    pub compare: CompareOptions,
}

/// The outcome for a submission. It holds nothing from the submission, because some judges read
/// scores out of their messages.
pub enum Decision {
    Accepted { answers: u64 },
    Rejected { row: u64, verdict: Verdict },
    Unreadable,
    NoOutput,
}

/// Decides on the submission. An error is the judge's own failure.
pub fn run(settings: &Settings, context: &Context<'_>) -> Result<Decision, Diagnostic> {
    let options = &settings.compare;
    let mut boards = BoardsFile::open(&settings.input, options)?;
    let questions = asking::collect(context, &mut boards, options, false)?;
    if questions.is_empty() {
        return Err(Diagnostic::at_path(&settings.input, CommandError::NoBoards));
    }
    let expected = BoardsSummary {
        boards: Some(questions.len() as u64),
        most_bytes: Some(BYTES_TO_SPARE + BYTES_PER_BOARD * questions.len() as u64),
        most_entries: Some(2 * questions.len() + LINES_TO_SPARE),
        has_several: questions.len() > 1,
        ..boards.summary(options)
    };
    let options = &CompareOptions { answers: boards.answer_options.clone(), ..options.clone() };
    let mut judge = Judge { options, solver: context.solver, questions, expected };
    if let Some(key) = &settings.key {
        judge.check_key(key, boards.has_goals())?;
    }

    let submission = &settings.submission;
    if !is_standard_stream(submission)
        && let Err(error) = submission.metadata()
    {
        if settings.submission_may_be_missing && error.kind() == ErrorKind::NotFound {
            return Ok(Decision::NoOutput);
        }
        return Err(Diagnostic::at_path(submission, error));
    }
    let comparison = judge.compare(submission, options.rules)?;
    if comparison.answers.failure().is_some() {
        return Ok(Decision::Unreadable);
    }
    match comparison.findings {
        FirstFailures { certain: Some(FailedRow { row, ruling }), .. } => {
            Ok(Decision::Rejected { row, verdict: ruling.verdict })
        }
        FirstFailures { unknown_row: Some(row), .. } => {
            Err(Diagnostic::general(CommandError::CannotJudge { row }))
        }
        _ => Ok(Decision::Accepted { answers: judge.questions.len() as u64 }),
    }
}

struct Judge<'a> {
    options: &'a CompareOptions,
    solver: &'a Solver,
    questions: QuestionList,
    expected: BoardsSummary,
}

impl<'a> Judge<'a> {
    fn compare(
        &mut self,
        path: &Path,
        rules: Rules,
    ) -> Result<Comparison<'a, FirstFailures>, Diagnostic> {
        let file = Source::open(path, self.options.for_answers())
            .and_then(|source| AnswerFile::open(source, &self.options.answers, &self.expected));
        let mut comparison = Comparison::new(
            Answers::of(file),
            rules,
            self.options.any_notation,
            FirstFailures::default(),
        );
        comparison.take(&mut self.questions.questions())?;
        comparison.finish(self.solver)?.record_in(&mut self.questions);
        Ok(comparison)
    }

    /// Fails if the answer key is wrong. A key may hold counts even where submissions must hold
    /// paths.
    fn check_key(&mut self, path: &Path, boards_have_goals: bool) -> Result<(), Diagnostic> {
        let mut comparison =
            self.compare(path, Rules { require_path: false, ..self.options.rules })?;
        if let Some(error) = comparison.answers.failure() {
            return Err(error.clone());
        }
        let Some(FailedRow { row, ruling }) = comparison.findings.certain.take() else {
            return Ok(());
        };
        let explanation = comparison.explain(&HintSearches::new(self.solver), boards_have_goals);
        Err(Diagnostic::at_path(
            path,
            CommandError::WrongKey { row, ruling: ruling.into(), explanation },
        ))
    }
}

#[derive(Default)]
struct FirstFailures {
    /// The first answer that is surely not right.
    certain: Option<FailedRow>,
    /// The first answer that our own search could not settle.
    unknown_row: Option<u64>,
}

struct FailedRow {
    row: u64,
    ruling: Ruling,
}

impl Findings for FirstFailures {
    const MOST_SURPLUS: u64 = 1;

    fn add(&mut self, Finding { row, ruling, .. }: Finding<'_>) -> Result<(), Diagnostic> {
        if ruling.verdict == Verdict::Unknown {
            self.unknown_row.get_or_insert(row);
        } else {
            self.certain.get_or_insert(FailedRow { row, ruling });
        }
        Ok(())
    }

    fn wants_right_answers(&self) -> bool {
        false
    }

    fn shows_optimum(&self) -> bool {
        false
    }
}
