//! Boards, and how to solve and make them. It reads no text, and no files but its cache of tables.

// Each module uses only those that are declared before it.

pub mod cpu;

#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "for the command"))]
pub mod atomic_file;

pub mod board;

pub mod tables;

#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "for the command"))]
pub mod store;

pub mod engine;

#[cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports, reason = "for the command"))]
pub mod kernels;

#[cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports, reason = "for the command"))]
pub mod generate;
