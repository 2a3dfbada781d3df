//! A brief search for boards near their goals, which has next to nothing to set up.
//!
//! It is IDA* with the Manhattan distance, on the board as the user gave it. It takes no lock,
//! reads no clock and allocates only for a path. It gives up after a few microseconds' worth of
//! nodes.

use super::outcome::{Detail, Outcome, Status};
use crate::puzzle::board::distance::{ROW_STEP, Spot, for_each_tile, gap, homes};
use crate::puzzle::board::{Board, MAX_CELLS, Move, is_solvable};

/// How hard a board may be for this search.
#[derive(Clone, Copy)]
pub struct Reach {
    /// A board is tried only if its Manhattan distance is at most this.
    pub distance: u32,
    pub nodes: u64,
}

impl Reach {
    /// These nodes take about as long as setting up a search for one board does.
    pub const ALONE: Reach = Reach { distance: 20, nodes: 1000 };
    /// In a group, a board has less to set up.
    pub const IN_A_GROUP: Reach = Reach { distance: 18, nodes: 60 };
}

/// No longer path is searched for, so that a path fits in a word.
const MAX_MOVES: u32 = u64::BITS / MOVE_BITS;
const MOVE_BITS: u32 = 2;
/// An unsolvable board is rare, and the first rounds cost less than finding out whether it is one.
const ROUNDS_BEFORE_PARITY: u32 = 2;

/// What each move adds to the blank's spot.
const STEPS: [i8; 4] = [ROW_STEP as i8, -1, 1, -(ROW_STEP as i8)];

/// Solves a board if that is quickly done. It need not be solvable, but must not be a line.
pub fn solve(board: &Board, goal: &Board, detail: Detail, reach: Reach) -> Option<Outcome> {
    let homes = homes(goal);
    let mut search = Search {
        homes_by_spot: [0; MAX_CELLS],
        last: (board.rows() - 1) as Spot * ROW_STEP + (board.cols() - 1) as Spot,
        wants_all_paths: detail >= Detail::FirstMoves,
        moves: 0,
        nodes: 0,
        most_nodes: reach.nodes,
        solutions: 0,
        first_path: 0,
        first_moves: 0,
    };
    let mut blank = 0;
    let mut distance = 0;
    for_each_tile(board, |spot, tile| {
        let home = homes[usize::from(tile)];
        search.homes_by_spot[usize::from(spot)] = home;
        distance += gap(spot, home, tile);
        blank = std::hint::select_unpredictable(tile == 0, spot, blank);
    });
    if distance > reach.distance {
        return None;
    }
    if distance == 0 {
        return Some(Outcome { solutions: 1, ..Outcome::new(Status::Solved(0)) });
    }
    for detours in 0..=(MAX_MOVES - distance) / 2 {
        if detours == ROUNDS_BEFORE_PARITY && !is_solvable(board, goal) {
            return Some(Outcome::new(Status::Unsolvable));
        }
        search.moves = distance + 2 * detours;
        search.descend(blank, 0, search.moves, detours, 0);
        if search.nodes > reach.nodes {
            return None;
        }
        if search.solutions > 0 {
            return Some(search.outcome(detail));
        }
    }
    None
}

/// The board that is being searched, and the paths found so far.
struct Search {
    /// The home of the tile in each spot. The entry for the blank's spot is stale.
    homes_by_spot: [Spot; MAX_CELLS],
    /// The bottom right corner.
    last: Spot,
    wants_all_paths: bool,
    /// The length of the paths that this round looks for.
    moves: u32,
    nodes: u64,
    most_nodes: u64,
    solutions: u64,
    /// The path that was found first, with its last move in the lowest bits.
    first_path: u64,
    /// A bit for each move that starts a path.
    first_moves: u32,
}

impl Search {
    /// Tries the ways to finish `path` in `left` more moves, of which `detours` take a tile further
    /// from its home. `way_back` has the bit of the move that would undo the last one. Returns true
    /// if the search should go on, in which case the board is as it was before.
    fn descend(&mut self, blank: Spot, way_back: u32, left: u32, detours: u32, path: u64) -> bool {
        let (row, col) = (blank / ROW_STEP, blank % ROW_STEP);
        let legal =
            move_mask([row < self.last / ROW_STEP, col > 0, col < self.last % ROW_STEP, row > 0]);
        let [below, to_left, to_right, above] =
            STEPS.map(|step| self.homes_by_spot[usize::from(blank.wrapping_add_signed(step))]);
        let homeward = move_mask([
            below / ROW_STEP <= row,
            to_left % ROW_STEP >= col,
            to_right % ROW_STEP <= col,
            above / ROW_STEP >= row,
        ]);
        let mut untried = legal & !way_back;
        if detours == 0 {
            untried &= homeward;
        }
        while untried != 0 {
            let step = untried.trailing_zeros() % STEPS.len() as u32;
            untried &= untried - 1;
            self.nodes += 1;
            let path = path << MOVE_BITS | u64::from(step);
            // The last move of a path always takes a tile home, so no detours are left for it.
            if left == 1 {
                return self.record(path);
            }
            let from = blank.wrapping_add_signed(STEPS[step as usize]);
            let home = self.homes_by_spot[usize::from(from)];
            self.homes_by_spot[usize::from(blank)] = home;
            let detours = detours - (!homeward >> step & 1);
            let way_back = 1 << Move::ALL[step as usize].opposite() as u32;
            if self.nodes > self.most_nodes
                || !self.descend(from, way_back, left - 1, detours, path)
            {
                return false;
            }
            self.homes_by_spot[usize::from(from)] = home;
        }
        true
    }

    /// Takes a path to the goal, and tells whether any others matter.
    fn record(&mut self, path: u64) -> bool {
        if self.solutions == 0 {
            self.first_path = path;
        }
        self.solutions += 1;
        self.first_moves |= 1 << (path >> (MOVE_BITS * (self.moves - 1)));
        self.wants_all_paths
    }

    fn outcome(&self, detail: Detail) -> Outcome {
        let mut outcome = Outcome::new(Status::Solved(self.moves));
        outcome.nodes = self.nodes;
        outcome.solutions = self.solutions;
        if detail >= Detail::Path {
            outcome.path.reserve_exact(self.moves as usize);
            for later_moves in (0..self.moves).rev() {
                let step = self.first_path >> (MOVE_BITS * later_moves);
                outcome.path.push(Move::ALL[step as usize % Move::ALL.len()]);
            }
        }
        if detail >= Detail::FirstMoves {
            outcome.first = Move::ALL.to_vec();
            outcome.first.retain(|&step| self.first_moves >> step as u32 & 1 == 1);
        }
        outcome
    }
}

/// Packs a flag for each move, in dictionary order, into bits.
#[inline(always)]
fn move_mask([down, left, right, up]: [bool; 4]) -> u32 {
    u32::from(down) | u32::from(left) << 1 | u32::from(right) << 2 | u32::from(up) << 3
}
