//! Boards at an exact depth, for shapes that have no complete table.
//!
//! The boards nearest the goal are listed by depth. A deeper one is found by walking away from the
//! goal and solving to see how far the walk has come.

use std::cmp::Ordering;

use super::error::GenerateError;
use super::random::Random;
use crate::puzzle::board::{Board, Move, Shape};
use crate::puzzle::engine::{Detail, Outcome, Puzzle, SolveError, Solver, Status};

/// No further layer is listed once the layers hold this many cells in all.
const MAX_LISTED_CELLS: usize = 4 << 20;

/// Every board at one depth, in the order of their cells.
pub struct Layer {
    /// The boards' cells, one board after the other.
    cells: Vec<u8>,
    board_len: usize,
}

impl Layer {
    pub fn len(&self) -> usize {
        self.cells.len() / self.board_len
    }

    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    pub fn board(&self, place: usize) -> &[u8] {
        &self.cells[place * self.board_len..][..self.board_len]
    }

    pub fn contains(&self, board: &[u8]) -> bool {
        let mut places = 0..self.len();
        while !places.is_empty() {
            let middle = places.start.midpoint(places.end);
            match self.board(middle).cmp(board) {
                Ordering::Less => places.start = middle + 1,
                Ordering::Equal => return true,
                Ordering::Greater => places.end = middle,
            }
        }
        false
    }

    /// Returns the layer after this one. Every neighbour of a board is either in that, or in the
    /// `previous` one.
    fn next(&self, previous: Option<&Layer>, shape: Shape) -> Layer {
        let mut neighbours = Vec::new();
        for board in self.cells.chunks(self.board_len) {
            let blank = board.iter().position(|&tile| tile == 0).expect("a board has a blank");
            for cell in Move::ALL.into_iter().filter_map(|step| shape.step(blank, step)) {
                let start = neighbours.len();
                neighbours.extend_from_slice(board);
                neighbours.swap(start + blank, start + cell);
            }
        }
        let mut sorted = Vec::from_iter(neighbours.chunks(self.board_len).map(sort_key));
        sorted.sort_unstable();
        sorted.dedup();

        let previous = previous.map_or(&[][..], |layer| &layer.cells);
        let mut previous = previous.chunks(self.board_len).map(sort_key).peekable();
        let mut cells = Vec::new();
        for key @ (_, board) in sorted {
            while previous.next_if(|earlier| *earlier < key).is_some() {}
            if previous.peek() != Some(&key) {
                cells.extend_from_slice(board);
            }
        }
        Layer { cells, ..*self }
    }
}

/// Puts a board's first cells before it as one number, which sorts as they do, only faster.
fn sort_key(board: &[u8]) -> (u128, &[u8]) {
    (board.first_chunk().map_or(0, |&cells| u128::from_be_bytes(cells)), board)
}

/// Lists the boards at each depth from 0 to `deepest`, or as far as `MAX_LISTED_CELLS` allows. An
/// empty last layer means that there are no deeper boards.
pub fn layers(goal: &Board, deepest: usize) -> Vec<Layer> {
    let mut layers = vec![Layer { cells: goal.cells().into(), board_len: goal.cells().len() }];
    let mut listed_cells = 0;
    for depth in 0..deepest {
        if layers[depth].is_empty() || listed_cells >= MAX_LISTED_CELLS {
            break;
        }
        let next = layers[depth].next(layers[..depth].last(), goal.shape());
        listed_cells += next.cells.len();
        layers.push(next);
    }
    layers
}

/// The attempt to find one board ends after this many searches.
const MAX_SEARCHES: usize = 500;
/// A walk grows by two moves for each round in a row that gained nothing, up to this many rounds.
const MAX_STALLED_ROUNDS: usize = 8;

/// The search for a random board that takes exactly `depth` moves.
///
/// Each round walks the missing distance at random, and keeps the result unless it is nearer to the
/// goal than before. If a walk goes too far, the optimal path leads back to the wanted depth.
struct Climb {
    depth: usize,
    random: Random,
    board: Board,
    /// The board's depth.
    reached: usize,
    stalled_rounds: usize,
    failure: Option<GenerateError>,
}

/// Finds a board for each depth and seed, up to the first failure. They climb in step, so that their
/// searches form groups.
pub fn boards_at_depths(
    goal: &Board,
    wanted: impl Iterator<Item = (usize, u64)>,
    solver: &Solver,
) -> Vec<Result<Board, GenerateError>> {
    let mut climbs = Vec::from_iter(wanted.map(|(depth, seed)| Climb {
        depth,
        random: Random::new(seed),
        board: goal.clone(),
        reached: 0,
        stalled_rounds: 0,
        failure: None,
    }));
    for round in 1..=MAX_SEARCHES {
        // Nothing after the first failure will be used.
        let unfailed = climbs.iter_mut().take_while(|climb| climb.failure.is_none());
        let mut active = Vec::from_iter(unfailed.filter(|climb| climb.reached != climb.depth));
        if active.is_empty() {
            break;
        }
        walk_on(&mut active, goal, solver);
        for climb in active.iter_mut().filter(|_| round == MAX_SEARCHES) {
            let (shape, depth, reached) = (goal.shape(), climb.depth, climb.reached);
            let not_found = GenerateError::DepthNotFound { shape, depth, reached, searches: round };
            climb.failure.get_or_insert(not_found);
        }
    }
    let mut boards = Vec::with_capacity(climbs.len());
    for climb in climbs {
        boards.push(climb.failure.map_or(Ok(climb.board), Err));
        if boards.last().is_some_and(Result::is_err) {
            break;
        }
    }
    boards
}

/// Makes one round of each climb.
fn walk_on(climbs: &mut [&mut Climb], goal: &Board, solver: &Solver) {
    let walks = Vec::from_iter(climbs.iter_mut().map(|climb| {
        let steps = climb.depth - climb.reached + 2 * climb.stalled_rounds.min(MAX_STALLED_ROUNDS);
        (random_walk(&climb.board, steps, &mut climb.random), climb.reached + steps)
    }));
    // The walk itself shows a path, so only shorter ones need a search.
    let puzzles = walks.iter().map(|(board, known)| Puzzle { board, goal, ceiling: known - 1 });
    let outcomes = solver.solve_together(&Vec::from_iter(puzzles), Detail::Count);
    for ((climb, (candidate, known)), outcome) in climbs.iter_mut().zip(walks).zip(outcomes) {
        match outcome.map(|outcome| outcome.status) {
            Ok(Status::Solved(moves)) => climb.consider(candidate, moves as usize),
            Ok(Status::Limit { bound }) if bound as usize >= known => {
                climb.consider(candidate, known);
            }
            Ok(_) => climb.failure = Some(GenerateError::DepthTimeLimit { depth: climb.depth }),
            Err(error) => climb.failure = Some(error.into()),
        }
    }

    let mut too_far = Vec::from_iter(climbs.iter_mut().filter(|it| it.reached > it.depth));
    let puzzles = Vec::from_iter(too_far.iter().map(|climb| Puzzle::new(&climb.board, goal)));
    let outcomes = solver.solve_together(&puzzles, Detail::Path);
    for (climb, outcome) in too_far.iter_mut().zip(outcomes) {
        climb.failure = climb.step_back(outcome).err();
    }
}

impl Climb {
    fn consider(&mut self, candidate: Board, moves: usize) {
        self.stalled_rounds = if moves > self.reached { 0 } else { self.stalled_rounds + 1 };
        if moves >= self.reached {
            (self.board, self.reached) = (candidate, moves);
        }
    }

    /// Follows the board's optimal path as far as the wanted depth.
    fn step_back(&mut self, solved: Result<Outcome, SolveError>) -> Result<(), GenerateError> {
        let outcome = solved?;
        let path = outcome.path().ok_or(GenerateError::DepthTimeLimit { depth: self.depth })?;
        for &step in &path[..self.reached - self.depth] {
            self.board = self.board.moved(step).expect("the path is legal");
        }
        self.reached = self.depth;
        Ok(())
    }
}

/// Makes random moves, none of which undoes the one before it. On a board of one line, it stops at
/// the end.
pub fn random_walk(start: &Board, steps: usize, random: &mut Random) -> Board {
    let mut board = start.clone();
    let (shape, mut blank, mut before) = (board.shape(), board.blank(), None);
    for _ in 0..steps {
        let beside = Move::ALL.map(|step| shape.step(blank, step).filter(|&it| Some(it) != before));
        let mut choices = beside.into_iter().flatten();
        let count @ 1.. = choices.clone().count() as u64 else { break };
        let next = choices.nth(random.below(count) as usize).expect("the choice is in range");
        board.slide(next, blank);
        (before, blank) = (Some(blank), next);
    }
    board
}
