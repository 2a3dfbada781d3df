//! Large tables on disk.
//!
//! A file is a header and then the table. The header has the magic line, the file's own name padded
//! with zeros, and the table's length and CRC-32 as little-endian `u64` and `u32`. The name states
//! the shape, the goal, the tiles and the format's version, so a file that is damaged, cut short,
//! renamed or from another version is never used.

mod file;
mod folder;
mod key;

pub use folder::Store;
pub use key::Key;
