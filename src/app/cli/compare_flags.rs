//! The flags of the commands that compare answers.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use clap::{Args, ValueEnum};
use regex::bytes::Regex;

use super::flags::{BoardFlags, InputFlags, SearchFlags};
use super::terminal;
use super::values::{pattern, seconds};
use crate::app::grading::answers::{AnswerOptions, KeyColumns};
use crate::app::grading::asking::CompareOptions;
use crate::app::grading::program::{Command, Program};
use crate::app::grading::report::ColumnSource;
use crate::app::read::ReadOptions;
use crate::puzzle::board::Notation;
use crate::syntax::grammar::AnswerSyntax;
use crate::syntax::text::counted;
use crate::verdict::{Rules, Score};

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
enum ReadNotation {
    /// u, d, l and r say where the blank goes
    #[default]
    Blank,
    /// u, d, l and r say where the tile goes
    Tile,
    /// The numbers of the tiles that move
    Number,
    /// blank or tile: the one under which more of a file's paths reach the goal
    Any,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum ReportColumn {
    /// The answer's length minus the optimum
    Gap,
    /// The answer as it was understood: a path, a count or -1
    Read,
    /// The line on which the answer starts
    Line,
    /// How many steps of the path are legal
    #[value(name = "legal_steps")]
    LegalSteps,
    /// The board that those steps reach
    End,
}

/// The flags of every command that reads answers.
#[derive(Args)]
#[command(next_help_heading = "Answers")]
pub struct AnswerFlags {
    /// The column with the answers, by name or number from 1, or a path into JSON such as choices.0.text
    #[arg(long, value_name = "COLUMN")]
    answer_column: Option<String>,
    /// Pair by this column of both files, or by column A of the first and B of the second
    #[arg(long, value_name = "COLUMN|A=B", value_parser = key_columns)]
    key: Option<KeyColumns>,
    /// One more way of saying "unsolvable"
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    unsolvable: Option<String>,
}

impl AnswerFlags {
    /// `read` says how the boards' own file is read.
    pub fn options(&self, notation: Notation, read: &ReadOptions) -> AnswerOptions {
        let ReadOptions { goal, size, blank, encoding, verbatim, order, .. } = read.clone();
        AnswerOptions {
            syntax: AnswerSyntax {
                notation,
                unsolvable: self.unsolvable.clone(),
                blank: blank.clone(),
                order: order.unwrap_or_default(),
                ..AnswerSyntax::default()
            },
            column: self.answer_column.clone(),
            key: self.key.clone(),
            read: ReadOptions {
                goal,
                size,
                blank,
                encoding,
                verbatim,
                order,
                ..ReadOptions::default()
            },
            ..AnswerOptions::default()
        }
    }
}

/// The flags that `check`, `grade` and `judge` all have.
#[derive(Args)]
#[command(next_help_heading = "Answers")]
pub struct CompareFlags {
    #[command(flatten)]
    answers: AnswerFlags,
    /// How paths are read
    #[arg(long, value_enum, default_value_t)]
    notation: ReadNotation,
    /// A legal path to the goal is right even if it is not a shortest one
    #[arg(long)]
    accept_longer: bool,
    /// A count alone does not answer a solvable board
    #[arg(long)]
    require_path: bool,
    #[command(flatten)]
    boards: BoardFlags,
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    pub search: SearchFlags,
}

/// The flags that declare how answers are written.
#[derive(Args)]
#[command(next_help_heading = "Answers")]
pub struct FormatFlags {
    /// Each match, or its first group, is one answer; groups named id, count, path and unsolvable mean those things
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true, value_parser = pattern)]
    extract: Option<Regex>,
    /// Only bare counts and paths are answers, and no line is skipped
    #[arg(long)]
    strict: bool,
    /// With --strict, also take a run of boards, with its size lines and a count
    #[arg(long, requires = "strict")]
    allow_runs: bool,
    /// Drop the lines of answers that match, before anything is read; may be repeated
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true, value_parser = pattern)]
    ignore: Vec<Regex>,
}

impl FormatFlags {
    pub fn apply_to(&self, options: &mut AnswerOptions) {
        options.extract = self.extract.clone();
        options.ignore = self.ignore.clone();
        options.syntax.strict = self.strict;
        options.syntax.allow_runs = self.allow_runs;
    }
}

/// The flags that `check` and `grade` have beyond those of `judge`.
#[derive(Args)]
#[command(next_help_heading = "Answers")]
pub struct ReportFlags {
    #[command(flatten)]
    format: FormatFlags,
    /// Judge nothing, and show how each wording in the answers is read
    #[arg(long)]
    pub explain: bool,
    /// Get each board's answer from this shell command, which reads the board on standard input or from the file {}. It is not sandboxed
    #[arg(long, value_name = "COMMAND", conflicts_with_all = ["key", "answer_column"])]
    run: Option<String>,
    /// Kill one run after this long; 0 means never
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds, requires = "run")]
    run_limit: Duration,
    /// Run this shell command once before the boards; if it fails, they are all unbuilt
    #[arg(long, value_name = "COMMAND", requires = "run")]
    build: Option<String>,
    /// Kill the build after this long; 0 means never
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds, requires = "build")]
    build_limit: Duration,
    /// The program writes its answer to this file, which is removed before each run
    #[arg(long, value_name = "FILE", requires = "run")]
    run_output: Option<PathBuf>,
    /// Exit codes besides 0 that are no crash
    #[arg(long, value_name = "CODES", value_delimiter = ',', requires = "run")]
    ok_exit: Vec<i32>,
    /// Copy these columns of either file into the report
    #[arg(long, value_name = "COLUMNS", help_heading = "Report")]
    keep: Option<String>,
    /// More columns in the report
    #[arg(long, value_enum, value_name = "LIST", value_delimiter = ',', help_heading = "Report")]
    with: Vec<ReportColumn>,
    /// Give a malformed board the verdict invalid, and go on
    #[arg(long, help_heading = "Report")]
    keep_going: bool,
    /// Show the verdicts, the mean gap and the share right at each depth on standard error
    #[arg(long, help_heading = "Report")]
    pub summary: bool,
}

impl CompareFlags {
    pub fn options(&self) -> anyhow::Result<CompareOptions> {
        let notation = match self.notation {
            ReadNotation::Blank | ReadNotation::Any => Notation::Blank,
            ReadNotation::Tile => Notation::Tile,
            ReadNotation::Number => Notation::Number,
        };
        let read = self.input.options(&self.boards)?;
        let answers = self.answers.options(notation, &read);
        let rules =
            Rules { notation, accept_longer: self.accept_longer, require_path: self.require_path };
        let any_notation = self.notation == ReadNotation::Any;
        Ok(CompareOptions { read, answers, rules, any_notation, ..CompareOptions::default() })
    }
}

impl ReportFlags {
    pub fn options(&self, compare: &CompareFlags) -> anyhow::Result<CompareOptions> {
        let mut options = compare.options()?;
        self.format.apply_to(&mut options.answers);
        options.answers.syntax.keeps_wordings = self.explain;
        options.answers.wordings = self.explain.then(Arc::default);
        options.defers_searches = self.explain;
        options.keep = self.keep.clone();
        for column in &self.with {
            let source = match column {
                ReportColumn::Gap => ColumnSource::Gap,
                ReportColumn::Read => ColumnSource::Read,
                ReportColumn::Line => ColumnSource::Line,
                ReportColumn::LegalSteps => ColumnSource::LegalSteps,
                ReportColumn::End => ColumnSource::End,
            };
            options.with.extend((!options.with.contains(&source)).then_some(source));
        }
        options.keep_going = self.keep_going;
        options.wants_statistics = self.summary;
        let command = |text: &String, limit: Duration| Command {
            text: text.clone(),
            limit: Some(limit).filter(|limit| !limit.is_zero()),
        };
        options.program = self.run.as_ref().map(|run| Program {
            run: command(run, self.run_limit),
            build: self.build.as_ref().map(|build| command(build, self.build_limit)),
            output_file: self.run_output.clone(),
            ok_exits: self.ok_exit.clone(),
        });
        Ok(options)
    }
}

/// Says what the score shows about how the answers were read, and which flags help.
pub fn say_reading_notes(score: &Score) {
    if score.has_unclear_text {
        terminal::say(
            "tilebatch: some text is no answer, or has two claims that disagree; --explain shows how \
             it is read, and --ignore or --extract says which text counts",
        );
    }
    if score.inferred > 0 {
        let verb = if score.inferred == 1 { "rests" } else { "rest" };
        terminal::say(format_args!(
            "tilebatch: {} {verb} on text that --strict would refuse; --explain shows how it is read",
            counted(score.inferred, "ok answer")
        ));
    }
}

/// Parses `COLUMN` or `A=B`. In double quotes, a name may have `=` in it.
fn key_columns(text: &str) -> Result<KeyColumns, &'static str> {
    let is_outside_quotes =
        |&(at, _): &(usize, &str)| text[..at].matches('"').count().is_multiple_of(2);
    let (of_boards, of_answers) = match text.match_indices('=').find(is_outside_quotes) {
        Some((at, _)) => (&text[..at], &text[at + 1..]),
        None => (text, text),
    };
    Ok(KeyColumns { of_boards: of_boards.to_owned(), of_answers: of_answers.to_owned() })
}
