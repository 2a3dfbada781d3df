//! Finds a placement's whole distance, of which its database has only one bit, by following falling
//! entries to the goal.

use std::array::from_fn;

use super::database::{Database, Placement};
use super::layout::{MAX_PATTERN_CELLS, cells_of};
use crate::puzzle::board::Move;
use crate::puzzle::cpu::with_fastest_instructions;

const CELLS: usize = MAX_PATTERN_CELLS.next_power_of_two();

/// A set of tiles' moves. Each of the four directions has `CELLS` bits, for the cells that the
/// tiles leave.
type TileMoves = u128;
/// The moves of the tile in the first cell.
const OF_FIRST_CELL: TileMoves = 1 | 1 << CELLS | 1 << (2 * CELLS) | 1 << (3 * CELLS);

/// One placement on its way to the goal.
pub struct Descent<'a> {
    /// The moves made so far, which in the end are the distance.
    pub moves: u16,
    database: &'a Database,
    placement: Placement,
    labels: [u8; CELLS],
    /// The moves that would take a tile nearer to its goal cell. They are the likeliest to fall.
    homeward: TileMoves,
    /// The possible moves that are not known to rise. There are none at the goal.
    untried: TileMoves,
    trial: Trial,
}

/// A move whose entry is being fetched.
#[derive(Default)]
struct Trial {
    /// The place of the move's bit in a `TileMoves`.
    chosen: usize,
    to: usize,
    placement: Placement,
    entry: usize,
}

impl Database {
    /// Finds the placement of the pattern's tiles on a board in standard form, with its distance.
    pub fn locate(&self, labels: &[u8], blank: usize) -> Placement {
        let start = self.estimate(self.place(labels), blank);
        let mut descents = [Descent::new(self, labels, blank, start)];
        Descent::finish_all(&mut descents);
        Placement { distance: descents[0].moves, ..start }
    }
}

impl<'a> Descent<'a> {
    /// Starts from what `Database::estimate` has given for a board.
    pub fn new(database: &'a Database, labels: &[u8], blank: usize, start: Placement) -> Self {
        let mut descent = Descent {
            moves: 0,
            database,
            placement: start,
            labels: from_fn(|cell| labels.get(cell).copied().unwrap_or(0)),
            homeward: 0,
            untried: 0,
            trial: Trial::default(),
        };
        for cell in cells_of(start.set) {
            descent.homeward |= descent.homeward_from(cell);
        }
        descent.list_moves(blank);
        descent
    }

    /// Takes all the descents to the goal. They take turns, so that their cache misses overlap.
    pub fn finish_all(descents: &mut [Descent<'_>]) {
        with_fastest_instructions(
            #[inline(always)]
            || {
                let mut is_any_left = true;
                while is_any_left {
                    is_any_left = false;
                    for descent in descents.iter_mut().filter(|descent| descent.untried != 0) {
                        descent.finish_trial();
                        is_any_left = true;
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn homeward_from(&self, cell: usize) -> TileMoves {
        let layout = &self.database.layout;
        let [row, col] = layout.coordinates(cell);
        let [goal_row, goal_col] = layout.coordinates(self.labels[cell % CELLS].into());
        let wanted = [row < goal_row, col > goal_col, col < goal_col, row > goal_row];
        as_tile_moves(wanted.map(|is_wanted| u32::from(is_wanted) << cell))
    }

    /// Lists the moves from a new placement and starts to try one, unless it is the goal.
    #[inline(always)]
    fn list_moves(&mut self, blank: usize) {
        let layout = &self.database.layout;
        let region = layout.masks.region_of(self.placement.set, 1 << blank);
        if self.database.is_home(self.placement) && region >> layout.pattern.home & 1 == 1 {
            self.untried = 0;
            return;
        }
        self.untried = as_tile_moves(layout.masks.movable_into(self.placement.set, region));
        self.start_trial();
    }

    #[inline(always)]
    fn start_trial(&mut self) {
        assert!(self.untried != 0, "every entry but the goal's has a lower neighbour");
        let homeward = self.untried & self.homeward;
        let chosen = std::hint::select_unpredictable(homeward != 0, homeward, self.untried);
        let chosen = chosen.trailing_zeros() as usize;
        let (from, step) = (chosen % CELLS, chosen / CELLS % Move::ALL.len());
        let to = self.database.layout.masks.beside(from, step);
        let placement = self.database.moved(self.placement, from, to);
        let entry = self.database.entry(placement, from);
        self.database.prefetch(entry);
        self.trial = Trial { chosen, to, placement, entry };
    }

    #[inline(always)]
    fn finish_trial(&mut self) {
        let Trial { chosen, to, placement, entry } = self.trial;
        let from = chosen % CELLS;
        if self.database.change(placement.distance, entry) > 0 {
            self.untried ^= 1 << chosen;
            return self.start_trial();
        }
        self.moves += 1;
        self.placement = Placement { distance: placement.distance.wrapping_sub(1), ..placement };
        self.labels[to % CELLS] = self.labels[from % CELLS];
        self.homeward = self.homeward & !(OF_FIRST_CELL << from) | self.homeward_from(to);
        self.list_moves(from);
    }
}

/// Joins the cells from which a tile moves down, left, right and up.
#[inline(always)]
fn as_tile_moves(cells: [u32; 4]) -> TileMoves {
    cells.iter().rev().fold(0, |moves, &cells| moves << CELLS | TileMoves::from(cells))
}
