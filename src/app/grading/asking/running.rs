//! Answers from a program, which is run once for each board.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use super::error::AskingError;
use super::options::CompareOptions;
use crate::app::diagnostic::Diagnostic;
use crate::app::grading::answers::{
    AnswerOptions, SubmittedAnswer, flawed_answer, read_whole_text,
};
use crate::app::grading::judging::{Question, QuestionList};
use crate::app::grading::program::{Program, Ran, RunFailure};
use crate::app::io::Output;
use crate::syntax::answer::Flaw;
use crate::syntax::text;

/// How a program is run on a list of boards.
pub struct ProgramRuns<'a> {
    pub program: &'a Program,
    /// The folder in which the program runs, if not the current one.
    pub folder: Option<&'a Path>,
    pub jobs: usize,
    pub options: &'a CompareOptions,
    pub answer_options: &'a AnswerOptions,
    /// True if boards after one that has plainly failed are not run.
    pub stops_at_failure: bool,
    /// The build, if it has failed. Nothing is run then.
    pub failed_build: Option<&'a FailedBuild>,
    /// Where each board's output is to be kept, if it is.
    pub output_files: Option<&'a [PathBuf]>,
}

/// A build that has failed.
#[derive(Clone, Debug)]
pub struct FailedBuild {
    /// How it ended, in words.
    pub ending: String,
    /// The start of what it printed, with any control characters escaped.
    pub log: String,
}

impl FailedBuild {
    /// Builds the program, if it has a build, and returns what is to be said if that fails.
    pub fn of(program: &Program, folder: Option<&Path>) -> Result<Option<FailedBuild>, Diagnostic> {
        const LOGGED_BYTES: usize = 2000;
        let Some(Ran { output, failure: Some(failure), .. }) =
            program.build(folder).map_err(cannot_run)?
        else {
            return Ok(None);
        };
        let log = String::from_utf8_lossy(&output[..output.len().min(LOGGED_BYTES)]);
        Ok(Some(FailedBuild {
            ending: failure.to_string().replacen("the program", "the build", 1),
            log: Vec::from_iter(log.trim_end().lines().map(text::escaped)).join("\n"),
        }))
    }
}

pub fn cannot_run(error: io::Error) -> Diagnostic {
    Diagnostic::general(AskingError::CannotRun(error.into()))
}

#[derive(Default)]
pub struct TimedAnswer {
    pub submitted: SubmittedAnswer,
    pub time: Duration,
}

impl ProgramRuns<'_> {
    /// Returns the answers in the order of the questions. None is left out before the first
    /// failure.
    pub fn answers(&self, questions: &QuestionList) -> Result<Vec<TimedAnswer>, Diagnostic> {
        let (next, end) = (AtomicUsize::new(0), AtomicUsize::new(questions.len()));
        let work = || -> Result<Vec<(usize, TimedAnswer)>, Diagnostic> {
            let mut found = Vec::new();
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let is_wanted = index < end.load(Ordering::Relaxed);
                let Some(question) = questions.get(index).filter(|_| is_wanted) else {
                    return Ok(found);
                };
                let answer = self
                    .answer(index, &question)
                    .inspect_err(|_| end.store(0, Ordering::Relaxed))?;
                if self.stops_at_failure && self.has_failed(&question, &answer.submitted) {
                    end.fetch_min(index + 1, Ordering::Relaxed);
                }
                found.push((index, answer));
            }
        };
        // These threads only wait for programs, so they are not taken from the searches' pool.
        let found = std::thread::scope(|scope| -> Result<_, Diagnostic> {
            let spawn = |_| std::thread::Builder::new().spawn_scoped(scope, work);
            let threads: Vec<_> =
                (1..self.jobs.min(questions.len())).map_while(|job| spawn(job).ok()).collect();
            let mut found = work()?;
            for thread in threads {
                found.extend(thread.join().expect("a worker does not panic")?);
            }
            Ok(found)
        });
        let mut found = found?;
        found.sort_unstable_by_key(|&(index, _)| index);
        found.truncate(end.into_inner());
        Ok(found.into_iter().map(|(_, answer)| answer).collect())
    }

    fn answer(&self, index: usize, question: &Question) -> Result<TimedAnswer, Diagnostic> {
        if question.problem.is_some() {
            return Ok(TimedAnswer::default());
        }
        if let Some(FailedBuild { ending, log }) = self.failed_build {
            self.save(index, &without_answer(ending, log.as_bytes()))?;
            let log = if index == 0 { log.as_bytes() } else { b"" };
            let submitted = flawed_answer(log, Flaw::Unbuilt(ending.clone()));
            return Ok(TimedAnswer { submitted, time: Duration::ZERO });
        }
        let ran = self.program.run(&question.typed, self.folder).map_err(cannot_run)?;
        match &ran.failure {
            _ if self.output_files.is_none() => {}
            Some(failure) => {
                self.save(index, &without_answer(&failure.to_string(), &ran.output))?
            }
            None if ran.lacks_output => {
                self.save(index, &without_answer("no file was written", b""))?
            }
            None => self.save(index, &ran.output)?,
        }
        let submitted = match ran.failure {
            Some(failure @ RunFailure::TimedOut(_)) => {
                flawed_answer(&ran.output, Flaw::TimedOut(failure.to_string()))
            }
            Some(failure) => flawed_answer(&ran.output, Flaw::Crashed(failure.to_string())),
            None if ran.lacks_output => SubmittedAnswer::default(),
            None => read_whole_text(
                &ran.output,
                question.puzzle(),
                self.answer_options,
                Some("<output>"),
            ),
        };
        Ok(TimedAnswer { submitted, time: ran.time })
    }

    fn save(&self, index: usize, output: &[u8]) -> Result<(), Diagnostic> {
        self.output_files.map_or(Ok(()), |files| Output::write_file(Some(&files[index]), output))
    }

    fn has_failed(&self, question: &Question, submitted: &SubmittedAnswer) -> bool {
        // Until the notation is chosen, no path can be said to fail.
        let can_be_judged = !self.options.any_notation || submitted.answer.paths().is_empty();
        can_be_judged && !self.options.rules.may_pass(&question.case, &submitted.answer)
    }
}

/// Returns what is kept of a run whose output does not count. That becomes comments, so that it
/// cannot pass when the file is graded.
fn without_answer(cause: &str, output: &[u8]) -> Vec<u8> {
    let lines = [cause.as_bytes()].into_iter().chain(text::lines(output));
    let comments = lines.flat_map(|line| [b"# ", line, b"\n"].concat());
    b"Error\n".iter().copied().chain(comments).collect()
}
