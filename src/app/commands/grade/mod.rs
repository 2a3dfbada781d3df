//! `tilebatch grade`: many sets of answers to the same boards, which are solved once.

mod collector;
mod grader;
mod settings;
mod submissions;

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

pub use settings::{Format, RosterFile, Settings};

use super::error::CommandError;
use crate::app::diagnostic::{Diagnostic, display_name};
use crate::app::grading::asking::{BoardFiles, BoardSet};
use crate::app::grading::course::{Filled, Mark, Roster};
use crate::app::grading::judging::{QuestionList, Searches, Statistics};
use crate::app::grading::report;
use crate::app::grading::report::Graded;
use crate::app::io::{Output, create_folder};
use crate::app::pipeline::Context;
use crate::app::write::{OutputKind, TableStyle};
use crate::verdict::{Score, Verdict};
use grader::{Grader, PendingGrade};
use settings::{Outputs, stale_pages};
use submissions::Submission;

/// The whole class together.
#[derive(Default)]
pub struct Summary {
    pub score: Score,
    pub statistics: Statistics,
    pub roster: Option<Filled>,
    /// What full marks are worth, and the roster's maximum, if the two differ.
    pub other_maximum: Option<[f64; 2]>,
    pub class: Vec<Graded>,
    /// The pages among the details that still show an earlier run's scores.
    pub stale_pages: Vec<PathBuf>,
}

pub fn run(settings: &Settings, context: &Context<'_>) -> Result<Summary, Diagnostic> {
    let files = BoardFiles::open(&settings.boards, None, &settings.compare)?;
    let outputs = Outputs::new(settings, &files.paths);
    let mut submissions = submissions::list(settings, &outputs)?;
    if settings.format.is_for_one_submission() && submissions.len() != 1 {
        return Err(Diagnostic::general(CommandError::NeedsOneSubmission(submissions.len())));
    }
    let report_stems = submissions.iter().map(|submission| submission.report_stem.as_str());
    outputs.check_apart_from(report_stems, submissions.iter().flat_map(Submission::files))?;
    // These come first, so that a wrong path or column is found before the work is done.
    let roster = settings.roster.as_ref().map(read_roster).transpose()?;
    for student in submissions.iter_mut().filter_map(|submission| submission.student.as_mut()) {
        student.name_in_roster =
            roster.as_ref().and_then(|it| it.name_of(&student.id)).map(str::to_owned);
    }
    let mut output = Output::create(settings.output.as_deref())?;
    if let Some(folder) = &settings.details {
        create_folder(folder)?;
    }
    let page = settings.html.as_deref().map(|path| Output::create(Some(path))).transpose()?;

    context.start_threads()?;
    let boards = BoardSet::solve(files, context, &settings.compare, settings.lists_boards())?;
    let grader = Grader::new(settings, &boards, context);
    let class = grade_all(&grader, &submissions, context)?;
    context.console.end();

    if let Some(wordings) = &settings.compare.answers.wordings {
        output.write(&wordings.report(table_style(settings)))?;
        output.finish()?;
        return Ok(Summary::default());
    }

    let filled = roster.as_ref().map(|roster| fill_roster(roster, &class));
    // Standard output comes last, since its reader may have gone.
    if let Some(mut page) = page {
        let absent = filled.as_ref().map_or(&[][..], |filled| &filled.only_in_roster);
        page.write(grader.pages.of_class(&class, absent).as_bytes())?;
        page.finish()?;
    }
    match &filled {
        Some(filled) => output.write(&filled.bytes)?,
        None => output.write(&main_report(settings, &class, &boards.questions))?,
    }
    output.finish()?;
    // Gradescope has its results in any case, but a whole class's folder is the caller's mistake.
    if let ([only], Format::Gradescope) = (&class[..], settings.format)
        && only.is_many_submissions()
    {
        return Err(Diagnostic::general(CommandError::NeedsOneSubmission(only.unpaired_files)));
    }

    let full_marks = settings.scale.points.unwrap_or(boards.questions.len() as f64);
    let maximum = roster.and_then(|roster| roster.maximum).filter(|&it| it != full_marks);
    let mut summary = Summary {
        roster: filled,
        other_maximum: maximum.map(|maximum| [full_marks, maximum]),
        stale_pages: stale_pages(settings, submissions.iter().map(|it| it.report_stem.as_str())),
        ..Summary::default()
    };
    for graded in &class {
        summary.score.absorb(&graded.score);
        summary.statistics.absorb(&graded.statistics);
    }
    Ok(Summary { class, ..summary })
}

fn read_roster(RosterFile { path, grade_column }: &RosterFile) -> Result<Roster, Diagnostic> {
    let bytes = std::fs::read(path).map_err(|error| Diagnostic::at_path(path, error))?;
    Roster::parse(bytes, grade_column).map_err(|error| {
        Diagnostic::at_line(&display_name(path), error.line, CommandError::Roster(error.cause))
    })
}

fn fill_roster(roster: &Roster, class: &[Graded]) -> Filled {
    let points: Vec<String> = class
        .iter()
        .map(|graded| graded.points.clone().unwrap_or_else(|| graded.credit()))
        .collect();
    let students = class.iter().zip(&points).filter_map(|(graded, points)| {
        let student = graded.student.as_ref()?;
        Some(Mark {
            name: &student.name,
            id: &student.id,
            points: (!graded.is_unread).then_some(points),
        })
    });
    roster.fill(&students.collect::<Vec<_>>())
}

enum Progress<'a> {
    Done(Box<Result<Graded, Diagnostic>>),
    Waiting(Box<PendingGrade<'a>>),
}

/// Grades every submission. Those that need searches wait for each other, so that each search is
/// made once.
fn grade_all<'a>(
    grader: &'a Grader<'a>,
    submissions: &'a [Submission],
    context: &Context<'_>,
) -> Result<Vec<Graded>, Diagnostic> {
    let mut searches = Searches::default();
    let done = AtomicU64::new(0);
    context.console.begin(Some(submissions.len() as u64));
    let count_one = |_: &Progress<'_>| {
        let done = done.fetch_add(1, Ordering::Relaxed) + 1;
        context.console.advance(done, done * grader.boards());
    };
    let begin = |submission| match grader.begin(submission) {
        Ok(pending) if pending.comparison.waiting_for_searches() > 0 => {
            Progress::Waiting(Box::new(pending))
        }
        Ok(pending) => Progress::Done(Box::new(grader.finish(pending, &searches))),
        Err(error) => Progress::Done(Box::new(Err(error))),
    };
    let begun: Vec<Progress<'_>> =
        submissions.par_iter().with_max_len(1).map(begin).inspect(count_one).collect();
    for progress in &begun {
        if let Progress::Waiting(pending) = progress {
            pending.comparison.request_searches(&mut searches);
        }
    }
    searches.run(context.solver)?;
    let finish = |progress| match progress {
        Progress::Done(graded) => *graded,
        Progress::Waiting(pending) => grader.finish(*pending, &searches),
    };
    // Collecting in two steps makes the error the first one, whatever the threads do.
    let class: Vec<_> = begun.into_par_iter().map(finish).collect();
    class.into_iter().collect()
}

fn table_style(settings: &Settings) -> TableStyle {
    let kind = match settings.format {
        Format::Tsv => OutputKind::Tsv,
        Format::Jsonl => OutputKind::Jsonl,
        Format::Json => OutputKind::Json,
        Format::Csv | Format::Gradescope | Format::Junit => OutputKind::Csv,
    };
    match settings.window {
        Some(window) => TableStyle::Aligned { window },
        None => TableStyle::Data { kind, verbatim: settings.compare.read.verbatim },
    }
}

fn main_report(settings: &Settings, class: &[Graded], questions: &QuestionList) -> Vec<u8> {
    match settings.format {
        Format::Gradescope => {
            return report::gradescope(&class[0], questions, settings.samples, settings.secret);
        }
        Format::Junit => return report::junit(&class[0], questions),
        Format::Csv | Format::Tsv | Format::Jsonl | Format::Json => {}
    }
    let mut late_verdicts = Vec::new();
    if settings.compare.keep_going {
        late_verdicts.push(Verdict::Invalid);
    }
    if let Some(program) = &settings.compare.program {
        late_verdicts.extend([Verdict::Timeout, Verdict::Crashed]);
        late_verdicts.extend(program.build.as_ref().map(|_| Verdict::Unbuilt));
    }
    report::gradebook(class, table_style(settings), &late_verdicts)
}
