//! One board's text: `grammar` finds its cells and rows, `score` tells detection how near they
//! come to a board, and `resolve` holds them to the file's `spelling` and makes the board.

mod classes;
mod error;
mod error_values;
mod grammar;
mod normalise;
mod prose;
mod resolve;
mod score;
mod short_words;
mod spelling;
mod token;

pub use error::CellsError;
pub use error_values::{has_error_value, starts_with_error_value};
pub use grammar::Cells;
pub use normalise::normalised;
pub use prose::is_fence;
pub use prose::{WordCount, is_rule};
pub use resolve::{Resolved, parse_board};
pub use score::BoardScore;
pub use spelling::{Spelling, SpellingVote};
pub use token::{BlankKind, Token};
