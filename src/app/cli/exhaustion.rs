//! Ends a run that the system denies memory or file space with a message, and not by a signal.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use super::exit::FAILURE;
use super::judge_reply::Protocol;

const CAUSE: &str = "out of memory; raise the limit on it, or lower --jobs or --memory";

/// It is made ahead of time, since there will be no memory to make it in.
static LAST_WORDS: OnceLock<LastWords> = OnceLock::new();

struct LastWords {
    line: String,
    exit_code: u8,
}

/// A judge would take the usual exit code for a verdict, so it gets its `protocol`'s failure.
pub fn prepare(protocol: Option<Protocol>) {
    LAST_WORDS.get_or_init(|| match protocol {
        Some(protocol) => {
            let reply = protocol.failure(CAUSE);
            LastWords { line: reply.message() + "\n", exit_code: reply.exit_code() }
        }
        None => LastWords { line: format!("tilebatch: {CAUSE}\n"), exit_code: FAILURE },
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
        granted(unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: The caller keeps the same contract.
        granted(unsafe { System.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: The caller keeps the same contract, and the block came from `System`.
        granted(unsafe { System.realloc(block, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: The caller keeps the same contract, and the block came from `System`.
        unsafe { System.dealloc(block, layout) }
    }
}

#[inline]
fn granted(block: *mut u8) -> *mut u8 {
    if block.is_null() {
        give_up();
    }
    block
}

#[cold]
fn give_up() -> ! {
    static IS_ENDING: AtomicBool = AtomicBool::new(false);
    // Only the first thread to fail speaks, and the others wait for the end.
    while IS_ENDING.swap(true, Ordering::SeqCst) {
        std::thread::sleep(std::time::Duration::from_secs(1));
    }
    match LAST_WORDS.get() {
        Some(LastWords { line, exit_code }) => exit_saying(line, *exit_code),
        None => exit_saying("tilebatch: out of memory\n", FAILURE),
    }
}

/// It takes no lock and runs no destructor, as either might allocate or wait for a stuck thread.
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
