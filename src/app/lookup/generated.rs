//! The rows of `generate`, for boards with one character in each cell.

use super::texts::{PaddedText, TextByDistance};
use crate::app::write::ResultWriter;
use crate::puzzle::board::Board;
use crate::puzzle::engine::{Detail, Outcome};
use crate::puzzle::kernels::{Distance, MAX_RANKED_CELLS};
use crate::syntax::text;

pub struct GeneratedRows {
    /// A delimiter and a board, whose cells stand at every second byte and are overwritten.
    board_text: PaddedText,
    /// The character for each tile.
    symbols: [u8; 16],
    results: TextByDistance,
}

impl GeneratedRows {
    /// Gives `None` unless the rows are delimited and their results depend on the distance alone.
    pub fn new(
        goal: &Board,
        blank: &[u8],
        row_mark: u8,
        results: &ResultWriter<'_>,
    ) -> Option<GeneratedRows> {
        let &[blank] = blank else { return None };
        let kind = results.rows.kind;
        if !kind.is_delimited()
            || results.detail() != Detail::Count
            || goal.cells().len() > MAX_RANKED_CELLS
            || !blank.is_ascii_alphanumeric()
        {
            return None;
        }
        let mut board_text = vec![kind.delimiter()];
        goal.write(&[blank], row_mark, &mut board_text);
        Some(GeneratedRows {
            board_text: PaddedText::new(&board_text)?,
            symbols: std::array::from_fn(|tile| if tile == 0 { blank } else { b'0' + tile as u8 }),
            results: TextByDistance::new(|status, out| {
                results.write(goal, &Outcome::new(status), out);
            })?,
        })
    }

    #[inline]
    pub fn write(&self, id: u64, board: &Board, distance: Distance, out: &mut Vec<u8>) {
        text::push_number(out, id);
        let start = out.len();
        self.board_text.append_to(out);
        for (place, &tile) in out[start..].chunks_exact_mut(2).zip(board.cells()) {
            place[1] = self.symbols[usize::from(tile & 15)];
        }
        self.results.get(distance).append_to(out);
    }
}
