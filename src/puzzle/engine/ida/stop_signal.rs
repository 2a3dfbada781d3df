//! When one board's search stops: its count of nodes and its clock, which all its threads share.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard};
use std::time::{Duration, Instant};

/// Counts the nodes of one search over all its threads, and tells them all when to stop.
pub struct StopSignal<'a> {
    /// The thread that owns the board has joined it, and those that help must too.
    pub clock: &'a SearchClock,
    /// True if other threads may help with the search.
    pub is_shared: bool,
    nodes: AtomicU64,
    stopped: AtomicBool,
    should_stop: &'a (dyn Fn(u64) -> bool + Sync),
}

impl<'a> StopSignal<'a> {
    /// Makes a signal whose `should_stop` is called now and then, with the number of nodes since
    /// its last call.
    pub fn new(
        clock: &'a SearchClock,
        should_stop: &'a (dyn Fn(u64) -> bool + Sync),
    ) -> StopSignal<'a> {
        StopSignal {
            clock,
            is_shared: true,
            nodes: AtomicU64::new(0),
            stopped: AtomicBool::new(false),
            should_stop,
        }
    }

    /// Keeps the search on the calling thread, so that it always generates the same nodes.
    pub fn on_one_thread(self) -> StopSignal<'a> {
        StopSignal { is_shared: false, ..self }
    }

    /// Adds to the count, and tells whether the search must stop.
    pub fn add_nodes(&self, nodes: u64) -> bool {
        self.nodes.fetch_add(nodes, Relaxed);
        if (self.should_stop)(nodes) {
            self.stopped.store(true, Relaxed);
        }
        self.is_stopped()
    }

    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Relaxed)
    }
}

/// The time that one board's search has taken.
///
/// A thread that waits inside rayon can be handed another board's work, and then its own board lies
/// idle. So the clock runs only while at least one thread is searching this board.
#[derive(Default)]
pub struct SearchClock {
    state: Mutex<ClockState>,
    stopped: Condvar,
}

/// The part of a clock that its lock guards.
#[derive(Default)]
struct ClockState {
    searchers: usize,
    running_since: Option<Instant>,
    /// The time up to the latest stop.
    spent: Duration,
    is_awaited: bool,
}

impl SearchClock {
    fn lock(&self) -> MutexGuard<'_, ClockState> {
        self.state.lock().expect("no search has panicked")
    }

    /// Counts this thread among the searchers.
    pub fn join(&self) {
        let mut state = self.lock();
        state.searchers += 1;
        state.running_since.get_or_insert_with(Instant::now);
    }

    /// Undoes one `join`. The last searcher to leave stops the clock.
    pub fn leave(&self) {
        let mut state = self.lock();
        state.searchers -= 1;
        if state.searchers == 0
            && let Some(since) = state.running_since.take()
        {
            state.spent += since.elapsed();
            if std::mem::take(&mut state.is_awaited) {
                self.stopped.notify_all();
            }
        }
    }

    /// Sleeps until every searcher has left.
    pub fn wait_until_stopped(&self) {
        let mut state = self.lock();
        while state.searchers > 0 {
            state.is_awaited = true;
            state = self.stopped.wait(state).expect("no search has panicked");
        }
    }

    pub fn elapsed(&self) -> Duration {
        let state = self.lock();
        state.spent + state.running_since.map_or(Duration::ZERO, |since| since.elapsed())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_runs_only_while_somebody_searches() {
        let nap = Duration::from_millis(2);
        let clock = SearchClock::default();
        clock.join();
        clock.join();
        clock.leave();
        std::thread::sleep(nap);
        std::thread::scope(|scope| {
            scope.spawn(|| clock.leave());
            clock.wait_until_stopped();
        });
        let spent = clock.elapsed();
        assert!(spent >= nap);
        std::thread::sleep(nap);
        assert_eq!(clock.elapsed(), spent);
    }
}
