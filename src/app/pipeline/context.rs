//! What a run works with, and how it tells the user what is going on.

use std::num::NonZeroUsize;

use super::chunks::CHUNK_SIZE;
use crate::app::diagnostic::{Diagnostic, Message};
use crate::puzzle::engine::{SolveError, Solver, threads};
use crate::puzzle::kernels::Cpu;
use crate::syntax::text::counted;

/// Something that the user should know, and that does not end the run.
#[derive(Clone, Debug)]
pub enum Remark {
    /// A leading zero that a spreadsheet dropped has been put back.
    RestoredZero,
    /// The last board would be the goal if its cells were listed by columns.
    MayBeByColumns,
    /// A board has reached the time limit, and has no path.
    TimeLimitReached,
    Resuming {
        boards: u64,
    },
}

/// Where a run sends its notes and its progress.
pub trait Console: Sync {
    /// Shows a note once, however often it is given.
    fn note(&self, note: &Diagnostic);
    /// Begins a new input or task, with this length if that is known.
    fn begin(&self, _len: Option<u64>) {}
    fn advance(&self, _position: u64, _boards: u64) {}

    /// Takes the progress off the screen, since other output is about to follow.
    fn end(&self) {}
}

/// Choices that change the speed and never the output.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    pub chunk_size: usize,
    /// The choice of instructions for reading rows in blocks. With `None`, every row goes through
    /// the general reader.
    pub fast_path: Option<fn() -> Cpu>,
    pub parallel: bool,
}

impl Default for Tuning {
    fn default() -> Tuning {
        Tuning { chunk_size: CHUNK_SIZE, fast_path: Some(Cpu::detect), parallel: true }
    }
}

/// What every command runs with.
pub struct Context<'a> {
    pub solver: &'a Solver,
    pub jobs: Option<NonZeroUsize>,
    pub console: &'a dyn Console,
    pub tuning: Tuning,
}

impl Context<'_> {
    /// Returns how many things may be done at a time.
    pub fn job_count(&self) -> usize {
        self.jobs.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
    }

    pub fn start_threads(&self) -> Result<(), SolveError> {
        threads::start(self.jobs)
    }
}

impl Message for Remark {
    fn message(&self) -> String {
        match self {
            Remark::RestoredZero => {
                "putting back the leading zero that a spreadsheet dropped, here and below".into()
            }
            Remark::MayBeByColumns => "the last board is the goal read by columns; if all are listed so, pass --order columns".into(),
            Remark::TimeLimitReached => "a board is too hard to solve optimally in time; --approximate gives every board a short path".into(),
            Remark::Resuming { boards } => format!("resuming after {}", counted(*boards, "board")),
        }
    }
}
