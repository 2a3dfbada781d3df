//! Where one run of boards ends and the next begins, and whose it is.

use super::boards::{Boards, PuzzleRef};
use super::names::{BoardIndex, Naming};
use crate::syntax::grammar::{ClaimKind, Content, Transcript, are_one_move_apart};

/// A program may have printed nothing for this many boards in a row.
const MOST_PASSED_OVER: usize = 16;
/// No more than this many entries are looked at to see where a run leads, which bounds the work.
const LONGEST_LOOK: usize = 2000;

/// The boards that one answer has shown so far.
#[derive(Clone, Copy, Default)]
pub struct Run<'t> {
    last: &'t [u8],
    /// How many moves it has made since it last showed the start.
    pub moves: usize,
    /// True if it has shown more than the start and the goal.
    has_moved: bool,
    /// True if its last board completes it.
    pub has_arrived: bool,
    /// True if a count, a whole path or the end of a line of several boards has come since its last.
    pub is_closed: bool,
}

impl<'t> Run<'t> {
    /// Returns `run` with one more board. `is_named_goal` if the text introduces that as the goal.
    pub fn with(
        run: Option<Run<'t>>,
        board: &'t [u8],
        puzzle: PuzzleRef<'_>,
        is_named_goal: bool,
    ) -> Run<'t> {
        let PuzzleRef { shape, start, goal, .. } = puzzle;
        let run = run.unwrap_or(Run { last: start, ..Run::default() });
        let is_step = are_one_move_apart(shape, run.last, board);
        let has_moved = run.has_moved || (board != start && board != goal);
        let arrives = is_step && (has_moved || !is_named_goal);
        Run {
            last: board,
            moves: if board == start { 0 } else { run.moves + usize::from(is_step) },
            has_moved,
            has_arrived: board == goal && (arrives || start == goal || run.has_arrived),
            is_closed: false,
        }
    }

    /// True if it does more than repeat the question.
    pub fn is_answer(&self) -> bool {
        self.has_moved || self.has_arrived
    }
}

/// Where the grouping stands when it meets a board.
#[derive(Clone, Copy)]
pub struct Position {
    /// The entry that shows the board.
    pub entry: usize,
    /// The board that the open answer, or else the next one, seems to be for.
    pub due: usize,
    /// The lines of text since an answer last named its board, each of which may be a failed answer.
    pub texts: usize,
}

/// The board with which a file's runs begin.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Opening {
    Start,
    FirstStep,
    Goal,
}

/// Knows which boards the runs of a transcript are for.
pub struct RunFinder<'a> {
    transcript: &'a Transcript,
    boards: Boards<'a>,
    index: BoardIndex<'a>,
    opening: Opening,
    /// True if an answer's boards come before its claims.
    pub boards_lead: bool,
    /// True if nearly every board is a question with its answer after it, so that none is a run.
    pub only_echoes: bool,
    is_in_order: bool,
}

impl<'a> RunFinder<'a> {
    /// There is none if the transcript shows no boards, or none is asked.
    pub fn new(transcript: &'a Transcript, boards: Boards<'a>) -> Option<RunFinder<'a>> {
        let first = transcript.entries.iter().position(|entry| !entry.boards.is_empty())?;
        let PuzzleRef { shape, goal, .. } = boards.get(0)?;
        let mut index = BoardIndex::new(boards, Naming::Cells);
        let shown = || transcript.entries.iter().flat_map(|entry| transcript.boards_of(entry));
        let pairs = || [goal].into_iter().chain(shown()).zip(shown());
        let steps = || pairs().skip(1).filter(|(from, to)| are_one_move_apart(shape, from, to));
        let (leaving, arriving) =
            (steps().filter(|step| step.0 == goal), steps().filter(|step| step.1 == goal));
        let openings = || pairs().filter(|&(from, to)| from == goal && to != goal);
        let starts =
            openings().filter(|(_, board)| index.find(board, usize::MAX).is_some()).count();
        let showing =
            (0..transcript.entries.len()).filter(|&at| !transcript.entries[at].boards.is_empty());
        let answered = showing.filter(|&at| claim_after(transcript, at).is_some()).count();
        let spare_goals =
            shown().filter(|&board| board == goal).count().saturating_sub(boards.solved());
        let only_echoes = spare_goals == 0 && 4 * answered >= 3 * shown().count();
        let opening = match () {
            _ if only_echoes => Opening::Start,
            _ if leaving.count() > arriving.count() && 2 * starts <= openings().count() => {
                Opening::Goal
            }
            _ if 2 * starts < openings().count() => Opening::FirstStep,
            _ => Opening::Start,
        };
        // A count of 0 above another board than the goal is an answer that shows none.
        let above =
            transcript.entries[..first].iter().rfind(|entry| entry.line.claim_kind().is_some());
        let boards_lead = match above.map(|entry| entry.line.content) {
            Some(Content::Claims { kind: ClaimKind::Unsolvable | ClaimKind::Failure, .. })
            | None => true,
            Some(content) => {
                content == Content::Claims { kind: ClaimKind::Count, moves: 0 }
                    && shown().next() != Some(goal)
            }
        };
        Some(RunFinder {
            transcript,
            boards,
            index,
            opening,
            boards_lead,
            only_echoes,
            is_in_order: true,
        })
    }

    /// Notes that an answer is for this board, where the one at `due` was expected.
    pub fn take(&mut self, board: usize, due: usize) {
        self.is_in_order &= board + 1 >= due;
        self.index.is_answered[board] = true;
    }

    /// Returns the board whose answer begins with `shown`, where the one at `due` is expected.
    pub fn owner(&mut self, shown: &[u8], at: Position) -> Option<usize> {
        let near = |reach: usize, is_first: &dyn Fn(PuzzleRef<'_>) -> bool| {
            let mut near = at.due..=at.due + reach.min(MOST_PASSED_OVER);
            near.find(|&board| {
                self.boards.get(board).is_some_and(is_first) && !self.index.is_answered[board]
            })
        };
        let starts = |puzzle: PuzzleRef<'_>| puzzle.start == shown;
        let steps = |puzzle: PuzzleRef<'_>| are_one_move_apart(puzzle.shape, puzzle.start, shown);
        let is_goal = self
            .boards
            .get(at.due)
            .or(self.boards.get(0))
            .is_some_and(|puzzle| puzzle.goal == shown);
        match self.opening {
            Opening::Goal => None,
            Opening::FirstStep if is_goal => {
                near(at.texts, &|puzzle| starts(puzzle) || steps(puzzle))
            }
            Opening::FirstStep => near(0, &starts).or_else(|| near(MOST_PASSED_OVER, &steps)),
            // A goal may be anybody's echo, so by itself it names only a solved board that is near.
            Opening::Start if is_goal && !self.only_echoes => near(at.texts + 1, &starts),
            Opening::Start => {
                near(at.texts + 1, &starts).or_else(|| self.index.find(shown, at.due))
            }
        }
    }

    /// True if `shown` begins another answer than the one that has made `run`. `has_claim` if that
    /// answer has any.
    pub fn ends_before(
        &mut self,
        run: &Run<'_>,
        has_claim: bool,
        shown: &[u8],
        at: Position,
    ) -> bool {
        let Some(PuzzleRef { shape, start, goal, .. }) = self.boards.get(at.due) else {
            return run.is_closed;
        };
        if self.opening == Opening::Goal {
            return shown == goal;
        }
        let is_step = are_one_move_apart(shape, run.last, shown);
        let is_echo = shown == start || shown == goal;
        let other = self.owner(shown, Position { due: at.due + 1, ..at });
        let other = other.filter(|&board| !self.index.is_answered[board]);
        let is_again = self.shown_after(at.entry).next().is_some_and(|(next, _)| next == shown);
        let is_counted = claim_after(self.transcript, at.entry)
            .is_some_and(|moves| moves > 0 && usize::from(moves) == run.moves);
        let may_be_own = is_echo || are_one_move_apart(shape, start, shown);
        let goes_on = (is_step && !run.has_arrived) || (shown == goal && is_counted);
        match other {
            _ if self.boards_lead && self.only_echoes => has_claim || !is_echo,
            // Where claims lead, it is the next claim that ends a run.
            _ if !self.boards_lead && has_claim && (is_step || is_echo) => false,
            // After a mere echo, a board that fits both answers is the next one's only if it is an echo too.
            Some(board) if !run.is_answer() && may_be_own => {
                let is_near = board <= at.due + 1 + at.texts;
                has_claim && is_near && self.is_lone(shown, at) && (run.is_closed || !is_again)
            }
            _ if !run.is_closed && goes_on => false,
            Some(_) if run.is_closed || !self.is_in_order => true,
            // A run may pass through the start of a board that is asked much later.
            Some(board) if is_step && board > at.due + 2 + at.texts => false,
            Some(board) => !self.is_too_early(board, shown, run.moves > 0 || !is_step, at),
            None if is_echo => run.is_closed && is_again && self.boards_lead,
            None => run.has_arrived && !is_step && self.boards_lead,
        }
    }

    /// True if the answer to `board`, or to one before it, is still to come after the run that goes
    /// on from `shown`. Then that is a part of the open answer, which passes through `board`'s start.
    /// `may_be_lost` if the answer after `board`'s may have been left out.
    fn is_too_early(&self, board: usize, shown: &[u8], may_be_lost: bool, at: Position) -> bool {
        let PuzzleRef { shape, goal, .. } = self.boards.get(board).expect("it has been found");
        let mut last = shown;
        let opening = self.shown_after(at.entry).find(|&(next, _)| {
            let last = std::mem::replace(&mut last, next);
            last == goal || !are_one_move_apart(shape, last, next)
        });
        let Some((opening, lines)) = opening else { return false };
        let starts = |board: usize| self.boards.get(board).is_some_and(|it| it.start == opening);
        let mut later = board + 1..=board + 1 + lines + usize::from(may_be_lost);
        !later.any(starts) && (at.due + 1..=board).take(MOST_PASSED_OVER).any(starts)
    }

    /// Returns the boards that are shown after an entry's first, each with the number of lines before
    /// it that could be an answer without boards.
    fn shown_after(&self, entry: usize) -> impl Iterator<Item = (&'a [u8], usize)> + use<'a> {
        let (transcript, mut lines) = (self.transcript, 0);
        let boards = transcript.entries[entry..].iter().take(LONGEST_LOOK).flat_map(move |entry| {
            let is_step = matches!(entry.line.claim_kind(), Some(ClaimKind::Step));
            lines += usize::from(entry.line.content != Content::Empty && !is_step);
            transcript.boards_of(entry).map(move |board| (board, lines))
        });
        boards.skip(1)
    }

    /// True if the board at `at` stands by itself, as an echo does.
    pub fn is_lone(&self, shown: &[u8], at: Position) -> bool {
        let shapes = self.boards.get(at.due).map(|puzzle| puzzle.shape);
        let next = shapes.zip(self.shown_after(at.entry).next());
        claim_after(self.transcript, at.entry).is_some()
            || !next.is_some_and(|(shape, (next, _))| are_one_move_apart(shape, shown, next))
    }
}

/// Returns the length in the first claim on or after an entry with one board, unless that is a step
/// or another board comes first.
fn claim_after(transcript: &Transcript, entry: usize) -> Option<u16> {
    let later = transcript.entries[entry..].iter().enumerate().take(LONGEST_LOOK);
    let mut own = later.take_while(|(at, later)| later.boards.len() == usize::from(*at == 0));
    own.find_map(|(_, later)| match later.line.content {
        Content::Claims { kind, moves } if kind != ClaimKind::Step => Some(moves),
        _ => None,
    })
}
