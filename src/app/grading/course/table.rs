//! A CSV reader that remembers where each cell lies, so that one can be replaced in place.
//!
//! The `csv` crate gives no position for a cell and forgives broken quotes, which here could put
//! a grade into the wrong row.

use std::ops::Range;

use super::error::{RosterCause, RosterError};

const UTF8_BOM: &[u8] = b"\xEF\xBB\xBF";

pub struct Cell {
    /// The content, without quotes or surrounding spaces.
    pub text: String,
    /// The bytes of the content, inside any quotes.
    pub span: Range<usize>,
}

pub struct Row {
    pub line: u64,
    pub cells: Vec<Cell>,
}

impl Row {
    /// Returns a cell's text, which is empty beyond the end of the row.
    pub fn text(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| &cell.text)
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| cell.text.as_str())
    }
}

/// The rows of a file that have any content.
pub struct Table {
    pub header: Row,
    pub rows: Vec<Row>,
}

impl Table {
    pub fn read(bytes: &[u8]) -> Result<Table, RosterError> {
        // Both sites start with a plain title, so the first candidate in the file is the one.
        let delimiter = bytes.iter().copied().find(|byte| b",;\t".contains(byte)).unwrap_or(b',');
        let position = if bytes.starts_with(UTF8_BOM) { UTF8_BOM.len() } else { 0 };
        let mut reader = Reader { bytes, delimiter, position, line: 1 };
        let mut rows = Vec::new();
        while reader.peek().is_some() {
            let row = reader.row()?;
            if row.texts().any(|text| !text.is_empty()) {
                rows.push(row);
            }
        }
        if rows.is_empty() {
            return Err(RosterCause::Empty.at(1));
        }
        Ok(Table { header: rows.remove(0), rows })
    }
}

struct Reader<'a> {
    bytes: &'a [u8],
    delimiter: u8,
    position: usize,
    line: u64,
}

impl Reader<'_> {
    fn peek(&self) -> Option<u8> {
        self.bytes.get(self.position).copied()
    }

    fn advance(&mut self) -> Option<u8> {
        let byte = self.peek()?;
        self.position += 1;
        if byte == b'\n' || (byte == b'\r' && self.peek() != Some(b'\n')) {
            self.line += 1;
        }
        Some(byte)
    }

    fn take(&mut self, byte: u8) -> bool {
        self.peek() == Some(byte) && self.advance().is_some()
    }

    fn at_end_of_cell(&self) -> bool {
        self.peek().is_none_or(|byte| byte == self.delimiter || byte == b'\r' || byte == b'\n')
    }

    fn row(&mut self) -> Result<Row, RosterError> {
        let line = self.line;
        let mut cells = vec![self.cell()?];
        while self.take(self.delimiter) {
            cells.push(self.cell()?);
        }
        self.take(b'\r');
        self.take(b'\n');
        Ok(Row { line, cells })
    }

    fn cell(&mut self) -> Result<Cell, RosterError> {
        if self.take(b'"') {
            return self.quoted_cell();
        }
        let start = self.position;
        while !self.at_end_of_cell() {
            self.advance();
        }
        let span = start..self.position;
        Ok(Cell { text: decode(&self.bytes[span.clone()]), span })
    }

    fn quoted_cell(&mut self) -> Result<Cell, RosterError> {
        let (start, first_line) = (self.position, self.line);
        loop {
            match self.advance() {
                None => return Err(RosterCause::UnclosedQuote.at(first_line)),
                Some(b'"') if !self.take(b'"') => break,
                Some(_) => {}
            }
        }
        if !self.at_end_of_cell() {
            // The likely fault is a lost quote, and that is where the cell began.
            return Err(RosterCause::TextAfterQuote.at(first_line));
        }
        let span = start..self.position - 1;
        Ok(Cell { text: decode(&self.bytes[span.clone()]).replace("\"\"", "\""), span })
    }
}

/// The text is only matched and shown, so a wrong guess at the encoding never reaches the copy.
fn decode(bytes: &[u8]) -> String {
    match str::from_utf8(bytes) {
        Ok(text) => text.trim().to_owned(),
        Err(_) => encoding_rs::WINDOWS_1252.decode_without_bom_handling(bytes).0.trim().to_owned(),
    }
}
