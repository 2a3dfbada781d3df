use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// A switch with which any thread can end a solver's searches.
///
/// Clones of a token are the same switch: give one to the solver and keep another. A cancelled
/// search ends as if it had run out of time, so its outcome has a bound but no moves. Quick
/// answers, such as those from a table, are still given, and a table that is being built is
/// finished first.
///
/// ```
/// use tilebatch::CancelToken;
///
/// let token = CancelToken::new();
/// let for_the_solver = token.clone();
/// token.cancel();
/// assert!(for_the_solver.is_cancelled());
/// ```
#[derive(Clone, Debug, Default)]
pub struct CancelToken {
    cancelled: Arc<AtomicBool>,
}

impl CancelToken {
    /// Makes a token that has not been cancelled.
    pub fn new() -> CancelToken {
        CancelToken::default()
    }

    /// Ends the searches that use this token, now and later. This cannot be undone.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// Tells whether this token or one of its clones has been cancelled.
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    /// Makes a test of whether the token is cancelled or `time_limit` has passed since this call.
    pub(super) fn or_after(&self, time_limit: Option<Duration>) -> impl Fn() -> bool {
        let started = Instant::now();
        move || self.is_cancelled() || time_limit.is_some_and(|limit| started.elapsed() >= limit)
    }
}
