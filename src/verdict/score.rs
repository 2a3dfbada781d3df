//! The verdicts, and a count of each over a set of answers.

use std::fmt;

/// What an answer is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// An optimal count or path, or a board that is rightly called unsolvable.
    Ok,
    /// Another count, the wrong word on solvability, or a count that is not its path's length.
    Wrong,
    /// A legal path to the goal that is not a shortest one.
    Longer,
    /// A path with a step that cannot be made.
    Illegal,
    /// Legal moves that end elsewhere than at the goal.
    Unfinished,
    /// The board has no answer.
    Missing,
    /// The answer belongs to no board.
    Extra,
    /// Neither a count, a path nor a statement that the board is unsolvable.
    Malformed,
    /// The search reached its time limit, and its bound does not rule the answer out.
    Unknown,
    /// The board itself is malformed.
    Invalid,
    /// The program that was to give the answer ran out of time.
    Timeout,
    /// That program exited with an error, or printed without end.
    Crashed,
    /// That program could not be built.
    Unbuilt,
}

impl Verdict {
    /// Every verdict, in the order in which reports list them.
    pub(crate) const ALL: [Verdict; 13] = {
        use Verdict::*;
        [
            Ok, Wrong, Longer, Illegal, Unfinished, Missing, Extra, Malformed, Unknown, Invalid,
            Timeout, Crashed, Unbuilt,
        ]
    };

    /// What the verdict says about an answer, with nothing from the answer itself.
    pub(crate) fn meaning(self) -> &'static str {
        match self {
            Verdict::Ok => "the answer is right",
            Verdict::Wrong => "the answer is wrong",
            Verdict::Longer => "the path is not a shortest one",
            Verdict::Illegal => "the path makes an illegal move",
            Verdict::Unfinished => "the path does not end at the goal",
            Verdict::Missing => "the answer is missing",
            Verdict::Extra => "there are extra answers",
            Verdict::Malformed => "the answer is malformed",
            Verdict::Unknown => "the answer could not be judged",
            Verdict::Invalid => "the board is malformed",
            Verdict::Timeout => "the program ran out of time",
            Verdict::Crashed => "the program crashed",
            Verdict::Unbuilt => "the program could not be built",
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Verdict::Ok => "ok",
            Verdict::Wrong => "wrong",
            Verdict::Longer => "longer",
            Verdict::Illegal => "illegal",
            Verdict::Unfinished => "unfinished",
            Verdict::Missing => "missing",
            Verdict::Extra => "extra",
            Verdict::Malformed => "malformed",
            Verdict::Unknown => "unknown",
            Verdict::Invalid => "invalid",
            Verdict::Timeout => "timeout",
            Verdict::Crashed => "crashed",
            Verdict::Unbuilt => "unbuilt",
        }
    }
}

/// The word that the command's reports use, such as `ok`.
impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// How often one set of answers got each verdict.
#[derive(Clone, Debug, Default)]
pub struct Score {
    pub boards: u64,
    /// The answers that belong to no board.
    pub surplus: u64,
    /// How many right answers rest on text that a strict reader would refuse.
    pub inferred: u64,
    /// True if some free text could not be read, or has two claims that disagree.
    pub has_unclear_text: bool,
    counts: [u64; Verdict::ALL.len()],
}

impl Score {
    pub fn add_boards(&mut self, verdict: Verdict, boards: u64) {
        self.boards += boards;
        self.counts[verdict as usize] += boards;
    }

    pub fn add_surplus(&mut self, verdict: Verdict) {
        self.surplus += 1;
        self.counts[verdict as usize] += 1;
    }

    pub fn absorb(&mut self, other: &Score) {
        self.boards += other.boards;
        self.surplus += other.surplus;
        self.inferred += other.inferred;
        self.has_unclear_text |= other.has_unclear_text;
        for (count, other) in self.counts.iter_mut().zip(other.counts) {
            *count += other;
        }
    }

    pub fn count(&self, verdict: Verdict) -> u64 {
        self.counts[verdict as usize]
    }

    /// The number of boards that were answered rightly.
    pub fn right(&self) -> u64 {
        self.count(Verdict::Ok)
    }

    /// The number of verdicts: one for each board, and one for each surplus answer.
    pub fn total(&self) -> u64 {
        self.boards + self.surplus
    }

    pub fn is_perfect(&self) -> bool {
        self.right() == self.total()
    }
}
