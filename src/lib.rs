//! Optimal solutions for sliding-tile puzzles, one at a time or in bulk.
//!
//! ```
//! use tilebatch::{Board, Goal, Solver};
//!
//! let board: Board = "2 3 4 1 5 x 7 6 8".parse()?;
//! let outcome = Solver::new().solve(&board, &Goal::Last)?;
//! assert_eq!(outcome.moves(), Some(19));
//!
//! let end = outcome.path().unwrap().iter().fold(board, |board, &step| board.moved(step).unwrap());
//! assert_eq!(end.to_string(), "1 2 3/4 5 6/7 8 0");
//! # Ok::<(), tilebatch::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Tell whether a board has a solution | [`is_solvable`] |
//! | Get a shortest path | [`Solver::solve`], [`Solver::solve_all`] |
//! | Get only its length | [`Solver::count`], and for millions of boards [`Solver::count_all`] |
//! | Get every move that starts one | [`Solver::first_moves`] |
//! | Judge an answer | [`Solver::check`], [`Solver::check_with`] |
//! | Play a path, or write one | [`Board::after`], [`Board::spell`] |
//! | Make boards from a seed | [`Solver::generate`], and for millions of boards [`Solver::generate_into`] |
//! | Limit a search | [`Solver::with_time_limit`], [`Solver::with_memory`], [`Solver::with_threads`], [`Solver::with_cancel_token`] |
//!
//! The default feature `cli` is the `tilebatch` command. With `default-features = false` the whole
//! library remains, and builds without a C compiler.

#![warn(missing_docs)]

// Each module uses only those that are declared before it.

mod puzzle;

mod syntax;

#[cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports, reason = "for the command"))]
mod verdict;

mod api;

#[cfg(feature = "cli")]
mod app;

pub use api::{CheckOptions, Checked, Count, Error, Sample, default_cache_dir, is_solvable};
/// The way in for the binary and the fuzz targets. Not part of the API: it may change at any time.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use app::internal;
pub use puzzle::board::{Board, Goal, Move, Notation};
pub use puzzle::engine::{CancelToken, Outcome, Solver};
pub use verdict::Verdict;
