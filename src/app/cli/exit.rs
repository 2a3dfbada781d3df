//! How the process ends: its exit code, and the message for an error. A run that the system denies
//! memory or file space ends in the same way, and not by a signal.

use std::alloc::{GlobalAlloc, Layout, System};
use std::process::ExitCode;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use super::protocol::Protocol;
use super::terminal;
use crate::app::diagnostic::Diagnostic;
use crate::app::read::RowCause;

/// The exit code for a usage, input or I/O error.
const FAILURE: u8 = 2;

/// How a run that finished came out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Finish {
    AllWell,
    /// An answer differs, a row has no answer, or a table is damaged.
    Flawed,
}

impl Finish {
    pub fn well_if(all_well: bool) -> Finish {
        if all_well { Finish::AllWell } else { Finish::Flawed }
    }
}

impl From<Finish> for ExitCode {
    fn from(finish: Finish) -> ExitCode {
        ExitCode::from(u8::from(finish == Finish::Flawed))
    }
}

/// Returns the words for an error that ends the run.
pub fn error_message(error: &Diagnostic) -> String {
    match error.what.get() {
        Some(RowCause::InProse(_)) => {
            format!("{error}; if it is only a remark, --keep-going marks it and goes on")
        }
        _ => error.to_string(),
    }
}

/// Prints the error that ends the run, and returns the exit code.
pub fn report(error: anyhow::Error) -> ExitCode {
    match error.downcast_ref::<Diagnostic>() {
        Some(error) if error.is_closed_pipe() => return ExitCode::SUCCESS,
        Some(error) => terminal::say(error_message(error)),
        // Any other error is about the command line itself.
        None => terminal::say(format_args!("tilebatch: {error:#}")),
    }
    ExitCode::from(FAILURE)
}

const OUT_OF_MEMORY: &str = "out of memory; raise the limit on it, or lower --jobs or --memory";

/// How to end when memory runs out. It is made early, while there is memory to make it in.
static OUT_OF_MEMORY_EXIT: OnceLock<ExitMessage> = OnceLock::new();

struct ExitMessage {
    line: String,
    exit_code: u8,
}

/// Prepares for running out of memory or file space. A judge would take the usual exit code for a
/// verdict, so it gets its `protocol`'s failure.
pub fn prepare_for_exhaustion(protocol: Option<Protocol>) {
    OUT_OF_MEMORY_EXIT.get_or_init(|| match protocol {
        Some(protocol) => {
            let reply = protocol.failure(OUT_OF_MEMORY);
            ExitMessage { line: reply.message() + "\n", exit_code: reply.exit_code() }
        }
        None => ExitMessage { line: format!("tilebatch: {OUT_OF_MEMORY}\n"), exit_code: FAILURE },
    });
    // With a handler, a write past `ulimit -f` fails as any other write can. Unlike ignoring the
    // signal, a handler is not passed on to the programs that are graded.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(libc::SIGXFSZ, std::sync::Arc::new(AtomicBool::new(false)));
}

/// The system's allocator, except that a refusal ends the process as any other error does.
pub struct ExitingAllocator;

// SAFETY: Each method passes its arguments to `System` and returns what that returns, or exits.
unsafe impl GlobalAlloc for ExitingAllocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: The caller keeps the same contract.
        or_exit(unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: The caller keeps the same contract.
        or_exit(unsafe { System.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: The caller keeps the same contract, and the block came from `System`.
        or_exit(unsafe { System.realloc(block, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: The caller keeps the same contract, and the block came from `System`.
        unsafe { System.dealloc(block, layout) }
    }
}

#[inline]
fn or_exit(block: *mut u8) -> *mut u8 {
    if block.is_null() {
        exit_out_of_memory();
    }
    block
}

#[cold]
fn exit_out_of_memory() -> ! {
    static IS_ENDING: AtomicBool = AtomicBool::new(false);
    // Only the first thread to fail speaks, and the others wait for the end.
    while IS_ENDING.swap(true, Ordering::SeqCst) {
        std::thread::sleep(std::time::Duration::from_secs(1));
    }
    match OUT_OF_MEMORY_EXIT.get() {
        Some(ExitMessage { line, exit_code }) => exit_saying(line, *exit_code),
        None => exit_saying("tilebatch: out of memory\n", FAILURE),
    }
}

/// Writes the line and exits. It takes no lock and runs no destructor, as either might allocate or
/// wait for a stuck thread.
#[cfg(unix)]
fn exit_saying(line: &str, exit_code: u8) -> ! {
    // SAFETY: The pointer and the length are those of a live string, and `_exit` takes no pointer.
    unsafe {
        libc::write(libc::STDERR_FILENO, line.as_ptr().cast(), line.len());
        libc::_exit(exit_code.into())
    }
}

#[cfg(not(unix))]
fn exit_saying(line: &str, exit_code: u8) -> ! {
    let _ = std::io::Write::write_all(&mut std::io::stderr(), line.as_bytes());
    std::process::exit(exit_code.into())
}
