//! Follows an answer move by move, whether it is a path or a run of boards.

use crate::puzzle::board::{Board, Move, Notation};
use crate::syntax::answer::{Answer, ShownBoards, Steps};
use crate::syntax::grammar::{are_one_move_apart, move_between};

/// Why a step cannot be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum IllegalStep {
    #[error("leaves the board")]
    LeavesTheBoard,
    #[error("names tile {0}, which is not beside the blank")]
    NotBesideTheBlank(u16),
    #[error("shows a board that is not one move from the last")]
    Jumps,
}

/// How far a path could be played.
pub struct Replay {
    /// How many moves were made.
    pub len: usize,
    /// What was wrong with the step after those, if the path has one.
    pub illegal: Option<IllegalStep>,
}

/// The change of row and of column for each move. A branch on the direction would be mispredicted
/// half the time.
const CHANGES: &[(isize, isize); 4] = &[(1, 0), (0, -1), (0, 1), (-1, 0)];

impl Replay {
    /// Plays `steps` on `board` until one is illegal, and calls `on_move` for each move of the blank.
    #[inline]
    pub fn on(
        board: &mut Board,
        steps: &Steps,
        notation: Notation,
        mut on_move: impl FnMut(Move),
    ) -> Replay {
        let shape = board.shape();
        let mut blank = board.blank();
        let (mut row, mut col) = shape.row_and_col(blank);
        for (len, &written) in steps.directions.iter().enumerate() {
            let step = if notation == Notation::Tile { written.opposite() } else { written };
            let (down, right) = CHANGES[step as usize];
            row = row.wrapping_add_signed(down);
            col = col.wrapping_add_signed(right);
            if row >= shape.rows() || col >= shape.cols() {
                return Replay { len, illegal: Some(IllegalStep::LeavesTheBoard) };
            }
            let next = row * shape.cols() + col;
            board.slide(next, blank);
            blank = next;
            on_move(step);
        }
        for (len, &tile) in steps.tiles.iter().enumerate() {
            let Some((step, next)) = step_towards(board, blank, tile) else {
                return Replay { len, illegal: Some(IllegalStep::NotBesideTheBlank(tile)) };
            };
            board.slide(next, blank);
            blank = next;
            on_move(step);
        }
        Replay { len: steps.len(), illegal: None }
    }

    /// Returns the blank's moves, as far as they are legal.
    pub fn legal_moves(start: &Board, steps: &Steps, notation: Notation) -> Vec<Move> {
        let mut moves = Vec::new();
        Replay::on(&mut start.clone(), steps, notation, |step| moves.push(step));
        moves
    }
}

/// Returns the move that takes the blank to `tile`, and the tile's cell, if the two are neighbours.
fn step_towards(board: &Board, blank: usize, tile: u16) -> Option<(Move, usize)> {
    for step in Move::ALL {
        if let Some(cell) = board.shape().step(blank, step)
            && u16::from(board.cells()[cell]) == tile
        {
            return Some((step, cell));
        }
    }
    None
}

/// The moves that a sequence of boards shows.
pub struct Run {
    /// The blank's moves from the start, as far as each board is one move from the last.
    pub moves: Vec<Move>,
    /// True if the board after those moves is not one move away.
    pub jumps: bool,
}

/// Returns the run that some of an answer's boards make, or `None` if they only echo the question
/// beside another claim.
pub fn run_of(answer: &Answer, shown: &ShownBoards, start: &Board, goal: &Board) -> Option<Run> {
    let shape = start.shape();
    let (start, goal) = (start.cells(), goal.cells());
    let all: Vec<&[u8]> = shown.boards.iter().map(|board| &**board).collect();
    let is_one_move = are_one_move_apart(shape, start, goal);
    let mut boards = &all[..];

    let is_question = |pair: &[&[u8]]| pair == [start, goal] || pair == [goal, start];
    // One move from the goal, the start and then the goal may just as well begin a longer run.
    let echo_is_plain = !is_one_move || shown.introduces_goal;
    if boards.len() > 2 && is_question(&boards[..2]) && echo_is_plain {
        boards = &boards[2..];
    }
    if let [run @ .., last, _, _] = boards
        && !is_one_move
        && *last == goal
        && is_question(&boards[run.len() + 1..])
    {
        boards = &boards[..=run.len()];
    }
    let len = boards.len();
    // Each end of a run may be echoed once. A board that comes more often is standing still.
    if matches!(boards, [first, second, ..] if first == second && (*first == start || *first == goal))
    {
        boards = &boards[1..];
    }
    if matches!(boards, [.., before, last] if before == last && *last == goal && *last != start) {
        boards = &boards[..boards.len() - 1];
    }

    if boards.len() == 1 && len > 2 {
        boards = &all[all.len() - 2..];
    }
    let mut boards = boards.to_vec();
    if *boards.first()? == goal && boards[boards.len() - 1] != goal {
        boards.reverse();
    }
    let only_echoes = matches!(boards[..], [only] if only == start || only == goal)
        || (boards.len() == 2 && is_question(&boards) && start != goal);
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::answer::Claim;
    use Move::{Down, Left, Right, Up};

    fn board(text: &str) -> Board {
        text.parse().unwrap()
    }

    #[test]
    fn every_short_path_is_played_as_single_moves_are() {
        let start = board("1 0 2/3 4 5");
        for word in 0..4usize.pow(5) {
            let path: Vec<Move> = (0..5).map(|at| Move::ALL[(word >> (2 * at)) % 4]).collect();
            let (mut expected, mut tiles) = (start.clone(), Vec::new());
            for &step in &path {
                let Some(next) = expected.moved(step) else { break };
                tiles.push(u16::from(next.cells()[expected.blank()]));
                expected = next;
            }
            let len = tiles.len();
            let illegal = (len < path.len()).then_some(IllegalStep::LeavesTheBoard);
            let opposite = path.iter().map(|step| step.opposite()).collect();
            for (notation, directions, tiles, illegal) in [
                (Notation::Blank, path.clone(), Vec::new(), illegal),
                (Notation::Tile, opposite, Vec::new(), illegal),
                (Notation::Number, Vec::new(), tiles, None),
            ] {
                let (steps, mut end) = (Steps { directions, tiles, line: 1 }, start.clone());
                let replay = Replay::on(&mut end, &steps, notation, |_| {});
                assert_eq!((replay.len, replay.illegal, &end), (len, illegal, &expected));
                assert_eq!(Replay::legal_moves(&start, &steps, notation), path[..len]);
            }
        }
    }

    #[test]
    fn a_tile_must_be_beside_the_blank() {
        // Tile 3 follows the blank in memory but is in the next row, and 257 is 1 as a byte.
        for tile in [3, 4, 0, 6, 257] {
            let steps = Steps { directions: Vec::new(), tiles: vec![1, tile], line: 1 };
            let replay = Replay::on(&mut board("2 0 1/3 4 5"), &steps, Notation::Number, |_| {});
            assert_eq!(
                (replay.len, replay.illegal),
                (1, Some(IllegalStep::NotBesideTheBlank(tile)))
            );
        }
    }

    #[test]
    fn a_run_may_echo_the_question_lack_its_start_or_go_backwards() {
        let [start, middle, goal, aside] =
            ["1 2 3/0 4 5", "1 2 3/4 0 5", "1 2 3/4 5 0", "0 2 3/1 4 5"].map(board);
        let run = |boards: &[&Board], claims: &[Claim]| {
            let mut answer = Answer::default();
            let boards = boards.iter().map(|board| Box::from(board.cells())).collect();
            let shown = ShownBoards { boards, ..ShownBoards::default() };
            answer.claims.extend(claims);
            run_of(&answer, &shown, &start, &goal).map(|run| (run.moves, run.jumps))
        };
        for boards in [
            &[&start, &middle, &goal][..],
            &[&middle, &goal],
            &[&goal, &middle, &start],
            &[&start, &start, &middle, &goal, &goal],
            &[&start, &goal, &start, &middle, &goal],
            &[&start, &middle, &goal, &start, &goal],
        ] {
            assert_eq!(run(boards, &[]), Some((vec![Right, Right], false)), "{boards:?}");
        }
        let detour = [&start, &aside, &start, &middle, &start];
        assert_eq!(run(&detour, &[]), Some((vec![Up, Down, Right, Left], false)));
        assert_eq!(run(&[&start, &aside, &goal], &[]), Some((vec![Up], true)));
        assert_eq!(run(&[&start, &goal], &[]), Some((vec![], true)));
        assert_eq!(run(&[&start, &goal], &[Claim::Moves(2)]), None);
        assert_eq!(run(&[], &[]), None);
    }
}
