//! Short texts that are rendered once and then copied or compared in whole vectors: one for each
//! distance, and the rows of `generate` that are made of them.

use crate::app::write::ResultWriter;
use crate::puzzle::board::Board;
use crate::puzzle::engine::{Detail, Outcome, Status};
use crate::puzzle::kernels::{Distance, LANES, MAX_RANKED_CELLS};
use crate::syntax::text;

/// A text padded to a fixed size, whose last byte holds its length.
#[derive(Clone, Copy)]
pub struct PaddedText([u8; 2 * LANES]);

impl PaddedText {
    pub const EMPTY: PaddedText = PaddedText([0; _]);
    const MAX_LEN: usize = 2 * LANES - 1;

    /// Pads the text, unless it is too long.
    pub fn new(text: &[u8]) -> Option<PaddedText> {
        if text.len() > PaddedText::MAX_LEN {
            return None;
        }
        let mut bytes = [0; 2 * LANES];
        bytes[..text.len()].copy_from_slice(text);
        bytes[PaddedText::MAX_LEN] = text.len() as u8;
        Some(PaddedText(bytes))
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.0[PaddedText::MAX_LEN].into()
    }

    /// The text and what pads it.
    #[inline(always)]
    pub fn padded(&self) -> &[u8; 2 * LANES] {
        &self.0
    }

    /// Appends the text. Copying the whole array and cutting it back is faster than a copy of
    /// unknown length.
    #[inline(always)]
    pub fn append_to(&self, out: &mut Vec<u8>) {
        let end = out.len() + self.len();
        out.extend_from_slice(&self.0);
        out.truncate(end);
    }
}

/// A text for each distance.
pub struct TextByDistance {
    texts: Box<[PaddedText; 256]>,
    pub longest: usize,
}

impl TextByDistance {
    /// Keeps what `write` appends for each distance, unless one of those texts is too long.
    pub fn new(mut write: impl FnMut(Status, &mut Vec<u8>)) -> Option<TextByDistance> {
        let mut texts = Vec::with_capacity(256);
        let mut text = Vec::new();
        for distance in 0..=u8::MAX {
            text.clear();
            write(Distance(distance).status(), &mut text);
            texts.push(PaddedText::new(&text)?);
        }
        let longest = texts.iter().map(PaddedText::len).max()?;
        Some(TextByDistance { texts: texts.into_boxed_slice().try_into().ok()?, longest })
    }

    #[inline(always)]
    pub fn get(&self, distance: Distance) -> &PaddedText {
        &self.texts[usize::from(distance.0)]
    }
}

/// A writer of the rows of `generate`, for boards with one character in each cell.
pub struct GeneratedRows {
    /// A delimiter and a board, whose cells stand at every second byte and are overwritten.
    board_text: PaddedText,
    /// The character for each tile.
    symbols: [u8; 16],
    results: TextByDistance,
}

impl GeneratedRows {
    /// Returns `None` unless the rows are delimited and their results depend on the distance alone.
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
