//! Records that are one board over several lines.

use super::cursor::{Cursor, Ending, Incomplete};
use super::error::SyntaxError;
use super::fields::Fields;
use super::lines::{Line, next_line};
use super::record::{Next, Record};
use crate::puzzle::board::{MAX_CELLS, Shape};
use crate::syntax::cells::{Cells, is_rule};
use crate::syntax::text;
use crate::syntax::text::Excerpt;

/// What tells where one grid ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GridRule {
    /// It ends at an empty line, a rule or a comment.
    Blocks,
    /// It has this many rows.
    Height(usize),
    /// It has as many rows as its first row has cells.
    Square,
    /// It has this many cells, however they are spread.
    Cells(usize),
    /// A line above it gives its size.
    Sized,
    /// A label calls it a start or a goal, and it ends at the next label or an empty line.
    Labelled,
}

impl GridRule {
    /// Reads a line that gives a size, such as `3`, `3 4` or `3x4`.
    pub fn size_line(line: &[u8]) -> Option<Shape> {
        let mut sides = line.split(|byte| b" \t,xX".contains(byte)).filter(|side| !side.is_empty());
        let rows = text::unsigned(sides.next()?)?;
        let cols = match sides.next() {
            Some(side) => text::unsigned(side)?,
            None => rows,
        };
        if sides.next().is_some() {
            return None;
        }
        Shape::new(rows as usize, cols as usize).ok()
    }

    /// Reads a line that gives a size and then a count, such as `3 4 100`.
    pub fn size_and_count_line(line: &[u8]) -> Option<(Shape, u64)> {
        let gap = line.iter().rposition(|byte| b" \t,".contains(byte))?;
        let size = line[..gap].trim_ascii_end();
        if text::unsigned(size).is_some() {
            return None;
        }
        Some((GridRule::size_line(size)?, text::unsigned(&line[gap + 1..])?))
    }
}

/// Reads the next grid into `fields`, as one field with a line for each row. `usual_shapes` are
/// those of the input's first grids.
pub fn next(
    cursor: &mut Cursor<'_>,
    rule: GridRule,
    hash_is_blank: bool,
    usual_shapes: &[Shape],
    fields: &mut Fields,
) -> Next {
    let Some(mut first) = next_row(cursor, hash_is_blank)? else { return Ok(None) };
    let mut record = Record::at(first.number, first.start);
    if rule == GridRule::Sized {
        record.size = GridRule::size_line(first.text);
        let row = if record.size.is_some() { next_row(cursor, hash_is_blank)? } else { None };
        let Some(row) = row else {
            fields.push(first.text, None);
            record.set_error(SyntaxError::ExpectedSizedGrid, Some(Excerpt::new(first.text)));
            return Ok(Some(record));
        };
        record.line = row.number;
        first = row;
    }

    let mut grid = GridProgress::new(rule, record.size);
    let mut scratch = Cells::default();
    grid.add_row(first.text, &mut scratch);
    fields.push(first.text, None);
    while !grid.is_full() {
        let row = if rule == GridRule::Blocks {
            next_line(cursor, hash_is_blank)?.filter(is_row)
        } else {
            next_row(cursor, hash_is_blank)?
        };
        let Some(row) = row else {
            if rule != GridRule::Blocks {
                record.set_error(SyntaxError::UnfinishedGrid, Some(Excerpt::new(fields.get(0))));
            }
            break;
        };
        grid.add_row(row.text, &mut scratch);
        fields.append_line(row.text);
    }
    if usual_shapes.iter().any(|usual| usual.rows() > grid.rows) {
        let cols = scratch.count_in_line(first.text);
        if let Some(usual) = shape_if_cut_short(grid.rows, cols, usual_shapes)
            && pass_if_no_row_follows(cursor, hash_is_blank)?
        {
            let cause = SyntaxError::ShortLastGrid { rows: grid.rows, usual };
            record.set_error(cause, Some(Excerpt::new(fields.get(0))));
        }
    }
    Ok(Some(record))
}

/// Returns the usual shape whose first rows a grid could be, unless its own shape is usual too.
pub(super) fn shape_if_cut_short(
    rows: usize,
    cols: usize,
    usual_shapes: &[Shape],
) -> Option<Shape> {
    let mut same_width = usual_shapes.iter().copied().filter(|usual| usual.cols() == cols);
    if same_width.clone().any(|usual| usual.rows() == rows) {
        return None;
    }
    same_width.find(|usual| usual.rows() > rows)
}

/// Moves to the input's end, if only empty lines and comments stand before it. They must be a part
/// of the last record, or a cut before them would hide that it is the last.
fn pass_if_no_row_follows(
    cursor: &mut Cursor<'_>,
    hash_is_blank: bool,
) -> Result<bool, Incomplete> {
    let mut ahead = *cursor;
    let is_last = next_row(&mut ahead, hash_is_blank)?.is_none() && cursor.ending == Ending::Input;
    if is_last {
        *cursor = ahead;
    }
    Ok(is_last)
}

/// How much of one grid has been read.
struct GridProgress {
    rule: GridRule,
    /// The size that the line above the grid gives it.
    size: Option<Shape>,
    rows: usize,
    cells: usize,
    first_row_cells: usize,
    /// The number of rows that are as wide as `size` says.
    rows_of_stated_width: usize,
}

impl GridProgress {
    fn new(rule: GridRule, size: Option<Shape>) -> GridProgress {
        GridProgress { rule, size, rows: 0, cells: 0, first_row_cells: 0, rows_of_stated_width: 0 }
    }

    fn add_row(&mut self, row: &[u8], scratch: &mut Cells) {
        self.rows += 1;
        // Counting cells is slow, and these rules do not need it.
        if matches!(self.rule, GridRule::Blocks | GridRule::Height(_)) {
            return;
        }
        let cells = scratch.count_in_line(row);
        self.cells += cells;
        if self.rows == 1 {
            self.first_row_cells = cells;
        }
        if self.size.is_some_and(|size| size.cols() == cells) {
            self.rows_of_stated_width += 1;
        }
    }

    fn is_full(&self) -> bool {
        match (self.rule, self.size) {
            (GridRule::Height(height), _) => self.rows == height,
            (GridRule::Square, _) => self.rows >= self.first_row_cells,
            (GridRule::Cells(wanted), _) => self.cells >= wanted,
            (_, Some(size)) => {
                // A grid with one damaged row must not take the next size line.
                let damaged_rows = self.rows - self.rows_of_stated_width;
                self.cells >= size.cells() || (self.rows == size.rows() && damaged_rows <= 1)
            }
            (_, None) => self.rows > MAX_CELLS,
        }
    }
}

fn next_row<'a>(
    cursor: &mut Cursor<'a>,
    hash_is_blank: bool,
) -> Result<Option<Line<'a>>, Incomplete> {
    while let Some(line) = next_line(cursor, hash_is_blank)? {
        if is_row(&line) {
            return Ok(Some(line));
        }
    }
    Ok(None)
}

pub(super) fn is_row(line: &Line<'_>) -> bool {
    !line.is_empty() && !is_rule(line.text) && !is_label(line.text)
}

/// Tells whether a line is a label such as `Case 2:` or `Case #2:`.
fn is_label(line: &[u8]) -> bool {
    let [label @ .., b':'] = line else { return false };
    let word_len = label.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
    let number = label[word_len..].trim_ascii();
    word_len > 1 && text::unsigned(number.strip_prefix(b"#").unwrap_or(number)).is_some()
}
