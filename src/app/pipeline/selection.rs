//! The pieces whose rows end within a range of the input, for a shard or a resumed run.

use std::ops::Range;

use super::chunks::{Chunks, Piece};
use super::ordered::Part;
use crate::app::read::Layout;
use crate::app::read::records::Fields;

pub struct Selection<'a> {
    pub chunks: Chunks<'a>,
    row_ends: Range<u64>,
    /// The line ends before the first piece.
    pub skipped_lines: u64,
    /// The rows before it, counted only if the layout has a count line to check.
    pub skipped_rows: u64,
    /// Rows follow that are not selected.
    pub stopped_early: bool,
    /// The selected part of the chunk in which the range starts.
    first: Option<Piece>,
}

impl<'a> Selection<'a> {
    /// Reads up to the first selected row.
    pub fn new(chunks: Chunks<'a>, row_ends: Range<u64>) -> Selection<'a> {
        let mut selection = Selection {
            chunks,
            row_ends,
            skipped_lines: 0,
            skipped_rows: 0,
            stopped_early: false,
            first: None,
        };
        if selection.row_ends.start > 0 {
            selection.skip_to_the_start();
        }
        selection
    }

    fn skip_to_the_start(&mut self) {
        let layout = self.chunks.skipper.layout;
        let start = self.row_ends.start;
        while self.first.is_none()
            && let Some(mut piece) = self.chunks.next()
        {
            if piece.span().end >= start {
                self.first = Some(piece.split_off(len_of_rows_before(&piece, layout, start)));
            }
            let skipper = &mut self.chunks.skipper;
            if layout.count.is_some() {
                let (rows, lines) = skipper.count_rows_and_line_ends(piece.cursor());
                self.skipped_rows += rows;
                self.skipped_lines += lines;
            } else {
                self.skipped_lines += skipper.count_line_ends(piece.cursor().bytes);
            }
        }
    }
}

impl Iterator for Selection<'_> {
    type Item = Piece;

    fn next(&mut self) -> Option<Piece> {
        if self.stopped_early {
            return None;
        }
        let mut piece = self.first.take().or_else(|| self.chunks.next())?;
        if piece.span().end >= self.row_ends.end {
            let layout = self.chunks.skipper.layout;
            piece.split_off(len_of_rows_before(&piece, layout, self.row_ends.end));
            self.stopped_early = true;
        }
        if piece.span().is_empty() { None } else { Some(piece) }
    }
}

/// The length of the piece's rows that end before this offset in the input.
fn len_of_rows_before(piece: &Piece, layout: &Layout, offset: u64) -> usize {
    let mut cursor = piece.cursor();
    let mut fields = Fields::default();
    let mut len = 0;
    while matches!(layout.skip_row(&mut cursor, &mut fields), Ok(true))
        && piece.span().start + (cursor.at as u64) < offset
    {
        len = cursor.at;
    }
    len
}
