//! The function `generate`, whose comment is its docstring.

use std::hash::{BuildHasher, RandomState};

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use tilebatch::{Goal, Sample};

use crate::arrays::Unfilled;
use crate::call::Object;
use crate::goals::{Puzzles, oblong_size, one_goal};
use crate::input::Input;
use crate::options::{Options, range};
use crate::session::{Session, exception};
use crate::value::{Size, as_list};

/// Boards from a seed, as a uint8 array with a row of cells for each. A seed gives the same boards
/// as the command's.
///
/// They are 3x3 unless size says otherwise, and drawn uniformly from the solvable ones. depth is
/// their least number of moves: 20, or a range such as (10, 20), which includes both ends. depths is
/// a list of those. With per_depth, which replaces count, each depth gets that many boards. walk is
/// the length of a random walk from the goal, or a range. No board is among those of exclude.
#[pyfunction]
#[pyo3(
    signature = (count=None, *, depth=None, seed=None, depths=None, per_depth=None, walk=None, unique=false, unsolvable_share=0.0, exclude=None, **options),
    text_signature = "(count=None, *, size=3, depth=None, depths=None, per_depth=None, walk=None, unique=False, unsolvable_share=0.0, exclude=None, seed=None, goal='last', time_limit=60, memory=None, threads=None, cache_dir=None)"
)]
#[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
pub fn generate<'py>(
    py: Python<'py>,
    count: Option<usize>,
    depth: Option<&Object<'py>>,
    seed: Option<u64>,
    depths: Option<&Object<'py>>,
    per_depth: Option<usize>,
    walk: Option<&Object<'py>>,
    unique: bool,
    unsolvable_share: f64,
    exclude: Option<&Object<'py>>,
    options: Option<&Bound<'py, PyDict>>,
) -> PyResult<Object<'py>> {
    let options = Options::read("generate", options)?;
    let (goal, size) = goal_and_size(&options)?;
    if count.is_some() == per_depth.is_some() {
        return Err(PyTypeError::new_err("generate() takes either count or per_depth"));
    }
    let seed = seed.unwrap_or_else(|| RandomState::new().hash_one(std::process::id()));
    let mut sample = Sample::new(size.rows, size.cols, count.unwrap_or(0), seed)
        .with_goal(goal)
        .with_unsolvable_share(unsolvable_share);
    sample = match (depth, depths, walk) {
        (None, None, None) => sample,
        (Some(depth), None, None) => sample.with_depths(range("depth", depth)?),
        (None, Some(depths), None) => {
            let ranges = as_list(depths)?.try_iter()?.map(|depth| range("depth", &depth?));
            sample.with_depth_list(ranges.collect::<PyResult<Vec<_>>>()?.into_iter().flatten())
        }
        (None, None, Some(walk)) => sample.with_walks(range("walk", walk)?),
        _ => return Err(PyValueError::new_err("pass only one of depth, depths and walk")),
    };
    if let Some(boards) = per_depth {
        sample = sample.per_depth(boards);
    }
    if unique {
        sample = sample.unique();
    }
    if let Some(exclude) = exclude {
        let Puzzles { boards, .. } = Puzzles::read(exclude, None, Some(size))?;
        for index in 0..boards.len() {
            boards.get(index).and_then(|board| sample.exclude(&board)).map_err(exception)?;
        }
    }
    let rows = sample.count().map_err(exception)?;
    let (array, mut cells) = Unfilled::new(py, "uint8", rows, Some(size.cells()))?;
    let session = Session::new(py, &options);
    session
        .run(py, move |solver, _| solver.generate_into(&sample, cells.values()).map(|()| cells))?;
    Ok(array)
}

fn goal_and_size(options: &Options<'_>) -> PyResult<(Goal, Size)> {
    let input = options.goal.as_ref().map(|goal| Input::of(goal, "goal")).transpose()?;
    let size = options.size.or_else(|| oblong_size(input.as_ref()?));
    let goal = match &input {
        None => Goal::Last,
        Some(Input::One(value)) => one_goal(value, size)?,
        Some(_) => return Err(PyValueError::new_err("generate() takes one goal for all boards")),
    };
    let size = match &goal {
        Goal::Board(board) => Size::of(board),
        _ => size.unwrap_or(Size { rows: 3, cols: 3 }),
    };
    Ok((goal, size))
}
