//! Whether a line starts an answer or goes on with one, for the streaming and the held path alike.

use crate::syntax::grammar::{ClaimKind, Content, Line};

/// What the answers so far have shown about the file.
#[derive(Clone, Copy, Default)]
pub struct SeenSoFar {
    pub answers: u64,
    pub has_counts: bool,
    pub has_paths: bool,
    /// True if two paths of several moves have stood on lines next to each other. Then a lone move
    /// is a path too, and an empty line is no mere spacing.
    pub has_close_paths: bool,
    /// True if paths of steps begin with a line such as `Move: None`.
    pub has_openers: bool,
    /// The number that the next label should have, if the answers so far were numbered in order.
    pub next_number: Option<u32>,
    /// True if a label is a board's key rather than its place.
    pub are_labels_keys: bool,
    /// The wording with which the answers of several lines begin.
    pub first_wording: Option<u32>,
}

impl SeenSoFar {
    #[inline]
    pub fn learn(&mut self, line: &Line, next: Option<&Line>) {
        let kind = line.claim_kind();
        self.has_counts |= kind == Some(ClaimKind::Count);
        self.has_paths |= matches!(kind, Some(ClaimKind::Path | ClaimKind::Step));
        self.has_openers |= line.content == Content::Claims { kind: ClaimKind::Step, moves: 0 };
        self.has_close_paths |= kind == Some(ClaimKind::Path)
            && next.is_some_and(|next| next.claim_kind() == kind && next.wording == line.wording);
    }
}

/// How a line with a claim stands to the answer before it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Link {
    Starts,
    MayContinue,
    Continues,
}

/// The claims of the answer that is being gathered.
#[derive(Clone, Copy, Default)]
pub struct OpenClaims {
    /// The wordings of its first lines, each once.
    pub wordings: [u32; 6],
    pub lines: usize,
    pub last: Option<ClaimKind>,
    /// The length that its first count or whole path states.
    pub length: Option<usize>,
    pub steps: usize,
    /// True if an empty line or a heading has come since its last claim.
    pub has_gap: bool,
}

impl OpenClaims {
    #[inline]
    pub fn add(&mut self, line: &Line) {
        let Content::Claims { kind, moves } = line.content else { return };
        match kind {
            ClaimKind::Count | ClaimKind::Path => _ = self.length.get_or_insert(moves.into()),
            ClaimKind::Step => self.steps += usize::from(moves),
            _ => {}
        }
        if !self.has_wording(line) && self.lines < self.wordings.len() {
            self.wordings[self.lines] = line.wording;
            self.lines += 1;
        }
        // What only repeats that there is no solution leaves the answer a statement of that.
        if self.last != Some(ClaimKind::Unsolvable) || moves > 0 {
            self.last = Some(kind);
        }
        self.has_gap = false;
    }

    #[inline]
    fn has_wording(&self, line: &Line) -> bool {
        self.wordings[..self.lines].contains(&line.wording)
    }

    /// `is_solved` tells it of the board that these claims are for, and of the next one.
    #[inline]
    pub fn link(
        &self,
        line: &Line,
        seen: &SeenSoFar,
        is_strict: bool,
        is_solved: [bool; 2],
    ) -> Link {
        use ClaimKind::{Count, Failure, Path, Step, Unreadable, Unsolvable};
        let (Some(last), Content::Claims { kind, moves }) = (self.last, line.content) else {
            return Link::Continues;
        };
        let has_no_moves = self.steps == 0 && self.length.is_none_or(|length| length == 0);
        let may_continue = match (last, kind) {
            (Count, Path | Step | Unreadable) if is_strict => {
                self.lines == 1
                    && !self.has_wording(line)
                    && !(is_solved[0] && has_no_moves && moves > 0)
            }
            _ if is_strict => false,
            // A `None` may come before a path's first move.
            (Step | Failure, Step) => {
                !self.has_gap
                    && !seen.has_close_paths
                    && (last == Step || (self.lines == 1 && moves > 0))
            }
            (Failure, _) | (_, Failure) => false,
            _ if self.has_wording(line) || seen.first_wording == Some(line.wording) => false,
            (_, Step) if self.steps > 0 => false,
            // Some say "unsolvable" in several ways, or beside a path of no moves.
            (Unsolvable, Path) => moves == 0 && !is_solved[1],
            (Unsolvable, Unsolvable | Unreadable) | (Path | Unreadable, Unsolvable) => {
                has_no_moves && !is_solved[0]
            }
            (Unsolvable, _) | (_, Unsolvable) => false,
            // A solved board's empty path cannot be seen, so the next path is the next board's.
            _ => !(is_solved[0] && self.length == Some(0) && moves > 0),
        };
        if may_continue { Link::MayContinue } else { Link::Starts }
    }
}
