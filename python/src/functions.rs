//! The package's functions, and the entry of the `tilebatch` script that the wheel installs.
//! The comments of the exported functions are their docstrings.

use std::ffi::{CString, OsString};
use std::fmt::Write;
use std::hash::{BuildHasher, RandomState};
use std::process::ExitCode;

use pyo3::IntoPyObjectExt;
use pyo3::buffer::{Element, PyBuffer};
use pyo3::exceptions::{PyRuntimeWarning, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use rayon::prelude::*;
use tilebatch::internal::MAX_ALWAYS_OPTIMAL_CELLS;
use tilebatch::{Board, Count, Error, Goal, Move, Sample, Solver};

use crate::goals::{Goals, Puzzles, check_one_for_each, oblong_size, one_goal};
use crate::input::Input;
use crate::options::{Options, depths};
use crate::session::Session;
use crate::value::{Size, as_list, text_of};

type Object<'py> = Bound<'py, PyAny>;

/// One board of up to this many cells takes less time than waking another thread.
const MAX_QUICK_CELLS: usize = 9;
const MOVES: [Move; 4] = [Move::Down, Move::Left, Move::Right, Move::Up];

/// The boards of one call, and the means to solve them.
struct Call {
    puzzles: Puzzles,
    session: Session,
    effort: Option<u8>,
}

impl Call {
    fn new(boards: &Object<'_>, options: &Options<'_>) -> PyResult<Call> {
        let puzzles = Puzzles::read(boards, options.goal.as_ref(), options.size)?;
        Ok(Call { puzzles, session: Session::new(boards.py(), options), effort: options.effort })
    }

    /// Does `work` for each board, in parallel. It also gets the board's index.
    fn map<T: Send + 'static>(
        self,
        py: Python<'_>,
        work: impl Fn(&Solver, usize, &Board, &Goal) -> Result<T, Error> + Send + Sync + 'static,
    ) -> PyResult<Vec<T>> {
        let Call { puzzles, session, .. } = self;
        let work_on = move |solver: &Solver, puzzles: &Puzzles, index| {
            puzzles.with(index, |board, goal| work(solver, index, board, goal))
        };
        if puzzles.is_one && puzzles.boards.cells().len() <= MAX_QUICK_CELLS {
            return Ok(vec![session.run_here(|solver| work_on(solver, &puzzles, 0))?]);
        }
        session.run(py, move |solver, cancel| {
            puzzles.check()?;
            let indices = (0..puzzles.boards.len()).into_par_iter();
            indices
                .map(|index| match cancel.is_cancelled() {
                    true => Err(Error::Cancelled),
                    false => work_on(solver, &puzzles, index),
                })
                .collect()
        })
    }

    fn count(self, py: Python<'_>) -> PyResult<Vec<i16>> {
        let puzzles = &self.puzzles;
        let are_small = puzzles
            .boards
            .common_size()
            .is_some_and(|size| size.cells() <= MAX_ALWAYS_OPTIMAL_CELLS);
        if let Some(effort) = self.effort
            && !are_small
        {
            return self.map(py, move |solver, _, board, goal| {
                Ok(match solver.approximate(board, goal, effort)?.short_path() {
                    Some(path) => path.len().try_into().expect("no path is so long"),
                    None => Count::UNSOLVABLE,
                })
            });
        }
        let (Some(size), Goals::Same(goal), false) =
            (puzzles.boards.common_size(), &puzzles.goals, puzzles.is_one)
        else {
            return self.map(py, |solver, _, board, goal| solver.count(board, goal).map(as_number));
        };
        let (goal, boards) = (goal.clone(), self.puzzles.boards);
        self.session.run(py, move |solver, _| {
            let mut counts = vec![0; boards.len()];
            solver.count_all(size.rows, size.cols, boards.cells(), &goal, &mut counts)?;
            Ok(counts)
        })
    }
}

fn as_number(count: Count) -> i16 {
    match count {
        Count::Moves(moves) => moves.try_into().expect("no path is so long"),
        Count::Unsolvable => Count::UNSOLVABLE,
        _ => Count::UNKNOWN,
    }
}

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

/// A shortest path, as the letters d, l, r and u for the blank's moves.
///
/// Of several shortest paths, it is the first in dictionary order. An unsolvable board, or one
/// that reaches the time limit, gets None. Returns a list for many boards.
///
/// With approximate=True every solvable board gets a path, which above 16 cells may not be a shortest
/// one. effort is from 1 to 5, and 2 by default. The time limit then does not apply.
#[pyfunction]
#[pyo3(
    signature = (boards, **options),
    text_signature = "(boards, *, goal='last', size=None, time_limit=60, memory=None, threads=None, cache_dir=None, approximate=False, effort=None)"
)]
pub fn paths<'py>(
    boards: &Object<'py>,
    options: Option<&Bound<'py, PyDict>>,
) -> PyResult<Object<'py>> {
    let py = boards.py();
    let call = Call::new(boards, &Options::read("paths", options)?)?;
    let is_one = call.puzzles.is_one;
    let effort = call.effort;
    let mut paths = call.map(py, move |solver, _, board, goal| {
        let outcome = match effort {
            Some(effort) => solver.approximate(board, goal, effort)?,
            None => solver.solve(board, goal)?,
        };
        Ok(outcome.short_path().map(letters))
    })?;
    if is_one { paths.remove(0).into_bound_py_any(py) } else { paths.into_bound_py_any(py) }
}

fn letters(path: &[Move]) -> String {
    let mut letters = String::with_capacity(path.len());
    for step in path {
        write!(letters, "{step}").expect("a string takes any text");
    }
    letters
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
    if let Some(index) = found.iter().position(Option::is_none) {
        let count = found.iter().filter(|first| first.is_none()).count();
        let message = format!(
            "the time limit left {count} of the boards without first moves, from board {index} on"
        );
        PyErr::warn(py, &py.get_type::<PyRuntimeWarning>(), &CString::new(message)?, 1)?;
    }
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

/// Judges an answer as `tilebatch check` does. It is a number, a list of moves, or any text.
///
/// Returns a Checked for one board, and a list of them for many, which take one answer each.
#[pyfunction]
#[pyo3(
    signature = (boards, answers, **options),
    text_signature = "(boards, answers, *, goal='last', size=None, time_limit=60, memory=None, threads=None, cache_dir=None)"
)]
pub fn check<'py>(
    boards: &Object<'py>,
    answers: &Object<'py>,
    options: Option<&Bound<'py, PyDict>>,
) -> PyResult<Object<'py>> {
    let py = boards.py();
    let call = Call::new(boards, &Options::read("check", options)?)?;
    let is_one = call.puzzles.is_one;
    let mut texts = Vec::new();
    if is_one {
        texts.push(answer_text(answers)?);
    } else if text_of(answers).is_some() {
        return Err(PyTypeError::new_err("many boards take a sequence of answers, not one text"));
    } else {
        for answer in as_list(answers)?.try_iter()? {
            texts.push(answer_text(&answer?)?);
        }
        check_one_for_each(texts.len(), "answer", &call.puzzles.boards)?;
    }
    let found =
        call.map(py, move |solver, index, board, goal| solver.check(board, goal, &texts[index]))?;

    let class = py.import("tilebatch._checked")?.getattr("Checked")?;
    let mut results = Vec::with_capacity(found.len());
    for checked in found {
        let verdict = checked.verdict().to_string();
        results.push(class.call1((
            verdict,
            as_number(checked.optimum()),
            checked.gap(),
            checked.detail(),
        ))?);
    }
    if is_one { Ok(results.remove(0)) } else { results.into_bound_py_any(py) }
}

fn answer_text(answer: &Object<'_>) -> PyResult<String> {
    if let Some(text) = text_of(answer) {
        return Ok(text);
    }
    // An array would print only the ends of a long path.
    let whole = if answer.len().is_ok() { as_list(answer)? } else { answer.clone() };
    Ok(whole.str()?.to_string())
}

/// Solvable boards, drawn uniformly, as a uint8 array of shape (count, cells).
///
/// They are 3x3 unless size says otherwise. depth is their least number of moves: 20, or a range
/// such as (10, 20), which includes both ends. A seed gives the same boards as the command's.
#[pyfunction]
#[pyo3(
    signature = (count, *, depth=None, seed=None, **options),
    text_signature = "(count, *, size=3, depth=None, seed=None, goal='last', time_limit=60, memory=None, threads=None, cache_dir=None)"
)]
pub fn generate<'py>(
    py: Python<'py>,
    count: usize,
    depth: Option<&Object<'py>>,
    seed: Option<u64>,
    options: Option<&Bound<'py, PyDict>>,
) -> PyResult<Object<'py>> {
    let options = Options::read("generate", options)?;
    let goal_input = options.goal.as_ref().map(|goal| Input::of(goal, "goal")).transpose()?;
    let size = options.size.or_else(|| oblong_size(goal_input.as_ref()?));
    let goal = match &goal_input {
        None => Goal::Last,
        Some(Input::One(value)) => one_goal(value, size)?,
        Some(_) => return Err(PyValueError::new_err("generate() takes one goal for all boards")),
    };
    let size = match &goal {
        Goal::Board(board) => Size::of(board),
        _ => size.unwrap_or(Size { rows: 3, cols: 3 }),
    };
    // Memory that cannot be had is an exception here, but would abort the process in Rust.
    py.import("numpy")?.call_method1("empty", ((count, size_of::<Board>()), "uint8"))?;

    let seed = seed.unwrap_or_else(|| RandomState::new().hash_one(std::process::id()));
    let mut sample = Sample::new(size.rows, size.cols, count, seed).with_goal(goal);
    if let Some(depth) = depth {
        sample = sample.with_depths(depths(depth)?);
    }
    let cells: Vec<u8> = Session::new(py, &options).run(py, move |solver, _| {
        Ok(solver.generate(&sample)?.iter().flat_map(Board::cells).copied().collect())
    })?;
    array(py, &cells, "uint8", Some(size.cells()))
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

/// Makes a NumPy array of `dtype`, which must be as wide as `T`, with one row for each `width` values.
/// Without a width, it has one dimension.
fn array<'py, T: Element>(
    py: Python<'py>,
    values: &[T],
    dtype: &str,
    width: Option<usize>,
) -> PyResult<Bound<'py, PyAny>> {
    let storage = if dtype == "bool" { "uint8" } else { dtype };
    let array = py.import("numpy")?.call_method1("empty", (values.len(), storage))?;
    if !values.is_empty() {
        PyBuffer::get(&array)?.copy_from_slice(py, values)?;
    }
    let array = if dtype == storage { array } else { array.call_method1("view", (dtype,))? };
    match width {
        Some(width) => array.call_method1("reshape", (values.len() / width, width)),
        None => Ok(array),
    }
}
