//! A bounded memory of the latest boards that took a search, so that a repeated one takes no other.

use std::sync::Mutex;

use lru::LruCache;

use crate::puzzle::board::{Move, Problem, Shape};
use crate::puzzle::engine::outcome::{Detail, Outcome};

/// So many boards take about 8 MB.
const MAX_BOARDS: usize = 1 << 15;

/// What searches have found out about one board.
#[derive(Clone, Default)]
pub struct Knowledge {
    /// No path is shorter than this. Unless it is zero, it has the parity of the paths.
    pub bound: usize,
    /// The outcome of a search that was not cut short, and how much that was asked to find.
    solved: Option<(Detail, Outcome)>,
}

impl Knowledge {
    pub fn of(outcome: Outcome, detail: Detail) -> Knowledge {
        let bound = outcome.bound().unwrap_or(0) as usize;
        let is_whole = outcome.moves().is_some() && !outcome.has_reached_limit();
        Knowledge { bound, solved: is_whole.then_some((detail, outcome)) }
    }

    pub fn is_solved(&self) -> bool {
        self.solved.is_some()
    }

    /// Takes the outcome out, if it has this detail and is within the ceiling.
    pub fn take_outcome(&mut self, detail: Detail, ceiling: usize) -> Option<Outcome> {
        let is_within = self.bound <= ceiling;
        Some(self.solved.take_if(|(known, _)| *known >= detail && is_within)?.1)
    }

    /// Returns a key by which more knowledge sorts after less.
    fn extent(&self) -> (usize, Option<Detail>) {
        (self.bound, self.solved.as_ref().map(|(detail, _)| *detail))
    }
}

/// A board in standard form. Its order of moves says which of its paths comes first.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    shape: Shape,
    moves: [Move; 4],
    blank: usize,
    labels: Box<[u8]>,
}

impl Key {
    fn of(problem: &Problem) -> Key {
        let Problem { shape, moves, blank, .. } = *problem;
        Key { shape, moves, blank, labels: problem.cells().into() }
    }
}

pub struct Memo(Mutex<LruCache<Key, Knowledge>>);

impl Default for Memo {
    /// It allocates nothing yet, as most runs never search.
    fn default() -> Memo {
        Memo(Mutex::new(LruCache::unbounded()))
    }
}

impl Memo {
    pub fn recall(&self, problem: &Problem) -> Option<Knowledge> {
        let key = Key::of(problem);
        self.0.lock().expect("no search has panicked").get(&key).cloned()
    }

    /// Keeps what is known of a board, unless more is known already.
    pub fn remember(&self, problem: &Problem, knowledge: &Knowledge) {
        let key = Key::of(problem);
        let mut boards = self.0.lock().expect("no search has panicked");
        let known = boards.get_or_insert_mut(key, Knowledge::default);
        if knowledge.extent() > known.extent() {
            known.clone_from(knowledge);
        }
        if boards.len() > MAX_BOARDS {
            boards.pop_lru();
        }
    }
}
