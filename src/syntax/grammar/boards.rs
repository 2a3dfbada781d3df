//! Finds the boards in a line, and the lines that may be rows of a grid.

use std::ops::Range;

use crate::puzzle::board::{Board, CellOrder, MAX_CELLS, Move, Shape};
use crate::syntax::cells::Token;

/// These part cells, and so does white space.
const GAPS: &[u8] = b",;|/[](){}'\">";
/// The most cells that can be written with one character each.
const MAX_RUN_TOGETHER: usize = 16;

/// One word that could be a cell, or several cells run together.
struct CellWord {
    range: Range<usize>,
    /// The tile, with 0 for the blank, if the word is one cell.
    tile: Option<u16>,
}

/// What a line shows of boards.
#[derive(Default)]
pub struct Shown {
    /// The cells of the whole boards, each with its length.
    pub boards: Vec<Box<[u8]>>,
    /// Where those stand in the line.
    pub ranges: Vec<Range<usize>>,
    /// The cells of the line, if it may be a row of a grid.
    pub row: Vec<u8>,
}

pub struct BoardFinder<'a> {
    pub shapes: &'a [Shape],
    pub blank: Option<&'a [u8]>,
    pub order: CellOrder,
    /// A list of all the tiles from 1 up is a path, and not a board whose blank is its highest number.
    pub tiles_are_paths: bool,
}

impl BoardFinder<'_> {
    pub fn find(&self, line: &[u8], shown: &mut Shown) {
        let stretches = self.stretches(line);
        for words in &stretches {
            // The first word may be the step's number.
            let boards =
                self.whole_boards(line, words).or_else(|| self.whole_boards(line, &words[1..]));
            if let Some(boards) = boards {
                shown.boards.extend(boards);
                shown.ranges.push(words[0].range.start..words[words.len() - 1].range.end);
            }
        }
        // A row may have a caption before it, and nothing but marks after it.
        if let Some(words) = stretches.last()
            && shown.boards.is_empty()
        {
            let before = line[..words[0].range.start].trim_ascii_end();
            let after = &line[words[words.len() - 1].range.end..];
            let has_letters = |text: &[u8]| text.iter().any(u8::is_ascii_alphanumeric);
            if !has_letters(after)
                && (!has_letters(before) || (words.len() > 1 && before.contains(&b':')))
            {
                shown.row = self.row(line, words).unwrap_or_default();
            }
        }
    }

    /// The line's unbroken sequences of words that could be cells.
    fn stretches(&self, line: &[u8]) -> Vec<Vec<CellWord>> {
        let mut stretches = vec![Vec::new()];
        let mut at = 0;
        // The separator since the last word, by which an empty place is known to be the blank.
        let mut separator = None;
        while let Some(&byte) = line.get(at) {
            let words = stretches.last_mut().expect("there is always one");
            if is_gap(line, at) {
                let is_empty_place = match (separator, byte) {
                    (Some(b'|'), b'|') | (Some(b',' | b'['), b',') => true,
                    (Some(b','), b']') => b"'\"".contains(&line[at - 1]),
                    _ => false,
                };
                if is_empty_place {
                    words.push(CellWord { range: at..at, tile: Some(0) });
                }
                if b",|[]".contains(&byte) {
                    separator =
                        Some(if separator == Some(b']') && byte == b',' { b']' } else { byte });
                }
                at += 1;
                continue;
            }
            let ends_word = |at: &usize| is_gap(line, *at) || b":=".contains(&line[*at]);
            let end = (at + 1..line.len()).find(ends_word).unwrap_or(line.len());
            let end = if b":=".contains(&byte) { at + 1 } else { end };
            match self.cell_word(line, at..end) {
                Some(word) => words.push(word),
                None if words.is_empty() => {}
                None => stretches.push(Vec::new()),
            }
            separator = None;
            at = end;
        }
        stretches.retain(|words| !words.is_empty());
        stretches
    }

    fn cell_word(&self, line: &[u8], range: Range<usize>) -> Option<CellWord> {
        let word = &line[range.clone()];
        let tile = match Token::of(word, self.blank) {
            Token::Number(tile) if usize::from(tile) <= MAX_CELLS && !word.ends_with(b".") => {
                Some(tile)
            }
            Token::Blank(_) | Token::Letter(b'b' | b'B') if !word.starts_with(b"-1") => Some(0),
            _ => None,
        };
        let may_run_together = || {
            word.len() <= MAX_RUN_TOGETHER
                && word.iter().any(u8::is_ascii_digit)
                && self.spread(word, MAX_RUN_TOGETHER).is_some()
        };
        if tile.is_some() || may_run_together() { Some(CellWord { range, tile }) } else { None }
    }

    /// The word's characters as cells of a board of `len`.
    fn spread(&self, word: &[u8], len: usize) -> Option<Vec<u16>> {
        let cell = |&byte: &u8| match Token::of_char(byte, len, self.blank) {
            Token::Number(tile) => Some(tile),
            Token::Blank(b'.' | b'-') => None,
            Token::Blank(_) | Token::Letter(b'b' | b'B') => Some(0),
            _ => None,
        };
        word.iter().map(cell).collect()
    }

    /// The words' cells: one for each word, or else one for each character of words of `width`.
    fn cells(
        &self,
        line: &[u8],
        words: &[CellWord],
        shape: Shape,
        width: usize,
    ) -> Option<Vec<u16>> {
        if width == 1 {
            return words.iter().map(|word| word.tile).collect();
        }
        let mut cells = Vec::new();
        for word in words {
            if word.range.len() != width || shape.cells() > MAX_RUN_TOGETHER {
                return None;
            }
            cells.extend(self.spread(&line[word.range.clone()], shape.cells())?);
        }
        Some(cells)
    }

    fn whole_boards(&self, line: &[u8], words: &[CellWord]) -> Option<Vec<Box<[u8]>>> {
        let most_cells: usize = words.iter().map(|word| word.range.len().max(1)).sum();
        for &shape in self.shapes.iter().filter(|shape| shape.cells() <= most_cells) {
            for width in [1, self.order.shape(shape).cols(), shape.cells()] {
                if let Some(cells) = self.cells(line, words, shape, width)
                    && !cells.is_empty()
                    && cells.len().is_multiple_of(shape.cells())
                    && let Some(boards) = cells
                        .chunks(shape.cells())
                        .map(|cells| self.listed_board(shape, cells))
                        .collect()
                {
                    return Some(boards);
                }
            }
        }
        None
    }

    /// The cells in row order, of a board that one line lists.
    fn listed_board(&self, shape: Shape, cells: &[u16]) -> Option<Box<[u8]>> {
        let listed = self.board(cells)?;
        if self.order == CellOrder::Rows {
            return Some(listed);
        }
        let as_listed = Board::from_fn(self.order.shape(shape), |cell| listed[cell]);
        Some(self.order.board(&as_listed).cells().into())
    }

    fn row(&self, line: &[u8], words: &[CellWord]) -> Option<Vec<u8>> {
        for &shape in self.shapes.iter().filter(|shape| !shape.is_line()) {
            let width = if words.len() == 1 { shape.cols() } else { 1 };
            let Some(mut cells) = self.cells(line, words, shape, width) else { continue };
            if cells.len() + 1 == shape.cols() && cells.len() > 1 && !cells.contains(&0) {
                cells.insert(unwritten_blank(words)?, 0);
            }
            if cells.len() == shape.cols()
                && cells.iter().all(|&cell| usize::from(cell) <= shape.cells())
            {
                return cells.into_iter().map(|cell| u8::try_from(cell).ok()).collect();
            }
        }
        None
    }

    /// The cells as a board, if they are each tile once and a blank.
    pub fn board(&self, cells: &[u16]) -> Option<Box<[u8]>> {
        let mut seen = [false; MAX_CELLS];
        let mut board = Vec::with_capacity(cells.len());
        for &cell in cells {
            let is_highest = usize::from(cell) == cells.len() && !self.tiles_are_paths;
            let tile = if is_highest { 0 } else { usize::from(cell) };
            if tile >= cells.len() || std::mem::replace(&mut seen[tile], true) {
                return None;
            }
            board.push(tile as u8);
        }
        Some(board.into())
    }
}

/// A dash is a gap in an arrow and between two cells, and the blank elsewhere.
fn is_gap(line: &[u8], at: usize) -> bool {
    match line[at] {
        b'-' | b'=' if matches!(line[at + 1..], [b'>', ..] | [b'-', b'>', ..]) => true,
        b'-' => at > 0 && line[at - 1].is_ascii_digit(),
        byte => byte.is_ascii_whitespace() || GAPS.contains(&byte),
    }
}

/// Where the blank is in a row that shows it as spaces: in the one wide gap, or else at an end.
fn unwritten_blank(words: &[CellWord]) -> Option<usize> {
    /// Tiles that are aligned on the right have at most this many spaces before the first.
    const MAX_PADDING: usize = 1;
    let pitches: Vec<usize> =
        words.windows(2).map(|pair| pair[1].range.end - pair[0].range.end).collect();
    let narrowest = *pitches.iter().min()?;
    if let Some(wide) = pitches.iter().position(|&pitch| pitch >= 2 * narrowest) {
        return Some(wide + 1);
    }
    if words[0].range.end > narrowest.max(MAX_PADDING + 1) {
        Some(0)
    } else if pitches.len() == 1 && narrowest >= 4 {
        Some(1)
    } else {
        Some(words.len())
    }
}

/// The blank's move that turns one board of this shape into the other, if one does.
pub fn move_between(shape: Shape, from: &[u8], to: &[u8]) -> Option<Move> {
    if from.len() != shape.cells() || to.len() != shape.cells() {
        return None;
    }
    let (blank, next) = (memchr::memchr(0, from)?, memchr::memchr(0, to)?);
    let others_stay =
        (0..from.len()).all(|cell| cell == blank || cell == next || from[cell] == to[cell]);
    Move::ALL.into_iter().find(|&step| others_stay && shape.step(blank, step) == Some(next))
}

pub fn are_one_move_apart(shape: Shape, from: &[u8], to: &[u8]) -> bool {
    move_between(shape, from, to).is_some()
}
