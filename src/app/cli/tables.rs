//! `tilebatch tables`: its four actions, and their notes.

use anyhow::{Context, anyhow};
use clap::{Args, Subcommand};

use super::exit::Finish;
use super::flags::{CacheFlags, RunFlags};
use super::terminal;
use crate::app::commands::tables;
use crate::app::diagnostic::Message;
use crate::app::io::Output;
use crate::app::read::{GoalOption, ReadOptions};
use crate::puzzle::board::Shape;
use crate::puzzle::tables::patterns::Tier;

const EXAMPLES: &str = "\
Examples:
  tilebatch tables build --size 4x4 --tier large
  tilebatch tables verify";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Flags {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    cache: CacheFlags,
}

#[derive(Subcommand)]
enum Action {
    /// List the cached tables
    #[command(after_help = "Example:\n  tilebatch tables list")]
    List,
    /// Build a shape's tables ahead of time
    #[command(
        after_help = "Example:\n  tilebatch tables build --size 4x4 --tier medium --goal spiral"
    )]
    Build {
        /// Rows by columns
        #[arg(long, value_name = "RxC", default_value = "4x4")]
        size: Shape,
        /// The highest tier to build
        #[arg(long, value_enum, default_value = "large")]
        tier: Tier,
        /// last, first, spiral or a board; last and first share their tables
        #[arg(long, default_value = "last", allow_hyphen_values = true)]
        goal: String,
    },
    /// Check every table against its checksum; exit with 1 if one is damaged
    #[command(after_help = "Example:\n  tilebatch tables verify")]
    Verify,
    /// Remove the cached tables, and nothing else
    #[command(after_help = "Example:\n  tilebatch tables clean")]
    Clean,
}

pub fn run(flags: Flags, run: &RunFlags) -> anyhow::Result<Finish> {
    let store = flags.cache.store().context("this user has no cache folder; pass --cache-dir")?;
    let note = match flags.action {
        Action::List | Action::Verify => {
            run.obey_jobs()?;
            let listing = tables::list(&store, matches!(flags.action, Action::Verify))?;
            Output::write_file(None, &listing.csv)?;
            return Ok(Finish::well_if(!listing.has_damaged_table));
        }
        Action::Build { size, tier, goal } => {
            let goal = GoalOption::parse(&goal, None)
                .map_err(|cause| anyhow!("--goal: {}", cause.message()))?;
            let goal = ReadOptions { goal: Some(goal), ..ReadOptions::default() }.goal_for(size)?;
            let has_tables = run.with_context(&flags.cache.into(), |context| {
                tables::build(&store, &goal, tier, context)
            })?;
            if has_tables {
                format!("the {size} tables are in {}", store.folder.display())
            } else {
                format!("{size} has no tables worth keeping")
            }
        }
        Action::Clean => format!("freed {} MB", tables::clean(&store)?.div_ceil(1_000_000)),
    };
    if !run.quiet {
        terminal::say(format_args!("tilebatch: {note}"));
    }
    Ok(Finish::AllWell)
}
