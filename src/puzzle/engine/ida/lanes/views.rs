//! The ways in which a tier's databases see a board: as it is, and in a mirror.
//!
//! A square board's mirror image in the main diagonal is as far from its goal as the board is. If
//! the databases cover the tiles of that goal too, they give a second lower bound.

use std::array::from_fn;
use std::sync::Arc;

use crate::puzzle::board::{Move, Problem, Shape};
use crate::puzzle::cpu::with_fastest_instructions;
use crate::puzzle::engine::nodes::move_mask;
use crate::puzzle::tables::patterns::{Database, Descent, MAX_LANE_CELLS, Placement, Symmetry};

/// One or two views for a standard shape and goal, with all that their boards have in common.
pub struct Views {
    pub views: Vec<View>,
    pub shape: Shape,
    /// For each cell of the blank, a bit for each standard move that stays on the board.
    pub legal_moves: [u8; MAX_LANE_CELLS],
}

pub struct View {
    /// The databases of a partition, in which each tile has one pattern.
    pub databases: Vec<Arc<Database>>,
    /// Where each cell of the board lies in this view. A view undoes itself.
    cells: [u8; MAX_LANE_CELLS],
}

impl Views {
    /// Makes the views of a tier's databases, unless it has none or the shape is too large.
    pub fn new(shape: Shape, home: usize, databases: &[Arc<Database>]) -> Option<Views> {
        if shape.cells() > MAX_LANE_CELLS {
            return None;
        }
        let mut views = vec![View::new(shape, Symmetry::identity(shape), home, databases)?];
        if shape == shape.transposed() {
            views.extend(View::new(shape, Symmetry::transposition(shape), home, databases));
        }
        let legal_moves = from_fn(|cell| {
            move_mask(|step| cell < shape.cells() && shape.step(cell, Move::ALL[step]).is_some())
        });
        Some(Views { views, shape, legal_moves })
    }

    pub fn patterns(&self) -> usize {
        self.views[0].databases.len()
    }

    /// Places a board's tiles, with `Database::estimate` in place of the whole distances.
    pub fn start<const VIEWS: usize, const PATTERNS: usize>(
        &self,
        problem: &Problem,
    ) -> Start<VIEWS, PATTERNS> {
        let mut placements = [[Placement::default(); PATTERNS]; VIEWS];
        with_fastest_instructions(
            #[inline(always)]
            || {
                // All the entries are fetched before any is read.
                for (view, placements) in self.views.iter().zip(&mut placements) {
                    let labels = view.labels(problem);
                    for (database, placement) in view.databases.iter().zip(placements) {
                        *placement = database.place(&labels);
                        database.prefetch(database.entry(*placement, view.cell(problem.blank)));
                    }
                }
                for (view, placements) in self.views.iter().zip(&mut placements) {
                    for (database, placement) in view.databases.iter().zip(placements) {
                        *placement = database.estimate(*placement, view.cell(problem.blank));
                    }
                }
            },
        );
        Start { placements, blank: problem.blank as u8 }
    }

    /// Finds the whole distances, and returns the least that any view's sum has gained by them.
    pub fn locate<const VIEWS: usize, const PATTERNS: usize>(
        &self,
        problem: &Problem,
        start: &mut Start<VIEWS, PATTERNS>,
    ) -> usize {
        let before = *start;
        let mut descents: [[Descent<'_>; PATTERNS]; VIEWS] = from_fn(|number| {
            let view = &self.views[number];
            let (labels, blank) = (view.labels(problem), view.cell(problem.blank));
            from_fn(|pattern| {
                let placement = before.placements[number][pattern];
                Descent::new(&view.databases[pattern], &labels, blank, placement)
            })
        });
        let descents = descents.as_flattened_mut();
        Descent::finish_all(descents);
        for (placement, descent) in start.placements.as_flattened_mut().iter_mut().zip(descents) {
            placement.distance = descent.moves;
        }
        (0..VIEWS).map(|view| start.sum(view) - before.sum(view)).min().unwrap_or(0)
    }
}

/// The board that a search starts from, as each view's databases see it.
#[derive(Clone, Copy)]
pub struct Start<const VIEWS: usize, const PATTERNS: usize> {
    pub placements: [[Placement; PATTERNS]; VIEWS],
    pub blank: u8,
}

impl<const VIEWS: usize, const PATTERNS: usize> Start<VIEWS, PATTERNS> {
    pub fn sum(&self, view: usize) -> usize {
        self.placements[view].iter().map(|placement| usize::from(placement.distance)).sum()
    }

    pub fn estimate(&self) -> usize {
        self.sum(0).max(self.sum(VIEWS - 1))
    }
}

/// Evaluates an expression in which the constants `VIEWS` and `PATTERNS` are those of these views.
macro_rules! for_views {
    ($views:expr, $body:expr) => {
        match ($views.views.len(), $views.patterns()) {
            (2, 2) => for_views!(2, 2, $body),
            (2, _) => for_views!(2, 3, $body),
            (_, 2) => for_views!(1, 2, $body),
            (_, _) => for_views!(1, 3, $body),
        }
    };
    ($views:literal, $patterns:literal, $body:expr) => {{
        const VIEWS: usize = $views;
        const PATTERNS: usize = $patterns;
        $body
    }};
}
pub(super) use for_views;

impl View {
    /// Returns the view, if those of the databases that serve its goal cover all of its tiles.
    fn new(
        shape: Shape,
        symmetry: Symmetry,
        home: usize,
        databases: &[Arc<Database>],
    ) -> Option<View> {
        let serves = |database: &&Arc<Database>| {
            database.layout.pattern.homes() >> symmetry.cell(home) & 1 == 1
        };
        let databases: Vec<_> = databases.iter().filter(serves).cloned().collect();
        let tiles: usize = databases.iter().map(|database| database.layout.pattern.len()).sum();
        if tiles + 1 != shape.cells() {
            return None;
        }
        let cells =
            from_fn(|cell| if cell < shape.cells() { symmetry.cell(cell) as u8 } else { 0 });
        Some(View { databases, cells })
    }

    pub fn cell(&self, cell: usize) -> usize {
        self.cells[cell % MAX_LANE_CELLS].into()
    }

    /// Returns the label in each cell of the board's image.
    #[inline(always)]
    fn labels(&self, problem: &Problem) -> [u8; MAX_LANE_CELLS] {
        from_fn(|cell| self.cell(problem.labels[self.cell(cell)].into()) as u8)
    }
}
