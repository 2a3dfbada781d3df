//! The boards of one small shape as a graph on numbers.
//!
//! A board is its blank's cell and the rank of its tiles' order. A sideways move keeps the order;
//! a vertical one is a `Shift`. Ranks `2k` and `2k + 1` differ by one swap, so for each blank cell
//! exactly one of them is solvable, and `rank / 2` numbers the solvable boards without gaps.

use super::order;
use super::order::{MAX_TILES, Shift};
use crate::puzzle::board::{Move, Problem, Shape};

/// Shapes of up to this many cells have a graph, and so can have a complete table.
pub const MAX_GRAPH_CELLS: usize = 12;

/// A board as a node of the graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct State {
    /// The cell that the blank is in.
    pub blank: usize,
    /// The rank of the tiles' sequence, read in row order without the blank.
    pub order: u32,
}

impl State {
    pub fn of(problem: &Problem) -> State {
        let mut tiles = [0; MAX_TILES];
        for (slot, (_, label)) in tiles.iter_mut().zip(problem.tiles()) {
            *slot = label;
        }
        State { blank: problem.blank, order: order::rank(&tiles[..problem.shape.cells() - 1]) }
    }

    /// Returns the solved board whose blank is in the cell `home`.
    pub fn goal(home: usize) -> State {
        State { blank: home, order: 0 }
    }
}

/// What one move does to any board with the blank in one cell.
pub struct Edge {
    /// The blank's cell after the move.
    pub to: usize,
    /// The change of the tiles' order. A sideways move has none.
    pub shift: Option<Shift>,
}

/// The moves between the boards of one standard shape.
pub struct Graph {
    pub shape: Shape,
    /// The number of solvable boards with the blank in any one cell.
    pub block_len: usize,
    /// The edges by the blank's cell and then by move. A move off the board has none.
    edges: Vec<[Option<Edge>; 4]>,
    /// A bit for each cell that the blank cannot reach from the first without changing the parity
    /// of the inversions.
    odd_cells: u32,
}

impl Graph {
    /// Makes the graph of a standard shape with at least two columns and at most `MAX_GRAPH_CELLS`
    /// cells.
    pub fn new(shape: Shape) -> Graph {
        let tiles = shape.cells() - 1;
        let edge = |blank: usize, step: Move| {
            let to = shape.step(blank, step)?;
            let shift = match step {
                Move::Down => Some(Shift::new(tiles, to - 1, blank)),
                Move::Up => Some(Shift::new(tiles, to, blank - 1)),
                Move::Left | Move::Right => None,
            };
            Some(Edge { to, shift })
        };
        let edges = (0..shape.cells()).map(|blank| Move::ALL.map(|step| edge(blank, step)));
        let is_odd = |&cell: &usize| cell / shape.cols() * (shape.cols() - 1) % 2 == 1;
        let odd_cells = (0..shape.cells()).filter(is_odd).map(|cell| 1 << cell).sum();
        Graph { shape, block_len: order::factorial(tiles) / 2, edges: edges.collect(), odd_cells }
    }

    /// Counts the solvable boards.
    pub fn states(&self) -> usize {
        self.block_len * self.shape.cells()
    }

    /// Returns a solvable board's number, which is below `states`.
    #[inline]
    pub fn index(&self, state: State) -> usize {
        state.blank * self.block_len + state.order as usize / 2
    }

    /// Returns true if solvable boards with the blank here have an odd number of inversions.
    pub fn needs_odd_order(&self, home: usize, blank: usize) -> bool {
        (self.odd_cells >> home ^ self.odd_cells >> blank) & 1 == 1
    }

    #[inline]
    pub fn edge(&self, blank: usize, step: Move) -> Option<&Edge> {
        self.edges[blank][step as usize].as_ref()
    }

    /// Yields the moves that bring the blank to `blank`, each with the cell that it starts from.
    pub fn edges_into(&self, blank: usize) -> impl Iterator<Item = (usize, &Edge)> {
        Move::ALL.into_iter().filter_map(move |step| {
            let from = self.edge(blank, step)?.to;
            Some((from, self.edge(from, step.opposite())?))
        })
    }

    /// Returns the board after a move, unless the blank would leave it.
    #[inline]
    pub fn step(&self, state: State, step: Move) -> Option<State> {
        let edge = self.edge(state.blank, step)?;
        let order = match &edge.shift {
            Some(shift) => shift.apply(state.order),
            None => state.order,
        };
        Some(State { blank: edge.to, order })
    }

    pub fn neighbours(&self, state: State) -> impl Iterator<Item = State> {
        Move::ALL.into_iter().filter_map(move |step| self.step(state, step))
    }
}
