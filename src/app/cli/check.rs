//! The flags of `tilebatch check`, and what it says on standard error.

use std::path::PathBuf;

use anyhow::ensure;
use clap::Args;

use super::compare_flags::{CompareFlags, ReportFlags, say_reading_notes};
use super::exit::Finish;
use super::flags::{RunFlags, TableFlags};
use super::summary::describe_verdicts;
use super::terminal;
use crate::app::commands::check;
use crate::app::diagnostic::Message;
use crate::app::grading::report::ColumnSource;
use crate::app::io::is_standard_stream;
use crate::verdict::{Score, Verdict};

const EXAMPLES: &str = "\
Examples:
  tilebatch check boards.txt answers.txt
  tilebatch check key.csv --goal first --answer-column depth
  tilebatch check replies.jsonl --summary --with gap --keep model
  tilebatch check tasks.csv samples.jsonl --attempts --by model,moves
  tilebatch generate -c 1000 | tilebatch check --run ./a.out --fail-fast";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Flags {
    /// The boards, in a file or a folder; - is standard input
    #[arg(default_value = "-")]
    boards: PathBuf,
    /// Counts or paths, or a folder with a file for each board [default: a column of BOARDS]
    #[arg(conflicts_with = "run")]
    answers: Option<PathBuf>,
    #[command(flatten)]
    table: TableFlags,
    /// Report the right answers too
    #[arg(long)]
    all: bool,
    /// Stop at the first board that is not ok
    #[arg(long)]
    fail_fast: bool,
    /// A board may have many answers: rows with its key, or a list in one cell
    #[arg(long, conflicts_with = "run")]
    attempts: bool,
    /// In place of the report, sum up each group of answers that agree in these columns; moves is the optimum
    #[arg(long, value_name = "COLUMNS", conflicts_with_all = ["keep", "with", "explain"])]
    by: Option<String>,
    #[command(flatten)]
    report: ReportFlags,
    #[command(flatten)]
    compare: CompareFlags,
}

pub fn run(flags: Flags, run: &RunFlags) -> anyhow::Result<Finish> {
    ensure!(
        !(is_standard_stream(&flags.boards)
            && flags.answers.as_deref().is_some_and(is_standard_stream)),
        "the boards and the answers cannot both be standard input"
    );
    let mut compare = flags.report.options(&flags.compare)?;
    compare.answers.attempts = flags.attempts;
    if flags.by.is_some() {
        (compare.keep, compare.is_grouped) = (flags.by, true);
    } else if flags.attempts {
        compare.with.push(ColumnSource::Attempt);
    }
    let style = flags.table.style(compare.read.verbatim)?;
    let settings = check::Settings {
        boards: flags.boards,
        answers: flags.answers,
        output: flags.table.output,
        style,
        compare,
        all: flags.all,
        fail_fast: flags.fail_fast && !flags.report.explain,
    };
    let summary =
        run.with_context(&flags.compare.search, |context| check::run(&settings, context))?;

    let score = &summary.score;
    if flags.report.explain {
        return Ok(Finish::AllWell);
    }
    if !summary.was_cut_off {
        if !run.quiet {
            say_notes(&summary, settings.compare.any_notation);
        }
        if flags.report.summary {
            terminal::say(describe_verdicts(score, &summary.statistics));
        } else if !run.quiet && !score.is_perfect() {
            terminal::say(list_failures(score));
        }
        terminal::say(format_args!("{} of {} ok", score.right(), score.total()));
    }
    Ok(Finish::well_if(score.is_perfect()))
}

fn say_notes(summary: &check::Summary, says_notation: bool) {
    for note in &summary.notes {
        terminal::say(note);
    }
    for note in &summary.file_notes {
        terminal::say(format_args!("tilebatch: {}", note.message()));
    }
    let unread = [Verdict::Missing, Verdict::Malformed].map(|verdict| summary.score.count(verdict));
    if summary.score.total() > 1 && unread.iter().sum::<u64>() == summary.score.total() {
        terminal::say(
            "tilebatch: no answer could be read; --answer-column or --extract says where they are",
        );
    }
    say_reading_notes(&summary.score);
    if says_notation {
        terminal::say(format_args!("tilebatch: {}", summary.notation.message()));
    }
    if let Some(explanation) = summary.explanation {
        terminal::say(format_args!("tilebatch: {}", explanation.message()));
    }
}

fn list_failures(score: &Score) -> String {
    let mut failures = Vec::new();
    for verdict in Verdict::ALL {
        if verdict != Verdict::Ok && score.count(verdict) > 0 {
            failures.push(format!("{} {verdict}", score.count(verdict)));
        }
    }
    failures.join(", ")
}
