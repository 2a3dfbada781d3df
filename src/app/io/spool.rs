//! Bytes that are set aside to be read again in any order.

use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};

use tempfile::SpooledTempFile;

/// The number of bytes beyond which a spool moves to a temporary file.
const MOST_IN_MEMORY: u64 = 8 << 20;

/// A store of bytes, which stays in memory if it is small or no temporary file can be written.
pub struct Spool {
    file: BufWriter<SpooledTempFile>,
    len: u64,
    /// The file's position, which saves a seek when bytes are taken in order.
    position: u64,
}

impl Default for Spool {
    fn default() -> Spool {
        // With a limit of its own, the file would fail where it cannot leave memory.
        Spool { file: BufWriter::new(SpooledTempFile::new(usize::MAX)), len: 0, position: 0 }
    }
}

impl Spool {
    pub fn len(&self) -> u64 {
        self.len
    }

    pub fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        let start = self.len;
        self.len += bytes.len() as u64;
        if start <= MOST_IN_MEMORY && self.len > MOST_IN_MEMORY {
            _ = self.file.get_mut().roll();
        }
        self.seek_for(start, bytes.len())?;
        self.file.write_all(bytes)
    }

    /// Fills `out` with the bytes from `offset` on.
    pub fn read_at(&mut self, offset: u64, out: &mut [u8]) -> io::Result<()> {
        self.seek_for(offset, out.len())?;
        self.file.get_mut().read_exact(out)
    }

    /// Returns a reader of all the bytes.
    pub fn into_reader(mut self) -> io::Result<SpooledTempFile> {
        self.file.rewind()?;
        Ok(self.file.into_inner()?)
    }

    /// Prepares to read or write `len` bytes at `offset`. A seek also flushes what was appended.
    fn seek_for(&mut self, offset: u64, len: usize) -> io::Result<()> {
        if len > 0 && std::mem::replace(&mut self.position, offset + len as u64) != offset {
            self.file.seek(SeekFrom::Start(offset))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_come_back_in_any_order_from_memory_and_from_a_file() {
        for (piece_len, is_in_file) in [(10, false), (5000, true)] {
            let piece = |index: usize| format!("{index:10}").repeat(piece_len / 10).into_bytes();
            let mut spool = Spool::default();
            for index in 0..2000 {
                spool.append(&piece(index)).unwrap();
                for earlier in
                    [index / 2, index / 2 + 1, index].into_iter().filter(|&it| it <= index)
                {
                    let mut out = vec![0; piece_len];
                    spool.read_at((earlier * piece_len) as u64, &mut out).unwrap();
                    assert!(out == piece(earlier), "{earlier} of {index}");
                }
                spool.read_at(0, &mut [0; 3][..index % 4]).unwrap();
            }
            assert_eq!(spool.len(), 2000 * piece_len as u64);
            assert_eq!(spool.file.get_ref().is_rolled(), is_in_file);
        }
    }
}
