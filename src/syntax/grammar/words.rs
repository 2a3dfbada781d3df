//! The words that the grammar knows. All are in lower case, and match in any case.

use crate::syntax::text;

pub struct Words {
    pub list: &'static [&'static str],
    /// For each first letter, a bit for each length. This rules out most words without a search.
    lengths: [u32; 32],
}

impl Words {
    pub const fn new(list: &'static [&'static str]) -> Words {
        let mut lengths = [0; 32];
        let mut at = 0;
        while at < list.len() {
            let word = list[at].as_bytes();
            lengths[word[0] as usize % 32] |= 1 << (word.len() % 32);
            at += 1;
        }
        Words { list, lengths }
    }

    #[inline]
    pub fn contains(&self, word: &[u8]) -> bool {
        let Some(&first) = word.first() else { return false };
        // A letter's two cases are 32 apart, so they share an entry.
        self.lengths[usize::from(first) % 32] & (1 << (word.len() % 32)) != 0
            && self.list.iter().any(|known| word.eq_ignore_ascii_case(known.as_bytes()))
    }
}

/// With a number, these are a board's label.
pub const LABELS: Words = Words::new(&[
    "case", "test", "puzzle", "board", "problem", "run", "instance", "testcase", "input",
    "example", "sample", "question", "q",
]);
/// The extensions by which a word at the start of a line is the name of a board's file.
pub const BOARD_FILES: Words = Words::new(&["txt", "in", "dat", "csv", "puz", "input", "out"]);

/// A number that is tied to one of these is a count.
pub const COUNTS: Words = Words::new(&[
    "moves", "steps", "length", "cost", "depth", "distance", "optimal", "answer", "result",
]);
/// These tie a number only as the last word of a caption, as in `Solution = 57`.
pub const COUNT_CAPTIONS: Words = Words::new(&["solution", "path", "output"]);
/// These follow a count.
pub const UNITS: Words = Words::new(&["moves", "steps", "move", "step"]);
/// These may stand between a count's word and its number, or between the number and its unit.
pub const LINKS: Words = Words::new(&[
    "is", "was", "of", "the", "a", "equals", "to", "taken", "needed", "required", "used", "made",
    "goal", "solution", "path", "in", "takes", "took", "with", "after", "needs", "total",
    "optimal",
]);
/// These make a number the measure of something else.
pub const MEASURES: Words = Words::new(&[
    "node",
    "nodes",
    "state",
    "states",
    "expansions",
    "iterations",
    "inversions",
    "solutions",
    "boards",
    "puzzles",
    "cases",
    "s",
    "ms",
    "us",
    "ns",
    "sec",
    "secs",
    "second",
    "seconds",
    "milliseconds",
    "bytes",
    "kb",
    "mb",
    "gb",
    "expanded",
    "explored",
    "visited",
    "generated",
]);
/// With one of these, a clause is about the search, an estimate or a prompt, and not the answer.
pub const ASIDES: Words = Words::new(&[
    "max",
    "maximum",
    "deepest",
    "average",
    "avg",
    "mean",
    "median",
    "limit",
    "bound",
    "threshold",
    "cutoff",
    "estimate",
    "estimated",
    "heuristic",
    "manhattan",
    "hamming",
    "euclidean",
    "misplaced",
    "time",
    "runtime",
    "memory",
    "queue",
    "frontier",
    "fringe",
    "per",
    "current",
    "searching",
    "trying",
    "checking",
    "expanding",
    "scramble",
    "scrambled",
    "shuffle",
    "shuffled",
    "shuffling",
    "enter",
    "choose",
    "valid",
    "legal",
    "available",
    "remaining",
    "code",
    "file",
    "function",
    "calls",
]);
/// With one of these, a clause states no count.
pub const HEDGES: Words = Words::new(&["not", "cannot", "no", "within", "than", "most"]);

/// What follows one of these is a path, if it can be.
pub const PATHS: Words = Words::new(&[
    "path",
    "move",
    "moves",
    "solution",
    "action",
    "actions",
    "step",
    "steps",
    "answer",
    "result",
    "plan",
    "sequence",
    "direction",
    "directions",
    "route",
    "output",
    "operator",
]);
/// English words that are spelled with the letters of moves alone.
pub const NOT_PATHS: Words = Words::new(&["url", "dud", "dull", "lull", "ddl", "dll", "lru"]);
/// With a direction, one of these makes a line one move.
pub const MOVING: Words = Words::new(&[
    "move",
    "moved",
    "moves",
    "moving",
    "slide",
    "step",
    "action",
    "operator",
    "direction",
    "go",
    "blank",
]);
/// These may stand in such a line too.
pub const MOVED_THINGS: Words = Words::new(&["the", "tile", "space", "empty", "to", "taken"]);

/// A line that is one of these holds a board's place and answers nothing.
pub const FAILURES: Words = Words::new(&[
    "none",
    "null",
    "nil",
    "nan",
    "na",
    "n/a",
    "?",
    "timeout",
    "time out",
    "timed out",
]);
/// A spreadsheet's errors start with `#` and one of these.
pub const SPREADSHEET_ERRORS: Words = Words::new(&[
    "n/a", "ref!", "value!", "name?", "num!", "div/0!", "null!", "spill!", "calc!", "error!",
]);
/// One of these makes a line an error message.
pub const ERRORS: Words = Words::new(&[
    "error",
    "exception",
    "traceback",
    "panic",
    "panicked",
    "fatal",
    "assert",
    "assertion",
    "segmentation",
    "crash",
    "crashed",
    "killed",
    "aborted",
    "warning",
    "bug",
]);
/// A line that starts with one of these comes from a log.
pub const LOG_LEVELS: Words =
    Words::new(&["debug", "info", "trace", "log", "warn", "warning", "note"]);
/// These introduce an echo of the goal.
pub const GOALS: Words = Words::new(&["goal", "target", "final", "end"]);

/// Whether a column's name or a caption says nothing that makes it about something else.
pub fn names_the_answer(name: &[u8]) -> bool {
    !text::has_word(name, ASIDES.list) && !text::has_word(name, MEASURES.list)
}
