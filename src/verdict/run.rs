//! The moves that a sequence of boards shows.

use crate::puzzle::board::{Board, Move};
use crate::syntax::answer::Answer;
use crate::syntax::grammar::{are_one_move_apart, move_between};

pub struct Run {
    /// The blank's moves from the start, as far as each board is one move from the last.
    pub moves: Vec<Move>,
    /// A board follows those that is not one move away.
    pub jumps: bool,
}

/// The run that an answer's boards make. There is none if they only echo the question beside
/// another claim.
pub fn run_of(answer: &Answer, start: &Board, goal: &Board) -> Option<Run> {
    if answer.boards.is_empty() {
        return None;
    }
    let shape = start.shape();
    let (start, goal) = (start.cells(), goal.cells());
    let all: Vec<&[u8]> = answer.boards.iter().map(|board| &**board).collect();
    let is_one_move = are_one_move_apart(shape, start, goal);
    let mut boards = &all[..];

    let is_question = |pair: &[&[u8]]| pair == [start, goal] || pair == [goal, start];
    // One move from the goal, the start and then the goal may just as well begin a longer run.
    let echo_is_plain = !is_one_move || answer.introduces_goal;
    if boards.len() > 2 && is_question(&boards[..2]) && echo_is_plain {
        boards = &boards[2..];
    }
    if !is_one_move
        && boards.len() > 2
        && is_question(&boards[boards.len() - 2..])
        && boards[boards.len() - 3] == goal
    {
        boards = &boards[..boards.len() - 2];
    }
    while matches!(boards, [first, second, ..] if first == second && (*first == start || *first == goal))
    {
        boards = &boards[1..];
    }
    while matches!(boards, [.., before, last] if before == last && *last == goal) {
        boards = &boards[..boards.len() - 1];
    }

    let mut boards = boards.to_vec();
    if boards[0] == goal && boards[boards.len() - 1] != goal {
        boards.reverse();
    }
    let only_echoes =
        boards.len() <= 2 && boards.iter().all(|&board| board == start || board == goal);
    let is_whole_run = boards[boards.len() - 1] == goal && (is_one_move || start == goal);
    let has_other_claims = !answer.claims.is_empty() || !answer.paths().is_empty();
    if only_echoes && has_other_claims && !(is_whole_run && answer.paths().is_empty()) {
        return None;
    }
    if boards[0] != start {
        boards.insert(0, start);
    }
    let moves: Vec<Move> =
        boards.windows(2).map_while(|pair| move_between(shape, pair[0], pair[1])).collect();
    Some(Run { jumps: moves.len() + 1 < boards.len(), moves })
}
