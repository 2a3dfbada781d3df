//! Many short texts in little memory.

use std::hash::{BuildHasher, RandomState};

use hashbrown::HashTable;

/// Many short texts with no allocation for each.
#[derive(Clone, Debug, Default)]
pub struct PackedTexts {
    bytes: Vec<u8>,
    /// The low half of where each text ends.
    ends: Vec<u32>,
    /// The texts with which the high half goes up by one. There are none below 4 GiB.
    carries: Vec<usize>,
}

impl PackedTexts {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn clear(&mut self) {
        self.bytes.clear();
        self.ends.clear();
        self.carries.clear();
    }

    #[inline]
    pub fn push(&mut self, text: &[u8]) {
        self.bytes.extend_from_slice(text);
        while (self.carries.len() as u64) < self.bytes.len() as u64 >> u32::BITS {
            self.carries.push(self.ends.len());
        }
        self.ends.push(self.bytes.len() as u32);
    }

    #[inline]
    pub fn get(&self, index: usize) -> &[u8] {
        let start = if index == 0 { 0 } else { self.end_of(index - 1) };
        &self.bytes[start..self.end_of(index)]
    }

    #[inline]
    fn end_of(&self, index: usize) -> usize {
        let high = self.carries.iter().take_while(|&&first| first <= index).count() as u64;
        (high << u32::BITS | u64::from(self.ends[index])) as usize
    }
}

/// Different texts, numbered in the order in which they were added.
#[derive(Default)]
pub struct TextIndex {
    texts: PackedTexts,
    numbers: HashTable<u32>,
    hasher: RandomState,
}

impl TextIndex {
    pub fn find(&self, text: &[u8]) -> Option<usize> {
        let is_it = |&number: &u32| self.texts.get(number as usize) == text;
        self.numbers.find(self.hasher.hash_one(text), is_it).map(|&number| number as usize)
    }

    /// Adds a text that is not there yet.
    pub fn push(&mut self, text: &[u8]) {
        let number = self.texts.len() as u32;
        self.texts.push(text);
        let hash_of = |&number: &u32| self.hasher.hash_one(self.texts.get(number as usize));
        self.numbers.insert_unique(hash_of(&number), number, hash_of);
    }
}
