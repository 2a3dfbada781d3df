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
use crate::app::commands::generate::{BoardStyle, CaseLayout, Cases, read_excluded};
use crate::app::read::{GoalOption, ReadOptions};
use crate::app::write::{Extra, OutputKind, ResultOptions};
use crate::puzzle::board::{Board, Shape};
use crate::puzzle::engine::MAX_ALWAYS_OPTIMAL_CELLS;
use crate::puzzle::generate::{Amount, BoardSet, Depths, MAX_DEPTH, MAX_WALK, Request, Solvable};
use crate::syntax::cells::parse_board;

/// The end of a longer walk may be as hard as a random board.
const MAX_EASY_WALK: usize = 80;

const EXAMPLES: &str = "\
Examples:
  tilebatch generate -c 100 --seed 7 --depth 20..25 --unique
  tilebatch generate --depth 10,20 --per-depth 50 --exclude train.csv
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
    /// The exact optimal depth, or a list of depths and ranges, such as 5,10,20..22
    #[arg(long, value_name = "DEPTHS", value_parser = depths)]
    depth: Option<Depths>,
    /// Exactly this many boards at each depth, in place of --count
    #[arg(long, value_name = "N", requires = "depth", conflicts_with_all = ["count", "all"])]
    per_depth: Option<u64>,
    /// Walk this many random moves from the goal, never straight back; moves is still the optimum
    #[arg(long, value_name = "N|A..B", value_parser = walks, conflicts_with_all = ["depth", "all"])]
    walk: Option<RangeInclusive<usize>>,
    /// No board that is in this file; may be repeated
    #[arg(long, value_name = "FILE")]
    exclude: Vec<PathBuf>,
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
    /// How a board is written [default: spaced]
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
    let blank = options.blank.clone().unwrap_or_else(|| b"0".to_vec());
    ensure!(reads_back(&goal, &blank), "boards with this --blank could not be read again");
    ensure!(!flags.with.contains(&Extra::File), "--with file is for solve, which has inputs");
    let only_boards = flags.to == Some(Format::Lines);
    if let Some(style) = flags.style {
        if flags.cases.is_none() {
            let has_boards = !matches!(flags.to, Some(Format::Plain | Format::Paths));
            ensure!(has_boards, "--to plain and --to paths write no boards for --style");
            let fits = only_boards || style != BoardStyle::SizedGrid;
            ensure!(fits, "--style sized-grid needs --to lines or --cases");
        }
        if let Err(cause) = style.check(&goal, &blank) {
            bail!("this --style does not fit: {cause}");
        }
    }

    ensure!(
        flags.per_depth.is_none() || flags.unsolvable_share < 1.0,
        "with --per-depth, some boards are solvable, so --unsolvable-share must be below 1"
    );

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
    let solvable = match (flags.depth, flags.walk) {
        (Some(depths), _) => Solvable::Depths(depths),
        (_, Some(moves)) => Solvable::Walks(moves),
        (None, None) => Solvable::Any,
    };
    let may_be_deep = match &solvable {
        Solvable::Any => !flags.all,
        Solvable::Depths(_) => false,
        Solvable::Walks(moves) => *moves.end() > MAX_EASY_WALK,
    };
    let solves_random_boards = !only_boards && may_be_deep && flags.unsolvable_share < 1.0;
    if solves_random_boards && goal.cells().len() > MAX_ALWAYS_OPTIMAL_CELLS && !run.quiet {
        terminal::say(format_args!(
            "tilebatch: solving random {} boards may take very long; --to lines gives bare boards at once, and --depth easier ones",
            goal.shape()
        ));
    }
    let mut settings = generate::Settings {
        goal,
        request: Request {
            amount: match flags.per_depth {
                Some(boards) => Amount::PerDepth(boards),
                None if flags.all => Amount::All,
                None => Amount::Count(flags.count),
            },
            seed,
            solvable,
            excluded: BoardSet::default(),
            unsolvable_share: flags.unsolvable_share,
            unique: flags.unique,
        },
        results: ResultOptions {
            kind,
            with: flags.with,
            notation: flags.paths.notation,
            unsolvable: flags.unsolvable,
            keep_going: false,
            steps: false,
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
    run.with_context(&flags.search, |context| {
        let (shape, blank) = (settings.goal.shape(), options.blank.as_deref());
        settings.request.excluded =
            read_excluded(&flags.exclude, shape, blank, settings.output.as_deref(), context)?;
        generate::run(&settings, context)
    })?;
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

/// Reads a number, or a rising range with both ends included.
fn range(text: &str) -> Option<RangeInclusive<usize>> {
    let (first, last) = text.split_once("..").or(text.split_once('-')).unwrap_or((text, text));
    Some(first.parse().ok()?..=last.trim_start_matches('=').parse().ok()?)
        .filter(|it| !it.is_empty())
}

fn depths(text: &str) -> Result<Depths, String> {
    let ranges: Option<Vec<_>> = text.split(',').map(|part| range(part.trim())).collect();
    ranges.and_then(|ranges| Depths::new(ranges.into_iter().flatten())).ok_or_else(|| {
        format!("a depth is a number up to {MAX_DEPTH}, or a rising range such as 10..20")
    })
}

fn walks(text: &str) -> Result<RangeInclusive<usize>, String> {
    range(text).filter(|moves| *moves.end() <= MAX_WALK).ok_or_else(|| {
        format!("a walk has up to {MAX_WALK} moves: a number, or a rising range such as 10..20")
    })
}

fn share(text: &str) -> Result<f64, &'static str> {
    match text.parse() {
        Ok(share @ 0.0..=1.0) => Ok(share),
        _ => Err("a share is a number from 0 to 1"),
    }
}
