//! The boards of one shape and goal: how many there are of each class, and the board for a draw.

use std::sync::Arc;

use super::depths::Depths;
use super::error::GenerateError;
use super::large_boards::{Layer, boards_at_depths, layers, random_walk};
use super::random::Random;
use crate::puzzle::board::{Board, GoalTransform, MAX_CELLS, Shape, is_solvable};
use crate::puzzle::engine::{Solver, Status, look_up_count};
use crate::puzzle::tables::order::{MAX_TILES, unrank_half};
use crate::puzzle::tables::{Distances, Graph, MAX_GRAPH_CELLS};

/// No 4x4 board takes more moves than this to reach a goal with the blank in a corner. Brüngger,
/// Marzetta, Fukuda and Nievergelt proved it in 1999.
const DEEPEST_4X4: usize = 80;
/// A depth with more boards than this is sampled by rejection instead of from a list.
const MAX_LISTED: u64 = 1 << 21;

/// All the boards of one shape, with their depths measured from one goal.
pub struct Population {
    pub goal: Board,
    boards: Representation,
}

/// How the boards of a population are told apart.
enum Representation {
    /// Every board of up to 12 cells has a number, unless it is a line.
    Numbered(Box<NumberedBoards>),
    /// Other shapes have lists of their shallow boards, which on a line are all the solvable ones.
    Layered(Vec<Layer>),
}

/// The boards of a small shape by number, with their depths if any were asked for.
struct NumberedBoards {
    numbering: Numbering,
    transform: GoalTransform,
    /// The complete table, if depths were asked for. Otherwise `by_depth` is empty too.
    table: Option<Arc<Distances>>,
    by_depth: Vec<DepthGroup>,
}

/// The numbered boards at one depth.
struct DepthGroup {
    count: u64,
    /// The boards' numbers. The list is empty if the depth was not asked for, or has more than
    /// `MAX_LISTED` boards.
    numbers: Vec<u32>,
}

impl Population {
    /// Prepares to draw boards for a goal. Only the depths in `depths` can be drawn from.
    pub fn new(
        goal: Board,
        depths: Option<&Depths>,
        solver: &Solver,
    ) -> Result<Population, GenerateError> {
        let boards = if goal.shape().is_line() {
            Representation::Layered(layers(&goal, usize::MAX))
        } else if goal.shape().cells() > MAX_GRAPH_CELLS {
            Representation::Layered(layers(&goal, depths.map_or(0, Depths::greatest)))
        } else {
            Representation::Numbered(Box::new(NumberedBoards::new(&goal, depths, solver)?))
        };
        Ok(Population { goal, boards })
    }

    /// Returns the depth of the deepest boards, or an upper bound on it, where that is known.
    pub fn deepest(&self) -> Option<usize> {
        let layers = match &self.boards {
            Representation::Numbered(numbered) => return numbered.by_depth.len().checked_sub(1),
            Representation::Layered(layers) => layers,
        };
        if layers.last()?.is_empty() {
            return Some(layers.len() - 2);
        }
        if self.goal.rows() == 4 && self.goal.cols() == 4 {
            // Any other goal is as many moves from one with a corner blank as its blank is.
            let transform = GoalTransform::new(&self.goal);
            return Some(DEEPEST_4X4 + transform.shape.distance(0, transform.home));
        }
        None
    }

    /// Counts the boards of a class, unless there are too many to count.
    pub(super) fn count(&self, class: Class) -> Option<u64> {
        let is_line = self.goal.shape().is_line();
        let cells = self.goal.shape().cells() as u64;
        let arrangements = || (1..=cells).try_fold(1, u64::checked_mul);
        match class {
            Class::Solvable if is_line => Some(cells),
            Class::Unsolvable if is_line => Some(arrangements()? - cells),
            Class::Solvable | Class::Unsolvable => Some(arrangements()? / 2),
            Class::Walk { .. } => None,
            Class::Depth(depth) if self.deepest().is_some_and(|deepest| depth > deepest) => Some(0),
            Class::Depth(depth) => match &self.boards {
                Representation::Numbered(numbered) => Some(numbered.by_depth[depth].count),
                Representation::Layered(layers) => Some(layers.get(depth)?.len() as u64),
            },
        }
    }

    /// Returns a solvable board's depth, if the boards of that depth can be counted.
    pub(super) fn counted_depth(&self, board: &Board) -> Option<usize> {
        match &self.boards {
            Representation::Numbered(numbered) => {
                let table = numbered.table.as_ref()?;
                let Status::Solved(moves) = look_up_count(table, &numbered.transform, board) else {
                    return None;
                };
                Some(moves as usize)
            }
            Representation::Layered(layers) => {
                layers.iter().position(|layer| layer.contains(board.cells()))
            }
        }
    }

    /// Returns how many numbers `Draw::Numbered` can have, if the boards are numbered.
    pub(super) fn numbers(&self) -> Option<u64> {
        match &self.boards {
            Representation::Numbered(numbered) => Some(numbered.numbering.len()),
            Representation::Layered(_) => None,
        }
    }

    /// Returns the depth of a numbered, solvable board, if depths were asked for.
    pub(super) fn depth_of(&self, number: u32) -> Option<usize> {
        match &self.boards {
            Representation::Numbered(numbered) => numbered.depth_of(number),
            Representation::Layered(_) => None,
        }
    }

    /// Makes the random choices for one board of a class.
    #[inline(always)]
    pub(super) fn draw(&self, class: Class, random: &mut Random) -> Draw {
        match (&self.boards, class) {
            (_, Class::Walk { .. }) => Draw::Seeded { class, seed: random.bits() },
            (Representation::Numbered(numbered), _) => Draw::Numbered {
                number: numbered.draw(class, random),
                solvable: class != Class::Unsolvable,
            },
            (Representation::Layered(layers), Class::Depth(depth)) if depth < layers.len() => {
                Draw::Listed { depth, place: random.below(layers[depth].len() as u64) as u32 }
            }
            (Representation::Layered(layers), Class::Solvable) if self.goal.shape().is_line() => {
                // A line has one solvable board for each cell of the blank.
                nth_listed(layers, random.below(self.goal.cells().len() as u64) as usize)
            }
            (Representation::Layered(_), _) => Draw::Seeded { class, seed: random.bits() },
        }
    }

    /// Returns the boards for some draws, up to the first failure. Their searches form groups.
    pub fn boards(&self, draws: &[Draw], solver: &Solver) -> Vec<Result<Board, GenerateError>> {
        let to_find = |draw: &Draw| match *draw {
            Draw::Seeded { class: Class::Depth(depth), seed } => Some((depth, seed)),
            _ => None,
        };
        let mut found =
            boards_at_depths(&self.goal, draws.iter().filter_map(to_find), solver).into_iter();
        let board_for = |draw: &Draw| {
            if to_find(draw).is_some() {
                return found.next();
            }
            let mut board = Board::placeholder();
            Some(self.board(*draw, solver, &mut board).map(|()| board))
        };
        draws.iter().map_while(board_for).collect()
    }

    /// Fills in the board for a draw. For a large board at an exact depth, that takes searches.
    #[inline(always)]
    pub fn board(
        &self,
        draw: Draw,
        solver: &Solver,
        board: &mut Board,
    ) -> Result<(), GenerateError> {
        let shape = self.goal.shape();
        match (draw, &self.boards) {
            (Draw::Numbered { number, solvable }, Representation::Numbered(numbered)) => {
                numbered.numbering.board(number, solvable, board);
            }
            (Draw::Listed { depth, place }, Representation::Layered(layers)) => {
                board.set_cells(shape, layers[depth].board(place as usize));
            }
            (Draw::Seeded { class: Class::Depth(depth), seed }, _) => {
                *board =
                    boards_at_depths(&self.goal, [(depth, seed)].into_iter(), solver).remove(0)?;
            }
            (Draw::Seeded { class: Class::Walk { least, most }, seed }, _) => {
                let mut random = Random::new(seed);
                let moves = least + random.below(u64::from(most - least) + 1) as u32;
                *board = random_walk(&self.goal, moves as usize, &mut random);
            }
            (Draw::Seeded { class, seed }, _) => {
                let mut random = Random::new(seed);
                let mut cells: [u8; MAX_CELLS] = std::array::from_fn(|cell| cell as u8);
                loop {
                    random.shuffle(&mut cells[..shape.cells()]);
                    board.fill(shape, |cell| cells[cell]);
                    if is_solvable(board, &self.goal) == (class == Class::Solvable) {
                        break;
                    }
                }
            }
            _ => unreachable!("a draw comes from this population"),
        }
        Ok(())
    }
}

impl NumberedBoards {
    fn new(
        goal: &Board,
        depths: Option<&Depths>,
        solver: &Solver,
    ) -> Result<NumberedBoards, GenerateError> {
        let transform = GoalTransform::new(goal);
        let numbering = Numbering::new(goal, &transform);
        let Some(depths) = depths else {
            return Ok(NumberedBoards { numbering, transform, table: None, by_depth: Vec::new() });
        };
        let table = solver.table(&transform)?;
        let by_depth = group_by_depth(table.bytes(), depths);
        Ok(NumberedBoards { numbering, transform, table: Some(table.clone()), by_depth })
    }

    fn depth_of(&self, number: u32) -> Option<usize> {
        Some(self.table.as_ref()?.bytes()[number as usize].into())
    }

    /// Picks the number of a random board of a class.
    #[inline(always)]
    fn draw(&self, class: Class, random: &mut Random) -> u32 {
        let boards = self.numbering.len();
        let Class::Depth(depth) = class else { return random.below(boards) as u32 };
        let listed = &self.by_depth[depth].numbers;
        if !listed.is_empty() {
            return listed[random.below(listed.len() as u64) as usize];
        }
        loop {
            let number = random.below(boards) as u32;
            if self.depth_of(number) == Some(depth) {
                return number;
            }
        }
    }
}

/// Returns the draw for the board at `index`, counting through the layers from the shallowest.
fn nth_listed(layers: &[Layer], mut index: usize) -> Draw {
    for (depth, layer) in layers.iter().enumerate() {
        if index < layer.len() {
            return Draw::Listed { depth, place: index as u32 };
        }
        index -= layer.len();
    }
    unreachable!("the layers of a line hold all of its solvable boards")
}

/// Counts a complete table's boards at every depth, and lists those at the wanted depths.
fn group_by_depth(distances: &[u8], wanted: &Depths) -> Vec<DepthGroup> {
    let mut counts = [0; 1 << u8::BITS];
    for &distance in distances {
        counts[usize::from(distance)] += 1;
    }
    let mut groups = Vec::new();
    for (depth, &count) in counts.iter().enumerate() {
        if count == 0 {
            break;
        }
        let mut numbers = Vec::new();
        if wanted.contains(depth) && count <= MAX_LISTED {
            numbers.extend(memchr::memchr_iter(depth as u8, distances).map(|number| number as u32));
        }
        groups.push(DepthGroup { count, numbers });
    }
    groups
}

/// A kind of board to draw from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    Solvable,
    Unsolvable,
    /// The boards that take exactly this many moves.
    Depth(usize),
    /// The ends of the walks from the goal that have from `least` to `most` moves.
    Walk {
        least: u32,
        most: u32,
    },
}

/// The random choices that determine one board. `Population::board` turns them into that board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Draw {
    /// The solvable board with this `Graph::index`, or its unsolvable twin.
    Numbered { number: u32, solvable: bool },
    /// The board at this place in the sorted list of one depth's boards.
    Listed { depth: usize, place: u32 },
    /// A board of this class that is yet to be found, with random numbers of its own.
    Seeded { class: Class, seed: u64 },
}

impl Draw {
    /// Returns the moves that its board takes, if the draw says so.
    pub fn depth(self) -> Option<usize> {
        match self {
            Draw::Listed { depth, .. } | Draw::Seeded { class: Class::Depth(depth), .. } => {
                Some(depth)
            }
            _ => None,
        }
    }
}

/// If the tiles have at most this many orders, all of them are worked out in advance.
const MAX_PRECOMPUTED: u32 = 1 << 16;
/// The length of a sequence is a power of two, so that a remainder can replace a bounds check.
const SEQUENCE_LEN: usize = 16;
/// A place that lies past the tiles of every sequence, so it always holds 0.
const BLANK_PLACE: usize = SEQUENCE_LEN - 1;

/// The user's tiles in the row order of the standard form, without the blank, padded with zeros.
type TileSequence = [u8; SEQUENCE_LEN];

/// What the boards with the blank in one cell have in common.
struct BlankCell {
    solvable_is_odd: bool,
    /// For each of the user's cells, the place of its tile in the sequence.
    places: [u8; MAX_TILES],
}

/// The mapping from a `Graph::index` to the user's board.
struct Numbering {
    shape: Shape,
    /// The number of solvable boards with the blank in any one cell.
    block_len: u32,
    goal_sequence: TileSequence,
    /// An entry for each cell of the blank in the standard form.
    blank_cells: Vec<BlankCell>,
    /// The even and then the odd sequence for each half rank. It is empty if there are too many.
    precomputed: Vec<TileSequence>,
}

/// Returns the place in the sequence of the tile in a standard cell.
fn place_in_sequence(cell: usize, blank: usize) -> usize {
    if cell == blank { BLANK_PLACE } else { cell - usize::from(cell > blank) }
}

impl Numbering {
    fn new(goal: &Board, transform: &GoalTransform) -> Numbering {
        let graph = Graph::new(transform.shape);
        let mut goal_sequence = [0; SEQUENCE_LEN];
        for &tile in goal.cells() {
            goal_sequence[place_in_sequence(transform.label(tile).into(), transform.home)] = tile;
        }
        let blank_cell = |blank: usize| BlankCell {
            solvable_is_odd: graph.needs_odd_order(transform.home, blank),
            places: std::array::from_fn(|cell| {
                place_in_sequence(transform.cell(cell), blank) as u8
            }),
        };
        let mut numbering = Numbering {
            shape: goal.shape(),
            block_len: graph.block_len as u32,
            goal_sequence,
            blank_cells: (0..goal.shape().cells()).map(blank_cell).collect(),
            precomputed: Vec::new(),
        };
        let orders = 2 * numbering.block_len;
        if orders <= MAX_PRECOMPUTED {
            numbering.precomputed =
                (0..orders).map(|index| numbering.sequence(index / 2, index % 2 == 1)).collect();
        }
        numbering
    }

    /// Counts the solvable boards.
    fn len(&self) -> u64 {
        u64::from(self.block_len) * self.shape.cells() as u64
    }

    /// Fills in the solvable board with this number, or its unsolvable twin.
    #[inline]
    fn board(&self, number: u32, solvable: bool, board: &mut Board) {
        let blank_cell = &self.blank_cells[(number / self.block_len) as usize];
        let half_rank = number % self.block_len;
        let odd = blank_cell.solvable_is_odd == solvable;
        let sequence = match self.precomputed.get(2 * half_rank as usize + usize::from(odd)) {
            Some(&sequence) => sequence,
            None => self.sequence(half_rank, odd),
        };
        board
            .fill(self.shape, |cell| sequence[usize::from(blank_cell.places[cell]) % SEQUENCE_LEN]);
    }

    fn sequence(&self, half_rank: u32, odd: bool) -> TileSequence {
        let len = self.shape.cells() - 1;
        let goal_places = unrank_half(half_rank, odd, len);
        std::array::from_fn(|place| {
            if place < len { self.goal_sequence[usize::from(goal_places[place])] } else { 0 }
        })
    }
}
