//! Where one run of boards ends and the next begins.

use super::board_list::{Boards, PuzzleRef};
use crate::syntax::grammar::are_one_move_apart;

/// A run is looked for among this many boards after the one that is due, since a program may have
/// printed nothing for some.
pub const MOST_PASSED_OVER: usize = 16;

/// The boards that one answer has shown so far.
#[derive(Default)]
pub struct OpenRun<'t> {
    boards: Vec<&'t [u8]>,
    /// The answer has made a claim since its last board.
    pub has_claim_since: bool,
    /// The lines of other text since its last board, each of which may be a failed answer.
    pub texts_since: usize,
}

impl<'t> OpenRun<'t> {
    pub fn is_empty(&self) -> bool {
        self.boards.is_empty()
    }

    pub fn push(&mut self, board: &'t [u8]) {
        self.boards.push(board);
        self.has_claim_since = false;
        self.texts_since = 0;
    }

    /// Whether it has only repeated the question.
    pub fn is_echo(&self, subject: Option<PuzzleRef<'_>>) -> bool {
        subject.is_some_and(|subject| {
            !self.is_complete(subject)
                && self.boards.iter().all(|&board| board == subject.start || board == subject.goal)
        })
    }

    /// The moves that it shows, if it has just arrived at the goal.
    pub fn moves_to_goal(&self, subject: PuzzleRef<'_>) -> Option<usize> {
        if !self.is_complete(subject) {
            return None;
        }
        match self.boards.iter().rposition(|&board| board == subject.start) {
            Some(start) if !self.is_backwards(subject) => Some(self.boards.len() - 1 - start),
            Some(start) => Some(start),
            None => Some(self.boards.len()),
        }
    }

    fn is_backwards(&self, subject: PuzzleRef<'_>) -> bool {
        let [first, second, ..] = self.boards[..] else { return false };
        !subject.is_solved()
            && first == subject.goal
            && are_one_move_apart(subject.shape, first, second)
    }

    /// Whether `board` is the next step of a run that was announced to have more `moves` than it has.
    pub fn owes(&self, board: &[u8], moves: usize, subject: PuzzleRef<'_>) -> bool {
        let is_step = |last: &&[u8]| are_one_move_apart(subject.shape, last, board);
        !self.has_claim_since
            && self.moves_to_goal(subject).is_some_and(|shown| shown < moves)
            && self.boards.last().is_some_and(is_step)
    }

    fn omits_start(&self, subject: PuzzleRef<'_>) -> bool {
        !self.boards.contains(&subject.start)
    }

    fn is_complete(&self, subject: PuzzleRef<'_>) -> bool {
        let PuzzleRef { shape, start, goal, .. } = subject;
        let is_step = |from: &[u8], to: &[u8]| are_one_move_apart(shape, from, to);
        match self.boards[..] {
            [] => false,
            [only] => only == goal && (start == goal || is_step(start, goal)),
            [.., last] if self.is_backwards(subject) && last != goal => {
                last == start || is_step(last, start)
            }
            [.., before, last] => last == goal && (before == goal || is_step(before, last)),
        }
    }

    /// Whether `board` is the first of another answer than this one, which is for board `due`.
    pub fn ends_before(&self, board: &[u8], boards: Boards<'_>, due: usize) -> bool {
        let Some(subject) = boards.get(due) else {
            return false;
        };
        let last = self.boards[self.boards.len() - 1];
        let is_step = are_one_move_apart(subject.shape, last, board);
        let is_later_start = |passed_over: usize| {
            let later = (due + 1..=due + 1 + passed_over).map_while(|index| boards.get(index));
            later.into_iter().any(|later| {
                board == later.start
                    || (self.omits_start(subject)
                        && are_one_move_apart(later.shape, later.start, board))
            })
        };
        let is_next_goal = boards.get(due + 1).is_some_and(|next| board == next.goal);
        if self.is_complete(subject) {
            let begins_backwards =
                is_next_goal && (self.is_backwards(subject) || board != subject.goal);
            // One move past the goal is still this run, unless it is the very next board's start.
            let passed_over = if is_step || board == last {
                self.texts_since
            } else {
                self.texts_since + MOST_PASSED_OVER
            };
            let is_other_style = !is_step
                && board != last
                && find_run(board, boards, due + 1, self.texts_since).is_some()
                && board != subject.start;
            return begins_backwards || is_later_start(passed_over) || is_other_style;
        }
        if self.is_echo(Some(subject)) {
            let is_own = begins_run_of(board, subject);
            let is_next_echo = self.has_claim_since
                && (is_later_start(self.texts_since)
                    || (is_next_goal && self.boards[0] == subject.goal));
            return is_next_echo
                || (!is_own && find_run(board, boards, due + 1, self.texts_since).is_some());
        }
        !is_step
            && (is_later_start(self.texts_since) || (is_next_goal && self.is_backwards(subject)))
    }
}

/// Whether a run or an echo for this subject can begin with `board`.
pub fn begins_run_of(board: &[u8], subject: PuzzleRef<'_>) -> bool {
    board == subject.start
        || board == subject.goal
        || are_one_move_apart(subject.shape, subject.start, board)
}

/// The board, from `due` on, whose run `board` begins. A goal begins anybody's, and so names none.
pub fn find_run(board: &[u8], boards: Boards<'_>, due: usize, failures: usize) -> Option<usize> {
    let is_start = |index: &usize| boards.get(*index).is_some_and(|subject| board == subject.start);
    let is_first_step = |index: &usize| {
        boards.get(*index).is_some_and(|subject| {
            board != subject.goal && are_one_move_apart(subject.shape, subject.start, board)
        })
    };
    let near = due..=due + failures.min(boards.len()) + MOST_PASSED_OVER;
    if boards.get(due).is_some_and(|subject| board == subject.goal && !subject.is_solved()) {
        return None;
    }
    if is_start(&due) || (is_first_step(&due) && failures == 0) {
        return Some(due);
    }
    near.clone().find(is_start).or_else(|| near.clone().find(is_first_step))
}
