//! One module for each command: typed settings in, a summary out. Nothing here prints.

pub mod check;
pub mod compare;
mod error;
pub mod explain;
pub mod generate;
pub mod grade;
pub mod inputs;
pub mod judge;
mod mixups;
pub mod show;
pub mod solve;
pub mod stats;
pub mod tables;

pub use error::CommandError;
