//! Repeats a measurement, in turn with the older binary if `TILEBATCH_BASELINE` names one.
//!
//! A measurement is a closure that prepares, runs and checks one piece of work. It is called once
//! for each binary, so whatever must precede every run, such as emptying the cache, belongs in it.

use std::cell::Cell;
use std::path::{Path, PathBuf};

const CURRENT: &str = env!("CARGO_BIN_EXE_tilebatch");

/// What a row reports. `older` is there if the work ran the command with the older binary too.
#[derive(Clone, Copy)]
pub struct Figure {
    pub current: f64,
    pub older: Option<Older>,
}

/// The older binary's side of a figure.
#[derive(Clone, Copy)]
pub struct Older {
    pub value: f64,
    /// The least and the greatest ratio of the current binary to the older within one round, if there
    /// were several rounds. They show how much of the figures' ratio may be noise.
    pub round_ratios: Option<(f64, f64)>,
}

impl Figure {
    pub fn scaled(self, factor: f64) -> Figure {
        let older = self.older.map(|older| Older { value: older.value * factor, ..older });
        Figure { current: self.current * factor, older }
    }
}

impl From<f64> for Figure {
    fn from(current: f64) -> Figure {
        Figure { current, older: None }
    }
}

/// The results of a measurement's runs.
pub struct Samples<T> {
    current: Vec<T>,
    older: Vec<T>,
    /// Work that never asks for the binary has nothing to compare.
    runs_the_command: bool,
}

impl<T> Samples<T> {
    fn new() -> Samples<T> {
        Samples { current: Vec::new(), older: Vec::new(), runs_the_command: true }
    }

    pub fn median_of(&self, value: impl Fn(&T) -> f64) -> Figure {
        self.pick(value, |sorted| sorted[sorted.len() / 2])
    }

    fn pick(&self, value: impl Fn(&T) -> f64, choose: fn(&[f64]) -> f64) -> Figure {
        let among = |samples: &[T]| {
            let mut values: Vec<f64> = samples.iter().map(&value).collect();
            values.sort_by(f64::total_cmp);
            choose(&values)
        };
        let has_older = self.runs_the_command && !self.older.is_empty();
        let older = has_older
            .then(|| Older { value: among(&self.older), round_ratios: self.round_ratios(&value) });
        Figure { current: among(&self.current), older }
    }

    fn round_ratios(&self, value: impl Fn(&T) -> f64) -> Option<(f64, f64)> {
        let rounds = self.current.iter().zip(&self.older);
        let mut ratios: Vec<f64> = rounds.map(|(ours, older)| value(ours) / value(older)).collect();
        ratios.sort_by(f64::total_cmp);
        match ratios[..] {
            [least, .., greatest] => Some((least, greatest)),
            _ => None,
        }
    }
}

impl Samples<f64> {
    pub fn median(&self) -> Figure {
        self.median_of(|&value| value)
    }

    pub fn max(&self) -> Figure {
        self.pick(|&value| value, |sorted| sorted[sorted.len() - 1])
    }
}

/// Decides which binary a measurement runs.
pub struct Sampler {
    older: Option<PathBuf>,
    is_turn_of_older: Cell<bool>,
    is_older_left_out: Cell<bool>,
    binary_was_asked_for: Cell<bool>,
}

impl Sampler {
    pub fn from_environment() -> Sampler {
        let named = std::env::var_os("TILEBATCH_BASELINE").filter(|path| !path.is_empty());
        // The commands run in another folder, where a relative path would lead nowhere.
        let older = named.map(|path| {
            std::fs::canonicalize(path).expect("TILEBATCH_BASELINE must name a tilebatch binary")
        });
        Sampler {
            older,
            is_turn_of_older: Cell::new(false),
            is_older_left_out: Cell::new(false),
            binary_was_asked_for: Cell::new(false),
        }
    }

    pub fn older(&self) -> Option<&Path> {
        self.older.as_deref()
    }

    /// The binary whose turn it is. Outside a measurement, that is the current one.
    pub fn binary(&self) -> &Path {
        self.binary_was_asked_for.set(true);
        match &self.older {
            Some(older) if self.is_turn_of_older.get() => older,
            _ => Path::new(CURRENT),
        }
    }

    /// Runs rows whose commands or flags the older binary does not have.
    pub fn without_older(&self, rows: impl FnOnce()) {
        self.is_older_left_out.set(true);
        rows();
        self.is_older_left_out.set(false);
    }

    /// Measures the work on each item.
    pub fn each<I, T>(&self, items: &[I], mut work: impl FnMut(&I) -> T) -> Samples<T> {
        let mut samples = Samples::new();
        for (index, item) in items.iter().enumerate() {
            self.take(&mut samples, items.len() - index, || work(item));
        }
        samples
    }

    /// Measures the same work `rounds` times.
    pub fn repeat<T>(&self, rounds: usize, mut work: impl FnMut() -> T) -> Samples<T> {
        self.each(&vec![(); rounds], |()| work())
    }

    /// The median of each over `rounds` alternating runs.
    pub fn race(
        &self,
        rounds: usize,
        mut ours: impl FnMut() -> f64,
        mut theirs: impl FnMut() -> f64,
    ) -> (Figure, Figure) {
        let (mut our_samples, mut their_samples) = (Samples::new(), Samples::new());
        for rounds_left in (1..=rounds).rev() {
            self.take(&mut their_samples, rounds_left, &mut theirs);
            self.take(&mut our_samples, rounds_left, &mut ours);
        }
        (our_samples.median(), their_samples.median())
    }

    fn take<T>(&self, samples: &mut Samples<T>, rounds_left: usize, mut work: impl FnMut() -> T) {
        if self.older.is_none() || self.is_older_left_out.get() || !samples.runs_the_command {
            return samples.current.push(work());
        }
        self.binary_was_asked_for.set(false);
        // The order alternates, since the second run finds warmer caches. The last round ends with
        // the current binary, so that the output which a row checks afterwards is that one's.
        let older_goes_first = rounds_left % 2 == 1;
        for is_older in [older_goes_first, !older_goes_first] {
            self.is_turn_of_older.set(is_older);
            let results = if is_older { &mut samples.older } else { &mut samples.current };
            results.push(work());
        }
        self.is_turn_of_older.set(false);
        samples.runs_the_command = self.binary_was_asked_for.get();
    }
}
