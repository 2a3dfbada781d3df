//! A short path for a board whose optimum is out of reach.
//!
//! A brief IDA* gives a lower bound, and solves the easy boards. Then a beam search looks for a
//! path. Where it stalls, `solve_outer_line` solves one line and the beam goes on with the smaller board,
//! so the search always ends. At the higher efforts, `revise` then shortens the path.

use std::collections::{BTreeMap, VecDeque};
use std::ops::{Range, RangeInclusive};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex};

use super::beam::BeamLimits;
use super::ida::TierTables;
use super::options::{CancelToken, Event};
use super::outcome::{Outcome, Status};
use super::table_cache::TableCache;
use super::{beam, ida};
use crate::puzzle::board::{MAX_CELLS, Move, Problem, Shape};
use crate::puzzle::tables::patterns::{Database, MAX_PATTERN_CELLS, Tier};

/// Up to this many cells the optimum is always within reach.
pub const MAX_ALWAYS_OPTIMAL_CELLS: usize = 16;

/// What the searches for short paths share.
#[derive(Default)]
pub struct Approximator {
    /// The databases of each shape and goal. Paths depend on them, so once they are settled
    /// they never change, unlike the tier of the optimal searches.
    databases: Mutex<BTreeMap<TierTables, Vec<Arc<Database>>>>,
    running_beams: Mutex<usize>,
    beam_ended: Condvar,
}

impl Approximator {
    /// Finds a path for a board, which must be solvable and not a single line. If it is not proven
    /// to be optimal, the outcome has a bound and a `short_path`.
    pub fn solve(
        &self,
        problem: &Problem,
        level: EffortLevel,
        cache: &TableCache,
        cancel: &CancelToken,
    ) -> Outcome {
        // An easy board should not have to wait for tables.
        let mut outcome =
            ida::search_briefly(problem, &[], EffortLevel::LOWEST.proof_nodes(), cache, cancel);
        let mut databases = Vec::new();
        if outcome.moves().is_none() && level.uses_tables() {
            databases = self.databases(problem, cache, cancel);
            let bound = outcome.bound();
            let deeper =
                ida::search_briefly(problem, &databases, level.proof_nodes(), cache, cancel);
            if deeper.bound() >= bound {
                outcome = deeper;
            }
        }
        let Status::Limit { bound } = outcome.status else { return outcome };

        let nodes = AtomicU64::new(outcome.nodes);
        let should_stop = |generated| {
            nodes.fetch_add(generated, Relaxed);
            cancel.is_cancelled()
        };
        let limits = BeamLimits {
            width: level.beam_width(problem.shape),
            max_moves: usize::MAX,
            should_stop: &should_stop,
        };
        let path = self.in_turn(beam::peak_bytes(problem, limits.width), cache, || {
            let path = find_path(problem, &databases, limits);
            if !level.revises(problem.shape) {
                return path;
            }
            let search = |stretch: &Problem| find_path(stretch, &[], limits);
            without_reversals(revise(problem, path, bound as usize, search))
        });
        let path: Vec<Move> = path.into_iter().map(|step| problem.user_move(step)).collect();
        outcome.nodes = nodes.into_inner();
        if path.len() == bound as usize {
            Outcome { status: Status::Solved(bound), path, ..outcome }
        } else {
            Outcome { short_path: Some(path), ..outcome }
        }
    }

    /// Returns the medium tier's databases, or none if the shape has none, they do not fit, or a
    /// deadline leaves no time for them.
    fn databases(
        &self,
        problem: &Problem,
        cache: &TableCache,
        cancel: &CancelToken,
    ) -> Vec<Arc<Database>> {
        let tables = TierTables { shape: problem.shape, home: problem.home };
        if problem.shape.cells() > MAX_PATTERN_CELLS {
            return Vec::new();
        }
        let mut known = self.databases.lock().expect("no search has panicked");
        if !known.contains_key(&tables) && !cancel.has_time_for(tables.cost_of(Tier::Medium, cache))
        {
            return Vec::new();
        }
        let load = || {
            tables.load_or_build(Tier::Medium, &[], cache).unwrap_or_else(|_| {
                cache.notify(Event::ApproximatingWithoutTables { shape: problem.shape });
                Vec::new()
            })
        };
        known.entry(tables).or_insert_with(load).clone()
    }

    /// Runs a beam once its memory fits in the budget, or no other is running. A narrower beam
    /// would fit at once, but its path would then depend on the other threads.
    fn in_turn<T>(&self, bytes: u64, cache: &TableCache, search: impl FnOnce() -> T) -> T {
        let mut running = self.running_beams.lock().expect("no search has panicked");
        let mut is_reserved = cache.reserve(bytes);
        while !is_reserved && *running > 0 {
            running = self.beam_ended.wait(running).expect("no search has panicked");
            is_reserved = cache.reserve(bytes);
        }
        *running += 1;
        drop(running);
        let result = search();
        if is_reserved {
            cache.release(bytes);
        }
        *self.running_beams.lock().expect("no search has panicked") -= 1;
        self.beam_ended.notify_all();
        result
    }
}

/// Finds a path in the standard form's moves.
fn find_path(
    problem: &Problem,
    mut databases: &[Arc<Database>],
    limits: BeamLimits<'_>,
) -> Vec<Move> {
    let mut rest = problem.clone();
    let mut path = Vec::new();
    while rest.manhattan() > 0 {
        let found = beam::search(&rest, databases, limits);
        for &step in &found.moves {
            make_move(&mut rest, step);
        }
        path.extend(found.moves);
        if !found.reaches_goal {
            solve_outer_line(&mut rest, &mut path);
            databases = &[];
        }
    }
    without_reversals(path)
}

/// Drops each move that is undone at once, as can happen where two parts of a path meet.
fn without_reversals(path: Vec<Move>) -> Vec<Move> {
    let mut direct: Vec<Move> = Vec::with_capacity(path.len());
    for step in path {
        if direct.pop_if(|last| *last == step.opposite()).is_none() {
            direct.push(step);
        }
    }
    direct
}

const MIDDLING_CELLS: RangeInclusive<usize> = 26..=64;

/// A fixed amount of work, from 1 to 5. It is not a time, so the path is the same on any machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct EffortLevel(u8);

impl EffortLevel {
    pub const LOWEST: EffortLevel = EffortLevel(1);
    const HIGHEST: EffortLevel = EffortLevel(5);

    pub fn new(level: u8) -> Option<EffortLevel> {
        Some(EffortLevel(level))
            .filter(|level| (EffortLevel::LOWEST..=EffortLevel::HIGHEST).contains(level))
    }

    /// Returns true if pattern databases are used, on the shapes that have them.
    pub(super) fn uses_tables(self) -> bool {
        self > EffortLevel::LOWEST
    }

    /// Returns true if stretches of the path are searched again. Only on middling boards does that
    /// gain more than a wider beam: smaller ones have tables for their goal alone.
    fn revises(self, shape: Shape) -> bool {
        self.0 >= 3 && MIDDLING_CELLS.contains(&shape.cells())
    }

    /// Returns the number of boards that the beam keeps at each depth.
    fn beam_width(self, shape: Shape) -> usize {
        let widths = if MIDDLING_CELLS.contains(&shape.cells()) {
            [500, 8_000, 8_000, 50_000, 300_000]
        } else if shape.cells() < *MIDDLING_CELLS.start() {
            [500, 2_500, 20_000, 100_000, 400_000]
        } else {
            [200, 1_500, 6_000, 25_000, 100_000]
        };
        widths[usize::from(self.0 - 1)]
    }

    /// Returns the number of nodes that the search for a proof may generate.
    fn proof_nodes(self) -> u64 {
        [20_000, 200_000, 1_000_000, 5_000_000, 25_000_000][usize::from(self.0 - 1)]
    }
}

impl Default for EffortLevel {
    fn default() -> EffortLevel {
        EffortLevel(2)
    }
}

/// Makes the moves that solve one outer line, and leaves the smaller board that remains. A board of
/// 2x2 is solved whole. The board must be solvable, and not a single line.
///
/// The method cannot fail. Tiles are brought home one by one, without moving those before them. The
/// line's last tile cannot get home that way, so it is solved together with its neighbour in a
/// corner of two cells by three.
fn solve_outer_line(problem: &mut Problem, path: &mut Vec<Move>) {
    let shape = problem.shape;
    let all_cells: Vec<usize> = (0..shape.cells()).collect();
    let Some(inwards) = inward_direction(problem) else {
        let tiles: Vec<usize> =
            all_cells.iter().copied().filter(|&cell| cell != problem.home).collect();
        return bring(problem, &tiles, &all_cells, |places| places[1..] == tiles, path);
    };
    let is_outer = |&cell: &usize| shape.step(cell, inwards.opposite()).is_none();
    let line: Vec<usize> = all_cells.iter().copied().filter(is_outer).collect();
    let [.., next_to_last, last] = line[..] else { unreachable!("the board is not a single line") };

    let mut free = all_cells;
    for &tile in &line[..line.len() - 1] {
        bring(problem, &[tile], &free, |places| places[1] == tile, path);
        free.retain(|&cell| cell != tile);
    }
    if !is_home(problem, last) {
        let going_in =
            |cell| std::iter::successors(Some(cell), |&cell| shape.step(cell, inwards)).take(3);
        let corner: Vec<usize> = going_in(next_to_last).chain(going_in(last)).collect();
        bring(
            problem,
            &[last],
            &free,
            |places| places.iter().all(|cell| corner.contains(cell)),
            path,
        );
        let pair = [next_to_last, last];
        bring(problem, &pair, &corner, |places| places[1..] == pair, path);
    }
    *problem = without(problem, &line, inwards);
}

/// Moves the blank, in the standard form.
fn make_move(problem: &mut Problem, step: Move) {
    let next = problem.shape.step(problem.blank, step).expect("the move stays on the board");
    problem.labels.swap(problem.blank, next);
    problem.blank = next;
}

fn is_home(problem: &Problem, tile: usize) -> bool {
    usize::from(problem.labels[tile]) == tile
}

/// Picks the edge that is furthest from the blank's home, of those that leave two lines or more.
/// Returns the direction that leads from it into the board.
fn inward_direction(problem: &Problem) -> Option<Move> {
    let (rows, cols) = (problem.shape.rows(), problem.shape.cols());
    let (row, col) = problem.shape.row_and_col(problem.home);
    let edges = [
        (Move::Down, rows, row),
        (Move::Up, rows, rows - 1 - row),
        (Move::Right, cols, col),
        (Move::Left, cols, cols - 1 - col),
    ];
    let removable = edges.into_iter().filter(|&(_, lines, _)| lines > 2);
    removable.max_by_key(|&(_, _, distance)| distance).map(|(inwards, ..)| inwards)
}

/// Returns the board that is left without one of its outer lines, which is solved.
fn without(problem: &Problem, line: &[usize], inwards: Move) -> Problem {
    let (rows, cols) = (problem.shape.rows(), problem.shape.cols());
    let shape =
        if inwards.is_vertical() { Shape::new(rows - 1, cols) } else { Shape::new(rows, cols - 1) };
    let kept: Vec<usize> = (0..rows * cols).filter(|cell| !line.contains(cell)).collect();
    let renumbered = |cell: usize| kept.binary_search(&cell).expect("it is not in the solved line");
    let mut labels = [0; MAX_CELLS];
    for (label, &cell) in labels.iter_mut().zip(&kept) {
        *label = renumbered(problem.labels[cell].into()) as u8;
    }
    Problem {
        shape: shape.expect("two lines or more are left"),
        home: renumbered(problem.home),
        blank: renumbered(problem.blank),
        labels,
        moves: problem.moves,
    }
}

/// Makes the fewest moves within `cells` after which `is_done` accepts the places of the blank and
/// of `tiles`, in that order. It searches breadth first, and all other tiles look alike to it.
fn bring(
    problem: &mut Problem,
    tiles: &[usize],
    cells: &[usize],
    is_done: impl Fn(&[usize]) -> bool,
    path: &mut Vec<Move>,
) {
    let mut numbers = [None; MAX_CELLS];
    for (number, &cell) in cells.iter().enumerate() {
        numbers[cell] = Some(number);
    }
    let index = |places: &[usize]| {
        places.iter().try_fold(0, |index, &cell| Some(index * cells.len() + numbers[cell]?))
    };
    let moved = |places: &[usize], step: Move| -> Option<Vec<usize>> {
        let (blank, next) = (places[0], problem.shape.step(places[0], step)?);
        let after = |&cell: &usize| {
            if cell == blank {
                next
            } else if cell == next {
                blank
            } else {
                cell
            }
        };
        Some(places.iter().map(after).collect())
    };
    let place_of =
        |&tile: &usize| problem.labels.iter().position(|&label| usize::from(label) == tile);
    let start: Vec<usize> =
        [problem.blank].into_iter().chain(tiles.iter().filter_map(place_of)).collect();

    let mut arrivals: Vec<Option<Move>> = vec![None; cells.len().pow(start.len() as u32)];
    let mut queue = VecDeque::from([start.clone()]);
    let mut places = loop {
        let places = queue.pop_front().expect("the tiles can be brought there");
        if is_done(&places) {
            break places;
        }
        for step in Move::ALL {
            if let Some(next) = moved(&places, step)
                && let Some(index) = index(&next)
                && arrivals[index].is_none()
            {
                arrivals[index] = Some(step);
                queue.push_back(next);
            }
        }
    };
    let mut moves = Vec::new();
    while places != start {
        let step = index(&places).and_then(|index| arrivals[index]).expect("the search came here");
        places = moved(&places, step.opposite()).expect("a move can be undone");
        moves.push(step);
    }
    for step in moves.into_iter().rev() {
        make_move(problem, step);
        path.push(step);
    }
}

/// The end of a stretch from which it is searched again.
enum Direction {
    Forwards,
    Backwards,
}

/// The stretches, in percent of the path as it is when their turn comes. Together they are a little
/// over five times as long as the path.
const STRETCHES: [(Range<usize>, Direction); 8] = [
    (0..100, Direction::Backwards),
    (0..80, Direction::Backwards),
    (20..100, Direction::Forwards),
    (0..60, Direction::Backwards),
    (40..100, Direction::Forwards),
    (0..50, Direction::Forwards),
    (50..100, Direction::Backwards),
    (25..75, Direction::Backwards),
];

/// Shortens `path`, if it can, by searching stretches of it again. No path has fewer moves than
/// `bound`, and `search` solves a problem whose blank may belong in any cell.
///
/// A beam chooses worst while its target is far away. So a stretch often comes out shorter when it
/// is searched alone, or from its other end.
fn revise(
    problem: &Problem,
    mut path: Vec<Move>,
    bound: usize,
    search: impl Fn(&Problem) -> Vec<Move>,
) -> Vec<Move> {
    for (percent, direction) in STRETCHES {
        if path.len() == bound {
            break;
        }
        let stretch = path.len() * percent.start / 100..path.len() * percent.end / 100;
        let first = after(problem, &path[..stretch.start]);
        let last = after(problem, &path[..stretch.end]);
        let moves = match direction {
            Direction::Forwards => search(&between(&first, &last)),
            Direction::Backwards => undone(&search(&between(&last, &first))),
        };
        // Another way of the same length gives the later stretches other ends to work with.
        if moves.len() <= stretch.len() {
            path.splice(stretch, moves);
        }
    }
    path
}

fn after(problem: &Problem, moves: &[Move]) -> Problem {
    let mut moved = problem.clone();
    for &step in moves {
        make_move(&mut moved, step);
    }
    moved
}

/// Returns the problem of getting from one board to another, by naming each tile after its cell
/// there.
fn between(start: &Problem, target: &Problem) -> Problem {
    let cells_in_target = target.reversed().labels;
    let mut problem = Problem { home: target.blank, ..*start };
    for label in &mut problem.labels[..start.shape.cells()] {
        *label = cells_in_target[usize::from(*label)];
    }
    problem
}

fn undone(moves: &[Move]) -> Vec<Move> {
    moves.iter().rev().map(|step| step.opposite()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::board::{Board, GoalTransform};

    #[test]
    fn lines_alone_solve_every_shape_and_goal() {
        let mut random: u32 = 1;
        for (rows, cols) in [(2, 2), (2, 3), (3, 3), (2, 9), (4, 5), (6, 3), (7, 7)] {
            let shape = Shape::new(rows, cols).unwrap();
            for home in (0..shape.cells()).cycle().take(150) {
                let goal = Board::from_fn(shape, |cell| {
                    ((cell + shape.cells() - home) % shape.cells()) as u8
                });
                let mut start = GoalTransform::new(&goal).problem(&goal);
                for _ in 0..2000 {
                    random = random.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
                    let step = Move::ALL[(random >> 30) as usize];
                    if start.shape.step(start.blank, step).is_some() {
                        make_move(&mut start, step);
                    }
                }
                let (mut rest, mut path) = (start.clone(), Vec::new());
                while rest.manhattan() > 0 {
                    solve_outer_line(&mut rest, &mut path);
                }
                path.into_iter().for_each(|step| make_move(&mut start, step));
                assert_eq!(start.manhattan(), 0, "{shape}, {home}");
            }
        }
    }
}
