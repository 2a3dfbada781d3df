//! The solvers and threads of this process, and work that runs on them without the GIL.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use pyo3::exceptions::{PyMemoryError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use tilebatch::{CancelToken, Error, Solver, default_cache_dir};

use crate::options::Options;

const TIME_BETWEEN_SIGNAL_CHECKS: Duration = Duration::from_millis(30);
/// What a board's result may hold on the heap, such as a path.
const HEAP_BYTES_OF_A_RESULT: usize = 128;

/// The process's resources. They are locked only while the GIL is held, as it is during a fork, so
/// a child never finds it locked.
static RESOURCES: Mutex<Option<Resources>> = Mutex::new(None);

/// The solvers and pools that the calls of one process share.
#[derive(Default)]
struct Resources {
    process: u32,
    /// Each of these keeps its tables for as long as the process lives.
    solvers: HashMap<TableOptions, Solver>,
    pools: HashMap<Option<NonZeroUsize>, Arc<ThreadPool>>,
    /// Each job that is running holds a clone of this.
    jobs: Arc<()>,
}

/// The options that two calls must agree on to share their tables.
#[derive(Clone, PartialEq, Eq, Hash)]
struct TableOptions {
    memory: Option<u64>,
    cache_dir: Option<PathBuf>,
}

/// One call's view of the process's resources.
pub struct Session {
    solver: Solver,
    threads: Option<NonZeroUsize>,
}

impl Resources {
    fn with<T>(_gil: Python<'_>, work: impl FnOnce(&mut Resources) -> T) -> T {
        let mut resources = RESOURCES.lock().unwrap_or_else(PoisonError::into_inner);
        let resources = resources.get_or_insert_default();
        if resources.process != std::process::id() {
            resources.adopt_after_fork();
        }
        work(resources)
    }

    /// A child has its parent's tables, but none of its threads. What those threads were using is
    /// forgotten and not dropped, since dropping it could wait for them for ever.
    fn adopt_after_fork(&mut self) {
        self.process = std::process::id();
        std::mem::forget(std::mem::take(&mut self.pools));
        if Arc::strong_count(&self.jobs) > 1 {
            self.jobs = Arc::default();
            std::mem::forget(std::mem::take(&mut self.solvers));
        }
    }

    fn pool(&mut self, threads: Option<NonZeroUsize>) -> PyResult<Arc<ThreadPool>> {
        if let Some(pool) = self.pools.get(&threads) {
            return Ok(pool.clone());
        }
        let builder = ThreadPoolBuilder::new().num_threads(threads.map_or(0, NonZeroUsize::get));
        let pool = builder.build().map_err(|error| PyRuntimeError::new_err(error.to_string()))?;
        Ok(self.pools.entry(threads).or_insert(Arc::new(pool)).clone())
    }
}

impl Session {
    pub fn new(py: Python<'_>, options: &Options<'_>) -> Session {
        let tables = TableOptions { memory: options.memory, cache_dir: options.cache_dir.clone() };
        let mut solver = Resources::with(py, |resources| {
            resources.solvers.entry(tables).or_insert_with_key(new_solver).clone()
        });
        if let Some(limit) = options.time_limit {
            solver = solver.with_time_limit(limit);
        }
        Session { solver, threads: options.threads }
    }

    /// Does work that takes microseconds and needs no other thread, with the GIL held.
    pub fn run_here<T>(&self, work: impl FnOnce(&Solver) -> Result<T, Error>) -> PyResult<T> {
        work(&self.solver).map_err(exception)
    }

    /// Does the work on the session's threads, and waits for it without the GIL.
    ///
    /// At Ctrl-C the work is cancelled but not waited for, since a table that is being built is
    /// finished first. That is why it must own all that it uses.
    pub fn run<T: Send + 'static>(
        self,
        py: Python<'_>,
        work: impl FnOnce(&Solver, &CancelToken) -> Result<T, Error> + Send + 'static,
    ) -> PyResult<T> {
        let (pool, job) =
            Resources::with(py, |resources| (resources.pool(self.threads), resources.jobs.clone()));
        let cancel = CancelToken::new();
        let (solver, token) = (self.solver.with_cancel_token(cancel.clone()), cancel.clone());
        let (sender, mut receiver) = mpsc::channel();
        pool?.spawn(move || {
            let result = catch_unwind(AssertUnwindSafe(|| work(&solver, &token)));
            drop(job);
            // Nobody listens if the call was interrupted.
            let _ = sender.send(result);
        });
        loop {
            let waiting = &mut receiver;
            match py.detach(move || waiting.recv_timeout(TIME_BETWEEN_SIGNAL_CHECKS)) {
                Ok(Ok(result)) => return result.map_err(exception),
                Err(RecvTimeoutError::Timeout) => {
                    py.check_signals().inspect_err(|_| cancel.cancel())?
                }
                Ok(Err(_)) | Err(RecvTimeoutError::Disconnected) => {
                    // A panic may have left the solvers' locks poisoned.
                    Resources::with(py, |resources| resources.solvers.clear());
                    return Err(PyRuntimeError::new_err("tilebatch has panicked; this is a bug"));
                }
            }
        }
    }
}

fn new_solver(options: &TableOptions) -> Solver {
    let mut solver = Solver::new();
    if let Some(folder) = options.cache_dir.clone().or_else(default_cache_dir) {
        solver = solver.with_cache_dir(folder);
    }
    if let Some(bytes) = options.memory {
        solver = solver.with_memory(bytes);
    }
    solver
}

pub fn exception(error: Error) -> PyErr {
    match error {
        Error::Unsupported(_) | Error::Cancelled => PyRuntimeError::new_err(error.to_string()),
        Error::OutOfMemory => PyMemoryError::new_err(error.to_string()),
        _ => PyValueError::new_err(error.to_string()),
    }
}

/// Fails unless the system has the memory for so many results. A refusal later on would abort the
/// interpreter.
pub fn check_room<T>(results: usize) -> PyResult<()> {
    // While results are collected from several threads, there are two copies of them.
    let on_heap = if std::mem::needs_drop::<T>() { HEAP_BYTES_OF_A_RESULT } else { 0 };
    let bytes = results.saturating_mul(2 * size_of::<T>() + on_heap);
    let mut room = Vec::<u8>::new();
    let reserved = room.try_reserve_exact(bytes);
    std::hint::black_box(room);
    reserved.map_err(|_| exception(Error::OutOfMemory))
}
