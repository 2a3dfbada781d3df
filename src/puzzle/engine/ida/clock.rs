//! The time that one board's search has taken.
//!
//! A thread that waits inside rayon can be handed another board's work, and then its own board lies
//! idle. So the clock runs only while at least one thread is searching this board.

use std::sync::{Condvar, Mutex, MutexGuard};
use std::time::{Duration, Instant};

#[derive(Default)]
pub struct SearchClock {
    state: Mutex<State>,
    stopped: Condvar,
}

#[derive(Default)]
struct State {
    searchers: usize,
    running_since: Option<Instant>,
    /// The time up to the latest stop.
    spent: Duration,
    is_awaited: bool,
}

impl SearchClock {
    fn lock(&self) -> MutexGuard<'_, State> {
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
