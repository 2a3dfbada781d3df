//! The complete tables of the shapes of up to 12 cells: when each is worth building, and how a
//! board is looked up in one.
//!
//! A table is built once the searches that it would have saved have cost as much as it does. That
//! needs no knowledge of the boards to come, and at worst doubles the best possible time. All costs
//! here are in BFS nodes, of which one takes about as long as building one entry of a table.

use std::hint::select_unpredictable;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use super::outcome::{Detail, Outcome, SolveError, Status};
use super::table_cache::{MEGABYTE, TableCache};
use super::{optimal_paths, threads};
use crate::puzzle::board::{Board, GoalTransform, Problem, Shape};
use crate::puzzle::store::Key;
use crate::puzzle::tables::order::factorial;
use crate::puzzle::tables::{BuildProgress, Distances, Graph, MAX_GRAPH_CELLS, State};

/// Tables of up to this many cells are built on the calling thread alone.
pub const MAX_SERIAL_CELLS: usize = 9;
/// Tables of up to this many cells take milliseconds, so they are never stored, and they do not
/// count towards the memory budget.
const MAX_QUICK_CELLS: usize = 10;
/// A standard shape with a complete table has two or three columns.
const MIN_COLS: usize = 2;
const MAX_COLS: usize = 3;
/// The blank's goal cell lies in the top left quarter of a standard shape, so it is below this.
const HOMES: usize = 6;

/// Even a board that is nearly solved costs this much to set up.
const SETUP_COST: u64 = 200;
/// One IDA* node costs this much.
const IDA_NODE_COST: u64 = 4;
/// Locating a board in the pattern databases costs about as much as this many IDA* nodes.
const LOCATING_IDA_NODES: u64 = 500;
/// Loading a stored table is about this many times as fast as building it.
const LOAD_SPEEDUP: u64 = 16;
/// For a random board, BFS takes about this many times the square root of the number of boards.
/// This errs on the low side, as searches that cost more than expected still lead to a table.
const TYPICAL_BFS_FACTOR: u64 = 5;
/// IDA* takes about this many nodes for a random board of 12 cells. This errs on the low side too.
const TYPICAL_IDA_NODES: u64 = 1000;

/// The slots of one shape, by the blank's goal cell.
type ShapeSlots = Box<[TableSlot; HOMES]>;

/// The slots of all the shapes and goals that a solver has met.
#[derive(Default)]
pub struct CompleteTables {
    /// The shapes are indexed by cells and then by columns, so finding one takes no lock.
    shapes: [[OnceLock<ShapeSlots>; MAX_COLS - MIN_COLS + 1]; MAX_GRAPH_CELLS + 1],
}

/// The place for the table of one standard shape and goal, which may not have been built yet.
pub struct TableSlot {
    pub graph: Arc<Graph>,
    home: usize,
    /// The result of the first attempt to get the table, even if that failed.
    table: OnceLock<Result<Arc<Distances>, SolveError>>,
    table_cost: OnceLock<u64>,
    /// The cost of all the searches so far that the table would have saved.
    search_cost: AtomicU64,
}

impl CompleteTables {
    /// Finds the slot of a standard shape and goal. Lines and shapes of over 12 cells have none.
    pub fn slot(&self, shape: Shape, home: usize) -> Option<&TableSlot> {
        if shape.cells() > MAX_GRAPH_CELLS || !(MIN_COLS..=MAX_COLS).contains(&shape.cols()) {
            return None;
        }
        let slots = self.shapes[shape.cells()][shape.cols() - MIN_COLS].get_or_init(|| {
            let graph = Arc::new(Graph::new(shape));
            Box::new(std::array::from_fn(|home| TableSlot::new(graph.clone(), home)))
        });
        Some(&slots[home])
    }
}

impl TableSlot {
    fn new(graph: Arc<Graph>, home: usize) -> TableSlot {
        TableSlot {
            graph,
            home,
            table: OnceLock::new(),
            table_cost: OnceLock::new(),
            search_cost: AtomicU64::new(0),
        }
    }

    /// Returns true if the table is so small that BFS is the best search to use until it is built.
    pub fn is_quick(&self) -> bool {
        self.graph.shape.cells() <= MAX_QUICK_CELLS
    }

    /// Returns true if building or loading the table uses more threads than the caller's own.
    pub fn needs_threads(&self) -> bool {
        self.graph.shape.cells() > MAX_SERIAL_CELLS
    }

    pub fn built_table(&self) -> Option<&Arc<Distances>> {
        match self.table.get() {
            Some(Ok(table)) => Some(table),
            _ => None,
        }
    }

    /// Records a breadth-first search that the table would have saved.
    pub fn record_bfs(&self, nodes: u64) {
        self.search_cost.fetch_add(bfs_cost(nodes), Ordering::Relaxed);
    }

    /// Records an IDA* search that the table would have saved.
    pub fn record_ida(&self, nodes: u64) {
        self.search_cost.fetch_add(ida_cost(nodes), Ordering::Relaxed);
    }

    /// Returns true if the searches so far, and those for `boards_ahead` more random boards, cost
    /// at least as much as the table. A table that has proved too large is never worth another try.
    pub fn is_worth_building(&self, boards_ahead: usize, cache: &TableCache) -> bool {
        if let Some(Err(_)) = self.table.get() {
            return false;
        }
        let table_cost = *self.table_cost.get_or_init(|| {
            let entries = self.graph.states() as u64;
            let is_stored = !self.is_quick() && cache.is_stored(&self.key());
            if is_stored { entries / LOAD_SPEEDUP } else { entries }
        });
        let cost_ahead = self.typical_search_cost().saturating_mul(boards_ahead as u64);
        self.search_cost.load(Ordering::Relaxed).saturating_add(cost_ahead) >= table_cost
    }

    fn typical_search_cost(&self) -> u64 {
        if self.is_quick() {
            bfs_cost(TYPICAL_BFS_FACTOR * self.graph.states().isqrt() as u64)
        } else {
            ida_cost(TYPICAL_IDA_NODES)
        }
    }

    /// Returns the table, which the first call loads or builds while any others wait.
    pub fn table(&self, cache: &TableCache) -> Result<&Arc<Distances>, SolveError> {
        match self.table.get_or_init(|| self.load_or_build(cache)) {
            Ok(table) => Ok(table),
            Err(error) => Err(error.clone()),
        }
    }

    fn load_or_build(&self, cache: &TableCache) -> Result<Arc<Distances>, SolveError> {
        let len = self.graph.states();
        let build =
            |progress: BuildProgress<'_>| Distances::build(&self.graph, self.home, progress);
        let bytes = if !self.needs_threads() {
            build(&|_| {})
        } else if self.is_quick() {
            threads::in_build_pool(|| build(&|_| {}))
        } else if cache.has_room(len as u64) {
            threads::in_build_pool(|| cache.load_or_build(&self.key(), len, len as u64, build))
        } else {
            None
        };
        match bytes {
            Some(bytes) => Ok(Arc::new(Distances::new(self.graph.clone(), bytes))),
            None if self.is_quick() => Err(SolveError::OutOfMemory),
            None => {
                Err(SolveError::CompleteTableOverBudget { megabytes: len as u64 / MEGABYTE + 1 })
            }
        }
    }

    fn key(&self) -> Key {
        Key::Complete(self.graph.shape, self.home)
    }
}

fn bfs_cost(nodes: u64) -> u64 {
    nodes + SETUP_COST
}

fn ida_cost(nodes: u64) -> u64 {
    (nodes + LOCATING_IDA_NODES) * IDA_NODE_COST + SETUP_COST
}

/// Looks up a board, which must be solvable.
pub fn look_up(table: &Distances, problem: &Problem, detail: Detail) -> Outcome {
    let moves = usize::from(table.get(State::of(problem)));
    optimal_paths::describe(&table.graph, problem, moves, detail, |state, depth| {
        usize::from(table.get(state)) + depth == moves
    })
}

/// Looks up only the count of a board, which may be unsolvable. One pass with no branch on a tile
/// gives both its rank and its parity.
#[inline]
pub fn look_up_count(table: &Distances, transform: &GoalTransform, board: &Board) -> Status {
    /// A one in each group of four bits but the lowest.
    const ONE_FOR_EACH_HIGHER_LABEL: u64 = 0x1111_1111_1111_1110;
    const FACTORIALS: [u32; 16] = {
        let mut factorials = [0; _];
        let mut tiles = 0;
        while tiles < MAX_GRAPH_CELLS {
            factorials[tiles] = factorial(tiles) as u32;
            tiles += 1;
        }
        factorials
    };

    let mut labels = [0; MAX_GRAPH_CELLS.next_power_of_two()];
    for (cell, &tile) in board.cells().iter().enumerate() {
        labels[transform.cell(cell) % labels.len()] = transform.label(tile);
    }
    // For each label, four bits count the smaller ones among the later tiles.
    let mut smaller_later: u64 = 0;
    let mut state = State { blank: 0, order: 0 };
    let (mut inversions, mut later_tiles) = (0, 0);
    for (cell, &label) in labels[..board.cells().len()].iter().enumerate().rev() {
        let is_tile = usize::from(label) != transform.home;
        let digit = select_unpredictable(is_tile, (smaller_later >> (4 * label)) as u32 % 16, 0);
        smaller_later += select_unpredictable(is_tile, ONE_FOR_EACH_HIGHER_LABEL << (4 * label), 0);
        state.order += digit * FACTORIALS[later_tiles % FACTORIALS.len()];
        state.blank = select_unpredictable(is_tile, state.blank, cell);
        inversions += digit;
        later_tiles += usize::from(is_tile);
    }
    let moves = table.get(state);
    let is_solvable =
        (inversions % 2 == 1) == table.graph.needs_odd_order(transform.home, state.blank);
    if is_solvable { Status::Solved(moves.into()) } else { Status::Unsolvable }
}
