//! The words that the grammar knows. All are in lower case, and match in any case.

use crate::syntax::text;

/// A set of words, written with a space between each two.
pub struct Words {
    list: &'static str,
    /// A bit for each word's `Bucket`. This rules out most other words without a search.
    buckets: [u64; 4],
}

/// A hash of a word's length and its outer letters, in either case.
#[derive(Clone, Copy, Debug)]
pub struct Bucket(u8);

impl Bucket {
    #[inline]
    pub const fn of(word: &[u8]) -> Bucket {
        let (&[first, ..], &[.., last]) = (word, word) else { return Bucket(0) };
        // A letter's two cases are 32 apart.
        Bucket(((first as usize % 32) * 37 + (last as usize % 32) * 11 + word.len() * 83) as u8)
    }
}

impl Words {
    pub const fn new(list: &'static str) -> Words {
        let (mut buckets, mut rest, mut len) = ([0; 4], list.as_bytes(), 0);
        while !rest.is_empty() {
            len += 1;
            if len == rest.len() || rest[len] == b' ' {
                let (word, after) = rest.split_at(len);
                let Bucket(bucket) = Bucket::of(word);
                buckets[bucket as usize / 64] |= 1 << (bucket % 64);
                (rest, len) = (after.trim_ascii_start(), 0);
            }
        }
        Words { list, buckets }
    }

    /// Returns the word's place in the set.
    #[inline]
    pub fn position(&self, word: &[u8]) -> Option<usize> {
        self.position_in(Bucket::of(word), word)
    }

    /// Does what `position` does, for a caller that has the word's bucket at hand.
    #[inline(always)]
    pub fn position_in(&self, Bucket(bucket): Bucket, word: &[u8]) -> Option<usize> {
        let may_have_it = self.buckets[usize::from(bucket / 64)] >> (bucket % 64) & 1 == 1;
        if may_have_it { self.search(word) } else { None }
    }

    #[inline(never)]
    fn search(&self, word: &[u8]) -> Option<usize> {
        let mut known = self.list.as_bytes().split(|&byte| byte == b' ');
        known.position(|known| word.eq_ignore_ascii_case(known))
    }

    #[inline]
    pub fn contains(&self, word: &[u8]) -> bool {
        self.position(word).is_some()
    }
}

/// The words that make a number after them a board's label.
pub const LABELS: Words = Words::new(
    "case test puzzle board problem run instance testcase input example sample question q",
);
/// The extensions by which a word at the start of a line is the name of a board's file.
pub const BOARD_FILES: Words = Words::new("txt in dat csv puz input out");
/// The words that introduce an echo of the goal.
pub const GOALS: Words = Words::new("goal target final end");

/// The words that make a number a count.
pub const COUNTS: Words =
    Words::new("moves steps length cost depth distance optimal answer result");
/// The words that do so only at the end of a caption, as in `Solution = 57`.
pub const COUNT_CAPTIONS: Words = Words::new("solution path output");
/// The units of a count.
pub const UNITS: Words = Words::new("moves steps move step");
/// The units of all that is no count.
pub const MEASURES: Words = Words::new(
    "node nodes state states expansions iterations inversions solutions boards puzzles cases s ms \
     us ns sec secs second seconds milliseconds bytes kb mb gb expanded explored visited generated",
);
/// The words that may stand between a count's word and its number.
pub const LINKS: Words = Words::new(
    "is was of the a equals to taken needed required used made goal solution path in takes took \
     with after needs total optimal",
);
/// The words that hide a number if they are in its own caption, as in `Depth limit: 30`.
pub const QUALIFIERS: Words = Words::new(
    "max maximum deepest limit bound threshold cutoff estimate estimated estimates heuristic \
     manhattan hamming euclidean misplaced time timeout runtime memory queue frontier fringe \
     current remaining error failed",
);
/// The words that make `moves` the choices on a board, and not its solution.
pub const CHOICES: Words = Words::new("valid legal available possible remaining current");
/// The words at which a number's own phrase begins, in a sentence.
pub const PHRASE_STARTS: Words = Words::new(
    "the a an and it in with by for using after took takes needs needed requires required found \
     finds gives has solved",
);
/// The words that make their clause one about something else than the answer.
pub const OTHER_TOPICS: Words = Words::new(
    "average avg mean median per searching trying expanding scramble scrambled shuffle shuffled \
     shuffling enter choose code file function calls",
);
/// The words that make the number after them a rough one.
pub const ROUGHLY: Words =
    Words::new("within than least most about around approximately roughly under over");
/// The words that offer another answer.
pub const ALTERNATIVES: Words =
    Words::new("or to and but vs else maybe perhaps possibly rather actually");

/// The words that introduce a path.
pub const PATHS: Words = Words::new(
    "path move moves solution action actions step steps answer result plan sequence direction \
     directions route output operator",
);
/// The captions whose value is malformed unless it is a path or a count.
pub const PATH_CAPTIONS: Words =
    Words::new("path moves solution actions steps plan sequence directions route");
/// The captions whose value is a whole path, even if it is one move.
pub const WHOLE_PATHS: Words = Words::new("path solution answer plan sequence route");
/// The captions whose value is one step of a path.
pub const STEP_CAPTIONS: Words = Words::new("move action operator");
/// The words that may come before a path's first move, and after its last.
pub const OPENERS: Words = Words::new("none null start");
pub const CLOSERS: Words = Words::new("done goal end");
/// The words that may stand between two moves.
pub const FILLERS: Words = Words::new("move slide tile then and");
/// The words that report a success, and so are no damaged path.
pub const SUCCESSES: Words = Words::new("solved found optimal success goal solution exists below");
/// English words that are spelled like a path, or nearly so.
pub const NOT_PATHS: Words = Words::new(
    "url dud dull lull ddl dll lru run err red old add our do or id us full null rule dual",
);
/// The words that make a line with a direction one move, and those that may stand in it too.
pub const MOVING: Words =
    Words::new("move moved moves moving slide step action operator direction go blank");
pub const MOVED_THINGS: Words = Words::new("the tile space empty to taken");

/// The texts that stand for a value that is not there.
pub const NO_VALUES: Words = Words::new("none null nil nan na n/a ? timeout");
/// The words that report that a program broke down or gave up.
pub const BREAKDOWNS: Words = Words::new(
    "error exception traceback panic panicked fatal assert assertion segmentation segfault crash \
     crashed killed aborted timeout timed exceeded overflow interrupted cancelled abandoned stuck",
);
/// The words that report a search without a result, which may be because there is none.
pub const FAILURES: Words = Words::new("fail fails failed failure unable unsolved incomplete");
/// The words that do so unless their clause reports a success.
pub const STOPS: Words = Words::new("stopped halted terminated quit");
/// The words that make a whole line a note to self.
pub const NOTES: Words = Words::new("todo fixme xxx hack wip reminder");
/// The words that make the rest of a sentence conditional.
pub const CONDITIONS: Words = Words::new("if whether unless suppose assume assuming otherwise");
/// The words that take back the rest of their clause, as a negation does.
pub const HEDGES: Words =
    Words::new("no never nor checking maybe perhaps possibly probably might may should means");

/// Tells whether a column's name says nothing that makes it about something else than the answer.
pub fn names_the_answer(name: &[u8]) -> bool {
    let others = [QUALIFIERS, CHOICES, OTHER_TOPICS, MEASURES];
    !others.iter().flat_map(|words| words.list.split(' ')).any(|word| text::has_word(name, &[word]))
}
