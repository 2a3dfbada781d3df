//! A set of boards of one shape, in little memory.

use std::hash::{BuildHasher, RandomState};

use hashbrown::HashTable;

use super::error::GenerateError;

/// The cells of some different boards, which all have as many.
#[derive(Clone, Debug, Default)]
pub struct BoardSet {
    cells: Vec<u8>,
    /// Where each board starts among the cells.
    starts: HashTable<usize>,
    hasher: RandomState,
}

impl BoardSet {
    pub fn len(&self) -> usize {
        self.starts.len()
    }

    pub fn is_empty(&self) -> bool {
        self.starts.is_empty()
    }

    pub fn contains(&self, board: &[u8]) -> bool {
        let is_it = |&start: &usize| self.cells[start..].starts_with(board);
        !self.is_empty() && self.starts.find(self.hasher.hash_one(board), is_it).is_some()
    }

    /// Adds a board, and tells whether it is new.
    pub fn insert(&mut self, board: &[u8]) -> Result<bool, GenerateError> {
        if self.contains(board) {
            return Ok(false);
        }
        let BoardSet { cells, starts, hasher } = self;
        let start = cells.len();
        cells.try_reserve(board.len()).map_err(|_| GenerateError::OutOfMemory)?;
        cells.extend_from_slice(board);
        let hash = |&start: &usize| hasher.hash_one(&cells[start..start + board.len()]);
        starts.try_reserve(1, hash).map_err(|_| GenerateError::OutOfMemory)?;
        starts.insert_unique(hash(&start), start, hash);
        Ok(true)
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u8]> {
        self.cells.chunks((self.cells.len() / self.len().max(1)).max(1))
    }
}
