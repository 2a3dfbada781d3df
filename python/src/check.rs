//! The function `check`, whose comment is its docstring.

use std::cell::RefCell;

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBytes, PyDict};
use rayon::prelude::*;
use tilebatch::{CheckOptions, Checked};

use crate::call::{Call, Object, as_number};
use crate::goals::check_one_for_each;
use crate::options::Options;
use crate::session::{check_room, exception};
use crate::value::{answer_text, as_list, text_of};

/// Judges an answer as `tilebatch check` does. It is a number, a list of moves, or any text.
///
/// Returns a Checked for one board, and a list of them for many, which take one answer each. With
/// attempts=True each board takes a list of answers, and gives a list.
///
/// notation, require_path, accept_longer, extract and strict are the command's flags. With
/// optimum=False it searches only where the verdict needs it, so moves and gap may be unknown.
#[pyfunction]
#[pyo3(
    signature = (boards, answers, *, attempts=false, optimum=true, require_path=false, accept_longer=false, extract=None, strict=false, **options),
    text_signature = "(boards, answers, *, attempts=False, optimum=True, notation='blank', require_path=False, accept_longer=False, extract=None, strict=False, goal='last', size=None, time_limit=60, memory=None, threads=None, cache_dir=None)"
)]
#[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
pub fn check<'py>(
    boards: &Object<'py>,
    answers: &Object<'py>,
    attempts: bool,
    optimum: bool,
    require_path: bool,
    accept_longer: bool,
    extract: Option<String>,
    strict: bool,
    options: Option<&Bound<'py, PyDict>>,
) -> PyResult<Object<'py>> {
    let py = boards.py();
    let options = Options::read("check", options)?;
    let mut rules = rules_with(extract)?.with_notation(options.notation);
    let settings: [(bool, fn(_) -> _); 4] = [
        (!optimum, CheckOptions::without_optimum),
        (require_path, CheckOptions::require_path),
        (accept_longer, CheckOptions::accept_longer),
        (strict, CheckOptions::strict),
    ];
    for (_, set) in settings.into_iter().filter(|&(is_set, _)| is_set) {
        rules = set(rules);
    }
    let call = Call::new(boards, &options)?;
    let is_one = call.puzzles.is_one;

    let mut results = Vec::new();
    if attempts {
        let lists = if is_one { vec![answers.clone()] } else { items_of(answers)? };
        check_one_for_each(lists.len(), "list of answers", &call.puzzles.boards)?;
        let texts_in = |list| items_of(list)?.iter().map(answer_text).collect();
        let texts: Vec<Vec<String>> = lists.iter().map(texts_in).collect::<PyResult<_>>()?;
        check_room::<Checked>(texts.iter().map(Vec::len).sum())?;
        let is_quick = call.is_quick();
        let found = call.map(py, move |solver, index, board, goal| {
            let check = |text: &String| solver.check_with(board, goal, text, &rules);
            let Some((first, later)) = texts[index].split_first() else { return Ok(Vec::new()) };
            // The first goes alone, so that the others can recall its search.
            let mut found = vec![check(first)?];
            found.extend(match is_quick {
                true => later.iter().map(check).collect::<Result<Vec<_>, _>>()?,
                false => later.par_iter().map(check).collect::<Result<Vec<_>, _>>()?,
            });
            Ok(found)
        })?;
        for list in found {
            let list = list.iter().map(|checked| to_python(py, checked));
            results.push(list.collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)?);
        }
    } else {
        let texts = call.puzzles.one_text_for_each(answers, "answer")?;
        let found = call.map(py, move |solver, index, board, goal| {
            solver.check_with(board, goal, &texts[index], &rules)
        })?;
        results = found.iter().map(|checked| to_python(py, checked)).collect::<PyResult<_>>()?;
    }
    if is_one { Ok(results.remove(0)) } else { results.into_bound_py_any(py) }
}

/// Returns the usual rules with this expression. A reward function passes the same one in every call,
/// and compiling it takes longer than the rest.
fn rules_with(extract: Option<String>) -> PyResult<CheckOptions> {
    thread_local! {
        static LATEST: RefCell<Option<(String, CheckOptions)>> = const { RefCell::new(None) };
    }
    let Some(extract) = extract else { return Ok(CheckOptions::default()) };
    LATEST.with_borrow_mut(|latest| match latest {
        Some((known, rules)) if *known == extract => Ok(rules.clone()),
        _ => {
            let rules = CheckOptions::default().with_extract(&extract).map_err(exception)?;
            Ok(latest.insert((extract, rules)).1.clone())
        }
    })
}

fn items_of<'py>(list: &Object<'py>) -> PyResult<Vec<Object<'py>>> {
    if text_of(list).is_some() {
        return Err(PyTypeError::new_err(
            "attempts=True takes a sequence of answers, not one text",
        ));
    }
    as_list(list)?.try_iter()?.collect()
}

fn to_python<'py>(py: Python<'py>, checked: &Checked) -> PyResult<Object<'py>> {
    static MAKE: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let verdict = checked.verdict().to_string();
    let fields = (verdict, as_number(checked.optimum()), checked.gap(), checked.detail());
    let end = checked.end().map(|end| PyBytes::new(py, end.cells()));
    let make = MAKE.import(py, "tilebatch._checked", "make_checked")?;
    make.call1((fields, checked.path(), checked.legal_steps(), end))
}
