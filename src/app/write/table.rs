//! A report as rows and columns: data for a program, or aligned columns that fit a person's window.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::format::{Framing, OutputKind};
use super::rows::{Cell, RowWriter};
use crate::syntax::text;

#[derive(Clone, Copy, Debug)]
pub enum TableStyle {
    /// Data for a program. With `verbatim`, text that looks like a formula gets no mark.
    Data { kind: OutputKind, verbatim: bool },
    /// Columns for a person at a window of this width.
    Aligned { window: usize },
}

enum Writer {
    Data { rows: Box<RowWriter>, framing: Framing, row: Vec<u8> },
    Aligned(AlignedTable),
}

pub struct ReportTable {
    writer: Writer,
    /// What is ready to be written.
    pub bytes: Vec<u8>,
}

impl ReportTable {
    pub fn new(style: TableStyle, columns: &[&str]) -> ReportTable {
        match style {
            TableStyle::Data { kind, verbatim } => {
                let rows =
                    RowWriter::new(kind, verbatim, &[], columns).expect("the names are UTF-8");
                let bytes = rows.header();
                let framing = Framing::new(kind, false);
                ReportTable {
                    bytes,
                    writer: Writer::Data { rows: Box::new(rows), framing, row: Vec::new() },
                }
            }
            TableStyle::Aligned { window } => ReportTable {
                bytes: Vec::new(),
                writer: Writer::Aligned(AlignedTable::new(columns, window)),
            },
        }
    }

    pub fn add<'a>(&mut self, cells: impl IntoIterator<Item = Cell<'a>>) {
        match &mut self.writer {
            Writer::Data { rows, framing, row } => {
                row.clear();
                for (index, cell) in cells.into_iter().enumerate() {
                    rows.write_result(index, cell, row);
                }
                rows.end_row(row);
                self.bytes.extend_from_slice(framing.rows(row));
            }
            Writer::Aligned(table) => table.add(cells, &mut self.bytes),
        }
    }

    /// Ends the table, and returns all that has not been taken from `bytes` yet.
    pub fn finish(mut self) -> Vec<u8> {
        match &mut self.writer {
            Writer::Data { framing, .. } => self.bytes.extend_from_slice(framing.footer()),
            Writer::Aligned(table) => table.flush(&mut self.bytes),
        }
        self.bytes
    }
}

/// The number of rows that settle the widths, so that a long report can start to show.
const ROWS_MEASURED: usize = 200;
const GAP: usize = 2;
/// The least width of a column of text while any other is wider.
const NARROWEST: usize = 4;
/// The most lines onto which a cell is wrapped before it is cut.
const MOST_LINES: usize = 4;

struct Column {
    width: usize,
    is_text: bool,
}

struct AlignedTable {
    window: usize,
    /// The header and the rows that have not been written yet.
    rows: Vec<Vec<String>>,
    columns: Vec<Column>,
    is_settled: bool,
    has_rows: bool,
}

impl AlignedTable {
    fn new(names: &[&str], window: usize) -> AlignedTable {
        let header: Vec<String> = names.iter().map(|name| text::escaped(name)).collect();
        let columns =
            header.iter().map(|name| Column { width: name.width(), is_text: false }).collect();
        AlignedTable { window, rows: vec![header], columns, is_settled: false, has_rows: false }
    }

    fn add<'a>(&mut self, cells: impl IntoIterator<Item = Cell<'a>>, out: &mut Vec<u8>) {
        let mut row = Vec::new();
        for (cell, column) in cells.into_iter().zip(&mut self.columns) {
            let shown = match cell {
                Cell::Missing => String::new(),
                Cell::Number(number) => number.to_string(),
                Cell::Decimal(number) => number.to_owned(),
                Cell::Text(bytes) => text::escaped(&String::from_utf8_lossy(bytes)),
            };
            if !self.is_settled {
                column.is_text |= matches!(cell, Cell::Text(_));
                column.width = column.width.max(shown.width());
            }
            row.push(shown);
        }
        self.rows.push(row);
        self.has_rows = true;
        if self.is_settled || self.rows.len() > ROWS_MEASURED {
            self.flush(out);
        }
    }

    /// Writes the rows that are waiting. A table with no rows is not shown at all.
    fn flush(&mut self, out: &mut Vec<u8>) {
        if !self.has_rows {
            return;
        }
        if !std::mem::replace(&mut self.is_settled, true) {
            self.narrow_to_the_window();
        }
        for row in std::mem::take(&mut self.rows) {
            self.write_row(&row, out);
        }
    }

    /// Takes from the widest column of text until the table fits, and from any column after that.
    fn narrow_to_the_window(&mut self) {
        for column in &mut self.columns {
            column.width = column.width.min(self.window);
        }
        let gaps = GAP * (self.columns.len() - 1);
        while self.columns.iter().map(|column| column.width).sum::<usize>() + gaps > self.window {
            let widest = self
                .columns
                .iter_mut()
                .max_by_key(|column| (column.is_text && column.width > NARROWEST, column.width));
            match widest {
                Some(column) if column.width > 1 => column.width -= 1,
                _ => return,
            }
        }
    }

    fn write_row(&self, row: &[String], out: &mut Vec<u8>) {
        let cells: Vec<Vec<String>> = row
            .iter()
            .zip(&self.columns)
            .map(|(cell, column)| wrapped(cell, column.width))
            .collect();
        for line in 0..cells.iter().map(Vec::len).max().unwrap_or(0) {
            let mut shown = String::new();
            for (cell, column) in cells.iter().zip(&self.columns) {
                let part = cell.get(line).map_or("", String::as_str);
                let padding = " ".repeat(column.width.saturating_sub(part.width()));
                shown += &if column.is_text {
                    format!("{part}{padding}")
                } else {
                    format!("{padding}{part}")
                };
                shown += &" ".repeat(GAP);
            }
            out.extend_from_slice(shown.trim_end().as_bytes());
            out.push(b'\n');
        }
    }
}

/// Returns the text in lines of at most `width`, broken at spaces where it has them.
fn wrapped(text: &str, width: usize) -> Vec<String> {
    let mut lines = Vec::new();
    let mut rest = text;
    while !rest.is_empty() {
        let mut end = fitting_len(rest, width);
        if end < rest.len() && lines.len() + 1 == MOST_LINES {
            lines.push(format!("{}…", &rest[..fitting_len(rest, width.saturating_sub(1))]));
            break;
        }
        if end < rest.len() && !rest[end..].starts_with(' ') {
            end = rest[..end].rfind(' ').filter(|&space| space > 0).unwrap_or(end);
        }
        // A character that is wider than the column has to stand there all the same.
        let end = end.max(rest.chars().next().map_or(0, char::len_utf8));
        lines.push(rest[..end].to_owned());
        rest = rest[end..].trim_start();
    }
    lines
}

/// Returns how many bytes of the text fit into `width` places on the screen.
fn fitting_len(text: &str, width: usize) -> usize {
    let mut used = 0;
    for (at, character) in text.char_indices() {
        used += character.width().unwrap_or(0);
        if used > width {
            return at;
        }
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_wrapped_at_spaces_and_cut_after_four_lines() {
        assert_eq!(wrapped("ab cd efghij", 5), ["ab cd", "efghi", "j"]);
        assert_eq!(wrapped("abcdefghi", 2), ["ab", "cd", "ef", "g…"]);
        assert_eq!(wrapped("学生", 1), ["学", "生"]);
    }

    #[test]
    fn text_gives_way_to_numbers_in_a_narrow_window() {
        let mut table = ReportTable::new(TableStyle::Aligned { window: 12 }, &["n", "note"]);
        table.add([Cell::Number(12345), Cell::Text(b"one two")]);
        assert_eq!(table.finish(), b"    n  note\n12345  one\n       two\n");
    }
}
