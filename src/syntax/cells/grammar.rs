//! The grammar of one board.
//!
//! ```text
//! board = list | rows             list = "[" rows "]" | "[" list ("," list)* "]"
//! rows  = row (MARK row)*         MARK = the strongest of: line end  /  |  ;  ,  space
//! row   = cell (separator cell)* | run-together characters
//! ```
//!
//! A mark that stands between every two cells marks no rows. Reading never fails: it records what
//! it found, so that detection can score near misses and `resolve` can name the cause.

use std::borrow::Cow;

use super::normalise::{joiners_as_commas, normalised, separating_joiner};
use super::prose::is_rule;
use super::scan::{
    BRACKET, ByteScan, CLOSE, COMMA, Classes, GAP, JOINER, LINE, OPEN, SEPARATOR, SLASH, SPACE,
    UNUSUAL, class, classes_in, is_gap, is_in, read_short_words, strongest_separator,
};
use super::token::Token;
use crate::puzzle::board::{MAX_CELLS, Shape};
use crate::syntax::text;

/// The most brackets that may be open at once.
pub const MAX_DEPTH: isize = 32;
/// The most cells that can be run together, since each must be one hex digit.
const MAX_RUN: usize = 16;
/// The digits of a run-together 3x3 board that has lost its leading zero.
const MIN_FLOAT_RUN: usize = 8;
/// A run-together word with more letters than this is prose.
const MAX_RUN_LETTERS: usize = 2;

/// The cells of one board, as written. One value is reused from row to row.
#[derive(Default)]
pub struct Cells {
    user_blank: Option<Vec<u8>>,
    pub(super) tokens: Vec<Token>,
    /// The number of cells in each row. It is empty if the text shows no rows.
    pub(super) rows: Vec<usize>,
    /// True if only line ends mark the rows, in which case they may be mere wrapping.
    pub(super) rows_are_lines: bool,
    /// True if slashes mark the rows, as they do in the boards that we write.
    pub(super) rows_are_slashed: bool,
    /// True if each cell is one character, with nothing between the cells of a row.
    pub(super) run_together: bool,
    /// The first word that is not a cell, or whatever else broke the grammar.
    pub(super) flaw: Option<Flaw>,
    /// True if a row ends in a separator that has no cell after it.
    pub(super) spare_separator: bool,
    /// True if the board's only blank is the empty cell after a row's last separator.
    pub(super) blank_is_spare: bool,
    /// For each row that ends in a separator, the number of cells up to its end.
    open_row_ends: Vec<usize>,
    /// The words so far, joined, for as long as they could be rows of run-together cells.
    run: Vec<u8>,
    /// The length of each word in `run`: 0 before the first, and `None` once a word has not fitted.
    run_width: Option<usize>,
}

/// How a text breaks the grammar.
#[derive(Debug)]
pub(super) enum Flaw {
    NotACell(Vec<u8>),
    Brackets,
    TooDeep,
    TooManyCells,
}

impl Cells {
    /// Makes a reader. `user_blank` is the symbol that the user has given for the blank.
    pub fn new(user_blank: Option<&[u8]>) -> Cells {
        Cells { user_blank: user_blank.map(<[u8]>::to_vec), ..Cells::default() }
    }

    pub fn len(&self) -> usize {
        self.tokens.len()
    }

    pub fn is_empty(&self) -> bool {
        self.tokens.is_empty()
    }

    pub(super) fn user_blank(&self) -> Option<&[u8]> {
        self.user_blank.as_deref()
    }

    /// Returns the shape that the rows show, if they are even.
    pub fn shown_shape(&self) -> Option<Shape> {
        let width = *self.rows.first()?;
        if self.rows.iter().any(|&row| row != width) {
            return None;
        }
        Shape::new(self.rows.len(), width).ok()
    }

    /// True if the whole board is one word of run-together cells.
    pub(super) fn is_one_run(&self) -> bool {
        self.run_together && self.rows.is_empty()
    }

    /// Reads a board from one text.
    pub fn read(&mut self, text: &[u8]) {
        self.clear();
        let mut text = Cow::Borrowed(text::trim(text));
        let scan = ByteScan::of(&text);
        // With nothing but spaces between its cells, a text has no rows to look for.
        let is_plain = scan.classes == SPACE && self.user_blank.is_none();
        if is_plain && read_short_words(&text, scan, &mut self.tokens) {
            self.run_width = None;
            return;
        }
        let mut classes = scan.classes;
        if classes & UNUSUAL != 0 {
            text = Cow::Owned(normalised(&text, self.user_blank()).trim_ascii().to_vec());
            classes = classes_in(&text);
        }
        if classes & JOINER != 0
            && let Some(joiner) = separating_joiner(&text)
        {
            text = Cow::Owned(joiners_as_commas(&text, joiner));
            classes = classes_in(&text);
        }
        if classes & BRACKET != 0 {
            self.read_list(&text);
        } else {
            self.read_marked_rows(&text, classes);
        }
        self.interpret_last_separators();
        self.reread_if_run_together();
    }

    /// Reads a board that has a field for each cell, or a field for each row.
    pub fn read_fields<'a>(&mut self, fields: impl Iterator<Item = &'a [u8]> + Clone) {
        self.clear();
        for field in fields.clone() {
            let token = self.field_token(field);
            self.push_token(token, field);
        }
        let could_be_row = |token: &Token| matches!(token, Token::Other | Token::Number(10..));
        if self.tokens.iter().all(could_be_row) {
            self.read(&fields.collect::<Vec<_>>().join(&b'/'));
        }
    }

    /// Reads a whole field as one cell.
    pub fn field_token(&self, field: &[u8]) -> Token {
        match Token::of(text::trim(field), self.user_blank()) {
            Token::Other if !field.is_ascii() => {
                Token::of(normalised(field, self.user_blank()).trim_ascii(), self.user_blank())
            }
            token => token,
        }
    }

    /// Takes cells that have been read already.
    pub fn read_tokens(&mut self, tokens: &[Token]) {
        self.clear();
        self.tokens.extend_from_slice(tokens);
    }

    /// Counts the cells in one line of a grid. There, `10 11 12` is three cells and not three rows.
    pub fn count_in_line(&mut self, line: &[u8]) -> usize {
        let mut bare = Cow::Borrowed(line);
        if classes_in(line) & BRACKET != 0 {
            bare.to_mut().retain(|&byte| !is_in(byte, BRACKET));
        }
        let bare = bare.trim_ascii_end();
        self.read(bare.strip_suffix(b",").unwrap_or(bare));
        if self.run_together && self.rows.len() > 1 { self.rows.len() } else { self.len() }
    }

    fn clear(&mut self) {
        self.tokens.clear();
        self.rows.clear();
        self.open_row_ends.clear();
        self.run.clear();
        self.run_width = Some(0);
        self.flaw = None;
        self.rows_are_lines = false;
        self.rows_are_slashed = false;
        self.run_together = false;
        self.spare_separator = false;
        self.blank_is_spare = false;
    }

    /// Reads a text with brackets. Each innermost list is a row, unless there is only one.
    fn read_list(&mut self, text: &[u8]) {
        let mut depth = 0;
        let mut deepest = 0;
        // Where the content of the list starts, while inside one that may be innermost.
        let mut list_start = None;
        let mut first_list = &text[..0];
        let mut lists = 0;
        let mut has_stray_text = false;
        let mut closes_too_many = false;
        for (at, &byte) in text.iter().enumerate() {
            if is_in(byte, OPEN) {
                has_stray_text |= list_start.is_some_and(|start| !is_gap(&text[start..at]));
                list_start = Some(at + 1);
                depth += 1;
                deepest = deepest.max(depth);
            } else if is_in(byte, CLOSE) {
                depth -= 1;
                closes_too_many |= depth < 0;
                let Some(start) = list_start.take() else { continue };
                // The first list is known to be a row only once there is a second.
                if lists == 1 {
                    self.read_row(first_list);
                }
                if lists == 0 {
                    first_list = &text[start..at];
                } else {
                    self.read_row(&text[start..at]);
                }
                lists += 1;
            } else {
                has_stray_text |= list_start.is_none() && !is_in(byte, GAP);
            }
        }
        if lists == 1 {
            self.read_marked_rows(first_list.trim_ascii(), classes_in(first_list));
            let is_nested_row = deepest > 1 && self.rows.is_empty() && self.len() > 1;
            if is_nested_row {
                self.rows.push(self.len());
            }
        }
        let is_balanced = depth == 0 && !closes_too_many;
        // A grid's outer brackets may stand on lines of their own, outside its text.
        let is_grid = lists > 1 && classes_in(text) & LINE != 0 && list_start.is_none();
        if deepest > MAX_DEPTH {
            self.flaw = Some(Flaw::TooDeep);
        } else if has_stray_text || !(is_balanced || is_grid) {
            self.flaw = Some(Flaw::Brackets);
        }
    }

    /// Reads a text without brackets, whose strongest mark may end its rows.
    fn read_marked_rows(&mut self, text: &[u8], classes: Classes) {
        if classes & LINE != 0 {
            self.rows_are_lines = true;
            for line in text.split(|&byte| class(byte) == LINE).map(<[u8]>::trim_ascii) {
                if !line.is_empty() && !is_rule(line) {
                    self.read_row(unframed(line));
                }
            }
            return;
        }
        let text = unframed(text);
        self.read_row(text);
        self.rows.clear();
        let mark = strongest_separator(classes);
        if mark == 0 {
            return;
        }
        let marks = text.iter().filter(|&&byte| class(byte) == mark).count();
        let only_separates_cells = self.len() <= marks + 1 && mark != SLASH;
        if marks == 0 || only_separates_cells {
            return;
        }
        self.reread_with_row_mark(text, mark);
        self.rows_are_slashed = mark == SLASH;
        // Commas and spaces rank either way round, and a careless mix of them marks nothing.
        if mark == COMMA && self.shown_shape().is_none() {
            self.reread_with_row_mark(text, SPACE);
            if self.shown_shape().is_none() || !self.open_row_ends.is_empty() {
                self.reread_with_row_mark(text, LINE);
                self.rows.clear();
            }
        }
    }

    fn reread_with_row_mark(&mut self, text: &[u8], mark: Classes) {
        self.clear();
        for row in text.split(|&byte| class(byte) == mark) {
            let has_cells = !is_gap(row) || classes_in(row) & SEPARATOR != 0;
            if has_cells {
                self.read_row(row);
            }
        }
    }

    fn read_row(&mut self, text: &[u8]) {
        let cells_before = self.len();
        let is_quick = self.user_blank.is_none() && cells_before <= MAX_CELLS;
        if is_quick && read_short_words(text, ByteScan::of(text), &mut self.tokens) {
            self.run_width = None;
        } else {
            self.read_words(text);
        }
        if self.len() > MAX_CELLS {
            self.flaw = Some(Flaw::TooManyCells);
        } else {
            self.rows.push(self.len() - cells_before);
        }
    }

    fn read_words(&mut self, text: &[u8]) {
        let mut at = 0;
        let mut cell_is_due = true;
        let mut has_separator = false;
        while at < text.len() && self.len() <= MAX_CELLS {
            let kind = class(text[at]);
            if kind & GAP == 0 {
                let rest = &text[at..];
                let len = rest.iter().position(|&byte| is_in(byte, GAP)).unwrap_or(rest.len());
                self.push_word(&rest[..len]);
                at += len;
                cell_is_due = false;
                continue;
            }
            if kind & SEPARATOR != 0 {
                if cell_is_due {
                    self.push_word(b"");
                }
                cell_is_due = true;
                has_separator = true;
            }
            at += 1;
        }
        if cell_is_due && has_separator && self.len() <= MAX_CELLS {
            self.open_row_ends.push(self.len());
        }
    }

    #[inline]
    fn push_word(&mut self, word: &[u8]) {
        if let Some(width) = self.run_width {
            self.extend_run(word, width);
        }
        self.push_token(Token::of(word, self.user_blank()), word);
    }

    /// Adds a word to the run-together rows of `width` cells, or gives up on that way of reading.
    fn extend_run(&mut self, word: &[u8], width: usize) {
        // A column of run-together boards that passed through floats ends in `.0`.
        let cells = match word.strip_suffix(b".0") {
            Some(digits) if digits.len() >= MIN_FLOAT_RUN => digits,
            _ => word,
        };
        let fits = cells.len() > 1 && self.run.len() + cells.len() <= MAX_RUN;
        let is_even = width == 0 || width == cells.len();
        if fits && is_even {
            self.run_width = Some(cells.len());
            self.run.extend_from_slice(cells);
        } else {
            self.run_width = None;
        }
    }

    #[inline]
    fn push_token(&mut self, token: Token, word: &[u8]) {
        if token == Token::Other && self.flaw.is_none() {
            self.flaw = Some(Flaw::NotACell(word.to_vec()));
        }
        self.tokens.push(token);
    }

    /// Decides what a separator at the end of a row means. It is spare, unless the board has no
    /// other blank than the empty cell after it.
    fn interpret_last_separators(&mut self) {
        let lacks_blank = || self.tokens.iter().all(|token| token.is_number());
        match self.open_row_ends[..] {
            [] => {}
            [end] if lacks_blank() && self.run_width.is_none() => self.insert_blank_at_row_end(end),
            _ => self.spare_separator = true,
        }
    }

    fn insert_blank_at_row_end(&mut self, end: usize) {
        self.tokens.insert(end, Token::ZERO);
        self.blank_is_spare = true;
        let mut cells = 0;
        for row in &mut self.rows {
            cells += *row;
            if cells == end {
                *row += 1;
                break;
            }
        }
    }

    /// Rereads words of one length that are not tiles as rows with one character for each cell.
    fn reread_if_run_together(&mut self) {
        let Some(width @ 2..) = self.run_width else { return };
        let words = self.len();
        let is_tile = |token: &Token| match token {
            Token::Number(tile) => usize::from(*tile) <= words,
            token => *token != Token::Other,
        };
        let words_could_be_rows = self.rows.len() == 1 || self.rows.iter().all(|&row| row == 1);
        let words_are_tiles = words > 1 && self.tokens.iter().all(is_tile);
        if !words_could_be_rows || words_are_tiles {
            return;
        }
        let len = self.run.len();
        let user_blank = self.user_blank.as_deref();
        let cells = self.run.iter().map(|&byte| Token::of_char(byte, len, user_blank));
        let letters = cells.clone().filter(|token| matches!(token, Token::Letter(_)));
        if cells.clone().any(|token| token == Token::Other) || letters.count() > MAX_RUN_LETTERS {
            return;
        }
        self.tokens.clear();
        self.tokens.extend(cells);
        self.rows.clear();
        if words > 1 {
            self.rows.resize(words, width);
        }
        if let Some(Flaw::NotACell(_)) = self.flaw {
            self.flaw = None;
        }
        self.run_together = true;
    }
}

/// Removes the bars from both ends of `|1|2|3|`.
fn unframed(row: &[u8]) -> &[u8] {
    if let [b'|', inner @ .., b'|'] = row { inner } else { row }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn the_quick_way_reads_as_the_general_one() {
        let mut rng = rand_pcg::Pcg64::seed_from_u64(1);
        // A blank of the user's turns the quick way off, and this one never occurs.
        let (mut quick, mut general) = (Cells::new(None), Cells::new(Some(b"@")));
        let parts = ["1 ", "2 ", "12 ", "0", "3", "x", "b", " ", ",", "/", "\n", "-"];
        for _ in 0..5000 {
            let text: String = (0..rng.random_range(0..12))
                .map(|_| parts[rng.random_range(0..parts.len())])
                .collect();
            quick.read(text.as_bytes());
            general.read(text.as_bytes());
            assert_eq!((&quick.tokens, &quick.rows), (&general.tokens, &general.rows), "{text:?}");
        }
    }

    #[test]
    fn a_line_of_a_grid_has_cells_and_no_rows() {
        for line in ["10 11 12", "123", "[[1, 2, 3],", "| 1 |   | 3 |"] {
            assert_eq!(Cells::default().count_in_line(line.as_bytes()), 3, "{line}");
        }
    }
}
