//! Answers from a program, which is run once for each board.

use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use super::error::AskingError;
use super::options::CompareOptions;
use crate::app::diagnostic::Diagnostic;
use crate::app::grading::answers::{
    AnswerOptions, SubmittedAnswer, flawed_answer, read_whole_text,
};
use crate::app::grading::judging::{Question, QuestionList};
use crate::app::grading::program::{Program, RunFailure};
use crate::syntax::answer::Flaw;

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
        let work = || -> io::Result<Vec<(usize, TimedAnswer)>> {
            let mut found = Vec::new();
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let is_wanted = index < end.load(Ordering::Relaxed);
                let Some(question) = questions.get(index).filter(|_| is_wanted) else {
                    return Ok(found);
                };
                let answer =
                    self.answer(&question).inspect_err(|_| end.store(0, Ordering::Relaxed))?;
                if self.stops_at_failure && self.has_failed(&question, &answer.submitted) {
                    end.fetch_min(index + 1, Ordering::Relaxed);
                }
                found.push((index, answer));
            }
        };
        // These threads only wait for programs, so they are not taken from the searches' pool.
        let found = std::thread::scope(|scope| -> io::Result<_> {
            let spawn = |_| std::thread::Builder::new().spawn_scoped(scope, work);
            let threads: Vec<_> =
                (1..self.jobs.min(questions.len())).map_while(|job| spawn(job).ok()).collect();
            let mut found = work()?;
            for thread in threads {
                found.extend(thread.join().expect("a worker does not panic")?);
            }
            Ok(found)
        });
        let mut found =
            found.map_err(|error| Diagnostic::general(AskingError::CannotRun(error.into())))?;
        found.sort_unstable_by_key(|&(index, _)| index);
        found.truncate(end.into_inner());
        Ok(found.into_iter().map(|(_, answer)| answer).collect())
    }

    fn answer(&self, question: &Question) -> io::Result<TimedAnswer> {
        if question.problem.is_some() {
            return Ok(TimedAnswer::default());
        }
        let ran = self.program.run(&question.typed, self.folder)?;
        let submitted = match ran.failure {
            Some(failure @ RunFailure::TimedOut(_)) => {
                flawed_answer(&ran.output, Flaw::TimedOut(failure.to_string()))
            }
            Some(failure) => flawed_answer(&ran.output, Flaw::Crashed(failure.to_string())),
            None => read_whole_text(
                &ran.output,
                question.puzzle(),
                self.answer_options,
                Some("<output>"),
            ),
        };
        Ok(TimedAnswer { submitted, time: ran.time })
    }

    fn has_failed(&self, question: &Question, submitted: &SubmittedAnswer) -> bool {
        // Until the notation is chosen, no path can be said to fail.
        let can_be_judged = !self.options.any_notation || submitted.answer.paths().is_empty();
        can_be_judged && !self.options.rules.may_pass(&question.case, &submitted.answer)
    }
}
