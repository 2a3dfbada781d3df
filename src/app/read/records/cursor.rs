//! A position in a piece of input, which counts lines as it moves.

use std::ops::Range;

use crate::syntax::text;

/// What follows a cursor's bytes in the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// It is not known, so the last record may go on.
    Open,
    /// Another record starts there.
    Boundary,
    /// The input ends there.
    Input,
}

/// The record may go on past the bytes at hand. This happens only with [`Ending::Open`].
#[derive(Debug)]
pub struct Incomplete;

#[derive(Clone, Copy, Debug)]
pub struct Cursor<'a> {
    pub bytes: &'a [u8],
    /// The offset of the next byte to read.
    pub at: usize,
    /// The number of line ends passed so far.
    pub line: u64,
    pub ending: Ending,
}

impl<'a> Cursor<'a> {
    pub fn new(bytes: &'a [u8], ending: Ending) -> Cursor<'a> {
        Cursor { bytes, at: 0, line: 0, ending }
    }

    /// Returns the bytes that have not been read.
    pub fn rest(&self) -> &'a [u8] {
        &self.bytes[self.at..]
    }

    /// Fails if a record that reaches the end of the bytes may go on after them.
    pub fn confirm_end(&self) -> Result<(), Incomplete> {
        if self.ending == Ending::Open { Err(Incomplete) } else { Ok(()) }
    }

    /// Moves to `at`, counting the lines on the way.
    pub fn advance_to(&mut self, at: usize) {
        self.line += text::count_line_ends(&self.bytes[self.at..at]);
        self.at = at;
    }

    /// Moves past the line end at `at`, which may also be the end of the bytes.
    #[inline]
    pub fn pass_line_end(&mut self, at: usize) -> Result<(), Incomplete> {
        let rest = &self.bytes[at..];
        // The line end itself may be cut in two.
        if matches!(rest, [] | [b'\r'] | [b'\r', b'\r']) {
            self.confirm_end()?;
        }
        self.at = at + text::line_end(rest);
        self.line += u64::from(!rest.is_empty());
        Ok(())
    }

    /// Reads the next line, and returns it without its line end.
    #[inline]
    pub fn line(&mut self) -> Result<Option<&'a [u8]>, Incomplete> {
        let rest = self.rest();
        let len = memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
        self.pass_line_end(self.at + len)?;
        Ok(if rest.is_empty() { None } else { Some(&rest[..len]) })
    }
}

/// Returns the offset after the last line end in `range` that is sure to be whole.
pub fn last_line_end(bytes: &[u8], range: Range<usize>) -> Option<usize> {
    let is_whole = |&at: &usize| {
        !matches!(
            bytes[at..],
            [b'\r'] | [b'\r', b'\r'] | [b'\r', b'\n', ..] | [b'\r', b'\r', b'\n', ..]
        )
    };
    let ends = memchr::memrchr2_iter(b'\n', b'\r', &bytes[range.clone()]);
    ends.map(|at| range.start + at).find(is_whole).map(|at| at + 1)
}
