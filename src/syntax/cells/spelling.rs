//! The habits of a whole file that one board's text cannot show.

use super::grammar::Cells;
use super::token::{BlankKind, Token};
use crate::puzzle::board::Shape;

/// How a file writes its boards.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Spelling {
    pub blank: BlankKind,
    /// Run-together boards of this many cells may have lost a leading zero.
    pub restore_zero: Option<usize>,
    /// Whether rows end in a separator, so that an empty last cell is not a blank.
    pub spare_separators: bool,
}

impl Spelling {
    /// Returns the spelling of a file that has only this board.
    pub fn of_one(cells: &Cells, size: Option<Shape>) -> Spelling {
        let mut vote = SpellingVote::default();
        vote.add(cells, size);
        vote.result()
    }
}

/// Lets the well-formed boards of a sample decide its spelling, so that a damaged one cannot.
#[derive(Default)]
pub struct SpellingVote {
    blanks: Vec<BlankVotes>,
    boards: usize,
    boards_with_spare_separators: usize,
    /// The number of cells in the last board that was one run-together word with a `0`.
    run_with_zero: Option<usize>,
    /// Whether any board was written in another way than that.
    has_other_spellings: bool,
}

struct BlankVotes {
    blank: BlankKind,
    votes: usize,
}

impl SpellingVote {
    /// Counts one board's vote, unless it is damaged.
    pub fn add(&mut self, cells: &Cells, size: Option<Shape>) {
        let Some(blank) = cells.blank_if_valid() else { return };
        if cells.lacks_leading_zero(size) {
            return;
        }
        match self.blanks.iter_mut().find(|known| known.blank == blank) {
            Some(known) => known.votes += 1,
            None => self.blanks.push(BlankVotes { blank, votes: 1 }),
        }
        self.boards += 1;
        self.boards_with_spare_separators += usize::from(cells.spare_separator);
        if cells.is_one_run() && cells.tokens.contains(&Token::ZERO) {
            self.run_with_zero = Some(cells.len());
        } else {
            self.has_other_spellings = true;
        }
    }

    pub fn result(&self) -> Spelling {
        let majority = self.blanks.iter().find(|known| 2 * known.votes > self.boards);
        let spare = self.boards_with_spare_separators;
        Spelling {
            blank: majority.map_or(BlankKind::Usual, |known| known.blank),
            restore_zero: if self.has_other_spellings { None } else { self.run_with_zero },
            spare_separators: spare > 0 && 2 * spare >= self.boards,
        }
    }
}
