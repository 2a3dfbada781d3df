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

/// The result columns that have been rendered so far, shared by all threads.
pub struct ResultTexts<'a> {
    solver: &'a Solver,
    results: &'a ResultWriter<'a>,
    detail: Detail,
    /// The texts by distance, or `None` if one of them is too long.
    by_distance: OnceLock<Option<TextByDistance>>,
    /// The texts with paths. Those differ from board to board, but a large file repeats its boards
    /// many times over.
    by_board: OnceLock<TextByBoard>,
}

/// A text for each solvable board with one goal, by its index in the table.
struct TextByBoard {
    goal: Board,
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
        self.by_distance()?;
        if self.detail > Detail::Count {
            let is_kept = row.goal.cells().len() <= MAX_KEPT_CELLS
                && template.goal_blank.is_none()
                && self.by_board.get_or_init(|| TextByBoard::new(&row.goal)).goal == row.goal;
            if !is_kept {
                return None;
            }
        }
        BlockWriter::learn(template, row, bytes, &self.results.rows)
    }

    /// Appends the block's first rows, and returns how many. It stops at a result that is too long.
    pub fn write_block(&self, writer: &BlockWriter, block: &Block<'_>, out: &mut Vec<u8>) -> usize {
        let Some(by_distance) = self.by_distance() else { return 0 };
        let Some(by_board) = self.by_board.get() else {
            let texts = block.distances.iter().map(|&distance| by_distance.get(distance));
            writer.write(block, texts, by_distance.longest, out);
            return block.distances.len();
        };
        let mut texts = [by_distance.get(Distance::UNSOLVABLE); BLOCK_ROWS];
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

    /// Puts the solvable boards' texts into `texts`, and returns how many rows then have theirs.
    fn find_texts<'t>(
        &self,
        by_board: &'t TextByBoard,
        block: &Block<'_>,
        texts: &mut [&'t PaddedText; BLOCK_ROWS],
    ) -> usize {
        let indices = &block.reader.indices()[..block.distances.len()];
        // Unsolvable boards have index 0. This pass has no branch on them, so its loads overlap.
        let mut kept = [None; BLOCK_ROWS];
        for (kept, &index) in kept.iter_mut().zip(indices) {
            *kept = by_board.slot(index).get();
        }
        for (row, &distance) in block.distances.iter().enumerate() {
            let is_solvable = distance != Distance::UNSOLVABLE;
            match std::hint::select_unpredictable(is_solvable, kept[row], Some(texts[row])) {
                Some(text) => texts[row] = text,
                None => {
                    let Some(text) = self.render(&block.reader.board(row), &by_board.goal) else {
                        return row;
                    };
                    texts[row] = by_board.slot(indices[row]).get_or_init(|| text);
                }
            }
        }
        block.distances.len()
    }

    fn render(&self, board: &Board, goal: &Board) -> Option<PaddedText> {
        let outcome = self.solver.solve_to(board, goal, self.detail).ok()?;
        let mut text = Vec::with_capacity(64);
        self.results.write(board, &outcome, &mut text);
        PaddedText::new(&text)
    }
}

impl TextByBoard {
    fn new(goal: &Board) -> TextByBoard {
        let pages = (factorial(goal.cells().len()) / 2).div_ceil(BOARDS_IN_A_PAGE);
        TextByBoard { goal: goal.clone(), pages: vec![OnceLock::new(); pages] }
    }

    #[inline]
    fn slot(&self, index: u32) -> &OnceLock<PaddedText> {
        let page = self.pages[index as usize / BOARDS_IN_A_PAGE]
            .get_or_init(|| Box::new([const { OnceLock::new() }; BOARDS_IN_A_PAGE]));
        &page[index as usize % BOARDS_IN_A_PAGE]
    }
}
