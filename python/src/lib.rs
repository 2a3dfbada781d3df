//! The extension module behind the Python package.
//!
//! `value` and `input` turn Python objects into `boards`, `options` reads the keywords, and a
//! `session` does the work without the GIL. `functions` is what Python calls.

// A panic must reach Python as an exception.
#[cfg(panic = "abort")]
compile_error!("the extension must be built with `panic = \"unwind\"`");

mod boards;
mod functions;
mod goals;
mod input;
mod options;
mod session;
mod value;

#[pyo3::pymodule]
mod _native {
    use pyo3::prelude::*;
    use tilebatch::Count;

    #[pymodule_export]
    use crate::functions::{
        check, first_moves, generate, is_solvable, panic, paths, run_command, solve,
    };

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        module.add("__version__", env!("CARGO_PKG_VERSION"))?;
        module.add("UNSOLVABLE", Count::UNSOLVABLE)?;
        module.add("UNKNOWN", Count::UNKNOWN)
    }
}
