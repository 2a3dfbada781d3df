//! A sequence of lines as the grammar has read them, in which the rows of grids have become boards.

use std::ops::Range;

use super::line::{ClaimKind, Content, Line, LineReader, TextKind};
use crate::puzzle::board::{Notation, Shape};
use crate::syntax::text::PackedTexts;

/// Where an entry's text is kept.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub offset: u64,
    pub len: u32,
    /// The line of the file on which it starts, from 1.
    pub line: u32,
}

/// One line, or one row of a table.
#[derive(Clone, Debug)]
pub struct Entry {
    pub span: Span,
    pub line: Line,
    /// Which of the transcript's boards it shows. A grid belongs to its first row.
    pub boards: Range<u32>,
    /// It is a grid's later row or its size line, and so means nothing by itself.
    pub is_part_of_grid: bool,
}

impl Entry {
    /// Whether it is a line with nothing at all on it.
    pub fn is_blank(&self) -> bool {
        self.line.content == Content::Empty && !self.is_meaningful() && !self.is_part_of_grid
    }

    /// Whether it has a label, a claim or a board.
    pub fn is_meaningful(&self) -> bool {
        self.line.label.is_some() || self.line.claim_kind().is_some() || !self.boards.is_empty()
    }
}

/// A line that may be a row of a grid.
struct Row {
    entry: usize,
    cells: Vec<u8>,
}

#[derive(Default)]
pub struct Transcript {
    pub entries: Vec<Entry>,
    boards: PackedTexts,
    rows: Vec<Row>,
}

impl Transcript {
    pub fn clear(&mut self) {
        self.entries.clear();
        self.boards.clear();
        self.rows.clear();
    }

    pub fn push_line(&mut self, span: Span, text: &[u8], reader: &mut LineReader<'_>) {
        let line = reader.read(text);
        let first = self.boards.len() as u32;
        for board in &reader.shown.boards {
            self.boards.push(board);
        }
        if !reader.shown.row.is_empty() {
            self.rows.push(Row { entry: self.entries.len(), cells: reader.shown.row.clone() });
        }
        let boards = first..self.boards.len() as u32;
        self.entries.push(Entry { span, line, boards, is_part_of_grid: false });
    }

    /// Adds an entry that has been read in some other way, and shows no boards.
    pub fn push(&mut self, span: Span, line: Line) {
        self.entries.push(Entry { span, line, boards: 0..0, is_part_of_grid: false });
    }

    pub fn boards_of(&self, entry: &Entry) -> impl Iterator<Item = &[u8]> {
        entry.boards.clone().map(|board| self.boards.get(board as usize))
    }

    pub fn has_boards(&self) -> bool {
        self.boards.len() > 0
    }

    /// After the last line: makes boards of the rows that form grids.
    pub fn join_grids(&mut self, reader: &LineReader<'_>) {
        let rows = std::mem::take(&mut self.rows);
        let mut grids = Vec::new();
        let mut loose_rows = Vec::new();
        let mut at = 0;
        while at < rows.len() {
            match self.grid_at(&rows[at..], reader) {
                Some((shape, board)) => {
                    self.make_grid(&rows[at..at + shape.rows()], &board);
                    grids.push((rows[at].entry, shape));
                    at += shape.rows();
                }
                None => {
                    loose_rows.push(rows[at].entry);
                    at += 1;
                }
            }
        }
        // Among grids, a loose row is what is left of a damaged one, and not a path of tiles.
        if !grids.is_empty() && reader.syntax().notation != Notation::Number {
            for entry in loose_rows {
                self.entries[entry].line.content = Content::Text(TextKind::Aside);
            }
        }
        self.take_size_lines(&grids);
    }

    /// The board that the first rows make. Other text may stand between them, but no claim.
    fn grid_at(&self, rows: &[Row], reader: &LineReader<'_>) -> Option<(Shape, Box<[u8]>)> {
        for &shape in &reader.shapes {
            let Some(rows) = rows.get(..shape.rows()) else { continue };
            let are_neighbours = |pair: &[Row]| {
                !self.entries[pair[0].entry + 1..pair[1].entry].iter().any(Entry::is_meaningful)
            };
            if rows.iter().any(|row| row.cells.len() != shape.cols())
                || !rows.windows(2).all(are_neighbours)
            {
                continue;
            }
            let cells: Vec<u16> =
                rows.iter().flat_map(|row| &row.cells).map(|&cell| u16::from(cell)).collect();
            if let Some(board) = reader.finder().board(&cells) {
                return Some((shape, board));
            }
        }
        None
    }

    fn make_grid(&mut self, rows: &[Row], board: &[u8]) {
        let (first, last) = (rows[0].entry, rows[rows.len() - 1].entry);
        for row in rows {
            let entry = &mut self.entries[row.entry];
            entry.line.content = Content::Empty;
            entry.is_part_of_grid = row.entry != first;
        }
        for entry in &mut self.entries[first + 1..last] {
            entry.is_part_of_grid |= entry.is_blank();
        }
        self.entries[first].boards = self.boards.len() as u32..self.boards.len() as u32 + 1;
        self.boards.push(board);
    }

    /// A number above a grid is its size only if most grids have one. Otherwise it is a count.
    fn take_size_lines(&mut self, grids: &[(usize, Shape)]) {
        let size_line = |&(grid, shape): &(usize, Shape)| {
            let above = self.entries[..grid]
                .iter()
                .rposition(|entry| entry.is_meaningful() || entry.is_part_of_grid)?;
            let line = self.entries[above].line;
            let is_size = match (line.content, line.wording) {
                (Content::Claims { kind: ClaimKind::Count, moves }, Line::BARE_COUNT) => {
                    usize::from(moves) == shape.rows()
                }
                // `3 4`, which reads as a path of two tiles.
                (Content::Claims { kind: ClaimKind::Path, moves: 2 }, Line::BARE_PATH) => {
                    self.entries[above].span.len >= 3
                }
                _ => false,
            };
            if is_size { Some(above) } else { None }
        };
        let size_lines: Vec<usize> = grids.iter().filter_map(size_line).collect();
        // Above the only grid, which is an echo, the number is a claim that must not be dropped.
        if size_lines.len() >= 2 && 2 * size_lines.len() > grids.len() {
            for entry in size_lines {
                self.entries[entry].line.content = Content::Empty;
                self.entries[entry].is_part_of_grid = true;
            }
        }
    }
}
