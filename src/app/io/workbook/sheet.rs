//! The filled cells of a sheet, as text.

use std::fmt::Write;

use crate::app::io::error::WorkbookError;

/// All the cells of a workbook may take this much memory, and so may one sheet as a table.
pub const MOST_CELL_BYTES: usize = 256 << 20;
/// It stands for the value of a formula that no spreadsheet has worked out yet.
const UNSAVED_VALUE: &str = "#N/A";

pub struct Sheet {
    pub name: String,
    pub is_hidden: bool,
    /// The rows in which a formula has no saved value, in order.
    pub rows_with_unsaved_formulas: Vec<u32>,
    /// They are in reading order, and each text follows the one before.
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

struct StoredCell {
    place: Place,
    text_end: u32,
}

impl Sheet {
    /// An empty sheet, which shares the limit on memory with those before it.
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

/// Spreadsheets keep 15 digits. A longer number is written in scientific notation, so that its
/// last digits, which may have been made up, never pass for tiles.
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
