//! The flags that several commands share, and what they imply.

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::bail;
use clap::builder::OsStringValueParser;
use clap::{Args, ValueEnum};
use encoding_rs::Encoding;
use regex::bytes::Regex;

use super::terminal::{self, Terminal};
use super::values::{bytes, delimiter, encoding, pattern, seconds};
use crate::api::default_cache_dir;
use crate::app::diagnostic::{Diagnostic, Message, display_name};
use crate::app::io::is_standard_stream;
use crate::app::pipeline::{Context, Tuning};
use crate::app::read::records::Quotes;
use crate::app::read::{GoalOption, HeaderChoice, InputKind, ReadOptions};
use crate::app::write::{OutputKind, TableStyle};
use crate::puzzle::board::{CellOrder, Notation, Shape};
use crate::puzzle::engine::{EffortLevel, Engine, Solver, SolverOptions, threads};
use crate::puzzle::store::Store;
use crate::puzzle::tables::patterns::Tier;
use crate::syntax::text;

#[derive(Args)]
#[command(next_help_heading = "Running")]
pub struct RunFlags {
    /// Threads [default: one for each core]
    #[arg(short, long, value_name = "N", global = true)]
    jobs: Option<NonZeroUsize>,
    /// No notes and no progress bar
    #[arg(short, long, global = true)]
    pub quiet: bool,
}

impl RunFlags {
    pub fn silenced(&self) -> RunFlags {
        RunFlags { quiet: true, ..*self }
    }

    /// Starts the threads that --jobs asks for. It must come before any work, since rayon starts
    /// a pool of its own size at its first use. Otherwise threads start when they are needed, unless
    /// the address space is limited.
    pub fn obey_jobs(&self) -> Result<(), Diagnostic> {
        if self.jobs.is_some() || threads::must_be_rationed() {
            threads::start(self.jobs)?;
        }
        Ok(())
    }

    /// Calls `command` with a context, and takes the progress bar down afterwards.
    pub fn with_context<T>(
        &self,
        search: &SearchFlags,
        command: impl FnOnce(&Context<'_>) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        self.obey_jobs()?;
        let console = Arc::new(Terminal::new(self.quiet));
        let observer = console.clone();
        let solver = Solver::with_options(SolverOptions {
            engine: search.engine,
            tier: search.tier,
            time_limit: if search.time_limit.is_zero() { None } else { Some(search.time_limit) },
            memory: search.cache.memory,
            store: search.cache.store(),
            observer: Some(Arc::new(move |event| observer.observe(event))),
            ..SolverOptions::default()
        });
        command(&Context {
            solver: &solver,
            jobs: self.jobs,
            console: &*console,
            tuning: Tuning::default(),
        })
    }
}

#[derive(Args, Default)]
#[command(next_help_heading = "Searching")]
pub struct SearchFlags {
    /// How to search; the answers are the same
    #[arg(long, value_enum, default_value_t)]
    engine: Engine,
    /// Give up on a board after searching for this long; 0 never does
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    time_limit: Duration,
    /// Use these pattern databases from the start [default: move up as the work pays for it]
    #[arg(long, value_enum)]
    tier: Option<Tier>,
    #[command(flatten)]
    cache: CacheFlags,
}

#[derive(Args)]
#[command(next_help_heading = "Searching")]
pub struct ApproximateFlags {
    /// Give every solvable board a short path, which above 16 cells may not be the shortest
    #[arg(long)]
    approximate: bool,
    /// How much work --approximate does, from 1 to 5; more gives shorter paths
    #[arg(long, value_name = "LEVEL", default_value = "2", value_parser = effort, requires = "approximate")]
    effort: EffortLevel,
}

impl ApproximateFlags {
    pub fn level(&self) -> Option<EffortLevel> {
        if self.approximate { Some(self.effort) } else { None }
    }

    /// Returns `search`, but with --approximate drops the flags that could leave a board no path.
    pub fn applied_to(&self, search: SearchFlags) -> SearchFlags {
        if self.approximate { search.cache.into() } else { search }
    }
}

impl From<CacheFlags> for SearchFlags {
    fn from(cache: CacheFlags) -> SearchFlags {
        SearchFlags { cache, ..SearchFlags::default() }
    }
}

#[derive(Args, Default)]
pub struct CacheFlags {
    /// The budget for tables, such as 512M or 4G [default: half of what is free]
    #[arg(long, value_name = "SIZE", value_parser = bytes, global = true)]
    memory: Option<u64>,
    /// Where large tables are kept [default: tilebatch in the user's cache folder]
    #[arg(long, value_name = "DIR", env = "TILEBATCH_CACHE_DIR", global = true, value_parser = OsStringValueParser::new())]
    cache_dir: Option<OsString>,
}

impl CacheFlags {
    /// Returns the cache, or `None` for a user who has no home folder and names no other.
    pub fn store(&self) -> Option<Store> {
        let folder = match &self.cache_dir {
            Some(folder) if !folder.is_empty() => folder.into(),
            _ => default_cache_dir()?,
        };
        Some(Store { folder })
    }
}

#[derive(Args)]
#[command(next_help_heading = "Boards")]
pub struct BoardFlags {
    /// last (1 2 3 4 5 6 7 8 x), first (x 1 2 ...), spiral or snail, or a board [default: last]
    #[arg(long, allow_hyphen_values = true)]
    goal: Option<String>,
    /// Rows by columns, or one side, for boards that are not square and show no rows
    #[arg(long, value_name = "RxC")]
    pub size: Option<Shape>,
    /// A symbol for the blank, beyond x, 0, _ and the other usual ones
    #[arg(long, value_name = "TOKEN", allow_hyphen_values = true)]
    blank: Option<String>,
}

impl BoardFlags {
    pub fn options(&self) -> anyhow::Result<ReadOptions> {
        let mut options = ReadOptions { size: self.size, ..ReadOptions::default() };
        if let Some(blank) = &self.blank
            && !blank.trim().is_empty()
        {
            options.blank = Some(blank.trim().into());
        }
        if let Some(goal) = &self.goal {
            match GoalOption::parse(goal, options.blank.as_deref()) {
                Ok(goal) => options.goal = Some(goal),
                Err(cause) => bail!(
                    "--goal {} is not last, first, spiral or a board: {}",
                    text::excerpt(goal.as_bytes()),
                    cause.message()
                ),
            }
        }
        if let Some(size) = self.size
            && let Err(error) = options.goal_for(size)
        {
            bail!("--goal does not fit --size: {error}");
        }
        Ok(options)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Boards")]
pub struct NotationFlag {
    /// How paths are written and read
    #[arg(long, value_enum, default_value_t)]
    pub notation: Notation,
}

#[derive(Args)]
#[command(next_help_heading = "Input")]
pub struct InputFlags {
    /// The board's column: a name, a number from 1, a JSON path (task.tiles) or a range (2-10)
    #[arg(short, long, value_name = "COLUMNS")]
    select: Option<String>,
    /// The column with each row's goal
    #[arg(long, value_name = "COLUMN", conflicts_with_all = ["goal", "pairs"])]
    goal_column: Option<String>,
    /// Boards alternate: a start, then its goal
    #[arg(long, conflicts_with = "goal")]
    pairs: bool,
    /// The order in which a board's cells are listed [default: rows]
    #[arg(long, value_enum)]
    order: Option<CellOrder>,
    /// The input's layout
    #[arg(long, value_enum, default_value_t, value_name = "LAYOUT")]
    from: InputKind,
    /// The delimiter between columns (\t for a tab)
    #[arg(short, long, value_name = "CHAR", value_parser = delimiter)]
    delimiter: Option<u8>,
    /// What stands before a quote inside a quoted cell [default: a second quote, or else \]
    #[arg(long, value_name = "CHAR", value_parser = escape, conflicts_with = "no_quoting")]
    escape: Option<Quotes>,
    /// Quotes are ordinary characters
    #[arg(long)]
    no_quoting: bool,
    /// The first row names the columns
    #[arg(long, overrides_with = "no_headers")]
    headers: bool,
    /// The first row is data
    #[arg(short, long)]
    no_headers: bool,
    /// Convert the input from this encoding (windows-1252, gbk, utf-16le, ...)
    #[arg(long, value_name = "NAME", value_parser = encoding)]
    encoding: Option<&'static Encoding>,
    /// The workbook's sheet [default: the one that holds boards]
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// Neither write nor take off the ' that keeps a cell from running as a formula
    #[arg(long)]
    pub verbatim: bool,
}

impl InputFlags {
    pub fn options(&self, boards: &BoardFlags) -> anyhow::Result<ReadOptions> {
        Ok(ReadOptions {
            select: self.select.clone(),
            goal_column: self.goal_column.clone(),
            pairs: self.pairs,
            order: self.order,
            quotes: if self.no_quoting { Some(Quotes::Ordinary) } else { self.escape },
            kind: self.from,
            delimiter: self.delimiter,
            headers: match (self.headers, self.no_headers) {
                (true, _) => HeaderChoice::Present,
                (_, true) => HeaderChoice::Absent,
                _ => HeaderChoice::Detect,
            },
            encoding: self.encoding,
            sheet: self.sheet.clone(),
            verbatim: self.verbatim,
            ..boards.options()?
        })
    }
}

/// The flags that `solve` and `stats` have for finding the boards.
#[derive(Args)]
#[command(next_help_heading = "Input")]
pub struct FindingFlags {
    /// Each match, or its first group, is one board, and all else is skipped
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true, value_parser = pattern)]
    #[arg(conflicts_with_all = ["select", "goal_column", "from", "delimiter", "headers", "escape", "no_quoting"])]
    pub extract: Option<Regex>,
    /// Solve nothing, and show how the input is read
    #[arg(long)]
    pub explain: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum TableFormat {
    Csv,
    Tsv,
    Jsonl,
    Json,
}

/// The flags for where a report's table goes.
#[derive(Args)]
pub struct TableFlags {
    /// Write the report here, whole or not at all
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// The report's format [default: by the extension of -o, else csv]
    #[arg(long, value_enum, value_name = "FORMAT")]
    to: Option<TableFormat>,
}

impl TableFlags {
    pub fn style(&self, verbatim: bool) -> anyhow::Result<TableStyle> {
        let kind = match (self.to, terminal::width_of_stdout()) {
            (None, Some(window)) if self.output.is_none() => {
                return Ok(TableStyle::Aligned { window });
            }
            (None, _) => format_by_extension(self.output.as_deref())?,
            (Some(TableFormat::Csv), _) => OutputKind::Csv,
            (Some(TableFormat::Tsv), _) => OutputKind::Tsv,
            (Some(TableFormat::Jsonl), _) => OutputKind::Jsonl,
            (Some(TableFormat::Json), _) => OutputKind::Json,
        };
        Ok(TableStyle::Data { kind, verbatim })
    }
}

/// Returns the format that the extension of `-o` names, for when no flag gives one.
pub fn format_by_extension(output: Option<&Path>) -> anyhow::Result<OutputKind> {
    let Some(path) = output else { return Ok(OutputKind::default()) };
    match OutputKind::for_path(path) {
        Ok(kind) => Ok(kind),
        Err(error) => bail!(
            "-o {}: {error}; name it .csv, .tsv, .json or .jsonl, or pass --to csv to write CSV \
             under this name",
            display_name(path)
        ),
    }
}

/// True if the output goes to a terminal.
pub fn goes_to_terminal(output: Option<&Path>) -> bool {
    output.is_none_or(is_standard_stream) && io::stdout().is_terminal()
}

fn effort(text: &str) -> Result<EffortLevel, &'static str> {
    text.parse().ok().and_then(EffortLevel::new).ok_or("an effort is a number from 1 to 5")
}

fn escape(text: &str) -> Result<Quotes, &'static str> {
    match text.as_bytes() {
        b"\"" => Ok(Quotes::Doubled),
        &[byte] if byte.is_ascii_punctuation() => Ok(Quotes::Escaped(byte)),
        _ => Err("an escape is one ASCII symbol, such as \\"),
    }
}
