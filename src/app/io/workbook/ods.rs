//! The sheets of an OpenDocument spreadsheet.
//!
//! The format gives rows and cells a count of repeats. `calamine` spells those out before any limit
//! of ours could apply, so that a file of one kilobyte takes gigabytes. Here they are added to a
//! `Sheet` one by one, and the empty ones are only counted.

use std::collections::HashSet;
use std::io::{BufRead, BufReader};

use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesRef, BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::sheet::{MergedCell, Place, Sheet, check_size, truth_value, write_number};
use crate::app::io::archive::Archive;
use crate::app::io::error::WorkbookError;

/// The most cells that a spreadsheet's row has.
const MOST_COLUMNS: u32 = 16_384;

pub fn read_sheets(archive: &Archive) -> Result<Vec<Sheet>, WorkbookError> {
    let read = archive.with_entry("content.xml", |content| {
        let mut xml = Reader::from_reader(BufReader::new(content));
        xml.config_mut().expand_empty_elements = true;
        Content { xml }.sheets()
    });
    read.map_err(WorkbookError::damaged)?
}

struct Content<R> {
    xml: Reader<R>,
}

/// A cell that is not empty, and the columns that it fills.
struct Run {
    columns: std::ops::Range<u32>,
    /// The text, or `None` for a formula that has no saved value.
    text: Option<String>,
    /// The rows that it reaches over, which are several if it is merged.
    height: u32,
}

impl<R: BufRead> Content<R> {
    fn sheets(mut self) -> Result<Vec<Sheet>, WorkbookError> {
        let mut sheets = Vec::new();
        let mut style = None;
        let mut hiding_styles = HashSet::new();
        let mut buffer = Vec::new();
        loop {
            let tag = match self.next(&mut buffer)? {
                Event::Start(tag) => tag,
                Event::End(tag) if tag.name().as_ref() == "office:spreadsheet" => {
                    return Ok(sheets);
                }
                _ => continue,
            };
            match tag.name().as_ref() {
                "style:style" => style = attribute(&tag, "style:name")?,
                "style:table-properties"
                    if attribute(&tag, "table:display")?.as_deref() == Some("false") =>
                {
                    hiding_styles.extend(style.take());
                }
                // This element holds copies of other files' cells, as tables without a name.
                "table:dde-links" => self.skip(&tag)?,
                "table:table" => {
                    let name = attribute(&tag, "table:name")?.unwrap_or_default();
                    let is_hidden = attribute(&tag, "table:style-name")?
                        .is_some_and(|style| hiding_styles.contains(&style));
                    let mut sheet = Sheet::after(&sheets, name, is_hidden);
                    self.read_rows(&mut sheet)?;
                    sheets.push(sheet);
                    check_size(size_of_val(&sheets[..]))?;
                }
                _ => {}
            }
        }
    }

    fn read_rows(&mut self, sheet: &mut Sheet) -> Result<(), WorkbookError> {
        let mut next_row: u32 = 0;
        let mut merged = Vec::new();
        let mut buffer = Vec::new();
        loop {
            match self.next(&mut buffer)? {
                Event::Start(tag) if tag.name().as_ref() == "table:table-row" => {
                    let repeats = count(&tag, "table:number-rows-repeated")?;
                    let rows = next_row..next_row.checked_add(repeats).ok_or_else(too_far)?;
                    next_row = rows.end;
                    let runs = self.read_row()?;
                    merged.extend(runs.iter().filter(|run| run.height > 1).map(|run| MergedCell {
                        top: Place { row: rows.start, column: run.columns.start },
                        bottom_row: rows.start.saturating_add(run.height - 1),
                    }));
                    if !runs.is_empty() {
                        for row in rows {
                            add_row(sheet, row, &runs)?;
                        }
                    }
                }
                Event::Start(tag) if tag.name().as_ref() == "table:shapes" => self.skip(&tag)?,
                Event::End(tag) if tag.name().as_ref() == "table:table" => {
                    return sheet.fill_merged(&merged);
                }
                _ => {}
            }
        }
    }

    fn read_row(&mut self) -> Result<Vec<Run>, WorkbookError> {
        let mut runs = Vec::new();
        let mut next_column: u32 = 0;
        let mut bytes = 0;
        let mut buffer = Vec::new();
        loop {
            let tag = match self.next(&mut buffer)? {
                Event::Start(tag) => tag,
                Event::End(_) => return Ok(runs),
                _ => continue,
            };
            let repeats = count(&tag, "table:number-columns-repeated")?;
            let columns = next_column..next_column.saturating_add(repeats);
            next_column = columns.end;
            let text = cell_text(&tag, self.read_shown_text()?)?;
            if text.as_ref().is_some_and(|text| text.trim_ascii().is_empty()) {
                continue;
            }
            if columns.end > MOST_COLUMNS {
                return Err(too_far());
            }
            bytes += text.as_ref().map_or(0, String::len);
            check_size(bytes)?;
            runs.push(Run { columns, text, height: count(&tag, "table:number-rows-spanned")? });
        }
    }

    /// Reads to the end of a cell, and returns its paragraphs without any notes and drawings. A
    /// formula whose result is empty has an empty paragraph, and one with no result has none.
    fn read_shown_text(&mut self) -> Result<Option<String>, WorkbookError> {
        let mut shown = String::new();
        let mut depth = 0;
        let mut has_paragraph = false;
        let mut buffer = Vec::new();
        loop {
            match self.next(&mut buffer)? {
                Event::Start(tag) if !tag.name().as_ref().starts_with("text:") => {
                    self.skip(&tag)?
                }
                Event::Start(tag) => {
                    depth += 1;
                    match tag.name().as_ref() {
                        "text:p" if !has_paragraph => has_paragraph = true,
                        "text:p" | "text:line-break" => shown.push('\n'),
                        "text:tab" => shown.push('\t'),
                        "text:s" => {
                            let spaces = count(&tag, "text:c")? as usize;
                            check_size(shown.len().saturating_add(spaces))?;
                            shown.extend(std::iter::repeat_n(' ', spaces));
                        }
                        _ => {}
                    }
                }
                Event::End(_) if depth == 0 => {
                    return Ok(if has_paragraph { Some(shown) } else { None });
                }
                Event::End(_) => depth -= 1,
                Event::Text(text) if depth > 0 => shown.push_str(&text.xml10_content()),
                Event::CData(text) if depth > 0 => shown.push_str(&text.xml10_content()),
                Event::GeneralRef(entity) if depth > 0 => push_entity(&entity, &mut shown)?,
                _ => {}
            }
        }
    }

    fn next<'b>(&mut self, buffer: &'b mut Vec<u8>) -> Result<Event<'b>, WorkbookError> {
        buffer.clear();
        match self.xml.read_event_into(buffer).map_err(WorkbookError::damaged)? {
            Event::Eof => Err(WorkbookError::damaged("its content ends early")),
            event => Ok(event),
        }
    }

    fn skip(&mut self, tag: &BytesStart<'_>) -> Result<(), WorkbookError> {
        self.xml.read_to_end_into(tag.name(), &mut Vec::new()).map_err(WorkbookError::damaged)?;
        Ok(())
    }
}

fn add_row(sheet: &mut Sheet, row: u32, runs: &[Run]) -> Result<(), WorkbookError> {
    for Run { columns, text, .. } in runs {
        for column in columns.clone() {
            match text {
                Some(text) => sheet.add(Place { row, column }, text)?,
                None => sheet.add_unsaved_formula(Place { row, column })?,
            }
        }
    }
    Ok(())
}

/// Returns a cell's text. Its value wins over what is shown of it, which may be rounded.
fn cell_text(
    cell: &BytesStart<'_>,
    shown: Option<String>,
) -> Result<Option<String>, WorkbookError> {
    let kind = attribute(cell, "office:value-type")?;
    if kind.is_none() && shown.is_none() && attribute(cell, "table:formula")?.is_some() {
        return Ok(None);
    }
    let shown = shown.unwrap_or_default();
    if attribute(cell, "calcext:value-type")?.as_deref() == Some("error") {
        return Ok(Some(shown));
    }
    let name = match kind.as_deref() {
        Some("float" | "percentage" | "currency") => "office:value",
        Some("boolean") => "office:boolean-value",
        Some("date") => "office:date-value",
        Some("string") if shown.is_empty() => "office:string-value",
        _ => return Ok(Some(shown)),
    };
    let Some(value) = attribute(cell, name)? else { return Ok(Some(shown)) };
    let mut text = String::new();
    match name {
        "office:value" => write_number(value.parse().map_err(WorkbookError::damaged)?, &mut text),
        "office:boolean-value" => {
            text.push_str(truth_value(value.eq_ignore_ascii_case("true") || value == "1"));
        }
        _ => text = value,
    }
    Ok(Some(text))
}

fn push_entity(entity: &BytesRef<'_>, out: &mut String) -> Result<(), WorkbookError> {
    match entity.resolve_char_ref().map_err(WorkbookError::damaged)? {
        Some(character) => out.push(character),
        None => match resolve_xml_entity(entity) {
            Some(text) => out.push_str(text),
            None => return Err(WorkbookError::damaged("it has an unknown entity")),
        },
    }
    Ok(())
}

fn attribute(tag: &BytesStart<'_>, name: &str) -> Result<Option<String>, WorkbookError> {
    let Some(found) = tag.try_get_attribute(name).map_err(WorkbookError::damaged)? else {
        return Ok(None);
    };
    let value = found.normalized_value(XmlVersion::Implicit1_0).map_err(WorkbookError::damaged)?;
    Ok(Some(value.into_owned()))
}

/// Returns a count of repeats, which is 1 unless it is given.
fn count(tag: &BytesStart<'_>, name: &str) -> Result<u32, WorkbookError> {
    let Some(text) = attribute(tag, name)? else { return Ok(1) };
    let count: std::num::NonZeroU32 = text.parse().map_err(WorkbookError::damaged)?;
    Ok(count.get())
}

fn too_far() -> WorkbookError {
    WorkbookError::damaged("a cell lies beyond any sheet's edge")
}
