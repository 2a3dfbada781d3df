//! Every thread runs the same loop: take a part, work on it, and commit what is next in order.
//!
//! A part stays on one thread from its read to its write, so it stays in that core's cache.
//! Parts are ordered by the span of input that they cover, not by a sequence number. That lets a
//! worker that meets slow boards hand the rest of its part back for the others to take.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Condvar, Mutex, MutexGuard};
use std::time::Duration;

/// The most products that wait for their turn. Beyond that, only the part that holds them up may be
/// begun. Slow boards are handed back one at a time, so a window can hold very many parts.
const MAX_FINISHED: usize = 32 << 10;
/// The most products for each thread that are kept for reuse.
const SPARE_PRODUCTS_PER_THREAD: usize = 4;

/// A stretch of the input, which one thread works on.
pub trait Part: Send {
    /// Returns the part's span, which is never empty. A run's spans cover one range without gaps.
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

    /// Works `part` into `product`. To leave some of it to others, shorten it and give the rest to
    /// `hand_back`.
    fn work(
        &self,
        worker: &mut Self::Worker,
        part: &mut Self::Part,
        hand_back: &dyn Fn(Self::Part),
        product: &mut Self::Product,
    );

    /// Lets work in progress end at once, since the run has failed.
    fn abandon(&self);
}

/// The work that is done on one product at a time, in the order of the parts.
pub trait Commit<Product>: Send {
    type Error: Send;

    /// Takes the product's content, and must leave it empty. `end` is where its part ends.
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
    /// The unread parts. The thread that is reading takes them out, to read without the lock.
    parts: Option<&'a mut (dyn Iterator<Item = J::Part> + Send)>,
    /// The committer, which the thread that is committing takes out in the same way.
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

    /// Returns the earliest part that there is, with an empty product for it, or `None` once all is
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

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
    use std::time::Instant;

    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg64Mcg;

    use super::*;

    impl Part for Range<u64> {
        fn span(&self) -> Range<u64> {
            self.clone()
        }
    }

    /// What has happened in a run, whose units of input are their own results.
    #[derive(Default)]
    struct Log {
        worked: AtomicU64,
        committed: AtomicU64,
        abandoned: AtomicU64,
        /// True if a thread has waited in vain. A panic in its place would leave the others stuck.
        was_stuck: AtomicBool,
    }

    impl Log {
        /// Holds this thread until the others have worked on so many units.
        fn wait_for(&self, units: u64) {
            let started = Instant::now();
            while self.worked.load(SeqCst) < units {
                if started.elapsed() > Duration::from_secs(300) {
                    return self.was_stuck.store(true, SeqCst);
                }
                std::thread::yield_now();
            }
        }

        /// Returns the units worked on, after giving the others ample turns to go past `units`.
        fn worked_while_held(&self, units: u64) -> u64 {
            self.wait_for(units);
            (0..100).for_each(|_| std::thread::yield_now());
            self.worked.load(SeqCst)
        }
    }

    /// A job that keeps as many units of a part as `keep` says, and then calls `delay`.
    struct TestJob<'a> {
        log: &'a Log,
        keep: &'a (dyn Fn(u64) -> u64 + Sync),
        delay: &'a (dyn Fn(u64) + Sync),
    }

    impl Job for TestJob<'_> {
        type Part = Range<u64>;
        type Worker = ();
        type Product = Vec<u64>;

        fn worker(&self) {}

        fn work(
            &self,
            _: &mut (),
            part: &mut Range<u64>,
            hand_back: &dyn Fn(Range<u64>),
            product: &mut Vec<u64>,
        ) {
            let middle = part.start + (self.keep)(part.start);
            if middle < part.end {
                hand_back(middle..part.end);
                part.end = middle;
            }
            (self.delay)(part.start);
            product.extend(part.clone());
            self.log.worked.fetch_add(part.end - part.start, SeqCst);
        }

        fn abandon(&self) {
            self.log.abandoned.fetch_add(1, SeqCst);
        }
    }

    /// Collects the units, and fails at those in `failing` or at a wrong `end`.
    struct Collector<'a> {
        log: &'a Log,
        units: Vec<u64>,
        failing: &'a [u64],
    }

    impl Commit<Vec<u64>> for Collector<'_> {
        type Error = u64;

        fn commit(&mut self, product: &mut Vec<u64>, end: u64) -> Result<(), u64> {
            if self.failing.contains(&product[0]) || product.last() != Some(&(end - 1)) {
                return Err(product[0]);
            }
            self.units.append(product);
            self.log.committed.store(end, SeqCst);
            Ok(())
        }
    }

    /// Returns the committed units and the result. One thread means the run without a pool.
    fn run(
        mut parts: impl Iterator<Item = Range<u64>> + Send,
        job: &TestJob<'_>,
        threads: usize,
        window: u64,
        failing: &[u64],
    ) -> (Vec<u64>, Result<(), u64>) {
        let mut collector = Collector { log: job.log, units: Vec::new(), failing };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let result =
            pool.install(|| run_ordered(&mut parts, job, &mut collector, threads > 1, window));
        assert!(!job.log.was_stuck.load(SeqCst), "work that could be done was not");
        (collector.units, result)
    }

    fn single_units(units: Range<u64>) -> impl Iterator<Item = Range<u64>> + Send {
        units.map(|unit| unit..unit + 1)
    }

    fn all_of(units: Range<u64>) -> (Vec<u64>, Result<(), u64>) {
        (units.collect(), Ok(()))
    }

    #[test]
    fn uneven_work_is_committed_once_and_in_order() {
        for (seed, threads) in [1, 2, 3, 5].into_iter().enumerate() {
            let mut random = Pcg64Mcg::seed_from_u64(seed as u64);
            // A resumed run starts in the middle of its input.
            let mut borders = vec![1000];
            for last in 0..100 {
                borders.push(borders[last] + random.random_range(1..20));
            }
            let draw = |unit: u64| Pcg64Mcg::seed_from_u64(unit).random_range(1..12u64);
            let delay =
                |unit: u64| (0..draw(!unit).pow(4)).for_each(|it| _ = std::hint::black_box(it));
            let job = TestJob { log: &Log::default(), keep: &draw, delay: &delay };
            let parts = borders.windows(2).map(|pair| pair[0]..pair[1]);
            assert_eq!(run(parts, &job, threads, 30, &[]), all_of(1000..borders[100]));
            assert_eq!(job.log.abandoned.load(SeqCst), 0);
        }
    }

    #[test]
    fn a_run_without_parts_ends() {
        let job = TestJob { log: &Log::default(), keep: &|_| 1, delay: &|_| {} };
        assert_eq!(run(single_units(0..0), &job, 3, 4, &[]), all_of(0..0));
    }

    #[test]
    fn parts_that_finish_in_reverse_are_committed_in_order() {
        let log = &Log::default();
        let job = TestJob { log, keep: &|_| 1, delay: &|unit| log.wait_for(3 - unit) };
        assert_eq!(run(single_units(0..4), &job, 4, 1, &[]), all_of(0..4));
    }

    #[test]
    fn another_thread_takes_what_is_handed_back_even_when_the_window_is_full() {
        let log = &Log::default();
        let delay = |unit| log.wait_for(if unit == 0 { 49 } else { 0 });
        let job = TestJob { log, keep: &|_| 1, delay: &delay };
        assert_eq!(run([0..50, 50..60].into_iter(), &job, 2, 1, &[]), all_of(0..60));
    }

    #[test]
    fn reading_goes_as_far_as_the_window_and_no_further() {
        let (log, most_ahead) = (&Log::default(), AtomicU64::new(0));
        let delay = |unit| {
            if unit == 0 {
                log.worked_while_held(3 * 4 - 1);
            }
        };
        let parts = single_units(0..200).inspect(|part| {
            most_ahead.fetch_max(part.end - log.committed.load(SeqCst), SeqCst);
        });
        let job = TestJob { log, keep: &|_| 1, delay: &delay };
        assert_eq!(run(parts, &job, 3, 4, &[]), all_of(0..200));
        assert_eq!(most_ahead.into_inner(), 3 * 4);
    }

    #[test]
    fn only_so_many_products_wait_for_a_slow_part() {
        let (log, waiting) = (&Log::default(), AtomicU64::new(0));
        let most = MAX_FINISHED as u64;
        let delay = |unit| {
            if unit == 0 {
                waiting.store(log.worked_while_held(most), SeqCst);
            }
        };
        let job = TestJob { log, keep: &|_| 1, delay: &delay };
        let units = 0..most + 100;
        assert_eq!(run(std::iter::once(units.clone()), &job, 2, 1, &[]), all_of(units));
        assert_eq!(waiting.into_inner(), most);
    }

    #[test]
    fn the_earliest_error_wins_and_ends_an_endless_run() {
        let log = &Log::default();
        // The window holds 16 units from the slow one on, so the later failure is ready first.
        let delay = |unit| log.wait_for(if unit == 5 { 5 + 15 } else { 0 });
        let job = TestJob { log, keep: &|_| 1, delay: &delay };
        let outcome = run(single_units(0..u64::MAX), &job, 2, 8, &[9, 5]);
        assert_eq!(outcome, (vec![0, 1, 2, 3, 4], Err(5)));
        assert_eq!(log.worked.load(SeqCst), 5 + 16);
        assert_eq!(log.abandoned.load(SeqCst), 1);
    }
}
