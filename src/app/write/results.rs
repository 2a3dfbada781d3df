//! The result columns of a row.

use super::format::OutputKind;
use super::rows::{Cell, RowWriter, WriteError};
use crate::puzzle::board::{Board, Notation, manhattan};
use crate::puzzle::engine::{Detail, EffortLevel, Outcome, Status};

/// A column that is written beside the moves on request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extra {
    Path,
    Status,
    Solutions,
    First,
    Bound,
    Nodes,
    File,
    Manhattan,
    Misplaced,
}

#[derive(Clone, Debug, Default)]
pub struct ResultOptions {
    pub kind: OutputKind,
    pub with: Vec<Extra>,
    pub notation: Notation,
    /// What to write for an unsolvable board, in place of the usual text.
    pub unsolvable: Option<String>,
    /// True if malformed rows are written too.
    pub keep_going: bool,
    /// True if each board on a path gets a row.
    pub steps: bool,
    /// The effort with which large boards get short paths. Each row then says what is proven.
    pub approximate: Option<EffortLevel>,
    /// True if text that looks like a formula gets no mark.
    pub verbatim: bool,
    /// True if the rows go to a terminal, so their control characters are escaped.
    pub is_for_terminal: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Column {
    Moves,
    Extra(Extra),
    Error,
}

/// The columns that end each row if there is one for each board on a path.
const STEP_COLUMNS: [&str; 4] = ["step", "state", "remaining", "move"];

/// A writer of the results that end each row.
pub struct ResultWriter<'a> {
    pub rows: RowWriter,
    options: &'a ResultOptions,
    columns: Vec<Column>,
    /// The name of the input that the rows come from.
    file: String,
}

impl<'a> ResultWriter<'a> {
    pub fn new(
        options: &'a ResultOptions,
        input_names: &[Vec<u8>],
    ) -> Result<ResultWriter<'a>, WriteError> {
        let mut columns = match options.kind {
            OutputKind::Paths => vec![Column::Extra(Extra::Path)],
            _ => vec![Column::Moves],
        };
        let mut wanted: Vec<Column> = options.with.iter().copied().map(Column::Extra).collect();
        if options.keep_going {
            wanted.extend([Column::Extra(Extra::Status), Column::Error]);
        }
        if options.approximate.is_some() {
            wanted.extend([Extra::Status, Extra::Bound].map(Column::Extra));
        }
        for column in wanted {
            if options.kind.has_columns() && !columns.contains(&column) {
                columns.push(column);
            }
        }
        let mut names: Vec<&str> = columns.iter().map(|column| column.name()).collect();
        names.extend(STEP_COLUMNS.into_iter().filter(|_| options.steps));
        Ok(ResultWriter {
            rows: RowWriter::new(options.kind, options.verbatim, input_names, &names)?,
            options,
            columns,
            file: String::new(),
        })
    }

    pub fn for_file(self, name: &str) -> ResultWriter<'a> {
        ResultWriter { file: name.to_owned(), ..self }
    }

    /// True if a column can only be written by `write_towards`, and differs among boards that are
    /// equally far from the goal.
    pub fn has_estimates(&self) -> bool {
        let estimates = [Extra::Manhattan, Extra::Misplaced].map(Column::Extra);
        self.columns.iter().any(|column| estimates.contains(column))
    }

    /// Returns what a search must find out for these columns.
    pub fn detail(&self) -> Detail {
        let needs = |column: &Column| match column {
            Column::Extra(Extra::Path) => Detail::Path,
            Column::Extra(Extra::First) => Detail::FirstMoves,
            Column::Extra(Extra::Solutions) => Detail::Solutions,
            _ => Detail::Count,
        };
        let least = if self.options.steps { Detail::Path } else { Detail::Count };
        self.columns.iter().map(needs).fold(least, Detail::max)
    }

    pub fn has_steps(&self) -> bool {
        self.options.steps
    }

    /// Ends the row of a board that was read. The board itself matters only to columns of moves.
    /// No column may be one of estimates.
    pub fn write(&self, board: &Board, outcome: &Outcome, out: &mut Vec<u8>) {
        debug_assert!(!self.has_estimates());
        self.write_towards(board, board, outcome, out);
    }

    /// Ends the row of a board that was read, whatever the columns are.
    pub fn write_towards(&self, board: &Board, goal: &Board, outcome: &Outcome, out: &mut Vec<u8>) {
        self.write_results(board, goal, outcome, out);
        self.end_row([Cell::Missing; _], out);
    }

    /// Ends the row that begins at `row_start`, and repeats it for each board on the path.
    pub fn write_steps(
        &self,
        board: &Board,
        goal: &Board,
        outcome: &Outcome,
        row_start: usize,
        out: &mut Vec<u8>,
    ) {
        let Some(path) = outcome.short_path() else {
            return self.write_towards(board, goal, outcome, out);
        };
        self.write_results(board, goal, outcome, out);
        let repeated = row_start..out.len();
        let (mut state, mut text) = (board.clone(), Vec::new());
        for step in 0..=path.len() {
            text.clear();
            state.write(b"0", board.row_mark(), &mut text);
            let state_len = text.len();
            if let Some(&next) = path.get(step) {
                self.options.notation.write_path(&state, &[next], &mut text);
                state = state.moved(next).expect("the path is legal");
            }
            let (state, next) = text.split_at(state_len);
            let next = if next.is_empty() { Cell::Missing } else { Cell::Text(next) };
            let [number, remaining] = [step, path.len() - step].map(|it| Cell::Number(it as i128));
            if step > 0 {
                out.extend_from_within(repeated.clone());
            }
            self.end_row([number, Cell::Text(state), remaining, next], out);
        }
    }

    /// Ends a row, with these cells if it has the columns of a step.
    fn end_row(&self, step: [Cell<'_>; STEP_COLUMNS.len()], out: &mut Vec<u8>) {
        if self.options.steps {
            for (index, cell) in (self.columns.len()..).zip(step) {
                self.rows.write_result(index, cell, out);
            }
        }
        self.rows.end_row(out);
    }

    fn write_results(&self, board: &Board, goal: &Board, outcome: &Outcome, out: &mut Vec<u8>) {
        let notation = self.options.notation;
        let is_unfinished =
            |detail| outcome.cut_short_after.is_some_and(|reached| reached < detail);
        let mut moves = Vec::new();
        for (index, column) in self.columns.iter().enumerate() {
            moves.clear();
            let cell = match (column, outcome.status) {
                (Column::Extra(Extra::Status), _) => Cell::Text(status_name(outcome)),
                (Column::Extra(Extra::First), _) if is_unfinished(Detail::FirstMoves) => {
                    Cell::Missing
                }
                (Column::Extra(Extra::Solutions), _) if is_unfinished(Detail::Solutions) => {
                    Cell::Missing
                }
                (Column::Moves, Status::Limit { .. }) => match &outcome.short_path {
                    Some(path) => Cell::Number(path.len() as i128),
                    None => Cell::Missing,
                },
                (Column::Extra(Extra::Bound), Status::Limit { bound }) => {
                    Cell::Number(bound.into())
                }
                (Column::Extra(Extra::Nodes), _) => Cell::Number(outcome.nodes.into()),
                (Column::Extra(Extra::File), _) => Cell::Text(self.file.as_bytes()),
                (Column::Extra(Extra::Manhattan), _) => Cell::Number(manhattan(board, goal).into()),
                (Column::Extra(Extra::Misplaced), _) => {
                    Cell::Number(misplaced(board, goal) as i128)
                }
                (Column::Moves | Column::Extra(Extra::Bound), Status::Solved(moves)) => {
                    Cell::Number(moves.into())
                }
                (Column::Extra(Extra::Solutions), Status::Solved(_) | Status::Unsolvable) => {
                    Cell::Number(outcome.solutions.into())
                }
                (Column::Extra(Extra::Path), Status::Solved(_) | Status::Limit { .. }) => {
                    match outcome.short_path() {
                        Some(path) => {
                            notation.write_path(board, path, &mut moves);
                            Cell::Text(&moves)
                        }
                        None => Cell::Missing,
                    }
                }
                (Column::Extra(Extra::First), Status::Solved(_)) => {
                    notation.write_choices(board, &outcome.first, &mut moves);
                    Cell::Text(&moves)
                }
                (_, Status::Unsolvable) if index == 0 => self.unsolvable(),
                _ => Cell::Missing,
            };
            self.rows.write_result(index, cell, out);
        }
    }

    /// Ends the row of a malformed board.
    pub fn write_invalid(&self, cause: &str, out: &mut Vec<u8>) {
        for (index, column) in self.columns.iter().enumerate() {
            let cell = match column {
                Column::Extra(Extra::Status) => Cell::Text(b"invalid"),
                Column::Extra(Extra::File) => Cell::Text(self.file.as_bytes()),
                Column::Error => Cell::Text(cause.as_bytes()),
                _ => Cell::Missing,
            };
            self.rows.write_result(index, cell, out);
        }
        self.end_row([Cell::Missing; _], out);
    }

    fn unsolvable(&self) -> Cell<'_> {
        match self.options.unsolvable.as_deref() {
            None if self.options.kind == OutputKind::Paths => Cell::Text(b"unsolvable"),
            None => Cell::Number(-1),
            Some(text) => match text.parse::<i32>() {
                Ok(number) if number.to_string() == text => Cell::Number(number.into()),
                _ => Cell::Text(text.as_bytes()),
            },
        }
    }
}

fn status_name(outcome: &Outcome) -> &'static [u8] {
    match outcome.status {
        _ if outcome.has_reached_limit() => b"limit",
        Status::Solved(_) => b"solved",
        Status::Unsolvable => b"unsolvable",
        Status::Limit { .. } => b"approximate",
    }
}

impl Column {
    fn name(self) -> &'static str {
        match self {
            Column::Moves => "moves",
            Column::Extra(Extra::Path) => "path",
            Column::Extra(Extra::Status) => "status",
            Column::Extra(Extra::Solutions) => "solutions",
            Column::Extra(Extra::First) => "first",
            Column::Extra(Extra::Bound) => "bound",
            Column::Extra(Extra::Nodes) => "nodes",
            Column::Extra(Extra::File) => "file",
            Column::Extra(Extra::Manhattan) => "manhattan",
            Column::Extra(Extra::Misplaced) => "misplaced",
            Column::Error => "error",
        }
    }
}

/// Counts the tiles that are not on their goal cells. The blank does not count.
fn misplaced(board: &Board, goal: &Board) -> usize {
    let pairs = board.cells().iter().zip(goal.cells());
    pairs.filter(|&(&tile, &wanted)| tile != 0 && tile != wanted).count()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::board::Move;

    #[test]
    fn a_row_that_is_cut_short_keeps_what_was_finished() {
        let with = vec![Extra::Path, Extra::Bound, Extra::First, Extra::Solutions, Extra::Status];
        let options = ResultOptions { kind: OutputKind::Csv, with, ..ResultOptions::default() };
        let writer = ResultWriter::new(&options, &[]).unwrap();
        for (reached, expected) in
            [(Detail::Path, "1,r,1,,,limit\n"), (Detail::FirstMoves, "1,r,1,r,,limit\n")]
        {
            let outcome = Outcome {
                path: vec![Move::Right],
                first: vec![Move::Right],
                solutions: 1,
                cut_short_after: Some(reached),
                ..Outcome::new(Status::Solved(1))
            };
            let mut row = Vec::new();
            writer.write(&"1203".parse().unwrap(), &outcome, &mut row);
            assert_eq!(row, expected.as_bytes());
        }
    }
}
