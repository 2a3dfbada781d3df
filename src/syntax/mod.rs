//! One board or one answer from text. Nothing here sees an optimum, so the key never chooses a
//! reading.

// Each module uses only those that are declared before it.

#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "for the command"))]
pub mod text;

#[cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports, reason = "for the command"))]
pub mod cells;

#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "for the command"))]
pub mod answer;

#[cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports, reason = "for the command"))]
pub mod grammar;
