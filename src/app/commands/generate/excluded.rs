//! The boards in the files of `generate --exclude`.

use std::path::{Path, PathBuf};

use crate::app::commands::error::check_is_not_replaced;
use crate::app::commands::inputs::{Inputs, input_ranges};
use crate::app::diagnostic::{Cause, Diagnostic, Message};
use crate::app::lookup::{Block, Template};
use crate::app::pipeline::{BatchOrigin, BatchSink, Context, Needs, RowHandler, solve_rows};
use crate::app::read::{ReadOptions, Row};
use crate::app::write::{OutputKind, WriteError};
use crate::puzzle::board::{Board, Shape};
use crate::puzzle::engine::{Detail, Outcome};
use crate::puzzle::generate::BoardSet;

#[derive(Debug)]
enum ExcludedFile {
    Unreadable(Cause),
    WithoutBoards(Shape),
}

impl Message for ExcludedFile {
    fn message(&self) -> String {
        match self {
            ExcludedFile::Unreadable(cause) => format!(
                "{}; --exclude takes no flags for a layout, but can read what `solve` writes with them",
                cause.message()
            ),
            ExcludedFile::WithoutBoards(shape) => {
                format!("there are no {shape} boards here, so none are excluded")
            }
        }
    }
}

/// Returns those boards in the files that have this shape, whatever their goals.
pub fn read_excluded(
    paths: &[PathBuf],
    shape: Shape,
    blank: Option<&[u8]>,
    output: Option<&Path>,
    context: &Context<'_>,
) -> Result<BoardSet, Diagnostic> {
    // A square shows its shape, so a file may have others beside it.
    let size = Some(shape).filter(|shape| shape.rows() != shape.cols());
    let read = ReadOptions { size, blank: blank.map(<[u8]>::to_vec), ..ReadOptions::default() };
    let mut excluded = Excluded { shape, boards: BoardSet::default(), rows: 0 };
    for path in paths {
        check_is_not_replaced(path, output)?;
        let inputs = Inputs::of(std::slice::from_ref(path), output, &read)?;
        for range in input_ranges(&inputs, None, &read)? {
            let mut input = range.open(&read).map_err(with_advice)?;
            let cells = CellRecorder(shape);
            solve_rows(context, &mut input, range.row_ends, &read, &cells, &mut excluded)
                .map_err(with_advice)?;
        }
        if std::mem::take(&mut excluded.rows) == 0 {
            context.console.note(&Diagnostic::at_path(path, ExcludedFile::WithoutBoards(shape)));
        }
    }
    Ok(excluded.boards)
}

/// Adds to an error whose remedy is a flag that `generate` does not have.
fn with_advice(error: Diagnostic) -> Diagnostic {
    if error.line.is_none() {
        return error;
    }
    Diagnostic { what: ExcludedFile::Unreadable(error.what).into(), ..error }
}

/// Notes the cells of each board of one shape, on the pipeline's workers.
struct CellRecorder(Shape);

impl CellRecorder {
    fn add(&self, board: &Board, cells: &mut Vec<u8>) {
        if board.shape() == self.0 {
            cells.extend_from_slice(board.cells());
        }
    }
}

impl RowHandler for CellRecorder {
    type Batch = Vec<u8>;
    type BlockHandler = ();

    fn needs(&self) -> Needs {
        Needs {
            detail: Detail::Count,
            output: OutputKind::Plain,
            counts_depths: false,
            most_cells_searched: 0,
            approximate: None,
            notes_time_limit: false,
            keeps_invalid_rows: false,
        }
    }

    fn add_solved(&self, row: &Row, _: &Outcome, cells: &mut Vec<u8>) -> Result<(), WriteError> {
        self.add(&row.board, cells);
        Ok(())
    }

    fn add_invalid(&self, _: &Row, _: &Cause, _: &mut Vec<u8>) -> Result<(), WriteError> {
        Ok(())
    }

    fn learn(&self, _: &Template, _: &Row, _: &[u8]) -> Option<()> {
        Some(())
    }

    fn add_block(&self, (): &(), block: &Block<'_>, cells: &mut Vec<u8>) -> usize {
        let mut board = Board::placeholder();
        for row in 0..block.distances.len() {
            block.reader.fill_board(row, &mut board);
            self.add(&board, cells);
        }
        block.distances.len()
    }
}

struct Excluded {
    shape: Shape,
    boards: BoardSet,
    /// The boards that the latest path has given, repeats included.
    rows: u64,
}

impl BatchSink<Vec<u8>> for Excluded {
    type Error = Diagnostic;

    fn accept(&mut self, cells: &mut Vec<u8>, _: BatchOrigin<'_>) -> Result<(), Diagnostic> {
        for board in cells.chunks(self.shape.cells()) {
            self.boards.insert(board)?;
            self.rows += 1;
        }
        cells.clear();
        Ok(())
    }
}
