//! A sheet as the CSV that the readers take, with a record for each of its rows.

use super::sheet::{Place, Sheet, check_size};
use crate::app::io::error::WorkbookError;
use crate::syntax::text;

pub struct Table {
    pub bytes: Vec<u8>,
    pub rows: SheetRows,
}

/// What the lines of a table's text were in its sheet. The default is for any other text.
#[derive(Clone, Debug, Default)]
pub struct SheetRows {
    /// The lines that go on with a cell of the line above, in order.
    continued_lines: Vec<u64>,
    /// These count from 0.
    rows_with_unsaved_formulas: Vec<u32>,
}

impl SheetRows {
    /// The number of the row that a line belongs to. Both count from 1.
    pub fn row_of(&self, line: u64) -> u64 {
        line - self.continued_lines.partition_point(|&continued| continued <= line) as u64
    }

    pub fn has_unsaved_formula(&self, line: u64) -> bool {
        let row = self.row_of(line);
        self.rows_with_unsaved_formulas.binary_search_by_key(&row, |&it| u64::from(it) + 1).is_ok()
    }
}

impl Table {
    pub(super) fn of(sheet: &Sheet) -> Result<Table, WorkbookError> {
        Table::of_start(sheet, usize::MAX)
    }

    /// The table up to the row in which it reaches `enough` bytes.
    pub(super) fn of_start(sheet: &Sheet, enough: usize) -> Result<Table, WorkbookError> {
        let columns = || sheet.cells().map(|(place, _)| place.column);
        let first_column = columns().min().unwrap_or(0);
        let last_column = columns().max().unwrap_or(0);
        // One column is most often a text file that was pasted in, and reads best as that file.
        let is_text = first_column == last_column
            && !sheet.cells().any(|(_, text)| text.contains(['\n', '\r']));

        let rows_with_unsaved_formulas = sheet.rows_with_unsaved_formulas.clone();
        let rows = SheetRows { continued_lines: Vec::new(), rows_with_unsaved_formulas };
        let mut table = Table { bytes: Vec::new(), rows };
        let mut at = Place { row: 0, column: first_column };
        let mut cells = sheet.cells().peekable();
        while let Some((place, text)) = cells.next() {
            table.repeat(b'\n', place.row - at.row)?;
            table.repeat(b',', place.column - at.column)?;
            if is_text {
                table.bytes.extend_from_slice(text.as_bytes());
            } else {
                table.add_field(text, place.row)?;
            }
            at = place;
            if cells.peek().is_some_and(|(next, _)| next.row == place.row) {
                continue;
            }
            // An empty last cell may be the blank, but a label between grids must stand alone.
            let is_label = place.column == first_column && text.ends_with(':');
            if !is_label {
                table.repeat(b',', last_column - place.column)?;
            }
            at.column = first_column;
            if table.bytes.len() >= enough {
                break;
            }
        }
        table.repeat(b'\n', u32::from(!sheet.is_empty()))?;
        Ok(table)
    }

    fn repeat(&mut self, byte: u8, times: u32) -> Result<(), WorkbookError> {
        let len = self.bytes.len().saturating_add(times as usize);
        check_size(len)?;
        self.bytes.resize(len, byte);
        Ok(())
    }

    /// Quotes go round any of the usual delimiters, so that only the comma can be taken for one.
    fn add_field(&mut self, field: &str, row: u32) -> Result<(), WorkbookError> {
        if !field.contains([',', ';', '|', '\t', '"', '\n', '\r']) {
            self.bytes.extend_from_slice(field.as_bytes());
            return Ok(());
        }
        self.bytes.push(b'"');
        self.bytes.extend_from_slice(field.replace('"', "\"\"").as_bytes());
        self.bytes.push(b'"');

        let continued = &mut self.rows.continued_lines;
        let line_ends = text::count_line_ends(field.as_bytes());
        check_size((continued.len() + line_ends as usize).saturating_mul(size_of::<u64>()))?;
        let line = u64::from(row) + 1 + continued.len() as u64;
        continued.extend(line + 1..=line + line_ends);
        Ok(())
    }
}
