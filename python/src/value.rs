//! One board as Python gave it, before anything is known of its shape.

use std::fmt;

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBytes, PyFloat, PyInt, PyList, PyString, PyTuple};
use tilebatch::Board;

/// A list of rows is two levels deep. This limit also ends a list that contains itself.
const MAX_DEPTH: usize = 4;
/// An integer of eight or nine digits is a 3x3 board run together, perhaps without its first zero.
const RUN_TOGETHER: std::ops::Range<i64> = 10_000_000..1_000_000_000;

/// The most cells that a board of one digit for each can have.
const MAX_DIGITS: usize = 10;

/// Rows by columns, which may still be outside a board's limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    pub rows: usize,
    pub cols: usize,
}

/// A Python object, reduced to what matters for reading a board.
#[derive(Debug, PartialEq, Eq)]
pub enum Value {
    Integer(i64),
    Text(String),
    /// `None`, NaN or pandas' `NA`.
    Missing,
    List(Vec<Value>),
}

impl Size {
    pub fn of(board: &Board) -> Size {
        Size { rows: board.rows(), cols: board.cols() }
    }

    pub fn cells(self) -> usize {
        self.rows * self.cols
    }

    /// The shape of a board of `cells` that shows no rows: the `given` size, or else a square.
    pub fn for_flat(cells: usize, given: Option<Size>) -> Result<Size, String> {
        let side = cells.isqrt();
        match given {
            Some(size) if size.cells() == cells => Ok(size),
            Some(size) => Err(format!("{cells} cells, but {size} has {}", size.cells())),
            None if side * side == cells => Ok(Size { rows: side, cols: side }),
            None => Err(format!("{cells} cells make no square; pass size=(rows, cols)")),
        }
    }

    /// Checks that the rows that a board shows agree with the `given` size.
    pub fn confirmed_by(self, given: Option<Size>) -> Result<Size, String> {
        match given {
            Some(size) if size != self => Err(format!("the rows make {self}, not {size}")),
            _ => Ok(self),
        }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.rows, self.cols)
    }
}

impl Value {
    pub fn of(object: &Bound<'_, PyAny>) -> PyResult<Value> {
        Value::at_depth(object, 0)
    }

    fn at_depth(object: &Bound<'_, PyAny>, depth: usize) -> PyResult<Value> {
        if object.is_exact_instance_of::<PyInt>()
            && let Ok(integer) = object.extract()
        {
            return Ok(Value::Integer(integer));
        }
        if let Ok(list) = object.cast_exact::<PyList>()
            && depth < MAX_DEPTH
        {
            let mut values = Vec::with_capacity(list.len());
            for item in list {
                values.push(Value::at_depth(&item, depth + 1)?);
            }
            return Ok(Value::List(values));
        }
        if let Some(text) = text_of(object) {
            return Ok(Value::Text(text));
        }
        if let Ok(float) = object.cast::<PyFloat>() {
            return Ok(Value::of_float(float.value()));
        }
        if object.len().is_ok() && depth < MAX_DEPTH {
            let mut values = Vec::with_capacity(object.len()?);
            for item in as_list(object)?.try_iter()? {
                values.push(Value::at_depth(&item?, depth + 1)?);
            }
            return Ok(Value::List(values));
        }
        if let Ok(integer) = object.extract() {
            return Ok(Value::Integer(integer));
        }
        let text = object.str()?.to_string();
        let is_missing = ["None", "<NA>", "nan"].contains(&text.as_str());
        Ok(if is_missing { Value::Missing } else { Value::Text(text) })
    }

    fn of_float(float: f64) -> Value {
        if float.is_nan() {
            Value::Missing
        } else if (float as i64) as f64 == float {
            Value::Integer(float as i64)
        } else {
            Value::Text(float.to_string())
        }
    }

    /// Returns true if this could be one cell, and so is not a board or a row.
    pub fn is_cell(&self) -> bool {
        match self {
            Value::Integer(integer) => !RUN_TOGETHER.contains(integer),
            Value::Text(text) => text.len() <= 2,
            Value::Missing => true,
            Value::List(_) => false,
        }
    }

    /// Makes a board, which must have `size` if that is given.
    pub fn board(&self, size: Option<Size>) -> Result<Board, String> {
        match self {
            Value::Missing => Err("the board is missing".to_owned()),
            Value::Integer(digits) if RUN_TOGETHER.contains(digits) => {
                parse(&format!("{digits:09}"), size)
            }
            Value::Text(text) => parse(text, size),
            // A table's row with one field holds a board, and is not that board's only row.
            Value::List(items)
                if let [only @ (Value::Text(_) | Value::Integer(_))] = &items[..]
                    && let Ok(board) = only.board(size)
                    && board.cells().len() > 4 =>
            {
                Ok(board)
            }
            Value::List(items) => match integer_cells(items, size) {
                Some(board) => board,
                None => parse(&self.to_string(), size),
            },
            // As a number, a board whose blank comes first has lost a digit.
            Value::Integer(digits) => {
                let cells = size.map_or(4, Size::cells).min(MAX_DIGITS);
                let board = parse(&format!("{digits:0cells$}"), size);
                board.map_err(|_| format!("{digits} is not a board"))
            }
        }
    }
}

/// Writes the value as the library reads it.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Integer(integer) => write!(f, "{integer}"),
            Value::Text(text) => f.write_str(text),
            Value::Missing => f.write_str("None"),
            Value::List(items) => {
                // A text with several cells is a row, and gets brackets of its own.
                let written = |item: &Value| match item {
                    Value::Text(row) if row.trim().contains([' ', ',']) => format!("[{row}]"),
                    _ => item.to_string(),
                };
                write!(f, "[{}]", items.iter().map(written).collect::<Vec<_>>().join(","))
            }
        }
    }
}

/// Returns the text of a `str` or of `bytes`.
pub fn text_of(object: &Bound<'_, PyAny>) -> Option<String> {
    if let Ok(text) = object.cast::<PyString>() {
        return Some(text.to_string_lossy().into_owned());
    }
    Some(String::from_utf8_lossy(object.cast::<PyBytes>().ok()?.as_bytes()).into_owned())
}

/// Returns an answer or a path as the text that the library reads.
pub fn answer_text(answer: &Bound<'_, PyAny>) -> PyResult<String> {
    static AS_TEXT: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    match text_of(answer) {
        Some(text) => Ok(text),
        None => {
            AS_TEXT.import(answer.py(), "tilebatch._arrays", "as_text")?.call1((answer,))?.extract()
        }
    }
}

/// Returns a list or a tuple as it is, and the items of any other collection as a list.
pub fn as_list<'py>(object: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    static AS_LIST: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    if object.is_instance_of::<PyList>() || object.is_instance_of::<PyTuple>() {
        return Ok(object.clone());
    }
    AS_LIST.import(object.py(), "tilebatch._arrays", "as_list")?.call1((object,))
}

fn parse(text: &str, size: Option<Size>) -> Result<Board, String> {
    let board = match size {
        Some(size) => Board::parse(size.rows, size.cols, text),
        None => text.parse(),
    };
    board.map_err(|error| error.to_string())
}

/// Makes a board of integers, or of even rows of them. Returns `None` for any other items.
fn integer_cells(items: &[Value], size: Option<Size>) -> Option<Result<Board, String>> {
    let mut integers = Vec::with_capacity(items.len().max(16));
    let mut add = |cell: &Value| {
        let &Value::Integer(integer) = cell else { return None };
        integers.push(integer);
        Some(())
    };
    let shape = if let Some(Value::List(first)) = items.first() {
        for item in items {
            match item {
                Value::List(row) if row.len() == first.len() => {
                    row.iter().try_for_each(&mut add)?
                }
                _ => return None,
            }
        }
        Size { rows: items.len(), cols: first.len() }.confirmed_by(size)
    } else {
        items.iter().try_for_each(add)?;
        Size::for_flat(items.len(), size)
    };
    Some(shape.and_then(|shape| board_of_integers(shape, &integers)))
}

fn board_of_integers(size: Size, integers: &[i64]) -> Result<Board, String> {
    let mut cells = Vec::with_capacity(integers.len());
    // Without a 0, the number after the last tile is the blank.
    let blank = if integers.contains(&0) { 0 } else { integers.len() as i64 };
    for &tile in integers {
        let tile = if tile == blank { 0 } else { tile };
        let out_of_range = |_| format!("tile {tile} is out of range (0 to {})", integers.len() - 1);
        cells.push(u8::try_from(tile).map_err(out_of_range)?);
    }
    Board::new(size.rows, size.cols, &cells).map_err(|error| error.to_string())
}
