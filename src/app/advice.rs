//! The library's errors in the words of the command, with the flags that help.

use super::diagnostic::Message;
use crate::puzzle::board::{Notation, Shape};
use crate::puzzle::engine::SolveError;
use crate::puzzle::generate::GenerateError;
use crate::puzzle::tables::MAX_GRAPH_CELLS;
use crate::syntax::cells::CellsError;
use crate::syntax::text::counted;
use crate::verdict::{Reason, Ruling};

/// The most sizes that one message suggests.
const MAX_SUGGESTED_SIZES: usize = 4;

impl Message for CellsError {
    fn message(&self) -> String {
        match self {
            CellsError::NotATile(word) => match mark_after_number(&word.to_string()) {
                Some(mark) => {
                    format!("{self} (if {mark} parts the columns, pass --delimiter '{mark}')")
                }
                None => format!("{self} (if it is the blank, pass --blank)"),
            },
            CellsError::LostLeadingZero => "there is no blank; if a spreadsheet dropped a leading \
                                            zero, pass --blank 0 to put it back"
                .to_owned(),
            CellsError::HighestNumberForBlank { number, .. } => {
                format!("{self}; --blank {number} makes it one")
            }
            CellsError::MixedBlanks { blank } => format!("{self}; --blank {blank} allows both"),
            CellsError::AmbiguousShape { square, shown } => {
                format!("this reads in two ways; pass --size {square} or --size {shown}")
            }
            &CellsError::ShapeUnknown { cells } => {
                let shapes = Shape::all_with(cells);
                let sizes: Vec<String> =
                    shapes.iter().take(MAX_SUGGESTED_SIZES).map(Shape::to_string).collect();
                format!(
                    "{} and no rows shown; pass --size ({}) unless a cell is missing or extra",
                    counted(cells as u64, "cell"),
                    sizes.join(", ")
                )
            }
            _ => self.to_string(),
        }
    }
}

/// Returns the mark that stands between a number and more text in a quoted word, as in `"8!943"`.
fn mark_after_number(word: &str) -> Option<char> {
    let is_mark = |mark: u8| mark.is_ascii_punctuation() && !b".'\"\\".contains(&mark);
    word.as_bytes().windows(3).find_map(|bytes| match *bytes {
        [b'0'..=b'9', mark, next] if is_mark(mark) && next.is_ascii_alphanumeric() => {
            Some(mark.into())
        }
        _ => None,
    })
}

impl Message for SolveError {
    fn message(&self) -> String {
        match self {
            SolveError::TooLargeForEngine { .. } => format!("{self}; use --engine auto"),
            SolveError::CompleteTableOverBudget { megabytes } => format!(
                "a complete table for {MAX_GRAPH_CELLS} cells needs {megabytes} MB; raise --memory"
            ),
            SolveError::PatternsOverBudget { shape, megabytes } => format!(
                "these {shape} tables need about {megabytes} MB; \
                 raise --memory or take a lower --tier"
            ),
            SolveError::SearchOverBudget => format!("{self}; raise --memory or use --engine auto"),
            SolveError::Threads(_) => format!("{self}; try a lower --jobs"),
            _ => self.to_string(),
        }
    }
}

impl Message for GenerateError {
    fn message(&self) -> String {
        match self {
            GenerateError::Solve(error) => error.message(),
            GenerateError::TimeLimit { board } => format!(
                "the search for {board} reached --time-limit; \
                 raise it, or pass --depth or --to lines"
            ),
            GenerateError::DepthTimeLimit { depth } => {
                format!("the search for a board of depth {depth} reached --time-limit")
            }
            GenerateError::TooManyToList { shape } => format!(
                "--all takes boards of up to {MAX_GRAPH_CELLS} cells, and {shape} has {}",
                shape.cells()
            ),
            _ => self.to_string(),
        }
    }
}

impl Message for Reason {
    fn message(&self) -> String {
        match self {
            Reason::TilesForDirections => {
                format!("{self}; if they are tiles, pass --notation number")
            }
            Reason::DirectionsForTiles => {
                "directions, where --notation number asks for tiles".into()
            }
            Reason::Unproven { bound } => {
                format!("the search reached --time-limit; it takes at least {bound} moves")
            }
            _ => self.to_string(),
        }
    }
}

/// A ruling's message is its reason, which may be empty.
impl Message for Ruling {
    fn message(&self) -> String {
        self.reason.as_ref().map(Reason::message).unwrap_or_default()
    }
}

/// The message says which notation was chosen.
impl Message for Notation {
    fn message(&self) -> String {
        format!("reading the paths as with {}", flag_for(*self))
    }
}

/// Returns the flag that chooses a notation.
pub fn flag_for(notation: Notation) -> &'static str {
    match notation {
        Notation::Blank => "--notation blank",
        Notation::Tile => "--notation tile",
        Notation::Number => "--notation number",
    }
}

/// Returns what a notation's steps are, for somebody who cannot pass a flag.
pub fn in_words(notation: Notation) -> &'static str {
    match notation {
        Notation::Blank => "the directions in which the blank moves",
        Notation::Tile => "the directions in which the tiles move",
        Notation::Number => "the numbers of the tiles that move",
    }
}
