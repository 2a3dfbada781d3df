//! Finds the columns, and the runs of columns, that could hold boards.

use std::cmp::Reverse;

use super::sample::{SampleRow, SplitSample};
use crate::app::read::layout::BoardColumns;
use crate::app::read::options::ReadOptions;
use crate::app::read::records::Syntax;
use crate::puzzle::board::{MAX_CELLS, Shape};
use crate::syntax::cells::{BoardScore, Cells, Token};

/// Runs are sought only among this many columns. The user can still select the others.
const MAX_RUN_COLUMNS: usize = 1024;
/// The cells of a 2x2 board, the smallest that is not one row or column.
const MIN_RUN_LEN: usize = 4;
/// A run is scored only if it resembles a board in one of this many rows.
const PROBED_ROWS: usize = 5;
/// A line with more words than this is one board that is too large, and not a row of a table.
const MAX_WORDS: usize = MAX_CELLS + 16;

/// A column, or a run of columns, and how well it reads as boards.
#[derive(Clone, Debug, Default)]
pub struct ColumnCandidate {
    pub columns: Vec<usize>,
    /// The sum of the points that these columns earn in each row.
    pub score: usize,
    /// The part of the score that comes from rows that start with `#`.
    pub score_of_hash_rows: usize,
    /// The number of rows in which these columns are a board.
    pub boards: usize,
    /// The number of those boards whose shape the user would have to give.
    pub boards_needing_size: usize,
    /// The index of the first row with a board.
    pub first_board: Option<usize>,
    /// The number of cells in the first board, or if there is none, in the last near miss.
    pub cells: usize,
    /// A hash of the boards, which is the same for candidates that find the same boards.
    pub digest: u64,
}

impl ColumnCandidate {
    /// Scores `columns` in each of `rows`.
    pub fn new(columns: Vec<usize>, rows: &[SampleRow], options: &ReadOptions) -> ColumnCandidate {
        let last_column = columns.iter().copied().max().unwrap_or(0);
        let mut candidate = ColumnCandidate { columns, ..ColumnCandidate::default() };
        let mut cells = Cells::new(options.blank.as_deref());
        for (index, SampleRow { record, fields, .. }) in rows.iter().enumerate() {
            // A row that lacks only the last column may still be a near miss.
            if fields.len() < last_column {
                continue;
            }
            BoardColumns::read(&candidate.columns, fields, &mut cells);
            let BoardScore { valid, needs_size, mut points } =
                cells.score(record.size.or(options.size));
            let row_is_sound = record.error.is_none() && fields.len() > last_column;
            if valid && !row_is_sound {
                points -= BoardScore::POINTS_PER_CELL;
            }
            candidate.score += points;
            if fields.get(0).starts_with(b"#") {
                candidate.score_of_hash_rows += points;
            }
            if points > 0 && candidate.first_board.is_none() {
                candidate.cells = cells.len();
            }
            if valid && row_is_sound {
                candidate.boards += 1;
                candidate.boards_needing_size += usize::from(needs_size);
                candidate.first_board.get_or_insert(index);
                candidate.digest = candidate.digest.rotate_left(7) ^ cells.digest();
            }
        }
        candidate
    }

    pub fn overlaps(&self, columns: &[usize]) -> bool {
        self.columns.iter().any(|column| columns.contains(column))
    }
}

/// Returns every candidate that scores at all, the best first.
pub fn find_candidates(split: &SplitSample, options: &ReadOptions) -> Vec<ColumnCandidate> {
    let is_split_at_spaces = matches!(split.syntax(), Syntax::Words | Syntax::Numbered { .. });
    let mut candidates = Vec::new();
    for columns in columns_to_score(split, options) {
        let candidate = ColumnCandidate::new(columns, &split.rows, options);
        if candidate.score == 0 {
            continue;
        }
        if !(is_split_at_spaces && leaves_a_blank_out(&candidate, &split.rows)) {
            candidates.push(candidate);
        }
    }
    candidates.sort_by_key(|candidate| Reverse(candidate.score));
    candidates
}

fn columns_to_score(split: &SplitSample, options: &ReadOptions) -> Vec<Vec<usize>> {
    let rows = &split.rows;
    let width = rows.iter().map(|row| row.fields.len()).max().unwrap_or(0);
    match *split.syntax() {
        Syntax::Lines | Syntax::Grid(_) => vec![vec![0]],
        Syntax::Numbered { lead, .. } => vec![vec![lead]],
        Syntax::Words if width > MAX_WORDS => Vec::new(),
        Syntax::Words | Syntax::Delimited { .. } | Syntax::Json { .. } => {
            let is_long = |&column: &usize| rows.iter().any(|row| row.fields.get(column).len() > 1);
            let singles = (0..width).filter(is_long).map(|column| vec![column]);
            singles.chain(promising_runs(rows, width.min(MAX_RUN_COLUMNS), options)).collect()
        }
    }
}

/// True if a lone `x` stands beside the board. It is then a second blank and not a column,
/// unless the row is wide enough for a second board.
fn leaves_a_blank_out(candidate: &ColumnCandidate, rows: &[SampleRow]) -> bool {
    let fields = &rows[candidate.first_board.unwrap_or(0)].fields;
    let is_blank_outside = |column: usize| {
        matches!(fields.get(column), b"x" | b"X" | b"_") && !candidate.columns.contains(&column)
    };
    let has_room_for_two = fields.len() >= 2 * (candidate.columns.len() + 1);
    !has_room_for_two && (0..fields.len()).any(is_blank_outside)
}

/// Returns the runs of columns that resemble a board in at least one of a few rows.
fn promising_runs(rows: &[SampleRow], width: usize, options: &ReadOptions) -> Vec<Vec<usize>> {
    let mut cells = Cells::new(options.blank.as_deref());
    let step = rows.len().div_ceil(PROBED_ROWS).max(1);
    let mut probes: Vec<Vec<Token>> = Vec::new();
    for row in rows.iter().rev().step_by(step) {
        probes.push(row.fields.iter().take(width).map(|field| cells.field_token(field)).collect());
    }
    let lens: Vec<usize> = match options.size {
        Some(size) => vec![size.cells()],
        None => (MIN_RUN_LEN..=width.min(MAX_CELLS)).filter(|&len| is_usual_size(len)).collect(),
    };
    let mut runs = Vec::new();
    for len in lens {
        for start in 0..(width + 1).saturating_sub(len) {
            let resembles_board = |tokens: &Vec<Token>| {
                let Some(run) = tokens.get(start..start + len) else { return false };
                cells.read_tokens(run);
                cells.score(options.size).points > 0
            };
            if probes.iter().any(resembles_board) {
                runs.push((start..start + len).collect());
            }
        }
    }
    runs
}

/// True if some board with this many cells has several rows and several columns.
fn is_usual_size(cells: usize) -> bool {
    Shape::all_with(cells).first().is_some_and(|shape| !shape.is_line())
}
