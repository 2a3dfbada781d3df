//! Every thread runs the same loop: take a part, work on it, and commit what is next in order.
//!
//! A part stays on one thread from its read to its write, so it stays in that core's cache.
//! Parts are ordered by the span of input that they cover, not by a sequence number. That lets a
//! worker that meets slow boards hand the rest of its part back for the others to take.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Condvar, Mutex, MutexGuard};
use std::time::Duration;

/// Slow boards are handed back one at a time, so a window can hold very many parts. Once this many
/// wait for their turn, only the part that holds them up may be begun.
const MAX_FINISHED: usize = 32 << 10;
/// No more products than this for each thread are kept for reuse.
const SPARE_PRODUCTS_PER_THREAD: usize = 4;

pub trait Part: Send {
    /// A span is never empty, and the parts of a run cover one range without gaps.
    fn span(&self) -> Range<u64>;
}

/// The work that is done on any thread and in any order.
pub trait Job: Sync {
    type Part: Part;
    /// What a thread keeps from part to part.
    type Worker;
    /// What the work on one part yields. Once committed, it is used again.
    type Product: Default + Send;

    fn worker(&self) -> Self::Worker;

    /// To leave some of `part` to others, shorten it and give the rest to `hand_back`.
    fn work(
        &self,
        worker: &mut Self::Worker,
        part: &mut Self::Part,
        hand_back: &dyn Fn(Self::Part),
        product: &mut Self::Product,
    );

    /// The run has failed, so work in progress may end at once.
    fn abandon(&self);
}

/// The work that is done on one product at a time, in the order of the parts.
pub trait Commit<Product>: Send {
    type Error: Send;

    /// It must leave the product empty. `end` is where the product's part ends.
    fn commit(&mut self, product: &mut Product, end: u64) -> Result<(), Self::Error>;
}

/// Runs on the rayon pool if `parallel`, and else on this thread. The first error ends the run.
///
/// Each thread may be `window` units of input ahead of the last commit, which bounds the memory.
pub fn run_ordered<J: Job, C: Commit<J::Product>>(
    parts: &mut (dyn Iterator<Item = J::Part> + Send),
    job: &J,
    committer: &mut C,
    parallel: bool,
    window: u64,
) -> Result<(), C::Error> {
    let threads = if parallel { rayon::current_num_threads() } else { 1 };
    let state = State {
        parts: Some(parts),
        committer: Some(committer),
        is_exhausted: false,
        uncommitted: None,
        handed_back: BTreeMap::new(),
        finished: BTreeMap::new(),
        spare_products: Vec::new(),
        sleepers: 0,
        failure: None,
    };
    let scheduler = Scheduler {
        job,
        window: window * threads as u64,
        max_spare_products: SPARE_PRODUCTS_PER_THREAD * threads,
        state: Mutex::new(state),
        changed: Condvar::new(),
    };
    if parallel {
        rayon::broadcast(|_| scheduler.serve());
    } else {
        scheduler.serve();
    }
    let failure = scheduler.lock().failure.take();
    failure.map_or(Ok(()), Err)
}

struct Scheduler<'a, J: Job, C: Commit<J::Product>> {
    job: &'a J,
    window: u64,
    max_spare_products: usize,
    state: Mutex<State<'a, J, C>>,
    changed: Condvar,
}

struct State<'a, J: Job, C: Commit<J::Product>> {
    /// The thread that is reading takes this out, so that it can read without the lock.
    parts: Option<&'a mut (dyn Iterator<Item = J::Part> + Send)>,
    /// The thread that is committing takes this out in the same way.
    committer: Option<&'a mut C>,
    is_exhausted: bool,
    /// The span that has been read but not committed.
    uncommitted: Option<Range<u64>>,
    /// The parts that wait for a worker, by the start of their spans.
    handed_back: BTreeMap<u64, J::Part>,
    /// The products that wait for their turn, by the start of their spans.
    finished: BTreeMap<u64, Finished<J::Product>>,
    spare_products: Vec<J::Product>,
    sleepers: usize,
    failure: Option<C::Error>,
}

struct Finished<Product> {
    product: Product,
    end: u64,
}

type Guard<'g, 'a, J, C> = MutexGuard<'g, State<'a, J, C>>;

impl<'a, J: Job, C: Commit<J::Product>> Scheduler<'a, J, C> {
    fn lock(&self) -> Guard<'_, 'a, J, C> {
        self.state.lock().expect("no worker has panicked")
    }

    fn wake(&self, state: &State<'a, J, C>) {
        if state.sleepers > 0 {
            self.changed.notify_all();
        }
    }

    fn serve(&self) {
        let mut worker = self.job.worker();
        let hand_back = |rest: J::Part| {
            let mut state = self.lock();
            state.handed_back.insert(rest.span().start, rest);
            self.wake(&state);
        };
        while let Some((mut part, mut product)) = self.take() {
            self.job.work(&mut worker, &mut part, &hand_back, &mut product);
            let span = part.span();
            drop(part);
            self.finish(span, product);
        }
    }

    /// The earliest part that there is, with an empty product for it. There is none once all is
    /// committed or the run has failed.
    fn take(&self) -> Option<(J::Part, J::Product)> {
        let mut waits = 0;
        let mut state = self.lock();
        loop {
            let ahead = state.uncommitted.as_ref().map_or(0, |span| span.end - span.start);
            if state.failure.is_some() || (state.is_exhausted && ahead == 0) {
                return None;
            }
            let has_room = state.finished.len() < MAX_FINISHED;
            let next_to_commit = state.uncommitted.as_ref().map(|span| span.start);
            if let Some(earliest) = state.handed_back.first_entry()
                && (has_room || Some(*earliest.key()) == next_to_commit)
            {
                let part = earliest.remove();
                return Some((part, state.spare_products.pop().unwrap_or_default()));
            }
            if !state.is_exhausted
                && has_room
                && ahead < self.window
                && let Some(parts) = state.parts.take()
            {
                drop(state);
                let part = parts.next();
                state = self.lock();
                state.parts = Some(parts);
                state.is_exhausted = part.is_none();
                self.wake(&state);
                if let Some(part) = part {
                    let span = part.span();
                    state.uncommitted.get_or_insert(span.clone()).end = span.end;
                    return Some((part, state.spare_products.pop().unwrap_or_default()));
                }
            } else {
                state = self.wait(state, &mut waits);
            }
        }
    }

    /// Helps with another thread's search if it can. Otherwise it yields for about as long as a
    /// read takes, since waking a sleeper costs more than that, and then sleeps.
    fn wait<'g>(&'g self, mut state: Guard<'g, 'a, J, C>, waits: &mut u32) -> Guard<'g, 'a, J, C> {
        const YIELDS: u32 = 200;
        const LONGEST_NAP_IN_MICROSECONDS: u32 = 20_000;
        *waits += 1;
        if *waits > YIELDS {
            state.sleepers += 1;
            let nap = Duration::from_micros(u64::from(*waits));
            state = self.changed.wait_timeout(state, nap).expect("no worker has panicked").0;
            state.sleepers -= 1;
            *waits = (*waits + *waits / 8).min(LONGEST_NAP_IN_MICROSECONDS);
        }
        drop(state);
        if rayon::yield_now() == Some(rayon::Yield::Executed) {
            *waits = 0;
        } else {
            std::thread::yield_now();
        }
        self.lock()
    }

    /// Commits in order for as long as the next product is there, unless another thread is at it.
    fn finish(&self, span: Range<u64>, product: J::Product) {
        let mut state = self.lock();
        state.finished.insert(span.start, Finished { product, end: span.end });
        let Some(committer) = state.committer.take() else { return };
        while let Some(Range { start, .. }) = state.uncommitted
            && let Some(Finished { mut product, end }) = state.finished.remove(&start)
        {
            drop(state);
            let result = committer.commit(&mut product, end);
            state = self.lock();
            self.wake(&state);
            if let Err(failure) = result {
                state.failure = Some(failure);
                return self.job.abandon();
            }
            state.uncommitted.as_mut().expect("a part was read").start = end;
            if state.spare_products.len() < self.max_spare_products {
                state.spare_products.push(product);
            }
        }
        state.committer = Some(committer);
    }
}
