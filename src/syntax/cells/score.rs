//! How much a text resembles a board. Detection compares parses by this, and it is what keeps a
//! damaged board from passing for a title, or a part of it for a smaller board.

use super::grammar::{Cells, Flaw};
use super::token::{BlankKind, Token};
use crate::puzzle::board::{MAX_CELLS, Shape};

/// Fewer cells than this, with no shape shown or given, are more likely a row of a grid.
const MIN_CELLS_WITHOUT_SHAPE: usize = 6;
/// A near miss has at least this many different cells of a board.
const MIN_NEAR_MISS_CELLS: usize = 3;
/// A near miss lacks at most this many cells of a board.
const MAX_NEAR_MISS_LACK: usize = 2;
/// The most cells that can be run together with decimal digits alone.
const MAX_DIGIT_RUN: usize = 10;
/// The multiplier of [`Cells::digest`]. Any large prime would do.
const DIGEST_FACTOR: u64 = 1_000_003;

/// How near one text comes to a board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BoardScore {
    /// True if the text is a board.
    pub valid: bool,
    /// True if it is a board whose shape the user would have to give.
    pub needs_size: bool,
    /// [`BoardScore::POINTS_PER_CELL`] for each cell that is explained. A board gains one point if
    /// its shape is known, and loses one if not.
    pub points: usize,
}

impl BoardScore {
    pub const POINTS_PER_CELL: usize = 2;
}

impl Cells {
    /// Scores these cells. `size` is the size that every board must have, if one is known.
    pub fn score(&self, size: Option<Shape>) -> BoardScore {
        let len = self.len();
        let shown = self.shown_shape();
        let fills_shape = size.or(shown).is_some_and(|shape| shape.cells() == len);
        let shape_is_known = fills_shape || Shape::square(len).is_some();
        let is_ragged = !self.rows.is_empty() && shown.is_none();
        let could_have_shape = len >= MIN_CELLS_WITHOUT_SHAPE && !is_ragged;
        if (shape_is_known || could_have_shape) && self.blank_if_valid().is_some() {
            let for_cells = BoardScore::POINTS_PER_CELL * len;
            let points = if shape_is_known { for_cells + 1 } else { for_cells - 1 };
            return BoardScore { valid: true, needs_size: !shape_is_known, points };
        }

        let is_board_len = |&cells: &usize| {
            Shape::square(cells).is_some() || size.is_some_and(|size| size.cells() == cells)
        };
        let mut points = match [len, len + 1, len.saturating_sub(1)].into_iter().find(is_board_len)
        {
            Some(intended_len) => self.near_miss_points(intended_len),
            // Any three-digit id beside run-together rows would pass for a fourth row.
            None if fills_shape && !self.run_together => self.near_miss_points(len),
            None => 0,
        };
        // Text outside the brackets is more likely another column than damage.
        if let Some(Flaw::Brackets) = self.flaw {
            points = points * 3 / 4;
        }
        BoardScore { valid: false, needs_size: false, points }
    }

    fn near_miss_points(&self, intended_len: usize) -> usize {
        let distinct = self.distinct_cells_of(intended_len);
        if distinct < MIN_NEAR_MISS_CELLS || distinct + MAX_NEAR_MISS_LACK < intended_len {
            return 0;
        }
        BoardScore::POINTS_PER_CELL * (distinct - intended_len.abs_diff(self.len()))
    }

    /// Returns the kind of blank that makes these cells a board of some shape, if there is one.
    pub(super) fn blank_if_valid(&self) -> Option<BlankKind> {
        let len = self.len();
        if self.flaw.is_some() || len < 2 || self.distinct_cells_of(len) != len {
            return None;
        }
        self.tokens.iter().find_map(|&token| match token {
            Token::Blank(_) => Some(BlankKind::Usual),
            Token::Letter(letter) => Some(BlankKind::Letter(letter.to_ascii_lowercase())),
            Token::Number(number) if usize::from(number) == len => Some(BlankKind::HighestNumber),
            _ => None,
        })
    }

    /// Counts the different cells of a board of `len` cells that are here. A letter and the number
    /// `len` both count as the blank.
    fn distinct_cells_of(&self, len: usize) -> usize {
        let mut seen = [false; MAX_CELLS + 1];
        for &token in &self.tokens {
            match token {
                Token::Number(tile) if usize::from(tile) <= len.min(MAX_CELLS) => {
                    seen[usize::from(tile) % len] = true;
                }
                Token::Blank(_) | Token::Letter(_) => seen[0] = true,
                _ => {}
            }
        }
        seen.iter().take(len).filter(|&&seen| seen).count()
    }

    /// True if these are run-together digits that lack only the zero to be a board of `size`,
    /// or of a square size if none is given. A spreadsheet drops that zero when it comes first.
    pub(super) fn lacks_leading_zero(&self, size: Option<Shape>) -> bool {
        if !self.is_one_run() {
            return false;
        }
        let full_len = self.len() + 1;
        let fills_board = match size {
            Some(size) => size.cells() == full_len,
            None => Shape::square(full_len).is_some(),
        };
        fills_board
            && full_len <= MAX_DIGIT_RUN
            && self.blank_if_valid() == Some(BlankKind::HighestNumber)
    }

    /// Returns a hash of the tiles, by which different boards are told apart.
    pub fn digest(&self) -> u64 {
        let mut digest: u64 = 0;
        for &token in &self.tokens {
            digest = digest.wrapping_mul(DIGEST_FACTOR).wrapping_add(u64::from(token.number()) + 1);
        }
        digest
    }
}
