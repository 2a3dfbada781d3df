//! Which entries of a transcript answer which board.

use std::ops::Range;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assignment {
    pub board: u32,
    pub entries: Range<u32>,
}

#[derive(Default)]
pub struct Plan {
    /// They are in the order of their boards. A board has several if it was answered again.
    pub assignments: Vec<Assignment>,
    /// The answers that belong to no board, in the order of the file.
    pub surplus: Vec<Range<u32>>,
    /// The entries that have no claim and are answers all the same, in the order of the file.
    pub stand_ins: Vec<u32>,
    /// An empty line that stands in for an answer is a path of no moves.
    pub has_empty_paths: bool,
    /// Where an empty line follows a count, it is that count's path, as the other counts have theirs.
    pub counts_have_paths: bool,
    /// From this entry on, another plan was as good.
    pub tie_at: Option<u32>,
}

impl Plan {
    pub fn sort(&mut self) {
        self.assignments
            .sort_unstable_by_key(|assignment| (assignment.board, assignment.entries.start));
        self.surplus.sort_unstable_by_key(|entries| entries.start);
        self.stand_ins.sort_unstable();
    }
}
