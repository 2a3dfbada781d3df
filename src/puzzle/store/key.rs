//! What identifies a table, and the file name that spells it out.

use crate::puzzle::board::Shape;
use crate::puzzle::tables::patterns::Pattern;

const EXTENSION: &str = ".v1.table";

/// The identity of one table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    /// The table of every board's distance, for a standard shape and the blank's goal cell.
    Complete(Shape, usize),
    /// The database of one pattern.
    Pattern(Pattern),
}

impl Key {
    /// Gives the name of the table's file.
    pub fn name(&self) -> String {
        match self {
            Key::Complete(shape, home) => format!("{shape}-blank{home}-complete{EXTENSION}"),
            Key::Pattern(Pattern { shape, home, tiles }) => {
                format!("{shape}-blank{home}-tiles{tiles:07x}{EXTENSION}")
            }
        }
    }

    /// Reads a file name, which must be exactly as `name` would write it.
    pub fn from_name(name: &str) -> Option<Key> {
        let (shape, rest) = name.strip_suffix(EXTENSION)?.split_once("-blank")?;
        let (home, kind) = rest.split_once('-')?;
        let shape = shape.parse().ok()?;
        let home = home.parse().ok()?;
        let key = match kind.strip_prefix("tiles") {
            Some(tiles) => {
                Key::Pattern(Pattern { shape, home, tiles: u32::from_str_radix(tiles, 16).ok()? })
            }
            None => Key::Complete(shape, home),
        };
        if key.name() == name { Some(key) } else { None }
    }
}
