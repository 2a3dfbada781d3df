use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::clock::SearchClock;

/// Counts the nodes of one search over all its threads, and tells them all when to stop.
pub struct StopSignal<'a> {
    /// The thread that owns the board has joined it, and those that help must too.
    pub clock: &'a SearchClock,
    /// Whether other threads may help with the search.
    pub is_shared: bool,
    nodes: AtomicU64,
    stopped: AtomicBool,
    should_stop: &'a (dyn Fn(u64) -> bool + Sync),
}

impl<'a> StopSignal<'a> {
    /// `should_stop` is called now and then, with the number of nodes since its last call.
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
