//! Finds the cells and the free fields in the bytes of a row that the general reader has accepted,
//! and tests that finding on the general reader.
//!
//! A blank such as `.`, `-` or `#` can also be a decimal point, a sign or a comment, depending on
//! where it stands. Rather than repeat the reader's rules, `probe` gives the reader copies of the
//! example in which every symbol has had every cell.

use std::ops::Range;

use super::free::{FreeField, FreeScanner, TextRules};
use crate::app::read::records::{Cursor, Ending, FieldKind, Fields};
use crate::app::read::{Layout, ReadOptions, Row, RowReader};
use crate::puzzle::board::Board;
use crate::puzzle::kernels::Portable;
use crate::syntax::text;

/// The blanks to try for a goal after the board's own, since a row does not tell which it has.
const GOAL_BLANKS: &[u8] = b"0xX_*.-#9";

/// A row that the general reader has just accepted.
pub struct Example<'a> {
    pub layout: &'a Layout,
    pub options: &'a ReadOptions,
    pub row: &'a Row,
    pub bytes: &'a [u8],
    /// All that the reader passed to get the row, with any empty lines and comments before it.
    pub range: Range<usize>,
}

/// Where the input has the cells of one board, each of which is one character.
pub(super) struct CellPlaces {
    pub blank: u8,
    pub places: Vec<usize>,
}

/// A stretch of the example that other rows may have another text in.
pub(super) struct VaryingField {
    pub range: Range<usize>,
    /// The column of the output that it is, if any.
    pub column: Option<usize>,
    /// The kind of free field, or `None` for a field of cells, whose length is fixed.
    pub free: Option<FreeField>,
}

/// What may differ between the example and the rows like it.
pub(super) struct Variables {
    pub board: CellPlaces,
    /// The goal's cells, or `None` if all those rows have the example's goal.
    pub goal: Option<CellPlaces>,
    /// The varying fields, in the order of the input.
    pub fields: Vec<VaryingField>,
}

/// One of the row's records, as the splitter gives it. A pair has two.
struct SplitRecord {
    range: Range<usize>,
    fields: Fields,
}

impl CellPlaces {
    fn symbol(&self, tile: u8) -> u8 {
        symbol(tile, self.blank)
    }
}

impl Example<'_> {
    pub(super) fn variables(&self, rules: TextRules, goals_may_vary: bool) -> Option<Variables> {
        let Example { layout, row, .. } = *self;
        let mut cursor = Cursor::new(self.bytes, Ending::Boundary);
        cursor.at = self.range.start;
        let mut records = vec![self.split(&mut cursor)?];
        if layout.pairs {
            records.push(self.split(&mut cursor)?);
        }
        let board = self.find_cells(&records[0], &layout.board.columns, &row.board, row.blank?)?;
        let goal_columns = if layout.pairs { Some(&layout.board) } else { layout.goal.as_ref() };
        let mut goal = None;
        if goals_may_vary && let Some(columns) = goal_columns {
            let record = records.last()?;
            let find = |&blank: &u8| self.find_cells(record, &columns.columns, &row.goal, blank);
            goal = [board.blank].iter().chain(GOAL_BLANKS).find_map(find);
        }

        let mut fields = self.comments_and_labels();
        if !layout.splitter.syntax.is_grid() {
            for record in &records {
                self.add_fields(record, &mut fields)?;
            }
        }
        // A text that the scan would refuse can still be matched byte for byte.
        let scanner = FreeScanner::new(Portable, rules);
        fields.retain(|field| {
            let Some(kind) = field.free else { return true };
            let found = scanner.find::<true>(kind, self.bytes, field.range.start);
            found.is_some_and(|found| found.len == field.range.len())
        });
        fields.sort_by_key(|field| field.range.start);
        Some(Variables { board, goal, fields })
    }

    fn split(&self, cursor: &mut Cursor<'_>) -> Option<SplitRecord> {
        let mut fields = Fields::default();
        let record = self.layout.next_record(cursor, &mut fields).ok()??;
        Some(SplitRecord { range: record.start..cursor.at, fields })
    }

    /// Finds the cells of `board`, if each is one character and nothing else could be one.
    fn find_cells(
        &self,
        record: &SplitRecord,
        columns: &[usize],
        board: &Board,
        blank: u8,
    ) -> Option<CellPlaces> {
        let order = self.layout.order;
        let expected: Vec<u8> =
            order.board(board).cells().iter().map(|&tile| symbol(tile, blank)).collect();
        let text_at =
            |places: &[usize]| places.iter().map(|&at| self.bytes[at]).collect::<Vec<_>>();
        let mut places = Vec::new();
        let is_rewritten = |&column: &usize| record.fields.origin(column).is_none();
        if self.layout.splitter.syntax.is_grid() || columns.iter().any(is_rewritten) {
            // From the last line up, all the cells are found before a size line can pass for one.
            for line in self.lines(record.range.clone()).into_iter().rev() {
                let text = &self.bytes[line.clone()];
                let comment = memchr::memchr(b'#', text).filter(|_| blank != b'#');
                let text = &text[..comment.unwrap_or(text.len())];
                let found: Vec<usize> = symbols_in(text, blank).map(|at| line.start + at).collect();
                let missing = &expected[..expected.len() - places.len()];
                if !text.ends_with(b":") && missing.ends_with(&text_at(&found)) {
                    places.splice(..0, found);
                }
            }
        } else {
            for &column in columns {
                let start = record.fields.origin(column)?;
                places.extend(symbols_in(record.fields.get(column), blank).map(|at| start + at));
            }
        }
        if text_at(&places) != expected {
            return None;
        }
        let places_in_text =
            order.board(&Board::from_fn(order.shape(board.shape()), |cell| cell as u8));
        let places = places_in_text.cells().iter().map(|&cell| places[usize::from(cell)]).collect();
        Some(CellPlaces { blank, places })
    }

    /// The lines in this range, without their ends.
    fn lines(&self, range: Range<usize>) -> Vec<Range<usize>> {
        let mut lines = Vec::new();
        let mut start = range.start;
        for line in self.bytes[range].split(|byte| b"\r\n".contains(byte)) {
            lines.push(start..start + line.len());
            start += line.len() + 1;
        }
        lines
    }

    /// The comments, and the numbers in the labels above grids.
    fn comments_and_labels(&self) -> Vec<VaryingField> {
        let splitter = &self.layout.splitter;
        let mut fields = Vec::new();
        if splitter.hash_is_blank
            || !(splitter.syntax.is_grid() || splitter.syntax.is_plain_lines())
        {
            return fields;
        }
        let mut add =
            |range, kind| fields.push(VaryingField { range, column: None, free: Some(kind) });
        for line in self.lines(self.range.clone()) {
            let text = &self.bytes[line.clone()];
            let word_len = text.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
            if word_len > 1 {
                let gap_len =
                    text[word_len..].iter().take_while(|byte| b" #".contains(byte)).count();
                if splitter.syntax.is_grid() && text.ends_with(b":") {
                    add(line.start + word_len + gap_len..line.end - 1, FreeField::Digits);
                }
            } else if let Some(hash) = memchr::memchr(b'#', text)
                && text[hash..].starts_with(b"# ")
                && !text[..hash].trim_ascii().eq_ignore_ascii_case(b"case")
            {
                add(line.start + hash + 2..line.end, FreeField::Comment);
            }
        }
        fields
    }

    /// Adds the record's fields that hold cells, and those that could be free.
    fn add_fields(&self, record: &SplitRecord, varying: &mut Vec<VaryingField>) -> Option<()> {
        let syntax = &self.layout.splitter.syntax;
        let mut cells = Vec::new();
        if syntax.is_delimited() {
            cells = self.delimited_cells(record.range.start)?;
        }
        for (column, text) in record.fields.iter().enumerate() {
            if self.layout.qualifies_the_board(column) {
                continue;
            }
            let as_read = record.fields.origin(column).map(|start| start..start + text.len());
            let (range, free) = if self.layout.board_and_goal_columns().any(|it| it == column) {
                (as_read, None)
            } else if let Some((range, kind)) = cells.get(column) {
                (Some(range.clone()), Some(*kind))
            } else if syntax.is_json() && record.fields.kind(column) == FieldKind::Text {
                let is_in_quotes =
                    |range: &Range<usize>| self.bytes[..range.start].ends_with(b"\"");
                (as_read.filter(is_in_quotes), Some(FreeField::Text))
            } else {
                (as_read.filter(|_| !syntax.is_delimited()), Some(FreeField::Number))
            };
            if let Some(range) = range {
                // A pair's output has only its two boards, which are written anew.
                let column = if self.layout.pairs { None } else { Some(column) };
                varying.push(VaryingField { range, column, free });
            }
        }
        Some(())
    }

    /// The cells of the delimited record at `start`, with their quotes, unless one is odd.
    fn delimited_cells(&self, mut start: usize) -> Option<Vec<(Range<usize>, FreeField)>> {
        let bytes = &self.bytes[..self.range.end];
        let delimiter = self.layout.delimiter();
        let end_from = |from: usize| {
            Some(from + memchr::memchr3(delimiter, b'\n', b'\r', bytes.get(from..)?)?)
        };
        let mut cells = Vec::new();
        loop {
            let mut end = end_from(start)?;
            let open = start + bytes[start..end].iter().take_while(|&&byte| byte == b' ').count();
            let mut past_close = open;
            while bytes.get(past_close) == Some(&b'"') {
                past_close += 2 + memchr::memchr(b'"', &bytes[past_close + 1..])?;
            }
            if past_close == open {
                cells.push((start..end, FreeField::Cell));
            } else {
                end = end_from(past_close)?;
                if !bytes[past_close..end].trim_ascii().is_empty() {
                    return None;
                }
                let is_padded = open > start || end > past_close;
                let kind = if is_padded { FreeField::QuotedCell } else { FreeField::Cell };
                cells.push((open..past_close, kind));
            }
            if bytes[end] != delimiter {
                return Some(cells);
            }
            start = end + 1;
        }
    }
}

fn symbol(tile: u8, blank: u8) -> u8 {
    if tile == 0 { blank } else { b'0'.wrapping_add(tile) }
}

/// Returns where `text` has characters that could be cells. The `0` of `2.0` is none.
pub(super) fn symbols_in(text: &[u8], blank: u8) -> impl Iterator<Item = usize> {
    (0..text.len()).filter(move |&at| {
        let is_fraction = blank != b'.' && text[..at].ends_with(b".");
        (text[at].is_ascii_digit() || text[at] == blank) && !is_fraction
    })
}

/// A copy of the example with other cells, as the general reader has read it.
pub(super) struct Probe {
    pub fields: Fields,
    /// The characters in the board's cells, followed by those in the goal's if that varies.
    pub symbols: Vec<u8>,
}

/// Returns the copies of the example as read, if the general reader takes each for just what a scan
/// would.
pub(super) fn probe(example: &Example<'_>, variables: &Variables) -> Option<Vec<Probe>> {
    let shape = example.row.board.shape();
    let cells = shape.cells();
    // Board and goal turn in opposite directions, so that no two cells change in the same way.
    let turned = |by: usize| Board::from_fn(shape, |cell| ((cell + by) % cells) as u8);
    let original = &example.bytes[example.range.clone()];
    // One more copy follows the last, so that each is seen to end where the next starts.
    let mut copies = original.repeat(cells + 1);
    let mut probes = Vec::new();
    for (turn, copy) in copies.chunks_mut(original.len()).take(cells).enumerate() {
        let mut symbols = Vec::new();
        let mut fill = |places: &CellPlaces, board: Board| {
            for (&at, &tile) in places.places.iter().zip(board.cells()) {
                copy[at - example.range.start] = places.symbol(tile);
                symbols.push(places.symbol(tile));
            }
        };
        fill(&variables.board, turned(turn));
        if let Some(goal) = &variables.goal {
            fill(goal, turned(cells - turn));
        }
        probes.push(Probe { fields: Fields::default(), symbols });
    }

    let lines = text::count_line_ends(original);
    let mut reader = RowReader::new(example.layout, example.options);
    let mut cursor = Cursor::new(&copies, Ending::Input);
    for (turn, probe) in probes.iter_mut().enumerate() {
        reader.next(&mut cursor)?.ok()?;
        let row = &reader.row;
        let goal = match variables.goal {
            Some(_) => turned(cells - turn),
            None => example.row.goal.clone(),
        };
        let is_as_scanned = row.board == turned(turn)
            && row.goal == goal
            && !row.restored_zero
            && row.fields.len() == example.row.fields.len()
            && cursor.at == (turn + 1) * original.len()
            && cursor.line == (turn as u64 + 1) * lines;
        if !is_as_scanned {
            return None;
        }
        probe.fields = row.fields.clone();
    }
    Some(probes)
}
