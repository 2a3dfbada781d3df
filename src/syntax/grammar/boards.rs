//! Finds the boards in a line, and the lines that may be rows of a grid.

use std::ops::Range;

use crate::puzzle::board::{Board, CellOrder, MAX_CELLS, Move, Shape};
use crate::syntax::cells::Token;

/// The cells of what has the shape of a board, and is none.
pub const BROKEN_BOARD: &[u8] = &[];
/// The marks that part cells, as white space does.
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
    /// The cells of the whole boards.
    pub boards: Vec<Box<[u8]>>,
    /// Where those stand in the line.
    pub ranges: Vec<Range<usize>>,
    /// True if the line has about as many cells as a board, and they make none.
    pub is_near_board: bool,
    /// True if the line is a number and then a board, or else a board with a cell too many.
    pub is_numbered: bool,
    /// The line's cells if they may be a row of a grid, and where they stand.
    pub row: Vec<u8>,
    pub row_range: Range<usize>,
    /// True if there are words beside that row.
    pub row_has_words: bool,
}

impl Shown {
    #[inline]
    pub fn clear(&mut self) {
        self.boards.clear();
        self.ranges.clear();
        (self.is_near_board, self.is_numbered) = (false, false);
        self.row.clear();
    }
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
        let range_of = |words: &[CellWord]| words[0].range.start..words[words.len() - 1].range.end;
        let stretches = self.stretches(line);
        for words in &stretches {
            // The first word may be the step's number, and the last one a count.
            let (all, but_last) = (&words[..], &words[..words.len() - 1]);
            let is_short = |word: &CellWord| word.range.len() <= 3;
            let tries = [
                (all, all, true),
                (&words[1..], all, is_short(&words[0])),
                (but_last, but_last, is_short(&all[but_last.len()])),
            ];
            let mut tries = tries.into_iter().filter(|&(.., is_tried)| is_tried);
            if let Some((boards, taken)) =
                tries.find_map(|(cells, taken, _)| Some((self.whole_boards(line, cells)?, taken)))
            {
                let cells = boards.iter().map(|board| board.len()).sum::<usize>();
                shown.is_numbered = words.len() == cells + 1
                    && taken.len() == words.len()
                    && words[0].range.start == 0;
                shown.boards.extend(boards);
                shown.ranges.push(range_of(taken));
            } else if let Some(boards) = self.broken_chain(line, words) {
                shown.boards.extend(boards);
                shown.ranges.push(range_of(words));
            }
        }
        if !shown.boards.is_empty() {
            return;
        }
        shown.is_near_board = stretches.iter().any(|words| self.is_near_board(line, words));
        // A row may have a caption before it, or a remark after it.
        let has_words = |text: &[u8]| text.iter().any(u8::is_ascii_alphanumeric);
        for words in stretches.first().into_iter().chain(stretches.last()) {
            let range = range_of(words);
            let (before, after) = (&line[..range.start], &line[range.end..]);
            let is_beside_words = has_words(before) || has_words(after);
            if (!has_words(before) || before.contains(&b':'))
                && let Some(row) = self.row(line, words)
                && (!is_beside_words
                    || row.len() == words.len()
                    || (words.len() > 1 && !line[range.clone()].contains(&b',')))
            {
                (shown.row, shown.row_range, shown.row_has_words) = (row, range, is_beside_words);
            }
        }
    }

    /// Returns the first or the last of a chain of boards with a damaged one in it, and `BROKEN_BOARD`
    /// for the rest.
    fn broken_chain(&self, line: &[u8], words: &[CellWord]) -> Option<Vec<Box<[u8]>>> {
        let characters: usize = words.iter().map(|word| word.range.len()).sum();
        for &shape in self
            .shapes
            .iter()
            .filter(|shape| !self.tiles_are_paths && characters + 1 >= 2 * shape.cells())
        {
            for len in [1, shape.rows(), shape.cells()]
                .into_iter()
                .filter(|&len| 2 * len <= words.len() + 1 && len < words.len())
            {
                if let Some(first) = self.whole_boards(line, &words[..len]) {
                    return Some([first, vec![BROKEN_BOARD.into()]].concat());
                }
                if let Some(last) = self.whole_boards(line, &words[words.len() - len..]) {
                    return Some([vec![BROKEN_BOARD.into()], last].concat());
                }
            }
        }
        None
    }

    /// True if the words are within one cell of a board's number, and nearly all different.
    fn is_near_board(&self, line: &[u8], words: &[CellWord]) -> bool {
        let mut cells: Vec<u16> = match words {
            [word] => self.spread(&line[word.range.clone()], MAX_RUN_TOGETHER).unwrap_or_default(),
            _ => words.iter().filter_map(|word| word.tile).collect(),
        };
        let len = cells.len();
        cells.sort_unstable();
        cells.dedup();
        let is_alone = words.len() > 1 || len == line.trim_ascii().len();
        let is_near =
            |shape: &Shape| shape.cells().abs_diff(len) <= 1 && cells.len() + 2 >= shape.cells();
        len > 4 && is_alone && self.shapes.iter().any(is_near)
    }

    /// Returns the line's unbroken sequences of words that could be cells.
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

    /// A letter for the blank matches in either case, as it does in a file of boards.
    fn is_letter_blank(&self, word: &[u8]) -> bool {
        self.blank.is_some_and(|blank| blank.eq_ignore_ascii_case(word))
    }

    fn cell_word(&self, line: &[u8], range: Range<usize>) -> Option<CellWord> {
        let word = &line[range.clone()];
        let tile = match Token::of(word, self.blank) {
            _ if self.is_letter_blank(word) => Some(0),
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

    /// Returns the word's characters as cells of a board of `len`.
    fn spread(&self, word: &[u8], len: usize) -> Option<Vec<u16>> {
        let cell = |&byte: &u8| match Token::of_char(byte, len, self.blank) {
            _ if self.is_letter_blank(&[byte]) => Some(0),
            Token::Number(tile) => Some(tile),
            Token::Blank(b'.' | b'-') => None,
            Token::Blank(_) | Token::Letter(b'b' | b'B') => Some(0),
            _ => None,
        };
        word.iter().map(cell).collect()
    }

    /// Returns the words' cells: one for each word, or else one for each character of words of `width`.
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

    /// Returns the cells in row order, of a board that one line lists.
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

    /// Returns the cells as a board, if they are each tile once and a blank.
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

/// Returns the blank's move that turns one board of this shape into the other, if one does.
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
