//! Many boards in little memory.

use pyo3::buffer::PyBuffer;
use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;
use tilebatch::{Board, Error};

use crate::value::Size;

/// A list of boards, whose cells lie one after another.
#[derive(Default)]
pub struct Boards {
    cells: Cells,
    /// Each stretch of boards with one shape. Most inputs have just one.
    runs: Vec<Run>,
    len: usize,
}

/// The storage for the cells of all the boards.
enum Cells {
    Owned(Vec<u8>),
    /// The caller's own array, which is C-contiguous. Its cells have not been checked.
    Borrowed(PyBuffer<u8>),
}

/// A stretch of boards with one shape.
struct Run {
    size: Size,
    first_board: usize,
    first_cell: usize,
}

impl Default for Cells {
    fn default() -> Cells {
        Cells::Owned(Vec::new())
    }
}

impl Boards {
    /// Takes an array of shape `(n, cells)` or `(n, rows, cols)` without a copy.
    pub fn borrowing(array: PyBuffer<u8>, size: Option<Size>, noun: &str) -> PyResult<Boards> {
        assert!(array.is_c_contiguous() && array.item_count() > 0);
        let size = match *array.shape() {
            [_, rows, cols] => Size { rows, cols }.confirmed_by(size),
            _ => Size::for_flat(array.shape()[1], size),
        };
        let size = size.map_err(|cause| PyValueError::new_err(format!("{noun} 0: {cause}")))?;
        let runs = vec![Run { size, first_board: 0, first_cell: 0 }];
        Ok(Boards { len: array.shape()[0], cells: Cells::Borrowed(array), runs })
    }

    pub fn push(&mut self, board: &Board) -> PyResult<()> {
        let Cells::Owned(cells) = &mut self.cells else { unreachable!("an array is taken whole") };
        let size = Size::of(board);
        if self.runs.last().is_none_or(|run| run.size != size) {
            self.runs.push(Run { size, first_board: self.len, first_cell: cells.len() });
        }
        cells.try_reserve(size.cells()).map_err(|_| PyMemoryError::new_err(()))?;
        cells.extend_from_slice(board.cells());
        self.len += 1;
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// The size that all the boards have, if there are any and they have just one.
    pub fn common_size(&self) -> Option<Size> {
        if let [only] = &self.runs[..] { Some(only.size) } else { None }
    }

    pub fn size_of(&self, index: usize) -> Size {
        self.run_of(index).size
    }

    /// The cells of all the boards, one after another.
    pub fn cells(&self) -> &[u8] {
        match &self.cells {
            Cells::Owned(cells) => cells,
            // SAFETY: the buffer is contiguous and not empty, and holding it keeps the array alive
            // and in place. As with NumPy's own functions, the caller must not write to it meanwhile.
            Cells::Borrowed(array) => unsafe {
                std::slice::from_raw_parts(array.buf_ptr().cast(), array.item_count())
            },
        }
    }

    pub fn get(&self, index: usize) -> Result<Board, Error> {
        let &Run { size, first_board, first_cell } = self.run_of(index);
        let cells = &self.cells()[first_cell + (index - first_board) * size.cells()..];
        Board::new(size.rows, size.cols, &cells[..size.cells()])
            .map_err(|error| Error::InvalidBoardAt { index, cause: error.to_string() })
    }

    /// Finds the first board that is none, which should not show only after hours of searching.
    pub fn check(&self) -> Result<(), Error> {
        match self.cells {
            Cells::Owned(_) => Ok(()),
            Cells::Borrowed(_) => (0..self.len).try_for_each(|index| self.get(index).map(drop)),
        }
    }

    fn run_of(&self, index: usize) -> &Run {
        &self.runs[self.runs.partition_point(|run| run.first_board <= index) - 1]
    }
}
