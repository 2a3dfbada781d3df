//! Records that are one board over several lines, ended by a `GridRule` or by the next `Label`.

use super::cursor::{Cursor, Ending, Incomplete};
use super::lines::{Line, next_line};
use super::record::{Fields, Next, Record, Role, SyntaxError};
use crate::puzzle::board::{MAX_CELLS, Shape};
use crate::syntax::cells::{Cells, is_rule};
use crate::syntax::text::{self, Excerpt};

/// The rule for where one grid ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GridRule {
    /// A grid ends at an empty line, a rule or a comment.
    Blocks,
    /// A grid has this many rows.
    Height(usize),
    /// A grid has as many rows as its first row has cells.
    Square,
    /// A grid has this many cells, however they are spread.
    Cells(usize),
    /// A line above each grid gives its size.
    Sized,
    /// A label calls each grid a start or a goal, and it ends at the next label or an empty line.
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

    /// Returns a stated size with its sides in the order of the grid that starts with `first_row`,
    /// since some files give the width first.
    pub fn as_drawn(size: Shape, first_row: &[u8]) -> Shape {
        let is_width_first =
            size.rows() != size.cols() && Cells::default().count_in_line(first_row) == size.rows();
        if is_width_first && !size.is_line() { size.transposed() } else { size }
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
        record.size = record.size.map(|size| GridRule::as_drawn(size, row.text));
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

fn is_row(line: &Line<'_>) -> bool {
    !line.is_empty() && !is_rule(line.text) && !is_case_label(line.text)
}

/// True if a line is a label such as `Case 2:` or `Case #2:`.
fn is_case_label(line: &[u8]) -> bool {
    let [label @ .., b':'] = line else { return false };
    let word_len = label.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
    let number = label[word_len..].trim_ascii();
    word_len > 1 && text::unsigned(number.strip_prefix(b"#").unwrap_or(number)).is_some()
}

const START_WORDS: &[&str] = &["start", "starting", "initial", "init", "source", "from", "current"];
const GOAL_WORDS: &[&str] = &["goal", "target", "end", "ending", "final", "to", "desired"];
/// The other words that a label may have. Any further word makes a line a title or a comment.
const OTHER_WORDS: &[&str] = &[
    "state",
    "position",
    "pos",
    "board",
    "puzzle",
    "configuration",
    "config",
    "matrix",
    "grid",
    "node",
    "layout",
    "tiles",
    "case",
    "the",
    "enter",
    "please",
    "your",
    "is",
];
/// The length of the longest label. A line is searched no further for its colon.
const MAX_LABEL_LEN: usize = 48;

/// A label such as `Start:` or `goal position`, above or before a board.
pub struct Label<'a> {
    pub role: Role,
    /// What follows the label on its line.
    rest: &'a [u8],
}

impl<'a> Label<'a> {
    /// Reads the label that a line starts with. It may stand in a comment.
    pub fn of(line: &'a [u8]) -> Option<Label<'a>> {
        let line = text::trim(line);
        let start = line.iter().position(|byte| !b"#/*-= \"".contains(byte))?;
        let line = &line[start..];
        let (label, rest) = line.split_at(label_len(line));
        let mut role = None;
        for word in label.split(|byte| !byte.is_ascii_alphabetic()).filter(|word| !word.is_empty())
        {
            let named = match (text::has_word(word, START_WORDS), text::has_word(word, GOAL_WORDS))
            {
                (true, false) => Role::Start,
                (false, true) => Role::Goal,
                (false, false) if text::has_word(word, OTHER_WORDS) => continue,
                _ => return None,
            };
            if role.replace(named).is_some_and(|earlier| earlier != named) {
                return None;
            }
        }
        let rest = match rest.strip_prefix(b"\"").unwrap_or(rest).trim_ascii() {
            [b':' | b'=' | b',' | b';', rest @ ..] => rest.trim_ascii(),
            rest => rest,
        };
        let rest = rest.split(|&byte| byte == b'#').next().unwrap_or_default().trim_ascii_end();
        Some(Label {
            role: role?,
            rest: if rest.iter().any(u8::is_ascii_digit) { rest } else { &[] },
        })
    }
}

/// Returns the length of the label that `line` starts with. A label ends at a colon or an equals
/// sign, or else before the first thing that could be a cell.
fn label_len(line: &[u8]) -> usize {
    if let Some(end) = line.iter().take(MAX_LABEL_LEN).position(|byte| b":=".contains(byte)) {
        return end;
    }
    let mut len = 0;
    for word in line.split_inclusive(|&byte| byte == b' ' || byte == b'_') {
        let letters = word.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
        if letters < 2 {
            break;
        }
        len = text::offset_in(line, word) + letters;
        if letters + 1 < word.len() {
            break;
        }
    }
    len
}

/// Reads the next labelled board into `fields`, as one field with a line for each row.
pub fn next_labelled(cursor: &mut Cursor<'_>, hash_is_blank: bool, fields: &mut Fields) -> Next {
    let (mut record, first_row) = loop {
        let mut record = Record::at(cursor.line, cursor.at);
        if let Some(label) = label_at(*cursor)? {
            cursor.line()?;
            record.role = Some(label.role);
            break (record, label.rest);
        }
        let Some(line) = next_line(cursor, hash_is_blank)? else { return Ok(None) };
        if is_row(&line) {
            break (record, line.text);
        }
    };
    fields.push(first_row, None);
    let mut has_rows = !first_row.is_empty();
    while label_at(*cursor)?.is_none()
        && let Some(line) = next_line(cursor, hash_is_blank)?
    {
        if !has_rows
            && record.size.is_none()
            && let Some(size) = size_alone(line.text)
        {
            record.size = Some(size);
        } else if is_row(&line) {
            fields.append_line(line.text);
            has_rows = true;
        } else if has_rows && !is_rule(line.text) {
            break;
        }
    }
    if record.role.is_none() {
        // Without its label, nothing says which of the boards after it belong together.
        record.set_fatal_error(SyntaxError::ExpectedLabel, Some(Excerpt::new(fields.get(0))));
    }
    Ok(Some(record))
}

/// Reads a lone digit as a size. Any other size line could be the first row of a grid.
fn size_alone(line: &[u8]) -> Option<Shape> {
    if line.len() == 1 { GridRule::size_line(line) } else { None }
}

fn label_at(mut cursor: Cursor<'_>) -> Result<Option<Label<'_>>, Incomplete> {
    Ok(cursor.line()?.and_then(Label::of))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::read::records::tests::{assert_records, splitter};
    use crate::app::read::records::{Splitter, Syntax};

    fn grids(rule: GridRule) -> Splitter {
        splitter(Syntax::Grid(rule))
    }

    #[test]
    fn blocks_end_at_empty_lines_rules_and_case_labels() {
        assert_records(
            &grids(GridRule::Blocks),
            "1 2\n3 0\n\n0 1\r\n2 3\r\n-----\n1 0\nCase #4:\n0 1",
            &["1: 1 2\n3 0", "4: 0 1\n2 3", "7: 1 0", "9: 0 1"],
        );
    }

    #[test]
    fn counted_grids_need_no_gap_and_must_be_whole() {
        for rule in [GridRule::Height(2), GridRule::Square, GridRule::Cells(4)] {
            assert_records(
                &grids(rule),
                "1 2\n\n3 0\n0 1\n2 3\n1 0\n",
                &["1: 1 2\n3 0", "4: 0 1\n2 3", "6: 1 0 (the input ends inside this grid)"],
            );
        }
    }

    #[test]
    fn a_damaged_row_does_not_take_the_next_size_line() {
        assert_records(
            &grids(GridRule::Sized),
            "2 3\n1 2 3\n4 5\n2\n1 2\n3 0\n1 2 3\n",
            &[
                "2: 1 2 3\n4 5 (2x3)",
                "5: 1 2\n3 0 (2x2)",
                "7: 1 2 3 (expected a size line and its grid)",
            ],
        );
    }

    #[test]
    fn only_the_last_grid_can_be_cut_short() {
        let blocks =
            Splitter { usual_shapes: vec![Shape::new(2, 2).unwrap()], ..grids(GridRule::Blocks) };
        assert_records(
            &blocks,
            "1 0\n\n0 1\n\n# end\n",
            &["1: 1 0", "3: 0 1 (the input ends after 1 row of a 2x2 grid)"],
        );
    }

    #[test]
    fn a_labelled_board_stands_beside_or_below_its_label() {
        let unlabelled = format!("7: 1 0 (fatal: {})", SyntaxError::ExpectedLabel);
        assert_records(
            &grids(GridRule::Labelled),
            "Start: 1 2 3 0\n# Goal state\n2\n0 1\n2 3\n\n1 0\n",
            &["1: 1 2 3 0 (Start)", "2: \n0 1\n2 3 (Goal) (2x2)", &unlabelled],
        );
    }

    #[test]
    fn a_label_has_one_role_and_only_known_words() {
        for (line, role) in [
            ("Enter the initial state:", Some(Role::Start)),
            ("goal_state = [1, 0]", Some(Role::Goal)),
            ("start to goal", None),
            ("The goal of this exercise", None),
            ("board:", None),
        ] {
            assert_eq!(Label::of(line.as_bytes()).map(|label| label.role), role, "{line}");
        }
    }
}
