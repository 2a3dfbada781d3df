//! Byte strings: looking at one, and keeping many.

mod bytes;
mod packed;

pub use bytes::*;
pub use packed::{PackedTexts, TextIndex};
