//! The keywords that the functions share.

use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyRange, PyRangeMethods};
use tilebatch::Notation;
use tilebatch::internal::{parse_bytes, parse_pair};

use crate::value::{Size, text_of};

/// The command has the same limit.
const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(60);
const DEFAULT_EFFORT: u8 = 2;
/// More threads than this are a mistake, which could use up the process's memory.
const MAX_THREADS: usize = 4096;

/// The keywords of one call, checked.
pub struct Options<'py> {
    pub goal: Option<Bound<'py, PyAny>>,
    pub size: Option<Size>,
    pub time_limit: Option<Duration>,
    pub memory: Option<u64>,
    pub threads: Option<NonZeroUsize>,
    pub cache_dir: Option<PathBuf>,
    /// The effort, if short paths will do.
    pub effort: Option<u8>,
    pub notation: Notation,
}

impl<'py> Options<'py> {
    /// Reads the keywords. `function` is the name by which errors refer to the caller.
    pub fn read(function: &str, keywords: Option<&Bound<'py, PyDict>>) -> PyResult<Options<'py>> {
        let mut options = Options {
            goal: None,
            size: None,
            time_limit: Some(DEFAULT_TIME_LIMIT),
            memory: None,
            threads: None,
            cache_dir: None,
            effort: None,
            notation: Notation::Blank,
        };
        let may_approximate = matches!(function, "solve" | "paths");
        let mut approximate = false;
        for (name, value) in keywords.into_iter().flatten() {
            let value = Some(value).filter(|value| !value.is_none());
            let given = value.as_ref();
            match &*name.cast::<pyo3::types::PyString>()?.to_cow()? {
                "goal" => options.goal = value,
                "size" => options.size = given.map(size).transpose()?,
                "time_limit" => options.time_limit = given.map(time_limit).transpose()?.flatten(),
                "memory" => options.memory = given.map(memory).transpose()?,
                "threads" => options.threads = given.map(threads).transpose()?,
                "cache_dir" => options.cache_dir = given.map(|path| path.extract()).transpose()?,
                "approximate" if may_approximate => {
                    approximate = given.map_or(Ok(false), |flag| flag.extract())?
                }
                "effort" if may_approximate => options.effort = given.map(effort).transpose()?,
                "notation" if matches!(function, "paths" | "check" | "apply") => {
                    options.notation = given.map_or(Ok(Notation::Blank), notation)?
                }
                other => {
                    let message =
                        format!("{function}() got an unexpected keyword argument '{other}'");
                    return Err(PyTypeError::new_err(message));
                }
            }
        }
        if approximate {
            options.effort.get_or_insert(DEFAULT_EFFORT);
            options.time_limit = None;
        } else if options.effort.is_some() {
            return Err(PyValueError::new_err("effort needs approximate=True"));
        }
        Ok(options)
    }
}

fn size(value: &Bound<'_, PyAny>) -> PyResult<Size> {
    let sides = pair(value, &["x", "X", "×"])
        .filter(|&sides| sides.iter().all(|&side| side <= u8::MAX.into()));
    let [rows, cols] = sides.ok_or_else(|| invalid("size", value, "4, (2, 3) or '2x3'"))?;
    Ok(Size { rows, cols })
}

/// Reads a number or a range of them. A tuple and a text include their end, and a `range` does not.
pub fn range(name: &str, value: &Bound<'_, PyAny>) -> PyResult<RangeInclusive<usize>> {
    let ends = match value.cast::<PyRange>() {
        Ok(range) if range.step()? == 1 => {
            let ends = (range.start()?.try_into(), (range.stop()? - 1).try_into());
            if let (Ok(least), Ok(most)) = ends { Some([least, most]) } else { None }
        }
        Ok(_) => None,
        Err(_) => pair(value, &["..", "-"]),
    };
    let [least, most] = ends.ok_or_else(|| invalid(name, value, "20, (10, 20) or '10..20'"))?;
    Ok(least..=most)
}

/// Reads two numbers, as a sequence or as a text with one of the `marks` between them. One number
/// stands for both.
fn pair(value: &Bound<'_, PyAny>, marks: &[&str]) -> Option<[usize; 2]> {
    if let Some(text) = text_of(value) {
        return parse_pair(&text, marks);
    }
    match value.extract::<usize>() {
        Ok(both) => Some([both, both]),
        Err(_) => value.extract().ok(),
    }
}

fn time_limit(value: &Bound<'_, PyAny>) -> PyResult<Option<Duration>> {
    let seconds: f64 = value.extract()?;
    if seconds.is_nan() || seconds < 0.0 {
        return Err(invalid("time_limit", value, "0.5 or 60, or None for no limit"));
    }
    Ok(Duration::try_from_secs_f64(seconds).ok().filter(|limit| !limit.is_zero()))
}

fn memory(value: &Bound<'_, PyAny>) -> PyResult<u64> {
    let bytes = match text_of(value) {
        // Here the letters after the unit may come in any order.
        Some(text) => parse_bytes(text.trim_end_matches(['i', 'I', 'b', 'B'])),
        None => value.extract().ok().filter(|&bytes: &f64| bytes >= 0.0).map(|bytes| bytes as u64),
    };
    bytes.ok_or_else(|| invalid("memory", value, "a number of bytes, '512M' or '4G'"))
}

fn notation(value: &Bound<'_, PyAny>) -> PyResult<Notation> {
    match text_of(value).as_deref() {
        Some("blank") => Ok(Notation::Blank),
        Some("tile") => Ok(Notation::Tile),
        Some("number") => Ok(Notation::Number),
        _ => Err(invalid("notation", value, "'blank', 'tile' or 'number'")),
    }
}

fn effort(value: &Bound<'_, PyAny>) -> PyResult<u8> {
    let effort = value.extract().ok().filter(|effort| (1..=5).contains(effort));
    effort.ok_or_else(|| invalid("effort", value, "a number from 1 to 5"))
}

fn threads(value: &Bound<'_, PyAny>) -> PyResult<NonZeroUsize> {
    let threads =
        value.extract().ok().filter(|threads: &NonZeroUsize| threads.get() <= MAX_THREADS);
    threads.ok_or_else(|| invalid("threads", value, &format!("a number from 1 to {MAX_THREADS}")))
}

fn invalid(name: &str, value: &Bound<'_, PyAny>, examples: &str) -> PyErr {
    PyValueError::new_err(format!("{name}={value:?} is not valid; pass {examples}"))
}
