//! The command.
//!
//! `cli` turns flags into settings for one of the `commands`. That opens files with `io`, and has
//! `pipeline` take their rows through `read`, the solver and `write` on all threads, or through
//! `lookup` in blocks. `grading` then holds answers to the results.

// Each module uses only those that are declared before it.

pub mod diagnostic;

pub mod advice;

pub mod formula;

pub mod io;

pub mod read;

pub mod write;

pub mod lookup;

pub mod pipeline;

pub mod grading;

pub mod commands;

pub mod cli;

pub mod internal;
