//! The NumPy arrays that the functions return.

use pyo3::buffer::{Element, PyBuffer};
use pyo3::prelude::*;

use crate::call::Object;
use crate::session::exception;

/// A new array's memory. Until its function returns, Python cannot reach the array.
pub struct Unfilled<T: Element>(PyBuffer<T>);

impl<T: Element> Unfilled<T> {
    /// Makes an array of `dtype`, which must be that of `T`, with so many rows. Without a width, it
    /// has one dimension. If it is too large, that is a `MemoryError`.
    pub fn new<'py>(
        py: Python<'py>,
        dtype: &str,
        rows: usize,
        width: Option<usize>,
    ) -> PyResult<(Object<'py>, Unfilled<T>)> {
        let len = rows.checked_mul(width.unwrap_or(1));
        let len = len.filter(|len| len.saturating_mul(size_of::<T>()) < isize::MAX as usize);
        let len = len.ok_or_else(|| exception(tilebatch::Error::OutOfMemory))?;
        let array = py.import("numpy")?.call_method1("zeros", (len, dtype))?;
        let memory = Unfilled(PyBuffer::get(&array)?);
        match width {
            Some(width) => Ok((array.call_method1("reshape", (rows, width))?, memory)),
            None => Ok((array, memory)),
        }
    }

    pub fn values(&mut self) -> &mut [T] {
        if self.0.item_count() == 0 {
            return &mut [];
        }
        // SAFETY: `zeros` gives contiguous, initialised memory, whose type and alignment
        // `PyBuffer::get` has checked, and which the buffer keeps alive. Nothing else uses it yet.
        unsafe { std::slice::from_raw_parts_mut(self.0.buf_ptr().cast(), self.0.item_count()) }
    }
}

/// Makes an array of `dtype`, which must be as wide as `T`, with one row for each `width` values.
/// Without a width, it has one dimension.
pub fn array<'py, T: Element>(
    py: Python<'py>,
    values: &[T],
    dtype: &str,
    width: Option<usize>,
) -> PyResult<Object<'py>> {
    let storage = if dtype == "bool" { "uint8" } else { dtype };
    let (array, mut memory) = Unfilled::new(py, storage, values.len() / width.unwrap_or(1), width)?;
    memory.values().copy_from_slice(values);
    if dtype == storage { Ok(array) } else { array.call_method1("view", (dtype,)) }
}
