//! `tilebatch check`: one set of answers, judged as the boards are read.
//!
//! The report is written as its rows come, so memory stays flat however many boards there are.

use std::collections::VecDeque;
use std::path::PathBuf;

use super::error::{CommandError, check_is_not_replaced};
use super::mixups;
use crate::app::diagnostic::Diagnostic;
use crate::app::grading::answers::{
    AnswerColumns, AnswerFile, AnswerFileError, AnswerOptions, BoardsSummary, SubmittedAnswer,
};
use crate::app::grading::asking;
use crate::app::grading::asking::{
    AnswerFinder, AnswersAt, BoardFiles, BoardSet, BoardsFile, CompareOptions, FailedBuild,
    FoundAnswers, OwnAnswers, ProgramRuns, QuestionBatch, QuestionSink, SubmissionNote,
};
use crate::app::grading::judging::{
    Answers, Attempts, Comparison, Explanation, Finding, Findings, HintSearches, QuestionList,
    Questions, Statistics,
};
use crate::app::grading::report::{FindingsTable, Groups};
use crate::app::io::{LinkScope, Output, ReportOutput, Source, Tree};
use crate::app::pipeline::Context;
use crate::app::read::detect::select_columns;
use crate::app::write::TableStyle;
use crate::puzzle::board::Notation;
use crate::verdict::Score;

pub struct Settings {
    pub boards: PathBuf,
    /// The file or folder of answers. Without one, they stand in the boards' own rows.
    pub answers: Option<PathBuf>,
    pub output: Option<PathBuf>,
    pub style: TableStyle,
    pub compare: CompareOptions,
    /// Report the right answers too.
    pub all: bool,
    /// Stop at the first board that is not answered rightly.
    pub fail_fast: bool,
}

pub struct Summary {
    pub score: Score,
    pub statistics: Statistics,
    pub notes: Vec<Diagnostic>,
    /// What there is to say about a folder of answers.
    pub file_notes: Vec<SubmissionNote>,
    pub notation: Notation,
    pub explanation: Option<Explanation>,
    /// True if the report's reader has closed its pipe. The verdicts are complete all the same.
    pub was_cut_off: bool,
}

/// This many rows decide which of the boards' own columns hold answers.
const SAMPLED_ROWS: usize = 64;

pub fn run(settings: &Settings, context: &Context<'_>) -> Result<Summary, Diagnostic> {
    let options = &settings.compare;
    let output = Output::create(settings.output.as_deref())?;
    let files = BoardFiles::open(&settings.boards, settings.output.as_deref(), options);
    let (first_file, second_file) = (&*settings.boards, settings.answers.as_deref());
    let first = files.as_ref().ok().map(|files| &files.first.input);
    if let Some(error) = mixups::answers_for_boards(first_file, first, second_file, options) {
        return Err(error);
    }
    let mut files = files?;
    for input in files.paths.iter().chain(&settings.answers) {
        output.check_apart_from(input)?;
        check_is_not_replaced(input, settings.output.as_deref())?;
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
        Some(source) => open_answers(source, &files.summary(options), &answer_options)
            .map_err(|error| mixups::swapped(first_file, second_file, options).unwrap_or(error))?,
        None if options.program.is_some() => Answers::OneEach(VecDeque::new()),
        None => Answers::Beside,
    };
    if options.answers.attempts && answers.file().is_some() {
        let boards = BoardSet::solve(files, context, options, settings.all)?;
        return run_on_all_boards(&boards, answers, report, context);
    }
    let mut check = Check::new(answers, &files.first, report, context)?;
    let read = files.for_each(options, |_, boards| {
        let answers_at = match &check.comparison.answers {
            Answers::Beside => AnswersAt::OwnRows(own_answers(boards, &mut notes)?),
            Answers::InFile(file) => where_answers_stand(file, boards),
            Answers::OneEach(_) | Answers::Unreadable(_) => AnswersAt::FileWithKeys,
        };
        asking::stream(context, boards, options, answers_at, settings.all, &mut check)
    });
    let mut summary = check.finish(read, notes, files.first.has_goals())?;
    if 2 * summary.score.right() < summary.score.total() {
        summary.notes.extend(mixups::swapped(first_file, second_file, options));
    }
    Ok(summary)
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
    let mut handed_in = folder.list(LinkScope::Tree, options.read.encoding)?;
    let output = settings.output.as_ref().and_then(|output| output.canonicalize().ok());
    handed_in.retain(|file| output.is_none() || file.on_disk() != output.as_deref());
    let boards = BoardSet::solve(files, context, options, settings.all)?;
    let mut file_notes = Vec::new();
    let answers =
        match AnswerFinder::new(&boards, options, None).find(&handed_in, u64::MAX, &mut file_notes)
        {
            FoundAnswers::AllBoards(source) => {
                open_answers(source?, &boards.files.summary(options), answer_options)?
            }
            FoundAnswers::OneEach(answers) => Answers::OneEach(answers.into()),
        };
    Ok(Summary { file_notes, ..run_on_all_boards(&boards, answers, report, context)? })
}

fn run_on_all_boards<'a>(
    boards: &BoardSet,
    answers: Answers<'a>,
    report: Report<'a>,
    context: &'a Context<'a>,
) -> Result<Summary, Diagnostic> {
    let mut check = Check::new(answers, &boards.files.first, report, context)?;
    let read = if check.answer_options.attempts {
        check.take_attempts_at(&boards.questions)
    } else {
        check.comparison.take(&mut boards.questions.questions())
    };
    check.finish(read, Vec::new(), boards.files.first.has_goals())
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
    if boards.key_for(Some(file)).is_some() || file.has_ids() {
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
    check_kept_from_answers(boards, layout.names.len())?;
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
            notes.extend(columns.note.clone().map(|note| Diagnostic::in_file(input.name(), note)));
            return Ok(OwnAnswers::Columns(columns));
        }
        Err(cause) => cause,
    };
    Err(Diagnostic::in_file(input.name(), CommandError::NoAnswersBesideBoards(cause)))
}

/// Fails if a column is to be kept from answers that have no table of their own. The boards' rows
/// count as `width` columns wide.
fn check_kept_from_answers(boards: &BoardsFile, width: usize) -> Result<(), Diagnostic> {
    if let Some(name) = boards.answer_options.kept.first()
        && let Err(cause) = select_columns(name, Some(&boards.input.layout.names), width)
    {
        return Err(Diagnostic::in_file(boards.input.name(), AnswerFileError::KeptColumn(cause)));
    }
    Ok(())
}

/// Answers that wait for searches are judged whenever there are this many, which bounds the memory.
const SEARCH_AT: usize = 4096;
/// No more of a board's many answers than this are read before they are judged.
const ATTEMPTS_AT_ONCE: usize = 256;

/// A run of `check`, which takes the boards as they come and sees each to its verdict.
struct Check<'a> {
    comparison: Comparison<'a, Report<'a>>,
    attempts: Attempts,
    failed_build: Option<FailedBuild>,
    answer_options: AnswerOptions,
    context: &'a Context<'a>,
}

impl<'a> Check<'a> {
    fn new(
        answers: Answers<'a>,
        boards: &BoardsFile,
        mut report: Report<'a>,
        context: &'a Context<'a>,
    ) -> Result<Check<'a>, Diagnostic> {
        // Only a table of answers could have a column that the boards lack.
        if let Answers::OneEach(_) = answers {
            check_kept_from_answers(boards, 0)?;
        }
        report.rows =
            FindingsTable::new(report.settings.style, &boards.added_columns(answers.file()));
        let options = &report.settings.compare;
        report.groups = options.is_grouped.then(|| Groups::new(boards.asked_columns()));
        Ok(Check {
            failed_build: options
                .program
                .as_ref()
                .map_or(Ok(None), |it| FailedBuild::of(it, None))?,
            comparison: Comparison::new(answers, options.rules, options.any_notation, report),
            attempts: Attempts::default(),
            answer_options: boards.answer_options.clone(),
            context,
        })
    }

    /// Judges all the answers that a file or a folder has for each of these boards.
    fn take_attempts_at(&mut self, questions: &QuestionList) -> Result<(), Diagnostic> {
        let mut answers = std::mem::replace(&mut self.comparison.answers, Answers::Beside);
        if let Answers::InFile(file) = &mut answers {
            file.survey(&questions.boards, 0);
        }
        for question in questions.iter() {
            self.attempts.begin_board();
            if let Answers::OneEach(answers) = &mut answers
                && let Some(only) = answers.pop_front().filter(|it| !it.answer.is_absent())
            {
                self.attempts.add(&question, only);
            }
            while let Answers::InFile(file) = &mut answers
                && let Some(submitted) = file.next_attempt()?
            {
                self.attempts.add(&question, submitted);
                self.judge_attempts(ATTEMPTS_AT_ONCE)?;
            }
            self.attempts.end_row(&question);
        }
        self.judge_attempts(0)?;
        self.comparison.answers = answers;
        Ok(())
    }

    /// Judges the answers that stand beside these boards.
    fn take_own_attempts(&mut self, questions: &mut impl Questions) -> Result<(), Diagnostic> {
        while questions.advance()? {
            questions.describe()?;
            let mut submitted = SubmittedAnswer::default();
            questions.read_own_answer(&mut submitted)?;
            self.attempts.begin_row(questions.current(), self.answer_options.key.is_some());
            self.attempts.add(questions.current(), submitted);
            self.judge_attempts(ATTEMPTS_AT_ONCE)?;
        }
        self.judge_attempts(0)
    }

    /// Judges the waiting attempts, if there are at least so many.
    fn judge_attempts(&mut self, least: usize) -> Result<(), Diagnostic> {
        if self.attempts.len() < least {
            return Ok(());
        }
        let (questions, answers) = self.attempts.take();
        self.take_with(&questions, answers)?;
        self.comparison.answers = Answers::Beside;
        self.search_if_due()
    }

    fn take_with(
        &mut self,
        questions: &QuestionList,
        answers: VecDeque<SubmittedAnswer>,
    ) -> Result<(), Diagnostic> {
        self.comparison.answers = Answers::OneEach(answers);
        self.comparison.take(&mut questions.questions())
    }

    fn search_if_due(&mut self) -> Result<(), Diagnostic> {
        let least = if self.comparison.findings.settings.fail_fast { 1 } else { SEARCH_AT };
        if self.comparison.waiting_for_searches() >= least {
            self.comparison.search_and_judge(self.context.solver)?;
        }
        Ok(())
    }

    /// Judges what remains and closes the report. `read` is how the reading of the boards has
    /// ended.
    fn finish(
        mut self,
        read: Result<(), Diagnostic>,
        mut notes: Vec<Diagnostic>,
        boards_have_goals: bool,
    ) -> Result<Summary, Diagnostic> {
        match read.and_then(|()| self.comparison.finish(self.context.solver)) {
            Err(error) if !matches!(error.what.get(), Some(CommandError::FirstFailure)) => {
                return Err(error);
            }
            _ => {}
        }
        let Check { mut comparison, context, .. } = self;
        if let Some(file) = comparison.answers.file() {
            notes.extend(
                file.notes.iter().map(|note| Diagnostic::in_file(file.name(), note.clone())),
            );
        }
        let statistics = std::mem::take(&mut comparison.findings.statistics);
        let was_cut_off = comparison.findings.finish()?;
        Ok(Summary {
            explanation: comparison.explain(&HintSearches::new(context.solver), boards_have_goals),
            notation: comparison.rules.notation,
            score: comparison.score,
            statistics,
            notes,
            file_notes: Vec::new(),
            was_cut_off,
        })
    }
}

impl QuestionSink for Check<'_> {
    fn accept(&mut self, questions: &mut QuestionBatch<'_, '_>) -> Result<(), Diagnostic> {
        let settings = self.comparison.findings.settings;
        if let Some(program) = &settings.compare.program {
            let mut list = QuestionList::default();
            list.accept(questions)?;
            let runs = ProgramRuns {
                program,
                folder: None,
                jobs: self.context.job_count(),
                options: &settings.compare,
                answer_options: &self.answer_options,
                stops_at_failure: settings.fail_fast,
                failed_build: self.failed_build.as_ref(),
                output_files: None,
            };
            let answers = runs.answers(&list)?.into_iter().map(|timed| timed.submitted);
            self.take_with(&list, answers.collect())?;
        } else if self.answer_options.attempts {
            self.take_own_attempts(questions)?;
        } else {
            self.comparison.take(questions)?;
        }
        self.search_if_due()?;
        self.comparison.findings.flush()
    }
}

/// The report is written out whenever this many bytes of it are waiting.
const FLUSH_AT: usize = 1 << 20;

/// The report, written out as its rows come.
struct Report<'a> {
    rows: FindingsTable,
    /// The figures that take the rows' place, if the user wants those.
    groups: Option<Groups>,
    output: ReportOutput,
    settings: &'a Settings,
    statistics: Statistics,
}

impl<'a> Report<'a> {
    fn new(settings: &'a Settings, output: Output) -> Report<'a> {
        let rows = FindingsTable::new(settings.style, &[]);
        Report {
            rows,
            groups: None,
            output: ReportOutput::new(output),
            settings,
            statistics: Statistics::default(),
        }
    }

    fn flush(&mut self) -> Result<(), Diagnostic> {
        if self.wants_verdicts() && self.groups.is_none() {
            self.output.write(&self.rows.table.bytes)?;
        }
        self.rows.table.bytes.clear();
        Ok(())
    }

    /// Writes the end of the report, and returns whether it was cut off.
    fn finish(&mut self) -> Result<bool, Diagnostic> {
        let rows = std::mem::replace(&mut self.rows, FindingsTable::new(self.settings.style, &[]));
        let end = match (&self.settings.compare.answers.wordings, &self.groups) {
            (Some(wordings), _) => wordings.report(self.settings.style),
            (_, Some(groups)) => groups.report(self.settings.style),
            (None, None) => rows.table.finish(),
        };
        self.output.write(&end)?;
        self.output.finish()
    }
}

impl Findings for Report<'_> {
    fn add(&mut self, finding: Finding<'_>) -> Result<(), Diagnostic> {
        if self.settings.compare.wants_statistics {
            self.statistics.add(&finding);
        }
        if let Some(groups) = &mut self.groups {
            groups.add(&finding);
        } else if self.output.is_open() && (self.settings.all || !finding.ruling.is_ok()) {
            self.rows.add(&finding);
        }
        if self.settings.fail_fast && !finding.ruling.is_ok() {
            return Err(Diagnostic::general(CommandError::FirstFailure));
        }
        if self.rows.table.bytes.len() > FLUSH_AT { self.flush() } else { Ok(()) }
    }

    fn wants_verdicts(&self) -> bool {
        self.settings.compare.answers.wordings.is_none()
    }

    fn wants_right_answers(&self) -> bool {
        self.settings.all || self.settings.compare.wants_statistics || self.groups.is_some()
    }

    fn shows_optimum(&self) -> bool {
        true
    }

    fn answers_unreadable(&mut self, error: &Diagnostic) -> Result<(), Diagnostic> {
        Err(error.clone())
    }
}
