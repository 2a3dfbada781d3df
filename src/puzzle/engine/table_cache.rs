//! Loads large tables from the store or builds them, within the memory budget.

use std::fs::{File, TryLockError};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use super::memory_limits::{free_address_space, free_in_cgroups, free_on_machine};
use super::options::{Event, Observer};
use crate::puzzle::store::{Key, Store};
use crate::puzzle::tables::patterns::Pattern;
use crate::puzzle::tables::{BuildProgress, Memory};

pub const MEGABYTE: u64 = 1 << 20;
/// The budget where none was given and the free memory cannot be found out.
const FALLBACK_BUDGET: u64 = 2048 * MEGABYTE;
/// A given budget leaves this much of a limited address space or control group, or half if that is
/// less, for all that is not a table.
const UNBUDGETED_BYTES: u64 = 128 * MEGABYTE;
/// A build's own estimate can overshoot, so the progress that is reported stops here.
const MAX_PROGRESS: f64 = 0.99;

const LOCK_POLL: Duration = Duration::from_millis(20);
/// A shorter wait for the store's lock goes unmentioned.
const QUIET_WAIT: Duration = Duration::from_millis(500);
/// The wait ends after this long, and a second more for each `BUILT_BYTES_PER_SECOND` that the
/// build takes. That is about what building the table alone would cost.
const LEAST_PATIENCE: Duration = Duration::from_secs(3);
const BUILT_BYTES_PER_SECOND: u64 = 32 * MEGABYTE;

/// The source of a solver's large tables, and the account of the memory that they take.
#[derive(Default)]
pub struct TableCache {
    pub store: Option<Store>,
    pub observer: Option<Observer>,
    /// The budget in bytes, if one was given.
    pub given_budget: Option<u64>,
    /// The budget in force, which is settled when it is first needed.
    budget: OnceLock<u64>,
    used_bytes: AtomicU64,
    /// The holder of the store's lock has been waited for in vain, and is not waited for again.
    is_out_of_patience: AtomicBool,
}

impl TableCache {
    pub fn new(
        store: Option<Store>,
        observer: Option<Observer>,
        given_budget: Option<u64>,
    ) -> TableCache {
        TableCache { store, observer, given_budget, ..TableCache::default() }
    }

    /// Returns true if the store has a file for this table.
    pub fn is_stored(&self, key: &Key) -> bool {
        self.store.as_ref().is_some_and(|store| store.has(key))
    }

    pub fn key_of(&self, pattern: Pattern) -> Key {
        self.store.as_ref().map_or(Key::Pattern(pattern), |store| store.key_of(pattern))
    }

    fn budget(&self) -> u64 {
        *self.budget.get_or_init(|| {
            let allowed = [free_address_space(), free_in_cgroups()].into_iter().flatten().min();
            let allowed = allowed.unwrap_or(u64::MAX);
            match self.given_budget {
                // Going over the system's limit ends the process, whatever was asked for.
                Some(given) => given.min(allowed - UNBUDGETED_BYTES.min(allowed / 2)),
                None => free_on_machine().map_or(FALLBACK_BUDGET, |free| free / 2).min(allowed / 2),
            }
        })
    }

    /// Returns true if this many more bytes fit in the budget.
    pub fn has_room(&self, bytes: u64) -> bool {
        self.used_bytes.load(Ordering::Relaxed).saturating_add(bytes) <= self.budget()
    }

    /// Charges this many bytes to the budget if they fit, and tells whether they did.
    pub fn reserve(&self, bytes: u64) -> bool {
        let budget = self.budget();
        let add = |used: u64| used.checked_add(bytes).filter(|&total| total <= budget);
        self.used_bytes.fetch_update(Ordering::Relaxed, Ordering::Relaxed, add).is_ok()
    }

    /// Returns the bytes of a table that is no longer used to the budget.
    pub fn release(&self, bytes: u64) {
        self.used_bytes.fetch_sub(bytes, Ordering::Relaxed);
    }

    /// Loads a table of `len` bytes, or else builds and saves it, and charges it to the budget.
    /// There is no table if it must be built and the build's `peak_bytes` do not fit, or if the
    /// system refuses the memory.
    ///
    /// Call this inside `threads::in_build_pool`.
    pub fn load_or_build(
        &self,
        key: &Key,
        len: usize,
        peak_bytes: u64,
        build: impl Fn(BuildProgress<'_>) -> Option<Memory>,
    ) -> Option<Memory> {
        let table = match self.load(key, len) {
            Some(table) => table,
            None if !self.has_room(peak_bytes) => return None,
            None => {
                let _lock = self.lock_store(key, peak_bytes);
                // Another process may have built the table while this one waited for the lock.
                match self.load(key, len) {
                    Some(table) => table,
                    None => self.build_and_save(key, build)?,
                }
            }
        };
        self.used_bytes.fetch_add(len as u64, Ordering::Relaxed);
        Some(table)
    }

    /// Keeps other processes from building until the result is dropped. It gives up on the lock
    /// once the table turns up, or when building it without the lock would have been as quick.
    fn lock_store(&self, key: &Key, peak_bytes: u64) -> Option<File> {
        let store = self.store.as_ref()?;
        let folder = store.open_for_locking().ok()?;
        let was_stored = store.has(key);
        let patience = LEAST_PATIENCE + Duration::from_secs(peak_bytes / BUILT_BYTES_PER_SECOND);
        let started = Instant::now();
        let mut is_announced = false;
        loop {
            match folder.try_lock() {
                Ok(()) => return Some(folder),
                Err(TryLockError::Error(_)) => return None,
                Err(TryLockError::WouldBlock) => {}
            }
            if !is_announced && started.elapsed() >= QUIET_WAIT {
                is_announced = true;
                self.notify(Event::Waiting { store });
            }
            if started.elapsed() >= patience {
                self.is_out_of_patience.store(true, Ordering::Relaxed);
            }
            if self.is_out_of_patience.load(Ordering::Relaxed) || (!was_stored && store.has(key)) {
                return None;
            }
            std::thread::sleep(LOCK_POLL);
        }
    }

    fn load(&self, key: &Key, len: usize) -> Option<Memory> {
        self.store.as_ref()?.load(key, len)
    }

    fn build_and_save(
        &self,
        key: &Key,
        build: impl Fn(BuildProgress<'_>) -> Option<Memory>,
    ) -> Option<Memory> {
        self.notify(Event::Building { table: key, done: 0.0 });
        let table = build(&|done| {
            self.notify(Event::Building { table: key, done: done.min(MAX_PROGRESS) })
        });
        if let Some(store) = &self.store
            && let Some(table) = &table
            && let Err(error) = store.save(key, table)
        {
            self.notify(Event::NotSaved { store, error: &error });
        }
        self.notify(Event::Built);
        table
    }

    pub fn notify(&self, event: Event<'_>) {
        if let Some(observer) = &self.observer {
            observer(event);
        }
    }
}
