//! The filled cells of a sheet, and the CSV that the readers take, with a record for each row.

use std::collections::BTreeMap;
use std::fmt::Write;

use crate::app::io::error::WorkbookError;
use crate::syntax::text;

/// The most memory that all the cells of a workbook may take, or one sheet as a table.
const MOST_CELL_BYTES: usize = 256 << 20;
/// The stand-in for the value of a formula that no spreadsheet has worked out yet.
const UNSAVED_VALUE: &str = "#N/A";

pub struct Sheet {
    pub name: String,
    pub is_hidden: bool,
    /// The rows in which a formula has no saved value, in order.
    pub rows_with_unsaved_formulas: Vec<u32>,
    /// The cells in reading order. In `texts`, each one's text follows the one before.
    cells: Vec<StoredCell>,
    texts: String,
    /// The memory that the workbook's earlier sheets take.
    bytes_before: usize,
}

/// A row and a column, both counted from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub row: u32,
    pub column: u32,
}

/// A cell that reaches down over several rows.
pub struct MergedCell {
    pub top: Place,
    pub bottom_row: u32,
}

struct StoredCell {
    place: Place,
    text_end: u32,
}

impl Sheet {
    /// Makes an empty sheet, which shares the limit on memory with those before it.
    pub fn after(earlier: &[Sheet], name: String, is_hidden: bool) -> Sheet {
        Sheet {
            name,
            is_hidden,
            rows_with_unsaved_formulas: Vec::new(),
            cells: Vec::new(),
            texts: String::new(),
            bytes_before: earlier.last().map_or(0, Sheet::bytes_so_far) + size_of::<Sheet>(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    pub fn cells(&self) -> impl Iterator<Item = (Place, &str)> {
        let mut start = 0;
        self.cells.iter().map(move |cell| {
            let text = &self.texts[start..cell.text_end as usize];
            start = cell.text_end as usize;
            (cell.place, text)
        })
    }

    /// Adds a cell after all the others. One that has only white space counts as empty.
    pub fn add(&mut self, place: Place, text: &str) -> Result<(), WorkbookError> {
        if text.trim_ascii().is_empty() {
            return Ok(());
        }
        if self.cells.last().is_some_and(|last| last.place >= place) {
            return Err(WorkbookError::damaged("its cells are out of order"));
        }
        check_size(self.bytes_so_far() + text.len())?;
        self.texts.push_str(text);
        self.cells.push(StoredCell { place, text_end: self.texts.len() as u32 });
        Ok(())
    }

    pub fn add_unsaved_formula(&mut self, place: Place) -> Result<(), WorkbookError> {
        if self.rows_with_unsaved_formulas.last() != Some(&place.row) {
            self.rows_with_unsaved_formulas.push(place.row);
        }
        self.add(place, UNSAVED_VALUE)
    }

    /// Repeats each merged cell in the rows that it covers, as far down as the sheet has any cells.
    pub fn fill_merged(&mut self, merged: &[MergedCell]) -> Result<(), WorkbookError> {
        let Some(last) = self.cells.last().filter(|_| !merged.is_empty()) else { return Ok(()) };
        let last_row = last.place.row;
        let mut cells: BTreeMap<Place, &str> = self.cells().collect();
        let mut repeats = 0;
        for &MergedCell { top, bottom_row } in merged {
            let Some(&text) = cells.get(&top) else { continue };
            for row in top.row.saturating_add(1)..=bottom_row.min(last_row) {
                repeats += 1;
                check_size(repeats * size_of::<(Place, &str)>() * 2)?;
                cells.insert(Place { row, ..top }, text);
            }
        }
        let mut filled =
            Sheet { bytes_before: self.bytes_before, ..Sheet::after(&[], String::new(), false) };
        cells.into_iter().try_for_each(|(place, text)| filled.add(place, text))?;
        (self.cells, self.texts) = (filled.cells, filled.texts);
        Ok(())
    }

    fn bytes_so_far(&self) -> usize {
        self.bytes_before + self.texts.len() + self.cells.len() * size_of::<StoredCell>()
    }
}

pub fn check_size(bytes: usize) -> Result<(), WorkbookError> {
    if bytes > MOST_CELL_BYTES {
        return Err(WorkbookError::TooLarge { most_bytes: MOST_CELL_BYTES as u64 });
    }
    Ok(())
}

/// Appends a number. Spreadsheets keep 15 digits, so a longer one is written in scientific
/// notation: its last digits, which may have been made up, must never pass for tiles.
pub fn write_number(number: f64, out: &mut String) {
    let written = if number == 0.0 {
        write!(out, "0")
    } else if (1e-9..1e15).contains(&number.abs()) {
        write!(out, "{number}")
    } else if number.abs() >= 1e15 {
        write!(out, "{}", format!("{number:E}").replace('E', "E+"))
    } else {
        write!(out, "{number:E}")
    };
    written.expect("memory takes any write");
}

pub fn truth_value(value: bool) -> &'static str {
    if value { "TRUE" } else { "FALSE" }
}

/// A sheet as CSV.
pub struct Table {
    pub bytes: Vec<u8>,
    pub rows: SheetRows,
}

/// What the lines of a table's text were in its sheet. The default is for any other text.
#[derive(Clone, Debug, Default)]
pub struct SheetRows {
    /// The lines that go on with a cell of the line above, in order.
    continued_lines: Vec<u64>,
    /// The rows in which a formula has no saved value, counted from 0.
    rows_with_unsaved_formulas: Vec<u32>,
    /// The line of another text that each row was taken from, if they were.
    original_lines: Vec<u64>,
}

impl SheetRows {
    pub fn standing_for(original_lines: Vec<u64>) -> SheetRows {
        SheetRows { original_lines, ..SheetRows::default() }
    }

    /// Returns the number of the row that a line belongs to. Both count from 1.
    pub fn row_of(&self, line: u64) -> u64 {
        let row =
            line - self.continued_lines.partition_point(|&continued| continued <= line) as u64;
        self.original_lines.get((row as usize).wrapping_sub(1)).copied().unwrap_or(row)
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

    /// Returns the table up to the row in which it reaches `enough` bytes.
    pub(super) fn of_start(sheet: &Sheet, enough: usize) -> Result<Table, WorkbookError> {
        let columns = || sheet.cells().map(|(place, _)| place.column);
        let first_column = columns().min().unwrap_or(0);
        let last_column = columns().max().unwrap_or(0);
        // One column is most often a text file that was pasted in, and reads best as that file.
        let is_text = first_column == last_column
            && !sheet.cells().any(|(_, text)| text.contains(['\n', '\r']));

        let rows_with_unsaved_formulas = sheet.rows_with_unsaved_formulas.clone();
        let rows = SheetRows { rows_with_unsaved_formulas, ..SheetRows::default() };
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

    /// Appends a field, quoted if it holds any usual delimiter, so that only commas look like one.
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
