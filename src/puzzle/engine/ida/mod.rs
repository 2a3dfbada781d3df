//! IDA*: depth-first searches under a rising bound.
//!
//! `conflicts` and `patterns` are the two kinds of `SearchSpace`. `deepening` raises the bound, and
//! `iteration` shares the search under one bound among threads. `tier_selector` decides when a
//! stronger heuristic has become worth its cost; a search that it interrupts goes on from the bound
//! that it has proved. Moves are tried in the user's dictionary order, so the path is the canonical
//! one.

mod active_tier;
mod automaton;
mod brief;
mod catalogue_space;
mod clock;
mod conflicts;
mod deepening;
mod iteration;
mod part_choice;
mod parts;
mod patterns;
mod policy;
mod shortcut;
mod slack;
mod solve;
mod space;
mod stop_signal;
mod task;
mod tier_selector;
mod tier_tables;
mod tuned_space;

pub use brief::search_briefly;
pub use policy::SearchPolicy;
pub use solve::solve;
pub use tier_selector::TierSelectors;
pub use tier_tables::TierTables;
