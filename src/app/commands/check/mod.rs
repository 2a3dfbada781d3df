//! `tilebatch check`: one set of answers against the truth.

mod checker;
mod report;
mod settings;

use std::collections::VecDeque;
use std::path::Path;

pub use settings::{Settings, Summary};

use super::error::RunError;
use crate::app::diagnostic::Diagnostic;
use crate::app::grading::answers::{
    AnswerColumns, AnswerFile, AnswerFileError, AnswerOptions, BoardsSummary,
};
use crate::app::grading::asking;
use crate::app::grading::asking::{
    AnswerFinder, AnswersAt, BoardFiles, BoardSet, BoardsFile, HandedIn, OwnAnswers,
};
use crate::app::grading::judging::Answers;
use crate::app::io::{LinkScope, Output, Source, Tree};
use crate::app::pipeline::Context;
use crate::app::read::detect::select_columns;
use checker::Check;
use report::Report;

/// This many rows decide which of the boards' own columns hold answers.
const SAMPLED_ROWS: usize = 64;

pub fn run(settings: &Settings, context: &Context<'_>) -> Result<Summary, Diagnostic> {
    let options = &settings.compare;
    let output = Output::create(settings.output.as_deref())?;
    let mut files = BoardFiles::open(&settings.boards, settings.output.as_deref(), options)?;
    for input in files.paths.iter().chain(&settings.answers) {
        output.check_apart_from(input)?;
        check_is_not_replaced(input, settings)?;
    }
    let report = Report::new(settings, output);
    let answer_options = files.first.answer_options.clone();
    if let Some(tree) = settings.answers.as_deref().and_then(Tree::at) {
        return run_on_folder(tree, files, report, context, &answer_options);
    }
    let mut notes = Vec::new();
    let source = match &settings.answers {
        Some(path) => Some(Source::open(path, options.for_answers())?),
        None => None,
    };
    let answers = match source {
        Some(source) => open_answers(source, &files.expected(options), &answer_options)?,
        None if options.program.is_some() => Answers::OneEach(VecDeque::new()),
        None => Answers::Beside,
    };
    let mut check = Check::new(answers, &files.first, report, context)?;
    let read = files.for_each(options, |_, boards| {
        let answers_at = match &check.comparison.answers {
            Answers::Beside => AnswersAt::OwnRows(own_answers(boards, &mut notes)?),
            Answers::InFile(file) => where_answers_stand(file, boards),
            Answers::OneEach(_) | Answers::Unreadable(_) => AnswersAt::FileWithKeys,
        };
        asking::stream(context, boards, options, answers_at, settings.all, &mut check)
    });
    check.finish(read, notes, files.first.has_goals())
}

/// Checks a folder or a zip of answers, as `grade` would one student's.
fn run_on_folder(
    folder: Tree<'_>,
    files: BoardFiles,
    report: Report<'_>,
    context: &Context<'_>,
    answer_options: &AnswerOptions,
) -> Result<Summary, Diagnostic> {
    let Report { settings, .. } = report;
    let options = &settings.compare;
    let mut handed_in = folder.list(LinkScope::Tree)?;
    let output = settings.output.as_ref().and_then(|output| output.canonicalize().ok());
    handed_in.retain(|file| output.is_none() || file.on_disk() != output.as_deref());
    let boards = BoardSet::solve(files, context, options, settings.all)?;
    let mut file_notes = Vec::new();
    let answers =
        match AnswerFinder::new(&boards, options, None).find(&handed_in, u64::MAX, &mut file_notes)
        {
            HandedIn::AllBoards(source) => {
                open_answers(source?, &boards.files.expected(options), answer_options)?
            }
            HandedIn::OneEach(answers) => Answers::OneEach(answers.into()),
        };
    let mut check = Check::new(answers, &boards.files.first, report, context)?;
    let read = check.comparison.take(&mut boards.questions.questions(), &mut check.report);
    Ok(Summary { file_notes, ..check.finish(read, Vec::new(), boards.files.first.has_goals())? })
}

fn check_is_not_replaced(input: &Path, settings: &Settings) -> Result<(), Diagnostic> {
    let real = |path: &Path| path.canonicalize().ok().filter(|real| real.is_file());
    match settings.output.as_deref().and_then(real) {
        Some(output) if real(input).as_ref() == Some(&output) => {
            Err(Diagnostic::at_path(input, RunError::WouldReplaceInput))
        }
        _ => Ok(()),
    }
}

fn open_answers<'a>(
    source: Source,
    expected: &BoardsSummary,
    options: &'a AnswerOptions,
) -> Result<Answers<'a>, Diagnostic> {
    let file = AnswerFile::open(source, options, expected)?;
    file.check_kept_columns().map_err(|cause| Diagnostic::in_file(file.name(), cause))?;
    Ok(Answers::of(Ok(file)))
}

fn where_answers_stand(file: &AnswerFile<'_>, boards: &BoardsFile) -> AnswersAt {
    const LOOKED_AT: usize = 256;
    let is_of_counts =
        |bytes: &[u8]| bytes.iter().take(LOOKED_AT).all(|byte| b"-0123456789\r\n".contains(byte));
    if boards.key_for(Some(file)).is_some() {
        AnswersAt::FileWithKeys
    } else if file.upcoming_lines().is_some_and(is_of_counts) {
        AnswersAt::FileOfCounts
    } else {
        AnswersAt::OtherFile
    }
}

fn own_answers(boards: &BoardsFile, notes: &mut Vec<Diagnostic>) -> Result<OwnAnswers, Diagnostic> {
    let (input, options) = (&boards.input, &boards.answer_options);
    let layout = &input.layout;
    if let Some(unknown) = options.kept.first()
        && let Err(cause) = select_columns(unknown, Some(&layout.names), layout.names.len())
    {
        return Err(Diagnostic::in_file(input.name(), AnswerFileError::KeptColumn(cause)));
    }
    let taken: Vec<usize> = layout.board_and_goal_columns().collect();
    let first_rows = layout.first_records(input.first_rows(), SAMPLED_ROWS);
    let found = AnswerColumns::find(&layout.names, &first_rows, &taken, options);
    let is_table =
        layout.has_header || layout.splitter.syntax.is_json() || options.column.is_some();
    let cause = match found {
        Ok(_) | Err(AnswerFileError::NoColumn | AnswerFileError::SeveralColumns(_))
            if options.extract.is_some() && !is_table =>
        {
            return Ok(OwnAnswers::Matches);
        }
        Err(AnswerFileError::NoColumn) if options.extract.is_some() => {
            return Ok(OwnAnswers::Matches);
        }
        Ok(_) if layout.pairs => AnswerFileError::NoColumnBesidePairs,
        Ok(columns) => {
            notes.extend(
                columns
                    .note(&layout.names, &taken)
                    .map(|note| Diagnostic::in_file(input.name(), note)),
            );
            return Ok(OwnAnswers::Columns(columns));
        }
        Err(cause) => cause,
    };
    Err(Diagnostic::in_file(input.name(), RunError::NoAnswersBesideBoards(cause)))
}
