//! `tilebatch solve`: its flags, and the counts that it ends with.

use std::collections::BTreeMap;
use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::ensure;
use clap::parser::ValueSource;
use clap::{ArgMatches, Args};

use super::exit::Finish;
use super::flags::{
    ApproximateFlags, BoardFlags, FindingFlags, InputFlags, NotationFlag, RunFlags, SearchFlags,
    format_by_extension, goes_to_terminal,
};
use super::{summary, terminal};
use crate::app::commands::inputs::{Inputs, Shard, begin_with_input};
use crate::app::commands::{explain, solve};
use crate::app::read::ReadOptions;
use crate::app::write::{Extra, OutputKind, ResultOptions};
use crate::syntax::text::counted;

const EXAMPLES: &str = "\
Examples:
  tilebatch solve '2 3 4 1 5 x 7 6 8' --with path
  echo '2 3 4 1 5 x 7 6 8' | tilebatch solve --to plain
  tilebatch solve boards.csv --with path -o answers.csv";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Flags {
    /// Boards, or files of them (text, gzip, zstd, .xlsx, .ods), or folders; - is standard input
    #[arg(value_name = "INPUT", default_value = "-")]
    inputs: Vec<PathBuf>,
    /// Write here, whole or not at all; .gz and .zst compress
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The output's format [default: by the extension of -o, else csv]
    #[arg(long, value_enum, value_name = "FORMAT")]
    to: Option<OutputKind>,
    /// More columns, in the order given
    #[arg(long, value_enum, value_name = "LIST", value_delimiter = ',')]
    with: Vec<Extra>,
    /// A row for each board on the path, with step, state, remaining and move
    #[arg(long)]
    steps: bool,
    /// What to write in place of -1
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    unsolvable: Option<String>,
    /// Keep malformed rows, with status and error columns, and exit with 1
    #[arg(long)]
    keep_going: bool,
    /// Show counts, depths and speed on standard error
    #[arg(long)]
    summary: bool,
    /// Only the K-th of N contiguous parts; joined in order, they are the whole output
    #[arg(long, value_name = "K/N", value_parser = shard)]
    shard: Option<Shard>,
    /// Keep progress beside the output, and go on from it after an interruption
    #[arg(long, requires = "output")]
    resume: bool,
    /// Answer each board as soon as it is whole, for a program that keeps one solve running
    #[arg(long, conflicts_with_all = ["shard", "resume", "extract"])]
    line_buffered: bool,
    #[command(flatten)]
    boards: BoardFlags,
    #[command(flatten)]
    paths: NotationFlag,
    #[command(flatten)]
    finding: FindingFlags,
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    approximate: ApproximateFlags,
}

/// The flags that shape the output, as they were typed, unless they have their default.
fn output_flags(matches: &ArgMatches) -> BTreeMap<String, String> {
    const MAY_CHANGE: [&str; 10] = [
        "inputs",
        "output",
        "resume",
        "summary",
        "jobs",
        "quiet",
        "engine",
        "tier",
        "memory",
        "cache_dir",
    ];
    let command = Flags::augment_args(clap::Command::new("solve"));
    let mut settings = BTreeMap::new();
    for argument in command.get_arguments() {
        let id = argument.get_id().as_str();
        let Some(values) = matches.get_raw(id) else { continue };
        let is_default = matches.value_source(id) == Some(ValueSource::DefaultValue)
            || values
                .clone()
                .eq(argument.get_default_values().iter().map(|value| value.as_os_str()));
        if !is_default && !MAY_CHANGE.contains(&id) {
            let values: Vec<_> = values.map(|value| value.to_string_lossy()).collect();
            settings.insert(argument.get_long().unwrap_or(id).to_owned(), values.join(","));
        }
    }
    settings
}

/// Returns all that must stay the same for a run to be resumed, besides the inputs' bytes.
fn resume_settings(
    flags: &Flags,
    kind: OutputKind,
    inputs: &[PathBuf],
    matches: &ArgMatches,
) -> BTreeMap<String, String> {
    let mut settings = output_flags(matches);
    // Earlier releases wrote CSV to a .json file, and their rows must not be continued.
    if kind == OutputKind::Json {
        settings.insert("to".to_owned(), "json".to_owned());
    }
    if flags.with.contains(&Extra::File) {
        settings.insert("with file".to_owned(), format!("{inputs:?}"));
    }
    settings
}

/// True if the flags name an input, or name none while something is piped in.
pub fn has_input(flags: &Flags, matches: &ArgMatches) -> bool {
    if matches.value_source("inputs") == Some(ValueSource::DefaultValue) {
        return !std::io::stdin().is_terminal();
    }
    // A fault in the flags for boards is reported once the command runs.
    begin_with_input(&flags.inputs, &flags.boards.options().unwrap_or_default())
}

fn shard(text: &str) -> Result<Shard, &'static str> {
    if let Some((number, of)) = text.split_once('/')
        && let (Ok(number), Ok(of)) = (number.parse(), of.parse())
        && (1..=of).contains(&number)
    {
        return Ok(Shard { number, of });
    }
    Err("a shard is K/N, with K from 1 to N")
}

/// `is_implied` if the user has left out the command's name.
pub fn run(
    flags: Flags,
    matches: &ArgMatches,
    run: &RunFlags,
    is_implied: bool,
) -> anyhow::Result<Finish> {
    let kind = match flags.to {
        Some(kind) => kind,
        None => format_by_extension(flags.output.as_deref())?,
    };
    ensure!(
        !(flags.line_buffered && kind == OutputKind::Json),
        "a JSON array is not whole before its end; with --line-buffered, pass --to jsonl"
    );
    ensure!(
        kind.has_columns() || !flags.steps,
        "--steps adds columns, which --to plain and --to paths do not have; pass --to csv"
    );
    let approximate = flags.approximate.level();
    ensure!(
        approximate.is_none()
            || !flags.with.iter().any(|extra| matches!(extra, Extra::First | Extra::Solutions)),
        "--with first and --with solutions need every optimal path, so they cannot go with --approximate"
    );
    if !kind.has_columns() && !flags.with.is_empty() && !run.quiet {
        terminal::say("tilebatch: --with adds no columns to --to plain or --to paths");
    }
    let read = ReadOptions {
        line_buffered: flags.line_buffered,
        extract: flags.finding.extract.clone(),
        ..flags.input.options(&flags.boards)?
    };
    let inputs = Inputs::of(&flags.inputs, flags.output.as_deref(), &read)?;
    if flags.finding.explain {
        explain::run(&inputs, &read)?;
        return Ok(Finish::AllWell);
    }
    let resume = flags.resume.then(|| resume_settings(&flags, kind, &inputs.paths, matches));
    let settings = solve::Settings {
        read,
        results: ResultOptions {
            kind,
            with: flags.with,
            notation: flags.paths.notation,
            unsolvable: flags.unsolvable,
            keep_going: flags.keep_going,
            steps: flags.steps,
            approximate,
            verbatim: flags.input.verbatim,
            is_for_terminal: goes_to_terminal(flags.output.as_deref()),
        },
        inputs,
        needs_boards: is_implied
            && matches.value_source("inputs") == Some(ValueSource::DefaultValue),
        output: flags.output,
        counts_depths: flags.summary || flags.resume,
        shard: flags.shard,
        resume,
    };
    let started = Instant::now();
    let search = flags.approximate.applied_to(flags.search);
    let solve::Summary { tally, goals } =
        run.with_context(&search, |context| solve::run(&settings, context))?;
    if flags.summary {
        terminal::say(summary::describe(&tally, started.elapsed()));
    }
    let finish = summary::finish_of(&tally, run.quiet);
    if !run.quiet && std::io::stderr().is_terminal() && !goals.is_empty() {
        let boards = counted(tally.rows() - tally.invalid, "board");
        terminal::say(format_args!(
            "{boards}, {} unsolvable; goal: {}",
            tally.unsolvable,
            goals.join(", or ")
        ));
    }
    Ok(finish)
}
