//! Tells a workbook's sheet of boards from its others.

use super::detect::{Detection, Sample, detect};
use super::options::ReadOptions;
use super::reader::RowReader;
use super::records::{Cursor, Ending};
use crate::app::io::{SheetJudge, SheetRank};
use crate::syntax::cells::{CellsError, parse_board};

/// So many rows outlast any damage at a sheet's top.
const JUDGED_ROWS: usize = 400;
/// A few small numbers in a summary can make a board of fewer cells by chance.
const FEWEST_CONVINCING_CELLS: usize = 4;

impl SheetJudge for ReadOptions {
    fn rank(&self, table: &[u8]) -> SheetRank {
        let options = ReadOptions { delimiter: None, ..self.clone() };
        match detect(&Sample { bytes: table, ending: Ending::Boundary, options: &options }) {
            Ok(found) if reads_a_board(table, &found, self) => SheetRank::HoldsBoards,
            // A sheet that lacks the column which the user has named is not the one that is meant.
            Err(_) if self.select.is_some() => SheetRank::Filled,
            // Boards count even if it takes another flag to read them.
            _ if has_board_in_a_cell(table, self) => SheetRank::HoldsBoards,
            Ok(found) if found.found_boards => SheetRank::ResemblesBoards,
            _ => SheetRank::Filled,
        }
    }
}

fn reads_a_board(table: &[u8], found: &Detection, options: &ReadOptions) -> bool {
    let mut cursor = Cursor::new(&table[found.layout.body.offset as usize..], Ending::Boundary);
    let mut reader = RowReader::new(&found.layout, options);
    for _ in 0..JUDGED_ROWS {
        if let Some(Ok(())) = reader.next(&mut cursor)
            && reader.row.board.cells().len() >= FEWEST_CONVINCING_CELLS
        {
            return true;
        }
    }
    false
}

fn has_board_in_a_cell(table: &[u8], options: &ReadOptions) -> bool {
    let is_board = |cell: &[u8]| match parse_board(cell, None, options.blank.as_deref()) {
        Ok(board) => board.cells().len() > FEWEST_CONVINCING_CELLS,
        Err(CellsError::ShapeUnknown { cells }) => cells > FEWEST_CONVINCING_CELLS + 1,
        Err(_) => false,
    };
    let mut reader = csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(table);
    reader.byte_records().take(JUDGED_ROWS).flatten().any(|row| row.iter().any(is_board))
}
