//! Reports as rows and columns.

use super::aligned::AlignedTable;
use super::format::OutputKind;
use super::framing::Framing;
use super::rows::{Cell, RowWriter};

#[derive(Clone, Copy, Debug)]
pub enum TableStyle {
    /// For a program. With `verbatim`, text that looks like a formula gets no mark.
    Data { kind: OutputKind, verbatim: bool },
    /// For a person at a window of this width.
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
            TableStyle::Aligned { window } => {
                let names: Vec<Vec<u8>> =
                    columns.iter().map(|name| name.as_bytes().to_vec()).collect();
                ReportTable {
                    bytes: Vec::new(),
                    writer: Writer::Aligned(AlignedTable::new(&names, window)),
                }
            }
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

    /// All that has not been taken from `bytes` yet.
    pub fn finish(mut self) -> Vec<u8> {
        match &mut self.writer {
            Writer::Data { framing, .. } => self.bytes.extend_from_slice(framing.footer()),
            Writer::Aligned(table) => table.flush(&mut self.bytes),
        }
        self.bytes
    }
}
