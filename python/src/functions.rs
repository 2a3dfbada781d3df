//! The functions that solve boards and play paths, and the entry of the `tilebatch` script that the
//! wheel installs. The comments of the exported functions are their docstrings.

use std::ffi::{CString, OsString};
use std::process::ExitCode;

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyRuntimeWarning;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use tilebatch::{Board, Error, Move};

use crate::arrays::{Unfilled, array};
use crate::call::{Call, Object};
use crate::options::Options;
use crate::session::Session;

const MOVES: [Move; 4] = [Move::Down, Move::Left, Move::Right, Move::Up];

/// The least number of moves: -1 if unsolvable, and UNKNOWN (-2) at the time limit.
///
/// Returns an int for one board, and an int16 array for many. With approximate=True it is the length
/// of the path that paths() gives, which above 16 cells may not be the least.
#[pyfunction]
#[pyo3(
    signature = (boards, **options),
    text_signature = "(boards, *, goal='last', size=None, time_limit=60, memory=None, threads=None, cache_dir=None, approximate=False, effort=None)"
)]
pub fn solve<'py>(
    boards: &Object<'py>,
    options: Option<&Bound<'py, PyDict>>,
) -> PyResult<Object<'py>> {
    let py = boards.py();
    let call = Call::new(boards, &Options::read("solve", options)?)?;
    let is_one = call.puzzles.is_one;
    let counts = call.count(py)?;
    if is_one { counts[0].into_bound_py_any(py) } else { array(py, &counts, "int16", None) }
}

/// A shortest path, as the letters d, l, r and u for the blank's moves, or in another notation.
///
/// Of several shortest paths, it is the first in dictionary order. An unsolvable board, or one
/// that reaches the time limit, gets None. Returns a list for many boards.
///
/// With approximate=True every solvable board gets a path, which above 16 cells may not be a shortest
/// one. effort is from 1 to 5, and 2 by default. The time limit then does not apply.
#[pyfunction]
#[pyo3(
    signature = (boards, **options),
    text_signature = "(boards, *, goal='last', size=None, time_limit=60, memory=None, threads=None, cache_dir=None, approximate=False, effort=None, notation='blank')"
)]
pub fn paths<'py>(
    boards: &Object<'py>,
    options: Option<&Bound<'py, PyDict>>,
) -> PyResult<Object<'py>> {
    let py = boards.py();
    let options = Options::read("paths", options)?;
    let (call, notation) = (Call::new(boards, &options)?, options.notation);
    let is_one = call.puzzles.is_one;
    let mut paths =
        call.map_paths(py, move |board, outcome| board.spell(outcome.short_path()?, notation))?;
    if is_one { paths.remove(0).into_bound_py_any(py) } else { paths.into_bound_py_any(py) }
}

/// Whether moving the blank down, left, right or up starts a shortest path.
///
/// Returns four bools for one board, and a bool array of shape (n, 4) for many. All four are False
/// for a solved board and an unsolvable one, and with a RuntimeWarning at the time limit.
#[pyfunction]
#[pyo3(
    signature = (boards, **options),
    text_signature = "(boards, *, goal='last', size=None, time_limit=60, memory=None, threads=None, cache_dir=None)"
)]
pub fn first_moves<'py>(
    boards: &Object<'py>,
    options: Option<&Bound<'py, PyDict>>,
) -> PyResult<Object<'py>> {
    let py = boards.py();
    let call = Call::new(boards, &Options::read("first_moves", options)?)?;
    let is_one = call.puzzles.is_one;
    let found = call.map(py, |solver, _, board, goal| {
        Ok(solver.first_moves(board, goal)?.map(|first| MOVES.map(|step| first.contains(&step))))
    })?;
    warn_of_time_limit(py, found.iter().map(Option::is_none), "first moves")?;
    let mut rows = found.into_iter().map(Option::unwrap_or_default);
    if is_one {
        let [down, left, right, up] = rows.next().unwrap_or_default();
        return (down, left, right, up).into_bound_py_any(py);
    }
    let bytes: Vec<u8> = rows.flatten().map(u8::from).collect();
    array(py, &bytes, "bool", Some(MOVES.len()))
}

/// Whether the goal can be reached at all. It never searches.
///
/// Returns a bool for one board, and a bool array for many.
#[pyfunction]
#[pyo3(
    signature = (boards, **options),
    text_signature = "(boards, *, goal='last', size=None, time_limit=60, memory=None, threads=None, cache_dir=None)"
)]
pub fn is_solvable<'py>(
    boards: &Object<'py>,
    options: Option<&Bound<'py, PyDict>>,
) -> PyResult<Object<'py>> {
    let py = boards.py();
    let call = Call::new(boards, &Options::read("is_solvable", options)?)?;
    if call.puzzles.is_one {
        let solvable = call.session.run_here(|_| call.puzzles.with(0, tilebatch::is_solvable))?;
        return solvable.into_bound_py_any(py);
    }
    let bytes =
        call.map(py, |_, _, board, goal| tilebatch::is_solvable(board, goal).map(u8::from))?;
    array(py, &bytes, "bool", None)
}

/// The boards after the paths, as uint8 cells: one row for each board, or a flat array for one.
///
/// A path is a text or a list of moves. An illegal step raises ValueError with the board's index
/// and the step, which counts from 1.
#[pyfunction]
#[pyo3(
    signature = (boards, paths, **options),
    text_signature = "(boards, paths, *, notation='blank', size=None, threads=None)"
)]
pub fn apply<'py>(
    boards: &Object<'py>,
    paths: &Object<'py>,
    options: Option<&Bound<'py, PyDict>>,
) -> PyResult<Object<'py>> {
    let py = boards.py();
    let options = Options::read("apply", options)?;
    let (call, notation) = (Call::new(boards, &options)?, options.notation);
    let (is_one, width) = (call.puzzles.is_one, call.puzzles.common_cells("apply")?);
    let texts = call.puzzles.one_text_for_each(paths, "path")?;
    let ends =
        call.map(py, move |_, index, board, _| match board.after(&texts[index], notation) {
            Ok(end) => Ok(end.cells().to_vec()),
            Err(error) => Err(Error::InvalidBoardAt { index, cause: error.to_string() }),
        })?;
    let (array, mut memory) = Unfilled::new(py, "uint8", ends.len(), Some(width))?;
    for (row, end) in memory.values().chunks_mut(width).zip(ends) {
        row.copy_from_slice(&end);
    }
    if is_one { array.get_item(0) } else { Ok(array) }
}

/// Every board on each board's shortest path, from the start to the goal, as a Trajectories.
///
/// An unsolvable board has no rows. Nor has one that reaches the time limit, with a RuntimeWarning.
#[pyfunction]
#[pyo3(
    signature = (boards, **options),
    text_signature = "(boards, *, goal='last', size=None, time_limit=60, memory=None, threads=None, cache_dir=None)"
)]
pub fn trajectories<'py>(
    boards: &Object<'py>,
    options: Option<&Bound<'py, PyDict>>,
) -> PyResult<Object<'py>> {
    let py = boards.py();
    let call = Call::new(boards, &Options::read("trajectories", options)?)?;
    let width = call.puzzles.common_cells("trajectories")?;
    let found = call.map_paths(py, |board, outcome| {
        let path = outcome.path().map(|path| (Box::new(board.clone()), path.to_vec()));
        (path, outcome.moves().is_none() && outcome.bound().is_some())
    })?;
    warn_of_time_limit(py, found.iter().map(|(_, is_unknown)| *is_unknown), "a trajectory")?;

    let paths = || (0..).zip(&found).filter_map(|(index, (path, _))| Some((index, path.as_ref()?)));
    let rows = paths().map(|(_, (_, path))| path.len() + 1).sum();
    let (states, mut cells) = Unfilled::<u8>::new(py, "uint8", rows, Some(width))?;
    let (remaining, mut counts) = Unfilled::<i16>::new(py, "int16", rows, None)?;
    let (moves, mut numbers) = Unfilled::<i8>::new(py, "int8", rows, None)?;
    let (index, mut indices) = Unfilled::<i64>::new(py, "int64", rows, None)?;
    py.detach(|| {
        let mut row = 0;
        for (index, (start, path)) in paths() {
            let mut board = Board::clone(start);
            for made in 0..=path.len() {
                cells.values()[row * width..][..width].copy_from_slice(board.cells());
                counts.values()[row] = (path.len() - made) as i16;
                numbers.values()[row] = path.get(made).map_or(-1, |&step| step as i8);
                indices.values()[row] = index;
                board = path.get(made).and_then(|&step| board.moved(step)).unwrap_or(board);
                row += 1;
            }
        }
    });
    let class = py.import("tilebatch._trajectories")?.getattr("Trajectories")?;
    class.call1((states, remaining, moves, index))
}

/// Warns if the time limit has left any board without `what`.
fn warn_of_time_limit(
    py: Python<'_>,
    are_unknown: impl Iterator<Item = bool>,
    what: &str,
) -> PyResult<()> {
    let mut unknown = are_unknown.enumerate().filter(|&(_, is_unknown)| is_unknown);
    let Some((index, _)) = unknown.next() else { return Ok(()) };
    let count = 1 + unknown.count();
    let message =
        format!("the time limit left {count} of the boards without {what}, from board {index} on");
    PyErr::warn(py, &py.get_type::<PyRuntimeWarning>(), &CString::new(message)?, 1)
}

/// Panics on a worker thread, so that tests can see what Python makes of that.
#[pyfunction(name = "_panic")]
pub fn panic(py: Python<'_>) -> PyResult<()> {
    Session::new(py, &Options::read("_panic", None)?).run(py, |_, _| panic!("as asked"))
}

/// Runs the command line, and returns its exit status.
#[pyfunction(name = "_run_command")]
pub fn run_command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    let code = py.detach(|| tilebatch::internal::main(arguments));
    // Only a Rust program flushes this buffer when it ends. If nobody reads it, nothing is lost.
    let _ = std::io::Write::flush(&mut std::io::stdout());
    // An `ExitCode` does not show its number.
    (0..=u8::MAX).find(|&number| ExitCode::from(number) == code).unwrap_or(u8::MAX)
}
