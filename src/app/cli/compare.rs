//! The flags of `tilebatch compare`, and what it says on standard error.

use std::path::PathBuf;

use anyhow::ensure;
use clap::Args;

use super::compare_flags::{AnswerFlags, FormatFlags};
use super::exit::Finish;
use super::flags::{BoardFlags, InputFlags, NotationFlag, RunFlags, SearchFlags, TableFlags};
use super::terminal;
use crate::app::commands::compare;
use crate::app::grading::asking::CompareOptions;
use crate::app::io::is_standard_stream;
use crate::verdict::{Agreement, Rules};

const EXAMPLES: &str = "\
Examples:
  tilebatch compare expected.txt mine.txt
  tilebatch compare expected.txt mine.txt --boards boards.txt
  ./a.out < boards.txt | tilebatch compare expected.csv -";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Flags {
    /// The expected counts or paths; - is standard input
    expected: PathBuf,
    /// The answers to hold against them, to which the flags under "Answers" apply
    actual: PathBuf,
    /// The boards, on which paths are replayed, and which tell who is wrong where the answers differ
    #[arg(long, value_name = "FILE")]
    boards: Option<PathBuf>,
    #[command(flatten)]
    table: TableFlags,
    /// Report the rows that agree too
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    format: FormatFlags,
    #[command(flatten)]
    answers: AnswerFlags,
    #[command(flatten)]
    board_flags: BoardFlags,
    #[command(flatten)]
    paths: NotationFlag,
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    search: SearchFlags,
}

pub fn run(flags: Flags, run: &RunFlags) -> anyhow::Result<Finish> {
    let inputs = [&flags.expected, &flags.actual].into_iter().chain(&flags.boards);
    ensure!(
        inputs.filter(|path| is_standard_stream(path)).count() < 2,
        "only one of the files can be standard input"
    );
    let (read, notation) = (flags.input.options(&flags.board_flags)?, flags.paths.notation);
    let mut answers = flags.answers.options(notation, &read);
    flags.format.apply_to(&mut answers);
    let rules = Rules { notation, ..Rules::default() };
    let settings = compare::Settings {
        expected: flags.expected,
        actual: flags.actual,
        boards: flags.boards,
        style: flags.table.style(read.verbatim)?,
        output: flags.table.output,
        compare: CompareOptions {
            read,
            answers,
            rules,
            defers_searches: true,
            ..CompareOptions::default()
        },
        all: flags.all,
    };
    let summary = run.with_context(&flags.search, |context| compare::run(&settings, context))?;

    let (right, total) = (summary.verdicts[&Agreement::Ok], summary.verdicts.values().sum::<u64>());
    if !summary.was_cut_off {
        if !run.quiet {
            say_notes(&summary);
        }
        terminal::say(format_args!("{right} of {total} ok"));
    }
    Ok(Finish::well_if(right == total))
}

fn say_notes(summary: &compare::Summary) {
    summary.notes.iter().for_each(terminal::say);
    if summary.verdicts.contains_key(&Agreement::Unknown) {
        terminal::say(
            "tilebatch: a path of the right length that is not the expected one can be judged only \
             on its board; pass the boards with --boards",
        );
    }
    let failures = summary.verdicts.iter().filter(|&(&verdict, _)| verdict != Agreement::Ok);
    let failures: Vec<String> =
        failures.map(|(verdict, rows)| format!("{rows} {}", verdict.name())).collect();
    if !failures.is_empty() {
        terminal::say(failures.join(", "));
    }
}
