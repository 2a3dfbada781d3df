//! One way to read a sample: a syntax, with the boards and the preamble that it finds.
//!
//! The columns that R's header and nested JSON leave unsaid are added first.

use super::columns::{ColumnCandidate, find_candidates};
use super::preamble::Preamble;
use super::sample::{MAX_RECORDS, SampleRow, SplitSample, usual_len};
use crate::app::read::names::{is_board_name, is_known_name};
use crate::app::read::options::ReadOptions;
use crate::app::read::records::{
    Cursor, FieldKind, Fields, Member, Members, RecordError, Splitter, Syntax, is_object,
    nested_value,
};
use crate::app::read::select::select_columns;
use crate::syntax::cells::BoardScore;
use crate::syntax::text;

/// A sample as one syntax splits it, with the boards and the preamble that it shows.
pub struct CandidateParse {
    pub split: SplitSample,
    /// The columns that could hold the boards, the likeliest first.
    pub columns: Vec<ColumnCandidate>,
    /// What the last columns are, if they stand for values in nested JSON.
    pub nested: Vec<NestedColumn>,
    pub preamble: Preamble,
    /// The score of the columns that the user selected, or else of the likeliest ones.
    pub score: usize,
}

impl CandidateParse {
    /// Splits the sample from `start` on, and finds its boards.
    pub fn of(splitter: Splitter, start: Cursor<'_>, options: &ReadOptions) -> CandidateParse {
        let mut split = SplitSample::new(splitter, start, MAX_RECORDS);
        add_row_names_column(&mut split, start.bytes);
        CandidateParse::new(split, options)
    }

    pub fn new(mut split: SplitSample, options: &ReadOptions) -> CandidateParse {
        let nested = add_nested_columns(&mut split);
        let mut columns = find_candidates(&split, options);
        if let Syntax::Json { keys, .. } = split.syntax()
            && !nested.is_empty()
        {
            // A nested board is one value, and never a run of them.
            columns.retain(|run| {
                run.columns.len() == 1 || run.columns.iter().all(|&column| column < keys.len())
            });
        }
        // What stands above grids or JSON is passed over before they are split.
        let preamble = if split.syntax().is_grid() || split.syntax().is_json() {
            Preamble::default()
        } else {
            Preamble::find(&split, columns.first(), options)
        };
        if preamble.size.is_some() && options.size.is_none() {
            // The boards that lacked a shape have one now, and score as those that show theirs.
            for candidate in &mut columns {
                let boards = std::mem::take(&mut candidate.boards_needing_size);
                candidate.score += BoardScore::POINTS_PER_CELL * boards;
            }
        }
        let mut parse = CandidateParse { split, columns, nested, preamble, score: 0 };
        parse.score = parse.score_of_board_columns(options);
        parse
    }

    fn score_of_board_columns(&self, options: &ReadOptions) -> usize {
        let Some(selection) = &options.select else {
            return self.best_columns().map_or(0, |best| best.score);
        };
        match select_columns(selection, self.names().as_deref(), self.width()) {
            Ok(columns) => ColumnCandidate::new(columns, &self.split.rows, options).score,
            Err(_) => 0,
        }
    }

    pub fn syntax(&self) -> &Syntax {
        self.split.syntax()
    }

    pub fn best_columns(&self) -> Option<&ColumnCandidate> {
        self.columns.first()
    }

    pub fn has_header(&self) -> bool {
        self.preamble.header.is_some()
    }

    /// Returns the rows below the preamble.
    pub fn body(&self) -> &[SampleRow] {
        &self.split.rows[self.preamble.body..]
    }

    /// Counts the rows that have a board in the likeliest columns.
    pub fn boards(&self) -> usize {
        self.best_columns().map_or(0, |best| best.boards)
    }

    /// Counts the rows below the preamble that have no board in the likeliest columns.
    pub fn bad_rows(&self) -> usize {
        self.body().len().saturating_sub(self.boards())
    }

    /// Counts the rows whose first field has several lines.
    pub fn multi_line_rows(&self) -> usize {
        self.split.rows.iter().filter(|row| row.fields.get(0).contains(&b'\n')).count()
    }

    /// Returns the error of the body's first row, if it is fatal.
    pub fn fatal_first_error(&self) -> Option<&RecordError> {
        self.body().first()?.record.fatal_error()
    }

    /// Counts the columns, without those that only trailing delimiters make.
    pub fn width(&self) -> usize {
        match self.syntax() {
            Syntax::Lines | Syntax::Grid(_) => 1,
            Syntax::Numbered { lead, trail } => lead + 1 + trail,
            Syntax::Json { keys, .. } => keys.len().max(1) + self.nested.len(),
            Syntax::Words | Syntax::Delimited { .. } => {
                let limit = match self.header() {
                    Some(header) => header.len(),
                    None => usual_len(self.body(), Fields::len),
                };
                let rows = self.body().iter().map(|row| &row.fields).chain(self.header());
                let widest = rows.map(Fields::filled_len).filter(|&len| len <= limit).max();
                widest.unwrap_or(0).max(1)
            }
        }
    }

    /// Returns what a column stands for, if it is a value in nested JSON.
    pub fn nested_column(&self, column: usize) -> Option<&NestedColumn> {
        if self.nested.is_empty() {
            return None;
        }
        self.nested.get(column.checked_sub(self.width() - self.nested.len())?)
    }

    /// True if this is a table without a fault, whose header names a column of boards.
    pub fn is_sound_table_of_boards(&self) -> bool {
        let (Some(at), Some(header)) = (self.preamble.header, self.header()) else { return false };
        let is_named = |candidate: &ColumnCandidate| {
            2 * candidate.boards > self.body().len()
                && candidate.columns.iter().all(|&column| is_board_name(header.get(column)))
        };
        self.syntax().is_delimited()
            && header.len() > 1
            && self.split.is_even_from(at)
            && self.columns.iter().any(is_named)
    }

    fn header(&self) -> Option<&Fields> {
        self.preamble.header.map(|at| &self.split.rows[at].fields)
    }

    /// Returns the names that the input gives its columns, if it gives any.
    pub fn names(&self) -> Option<Vec<Vec<u8>>> {
        if let Syntax::Json { keys, .. } = self.syntax()
            && !keys.is_empty()
        {
            let nested = self.nested.iter().map(|nested| nested.name(keys));
            return Some(keys.iter().cloned().chain(nested).map(String::into_bytes).collect());
        }
        let header = self.header()?;
        Some((0..self.width()).map(|column| text::trim(header.get(column)).to_vec()).collect())
    }

    /// Returns where an error about the whole table points: at its header, or else its first row.
    pub fn first_line(&self) -> u64 {
        let at = self.preamble.header.unwrap_or(self.preamble.body);
        self.split.rows.get(at).map_or(0, |row| row.record.line)
    }
}

/// Gives the header an empty name for its first column, if that is what it lacks. R writes a name
/// before each row, and leaves that column out of the header. `bytes` are those that were split.
fn add_row_names_column(split: &mut SplitSample, bytes: &[u8]) {
    let is_words = *split.syntax() == Syntax::Words;
    if !is_words && !split.syntax().is_delimited() {
        return;
    }
    let Some((header, rows)) = split.rows.split_first_mut() else { return };
    let width = header.fields.len() + 1;
    let mut widths = rows.iter().map(|row| row.fields.filled_len());
    let lacks_one_name = widths.clone().any(|len| len == width)
        && widths.all(|len| len <= width)
        && 2 * rows.iter().filter(|row| row.fields.len() == width).count() > rows.len();
    let is_name = |name: &[u8]| name.first().is_some_and(|&first| !first.is_ascii_digit());
    if !lacks_one_name || !header.fields.iter().all(is_name) {
        return;
    }

    let is_quoted = |start: usize| bytes.get(start) == Some(&b'"');
    let are_quoted = !is_words
        && is_quoted(header.record.start)
        && rows.iter().all(|row| is_quoted(row.record.start));
    let are_numbered =
        rows.iter().zip(1..).all(|(row, number)| text::unsigned(row.fields.get(0)) == Some(number));
    // Any title splits into words and is one field of a table, so there the names must look like names.
    let is_numbered_name = |name: &[u8]| name.last().is_some_and(u8::is_ascii_digit);
    let could_be_title = (is_words || width == 2)
        && !header
            .fields
            .iter()
            .all(|name| is_numbered_name(name) || (is_known_name(name) && !name.contains(&b' ')));
    if are_quoted || (are_numbered && !could_be_title) {
        let mut names = Fields::default();
        names.push(b"", None);
        for name in header.fields.iter() {
            names.push(name, None);
        }
        header.fields = names;
    }
}

/// More nested values than this are not searched for boards.
const MAX_PATHS: usize = 256;

/// A value inside the JSON object in one of the real columns. For detection it is one more column,
/// with a name such as `task.tiles`. The layout has only the real columns, and a path to the value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NestedColumn {
    pub column: usize,
    pub path: Vec<String>,
}

impl NestedColumn {
    pub fn name(&self, keys: &[String]) -> String {
        format!("{}.{}", keys[self.column], self.path.join("."))
    }
}

/// Adds a field to each row for each nested value that any row has, and returns what they are.
fn add_nested_columns(split: &mut SplitSample) -> Vec<NestedColumn> {
    let Syntax::Json { keys, .. } = &split.splitter.syntax else { return Vec::new() };
    let mut nested = Vec::new();
    for row in split.rows.iter().filter(|row| row.record.error.is_none()) {
        for column in 0..keys.len() {
            gather(row.fields.get(column), NestedColumn { column, path: Vec::new() }, &mut nested);
        }
    }
    // A key that has a dot in it wins over a path of the same name.
    nested.retain(|nested| !keys.contains(&nested.name(keys)));
    for row in &mut split.rows {
        for (index, NestedColumn { column, path }) in nested.iter().enumerate() {
            let value = nested_value(row.fields.get(*column), path).map(|value| value.into_owned());
            let kind = if value.is_some() { FieldKind::Text } else { FieldKind::Absent };
            row.fields
                .set(keys.len() + index, kind, None, |out| out.extend(value.unwrap_or_default()));
        }
    }
    nested
}

/// Adds to `found` the place of each value at or below `place` that is not an object.
fn gather(value: &[u8], place: NestedColumn, found: &mut Vec<NestedColumn>) {
    let Some(mut members) = Members::of(value).filter(|_| is_object(value)) else {
        if !place.path.is_empty() && !found.contains(&place) {
            found.push(place);
        }
        return;
    };
    while found.len() < MAX_PATHS
        && let Ok(Some(Member { key, value })) = members.next()
    {
        let mut inner = place.clone();
        inner.path.push(String::from_utf8_lossy(&key).into_owned());
        gather(value, inner, found);
    }
}
