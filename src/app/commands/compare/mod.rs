//! `tilebatch compare`: two files of answers, held against each other.
//!
//! `expected` makes a row of each expected answer, with its board if any file gives one. This file
//! finds each row's actual answer, and `report` solves the boards on which they differ.

mod expected;
mod report;
mod settings;

use super::error::check_is_not_replaced;
use crate::app::diagnostic::Diagnostic;
use crate::app::grading::answers::{AnswerFile, AnswerNote, Next, SubmittedAnswer};
use crate::app::grading::judging::skip_equal_counts;
use crate::app::io::{Output, Source};
use crate::app::pipeline::Context;
use crate::verdict::Agreement;
use expected::{ExpectedFile, ExpectedRow, HeldRows};
use report::Report;
pub use report::Summary;
pub use settings::Settings;

pub fn run(settings: &Settings, context: &Context<'_>) -> Result<Summary, Diagnostic> {
    let options = &settings.compare;
    let output = Output::create(settings.output.as_deref())?;
    for input in [&settings.expected, &settings.actual].into_iter().chain(&settings.boards) {
        output.check_apart_from(input)?;
        check_is_not_replaced(input, settings.output.as_deref())?;
    }
    let expected_options = expected::options(settings);
    let mut expected = ExpectedFile::open(settings, &expected_options, context)?;
    let source = Source::open(&settings.actual, options.for_answers())?;
    let mut actual = AnswerFile::open(source, &options.answers, &expected.summary)?;
    let has_boards = expected.has_boards() || actual.names_boards();
    let mut report = Report::new(settings, output, has_boards, context);

    pair_rows(&mut expected, &mut actual, settings, &mut report)?;
    let mut surplus = SubmittedAnswer::default();
    while actual.next_surplus(&mut surplus) {
        report.add(&ExpectedRow::absent(), &surplus)?;
    }
    actual.failure.take().map_or(Ok(()), Err)?;

    let mut summary = report.finish()?;
    // An empty line at the end of the expected paths need not have been an answer.
    let lacks_answers = summary.verdicts.contains_key(&Agreement::Missing);
    for file in [&expected.file, &actual] {
        let notes =
            file.notes.iter().filter(|&note| lacks_answers || *note != AnswerNote::Unplaced);
        summary.notes.extend(notes.map(|note| Diagnostic::in_file(file.name(), note.clone())));
    }
    Ok(summary)
}

/// Hands the report each expected row with its actual answer. Rows are held only once the actual
/// answers need to know them all.
fn pair_rows<'a>(
    expected: &mut ExpectedFile<'a>,
    actual: &mut AnswerFile<'a>,
    settings: &Settings,
    report: &mut Report<'_>,
) -> Result<(), Diagnostic> {
    let may_skip = !settings.all && settings.compare.counts_are_plain();
    let (mut row, mut submitted) = (ExpectedRow::absent(), SubmittedAnswer::default());
    loop {
        if may_skip && expected.is_at_next_row() {
            expected.file.read_ahead();
            actual.read_ahead();
            report.add_agreeing(skip_equal_counts(&mut expected.file, actual) as u64);
        }
        if !expected.next(&mut row)? {
            return Ok(());
        }
        if actual.next(row.question.puzzle(), &mut submitted) == Next::NeedsAllBoards {
            break;
        }
        actual.failure.take().map_or(Ok(()), Err)?;
        report.add(&row, &submitted)?;
    }

    let mut held = HeldRows::default();
    held.push(&mut row);
    while expected.next(&mut row)? {
        held.push(&mut row);
    }
    for index in 0..held.questions.len() {
        held.take(index, &mut row);
        while actual.next(row.question.puzzle(), &mut submitted) == Next::NeedsAllBoards {
            actual.survey(&held.questions.boards, index);
        }
        actual.failure.take().map_or(Ok(()), Err)?;
        report.add(&row, &submitted)?;
    }
    Ok(())
}
