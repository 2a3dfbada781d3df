//! The one loop that refills a buffer from a source. Detection, the pipeline's chunks and the
//! answer reader all read through it.

use std::io::Read;
use std::ops::Range;

use super::error::FileCause;
use super::source::Source;

/// The buffer's first size where the source's length is unknown. Below this many waiting bytes,
/// looking at them again after every read costs nothing.
const SMALL: usize = 4096;

/// A source, and the bytes that have been read from it but not yet used.
pub struct ReadBuffer {
    pub source: Source,
    storage: Vec<u8>,
    unread: Range<usize>,
    has_ended: bool,
    /// How many bytes the source has given so far.
    received: usize,
    /// How many more bytes may be asked of the source.
    allowance: u64,
    /// A read has failed, and the bytes that came before it are to be used first.
    failure: Option<FileCause>,
}

/// Bytes that have been taken out of a buffer without a copy.
pub struct Block {
    pub storage: Vec<u8>,
    pub range: Range<usize>,
}

impl ReadBuffer {
    pub fn new(source: Source) -> ReadBuffer {
        ReadBuffer::with_allowance(source, u64::MAX)
    }

    /// A buffer that fails rather than read more than `allowance` bytes in all.
    pub fn with_allowance(source: Source, allowance: u64) -> ReadBuffer {
        ReadBuffer {
            source,
            storage: Vec::new(),
            unread: 0..0,
            has_ended: false,
            received: 0,
            allowance,
            failure: None,
        }
    }

    #[inline]
    pub fn unread(&self) -> &[u8] {
        &self.storage[self.unread.clone()]
    }

    /// Whether the source has nothing after the unread bytes.
    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    #[inline]
    pub fn consume(&mut self, len: usize) {
        self.unread.start += len;
    }

    /// Hands over the first `len` unread bytes, and goes on in `spare` with the rest.
    pub fn take_block(&mut self, len: usize, mut spare: Vec<u8>) -> Block {
        let range = self.unread.start..self.unread.start + len;
        let rest = &self.storage[range.end..self.unread.end];
        if spare.len() < rest.len() {
            spare.resize(rest.len(), 0);
        }
        spare[..rest.len()].copy_from_slice(rest);
        self.unread = 0..rest.len();
        Block { storage: std::mem::replace(&mut self.storage, spare), range }
    }

    /// Reads until exactly `len` bytes are unread or the source ends, so that a pipe gives the
    /// same bytes as a file.
    pub fn fill(&mut self, len: usize) -> Result<(), FileCause> {
        self.read(len, len)
    }

    /// Reads about `block` more bytes, for a caller that found no whole record in the unread ones.
    ///
    /// A long record doubles them, since scanning it again after every block would take quadratic
    /// time. A pipe or a terminal is not waited for, so that what has arrived gets its answer.
    pub fn refill(&mut self, block: usize) -> Result<(), FileCause> {
        if let Some(failure) = self.failure.take() {
            return Err(failure);
        }
        let waiting = self.unread.len();
        let most = waiting + block.max(waiting);
        let least = match self.source.is_live {
            true if waiting < SMALL || self.source.is_interactive => waiting + 1,
            true => 2 * waiting,
            false => most,
        };
        match self.read(least, most) {
            Err(failure) if self.unread.len() > waiting => {
                self.failure = Some(failure);
                Ok(())
            }
            result => result,
        }
    }

    fn read(&mut self, least: usize, most: usize) -> Result<(), FileCause> {
        let asked = most.saturating_sub(self.unread.len()) as u64;
        self.allowance = self.allowance.checked_sub(asked).ok_or(FileCause::OverAllowance)?;
        self.storage.copy_within(self.unread.clone(), 0);
        self.unread = 0..self.unread.len();
        while self.unread.end < least && !self.has_ended {
            self.grow_towards(most);
            let end = most.min(self.storage.len());
            let len = self.source.read(&mut self.storage[self.unread.end..end])?;
            self.unread.end += len;
            self.received = self.received.saturating_add(len);
            self.has_ended = len == 0;
        }
        Ok(())
    }

    /// Grows in steps, so that a small input does not pay for zeroing a large buffer.
    ///
    /// A stream is expected to bring as much again as it has brought. Going by the unread bytes
    /// alone would keep a pipe's chunks small, since each starts in a fresh buffer.
    fn grow_towards(&mut self, most: usize) {
        let expected = match self.source.len {
            Some(len) => len.min(most as u64) as usize + 1,
            None => self.received.max(SMALL),
        };
        let wanted = expected.max(2 * self.unread.end).min(most);
        if self.storage.len() < wanted {
            self.storage.resize(wanted, 0);
        }
    }
}
