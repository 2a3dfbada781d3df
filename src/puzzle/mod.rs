//! Boards, and how to solve and make them. It reads no text, and no files but its cache of tables.

// Each module uses only those that are declared before it.

pub mod cpu;

pub mod atomic_file;

pub mod board;

pub mod tables;

pub mod store;

pub mod engine;

pub mod kernels;

pub mod generate;
