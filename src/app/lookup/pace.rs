//! Decides when to learn a new template.

/// A template is replaced once it has missed this many more rows than it has matched. That is more
/// than the rows at a chunk's end, which no block can take.
const FEWEST_MISSES: usize = 8;
const MOST_MISSES: usize = 8192;
/// A template that has matched this many rows has paid for its learning several times over.
const ROWS_THAT_PAY: usize = 512;
/// After this many more misses than matches, only one row in so many is tried as a block's start.
const MISSES_THAT_DISCOURAGE: usize = 32;

/// Learning costs dozens of rows' time, so each fruitless attempt doubles the wait for the next.
pub struct LearningPace {
    misses: usize,
    misses_before_learning: usize,
    matched_since_learning: usize,
}

impl LearningPace {
    pub fn new() -> LearningPace {
        LearningPace { misses: 0, misses_before_learning: 1, matched_since_learning: 0 }
    }

    pub fn add_matches(&mut self, rows: usize) {
        self.misses = self.misses.saturating_sub(rows);
        self.matched_since_learning = self.matched_since_learning.saturating_add(rows);
        if self.matched_since_learning >= ROWS_THAT_PAY {
            self.misses_before_learning = FEWEST_MISSES;
        }
    }

    /// Counts a row that no block took, and tells whether it is time to learn.
    pub fn add_miss(&mut self) -> bool {
        self.misses += 1;
        self.misses >= self.misses_before_learning
    }

    /// Tells whether the next row is worth trying as the start of a block.
    pub fn expects_block(&self) -> bool {
        self.misses < MISSES_THAT_DISCOURAGE || self.misses.is_multiple_of(MISSES_THAT_DISCOURAGE)
    }

    pub fn add_attempt(&mut self) {
        self.misses = 0;
        self.matched_since_learning = 0;
        self.misses_before_learning = (2 * self.misses_before_learning).min(MOST_MISSES);
    }
}
