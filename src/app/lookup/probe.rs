//! Tries a template on the general reader before any row is matched against it.
//!
//! A blank such as `.`, `-` or `#` can also be a decimal point, a sign or a comment, depending on
//! where it stands. Rather than repeat the reader's rules, this gives the reader copies of the
//! example in which every symbol has had every cell.

use super::example::{CellPlaces, Example, Variables};
use crate::app::read::RowReader;
use crate::app::read::records::{Cursor, Ending, Fields};
use crate::puzzle::board::Board;
use crate::syntax::text;

/// A copy of the example with other cells, as the general reader has read it.
pub(super) struct Probe {
    pub fields: Fields,
    /// The characters in the board's cells, followed by those in the goal's if that varies.
    pub symbols: Vec<u8>,
}

/// Gives `None` unless the general reader takes each copy for just what a scan would.
pub(super) fn probe(example: &Example<'_>, variables: &Variables) -> Option<Vec<Probe>> {
    let shape = example.row.board.shape();
    let cells = shape.cells();
    // Board and goal turn in opposite directions, so that no two cells change in the same way.
    let turned = |by: usize| Board::from_fn(shape, |cell| ((cell + by) % cells) as u8);
    let original = &example.bytes[example.range.clone()];
    // One more copy follows the last, so that each is seen to end where the next starts.
    let mut copies = original.repeat(cells + 1);
    let mut probes = Vec::new();
    for (turn, copy) in copies.chunks_mut(original.len()).take(cells).enumerate() {
        let mut symbols = Vec::new();
        let mut fill = |places: &CellPlaces, board: Board| {
            for (&at, &tile) in places.places.iter().zip(board.cells()) {
                copy[at - example.range.start] = places.symbol(tile);
                symbols.push(places.symbol(tile));
            }
        };
        fill(&variables.board, turned(turn));
        if let Some(goal) = &variables.goal {
            fill(goal, turned(cells - turn));
        }
        probes.push(Probe { fields: Fields::default(), symbols });
    }

    let lines = text::count_line_ends(original);
    let mut reader = RowReader::new(example.layout, example.options);
    let mut cursor = Cursor::new(&copies, Ending::Input);
    for (turn, probe) in probes.iter_mut().enumerate() {
        reader.next(&mut cursor)?.ok()?;
        let row = &reader.row;
        let goal = match variables.goal {
            Some(_) => turned(cells - turn),
            None => example.row.goal.clone(),
        };
        let is_as_scanned = row.board == turned(turn)
            && row.goal == goal
            && !row.restored_zero
            && row.fields.len() == example.row.fields.len()
            && cursor.at == (turn + 1) * original.len()
            && cursor.line == (turn as u64 + 1) * lines;
        if !is_as_scanned {
            return None;
        }
        probe.fields = row.fields.clone();
    }
    Some(probes)
}
