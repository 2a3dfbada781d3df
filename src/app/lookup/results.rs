//! The rows of `solve` for a block of boards.

use std::sync::OnceLock;

use super::block::{BLOCK_ROWS, Block};
use super::emit::BlockWriter;
use super::template::Template;
use super::texts::{PaddedText, TextByDistance};
use crate::app::read::Row;
use crate::app::write::ResultWriter;
use crate::puzzle::board::Board;
use crate::puzzle::engine::{Detail, Outcome, Solver};
use crate::puzzle::kernels::Distance;
use crate::puzzle::tables::order::factorial;

/// The most cells for which every board's results are kept. More would take too much memory.
const MAX_KEPT_CELLS: usize = 9;
const BOARDS_IN_A_PAGE: usize = 256;
/// A key has room for this many numbers of misplaced tiles, and for as many Manhattan distances
/// with each as make `ESTIMATES`.
const MISPLACED: u16 = MAX_KEPT_CELLS as u16;
const ESTIMATES: u32 = 64 * MISPLACED as u32;

/// The result columns that have been rendered so far, shared by all threads.
pub struct ResultTexts<'a> {
    solver: &'a Solver,
    results: &'a ResultWriter<'a>,
    detail: Detail,
    /// The texts by distance, or `None` if one of them is too long.
    by_distance: OnceLock<Option<TextByDistance>>,
    /// The texts with paths or estimates. Those differ from board to board, but a large file
    /// repeats them many times over.
    by_board: OnceLock<TextByBoard>,
}

/// The texts for one goal, each under a key that settles it. A board with a path has its index in
/// the table for a key. Any other has its distance and its estimates, after all the indices.
struct TextByBoard {
    goal: Board,
    boards: u32,
    /// For each cell and tile, what they add to a key for the estimates, if any are written.
    estimates: Option<Box<[[u16; MAX_KEPT_CELLS]; MAX_KEPT_CELLS]>>,
    /// The pages, each allocated on first use, so that a small file does not pay for them all.
    pages: Vec<OnceLock<Box<[OnceLock<PaddedText>; BOARDS_IN_A_PAGE]>>>,
}

impl<'a> ResultTexts<'a> {
    pub fn new(solver: &'a Solver, results: &'a ResultWriter<'a>) -> ResultTexts<'a> {
        let detail = results.detail();
        ResultTexts {
            solver,
            results,
            detail,
            by_distance: OnceLock::new(),
            by_board: OnceLock::new(),
        }
    }

    /// Learns to write rows like the template's example, `row`, which lies in `bytes`.
    pub fn block_writer(
        &self,
        template: &Template,
        row: &Row,
        bytes: &[u8],
    ) -> Option<BlockWriter> {
        if self.detail == Detail::Count && !self.results.has_estimates() {
            self.by_distance()?;
        } else {
            let is_kept = row.goal.cells().len() <= MAX_KEPT_CELLS
                && template.goal_blank.is_none()
                && self
                    .by_board
                    .get_or_init(|| TextByBoard::new(&row.goal, self.results.has_estimates()))
                    .goal
                    == row.goal;
            if !is_kept {
                return None;
            }
        }
        BlockWriter::learn(template, row, bytes, &self.results.rows)
    }

    /// Appends the block's first rows, and returns how many. It stops at a result that is too long.
    pub fn write_block(&self, writer: &BlockWriter, block: &Block<'_>, out: &mut Vec<u8>) -> usize {
        let Some(by_board) = self.by_board.get() else {
            let Some(by_distance) = self.by_distance() else { return 0 };
            let texts = block.distances.iter().map(|&distance| by_distance.get(distance));
            writer.write(block, texts, by_distance.longest, out);
            return block.distances.len();
        };
        let mut texts = [&PaddedText::EMPTY; BLOCK_ROWS];
        let rows = self.find_texts(by_board, block, &mut texts);
        writer.write(block, texts[..rows].iter().copied(), usize::MAX, out);
        rows
    }

    fn by_distance(&self) -> Option<&TextByDistance> {
        let render = || {
            TextByDistance::new(|status, out| {
                self.results.write(&Board::placeholder(), &Outcome::new(status), out);
            })
        };
        self.by_distance.get_or_init(render).as_ref()
    }

    /// Puts the rows' texts into `texts`, and returns how many rows then have theirs.
    fn find_texts<'t>(
        &self,
        by_board: &'t TextByBoard,
        block: &Block<'_>,
        texts: &mut [&'t PaddedText; BLOCK_ROWS],
    ) -> usize {
        let mut keys = [0; BLOCK_ROWS];
        let keys = &mut keys[..block.distances.len()];
        if let Some(estimates) = &by_board.estimates {
            block.reader.sum_over_cells(estimates, keys);
        }
        for ((key, &distance), &index) in
            keys.iter_mut().zip(block.distances).zip(block.reader.indices())
        {
            let has_path = (self.detail > Detail::Count) & (distance != Distance::UNSOLVABLE);
            let without_path = by_board.boards + u32::from(distance.0) * ESTIMATES + *key;
            *key = std::hint::select_unpredictable(has_path, index, without_path);
        }
        for (row, (text, &key)) in texts.iter_mut().zip(&*keys).enumerate() {
            let slot = by_board.slot(key);
            *text = match slot.get() {
                Some(text) => text,
                None => match self.render(&block.reader.board(row), &by_board.goal) {
                    Some(text) => slot.get_or_init(|| text),
                    None => return row,
                },
            };
        }
        keys.len()
    }

    fn render(&self, board: &Board, goal: &Board) -> Option<PaddedText> {
        let outcome = self.solver.solve_to(board, goal, self.detail).ok()?;
        let mut text = Vec::with_capacity(64);
        self.results.write_towards(board, goal, &outcome, &mut text);
        PaddedText::new(&text)
    }
}

impl TextByBoard {
    fn new(goal: &Board, has_estimates: bool) -> TextByBoard {
        let boards = factorial(goal.cells().len()) as u32 / 2;
        let pages = (boards + (ESTIMATES << u8::BITS)).div_ceil(BOARDS_IN_A_PAGE as u32);
        let mut estimates = Box::new([[0; MAX_KEPT_CELLS]; MAX_KEPT_CELLS]);
        for (home, &tile) in goal.cells().iter().enumerate().filter(|&(_, &tile)| tile != 0) {
            for cell in (0..goal.cells().len()).filter(|&cell| cell != home) {
                estimates[cell][usize::from(tile)] =
                    goal.shape().distance(cell, home) as u16 * MISPLACED + 1;
            }
        }
        let estimates = has_estimates.then_some(estimates);
        TextByBoard {
            goal: goal.clone(),
            boards,
            estimates,
            pages: vec![OnceLock::new(); pages as usize],
        }
    }

    #[inline]
    fn slot(&self, key: u32) -> &OnceLock<PaddedText> {
        let page = self.pages[key as usize / BOARDS_IN_A_PAGE]
            .get_or_init(|| Box::new([const { OnceLock::new() }; BOARDS_IN_A_PAGE]));
        &page[key as usize % BOARDS_IN_A_PAGE]
    }
}
