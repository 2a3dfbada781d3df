//! `tilebatch stats`: a dataset's size, repeats and depths.

use std::collections::HashMap;
use std::path::PathBuf;

use hashbrown::HashTable;

use super::error::check_is_not_replaced;
use super::inputs::{Inputs, input_ranges, unquoted_board};
use crate::app::diagnostic::{Cause, Diagnostic, display_name};
use crate::app::grading::judging::early_hint;
use crate::app::io::Output;
use crate::app::lookup::{Block, Template};
use crate::app::pipeline::{BatchOrigin, BatchSink, Context, Needs, RowHandler, Tally, solve_rows};
use crate::app::read::{ReadOptions, Row};
use crate::app::write::{Cell, OutputKind, ReportTable, TableStyle, WriteError};
use crate::puzzle::board::Board;
use crate::puzzle::cpu::prefetch;
use crate::puzzle::engine::{Detail, Outcome};

/// Boards of up to this many cells are looked up in a table, which is quicker than any other way.
const CELLS_LOOKED_UP: usize = 9;
const BAR_WIDTH: u64 = 40;
/// The table of boards outgrows the cache, so an entry is fetched this many rows before it is read.
const KEYS_FETCHED_AHEAD: usize = 24;

pub struct Settings {
    /// Files, folders and boards, each of which gets a row.
    pub inputs: Vec<PathBuf>,
    pub output: Option<PathBuf>,
    pub style: TableStyle,
    pub read: ReadOptions,
    pub searches: bool,
    /// Report how many boards each depth has, in place of the usual figures.
    pub by_depth: bool,
    /// A malformed row is left out, and does not end the run.
    pub keep_going: bool,
}

/// What is known of one input.
struct Figures {
    name: String,
    tally: Tally,
    repeats: Repeats,
}

/// Writes the figures, and returns the tally of all the inputs.
pub fn run(settings: &Settings, context: &Context<'_>) -> Result<Tally, Diagnostic> {
    let (read, output_path) = (&settings.read, settings.output.as_deref());
    let mut output = Output::create(output_path)?;
    let arguments = match unquoted_board(&settings.inputs, read) {
        Some(board) => vec![board.into()],
        None => settings.inputs.clone(),
    };
    let handler = KeyRecorder(Needs {
        detail: Detail::Count,
        output: OutputKind::Plain,
        counts_depths: settings.searches,
        most_cells_searched: if settings.searches { usize::MAX } else { CELLS_LOOKED_UP },
        approximate: None,
        notes_time_limit: false,
        keeps_invalid_rows: settings.keep_going,
    });
    let mut seen = SeenBoards::default();
    let mut all = Vec::new();
    for argument in arguments {
        let inputs = Inputs::of(std::slice::from_ref(&argument), output_path, read)?;
        for path in &inputs.paths {
            output.check_apart_from(path)?;
            check_is_not_replaced(path, output_path)?;
        }
        let mut tally = Tally::default();
        for range in input_ranges(&inputs, None, read)? {
            let mut input = range.open(read)?;
            if let Some(hint) = early_hint(context.solver, &input, read) {
                context.console.note(&Diagnostic::in_file(input.name(), hint));
            }
            tally.absorb(&mut solve_rows(
                context,
                &mut input,
                range.row_ends,
                read,
                &handler,
                &mut seen,
            )?);
        }
        all.push(Figures { name: display_name(&argument), tally, repeats: seen.end_input() });
    }
    context.console.end();
    let table = if settings.by_depth {
        depths_table(&all, settings)
    } else {
        figures_table(&all, settings)
    };
    output.write(&table)?;
    output.finish()?;
    Ok(all.iter().fold(Tally::default(), |total, figures| total.followed_by(&figures.tally)))
}

/// Returns each depth that has any boards, with their number.
fn depths(tally: &Tally) -> impl Iterator<Item = (u64, u64)> + Clone {
    (0..).zip(tally.depths.iter().copied()).filter(|&(_, boards)| boards > 0)
}

fn figures_table(all: &[Figures], settings: &Settings) -> Vec<u8> {
    let columns =
        ["file", "boards", "unsolvable", "duplicates", "seen_before", "min", "mean", "max"];
    let mut table = ReportTable::new(settings.style, &columns);
    let number = |number: u64| Cell::Number(number.into());
    for Figures { name, tally, repeats } in all {
        let sum: u64 = depths(tally).map(|(depth, boards)| depth * boards).sum();
        let mean = format!("{:.2}", sum as f64 / tally.solved as f64);
        // Without the hardest boards' depths, all three figures could be wrong.
        let moves = match (depths(tally).next(), depths(tally).last()) {
            (Some((min, _)), Some((max, _))) if settings.searches && tally.limit == 0 => {
                [number(min), Cell::Decimal(&mean), number(max)]
            }
            _ => [Cell::Missing; 3],
        };
        let counts =
            [tally.rows() - tally.invalid, tally.unsolvable, repeats.within, repeats.of_earlier];
        table.add([Cell::Text(name.as_bytes())].into_iter().chain(counts.map(number)).chain(moves));
    }
    table.finish()
}

fn depths_table(all: &[Figures], settings: &Settings) -> Vec<u8> {
    let has_bars = matches!(settings.style, TableStyle::Aligned { .. });
    let columns = &["file", "moves", "boards", ""][..3 + usize::from(has_bars)];
    let mut table = ReportTable::new(settings.style, columns);
    for Figures { name, tally, .. } in all {
        let solved = depths(tally).map(|(depth, boards)| (Cell::Number(depth.into()), boards));
        let rows = [(Cell::Number(-1), tally.unsolvable)].into_iter().chain(solved);
        let rows = rows.chain([(Cell::Missing, tally.limit)]).filter(|&(_, boards)| boards > 0);
        let most = rows.clone().map(|(_, boards)| boards).max().unwrap_or(1);
        for (moves, boards) in rows {
            let bar = b"#".repeat((boards * BAR_WIDTH).div_ceil(most) as usize);
            let cells =
                [Cell::Text(name.as_bytes()), moves, Cell::Number(boards.into()), Cell::Text(&bar)];
            table.add(cells.into_iter().take(columns.len()));
        }
    }
    table.finish()
}

/// A board of up to 16 cells and its goal, at four bits a cell. A sixteenth cell follows from the
/// others, so its bits hold one side of the shape instead.
type PackedKey = [u64; 2];

/// The boards of one piece of an input, each with its goal.
#[derive(Default)]
struct Keys {
    packed: Vec<PackedKey>,
    large: Vec<Box<[u8]>>,
}

impl Keys {
    #[inline]
    fn add(&mut self, board: &Board, goal: &Board) {
        let pack = |cells: &[u8], side: usize| {
            let tiles =
                cells.iter().take(15).fold(0, |packed, &tile| packed << 4 | u64::from(tile));
            tiles << 4 | (side as u64 - 1)
        };
        if board.cells().len() <= 16 {
            self.packed.push([pack(board.cells(), board.rows()), pack(goal.cells(), board.cols())]);
        } else {
            self.large.push([board.cells(), goal.cells(), &[board.cols() as u8]].concat().into());
        }
    }
}

/// Notes each row's board and goal, on the pipeline's workers.
struct KeyRecorder(Needs);

impl RowHandler for KeyRecorder {
    type Batch = Keys;
    /// The goal of the template's rows, unless each has its own.
    type BlockHandler = Board;

    fn needs(&self) -> Needs {
        self.0
    }

    fn add_solved(&self, row: &Row, _: &Outcome, keys: &mut Keys) -> Result<(), WriteError> {
        keys.add(&row.board, &row.goal);
        Ok(())
    }

    fn add_invalid(&self, _: &Row, _: &Cause, _: &mut Keys) -> Result<(), WriteError> {
        Ok(())
    }

    fn learn(&self, _: &Template, row: &Row, _: &[u8]) -> Option<Board> {
        Some(row.goal.clone())
    }

    fn add_block(&self, goal: &Board, block: &Block<'_>, keys: &mut Keys) -> usize {
        let (mut board, mut goal) = (Board::placeholder(), goal.clone());
        for row in 0..block.distances.len() {
            block.reader.fill_board(row, &mut board);
            block.reader.fill_own_goal(row, &mut goal);
            keys.add(&board, &goal);
        }
        block.distances.len()
    }
}

/// How many of an input's rows repeat an earlier row of its own, and one of an earlier input.
#[derive(Clone, Copy, Default)]
struct Repeats {
    within: u64,
    of_earlier: u64,
}

/// The first and the latest input that have a board.
#[derive(Clone, Copy)]
struct Sightings {
    first: u32,
    latest: u32,
}

impl Repeats {
    #[inline]
    fn add(&mut self, earlier: &mut Sightings, input: u32) {
        self.within += u64::from(earlier.latest == input);
        self.of_earlier += u64::from(earlier.first < input);
        // Threads take turns at the table, so a needless write would take the entry out of the
        // others' caches.
        if earlier.latest != input {
            earlier.latest = input;
        }
    }
}

/// Every different board so far.
#[derive(Default)]
struct SeenBoards {
    packed: HashTable<(PackedKey, Sightings)>,
    large: HashMap<Box<[u8]>, Sightings>,
    input: u32,
    repeats: Repeats,
}

impl SeenBoards {
    fn end_input(&mut self) -> Repeats {
        self.input += 1;
        std::mem::take(&mut self.repeats)
    }
}

#[inline]
fn hash([board, goal]: PackedKey) -> u64 {
    let product =
        u128::from(board ^ goal.wrapping_mul(0xD6E8_FEB8_6659_FD93)) * 0x9E37_79B9_7F4A_7C15;
    product as u64 ^ (product >> 64) as u64
}

impl BatchSink<Keys> for SeenBoards {
    type Error = Diagnostic;

    fn accept(&mut self, keys: &mut Keys, _: BatchOrigin<'_>) -> Result<(), Diagnostic> {
        let SeenBoards { packed, large, input, repeats } = self;
        let new = Sightings { first: *input, latest: *input };
        for (place, &key) in keys.packed.iter().enumerate() {
            if let Some(&later) = keys.packed.get(place + KEYS_FETCHED_AHEAD)
                && let Some(entry) = packed.iter_hash(hash(later)).next()
            {
                prefetch(entry);
            }
            match packed.find_mut(hash(key), |(other, _)| *other == key) {
                Some((_, earlier)) => repeats.add(earlier, *input),
                None => _ = packed.insert_unique(hash(key), (key, new), |&(key, _)| hash(key)),
            }
        }
        keys.packed.clear();
        for key in keys.large.drain(..) {
            large.entry(key).and_modify(|earlier| repeats.add(earlier, *input)).or_insert(new);
        }
        Ok(())
    }
}
