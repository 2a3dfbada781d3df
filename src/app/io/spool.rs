//! Bytes that are set aside to be read again in any order.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

/// Beyond this many bytes, they go to a temporary file.
const MOST_IN_MEMORY: usize = 8 << 20;

#[derive(Default)]
pub struct Spool {
    /// It holds the first `in_file` bytes.
    file: Option<File>,
    in_file: u64,
    /// It holds the bytes after those.
    memory: Vec<u8>,
    /// No temporary file can be made, so everything stays in memory.
    has_no_folder: bool,
}

impl Spool {
    pub fn len(&self) -> u64 {
        self.in_file + self.memory.len() as u64
    }

    pub fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.memory.extend_from_slice(bytes);
        if self.memory.len() <= MOST_IN_MEMORY || self.has_no_folder {
            return Ok(());
        }
        if self.file.is_none() {
            self.file = tempfile::tempfile().ok();
        }
        let Some(file) = &mut self.file else {
            self.has_no_folder = true;
            return Ok(());
        };
        file.seek(SeekFrom::Start(self.in_file))?;
        file.write_all(&self.memory)?;
        self.in_file += self.memory.len() as u64;
        self.memory.clear();
        Ok(())
    }

    /// Fills `out` from `offset` on, with bytes that were appended together.
    pub fn read_at(&mut self, offset: u64, out: &mut [u8]) -> io::Result<()> {
        match &mut self.file {
            Some(file) if offset < self.in_file && !out.is_empty() => {
                file.seek(SeekFrom::Start(offset))?;
                file.read_exact(out)
            }
            _ => {
                let start = offset.saturating_sub(self.in_file) as usize;
                out.copy_from_slice(&self.memory[start..][..out.len()]);
                Ok(())
            }
        }
    }
}
