//! The flags of `tilebatch stats`.

use std::path::PathBuf;

use clap::Args;

use super::exit::Finish;
use super::flags::{BoardFlags, FindingFlags, InputFlags, RunFlags, SearchFlags, TableFlags};
use super::summary::finish_of;
use crate::app::commands::inputs::Inputs;
use crate::app::commands::{explain, stats};
use crate::app::read::ReadOptions;

const EXAMPLES: &str = "\
Examples:
  tilebatch stats train.csv test.csv
  tilebatch stats boards.txt --by-depth";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Flags {
    /// Files or folders of boards, each of which gets a row; - is standard input
    #[arg(value_name = "INPUT", default_value = "-")]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    table: TableFlags,
    /// Leave min, mean and max empty, which is instant for boards of any size
    #[arg(long)]
    no_search: bool,
    /// Count the boards at each number of moves instead
    #[arg(long, conflicts_with = "no_search")]
    by_depth: bool,
    /// Leave malformed rows out, and exit with 1
    #[arg(long)]
    keep_going: bool,
    #[command(flatten)]
    boards: BoardFlags,
    #[command(flatten)]
    finding: FindingFlags,
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    search: SearchFlags,
}

pub fn run(flags: Flags, run: &RunFlags) -> anyhow::Result<Finish> {
    let read =
        ReadOptions { extract: flags.finding.extract, ..flags.input.options(&flags.boards)? };
    if flags.finding.explain {
        explain::run(&Inputs::of(&flags.inputs, flags.table.output.as_deref(), &read)?, &read)?;
        return Ok(Finish::AllWell);
    }
    let settings = stats::Settings {
        inputs: flags.inputs,
        style: flags.table.style(read.verbatim)?,
        output: flags.table.output,
        read,
        searches: !flags.no_search,
        by_depth: flags.by_depth,
        keep_going: flags.keep_going,
    };
    let mut tally = run.with_context(&flags.search, |context| stats::run(&settings, context))?;
    if flags.no_search {
        // A board that was not to be searched has reached no limit.
        tally.solved += std::mem::take(&mut tally.limit);
    }
    Ok(finish_of(&tally, run.quiet))
}
