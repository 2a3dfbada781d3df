//! The search with a catalogue, which chooses its parts and its direction once the board has proved
//! hard.

use std::sync::{Arc, OnceLock};

use super::catalogue_space::CatalogueSpace;
use super::part_choice::PartChooser;
use super::space::SearchSpace;
use super::stop_signal::StopSignal;
use super::task::SearchTask;
use crate::puzzle::board::{Move, Problem};
use crate::puzzle::tables::patterns::{Catalogue, Database};

/// After this many nodes, the next iteration is likely to take far longer than sampling does.
const MIN_NODES_TO_SAMPLE: u64 = 300_000;
/// So is one whose bound is this far above the estimate.
const HARD_GAP: usize = 12;
/// The sample is for a bound this much higher, as the later iterations are the ones that count.
const BOUND_LOOKAHEAD: usize = 4;
/// A cheaper iteration is over before the other direction could be sampled.
const MIN_COST_TO_REVERSE: f64 = 2e7;

pub struct TunedSpace<'a> {
    databases: &'a [Arc<Database>],
    problem: Problem,
    chooser: PartChooser<'a>,
    first: CatalogueSpace<'a>,
    sampled: OnceLock<Sampled<'a>>,
    /// The search from the goal to the board, if the databases can serve it.
    reverse: OnceLock<Option<Box<TunedSpace<'a>>>>,
}

/// The set of parts that sampling has chosen, and the search with them.
struct Sampled<'a> {
    parts: u64,
    space: CatalogueSpace<'a>,
}

impl<'a> TunedSpace<'a> {
    /// `databases` must be those of the catalogue's patterns, in the same order.
    pub fn new(catalogue: Catalogue, databases: &'a [Arc<Database>], problem: Problem) -> Self {
        let chooser = PartChooser::new(catalogue, databases, &problem);
        let at_once = chooser.catalogue.with_only(chooser.choose_at_once());
        let first = CatalogueSpace::new(&at_once, databases, &problem);
        let (sampled, reverse) = (OnceLock::new(), OnceLock::new());
        TunedSpace { databases, problem, chooser, first, sampled, reverse }
    }

    /// A search that goes on from a bound far above the estimate is hard from the start.
    fn is_hard(&self, bound: usize, stop: &StopSignal<'_>) -> bool {
        self.sampled.get().is_some()
            || stop.nodes() >= MIN_NODES_TO_SAMPLE
            || bound >= self.estimate() + HARD_GAP
    }

    fn sampled(&self, bound: usize) -> &Sampled<'a> {
        self.sampled.get_or_init(|| {
            let parts = self.chooser.choose_by_sampling(bound + BOUND_LOOKAHEAD);
            let catalogue = self.chooser.catalogue.with_only(parts);
            Sampled { parts, space: CatalogueSpace::new(&catalogue, self.databases, &self.problem) }
        })
    }

    fn expected_cost(&self, bound: usize) -> f64 {
        self.chooser.expected_cost(self.sampled(bound).parts, bound)
    }

    fn reverse(&self) -> Option<&TunedSpace<'a>> {
        let make = || {
            let problem = self.problem.reversed();
            let catalogue = self.chooser.catalogue.reused_for(problem.home)?;
            Some(Box::new(TunedSpace::new(catalogue, self.databases, problem)))
        };
        self.reverse.get_or_init(make).as_deref()
    }
}

impl SearchSpace for TunedSpace<'_> {
    const MAX_DEPTH: usize = CatalogueSpace::MAX_DEPTH;

    fn estimate(&self) -> usize {
        self.first.estimate()
    }

    /// The tasks of one iteration may use different parts, as no lower bound cuts off a path.
    fn explore(&self, prefix: &[Move], task: &mut SearchTask<'_>) {
        if self.is_hard(task.bound, task.stop) {
            self.sampled(task.bound).space.explore(prefix, task);
        } else {
            self.first.explore(prefix, task);
        }
    }

    fn quicker_reverse(&self, bound: usize, stop: &StopSignal<'_>) -> Option<&Self> {
        if !self.is_hard(bound, stop) {
            return None;
        }
        let forward_cost = self.expected_cost(bound);
        if forward_cost < MIN_COST_TO_REVERSE {
            return None;
        }
        self.reverse().filter(|reverse| reverse.expected_cost(bound) < forward_cost)
    }
}
