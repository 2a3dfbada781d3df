//! `tilebatch generate`: its flags, and the checks that they fit together.

use std::hash::{BuildHasher, RandomState};
use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{bail, ensure};
use clap::{Args, ValueEnum};

use super::exit::Finish;
use super::flags::{
    BoardFlags, NotationFlag, RunFlags, SearchFlags, format_by_extension, goes_to_terminal,
};
use super::terminal;
use crate::app::commands::generate;
use crate::app::commands::generate::{BoardStyle, CaseLayout, Cases};
use crate::app::read::{GoalOption, ReadOptions};
use crate::app::write::{Extra, OutputKind, ResultOptions};
use crate::puzzle::board::{Board, Shape};
use crate::puzzle::engine::MAX_ALWAYS_OPTIMAL_CELLS;
use crate::puzzle::generate::{MAX_DEPTH, Request};
use crate::syntax::cells::parse_board;

const EXAMPLES: &str = "\
Examples:
  tilebatch generate -c 100 --seed 7 --depth 20..25 --unique
  tilebatch generate -c 20 --seed 7 --to lines --style sized-grid
  tilebatch generate -c 20 --seed 7 --cases problem/ --layout kattis";

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    /// id, board and moves, comma-separated
    Csv,
    /// The same, tab-separated
    Tsv,
    /// The same, as JSON Lines
    Jsonl,
    /// The same, as one JSON array
    Json,
    /// Only the boards
    Lines,
    /// Only the move counts
    Plain,
    /// Only the paths
    Paths,
}

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Flags {
    /// How many boards
    #[arg(short, long, value_name = "N", default_value_t = 10)]
    count: u64,
    /// The same seed and flags always give the same bytes [default: a new one, which is printed]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// The exact optimal depth, or a range with both ends included
    #[arg(long, value_name = "D|A..B", value_parser = depths)]
    depth: Option<RangeInclusive<usize>>,
    /// The share of unsolvable boards, from 0 to 1
    #[arg(long, value_name = "F", default_value_t = 0.0, value_parser = share)]
    unsolvable_share: f64,
    /// No board twice
    #[arg(long)]
    unique: bool,
    /// Every solvable board, or every one of --depth; up to 12 cells
    #[arg(long, conflicts_with_all = ["count", "unsolvable_share"])]
    all: bool,
    /// More columns, in the order given
    #[arg(long, value_enum, value_name = "LIST", value_delimiter = ',')]
    with: Vec<Extra>,
    /// What to write in place of -1
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    unsolvable: Option<String>,
    /// Write here, whole or not at all; .gz and .zst compress
    #[arg(short, long, value_name = "FILE", conflicts_with = "cases")]
    output: Option<PathBuf>,
    /// The output's format [default: by the extension of -o, else csv]
    #[arg(long, value_enum, value_name = "FORMAT")]
    to: Option<Format>,
    /// How --to lines and --cases write a board [default: spaced]
    #[arg(long, value_enum)]
    style: Option<BoardStyle>,
    /// Write a judge's test cases into this folder, with the edge cases added
    #[arg(long, value_name = "DIR")]
    cases: Option<PathBuf>,
    /// How the cases are named
    #[arg(long, value_enum, default_value_t, requires = "cases")]
    layout: CaseLayout,
    /// Do not write the ' that keeps a cell from running as a formula
    #[arg(long)]
    verbatim: bool,
    #[command(flatten)]
    boards: BoardFlags,
    #[command(flatten)]
    paths: NotationFlag,
    #[command(flatten)]
    search: SearchFlags,
}

pub fn run(flags: Flags, run: &RunFlags) -> anyhow::Result<Finish> {
    let options = flags.boards.options()?;
    let goal = goal_board(&options)?;
    let blank = options.blank.unwrap_or_else(|| b"0".to_vec());
    ensure!(reads_back(&goal, &blank), "boards with this --blank could not be read again");
    ensure!(!flags.with.contains(&Extra::File), "--with file is for solve, which has inputs");
    let only_boards = flags.to == Some(Format::Lines);
    if let Some(style) = flags.style {
        ensure!(only_boards || flags.cases.is_some(), "--style needs --to lines or --cases");
        if let Err(cause) = style.check(&goal, &blank) {
            bail!("this --style does not fit: {cause}");
        }
    }

    let kind = match flags.to {
        None => format_by_extension(flags.output.as_deref())?,
        Some(Format::Csv | Format::Lines) => OutputKind::Csv,
        Some(Format::Tsv) => OutputKind::Tsv,
        Some(Format::Jsonl) => OutputKind::Jsonl,
        Some(Format::Json) => OutputKind::Json,
        Some(Format::Plain) => OutputKind::Plain,
        Some(Format::Paths) => OutputKind::Paths,
    };
    let seed = flags.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000_000_000);
    // It is said even with --quiet, since without it the set cannot be made again.
    if flags.seed.is_none() && !flags.all {
        terminal::say(format_args!("tilebatch: --seed {seed}"));
    }
    let solves_random_boards =
        !only_boards && !flags.all && flags.depth.is_none() && flags.unsolvable_share < 1.0;
    if solves_random_boards && goal.cells().len() > MAX_ALWAYS_OPTIMAL_CELLS && !run.quiet {
        terminal::say(format_args!(
            "tilebatch: solving random {} boards may take very long; --to lines gives bare boards at once, and --depth easier ones",
            goal.shape()
        ));
    }
    let settings = generate::Settings {
        goal,
        request: Request {
            count: if flags.all { None } else { Some(flags.count) },
            seed,
            depths: flags.depth,
            unsolvable_share: flags.unsolvable_share,
            unique: flags.unique,
        },
        results: ResultOptions {
            kind,
            with: flags.with,
            notation: flags.paths.notation,
            unsolvable: flags.unsolvable,
            keep_going: false,
            approximate: None,
            verbatim: flags.verbatim,
            is_for_terminal: goes_to_terminal(flags.output.as_deref()),
        },
        output: flags.output,
        only_boards,
        style: flags.style.unwrap_or_default(),
        blank,
        cases: flags.cases.map(|folder| Cases { folder, layout: flags.layout }),
    };
    run.with_context(&flags.search, |context| generate::run(&settings, context))?;
    Ok(Finish::AllWell)
}

/// The goal, whose shape is that of all the boards. With nothing to go by, it is 3x3.
fn goal_board(options: &ReadOptions) -> anyhow::Result<Board> {
    let cells = if let Some(GoalOption::Flat(cells)) = &options.goal { cells.len() } else { 9 };
    let Some(shape) = options.size.or(options.goal_shape()).or(Shape::square(cells)) else {
        bail!("this --goal needs --size");
    };
    Ok(options.goal_for(shape)?)
}

fn reads_back(board: &Board, blank: &[u8]) -> bool {
    let mut written = Vec::new();
    board.write(blank, b'/', &mut written);
    parse_board(&written, Some(board.shape()), Some(blank)).as_ref() == Ok(board)
}

fn depths(text: &str) -> Result<RangeInclusive<usize>, String> {
    let (first, last) = text.split_once("..").or(text.split_once('-')).unwrap_or((text, text));
    match (first.parse(), last.trim_start_matches('=').parse()) {
        (Ok(first), Ok(last @ ..=MAX_DEPTH)) if first <= last => Ok(first..=last),
        _ => {
            Err(format!("a depth is a number up to {MAX_DEPTH}, or a rising range such as 10..20"))
        }
    }
}

fn share(text: &str) -> Result<f64, &'static str> {
    match text.parse() {
        Ok(share @ 0.0..=1.0) => Ok(share),
        _ => Err("a share is a number from 0 to 1"),
    }
}
