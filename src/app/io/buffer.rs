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
    /// The error of a read, held back until the bytes that came before it have been used.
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

    /// Makes a buffer that fails rather than read more than `allowance` bytes in all.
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

    /// True if the source has nothing after the unread bytes.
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

#[cfg(test)]
mod tests {
    use std::collections::VecDeque;
    use std::io;

    use rand::{RngExt, SeedableRng};

    use super::*;

    /// A stream that gives at most one of its pieces in each read.
    struct Pieces(VecDeque<io::Result<Vec<u8>>>);

    impl Read for Pieces {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            let Some(mut piece) = self.0.pop_front().transpose()? else { return Ok(0) };
            let len = (&piece[..]).read(buffer)?;
            if len < piece.len() {
                self.0.push_front(Ok(piece.split_off(len)));
            }
            Ok(len)
        }
    }

    fn file(bytes: &[u8]) -> ReadBuffer {
        ReadBuffer::new(Source::from_text("file", bytes.to_vec()))
    }

    fn pipe_of(pieces: impl IntoIterator<Item = io::Result<Vec<u8>>>) -> ReadBuffer {
        ReadBuffer::new(Source::from_pipe(Pieces(pieces.into_iter().collect())))
    }

    fn pipe(bytes: &[u8], piece_len: usize) -> ReadBuffer {
        pipe_of(bytes.chunks(piece_len).map(|piece| Ok(piece.to_vec())))
    }

    fn refilled(buffer: &mut ReadBuffer, block: usize) -> &[u8] {
        buffer.refill(block).unwrap();
        buffer.unread()
    }

    #[test]
    fn an_empty_source_ends_at_the_first_read() {
        let mut buffer = file(b"");
        assert!(!buffer.has_ended());
        assert_eq!(refilled(&mut buffer, 8), b"");
        assert!(buffer.has_ended());
    }

    #[test]
    fn fill_gives_the_same_bytes_from_a_pipe_as_from_a_file() {
        for mut buffer in [file(b"abcdefgh"), pipe(b"abcdefgh", 1), pipe(b"abcdefgh", 3)] {
            buffer.fill(5).unwrap();
            assert_eq!((buffer.unread(), buffer.has_ended()), (&b"abcde"[..], false));
            buffer.fill(2).unwrap();
            assert_eq!(buffer.unread(), b"abcde");
            buffer.fill(9).unwrap();
            assert_eq!((buffer.unread(), buffer.has_ended()), (&b"abcdefgh"[..], true));
        }
    }

    #[test]
    fn a_refill_keeps_the_unread_bytes() {
        let mut buffer = file(b"ab\ncd\nef\n");
        assert_eq!(refilled(&mut buffer, 4), b"ab\nc");
        buffer.consume(3);
        assert_eq!(refilled(&mut buffer, 4), b"cd\nef");
    }

    #[test]
    fn a_long_record_doubles_the_unread_bytes() {
        let mut buffer = file(&[b'x'; 100]);
        assert_eq!([(); 5].map(|()| refilled(&mut buffer, 10).len()), [10, 20, 40, 80, 100]);
    }

    #[test]
    fn a_pipe_is_not_waited_for() {
        let mut buffer = pipe(b"a\nb\n", 2);
        assert_eq!(refilled(&mut buffer, 100), b"a\n");
        assert_eq!(refilled(&mut buffer, 100), b"a\nb\n");
    }

    #[test]
    fn a_long_record_in_a_pipe_doubles_unless_its_writer_waits() {
        for (is_interactive, expected) in [(false, 2 * SMALL), (true, SMALL + 16)] {
            let mut buffer = pipe(&[b'x'; 3 * SMALL], 16);
            buffer.source.is_interactive = is_interactive;
            buffer.fill(SMALL).unwrap();
            assert_eq!(refilled(&mut buffer, 100).len(), expected);
        }
    }

    #[test]
    fn a_read_error_comes_after_the_bytes_before_it() {
        for is_live in [false, true] {
            let mut buffer = pipe_of([Ok(b"a\n".to_vec()), Err(FileCause::Shrank.into())]);
            buffer.source.is_live = is_live;
            assert_eq!(refilled(&mut buffer, 100), b"a\n");
            assert!(!buffer.has_ended());
            assert!(matches!(buffer.refill(100), Err(FileCause::Shrank)));
        }
    }

    #[test]
    fn an_interrupted_read_is_tried_again() {
        let mut buffer = pipe_of([Err(io::ErrorKind::Interrupted.into()), Ok(b"a".to_vec())]);
        assert_eq!(refilled(&mut buffer, 100), b"a");
    }

    #[test]
    fn nothing_is_read_after_the_end() {
        let mut buffer = pipe_of([Ok(Vec::new()), Ok(b"typed later".to_vec())]);
        assert_eq!(refilled(&mut buffer, 100), b"");
        assert_eq!(refilled(&mut buffer, 100), b"");
    }

    #[test]
    fn the_allowance_may_be_used_up_but_not_passed() {
        let mut buffer = ReadBuffer::with_allowance(Source::from_text("", vec![0; 20]), 10);
        buffer.fill(4).unwrap();
        buffer.fill(10).unwrap();
        assert!(matches!(buffer.fill(11), Err(FileCause::OverAllowance)));
        assert_eq!(buffer.unread().len(), 10);
    }

    #[test]
    fn a_block_is_handed_over_and_the_rest_stays() {
        for spare in [Vec::new(), vec![b'?'; 50]] {
            let mut buffer = file(b"abcdefgh");
            buffer.fill(6).unwrap();
            buffer.consume(1);
            let block = buffer.take_block(3, spare);
            assert_eq!(&block.storage[block.range], b"bcd");
            assert_eq!(buffer.unread(), b"ef");
            assert_eq!(refilled(&mut buffer, 100), b"efgh");
        }
    }

    #[test]
    fn a_small_input_gets_a_small_buffer() {
        for mut buffer in [file(b"abc"), pipe(b"abc", 3)] {
            assert_eq!(refilled(&mut buffer, 1 << 20), b"abc");
            assert!(buffer.storage.len() <= SMALL);
        }
    }

    #[test]
    fn a_file_that_is_longer_than_it_says_is_read_whole() {
        let mut buffer = file(&[b'x'; 100]);
        buffer.source.len = Some(0);
        assert_eq!(refilled(&mut buffer, 1000), [b'x'; 100]);
    }

    #[test]
    fn any_mix_of_calls_gives_each_byte_once() {
        let mut random = rand_pcg::Pcg32::seed_from_u64(1);
        let bytes: Vec<u8> = (0..30_000).map(|_| random.random()).collect();
        for mut buffer in [file(&bytes), pipe(&bytes, 7), pipe(&bytes, 5000)] {
            let (mut seen, mut spare) = (Vec::new(), Vec::new());
            while !buffer.has_ended() {
                let len = random.random_range(0..=buffer.unread().len());
                match random.random_range(0..4) {
                    0 => buffer.fill(random.random_range(0..600)).unwrap(),
                    1 => buffer.refill(random.random_range(1..600)).unwrap(),
                    2 => {
                        seen.extend_from_slice(&buffer.unread()[..len]);
                        buffer.consume(len);
                    }
                    _ => {
                        let block = buffer.take_block(len, spare);
                        seen.extend_from_slice(&block.storage[block.range]);
                        spare = block.storage;
                    }
                }
            }
            assert!([&seen, buffer.unread()].concat() == bytes);
        }
    }
}
