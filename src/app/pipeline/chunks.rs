//! Cuts an input into chunks of whole rows.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use super::ordered::Part;
use crate::app::diagnostic::Cause;
use crate::app::io::{Block, ReadBuffer};
use crate::app::lookup::RowSkipper;
use crate::app::read::MAX_UNFINISHED;
use crate::app::read::RowCause;
use crate::app::read::records::{Cursor, Ending};

/// It is small enough that a chunk, its output and the 3x3 table share a core's cache.
pub const CHUNK_SIZE: usize = 128 << 10;

/// The buffers of chunks that are done with, for the next chunks to use.
type SpareBuffers = Arc<Mutex<Vec<Vec<u8>>>>;

struct Chunk {
    buffer: Vec<u8>,
    spares: SpareBuffers,
}

impl Drop for Chunk {
    fn drop(&mut self) {
        if let Ok(mut spares) = self.spares.lock() {
            spares.push(std::mem::take(&mut self.buffer));
        }
    }
}

/// Whole rows from one chunk.
#[derive(Clone)]
pub struct Piece {
    chunk: Arc<Chunk>,
    range: Range<usize>,
    /// Where `range` starts in the input.
    offset: u64,
    ending: Ending,
}

impl Piece {
    pub fn cursor(&self) -> Cursor<'_> {
        Cursor::new(&self.chunk.buffer[self.range.clone()], self.ending)
    }

    /// Keeps the first `len` bytes, which end with a row, and returns the rest.
    pub fn split_off(&mut self, len: usize) -> Piece {
        let middle = self.range.start + len;
        let rest = Piece {
            range: middle..self.range.end,
            offset: self.offset + len as u64,
            ..self.clone()
        };
        self.range.end = middle;
        self.ending = Ending::Boundary;
        rest
    }
}

impl Part for Piece {
    fn span(&self) -> Range<u64> {
        self.offset..self.offset + self.range.len() as u64
    }
}

pub struct Chunks<'a> {
    input: &'a mut ReadBuffer,
    pub skipper: RowSkipper<'a>,
    size: usize,
    /// Where the next chunk starts in the input.
    offset: u64,
    spares: SpareBuffers,
    /// Why the chunks stopped before the input's end. It belongs to the line after the last one.
    pub failure: Option<Cause>,
}

impl<'a> Chunks<'a> {
    /// The input's unread bytes start with the layout's first row.
    pub fn new(input: &'a mut ReadBuffer, skipper: RowSkipper<'a>, size: usize) -> Chunks<'a> {
        let offset = skipper.layout.body.offset;
        Chunks { input, skipper, size, offset, spares: SpareBuffers::default(), failure: None }
    }

    /// Reads until whole rows are at hand, and returns their length. At the input's end that is 0.
    fn read_whole_rows(&mut self) -> Result<usize, Cause> {
        loop {
            let unread = self.input.unread();
            if self.input.has_ended() {
                return Ok(unread.len());
            }
            match self.skipper.last_row_end(unread) {
                0 if unread.len() > MAX_UNFINISHED => {
                    return Err(RowCause::from(self.skipper.layout.splitter.too_long()).into());
                }
                0 => self.input.refill(self.size)?,
                len => return Ok(len),
            }
        }
    }
}

impl Iterator for Chunks<'_> {
    type Item = Piece;

    fn next(&mut self) -> Option<Piece> {
        if self.failure.is_some() {
            return None;
        }
        let len = match self.read_whole_rows() {
            Ok(0) => return None,
            Ok(len) => len,
            Err(failure) => {
                self.failure = Some(failure);
                return None;
            }
        };
        let spare = self.spares.lock().expect("no worker has panicked").pop();
        let Block { storage, range } = self.input.take_block(len, spare.unwrap_or_default());
        let piece = Piece {
            chunk: Arc::new(Chunk { buffer: storage, spares: self.spares.clone() }),
            range,
            offset: self.offset,
            ending: if self.input.has_ended() { Ending::Input } else { Ending::Boundary },
        };
        self.offset += len as u64;
        Some(piece)
    }
}
