//! The sheets of an Excel workbook.

use std::fmt::Write;
use std::io::{Read, Seek};

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx};

use super::sheet::{MergedCell, Place, Sheet, truth_value, write_number};
use crate::app::io::error::WorkbookError;

/// Reads the worksheets cell by cell, so the range that a sheet declares costs nothing.
pub fn read_sheets(zip: impl Read + Seek) -> Result<Vec<Sheet>, WorkbookError> {
    let mut workbook = Xlsx::new(zip).map_err(WorkbookError::damaged)?;
    let mut sheets = Vec::new();
    let mut text = String::new();
    for about in workbook.sheets_metadata().to_vec() {
        if about.typ != SheetType::WorkSheet {
            continue;
        }
        let merged =
            workbook.merge_cells_by_sheet_name(&about.name).map_err(WorkbookError::damaged)?;
        let merged: Vec<MergedCell> = (merged.into_iter())
            .filter(|area| area.end.0 > area.start.0)
            .map(|area| MergedCell {
                top: Place { row: area.start.0, column: area.start.1 },
                bottom_row: area.end.0,
            })
            .collect();
        let mut cells =
            workbook.worksheet_cells_reader(&about.name).map_err(WorkbookError::damaged)?;
        let mut sheet = Sheet::after(&sheets, about.name, about.visible != SheetVisible::Visible);
        while let Some(cell) =
            cells.next_cell_with_formula_metadata().map_err(WorkbookError::damaged)?
        {
            let place = Place { row: cell.pos.0, column: cell.pos.1 };
            if cell.formula.is_some() && cell.value == DataRef::Empty {
                sheet.add_unsaved_formula(place)?;
            } else {
                text.clear();
                write_value(&cell.value, &mut text);
                sheet.add(place, &text)?;
            }
        }
        sheet.fill_merged(&merged)?;
        sheets.push(sheet);
    }
    Ok(sheets)
}

fn write_value(value: &DataRef<'_>, out: &mut String) {
    match value {
        DataRef::Empty => {}
        DataRef::Int(number) => write_number(*number as f64, out),
        DataRef::Float(number) => write_number(*number, out),
        DataRef::SharedString(text) => out.push_str(text),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            out.push_str(text);
        }
        DataRef::Bool(value) => out.push_str(truth_value(*value)),
        DataRef::DateTime(time) => write_time(time, out).expect("memory takes any write"),
        DataRef::Error(error) => out.push_str(&error.to_string()),
    }
}

/// Writes a date or a time in the order of ISO 8601.
fn write_time(time: &ExcelDateTime, out: &mut String) -> std::fmt::Result {
    /// The first day after the year 9999, counted as Excel does.
    const END_OF_CALENDAR: f64 = 2_958_466.0;
    let days = time.as_f64();
    if !(0.0..END_OF_CALENDAR).contains(&days) {
        write_number(days, out);
        return Ok(());
    }
    if time.is_duration() || days < 1.0 {
        let seconds = (days * 86_400.0).round() as u64;
        return write!(out, "{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
    let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
    write!(out, "{year:04}-{month:02}-{day:02}")?;
    if days.fract() > 0.0 {
        write!(out, "T{hour:02}:{minute:02}:{second:02}")?;
    }
    Ok(())
}
