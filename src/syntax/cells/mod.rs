//! One board's text: `grammar` finds its cells and rows, `score` tells detection how near they
//! come to a board, and `resolve` holds them to the file's spelling and makes the board.

mod error;
pub mod error_values;
mod grammar;
mod normalise;
mod prose;
mod resolve;
mod scan;
mod score;
mod token;

pub use error::CellsError;
pub use error_values::{has_error_value, starts_with_error_value};
pub use grammar::Cells;
pub use normalise::normalised;
pub use prose::{WordCount, is_fence, is_rule};
pub use resolve::{Resolved, Spelling, SpellingVote, parse_board};
pub use score::BoardScore;
pub use token::{BlankKind, Token};
