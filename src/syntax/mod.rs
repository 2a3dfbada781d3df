//! One board or one answer from text. Nothing here sees an optimum, so the key never chooses a
//! reading.

// Each module uses only those that are declared before it.

pub mod text;

pub mod cells;

pub mod answer;

pub mod grammar;
