//! The extension module behind the Python package.
//!
//! `value` and `input` turn Python objects into `boards`, `options` reads the keywords, and a
//! `session` does the work without the GIL. A `call` joins those, and
//! `functions`, `check` and `generate` are what Python calls.

// A panic must reach Python as an exception.
#[cfg(panic = "abort")]
compile_error!("the extension must be built with `panic = \"unwind\"`");

mod arrays;
mod boards;
mod call;
mod check;
mod functions;
mod generate;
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
    use crate::check::check;
    #[pymodule_export]
    use crate::functions::{
        apply, first_moves, is_solvable, panic, paths, run_command, solve, trajectories,
    };
    #[pymodule_export]
    use crate::generate::generate;

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        module.add("__version__", env!("CARGO_PKG_VERSION"))?;
        module.add("UNSOLVABLE", Count::UNSOLVABLE)?;
        module.add("UNKNOWN", Count::UNKNOWN)
    }
}
