//! Boards at an exact depth, for shapes that have no complete table.
//!
//! The boards nearest the goal are listed by depth. A deeper one is found by walking away from the
//! goal and solving to see how far the walk has come.

use super::error::GenerateError;
use super::random::Random;
use crate::puzzle::board::{Board, Move};
use crate::puzzle::engine::{Detail, Outcome, Puzzle, SolveError, Solver, Status};

/// No further layer is listed once the layers hold this many cells in all.
const MAX_LISTED_CELLS: usize = 4 << 20;

/// The cells of every board at one depth, in sorted order.
pub type Layer = Vec<Box<[u8]>>;

/// Lists the boards at each depth from 0 to `deepest`, or as far as `MAX_LISTED_CELLS` allows. An
/// empty last layer means that there are no deeper boards.
pub fn layers(goal: &Board, deepest: usize) -> Vec<Layer> {
    let shape = goal.shape();
    let mut layers: Vec<Layer> = vec![vec![goal.cells().into()]];
    let mut listed_cells = 0;
    for depth in 0..deepest {
        if layers[depth].is_empty() || listed_cells >= MAX_LISTED_CELLS {
            break;
        }
        let mut neighbours = Vec::new();
        for cells in &layers[depth] {
            let blank = cells.iter().position(|&tile| tile == 0).expect("a board has a blank");
            for cell in Move::ALL.into_iter().filter_map(|step| shape.step(blank, step)) {
                let mut neighbour = cells.clone();
                neighbour.swap(blank, cell);
                neighbours.push((sort_key(&neighbour), neighbour));
            }
        }
        neighbours.sort_unstable();
        neighbours.dedup();
        // Every neighbour of a board is either in the layer before it or in the next one.
        let mut previous = if depth == 0 { &[][..] } else { &layers[depth - 1] };
        let mut next = Vec::new();
        for (_, neighbour) in neighbours {
            previous = &previous[previous.iter().take_while(|it| **it < neighbour).count()..];
            if previous.first() != Some(&neighbour) {
                next.push(neighbour);
            }
        }
        listed_cells += next.len() * shape.cells();
        layers.push(next);
    }
    layers
}

/// Returns a board's first cells as one number, which sorts as they do, only faster.
fn sort_key(cells: &[u8]) -> u128 {
    cells.iter().take(size_of::<u128>()).fold(0, |key, &tile| key << u8::BITS | u128::from(tile))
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
