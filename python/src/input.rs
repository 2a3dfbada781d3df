//! Tells one board from many.

use pyo3::buffer::PyBuffer;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyList, PyTuple};

use crate::boards::Boards;
use crate::value::{Value, text_of};

/// The cells of the largest board. A longer list is many boards.
const MAX_CELLS: usize = 256;
/// The least integer whose digits are a board: `0123`.
const LEAST_BOARD: i64 = 123;
/// A long list is read for this many boards between two looks for Ctrl-C.
const BOARDS_BETWEEN_SIGNAL_CHECKS: usize = 1 << 14;

/// An argument that stands for boards.
pub enum Input<'py> {
    One(Value),
    /// A list or a tuple with a board in each item.
    List(Bound<'py, PyAny>),
    /// Bytes of shape `(n, cells)` or `(n, rows, cols)`.
    Block(PyBuffer<u8>),
}

impl<'py> Input<'py> {
    /// Sorts an argument into one board or many. Errors call each of the boards `noun`.
    pub fn of(object: &Bound<'py, PyAny>, noun: &str) -> PyResult<Input<'py>> {
        static SIMPLIFY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        if let Some(text) = text_of(object) {
            return Ok(Input::One(Value::Text(text)));
        }
        if object.len().is_err()
            && let Ok(digits @ LEAST_BOARD..) = object.extract()
        {
            return Ok(Input::One(Value::Integer(digits)));
        }
        let mut list = object.clone();
        if !list.is_instance_of::<PyList>() && !list.is_instance_of::<PyTuple>() {
            let simplify = SIMPLIFY.import(object.py(), "tilebatch._arrays", "as_list_or_block")?;
            list = simplify.call1((object, noun))?;
            if !list.is_instance_of::<PyList>() {
                return Ok(Input::Block(PyBuffer::get(&list)?));
            }
        }
        if (1..=MAX_CELLS).contains(&list.len()?) {
            let whole = Value::of(&list)?;
            if is_one_board(&whole) {
                return Ok(Input::One(whole));
            }
        }
        Ok(Input::List(list))
    }
}

/// Reads each item of a list as a board. `read` gets its index too.
pub fn read_each(
    list: &Bound<'_, PyAny>,
    noun: &str,
    mut read: impl FnMut(usize, Value) -> Result<tilebatch::Board, String>,
) -> PyResult<Boards> {
    let mut boards = Boards::default();
    for (index, item) in list.try_iter()?.enumerate() {
        let board = read(index, Value::of(&item?)?);
        boards.push(
            &board.map_err(|cause| PyValueError::new_err(format!("{noun} {index}: {cause}")))?,
        )?;
        if index % BOARDS_BETWEEN_SIGNAL_CHECKS == 0 {
            list.py().check_signals()?;
        }
    }
    Ok(boards)
}

/// Returns true if a list is meant as the cells or the rows of one board, even if it is damaged.
fn is_one_board(list: &Value) -> bool {
    let Value::List(items) = list else { return true };
    let cells = items.iter().filter(|item| item.is_cell()).count();
    let is_present = |item: &Value| *item != Value::Missing;
    if items.iter().any(|item| item.is_cell() && is_present(item)) && 2 * cells > items.len() {
        return true;
    }
    match &items[..] {
        [Value::List(first), _, ..] => are_rows(items, first.len()),
        [Value::Text(_), _, ..] => list.board(None).is_ok(),
        _ => false,
    }
}

/// Rows have different tiles, while boards all have the same. So the count of different tiles
/// tells them apart, whichever side of the middle damage has left it on.
fn are_rows(items: &[Value], width: usize) -> bool {
    let mut is_seen = [false; MAX_CELLS];
    let mut other_tiles = Vec::new();
    let mut widest = width;
    for item in items {
        let Value::List(row) = item else { return false };
        if !row.iter().all(Value::is_cell) {
            return false;
        }
        widest = widest.max(row.len());
        for cell in row {
            match *cell {
                Value::Integer(tile @ 0..=255) => is_seen[tile as usize] = true,
                _ if other_tiles.len() < MAX_CELLS && !other_tiles.contains(&cell) => {
                    other_tiles.push(cell)
                }
                _ => {}
            }
        }
    }
    let tiles = is_seen.iter().filter(|&&seen| seen).count() + other_tiles.len();
    2 * tiles > widest + items.len() * widest
}
