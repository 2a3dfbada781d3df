//! One module for each command: typed settings in, a summary out. Nothing here prints.

pub mod check;
mod error;
pub mod generate;
pub mod grade;
pub mod judge;
pub mod show;
pub mod solve;
pub mod tables;
