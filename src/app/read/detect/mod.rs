//! Turns the start of an input into a `Layout`.
//!
//! Every syntax that could apply splits the sample in its own way. Each such parse is scored by the
//! cells that it explains as boards, with near misses counted, so that one damaged row cannot tip
//! the choice. Where two parses explain the sample equally but differ in the boards, the result is
//! an error that asks the user.
//!
//! Each of these steps uses only those above it:
//!
//! | File | Step |
//! |---|---|
//! | `sample` | Split the sample by one syntax. |
//! | `columns` | Find and score the columns that could hold boards. |
//! | `preamble` | Tell titles, a header, a count line and a size line from boards. |
//! | `parse` | Put those three together, as one candidate. |
//! | `syntaxes` | Make a candidate for each syntax that is worth trying. |
//! | `ranking` | Pick the best candidate. |
//! | `choice` | Pick its board and goal columns. |
//!
//! This file runs the steps and builds the layout, and `notes` has the guesses to tell the user.
//! `plain_table` uses the same splits for a table that has no boards to score them by.

mod choice;
mod columns;
mod notes;
mod parse;
mod plain_table;
mod preamble;
mod ranking;
mod sample;
mod syntaxes;

pub use super::names::ANSWER_WORDS;
pub use super::select::{ColumnError, FieldPath, select_columns};
pub use notes::{Guess, LayoutNote};
pub use plain_table::{TableJudge, detect_plain_table};
pub use sample::{Sample, below_comments};
pub use syntaxes::DELIMITERS;

use super::error::{LayoutError, RowError};
use super::layout::{BoardColumns, Layout, Position};
use super::options::ReadOptions;
use super::records::{Cursor, Ending, GridRule, Label, Quotes, Role, Splitter, Syntax};
use crate::puzzle::board::Shape;
use crate::syntax::cells::{BlankKind, Cells, SpellingVote};
use crate::syntax::text;
use choice::{ChosenColumns, choose_columns};
use parse::CandidateParse;
use ranking::best_parse;

/// The lines that are tried first. So many outvote any damage, yet take only about a millisecond.
const SAMPLE_LINES: u64 = 400;
/// A typed line with this many cells is taken for a whole board, and not for a row of a grid.
const MIN_CELLS_OF_TYPED_LINE: usize = 6;

/// The layout of a sample, and how sure detection is of it.
pub struct Detection {
    pub layout: Layout,
    /// The guesses that the user should hear of.
    pub notes: Vec<LayoutNote>,
    /// True if anything in the sample resembles a board.
    pub found_boards: bool,
    /// True if more lines could not make another board of what has been typed.
    pub complete_as_typed: bool,
}

/// Detects the layout from the sample's first lines, or from all of it if those show no board.
/// Errors count lines from the sample's start.
pub fn detect(sample: &Sample<'_>) -> Result<Detection, RowError> {
    // Cutting by lines, not by records, gives every syntax the same text to explain.
    let mut cursor = Cursor::new(sample.bytes, Ending::Open);
    while cursor.line < SAMPLE_LINES && cursor.line().is_ok() {}
    if cursor.line == SAMPLE_LINES && !cursor.rest().is_empty() {
        let bytes = &sample.bytes[..cursor.at];
        let detection = detect_in(&Sample { bytes, ending: Ending::Open, ..*sample })?;
        if detection.found_boards {
            return Ok(detection);
        }
    }
    detect_in(sample)
}

fn detect_in(sample: &Sample<'_>) -> Result<Detection, RowError> {
    let options = sample.options;
    let mut notes = Vec::new();
    let mut parse = best_parse(sample, &mut notes)?;
    if options.pairs && is_sized_pair(&parse) {
        parse.preamble.count = None;
    }
    if let Some(ambiguity) = &parse.preamble.ambiguity {
        return Err(ambiguity.clone());
    }
    // In a sample that is cut short, a quote may only seem unclosed.
    let first_error = parse.fatal_first_error();
    if let Some(error) = first_error
        && sample.ending != Ending::Open
    {
        return Err(error.clone().into());
    }

    let mut names = parse.names();
    let columns = match choose_columns(&parse, names.as_deref(), options, &mut notes) {
        Ok(columns) => columns,
        Err(_) if first_error.is_some() => {
            ChosenColumns { board: vec![0], ..ChosenColumns::default() }
        }
        Err(error) => return Err(error),
    };
    notes.extend(parse.preamble.note.clone());
    let is_labelled = *parse.syntax() == Syntax::Grid(GridRule::Labelled);
    let pairs = options.pairs || is_labelled;
    check_count_line(&parse, pairs)?;
    if is_labelled && !options.pairs {
        notes.push(Guess::LabelledPairs.into());
    }
    if options.quotes.is_none() && parse.split.splitter.quotes != Quotes::Doubled {
        notes.push(Guess::BackslashEscapes.into());
    }

    let order = options.order.unwrap_or_default();
    // A size line above grids describes them as they are drawn.
    let as_drawn = |size| if parse.syntax().is_grid() { order.shape(size) } else { size };
    let size = options.size.or(parse.preamble.size.map(as_drawn));
    let described = |columns| describe_columns(columns, &parse, size, options);
    let board = described(columns.board)?;
    let goal = columns.goal.map(described).transpose()?;
    let mut occasional_goals = Vec::new();
    for columns in columns.occasional_goals {
        occasional_goals
            .push(BoardColumns { spelling: board.spelling.clone(), ..described(columns)? });
    }
    note_blank(&board, &mut notes);
    if let Some(goal) = &goal {
        note_blank(goal, &mut notes);
    }
    if size.is_none() && has_slashed_column(&parse, &board) {
        notes.push(Guess::SlashesMakeAColumn.into());
    }
    if let Some(names) = &mut names {
        names.truncate(names.len() - parse.nested.len());
    }
    let body = parse.body().first().map_or(parse.split.end, |row| row.start);
    let mut layout = Layout {
        splitter: Splitter {
            usual_shapes: usual_shapes(&parse, size),
            ..parse.split.splitter.clone()
        },
        body: Position { offset: body.offset as u64, line: body.lines_before + 1 },
        names: names.unwrap_or_else(|| default_names(parse.width(), &board.columns)),
        has_header: parse.has_header(),
        board,
        goal,
        occasional_goals,
        shape_columns: columns.shape,
        order,
        quotes_may_be_stray: false,
        pairs,
        size,
        count: parse.preamble.count,
        is_whole_json: false,
    };
    let is_free_text = parse.syntax().is_plain_lines() || parse.syntax().is_grid();
    if is_free_text && !layout.has_goals() && options.goal.is_none() {
        notes.extend(unused_goal_label(sample));
    }
    layout.quotes_may_be_stray = reads_without_quotes(&layout, &parse, sample);
    Ok(Detection {
        layout,
        notes,
        found_boards: parse.score > 0 && first_error.is_none(),
        complete_as_typed: is_complete_as_typed(&parse, sample),
    })
}

/// True if the input is a start and its goal, below a number that is their side and no count.
fn is_sized_pair(parse: &CandidateParse) -> bool {
    let cells = parse.best_columns().map(|best| best.cells as u64);
    let is_side = parse.preamble.count.is_some_and(|line| line.count.checked_pow(2) == cells);
    is_side && parse.split.is_whole && parse.body().len() == 2
}

fn has_slashed_column(parse: &CandidateParse, board: &BoardColumns) -> bool {
    parse.body().iter().any(|row| {
        matches!(text::trim(row.fields.get(board.columns[0])), [_, b'/', _, b'/', _, b'/', _])
    })
}

/// Returns the shapes of the grids that have another after them, where nothing else fixes a shape.
fn usual_shapes(parse: &CandidateParse, size: Option<Shape>) -> Vec<Shape> {
    let mut shapes = Vec::new();
    if *parse.syntax() != Syntax::Grid(GridRule::Blocks) || size.is_some() {
        return shapes;
    }
    let mut cells = Cells::default();
    for row in parse.body().iter().rev().skip(1) {
        cells.read(row.fields.get(0));
        if let Some(shape) = cells.shown_shape()
            && !shapes.contains(&shape)
        {
            shapes.push(shape);
        }
    }
    shapes
}

/// Refuses a wrong count before any board is solved, if the whole input is at hand and has no other
/// fault that would explain the difference.
fn check_count_line(parse: &CandidateParse, pairs: bool) -> Result<(), RowError> {
    let Some(count) = parse.preamble.count else { return Ok(()) };
    let records = parse.body().len() as u64;
    let has_unpaired_board = pairs && records % 2 == 1;
    if !parse.split.is_whole || parse.bad_rows() > 0 || has_unpaired_board {
        return Ok(());
    }
    let rows = if pairs { records / 2 } else { records };
    match count.mismatch(rows, pairs) {
        Some(mismatch) => Err(RowError::fatal(count.line - 1, mismatch)),
        None => Ok(()),
    }
}

/// Lets the boards in `columns` vote on their spelling, and finds the path to a nested one.
fn describe_columns(
    columns: Vec<usize>,
    parse: &CandidateParse,
    size: Option<Shape>,
    options: &ReadOptions,
) -> Result<BoardColumns, RowError> {
    let mut vote = SpellingVote::default();
    let mut cells = Cells::new(options.blank.as_deref());
    for row in parse.body() {
        BoardColumns::read(&columns, &row.fields, &mut cells);
        vote.add(&cells, size);
    }
    let spelling = vote.result();
    match columns.iter().find_map(|&column| parse.nested_column(column)) {
        None => Ok(BoardColumns { columns, path: Vec::new(), spelling }),
        Some(nested) if columns.len() == 1 => {
            Ok(BoardColumns { columns: vec![nested.column], path: nested.path.clone(), spelling })
        }
        Some(_) => Err(RowError::fatal(parse.first_line(), LayoutError::SeveralNestedValues)),
    }
}

fn note_blank(columns: &BoardColumns, notes: &mut Vec<LayoutNote>) {
    match columns.spelling.blank {
        BlankKind::Usual => {}
        BlankKind::Letter(letter) => notes.push(Guess::LetterIsBlank(letter.into()).into()),
        BlankKind::HighestNumber => notes.push(Guess::HighestNumberIsBlank.into()),
    }
}

/// Names the columns of an input that has no header.
fn default_names(width: usize, board: &[usize]) -> Vec<Vec<u8>> {
    let board_end = board.iter().max().map_or(0, |last| last + 1);
    let mut names: Vec<Vec<u8>> = (0..width.max(board_end)).map(Layout::default_name).collect();
    if let &[column] = board {
        names[column] = b"board".to_vec();
    }
    names
}

/// True if what has been typed is final. The first rows of a grid may be a smaller board, so they
/// need a square or a stated size, or an empty line after them.
fn is_complete_as_typed(parse: &CandidateParse, sample: &Sample<'_>) -> bool {
    let Some(best) = parse.best_columns() else { return false };
    let has_board = best.boards > 0;
    let has_clear_end = sample.options.size.is_some() || ends_in_empty_line(sample.bytes);
    if parse.syntax().is_grid() {
        has_board && (has_clear_end || Shape::square(best.cells).is_some())
    } else {
        best.cells >= MIN_CELLS_OF_TYPED_LINE || (has_board && has_clear_end)
    }
}

fn ends_in_empty_line(typed: &[u8]) -> bool {
    let Some(typed) = typed.strip_suffix(b"\n") else { return false };
    let last_line_start = memchr::memrchr(b'\n', typed).map_or(0, |end| end + 1);
    text::trim(&typed[last_line_start..]).is_empty()
}

/// Returns a note on the first line that is labelled as the goal, in a file that has no pairs.
fn unused_goal_label(sample: &Sample<'_>) -> Option<LayoutNote> {
    let mut cursor = Cursor::new(sample.bytes, sample.ending);
    loop {
        let number = cursor.line + 1;
        let line = cursor.line().ok()??;
        let is_goal = Label::of(line).is_some_and(|label| label.role == Role::Goal);
        if is_goal && text::has_word(line, &["goal"]) {
            return Some(LayoutNote { line: Some(number), guess: Guess::GoalLabelUnused });
        }
    }
}

/// True if a table's sample has as many boards, and no more faults, if quotes are ignored.
fn reads_without_quotes(layout: &Layout, parse: &CandidateParse, sample: &Sample<'_>) -> bool {
    if !parse.syntax().is_delimited() || sample.options.quotes.is_some() {
        return false;
    }
    let body = &sample.bytes[layout.body.offset as usize..parse.split.end.offset];
    if !body.contains(&b'"') {
        return true;
    }
    let mut cells = Cells::new(sample.options.blank.as_deref());
    layout.rows_without_quotes(body, &mut cells).bad <= parse.bad_rows()
}
